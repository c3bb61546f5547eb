//! Two folders, whose files of one path are compared one pair after another by a worker of their own.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Severity;
use spvlens_protocol::compare::{Compare, Compared, Pair};
use spvlens_protocol::inspect::{Close, Open};
use web_sys::File;

use super::{Document, FOLDERS, LINK, Side, Workspace};
use crate::engine::Connection;
use crate::route::Tool;

/// A folder's name, and its modules under their paths in it. What could not be opened has no file.
#[derive(Clone, Default)]
pub(crate) struct NamedFiles {
    pub(crate) name: String,
    pub(crate) files: Vec<(String, Option<File>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct FolderPair {
    connection: Connection,
    folders: RwSignal<[Option<NamedFiles>; 2], LocalStorage>,
    /// The link that they came from.
    pub(crate) link: StoredValue<Option<String>>,
    /// The paths that are done, in the order in which they were.
    pub(crate) done: RwSignal<Vec<PairedFile>>,
    /// The pairs that are not, the next one last.
    waiting: RwSignal<Vec<Waiting>, LocalStorage>,
    pub(crate) is_running: RwSignal<bool>,
    /// Whether `done` leaves out debug information; none until these folders have been started on.
    ignores_debug: StoredValue<Option<bool>>,
    /// Changes when the work stops, so that an answer from before is dropped.
    epoch: StoredValue<u32>,
    /// The path that was opened last, and its documents.
    pub(crate) opened: StoredValue<Option<(String, [Document; 2])>>,
}

type Waiting = (String, [Option<File>; 2]);

pub(crate) struct PairedFile {
    pub(crate) path: String,
    pub(crate) outcome: Outcome,
}

pub(crate) enum Outcome {
    /// The reply with its most serious change only, and the first error in each file.
    Compared(Box<Compared>, Vec<String>),
    OnlyIn(Side),
    /// Why the two could not be compared.
    Failed(String),
}

impl Workspace {
    pub(crate) fn folder_pair(self) -> FolderPair {
        *self
            .folder_pair
            .get_or_init(|| self.owner.with(FolderPair::new))
    }

    /// Shows the folders in Compare, as a step in the history.
    pub(crate) fn compare_folders(self) {
        let mut settings = self.comparing_options();
        settings.set(FOLDERS, "1");
        let link = self.folder_pair().link.get_value();
        settings.set(LINK, &link.unwrap_or_default());
        self.router.visit(Tool::Compare, settings, String::new());
    }

    /// Gives a tab to each folder's file of this path, and compares the two.
    pub(crate) async fn open_from_folders(self, path: String) -> Option<()> {
        let (pair, mut opened) = (self.folder_pair(), Vec::new());
        let folders = pair.folders.get_untracked().map(Option::unwrap_or_default);
        let are_namesakes = folders[0].name == folders[1].name;
        for (side, folder) in Side::BOTH.into_iter().zip(folders) {
            let file = folder.files.into_iter().find(|it| it.0 == path)?.1?;
            let name = match are_namesakes {
                true => format!("{} ({})/{path}", folder.name, side.key()),
                false => format!("{}/{path}", folder.name),
            };
            let is_it = |it: &Document| untrack(|| it.input.file()).as_ref() == Some(&file);
            let open = self.documents.get_untracked().into_iter().find(is_it);
            opened.push(match open {
                Some(document) => document,
                None if pair.link.read_value().is_some() => self.add_shared(&name, file),
                None => self.open_file(&name, file, &opened).await.document,
            });
        }
        let documents = <[Document; 2]>::try_from(opened).ok()?;
        pair.opened.set_value(Some((path, documents)));
        self.compare(documents.map(Some));
        Some(())
    }
}

impl FolderPair {
    fn new() -> Self {
        Self {
            connection: Connection::named("engine"),
            folders: RwSignal::new_local([None, None]),
            link: StoredValue::default(),
            done: RwSignal::default(),
            waiting: RwSignal::new_local(Vec::new()),
            is_running: RwSignal::default(),
            ignores_debug: StoredValue::default(),
            epoch: StoredValue::default(),
            opened: StoredValue::default(),
        }
    }

    pub(crate) fn folder(self, side: Side) -> Option<NamedFiles> {
        self.folders.read()[side as usize].clone()
    }

    pub(crate) fn name(self, side: Side) -> Option<String> {
        Some(self.folders.read()[side as usize].as_ref()?.name.clone())
    }

    /// How many pairs are still to be compared.
    pub(crate) fn waiting_count(self) -> usize {
        self.waiting.read().len()
    }

    pub(crate) fn set(self, side: Side, folder: Option<NamedFiles>) {
        self.forget_outcomes();
        self.folders.write()[side as usize] = folder;
    }

    pub(crate) fn swap(self) {
        self.forget_outcomes();
        self.folders.write().reverse();
    }

    fn forget_outcomes(self) {
        self.stop();
        self.link.set_value(None);
        self.opened.set_value(None);
        self.ignores_debug.set_value(None);
    }

    /// Compares all pairs, unless these folders have been started on with this setting. It tracks the folders.
    pub(crate) fn start(self, ignore_debug: bool) {
        let folders = self.folders.get();
        if self.ignores_debug.write_value().replace(ignore_debug) == Some(ignore_debug) {
            return;
        }
        self.stop();
        let mut paths = BTreeMap::<_, [Option<_>; 2]>::new();
        for (index, folder) in folders.into_iter().enumerate() {
            for (path, file) in folder.unwrap_or_default().files {
                paths.entry(path).or_default()[index] = Some(file);
            }
        }
        let (mut done, mut waiting) = (Vec::new(), Vec::new());
        for (path, files) in paths.into_iter().rev() {
            let outcome = match files {
                [Some(old), Some(new)] => {
                    waiting.push((path, [old, new]));
                    continue;
                }
                [Some(_), None] => Outcome::OnlyIn(Side::Old),
                [None, _] => Outcome::OnlyIn(Side::New),
            };
            done.push(PairedFile { path, outcome });
        }
        self.done.set(done);
        self.waiting.set(waiting);
        self.resume();
    }

    /// Ends the worker, which also frees its memory, and keeps what is done.
    pub(crate) fn stop(self) {
        self.epoch.update_value(|it| *it += 1);
        self.connection.reset();
        self.is_running.set(false);
    }

    /// Goes on with the pairs that wait.
    pub(crate) fn resume(self) {
        let epoch = self.epoch.get_value();
        self.is_running.set(true);
        spawn_local(async move {
            while let Some((path, files)) = self.waiting.with_untracked(|it| it.last().cloned()) {
                let compared = self.compare(files).await;
                if self.epoch.get_value() != epoch {
                    return;
                }
                let outcome = compared.unwrap_or_else(|reason| {
                    // Otherwise the next worker would reopen the file that crashed this one.
                    self.connection.reset();
                    Outcome::Failed(reason)
                });
                self.waiting.write().pop();
                self.done.write().push(PairedFile { path, outcome });
            }
            self.stop();
        });
    }

    /// The number of each module in the worker is its side.
    async fn compare(self, files: [Option<File>; 2]) -> Result<Outcome, String> {
        let mut damage = Vec::new();
        for (side, file) in Side::BOTH.into_iter().zip(files) {
            let about = |reason: &str| format!("the {} file: {reason}", side.key());
            let file = file.ok_or_else(|| about("the browser could not open it"))?;
            let module = side as u32;
            let opened = self.connection.answer(Open { module }, Some(file.into()));
            let opened = opened.await.map_err(|reason| about(&reason))?;
            let mut found = opened.diagnostics.into_iter();
            let error = found.find(|it| it.severity == Severity::Error);
            let error = error.map(|it| about(&it.message));
            if opened.summary.is_none() {
                return Err(error.unwrap_or_else(|| about("it is not a module")));
            }
            damage.extend(error);
        }
        let pair = Pair {
            old: Side::Old as u32,
            new: Side::New as u32,
            ignore_debug: self.ignores_debug.get_value() == Some(true),
        };
        let mut compared = self.connection.answer(Compare { pair }, None).await?;
        for module in [pair.old, pair.new] {
            self.connection.ask(Close { module }, None, |_| {});
        }
        compared.changes.truncate(1);
        compared.changes.shrink_to_fit();
        compared.size = Default::default();
        Ok(Outcome::Compared(compared.into(), damage))
    }
}
