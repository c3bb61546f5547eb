//! The way from an open module to the editor.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::{Format, MAX_EDITED_BYTES, Opened};
use web_sys::Blob;

use super::save::Saver;
use crate::components::{grouped, text_of};
use crate::workspace::{Document, Origin};

#[derive(Clone, Copy)]
pub(super) struct Editing {
    document: Document,
    saver: Saver,
    /// The module's size as a binary.
    bytes: u32,
    /// Whether it is a text with findings, which only that text itself shows.
    has_faulty_text: bool,
}

impl Editing {
    pub(super) fn new(document: Document, saver: Saver, opened: &Opened) -> Self {
        Self {
            document,
            saver,
            bytes: opened.summary.as_ref().map_or(0, |it| it.bytes),
            has_faulty_text: opened.diagnostics.iter().any(|it| it.line.is_some()),
        }
    }

    pub(super) fn buttons(self) -> AnyView {
        let edit = move || self.document.changed_edit();
        view! {
            <button class="button closes" title=move || edit().map(|it| format!("Continue with {}", it.label)) on:click=move |_| self.edit()>
                "Edit as text"
            </button>
            <button class="button closes" hidden=move || edit().is_none() title="Start again from this module, in another tab" on:click=move |_| self.start_edit()>
                "New edit"
            </button>
        }
        .into_any()
    }

    /// Goes to the editor, and there to what has been typed already, if anything has.
    pub(super) fn edit(self) {
        let own = Some(self.document).filter(|it| it.input.origin == Origin::Edit);
        match own.or_else(|| untrack(|| self.document.changed_edit())) {
            Some(edit) => edit.show_in_editor(),
            None => self.start_edit(),
        }
    }

    /// A text is edited as it was written, unless it is a sound array or dump.
    fn start_edit(self) {
        if self.bytes > MAX_EDITED_BYTES {
            return self.saver.failure.set(Some(format!(
                "This module is too large for the editor: it has {} KiB, and the limit is {} KiB. Save it as assembly, edit that file, and drop it here.",
                grouped(self.bytes.div_ceil(1 << 10)),
                MAX_EDITED_BYTES >> 10
            )));
        }
        let open = move |file: Blob| {
            spawn_local(async move {
                match text_of(&file).await {
                    Ok(text) => self.document.start_edit(&text),
                    Err(cause) => {
                        _ = self
                            .saver
                            .failure
                            .try_set(Some(format!("the file cannot be edited: it {cause}")))
                    }
                }
            });
        };
        self.saver.get(
            Format::Assembly,
            self.saver.is_assembly() || self.has_faulty_text,
            open,
        );
    }
}
