//! The project's page: every file against its requirements and the profiles.

use js_sys::{Array, Reflect};
use leptos::prelude::*;
use spvlens_protocol::needs::{PROJECT_PAGE, Tabulate, Tabulated, TabulatedFile};
use spvlens_protocol::record;
use web_sys::{Blob, File, FileList};

use super::project::is_module;
use super::{plan, profiles};
use crate::components::{
    Diagnostics, Intro, Prose, Status, counted, download, files_in, grouped, on_pick,
};
use crate::engine::{Stale, use_answer};
use crate::inspect::Session;
use crate::inspect::sharing::LINK;
use crate::inspect::views::View;
use crate::route::Tool;

/// Failures that are listed.
const MAX_FAILURES: usize = 20;

#[component]
pub(crate) fn ProjectPage(session: Session) -> impl IntoView {
    let project = session.project;
    let (skipped, problems_only) = (RwSignal::new(0), RwSignal::new(false));
    let request = move || {
        record!(Tabulate {
            host: session.profiles.host(),
            skipped: skipped.get(),
            problems_only: problems_only.get()
        })
    };
    let (total, has_rows) = (
        move || project.files.read().len(),
        Memo::new(move |_| project.done.get() > 0),
    );
    // Clearing the project ends its worker, and with that any request of the table's.
    let table = move || {
        has_rows.get().then(|| {
            skipped.set(0);
            let answer = use_answer(project.connection, Stale::Keep, move || Some(request()));
            Effect::watch(move || project.revision.get(), move |_, _, _| answer.progress.retry(), false);
            view! { <Status progress=answer.progress /> {move || answer.latest.get().map(|it| results(session, &it.answer, it.request.skipped, skipped))} }
        })
    };
    let save = move |_| {
        let mut request = untrack(request);
        request.with_csv = true;
        project.connection.ask(request, None, move |table| {
            match table.map(|it| {
                Blob::new_with_str_sequence(&Array::of1(&it.csv.unwrap_or_default().into()))
            }) {
                Ok(Ok(file)) => download(&file, "requirements.csv"),
                failed => project.failures.write().push(format!(
                    "the table was not written: {}",
                    failed.err().unwrap_or_default()
                )),
            }
        });
    };
    let pick_folder = move |files: &FileList| {
        let path = |file: &File| {
            Reflect::get(file, &"webkitRelativePath".into())
                .ok()
                .and_then(|it| it.as_string())
                .unwrap_or_default()
        };
        session.open_listed(
            files_in(files)
                .into_iter()
                .map(|file| (path(&file), Some(file)))
                .filter(|it| is_module(&it.0))
                .collect(),
        );
    };
    let failure = |text: &String| view! { <p class="finding error"><span class="severity">"Skipped"</span> " " <Prose text=text.clone() /></p> };
    let is_reading = move || project.done.get() < total();
    view! {
        <div class="page project needs">
            <Intro tool=Tool::Project purpose="What many modules need together, and which devices run them." />
            <div class="drop-zone" class:small=move || { total() > 0 }>
                <strong>"Drop modules or a folder anywhere"</strong>
                <div class="actions">
                    <label class="button picker">"Choose files…" <input class="visually-hidden" type="file" multiple on:change=on_pick(move |files| session.open_files(files)) /></label>
                    <label class="button picker">"Choose a folder…" <input class="visually-hidden" type="file" prop:webkitdirectory=true on:change=on_pick(pick_folder) /></label>
                    <button class="button" hidden=move || total() == 0 && project.failures.read().is_empty() on:click=move |_| { project.clear(); session.router.adjust(Tool::Project, |it| it.set(LINK, "")) }>"Clear"</button>
                    <button class="button" hidden=move || total() != 0 on:click=move |_| session.open_examples()>"Try the examples"</button>
                </div>
            </div>
            <div class="actions" role="status" hidden=move || !is_reading()>
                <progress aria-label="Files read" max=total value=project.done></progress>
                {move || format!("{} of {}", grouped(project.done.get() as u32), counted(total() as u32, "file"))}
                <button class="button small" on:click=move |_| project.stop()>"Stop"</button>
            </div>
            {move || project.failures.read().iter().take(MAX_FAILURES).map(failure).collect_view()}
            <div class="actions" hidden=move || !has_rows.get()>
                {session.profiles.controls()}
                <label class="switch"><input type="checkbox" bind:checked=problems_only on:change=move |_| skipped.set(0) />"Only problems"</label>
                <button class="button small primary" disabled=is_reading on:click=save>"Download CSV"</button>
            </div>
            {table}
        </div>
    }
}

