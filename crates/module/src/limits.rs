//! Limits on what a module may cost.

/// The largest file that is read. A module and its tables must fit in the 4 GiB that WebAssembly
/// can address.
pub const MAX_MODULE_BYTES: usize = 512 << 20;

/// How many findings are reported one by one; the rest are counted.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;

/// The id bound that every consumer must accept (specification 2.17, Universal Limits).
pub(crate) const UNIVERSAL_ID_BOUND: u32 = 4_194_303;

/// How many bytes all friendly names together may take before derived ones give way to numbers.
///
/// A type's name holds the names of its parts, so nesting makes their total grow quadratically, or
/// exponentially in an invalid module.
pub(crate) fn name_budget(module_bytes: usize) -> usize {
    module_bytes.saturating_mul(8).clamp(32 << 20, 1 << 30)
}
