//! Decorations: the instructions that give them, and what they ask of their targets.

pub(crate) mod effects;
pub(crate) mod targets;
