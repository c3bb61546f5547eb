//! The views of a module, each of which stands beside its listing, and what they have in common.

use leptos::html::Div;
use leptos::prelude::*;
use spvlens_protocol::inspect::{ListSections, Row, Rows};

use super::save::Saver;
use super::selection;
use crate::components::ScrollPosition;
use crate::engine::{Stale, use_answer};
use crate::parts::{self, Part};
use crate::workspace::{Document, Folds, View, WIDE};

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

/// Whether the view beside the listing has the whole width.
pub(super) fn is_wide(document: Document) -> bool {
    !document.setting(WIDE).is_empty()
}

/// The tabs of the views, and the switches of the listing.
pub(super) fn bar(document: Document, saver: Saver, rows: u32) -> AnyView {
    let tab = move |view: View| {
        let current = move || (document.chosen_view() == view).then_some("true");
        view! { <button aria-current=current on:click=move |_| document.show_view(view)>{view.title()}</button> }
    };
    let folds = document.view.folds;
    let has_folds = move || folds.read().hidden_count() > 0;
    let fold_all = move |_| {
        if untrack(has_folds) {
            return folds.set(Folds::default());
        }
        let request = ListSections {
            module: document.number(),
        };
        document
            .connection()
            .ask(request, None, move |divided| match divided {
                // The document may have been read again since.
                _ if saver.failure.is_disposed() => {}
                Ok(divided) => folds.set(Folds::all(&divided.starts, rows)),
                Err(reason) => saver.failure.set(Some(reason)),
            });
    };
    let widen = move |_| {
        document.set(
            WIDE,
            if untrack(|| is_wide(document)) {
                ""
            } else {
                "1"
            },
        )
    };
    view! {
        <div class="view-bar">
            <nav aria-label="Views">{View::ALL.map(tab)}</nav>
            <div class="actions">
                {document.workspace.switches.view()}
                <button class="button small" on:click=fold_all>{move || if has_folds() { "Expand all" } else { "Collapse all" }}</button>
                {saver.copy_button()}
                <button class="button small widen" hidden=move || document.chosen_view() == View::Listing on:click=widen>
                    {move || if is_wide(document) { "Show listing" } else { "Hide listing" }}
                </button>
            </div>
        </div>
    }
    .into_any()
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
