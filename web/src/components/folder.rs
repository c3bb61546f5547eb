//! The files in dropped folders.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

/// Every file at any depth whose name is `wanted`, with its path within the folder. What cannot be
/// listed or opened is given without a file. The other files are counted.
pub(crate) async fn files_under(
    folder: &FileSystemEntry,
    wanted: fn(&str) -> bool,
) -> (Vec<(String, Option<File>)>, u32) {
    let (mut pending, mut found) = (vec![folder.clone()], Vec::new());
    let (root, mut other_count) = (folder.full_path(), 0);
    while let Some(entry) = pending.pop() {
        let path = entry.full_path();
        let path = path
            .strip_prefix(&root)
            .unwrap_or(&path)
            .trim_start_matches('/')
            .to_owned();
        if entry.is_directory() {
            let reader = entry
                .unchecked_ref::<FileSystemDirectoryEntry>()
                .create_reader();
            // A reader gives some of the entries each time, and then none.
            loop {
                let batch = outcome(|done, failed| {
                    _ = reader.read_entries_with_callback_and_callback(done, failed)
                })
                .await;
                found.extend(batch.is_none().then(|| (path.clone(), None)));
                let Some(batch) = batch
                    .map(Array::unchecked_from_js)
                    .filter(|it: &Array| it.length() > 0)
                else {
                    break;
                };
                pending.extend(batch.iter().map(JsCast::unchecked_into));
            }
        } else if wanted(&path) {
            let file = outcome(|done, failed| {
                entry
                    .unchecked_ref::<FileSystemFileEntry>()
                    .file_with_callback_and_callback(done, failed)
            })
            .await;
            found.push((path, file.map(JsCast::unchecked_into)));
        } else {
            other_count += 1;
        }
    }
    (found, other_count)
}

/// What a call with a callback for success and one for failure gives.
async fn outcome(call: impl Fn(&Function, &Function)) -> Option<JsValue> {
    JsFuture::from(Promise::new(&mut |done, failed| call(&done, &failed)))
        .await
        .ok()
}
