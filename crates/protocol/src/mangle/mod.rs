//! OpenCL C, C++ and SYCL signatures to symbols and back, the built-in functions, and the table of types.

mod explanation;
mod tables;

use serde::{Deserialize, Serialize};

pub use self::explanation::{Builtin, Explanation, Part, Piece, Slot, Spelling};
pub use self::tables::{Builtins, FindBuiltins, Function, ListTypes, Overload, TypeRow, Types};
use crate::{Diagnostic, Highlight};

/// Asks for the other name of a function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Translate {
    /// A prototype, a symbol, or a text with symbols in it.
    pub text: String,
    /// Which way to go; `None` decides by the look of the text.
    pub direction: Option<Direction>,
    /// The dialect's name; `None` for the one that fits best. Without a `direction`, a symbol is
    /// read in this dialect only if the dialect spells it so.
    pub dialect: Option<String>,
    /// The names of switches to turn on, in each dialect that has them.
    pub switches: Vec<String>,
    /// Also give `explanation` and `highlights`.
    pub explain: bool,
}

/// Which way a name is translated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From a prototype to a symbol.
    #[default]
    Mangle,
    /// From a symbol to a signature.
    Demangle,
    /// From a text with symbols in it to one with signatures.
    Filter,
}

/// The answer to [`Translate`]. For a text with just one symbol, it is about that too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    /// Which way it went.
    pub direction: Direction,
    /// The dialect's name; `None` for a symbol that follows no dialect's rules, or is read as C++.
    pub dialect: Option<String>,
    /// The symbol; `None` after an error.
    pub symbol: Option<String>,
    /// The signature, a variable's name, or the type that names a kernel; `None` after an error.
    pub signature: Option<String>,
    /// For a symbol, each signature that some dialect spells exactly so.
    pub readings: Vec<Reading>,
    /// The answer taken apart, or as much as was understood.
    pub explanation: Option<Explanation>,
    /// For a text with symbols in it, what it holds.
    pub log: Option<Log>,
    /// The request's dialect and switches in words, a piece each. Code is quoted in backticks.
    pub settings: Vec<String>,
    /// Colours for the text.
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// One meaning of a symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The signature. The parameters that the first other reading has otherwise are marked.
    pub signature: Vec<Run>,
    /// The names of the dialects that give the symbol for it.
    pub dialects: Vec<String>,
}

/// A stretch of a symbol, a signature or a log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The text.
    pub text: String,
    /// Whether it is what differs, or what was replaced.
    pub is_marked: bool,
}

/// A switch of the dialects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// Its name in a request.
    pub name: String,
    /// What it does. Code is quoted in backticks.
    pub title: String,
    /// Whether the request turned it on.
    pub is_on: bool,
}

/// A text with symbols in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    /// The whole text, with each symbol replaced by its signature.
    pub text: String,
    /// Its first few thousand lines at most, with the signatures marked.
    pub shown: Vec<Run>,
    /// How many symbols there are, and what is left out, as a sentence.
    pub summary: String,
    /// The distinct symbols if there are several, those with something wrong first.
    pub symbols: Vec<LogSymbol>,
}

/// A symbol in a [`Log`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogSymbol {
    /// The symbol.
    pub symbol: String,
    /// Its signature; `None` if it cannot be read.
    pub signature: Option<String>,
    /// Whether that is in C++.
    pub is_cpp: bool,
    /// The names of the dialects that spell it so.
    pub dialects: Vec<String>,
    /// The gravest finding, at its first place in the text.
    pub diagnostic: Option<Diagnostic>,
}

impl Run {
    /// The text of all of `runs`.
    pub fn join(runs: &[Self]) -> String {
        runs.iter().map(|run| run.text.as_str()).collect()
    }
}
