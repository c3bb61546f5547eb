//! Atomic operations on 64-bit integers and on floats.

use spvlens_grammar::enumerants::StorageClass;
use spvlens_grammar::{Opcode, OperandName};
use spvlens_model::TypeKind;
use spvlens_module::Instruction;

use super::Scan;
use crate::rules::{FloatAtomic, FloatWidth, Memory, Rule};

impl Scan<'_> {
    pub(super) fn atomic(&mut self, atomic: Instruction<'_>) {
        let model = self.model;
        let ty = atomic
            .as_atomic_store()
            .map_or(model.result_type(atomic), |it| model.type_of(it.value));
        let number = match ty.kind() {
            TypeKind::Scalar(number) => number,
            TypeKind::Vector { .. } => return self.apply(Rule::AtomicVector),
            _ => return,
        };
        let pointer = atomic.id_operand(OperandName::Pointer);
        // None for an image, whose features exist for fewer widths.
        let memory = match pointer.and_then(|it| model.type_of(it).storage_class()) {
            Some(StorageClass::Image) => None,
            Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) => {
                Some(Memory::Shared)
            }
            _ => Some(Memory::Buffer),
        };
        if number.is_integer() {
            self.apply_if(number.width == 64, Rule::AtomicInt64);
            self.apply_if(
                number.width == 64,
                memory.map_or(Rule::AtomicInt64InImage, Rule::AtomicInt64In),
            );
        } else if let Some(width) = FloatWidth::of(number.width) {
            let operation = match atomic.opcode() {
                Opcode::AtomicFAddEXT => Some(FloatAtomic::Add),
                Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT => Some(FloatAtomic::MinMax),
                _ => None,
            };
            if let Some(operation) = operation {
                self.apply(Rule::AtomicFloat(operation, width));
            }
            match (operation, memory) {
                (Some(operation), Some(memory)) => {
                    self.apply(Rule::AtomicFloatIn(operation, width, memory))
                }
                (None, Some(memory)) => self.apply(Rule::AtomicFloatMoveIn(width, memory)),
                (_, None) => self.apply_if(
                    number.width == 32,
                    operation.map_or(Rule::AtomicFloatMoveInImage, Rule::AtomicFloatInImage),
                ),
            }
        }
    }
}
