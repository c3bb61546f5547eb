//! Reading a module. A row is an instruction, counted from 0.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Highlight, Token};

/// The largest module that is offered for editing as text, in bytes.
pub const MAX_EDITED_BYTES: u32 = 256 << 10;

/// Opens the file that comes with the request, in any form, in place of whatever was open under that number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Open {
    /// The number by which later requests name the module. The caller chooses it.
    pub module: u32,
}

/// The answer to [`Open`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Opened {
    /// `None` if the bytes are not a module at all; a diagnostic then says what they are.
    pub summary: Option<Summary>,
    /// What is wrong with the file.
    pub diagnostics: Vec<Diagnostic>,
}

/// A module at a glance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The header's SPIR-V version.
    pub version: String,
    /// The vendor and tool that wrote the module.
    pub generator: String,
    /// That tool's own version number.
    pub generator_version: u16,
    /// The header's id bound.
    pub bound: u32,
    /// The form that it came in, in words: `binary`, `gzip of assembly text`.
    pub form: String,
    /// Its size as a binary.
    pub bytes: u32,
    /// How many instructions could be read.
    pub rows: u32,
    /// Entry points, capabilities and the like. A list with nothing in it is left out.
    pub declarations: Vec<Declarations>,
    /// The sections before the first function.
    pub sections: Vec<Region>,
    /// The first functions.
    pub functions: Vec<Region>,
    /// How many functions there are in all.
    pub function_count: u32,
}

/// The declarations of one sort.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Declarations {
    /// What they are, such as `Capabilities`.
    pub title: String,
    /// The operands of the first of them.
    pub items: Vec<Vec<Token>>,
    /// How many there are in all.
    pub count: u32,
}

/// A named run of rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region {
    /// The section's title or the function's name.
    pub name: String,
    /// The first row.
    pub start: u32,
    /// How many rows.
    pub count: u32,
}

/// Asks for a run of the listing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rows {
    /// The number given to [`Open`].
    pub module: u32,
    /// The first row.
    pub start: u32,
    /// How many. Fewer come back at the end of the module, or above the engine's limit.
    pub count: u32,
    /// Call ids by their numbers.
    pub raw_ids: bool,
}

/// The answer to [`Rows`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// The rows, in order.
    pub rows: Vec<Row>,
}

/// An instruction on one line. A very long one ends in an ellipsis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Which row it is.
    pub index: u32,
    /// Where the instruction starts in the file.
    pub offset: u32,
    /// The id that it defines.
    pub result: Option<String>,
    /// The opcode and the operands, with the spaces between them.
    pub tokens: Vec<Token>,
}

/// Asks for one instruction in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Select {
    /// The number given to [`Open`].
    pub module: u32,
    /// The row.
    pub row: u32,
    /// How many of its uses to pass over.
    pub skipped_uses: u32,
    /// Call ids by their numbers.
    pub raw_ids: bool,
}

/// The answer to [`Select`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// The first instructions that name or decorate its result.
    pub decorations: Vec<Row>,
    /// How many there are in all.
    pub decoration_count: u32,
    /// A page of the other instructions that use its result.
    pub uses: Vec<Row>,
    /// How many there are in all; `None` if it has no result.
    pub use_count: Option<u32>,
    /// Its first words.
    pub words: Vec<u32>,
    /// How many words it has in all.
    pub word_count: u32,
}

/// An operand under the specification's name for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedOperand {
    /// The name.
    pub name: String,
    /// The value. Strings keep their line breaks.
    pub tokens: Vec<Token>,
}

/// Asks where a text, an id, an instruction's number or a byte offset is in an open module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Find {
    /// The number given to [`Open`].
    pub module: u32,
    /// What to look for. It may be a line of a driver's log.
    pub term: String,
    /// Match and show ids by their numbers.
    pub raw_ids: bool,
    /// 0, or the `next` of the page before.
    pub start: u32,
}

/// The answer to [`Find`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// What the ids and numbers in the term may point at, the likeliest first.
    pub places: Vec<Place>,
    /// A page of the rows whose text has the term, in any letter case.
    pub matches: Vec<Row>,
    /// Where the next page starts, if there is one.
    pub next: Option<u32>,
}

/// One reading of a [`Find`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// How the term was read: `byte 0x5ec`.
    pub reading: String,
    /// The instruction there.
    pub row: Row,
}

/// Asks for a piece of an open module as a file. The pieces, joined, are the whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Save {
    /// The number given to [`Open`].
    pub module: u32,
    /// What to write.
    pub format: Format,
    /// In assembly, call ids by their numbers.
    pub raw_ids: bool,
    /// 0, or the `next` of the piece before.
    pub start: u32,
}

/// What a module is saved as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Little-endian words.
    #[default]
    Binary,
    /// What `spvlens dis` prints.
    Assembly,
    /// An array of `uint32_t`.
    C,
}

/// The answer to [`Save`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Saved {
    /// The piece. In JavaScript it is a `Uint8Array`.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Where the next one starts, if there is one.
    pub next: Option<u32>,
}

/// Asks what is wrong with a module written as text: assembly, or any other form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Draft {
    /// The text.
    pub text: String,
    /// Also give `highlights`.
    pub explain: bool,
}

/// The answer to [`Draft`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drafted {
    /// The module, as far as the text gives one.
    pub summary: Option<Summary>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text and in the module.
    pub diagnostics: Vec<Diagnostic>,
}
