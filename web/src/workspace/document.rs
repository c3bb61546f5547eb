//! A module in the workspace: its content, what the engine said of it, and the reader's place in it.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Severity;
use spvlens_protocol::inspect::{Look, Opened};

use super::containers::Container;
use super::disk::DiskFile;
use super::view_state::ViewState;
use super::{Content, ENVIRONMENT, Input, Origin, Workspace, fetch_example};
use crate::chunks;
use crate::engine::Connection;
use crate::route::{FILE, Settings, Tool};

#[derive(Clone)]
pub(crate) enum LoadState {
    /// The worker does not hold this content.
    Unread,
    Reading,
    /// The engine has answered, perhaps that the file is no module.
    Read(Arc<Opened>),
    /// The engine did not answer.
    Failed(String),
}

/// How far the search for modules within a content has got. One that opens cleanly is not searched.
#[derive(Clone)]
pub(crate) enum Search {
    NotStarted,
    /// The code for it is being downloaded.
    Loading,
    /// With the id of the request.
    Running(u32),
    /// The content is no container.
    Ended,
    /// It had one module, of this name, which is the content now.
    Inner(String),
    Found(Rc<Container>),
}

#[derive(Clone, Copy)]
pub(crate) struct Document(&'static State);

pub(crate) struct State {
    pub(crate) workspace: Workspace,
    /// Its id is also the module's number in the worker.
    pub(crate) input: &'static Input,
    /// Its name, numbered if another has that too.
    pub(crate) label: String,
    pub(crate) load_state: RwSignal<LoadState>,
    pub(crate) search: RwSignal<Search, LocalStorage>,
    /// Whether the file that it was found within has been read again, and has it no longer.
    pub(crate) is_outdated: RwSignal<bool>,
    pub(crate) view: ViewState,
    /// The file on disk that the content was read from.
    pub(super) disk_file: StoredValue<Option<DiskFile>, LocalStorage>,
    /// The id of the latest edit that was made from it.
    pub(super) edit_id: RwSignal<Option<u32>>,
    /// Of an edit: whether anything has been typed into it.
    pub(super) is_changed: RwSignal<bool>,
    /// Of an edit: whether it was last seen in the editor, and not in the inspector.
    pub(super) is_in_editor: StoredValue<bool>,
}

impl Deref for Document {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Document {
    pub(super) fn new(workspace: Workspace, input: &'static Input, label: String) -> Self {
        Self(Box::leak(Box::new(State {
            workspace,
            input,
            label,
            load_state: RwSignal::new(LoadState::Unread),
            search: RwSignal::new_local(Search::NotStarted),
            is_outdated: RwSignal::default(),
            view: ViewState::default(),
            disk_file: StoredValue::new_local(None),
            edit_id: RwSignal::default(),
            is_changed: RwSignal::default(),
            is_in_editor: StoredValue::default(),
        })))
    }

    /// The number by which requests name its module.
    pub(crate) fn number(self) -> u32 {
        self.input.id
    }

    pub(crate) fn connection(self) -> Connection {
        self.workspace.connection()
    }

    /// How the reader likes its instructions written.
    pub(crate) fn look(self) -> Look {
        self.workspace.switches.look()
    }

    /// What the engine said of it, if it is a module and the worker holds it.
    pub(crate) fn opened(self) -> Option<Arc<Opened>> {
        match self.load_state.get() {
            LoadState::Read(opened) if opened.summary.is_some() => Some(opened),
            _ => None,
        }
    }

    /// Whether it is no module itself, and a list of those within it stands in its place.
    pub(crate) fn is_container(self) -> bool {
        matches!(*self.search.read(), Search::Found(_))
    }

    /// The gravest finding at a byte or a row that `is_there` accepts.
    pub(crate) fn fault(
        self,
        is_there: &dyn Fn(u32, Option<u32>) -> bool,
    ) -> Option<(&'static str, String)> {
        let opened = untrack(|| self.opened())?;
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

    /// The name of a file that is saved from it, without an ending: `blur.comp.edited` for `blur.comp.spv (edited)`.
    pub(crate) fn file_stem(self) -> String {
        let mut name = self.label.rsplit('/').next().unwrap_or_default();
        let mut remarks = Vec::new();
        while let Some((rest, remark)) = name.strip_suffix(')').and_then(|it| it.rsplit_once(" ("))
        {
            remarks.insert(0, remark);
            name = rest;
        }
        let name = name.trim_end_matches(".gz");
        remarks.insert(0, name.rsplit_once('.').map_or(name, |it| it.0));
        remarks.join(".")
    }

    /// Shows it in the inspector where it was left, as a step in the history.
    pub(crate) fn show(self) {
        let (settings, example) = untrack(|| self.address());
        self.workspace
            .router
            .visit(Tool::Inspect, settings, example);
    }

    /// Shows an edit in the editor, as a step in the history.
    pub(crate) fn show_in_editor(self) {
        let router = self.workspace.router;
        let text = router.text(Tool::Assemble).get_untracked();
        router.visit(Tool::Assemble, self.editor_settings(), text);
    }

    /// The settings of the editor's address for an edit.
    pub(super) fn editor_settings(self) -> Settings {
        let mut settings = self.id_setting();
        settings.set(ENVIRONMENT, &untrack(|| self.setting(ENVIRONMENT)));
        settings
    }

    /// Shows it in whichever of the two it was last seen in.
    pub(crate) fn resume(self) {
        match self.is_in_editor.get_value() {
            true => self.show_in_editor(),
            false => self.show(),
        }
    }

    /// Reads it afresh, after a failure.
    pub(crate) fn retry(self) {
        let has_content = !matches!(*self.input.content.read_untracked(), Content::Failed(_));
        match self.input.origin {
            _ if has_content => self.load_state.set(LoadState::Unread),
            Origin::Example => self.fetch(),
            _ => self.input.restore(self.workspace.text_worker),
        }
    }

    /// The open edit of it that has been typed into.
    pub(crate) fn changed_edit(self) -> Option<Self> {
        self.latest_edit()
            .filter(|edit| edit.is_changed.get() && !edit.input.is_absent())
    }

    /// Shows `text` in the editor, in a tab that is named after this one. No typed text is replaced.
    pub(crate) fn start_edit(self, text: &str) {
        let workspace = self.workspace;
        let untouched = untrack(|| self.latest_edit().filter(|edit| !edit.is_changed.get()));
        let edit = untouched
            .unwrap_or_else(|| workspace.add(&format!("{} (edited)", self.label), Origin::Edit));
        self.edit_id.set(Some(edit.input.id));
        edit.set(ENVIRONMENT, &untrack(|| self.setting(ENVIRONMENT)));
        edit.set_content(Content::Text(text.into()));
        workspace.store_content(edit);
        edit.show_in_editor();
    }

    /// Takes the text of an edit as it is typed.
    pub(crate) fn set_typed_text(self, text: &str) {
        self.set_content(Content::Text(text.into()));
        self.is_changed.set(true);
        self.workspace.store_at_pause(self);
    }

    fn latest_edit(self) -> Option<Self> {
        self.workspace.find(&self.edit_id.get()?.to_string())
    }

    pub(super) fn set_content(self, content: Content) {
        self.view.show_all();
        self.view.source_file.set(0);
        self.view.code_page.set(0);
        self.forget_search();
        self.input.content.set(content);
        self.load_state.set(LoadState::Unread);
    }

    /// Looks for modules within its content, unless that has been done. Gives whether it started.
    pub(super) fn start_search(self) -> bool {
        let is_due = matches!(*self.search.read_untracked(), Search::NotStarted)
            && self.input.origin != Origin::Edit;
        if is_due {
            self.search.set(Search::Loading);
            spawn_local(async move {
                match chunks::searching().await {
                    Ok(search) => (search.document)(self),
                    Err(_) => self.end_search(Some(chunks::NOT_LOADED.to_owned())),
                }
            });
        }
        is_due
    }

    /// Ends a search that found no container, or that failed.
    pub(super) fn end_search(self, failure: Option<String>) {
        self.search.set(if failure.is_some() {
            Search::NotStarted
        } else {
            Search::Ended
        });
        match (failure, self.load_state.get_untracked()) {
            (Some(reason), _) if untrack(|| self.opened()).is_none() => {
                self.load_state.set(LoadState::Failed(reason))
            }
            (None, LoadState::Reading) => self.load_state.set(LoadState::Unread),
            _ => {}
        }
    }

    /// Cancels its search, or frees what that found.
    pub(super) fn forget_search(self) {
        let search = self.search.get_untracked();
        if matches!(search, Search::NotStarted) {
            return;
        }
        self.search.set(Search::NotStarted);
        self.load_state.set(LoadState::Unread);
        if let Search::Running(request) = search {
            self.workspace.searcher.cancel(request);
        }
    }

    pub(super) fn fetch(self) {
        self.set_content(Content::Awaited);
        spawn_local(async move {
            let file = fetch_example(&self.input.name).await;
            self.set_content(file.map_or_else(Content::Failed, Content::File));
        });
    }

    pub(crate) fn has_id(self, id: &str) -> bool {
        id.parse() == Ok(self.input.id)
    }

    /// The setting that names it in an address.
    pub(crate) fn id_setting(self) -> Settings {
        let mut settings = Settings::default();
        settings.set(FILE, &self.input.id.to_string());
        settings
    }

    /// Whether the address of `tool` names it, as that is or was when the tool was left.
    pub(super) fn is_named_by(self, tool: Tool) -> bool {
        let router = self.workspace.router;
        let example = router.text(Tool::Inspect).read_untracked();
        if tool == Tool::Inspect && !example.is_empty() {
            return self.input.origin == Origin::Example && self.input.name == *example;
        }
        let settings = router.settings(tool).read_untracked();
        settings.get(FILE).is_some_and(|id| self.has_id(id))
            && (tool == Tool::Inspect || self.input.origin == Origin::Edit)
    }
}
