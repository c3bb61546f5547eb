//! Hashes that are the same on every machine, and the matches between two lists of them.
//!
//! A hash only ever suggests a match. A collision can cost a marked line, but cannot hide one.

/// A key, and the number of what has it.
pub(crate) type Keyed = (u64, u32);

#[inline]
pub(crate) fn mix(hash: u64, value: impl Into<u64>) -> u64 {
    let mixed = (hash.rotate_left(23) ^ value.into())
        .wrapping_add(0x9e37_79b9_7f4a_7c15)
        .wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

#[inline]
pub(crate) fn mix_all(hash: u64, values: impl Iterator<Item = u64>) -> u64 {
    values.fold(mix(0, hash), mix)
}

/// Calls `visit` for each key that both lists have, with its entries in each, in the order of their numbers.
pub(crate) fn for_each_shared_key(
    mut lists: [Vec<Keyed>; 2],
    visit: &mut dyn FnMut(&[Keyed], &[Keyed]),
) {
    if lists.iter().any(Vec::is_empty) {
        return;
    }
    lists.iter_mut().for_each(|it| it.sort_unstable());
    let [old, mut new] = lists
        .each_ref()
        .map(|it| it.chunk_by(|a, b| a.0 == b.0).peekable());
    for old in old {
        while let Some(new) = new.next_if(|it| it[0].0 <= old[0].0) {
            if new[0].0 == old[0].0 {
                visit(old, new);
            }
        }
    }
}

/// The numbers of the keys that each list has once.
pub(crate) fn unique_matches(lists: [Vec<Keyed>; 2]) -> Vec<(u32, u32)> {
    let mut matches = Vec::new();
    for_each_shared_key(lists, &mut |old, new| {
        if let ([old], [new]) = (old, new) {
            matches.push((old.1, new.1));
        }
    });
    matches
}

/// The first number of each key in one list with its first in the other, the second with the second, and so on.
pub(crate) fn matches_in_order(lists: [Vec<Keyed>; 2]) -> Vec<(u32, u32)> {
    let mut matches = Vec::new();
    for_each_shared_key(lists, &mut |old, new| {
        matches.extend(old.iter().zip(new).map(|(a, b)| (a.1, b.1)))
    });
    matches
}
