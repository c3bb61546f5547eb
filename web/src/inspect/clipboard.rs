//! Copying a text that may be large.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// The most text that is put on the clipboard.
pub(super) const MAX_COPIED_BYTES: u32 = 64 << 20;

/// How long the button says that it has copied.
const CONFIRMATION: Duration = Duration::from_millis(1500);

/// The state of a button that copies.
#[derive(Clone, Copy, Default)]
pub(super) struct Copier {
    has_copied: RwSignal<bool>,
}

impl Copier {
    /// Puts `text` on the clipboard, or else says why not in `failure`.
    pub(super) fn copy(self, text: Blob, failure: RwSignal<Option<String>>) {
        spawn_local(async move {
            let reason = copy_text(text).await.err();
            self.has_copied.try_set(reason.is_none());
            failure.try_set(reason.map(|it| format!("nothing was copied: {it}; save it instead")));
            set_timeout(move || _ = self.has_copied.try_set(false), CONFIRMATION);
        });
    }

    /// The button, which says "Copied" for a moment in place of its `label`.
    pub(super) fn button(
        self,
        label: Signal<String>,
        is_busy: RwSignal<bool>,
        press: Callback<()>,
    ) -> AnyView {
        let label = move || match self.has_copied.get() {
            true => "Copied".to_owned(),
            false => label.get(),
        };
        let press = move |_| {
            if !is_busy.get_untracked() {
                press.run(());
            }
        };
        view! {
            <button class="button small" aria-disabled=move || is_busy.get().to_string() on:click=press>
                <span aria-live="polite">{label}</span>
            </button>
        }
        .into_any()
    }
}

async fn copy_text(text: Blob) -> Result<(), String> {
    let clipboard = window().navigator().clipboard();
    if text.size() > MAX_COPIED_BYTES.into() {
        return Err(format!(
            "the text is larger than {} MiB",
            MAX_COPIED_BYTES >> 20
        ));
    }
    let refused = || "the browser gives no access to the clipboard".to_owned();
    let text = JsFuture::from(text.text())
        .await
        .ok()
        .and_then(|it| it.as_string());
    let text = text
        .filter(|_| !clipboard.is_undefined())
        .ok_or_else(refused)?;
    let written = JsFuture::from(clipboard.write_text(&text)).await;
    written.map(drop).map_err(|_| refused())
}
