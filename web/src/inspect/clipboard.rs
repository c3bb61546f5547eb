//! Copying a text that may be large.

use std::time::Duration;

use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// The most text that is put on the clipboard.
pub(super) const MAX_COPIED_BYTES: u32 = 64 << 20;

/// How long the button says that it has copied.
pub(super) const CONFIRMATION: Duration = Duration::from_millis(1500);

/// Puts `text` on the clipboard, or says why not.
pub(super) async fn copy_text(text: Blob) -> Result<(), String> {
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
