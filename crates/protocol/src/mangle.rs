//! OpenCL C signatures to symbols and back.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Highlight};

/// Asks for the other name of a function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Translate {
    /// A prototype or a symbol.
    pub text: String,
    /// Which way to go; `None` decides by the look of the text.
    pub direction: Option<Direction>,
    /// The dialect's name; `None` for `clang`.
    pub dialect: Option<String>,
    /// Also give `parts` and `highlights`.
    pub explain: bool,
}

/// Which way a name is translated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// From a prototype to a symbol.
    #[default]
    Mangle,
    /// From a symbol to a signature.
    Demangle,
}

/// The answer to [`Translate`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Translation {
    /// Which way it went.
    pub direction: Direction,
    /// The dialect's name.
    pub dialect: String,
    /// The symbol; `None` after an error.
    pub symbol: Option<String>,
    /// The signature in OpenCL C; `None` after an error.
    pub signature: Option<String>,
    /// The symbol in pieces, in order and without gaps.
    pub parts: Vec<Part>,
    /// Colours for the text.
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A piece of a symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// What it is for: `prefix`, `name`, `parameter 1`.
    pub role: String,
    /// The piece.
    pub code: String,
    /// What it stands for.
    pub meaning: String,
}
