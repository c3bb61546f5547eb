//! Structural equality of types and constants, for every kind that the grammar has.

use std::collections::BTreeMap;

use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_module::{Id, Instruction, Section, Value};

use crate::Model;

/// For each type and constant, the first id that has its structure.
pub(crate) struct Classes(BTreeMap<Id, Id>);

impl Classes {
    fn of(model: &Model) -> Self {
        let (mut first_ids, mut by_structure) = (BTreeMap::new(), BTreeMap::new());
        for instruction in model.preamble_from(Section::Globals) {
            let Some(id) = instruction
                .result_id()
                .filter(|&id| is_interned(model, instruction, id))
            else {
                continue;
            };
            // An id that is declared later, as a forward pointer is, stands for itself.
            let mut structure = instruction.words().to_vec();
            instruction.for_each_operand(|operand| match operand.value {
                Value::ResultId(_) => structure[operand.word] = 0,
                Value::Id(part) | Value::ResultType(part) => {
                    structure[operand.word] = first_ids.get(&part).unwrap_or(&part).0
                }
                _ => {}
            });
            first_ids
                .entry(id)
                .or_insert(*by_structure.entry(structure).or_insert(id));
        }
        Self(first_ids)
    }
}

/// Each specialization constant that can be set is one of a kind, whatever its default.
fn is_interned(model: &Model, instruction: Instruction<'_>, id: Id) -> bool {
    let opcode = instruction.opcode();
    let is_settable = matches!(
        opcode,
        Opcode::SpecConstant | Opcode::SpecConstantTrue | Opcode::SpecConstantFalse
    );
    model.type_named(id).slot.is_some()
        || opcode.class() == Some(InstructionClass::ConstantCreation) && !is_settable
}

impl Model {
    /// The first type or constant that is declared as `id` is, part for part. Decorations do not count.
    pub fn interned(&self, id: Id) -> Id {
        *self
            .classes
            .get_or_init(|| Classes::of(self))
            .0
            .get(&id)
            .unwrap_or(&id)
    }
}
