//! The visitor's files: choosing them, reading them, and giving new ones.

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Event, File, FileList, FileReader, HtmlElement, HtmlInputElement, Url};

/// The most that an editor is given.
const MAX_TEXT_BYTES: u32 = 4 << 20;

/// A handler for the `change` event of a file input.
pub(crate) fn on_pick(open: impl Fn(&FileList)) -> impl Fn(Event) {
    move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().iter().for_each(&open);
        // Otherwise choosing the same file again, after changing it, would do nothing.
        input.set_value("");
    }
}

pub(crate) fn files_in(list: &FileList) -> Vec<File> {
    (0..list.length())
        .filter_map(|index| list.get(index))
        .collect()
}

/// The text as a textarea would hold it, with LF for every line end; or else the end of a sentence
/// about the file. Unlike `Blob::text`, a `FileReader` follows a byte order mark.
pub(crate) async fn text_of(file: &Blob) -> Result<String, String> {
    if file.size() > MAX_TEXT_BYTES.into() {
        return Err(format!("is larger than {} MiB", MAX_TEXT_BYTES >> 20));
    }
    let unread = || "could not be read".to_owned();
    let reader = FileReader::new().map_err(|_| unread())?;
    let ended = Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)));
    reader.read_as_text(file).map_err(|_| unread())?;
    _ = JsFuture::from(ended).await;
    let text = reader
        .result()
        .ok()
        .and_then(|it| it.as_string())
        .ok_or_else(unread)?;
    match text.contains('\0') {
        true => Err("is not text".to_owned()),
        false => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// Has the browser download `content` as a file.
pub(crate) fn download(content: &Blob, name: &str) {
    let Ok(address) = Url::create_object_url_with_blob(content) else {
        return;
    };
    if let Ok(link) = document().create_element("a") {
        _ = link
            .set_attribute("href", &address)
            .and(link.set_attribute("download", name));
        link.unchecked_into::<HtmlElement>().click();
    }
    _ = Url::revoke_object_url(&address);
}

/// The address of one of the site's own files. The release build keeps them in a folder that the page names.
pub(crate) fn asset(name: &str) -> String {
    document()
        .document_element()
        .and_then(|root| root.get_attribute("data-assets"))
        .unwrap_or_default()
        + name
}

pub(crate) fn file_of(name: &str, bytes: &[u8]) -> Option<File> {
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), name).ok()
}

pub(crate) async fn bytes_of(file: &Blob) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec())
}
