//! The lines of two modules, side by side or in one column, and the reader's place in them.

mod bar;
mod folding;
mod footer;
mod keys;
mod rows;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Weak};

use leptos::prelude::*;
use spvlens_protocol::compare::{Line, ListHunks, LocateDifference, Pair, ReadDifferences};
use spvlens_protocol::inspect::Opened;

use self::folding::Folding;
use super::Rows;
use super::address::Address;
use crate::components::{ScrollPosition, Status};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::{Document, Side};

#[derive(Clone, Copy)]
pub(super) struct Differences {
    pub(super) address: Address,
    /// The instructions that the address has as selected.
    pub(super) at: Memo<Rows>,
    pub(super) documents: [Document; 2],
    hunks: Answer<ListHunks>,
    lines: Answer<ReadDifferences>,
    located: Answer<LocateDifference>,
    /// What the lines below are numbered by.
    laid_out: RwSignal<Option<ListHunks>>,
    folding: RwSignal<Folding>,
    scroll: ScrollPosition,
    /// The selected line.
    cursor: RwSignal<Option<u32>>,
    /// The line of the other side's instruction, if a line of the summary leads to two.
    partner: RwSignal<Option<u32>>,
    /// The instructions whose lines are to be selected, until the engine has said where they are.
    target: RwSignal<Option<Rows>>,
    /// The instructions that the cursor stands for; none while its line has not been fetched.
    cursor_rows: StoredValue<Option<Rows>>,
}

/// Where the reader left the lines, for Back from the inspector.
struct Place {
    laid_out: Option<ListHunks>,
    /// A document that is read again has other lines under the same number.
    modules: [Weak<Opened>; 2],
    folding: Folding,
    top: f64,
    selected: [Option<u32>; 2],
    cursor_rows: Option<Rows>,
}

thread_local! {
    static LEFT_AT: RefCell<Option<Place>> = const { RefCell::new(None) };
}

impl Differences {
    /// It asks nothing while `pair` is none.
    pub(super) fn new(
        address: Address,
        documents: [Document; 2],
        pair: Memo<Option<Pair>>,
    ) -> Self {
        let connection = documents[0].connection();
        let (laid_out, target) = (
            RwSignal::<Option<ListHunks>>::default(),
            RwSignal::new(None),
        );
        let (folding, scroll) = (RwSignal::<Folding>::default(), ScrollPosition::default());
        let hunks = use_answer(connection, Stale::Drop, move || {
            let (pair, layout) = (pair.get()?, address.layout());
            Some(ListHunks { pair, layout })
        });
        let lines = use_answer(connection, Stale::Keep, move || {
            let (ListHunks { pair, layout }, (position, count)) =
                (laid_out.get()?, scroll.wanted());
            let runs = folding.read().runs(position, count);
            Some(ReadDifferences { pair, layout, runs })
        });
        let located = use_answer(connection, Stale::Drop, move || {
            let (ListHunks { pair, layout }, rows) = (laid_out.get()?, target.get()?);
            Some(LocateDifference { pair, layout, rows })
        });
        let differences = Self {
            address,
            at: Memo::new(move |_| address.at()),
            documents,
            hunks,
            lines,
            located,
            laid_out,
            folding,
            scroll,
            cursor: RwSignal::default(),
            partner: RwSignal::default(),
            target,
            cursor_rows: StoredValue::new(Some([None; 2])),
        };
        differences.follow_layout();
        differences.follow_selection();
        differences
    }

    pub(super) fn view(self) -> AnyView {
        let waiting = move || {
            let is_waiting = self.laid_out.read().is_none() && self.hunks.progress.is_busy();
            is_waiting.then(|| view! { <p class="empty" role="status">"Reading the lines…"</p> })
        };
        let statuses = [
            self.hunks.progress,
            self.lines.progress,
            self.located.progress,
        ];
        keys::listen(self);
        view! {
            <section class="differences" aria-label="Differences">
                {bar::view(self)}
                <div class="states">{statuses.map(|progress| view! { <Status progress /> })} {waiting}</div>
                {rows::view(self)}
                {footer::view(self)}
            </section>
        }
        .into_any()
    }

    /// Folds each new layout, or returns to where it was left.
    fn follow_layout(self) {
        let modules = self
            .documents
            .map(|it| it.opened().as_ref().map(Arc::downgrade).unwrap_or_default());
        let own_modules = modules.clone();
        Effect::new(move || {
            let latest = self.hunks.latest.get();
            let laid_out = latest.as_ref().map(|it| it.request.clone());
            let is_here = |place: &mut Place| {
                let mut pairs = place.modules.iter().zip(&own_modules);
                laid_out.is_some()
                    && place.laid_out == laid_out
                    && pairs.all(|(then, now)| then.ptr_eq(now))
            };
            let place = LEFT_AT.with_borrow_mut(|it| it.take_if(is_here));
            let folded =
                || latest.map(|it| Folding::around(&it.answer.hunks, it.answer.line_count));
            let (folding, top, selected, cursor_rows) = match place {
                Some(it) => (it.folding, it.top, it.selected, it.cursor_rows),
                None => (
                    folded().unwrap_or_default(),
                    0.0,
                    [None; 2],
                    Some([None; 2]),
                ),
            };
            self.folding.set(folding);
            self.scroll.set_top(top);
            self.cursor.set(selected[0]);
            self.partner.set(selected[1]);
            self.cursor_rows.set_value(cursor_rows);
            self.laid_out.set(laid_out);
            if selected[0].is_some() && crate::focus::is_free() {
                self.scroll.focus();
            }
        });
        on_cleanup(move || {
            LEFT_AT.set(Some(Place {
                laid_out: self.laid_out.get_untracked(),
                modules,
                folding: self.folding.get_untracked(),
                top: self.scroll.top(),
                selected: [self.cursor, self.partner].map(|it| it.get_untracked()),
                cursor_rows: self.cursor_rows.get_value(),
            }))
        });
    }

