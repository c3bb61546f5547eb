//! Whatever the user is holding.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::needs::Site;
use crate::{Diagnostic, Token};

/// Asks what a text is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recognize {
    /// The text.
    pub text: String,
    /// The open module that a message may be about.
    pub module: Option<u32>,
    /// More of them, such as the other stages of its pipeline.
    pub others: Vec<u32>,
}

/// The answer to [`Recognize`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recognized {
    /// The tools that can take it, the likeliest first.
    pub offers: Vec<Offer>,
    /// If it is a message: the names, symbols and places in it.
    pub clues: Vec<Clue>,
    /// If it is a shader's source, or another text that is near to a module and is none.
    pub source: Option<Source>,
}

/// A text that must be turned into SPIR-V first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// What it is, and what to do with it.
    pub message: String,
    /// The command that does that.
    pub command: String,
}

/// What a message means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    /// What it mentions. A clue's module is counted from 0.
    pub clues: Vec<Clue>,
    /// What is wrong with the modules, and whether the text was too long.
    pub diagnostics: Vec<Diagnostic>,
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
    /// For a message: the row that it is about.
    pub row: Option<u32>,
    /// The module that has this row.
    pub module: Option<u32>,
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
    /// The open module that it is about.
    pub module: Option<u32>,
    /// The instructions of that module that it concerns.
    pub sites: Vec<Site>,
    /// For a rule, its place in the specification.
    pub url: Option<String>,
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
    /// A valid-usage rule.
    Rule,
    /// A set and a binding, or the push constants.
    Binding,
    /// A location of inputs or outputs.
    Location,
    /// A variable's name.
    Variable,
    /// A limit of the device.
    Limit,
    /// A stage of a pipeline.
    Stage,
    /// A version of SPIR-V.
    Version,
}

/// As in JSON.
impl fmt::Display for ClueKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}
