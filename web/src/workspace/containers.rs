//! Finding the modules within a file. Opening a plain module needs none of this, so it is a chunk of its own.

use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use serde::Deserialize;
use spvlens_protocol::extract::{Extract, ExtractedModule};
use spvlens_protocol::{Diagnostic, Severity};
use wasm_bindgen::JsValue;
use web_sys::{File, FilePropertyBag};

use super::document::Search;
use super::{Content, Document, LoadState, NamedFiles, Origin, Project, project};
use crate::engine::{Connection, Message, Question};

/// A worker that has searched more than this is ended, which gives its memory back.
const MAX_KEPT_BYTES: f64 = (16 << 20) as f64;

/// The ways into this chunk.
#[derive(Clone, Copy)]
pub(crate) struct Searching {
    pub(super) document: fn(Document),
    pub(super) project_file: fn(Project, u32),
}

pub(crate) const SEARCHING: Searching = Searching {
    document: search_document,
    project_file: project::search_next,
};

/// The engine's `Extracted`, with its bytes left in JavaScript's memory.
#[derive(Deserialize)]
pub(crate) struct Container {
    pub(crate) modules: Vec<ExtractedModule>,
    pub(super) is_container: bool,
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    /// Where each module's file starts in the bytes.
    #[serde(skip)]
    starts: Vec<u32>,
    /// The date of the file that was searched.
    #[serde(skip)]
    date: f64,
}

struct FindModules(Extract);

impl Question for FindModules {
    type Answer = Container;

    fn message(self) -> Result<Message, JsValue> {
        self.0.message()
    }
}

impl Container {
    /// Searches `file`, and gives the request's id.
    pub(super) fn search(
        connection: Connection,
        file: &File,
        may_be_anything: bool,
        then: impl FnOnce(Result<Self, String>) + 'static,
    ) -> u32 {
        let request = FindModules(Extract {
            may_be_anything,
            only_containers: true,
        });
        let (size, date) = (file.size(), file.last_modified());
        connection.ask(request, Some(file), move |answer| {
            connection.progress().set(0.0);
            if answer
                .as_ref()
                .is_ok_and(|it| size.max(it.bytes.length().into()) > MAX_KEPT_BYTES)
            {
                connection.restart();
            }
            then(answer.map(|found| {
                let sizes = found.modules.iter().map(|it| it.file_size);
                let starts = sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
                Self {
                    starts: starts.collect(),
                    date,
                    ..found
                }
            }));
        })
    }

    /// The module at `index` as a file of its own. It has the container's date, by which a new version is told.
    pub(crate) fn file(&self, index: usize) -> Option<File> {
        let (module, start) = (self.modules.get(index)?, self.starts[index]);
        let (bytes, options) = (
            self.bytes.subarray(start, start + module.file_size),
            FilePropertyBag::new(),
        );
        options.set_last_modified(self.date);
        File::new_with_u8_array_sequence_and_options(&Array::of1(&bytes), &module.name, &options)
            .ok()
    }

    /// The most severe diagnostic that says that the list of modules may be incomplete.
    pub(crate) fn incomplete_reason(&self) -> Option<&Diagnostic> {
        let gaps = self
            .diagnostics
            .iter()
            .filter(|it| it.severity != Severity::Note);
        gaps.max_by_key(|it| it.severity)
    }

    /// Its modules as a folder, under the names that they have in any build.
    pub(crate) fn as_folder(&self, name: &str) -> NamedFiles {
        let files = self.modules.iter().enumerate();
        NamedFiles {
            name: name.to_owned(),
            files: files
                .map(|(index, it)| (it.stable_name.clone(), self.file(index)))
                .collect(),
        }
    }
}

fn search_document(document: Document) {
    let file = untrack(|| document.input.file());
    let (Some(file), Search::Loading) = (file, document.search.get_untracked()) else {
        return;
    };
    let searcher = document.workspace.searcher;
    let request = searcher.next_id();
    document.search.set(Search::Running(request));
    Container::search(searcher, &file, false, move |answer| {
        // It may have been closed, or have got another content.
        if matches!(document.search.get_untracked(), Search::Running(it) if it == request) {
            take_answer(document, answer);
        }
    });
}

/// Updates the open tabs of a file's modules, after a reload or a new build of the file.
fn refresh_tabs(document: Document, container: &Container) {
    let prefix = format!("{}/", document.label);
    let is_from_disk =
        |it: &Document| it.input.origin == Origin::Disk && document.input.origin == Origin::Disk;
    for tab in document
        .workspace
        .documents
        .get_untracked()
        .into_iter()
        .filter(is_from_disk)
    {
        let Some(name) = tab.input.name.strip_prefix(&prefix) else {
            continue;
        };
        let index = container.modules.iter().position(|it| it.name == name);
        let file = index.and_then(|it| container.file(it));
        tab.is_outdated.set(file.is_none());
        file.into_iter().for_each(|it| tab.take_inner_file(it));
    }
}

fn take_answer(document: Document, answer: Result<Container, String>) {
    if let Some(container) = answer.as_ref().ok().filter(|it| it.is_container) {
        refresh_tabs(document, container);
    }
    let container = match answer {
        Ok(container) if container.is_container => container,
        other => return document.end_search(other.err()),
    };
    if let ([only], [], Some(file)) = (
        &container.modules[..],
        &container.diagnostics[..],
        container.file(0),
    ) {
        document.set_content(Content::File(file));
        return document.search.set(Search::Inner(only.name.clone()));
    }
    document.search.set(Search::Found(Rc::new(container)));
    // What was read as one damaged module is of no more use.
    document.workspace.modules.release(document);
    document.load_state.set(LoadState::Read(Default::default()));
}

impl Document {
    /// The modules that were found in it, if it is a container. An archive is one even if it has none.
    pub(crate) fn container(self) -> Option<Rc<Container>> {
        match self.search.get() {
            Search::Found(container) => Some(container),
            _ => None,
        }
    }

    /// The tab for the module at `index` in this container.
    pub(crate) fn open_inner(self, index: usize) -> Option<Document> {
        let (workspace, container) = (self.workspace, untrack(|| self.container())?);
        let (name, file) = (
            format!("{}/{}", self.label, container.modules[index].name),
            container.file(index)?,
        );
        let is_from_disk = self.input.origin == Origin::Disk;
        let is_it = |it: &Document| {
            it.input.name == name && (it.input.origin == Origin::Disk) == is_from_disk
        };
        let open = workspace.documents.get_untracked().into_iter().rfind(is_it);
        if !is_from_disk {
            // Another text may have had this one's label before, and its modules are on no disk.
            let is_same = |it: &Document| {
                untrack(|| it.input.file())
                    .is_some_and(|it| it.last_modified() == file.last_modified())
            };
            return Some(
                open.filter(is_same)
                    .unwrap_or_else(|| workspace.add_shared(&name, file)),
            );
        }
        let inner = open.unwrap_or_else(|| workspace.add(&name, Origin::Disk));
        inner.take_inner_file(file);
        Some(inner)
    }
}
