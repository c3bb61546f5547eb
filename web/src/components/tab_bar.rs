//! A row of tabs that may be wider than the window.

use leptos::html::Nav;
use leptos::prelude::*;
use web_sys::Element;

/// The pixels of a neighbour that show beside the current tab.
const MARGIN: f64 = 48.0;

/// Scrolls a bar of tabs to the current one whenever `changes` does.
pub(crate) fn keep_current_in_view(bar: NodeRef<Nav>, changes: Signal<()>) {
    Effect::new(move || {
        changes.get();
        request_animation_frame(move || {
            let bar = bar.try_get_untracked().flatten();
            bar.and_then(|it| reveal_current(&it));
        });
    });
}

/// Scrolls the bar as little as will do.
fn reveal_current(bar: &Element) -> Option<()> {
    let tab = bar.query_selector("[aria-current]").ok()??;
    let (tab, frame) = (
        tab.get_bounding_client_rect(),
        bar.get_bounding_client_rect(),
    );
    if tab.left() < frame.left() || tab.right() > frame.right() {
        let by = (tab.right() + MARGIN - frame.right())
            .max(0.0)
            .min(tab.left() - frame.left());
        bar.set_scroll_left(bar.scroll_left() + by.floor() as i32);
    }
    Some(())
}
