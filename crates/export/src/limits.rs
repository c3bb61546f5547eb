//! Limits on a supplied grammar. Below them, time and output are linear in its size.

/// The largest grammar file, in bytes. The core grammar has 0.6 MB.
pub const MAX_GRAMMAR_BYTES: usize = 16 << 20;
/// Kinds in one grammar. The built-in tables have 114.
pub(crate) const MAX_KINDS: usize = 1024;
/// Bytes in a name. The C repeats a kind's name for each of its values.
pub(crate) const MAX_NAME_BYTES: usize = 200;
/// Faults that are reported before reading stops.
pub(crate) const MAX_FAULTS: usize = 20;
/// Characters of the input that a message quotes.
pub(crate) const MAX_QUOTED_CHARACTERS: usize = 100;
