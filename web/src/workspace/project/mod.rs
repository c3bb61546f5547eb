//! Many files, read one after another by a worker of their own.

mod reading;
mod searching;
mod showing;

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use spvlens_protocol::extract::is_module_name;
use spvlens_protocol::needs::Exclude;
use web_sys::File;

pub(super) use self::searching::search_next;
use super::disk::DiskFile;
use super::{labels, numbered};
use crate::engine::Connection;
use crate::storage::Store;
use crate::time_slice::TimeSlice;

/// The setting of a shared project, or of shared folders, that holds its link, which a reload unpacks again.
pub(crate) const LINK: &str = "link";

/// Holds the name of each folder and loose file of the visitor's own project, one a line.
const NAMES_KEY: &str = "v2.project";

#[derive(Clone, Copy)]
pub(crate) struct Project {
    pub(crate) connection: Connection,
    /// The worker that finds the modules within its files.
    pub(crate) searcher: Connection,
    /// The link that it came from. The visitor's own has none.
    pub(super) link: RwSignal<Option<String>>,
    /// Those that have been read come first.
    entries: RwSignal<Vec<Entry>, LocalStorage>,
    pub(crate) folders: RwSignal<Vec<Folder>>,
    /// How many files have been read.
    pub(crate) done: RwSignal<usize>,
    /// Changes when the table is worth making again.
    pub(crate) revision: RwSignal<u32>,
    /// The folders and files that it had before a reload, until any is added.
    pub(crate) absent: RwSignal<Vec<String>>,
    /// Why reading has stopped.
    pub(crate) failure: RwSignal<Option<String>>,
    /// Changes when reading starts again, so that the reading before stops.
    epoch: StoredValue<u32>,
    /// How many workers had ended when the first file was read. Another has none of the files.
    worker: StoredValue<u32>,
}

#[derive(Clone)]
struct Entry {
    /// Its name in the table, which starts with its folder's label.
    path: String,
    /// None if the browser could not open it.
    file: Option<DiskFile>,
    /// Why the worker could not read it.
    failure: Option<String>,
    step: Step,
    /// The path and the file that it was found within.
    source: Option<(String, DiskFile)>,
}

/// What is done with a file when its turn comes.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// It is read as a module, and searched if it has errors. A large file of another name is searched first.
    Read,
    ReadAsItIs,
    /// The modules within it take its place.
    Search,
    /// The same, and it gets no row if it has none.
    SearchOrDrop,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Folder {
    pub(crate) name: String,
    /// Its name, numbered if another has that too.
    pub(crate) label: String,
}

impl Project {
    pub(super) fn own() -> Self {
        let names = Store::Tab.get(NAMES_KEY).unwrap_or_default();
        let project = Self::shared();
        project
            .absent
            .set(names.lines().map(str::to_owned).collect());
        project
    }

    pub(super) fn shared() -> Self {
        Self {
            connection: Connection::named("engine"),
            searcher: Connection::named("engine"),
            link: RwSignal::default(),
            entries: RwSignal::new_local(Vec::new()),
            folders: RwSignal::default(),
            done: RwSignal::default(),
            revision: RwSignal::default(),
            absent: RwSignal::default(),
            failure: RwSignal::default(),
            epoch: StoredValue::default(),
            worker: StoredValue::default(),
        }
    }

    pub(crate) fn len(self) -> usize {
        self.entries.read().len()
    }

    /// Each file under its path.
    pub(crate) fn files(self) -> Vec<(String, File)> {
        let file = |it: &Entry| Some((it.path.clone(), it.file.clone()?.file));
        self.entries
            .read_untracked()
            .iter()
            .filter_map(file)
            .collect()
    }

    /// Adds loose files. Each takes the place of its earlier version, and a namesake gets a number.
    pub(crate) async fn add_files(self, files: Vec<File>) {
        let (old, mut added) = (self.by_path(), BTreeMap::new());
        let mut slice = TimeSlice::start();
        for file in files {
            slice.yield_if_over().await;
            let (mut best, mut free) = (None, None);
            for path in labels(&file.name()) {
                match old.get(&path).filter(|_| !added.contains_key(&path)) {
                    Some(Some(earlier)) => {
                        let file_match = earlier.file_match(&file).await;
                        if file_match > best.as_ref().map(|it: &(_, _)| it.0) {
                            best = file_match.map(|it| (it, path));
                        }
                    }
                    _ if added.contains_key(&path) => {}
                    _ => {
                        free = Some(path);
                        break;
                    }
                }
            }
            added.extend(best.map(|it| it.1).or(free).map(|path| (path, Some(file))));
        }
        self.remove(&|path| added.contains_key(path));
        self.append(added.into_iter().collect());
    }

    /// Adds a folder's files, each under its path in it. They take the place of all that the same folder
    /// had before. Gives its label, and whether that was so.
    pub(crate) async fn add_folder(
        self,
        name: &str,
        files: Vec<(String, Option<File>)>,
    ) -> (String, bool) {
        let (folders, mut same) = (self.folders.get_untracked(), None);
        for folder in folders.iter().filter(|it| it.name == name) {
            if self.may_be_folder(&folder.label, &files).await {
                same = Some(folder.label.clone());
                break;
            }
        }
        let is_again = same.is_some();
        let label = same
            .unwrap_or_else(|| numbered(name, &|label| folders.iter().any(|it| it.label == label)));
        self.remove_folder(&label);
        self.folders
            .write()
            .extend((!files.is_empty()).then(|| Folder {
                name: name.to_owned(),
                label: label.clone(),
            }));
        let paths = files
            .into_iter()
            .map(|(path, file)| (format!("{label}/{path}"), file));
        self.append(paths.collect());
        (label, is_again)
    }

