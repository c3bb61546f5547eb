//! What the address of Compare says: the two sides, how they are laid out, and what is selected.

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::compare::Layout;

use super::Rows;
use crate::route::{FILE, Settings, Tool};
use crate::workspace::{AT, Document, FOLDERS, LINK, Side, Workspace};

/// The setting that is `ignore` while debug information is left out.
const DEBUG: &str = "debug";

/// The setting that is `code` while the decompiled modules are compared.
const VIEW: &str = "view";

/// The setting that is `unified` or `split` once the visitor has chosen.
const LAYOUT: &str = "layout";

/// A narrower window, in pixels, has no room for two columns.
const MIN_SPLIT_WIDTH: f64 = 720.0;

#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) workspace: Workspace,
    /// The open documents that it names.
    pub(super) documents: Memo<[Option<Document>; 2]>,
    is_narrow: RwSignal<bool>,
}

impl Address {
    /// Opens what the address names, now and whenever it changes.
    pub(super) fn follow(workspace: Workspace) -> Self {
        let is_narrow = || {
            let width = window().inner_width().ok().and_then(|it| it.as_f64());
            width.is_some_and(|it| it < MIN_SPLIT_WIDTH)
        };
        let address = Self {
            workspace,
            documents: Memo::new(move |_| Side::BOTH.map(|side| workspace.on_side(side))),
            is_narrow: RwSignal::new(is_narrow()),
        };
        let resizing =
            window_event_listener(ev::resize, move |_| address.is_narrow.set(is_narrow()));
        on_cleanup(move || resizing.remove());
        // Without this, the first drawing would say that an example is not open.
        workspace.open_sides();
        Effect::new(move || {
            workspace.router.settings(Tool::Compare).track();
            untrack(|| address.open());
        });
        Effect::new(move || {
            let documents = address.documents.get().into_iter().flatten();
            workspace.compared.set(documents.collect());
        });
        address
    }

    fn open(self) {
        let (workspace, router) = (self.workspace, self.workspace.router);
        if let Some(id) = self.get(FILE) {
            let settings = workspace.comparing(starting_from(workspace, &id));
            return router.adjust(Tool::Compare, |it| *it = settings);
        }
        match self.get(LINK) {
            // After a reload, or Back from another link, the address still has the folders to unpack.
            Some(link) if workspace.folder_pair().link.read_value().as_ref() != Some(&link) => {
                router.replace(Tool::Share, Settings::default(), link)
            }
            _ => workspace.open_sides(),
        }
    }

    pub(super) fn get(self, key: &str) -> Option<String> {
        let settings = self.workspace.router.settings(Tool::Compare).read();
        settings.get(key).map(str::to_owned)
    }

    fn has(self, key: &str, value: &str) -> bool {
        self.get(key).is_some_and(|it| it == value)
    }

    fn set(self, key: &str, value: &str) {
        let router = self.workspace.router;
        router.adjust(Tool::Compare, |it| it.set(key, value));
    }

    pub(super) fn has_folders(self) -> bool {
        self.get(FOLDERS).is_some()
    }

    /// The name of the folder on `side`, if folders are shown.
    pub(super) fn folder_name(self, side: Side) -> Option<String> {
        let pair = self.has_folders().then(|| self.workspace.folder_pair());
        pair?.name(side)
    }

    pub(super) fn ignores_debug(self) -> bool {
        self.has(DEBUG, "ignore")
    }

    pub(super) fn ignore_debug(self, is_ignored: bool) {
        self.set(DEBUG, if is_ignored { "ignore" } else { "" });
    }

    pub(super) fn layout(self) -> Layout {
        Layout {
            as_code: self.has(VIEW, "code"),
            unified: self
                .get(LAYOUT)
                .map_or_else(|| self.is_narrow.get(), |it| it == "unified"),
        }
    }

    /// It is a step in the history, as a view of the inspector is.
    pub(super) fn show_code(self, as_code: bool) {
        if untrack(|| self.layout()).as_code != as_code {
            self.workspace.router.add_step();
            self.set(VIEW, if as_code { "code" } else { "" });
        }
    }

    pub(super) fn unify(self, unified: bool) {
        self.set(LAYOUT, if unified { "unified" } else { "split" });
    }

    /// The selected instruction of each side.
    pub(super) fn at(self) -> Rows {
        let at = self.get(AT).unwrap_or_default();
        let (old, new) = at.split_once(',').unwrap_or_default();
        [old, new].map(|it| it.parse::<u32>().ok()?.checked_sub(1))
    }

    /// A key that is held down may call this many times a second.
    pub(super) fn set_at(self, rows: Rows) {
        let router = self.workspace.router;
        let mut settings = router.settings(Tool::Compare).get_untracked();
        settings.set(AT, &written(rows));
        router.adjust_often(Tool::Compare, settings);
    }

    /// Exchanges old and new. The selection stays on its instructions.
    pub(super) fn swap(self) {
        let workspace = self.workspace;
        if untrack(|| self.has_folders()) {
            workspace.folder_pair().swap();
            return self.set(LINK, "");
        }
        let ([old, new], [old_row, new_row]) = untrack(|| (self.documents.get(), self.at()));
        let mut settings = workspace.comparing([new, old]);
        settings.set(AT, &written([new_row, old_row]));
        workspace
            .router
            .visit(Tool::Compare, settings, String::new());
    }
}

fn written(rows: Rows) -> String {
    match rows.map(|row| row.map(|it| (it + 1).to_string())) {
        [None, None] => String::new(),
        numbers => numbers.map(Option::unwrap_or_default).join(","),
    }
}

/// The sides for the inspector's "Compare…". Of two open documents, the one that was opened first is the old one.
fn starting_from(workspace: Workspace, id: &str) -> [Option<Document>; 2] {
    match workspace.documents.get()[..] {
        [old, new] => [Some(old), Some(new)],
        _ => [workspace.find(id), None],
    }
}
