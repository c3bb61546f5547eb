//! The views of a module, each of which stands beside its listing, and what they have in common.

use leptos::html::Div;
use leptos::prelude::*;
use spvlens_protocol::inspect::{Row, Rows};

use super::selection;
use crate::components::ScrollPosition;
use crate::engine::{Stale, use_answer};
use crate::parts::{self, Part};
use crate::workspace::{Document, View};

/// For so many frames a pane waits for the content that it was scrolled to.
const MAX_WAITED_FRAMES: u32 = 120;

/// What stands beside the listing.
pub(super) fn pane(document: Document, view: View) -> AnyView {
    match view {
        View::Listing => view! { <selection::SelectionPane document /> }.into_any(),
        View::Code => parts::show(Part::Code),
        View::Problems => parts::show(Part::Problems),
        View::Requirements => parts::show(Part::Needs),
        View::Interface => parts::show(Part::Interface),
        View::Graph | View::Source | View::Bytes => parts::show(Part::Pictures),
    }
}

/// Buttons for the values of a setting, and the index of the chosen one. The first is the default.
pub(super) fn choice(
    document: Document,
    key: &'static str,
    label: &'static str,
    choices: &'static [&'static str],
) -> (AnyView, Memo<usize>) {
    let word = |choice: &str| choice.to_lowercase().replace(' ', "-");
    let chosen = Memo::new(move |_| {
        let setting = document.setting(key);
        choices
            .iter()
            .position(|it| word(it) == setting)
            .unwrap_or(0)
    });
    let button = move |(index, &choice): (usize, &&'static str)| {
        let choose = move |_| document.set(key, &word(if index == 0 { "" } else { choice }));
        view! { <button aria-current=move || (chosen.get() == index).then_some("true") on:click=choose>{choice}</button> }
    };
    let buttons = choices.iter().enumerate().map(button).collect_view();
    let buttons = view! { <div class="segments" role="group" aria-label=label>{buttons}</div> };
    (buttons.into_any(), chosen)
}

/// The selected row, as the engine has it.
pub(super) fn use_selected_row(document: Document, with_source: bool) -> Memo<Option<Row>> {
    let request = move || {
        Some(Rows {
            module: document.number(),
            start: document.view.selected.get()?,
            count: 1,
            with_source,
            ..Default::default()
        })
    };
    let answer = use_answer(document.connection(), Stale::Drop, request);
    Memo::new(move |_| answer.latest.get()?.answer.rows.first().cloned())
}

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
