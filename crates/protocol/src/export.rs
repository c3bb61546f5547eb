//! The grammar's tables as source code.

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// Asks for tables as C, Rust or JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Export {
    /// What to write.
    pub format: Format,
    /// The names of [`Choice`]s in any letter case, or `all`; `None` for the defaults.
    pub kinds: Option<Vec<String>>,
    /// The name of the grammar file whose bytes come with the request; `None` for the built-in
    /// tables.
    pub grammar: Option<String>,
}

/// What an export is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// C functions that name the enumerators of `spirv.h`.
    #[default]
    C,
    /// The header that declares those functions.
    #[serde(rename = "h")]
    Header,
    /// A Rust type for each kind.
    Rust,
    /// A grammar file that holds only the chosen kinds.
    Json,
}

impl Format {
    /// Every format, in the order to offer them.
    pub const ALL: &[Self] = &[Self::C, Self::Header, Self::Rust, Self::Json];

    /// `c`, `h`, `rust` or `json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Header => "h",
            Self::Rust => "rust",
            Self::Json => "json",
        }
    }
}

/// The answer to [`Export`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    /// What to save the text as.
    pub file_name: String,
    /// The file; empty after an error, or if no kind is chosen.
    pub text: String,
    /// What the tables describe, such as `SPIR-V 1.6, revision 7`; empty for a malformed grammar.
    pub source: String,
    /// Every kind that this source can export in this format, group by group and then by name.
    pub kinds: Vec<Choice>,
    /// Findings. One with a line is about the grammar's text; one without is about the request.
    pub diagnostics: Vec<Diagnostic>,
}

/// A kind that can be exported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// What to ask for it by.
    pub name: String,
    /// The heading to list it under.
    pub group: String,
    /// How many values it has.
    pub entries: u32,
    /// Whether the request chose it.
    pub chosen: bool,
}
