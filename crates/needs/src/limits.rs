//! Limits on what tracing a module may cost.

/// Instructions that are named for one cause. The rest are counted.
pub(crate) const MAX_SITES: usize = 3;

/// Instructions that are named as users of a type or a variable that needs something.
pub(crate) const MAX_USERS: usize = 6;

/// How many of those may be constants or global variables.
pub(crate) const MAX_GLOBAL_USERS: usize = 2;

/// Distinct capabilities, or extensions, that the tables do not have.
pub(crate) const MAX_UNKNOWN: usize = 256;

/// Instructions between a `NonUniform` value and its descriptor. A damaged module may have a cycle.
pub(crate) const MAX_CHAIN_LENGTH: usize = 32;

/// The functions, variables and modes that all entry points together may reach. Each may reach all of a module.
pub(crate) const MAX_ENTRY_POINT_STEPS: u64 = 1 << 20;

/// What each word of the module adds to that.
pub(crate) const STEPS_PER_WORD: u64 = 2;
