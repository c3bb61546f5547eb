//! The visitor's files: a shader for the editor, and the files that it includes.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::intrinsics::{Include, STAGES};
use spvlens_protocol::record;
use web_sys::FileList;

use super::settings::STAGE;
use crate::components::{files_in, text_of};
use crate::route::Tool;
use crate::router::Router;

/// They last while other tools are shown.
#[derive(Clone, Copy)]
pub(crate) struct Sources {
    router: Router,
    pub(crate) includes: RwSignal<Vec<Include>>,
    /// Why a file was not read.
    failure: RwSignal<Option<String>>,
}

impl Sources {
    pub(crate) fn new(router: Router) -> Self {
        Self {
            router,
            includes: RwSignal::default(),
            failure: RwSignal::default(),
        }
    }

    /// The shader is the first file that neither another nor the editor includes.
    pub(crate) fn open(self, files: &FileList) {
        self.read(files, move |files| {
            let text = self.router.text(Tool::Intrinsics).get_untracked();
            let texts = || files.iter().map(|file| &file.text).chain([&text]);
            let is_included = |file: &Include| {
                let mut lines = texts()
                    .flat_map(|text| text.lines())
                    .filter(|line| line.contains("include"));
                lines.any(|line| {
                    line.split(['"', '<', '>', '/'])
                        .any(|part| part == file.name)
                })
            };
            let Some(shader) = files
                .iter()
                .position(|file| !is_included(file))
                .map(|index| files.remove(index))
            else {
                return;
            };
            let mut suffixes = shader.name.rsplit('.').take(2).map(str::to_lowercase);
            let stage = suffixes.find(|suffix| STAGES.iter().any(|stage| stage.0 == suffix));
            self.router.go(Tool::Intrinsics, shader.text);
            self.router.adjust(Tool::Intrinsics, |it| {
                it.set(STAGE, &stage.unwrap_or_default())
            });
        });
    }

    pub(super) fn include(self, files: &FileList) {
        self.read(files, |_| {});
    }

    /// What `take` leaves of the files becomes includes.
    fn read(self, files: &FileList, take: impl FnOnce(&mut Vec<Include>) + 'static) {
        let files = files_in(files);
        self.failure.set(None);
        spawn_local(async move {
            let mut read = Vec::new();
            for file in files {
                match text_of(&file).await {
                    Ok(text) => read.push(record!(Include {
                        name: file.name(),
                        text
                    })),
                    Err(cause) => self.failure.set(Some(format!("{} {cause}", file.name()))),
                }
            }
            take(&mut read);
            self.includes.update(|includes| {
                includes.retain(|old| read.iter().all(|new| new.name != old.name));
                includes.extend(read);
            });
        });
    }

    pub(super) fn chips(self) -> Vec<AnyView> {
        let chip = |include: &Include| {
            let (name, label) = (include.name.clone(), format!("Remove {}", include.name));
            let remove = move |_| self.includes.write().retain(|other| other.name != name);
            view! { <button class="button small" aria-label=label on:click=remove><code>{include.name.clone()}</code> " ×"</button> }.into_any()
        };
        self.includes.read().iter().map(chip).collect()
    }

    pub(super) fn failure(self) -> Option<AnyView> {
        let text = self.failure.get()?;
        let view = view! { <p class="finding error" role="alert"><span class="severity">"Error"</span> " " <span class="prose">{text}</span></p> };
        Some(view.into_any())
    }
}
