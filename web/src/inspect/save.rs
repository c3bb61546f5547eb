//! The open module as a file to download, or as text to copy.

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use spvlens_protocol::Severity;
use spvlens_protocol::inspect::{Decompress, Encoding, Form, Format, Ids, Opened, RowRange, Save};
use web_sys::Blob;

use super::clipboard::{Copier, MAX_COPIED_BYTES};
use crate::components::{counted, download, menu};
use crate::workspace::Document;

/// Writes the module that is open, and says how that goes.
#[derive(Clone, Copy)]
pub(super) struct Saver {
    document: Document,
    form: Form,
    /// Whether it is a text with lines that could not be read.
    has_text_errors: bool,
    is_busy: RwSignal<bool>,
    /// The bytes so far of what takes several pieces.
    written: RwSignal<u64>,
    /// Changes when a job starts or is cancelled, so that the pieces of the one before are dropped.
    epoch: StoredValue<u32>,
    copier: Copier,
    pub(super) failure: RwSignal<Option<String>>,
}

/// A file that is being written.
struct Job {
    request: Save,
    pieces: Array,
    /// Past so many bytes it is handed over unfinished.
    limit: u64,
    then: Box<dyn FnOnce(Blob)>,
}

impl Saver {
    pub(super) fn new(document: Document, opened: &Opened) -> Self {
        let mut in_text = opened.diagnostics.iter().filter(|it| it.line.is_some());
        Self {
            document,
            form: opened
                .summary
                .as_ref()
                .map(|it| it.form)
                .unwrap_or_default(),
            has_text_errors: in_text.any(|it| it.severity == Severity::Error),
            is_busy: RwSignal::default(),
            written: RwSignal::default(),
            epoch: StoredValue::new(0),
            copier: Copier::default(),
            failure: RwSignal::default(),
        }
    }

    pub(super) fn menu(self) -> AnyView {
        let item = move |(label, format, suffix): (&'static str, Format, &'static str)| {
            let save = move |_| {
                let name = format!("{}.{suffix}", self.document.file_stem());
                // The engine writes no module with lines missing, but the text can be had as it is.
                let is_as_written =
                    format == Format::Assembly && self.is_assembly() && self.has_text_errors;
                self.get(format, is_as_written, move |file| download(&file, &name));
            };
            view! { <button class="closes" disabled=self.is_busy on:click=save>{label} " " <code class="quiet">"." {suffix}</code></button> }
        };
        let items = [
            ("Binary", Format::Binary, "spv"),
            ("Assembly", Format::Assembly, "spvasm"),
            ("C array", Format::C, "h"),
        ];
        let label = Signal::derive(move || match (self.is_busy.get(), self.written.get()) {
            (false, _) => "Save as…".to_owned(),
            (true, 0) => "Writing…".to_owned(),
            (true, bytes) => format!("Writing… {} MiB", bytes.div_ceil(1 << 20)),
        });
        let cancel = move |_| {
            self.epoch.update_value(|it| *it += 1);
            self.finish();
        };
        view! {
            <button class="button" hidden=move || self.written.get() == 0 on:click=cancel>"Cancel"</button>
            {menu("menu", label, false, Callback::new(move |()| items.map(item).into_any()))}
        }
        .into_any()
    }

    pub(super) fn is_assembly(self) -> bool {
        self.form.encoding == Encoding::Assembly
    }

    /// Gives the whole module in `format`, or else the text that it was read from, without its gzip.
    pub(super) fn get(
        self,
        format: Format,
        is_as_written: bool,
        then: impl FnOnce(Blob) + 'static,
    ) {
        match untrack(|| self.document.input.file()).filter(|_| is_as_written) {
            None => self.write(format, None, u64::MAX, then),
            Some(file) if !self.form.is_gzipped => then(file.into()),
            Some(file) => {
                let connection = self.document.connection();
                connection.ask(Decompress {}, Some(&file), move |answer| {
                    // Another document may be shown by now.
                    if self.failure.is_disposed() {
                        return;
                    }
                    match answer.and_then(|it| blob_of(&it.bytes)) {
                        Ok(text) => then(text),
                        Err(reason) => self
                            .failure
                            .set(Some(format!("the file was not decompressed: {reason}"))),
                    }
                });
            }
        }
    }

    /// Copies the selection if it is several rows, and else all.
    pub(super) fn copy_button(self) -> AnyView {
        let rows = move || {
            self.document
                .view
                .anchor
                .get()
                .and(self.document.view.selected_rows())
        };
        let label = Signal::derive(move || match rows() {
            Some(rows) => format!("Copy {}", counted(rows.end - rows.start, "row")),
            None => "Copy all".to_owned(),
        });
        let copy = Callback::new(move |()| self.copy(untrack(rows)));
        self.copier.button(label, self.is_busy, copy)
    }

    /// Puts the assembly of `rows`, or of the whole module, on the clipboard.
    pub(super) fn copy(self, rows: Option<RowRange>) {
        let copy = move |text| self.copier.copy(text, self.failure);
        self.write(Format::Assembly, rows, MAX_COPIED_BYTES.into(), copy);
    }

    fn write(
        self,
        format: Format,
        rows: Option<RowRange>,
        limit: u64,
        then: impl FnOnce(Blob) + 'static,
    ) {
        self.epoch.update_value(|it| *it += 1);
        self.written.set(0);
        self.is_busy.set(true);
        self.failure.set(None);
        let request = Save {
            module: self.document.number(),
            format,
            raw_ids: untrack(|| self.document.look()).ids == Ids::Numbers,
            start: rows.map_or(0, |it| it.start),
            end: rows.map(|it| it.end),
        };
        self.gather(Job {
            request,
            pieces: Array::new(),
            limit,
            then: Box::new(then),
        });
    }

    fn finish(self) {
        self.is_busy.set(false);
        self.written.set(0);
    }

    /// Each piece becomes a `Blob` at once, so that the page never holds the whole.
    fn gather(self, mut job: Job) {
        let (connection, epoch) = (self.document.connection(), self.epoch.get_value());
        connection.ask(job.request.clone(), None, move |saved| {
            // It may have been cancelled, or another document may be shown.
            if self.epoch.try_get_value() != Some(epoch) {
                return;
            }

            let next = saved.and_then(|saved| {
                let piece = blob_of(&saved.bytes)?;
                job.pieces.push(&piece);
                self.written.update(|it| *it += saved.bytes.len() as u64);
                Ok(saved
                    .next
                    .filter(|_| self.written.get_untracked() <= job.limit))
            });
            if let Ok(Some(start)) = next {
                job.request.start = start;
                return self.gather(job);
            }
            self.finish();
            match next.and_then(|_| joined(&job.pieces)) {
                Ok(whole) => (job.then)(whole),
                Err(reason) => self
                    .failure
                    .set(Some(format!("the module was not written: {reason}"))),
            }
        });
    }
}

pub(super) fn blob_of(bytes: &[u8]) -> Result<Blob, String> {
    joined(&Array::of1(&Uint8Array::from(bytes)))
}

fn joined(pieces: &Array) -> Result<Blob, String> {
    Blob::new_with_u8_array_sequence(pieces)
        .map_err(|_| "the browser has no room for it".to_owned())
}
