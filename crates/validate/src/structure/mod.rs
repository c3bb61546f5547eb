//! What all other rules take for granted: the words, the order of instructions, and the ids.

pub(crate) mod capabilities;
pub(crate) mod encoding;
pub(crate) mod ids;
pub(crate) mod order;
