//! An open module: its header, its findings, and the panes below them.

use std::sync::Arc;

use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::Opened;

use super::edit::Editing;
use super::facts::{facts, header_facts};
use super::panes::panes;
use super::problems::Problems;
use super::save::Saver;
use super::{PICKER, needs};
use crate::components::{Diagnostics, Prose, finding, in_next_task, menu};
use crate::route::Tool;
use crate::workspace::Document;

#[component]
pub(super) fn Module(document: Document, opened: Arc<Opened>) -> impl IntoView {
    let summary = opened.summary.clone().unwrap_or_default();
    let saver = Saver::new(document, &opened);
    let editing = Editing::new(document, saver, &opened);
    let problems = Problems::provide(document, summary.bytes);
    document.view.start_at(summary.entry_row.unwrap_or(0));
    let later = summary.clone();
    let panes = in_next_task(Callback::new(move |()| {
        panes(document, saver, later.clone())
    }));
    let reveal = Callback::new(move |found: Diagnostic| match found.row {
        Some(row) => document.view.go_to(row),
        None if found.line.is_some() => editing.edit(),
        None => {}
    });
    let failure = move || {
        let text = saver.failure.get()?;
        let dismiss = view! { <button class="button small" on:click=move |_| saver.failure.set(None)>"Dismiss"</button> };
        Some(finding(
            "error",
            view! { <Prose text /> {dismiss} }.into_any(),
        ))
    };
    view! {
        <div class="reader">
            <div class="module-header">
                <h1 title=document.label.clone()>{document.label.clone()}</h1>
                <div class="verdicts">{problems.headline()} {needs::headline(document, summary.bytes)}</div>
                {header_facts(facts(&summary, Some(document)))}
                {actions(document, saver, editing)}
            </div>
            <div class="module-findings">{failure} <Diagnostics diagnostics=opened.diagnostics.clone() reveal /></div>
            {panes}
        </div>
    }
}

/// What can be done with the file. The stylesheet lays the menu open where there is room.
fn actions(document: Document, saver: Saver, editing: Editing) -> AnyView {
    let compare = move |_| {
        let router = document.workspace.router;
        router.visit(Tool::Compare, document.id_setting(), String::new());
    };
    let items = Callback::new(move |()| {
        view! {
            <button class="button closes" on:click=compare>"Compare…"</button>
            {editing.buttons()}
            {saver.menu()}
            <label class="button picker closes" for=PICKER>"Open…"</label>
            <button class="button closes" on:click=move |_| document.workspace.close(document)>"Close"</button>
        }
        .into_any()
    });
    menu("menu file-menu", "File".to_owned().into(), true, items)
}
