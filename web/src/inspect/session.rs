//! The open file and the reader's place in it. It lasts while other tools are shown.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::{Open, Opened};
use wasm_bindgen::JsCast;
use web_sys::{Element, File, FileList, MouseEvent};

use super::examples;
use crate::components::ScrollPosition;
use crate::engine::Connection;
use crate::route::Tool;
use crate::router::Router;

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
    /// The visitor's file, and how many more came with it.
    File(File, u32),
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
    own_file: RwSignal<Option<Source>, LocalStorage>,
    router: Router,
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
            router,
        };
        Effect::new(move || {
            let source = match router.text(Tool::Inspect).get() {
                name if name.is_empty() => session.own_file.get(),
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
            Some(Source::File(file, _)) => file.name(),
            Some(Source::Example(name)) => name,
            None => String::new(),
        }
    }

    /// How many more files came with the open one.
    pub(super) fn ignored_files(self) -> u32 {
        if let Some(Source::File(_, others)) = self.source.get_value() {
            others
        } else {
            0
        }
    }

    /// Opens the first of `files`, and shows the inspector.
    pub(crate) fn open_files(self, files: &FileList) {
        if let Some(file) = files.get(0) {
            self.own_file
                .set(Some(Source::File(file, files.length() - 1)));
            self.router.go(Tool::Inspect, String::new());
        }
    }

    /// Closes the file, or cancels reading it.
    pub(super) fn close(self) {
        self.own_file.set(None);
        self.router.go(Tool::Inspect, String::new());
    }

    /// Selects `row` and brings it to the top of the listing, unless it is in view.
    pub(super) fn go_to(self, row: u32) {
        self.selected.set(Some(row));
        self.scroll.focus();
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
                Source::File(file, _) => Ok(file.clone().into()),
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
