//! The reader's place in one document.

use leptos::prelude::*;
use spvlens_protocol::inspect::{GraphFolds, RowRange, SourcePlace};

use super::Folds;
use super::address::{CODE, CURSOR, ENTRY_POINTS, ENVIRONMENT, NAMES, SPEC, WITH};
use crate::components::ScrollPosition;
use crate::route::Settings;

/// What stands beside the listing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    Listing,
    Code,
    Problems,
    Requirements,
    Interface,
    Graph,
    Source,
    Bytes,
}

impl View {
    pub(crate) const ALL: [Self; 8] = [
        Self::Listing,
        Self::Code,
        Self::Problems,
        Self::Requirements,
        Self::Interface,
        Self::Graph,
        Self::Source,
        Self::Bytes,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Listing => "Listing",
            Self::Code => "Code",
            Self::Problems => "Problems",
            Self::Requirements => "Requirements",
            Self::Interface => "Interface",
            Self::Graph => "Graph",
            Self::Source => "Source",
            Self::Bytes => "Bytes",
        }
    }
}

/// Where the pane of a view was left.
#[derive(Clone, Copy, Default)]
pub(crate) struct PanePlace {
    /// How far it is scrolled: in pixels, or in rows if it is a virtual list.
    pub(crate) offset: f64,
    /// The selected row that it last scrolled to.
    pub(crate) followed: Option<u32>,
}

#[derive(Default)]
pub(crate) struct ViewState {
    /// The settings of its address, other than its id and the selection.
    pub(super) settings: RwSignal<Settings>,
    pub(crate) selected: RwSignal<Option<u32>>,
    /// The other end of the selection, if that is several rows.
    pub(crate) anchor: RwSignal<Option<u32>>,
    pub(crate) folds: RwSignal<Folds>,
    pub(crate) scroll: ScrollPosition,
    /// Whether the listing has been shown, so that `scroll` is where the reader left it.
    pub(super) has_started: StoredValue<bool>,
    /// Whether something other than the address has selected a row since the view was chosen.
    pub(super) was_led_to_row: RwSignal<bool>,
    pub(crate) graph_folds: RwSignal<GraphFolds>,
    /// By the index of their views.
    pub(crate) panes: StoredValue<[PanePlace; View::ALL.len()]>,
    /// The index of the file that the Source view shows.
    pub(crate) source_file: RwSignal<u32>,
    /// The line that the Source view marks.
    pub(crate) source_line: RwSignal<Option<SourcePlace>>,
    /// The page that the Code view shows.
    pub(crate) code_page: RwSignal<u32>,
    /// What [`NAMES`] was before each renaming, and still is in earlier steps of the history.
    pub(super) earlier_names: StoredValue<Vec<String>>,
    /// What is in the search box.
    pub(crate) term: RwSignal<String>,
    /// Whether the Requirements view checks it against profiles. False for a kernel.
    pub(crate) uses_profiles: StoredValue<bool>,
}

impl ViewState {
    /// Takes the settings of `other` that are about no particular module.
    pub(super) fn inherit(&self, other: &Self) {
        let mut settings = other.settings.get_untracked();
        for key in [SPEC, WITH, ENTRY_POINTS, ENVIRONMENT, CODE, CURSOR, NAMES] {
            settings.set(key, "");
        }
        self.settings.set(settings);
    }

    /// The row at the top of the listing.
    pub(crate) fn top_row(&self) -> u32 {
        untrack(|| self.folds.read().row_at(self.scroll.top() as u32))
    }

    /// Scrolls a listing that is shown for the first time to `row`, unless the address has chosen a place.
    pub(crate) fn start_at(&self, row: u32) {
        let has_started = std::mem::replace(&mut *self.has_started.write_value(), true);
        if !has_started && self.selected.get_untracked().is_none() {
            self.scroll.set_top(row.into());
        }
    }

    /// Changes what is hidden, and leaves the same row at the top, or the nearest that is shown.
    pub(crate) fn change_folds(&self, change: &dyn Fn(&mut Folds)) {
        let top = self.top_row();
        self.folds.update(change);
        let position = self.folds.read_untracked().position_of(top);
        self.scroll.set_top(position.into());
    }

    /// Forgets what is hidden, which holds for one content only.
    pub(super) fn show_all(&self) {
        if *self.folds.read_untracked() != Folds::default() {
            self.change_folds(&|it| *it = Folds::default());
        }
        self.graph_folds.set(GraphFolds::default());
    }

    /// Selects `row` and brings it to the top of the listing, unless it is in view.
    pub(crate) fn select(&self, row: u32) {
        if self
            .folds
            .with_untracked(|it| it.row_at(it.position_of(row)) != row)
        {
            self.folds.write().open_around(row);
        }
        self.pick(row, false);
        self.was_led_to_row.set(true);
        self.scroll
            .show(self.folds.read_untracked().position_of(row));
    }

    /// The same, and sends the keys to the listing.
    pub(crate) fn go_to(&self, row: u32) {
        self.scroll.focus();
        self.select(row);
    }

    /// Selects `row` where it is, or extends the selection to it.
    pub(crate) fn pick(&self, row: u32, extends: bool) {
        let anchor = self
            .anchor
            .get_untracked()
            .or(self.selected.get_untracked());
        self.anchor.set(anchor.filter(|_| extends));
        self.selected.set(Some(row));
    }

    /// The rows that are selected, with all that is collapsed under the last one.
    pub(crate) fn selected_rows(&self) -> Option<RowRange> {
        let (selected, folds) = (self.selected.get()?, self.folds.read());
        let anchor = self.anchor.get().unwrap_or(selected);
        let end = folds.end_of(selected.max(anchor));
        Some(RowRange {
            start: selected.min(anchor),
            end,
        })
    }

    /// Drops an end of the selection that a module of so many rows does not have.
    pub(super) fn keep_within(&self, rows: u32) {
        for end in [self.selected, self.anchor] {
            if end.get_untracked().is_some_and(|row| row >= rows) {
                end.set(None);
            }
        }
    }
}
