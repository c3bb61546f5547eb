//! The instructions that use a type or a variable which needs something, the most telling first.

use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::Model;
use spvlens_module::{InstructionIndex, Section};

use crate::limits::{MAX_GLOBAL_USERS, MAX_USERS};
use crate::ranking::{Rank, Ranking};

/// Some of the instructions that use a declaration.
#[derive(Clone, Debug, Default)]
pub struct Users {
    ranking: Ranking,
    /// Whether there are others.
    pub has_more: bool,
}

impl Users {
    /// Those that compute come first, and constants and variables last.
    pub fn indexes(&self) -> Vec<InstructionIndex> {
        self.ranking.indexes()
    }

    fn add(&mut self, rank: Rank, index: InstructionIndex) {
        // The globals come before all others.
        let most = if rank == Rank::GlobalDeclaration {
            MAX_GLOBAL_USERS
        } else {
            MAX_USERS
        };
        self.has_more |= !self.ranking.add(rank, index, most);
    }
}

/// For each list of instructions, those that use the globals which the list declares or decorates,
/// directly or through the types and constants that are made of them.
pub fn users(model: &Model, subjects: &[&[InstructionIndex]]) -> Vec<Users> {
    let passes = subjects.chunks(u64::BITS as usize);
    passes.flat_map(|it| in_one_pass(model, it)).collect()
}

/// A pass that stops once it has the best users is cheaper than the model's index of all uses.
fn in_one_pass(model: &Model, subjects: &[&[InstructionIndex]]) -> Vec<Users> {
    let module = model.module();
    // For each global, a bit for each subject that it is made of. `open` has those that may get better users.
    let (mut made_of, mut open) = (vec![0_u64; model.preamble().count()], 0);
    for (bit, sites) in subjects.iter().enumerate() {
        for global in sites.iter().filter_map(|&it| declared_by(model, it)) {
            if let Some(bits) = made_of.get_mut(global) {
                *bits |= 1 << bit;
                open |= 1 << bit;
            }
        }
    }
    let mut users = vec![Users::default(); subjects.len()];
    let globals = model.sections().iter().find(|it| it.0 >= Section::Globals);
    let first = globals.map_or(made_of.len(), |it| it.1.start);
    for instruction in model.instructions_in(first..module.instructions().len()) {
        if open == 0 {
            break;
        }
        let mut bits = 0;
        instruction.for_each_used_id(|id| {
            bits |= module
                .definition_index(id)
                .and_then(|it| made_of.get(it))
                .unwrap_or(&0)
                & open;
        });
        if bits == 0 || instruction.is_debug_info() {
            continue;
        }
        // A struct's user may well touch only its other members.
        if instruction.opcode() != Opcode::TypeStruct {
            if let Some(own) = made_of.get_mut(usize::from(instruction.index())) {
                *own |= bits;
            }
            if instruction.opcode().class() == Some(InstructionClass::TypeDeclaration) {
                continue;
            }
        }
        let rank = Rank::of(model, instruction);
        while bits != 0 {
            let bit = bits.trailing_zeros();
            bits &= bits - 1;
            let own = &mut users[bit as usize];
            own.add(rank, instruction.index());
            open &= !(u64::from(own.has_more && own.ranking.is_final(MAX_USERS)) << bit);
        }
    }
    users
}

/// Where the id is defined that the instruction at `index` defines or decorates.
fn declared_by(model: &Model, index: InstructionIndex) -> Option<usize> {
    let instruction = model.instruction(index)?;
    match instruction.as_decorate() {
        Some(it) => model.module().definition_index(it.target),
        None => instruction.result_id().and(Some(index.into())),
    }
}
