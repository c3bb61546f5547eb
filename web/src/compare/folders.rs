//! Two folders as a table, with a row for each path and the most serious first.

use std::collections::BTreeSet;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::compare::{Impact, Likeness};

use super::address::Address;
use super::focus;
use super::summary::words_for;
use crate::components::{ON_DEMAND_STEP, Prose, counted, grouped, label_for_more, remount};
use crate::workspace::{FolderPair, Outcome, PairedFile, Side, Workspace};

/// How many rows are shown at first.
const FIRST_ROWS: usize = 100;

/// Sorting costs as much as all rows, so it is done at most this often.
const SORTING_INTERVAL: Duration = Duration::from_millis(250);

/// In the order of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Failed,
    /// With the impact of the most serious change.
    Matters(Impact),
    Different,
    OnlyOld,
    OnlyNew,
    DebugOnly,
    Same,
}

impl Verdict {
    fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Failed(_) => Self::Failed,
            Outcome::OnlyIn(Side::Old) => Self::OnlyOld,
            Outcome::OnlyIn(Side::New) => Self::OnlyNew,
            Outcome::Compared(it, _) if it.same => Self::Same,
            Outcome::Compared(it, _) if it.likeness == Likeness::DebugOnly => Self::DebugOnly,
            Outcome::Compared(it, _) => it
                .changes
                .first()
                .map_or(Self::Different, |it| Self::Matters(it.impact)),
        }
    }

    /// The word for the stylesheet, and the title.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Failed => ("failed", "Not compared"),
            Self::Matters(impact) => words_for(impact),
            Self::Different => ("", "Different"),
            Self::OnlyOld => ("", "Only in old"),
            Self::OnlyNew => ("", "Only in new"),
            Self::DebugOnly => ("", "Debug information"),
            Self::Same => ("same", "Same"),
        }
    }

    fn badge(self, count: Option<usize>) -> AnyView {
        let (word, title) = self.words();
        let count = count.map(|it| format!(": {}", grouped(it as u32)));
        view! { <span class="verdict" data-impact=word>{title} {count}</span> }.into_any()
    }
}

/// A row's verdict, its path, and its index in [`FolderPair::done`]. Rows sort by these.
type Key = (Verdict, String, usize);

pub(super) fn view(address: Address) -> AnyView {
    let (workspace, pair) = (address.workspace, address.workspace.folder_pair());
    let ignores_debug = Memo::new(move |_| address.ignores_debug());
    remount(move || {
        pair.start(ignores_debug.get());
        untrack(|| table(workspace, pair))
    })
}

fn table(workspace: Workspace, pair: FolderPair) -> AnyView {
    let sorted = use_sorted(pair);
    let last_opened = pair.opened.get_value().map(|it| it.0);
    let last_index = sorted
        .read()
        .iter()
        .position(|it| Some(&it.1) == last_opened.as_ref());
    let shown = RwSignal::new(FIRST_ROWS.max(last_index.map_or(0, |index| index + 1)));
    // Back from a pair returns to its row.
    request_animation_frame(|| {
        if crate::focus::is_free() {
            focus(".folders [aria-current] button");
        }
    });
    let row = move |(verdict, path, index): Key| {
        let is_current = Some(&path) == last_opened.as_ref();
        let done = pair.done.read_untracked();
        done.get(index)
            .map(|file| row(workspace, file, verdict, is_current))
    };
    let tally = move || {
        let sorted = sorted.read();
        let runs = sorted.chunk_by(|one, next| one.0 == next.0);
        Vec::from_iter(runs.map(|run| view! { <li>{run[0].0.badge(Some(run.len()))}</li> }))
    };
    let rest = move || sorted.read().len().saturating_sub(shown.get());
    view! {
        <div class="page folders needs">
            {progress(pair)}
            <section class="panel sheet" aria-label="Files">
                <header>
                    <h2>{move || counted(sorted.read().len() as u32, "file")}</h2>
                    <ul class="actions" aria-label="Totals">{tally}</ul>
                </header>
                <table>
                    <thead><tr><th>"File"</th><th>"Verdict"</th><th>"Most serious change"</th><th>"Removed"</th><th>"Added"</th></tr></thead>
                    <tbody><For each=move || Vec::from_iter(sorted.read().iter().take(shown.get()).cloned()) key=|it| it.2 children=row /></tbody>
                </table>
            </section>
            <button class="button small more repeats" hidden=move || rest() == 0 on:click=move |_| *shown.write() += ON_DEMAND_STEP>
                {move || label_for_more(rest())}
            </button>
        </div>
    }
    .into_any()
}

