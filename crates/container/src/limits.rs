//! What the search of one file may cost.

/// The most archives and compressed files within each other.
pub(crate) const MAX_NESTING: usize = 8;

/// The most modules that one file gives.
pub(crate) const MAX_MODULES: usize = 100_000;

/// The most bytes that they have together. They are all held in memory.
pub(crate) const MAX_FOUND_BYTES: u64 = 1 << 30;

/// The most bytes that are read out of archives and compressed files, at all levels together. It
/// grows with the file, so that a large archive passes and a small one cannot take long.
pub(crate) fn max_unpacked_bytes(file_bytes: u64) -> u64 {
    (1 << 30) + file_bytes.saturating_mul(64).min(1 << 50)
}

/// The most bytes of a member's or a symbol's name that are kept.
pub(crate) const MAX_NAME_BYTES: usize = 400;

/// The most findings of a search that are listed one by one.
pub(crate) const MAX_FINDINGS: usize = 20;
