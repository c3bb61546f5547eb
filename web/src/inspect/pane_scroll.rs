//! Returns a view to where it was scrolled when it was last shown for this document.

use leptos::html::Div;
use leptos::prelude::*;

use crate::components::ScrollPosition;
use crate::workspace::{Document, View};

/// For so many frames a pane waits for the content that it was scrolled to.
const MAX_WAITED_FRAMES: u32 = 120;

/// A pane's content in a box that scrolls, and that returns to where it was left in this document.
pub(super) fn scrolled(
    document: Document,
    view: View,
    class: &'static str,
    content: AnyView,
) -> AnyView {
    let (element, panes) = (NodeRef::<Div>::new(), document.view.panes);
    let wanted = StoredValue::new(panes.read_value()[view as usize].offset as i32);
    scroll_back(element, wanted, MAX_WAITED_FRAMES);
    let on_scroll = move |_| {
        if let Some(element) = element.get_untracked().filter(|_| wanted.get_value() == 0) {
            panes.write_value()[view as usize].offset = element.scroll_top().into();
        }
    };
    view! { <div node_ref=element class=class tabindex="0" on:scroll=on_scroll on:wheel=move |_| wanted.set_value(0)>{content}</div> }.into_any()
}

/// The content comes in several answers, and until the last the box may be too short.
fn scroll_back(element: NodeRef<Div>, wanted: StoredValue<i32>, frames: u32) {
    request_animation_frame(move || {
        let Some(offset) = wanted.try_get_value().filter(|&offset| offset > 0) else {
            return;
        };
        let is_there = element.get_untracked().is_some_and(|it| {
            it.set_scroll_top(offset);
            it.scroll_top() >= offset - 1
        });
        match is_there || frames == 0 {
            true => wanted.set_value(0),
            false => scroll_back(element, wanted, frames - 1),
        }
    });
}

/// The position of a pane that is a virtual list and follows the selection. It starts where it was left
/// in this document, and the function says whether the selection has moved since, so that it must follow.
pub(super) fn use_list_position(
    document: Document,
    view: View,
) -> (ScrollPosition, impl Fn() -> bool) {
    let (scroll, panes) = (ScrollPosition::default(), document.view.panes);
    scroll.set_top(panes.read_value()[view as usize].offset);
    Effect::new(move || {
        scroll.visible();
        panes.write_value()[view as usize].offset = scroll.top();
    });
    let has_moved = move || {
        let selected = document.view.selected.get_untracked();
        std::mem::replace(&mut panes.write_value()[view as usize].followed, selected) != selected
    };
    (scroll, has_moved)
}

/// Like [`ScrollPosition::show`], but it waits until the list is measured. Before that, no row seems to be in view.
pub(super) fn use_show_when_measured(scroll: ScrollPosition) -> impl Fn(u32) {
    let due = RwSignal::new(None);
    Effect::new(move || {
        if let Some(row) = due.get().filter(|_| !scroll.visible().is_empty()) {
            due.set(None);
            scroll.show(row);
        }
    });
    move |row| due.set(Some(row))
}
