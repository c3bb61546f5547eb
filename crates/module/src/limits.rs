//! Limits on what a module may cost.

/// The largest file that is read. A module and its tables must fit in the 4 GiB that WebAssembly
/// can address.
pub const MAX_MODULE_BYTES: usize = 512 << 20;

/// How many findings are reported one by one; the rest are counted.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;

/// The id bound that every consumer must accept (specification 2.17, Universal Limits).
pub(crate) const UNIVERSAL_ID_BOUND: u32 = 4_194_303;

/// The longest friendly name, as in spirv-dis; an id with a longer one goes by its number. A type's
/// name holds the names of its parts, so without this nesting would make them grow without bound.
pub(crate) const MAX_NAME_BYTES: usize = 256;

/// The most that all friendly names together may take; later ids go by their numbers.
pub(crate) const MAX_NAME_TOTAL_BYTES: usize = 512 << 20;

/// The most of a word of text that a message repeats.
pub(crate) const MAX_QUOTED_BYTES: usize = 48;

/// The deepest that a type is written out. A damaged one may contain itself.
pub(crate) const MAX_TYPE_DEPTH: usize = 12;

/// The longest that it gets.
pub(crate) const MAX_TYPE_BYTES: usize = 400;
