//! Which project is shown, and the ways between it and the documents.

use leptos::prelude::*;

use super::{LINK, Project, is_within};
use crate::route::Tool;
use crate::workspace::{Document, Workspace};

impl Workspace {
    /// The project that the address names; none while that is a link that has not been unpacked.
    pub(crate) fn project(self) -> Option<Project> {
        match self.project_link() {
            None => Some(self.own_project),
            link => Some(self.shared_project).filter(|it| *it.link.read() == link),
        }
    }

    pub(crate) fn project_link(self) -> Option<String> {
        let settings = self.router.settings(Tool::Project).read();
        settings.get(LINK).map(str::to_owned)
    }

    /// The project that is shown, or else the visitor's own, which this goes to.
    pub(crate) fn show_project(self) -> Project {
        let is_shown = untrack(|| self.router.tool()) == Some(Tool::Project);
        untrack(|| self.project())
            .filter(|_| is_shown)
            .unwrap_or_else(|| {
                self.router
                    .visit(Tool::Project, Default::default(), String::new());
                self.own_project
            })
    }

    /// Empties the visitor's project, or leaves a shared one for it.
    pub(crate) fn clear_project(self) {
        match untrack(|| self.project_link()) {
            Some(_) => self
                .router
                .visit(Tool::Project, Default::default(), String::new()),
            None => self.own_project.clear(),
        }
    }

    /// The document for a row of a project.
    pub(crate) async fn open_from_project(self, project: Project, path: &str) -> Option<Document> {
        let mut documents = self.documents.get_untracked().into_iter();
        let is_own = project.link.read_untracked().is_none();
        if is_own
            && self
                .labels_in_project
                .read_value()
                .iter()
                .any(|it| it == path)
            && let Some(open) = documents.find(|it| it.label == path)
        {
            return Some(open);
        }
        let entries = project.entries.get_untracked();
        let entry = entries.into_iter().find(|it| it.path == path)?;
        let file = entry.file.or(entry.source.map(|it| it.1))?.file;
        if is_own {
            return Some(self.open_file(path, file, &[]).await.document);
        }
        let is_it = |it: &Document| untrack(|| it.input.file()).as_ref() == Some(&file);
        Some(
            documents
                .find(is_it)
                .unwrap_or_else(|| self.add_shared(path, file.clone())),
        )
    }

    /// Adds one document to the visitor's project, in the place of any file of its name.
    pub(crate) fn show_as_project(self, document: Document) {
        let project = self.show_project();
        project.remove_folder(&document.label);
        project.append(vec![(
            document.label.clone(),
            untrack(|| document.input.file()),
        )]);
    }

    /// Adds the open documents to the visitor's project, in the place of those that were added so before.
    pub(crate) fn show_documents_as_project(self) {
        let (all, project) = (self.documents.get_untracked(), self.show_project());
        // A container brings its modules along.
        let is_in_container = |it: &&Document| {
            all.iter()
                .any(|other| untrack(|| other.is_container()) && is_within(&it.label, &other.label))
        };
        let documents = Vec::from_iter(all.iter().filter(|it| !is_in_container(it)));
        let labels = Vec::from_iter(documents.iter().map(|it| it.label.clone()));
        let earlier = std::mem::replace(&mut *self.labels_in_project.write_value(), labels.clone());
        project.remove(&|path| earlier.iter().chain(&labels).any(|label| label == path));
        let files = documents.iter().map(|it| untrack(|| it.input.file()));
        project.append(labels.into_iter().zip(files).collect());
    }
}
