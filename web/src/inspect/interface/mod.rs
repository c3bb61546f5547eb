//! Interface: what a module expects of the host.

mod constants;
mod layout;
mod lists;
mod stages;
mod table;

use leptos::prelude::*;
use spvlens_protocol::reflect::{Reflect, Reflected, Specialization};
use spvlens_protocol::{Diagnostic, record};

use super::Session;
use crate::components::{Diagnostics, Status};
use crate::engine::{Answer, Stale, use_answer};

/// The setting that has a line `id=value` for each constant that is set.
pub(super) const SPEC: &str = "spec";

/// The setting that holds the serial number of the file whose stages are compared.
pub(super) const WITH: &str = "with";

pub(super) fn pane(session: Session) -> AnyView {
    let answer = use_answer(session.connection, Stale::Drop, move || {
        Some(record!(Reflect {
            spec: spec(session),
            is_brief: true
        }))
    });
    let reveal = Callback::new(move |found: Diagnostic| {
        found.row.into_iter().for_each(|row| session.step_to(row))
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
    // What is typed into or opened stays in place, and the rest is drawn anew.
    let parts = vec![
        drawn(answer, move |all| lists::entry_points(session, all)),
        constants::section(session, answer),
        drawn(answer, findings),
        drawn(answer, move |all| {
            lists::descriptors(session, &all.bindings)
        }),
        layout::section(session, answer),
        drawn(answer, move |all| {
            lists::variables_and_symbols(session, all)
        }),
        stages::section(session, answer),
    ];
    view! {
        <section class="pane" aria-label="Interface">
            <Status progress=answer.progress />
            <div class="scrolled interface" tabindex="0">{parts}</div>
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

/// The constants that the address sets.
fn spec(session: Session) -> Vec<Specialization> {
    let wish = |line: &str| {
        line.split_once('=').map(|(id, value)| {
            record!(Specialization {
                id: id.to_owned(),
                value: value.to_owned()
            })
        })
    };
    session.setting(SPEC).lines().filter_map(wish).collect()
}
