//! Bounds on input and output. Those on the text and its macros are in [`spvlens_glsl::limits`].

/// The most qualifiers that are returned. Later ones are still checked.
pub const MAX_QUALIFIERS: usize = 2000;

/// The most text that is read for all builds together: the source and its includes once for each, 4 KiB
/// more, and 4 bytes for each token of a macro's expansion.
pub const MAX_WORK_BYTES: usize = 16 << 20;

/// The most diagnostics of each severity. A note counts the rest.
pub const MAX_DIAGNOSTICS: usize = 100;

/// The deepest that one `spirv_type` may stand inside others.
pub const MAX_TYPE_NESTING: usize = 16;

/// The most arguments of a qualifier, entries of a list, or parameters of an instruction that are
/// read. SPIR-V limits a function to 255 parameters.
pub(crate) const MAX_ARGUMENTS: usize = 256;

/// The most unknown sets and extensions for which a close name is sought.
pub(crate) const MAX_SEARCHES: usize = 200;

/// The most characters of a name or an argument that are repeated.
pub(crate) const MAX_WRITTEN_CHARS: usize = 100;

/// The most operands or capabilities that a message lists.
pub(crate) const MAX_LISTED: usize = 8;

/// The most tokens of a call's argument that is folded. A longer one has an unknown value.
pub(crate) const MAX_FOLDED_TOKENS: usize = 64;

/// The most different calls of one function whose SPIR-V is listed.
pub(crate) const MAX_LISTED_CALLS: usize = 8;

/// The most characters of the name that is made up for a type's id.
pub(crate) const MAX_ID_CHARS: usize = 40;
