//! A project's results: every module against its requirements and the profiles.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::{Fit, PROJECT_PAGE, Tabulate, TabulatedFile};
use spvlens_protocol::validate;

use super::failures::failures;
use super::{plan, profiles};
use crate::components::{
    Diagnostics, Prose, counted, deferred_signal, grouped, long_name, update_in_batches,
};
use crate::engine::Answer;
use crate::workspace::{Project, View, Workspace};

/// The profiles that have a column at one time.
const PROFILE_COLUMNS: usize = 10;

/// The index of a profile, and its title.
type Column = (usize, String);

/// `skipped` is the number of modules before the page of the table that is wanted.
pub(super) fn results(
    workspace: Workspace,
    project: Project,
    answer: Answer<Tabulate>,
    skipped: RwSignal<u32>,
) -> AnyView {
    let leading_profile = RwSignal::default();
    let show = Callback::new(move |path| open(workspace, project, path, View::Requirements));
    let lead = move || {
        let table = &answer.latest.get()?.answer;
        Some(
            view! { <Diagnostics diagnostics=table.diagnostics.clone() /> {failures(table, leading_profile, show)} },
        )
    };
    let later = deferred_signal(answer.latest);
    let together = move || {
        let table = &later.get()?.answer;
        Some(view! {
            <div class="together">
                <div>{table.plans.iter().map(|it| plan::plan(it, false)).collect_view()}</div>
                {profiles::verdicts(None, &table.profiles)}
            </div>
        })
    };
    view! { {lead} {table(workspace, project, answer, skipped)} {together} }.into_any()
}

fn table(
    workspace: Workspace,
    project: Project,
    answer: Answer<Tabulate>,
    skipped: RwSignal<u32>,
) -> AnyView {
    let fits = Memo::new(move |_| {
        let latest = answer.latest.get();
        let all = latest.iter().flat_map(|it| &it.answer.profiles);
        Vec::from_iter(all.map(|it: &Fit| (it.name.clone(), profiles::short_label(it))))
    });
    let skipped_profiles = RwSignal::new(0);
    let shown_profiles = move || {
        let count = fits.read().len();
        let start = Some(skipped_profiles.get()).filter(|&it| it < count);
        start.unwrap_or(0)..count.min(start.unwrap_or(0) + PROFILE_COLUMNS)
    };
    let other_profiles = move || {
        let (shown, count) = (shown_profiles(), fits.read().len());
        format!(
            "Profiles {} to {} of {count}: show the next",
            shown.start + 1,
            shown.end
        )
    };
    let titles = move || {
        let title = |(name, label): &(String, String)| view! { <th title=name.clone()>{label.clone()}</th> };
        fits.read()[shown_profiles()]
            .iter()
            .map(title)
            .collect_view()
    };
    let rows = Memo::new(move |_| {
        let columns = Vec::from_iter(shown_profiles().map(|it| (it, fits.read()[it].1.clone())));
        let latest = answer.latest.get();
        let files = latest.iter().flat_map(|it| &it.answer.files);
        Vec::from_iter(files.map(|it| (it.clone(), columns.clone())))
    });
    // The first module of this page, the one after its last, and the number of all.
    let page = move || {
        answer.latest.get().map_or([0; 3], |it| {
            let (first, table) = (it.request.skipped, &it.answer);
            [first, first + table.files.len() as u32, table.listed_count]
        })
    };
    let title = move || match page() {
        [first, end, count] if count > PROJECT_PAGE => {
            let [first, end, count] = [first + 1, end, count].map(grouped);
            format!("Modules {first} to {end} of {count}")
        }
        [.., count] => counted(count, "module"),
    };
    view! {
        <section class="panel sheet" aria-label="Files" hidden=move || answer.latest.read().is_none()>
            <header>
                <h2>{title}</h2>
                <div class="actions repeats">
                    <button class="button small" hidden=move || { fits.read().len() <= PROFILE_COLUMNS } on:click=move |_| skipped_profiles.set(untrack(shown_profiles).end)>{other_profiles}</button>
                    <button class="button small" hidden=move || page()[0] == 0 on:click=move |_| skipped.set(untrack(page)[0].saturating_sub(PROJECT_PAGE))>"Earlier"</button>
                    <button class="button small" hidden=move || { page()[1] >= page()[2] } on:click=move |_| skipped.set(untrack(page)[1])>"Later"</button>
                </div>
            </header>
            <table class="project-table">
                <thead><tr><th>"File"</th><th>"SPIR-V"</th><th>"Validation"</th><th>"Needs"</th>{titles}</tr></thead>
                <tbody>{update_in_batches(rows, move |(file, columns)| row(workspace, project, file, columns))}</tbody>
            </table>
        </section>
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
    columns: &[Column],
) -> AnyView {
    let path = StoredValue::new(file.name.clone());
    let open = move |view| open(workspace, project, path.get_value(), view);
    let verdict = |&(index, ref label): &Column| match file.lacking.get(index).map(Vec::as_slice) {
        None => view! { <td></td> }.into_any(),
        Some(lacking) => {
            let (title, runs) = (lacking.join("\n").replace('`', ""), lacking.is_empty());
            let verdict = file.verdict(index);
            view! { <td data-runs=runs.to_string() data-answer=verdict data-profile=label.clone() title=title><span class="verdict">{verdict}</span></td> }.into_any()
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
            <th scope="row"><button class="place" on:click=move |_| open(View::Requirements)>{long_name(&file.name)}</button></th>
            <td>{file.version.to_string()}</td>
            <td data-valid=validity><button class="verdict" title=environment on:click=move |_| open(View::Problems)>{validity_text}</button></td>
            <td>{file.api.to_string()} " " <code class="quiet">{file.enable.join(", ")}</code> {finding} {names("missing", &file.missing)} {names("unused", &file.unused)}</td>
            {columns.iter().map(verdict).collect_view()}
        </tr>
    }
    .into_any()
}
