//! Variables, pointers, and the layout of what they hold.

pub(crate) mod access;
pub(crate) mod chains;
pub(crate) mod heaps;
pub(crate) mod layouts;
pub(crate) mod logical_pointers;
pub(crate) mod stages;
pub(crate) mod variables;
