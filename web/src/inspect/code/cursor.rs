//! The token that the reader is at.
//!
//! One instruction may stand for many tokens, so Back needs more than the selection to return to a use.
//! The address therefore has the cursor too, with the selection that it belongs to.

use leptos::prelude::*;
use spvlens_protocol::code::{LocateInCode, Piece, Place, Symbol};

use super::Pane;
use crate::workspace::{CURSOR, Document};

/// None once a row has been selected in another way.
pub(super) fn use_cursor(document: Document) -> Memo<Option<Place>> {
    Memo::new(move |_| read(&document.setting(CURSOR), document.view.selected.get()))
}

/// Moves the cursor, and selects `row` if there is one.
pub(super) fn put(document: Document, place: Place, row: Option<u32>) {
    row.into_iter().for_each(|row| document.view.select(row));
    let selected = document.view.selected.get_untracked();
    document.set_without_publishing(CURSOR, &write(place, selected));
}

/// `instruction.page.line.column`, each from 1. The instruction is 0 if none is selected.
fn write(Place { page, line, column }: Place, selected: Option<u32>) -> String {
    let instruction = selected.map_or(0, |row| row + 1);
    format!("{instruction}.{}.{}.{}", page + 1, line + 1, column + 1)
}

fn read(setting: &str, selected: Option<u32>) -> Option<Place> {
    let mut numbers = setting.split('.').map(|it| it.parse::<u32>().ok());
    let is_current = numbers.next()??.checked_sub(1) == selected;
    let mut next = || numbers.next()??.checked_sub(1);
    let place = Place {
        page: next()?,
        line: next()?,
        column: next()?,
    };
    is_current.then_some(place)
}

/// Whether the cursor stops at it.
pub(super) fn is_stop(piece: &Piece) -> bool {
    piece.row.is_some() || piece.symbol.is_some()
}

impl Pane {
    /// Puts the cursor on the last token at or before `column`, or else on the line's first.
    pub(super) fn choose(self, line: u32, column: u32) {
        let pieces = untrack(|| self.line(line)).unwrap_or_default();
        let stops = || pieces.iter().filter(|it| is_stop(it));
        let piece = stops().rfind(|it| it.column <= column).or(stops().next());
        let place = self.place(line, piece.map_or(0, |it| it.column));
        let row = piece.and_then(|it| it.row.or(it.symbol.map(|it| it.row)));
        put(self.document, place, row);
    }

    /// Goes from the name at `from` to its definition, as a step in the history.
    pub(super) fn go_to_definition(self, from: Place, symbol: Symbol) {
        let document = self.document;
        put(document, from, None);
        let request = LocateInCode {
            module: document.number(),
            options: self.options.get_untracked(),
            symbol,
            is_definition: true,
        };
        document.connection().ask(request, None, move |located| {
            // The reader may have moved on, or left the view.
            if self.cursor.try_get_untracked() != Some(Some(from)) {
                return;
            }
            self.failure.set(located.as_ref().err().cloned());
            match located.map(|it| it.place) {
                Ok(Some(place)) if place != from => {
                    document.step_to(symbol.row);
                    put(document, place, None);
                }
                // What GLSL itself declares has its definition in the listing alone.
                Ok(None) => put(document, from, Some(symbol.row)),
                _ => {}
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_cursor_counts_only_with_its_own_selection() {
        let place = Place {
            page: 2,
            line: 0,
            column: 7,
        };
        assert_eq!(write(place, Some(40)), "41.3.1.8");
        assert_eq!(read("41.3.1.8", Some(40)), Some(place));
        assert_eq!(read("0.3.1.8", None), Some(place));
        for other in ["42.3.1.8", "41.3.1", "41.0.1.8", "41.x.1.8", ""] {
            assert_eq!(read(other, Some(40)), None, "{other}");
        }
    }
}
