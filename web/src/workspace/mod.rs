//! The workspace: the visitor's documents, profiles and project. They last while other tools are shown.
//!
//! The address says which document is shown, by an id that no other ever has. So showing one means
//! going to its address, and only [`Workspace::follow_address`] changes what is shown.

mod address;
mod compared;
mod containers;
mod disk;
mod document;
mod examples;
mod folder_pair;
mod folds;
mod input;
mod links;
mod modules;
mod panes;
mod profiles;
mod project;
mod row_filter;
mod stored;
mod switches;
mod view_state;

use std::ops::Deref;
use std::sync::OnceLock;

use leptos::prelude::*;

pub(crate) use self::address::{
    CODE, CURSOR, ENTRY_POINTS, ENVIRONMENT, LIMITS, NAMES, SPEC, WITH,
};
pub(crate) use self::compared::{AT, FOLDERS, Side};
pub(crate) use self::containers::{SEARCHING, Searching};
pub(crate) use self::disk::OpenedFile;
pub(crate) use self::document::{Document, LoadState, Search};
pub(crate) use self::examples::{
    CONTAINER_EXAMPLE, EXAMPLES, Example, INVALID_EXAMPLE, NO_SUCH_EXAMPLE, fetch_example,
};
pub(crate) use self::folder_pair::{FolderPair, NamedFiles, Outcome, PairedFile};
pub(crate) use self::folds::Folds;
pub(crate) use self::input::{Content, Input, Origin};
pub(crate) use self::links::SharedFile;
use self::modules::Modules;
pub(crate) use self::panes::{Pane, Panes, SHARES};
pub(crate) use self::profiles::Profiles;
pub(crate) use self::project::{Folder, LINK, Project};
use self::switches::Switches;
pub(crate) use self::view_state::View;
use crate::debounce::Debounce;
use crate::engine::Connection;
use crate::route::{FILE, Settings, Tool};
use crate::router::Router;

/// Back can return to so many closed documents.
const MAX_CLOSED: usize = 20;

/// So many documents beside the shown one, of at most this size, are searched for what a message names.
const MAX_EXPLAINED: (usize, f64) = (12, (1 << 20) as f64);

