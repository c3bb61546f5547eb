//! Interface: what a module expects of the host.

mod constants;
mod layout;
mod lists;
mod pipeline;
mod stages;
mod table;

use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::reflect::{Reflect, Reflected};

use super::pane_scroll;
use crate::components::{Diagnostics, Status};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::{Document, View};

pub(super) fn pane(document: Document) -> AnyView {
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(Reflect {
            module: document.number(),
            spec: document.spec(),
            is_brief: true,
            ..Default::default()
        })
    });
    let reveal = Callback::new(move |found: Diagnostic| {
        found.row.into_iter().for_each(|row| document.step_to(row))
    });
    // A refused value is explained beside its box.
    let findings = move |all: &Reflected| {
        let diagnostics = all
            .diagnostics
            .iter()
            .filter(|it| it.code != "bad-spec-value")
            .cloned()
            .collect();
        view! { <Diagnostics diagnostics reveal /> }.into_any()
    };
    let laid_out = pipeline::LaidOut::new(document, answer);
    // What is typed into or opened stays in place, and the rest is drawn anew.
    let children = vec![
        drawn(answer, move |all| lists::entry_points(document, all)),
        constants::section(document, answer),
        drawn(answer, findings),
        drawn(answer, move |all| {
            lists::descriptors(document, &all.bindings)
        }),
        drawn(answer, move |all| lists::heaps(document, &all.heaps)),
        layout::section(document, answer),
        drawn(answer, move |all| {
            lists::variables_and_symbols(document, all)
        }),
        stages::section(document, answer, laid_out.answer),
        pipeline::section(laid_out, answer),
    ];
    view! {
        <section class="pane" aria-label="Interface">
            <Status progress=answer.progress />
            {pane_scroll::scrolled(document, View::Interface, "scrolled interface", children.into_any())}
        </section>
    }
    .into_any()
}

fn drawn(
    answer: Answer<Reflect>,
    draw: impl Fn(&Reflected) -> AnyView + Send + 'static,
) -> AnyView {
    table::live(move || {
        answer
            .latest
            .get()
            .map_or(().into_any(), |it| draw(&it.answer))
    })
}
