//! One change to a valid module: an operand, an opcode or a literal; or an instruction dropped, moved or doubled.
//!
//! Each change keeps to the grammar where it can, so that the mutant gets past the reader to the rules.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::sample::Sample;
use crate::conformance::grammar::{Entry, Enumeration, Grammar};
use crate::conformance::workbench::Workbench;

const HEADER_WORDS: usize = 5;

/// spirv-val takes long over a larger module, and one change to that tries no more rules.
const MAX_BYTES: usize = 40_000;

pub(super) struct Mutator<'a> {
    originals: Vec<&'a Sample>,
    grammar: Grammar,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(bench: &Workbench<'_>, valid: &'a [Sample]) -> Result<Self> {
        let is_usable = |it: &&Sample| (4 * HEADER_WORDS + 1..MAX_BYTES).contains(&it.bytes.len());
        let originals = Vec::from_iter(valid.iter().filter(is_usable));
        ensure!(!originals.is_empty(), "there is no valid module to change");
        Ok(Self {
            originals,
            grammar: Grammar::read(bench)?,
        })
    }

    pub(super) fn mutant(&self, random: &mut Rng) -> Sample {
        loop {
            let original = self.originals[random.usize(..self.originals.len())];
            let words = original
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|&it| u32::from_le_bytes(it));
            let words = Vec::from_iter(words);
            let (header, mut rest) = words.split_at(HEADER_WORDS);
            let mut all = Vec::new();
            while let Some(own) = rest
                .first()
                .and_then(|first| rest.split_off(..(*first as usize >> 16).max(1)))
            {
                all.push(own.to_vec());
            }
            // A test's module is mostly preamble, and what it is about comes last.
            let last = if random.bool() {
                all.len()
            } else {
                all.len().min(12)
            };
            let at = all.len() - 1 - random.usize(..last);
            let name = self.name(all[at][0]).to_owned();
            let Some(change) = self.change(&mut all, at, random) else {
                continue;
            };
            let changed = header.iter().chain(all.iter().flatten());
            let bytes = Vec::from_iter(changed.flat_map(|it| it.to_le_bytes()));
            if bytes != original.bytes {
                return Sample {
                    name: format!("{}, whose {name} at {} {change}", original.name, at + 1),
                    bytes,
                    flags: original.flags.clone(),
                };
            }
        }
    }

    /// What was done, unless the instruction has nothing of the kind to change.
    fn change(&self, all: &mut Vec<Vec<u32>>, at: usize, random: &mut Rng) -> Option<String> {
        Some(match random.u8(..20) {
            0..2 => {
                all.remove(at);
                "is dropped".to_owned()
            }
            2..4 => {
                let near = at
                    .saturating_add_signed(random.isize(-4..=4))
                    .min(all.len() - 1);
                let to = if random.bool() {
                    near
                } else {
                    random.usize(..all.len())
                };
                let moved = all.remove(at);
                all.insert(to, moved);
                format!("is moved to {}", to + 1)
            }
            4 => {
                all.insert(at, all[at].clone());
                "is doubled".to_owned()
            }
            5..8 => {
                all[at][0] =
                    all[at][0] & !0xffff | self.other_opcode(all[at][0] & 0xffff, random)?;
                format!("becomes {}", self.name(all[at][0]))
            }
            _ => {
                let kinds = self.kinds_of(&all[at]).into_iter().enumerate();
                let is_free =
                    |it: &(usize, &str)| !["", "LiteralString", "IdResult"].contains(&it.1);
                let (word, kind) = random.choice(Vec::from_iter(kinds.filter(is_free)))?;
                let old = all[at][word];
                all[at][word] = match self.grammar.kinds.get(kind) {
                    Some(enumeration) => other_enumerant(enumeration, old, random)?,
                    None if kind.starts_with("Id") => self.other_id(all, old, random)?,
                    None => other_number(old, random),
                };
                format!("has {} for {old} in word {word}", all[at][word])
            }
        })
    }

    fn name(&self, first_word: u32) -> &str {
        let entry = self.grammar.opcodes.get(&(first_word & 0xffff));
        entry.map_or("unknown instruction", |it| &it.name)
    }

    /// One with the same operands. Those of one family have neighbouring numbers.
    fn other_opcode(&self, opcode: u32, random: &mut Rng) -> Option<u32> {
        let own = self.grammar.opcodes.get(&opcode)?;
        let reach = if random.u8(..5) < 3 { 25 } else { u32::MAX };
        let is_alike = |(other, entry): &(&u32, &Entry)| {
            other.abs_diff(opcode) < reach && entry.operands == own.operands
        };
        random
            .choice(Vec::from_iter(self.grammar.opcodes.iter().filter(is_alike)))
            .map(|it| *it.0)
    }

    /// Mostly one that the same opcode defines, or a type for a type and a value for a value.
    fn other_id(&self, all: &[Vec<u32>], old: u32, random: &mut Rng) -> Option<u32> {
        let defined = |words: &Vec<u32>| {
            let operands = &self.grammar.opcodes.get(&(words[0] & 0xffff))?.operands;
            let index = operands.iter().position(|it| it.0 == "IdResult")?;
            Some((*words.get(index + 1)?, self.name(words[0])))
        };
        let mut ids = Vec::from_iter(all.iter().filter_map(defined));
        let own = ids.iter().find(|it| it.0 == old).map_or("", |it| it.1);
        match random.u8(..8) {
            0..3 => ids.retain(|it| it.1 == own),
            3..6 => ids.retain(|it| it.1.starts_with("OpType") == own.starts_with("OpType")),
            _ => {}
        }
        random.choice(ids).map(|it| it.0)
    }

    /// The operand kind of each word. The first has none.
    fn kinds_of(&self, words: &[u32]) -> Vec<&str> {
        let own = self.grammar.opcodes.get(&(words[0] & 0xffff));
        let operands = own.into_iter().flat_map(Entry::operands);
        [vec![""], self.grammar.kinds_of(&words[1..], operands)].concat()
    }
}

/// A mask has one bit changed. Another enumerant has as many parameters, and is often one of the core's.
fn other_enumerant(kind: &Enumeration, old: u32, random: &mut Rng) -> Option<u32> {
    if kind.is_mask {
        return random.choice(kind.entries.keys()).map(|bit| old ^ bit);
    }
    let count = kind.entries.get(&old)?.operands.len();
    let alike = kind
        .entries
        .iter()
        .filter(|it| it.1.operands.len() == count);
    let first = if random.u8(..5) < 3 { 45 } else { usize::MAX };
    random
        .choice(Vec::from_iter(alike.take(first)))
        .map(|it| *it.0)
}

fn other_number(old: u32, random: &mut Rng) -> u32 {
    let near = [
        old.wrapping_add(1),
        old.wrapping_sub(1),
        old.wrapping_mul(2),
        old.wrapping_add(4),
    ];
    let all = [
        &near[..],
        &[0, 1, 2, 3, 4, 8, 16, 32, 64, random.u32(..100)],
    ]
    .concat();
    all[random.usize(..all.len())]
}
