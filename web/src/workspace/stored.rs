//! The documents over a reload. A list names each with its place, and each content has a key of its own.

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::share::Unpack;

use super::{Content, Document, Input, Origin, Workspace};
use crate::components::file_of;
use crate::route::Settings;
use crate::storage::Store;

/// Holds a line for each document, written as the settings of an address are.
const LIST_KEY: &str = "v2.documents";

/// Format 1 packed all modules that were on no disk together, each with its id as its role.
const FORMAT_1_KEY: &str = "v1.modules";

impl Workspace {
    pub(super) fn restore_documents(self) {
        for line in Store::Tab.get(LIST_KEY).unwrap_or_default().lines() {
            self.restore_document(&Settings::read(line));
        }
        self.migrate();
        // A phone may end a hidden page without a word.
        window_event_listener(ev::visibilitychange, move |_| self.store_now());
        window_event_listener(ev::focusout, move |_| self.store_typed_text());
        window_event_listener(ev::beforeunload, move |event| {
            self.store_now();
            let is_at_risk = |it: &Document| it.is_changed.get_untracked() && !it.input.is_stored();
            if self.documents.read_untracked().iter().any(is_at_risk) {
                event.prevent_default();
            }
        });
    }

    fn restore_document(self, entry: &Settings) -> Option<()> {
        let (id, name, origin) = Input::read_entry(entry)?;
        let label = entry.get("label").unwrap_or(name).to_owned();
        let document = self.insert_labelled(id, name, label, origin);
        document.take_address(Settings::read(entry.get("place").unwrap_or_default()));
        if let Some(top) = entry.number("top") {
            document.view.scroll.set_top(top.into());
            document.view.has_started.set_value(true);
        }
        document.edit_id.set(entry.number("edit"));
        document.is_changed.set(entry.get("changed").is_some());
        document
            .is_in_editor
            .set_value(entry.get("editor").is_some());
        if origin != Origin::Example {
            document.input.restore(self.text_worker);
        }
        Some(())
    }

    fn migrate(self) {
        let Some(text) = Store::Tab.get(FORMAT_1_KEY) else {
            return;
        };
        self.is_migrating.set(true);
        self.text_worker.ask(Unpack { text }, None, move |bundle| {
            self.is_migrating.set(false);
            let Ok(bundle) = bundle else { return };
            for it in bundle.files {
                // Format 1 kept a document's id in the place of the role.
                let is_new = untrack(|| self.find(it.role.name())).is_none();
                if let (true, Ok(id), Some(file)) =
                    (is_new, it.role.name().parse(), file_of(&it.name, &it.bytes))
                {
                    let document = self.insert(id, &it.name, Origin::Link);
                    document.set_content(Content::File(file));
                    self.store_content(document);
                }
            }
            self.finish_migration();
        });
    }

    /// The old key goes once each document is stored under its own.
    fn finish_migration(self) {
        let is_stored = |it: &Document| it.input.is_stored();
        if self.documents.read_untracked().iter().all(is_stored) {
            Store::Tab.remove(FORMAT_1_KEY);
        } else if !untrack(|| {
            self.documents
                .get()
                .iter()
                .any(|it| it.input.is_lost_on_reload())
        }) {
            set_timeout(
                move || self.finish_migration(),
                std::time::Duration::from_millis(100),
            );
        }
    }

    /// Gives whether it was stored.
    pub(super) fn store_list(self) -> bool {
        let line = |document: &Document| {
            let mut entry = document.input.entry();
            let flag = |is_set| if is_set { "1" } else { "" };
            entry.set("label", &document.label);
            entry.set("place", &document.address().0.write());
            if document.view.has_started.get_value() {
                entry.set("top", &document.view.top_row().to_string());
            }
            entry.set(
                "edit",
                &document
                    .edit_id
                    .get()
                    .map(|it| it.to_string())
                    .unwrap_or_default(),
            );
            entry.set("changed", flag(document.is_changed.get()));
            entry.set("editor", flag(document.is_in_editor.get_value()));
            entry.write() + "\n"
        };
        let lines = untrack(|| String::from_iter(self.documents.read().iter().map(line)));
        Store::Tab.set_or_keep(LIST_KEY, &lines)
    }

    pub(super) fn store_content(self, document: Document) {
        document.input.store(self.text_worker, self.store_list());
    }

    /// Takes a closed document out of the storage, where others may now have room.
    pub(super) fn forget_content(self, document: Document) {
        self.store_typed_text();
        document.input.forget();
        self.store_list();
        for other in self.documents.get_untracked() {
            if untrack(|| other.input.is_lost_on_reload()) {
                self.store_content(other);
            }
        }
    }

    /// Stores the edit that is being typed into, once the typing pauses.
    pub(super) fn store_at_pause(self, document: Document) {
        self.typed_into.set_value(Some(document));
        self.pause.after(move || self.store_typed_text());
    }

    pub(super) fn store_typed_text(self) {
        let typed_into = self.typed_into.write_value().take();
        typed_into.into_iter().for_each(|it| self.store_content(it));
    }

    fn store_now(self) {
        self.store_typed_text();
        self.store_list();
    }
}
