//! OpenCL C's built-in functions: the search, and the overloads nearest to a signature.

use leptos::prelude::*;
use spvlens_protocol::Fix;
use spvlens_protocol::mangle::{self as protocol, Builtin, FindBuiltins, Function, Overload, Run};

use super::{dialects, runs, titles};
use crate::components::{
    Diagnostics, Example, Examples, Intro, SearchBox, Status, counted, grouped, with_breaks,
};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    Example { label: "A name", text: "fract" },
    Example { label: "Part of one", text: "sub_group_scan" },
    Example { label: "With types", text: "vload half constant" },
    Example { label: "Only a type", text: "clk_event_t" },
    Example { label: "A symbol", text: "_Z3madfff" },
];

/// How many overloads are listed at first, and added each time that more are asked for.
const STEP: u32 = 100;

#[component]
pub(crate) fn Builtins() -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(Tool::Builtins);
    // The limit, and the term that it was raised for.
    let raised = RwSignal::new((STEP, String::new()));
    let limit = move || raised.with(|(limit, of)| if *term.read() == *of { *limit } else { STEP });
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(FindBuiltins {
            term: term.get(),
            limit: Some(limit()),
            ..Default::default()
        })
    });
    let found = Memo::new(move |_| {
        answer
            .latest
            .get()
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    let apply = Callback::new(move |fix: Fix| router.go(Tool::Builtins, fix.replacement));
    let is_whole = move || found.with(|found| found.overloads.len() as u32 == found.overload_count);
    view! {
        <div class="page">
            <Intro tool=Tool::Builtins purpose="Every overload of OpenCL C's built-in functions, with the symbol that clang gives it." />
            <Examples tool=Tool::Builtins examples=EXAMPLES />
            <SearchBox tool=Tool::Builtins label="Words of a name or of a type" />
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {move || view! { <Diagnostics diagnostics=found.read().diagnostics.clone() apply /> }}
                {move || results(&found.read())}
                <button class="button more" hidden=is_whole on:click=move |_| raised.set((limit() + STEP, term.get()))>
                    "Show more"
                </button>
            </section>
        </div>
    }
}

fn results(found: &protocol::Builtins) -> Option<AnyView> {
    let chip = |Function { name, count, .. }: &Function| {
        view! { <a href=Tool::Builtins.link(name)>{name.clone()}" "<small>{*count}</small></a> }
    };
    let unnamed = found.function_count - found.functions.len() as u32;
    let functions = (found.function_count > 1).then(|| {
        view! {
            <nav class="tokens names" aria-label="Functions">
                {found.functions.iter().map(chip).collect_view()}
                {(unnamed > 0).then(|| view! { <small>"and "{grouped(unnamed)}" more"</small> })}
            </nav>
        }
    });
    let rows = found.overloads.iter().map(|overload| {
        let (prototype, symbol, versions) = cells(overload);
        view! { <tr><td>{prototype}</td><td>{symbol}</td><td class="versions">{versions}</td></tr> }
    });
    (found.overload_count > 0).then(|| {
        view! {
            <section class="panel sheet overloads" aria-label="Overloads">
                <header>
                    <h2 class="label" aria-live="polite">
                        {counted(found.overload_count, "overload")}" of "{counted(found.function_count, "function")}
                    </h2>
                </header>
                {functions}
                <table>{titles(["Prototype", "Symbol", "OpenCL C"])}<tbody>{rows.collect_view()}</tbody></table>
            </section>
        }
        .into_any()
    })
}

/// The overloads that a signature is, and the nearest others.
pub(super) fn verdict(builtin: Builtin) -> AnyView {
    let list = |title: String, overloads: &[Overload]| {
        let item = |overload| {
            let (prototype, symbol, versions) = cells(overload);
            view! { <li>{prototype}<small>{symbol}" · OpenCL C "{versions}</small></li> }
        };
        let items = overloads.iter().map(item).collect_view();
        (!items.is_empty())
            .then(|| view! { <h3>{title.clone()}</h3><ul aria-label=title.clone()>{items}</ul> })
    };
    let library = builtin.library.as_ref().map(|it| format!(" only in {it}"));
    view! {
        <section class="panel sheet verdict" aria-label="Built-in">
            <header>
                <h2 class="label">"Built-in"</h2>
                <a href=Tool::Builtins.link(&builtin.name)>
                    <code>{builtin.name.clone()}</code>" has "{counted(builtin.count, "overload")}
                </a>
            </header>
            {list(format!("It matches{}", library.unwrap_or_default()), &builtin.matches)}
            {list("The nearest".to_owned(), &builtin.nearest)}
        </section>
    }
    .into_any()
}

/// The prototype as a link to its translation, the symbol, and the versions.
fn cells(overload: &Overload) -> (AnyView, AnyView, String) {
    let link = dialects::link(
        &Run::join(&overload.prototype),
        Some(&overload.dialect),
        &[],
    );
    (
        view! { <a class="prototype" href=link><code>{runs(&overload.prototype)}</code></a> }
            .into_any(),
        view! { <code>{overload.symbol.as_deref().map(with_breaks)}</code> }.into_any(),
        overload.versions.join(", "),
    )
}
