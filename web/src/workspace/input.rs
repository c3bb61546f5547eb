//! A file or a text that the visitor has brought, and how its content lasts over a reload.

use std::sync::Arc;

use js_sys::{Array, Math};
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::share::{Bundle, BundledFile, MAX_BUNDLE_BYTES, Unpack};
use web_sys::File;

use crate::components::{bytes_of, file_of};
use crate::engine::Connection;
use crate::route::Settings;
use crate::storage::Store;

/// What a stored text starts with. Any other content is packed as for a link.
const PLAIN: &str = "text:";

/// A longer text is packed, since all that is stored shares about five million characters.
const MAX_PLAIN_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Disk,
    Example,
    Paste,
    /// The inspector's editor.
    Edit,
    Link,
}

/// The word that is stored for each.
const ORIGINS: [(Origin, &str); 5] = [
    (Origin::Disk, "disk"),
    (Origin::Example, "example"),
    (Origin::Paste, "paste"),
    (Origin::Edit, "edit"),
    (Origin::Link, "link"),
];

#[derive(Clone)]
pub(crate) enum Content {
    /// It is being copied, fetched or unpacked.
    Awaited,
    File(File),
    Text(Arc<str>),
    /// Only its name has lasted over a reload.
    NotStored,
    /// It could not be fetched or unpacked, for this reason.
    Failed(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Storing {
    Done,
    Packing,
    Refused,
}

pub(crate) struct Input {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) content: RwSignal<Content, LocalStorage>,
    storing: RwSignal<Storing>,
    /// Changes with what should be stored, so that an earlier packing is dropped.
    epoch: StoredValue<u32>,
}

/// Eight digits.
pub(super) fn random_id() -> u32 {
    10_000_000 + (Math::random() * 90_000_000.0) as u32
}

impl Input {
    /// Its few bytes are never freed, so that views can hold it by reference. The content can be.
    pub(super) fn new(id: u32, name: &str, origin: Origin) -> &'static Self {
        Box::leak(Box::new(Self {
            id,
            name: name.to_owned(),
            origin,
            content: RwSignal::new_local(Content::Awaited),
            storing: RwSignal::new(Storing::Done),
            epoch: StoredValue::new(0),
        }))
    }

    /// What a stored list has of it.
    pub(super) fn entry(&self) -> Settings {
        let origin = ORIGINS.iter().find(|it| it.0 == self.origin);
        let mut entry = Settings::default();
        entry.set("id", &self.id.to_string());
        entry.set("name", &self.name);
        entry.set("origin", origin.map_or("", |it| it.1));
        entry
    }

    /// The id, the name and the origin in such an entry.
    pub(super) fn read_entry(entry: &Settings) -> Option<(u32, &str, Origin)> {
        let origin = ORIGINS
            .iter()
            .find(|it| entry.get("origin") == Some(it.1))?;
        Some((
            entry.number("id")?,
            entry.get("name").unwrap_or_default(),
            origin.0,
        ))
    }

    /// The content as a file, once it is there.
    pub(crate) fn file(&self) -> Option<File> {
        match self.content.get() {
            Content::File(file) => Some(file),
            Content::Text(text) => {
                File::new_with_str_sequence(&Array::of1(&(*text).into()), &self.name).ok()
            }
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Option<Arc<str>> {
        match self.content.get() {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(*self.content.read(), Content::NotStored)
    }

    /// Whether it is on no disk, and the storage has refused it.
    pub(crate) fn is_lost_on_reload(&self) -> bool {
        self.storing.get() == Storing::Refused
    }

    pub(super) fn is_stored(&self) -> bool {
        self.storing.get_untracked() == Storing::Done
    }

    /// Stores the content under a key of its own, unless it can be had again from a disk or the site.
    /// It is of no use unless the list that names it `is_listed`, that is, stored too.
    pub(super) fn store(&'static self, text_worker: Connection, is_listed: bool) {
        let content = self.content.get_untracked();
        if matches!(self.origin, Origin::Disk | Origin::Example)
            || !matches!(content, Content::File(_) | Content::Text(_))
        {
            return;
        }
        if !is_listed {
            self.forget();
            return self.storing.set(Storing::Refused);
        }
        // A text is stored at once, in case a reload comes before it is packed.
        let text = untrack(|| self.text());
        let is_plain = text
            .as_ref()
            .is_some_and(|text| Store::Tab.set_or_keep(&self.key(), &format!("{PLAIN}{text}")));
        self.storing.set(if is_plain {
            Storing::Done
        } else {
            Storing::Packing
        });
        let epoch = self.next_epoch();
        if is_plain && text.is_some_and(|it| it.len() <= MAX_PLAIN_BYTES) {
            return;
        }
        spawn_local(async move {
            let packed = pack(text_worker, content).await;
            if self.epoch.get_value() != epoch {
                return;
            }
            if packed.is_some_and(|it| Store::Tab.set_or_keep(&self.key(), &it)) || is_plain {
                self.storing.set(Storing::Done);
            } else {
                self.forget();
                self.storing.set(Storing::Refused);
            }
        });
    }

    pub(super) fn forget(&self) {
        self.next_epoch();
        Store::Tab.remove(&self.key());
    }

    /// Gets the content from the storage.
    pub(super) fn restore(&'static self, text_worker: Connection) {
        let Some(text) = Store::Tab.get(&self.key()) else {
            return self.content.set(Content::NotStored);
        };
        if let Some(text) = text.strip_prefix(PLAIN) {
            return self.content.set(Content::Text(text.into()));
        }
        self.content.set(Content::Awaited);
        text_worker.ask(Unpack { text }, None, move |bundle| {
            let content = |bundle: Bundle| match bundle.files.first() {
                Some(it) => {
                    file_of(&self.name, &it.bytes).map_or(Content::NotStored, Content::File)
                }
                None => Content::Text(bundle.text.into()),
            };
            self.content
                .set(bundle.map_or_else(Content::Failed, content));
        });
    }

    fn next_epoch(&self) -> u32 {
        self.epoch.update_value(|it| *it += 1);
        self.epoch.get_value()
    }

    fn key(&self) -> String {
        format!("v2.content/{}", self.id)
    }
}

async fn pack(text_worker: Connection, content: Content) -> Option<String> {
    let mut bundle = Bundle {
        is_for_storage: true,
        ..Default::default()
    };
    match content {
        Content::Text(text) if text.len() <= MAX_BUNDLE_BYTES as usize => {
            bundle.text = (*text).into()
        }
        Content::File(file) if file.size() <= MAX_BUNDLE_BYTES.into() => {
            let bytes = bytes_of(&file).await?;
            bundle.files.push(BundledFile {
                bytes,
                ..Default::default()
            });
        }
        _ => return None,
    }
    text_worker.answer(bundle, None).await.ok()?.text
}
