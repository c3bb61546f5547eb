//! Variable pointers, which are logical pointers that do not simply come from a variable.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::StorageClass;
use spvlens_module::Instruction;
use spvlens_module::op::Op;

use super::Scan;
use super::types::{BUFFER_POINTER, Contents, WORKGROUP_POINTER};
use crate::rules::{Level, Rule};

impl Scan<'_> {
    pub(super) fn pointers(&mut self, instruction: Instruction<'_>, op: &Op<'_>) {
        if self.contents.is_empty() || self.declared.is_physical() {
            return;
        }
        let model = self.model;
        if let Some(variable) = self.variable(instruction, op) {
            let held = variable.data_type.map_or(0, |it| self.contents_of(it));
            self.variable_pointer(held, Level::Error);
            return self.apply_if(
                variable.storage_class == StorageClass::Workgroup && variable.initializer.is_some(),
                Rule::ZeroedWorkgroup,
            );
        }
        let made = self.contents_of(model.result_type(instruction));
        match op {
            Op::Select(_)
            | Op::Phi(_)
            | Op::Load(_)
            | Op::ConstantNull(_)
            | Op::Function(_)
            | Op::PtrAccessChain(_)
            | Op::UntypedPtrAccessChainKHR(_) => self.variable_pointer(made, Level::Error),
            Op::PtrEqual(it) | Op::PtrNotEqual(it) | Op::PtrDiff(it) => {
                self.variable_pointer(self.contents_of(model.type_of(it.operand_1)), Level::Error)
            }
            Op::FunctionCall(call) => {
                for argument in call.arguments.iter() {
                    let mut passed = self.contents_of(model.type_of(argument));
                    // A whole workgroup variable may always be passed.
                    if let Some(
                        Opcode::Variable | Opcode::UntypedVariableKHR | Opcode::FunctionParameter,
                    ) = model.definition(argument).map(Instruction::opcode)
                    {
                        passed &= !WORKGROUP_POINTER;
                    }
                    self.variable_pointer(passed, Level::Error);
                }
            }
            Op::AccessChain(_)
            | Op::InBoundsAccessChain(_)
            | Op::UntypedAccessChainKHR(_)
            | Op::UntypedInBoundsAccessChainKHR(_)
            | Op::CopyObject(_)
            | Op::FunctionParameter(_) => {}
            _ => self.variable_pointer(made, Level::MaybeUsed),
        }
    }

    fn variable_pointer(&mut self, contents: Contents, level: Level) {
        if contents & BUFFER_POINTER != 0 {
            self.apply_at_most(Rule::VariableBufferPointer, level);
        }
        if contents & WORKGROUP_POINTER != 0 {
            self.apply_at_most(Rule::VariableWorkgroupPointer, level);
        }
    }
}
