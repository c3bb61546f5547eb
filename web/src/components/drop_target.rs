//! Takes files that are dropped anywhere on the page.

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::extract::is_module_name;
use web_sys::{DragEvent, File, FileSystemEntry};

/// To tell a folder from a file the browser waits for the disk, and it must be asked within the drop's
/// own task. So in a larger drop, whatever is named like a module is taken for a file.
const MAX_EXAMINED: u32 = 32;

/// The loose files and the folders of one drop.
pub(crate) type Dropped = (Vec<File>, Vec<FileSystemEntry>);

/// Listens on the window, and covers it while a file is dragged over it.
#[component]
pub(crate) fn DropTarget(
    /// What dropping will do.
    label: Signal<&'static str>,
    open: impl Fn(Dropped) + 'static,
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
        let Some(transfer) = event.data_transfer().filter(|_| carries_files(&event)) else {
            return;
        };
        event.prevent_default();
        let (items, mut files, mut folders) = (transfer.items(), Vec::new(), Vec::new());
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            let file = item.get_as_file().ok().flatten();
            let is_module = || file.as_ref().is_some_and(|it| is_module_name(&it.name()));
            let may_be_folder = items.length() <= MAX_EXAMINED || !is_module();
            match may_be_folder.then(|| item.webkit_get_as_entry()) {
                Some(Ok(Some(entry))) if entry.is_directory() => folders.push(entry),
                _ => files.extend(file),
            }
        }
        open((files, folders));
    });
    view! { <div class="drop-target" hidden=move || depth.get() == 0>{label}</div> }
}

/// Dragged text is left alone, so that it can be dropped into an editor.
fn carries_files(event: &DragEvent) -> bool {
    event
        .data_transfer()
        .is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}
