//! Coloured text.

use serde::{Deserialize, Serialize};

/// A longer text gets no highlights, because an editor redraws them all on every keystroke.
pub const MAX_HIGHLIGHTED_BYTES: usize = 64 << 10;

/// A half-open range of UTF-16 code units in a request's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first unit.
    pub start: u32,
    /// One past the last unit.
    pub end: u32,
}

/// What a piece of code is, which decides its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Punctuation, spacing and ordinary names.
    #[default]
    Plain,
    /// An opcode or a keyword.
    Keyword,
    /// An extended instruction, or a function that is called.
    Function,
    /// An enumerant, a qualifier or a preprocessor directive.
    Enumerant,
    /// A type.
    Type,
    /// An id.
    Id,
    /// A number.
    Number,
    /// A string.
    String,
    /// A comment.
    Comment,
    /// Something whose meaning is not known.
    Unknown,
    /// A name that the user must replace.
    Placeholder,
}

/// A piece of code that the engine wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Token {
    /// The text.
    pub text: String,
    /// What it is.
    pub style: Style,
    /// For a SPIR-V name, the search term that finds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub term: Option<String>,
    /// For a use of an id, the row of its definition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
}

/// The colour of a piece of the request's own text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    /// The piece. The highlights of one text are in order and do not overlap.
    pub span: Span,
    /// What it is.
    pub style: Style,
}
