//! The sizes past which input is refused. Each lies far above real use.

use spvlens_diagnostic::{Diagnostic, Span};

/// The most bytes in a prototype, comments and function body included.
pub const MAX_PROTOTYPE_BYTES: usize = 1 << 20;

/// The most bytes in a symbol once every back-reference in it is written out.
pub const MAX_SYMBOL_BYTES: usize = 1 << 16;

/// The most bytes in a C++ symbol.
pub const MAX_CPP_SYMBOL_BYTES: usize = 16 << 10;

/// The most bytes in the signature of a C++ symbol.
pub const MAX_CPP_SIGNATURE_BYTES: usize = 256 << 10;

/// The most bytes in the text of one part or slot of a C++ symbol.
pub(crate) const MAX_CPP_MEANING_BYTES: usize = 1 << 10;

/// The most rules of the grammar that are open at once in a C++ symbol. A template argument in a
/// namespace takes about eight.
pub(crate) const MAX_CPP_GRAMMAR_DEPTH: u32 = 256;

/// The most names, types and expressions nested in a C++ symbol, with its back-references written out.
pub const MAX_CPP_NESTING: usize = 160;

/// The most codes in a C++ symbol after which the parser may backtrack, such as those of lambdas.
pub(crate) const MAX_CPP_RETRIED_CODES: usize = 256;

/// The most parameters in one list.
pub const MAX_PARAMETERS: usize = 1024;

/// The most pointers, array dimensions and blocks nested in one parameter.
pub const MAX_NESTING: usize = 32;

/// The most bytes in a word of a typedef. Each use of the typedef may write that word out again.
pub(crate) const MAX_TYPEDEF_TAG_BYTES: usize = 256;

/// How many tokens macros may take and produce for each byte of a text, after the first million.
pub(crate) const EXPANDED_TOKENS_PER_BYTE: usize = 64;

/// The most lines of one macro's call.
pub(crate) const MAX_MACRO_CALL_LINES: usize = 64;

/// The most diagnostics that a [`Filter`](crate::Filter) gives. It goes on filtering after them.
pub const MAX_FILTER_DIAGNOSTICS: usize = 20;

/// The most distinct symbols of a log that are checked.
pub const MAX_CHECKED_SYMBOLS: usize = 2000;

/// The most words of a search in the [`Catalogue`](crate::Catalogue) that count.
pub(crate) const MAX_SEARCH_WORDS: usize = 16;

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this type is nested more than {MAX_NESTING} levels deep");
    Diagnostic::error("nesting-limit", message, span)
}

pub(crate) fn too_many_parameters(span: Span) -> Diagnostic {
    let message = format!("there are more than {MAX_PARAMETERS} parameters");
    Diagnostic::error("parameter-limit", message, span)
}
