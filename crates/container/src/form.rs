//! The forms that a module comes in, told apart by their content alone.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::{MAGIC, Opcode};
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
    /// The text that was read.
    pub(crate) span: Span,
    pub(crate) bytes: Vec<u8>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The ids that assembly has names for.
    pub(crate) names: Vec<(Id, String)>,
}

impl Decoded {
    pub(crate) fn new(form: Form, start: usize) -> Self {
        Self {
            form,
            span: Span::new(start, start),
            bytes: Vec::new(),
            diagnostics: Vec::new(),
            names: Vec::new(),
        }
    }

    pub(crate) fn ending_at(mut self, end: usize) -> Self {
        self.span.end = end;
        self
    }

    pub(crate) fn failing(mut self, message: String, span: Span) -> Self {
        self.span.end = span.end;
        self.diagnostics
            .push(Diagnostic::error("bad-form", message, span));
        self
    }
}

/// Whether a file that starts with these bytes is a plain binary, in either byte order.
pub fn is_binary(start: &[u8]) -> bool {
    start.starts_with(&MAGIC.to_le_bytes()) || start.starts_with(&MAGIC.to_be_bytes())
}

/// Whether a module can go on with this instruction after the end of a function (specification 2.4).
pub(crate) fn may_follow_function(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::Function
            | Opcode::Line
            | Opcode::NoLine
            | Opcode::ExtInst
            | Opcode::ExtInstWithForwardRefsKHR
            | Opcode::GraphEntryPointARM
            | Opcode::GraphARM
    )
}

/// Whether `bytes` end as a whole module's do, so that text which follows may be about anything.
pub(crate) fn ends_a_function(bytes: &[u8]) -> bool {
    let end = 1 << 16 | u32::from(Opcode::FunctionEnd.0);
    bytes.ends_with(&end.to_le_bytes()) || bytes.ends_with(&end.to_be_bytes())
}
