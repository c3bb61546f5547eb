//! A row of buttons, of which one is chosen.

use leptos::prelude::*;

/// `choose` gets the index of a title.
pub(crate) fn segments(
    label: &'static str,
    titles: &'static [&'static str],
    chosen: Signal<usize>,
    choose: Callback<usize>,
) -> AnyView {
    let button = move |(index, &title): (usize, &&'static str)| {
        view! { <button aria-current=move || (chosen.get() == index).then_some("true") on:click=move |_| choose.run(index)>{title}</button> }
    };
    let buttons = titles.iter().enumerate().map(button).collect_view();
    view! { <div class="segments" role="group" aria-label=label>{buttons}</div> }.into_any()
}
