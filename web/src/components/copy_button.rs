//! A button that copies a text.

use leptos::prelude::*;
use leptos_use_clipboard::{UseClipboardReturn, use_clipboard};

/// It confirms that it has copied, and is hidden where the browser has no clipboard.
#[component]
pub(crate) fn CopyButton(
    text: String,
    #[prop(default = "Copy".to_owned())] label: String,
) -> impl IntoView {
    let UseClipboardReturn {
        is_supported,
        copied,
        copy,
        ..
    } = use_clipboard();
    view! {
        <button class="button small" hidden=move || !is_supported.get() on:click=move |_| copy(&text)>
            <span aria-live="polite">{move || if copied.get() { "Copied".to_owned() } else { label.clone() }}</span>
        </button>
    }
}
