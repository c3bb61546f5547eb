//! One pass over a function, for what lowering must know ahead.

use spvlens_grammar::{InstructionClass as Class, Opcode};
use spvlens_model::Function;
use spvlens_module::Instruction;

use super::Lowerer;
use crate::effects::for_each_value;

/// How a result is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// Up to 255.
    pub(super) count: u8,
    /// It has one use, which computes with it or stores it before anything else can change memory.
    pub(super) is_at_once: bool,
    /// Debug information mentions it, which is no use.
    pub(super) is_described: bool,
    /// One of them wants more of it than its parts.
    pub(super) is_needed_whole: bool,
}

#[derive(Default)]
pub(super) struct Survey<'m> {
    pub(super) calls: Vec<Instruction<'m>>,
    pub(super) phis: Vec<Instruction<'m>>,
}

/// Whether it certainly neither changes memory nor leaves its block.
#[inline]
pub(super) fn is_quiet(instruction: Instruction<'_>) -> bool {
    use Opcode as O;
    match instruction.opcode() {
        O::Load | O::AccessChain | O::InBoundsAccessChain | O::Line | O::NoLine => true,
        O::Store | O::Label | O::Branch | O::Variable | O::ExtInst => false,
        opcode => computes(opcode) || opcode.class() == Some(Class::Composite),
    }
}

#[inline]
fn computes(opcode: Opcode) -> bool {
    matches!(
        opcode.class(),
        Some(Class::Arithmetic | Class::RelationalAndLogical | Class::Conversion | Class::Bit)
    )
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn survey(&mut self, function: Function<'a>) -> Survey<'a> {
        let (mut survey, mut last_effect) = (Survey::default(), 0);
        for (own, instruction) in function.instructions().enumerate() {
            let opcode = instruction.opcode();
            match opcode {
                Opcode::Line | Opcode::NoLine => continue,
                Opcode::Label | Opcode::Branch | Opcode::SelectionMerge | Opcode::LoopMerge => {
                    last_effect = own;
                    continue;
                }
                Opcode::ExtInst if instruction.is_debug_info() => {
                    for_each_value(instruction, |id| {
                        self.slot_of(id)
                            .into_iter()
                            .for_each(|it| self.uses[it].is_described = true)
                    });
                    continue;
                }
                Opcode::FunctionCall => survey.calls.push(instruction),
                Opcode::Phi => survey.phis.push(instruction),
                _ => {}
            }
            let takes_at_once =
                matches!(opcode, Opcode::Store | Opcode::ExtInst) || computes(opcode);
            for_each_value(instruction, |id| {
                if let Some(slot) = self.slot_of(id) {
                    let is_needed_whole = self.uses[slot].is_needed_whole
                        || !matches!(opcode, Opcode::CompositeExtract | Opcode::VectorShuffle);
                    let count = self.uses[slot].count.saturating_add(1);
                    self.uses[slot] = Uses {
                        count,
                        is_at_once: count == 1 && takes_at_once && last_effect < slot && slot < own,
                        is_needed_whole,
                        ..self.uses[slot]
                    };
                }
            });
            if !is_quiet(instruction) {
                last_effect = own;
            }
        }
        survey
    }
}
