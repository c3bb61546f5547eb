//! The whole text, on the clipboard or as a file.

use leptos::prelude::*;
use spvlens_protocol::code::{Decompile, Options};
use web_sys::Blob;

use super::Pane;
use crate::components::download;
use crate::engine::Connection;
use crate::inspect::clipboard::Copier;
use crate::inspect::problems::MAX_BYTES_IN_LISTING_WORKER;
use crate::inspect::save::blob_of;

#[derive(Clone, Copy)]
pub(super) struct Exporter {
    pane: Pane,
    /// A large module is read again by this worker, so that the lines in view never wait.
    own_worker: Connection,
    is_busy: RwSignal<bool>,
    copier: Copier,
}

impl Exporter {
    pub(super) fn new(pane: Pane) -> Self {
        let own_worker = pane.document.workspace.decompiler;
        on_cleanup(move || own_worker.reset());
        Self {
            pane,
            own_worker,
            is_busy: RwSignal::default(),
            copier: Copier::default(),
        }
    }

    pub(super) fn buttons(self) -> AnyView {
        let copy = Callback::new(move |()| {
            self.write(Box::new(move |text| {
                self.copier.copy(text, self.pane.failure)
            }));
        });
        let save = move |_| {
            let name = format!("{}.glsl", self.pane.document.file_stem());
            self.write(Box::new(move |text| download(&text, &name)));
        };
        let is_long = move || self.is_busy.get() && self.large_file().is_some();
        let is_busy = move || self.is_busy.get().to_string();
        view! {
            <span class="quiet" role="status" hidden=move || !is_long()>"Decompiling the whole module…"</span>
            <button class="button small" hidden=move || !is_long() on:click=move |_| self.finish()>"Cancel"</button>
            {self.copier.button("Copy code".to_owned().into(), self.is_busy, copy)}
            <button class="button small" aria-disabled=is_busy on:click=save>"Save code"</button>
        }
        .into_any()
    }

    fn large_file(self) -> Option<Blob> {
        let document = self.pane.document;
        untrack(|| {
            let is_large = document.opened()?.summary.as_ref()?.bytes > MAX_BYTES_IN_LISTING_WORKER;
            Some(document.input.file().filter(|_| is_large)?.into())
        })
    }

    fn write(self, then: Box<dyn FnOnce(Blob)>) {
        if self.is_busy.get_untracked() {
            return;
        }
        let (pane, file) = (self.pane, self.large_file());
        self.is_busy.set(true);
        pane.failure.set(None);
        let (connection, module) = match file {
            Some(_) => (self.own_worker, None),
            None => (pane.document.connection(), Some(pane.document.number())),
        };
        // The address may name an entry point that is gone, in whose place all are shown.
        let Options { entry, names } = pane.options.get_untracked();
        let shown = pane.answer.latest.get_untracked();
        let entry = shown.map_or(entry, |it| it.answer.entry.clone());
        let options = Options { entry, names };
        connection.ask(
            Decompile { module, options },
            file.as_ref(),
            move |answer| {
                if self.is_busy.is_disposed() {
                    return;
                }
                self.finish();
                let text = answer.and_then(|it| match it.diagnostics.into_iter().next() {
                    Some(cause) if it.text.is_empty() => Err(cause.message),
                    _ => blob_of(it.text.as_bytes()),
                });
                match text {
                    Ok(text) => then(text),
                    Err(why) => {
                        (pane.failure).set(Some(format!("the code was not written: {why}")))
                    }
                }
            },
        );
    }

    /// Only ending a worker stops its work and gives its memory back.
    fn finish(self) {
        self.own_worker.reset();
        self.is_busy.set(false);
    }
}
