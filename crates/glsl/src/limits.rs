//! Bounds on input and output. Only macro arguments and includes are handled by recursion, so no other nesting
//! needs one.

/// The longest text that [`fold`](crate::fold) takes, in bytes.
pub const MAX_EXPRESSION_BYTES: usize = 1 << 20;

/// The most components of arrays that the steps of one text may copy or compare, in all.
pub(crate) const MAX_ARRAY_COMPONENTS: usize = 1 << 18;

/// The most dimensions of an array.
pub const MAX_ARRAY_DIMENSIONS: usize = 8;

/// The longest that an expression with unknown variables may be once folded, in bytes.
pub(crate) const MAX_SYMBOLIC_BYTES: usize = 4 << 20;

/// The most steps that [`explain`](crate::explain) lists. Later statements come first, and one
/// that has more is listed by its last step alone.
pub const MAX_STEPS: usize = 1000;

/// The most characters of the source that a step repeats.
pub(crate) const MAX_STEP_CHARS: usize = 72;

/// The most errors, and the most warnings, that one expression or one preprocessed text reports.
pub const MAX_DIAGNOSTICS: usize = 20;

/// The longest text that [`preprocess`](crate::preprocess) takes, in bytes.
pub const MAX_SOURCE_BYTES: usize = 2 << 20;

/// The most bytes of included files, counting each time that one is included.
pub(crate) const MAX_INCLUDED_BYTES: usize = 4 << 20;

/// The deepest that includes may nest.
pub(crate) const MAX_INCLUDE_NESTING: usize = 32;

/// The most tokens that the macros of one text may take as arguments and produce, in all.
pub(crate) const MAX_EXPANDED_TOKENS: usize = 1 << 20;

/// A long token counts once more towards [`MAX_EXPANDED_TOKENS`] for each run of this many bytes.
pub(crate) const BYTES_PER_TOKEN: usize = 32;

/// The deepest that macro calls may stand inside one another's arguments.
pub const MAX_MACRO_NESTING: usize = 64;

/// The most parameters of one macro.
pub(crate) const MAX_MACRO_PARAMETERS: usize = 256;

/// What a build costs apart from its text, as a number of bytes read.
pub(crate) const WORK_PER_BUILD: usize = 4096;

/// What a token costs, in the same unit, that a macro takes or produces or that a search evaluates.
pub(crate) const WORK_PER_TOKEN: usize = 4;

/// The most names that the search for a build that takes one branch gives values to.
pub(crate) const MAX_SEARCHED_NAMES: usize = 64;

/// The most tokens of conditions that this search evaluates.
pub(crate) const MAX_SEARCH_TOKENS: usize = 1 << 17;

/// The most characters of the conditions around a branch that are repeated.
pub(crate) const MAX_CONDITION_CHARS: usize = 200;

/// The most characters of an `#error` line that its message repeats.
pub(crate) const MAX_ERROR_CHARS: usize = 200;

/// The most characters of a token that a message repeats.
pub(crate) const MAX_QUOTED_CHARS: usize = 48;

/// The most operand types that a message lists.
pub(crate) const MAX_LISTED_OPERANDS: usize = 8;
