//! The open files, and the reader's place in the one that is shown. They last while other tools are shown.

use std::sync::Arc;

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::{Open, Opened};
use wasm_bindgen::JsCast;
use web_sys::{Element, File, FileList, MouseEvent};

use super::examples;
use crate::components::{ScrollPosition, files_in};
use crate::engine::Connection;
use crate::route::Tool;
use crate::router::Router;

/// The setting that holds the number of an instruction, from 1.
const AT: &str = "at";

#[derive(Clone)]
pub(super) enum Stage {
    Closed,
    Loading,
    /// The engine has answered, perhaps that the file is no module.
    Open(Arc<Opened>),
    /// The engine did not answer.
    Failed(String),
}

/// Where a module comes from.
#[derive(Clone, PartialEq)]
enum Source {
    File(File),
    Example(String),
}

#[derive(Clone, Copy)]
pub(crate) struct Session {
    /// The worker that holds the open file, as module 0.
    pub(super) connection: Connection,
    pub(super) stage: RwSignal<Stage>,
    pub(super) raw_ids: RwSignal<bool>,
    pub(super) selected: RwSignal<Option<u32>>,
    pub(super) scroll: ScrollPosition,
    /// What is shown: the example that the address names, or else the visitor's file.
    source: StoredValue<Option<Source>, LocalStorage>,
    /// It is kept while an example is shown, so that Back and Forward return to it.
    own_file: RwSignal<Option<File>, LocalStorage>,
    /// All that the visitor has opened. Only the one that is shown is in the worker.
    pub(super) files: RwSignal<Vec<File>, LocalStorage>,
    pub(super) router: Router,
}

impl Session {
    pub(crate) fn new(router: Router) -> Self {
        let session = Self {
            connection: Connection::new(),
            stage: RwSignal::new(Stage::Closed),
            raw_ids: RwSignal::default(),
            selected: RwSignal::default(),
            scroll: ScrollPosition::default(),
            source: StoredValue::new_local(None),
            own_file: RwSignal::new_local(None),
            files: RwSignal::new_local(Vec::new()),
            router,
        };
        Effect::new(move || {
            let source = match router.text(Tool::Inspect).get() {
                name if name.is_empty() => session.own_file.get().map(Source::File),
                name => Some(Source::Example(name)),
            };
            if source != session.source.get_value() {
                session.source.set_value(source);
                session.load();
            }
        });
        session
    }

    /// The name of the file.
    pub(super) fn name(self) -> String {
        match self.source.get_value() {
            Some(Source::File(file)) => file.name(),
            Some(Source::Example(name)) => name,
            None => String::new(),
        }
    }

    /// The visitor's file, if that is what is shown.
    pub(super) fn file(self) -> Option<File> {
        match self.source.get_value()? {
            Source::File(file) => Some(file),
            Source::Example(_) => None,
        }
    }

    /// Adds `files` to the open ones, and shows the first.
    pub(crate) fn open_files(self, files: &FileList) {
        self.open(files_in(files));
    }

    /// Opens `text` as a file of that name.
    pub(super) fn open_text(self, name: &str, text: &str) {
        self.open(Vec::from_iter(File::new_with_str_sequence(
            &Array::of1(&text.into()),
            name,
        )));
    }

    /// A file that is opened again, perhaps after a change, takes the place of its namesake.
    fn open(self, new: Vec<File>) {
        let Some(first) = new.first().cloned() else {
            return;
        };
        self.files.update(|files| {
            files.retain(|old| new.iter().all(|it| it.name() != old.name()));
            files.extend(new);
        });
        self.show(Some(first));
    }

    pub(super) fn show(self, file: Option<File>) {
        self.own_file.set(file);
        self.router.go(Tool::Inspect, String::new());
        self.router.adjust(Tool::Inspect, |it| it.set(AT, ""));
    }

    /// Closes what is shown, or cancels reading it. The latest other file takes its place.
    pub(super) fn close(self) {
        let shown = self.file();
        self.files
            .write()
            .retain(|file| Some(file) != shown.as_ref());
        self.show(self.files.read_untracked().last().cloned());
    }

    /// Selects `row` and brings it to the top of the listing, unless it is in view.
    pub(super) fn go_to(self, row: u32) {
        self.scroll.focus();
        self.select(row);
    }

    /// The same, leaving the focus where it is.
    pub(super) fn select(self, row: u32) {
        self.selected.set(Some(row));
        if untrack(|| self.scroll.visible().contains(&row)) {
            self.scroll.reveal(row);
        } else {
            self.scroll.jump(row);
        }
    }

    /// Goes to `row` as a step in the history, so that Back returns to the row that is selected.
    pub(super) fn jump(self, row: u32) {
        let here = self
            .selected
            .get_untracked()
            .unwrap_or_else(|| untrack(|| self.scroll.visible().start));
        self.router
            .adjust(Tool::Inspect, |it| it.set(AT, &(here + 1).to_string()));
        self.router
            .advance(Tool::Inspect, |it| it.set(AT, &(row + 1).to_string()));
        self.go_to(row);
    }

    /// Keeps the selection with the address, for as long as a module of so many rows is shown.
    pub(super) fn follow_address(self, rows: u32) {
        Effect::new(move |previous: Option<()>| {
            let settings = self.router.settings(Tool::Inspect).get();
            let row = settings
                .get(AT)
                .and_then(|number| number.parse::<u32>().ok()?.checked_sub(1));
            // On a return from another tool, the selection is newer than the address.
            let selected = self.selected.get_untracked();
            if let Some(row) = row.filter(|&row| {
                row < rows && selected != Some(row) && (previous.is_some() || selected.is_none())
            }) {
                self.go_to(row);
            }
        });
    }

    /// Goes to the definition, if the click was on an id.
    pub(super) fn follow_id(self, event: &MouseEvent) {
        let target = event
            .target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        if let Some(row) = target.and_then(|target| target.get_attribute("data-row")?.parse().ok())
        {
            event.prevent_default();
            self.jump(row);
        }
    }

    /// Reads the current source afresh.
    pub(super) fn load(self) {
        let Some(source) = self.source.get_value() else {
            self.connection.reset();
            return self.stage.set(Stage::Closed);
        };
        // An earlier file may still be loading, and nothing but ending the worker stops that.
        if self.connection.is_busy() {
            self.connection.reset();
        }
        self.selected.set(None);
        self.scroll.jump(0);
        self.stage.set(Stage::Loading);
        spawn_local(async move {
            let file = match &source {
                Source::File(file) => Ok(file.clone().into()),
                Source::Example(name) => examples::fetch(name).await,
            };
            if self.source.get_value() != Some(source) {
                return;
            }
            match file {
                Ok(file) => self
                    .connection
                    .ask(Open::default(), Some(&file), move |answer| {
                        self.stage.set(
                            answer.map_or_else(Stage::Failed, |opened| Stage::Open(opened.into())),
                        );
                    }),
                Err(reason) => self.stage.set(Stage::Failed(reason)),
            }
        });
    }
}
