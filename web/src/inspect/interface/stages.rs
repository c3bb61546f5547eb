//! Two stages together: this module's and another open file's, or two of its own.

use leptos::prelude::*;
use spvlens_protocol::reflect::{Connect, Connected, Connection, Joint, Reflect};
use spvlens_protocol::{Severity, record};
use web_sys::File;

use super::table::{self, group, link, live, prose, table, text};
use super::{WITH, spec};
use crate::components::{Diagnostics, Status, counted, files_in, on_pick};
use crate::engine::{Answer, Stale, use_answer_about};
use crate::inspect::Session;
use crate::route::Tool;

/// The value of the setting that compares the module with itself.
const ITSELF: &str = "0";

pub(super) fn section(session: Session, answer: Answer<Reflect>) -> AnyView {
    let stages = Memo::new(move |_| {
        answer.latest.get().map_or(0, |it| {
            it.answer
                .entry_points
                .iter()
                .filter(|it| it.stage != "Kernel")
                .count()
        })
    });
    let choices = Memo::new(move |_| {
        let others = session
            .other_files()
            .into_iter()
            .map(|(serial, label, _)| (serial.to_string(), label));
        Vec::from_iter(
            (stages.get() > 1)
                .then(|| (ITSELF.to_owned(), "its own stages".to_owned()))
                .into_iter()
                .chain(others),
        )
    });
    let chosen = Memo::new(move |_| {
        let (choices, named) = (choices.read(), session.setting(WITH));
        choices
            .iter()
            .find(|it| it.0 == named)
            .or(choices.first())
            .map(|it| it.0.clone())
    });
    let choose = move |serial: &str| {
        session
            .router
            .adjust(Tool::Inspect, |it| it.set(WITH, serial))
    };
    live(move || {
        let option = move |(serial, label): (String, String)| view! { <option selected={chosen.get() == Some(serial.clone())} value=serial.clone()>{label}</option> };
        let add = on_pick(move |files| {
            session
                .add(files_in(files), |_, _| false)
                .into_iter()
                .for_each(|serial| choose(&serial.to_string()))
        });
        let controls = view! {
            <div class="actions">
                <select aria-label="The other stage" hidden=move || chosen.read().is_none() on:change=move |event| choose(&event_target_value(&event))>
                    {move || choices.get().into_iter().map(option).collect_view()}
                </select>
                <label class="button small picker">"Add another stage…" <input class="visually-hidden" type="file" on:change=add /></label>
            </div>
        };
        let outcome = live(move || {
            match chosen.get() {
            Some(serial) => compared(session, untrack(|| session.other_files()).into_iter().find(|it| it.0.to_string() == serial).map(|it| it.2)),
            None => prose("quiet", "Add the stage before or after this one, to check outputs against inputs, and the bindings that both use.".to_owned()),
        }
        });
        table::section(
            "Two stages together",
            if stages.get() == 0 {
                Vec::new()
            } else {
                vec![controls.into_any(), outcome]
            },
        )
    })
}

fn compared(session: Session, other: Option<File>) -> AnyView {
    let answer = use_answer_about(
        session.connection,
        Stale::Drop,
        other.map(Into::into),
        move || {
            Some(record!(Connect {
                spec: spec(session)
            }))
        },
    );
    let drawn = live(move || {
        let Some(Connected {
            connections,
            diagnostics,
            ..
        }) = answer.latest.get().map(|it| it.answer.clone())
        else {
            return ().into_any();
        };
        let mut parts = vec![view! { <Diagnostics diagnostics /> }.into_any()];
        parts.extend(connections.iter().map(|it| connection(session, it)));
        parts.extend(connections.is_empty().then(|| {
            prose(
                "quiet",
                "There are no two stages that pass anything to each other.".to_owned(),
            )
        }));
        parts.into_any()
    });
    view! { <Status progress=answer.progress /> {drawn} }.into_any()
}

fn connection(session: Session, it: &Connection) -> AnyView {
    let joints = || it.variables.iter().chain(&it.conflicts);
    let verdict = |severity: Option<Severity>, words: &str| match severity {
        Some(Severity::Error) => text("verdict fault", words),
        Some(Severity::Warning) => text("verdict caution", words),
        Some(Severity::Note) => text("verdict quiet", words),
        None => text("verdict good", words),
    };
    let row = |it: &Joint| {
        let name = it.row.map_or_else(
            || text("formula", &it.name),
            |row| link(session, &it.name, row, 0),
        );
        vec![
            verdict(it.severity, it.severity.map_or("ok", Severity::name)),
            group("stack", vec![name, text("quiet", &it.place)]),
            prose("", it.message.clone()),
        ]
    };
    let problems = Vec::from_iter(
        joints()
            .filter_map(|it| it.severity)
            .filter(|&it| it > Severity::Note),
    );
    let summary = if problems.is_empty() {
        if it.remark.is_none() {
            "they fit"
        } else {
            "no conflict"
        }
        .to_owned()
    } else {
        counted(problems.len() as u32, "problem")
    };
    let mut parts = vec![group(
        "title",
        vec![
            text("formula", format!("{} → {}", it.producer, it.consumer)),
            verdict(problems.into_iter().max(), &summary),
        ],
    )];
    parts.extend(table(
        &["Verdict", "Name", "Finding"],
        joints().map(row).collect(),
    ));
    parts.extend(it.remark.clone().map(|it| prose("quiet", it)));
    group("panel entry-point connection", parts)
}
