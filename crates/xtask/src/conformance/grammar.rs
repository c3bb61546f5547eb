//! The grammar, as the product exports it, and the kind of each word of an instruction by it.

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use serde_json::Value;

use super::workbench::{Workbench, items};
use crate::tools::Run;

/// The kind of a word after the last operand.
pub(super) const EXTRA: &str = "Extra";

/// A kind, and whether the operand repeats.
pub(super) type Operand<'a> = (&'a str, bool);

/// The core grammar, or that of an extended set.
pub(super) struct Grammar {
    pub(super) opcodes: BTreeMap<u32, Entry>,
    pub(super) kinds: BTreeMap<String, Enumeration>,
    /// By their import names.
    pub(super) sets: BTreeMap<String, Grammar>,
}

/// An instruction or an enumerant.
pub(super) struct Entry {
    pub(super) name: String,
    /// The kind of each operand, and whether it repeats.
    pub(super) operands: Vec<(String, bool)>,
}

pub(super) struct Enumeration {
    pub(super) is_mask: bool,
    pub(super) entries: BTreeMap<u32, Entry>,
}

impl Grammar {
    pub(super) fn read(bench: &Workbench<'_>) -> Result<Self> {
        let arguments = ["export", "--format", "json", "--kind", "all"];
        let text = bench.product().args(arguments).read()?;
        Ok(Self::of(&serde_json::from_str(&text)?))
    }

    fn of(grammar: &Value) -> Self {
        let enumeration = |kind: &Value| Enumeration {
            is_mask: kind["category"] == "BitEnum",
            entries: entries(&kind["enumerants"], ["enumerant", "value", "parameters"]),
        };
        let [kinds, sets] = ["operand_kinds", "extended_sets"].map(|it| items(&grammar[it]).iter());
        Self {
            opcodes: entries(&grammar["instructions"], ["opname", "opcode", "operands"]),
            kinds: kinds
                .map(|it| (string(&it["kind"]), enumeration(it)))
                .collect(),
            sets: sets.map(|it| (string(&it["name"]), Self::of(it))).collect(),
        }
    }

    /// The kind of each of `words`, which are to hold these `operands`.
    pub(super) fn kinds_of<'a>(
        &'a self,
        words: &[u32],
        operands: impl IntoIterator<Item = Operand<'a>>,
    ) -> Vec<&'a str> {
        let (mut kinds, mut pending) = (Vec::new(), VecDeque::from_iter(operands));
        for &word in words {
            let (kind, repeats) = pending.pop_front().unwrap_or((EXTRA, false));
            let goes_on = kind == "LiteralString" && word >> 24 != 0;
            if repeats || goes_on {
                pending.push_front((kind, repeats));
            }
            let (first, second) = match kind {
                "PairIdRefIdRef" => ("IdRef", Some("IdRef")),
                "PairIdRefLiteralInteger" => ("IdRef", Some("LiteralInteger")),
                "PairLiteralIntegerIdRef" => ("LiteralInteger", Some("IdRef")),
                _ => (kind, None),
            };
            kinds.push(first);
            second
                .into_iter()
                .for_each(|it| pending.push_front((it, false)));
            if let Some(it) = self.kinds.get(kind) {
                let parameters = it.chosen_by(word).flat_map(|it| it.1.operands());
                parameters.rev().for_each(|it| pending.push_front(it));
            }
        }
        kinds
    }
}

impl Entry {
    pub(super) fn operands(&self) -> impl DoubleEndedIterator<Item = Operand<'_>> {
        self.operands.iter().map(|it| (&*it.0, it.1))
    }
}

impl Enumeration {
    /// The enumerant of that value, or the bits of that mask.
    pub(super) fn chosen_by(&self, word: u32) -> impl DoubleEndedIterator<Item = (&u32, &Entry)> {
        let lowest = if self.is_mask { 1.min(word) } else { word };
        let candidates = self.entries.range(lowest..=word);
        candidates.filter(move |it| !self.is_mask || it.0 & word != 0)
    }
}

/// Instructions or enumerants by their numbers, from the keys of their names, numbers and operands.
fn entries(list: &Value, [name, number, operands]: [&str; 3]) -> BTreeMap<u32, Entry> {
    let operand = |it: &Value| (string(&it["kind"]), it["quantifier"] == "*");
    let entry = |it: &Value| {
        let hex = || u64::from_str_radix(it[number].as_str()?.strip_prefix("0x")?, 16).ok();
        let entry = Entry {
            name: string(&it[name]),
            operands: items(&it[operands]).iter().map(operand).collect(),
        };
        Some((it[number].as_u64().or_else(hex)? as u32, entry))
    };
    items(list).iter().filter_map(entry).collect()
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
