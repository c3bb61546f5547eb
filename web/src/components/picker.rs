//! What every file input does when a file is chosen.

use leptos::prelude::*;
use web_sys::{Event, FileList, HtmlInputElement};

/// A handler for the `change` event of a file input.
pub(crate) fn on_pick(open: impl Fn(&FileList)) -> impl Fn(Event) {
    move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().iter().for_each(&open);
        // Otherwise choosing the same file again, after changing it, would do nothing.
        input.set_value("");
    }
}
