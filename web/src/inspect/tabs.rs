//! A tab for each document, and a warning about those that a reload would lose.

use leptos::html::Nav;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlSelectElement;

use crate::chunks;
use crate::components::{Prose, download, finding, keep_current_in_view};
use crate::route::Tool;
use crate::workspace::{Document, Workspace};

/// It is hidden while it would only repeat the name of the module that is shown.
pub(super) fn bar(workspace: Workspace) -> AnyView {
    let (documents, bar) = (workspace.documents, NodeRef::<Nav>::new());
    let tab = move |document: Document| {
        let current = move || (workspace.current() == Some(document)).then_some("true");
        let remark = move || remark(document);
        view! {
            <button aria-current=current data-remark=remark aria-description=remark on:click=move |_| document.resume()>
                {document.label.clone()}
            </button>
        }
    };
    let is_needless = move || match documents.read()[..] {
        [] => true,
        [only] => workspace.current() == Some(only) && !only.input.is_absent(),
        _ => false,
    };
    let changes = move || {
        workspace.current();
        documents.track();
    };
    keep_current_in_view(bar, Signal::derive(changes));
    let to_project = move || {
        spawn_local(async move {
            match chunks::destinations().await {
                Ok(to) => (to.documents_as_project)(workspace),
                // Its page says that it could not be loaded.
                Err(_) => _ = workspace.show_project(),
            }
        });
    };
    let project_label = move || match documents.read().len() {
        2 => "Requirements of both files".to_owned(),
        count => format!("Requirements of all {count} files"),
    };
    // Beside a module's header a phone has no room for tabs, so the stylesheet shows this instead.
    let option = move |document: Document| {
        let remark = move || remark(document).map(|it| format!(" ({it})"));
        view! { <option prop:selected=move || workspace.current() == Some(document)>{document.label.clone()} {remark}</option> }
    };
    let choose = move |event| {
        let index = event_target::<HtmlSelectElement>(&event).selected_index();
        let chosen = documents.read_untracked().get(index as usize).copied();
        chosen.map_or_else(to_project, Document::resume);
    };
    let warnings = move || {
        let unstored = documents
            .get()
            .into_iter()
            .filter(|it| it.input.is_lost_on_reload());
        unstored.map(warning).collect_view()
    };
    view! {
        <nav node_ref=bar class="file-tabs" aria-label="Open files" hidden=is_needless>
            {move || documents.get().into_iter().map(tab).collect_view()}
            <a href=Tool::Project.path() hidden=move || documents.read().len() < 2 on:click=move |event| { event.prevent_default(); to_project() }>{project_label}</a>
        </nav>
        <select class="file-choice" aria-label="Shown file" hidden=is_needless on:change=choose>
            {move || documents.get().into_iter().map(option).collect_view()}
            <option>{project_label}</option>
        </select>
        <div class="unstored findings">{warnings}</div>
    }
    .into_any()
}

fn remark(document: Document) -> Option<&'static str> {
    match (
        document.input.is_absent(),
        document.input.is_lost_on_reload(),
    ) {
        (true, _) => Some("not open"),
        (_, true) => Some("not stored"),
        _ => document.is_outdated.get().then_some("earlier build"),
    }
}

fn warning(document: Document) -> AnyView {
    let text = format!(
        "A reload would lose `{}`: the browser's storage is full or blocked.",
        document.label
    );
    let save = move |_| {
        let name = match untrack(|| document.input.text()) {
            Some(_) => format!("{}.txt", document.file_stem()),
            None => document.input.name.clone(),
        };
        untrack(|| document.input.file()).inspect(|file| download(file, &name));
    };
    finding(
        "warning",
        view! { <Prose text /> <button class="button small" on:click=save>"Download it"</button> }
            .into_any(),
    )
}
