//! The rows of the listing, one of them in full, and the search among them.

use serde::{Deserialize, Serialize};

use super::{Origin, SourcePlace};
use crate::Token;

/// How instructions are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// What ids are called.
    pub ids: Ids,
    /// Write a constant's value, or a short string, in the place of its id.
    pub inline_constants: bool,
    /// Give an access chain's path, such as `ubo.lights[i].color`, as the note of its row.
    pub access_paths: bool,
}

/// What ids are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ids {
    /// `%main`, as in spirv-dis.
    #[default]
    Names,
    /// `%4`.
    Numbers,
    /// `%main[4]`.
    Both,
}

/// A half-open range of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowRange {
    /// The first row.
    pub start: u32,
    /// One past the last.
    pub end: u32,
}

/// Asks for a run of the listing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rows {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// The first row.
    pub start: u32,
    /// How many. Fewer come back at the end of the module, or above the engine's limit.
    pub count: u32,
    /// Rows to pass over without counting them, in order.
    pub hidden: Vec<RowRange>,
    /// Also give each row's `source`.
    pub with_source: bool,
    /// Also give the signatures of C++ names in each row's `note`.
    pub with_cpp_names: bool,
    /// How to write instructions.
    pub look: Look,
}

/// The answer to [`Rows`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The rows, in order.
    pub rows: Vec<Row>,
}

/// An instruction on one line. A very long one ends in an ellipsis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Which row it is.
    pub index: u32,
    /// Where the instruction starts in the file.
    pub offset: u32,
    /// The id that it defines.
    pub result: Option<String>,
    /// The opcode and the operands, with the spaces between them.
    pub tokens: Vec<Token>,
    /// How far it is indented. Only a [`Listing`] has this and the fields below.
    #[serde(default)]
    pub depth: u32,
    /// If it heads a section, a function or a block: the row after that and all that it nests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fold_end: Option<u32>,
    /// What it heads: `Decorations`, `loop`, `return`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// A demangled name, an access chain's path, or what the operands of debug information hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub note: Vec<Token>,
    /// The line that it was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
}

/// Asks for one instruction in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Select {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// The row.
    pub row: u32,
    /// How many of its uses to pass over.
    pub skipped_uses: u32,
    /// How to write instructions.
    pub look: Look,
}

/// The answer to [`Select`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// Which row it is.
    pub row: u32,
    /// Where the instruction starts in the file.
    pub offset: u32,
    /// The instruction's name.
    pub name: Token,
    /// Its opcode.
    pub opcode: u16,
    /// Its first operands.
    pub operands: Vec<NamedOperand>,
    /// How many operands it has in all.
    pub operand_count: u32,
    /// The type that it declares or has, written out.
    #[serde(rename = "type")]
    pub type_text: Option<String>,
    /// For an access chain, what it points to: `ubo.lights[i].color`.
    pub path: Option<String>,
    /// The first instructions that name or decorate its result.
    pub decorations: Vec<Row>,
    /// How many there are in all.
    pub decoration_count: u32,
    /// A page of the other instructions that use its result.
    pub uses: Vec<Row>,
    /// How many there are in all; `None` if it has no result.
    pub use_count: Option<u32>,
    /// The line that it was compiled from.
    pub source: Option<Origin>,
    /// Its first words.
    pub words: Vec<u32>,
    /// How many words it has in all.
    pub word_count: u32,
}

/// An operand under the specification's name for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedOperand {
    /// The name.
    pub name: String,
    /// The value. Strings keep their line breaks.
    pub tokens: Vec<Token>,
    /// What that stands for: a constant's value, an enumerant or a demangled name.
    pub meaning: Vec<Token>,
    /// For an id, its type written out, or the type that it is.
    #[serde(rename = "type")]
    pub type_text: Option<String>,
}

/// Asks where a text, an id, an instruction's number or a byte offset is in an open module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Find {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// What to look for. It may be a line of a driver's log.
    pub term: String,
    /// How to write instructions. That text is what is searched.
    pub look: Look,
    /// 0, or the `next` of the page before.
    pub start: u32,
    /// The most rows to look through, so that a long search can show progress and give way.
    pub max_rows: Option<u32>,
}

/// The answer to [`Find`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// What the ids and numbers in the term may point at, the likeliest first.
    pub places: Vec<Place>,
    /// A page of the rows whose text has the term, in any letter case.
    pub matches: Vec<Row>,
    /// Where the next page starts, or where the search stopped short of the end.
    pub next: Option<u32>,
}

/// One reading of a [`Find`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// How the term was read: `byte 0x5ec`.
    pub reading: String,
    /// The instruction there.
    pub row: Row,
}

/// Asks for the C++ names of a module's outline, which [`Open`](super::Open) leaves mangled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadCppNames {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
}

/// The answer to [`ReadCppNames`]. For a module without C++ names, it is the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CppNames {
    /// Whether the module has any, in the outline or elsewhere.
    pub has_any: bool,
    /// The summary's list of entry points, with their names demangled.
    pub entry_points: super::Declarations,
    /// The name of each function that the summary lists.
    pub functions: Vec<String>,
}

/// Asks for the rows of every section and function, however many there are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListSections {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
}

/// The answer to [`ListSections`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sections {
    /// The first row of each. It ends where the next starts.
    pub starts: Vec<u32>,
}

/// Asks which rows are debug instructions: names, source text, line numbers and debug information.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListDebugRows {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
}

/// The answer to [`ListDebugRows`]. The first row of a section that has other instructions is not among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DebugRows {
    /// A bit for each row, the lowest bit of a byte first. In JavaScript it is a `Uint8Array`.
    #[serde(with = "serde_bytes")]
    pub bits: Vec<u8>,
}
