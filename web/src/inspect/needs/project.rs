//! The project's page: every file against its requirements and the profiles.

use std::ops::Range;

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::{PROJECT_PAGE, Tabulate, Tabulated, TabulatedFile};
use spvlens_protocol::validate;
use web_sys::Blob;

use super::failures::{NAMED_FILES, failures};
use super::{plan, profiles};
use crate::components::{
    Diagnostics, Failure, Intro, Prose, Status, afresh, counted, download, files_in, finding,
    grouped, on_pick,
};
use crate::engine::{Stale, use_answer};
use crate::intake::{Arrival, Inbox};
use crate::route::{Settings, Tool};
use crate::workspace::{
    EXAMPLES, Folder, INVALID_EXAMPLE, Project, View, Workspace, fetch_example,
};

/// The profiles that have a column at one time.
const PROFILE_COLUMNS: usize = 10;

/// The names that the note about a reload lists.
const MAX_ABSENT_NAMES: usize = 5;

/// Which part of the table is shown.
#[derive(Clone, Copy, Default)]
struct Window {
    skipped_files: RwSignal<u32>,
    skipped_profiles: RwSignal<usize>,
    /// The name of the profile whose failures lead.
    profile: RwSignal<String>,
}

pub(crate) fn project_page(workspace: Workspace, inbox: Inbox) -> AnyView {
    let router = workspace.router;
    router.adjust(Tool::Project, |it| workspace.profiles.take_setting(it));
    let link = Memo::new(move |_| workspace.project_link());
    afresh(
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
    let (window, problems_only) = (Window::default(), RwSignal::new(false));
    let request = move || Tabulate {
        host: workspace.profiles.host(),
        skipped: window.skipped_files.get(),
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
            window.skipped_files.set(0);
            let answer = use_answer(project.connection, Stale::Keep, move || Some(request()));
            let again = move |_: &u32, _: Option<&u32>, _| {
                window.skipped_files.update(|it| *it *= u32::from((*it as usize) < untrack(total)));
                answer.progress.retry();
            };
            Effect::watch(move || project.revision.get(), again, false);
            // A table that was cancelled or crashed took the worker along, and all that it had read.
            Effect::new(move || {
                if answer.progress.failure().is_some() {
                    untrack(|| project.resume());
                }
            });
            view! { <Status progress=answer.progress /> {move || answer.latest.get().map(|it| results(workspace, project, &it.answer, it.request.skipped, window))} }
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
        <div class="page project needs">
            <Intro tool=Tool::Project purpose="What many modules need together, and which devices run them." />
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
                <label class="switch"><input type="checkbox" bind:checked=problems_only on:change=move |_| window.skipped_files.set(0) />"Only problems"</label>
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

fn results(
    workspace: Workspace,
    project: Project,
    table: &Tabulated,
    first: u32,
    window: Window,
) -> AnyView {
    let (skipped, profile_count) = (window.skipped_files, table.profiles.len());
    let start = Some(window.skipped_profiles.get())
        .filter(|&it| it < profile_count)
        .unwrap_or(0);
    let shown = start..profile_count.min(start + PROFILE_COLUMNS);
    let other_profiles = format!(
        "Profiles {} to {} of {profile_count}: show the next",
        start + 1,
        shown.end
    );
    let columns = table.profiles[shown.clone()].iter().map(|it| view! { <th title=it.name.clone()>{it.label.replace("Khronos Vulkan ", "").replace(" profile", "")}</th> });
    let (end, count) = (first + table.files.len() as u32, table.listed_count);
    let title = if count > PROJECT_PAGE {
        format!(
            "Modules {} to {} of {}",
            grouped(first + 1),
            grouped(end),
            grouped(count)
        )
    } else {
        counted(count, "module")
    };
    let summary = Tabulated {
        profiles: table.profiles.clone(),
        failures: table.failures.clone(),
        faulty: table.faulty.clone(),
        ..Default::default()
    };
    let show = Callback::new(move |path| open(workspace, project, path, View::Requirements));
    let lead = move || failures(&summary, window.profile, show);
    view! {
        <Diagnostics diagnostics=table.diagnostics.clone() />
        {lead}
        <section class="panel sheet" aria-label="Files">
            <header>
                <h2>{title}</h2>
                <div class="actions repeats">
                    <button class="button small" hidden={profile_count <= PROFILE_COLUMNS} on:click=move |_| window.skipped_profiles.set(start + PROFILE_COLUMNS)>{other_profiles}</button>
                    <button class="button small" hidden=first == 0 on:click=move |_| skipped.set(first.saturating_sub(PROJECT_PAGE))>"Earlier"</button>
                    <button class="button small" hidden={end >= count} on:click=move |_| skipped.set(end)>"Later"</button>
                </div>
            </header>
            <div class="wide-table" tabindex="0">
                <table>
                    <thead><tr><th>"File"</th><th>"SPIR-V"</th><th>"Validation"</th><th>"Needs"</th>{columns.collect_view()}</tr></thead>
                    <tbody>{table.files.iter().map(|file| row(workspace, project, file, shown.clone())).collect_view()}</tbody>
                </table>
            </div>
        </section>
        <div class="together">
            <div>{table.plans.iter().map(|it| plan::plan(it, false)).collect_view()}</div>
            {profiles::verdicts(None, &table.profiles)}
        </div>
    }
    .into_any()
}

fn open(workspace: Workspace, project: Project, path: String, view: View) {
    spawn_local(async move {
        if let Some(document) = workspace.open_from_project(project, &path).await {
            document.set_view(view);
            document.show();
        }
    })
}

fn row(
    workspace: Workspace,
    project: Project,
    file: &TabulatedFile,
    profiles: Range<usize>,
) -> AnyView {
    let path = StoredValue::new(file.name.clone());
    let open = move |view| open(workspace, project, path.get_value(), view);
    let verdict = |index| match file.lacking.get(index).map(Vec::as_slice) {
        None => view! { <td></td> }.into_any(),
        Some(lacking) => {
            let (title, runs) = (lacking.join("\n").replace('`', ""), lacking.is_empty());
            let verdict = file.verdict(index);
            view! { <td data-runs=runs.to_string() data-answer=verdict title=title><span class="verdict">{verdict}</span></td> }.into_any()
        }
    };
    let names = |verdict: &'static str, names: &[String]| {
        (!names.is_empty()).then(|| view! { <p data-verdict=verdict><span class="verdict">{verdict}</span> " " <code>{names.join(", ")}</code></p> })
    };
    let finding = file.finding.clone().map(|it| view! { <p data-verdict="missing"><span class="verdict">{it.severity.name()}</span> " " <Prose text=it.message /></p> });
    let validity = validate::verdict(file.valid);
    let environment = file
        .environment
        .as_ref()
        .map(|it| format!("for {}", it.describe()));
    let validity_text = match file.error_count {
        0 => validity.to_owned(),
        count => format!("{validity}: {}", counted(count, "error")),
    };
    view! {
        <tr>
            <th scope="row"><button class="place" on:click=move |_| open(View::Requirements)>{file.name.clone()}</button></th>
            <td>{file.version.to_string()}</td>
            <td data-valid=validity><button class="verdict" title=environment on:click=move |_| open(View::Problems)>{validity_text}</button></td>
            <td>{file.api.to_string()} " " <code class="quiet">{file.enable.join(", ")}</code> {finding} {names("missing", &file.missing)} {names("unused", &file.unused)}</td>
            {profiles.map(verdict).collect_view()}
        </tr>
    }
    .into_any()
}
