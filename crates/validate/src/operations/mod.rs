//! The instructions that compute values, a family to a file.

pub(crate) mod arithmetic;
pub(crate) mod atomics;
pub(crate) mod composites;
pub(crate) mod conversions;
pub(crate) mod cooperative_matrices;
pub(crate) mod cooperative_vectors;
pub(crate) mod dot_products;
pub(crate) mod invocations;
pub(crate) mod logic;
pub(crate) mod matrix_arrays;
pub(crate) mod storage_floats;
