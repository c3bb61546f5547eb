//! A generated file, to read, copy or download.

use js_sys::Array;
use leptos::prelude::*;
use web_sys::{Blob, Url};

use super::{CopyButton, grouped};

/// Laying out more would hold up the page. The copy and the download are whole.
const MAX_SHOWN_LINES: usize = 3000;

/// `about` is a sentence that says where the text comes from.
pub(crate) fn source_file(name: &str, about: &str, text: &str) -> AnyView {
    let lines = text.lines().count();
    let shown: String = text.split_inclusive('\n').take(MAX_SHOWN_LINES).collect();
    let extent = match lines > MAX_SHOWN_LINES {
        true => format!(
            ", of which the first {} are shown",
            grouped(MAX_SHOWN_LINES as u32)
        ),
        false => String::new(),
    };
    let about = format!("{about} {} lines{extent}.", grouped(lines as u32));
    view! {
        <div class="panel source">
            <div class="list-head">
                <h2><code>{name.to_owned()}</code> " " <small>{about}</small></h2>
                <CopyButton text=text.to_owned() />
                <a class="button small primary" href=address_of(text) download=name.to_owned()>"Download"</a>
            </div>
            <pre tabindex="0">{shown}</pre>
        </div>
    }
    .into_any()
}

/// An address for `text` that lasts as long as the view that asks for it.
fn address_of(text: &str) -> Option<String> {
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
    let address = Url::create_object_url_with_blob(&blob).ok()?;
    let held = address.clone();
    on_cleanup(move || _ = Url::revoke_object_url(&held));
    Some(address)
}
