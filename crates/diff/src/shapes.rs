//! Numbers for what instructions are apart from their ids, which both modules share.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use crate::HashMap;

/// An opcode with its literals and the places of its ids. Equal numbers mean equal words in both modules.
pub(crate) type Shape = u32;

#[derive(Default)]
pub(crate) struct Shapes {
    /// Each template after its length. Every name has a shape of its own, so none gets an allocation.
    words: Vec<u32>,
    /// Where each template is in those, which is its number too.
    by_hash: HashMap<u64, Shape>,
    /// Most instructions have nothing but ids, and then their first word decides.
    pub(crate) by_first_word: HashMap<u32, Shape>,
}

impl Shapes {
    pub(crate) fn number(&mut self, template: &[u32]) -> Shape {
        let mut hash = self.by_hash.hasher().hash_one(template);
        loop {
            match self.by_hash.entry(hash) {
                Entry::Vacant(entry) => {
                    let shape = *entry.insert(self.words.len() as Shape);
                    self.words.push(template.len() as u32);
                    self.words.extend_from_slice(template);
                    return shape;
                }
                Entry::Occupied(entry) => {
                    let (start, shape) = (*entry.get() as usize, *entry.get());
                    if self.words[start + 1..][..self.words[start] as usize] == *template {
                        return shape;
                    }
                    hash = hash.wrapping_add(1);
                }
            }
        }
    }
}
