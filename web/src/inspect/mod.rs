//! Inspect: the views of the workspace's documents.

mod assemble;
mod bytes;
mod clipboard;
mod code;
mod container;
mod divider;
mod edit;
mod facts;
mod finder;
mod graph;
mod interface;
mod landing;
mod listing;
mod needs;
mod outline;
mod pane_scroll;
mod panes;
mod problems;
mod reader;
mod save;
mod selection;
mod source;
mod tabs;
mod toolbar;
mod views;

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::ListSections;

pub(crate) use assemble::EXAMPLES as ASSEMBLY_EXAMPLES;
pub(crate) use landing::{NOT_OPEN, loading_status};

use crate::app::Tools;
use crate::chunks::{self, Chunk};
use crate::components::remount;
use crate::intake::take_pastes;
use crate::workspace::{Document, View};

/// How long after it is shown the inspector fetches what opening a file takes.
const WARM_UP_DELAY: Duration = Duration::from_millis(300);

/// The id of the file input, which any label may stand for.
const PICKER: &str = "module-file";

pub(crate) fn start(tools: Tools) -> AnyView {
    let workspace = tools.workspace();
    take_pastes(tools.inbox);
    let warm_up = move || {
        for chunk in [Chunk::Intake, Chunk::Reader] {
            spawn_local(async move { _ = chunks::load(chunk).await });
        }
        workspace.connection().warm_up(ListSections::default());
    };
    set_timeout(warm_up, WARM_UP_DELAY);
    let content = remount(move || match workspace.shown.get() {
        Some(document) if document.opened().is_some() => {
            provide_context(document);
            chunks::show(Chunk::Reader)
        }
        Some(document) if document.is_container() => {
            view! { <div class="page">{loading_status(document)}</div> }.into_any()
        }
        document => landing::view(workspace, document),
    });
    view! {
        <div class="inspect">
            <input id=PICKER class="visually-hidden" type="file" multiple aria-label="Open a SPIR-V file" on:change=tools.inbox.picker() />
            {tabs::bar(workspace)}
            {content}
        </div>
    }
    .into_any()
}

pub(crate) fn reader(_: Tools) -> AnyView {
    let document: Document = expect_context();
    let opened = document.opened();
    opened
        .map(|opened| view! { <reader::Module document opened /> })
        .into_any()
}

pub(crate) fn selection(_: Tools) -> AnyView {
    selection::view(expect_context())
}

pub(crate) fn container(_: Tools) -> AnyView {
    container::view(expect_context())
}

pub(crate) fn assembly(tools: Tools) -> AnyView {
    assemble::view(tools.workspace())
}

pub(crate) fn code(_: Tools) -> AnyView {
    match use_context() {
        Some(search) => code::results(expect_context(), search),
        None => code::pane(expect_context()),
    }
}

pub(crate) fn problems(_: Tools) -> AnyView {
    match expect_context::<Document>().chosen_view() {
        View::Problems => problems::pane(),
        _ => problems::of_selection(),
    }
}

pub(crate) fn needs(tools: Tools) -> AnyView {
    match use_context() {
        Some(document) => needs::pane(document, tools.inbox),
        None => needs::project_page(tools.workspace(), tools.inbox),
    }
}

pub(crate) fn interface(_: Tools) -> AnyView {
    interface::pane(expect_context())
}

pub(crate) fn pictures(_: Tools) -> AnyView {
    let document: Document = expect_context();
    let bytes = document
        .opened()
        .and_then(|it| Some(it.summary.as_ref()?.bytes));
    match document.chosen_view() {
        View::Graph => graph::pane(document),
        View::Source => source::pane(document),
        _ => bytes::pane(document, bytes.unwrap_or(0)),
    }
}