    /// It is another folder if a file from before is still on disk as it was, and is not among `files`.
    async fn may_be_folder(self, label: &str, files: &[(String, Option<File>)]) -> bool {
        let new = BTreeMap::from_iter(
            files
                .iter()
                .filter_map(|(path, file)| Some((format!("{label}/{path}"), file.as_ref()?))),
        );
        let mut slice = TimeSlice::start();
        for (path, old) in self.by_path() {
            slice.yield_if_over().await;
            // The other files that were searched on request are not among `files`.
            if let Some(old) = old.filter(|_| is_within(&path, label) && is_module_name(&path))
                && !new.get(&path).is_some_and(|new| old.looks_like(new))
                && old.is_unchanged().await
            {
                return false;
            }
        }
        true
    }

    pub(crate) fn remove_folder(self, label: &str) {
        self.folders.write().retain(|it| it.label != label);
        self.remove(&|path| is_within(path, label) || path == label);
    }

    /// Adds a folder's other files, of which those with no module in them get no row.
    pub(crate) fn add_for_search(self, label: &str, files: Vec<(String, Option<File>)>) {
        let paths = BTreeMap::from_iter(
            files
                .into_iter()
                .map(|(path, file)| (format!("{label}/{path}"), file)),
        );
        self.remove(&|path| paths.contains_key(path));
        if self
            .folders
            .read_untracked()
            .iter()
            .all(|it| it.label != label)
        {
            let (name, label) = (label.to_owned(), label.to_owned());
            self.folders.write().push(Folder { name, label });
        }
        self.append_as(paths.into_iter().collect(), Step::SearchOrDrop);
    }

    /// The path of the file that is being searched for modules, if any is.
    pub(crate) fn searched(self) -> Option<String> {
        let entries = self.entries.read();
        let entry = entries
            .get(self.done.get())
            .filter(|it| it.is_to_be_searched());
        entry.map(|it| it.path.clone())
    }

    /// Keeps what has been read, and drops the rest.
    pub(crate) fn stop(self) {
        // A search may take long, while the reading of one module is as good as done.
        let is_searching = untrack(|| self.searched()).is_some();
        self.entries
            .write()
            .truncate(self.done.get_untracked() + usize::from(!is_searching));
        if is_searching {
            self.resume();
        }
    }

    pub(super) fn clear(self) {
        self.connection.reset();
        self.entries.set(Vec::new());
        self.folders.set(Vec::new());
        self.changed();
    }

    /// Adds files under paths that it does not have.
    pub(super) fn append(self, files: Vec<(String, Option<File>)>) {
        self.append_as(files, Step::Read);
    }

    fn append_as(self, files: Vec<(String, Option<File>)>, step: Step) {
        let entry = |(path, file): (String, Option<File>)| Entry {
            step,
            source: None,
            path,
            failure: file
                .is_none()
                .then(|| "the browser could not open it".to_owned()),
            file: file.map(DiskFile::new),
        };
        self.entries.write().extend(files.into_iter().map(entry));
        self.changed();
    }

    fn remove(self, is_removed: &dyn Fn(&str) -> bool) {
        let (done, mut entries) = (self.done.get_untracked(), self.entries.get_untracked());
        let is_removed = |it: &Entry| is_removed(it.original_file().0);
        let names = Vec::from_iter(
            entries
                .iter()
                .filter(|it| is_removed(it))
                .map(|it| it.path.clone()),
        );
        if names.is_empty() {
            return;
        }
        self.done.set(
            entries
                .iter()
                .take(done)
                .filter(|it| !is_removed(it))
                .count(),
        );
        entries.retain(|it| !is_removed(it));
        self.entries.set(entries);
        self.connection.ask(Exclude { names }, None, |_| {});
        self.changed();
    }

    fn by_path(self) -> BTreeMap<String, Option<DiskFile>> {
        let entries = self.entries.read_untracked();
        let brought = entries.iter().map(Entry::original_file);
        brought
            .map(|(path, file)| (path.clone(), file.cloned()))
            .collect()
    }

    fn changed(self) {
        self.absent.set(Vec::new());
        if self.link.read_untracked().is_none() {
            let entries = self.entries.read_untracked();
            let names =
                BTreeSet::from_iter(entries.iter().filter_map(|it| it.path.split('/').next()));
            Store::Tab.set(NAMES_KEY, &Vec::from_iter(names).join("\n"));
        }
        self.resume();
    }
}

impl Entry {
    fn is_to_be_searched(&self) -> bool {
        matches!(self.step, Step::Search | Step::SearchOrDrop) && self.failure.is_none()
    }

    /// The path and the file that the visitor brought: its own, or those of its container.
    fn original_file(&self) -> (&String, Option<&DiskFile>) {
        let source = self.source.as_ref().map(|(path, file)| (path, Some(file)));
        source.unwrap_or((&self.path, self.file.as_ref()))
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.starts_with('/'))
}
