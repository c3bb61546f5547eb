//! The reader's place in one document, and how that stands in the address.

use leptos::prelude::*;
use spvlens_protocol::inspect::{GraphFolds, RowRange, SourcePlace};
use spvlens_protocol::reflect::Specialization;

use super::{Document, Folds, Origin};
use crate::components::ScrollPosition;
use crate::route::{FILE, Settings, Tool};

/// The setting that holds the number of the selected instruction, from 1.
const AT: &str = "at";

/// The setting that holds the other end of the selection, if that is several rows.
const FROM: &str = "from";

/// The setting that names the view.
const VIEW: &str = "view";

/// The setting that is there while the listing is hidden.
pub(super) const WIDE: &str = "wide";

/// The setting that has a line `id=value` for each specialization constant that is set.
pub(crate) const SPEC: &str = "spec";

/// The setting that holds the ids of the documents with the other stages of its pipeline, with commas between them.
pub(crate) const WITH: &str = "with";

/// The setting that has a line with the name of each of its entry points that is in that pipeline.
pub(crate) const ENTRY_POINTS: &str = "entry";

/// The setting that names the profile whose limits are shown.
pub(crate) const LIMITS: &str = "limits";

/// The setting that names the environment to validate for, unless that is the evident one.
pub(crate) const ENVIRONMENT: &str = "env";

/// The setting that names the entry point that the Code view shows.
pub(crate) const CODE: &str = "code";

/// The setting that holds the place of the Code view's cursor.
pub(crate) const CURSOR: &str = "cursor";

