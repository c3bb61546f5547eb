//! The workspace's side of shared links: what goes into one, and opening what came in one.

use leptos::prelude::*;
use spvlens_protocol::share::{Bundle, FileRole};
use web_sys::File;

use super::profiles::VULKAN;
use super::project::LINK;
use super::{Content, Document, FOLDERS, NamedFiles, Origin, Side, View, WITH, Workspace};
use crate::components::file_of;
use crate::route::{FILE, Settings, Tool};

/// A file that a view uses.
#[derive(Clone)]
pub(crate) struct SharedFile {
    pub(crate) role: FileRole,
    pub(crate) name: String,
    /// None if the page does not have it now.
    pub(crate) file: Option<File>,
}

impl Workspace {
    /// The files that `tool` shows. Removes from `settings` and `text` what is valid only in this browser.
    pub(crate) fn shared_files(
        self,
        tool: Tool,
        settings: &mut Settings,
        text: &mut String,
    ) -> Vec<SharedFile> {
        let of = |role, document: Document| SharedFile {
            role,
            name: document.input.name.clone(),
            file: document.input.file(),
        };
        let (mut files, mut has_requirements, mut uses_profiles) = (Vec::new(), false, false);
        match (tool, self.current()) {
            (Tool::Project, _) => {
                let project = self.project().map(|it| it.files()).unwrap_or_default();
                files.extend(project.into_iter().map(|(name, file)| SharedFile {
                    role: FileRole::Module,
                    name,
                    file: Some(file),
                }));
                (has_requirements, uses_profiles) = (!files.is_empty(), !files.is_empty());
            }
            (Tool::Assemble, Some(edit)) => {
                *text = edit.input.text().unwrap_or_default().to_string()
            }
            (Tool::Inspect, Some(document)) => {
                files.extend(
                    (document.input.origin != Origin::Example)
                        .then(|| of(FileRole::Module, document)),
                );
                files.extend(
                    document
                        .other_stages()
                        .into_iter()
                        .map(|it| of(FileRole::Stage, it)),
                );
                has_requirements = document.chosen_view() == View::Requirements;
                uses_profiles = has_requirements && document.view.uses_profiles.get_value();
            }
            _ => {}
        }
        // The ids of the other stages are this visitor's alone, and unpacking gives them others.
        if settings
            .get(WITH)
            .is_some_and(|it| it.contains(|it: char| it.is_ascii_digit()))
        {
            settings.set(WITH, "");
        }
        settings.set(FILE, "");
        settings.set(LINK, "");
        if has_requirements {
            settings.set(VULKAN, &self.profiles.vulkan.get().unwrap_or_default());
        }
        let profiles = self.profiles.files.get().into_iter();
        files.extend(
            profiles
                .filter(|it| uses_profiles && !it.is_absent())
                .map(|it| SharedFile {
                    role: FileRole::Profile,
                    name: it.name.clone(),
                    file: it.file(),
                }),
        );
        files
    }

    /// Opens the files of a link, and makes `settings` name them.
    pub(crate) fn open_shared(
        self,
        tool: Tool,
        settings: &mut Settings,
        bundle: &Bundle,
        packed: &str,
    ) {
        let of = |role: FileRole| bundle.files.iter().filter(move |it| it.role == role);
        for it in of(FileRole::Profile) {
            self.profiles
                .add(&it.name, &String::from_utf8_lossy(&it.bytes), Origin::Link);
        }
        if tool == Tool::Project {
            settings.set(LINK, packed);
            self.shared_project.link.set(Some(packed.to_owned()));
            self.shared_project.clear();
            let files =
                of(FileRole::Module).map(|it| (it.name.clone(), file_of(&it.name, &it.bytes)));
            return self.shared_project.append(files.collect());
        }
        for (role, key) in [(FileRole::Module, FILE), (FileRole::Stage, WITH)] {
            let files = of(role).filter_map(|it| file_of(&it.name, &it.bytes));
            let ids = Vec::from_iter(
                files.map(|it| self.add_shared(&it.name(), it).number().to_string()),
            );
            if !ids.is_empty() {
                settings.set(key, &ids.join(","));
            }
        }
    }

    /// The modules or the folders that Compare shows. Their ids leave `settings`, and an example's name stays.
    pub(crate) fn compared_files(self, settings: &mut Settings) -> Vec<SharedFile> {
        let mut files = Vec::new();
        for side in Side::BOTH {
            let mut add = |name, file| {
                let role = role_of(side);
                files.push(SharedFile { role, name, file })
            };
            if settings.get(FOLDERS).is_some() {
                let folder = self.folder_pair().folder(side).unwrap_or_default();
                for (path, file) in folder.files {
                    add(format!("{}/{path}", folder.name), file);
                }
            } else if let Some(document) = settings.get(side.key()).and_then(|id| self.find(id)) {
                add(document.input.name.clone(), document.input.file());
                settings.set(side.key(), "");
            }
        }
        settings.set(LINK, "");
        files
    }

    /// Opens the files of a link to Compare, and makes `settings` name them.
    pub(crate) fn open_compared(self, settings: &mut Settings, bundle: &Bundle, packed: &str) {
        let has_folders = settings.get(FOLDERS).is_some();
        for side in Side::BOTH {
            let mut folder = NamedFiles::default();
            for it in bundle.files.iter().filter(|it| it.role == role_of(side)) {
                let file = file_of(&it.name, &it.bytes);
                if has_folders {
                    let (name, path) = it.name.split_once('/').unwrap_or(("", &it.name));
                    folder.name = name.to_owned();
                    folder.files.push((path.to_owned(), file));
                } else if let Some(file) = file {
                    settings.set(side.key(), &self.add_shared(&it.name, file).key());
                }
            }
            if has_folders {
                let folder = Some(folder).filter(|it| !it.files.is_empty());
                self.folder_pair().set(side, folder);
            }
        }
        if has_folders {
            settings.set(LINK, packed);
            self.folder_pair().link.set_value(Some(packed.to_owned()));
        }
    }

    pub(super) fn add_shared(self, name: &str, file: File) -> Document {
        let document = self.add(name, Origin::Link);
        document.set_content(Content::File(file));
        self.store_content(document);
        document
    }
}

fn role_of(side: Side) -> FileRole {
    match side {
        Side::Old => FileRole::Old,
        Side::New => FileRole::New,
    }
}