/// There is one, which lasts as long as the page.
#[derive(Clone, Copy)]
pub(crate) struct Workspace(&'static State);

pub(crate) struct State {
    pub(crate) router: Router,
    /// Owns the signals of documents, which outlive the view that opened them.
    owner: Owner,
    /// In the order of their tabs.
    pub(crate) documents: RwSignal<Vec<Document>>,
    closed: StoredValue<Vec<Document>>,
    /// The document that the inspector's address names.
    pub(crate) shown: RwSignal<Option<Document>>,
    /// The one that its editor's address names.
    pub(crate) edited: RwSignal<Option<Document>>,
    /// The last two that Compare showed. They stay in the worker while the inspector shows one.
    pub(crate) compared: RwSignal<Vec<Document>>,
    /// It is made on first use, which keeps its code out of the inspector's download.
    folder_pair: OnceLock<FolderPair>,
    /// Whether documents from an older format of storage are still being unpacked.
    pub(crate) is_migrating: RwSignal<bool>,
    /// How many boxes for a message are on the page.
    message_boxes: RwSignal<u32>,
    modules: Modules,
    /// The worker of the text tools, for what needs no open module.
    pub(crate) text_worker: Connection,
    /// The worker that validates a large module, and is ended after that.
    pub(crate) validator: Connection,
    /// The worker that decompiles all of a large module, likewise.
    pub(crate) decompiler: Connection,
    /// The worker that finds the modules within a file.
    pub(crate) searcher: Connection,
    /// The worker that lays out graphs.
    pub(crate) layout: Connection,
    pub(crate) switches: Switches,
    pub(crate) profiles: Profiles,
    own_project: Project,
    /// The project of the last link that held one.
    shared_project: Project,
    /// The labels of the documents that were last added to the visitor's project.
    labels_in_project: StoredValue<Vec<String>>,
    /// The edit with typing that is not stored yet. It is stored when `pause` ends.
    typed_into: StoredValue<Option<Document>>,
    pause: Debounce,
}

impl Deref for Workspace {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

impl Workspace {
    /// The workspace as it was before a reload.
    pub(crate) fn restore(router: Router, text_worker: Connection, owner: Owner) -> Self {
        let workspace = Self(Box::leak(Box::new(State {
            router,
            documents: RwSignal::default(),
            closed: StoredValue::default(),
            shown: RwSignal::default(),
            edited: RwSignal::default(),
            compared: RwSignal::default(),
            folder_pair: OnceLock::new(),
            is_migrating: RwSignal::default(),
            message_boxes: RwSignal::default(),
            modules: Modules::new(),
            text_worker,
            validator: Connection::named("engine"),
            decompiler: Connection::named("engine"),
            searcher: Connection::named("engine"),
            layout: Connection::named("layout"),
            switches: Switches::stored(),
            profiles: Profiles::restore(text_worker, owner.clone()),
            own_project: Project::own(),
            shared_project: Project::shared(),
            labels_in_project: StoredValue::default(),
            typed_into: StoredValue::default(),
            pause: Debounce::default(),
            owner,
        })));
        workspace.restore_documents();
        workspace.follow_address();
        Effect::new(move || {
            router.tool();
            router.text(Tool::Inspect).track();
            router.settings(Tool::Inspect).track();
            router.settings(Tool::Assemble).track();
            workspace.documents.track();
            untrack(|| workspace.follow_address());
        });
        Effect::new(move || {
            workspace
                .shown
                .get()
                .into_iter()
                .for_each(Document::publish_often)
        });
        Effect::new(move || workspace.modules.hold(&workspace.documents_in_use()));
        workspace
    }

    pub(crate) fn find(self, id: &str) -> Option<Document> {
        let documents = self.documents.read();
        documents.iter().copied().find(|it| it.has_id(id))
    }

    /// The document whose tab is the current one.
    pub(crate) fn current(self) -> Option<Document> {
        match self.router.tool()? {
            Tool::Assemble => self.edited.get(),
            _ => self.shown.get(),
        }
    }

    /// The worker that holds the documents' modules.
    pub(crate) fn connection(self) -> Connection {
        self.modules.connection
    }

    /// Opens a text that is on no disk, and stores it.
    pub(crate) fn add_text(self, name: &str, origin: Origin, text: &str) -> Document {
        let document = self.add(name, origin);
        document.set_content(Content::Text(text.into()));
        self.store_content(document);
        document
    }

    /// Moves the text that stands in the editor's address into an edit with a tab of its own.
    pub(crate) fn adopt_typed_text(self) -> Document {
        let text = self.router.text(Tool::Assemble).get_untracked();
        let edit = self.add("typed text", Origin::Edit);
        let settings = self.router.settings(Tool::Assemble).get_untracked();
        edit.set(ENVIRONMENT, settings.get(ENVIRONMENT).unwrap_or_default());
        edit.set_typed_text(&text);
        self.store_typed_text();
        self.router.edit(Tool::Assemble, String::new());
        self.router
            .replace(Tool::Assemble, edit.editor_settings(), String::new());
        edit
    }

    /// Gives a tab to a document that has no content yet. It starts in the view of the one that is shown.
    fn add(self, name: &str, origin: Origin) -> Document {
        let document = self.insert(self.new_id(), name, origin);
        if let Some(shown) = self.shown.get_untracked() {
            document.view.inherit(&shown.view);
        }
        self.store_list();
        document
    }

    fn insert(self, id: u32, name: &str, origin: Origin) -> Document {
        let others = self.documents.get_untracked();
        let label = numbered(name, &|label| others.iter().any(|it| it.label == label));
        self.insert_labelled(id, name, label, origin)
    }

    fn insert_labelled(self, id: u32, name: &str, label: String, origin: Origin) -> Document {
        let document = self
            .owner
            .with(|| Document::new(self, Input::new(id, name, origin), label));
        self.documents.write().push(document);
        if origin == Origin::Example {
            document.fetch();
        }
        document
    }

    /// Ids are random, because an address outlives a reload and may be copied to another tab.
    fn new_id(self) -> u32 {
        let (open, closed) = (self.documents.get_untracked(), self.closed.get_value());
        loop {
            let id = input::random_id();
            if open.iter().chain(&closed).all(|it| it.input.id != id) {
                return id;
            }
        }
    }

    /// Closes a document, or cancels reading it, and shows its neighbour unless Compare is shown. Back opens it again.
    pub(crate) fn close(self, document: Document) {
        let mut documents = self.documents.get_untracked();
        let Some(index) = documents.iter().position(|it| *it == document) else {
            return;
        };
        documents.remove(index);
        let neighbour = documents.get(index).or(documents.last()).copied();
        self.documents.set(documents);
        self.closed.update_value(|closed| {
            closed.push(document);
            if closed.len() > MAX_CLOSED {
                closed.remove(0).set_content(Content::NotStored);
            }
        });
        self.modules.release(document);
        if !matches!(*document.search.read_untracked(), Search::Inner(_)) {
            document.forget_search();
        }
        self.forget_content(document);

        match neighbour {
            _ if untrack(|| self.router.tool()) == Some(Tool::Compare) => self.router.add_step(),
            Some(neighbour) => neighbour.resume(),
            None => self
                .router
                .visit(Tool::Inspect, Settings::default(), String::new()),
        }
        // Returning to the inspector, to its editor or to Compare must not open it again.
        self.stop_comparing(document);
        if document.is_named_by(Tool::Inspect) {
            let (settings, example) = neighbour.map(Document::address).unwrap_or_default();
            self.router.prepare(Tool::Inspect, settings, example);
        }
        if document.is_named_by(Tool::Assemble) {
            self.router.adjust(Tool::Assemble, |it| it.set(FILE, ""));
        }
    }

    fn follow_address(self) {
        let current = untrack(|| self.router.tool());
        for (tool, signal) in [(Tool::Inspect, self.shown), (Tool::Assemble, self.edited)] {
            let is_current = current == Some(tool);
            let open = self.documents.get_untracked();
            let named = open.into_iter().find(|it| it.is_named_by(tool));
            let named = named.or_else(|| is_current.then(|| self.open_named(tool)).flatten());
            if let Some(document) = named.filter(|_| is_current) {
                document.is_in_editor.set_value(tool == Tool::Assemble);
            }
            if let Some(document) = named.filter(|_| tool == Tool::Inspect) {
                let mut settings = self.router.settings(tool).get_untracked();
                self.profiles.take_setting(&mut settings);
                document.take_address(settings);
            }
            if signal.get_untracked() != named {
                signal.set(named);
            }
        }
    }

    /// Opens the closed document or the example that the address of `tool` names.
    fn open_named(self, tool: Tool) -> Option<Document> {
        self.reopen(&|it| it.is_named_by(tool)).or_else(|| {
            let name = self.router.text(Tool::Inspect).get_untracked();
            (tool == Tool::Inspect && examples::is_example(&name))
                .then(|| self.add(&name, Origin::Example))
        })
    }

    /// Opens a closed document again.
    fn reopen(self, is_it: &dyn Fn(&Document) -> bool) -> Option<Document> {
        let index = self.closed.read_value().iter().position(is_it)?;
        let document = self.closed.write_value().remove(index);
        self.documents.write().push(document);
        self.store_content(document);
        Some(document)
    }

    /// Those beside the shown one that a pasted message may be about. They stay open in the worker
    /// for as long as the caller's view lives.
    pub(crate) fn hold_for_messages(self) -> Memo<Vec<Document>> {
        *self.message_boxes.write() += 1;
        on_cleanup(move || *self.message_boxes.write() -= 1);
        Memo::new(move |_| {
            Vec::from_iter(
                self.small_documents()
                    .into_iter()
                    .filter(|it| it.opened().is_some()),
            )
        })
    }

    /// The last few that were opened, of those that take no time to read.
    fn small_documents(self) -> Vec<Document> {
        let is_small = |it: &Document| {
            it.input
                .file()
                .is_some_and(|it| it.size() <= MAX_EXPLAINED.1)
        };
        let others = self
            .documents
            .get()
            .into_iter()
            .rev()
            .filter(|it| Some(*it) != self.shown.get());
        others.filter(is_small).take(MAX_EXPLAINED.0).collect()
    }

    /// The documents whose modules the worker must hold.
    fn documents_in_use(self) -> Vec<Document> {
        let is_typing = self.router.tool() == Some(Tool::Assemble);
        let edited = self.edited.get().filter(|_| is_typing);
        let shown = self.shown.get().filter(|it| Some(*it) != edited);
        let mut others = shown.map(Document::other_stages).unwrap_or_default();
        if self.message_boxes.get() > 0 {
            others.extend(
                self.small_documents()
                    .into_iter()
                    .filter(|it| Some(*it) != edited),
            );
        }
        let compared = self.compared.get().into_iter();
        others.extend(compared.filter(|it| Some(*it) != edited));
        shown.into_iter().chain(others).collect()
    }
}

/// `name`, with a number after it if it `is_taken`.
fn numbered(name: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    labels(name)
        .find(|label| !is_taken(label))
        .unwrap_or_default()
}

/// `name`, `name (2)`, and so on.
fn labels(name: &str) -> impl Iterator<Item = String> {
    let others = (2..).map(move |number: u32| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(others)
}
