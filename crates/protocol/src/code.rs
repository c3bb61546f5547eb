//! A module as GLSL: the whole text, or runs of lines whose pieces are tied to their instructions.
//!
//! A large module's code is read in pages, each a run of whole functions. Any other has one page.

use serde::{Deserialize, Serialize};

use crate::inspect::Origin;
use crate::{Diagnostic, Style};

/// What to decompile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The entry point to write alone. Without one, the first is `main` and the others follow it.
    pub entry: Option<String>,
    /// Names that take the place of the module's own.
    pub names: Vec<Name>,
}

/// What the reader calls a variable or a function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    /// Its result id.
    pub id: u32,
    /// The name. The code has one like it if this is no legal name, or is taken.
    pub name: String,
}

/// Asks for the whole text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decompile {
    /// The number given to `Open`. Without one, the module is the file that comes with the request.
    pub module: Option<u32>,
    /// What to decompile.
    pub options: Options,
}

/// The answer to [`Decompile`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decompiled {
    /// The GLSL. It is empty if there is no module, or no such entry point.
    pub text: String,
    /// Why the text is not meant for a compiler, if it is not. Its first line says so too.
    pub reading_only: Option<String>,
    /// What is wrong with the file or with the options, and a warning if the module is invalid.
    pub diagnostics: Vec<Diagnostic>,
}

/// A place in the code. Each number counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The page.
    pub page: u32,
    /// The line on that page.
    pub line: u32,
    /// The byte in that line.
    pub column: u32,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// The row of the instruction that defines it.
    pub row: u32,
    /// Which member of that struct it is, if it is one.
    pub member: Option<u32>,
}

/// Asks for a run of lines.
///
/// In this request and those below, an entry point that the module lacks counts as none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadCode {
    /// The number given to `Open`.
    pub module: u32,
    /// What to decompile.
    pub options: Options,
    /// The page. One past the end stands for the last.
    pub page: u32,
    /// The first line.
    pub start: u32,
    /// How many. Fewer come back at the end of the page, or above the engine's limit.
    pub count: u32,
    /// The row whose pieces get `is_selected`.
    pub selected: Option<u32>,
    /// The rows whose pieces get `mark`. Where several share a piece, the first of them counts.
    pub marked: Vec<u32>,
}

/// The answer to [`ReadCode`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    /// The names of the module's first entry points.
    pub entry_points: Vec<String>,
    /// The one of them that was asked for, if it is there.
    pub entry: Option<String>,
    /// Which page it is.
    pub page: u32,
    /// How many pages there are.
    pub page_count: u32,
    /// How many lines this page has.
    pub line_count: u32,
    /// The pieces of each line that was asked for. A very long one ends in an ellipsis.
    pub lines: Vec<Vec<Piece>>,
    /// The line of source that the selected row was compiled from.
    pub source: Option<Origin>,
}

/// A token, or some of what stands between two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The text.
    pub text: String,
    /// What it is.
    pub style: Style,
    /// The byte of its line at which it starts.
    pub column: u32,
    /// The row of its instruction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
    /// For a name, what it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<Symbol>,
    /// For a name that can be changed, the id that [`Name`] takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// Whether it is in the expression, the statement or the declaration of the selected row.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_selected: bool,
    /// The marked row in whose first line it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<u32>,
}

/// Asks where an instruction stands in the code, or where a name is defined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LocateInCode {
    /// The number given to `Open`.
    pub module: u32,
    /// What to decompile.
    pub options: Options,
    /// The instruction's row, or what the name stands for.
    pub symbol: Symbol,
    /// Look for the name's definition, and not for the instruction.
    pub is_definition: bool,
}

/// The answer to [`LocateInCode`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Located {
    /// Where it starts. A name that GLSL itself defines has no place.
    pub place: Option<Place>,
}

/// Asks for the lines of one page that have a text, in any letter case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FindInCode {
    /// The number given to `Open`.
    pub module: u32,
    /// What to decompile.
    pub options: Options,
    /// What to look for.
    pub term: String,
    /// The start of the code, or the `next` of the answer before.
    pub start: Place,
}

/// The answer to [`FindInCode`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// The first match in each of the first lines that have one.
    pub matches: Vec<Match>,
    /// Where the search goes on, unless it has come to the end of the last page.
    pub next: Option<Place>,
    /// How many pages there are.
    pub page_count: u32,
}

/// A line that has the term.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// Where the term starts.
    pub place: Place,
    /// The row of the instruction there.
    pub row: Option<u32>,
    /// The line, or of a long one the part around the term. Those of the term have `is_selected`.
    pub pieces: Vec<Piece>,
}
