//! Which two documents Compare shows, and how its address names them.

use leptos::prelude::*;

use super::examples::is_example;
use super::{Document, LINK, Origin, Workspace};
use crate::route::{FILE, Settings, Tool};

/// The setting that holds the number of the selected instruction of each side, from 1, with a comma between them.
pub(crate) const AT: &str = "at";

/// The setting that is there while two folders are shown, and not two documents.
pub(crate) const FOLDERS: &str = "folders";

/// As a number, it is the index into any pair of the protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Old,
    New,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Old, Self::New];

    /// The word for it, and the setting that names its document.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Old => "old",
            Self::New => "new",
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Old => "Old",
            Self::New => "New",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

impl Document {
    /// What names it in the address of Compare: its id, or an example's name, which holds in any browser.
    pub(crate) fn key(self) -> String {
        match self.input.origin {
            Origin::Example => self.input.name.clone(),
            _ => self.input.id.to_string(),
        }
    }
}

impl Workspace {
    /// The open document that the address of Compare names for `side`.
    pub(crate) fn on_side(self, side: Side) -> Option<Document> {
        let settings = self.router.settings(Tool::Compare).read();
        self.with_key(settings.get(side.key())?)
    }

    pub(crate) fn with_key(self, key: &str) -> Option<Document> {
        let documents = self.documents.read();
        documents.iter().copied().find(|it| it.key() == key)
    }

    /// Opens the closed documents and the examples that the address of Compare names.
    pub(crate) fn open_sides(self) {
        let settings = self.router.settings(Tool::Compare).get_untracked();
        for key in Side::BOTH.iter().filter_map(|it| settings.get(it.key())) {
            let open = untrack(|| self.with_key(key));
            if open
                .or_else(|| self.reopen(&|it| it.key() == key))
                .is_none()
                && is_example(key)
            {
                self.add(key, Origin::Example);
            }
        }
    }

    /// The settings of Compare that are about no particular modules.
    pub(crate) fn comparing_options(self) -> Settings {
        let mut settings = self.router.settings(Tool::Compare).get_untracked();
        for key in [Side::Old.key(), Side::New.key(), AT, FOLDERS, LINK, FILE] {
            settings.set(key, "");
        }
        settings
    }

    /// The settings that compare these documents.
    pub(crate) fn comparing(self, documents: [Option<Document>; 2]) -> Settings {
        let mut settings = Settings::default();
        for (side, document) in Side::BOTH.into_iter().zip(documents) {
            settings.set(side.key(), &document.map(Document::key).unwrap_or_default());
        }
        settings.append(&self.comparing_options());
        settings
    }

    /// Shows these documents in Compare, as a step in the history.
    pub(crate) fn compare(self, documents: [Option<Document>; 2]) {
        let settings = self.comparing(documents);
        self.router.visit(Tool::Compare, settings, String::new());
    }

    /// Empties each side that has `document`.
    pub(super) fn stop_comparing(self, document: Document) {
        self.compared.write().retain(|it| *it != document);
        self.router.adjust(Tool::Compare, |settings| {
            for side in Side::BOTH {
                if settings.get(side.key()) == Some(&document.key()) {
                    settings.set(side.key(), "");
                    settings.set(AT, "");
                }
            }
        });
    }
}
