//! The inspector's side of links, and of a reload.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::Site;
use spvlens_protocol::record;
use spvlens_protocol::share::{Bundle, BundledFile, MAX_BUNDLE_BYTES, Unpack};
use web_sys::File;

use super::Session;
use super::cursor::AT;
use super::interface::WITH;
use super::tabs::FILE;
use super::views::View;
use crate::components::{bytes_of, file_of, token};
use crate::engine::Connection;
use crate::route::{Settings, Tool};
use crate::storage::Store;

/// Holds the last module that came from no file, packed as for a link.
const STORAGE_KEY: &str = "module";

/// The setting of a link that holds the chosen version of Vulkan.
const VULKAN: &str = "vulkan";

impl Session {
    /// The files that `tool` shows, with their roles. What means nothing elsewhere leaves `settings`.
    pub(crate) fn shared_files(
        self,
        tool: Tool,
        settings: &mut Settings,
    ) -> Vec<(&'static str, File)> {
        let (host, mut files) = (self.profiles.host(), Vec::new());
        match tool {
            Tool::Project => files.extend(self.project.all().into_iter().map(|it| ("module", it))),
            Tool::Inspect => {
                let others = self.other_files();
                let stage = others
                    .iter()
                    .find(|it| it.0.to_string() == self.setting(WITH))
                    .or(others.first());
                files.extend(self.file().map(|it| ("module", it)));
                files.extend(
                    stage
                        .filter(|_| self.view() == View::Interface)
                        .map(|it| ("stage", it.2.clone())),
                );
                settings.set(
                    AT,
                    &self
                        .selected
                        .get()
                        .map(|row| (row + 1).to_string())
                        .unwrap_or_default(),
                );
                [FILE, WITH]
                    .into_iter()
                    .for_each(|key| settings.set(key, ""));
            }
            _ => return files,
        }
        if tool == Tool::Project || self.view() == View::Requirements {
            files.extend(
                host.files
                    .iter()
                    .filter_map(|it| Some(("profile", file_of(&it.name, it.text.as_bytes())?))),
            );
            settings.set(VULKAN, &host.vulkan.unwrap_or_default());
        }
        files
    }

    /// Takes the files of a link, and makes `settings` name them.
    pub(crate) fn take_shared(
        self,
        tool: Tool,
        settings: &mut Settings,
        [modules, stages, profiles]: [Vec<File>; 3],
    ) {
        self.profiles.add(profiles);
        if tool == Tool::Project {
            return self
                .project
                .add(modules.into_iter().map(|it| (it.name(), it)).collect());
        }
        modules
            .first()
            .into_iter()
            .for_each(|it| self.keep(it.clone()));
        for (key, files) in [(FILE, modules), (WITH, stages)] {
            self.add(files, |_, _| false)
                .into_iter()
                .for_each(|serial| settings.set(key, &serial.to_string()));
        }
    }

    /// Plans for the version of Vulkan that the address names, if it names one.
    pub(super) fn take_version(self, tool: Tool) {
        if let Some(version) = self.router.settings(tool).read_untracked().get(VULKAN) {
            self.profiles.choose(version);
        }
        self.router.adjust(tool, |it| it.set(VULKAN, ""));
    }

    /// Lets a module that is not on the visitor's disk last over a reload.
    pub(super) fn keep(self, file: File) {
        Store::Tab.set(STORAGE_KEY, None);
        spawn_local(async move {
            if file.size() <= MAX_BUNDLE_BYTES.into()
                && let Some(bytes) = bytes_of(&file).await
            {
                let bundle = record!(Bundle {
                    files: vec![record!(BundledFile {
                        role: "module".to_owned(),
                        name: file.name(),
                        bytes
                    })]
                });
                self.helper.ask(bundle, None, |packed| {
                    Store::Tab.set(STORAGE_KEY, packed.ok().and_then(|it| it.text).as_deref())
                });
            }
        });
    }

    pub(super) fn forget(self) {
        Store::Tab.set(STORAGE_KEY, None);
    }

    /// Opens that module again, if the address names a file and none is open.
    pub(super) fn recall(self) {
        let is_lost = untrack(|| !self.setting(FILE).is_empty() && self.own_file().is_none());
        let Some(text) = Store::Tab.get(STORAGE_KEY).filter(|_| is_lost) else {
            return;
        };
        self.helper
            .ask(record!(Unpack { text }), None, move |bundle| {
                let files = bundle
                    .iter()
                    .flat_map(|it| &it.files)
                    .filter_map(|it| file_of(&it.name, &it.bytes));
                let serial = self.add(files.collect(), |_, _| true);
                self.router.adjust(Tool::Inspect, |it| {
                    it.set(FILE, &serial.map(|it| it.to_string()).unwrap_or_default())
                });
            });
    }

    /// The worker that has a module open, if one has.
    pub(crate) fn holder(self) -> Option<Connection> {
        self.opened()
            .filter(|it| it.summary.is_some())
            .map(|_| self.connection)
    }

    /// An instruction of the open module and its source line, which lead there from any tool.
    pub(crate) fn site_from_afar(self, site: &Site) -> AnyView {
        let (row, result) = (site.row.index, site.row.result.clone().map(|id| id + " = "));
        let go = move |view: Option<View>| {
            self.router.go(
                Tool::Inspect,
                self.router.text(Tool::Inspect).get_untracked(),
            );
            view.into_iter().for_each(|view| self.set_view(view));
            self.router
                .adjust(Tool::Inspect, |it| it.set(AT, &(row + 1).to_string()));
            self.select(row);
        };
        let tokens = site.row.tokens.iter().map(|it| {
            token(
                &record!(spvlens_protocol::Token {
                    text: it.text.clone(),
                    style: it.style
                }),
                false,
            )
        });
        let source = site.source.clone().map(|it| view! { <button class="place" on:click=move |_| go(Some(View::Source))>{it.label}</button> });
        view! { <div class="site"><button class="tokens" on:click=move |_| go(None)>{result} {tokens.collect_view()}</button> {source}</div> }.into_any()
    }
}
