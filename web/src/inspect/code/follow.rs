//! Keeps the cursor in view, or else the code of the selected instruction.

use leptos::prelude::*;
use spvlens_protocol::code::{LocateInCode, Place, Symbol};

use super::Pane;
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::CURSOR;

/// The pixels that stay between a token that is scrolled to and the edge.
const MARGIN: f64 = 48.0;

/// `has_moved` says whether the selection has changed since the pane last followed it.
pub(super) fn follow_selection(
    pane: Pane,
    has_moved: impl Fn() -> bool + 'static,
) -> Answer<LocateInCode> {
    let (document, selected) = (pane.document, pane.document.view.selected);
    let locating = use_answer(document.connection(), Stale::Drop, move || {
        let row = selected.get().filter(|_| pane.cursor.read().is_none())?;
        Some(LocateInCode {
            module: document.number(),
            options: pane.options.get(),
            symbol: Symbol { row, member: None },
            is_definition: false,
        })
    });
    // An outdated cursor would come back with its row.
    Effect::new(move || {
        if pane.cursor.read().is_none() && !document.setting(CURSOR).is_empty() {
            document.set_without_publishing(CURSOR, "");
        }
    });
    let place = Memo::new(move |_| {
        pane.cursor.get().or_else(|| {
            let latest = locating.latest.get()?;
            let is_current = Some(latest.request.symbol.row) == selected.get();
            latest.answer.place.filter(|_| is_current)
        })
    });

    let (due, is_due_sideways) = (RwSignal::new(None::<Place>), RwSignal::new(false));
    let page = document.view.code_page;
    Effect::new(move |has_followed: Option<bool>| {
        let has_followed = has_followed.unwrap_or(false);
        let Some(place) = place.get() else {
            return has_followed;
        };
        // A pane that is shown again stays where it was left.
        let was_left_here = page.get_untracked() == place.page && pane.scroll.top() > 0.0;
        if has_moved() || has_followed || !was_left_here {
            page.set(place.page);
            due.set(Some(place));
        }
        true
    });
    Effect::new(move || {
        let has_lines = pane.of_page(|_| ()).is_some() && !pane.scroll.visible().is_empty();
        if due.read().is_some() && has_lines {
            // The list must first have the length of this page.
            request_animation_frame(move || {
                if let Some(place) = due.try_update(Option::take).flatten() {
                    pane.scroll.show(place.line);
                    is_due_sideways.set(true);
                }
            });
        }
    });
    Effect::new(move || {
        let is_marked =
            (pane.answer.latest.get()).is_some_and(|it| it.request.selected == selected.get());
        let is_drawn = place.get().is_some_and(|it| pane.line(it.line).is_some());
        if is_due_sideways.get() && is_marked && is_drawn {
            is_due_sideways.set(false);
            request_animation_frame(move || _ = scroll_sideways(pane));
        }
    });
    locating
}

fn scroll_sideways(pane: Pane) -> Option<()> {
    let element = pane.element.try_get_untracked()??;
    let find = |selector| element.query_selector(selector).ok()?;
    let (list, token) = (
        find(".virtual-list")?,
        find(".cursor").or_else(|| find(".chosen"))?,
    );
    let start = token.get_bounding_client_rect().left() - list.get_bounding_client_rect().left();
    let width = f64::from(list.client_width());
    if !(0.0..width - MARGIN).contains(&start) {
        list.set_scroll_left(list.scroll_left() + (start - width / 2.0) as i32);
    }
    Some(())
}
