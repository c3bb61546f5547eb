//! Ids, and a map from them.

use std::collections::BTreeMap;
use std::fmt;

/// A result id, or a reference to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

const ABSENT: u32 = u32::MAX;

/// A map from ids to indexes whose size follows the module, never the id bound that it claims.
#[derive(Debug)]
pub(crate) struct IdMap {
    dense: Vec<u32>,
    /// Ids from here up go into `sparse`.
    dense_limit: usize,
    sparse: BTreeMap<Id, u32>,
}

impl IdMap {
    pub(crate) fn for_module(word_count: usize) -> Self {
        Self {
            dense: Vec::new(),
            dense_limit: word_count,
            sparse: BTreeMap::new(),
        }
    }

    /// With room for the ids below `expected`.
    pub(crate) fn expecting(mut self, expected: usize) -> Self {
        self.dense = vec![ABSENT; expected.min(self.dense_limit)];
        self
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<u32> {
        match self.dense.get(id.0 as usize) {
            Some(&value) => (value != ABSENT).then_some(value),
            None => self.sparse.get(&id).copied(),
        }
    }

    /// Sets the value of `id`, unless it has one.
    #[inline]
    pub(crate) fn insert_new(&mut self, id: Id, value: u32) {
        match self.dense.get_mut(id.0 as usize) {
            Some(slot @ &mut ABSENT) => *slot = value,
            Some(_) => {}
            None => self.insert_beyond(id, value),
        }
    }

    #[cold]
    fn insert_beyond(&mut self, id: Id, value: u32) {
        let index = id.0 as usize;
        if index >= self.dense_limit {
            self.sparse.entry(id).or_insert(value);
        } else {
            self.dense
                .resize(self.dense_limit.min(index + index / 4 + 64), ABSENT);
            self.dense[index] = value;
        }
    }
}
