//! Which instructions best show where the source needs something.

use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex};

use crate::Cause;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Computes,
    /// It loads, stores or passes on a value, or makes a pointer to one.
    Moves,
    /// Compilers put a function's variables at its start, whatever line declares them.
    LocalDeclaration,
    GlobalDeclaration,
}

impl Rank {
    pub(crate) fn of(model: &Model, instruction: Instruction<'_>) -> Self {
        match instruction.opcode() {
            _ if model.is_global(instruction.index()) => Self::GlobalDeclaration,
            Opcode::Variable
            | Opcode::UntypedVariableKHR
            | Opcode::Undef
            | Opcode::Function
            | Opcode::FunctionParameter => Self::LocalDeclaration,
            Opcode::Phi | Opcode::CopyObject | Opcode::ReturnValue => Self::Moves,
            opcode if opcode.class() == Some(InstructionClass::Memory) => Self::Moves,
            _ => Self::Computes,
        }
    }
}

/// The best instructions so far, in the order of their ranks and then of the module.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranking(Vec<(Rank, InstructionIndex)>);

impl Ranking {
    /// Whether no later instruction can be among the best `most`.
    pub(crate) fn is_final(&self, most: usize) -> bool {
        self.0
            .get(most - 1)
            .is_some_and(|it| it.0 == Rank::Computes)
    }

    /// Adds an instruction that is later than those before. False if one had to be left out.
    pub(crate) fn add(&mut self, rank: Rank, index: InstructionIndex, most: usize) -> bool {
        self.0
            .insert(self.0.partition_point(|it| it.0 <= rank), (rank, index));
        let fits = self.0.len() <= most;
        self.0.truncate(most);
        fits
    }

    pub(crate) fn indexes(&self) -> Vec<InstructionIndex> {
        self.0.iter().map(|it| it.1).collect()
    }

    pub(crate) fn best(&self) -> Option<Rank> {
        self.0.first().map(|it| it.0)
    }
}

/// Moves the causes that are constants and variables behind the others, if any is a statement.
pub(crate) fn put_statements_first(model: &Model, causes: &mut [Cause]) {
    let is_value = |it: &Cause| {
        let site = it.sites.first().and_then(|&index| model.instruction(index));
        it.rank > Some(Rank::Moves) && site.is_some_and(|it| it.result_type().is_some())
    };
    if causes
        .iter()
        .any(|it| it.rank.is_some_and(|rank| rank <= Rank::Moves))
    {
        causes.sort_by_key(is_value);
    }
}
