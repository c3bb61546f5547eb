//! A module as text to type or to paste, checked as it changes.

use leptos::prelude::*;
use spvlens_protocol::Severity;
use spvlens_protocol::inspect::{Draft, Drafted};

use super::Session;
use super::reader::facts;
use crate::components::{Example, TextTool, use_text_answer};
use crate::route::Tool;

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "A shader", text: include_str!("double.spvasm") },
    Example { label: "Faults", text: include_str!("faults.spvasm") },
    Example { label: "A C array", text: include_str!("array.h") },
    Example { label: "A hex dump", text: include_str!("dump.txt") },
];

#[component]
pub(crate) fn Assemble(session: Session) -> impl IntoView {
    let (answer, input) = use_text_answer::<Draft>(Tool::Assemble, |request, _| request);
    view! {
        <TextTool
            input
            purpose="Assembly as spirv-as takes it, or a module as an array, a hex dump or base64."
            label="A module as text"
            examples=EXAMPLES
            side_by_side=true
        >
            {move || outcome(&answer.latest.get()?.answer, session)}
        </TextTool>
    }
}

fn outcome(drafted: &Drafted, session: Session) -> Option<AnyView> {
    let summary = drafted
        .summary
        .as_ref()
        .filter(|summary| summary.rows > 0)?;
    let has_errors = drafted
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error);
    let inspect = move |_| {
        session.open_text(
            "edited.spvasm",
            &session.router.text(Tool::Assemble).get_untracked(),
            true,
        )
    };
    let view = view! {
        <section class="panel sheet draft" aria-label="Module">
            <header>
                <h2 class="label">{if has_errors { "What could be read" } else { "The module" }}</h2>
                <button class="button small primary" on:click=inspect>"Inspect or save it"</button>
            </header>
            {facts(summary)}
            <p class="quiet">"This checks the encoding and the ids. It is not validation; spirv-val does that."</p>
        </section>
    };
    Some(view.into_any())
}
