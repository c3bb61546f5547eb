//! What the browser keeps for the page. Storage may be blocked or full, and then nothing is kept.
//!
//! A key starts with the version of the format that brought it, as in `v1.theme`. docs/site.md lists them.

use leptos::prelude::window;
use web_sys::Storage;

#[derive(Clone, Copy)]
pub(crate) enum Store {
    /// Preferences, which last.
    Browser,
    /// The visitor's input, which lasts over a reload and ends with the tab.
    Tab,
}

impl Store {
    pub(crate) fn get(self, key: &str) -> Option<String> {
        self.storage()?.get_item(&full(key)).ok()?
    }

    /// Gives whether it was stored. If not, the key is removed, so that an older value never stands for it.
    pub(crate) fn set(self, key: &str, value: &str) -> bool {
        let is_stored = self.set_or_keep(key, value);
        if !is_stored {
            self.remove(key);
        }
        is_stored
    }

    /// The same for a value of which an older one is better than none.
    pub(crate) fn set_or_keep(self, key: &str, value: &str) -> bool {
        self.storage()
            .is_some_and(|storage| storage.set_item(&full(key), value).is_ok())
    }

    pub(crate) fn remove(self, key: &str) {
        if let Some(storage) = self.storage() {
            _ = storage.remove_item(&full(key));
        }
    }

    fn storage(self) -> Option<Storage> {
        match self {
            Self::Browser => window().local_storage(),
            Self::Tab => window().session_storage(),
        }
        .ok()?
    }
}

fn full(key: &str) -> String {
    format!("spvlens.{key}")
}
