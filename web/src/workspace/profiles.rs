//! The devices and profiles that the visitor supplies, and the version of Vulkan to plan for.

use leptos::prelude::*;
use spvlens_protocol::needs::{Host, ProfileFile, VULKAN_VERSIONS};

use super::input::random_id;
use super::{Content, Input, Origin, numbered};
use crate::engine::Connection;
use crate::route::Settings;
use crate::storage::Store;

/// The setting of a link that holds the chosen version of Vulkan.
pub(super) const VULKAN: &str = "vulkan";

const VERSION_KEY: &str = "v2.vulkan";

/// Holds a line for each file, as the list of documents does.
const LIST_KEY: &str = "v2.profiles";

/// They hold for every document and for the project.
#[derive(Clone, Copy)]
pub(crate) struct Profiles {
    pub(crate) vulkan: RwSignal<Option<String>>,
    pub(crate) files: RwSignal<Vec<&'static Input>>,
    text_worker: Connection,
    owner: StoredValue<Owner>,
}

impl Profiles {
    pub(super) fn restore(text_worker: Connection, owner: Owner) -> Self {
        let restore = |line: &str| {
            let entry = Settings::read(line);
            let (id, name, origin) = Input::read_entry(&entry)?;
            let input = Input::new(id, name, origin);
            input.restore(text_worker);
            Some(input)
        };
        let list = Store::Tab.get(LIST_KEY).unwrap_or_default();
        Self {
            vulkan: RwSignal::new(Store::Tab.get(VERSION_KEY).filter(|it| is_version(it))),
            files: RwSignal::new(list.lines().filter_map(restore).collect()),
            text_worker,
            owner: StoredValue::new(owner),
        }
    }

    /// What is no version stands for the lowest that will do.
    pub(crate) fn choose(self, version: &str) {
        Store::Tab.set(VERSION_KEY, version);
        self.vulkan
            .set(is_version(version).then(|| version.to_owned()));
    }

    /// Chooses the version that an address has, and takes it out of that.
    pub(crate) fn take_setting(self, settings: &mut Settings) {
        settings.get(VULKAN).inspect(|version| self.choose(version));
        settings.set(VULKAN, "");
    }

    pub(crate) fn host(self) -> Host {
        let file = |input: &&Input| {
            Some(ProfileFile {
                name: input.name.clone(),
                text: input.text()?.to_string(),
            })
        };
        Host {
            vulkan: self.vulkan.get(),
            files: self.files.read().iter().filter_map(file).collect(),
            with_roadmap: true,
            with_android: true,
            ..Default::default()
        }
    }

    /// A file from disk takes the place of its namesake from disk. One from a link replaces none.
    pub(crate) fn add(self, name: &str, text: &str, origin: Origin) {
        let mut files = self.files.get_untracked();
        let is_same =
            |it: &&Input| it.name == name && untrack(|| it.text()).as_deref() == Some(text);
        if origin == Origin::Link && files.iter().any(|it| it.origin == origin && is_same(it)) {
            return;
        }
        files.retain(|it| {
            let is_replaced = it.name == name
                && it.origin == Origin::Disk
                && (origin == Origin::Disk || is_same(it));
            !is_replaced
        });
        let name = numbered(name, &|name| files.iter().any(|it| it.name == name));
        let input = self
            .owner
            .get_value()
            .with(|| Input::new(random_id(), &name, origin));
        input.content.set(Content::Text(text.into()));
        files.push(input);
        self.files.set(files);
        input.store(self.text_worker, self.store_list());
    }

    pub(crate) fn remove(self, input: &Input) {
        self.files.write().retain(|it| it.id != input.id);
        input.forget();
        input.content.set(Content::NotStored);
        self.store_list();
    }

    fn store_list(self) -> bool {
        let files = self.files.read_untracked();
        let lines = files.iter().map(|it| it.entry().write() + "\n");
        Store::Tab.set_or_keep(LIST_KEY, &String::from_iter(lines))
    }
}

fn is_version(text: &str) -> bool {
    VULKAN_VERSIONS.contains(&text)
}
