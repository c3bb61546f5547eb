//! The forms that a module comes in, told apart by their content alone.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::MAGIC;
use spvlens_module::Id;

/// How a module is written down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Its words, in either byte order.
    #[default]
    Binary,
    /// Assembly text, whose numeric ids are kept.
    Assembly,
    /// A list of 32-bit numbers, alone or as an array in source code.
    Words,
    /// A list of bytes, likewise.
    Bytes,
    /// Hex digits, with or without offsets and a column of characters.
    HexDump,
    /// Base64.
    Base64,
}

/// The bytes that a text stands for, up to its first fault.
pub(crate) struct Decoded {
    pub(crate) form: Form,
    pub(crate) bytes: Vec<u8>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The ids that assembly has names for.
    pub(crate) names: Vec<(Id, String)>,
}

impl Decoded {
    pub(crate) fn new(form: Form) -> Self {
        Self {
            form,
            bytes: Vec::new(),
            diagnostics: Vec::new(),
            names: Vec::new(),
        }
    }

    pub(crate) fn failing(mut self, message: String, span: Span) -> Self {
        self.diagnostics
            .push(Diagnostic::error("bad-form", message, span));
        self
    }
}

/// Whether a file that starts with these bytes is a plain binary, in either byte order.
pub fn is_binary(start: &[u8]) -> bool {
    start.starts_with(&MAGIC.to_le_bytes()) || start.starts_with(&MAGIC.to_be_bytes())
}
