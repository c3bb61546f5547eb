//! Takes files that are dropped anywhere on the page.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{DragEvent, FileList, FileSystemEntry};

/// Listens on the window, and covers it while a file is dragged over it.
#[component]
pub(crate) fn DropTarget(
    /// What dropping will do.
    label: Signal<&'static str>,
    open: impl Fn(&FileList) + 'static,
    /// Takes all that was dropped instead, if any of it is a folder.
    open_folder: impl Fn(Vec<FileSystemEntry>) + 'static,
) -> impl IntoView {
    // Moving between elements enters the new one before it leaves the old.
    let depth = RwSignal::new(0_u32);
    window_event_listener(ev::dragenter, move |event| {
        if carries_files(&event) {
            *depth.write() += 1;
        }
    });
    window_event_listener(ev::dragleave, move |_| {
        depth.update(|depth| *depth = depth.saturating_sub(1))
    });
    window_event_listener(ev::dragover, move |event| {
        if carries_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        depth.set(0);
        let items = event.data_transfer().map(|transfer| transfer.items());
        let entries = (0..)
            .map_while(|index| items.as_ref()?.get(index))
            .filter_map(|item| item.webkit_get_as_entry().ok()?);
        let entries = Vec::from_iter(entries);
        if entries.iter().any(FileSystemEntry::is_directory) {
            event.prevent_default();
            return open_folder(entries);
        }
        let files = event.data_transfer().and_then(|transfer| transfer.files());
        if let Some(files) = files.filter(|files| files.length() > 0) {
            event.prevent_default();
            open(&files);
        }
    });
    view! { <div class="drop-target" hidden=move || depth.get() == 0>{label}</div> }
}

/// Dragged text is left alone, so that it can be dropped into an editor.
fn carries_files(event: &DragEvent) -> bool {
    event
        .data_transfer()
        .is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}
