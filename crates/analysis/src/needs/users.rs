//! The instructions that use a type or a variable which needs something, the most telling first.

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Section, Value};

use super::scan::class_of;
use crate::Analysis;
use crate::constants::is_debug_info;
use crate::limits::MAX_USERS;

/// Of those, how many may be constants or global variables.
const MAX_GLOBAL_USERS: usize = 2;

/// How well an instruction shows where the source needs something, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Computes,
    /// It loads, stores or passes on a value, or makes a pointer to one.
    Moves,
    /// Compilers put a function's variables at its start, whatever line declares them.
    LocalDeclaration,
    GlobalDeclaration,
}

impl Rank {
    pub(super) fn of(instruction: Instruction<'_>, is_in_function: bool) -> Self {
        match instruction.opcode() {
            _ if !is_in_function => Self::GlobalDeclaration,
            Opcode::Variable
            | Opcode::UntypedVariableKHR
            | Opcode::Undef
            | Opcode::Function
            | Opcode::FunctionParameter => Self::LocalDeclaration,
            Opcode::Phi | Opcode::CopyObject | Opcode::ReturnValue => Self::Moves,
            _ if class_of(instruction) == "Memory" => Self::Moves,
            _ => Self::Computes,
        }
    }
}

/// The best rows so far, in the order of their ranks and then of the module.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranking(Vec<(Rank, u32)>);

impl Ranking {
    /// Whether no later row can be among the best `most`.
    pub(super) fn is_final(&self, most: usize) -> bool {
        self.0
            .get(most - 1)
            .is_some_and(|it| it.0 == Rank::Computes)
    }

    /// Adds a row that is later than those before. False if one had to be left out.
    pub(super) fn add(&mut self, rank: Rank, row: u32, most: usize) -> bool {
        self.0
            .insert(self.0.partition_point(|it| it.0 <= rank), (rank, row));
        let fits = self.0.len() <= most;
        self.0.truncate(most);
        fits
    }

    pub(super) fn rows(&self) -> Vec<u32> {
        self.0.iter().map(|it| it.1).collect()
    }

    pub(super) fn best(&self) -> Option<Rank> {
        self.0.first().map(|it| it.0)
    }
}

/// Some of the instructions that use a declaration.
#[derive(Clone, Debug, Default)]
pub struct Users {
    ranking: Ranking,
    /// Whether there are others.
    pub has_more: bool,
}

impl Users {
    /// Those that compute come first, and constants and variables last.
    pub fn rows(&self) -> Vec<u32> {
        self.ranking.rows()
    }

    fn add(&mut self, rank: Rank, row: u32) {
        // The globals come before all others.
        let most = if rank == Rank::GlobalDeclaration {
            MAX_GLOBAL_USERS
        } else {
            MAX_USERS
        };
        self.has_more |= !self.ranking.add(rank, row, most);
    }
}

impl Analysis {
    /// For each list of rows, the instructions that use the globals which those declare or decorate,
    /// themselves or through the types and constants that are made of them.
    pub fn users(&self, subjects: &[&[u32]]) -> Vec<Users> {
        let passes = subjects.chunks(u64::BITS as usize);
        passes.flat_map(|it| self.users_in_one_pass(it)).collect()
    }

    fn users_in_one_pass(&self, subjects: &[&[u32]]) -> Vec<Users> {
        let globals = self.preamble().count();
        // For each global, a bit for each of the subjects that it is made of.
        let (mut made_of, mut open) = (vec![0_u64; globals], 0);
        for (bit, rows) in subjects.iter().enumerate() {
            for global in rows
                .iter()
                .filter_map(|&row| self.declared_at(row as usize))
            {
                if let Some(bits) = made_of.get_mut(global) {
                    *bits |= 1 << bit;
                    open |= 1 << bit;
                }
            }
        }
        let mut users = vec![Users::default(); subjects.len()];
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
            if bits == 0 {
                continue;
            }
            // A struct's user may well touch only its other members.
            if instruction.opcode() != Opcode::TypeStruct {
                made_of
                    .get_mut(row)
                    .into_iter()
                    .for_each(|own| *own |= bits);
                if class_of(instruction) == "Type-Declaration" {
                    continue;
                }
            }
            let rank = Rank::of(instruction, row >= globals);
            while bits != 0 {
                let bit = bits.trailing_zeros();
                bits &= bits - 1;
                let own = &mut users[bit as usize];
                own.add(rank, row as u32);
                open &= !(u64::from(own.has_more && own.ranking.is_final(MAX_USERS)) << bit);
            }
        }
        users
    }

    /// The row that defines what the instruction at `row` declares or decorates.
    fn declared_at(&self, row: usize) -> Option<usize> {
        let instruction = self.module.instruction(row)?;
        match instruction.opcode() {
            Opcode::Decorate => self.module.definition_index(Id(instruction.word(1)?)),
            _ => instruction.result_id().and(Some(row)),
        }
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
