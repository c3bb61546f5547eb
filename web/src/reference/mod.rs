//! Reference: any SPIR-V name or number.

mod entry;

use leptos::html::Input;
use leptos::prelude::*;
use spvlens_protocol::record;
use spvlens_protocol::reference::{Matches, Search};

pub(crate) use entry::Preview;

use self::entry::Entry;
use crate::components::{Diagnostics, Example, Examples, Groups, Intro, Status, grouped};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

const EXAMPLES: &[Example] = &[
    Example {
        label: "A capability",
        text: "Int64",
    },
    Example {
        label: "A bare number",
        text: "4460",
    },
    Example {
        label: "Half a name",
        text: "ray query",
    },
    Example {
        label: "An extended instruction",
        text: "GLSL.std.450:26",
    },
    Example {
        label: "A mask",
        text: "MemorySemantics:0x108",
    },
    Example {
        label: "An extension",
        text: "SPV_KHR_float_controls",
    },
];

/// How many matches are listed until all are asked for.
const FIRST_MATCHES: u32 = 50;
/// Up to this many exact matches start out open; of more, only the first.
const MAX_OPEN: usize = 3;

#[component]
pub(crate) fn Reference() -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(Tool::Reference);
    let listed_in_full = RwSignal::new(None::<String>);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        let limit = (listed_in_full.get() != Some(term.get())).then_some(FIRST_MATCHES);
        Some(record!(Search {
            term: term.get(),
            limit
        }))
    });
    let show_all = Callback::new(move |()| listed_in_full.set(Some(term.get_untracked())));

    let search = NodeRef::<Input>::new();
    // Someone who arrives by a link has come to read, not to type.
    if term.read_untracked().is_empty() {
        search.on_load(|search| _ = search.focus());
    }

    view! {
        <div class="page reference">
            <Intro
                tool=Tool::Reference
                purpose="Any opcode, enumerant, extended instruction or extension, by name or by number."
            />
            <Examples tool=Tool::Reference examples=EXAMPLES />
            <input
                node_ref=search
                class="search"
                type="search"
                aria-label="A SPIR-V name or number"
                placeholder="A SPIR-V name or number"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=term
                on:input=move |event| router.edit(Tool::Reference, event_target_value(&event))
            />
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {move || answer.latest.get().map(|latest| results(latest.answer.clone(), show_all))}
            </section>
        </div>
    }
}

fn results(found: Matches, show_all: Callback<()>) -> AnyView {
    let Matches {
        matches,
        total,
        tables,
        diagnostics,
        ..
    } = found;
    if !tables.is_empty() {
        return view! { <dl class="table-index"><Groups groups=tables /></dl> }.into_any();
    }
    let exact = matches.iter().filter(|found| found.exact).count();
    let open = if total == 1 || exact > MAX_OPEN {
        1
    } else {
        exact
    };
    let has_more = matches.len() < total as usize;
    let count = format!(
        "{} match{}",
        grouped(total),
        if total == 1 { "" } else { "es" }
    );
    let entries = matches.into_iter().enumerate().map(|(index, found)| {
        // Each is built afresh, or an entry would inherit the state of the one that stood there.
        move || view! { <Entry found=found.clone() starts_open={index < open} /> }
    });
    view! {
        <Diagnostics diagnostics />
        <p class="label" role="status" hidden=total == 0>{count.clone()}</p>
        <div class="entries" hidden=total == 0>{entries.collect_view()}</div>
        <button class="button" hidden=!has_more on:click=move |_| show_all.run(())>"Show all " {count}</button>
    }
    .into_any()
}
