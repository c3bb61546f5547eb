//! A tool's answer, set large.

use leptos::prelude::*;
use leptos_use_clipboard::{UseClipboardReturn, use_clipboard};

/// The answer under its title, with a button that copies it where the browser has a clipboard.
#[component]
pub(crate) fn Headline(
    title: &'static str,
    /// A word that qualifies the answer, such as its type.
    tag: String,
    text: String,
) -> impl IntoView {
    let UseClipboardReturn {
        is_supported,
        copied,
        copy,
        ..
    } = use_clipboard();
    let shown = text.clone();
    view! {
        <div class="headline">
            <h2 class="label">{title}</h2>
            <code class="tag">{tag}</code>
            <button class="button small" hidden=move || !is_supported.get() on:click=move |_| copy(&text)>
                <span aria-live="polite">{move || if copied.get() { "Copied" } else { "Copy" }}</span>
            </button>
            <output>{shown}</output>
        </div>
    }
}
