//! Bounds on input and output. Nesting needs none, because nothing here recurses on the input.

/// The longest text that [`fold`](crate::fold) takes, in bytes.
pub const MAX_EXPRESSION_BYTES: usize = 1 << 20;

/// The most errors, and the most warnings, that one expression reports.
pub const MAX_DIAGNOSTICS: usize = 20;

/// The most characters of a token that a message repeats.
pub(crate) const MAX_QUOTED_CHARS: usize = 48;

/// The most operand types that a message lists.
pub(crate) const MAX_LISTED_OPERANDS: usize = 8;
