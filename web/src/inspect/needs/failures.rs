//! How many of a project's files fail on a profile, and why.

use leptos::prelude::*;
use spvlens_protocol::needs::{Failures, Reason, Tabulated};

use crate::components::{Prose, counted, grouped, long_name, on_demand};

/// The files that are named for a reason.
pub(super) const NAMED_FILES: u32 = 12;

/// The reasons that are shown at first.
const FIRST_REASONS: usize = 5;

/// For the profile called `chosen`, or else for the first. `open` shows the file of a name.
pub(super) fn failures(
    table: &Tabulated,
    chosen: RwSignal<String>,
    open: Callback<String>,
) -> AnyView {
    let index = table
        .profiles
        .iter()
        .position(|it| it.name == *chosen.read())
        .unwrap_or(0);
    let (failures, label) = match table.failures.get(index).zip(table.profiles.get(index)) {
        Some((failures, fit)) if failures.total > 0 => (failures, Some(&*fit.label)),
        _ => (&table.faulty, None),
    };
    let option = |(at, (fit, it)): (usize, (&spvlens_protocol::needs::Fit, &Failures))| {
        view! { <option value=fit.name.clone() selected=at == index>{format!("{} ({} failing)", fit.label, it.failed)}</option> }
    };
    let options = table
        .profiles
        .iter()
        .zip(&table.failures)
        .enumerate()
        .map(option)
        .collect_view();
    let together = failures.together.iter().map(|it| view! { <li><span class="verdict">"together"</span> <p><Prose text=it.clone() /></p></li> });
    let (reasons, more) = on_demand(failures.reasons.clone(), FIRST_REASONS, move |it| {
        reason(it, open)
    });
    view! {
        <section class="failures panel" aria-label="Failures" data-runs=(failures.failed == 0 && failures.together.is_empty()).to_string()>
            <header>
                <h2>{failures.headline(label)}</h2>
                <select aria-label="Profile" hidden=label.is_none() on:change=move |event| chosen.set(event_target_value(&event))>{options}</select>
            </header>
            <ul>{reasons} {together.collect_view()}</ul>
            {more}
        </section>
    }
    .into_any()
}

fn reason(it: &Reason, open: Callback<String>) -> AnyView {
    let file = |name: &String| {
        let own = name.clone();
        view! { <button class="place" on:click=move |_| open.run(own.clone())>{long_name(name)}</button> }
    };
    let unnamed = Some(it.count - it.files.len() as u32).filter(|&it| it > 0);
    view! {
        <li>
            <span class="verdict">{counted(it.count, "module")}</span>
            <p><Prose text=it.text.clone() /></p>
            <div class="files">{it.files.iter().map(file).collect_view()} {unnamed.map(|it| view! { <small class="quiet">{format!("and {} more", grouped(it))}</small> })}</div>
        </li>
    }
    .into_any()
}
