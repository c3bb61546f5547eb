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

/// Holds the modules that came from no file, packed as for a link. The role of each is its serial number.
const STORAGE_KEY: &str = "modules";

/// The setting of a link that holds the chosen version of Vulkan.
const VULKAN: &str = "vulkan";

/// The setting of a shared project that holds its link, which a reload unpacks again.
pub(super) const LINK: &str = "link";

impl Session {
    /// The files that `tool` shows, with their roles. What means nothing elsewhere leaves `settings`.
    pub(crate) fn shared_files(
        self,
        tool: Tool,
        settings: &mut Settings,
    ) -> Vec<(&'static str, File)> {
        let (host, mut files) = (self.profiles.host(), Vec::new());
        match tool {
            Tool::Project => {
                files.extend(self.project.all().into_iter().map(|it| ("module", it)));
                settings.set(LINK, "");
            }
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
            settings.set(LINK, &self.router.text(Tool::Share).read_untracked());
            self.project.clear();
            return self
                .project
                .add(modules.into_iter().map(|it| (it.name(), it)).collect());
        }
        for (key, files) in [(FILE, modules), (WITH, stages)] {
            for file in files {
                self.add_kept(file, None);
                settings.set(key, &self.last_serial().to_string());
            }
        }
        self.keep();
    }

    /// Acts on what a link has left in the address: a project, or a version of Vulkan.
    pub(super) fn take_settings(self, tool: Tool) {
        let link = self
            .router
            .settings(tool)
            .read_untracked()
            .get(LINK)
            .map(str::to_owned);
        if let Some(link) = link.filter(|_| untrack(|| self.project.all()).is_empty()) {
            return queue_microtask(move || {
                self.router.replace(Tool::Share, Settings::default(), link)
            });
        }
        if let Some(version) = self.router.settings(tool).read_untracked().get(VULKAN) {
            self.profiles.choose(version);
        }
        self.router.adjust(tool, |it| it.set(VULKAN, ""));
    }

    /// Stores the modules that are not on the visitor's disk, so that they last over a reload.
    pub(super) fn keep(self) {
        self.recall(move || {
            spawn_local(async move {
                let mut bundle = Bundle::default();
                for (serial, file) in self
                    .kept_files()
                    .into_iter()
                    .filter(|it| it.1.size() <= MAX_BUNDLE_BYTES.into())
                {
                    bundle.files.extend(bytes_of(&file).await.map(|bytes| {
                        record!(BundledFile {
                            role: serial.to_string(),
                            name: file.name(),
                            bytes
                        })
                    }));
                }
                self.helper.ask(bundle, None, |packed| {
                    Store::Tab.set(STORAGE_KEY, packed.ok().and_then(|it| it.text).as_deref())
                });
            });
        });
    }

    /// Opens those from before a reload, unless that has been done, and then goes on.
    pub(super) fn recall(self, then: impl FnOnce() + 'static) {
        let is_first = !std::mem::replace(&mut *self.has_recalled.write_value(), true);
        let Some(text) = Store::Tab.get(STORAGE_KEY).filter(|_| is_first) else {
            return then();
        };
        self.helper
            .ask(record!(Unpack { text }), None, move |bundle| {
                for it in bundle.iter().flat_map(|it| &it.files) {
                    file_of(&it.name, &it.bytes)
                        .into_iter()
                        .for_each(|file| self.add_kept(file, it.role.parse().ok()));
                }
                then();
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
