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
