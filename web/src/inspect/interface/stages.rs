//! Two stages together: this module's and another open file's, or two of its own.

use std::cmp::Reverse;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Severity;
use spvlens_protocol::reflect::{Connect, Connected, Connection, Joint, Reflect};

use super::spec;
use super::table::{self, FIRST_NESTED, FIRST_ROWS, group, link, list, live, prose, table, text};
use crate::components::{Diagnostics, Status, afresh, counted, files_in, on_pick};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::{Content, Document, Origin, Stage, WITH};

/// The value of the setting that compares the module with itself.
const ITSELF: &str = "0";

/// The value that compares it with nothing.
const NOTHING: &str = "none";

/// So many of the other files, of at most this size, are tried for a stage that fits.
const MAX_TRIED: (usize, f64) = (12, (4 << 20) as f64);

pub(super) fn section(document: Document, answer: Answer<Reflect>) -> AnyView {
    let workspace = document.workspace;
    let stages = Memo::new(move |_| {
        answer.latest.get().map_or(0, |it| {
            it.answer
                .entry_points
                .iter()
                .filter(|it| it.stage != "Kernel")
                .count()
        })
    });
    let other = Memo::new(move |_| document.other_stage());
    let chosen = Memo::new(move |_| match other.get() {
        Some(other) => other.number().to_string(),
        None if stages.get() > 1 && document.setting(WITH) != NOTHING => ITSELF.to_owned(),
        None => NOTHING.to_owned(),
    });
    Effect::new(move || {
        if stages.get() == 1 {
            spawn_local(choose_neighbouring_stage(document));
        }
    });
    let options = move || {
        let own = (stages.get() > 1).then(|| (ITSELF.to_owned(), "its own stages".to_owned()));
        let others = workspace
            .documents
            .get()
            .into_iter()
            .filter(|it| *it != document);
        let all = [(NOTHING.to_owned(), "no other stage".to_owned())]
            .into_iter()
            .chain(own);
        let option = |(value, label): (String, String)| view! { <option prop:selected={chosen.get() == value} value=value.clone()>{label}</option> };
        all.chain(others.map(|it| (it.number().to_string(), it.label.clone())))
            .map(option)
            .collect_view()
    };
    live(move || {
        let add = on_pick(move |files| {
            let Some(file) = files_in(files).pop() else {
                return;
            };
            spawn_local(async move {
                let added = workspace.open_file(&file.name(), file, &[document]).await;
                document.set(WITH, &added.document.number().to_string());
            });
        });
        let has_no_choice = move || stages.get() < 2 && workspace.documents.read().len() < 2;
        let controls = view! {
            <div class="actions">
                <select aria-label="The other stage" hidden=has_no_choice on:change=move |event| document.set(WITH, &event_target_value(&event))>
                    {options}
                </select>
                <label class="button small picker">"Add another stage…" <input class="visually-hidden" type="file" on:change=add /></label>
            </div>
        };
        let outcome = afresh(move || {
            match other.get() {
            Some(other) => against(document, other),
            None if *chosen.read() == ITSELF => compared(document, None),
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

/// Until the visitor has chosen, a file from disk is compared with another that it feeds or is fed by.
/// Nothing else is, since what the view compares goes into a shared link.
async fn choose_neighbouring_stage(document: Document) {
    let is_from_disk = |it: &Document| it.input.origin == Origin::Disk;
    let is_undecided =
        || untrack(|| document.other_stage().is_none() && document.setting(WITH) != NOTHING);
    let mut others = document.workspace.documents.get_untracked();
    others.retain(|it| *it != document && is_from_disk(it) && is_from_disk(&document));
    // The stages of one pipeline are often named alike.
    let label = || document.label.bytes();
    others.sort_by_key(|it| {
        Reverse(
            it.label
                .bytes()
                .zip(label())
                .take_while(|(a, b)| a == b)
                .count(),
        )
    });
    for other in others.into_iter().take(MAX_TRIED.0) {
        let Some(file) =
            untrack(|| other.input.file()).filter(|it| it.size() <= MAX_TRIED.1 && is_undecided())
        else {
            continue;
        };
        let request = Connect {
            module: document.number(),
            ..Default::default()
        };
        let connected = document
            .connection()
            .answer(request, Some(file.into()))
            .await;
        let is_fed = |it: &Connection| it.remark.is_none() || !it.variables.is_empty();
        if connected.is_ok_and(|it| it.connections.iter().any(is_fed)) && is_undecided() {
            document.set(WITH, &other.number().to_string());
        }
    }
}

/// The comparison, once the worker holds the other module too.
fn against(document: Document, other: Document) -> AnyView {
    let name = &other.label;
    match (other.input.content.get(), other.stage.get()) {
        (Content::NotStored, _) => prose(
            "caution",
            format!("`{name}` is not open. Add it again to compare the two."),
        ),
        (Content::Failed(reason), _) | (_, Stage::Failed(reason)) => {
            prose("fault", format!("`{name}` could not be read: {reason}"))
        }
        (_, Stage::Read(opened)) => {
            let comparison = opened
                .summary
                .as_ref()
                .map(|_| compared(document, Some(other.number())));
            view! { <Diagnostics diagnostics=opened.diagnostics.clone() /> {comparison} }.into_any()
        }
        _ => prose("quiet", format!("Reading `{name}`…")),
    }
}

fn compared(document: Document, other: Option<u32>) -> AnyView {
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(Connect {
            module: document.number(),
            other,
            spec: spec(document),
        })
    });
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
        parts.extend(connections.is_empty().then(|| {
            prose(
                "quiet",
                "There are no two stages that pass anything to each other.".to_owned(),
            )
        }));
        let first_rows = if connections.len() == 1 {
            FIRST_ROWS
        } else {
            FIRST_NESTED
        };
        parts.extend(list(connections, FIRST_NESTED, move |it| {
            connection(document, it, first_rows)
        }));
        parts.into_any()
    });
    view! { <Status progress=answer.progress /> {drawn} }.into_any()
}

fn connection(document: Document, it: &Connection, first_rows: usize) -> AnyView {
    let joints = || it.variables.iter().chain(&it.conflicts);
    let verdict = |severity: Option<Severity>, words: &str| match severity {
        Some(Severity::Error) => text("verdict fault", words),
        Some(Severity::Warning) => text("verdict caution", words),
        Some(Severity::Note) => text("verdict quiet", words),
        None => text("verdict good", words),
    };
    let row = move |it: &Joint| {
        let name = it.row.map_or_else(
            || text("formula", &it.name),
            |row| link(document, &it.name, row, 0),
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
        joints().cloned().collect(),
        first_rows,
        row,
    ));
    parts.extend(it.remark.clone().map(|it| prose("quiet", it)));
    group("panel entry-point connection", parts)
}
