//! Whatever the user is holding.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Token;
use crate::needs::Site;

/// Asks what a text is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recognize {
    /// The text.
    pub text: String,
    /// The open module that a message may be about.
    pub module: Option<u32>,
}

/// The answer to [`Recognize`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recognized {
    /// The tools that can take it, the likeliest first.
    pub offers: Vec<Offer>,
    /// If it is a message: the names, symbols and places in it.
    pub clues: Vec<Clue>,
}

/// One way to read a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// Where it leads.
    pub destination: Destination,
    /// What would be done: `Demangle it`.
    pub action: String,
    /// The start of the answer.
    pub preview: String,
    /// What to give the tool, if that is not the text as it is.
    pub text: Option<String>,
    /// For a message: the row of the open module that it is about.
    pub row: Option<u32>,
}

/// A tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    /// The Reference.
    #[default]
    Reference,
    /// The inspector.
    Inspect,
    /// Its editor.
    Assemble,
    /// Mangle.
    Mangle,
    /// Fold.
    Fold,
    /// Intrinsics.
    Intrinsics,
    /// OpenCL C's built-ins.
    Builtins,
    /// Mesa's operations.
    Operations,
}

/// Something that a message names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clue {
    /// What it is.
    pub kind: ClueKind,
    /// Its name.
    pub name: Token,
    /// What there is to say of it, a sentence a line.
    pub lines: Vec<Vec<Token>>,
    /// The instructions of the open module that it concerns.
    pub sites: Vec<Site>,
}

/// What a [`Clue`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClueKind {
    /// A SPIR-V capability.
    #[default]
    Capability,
    /// A SPIR-V or Vulkan extension.
    Extension,
    /// A Vulkan feature.
    Feature,
    /// An opcode.
    Instruction,
    /// A mangled symbol.
    Symbol,
    /// An id, an offset or a line.
    Place,
}

/// As in JSON.
impl fmt::Display for ClueKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}
