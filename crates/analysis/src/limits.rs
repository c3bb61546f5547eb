//! Limits on what an analysis may cost.

/// Boxes in a graph. Of a larger one, those nearest to the selection are drawn.
pub(crate) const MAX_NODES: usize = 120;

/// Arrows in a graph, likewise.
pub(crate) const MAX_ARROWS: usize = 240;

/// Case values in the label of one arrow.
pub(crate) const MAX_LABELLED_CASES: usize = 3;

/// Access chains between a store and its variable. A damaged module may have a ring of them.
pub(crate) const MAX_CHAIN_LENGTH: usize = 32;

/// All embedded source together. One string may be named as a file's text any number of times.
pub(crate) const MAX_SOURCE_BYTES: usize = 64 << 20;

/// The longest name that is demangled.
pub(crate) const MAX_MANGLED_BYTES: usize = 1024;

/// Decoration groups on one target that are looked into.
pub(crate) const MAX_GROUPS: usize = 64;

/// Arrays within arrays that are looked through. A damaged one may contain itself.
pub(crate) const MAX_ARRAY_DEPTH: usize = 32;

/// Instructions that are named for one reason why something is needed. The rest are counted.
pub(crate) const MAX_SITES: usize = 3;

/// Instructions that are named as users of a type or a variable that needs something.
pub(crate) const MAX_USERS: usize = 6;

/// Distinct capabilities or extensions that the tables do not have.
pub(crate) const MAX_UNKNOWN: usize = 64;
