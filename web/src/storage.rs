//! What the browser keeps for the page. Storage may be blocked or full, and then nothing is kept.

use leptos::prelude::window;
use web_sys::Storage;

/// Every key starts so. The number is the version of the formats.
const PREFIX: &str = "spvlens.v1.";

#[derive(Clone, Copy)]
pub(crate) enum Store {
    /// Preferences, which last.
    Browser,
    /// The visitor's input, which lasts over a reload and ends with the tab.
    Tab,
}

impl Store {
    pub(crate) fn get(self, key: &str) -> Option<String> {
        self.storage()?.get_item(&format!("{PREFIX}{key}")).ok()?
    }

    /// What cannot be written is removed, so that an older value never stands for it.
    pub(crate) fn set(self, key: &str, value: Option<&str>) {
        let (Some(storage), key) = (self.storage(), format!("{PREFIX}{key}")) else {
            return;
        };
        if value.is_none_or(|value| storage.set_item(&key, value).is_err()) {
            _ = storage.remove_item(&key);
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
