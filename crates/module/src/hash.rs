//! The hash for tables of ids' names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

/// Puts names that differ only in two last digits near each other. Most names of a large module are
/// numbered, as `_struct_812` is, and come in order, so a table that outgrows the cache still
/// takes few misses.
#[derive(Default)]
pub(crate) struct NameHasher(RandomState);

impl NameHasher {
    #[inline]
    pub(crate) fn hash(&self, name: &[u8]) -> u32 {
        let (stem, number) = match name {
            [stem @ .., tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                (stem, u32::from((tens - b'0') * 10 + (ones - b'0')))
            }
            _ => (name, 0),
        };
        // The low bits choose the place, and the top seven tell neighbours apart.
        (self.0.hash_one(stem) as u32).wrapping_add(number << 25 | number << 1)
    }
}

/// The table takes bits from both ends of 64.
pub(crate) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
