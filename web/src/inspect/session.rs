//! The open file and the reader's place in it. It lasts while other tools are shown.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::{Open, Opened};
use wasm_bindgen::JsCast;
use web_sys::{Blob, Element, FileList, MouseEvent};

use super::examples;
use crate::components::ScrollPosition;
use crate::engine::Connection;
use crate::route::{Router, Tool};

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
    File(Blob),
    Example(String),
}

#[derive(Clone, Copy)]
pub(crate) struct Session {
    /// The worker that holds the open file, as module 0.
    pub(super) connection: Connection,
    pub(super) stage: RwSignal<Stage>,
    pub(super) name: RwSignal<String>,
    /// How many more files came with the open one.
    pub(super) ignored_files: RwSignal<u32>,
    pub(super) raw_ids: RwSignal<bool>,
    pub(super) selected: RwSignal<Option<u32>>,
    pub(super) scroll: ScrollPosition,
    source: StoredValue<Option<Source>, LocalStorage>,
    router: Router,
}

impl Session {
    /// A session that opens whichever example the address names.
    pub(crate) fn new(router: Router) -> Self {
        let session = Self {
            connection: Connection::new(),
            stage: RwSignal::new(Stage::Closed),
            name: RwSignal::default(),
            ignored_files: RwSignal::default(),
            raw_ids: RwSignal::default(),
            selected: RwSignal::default(),
            scroll: ScrollPosition::default(),
            source: StoredValue::new_local(None),
            router,
        };
        let example = Memo::new(move |_| router.text(Tool::Inspect).get());
        Effect::new(move || {
            let name = example.get();
            if !name.is_empty() {
                session.open(name.clone(), Source::Example(name), 0);
            }
        });
        session
    }

    /// Opens the first of `files`, and shows the inspector.
    pub(super) fn open_files(self, files: &FileList) {
        if let Some(file) = files.get(0) {
            self.router.edit(Tool::Inspect, String::new());
            self.open(file.name(), Source::File(file.into()), files.length() - 1);
        }
    }

    pub(super) fn retry(self) {
        if let Some(source) = self.source.get_value() {
            self.open(
                self.name.get_untracked(),
                source,
                self.ignored_files.get_untracked(),
            );
        }
    }

    /// Closes the file, or cancels reading it.
    pub(super) fn close(self) {
        self.connection.reset();
        self.source.set_value(None);
        self.stage.set(Stage::Closed);
        self.router.edit(Tool::Inspect, String::new());
    }

    /// Selects `row` and brings it to the top of the listing, unless it is in view.
    pub(super) fn go_to(self, row: u32) {
        self.selected.set(Some(row));
        if untrack(|| self.scroll.visible().contains(&row)) {
            self.scroll.reveal(row);
        } else {
            self.scroll.jump(row);
        }
    }

    /// Goes to the definition, if the click was on an id.
    pub(super) fn follow_id(self, event: &MouseEvent) {
        let target = event
            .target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        if let Some(row) = target.and_then(|target| target.get_attribute("data-row")?.parse().ok())
        {
            event.prevent_default();
            self.go_to(row);
        }
    }

    fn open(self, name: String, source: Source, ignored_files: u32) {
        // An earlier file may still be loading, and nothing but ending the worker stops that.
        if self.connection.is_busy() {
            self.connection.reset();
        }
        self.name.set(name);
        self.ignored_files.set(ignored_files);
        self.selected.set(None);
        self.scroll.jump(0);
        self.stage.set(Stage::Loading);
        self.source.set_value(Some(source.clone()));
        spawn_local(async move {
            let file = match &source {
                Source::File(file) => Ok(file.clone()),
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
