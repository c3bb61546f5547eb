//! Moving the selection, and keeping it with the address.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Row, RowRange, Rows};
use spvlens_protocol::record;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use super::Session;
use crate::engine::{Stale, use_answer};
use crate::route::Tool;

/// The setting that holds the number of an instruction, from 1.
pub(super) const AT: &str = "at";

impl Session {
    /// Selects `row` and brings it to the top of the listing, unless it is in view.
    pub(super) fn go_to(self, row: u32) {
        self.scroll.focus();
        self.select(row);
    }

    /// The same, leaving the focus where it is.
    pub(super) fn select(self, row: u32) {
        if self
            .folds
            .with_untracked(|it| it.row_at(it.position_of(row)) != row)
        {
            self.folds.write().open_around(row);
        }
        self.pick(row, false);
        self.scroll
            .show(self.folds.read_untracked().position_of(row));
    }

    /// Selects `row` where it is, or extends the selection to it.
    pub(super) fn pick(self, row: u32, extends: bool) {
        let anchor = self
            .anchor
            .get_untracked()
            .or(self.selected.get_untracked());
        self.anchor.set(anchor.filter(|_| extends));
        self.selected.set(Some(row));
    }

    /// The rows that are selected, with all that the last one hides.
    pub(super) fn selected_rows(self) -> Option<RowRange> {
        let (selected, folds) = (self.selected.get()?, self.folds.read());
        let anchor = self.anchor.get().unwrap_or(selected);
        let end = folds.row_at(folds.position_of(selected.max(anchor)) + 1);
        Some(RowRange {
            start: selected.min(anchor),
            end,
        })
    }

    /// The selected row, as the engine has it.
    pub(super) fn use_selected_row(self, with_source: bool) -> Memo<Option<Row>> {
        let request = move || {
            Some(record!(Rows {
                start: self.selected.get()?,
                count: 1,
                with_source
            }))
        };
        let answer = use_answer(self.connection, Stale::Drop, request);
        Memo::new(move |_| answer.latest.get()?.answer.rows.first().cloned())
    }

    /// Goes to `row` as a step in the history, so that Back returns to the row that is selected.
    pub(super) fn jump(self, row: u32) {
        self.scroll.focus();
        self.step_to(row);
    }

    /// The same, leaving the focus where it is.
    pub(super) fn step_to(self, row: u32) {
        let top = || untrack(|| self.folds.read().row_at(self.scroll.visible().start));
        self.write_place(self.selected.get_untracked().unwrap_or_else(top));
        self.router
            .advance(Tool::Inspect, |it| it.set(AT, &(row + 1).to_string()));
        self.select(row);
    }

    /// Writes the selection into the current step of the history, before another is added.
    pub(super) fn note_place(self) {
        self.selected
            .get_untracked()
            .into_iter()
            .for_each(|row| self.write_place(row));
    }

    fn write_place(self, row: u32) {
        self.router
            .adjust(Tool::Inspect, |it| it.set(AT, &(row + 1).to_string()));
    }

    /// Keeps the selection with the address, for as long as a module of so many rows is shown.
    pub(super) fn follow_address(self, rows: u32) {
        let named = Memo::new(move |_| self.setting(AT).parse::<u32>().ok()?.checked_sub(1));
        Effect::new(move |previous: Option<()>| {
            // On a return from another tool, the selection is newer than the address.
            let selected = self.selected.get_untracked();
            if let Some(row) = named.get().filter(|&row| {
                row < rows && selected != Some(row) && (previous.is_some() || selected.is_none())
            }) {
                self.go_to(row);
            }
        });
    }

    /// Goes to the definition, if the click was on an id.
    pub(super) fn follow_id(self, event: &MouseEvent) {
        let target = event
            .target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        if let Some(row) = target.and_then(|target| target.get_attribute("data-row")?.parse().ok())
        {
            event.prevent_default();
            self.jump(row);
        }
    }
}
