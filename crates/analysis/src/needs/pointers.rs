//! Variable pointers: logical pointers that do not simply come from a variable.

use spvlens_grammar::Opcode;
use spvlens_module::Instruction;

use super::rules::Level;
use super::scan::Scan;
use super::widths::{BUFFER_POINTER, WORKGROUP_POINTER};

impl<'a> Scan<'a> {
    pub(super) fn pointers(&mut self, instruction: Instruction<'a>) {
        if self.is_physical || self.contents.is_empty() {
            return;
        }
        let (made, word) = (
            self.contents_of(instruction.result_type().map(|id| id.0)),
            |index| instruction.word(index),
        );
        let taken =
            |scan: &Self, value| scan.contents_of(scan.type_of(value).and_then(|it| it.word(1)));
        match instruction.opcode() {
            Opcode::Select
            | Opcode::Phi
            | Opcode::Load
            | Opcode::ConstantNull
            | Opcode::Function
            | Opcode::PtrAccessChain
            | Opcode::UntypedPtrAccessChainKHR => self.variable_pointer(made, Level::Error),
            Opcode::PtrEqual | Opcode::PtrNotEqual | Opcode::PtrDiff => {
                self.variable_pointer(taken(self, word(3)), Level::Error)
            }
            Opcode::Variable | Opcode::UntypedVariableKHR => {
                let (class, data) = self.variable_type(instruction);
                self.variable_pointer(
                    self.contents_of(data.and_then(|it| it.word(1))),
                    Level::Error,
                );
                let initializer = if instruction.opcode() == Opcode::Variable {
                    4
                } else {
                    5
                };
                if class == "Workgroup" && word(initializer).is_some() {
                    self.found("zeroed workgroup");
                }
            }
            Opcode::FunctionCall => {
                for &argument in instruction.words().iter().skip(4) {
                    // A whole workgroup variable may always be passed.
                    let is_whole = self.definition(Some(argument)).is_some_and(|it| {
                        matches!(
                            it.opcode(),
                            Opcode::Variable
                                | Opcode::UntypedVariableKHR
                                | Opcode::FunctionParameter
                        )
                    });
                    self.variable_pointer(
                        taken(self, Some(argument))
                            & if is_whole { BUFFER_POINTER } else { u8::MAX },
                        Level::Error,
                    );
                }
            }
            Opcode::AccessChain
            | Opcode::InBoundsAccessChain
            | Opcode::UntypedAccessChainKHR
            | Opcode::UntypedInBoundsAccessChainKHR
            | Opcode::CopyObject
            | Opcode::FunctionParameter => {}
            _ => self.variable_pointer(made, Level::Doubt),
        }
    }

    fn variable_pointer(&mut self, contents: u8, level: Level) {
        if contents & BUFFER_POINTER != 0 {
            self.found_at_most("variable pointer StorageBuffer", level);
        }
        if contents & WORKGROUP_POINTER != 0 {
            self.found_at_most("variable pointer Workgroup", level);
        }
    }
}
