//! The catalogue of Mesa's operations.

use leptos::prelude::*;
use spvlens_protocol::Fix;
use spvlens_protocol::fold::{FindOperations, Operation, Origin};
use web_sys::Element;

use crate::components::{
    Diagnostics, Example, Examples, Intro, Prose, SearchBox, Status, counted, token, with_breaks,
};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    Example { label: "A name", text: "rcp" },
    Example { label: "An enum name", text: "ir_triop_lrp" },
    Example { label: "A GLSL function", text: "findMSB" },
    Example { label: "An instruction", text: "OpFMod" },
    Example { label: "Words", text: "pack 2x16" },
    Example { label: "Never constant", text: "run-time" },
];

#[component]
pub(crate) fn Operations() -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(Tool::Operations);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(FindOperations { term: term.get() })
    });
    let found = Memo::new(move |_| {
        let latest = answer.latest.get();
        latest
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    // The best match of a search starts out open.
    let entries = move || {
        let is_search = answer
            .latest
            .get()
            .is_some_and(|it| !it.request.term.trim().is_empty());
        let operations = found.get().operations.into_iter().enumerate();
        Vec::from_iter(operations.map(|(index, it)| (it, is_search && index == 0)))
    };
    let count = move || found.read().operations.len() as u32;
    let apply = Callback::new(move |fix: Fix| router.go(Tool::Operations, fix.replacement));
    view! {
        <div class="page">
            <Intro tool=Tool::Operations purpose="The operations of Mesa's GLSL IR, which Fold uses to evaluate every expression." />
            <Examples tool=Tool::Operations examples=EXAMPLES />
            <SearchBox tool=Tool::Operations label="A name, an operator, a type or words" />
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {move || view! { <Diagnostics diagnostics=found.read().diagnostics.clone() apply /> }}
                <section class="panel sheet operations" aria-label="Operations" hidden=move || count() == 0>
                    <header><h2 class="label" aria-live="polite">{move || counted(count(), "operation")}</h2></header>
                    <For each=entries key=|(operation, is_open)| (operation.name.clone(), *is_open) children=entry />
                </section>
            </section>
        </div>
    }
}

fn entry((operation, is_open): (Operation, bool)) -> AnyView {
    let has_opened = RwSignal::new(is_open);
    let state = match operation.origin {
        _ if operation.needs.is_some() => "run time",
        Origin::Base => "",
        Origin::Added => "added",
        Origin::Glsl => "GLSL only",
    };
    let summary = view! {
        <summary>
            <code class="name">{with_breaks(&operation.name)}</code> " "
            <Prose text=operation.summary.clone() /> " "
            <span class="state">{state}</span>
        </summary>
    };
    let on_toggle =
        move |event| has_opened.set(event_target::<Element>(&event).has_attribute("open"));
    view! {
        <details class="entry" open=is_open on:toggle=on_toggle>
            {summary}
            {move || has_opened.get().then(|| details(&operation))}
        </details>
    }
    .into_any()
}

fn details(operation: &Operation) -> AnyView {
    let code = |text: &String| view! { <code>{text.clone()}</code> " " };
    let result = operation
        .result
        .as_ref()
        .map(|value| view! { " = " {code(value)} });
    let example = view! { <a href=Tool::Fold.link(&operation.example)><code>{operation.example.clone()}</code></a> {result} };
    let in_mesa = operation.enum_name.as_ref().map(|name| {
        let origin = match operation.origin {
            Origin::Base => "in early Mesa",
            _ => "added to Mesa later",
        };
        view! { {code(name)} "is printed as " {code(&operation.printable_name)} "· " {origin} }
            .into_any()
    });
    let list = |class: &'static str, items: Vec<AnyView>| {
        (!items.is_empty()).then(|| view! { <div class=class>{items}</div> }.into_any())
    };
    let codes = |texts: &[String]| Vec::from_iter(texts.iter().map(|it| code(it).into_any()));
    let instructions = operation
        .spirv
        .iter()
        .map(|it| (token(it, true), " ").into_any());
    view! {
        <dl>
            {fact("Example", Some(example.into_any()))}
            {fact("Needs", prose(&operation.needs))}
            {fact("Signatures", list("signatures", codes(&operation.signatures)))}
            {fact("Mesa", in_mesa)}
            {fact("Spelt in GLSL", list("names", codes(&operation.spellings)))}
            {fact("SPIR-V", list("tokens names", instructions.collect()))}
            {notes(operation)}
        </dl>
    }
    .into_any()
}

/// How today's Mesa and GLSL differ from the operations that an expression calls.
pub(super) fn oddities(operations: &[Operation]) -> Option<AnyView> {
    let item = |operation: &Operation| {
        let link = view! { <a href=Tool::Operations.link(&operation.name)><code>{operation.path.clone()}</code></a> };
        let summary = view! { <Prose text=operation.summary.clone() /> };
        view! { <dl><dt>{link}</dt><dd>{summary}</dd>{notes(operation)}</dl> }
    };
    (!operations.is_empty()).then(|| {
        view! {
            <section class="panel sheet oddities" aria-label="Mesa's oddities">
                <header><h2 class="label">"Mesa's oddities"</h2></header>
                {operations.iter().map(item).collect_view()}
            </section>
        }
        .into_any()
    })
}

fn notes(operation: &Operation) -> [Option<AnyView>; 2] {
    [
        fact("In today's Mesa", prose(&operation.in_todays_mesa)),
        fact("In GLSL", prose(&operation.in_glsl)),
    ]
}

fn prose(text: &Option<String>) -> Option<AnyView> {
    text.clone().map(|text| view! { <Prose text /> }.into_any())
}

fn fact(title: &'static str, content: Option<AnyView>) -> Option<AnyView> {
    content.map(|content| view! { <dt>{title}</dt> <dd>{content}</dd> }.into_any())
}
