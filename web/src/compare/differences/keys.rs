//! The keys of the lines.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

use super::Differences;
use crate::workspace::Side;

/// The keys for the next and the previous change work wherever the focus is, unless it takes letters.
pub(super) fn listen(differences: Differences) {
    let listener = window_event_listener(ev::keydown, move |event| {
        let takes_letters = event_target::<Element>(&event).matches("select, dialog, dialog *");
        let is_forward = match &*event.key() {
            _ if has_modifier(&event) || takes_letters == Ok(true) => return,
            "n" | "j" => true,
            "p" | "k" => false,
            _ => return,
        };
        event.prevent_default();
        if differences.step(is_forward).is_some() {
            differences.scroll.focus();
        }
    });
    on_cleanup(move || listener.remove());
}

/// A key while the list has the focus. Gives `None` if it means nothing there.
pub(super) fn in_list(differences: Differences, event: &KeyboardEvent) -> Option<()> {
    if has_modifier(event) {
        return None;
    }
    let (scroll, folding) = (differences.scroll, differences.folding);
    if event.key() == "Enter" {
        return enter(differences, event.shift_key());
    }
    let last = folding.read().position_count().checked_sub(1)?;
    let selected = differences
        .cursor
        .get()
        .map(|line| folding.read().position_of(line));
    let position = scroll.row_after_key(&event.key(), selected)?.min(last);
    differences.select(folding.read().line_at(position));
    scroll.reveal(position);
    Some(())
}

/// Unfolds the selected gap, or opens the selected line in the inspector.
fn enter(differences: Differences, prefers_old: bool) -> Option<()> {
    let cursor = differences.cursor.get()?;
    let gap = differences.folding.read().gap_with(cursor);
    if let Some(gap) = gap {
        differences.unfold(gap);
        return Some(());
    }
    let rows = differences.at.get();
    let first = if prefers_old { Side::Old } else { Side::New };
    let mut sides = [first, first.other()].into_iter();
    let (side, row) = sides.find_map(|side| Some((side, rows[side as usize]?)))?;
    differences.inspect(side, row);
    Some(())
}

fn has_modifier(event: &KeyboardEvent) -> bool {
    event.ctrl_key() || event.meta_key() || event.alt_key()
}