    /// Keeps the cursor and the address in step, whichever of them moves.
    fn follow_selection(self) {
        Effect::new(move || {
            self.laid_out.track();
            let rows = self.at.get();
            if self.cursor_rows.get_value().is_some_and(|it| it != rows) {
                self.target.set(Some(rows));
            }
        });
        Effect::new(move || {
            if let Some(latest) = self.located.latest.get() {
                untrack(|| self.select_located(latest.request.rows, latest.answer.lines));
            }
        });
        Effect::new(move || {
            let line = self.cursor.get().and_then(|index| self.line(index));
            if let (Some(line), None) = (line, self.cursor_rows.get_value()) {
                let rows = line.cells.map(|cell| cell?.row);
                self.cursor_rows.set_value(Some(rows));
                self.address.set_at(rows);
            }
        });
    }

    fn select_located(self, rows: Rows, [old, new]: [Option<u32>; 2]) {
        self.target.set(None);
        self.cursor_rows.set_value(Some(rows));
        let (first, second) = (old.or(new), new.filter(|_| old.is_some()));
        let is_again = (self.cursor.get(), self.partner.get()) == (first, second);
        self.cursor.set(first);
        self.partner.set(second);
        let Some(first) = first else { return };
        for line in [first].into_iter().chain(second) {
            self.folding.write().open_around(line);
        }
        let position = |line| self.folding.read().position_of(line);
        let (own, other) = (position(first), position(second.unwrap_or(first)));
        // Two lines that do not fit together take turns.
        self.scroll
            .jump(match own.abs_diff(other) < self.scroll.page() / 2 {
                true => own.min(other),
                false if is_again && self.scroll.visible().contains(&own) => other,
                false => own,
            });
        if crate::focus::is_free() {
            self.scroll.focus();
        }
    }

    /// The line with this index, once it has been fetched.
    fn line(self, index: u32) -> Option<Line> {
        let (latest, laid_out) = (self.lines.latest.get()?, self.laid_out.get()?);
        let is_current =
            (latest.request.pair, latest.request.layout) == (laid_out.pair, laid_out.layout);
        let lines = &latest.answer.lines;
        let found = lines.binary_search_by_key(&index, |it| it.index).ok();
        Some(lines[found.filter(|_| is_current)?].clone())
    }

    /// Selects the lines of these instructions, unfolds them, and sends the keys there.
    pub(super) fn reveal(self, rows: Rows) {
        self.cursor_rows.set_value(Some(rows));
        self.address.set_at(rows);
        self.target.set(Some(rows));
        self.scroll.focus();
        // At phone width the lines are below the summary, where a click would seem to do nothing.
        if let Ok(Some(section)) = document().query_selector(".differences") {
            section.scroll_into_view_with_bool(false);
        }
    }

    /// Selects a line where it is.
    fn select(self, line: u32) {
        self.cursor_rows.set_value(None);
        self.target.set(None);
        self.cursor.set(Some(line));
        self.partner.set(None);
    }

    /// Selects the first line of the next change or of the previous one. After the last comes the first.
    fn step(self, is_forward: bool) -> Option<()> {
        let latest = self.hunks.latest.get_untracked()?;
        let (hunks, folding) = (&latest.answer.hunks, self.folding.read_untracked());
        let (cursor, top) = (
            self.cursor.get_untracked(),
            folding.line_at(self.scroll.top() as u32),
        );
        let [start, _] = match is_forward {
            true => {
                let from = cursor.map_or(top, |line| line + 1);
                hunks
                    .get(hunks.partition_point(|it| it[0] < from))
                    .or(hunks.first())?
            }
            false => {
                let before = hunks.partition_point(|it| it[1] <= cursor.unwrap_or(top));
                hunks[..before].last().or(hunks.last())?
            }
        };
        self.select(*start);
        self.scroll.jump(folding.position_of(*start));
        Some(())
    }

    /// The buttons that do this go away, so the list takes the focus.
    fn unfold(self, lines: Range<u32>) {
        self.folding.write().open(lines);
        self.scroll.focus();
    }

    /// Unfolds everything, or folds again. The same line stays at the top.
    fn toggle_folding(self) -> Option<()> {
        let latest = self.hunks.latest.get_untracked()?;
        let mut folding = self.folding.write();
        let top = folding.line_at(self.scroll.top() as u32);
        let hunks = if folding.has_gaps() {
            &[][..]
        } else {
            &latest.answer.hunks
        };
        *folding = Folding::around(hunks, latest.answer.line_count);
        self.scroll.set_top(folding.position_of(top).into());
        Some(())
    }

    /// Shows an instruction in the inspector, as a step in the history.
    pub(super) fn inspect(self, side: Side, row: u32) {
        self.documents[side as usize].show_row(row, None);
    }
}
