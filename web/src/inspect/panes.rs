//! The outline, the listing and the view beside it, under their toolbar.

use leptos::prelude::*;
use spvlens_protocol::inspect::Summary;
use web_sys::{Element, MouseEvent};

use super::divider::divider;
use super::finder::finder;
use super::listing::Listing;
use super::outline::Outline;
use super::save::Saver;
use super::toolbar::toolbar;
use super::views;
use crate::focus;
use crate::workspace::{Document, Pane, Panes, View};

pub(super) fn panes(document: Document, saver: Saver, summary: Summary) -> AnyView {
    let (rows, bytes, panes) = (summary.rows, summary.bytes, Panes::stored(document));
    let view = Memo::new(move |_| document.chosen_view());
    // Someone who arrives at a row can go on from it with the keys.
    Effect::new(move || {
        if focus::is_free() && document.view.selected.get_untracked().is_some() {
            document.view.scroll.focus();
        }
    });
    let is_searching = Memo::new(move |_| !document.view.term.read().trim().is_empty());
    let hides_outline = Memo::new(move |_| panes.is_folded(Pane::Outline) && !is_searching.get());
    let hides_listing = Memo::new(move |_| panes.is_folded(Pane::Listing));
    let hides_side = Memo::new(move |_| {
        let is_empty = view.get() == View::Listing && document.view.selected.read().is_none();
        panes.is_folded(Pane::Side) || is_empty && panes.is_stacked()
    });
    keep_selection_in_view(document, panes);

    let (cpp_names, (search_box, results)) = (RwSignal::default(), finder(document, rows));
    let share = move |pane| move || format!("{}%", f64::from(panes.share(pane)) / 10.0);
    view! {
        {toolbar(document, saver, panes, rows, search_box)}
        <div class="workspace" on:click=move |event| follow_id(document, &event)>
            <div class="finder" hidden=hides_outline style:flex-basis=share(Pane::Outline)>
                {results}
                <div class="idle" hidden=is_searching><Outline document summary cpp_names /></div>
            </div>
            {divider(panes, Pane::Outline, hides_outline.into())}
            <div class="reading" class:split=move || view.get() != View::Listing>
                <Listing document saver rows bytes cpp_names is_hidden=hides_listing />
                {divider(panes, Pane::Side, Signal::derive(move || hides_listing.get() || hides_side.get()))}
                <div class="side-pane" class:alone=hides_listing hidden=hides_side style:flex-basis=share(Pane::Side)>
                    {move || views::pane(document, view.get())}
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// Stacked panes come and go with the selection, which must not end up out of sight.
fn keep_selection_in_view(document: Document, panes: Panes) {
    let show = move |selected: &Option<u32>, before: Option<&Option<u32>>, _| {
        let Some(row) = selected.filter(|_| before != Some(selected) && panes.is_stacked()) else {
            return;
        };
        match document.chosen_view() {
            // These do not show the selection themselves, so a link to a row would seem to do nothing.
            View::Problems | View::Requirements | View::Interface => {
                panes.set_folded(Pane::Listing, false)
            }
            View::Listing if before == Some(&None) => {
                let position = document.view.folds.read().position_of(row);
                document.view.scroll.jump(position);
            }
            _ => {}
        }
    };
    Effect::watch(move || document.view.selected.get(), show, false);
}

/// Goes to the definition, if the click was on an id.
fn follow_id(document: Document, event: &MouseEvent) {
    let id = event_target::<Element>(event).closest("[data-row]");
    let row = id
        .ok()
        .flatten()
        .and_then(|it| it.get_attribute("data-row"));
    if let Some(row) = row.and_then(|it| it.parse().ok()) {
        event.prevent_default();
        document.jump(row);
    }
}
