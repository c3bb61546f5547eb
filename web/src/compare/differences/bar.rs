//! The switches above the lines, and the buttons that go from change to change.

use leptos::prelude::*;

use super::Differences;
use crate::components::{counted, grouped, segments};

pub(super) fn view(differences: Differences) -> AnyView {
    let address = differences.address;
    let layout = Memo::new(move |_| address.layout());
    let count = move || {
        let latest = differences.hunks.latest.get()?;
        let hunks = &latest.answer.hunks;
        let current = differences.cursor.get().and_then(|line| {
            let index = hunks.partition_point(|it| it[1] <= line);
            (hunks.get(index)?[0] <= line).then_some(index as u32 + 1)
        });
        Some(match (current, hunks.len() as u32) {
            (_, 0) if latest.request.layout.as_code => {
                "No line of the code differs. Only the listing shows every change.".to_owned()
            }
            (_, 0) => "No line differs".to_owned(),
            (Some(number), all) => format!("Change {} of {}", grouped(number), grouped(all)),
            (None, all) => counted(all, "change"),
        })
    };
    let has_no_hunks = move || {
        let latest = differences.hunks.latest.get();
        latest
            .is_none_or(|it| it.answer.hunks.is_empty())
            .to_string()
    };
    let step = move |label: &'static str, key: &'static str, is_forward: bool| {
        view! {
            <button class="button small" title=format!("{label} change ({key})") aria-keyshortcuts=key aria-disabled=has_no_hunks on:click=move |_| _ = differences.step(is_forward)>
                {label}
            </button>
        }
    };
    view! {
        <header class="actions">
            {choice("Compare as", &["Listing", "Code"], Signal::derive(move || layout.get().as_code), Callback::new(move |it| address.show_code(it)))}
            {choice("Layout", &["Side by side", "Unified"], Signal::derive(move || layout.get().unified), Callback::new(move |it| address.unify(it)))}
            <button class="button small repeats" aria-disabled=has_no_hunks on:click=move |_| _ = differences.toggle_folding()>
                {move || if differences.folding.read().has_gaps() { "Unfold all" } else { "Fold unchanged" }}
            </button>
            <div class="pager" role="group" aria-label="Changes">
                <span role="status">{count}</span>
                {step("Previous", "p", false)}
                {step("Next", "n", true)}
            </div>
        </header>
    }
    .into_any()
}

/// Two buttons, of which the second stands for true.
fn choice(
    label: &'static str,
    titles: &'static [&'static str; 2],
    value: Signal<bool>,
    set: Callback<bool>,
) -> AnyView {
    let chosen = Signal::derive(move || value.get().into());
    segments(
        label,
        titles,
        chosen,
        Callback::new(move |index| set.run(index == 1)),
    )
}
