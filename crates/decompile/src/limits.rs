//! Limits that bound recursion, and the text that one instruction can give.

/// Constructs within each other. A deeper block is reached by `goto`.
pub(crate) const MAX_NESTING: u32 = 256;
/// Levels that are shown by indenting.
pub(crate) const MAX_INDENT: usize = 40;
/// Operations within each other in one expression, after which a value gets a variable.
pub(crate) const MAX_DEPTH: u32 = 64;
/// Operations and operands in one expression, likewise.
pub(crate) const MAX_WEIGHT: u32 = 48;
/// Those in a path such as `ubo.lights[i].color` that is repeated at each use.
pub(crate) const MAX_REPEATED_WEIGHT: u32 = 8;
/// Those in a pointer or a resource that is written anew at each use.
pub(crate) const MAX_ALIAS_SIZE: u16 = 200;
/// Indexes from a variable to a part of it.
pub(crate) const MAX_PATH: usize = 64;
/// Parts of a value that is copied one part at a time.
pub(crate) const MAX_COPIED_PARTS: usize = 256;
/// Parts of an array or a struct constant that is written where it is used. A larger one has a name.
pub(crate) const MAX_INLINED_PARTS: usize = 32;
/// Arrays, pointers and structs within each other in a type that is spelled out or laid out.
pub(crate) const MAX_TYPE_DEPTH: u32 = 32;
/// Bytes between the members of a struct that are filled with padding.
pub(crate) const MAX_PADDING: u64 = 256;
/// Bytes of a C++ signature in the comment above its function.
pub(crate) const MAX_SIGNATURE_BYTES: usize = 2000;

/// Bytes of a name that are kept.
pub(crate) const MAX_NAME_BYTES: usize = 200;
/// Instructions on one page, unless a single function has more.
pub(crate) const PAGE_INSTRUCTIONS: usize = 100_000;
/// Bytes of text, after which the rest is left out.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 30;
