//! Reading a module. A row is an instruction, counted from 0.

mod bytes;
mod form;
mod graph;
mod listing;
mod source;

use serde::{Deserialize, Serialize};

pub use self::bytes::{
    Chart, DUMP_LINE_BYTES, DumpWords, Dumped, DumpedWord, MeasureSize, Measured, Share,
};
pub use self::form::{Encoding, Form};
pub use self::graph::{
    Arrow, ArrowKind, DrawGraph, Drawing, GraphFolds, GraphKind, MAX_GRAPH_DEPTH, Node, NodeLine,
};
pub use self::listing::{
    CppNames, DebugRows, Find, Found, Ids, ListDebugRows, ListSections, Listing, Look,
    NamedOperand, Place, ReadCppNames, Row, RowRange, Rows, Sections, Select, Selection,
};
pub use self::source::{Origin, ReadSource, SourceFile, SourceLine, SourcePlace, SourceText};
use crate::{Diagnostic, Highlight, Token};

/// The largest module that is offered for editing as text, in bytes.
pub const MAX_EDITED_BYTES: u32 = 256 << 10;

/// Opens the file that comes with the request, in any form, in place of whatever was open under that number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Open {
    /// The number by which later requests name the module. The caller chooses it.
    pub module: u32,
}

/// The answer to [`Open`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// `None` if the bytes are not a module at all; a diagnostic then says what they are.
    pub summary: Option<Summary>,
    /// What is wrong with the file.
    pub diagnostics: Vec<Diagnostic>,
}

/// Frees the memory of an open module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Close {
    /// The number given to [`Open`].
    pub module: u32,
}

/// The answer to [`Close`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    /// How many modules are still open.
    pub modules: u32,
}

/// A module at a glance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The header's SPIR-V version.
    pub version: String,
    /// The vendor and tool that wrote the module.
    pub generator: String,
    /// That tool's own version number.
    pub generator_version: u16,
    /// The header's id bound.
    pub bound: u32,
    /// The form that it came in.
    pub form: Form,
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
    /// Where reading starts: the row of the first entry point's function or of the one that it only calls, or else of the first function.
    pub entry_row: Option<u32>,
}

/// The declarations of one sort.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
pub struct Region {
    /// The section's title, or the function's name, demangled.
    pub name: String,
    /// The first row.
    pub start: u32,
    /// How many rows.
    pub count: u32,
}

/// Asks for a piece of an open module as a file. The pieces, joined, are the whole.
///
/// If the module was read from a text with errors, instructions are missing from it, and all but an
/// excerpt is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Save {
    /// The number given to [`Open`].
    pub module: u32,
    /// What to write.
    pub format: Format,
    /// In assembly, call ids by their numbers.
    pub raw_ids: bool,
    /// 0, or the `next` of the piece before. In assembly it is a row.
    pub start: u32,
    /// Makes assembly an excerpt, which has no header and stops before this row.
    pub end: Option<u32>,
}

/// What a module is saved as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
pub struct Saved {
    /// The piece. In JavaScript it is a `Uint8Array`.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Where the next one starts, if there is one.
    pub next: Option<u32>,
}

/// Asks for what the gzip file that comes with the request holds, as far as it can be read. Any
/// other file comes back as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decompress {}

/// The answer to [`Decompress`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decompressed {
    /// The content. In JavaScript it is a `Uint8Array`.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Asks what is wrong with a module written as text: assembly, or any other form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CheckText {
    /// The text.
    pub text: String,
    /// Also give `highlights`.
    pub explain: bool,
}

/// The answer to [`CheckText`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckedText {
    /// The module, as far as the text gives one.
    pub summary: Option<Summary>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text and in the module.
    pub diagnostics: Vec<Diagnostic>,
}
