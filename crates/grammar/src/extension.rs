//! SPIR-V extensions.

use crate::generated::registry::EXTENSIONS;
use crate::{Entry, Kind};

/// An extension that the grammar names.
///
/// One that adds no instruction and no enumerant, such as `SPV_KHR_non_semantic_info`, is real
/// but is not in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(&'static str);

impl Extension {
    /// All of them, by name.
    pub fn all() -> impl Iterator<Item = Self> {
        EXTENSIONS.iter().copied().map(Self)
    }

    /// The extension with exactly this name.
    pub fn by_name(name: &str) -> Option<Self> {
        EXTENSIONS
            .binary_search(&name)
            .ok()
            .map(|index| Self(EXTENSIONS[index]))
    }

    /// The name, such as `SPV_KHR_ray_query`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The entries that list this extension themselves.
    pub fn adds(self) -> impl Iterator<Item = Entry> {
        Kind::all()
            .flat_map(Kind::entries)
            .filter(move |e| e.extensions().contains(&self.0))
    }
}
