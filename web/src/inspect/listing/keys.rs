//! What the keys do in the listing.

use leptos::prelude::*;
use spvlens_protocol::inspect::Row;
use web_sys::KeyboardEvent;

use crate::gestures::command_letter;
use crate::inspect::save::Saver;
use crate::workspace::Document;

/// `fetched` are the rows in and around the view, and `last` is the position of the listing's last row.
pub(super) fn on_key(
    event: &KeyboardEvent,
    document: Document,
    saver: Saver,
    fetched: &[Row],
    last: u32,
) {
    let (view, letter) = (&document.view, command_letter(event));
    let selected = view.selected.get();
    let has_selected_text = || {
        let selection = window().get_selection().ok().flatten();
        selection.is_some_and(|it| !it.is_collapsed())
    };
    let own = fetched.iter().find(|row| Some(row.index) == selected);
    let head = own.and_then(|row| Some((row.index, row.fold_end?)));
    let is_closed = head.map(|(row, _)| view.folds.read().is_closed(row));
    let encloses = |row: &&Row| Some(row.index) < selected && row.fold_end > selected;
    match (&*event.key(), head) {
        _ if event.alt_key() => return,
        _ if letter == Some('a') => {
            let end = view.folds.read().row_at(last);
            view.pick(end, false);
            view.pick(0, true);
        }
        _ if letter == Some('c') && !has_selected_text() => {
            if let Some(rows) = view.selected_rows() {
                saver.copy(Some(rows));
            }
        }
        (key @ ("ArrowLeft" | "ArrowRight"), Some((row, end)))
            if is_closed == Some(key == "ArrowRight") =>
        {
            view.folds.write().toggle(row, end)
        }
        ("ArrowLeft", _) if let Some(row) = fetched.iter().rfind(encloses) => {
            view.select(row.index)
        }
        (key, _) => {
            let from = selected.map(|row| view.folds.read().position_of(row));
            let Some(position) = view.scroll.row_after_key(key, from) else {
                return;
            };
            let row = view.folds.read().row_at(position.min(last));
            view.pick(row, event.shift_key());
            view.scroll.reveal(position.min(last));
        }
    }
    event.prevent_default();
}
