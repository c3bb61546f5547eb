//! The buttons under a list that comes a page at a time.

use leptos::prelude::*;

/// `turn` gets whether the later page is wanted. The buttons are shown only for pages that exist.
pub(crate) fn pager(
    [earlier, later]: [&'static str; 2],
    has_earlier: bool,
    has_later: bool,
    turn: Callback<bool>,
) -> AnyView {
    let button = |label, exists: bool, is_later| {
        view! { <button class="button small" hidden=!exists on:click=move |_| turn.run(is_later)>{label}</button> }
    };
    view! { <div class="pager">{button(earlier, has_earlier, false)} {button(later, has_later, true)}</div> }
        .into_any()
}