fn results(session: Session, table: &Tabulated, first: u32, skipped: RwSignal<u32>) -> AnyView {
    let columns = table.profiles.iter().map(|it| view! { <th title=it.name.clone()>{it.label.replace("Khronos Vulkan ", "").replace(" profile", "")}</th> });
    let (end, count) = (first + table.files.len() as u32, table.listed_count);
    let title = if count > PROJECT_PAGE {
        format!(
            "Files {} to {} of {}",
            grouped(first + 1),
            grouped(end),
            grouped(count)
        )
    } else {
        counted(count, "file")
    };
    view! {
        <Diagnostics diagnostics=table.diagnostics.clone() />
        <div class="together">
            <div>{table.plans.iter().map(|it| plan::plan(it, false)).collect_view()}</div>
            {profiles::verdicts(session, &table.profiles)}
        </div>
        <section class="panel sheet" aria-label="Files">
            <header>
                <h2>{title}</h2>
                <div class="actions">
                    <button class="button small" hidden=first == 0 on:click=move |_| skipped.set(first.saturating_sub(PROJECT_PAGE))>"Earlier"</button>
                    <button class="button small" hidden={end >= count} on:click=move |_| skipped.set(end)>"Later"</button>
                </div>
            </header>
            <div class="wide-table" tabindex="0">
                <table>
                    <thead><tr><th>"File"</th><th>"SPIR-V"</th><th>"Needs"</th>{columns.collect_view()}</tr></thead>
                    <tbody>{table.files.iter().map(|file| row(session, file, table.profiles.len())).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
    .into_any()
}

fn row(session: Session, file: &TabulatedFile, profiles: usize) -> AnyView {
    let name = file.name.clone();
    let open = move |_| {
        let found = session
            .project
            .files
            .read_untracked()
            .iter()
            .rfind(|it| it.0 == name)
            .map(|it| it.1.clone());
        session.open(Vec::from_iter(found), |old, new| old == new);
        session.set_view(View::Requirements);
    };
    let verdict = |index| match file.lacking.get(index).map(Vec::as_slice) {
        None => view! { <td></td> }.into_any(),
        Some(lacking) => {
            let (title, runs) = (lacking.join("\n").replace('`', ""), lacking.is_empty());
            view! { <td data-runs=runs.to_string() title=title><span class="verdict">{if runs { "yes" } else { "no" }}</span></td> }.into_any()
        }
    };
    let names = |verdict: &'static str, names: &[String]| {
        (!names.is_empty()).then(|| view! { <p data-verdict=verdict><span class="verdict">{verdict}</span> " " <code>{names.join(", ")}</code></p> })
    };
    let finding = file.finding.clone().map(|it| view! { <p data-verdict="missing"><span class="verdict">{it.severity.name()}</span> " " <Prose text=it.message /></p> });
    view! {
        <tr>
            <th scope="row"><button class="place" on:click=open>{file.name.clone()}</button></th>
            <td>{file.version.clone()}</td>
            <td>{file.api.clone()} " " <code class="quiet">{file.enable.join(", ")}</code> {finding} {names("missing", &file.missing)} {names("unused", &file.unused)}</td>
            {(0..profiles).map(verdict).collect_view()}
        </tr>
    }
    .into_any()
}
