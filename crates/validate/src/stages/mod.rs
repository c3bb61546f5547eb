//! Entry points: their functions, modes and interfaces.

pub(crate) mod entry_points;
pub(crate) mod interfaces;
mod locations;
pub(crate) mod modes;
pub(crate) mod repacking;
pub(crate) mod resources;
mod transform_feedback;
