//! Why a request has no reply.

use serde::{Deserialize, Serialize};

/// What a request gets in place of its reply. Errors in a file or a text are not refusals: the
/// reply lists those as diagnostics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// The reason in words.
    #[serde(rename = "refused")]
    pub message: String,
    /// The reason for scripts.
    pub code: RefusalCode,
}

/// The reason for a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RefusalCode {
    /// The message is not a request, or a field has the wrong type.
    BadRequest,
    /// No module is open under that number.
    ModuleNotOpen,
    /// The module has no such row, or no block there.
    NoSuchRow,
    /// There is no dialect, switch, environment, Vulkan version or profile of that name.
    UnknownName,
    /// The module came from a text with errors, so it cannot be saved whole.
    IncompleteModule,
    /// The link is damaged, too large, or from a newer release.
    BadLink,
    /// The file is over the size limit.
    FileTooLarge,
    /// The browser could not read the file.
    UnreadableFile,
    /// A part of the engine, or its catalogue of built-ins, could not be downloaded.
    NotLoaded,
}

impl RefusalCode {
    /// A refusal with this code.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal {
            message: message.into(),
            code: self,
        }
    }
}
