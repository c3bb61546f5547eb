//! The project's page: the ways to add files, and how far they have been read.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::Tabulate;
use web_sys::Blob;

use super::failures::NAMED_FILES;
use super::profiles;
use super::table::results;
use crate::components::{
    Failure, Intro, Prose, Status, counted, download, files_in, finding, grouped, on_pick, remount,
};
use crate::engine::{Stale, use_answer};
use crate::intake::{Arrival, Inbox};
use crate::route::{Settings, Tool};
use crate::workspace::{EXAMPLES, Folder, INVALID_EXAMPLE, Project, Workspace, fetch_example};

/// The names that the note about a reload lists.
const MAX_ABSENT_NAMES: usize = 5;

pub(crate) fn project_page(workspace: Workspace, inbox: Inbox) -> AnyView {
    let router = workspace.router;
    router.adjust(Tool::Project, |it| workspace.profiles.take_setting(it));
    let link = Memo::new(move |_| workspace.project_link());
    remount(
        move || match (link.get(), untrack(|| workspace.project())) {
            (_, Some(project)) => view! { <ProjectPage workspace project inbox /> }.into_any(),
            // After a reload, or Back from another link, the address still has the link to unpack.
            (link, None) => {
                queue_microtask(move || {
                    router.replace(Tool::Share, Settings::default(), link.unwrap_or_default())
                });
                ().into_any()
            }
        },
    )
}

#[component]
fn ProjectPage(workspace: Workspace, project: Project, inbox: Inbox) -> impl IntoView {
    let (skipped, problems_only) = (RwSignal::new(0), RwSignal::new(false));
    let request = move || Tabulate {
        host: workspace.profiles.host(),
        skipped: skipped.get(),
        problems_only: problems_only.get(),
        named_files: Some(NAMED_FILES),
        ..Default::default()
    };
    let (total, has_rows) = (
        move || project.len(),
        Memo::new(move |_| project.done.get() > 0),
    );
    // Clearing the project ends its worker, and with that any request of the table's.
    let table = move || {
        has_rows.get().then(|| {
            skipped.set(0);
            let answer = use_answer(project.connection, Stale::Keep, move || Some(request()));
            let again = move |_: &u32, _: Option<&u32>, _| {
                skipped.update(|it| *it *= u32::from((*it as usize) < untrack(total)));
                answer.progress.retry();
            };
            Effect::watch(move || project.revision.get(), again, false);
            // A table that was cancelled or crashed took the worker along, and all that it had read.
            Effect::new(move || {
                if answer.progress.failure().is_some() {
                    untrack(|| project.resume());
                }
            });
            view! { <Status progress=answer.progress /> {untrack(|| results(workspace, project, answer, skipped))} }
        })
    };
    let save = move |_| {
        let mut request = untrack(request);
        request.with_csv = true;
        project.connection.ask(request, None, move |table| {
            let csv = table.map(|it| {
                Blob::new_with_str_sequence(&Array::of1(&it.csv.unwrap_or_default().into()))
            });
            match csv {
                Ok(Ok(file)) => download(&file, "requirements.csv"),
                failed => project.failure.set(Some(format!(
                    "the table was not written: {}",
                    failed.err().unwrap_or_default()
                ))),
            }
        });
    };
    let try_examples = move |_| {
        spawn_local(async move {
            let mut files = Vec::new();
            // With an invalid file among them, no profile would run them all.
            for example in EXAMPLES.iter().filter(|it| it.name != INVALID_EXAMPLE) {
                match fetch_example(example.name).await {
                    Ok(file) => files.push(file),
                    Err(reason) => return project.failure.set(Some(reason)),
                }
            }
            project.add_files(files).await;
        })
    };
    let folder = move |Folder { label, .. }| {
        let (title, own) = (format!("Remove {label}"), label.clone());
        view! { <button class="button small chip" title=title.clone() aria-label=title on:click=move |_| project.remove_folder(&own)><span>{label} "/"</span> "×"</button> }
    };
    let failure = move || {
        let (reason, retry) = (
            project.failure.get()?,
            Callback::new(move |()| project.resume()),
        );
        Some(view! { <div role="alert"><Failure reason retry /></div> })
    };
    let is_reading = move || project.done.get() < total();
    view! {
        <div class="page project needs" class:filled=move || { total() > 0 }>
            <Intro tool=Tool::Project purpose="Check many modules at once: whether they are valid, what they need together, and which devices run them." />
            {move || absent(&project.absent.read())}
            <div class="drop-zone" class:small=move || { total() > 0 }>
                <strong>"Drop modules or a folder anywhere"</strong>
                <div class="actions">
                    <label class="button picker">"Choose files…" <input class="visually-hidden" type="file" multiple on:change=inbox.picker() /></label>
                    <label class="button picker">"Choose a folder…" <input class="visually-hidden" type="file" prop:webkitdirectory=true on:change=on_pick(move |files| inbox.put(Arrival::Folder(files_in(files)))) /></label>
                    <button class="button" hidden=move || total() == 0 on:click=move |_| workspace.clear_project()>"Clear"</button>
                    <button class="button" hidden=move || total() != 0 on:click=try_examples>"Try the examples"</button>
                </div>
            </div>
            <div class="actions" role="group" aria-label="Folders" hidden=move || project.folders.read().len() < 2>
                {move || project.folders.get().into_iter().map(folder).collect_view()}
            </div>
            <div class="actions" role="status" hidden=move || !is_reading()>
                <progress aria-label="Files read" max=total value=move || project.done.get() as f64 + project.searcher.progress().get()></progress>
                {move || format!("{} of {}", grouped(project.done.get() as u32), counted(total() as u32, "file"))}
                <button class="button small" on:click=move |_| project.stop()>"Stop"</button>
                {move || project.searched().map(|path| view! { <span class="quiet">"Searching " <code>{path}</code></span> })}
            </div>
            {failure}
            <div class="actions" hidden=move || !has_rows.get() && workspace.profiles.files.read().is_empty()>
                {profiles::controls(workspace.profiles, inbox)}
                <label class="switch"><input type="checkbox" bind:checked=problems_only on:change=move |_| skipped.set(0) />"Only problems"</label>
                <button class="button small primary" disabled=move || is_reading() || !has_rows.get() on:click=save>"Download CSV"</button>
            </div>
            {table}
        </div>
    }
}

/// Names what the project had before a reload.
fn absent(names: &[String]) -> Option<AnyView> {
    let mut listed = Vec::from_iter(
        names
            .iter()
            .take(MAX_ABSENT_NAMES)
            .map(|it| format!("`{it}`")),
    )
    .join(", ");
    listed.extend(
        (names.len() > MAX_ABSENT_NAMES)
            .then(|| format!(" and {} more", names.len() - MAX_ABSENT_NAMES)),
    );
    let text = format!(
        "Before the reload this project had {listed}. Files from your disk are never stored, so add them again."
    );
    (!names.is_empty()).then(|| finding("note", view! { <Prose text /> }.into_any()))
}
