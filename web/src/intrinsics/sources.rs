//! The visitor's files: a shader for the editor, and the files that it includes.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::intrinsics::{Include, STAGES};
use web_sys::{File, FileList};

use super::settings::STAGE;
use crate::components::{files_in, text_of};
use crate::route::{Settings, Tool};
use crate::router::Router;
use crate::storage::Store;

/// Holds the includes that came in a link and so are on no disk, as `name=text&name=text`.
const SHARED_KEY: &str = "v2.includes";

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
        let include = |(name, text): (&str, &str)| Include {
            name: name.to_owned(),
            text: text.to_owned(),
        };
        Self {
            router,
            includes: RwSignal::new(stored().pairs().map(include).collect()),
            failure: RwSignal::default(),
        }
    }

    /// Takes the includes of a link.
    pub(crate) fn add_shared(self, includes: Vec<Include>) {
        self.add(includes.clone());
        let mut all = stored();
        includes.iter().for_each(|it| all.set(&it.name, &it.text));
        if !includes.is_empty() && !Store::Tab.set(SHARED_KEY, &all.write()) {
            let warning = "The included files will be lost on reload: the browser's storage is full or blocked.";
            self.failure.set(Some(warning.to_owned()));
        }
    }

    /// The includes that `shader` names, or that those name in turn.
    pub(crate) fn named_by(self, shader: &str) -> Vec<Include> {
        let (mut rest, mut named) = (self.includes.get_untracked(), Vec::<Include>::new());
        for index in 0.. {
            let text = match index {
                0 => shader,
                _ if index > named.len() => break,
                _ => &named[index - 1].text,
            };
            let found = Vec::from_iter(rest.extract_if(.., |it| is_named_in(text, it)));
            named.extend(found);
        }
        named
    }

    pub(super) fn open(self, files: &FileList) {
        self.open_files(files_in(files));
    }

    /// The shader is the first file that neither another nor the editor includes.
    pub(crate) fn open_files(self, files: Vec<File>) {
        self.read(files, move |files| {
            let text = self.router.text(Tool::Intrinsics).get_untracked();
            let texts = || files.iter().map(|file| &file.text).chain([&text]);
            let is_included = |file| texts().any(|text| is_named_in(text, file));
            let Some(shader) = files
                .iter()
                .position(|file| !is_included(file))
                .map(|index| files.remove(index))
            else {
                return;
            };
            let mut suffixes = shader.name.rsplit('.').take(2).map(str::to_lowercase);
            let stage = suffixes.find(|suffix| STAGES.iter().any(|stage| stage.0 == suffix));
            let mut settings = self.router.settings(Tool::Intrinsics).get_untracked();
            settings.set(STAGE, &stage.unwrap_or_default());
            self.router.visit(Tool::Intrinsics, settings, shader.text);
        });
    }

    pub(super) fn include(self, files: &FileList) {
        self.read(files_in(files), |_| {});
    }

    /// What `take` leaves of the files becomes includes.
    fn read(self, files: Vec<File>, take: impl FnOnce(&mut Vec<Include>) + 'static) {
        self.failure.set(None);
        spawn_local(async move {
            let mut read = Vec::new();
            for file in files {
                match text_of(&file).await {
                    Ok(text) => read.push(Include {
                        name: file.name(),
                        text,
                    }),
                    Err(cause) => self.failure.set(Some(format!("{} {cause}", file.name()))),
                }
            }
            take(&mut read);
            self.add(read);
        });
    }

    fn add(self, includes: Vec<Include>) {
        includes.iter().for_each(|it| self.remove(&it.name));
        self.includes.write().extend(includes);
    }

    fn remove(self, name: &str) {
        self.includes.write().retain(|it| it.name != name);
        let mut all = stored();
        all.set(name, "");
        Store::Tab.set(SHARED_KEY, &all.write());
    }

    pub(super) fn chips(self) -> Vec<AnyView> {
        let chip = |include: &Include| {
            let (name, label) = (include.name.clone(), format!("Remove {}", include.name));
            let remove = move |_| self.remove(&name);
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

fn stored() -> Settings {
    Settings::read(&Store::Tab.get(SHARED_KEY).unwrap_or_default())
}

fn is_named_in(text: &str, file: &Include) -> bool {
    let name = file.name.rsplit('/').next();
    let mut lines = text.lines().filter(|line| line.contains("include"));
    lines.any(|line| {
        line.split(['"', '<', '>', '/', '\\'])
            .any(|part| Some(part) == name)
    })
}
