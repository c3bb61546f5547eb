//! Atomics, scopes and group operations.

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction, Value};

use super::rules::Level;
use super::scan::{Scan, class_of};
use crate::name_of;

impl<'a> Scan<'a> {
    pub(super) fn groups(&mut self, instruction: Instruction<'a>) {
        match class_of(instruction) {
            "Atomic" => self.atomic(instruction),
            "Non-Uniform" => self.group_operation(instruction),
            _ if instruction.opcode() == Opcode::GroupNonUniformRotateKHR => {
                self.group_operation(instruction)
            }
            _ => {}
        }
    }

    fn atomic(&mut self, atomic: Instruction<'a>) {
        let (pointer, type_) = match atomic.opcode() {
            Opcode::AtomicStore => (atomic.word(1), self.type_of(atomic.word(4))),
            _ => (atomic.word(3), self.definition(atomic.word(1))),
        };
        let place = match self.pointer(self.type_of(pointer)).0 {
            "Workgroup" | "TaskPayloadWorkgroupEXT" => "Shared",
            "Image" => "Image",
            _ => "Buffer",
        };
        let what = match (type_.map(Instruction::opcode), atomic.opcode()) {
            (Some(Opcode::TypeInt), _) => "int",
            (Some(Opcode::TypeFloat), Opcode::AtomicFAddEXT) => "Add",
            (Some(Opcode::TypeFloat), Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT) => "MinMax",
            (Some(Opcode::TypeFloat), _) => "move",
            (Some(Opcode::TypeVector), _) => return self.found("atomic vector"),
            _ => return,
        };
        let key = format!("atomic {what} {}", self.width(type_));
        self.found(&key);
        self.found(&format!("{key} in {place}"));
    }

    fn group_operation(&mut self, operation: Instruction<'a>) {
        let mut is_extended = false;
        operation.for_each_operand(|operand| {
            let type_ = match operand.value {
                Value::ResultType(id) => self.definition(Some(id.0)),
                Value::Id(id)
                    if operand
                        .declared
                        .is_some_and(|it| matches!(it.name, "Value" | "X")) =>
                {
                    self.type_of(Some(id.0))
                }
                _ => None,
            };
            let scalar = self.scalar(type_).map(|it| (it.opcode(), it.word(2)));
            is_extended |= matches!(
                scalar,
                Some((Opcode::TypeInt, Some(8 | 16 | 64)) | (Opcode::TypeFloat, Some(16)))
            );
        });
        let is_arithmetic = operation
            .opcode()
            .entry()
            .is_some_and(|it| it.capabilities().contains(&"GroupNonUniformArithmetic"));
        if is_arithmetic
            && matches!(
                name_of(Kind::GroupOperation, operation.word(4)),
                "Reduce" | "InclusiveScan" | "ExclusiveScan"
            )
        {
            self.found("group arithmetic");
        }
        if is_extended {
            self.found("group extended types");
        }
        for bit in self.stages.bits() {
            self.found(&format!("group in {bit}"));
        }
        match operation.opcode() {
            Opcode::GroupNonUniformQuadBroadcast | Opcode::GroupNonUniformQuadSwap
                if self.stages.has_other_than(&["Fragment", "GLCompute"]) =>
            {
                self.found("quad elsewhere")
            }
            Opcode::GroupNonUniformRotateKHR if operation.word(6).is_some() => {
                self.found("clustered rotate")
            }
            _ => {}
        }
    }

    /// An operand of this name holds the id of a scope.
    pub(super) fn scope(&mut self, instruction: Instruction<'_>, operand: &str, id: Id) {
        let Some(scope) = self
            .analysis
            .integer(id)
            .and_then(|value| Kind::Scope.by_value(value))
        else {
            Kind::Scope
                .entries()
                .for_each(|it| self.uses(it, Level::Doubt));
            return ["device scope", "subgroup scope"]
                .into_iter()
                .for_each(|key| self.doubt(key));
        };
        self.uses(scope, Level::Error);
        if instruction.opcode() == Opcode::ReadClockKHR {
            return self.found(&format!("clock {}", scope.name()));
        }
        let is_for_memory = operand != "Execution"
            && !matches!(class_of(instruction), "Type-Declaration" | "Annotation");
        let level = |is_asked| {
            if is_asked && is_for_memory {
                Level::Error
            } else {
                Level::Doubt
            }
        };
        match scope.name() {
            "Device" => {
                self.found_at_most("device scope", level(self.declares("VulkanMemoryModel")))
            }
            "Subgroup" => self.found_at_most("subgroup scope", level(!self.is_kernel)),
            _ => {}
        }
    }
}