/// The setting that holds the names that were given in the Code view.
pub(crate) const NAMES: &str = "names";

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
    settings: RwSignal<Settings>,
    pub(crate) selected: RwSignal<Option<u32>>,
    /// The other end of the selection, if that is several rows.
    pub(crate) anchor: RwSignal<Option<u32>>,
    pub(crate) folds: RwSignal<Folds>,
    pub(crate) scroll: ScrollPosition,
    /// Whether the listing has been shown, so that `scroll` is where the reader left it.
    pub(super) has_started: StoredValue<bool>,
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
    earlier_names: StoredValue<Vec<String>>,
    /// What is in the search box.
    pub(crate) term: RwSignal<String>,
    /// Whether the Requirements view holds it against profiles, as it does not a kernel.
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

    /// The rows that are selected, with all that the last one hides.
    pub(crate) fn selected_rows(&self) -> Option<RowRange> {
        let (selected, folds) = (self.selected.get()?, self.folds.read());
        let anchor = self.anchor.get().unwrap_or(selected);
        let end = folds.row_at(folds.position_of(selected.max(anchor)) + 1);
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

impl Document {
    /// A setting of its address; empty if it is not there.
    pub(crate) fn setting(self, key: &str) -> String {
        let settings = self.view.settings.read();
        settings.get(key).unwrap_or_default().to_owned()
    }

    /// Changes a setting within the current step of the history. An empty value takes it away.
    pub(crate) fn set(self, key: &str, value: &str) {
        self.view.settings.write().set(key, value);
        self.publish();
    }

    /// The same for a change that may come many times a second.
    pub(crate) fn set_often(self, key: &str, value: &str) {
        self.view.settings.write().set(key, value);
    }

    /// Changes [`NAMES`] in a way that Back does not undo.
    pub(crate) fn set_names(self, names: &str) {
        let before = untrack(|| self.setting(NAMES));
        self.view.earlier_names.write_value().push(before);
        self.set(NAMES, names);
    }

    pub(crate) fn chosen_view(self) -> View {
        let chosen = self.setting(VIEW);
        View::ALL
            .into_iter()
            .find(|view| view.title().eq_ignore_ascii_case(&chosen))
            .unwrap_or(View::Listing)
    }

    /// Shows `view` as a step in the history.
    pub(crate) fn show_view(self, view: View) {
        if untrack(|| self.chosen_view()) != view {
            self.add_step();
            self.set_view(view);
        }
    }

    /// The same within the current step.
    pub(crate) fn set_view(self, view: View) {
        let name = if view == View::Listing {
            ""
        } else {
            view.title()
        };
        // Each view has its own panes.
        if untrack(|| self.chosen_view()) != view {
            self.set_often(WIDE, "");
        }
        self.set(VIEW, &name.to_lowercase());
    }

    /// Goes to `row` as a step in the history, so that Back returns to the row that is selected.
    pub(crate) fn jump(self, row: u32) {
        self.view.scroll.focus();
        self.step_to(row);
    }

    /// The same, leaving the focus where it is.
    pub(crate) fn step_to(self, row: u32) {
        if self.view.selected.get_untracked().is_none() {
            self.view.selected.set(Some(self.view.top_row()));
        }
        self.add_step();
        self.view.select(row);
        self.publish();
    }

    /// Starts a step in the history, so that Back returns to the present place.
    pub(crate) fn add_step(self) {
        self.publish();
        self.workspace.router.add_step();
    }

    /// Shows it with `row` selected, from any tool.
    pub(crate) fn show_row(self, row: u32, view: Option<View>) {
        if untrack(|| {
            self.workspace.router.tool() == Some(Tool::Inspect)
                && self.workspace.shown.get() == Some(self)
        }) {
            self.jump(row);
        } else {
            self.view.select(row);
            self.show();
        }
        view.into_iter().for_each(|view| self.set_view(view));
    }

    /// The documents that the Interface view puts into one pipeline with it.
    pub(crate) fn other_stages(self) -> Vec<Self> {
        let (ids, mut others) = (self.setting(WITH), self.workspace.documents.get());
        let is_shown = self.chosen_view() == View::Interface;
        others.retain(|it| is_shown && *it != self && ids.split(',').any(|id| it.has_id(id)));
        others
    }

    /// The constants that its address sets.
    pub(crate) fn spec(self) -> Vec<Specialization> {
        let wish = |line: &str| {
            let (id, value) = line.split_once('=')?;
            Some(Specialization {
                id: id.to_owned(),
                value: value.to_owned(),
            })
        };
        self.setting(SPEC).lines().filter_map(wish).collect()
    }

    /// The settings and the text of the inspector's address for it. Only an example has a text.
    pub(super) fn address(self) -> (Settings, String) {
        let (mut settings, example) = match self.input.origin {
            Origin::Example => (Settings::default(), self.input.name.clone()),
            _ => (self.naming(), String::new()),
        };
        settings.append(&self.view.settings.read());
        for (key, end) in [(FROM, self.view.anchor), (AT, self.view.selected)] {
            settings.set(
                key,
                &end.get()
                    .map(|row| (row + 1).to_string())
                    .unwrap_or_default(),
            );
        }
        (settings, example)
    }

    /// Moves to the place that an address has.
    pub(super) fn take_address(self, mut settings: Settings) {
        let rows = untrack(|| Some(self.opened()?.summary.as_ref()?.rows)).unwrap_or(u32::MAX);
        let row = |key| {
            settings
                .number(key)?
                .checked_sub(1)
                .filter(|&row| row < rows)
        };
        let (view, selected) = (&self.view, row(AT));
        let anchor = selected.and(row(FROM));
        if view.selected.get_untracked() != selected {
            match selected {
                // The Code view has keys of its own.
                Some(row) if settings.get(VIEW) == Some("code") => view.select(row),
                Some(row) => view.go_to(row),
                None => view.selected.set(None),
            }
        }
        if view.anchor.get_untracked() != anchor {
            view.anchor.set(anchor);
        }
        for key in [FILE, AT, FROM] {
            settings.set(key, "");
        }
        let (names, own) = (
            settings.get(NAMES).unwrap_or_default(),
            untrack(|| self.setting(NAMES)),
        );
        let is_earlier = |names| view.earlier_names.read_value().iter().any(|it| it == names);
        let keeps_names = names != own && (names.is_empty() || is_earlier(names));
        if keeps_names {
            settings.set(NAMES, &own);
        }
        if keeps_names || *view.settings.read_untracked() != settings {
            view.settings.set(settings);
        }
    }

    /// Writes its place into the address, if that names it.
    pub(super) fn publish(self) {
        if let Some(settings) = untrack(|| self.unpublished()) {
            self.workspace
                .router
                .adjust(Tool::Inspect, |it| *it = settings);
        }
    }

    /// The same for an effect, which a key that is held down may run many times a second.
    pub(super) fn publish_often(self) {
        if let Some(settings) = self.unpublished() {
            self.workspace.router.adjust_often(Tool::Inspect, settings);
        }
    }

    fn unpublished(self) -> Option<Settings> {
        let (settings, _) = self.address();
        let published = self.workspace.router.settings(Tool::Inspect);
        (self.is_named_by(Tool::Inspect) && *published.read_untracked() != settings)
            .then_some(settings)
    }
}
