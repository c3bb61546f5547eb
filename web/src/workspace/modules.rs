//! Which documents' modules the worker holds: those in use, and small ones that were lately.

use leptos::prelude::*;
use spvlens_protocol::Severity;
use spvlens_protocol::extract::is_module_name;
use spvlens_protocol::inspect::{Close, Open, Opened};
use web_sys::File;

use super::{Document, LoadState};
use crate::engine::Connection;

/// Nothing but ending the worker stops its work on a module or gives its memory back. For a larger one
/// that is worth reading the others again.
const MAX_SMALL_BYTES: f64 = (4 << 20) as f64;

/// The most that small modules stay open for while they are not in use.
const MAX_IDLE_BYTES: f64 = (16 << 20) as f64;

/// Whether to look for modules within a file before it is read as one. A large archive or program
/// would be read in vain.
pub(super) fn is_searched_first(name: &str, file: &File) -> bool {
    !is_module_name(name) && file.size() > MAX_SMALL_BYTES
}

pub(super) struct Modules {
    pub(super) connection: Connection,
    /// The one that was last in use comes last.
    held: StoredValue<Vec<Held>>,
}

#[derive(Clone, Copy)]
struct Held {
    document: Document,
    /// The size of its file, or of what that unpacks to.
    bytes: f64,
    /// The id of the request that opens it.
    request: u32,
}

impl Modules {
    pub(super) fn new() -> Self {
        Self {
            connection: Connection::named("engine"),
            held: StoredValue::default(),
        }
    }

    /// Opens what is `in_use` once its content is there, and closes the rest as far as the limits ask.
    pub(super) fn hold(&self, in_use: &[Document]) {
        let mut held = self.held.get_value();
        let (used, idle): (Vec<_>, Vec<_>) =
            held.drain(..).partition(|it| in_use.contains(&it.document));
        self.held.set_value([&idle[..], &used].concat());
        let mut idle_bytes = 0.0;
        for it in idle.iter().rev() {
            if it.bytes > MAX_SMALL_BYTES || idle_bytes + it.bytes > MAX_IDLE_BYTES {
                self.release(it.document);
            } else {
                idle_bytes += it.bytes;
            }
        }
        for &document in in_use {
            if matches!(*document.load_state.read(), LoadState::Unread) {
                self.open(document);
            }
        }
    }

    pub(super) fn release(&self, document: Document) {
        let is_reading = matches!(*document.load_state.read_untracked(), LoadState::Reading);
        let Some(held) = self.remove(document) else {
            return;
        };
        let module = document.number();
        if is_reading || held.bytes > MAX_SMALL_BYTES {
            self.connection.restart_without(module);
        } else {
            self.connection.ask(Close { module }, None, |_| {});
        }
        document.load_state.set(LoadState::Unread);
    }

    fn open(&self, document: Document) {
        let Some(file) = document.input.file() else {
            return;
        };
        if self
            .remove(document)
            .is_some_and(|it| it.bytes > MAX_SMALL_BYTES)
        {
            self.connection.restart_without(document.number());
        }
        document.load_state.set(LoadState::Reading);
        if is_searched_first(&document.input.name, &file) && document.start_search() {
            return;
        }
        let request = self.connection.next_id();
        self.held.write_value().push(Held {
            document,
            bytes: file.size(),
            request,
        });
        let module = document.number();
        self.connection
            .ask(Open { module }, Some(&file), move |answer| {
                document
                    .workspace
                    .modules
                    .take_answer(document, request, answer)
            });
    }

    fn take_answer(&self, document: Document, request: u32, answer: Result<Opened, String>) {
        let index = self
            .held
            .read_value()
            .iter()
            .position(|it| it.request == request);
        // The content may have changed since.
        let (Some(index), LoadState::Reading) = (index, document.load_state.get_untracked()) else {
            return;
        };
        if let Some(summary) = answer.as_ref().ok().and_then(|it| it.summary.as_ref()) {
            let held = &mut self.held.write_value()[index];
            held.bytes = held.bytes.max(summary.bytes.into());
            document.view.keep_within(summary.rows);
        } else {
            // What was no module may have taken much memory to find that out.
            self.remove(document);
            self.connection.restart_without(document.number());
        }
        // Several modules in a row read as one that is damaged.
        let mut found = answer.iter().flat_map(|it| &it.diagnostics);
        if found.any(|it| it.severity == Severity::Error) {
            document.start_search();
        }
        let stage = answer.map_or_else(LoadState::Failed, |it| LoadState::Read(it.into()));
        document.load_state.set(stage);
    }

    fn remove(&self, document: Document) -> Option<Held> {
        let mut held = self.held.write_value();
        let index = held.iter().position(|it| it.document == document)?;
        Some(held.remove(index))
    }
}
