//! A module with the kind of each of its words, by a decoder that shares no code with the product's.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::conformance::grammar::{EXTRA, Grammar, Operand};

const MAGIC: u32 = 0x0723_0203;
const BOUND: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) struct Module<'g> {
    pub(super) header: [u32; 5],
    pub(super) instructions: Vec<Instruction<'g>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instruction<'g> {
    pub(super) name: &'g str,
    pub(super) opcode: u32,
    /// Each word after the first, with its kind.
    pub(super) operands: Vec<(&'g str, u32)>,
}

impl<'g> Module<'g> {
    /// None unless the grammar says of each word what it is.
    pub(super) fn decode(grammar: &'g Grammar, bytes: &[u8]) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else {
            return None;
        };
        let words = Vec::from_iter(words.iter().map(|&it| u32::from_le_bytes(it)));
        let (&header, mut rest) = words.split_first_chunk().filter(|it| it.0[0] == MAGIC)?;
        let mut all = Vec::new();
        while let Some(first) = rest.first() {
            all.push(rest.split_off(..*first as usize >> 16)?.split_first()?);
        }
        let mut decoder = Decoder {
            grammar,
            definitions: BTreeMap::new(),
        };
        for &(first, words) in &all {
            let entry = grammar.opcodes.get(&(first & 0xffff))?;
            if let Some(at) = entry.operands().position(|it| it.0 == "IdResult") {
                let id = *words.get(at)?;
                (decoder.definitions.entry(id)).or_insert((&entry.name, words));
            }
        }
        let instructions = all
            .iter()
            .map(|it| decoder.instruction(it.0 & 0xffff, it.1));
        Some(Self {
            header,
            instructions: instructions.collect::<Option<_>>()?,
        })
        .filter(|_| !all.is_empty())
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut words = self.header.to_vec();
        for it in &self.instructions {
            words.push((it.operands.len() as u32 + 1) << 16 | it.opcode);
            words.extend(it.operands.iter().map(|it| it.1));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Those that are defined or used.
    pub(super) fn ids(&self) -> BTreeSet<u32> {
        self.instructions
            .iter()
            .flat_map(Instruction::ids)
            .collect()
    }

    /// One that the module does not have yet.
    pub(super) fn fresh_id(&mut self) -> Option<u32> {
        let id = self.header[BOUND];
        self.header[BOUND] = id.checked_add(1)?;
        Some(id).filter(|it| !self.ids().contains(it))
    }

    /// An id that is zero or past the bound keeps its number, since that is what is wrong with it.
    pub(super) fn shuffled(&self, random: &mut Rng) -> Self {
        let is_legal = |id: &u32| (1..self.header[BOUND]).contains(id);
        let old = Vec::from_iter(self.ids().into_iter().filter(is_legal));
        let mut new = old.clone();
        random.shuffle(&mut new);
        self.renumbered(|id| old.binary_search(&id).map_or(id, |at| new[at]))
    }

    pub(super) fn renumbered(&self, number: impl Fn(u32) -> u32) -> Self {
        let mut copy = self.clone();
        let operands = copy.instructions.iter_mut().flat_map(|it| &mut it.operands);
        operands
            .filter(|it| is_id(it.0))
            .for_each(|it| it.1 = number(it.1));
        copy
    }
}

impl Instruction<'_> {
    pub(super) fn result(&self) -> Option<u32> {
        Some(self.operands.iter().find(|it| it.0 == "IdResult")?.1)
    }

    /// Its result, and the ids that it uses.
    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        self.operands.iter().filter(|it| is_id(it.0)).map(|it| it.1)
    }
}

pub(super) fn is_id(kind: &str) -> bool {
    kind.starts_with("Id")
}

struct Decoder<'g, 'w> {
    grammar: &'g Grammar,
    /// The name of the instruction that first defines each id, and its words after the first.
    definitions: BTreeMap<u32, (&'g str, &'w [u32])>,
}

impl<'g> Decoder<'g, '_> {
    fn instruction(&self, opcode: u32, words: &[u32]) -> Option<Instruction<'g>> {
        let (mut grammar, entry) = (self.grammar, self.grammar.opcodes.get(&opcode)?);
        let mut operands: Vec<Operand<'g>> = entry.operands().collect();
        match &*entry.name {
            "OpConstant" | "OpSpecConstant" => operands.last_mut()?.1 = true,
            "OpSpecConstantOp" => {
                let applied = grammar.opcodes.get(words.get(2)?)?.operands();
                operands.extend(applied.filter(|it| !it.0.starts_with("IdResult")));
            }
            "OpSwitch" => {
                let ty = self.definitions.get(words.first()?)?.1[0];
                let integer = self.definitions.get(&ty).filter(|it| it.0 == "OpTypeInt")?;
                let mut case =
                    vec![("LiteralInteger", false); integer.1.get(1)?.div_ceil(32).min(4) as usize];
                case.push(("IdRef", false));
                operands.pop();
                operands.extend(case.repeat(words.len().saturating_sub(2) / case.len()));
            }
            "OpExtInst" | "OpExtInstWithForwardRefsKHR" => {
                let import = self.definitions.get(words.get(2)?);
                let name = import.filter(|it| it.0 == "OpExtInstImport")?.1[1..].iter();
                let name = name
                    .flat_map(|it| it.to_le_bytes())
                    .take_while(|&it| it != 0);
                let name = String::from_utf8(name.collect()).ok()?;
                // All operands of such a set are ids (SPV_KHR_non_semantic_info).
                if !name.starts_with("NonSemantic.") {
                    grammar = grammar.sets.get(&name)?;
                    operands.pop();
                    operands.extend(grammar.opcodes.get(words.get(3)?)?.operands());
                }
            }
            _ => {}
        }
        let kinds = grammar.kinds_of(words, operands);
        let operands = Vec::from_iter(kinds.into_iter().zip(words.iter().copied()));
        let is_known = |&(kind, word): &(&str, u32)| match grammar.kinds.get(kind) {
            Some(it) if it.is_mask => it.chosen_by(word).fold(0, |all, it| all | it.0) == word,
            Some(it) => it.entries.contains_key(&word),
            None => kind != EXTRA,
        };
        operands.iter().all(is_known).then(|| Instruction {
            name: &entry.name,
            opcode,
            operands,
        })
    }
}
