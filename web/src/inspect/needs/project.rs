//! Many files, read one after another by a worker of their own.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::Survey;
use spvlens_protocol::record;
use web_sys::{File, FileSystemEntry};

use crate::components::files_under;
use crate::engine::Connection;
use crate::inspect::{Session, examples};
use crate::route::Tool;

#[derive(Clone, Copy)]
pub(crate) struct Project {
    pub(super) connection: Connection,
    /// Each with its path.
    pub(super) files: RwSignal<Vec<(String, File)>, LocalStorage>,
    /// How many of them have been read.
    pub(super) done: RwSignal<usize>,
    /// What could not be read, and why.
    pub(super) failures: RwSignal<Vec<String>>,
    /// Changes when the table is worth making again.
    pub(super) revision: RwSignal<u32>,
    is_reading: StoredValue<bool>,
}

/// Whether a file in a folder is taken for a module.
pub(super) fn is_module(path: &str) -> bool {
    [".spv", ".spvasm", ".spirv", ".spv.gz"]
        .iter()
        .any(|ending| path.to_lowercase().ends_with(ending))
}

impl Session {
    /// Adds files to the project, and shows it.
    pub(crate) fn open_project(self, files: Vec<(String, File)>) {
        self.router.go(Tool::Project, String::new());
        self.project.add(files);
    }

    pub(super) fn open_examples(self) {
        spawn_local(async move {
            let mut listed = Vec::new();
            for name in examples::names() {
                let file = examples::fetch(name).await.ok().and_then(|it| {
                    File::new_with_blob_sequence(&js_sys::Array::of1(&it), name).ok()
                });
                listed.push((name.to_owned(), file));
            }
            self.open_listed(listed);
        });
    }

    pub(crate) fn open_folders(self, entries: Vec<FileSystemEntry>) {
        spawn_local(async move { self.open_listed(files_under(entries, is_module).await) });
    }

    pub(super) fn open_listed(self, listed: Vec<(String, Option<File>)>) {
        let mut failures = Vec::from_iter(
            listed
                .iter()
                .filter(|it| it.1.is_none())
                .map(|it| format!("`{}` could not be read", it.0)),
        );
        failures.extend(
            listed
                .is_empty()
                .then(|| "the folder has no `.spv` or `.spvasm` file".to_owned()),
        );
        self.project.failures.write().extend(failures);
        self.open_project(
            listed
                .into_iter()
                .filter_map(|(path, file)| Some((path, file?)))
                .collect(),
        );
    }
}

impl Project {
    pub(crate) fn add(self, files: Vec<(String, File)>) {
        self.files.write().extend(files);
        self.resume();
    }

    /// Each file under its path.
    pub(crate) fn all(self) -> Vec<File> {
        let files = self.files.read();
        files
            .iter()
            .filter_map(|(path, file)| {
                File::new_with_blob_sequence(&js_sys::Array::of1(file), path).ok()
            })
            .collect()
    }

    pub(crate) fn new() -> Self {
        Self {
            connection: Connection::named("engine"),
            files: RwSignal::new_local(Vec::new()),
            done: RwSignal::default(),
            failures: RwSignal::default(),
            revision: RwSignal::default(),
            is_reading: StoredValue::new(false),
        }
    }

    /// Keeps what has been read, and drops the rest.
    pub(super) fn stop(self) {
        self.files.write().truncate(self.done.get_untracked() + 1);
    }

    pub(crate) fn clear(self) {
        self.connection.reset();
        self.is_reading.set_value(false);
        self.files.set(Vec::new());
        self.failures.set(Vec::new());
        self.done.set(0);
    }

    fn resume(self) {
        if !self.is_reading.get_value() {
            self.next();
        }
    }

    fn next(self) {
        let done = self.done.get_untracked();
        let entry = self.files.read_untracked().get(done).cloned();
        self.is_reading.set_value(entry.is_some());
        // A table costs as much as its files, so it is made ever more rarely.
        if entry.is_none() || (done >= 32 && done.is_power_of_two()) {
            *self.revision.write() += 1;
        }
        let Some((name, file)) = entry else { return };
        self.connection.ask(
            record!(Survey { name: name.clone() }),
            Some(&file),
            move |answer| {
                match answer {
                    Ok(_) => self.done.set(done + 1),
                    Err(why) => {
                        self.failures.write().push(format!("`{name}`: {why}"));
                        self.files.write().remove(done);
                        // The others went with the worker.
                        if !self.connection.is_running() {
                            self.done.set(0);
                        }
                    }
                }
                // A failure may be reported within the call that asks.
                spawn_local(async move { self.next() });
            },
        );
    }
}
