//! The instructions that use a type or a variable which needs something.

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Section, Value};

use super::scan::class_of;
use crate::Analysis;
use crate::constants::is_debug_info;
use crate::limits::MAX_USERS;

/// Of those, how many may be constants or global variables.
const MAX_GLOBAL_USERS: usize = 2;

impl Analysis {
    /// For each of the first 64 `rows` that declares or decorates something global, the first
    /// instructions that use it, themselves or through the types and constants that are made of it.
    pub fn users(&self, rows: &[u32]) -> Vec<Vec<u32>> {
        let globals = self.preamble().count();
        // For each global, a bit for each of `rows` that it is made of.
        let (mut made_of, mut open) = (vec![0_u64; globals], 0);
        for (bit, &row) in (0..u64::BITS).zip(rows) {
            let subject = self
                .module
                .instruction(row as usize)
                .and_then(|it| match it.opcode() {
                    Opcode::Decorate => self.module.definition_index(Id(it.word(1)?)),
                    _ => it.result_id().and(Some(row as usize)),
                });
            if let Some(bits) = subject.and_then(|row| made_of.get_mut(row)) {
                *bits |= 1 << bit;
                open |= 1 << bit;
            }
        }
        let mut users = vec![Vec::new(); rows.len()];
        let first = self
            .parts
            .iter()
            .find(|(section, _)| *section >= Section::Globals)
            .map_or(globals, |it| it.1.start);
        for (row, instruction) in self.within(first..self.module.instructions().len()) {
            if open == 0 {
                break;
            }
            let mut bits = self.bits_of(instruction, &made_of) & open;
            if let Some(own) = made_of.get_mut(row) {
                // A struct's user may well touch only its other members.
                *own |= if instruction.opcode() == Opcode::TypeStruct {
                    0
                } else {
                    bits
                };
            }
            while bits != 0 {
                let (bit, limit) = (
                    bits.trailing_zeros(),
                    if row < globals {
                        MAX_GLOBAL_USERS
                    } else {
                        MAX_USERS
                    },
                );
                bits &= bits - 1;
                let list = &mut users[bit as usize];
                let is_told = class_of(instruction) != "Type-Declaration"
                    || instruction.opcode() == Opcode::TypeStruct;
                if is_told && list.len() < limit {
                    list.push(row as u32);
                }
                open &= !(u64::from(list.len() == MAX_USERS) << bit);
            }
        }
        users
    }

    fn bits_of(&self, instruction: Instruction<'_>, made_of: &[u64]) -> u64 {
        let mut bits = 0;
        if !instruction.extended().is_some_and(is_debug_info) {
            instruction.for_each_operand(|operand| {
                if let Value::Id(id) | Value::ResultType(id) = operand.value {
                    bits |= self
                        .module
                        .definition_index(id)
                        .and_then(|row| made_of.get(row))
                        .unwrap_or(&0);
                }
            });
        }
        bits
    }
}
