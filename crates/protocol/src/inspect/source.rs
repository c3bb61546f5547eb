//! The source text that a module carries, and the lines that its instructions come from.

use serde::{Deserialize, Serialize};

use crate::Token;

/// Asks for the source files, and a run of lines from one of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadSource {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// The first line.
    pub start: SourcePlace,
    /// How many. Fewer come back at the end of the file, or above the engine's limit.
    pub count: u32,
}

/// A line among those that [`ReadSource`] gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePlace {
    /// The index of the file.
    pub file: u32,
    /// The index of the line in it, which need not be its number.
    pub index: u32,
}

/// The answer to [`ReadSource`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    /// The files that the module holds or refers to.
    pub files: Vec<SourceFile>,
    /// The lines that were asked for.
    pub lines: Vec<SourceLine>,
}

/// One of a module's source files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its name.
    pub name: String,
    /// Whether the module holds its text. If not, its lines are those that instructions refer to.
    pub is_embedded: bool,
    /// How many lines it has.
    pub lines: u32,
}

/// A line of a [`SourceFile`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    /// The number that the compiler gave it, after `#line`, if any.
    pub number: Option<u32>,
    /// Its text.
    pub tokens: Vec<Token>,
    /// The first row of each run of instructions that come from it, up to a limit.
    pub rows: Vec<u32>,
    /// How many instructions come from it.
    pub instruction_count: u32,
}

/// Where an instruction comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The file and the line: `input.comp:8`.
    pub label: String,
    /// That line, unless the embedded text has none of that number.
    pub place: Option<SourcePlace>,
    /// Its text, if the module has it.
    pub tokens: Vec<Token>,
}
