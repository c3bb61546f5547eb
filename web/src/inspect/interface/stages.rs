//! Which stages go with this module's, and whether each fits the next.

use std::cmp::Reverse;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Severity;
use spvlens_protocol::pipeline::LayOut;
use spvlens_protocol::reflect::{Connect, Connected, Connection, Joint, Reflect, Reflected};

use super::table::{
    self, FIRST_NESTED, FIRST_ROWS, checkbox, group, link, list, live, prose, table, text,
};
use crate::components::{Diagnostics, Status, counted, files_in, on_pick, remount};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::{Content, Document, LoadState, Origin, WITH};

/// The value of the setting once the visitor has chosen no other file.
const NOTHING: &str = "none";

/// So many of the other files, of at most this size, are tried for a stage that fits.
const MAX_TRIED: (usize, f64) = (12, (4 << 20) as f64);

pub(super) fn section(
    document: Document,
    answer: Answer<Reflect>,
    pipeline: Answer<LayOut>,
) -> AnyView {
    let workspace = document.workspace;
    let stages = Memo::new(move |_| answer.latest.get().map_or(0, |it| count_stages(&it.answer)));
    let others = Memo::new(move |_| document.other_stages());
    Effect::new(move || {
        if stages.get() == 1 {
            spawn_local(choose_neighbouring_stage(document));
        }
    });
    let choice = move |other: Document| {
        let is_ticked = Signal::derive(move || others.read().contains(&other));
        checkbox(
            other.label.clone(),
            is_ticked,
            Callback::new(move |is_in| choose(document, other, is_in)),
        )
    };
    let choices = move || {
        Vec::from_iter(
            workspace
                .documents
                .get()
                .into_iter()
                .filter(|it| *it != document)
                .map(choice),
        )
    };
    live(move || {
        let add = on_pick(move |files| {
            let files = files_in(files);
            spawn_local(async move {
                for file in files {
                    let added = workspace.open_file(&file.name(), file, &[document]).await;
                    choose(document, added.document, true);
                }
            });
        });
        let controls = view! {
            <div class="actions" role="group" aria-label="The other stages">
                {choices}
                <label class="button small picker">"Add another stage…" <input class="visually-hidden" type="file" multiple on:change=add /></label>
            </div>
        };
        let outcome = remount(move || {
            let others = others.get();
            let mut children = Vec::from_iter(others.iter().map(|&it| state_of(it)));
            children.extend(others.iter().all(|it| it.opened().is_some()).then(|| match others[..] {
                [] if stages.get() < 2 => prose("quiet", "Add the stages before or after this one, to check outputs against inputs and to merge their layouts.".to_owned()),
                [] | [_] => compared(document, others.first().map(|it| it.number())),
                _ => live(move || pipeline.latest.get().map_or(().into_any(), |it| connections(documents_of(document, &it.request), it.answer.connections.clone()))),
            }));
            children.into_any()
        });
        table::section(
            "Stages together",
            if stages.get() == 0 {
                Vec::new()
            } else {
                vec![controls.into_any(), outcome]
            },
        )
    })
}

pub(super) fn count_stages(module: &Reflected) -> usize {
    module
        .entry_points
        .iter()
        .filter(|it| it.stage != "Kernel")
        .count()
}

/// Those of a request's modules, in its order. One that has been closed since leads to `document`.
pub(super) fn documents_of(document: Document, request: &LayOut) -> StoredValue<Vec<Document>> {
    let find =
        |number: &u32| untrack(|| document.workspace.find(&number.to_string())).unwrap_or(document);
    StoredValue::new(request.modules.iter().map(find).collect())
}

/// Puts `other` into the pipeline of `document`, or takes it out.
fn choose(document: Document, other: Document, is_in: bool) {
    let mut others = untrack(|| document.other_stages());
    others.retain(|it| *it != other);
    others.extend(is_in.then_some(other));
    let ids = Vec::from_iter(others.iter().map(|it| it.number().to_string())).join(",");
    document.set(WITH, if ids.is_empty() { NOTHING } else { &ids });
}

/// Until the visitor has chosen, a file from disk is compared with another that it feeds or is fed by.
/// Nothing else is, since what the view compares goes into a shared link.
async fn choose_neighbouring_stage(document: Document) {
    let is_from_disk = |it: &Document| it.input.origin == Origin::Disk;
    let is_undecided =
        || untrack(|| document.other_stages().is_empty() && document.setting(WITH) != NOTHING);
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
            choose(document, other, true);
        }
    }
}

/// What there is to say of reading another stage's file.
fn state_of(other: Document) -> AnyView {
    let name = &other.label;
    match (other.input.content.get(), other.load_state.get()) {
        (Content::NotStored, _) => prose(
            "caution",
            format!("`{name}` is not open. Add it again to compare the stages."),
        ),
        (Content::Failed(reason), _) | (_, LoadState::Failed(reason)) => {
            prose("fault", format!("`{name}` could not be read: {reason}"))
        }
        (_, LoadState::Read(opened)) => {
            view! { <Diagnostics diagnostics=opened.diagnostics.clone() /> }.into_any()
        }
        _ => prose("quiet", format!("Reading `{name}`…")),
    }
}

fn compared(document: Document, other: Option<u32>) -> AnyView {
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(Connect {
            module: document.number(),
            other,
            spec: document.spec(),
        })
    });
    let drawn = live(move || {
        let Some(Connected {
            connections: all,
            diagnostics,
        }) = answer.latest.get().map(|it| it.answer.clone())
        else {
            return ().into_any();
        };
        view! { <Diagnostics diagnostics /> {connections(StoredValue::new(vec![document]), all)} }
            .into_any()
    });
    view! { <Status progress=answer.progress /> {drawn} }.into_any()
}

/// A joint's row is in one of `documents`.
fn connections(documents: StoredValue<Vec<Document>>, all: Vec<Connection>) -> AnyView {
    if all.is_empty() {
        return prose(
            "quiet",
            "None of these stages passes anything to another.".to_owned(),
        );
    }
    let first_rows = if all.len() == 1 {
        FIRST_ROWS
    } else {
        FIRST_NESTED
    };
    list(all, FIRST_NESTED, move |it| {
        connection(documents, it, first_rows)
    })
    .into_any()
}

fn connection(
    documents: StoredValue<Vec<Document>>,
    it: &Connection,
    first_rows: usize,
) -> AnyView {
    let joints = || it.variables.iter().chain(&it.conflicts);
    let verdict = |severity: Option<Severity>, words: &str| match severity {
        Some(Severity::Error) => text("verdict fault", words),
        Some(Severity::Warning) => text("verdict caution", words),
        Some(Severity::Note) => text("verdict quiet", words),
        None => text("verdict good", words),
    };
    let row = move |it: &Joint| {
        let document = documents.read_value().get(it.file as usize).copied();
        let name = it.row.zip(document).map_or_else(
            || text("formula", &it.name),
            |(row, document)| link(document, &it.name, row, 0),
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
    let mut children = vec![group(
        "title",
        vec![
            text("formula", format!("{} → {}", it.producer, it.consumer)),
            verdict(problems.into_iter().max(), &summary),
        ],
    )];
    children.extend(table(
        &["Verdict", "Name", "Finding"],
        joints().cloned().collect(),
        first_rows,
        row,
    ));
    children.extend(it.remark.clone().map(|it| prose("quiet", it)));
    group("panel entry-point connection", children)
}
