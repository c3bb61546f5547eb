//! Which operands of a changed instruction differ.

use spvlens_grammar::Opcode;
use spvlens_model::Model;
use spvlens_module::{Id, Instruction, InstructionIndex, Value};

use crate::Comparison;
use crate::hash::{matches_in_order, mix, mix_all};
use crate::pairing::{NEW, OLD, SIDES};
use crate::sequence::common_subsequence;

impl Comparison {
    /// Of a [`Row::Changed`](crate::Row::Changed): on each side the first word of each operand that
    /// differs, and 0 for the opcode.
    pub fn changed_operands(
        &self,
        models: [&Model; 2],
        old: InstructionIndex,
        new: InstructionIndex,
    ) -> [Vec<usize>; 2] {
        let [Some(old), Some(new)] = [models[OLD].instruction(old), models[NEW].instruction(new)]
        else {
            return Default::default();
        };
        let is_set = old.opcode() == Opcode::EntryPoint;
        let [old, new] = SIDES.map(|side| self.operand_keys(side, models[side], [old, new][side]));
        let mut is_changed = [&old, &new].map(|it| vec![true; it.1.len()]);
        // With as many operands, each is compared in its place: two that are swapped have both changed.
        let common = match old.1.len() == new.1.len() {
            _ if is_set => {
                matches_in_order([&old, &new].map(|it| it.1.iter().copied().zip(0..).collect()))
            }
            true => (0..old.1.len() as u32)
                .filter(|&it| old.1[it as usize] == new.1[it as usize])
                .map(|it| (it, it))
                .collect(),
            false => common_subsequence(&old.1, &new.1),
        };
        for (a, b) in common {
            (is_changed[OLD][a as usize], is_changed[NEW][b as usize]) = (false, false);
        }
        SIDES.map(|side| {
            [&old, &new][side]
                .0
                .iter()
                .zip(&is_changed[side])
                .filter(|it| *it.1)
                .map(|it| *it.0)
                .collect()
        })
    }

    /// The first word of the opcode and of each operand, and a hash of each that equal ones share.
    fn operand_keys(
        &self,
        side: usize,
        model: &Model,
        instruction: Instruction<'_>,
    ) -> (Vec<usize>, Vec<u64>) {
        let identity = |id: Id| {
            let defined = model.module().definition_index(id).map(|it| it as u32);
            let node = defined.or_else(|| self.modules[side].undefined.get(&id).copied());
            node.map(|it| mix(1, self.pairing.identity(side, it)))
        };
        let (mut starts, mut ids) = (vec![0], vec![Some(instruction.opcode().0.into())]);
        instruction.for_each_operand(|operand| {
            starts.push(operand.word);
            ids.push(match operand.value {
                Value::Id(id) | Value::ResultType(id) | Value::ResultId(id) => identity(id),
                _ => None,
            });
        });
        let words = instruction.words();
        let literal = |place: usize| {
            let end = starts.get(place + 1).copied().unwrap_or(words.len());
            mix_all(2, words[starts[place]..end].iter().map(|&it| it.into()))
        };
        let keys = ids
            .iter()
            .enumerate()
            .map(|(place, id)| id.unwrap_or_else(|| literal(place)))
            .collect();
        (starts, keys)
    }
}
