//! The open module as a file to download, or as text to edit.

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::{Format, Save};
use spvlens_protocol::record;
use wasm_bindgen::JsCast;
use web_sys::{Blob, Element, FocusEvent};

use super::Session;
use crate::components::{download, text_of};
use crate::route::Tool;

/// Writes the module that is open, and says how that goes.
#[derive(Clone, Copy)]
pub(super) struct Saver {
    session: Session,
    is_busy: RwSignal<bool>,
    pub(super) failure: RwSignal<Option<String>>,
}

impl Saver {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session,
            is_busy: RwSignal::default(),
            failure: RwSignal::default(),
        }
    }

    pub(super) fn menu(self) -> AnyView {
        let is_open = RwSignal::new(false);
        let item = move |(label, format, suffix): (&'static str, Format, &'static str)| {
            let save = move |_| {
                is_open.set(false);
                let name = self.session.name();
                let name = format!(
                    "{}.{suffix}",
                    name.trim_end_matches(".gz")
                        .rsplit_once('.')
                        .map_or(&*name, |it| it.0)
                );
                self.write(format, move |file| download(&file, &name));
            };
            view! { <button on:click=save>{label} " " <code class="quiet">"." {suffix}</code></button> }
        };
        let items = [
            ("Binary", Format::Binary, "spv"),
            ("Assembly", Format::Assembly, "spvasm"),
            ("C array", Format::C, "h"),
        ];
        let leave = move |event: FocusEvent| {
            // Safari gives a button no focus, so only a move to another element counts.
            let target = event
                .related_target()
                .and_then(|it| it.dyn_into::<Element>().ok());
            if target.is_some_and(|it| it.closest(".menu").ok().flatten().is_none()) {
                is_open.set(false);
            }
        };
        view! {
            <div class="menu" on:focusout=leave on:keydown=move |event| if event.key() == "Escape" { is_open.set(false) }>
                <button class="button" aria-expanded=move || is_open.get().to_string() disabled=self.is_busy on:click=move |_| is_open.update(|it| *it ^= true)>
                    {move || if self.is_busy.get() { "Saving…" } else { "Save as…" }}
                </button>
                <div class="panel" hidden=move || !is_open.get()>{items.map(item)}</div>
            </div>
        }
        .into_any()
    }

    /// Takes the module to the editor: as the file's own text if `as_written`, and else as assembly.
    pub(super) fn edit(self, as_written: bool) {
        let open = move |file: Blob| {
            spawn_local(async move {
                match text_of(&file).await {
                    Ok(text) => self.session.router.go(Tool::Assemble, text),
                    Err(cause) => {
                        _ = self
                            .failure
                            .try_set(Some(format!("the file cannot be edited: it {cause}")))
                    }
                }
            });
        };
        match self.session.file().filter(|_| as_written) {
            Some(file) => open(file.into()),
            None => self.write(Format::Assembly, open),
        }
    }

    fn write(self, format: Format, then: impl FnOnce(Blob) + 'static) {
        self.is_busy.set(true);
        self.failure.set(None);
        let request = record!(Save {
            format,
            raw_ids: self.session.raw_ids.get_untracked()
        });
        self.gather(request, Array::new(), Box::new(then));
    }

    /// Each piece becomes a `Blob` at once, so that the page never holds the whole.
    fn gather(self, mut request: Save, pieces: Array, then: Box<dyn FnOnce(Blob)>) {
        self.session
            .connection
            .ask(request.clone(), None, move |saved| {
                // Another module may have been opened since.
                if self.is_busy.is_disposed() {
                    return;
                }
                let blob = |parts: &Array| {
                    Blob::new_with_u8_array_sequence(parts)
                        .map_err(|_| "the browser has no room for it".to_owned())
                };
                let next = saved.and_then(|saved| {
                    pieces.push(blob(&Array::of1(&Uint8Array::from(&saved.bytes[..])))?.as_ref());
                    Ok(saved.next)
                });
                if let Ok(Some(start)) = next {
                    request.start = start;
                    return self.gather(request, pieces, then);
                }
                self.is_busy.set(false);
                match next.and_then(|_| blob(&pieces)) {
                    Ok(whole) => then(whole),
                    Err(reason) => self
                        .failure
                        .set(Some(format!("the module was not written: {reason}"))),
                }
            });
    }
}
