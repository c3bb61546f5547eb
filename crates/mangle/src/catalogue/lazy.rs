//! The catalogue, read only when it is first needed.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::Catalogue;

/// Gives the text of the catalogue of built-ins, or says what the user can do about its absence.
pub type BuiltinsLoader = fn() -> Result<Cow<'static, str>, String>;

/// The catalogue, from its first use on. After a failure the next use tries again.
#[derive(Debug)]
pub struct LazyCatalogue {
    load: BuiltinsLoader,
    loaded: OnceLock<Catalogue>,
}

impl LazyCatalogue {
    /// One whose text comes from `load`.
    pub fn new(load: BuiltinsLoader) -> Self {
        Self {
            load,
            loaded: OnceLock::new(),
        }
    }

    /// The one that the program carries.
    pub fn built_in() -> Self {
        Self::new(|| Ok(Catalogue::SOURCE.into()))
    }

    /// The signature that `symbol` stands for, in the dialect that fits it best.
    pub fn signature_of(&self, symbol: &str) -> Option<String> {
        let read = crate::demangle_with(symbol, None.into(), &|| self.get().ok());
        read.text()
    }

    /// The catalogue.
    ///
    /// # Errors
    ///
    /// If its text cannot be loaded, or is damaged.
    pub fn get(&self) -> Result<&Catalogue, String> {
        if let Some(catalogue) = self.loaded.get() {
            return Ok(catalogue);
        }
        let read = |text: Cow<'_, str>| {
            Catalogue::read(&text).ok_or_else(|| "the file is damaged".to_owned())
        };
        match (self.load)().and_then(read) {
            Ok(catalogue) => Ok(self.loaded.get_or_init(|| catalogue)),
            Err(cause) => Err(format!(
                "the catalogue of built-ins could not be loaded; {cause}"
            )),
        }
    }
}
