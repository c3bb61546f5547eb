//! The outline, the listing and the view beside it, under their toolbar.

use std::time::Duration;

use leptos::prelude::*;
use spvlens_protocol::inspect::Summary;
use web_sys::MouseEvent;

use super::divider::divider;
use super::finder::finder;
use super::listing::Listing;
use super::outline::Outline;
use super::save::Saver;
use super::toolbar::toolbar;
use super::views;
use crate::components::in_next_task;
use crate::gestures::attribute_around;
use crate::workspace::{Document, Pane, Panes, View};

const TAP_DURATION: Duration = Duration::from_millis(120);

pub(super) fn panes(document: Document, saver: Saver, summary: Summary) -> AnyView {
    let (rows, bytes, panes) = (summary.rows, summary.bytes, Panes::stored(document));
    let view = Memo::new(move |_| document.chosen_view());
    let is_searching = Memo::new(move |_| !document.view.term.read().trim().is_empty());
    let hides_outline = Memo::new(move |_| panes.is_folded(Pane::Outline) && !is_searching.get());
    let hides_listing = Memo::new(move |_| panes.is_folded(Pane::Listing));
    let has_selection = use_has_selection(document, panes);
    let is_side_empty = Memo::new(move |_| {
        view.get() == View::Listing && panes.is_stacked() && !has_selection.get()
    });
    let hides_side = Memo::new(move |_| panes.is_folded(Pane::Side) || is_side_empty.get());
    let can_fold = Callback::new(move |pane| match pane {
        Pane::Outline => !is_searching.get(),
        Pane::Listing => view.get() != View::Listing,
        Pane::Side => view.get() == View::Listing && !is_side_empty.get(),
    });

    let (cpp_names, (search_box, results)) = (RwSignal::default(), finder(document, rows));
    let listing = in_next_task(Callback::new(move |()| {
        view! { <Listing document saver rows bytes cpp_names is_hidden=hides_listing /> }.into_any()
    }));
    let side = in_next_task(Callback::new(move |()| {
        (move || views::pane(document, view.get())).into_any()
    }));
    let outline = in_next_task(Callback::new(move |()| {
        view! { <Outline document summary=summary.clone() cpp_names /> }.into_any()
    }));
    let share = move |pane| move || format!("{}%", f64::from(panes.share(pane)) / 10.0);
    view! {
        {toolbar(document, saver, panes, can_fold, rows, search_box)}
        <div class="workspace" on:click=move |event| follow_id(document, &event)>
            <div class="finder" hidden=hides_outline style:flex-basis=share(Pane::Outline)>
                {results}
                <div class="idle" hidden=is_searching>{outline}</div>
            </div>
            {divider(panes, Pane::Outline, hides_outline.into())}
            <div class="main-panes" class:split=move || view.get() != View::Listing>
                {listing}
                {divider(panes, Pane::Side, Signal::derive(move || hides_listing.get() || hides_side.get()))}
                <div class="side-pane" class:alone=hides_listing hidden=hides_side style:flex-basis=share(Pane::Side)>
                    {side}
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// Whether a row is selected. Where the selection's pane then takes room from the listing, this lags
/// until the tap is over, and keeps the row in view.
fn use_has_selection(document: Document, panes: Panes) -> RwSignal<bool> {
    let selected = document.view.selected;
    let has_selection = RwSignal::new(selected.read_untracked().is_some());
    let reveal = move || {
        let folds = document.view.folds.read_untracked();
        if let Some(row) = selected.get_untracked() {
            document.view.scroll.reveal(folds.position_of(row));
        }
    };
    let follow = move || {
        has_selection.try_set(selected.read_untracked().is_some());
        // The listing learns its new height after the next frame.
        request_animation_frame(move || request_animation_frame(reveal));
    };
    Effect::new(move || match selected.read().is_some() {
        it if it == has_selection.get_untracked() => {}
        _ if untrack(|| panes.is_stacked()) => set_timeout(follow, TAP_DURATION),
        it => has_selection.set(it),
    });
    has_selection
}

/// Goes to the definition, if the click was on an id.
fn follow_id(document: Document, event: &MouseEvent) {
    let row = attribute_around(event, "data-row");
    if let Some(row) = row.and_then(|it| it.parse().ok()) {
        event.prevent_default();
        document.jump(row);
    }
}
