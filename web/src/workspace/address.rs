//! How a document's view, selection and settings stand in the address and the history.

use leptos::prelude::*;
use spvlens_protocol::reflect::Specialization;

use super::{Document, Origin, View};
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
    pub(crate) fn set_without_publishing(self, key: &str, value: &str) {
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
            self.set_without_publishing(WIDE, "");
            self.view.was_led_to_row.set(false);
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
        let parse_line = |line: &str| {
            let (id, value) = line.split_once('=')?;
            Some(Specialization {
                id: id.to_owned(),
                value: value.to_owned(),
            })
        };
        self.setting(SPEC).lines().filter_map(parse_line).collect()
    }

    /// The settings and the text of the inspector's address for it. Only an example has a text.
    pub(super) fn address(self) -> (Settings, String) {
        let (mut settings, example) = match self.input.origin {
            Origin::Example => (Settings::default(), self.input.name.clone()),
            _ => (self.id_setting(), String::new()),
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
            view.was_led_to_row.set(false);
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