/// The keys of the rows that are done, which follow the work at intervals.
fn use_sorted(pair: FolderPair) -> RwSignal<Vec<Key>> {
    let sort = move || {
        let done = pair.done.read_untracked();
        let key =
            |(index, it): (usize, &PairedFile)| (Verdict::of(&it.outcome), it.path.clone(), index);
        let keys = BTreeSet::from_iter(done.iter().enumerate().map(key));
        Vec::from_iter(keys)
    };
    let (sorted, is_due) = (RwSignal::new(sort()), StoredValue::new(false));
    Effect::new(move || {
        pair.done.track();
        if !pair.is_running.get() {
            sorted.set(sort());
        } else if !std::mem::replace(&mut *is_due.write_value(), true) {
            let update = move || {
                if is_due.try_set_value(false).is_none() {
                    sorted.set(sort());
                }
            };
            set_timeout(update, SORTING_INTERVAL);
        }
    });
    sorted
}

/// It is there until all pairs are done. One button cancels and goes on, so that it keeps the focus.
fn progress(pair: FolderPair) -> AnyView {
    let done = move || pair.done.read().len();
    let total = move || done() + pair.waiting_count();
    let toggle = move |_| match pair.is_running.get_untracked() {
        true => pair.stop(),
        false => pair.resume(),
    };
    view! {
        <div class="actions" hidden=move || pair.waiting_count() == 0>
            <progress aria-label="Files compared" max=total value=done></progress>
            {move || format!("{} of {}", grouped(done() as u32), counted(total() as u32, "file"))}
            <span role="status">{move || (!pair.is_running.get()).then_some("Cancelled")}</span>
            <button class="button small" on:click=toggle>{move || if pair.is_running.get() { "Cancel" } else { "Go on" }}</button>
        </div>
    }
    .into_any()
}

fn row(workspace: Workspace, file: &PairedFile, verdict: Verdict, is_current: bool) -> AnyView {
    let path = file.path.clone();
    let open = move |_| {
        let opening = workspace.open_from_folders(path.clone());
        spawn_local(async { _ = opening.await })
    };
    let name = match file.outcome {
        Outcome::OnlyIn(_) => view! { <code>{file.path.clone()}</code> }.into_any(),
        _ => view! { <button class="place" on:click=open>{file.path.clone()}</button> }.into_any(),
    };
    let (text, counts) = match &file.outcome {
        Outcome::Compared(it, _) => (
            it.changes
                .first()
                .map_or(&it.headline, |it| &it.message)
                .clone(),
            (!it.same).then(|| {
                [
                    format!("−{}", grouped(it.removed)),
                    format!("+{}", grouped(it.added)),
                ]
            }),
        ),
        Outcome::Failed(reason) => (reason.clone(), None),
        Outcome::OnlyIn(_) => (String::new(), None),
    };
    let damage = match &file.outcome {
        Outcome::Compared(_, errors) => &errors[..],
        _ => &[],
    };
    let damage = damage
        .iter()
        .map(|it| view! { <small><Prose text=format!("Error in {it}") /></small> });
    let [removed, added] = counts.unwrap_or_default();
    view! {
        <tr aria-current=is_current.then_some("true")>
            <th scope="row">{name}</th>
            <td>{verdict.badge(None)}</td>
            <td><Prose text /> {damage.collect_view()}</td>
            <td data-mark="removed">{removed}</td>
            <td data-mark="added">{added}</td>
        </tr>
    }
    .into_any()
}
