//! The page's state, packed for a link.

use serde::{Deserialize, Serialize};

/// The longest packed state, in characters. Every browser takes a link of that length.
pub const MAX_PACKED_BYTES: u32 = 256 << 10;

/// The most that is packed or unpacked.
pub const MAX_BUNDLE_BYTES: u32 = 16 << 20;

/// All that a link restores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bundle {
    /// The route with its settings, but without its text.
    pub route: String,
    /// The tool's text.
    pub text: String,
    /// The files that it reads.
    pub files: Vec<BundledFile>,
    /// It is packed for the browser's storage, where [`MAX_PACKED_BYTES`] does not hold.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_for_storage: bool,
}

/// A file in a [`Bundle`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BundledFile {
    /// What it is for.
    pub role: FileRole,
    /// Its name.
    pub name: String,
    /// Its content.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What a [`BundledFile`] is for. In JSON and in links it is `module`, `stage`, `profile`,
/// `include`, `grammar`, `old` or `new`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum FileRole {
    /// A module that is shown.
    #[default]
    Module,
    /// The module that it is connected with.
    Stage,
    /// A device or a Vulkan profile.
    Profile,
    /// A file that a shader includes.
    Include,
    /// A grammar to export.
    Grammar,
    /// The old module of a comparison, or a module of its old folder.
    Old,
    /// The new one.
    New,
    /// Any other word, so that a bundle from another release still opens.
    Other(String),
}

impl FileRole {
    /// Its spelling in JSON and in links.
    pub fn name(&self) -> &str {
        match self {
            Self::Module => "module",
            Self::Stage => "stage",
            Self::Profile => "profile",
            Self::Include => "include",
            Self::Grammar => "grammar",
            Self::Old => "old",
            Self::New => "new",
            Self::Other(name) => name,
        }
    }
}

impl From<String> for FileRole {
    fn from(name: String) -> Self {
        let known = [
            Self::Module,
            Self::Stage,
            Self::Profile,
            Self::Include,
            Self::Grammar,
            Self::Old,
            Self::New,
        ];
        let role = known.into_iter().find(|role| role.name() == name);
        role.unwrap_or(Self::Other(name))
    }
}

impl From<FileRole> for String {
    fn from(role: FileRole) -> Self {
        role.name().to_owned()
    }
}

/// The answer to a [`Bundle`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    /// Characters that need no escaping in an address; none if they would be too many.
    pub text: Option<String>,
}

/// Asks for the [`Bundle`] that was packed. It is refused with the reason if the text is damaged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unpack {
    /// What [`Packed`] had.
    pub text: String,
}
