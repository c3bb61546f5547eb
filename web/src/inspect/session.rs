//! The open files, and the reader's place in the one that is shown. They last while other tools are shown.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Severity;
use spvlens_protocol::inspect::{Open, Opened, SourcePlace};
use web_sys::File;

use super::examples;
use super::folds::Folds;
use super::needs::{Profiles, Project};
use super::switches::Switches;
use super::tabs::Tabs;
use crate::components::ScrollPosition;
use crate::engine::Connection;
use crate::route::Tool;
use crate::router::Router;

/// After a smaller file, the next reuses the worker and the memory that it has.
const MAX_LINGERING_BYTES: u32 = 4 << 20;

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
    /// The worker that lays out graphs.
    pub(super) layout: Connection,
    /// The worker of the text tools, for what needs no open module.
    pub(super) helper: Connection,
    /// Whether the modules from before a reload have been asked for.
    pub(super) has_recalled: StoredValue<bool>,
    pub(super) switches: Switches,
    pub(super) selected: RwSignal<Option<u32>>,
    /// The other end of the selection, if that is several rows.
    pub(super) anchor: RwSignal<Option<u32>>,
    pub(super) folds: RwSignal<Folds>,
    /// The line that the Source view marks.
    pub(super) source_line: RwSignal<Option<SourcePlace>>,
    pub(super) scroll: ScrollPosition,
    /// What is shown: the example that the address names, or else the visitor's file.
    source: StoredValue<Option<Source>, LocalStorage>,
    pub(super) tabs: Tabs,
    pub(super) profiles: Profiles,
    pub(super) project: Project,
    /// Whether the view beside the listing has the whole width.
    pub(super) is_wide: RwSignal<bool>,
    pub(super) router: Router,
}

impl Session {
    pub(crate) fn new(router: Router) -> Self {
        let session = Self {
            connection: Connection::named("engine"),
            stage: RwSignal::new(Stage::Closed),
            layout: Connection::named("layout"),
            helper: expect_context(),
            has_recalled: StoredValue::new(false),
            switches: Switches::stored(),
            anchor: RwSignal::default(),
            folds: RwSignal::default(),
            source_line: RwSignal::default(),
            selected: RwSignal::default(),
            scroll: ScrollPosition::default(),
            source: StoredValue::new_local(None),
            tabs: Tabs::new(),
            profiles: Profiles::default(),
            project: Project::new(),
            is_wide: RwSignal::default(),
            router,
        };
        Effect::new(move || {
            let source = match router.text(Tool::Inspect).get() {
                name if name.is_empty() => session.own_file().map(Source::File),
                name => Some(Source::Example(name)),
            };
            if source != session.source.get_value() {
                session.source.set_value(source);
                session.load();
            }
        });
        session
    }

    /// The gravest finding at a byte or a row that `is_there` accepts.
    pub(super) fn fault(
        self,
        is_there: &dyn Fn(u32, Option<u32>) -> bool,
    ) -> Option<(&'static str, String)> {
        let opened = self.opened()?;
        let there = opened
            .diagnostics
            .iter()
            .filter(|it| it.offset.is_some_and(|offset| is_there(offset, it.row)));
        let found = there.max_by_key(|it| it.severity)?;
        match found.severity {
            Severity::Error => Some(("error", found.message.clone())),
            Severity::Warning => Some(("warning", found.message.clone())),
            Severity::Note => None,
        }
    }

    /// What the engine said of the file, once it has.
    pub(super) fn opened(self) -> Option<Arc<Opened>> {
        match self.stage.get_untracked() {
            Stage::Open(opened) => Some(opened),
            _ => None,
        }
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

    /// Reads the current source afresh.
    pub(super) fn load(self) {
        let Some(source) = self.source.get_value() else {
            self.connection.reset();
            return self.stage.set(Stage::Closed);
        };
        // Nothing but ending the worker stops an earlier file's work, or gives its memory back.
        let was_large = self
            .opened()
            .and_then(|it| Some(it.summary.as_ref()?.bytes))
            > Some(MAX_LINGERING_BYTES);
        if self.connection.is_busy() || was_large {
            self.connection.reset();
        }
        self.selected.set(None);
        self.anchor.set(None);
        self.folds.set(Folds::default());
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
                Ok(file) => {
                    let then = move |answer| self.take_answer(answer);
                    self.connection.ask(Open::default(), Some(&file), then);
                }
                Err(reason) => self.stage.set(Stage::Failed(reason)),
            }
        });
    }

    fn take_answer(self, answer: Result<Opened, String>) {
        // What was no module may have taken much memory to find that out.
        if answer.as_ref().is_ok_and(|it| it.summary.is_none()) {
            self.connection.reset();
        }
        self.stage
            .set(answer.map_or_else(Stage::Failed, |it| Stage::Open(it.into())));
    }
}
