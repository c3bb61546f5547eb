//! A list that starts with a few of its items, so that lists within lists stay small.

use leptos::prelude::*;

use super::grouped;

/// How many items one press of the button adds.
pub(crate) const STEP: usize = 50;

/// The views of the `first` items, and the button that adds more, if there are any.
pub(crate) fn on_demand<T: Send + Sync + 'static>(
    items: Vec<T>,
    first: usize,
    view: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> (AnyView, AnyView) {
    let length = items.len();
    growing(
        length,
        first,
        Callback::new(move |index| view(&items[index])),
    )
}

/// Not generic, so that the page has its code once.
fn growing(length: usize, first: usize, item: Callback<usize, AnyView>) -> (AnyView, AnyView) {
    if length <= first {
        let all = Vec::from_iter((0..length).map(|index| item.run(index)));
        return (all.into_any(), ().into_any());
    }
    let shown = RwSignal::new(first);
    let label = move || match length - shown.get() {
        0 => format!("All {} are shown", grouped(length as u32)),
        rest => label_for_more(rest),
    };
    // It stays when all are shown, and so does the focus.
    let button = view! {
        <button class="button small more repeats" aria-disabled=move || (shown.get() == length).to_string() on:click=move |_| shown.update(|it| *it = length.min(*it + STEP))>
            {label}
        </button>
    };
    let items = view! { <For each=move || 0..shown.get() key=|index| *index children=move |index| item.run(index) /> };
    (items.into_any(), button.into_any())
}

/// What the button says while so many items are not shown.
pub(crate) fn label_for_more(rest: usize) -> String {
    match rest <= STEP {
        true => format!("Show {rest} more"),
        false => format!("Show {STEP} of {} more", grouped(rest as u32)),
    }
}
