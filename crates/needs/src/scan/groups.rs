//! Scopes and group operations.

use spvlens_grammar::enumerants::{Capability, ExecutionModel, Scope};
use spvlens_grammar::{InstructionClass, Kind, Opcode, Operand, OperandName};
use spvlens_model::Type;
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, Value};

use super::Scan;
use super::grammar::{is_reduction_or_scan, lists};
use crate::rules::{ClockScope, Level, Rule, Stage};

impl Scan<'_> {
    pub(super) fn groups(
        &mut self,
        instruction: Instruction<'_>,
        op: &Op<'_>,
        class: Option<InstructionClass>,
    ) {
        if class != Some(InstructionClass::NonUniform)
            && !matches!(op, Op::GroupNonUniformRotateKHR(_))
        {
            return;
        }
        if let Some(Value::Named(operation)) = instruction.operand(OperandName::Operation) {
            let entry = instruction.opcode().entry();
            let is_arithmetic =
                entry.is_some_and(|it| lists(it, Capability::GroupNonUniformArithmetic));
            self.apply_if(
                is_arithmetic && is_reduction_or_scan(operation),
                Rule::GroupArithmetic,
            );
        }
        let value = instruction
            .id_operand(OperandName::Value)
            .or_else(|| instruction.id_operand(OperandName::X));
        let is_extended = is_extended_type(self.model.result_type(instruction))
            || value.is_some_and(|it| is_extended_type(self.model.type_of(it)));
        self.apply_if(is_extended, Rule::GroupExtendedTypes);
        // Every device that has subgroups has them in compute shaders.
        let stages = self
            .current_stages
            .iter()
            .filter(|&it| it != ExecutionModel::GLCompute);
        stages
            .filter_map(Stage::of)
            .for_each(|it| self.apply(Rule::GroupOperationIn(it)));
        match op {
            Op::GroupNonUniformQuadBroadcast(_) | Op::GroupNonUniformQuadSwap(_) => {
                let has_quads =
                    |it| matches!(it, ExecutionModel::Fragment | ExecutionModel::GLCompute);
                self.apply_if(
                    !self.current_stages.iter().all(has_quads),
                    Rule::QuadInOtherStage,
                );
            }
            Op::GroupNonUniformRotateKHR(it) => {
                self.apply_if(it.cluster_size.is_some(), Rule::ClusteredRotate)
            }
            _ => {}
        }
    }

    /// `operand` of `instruction` is `id`, whose value is a scope.
    pub(super) fn scope(&mut self, instruction: Instruction<'_>, operand: &Operand, id: Id) {
        let Some(entry) = self.model.integer(id).and_then(|it| Scope(it).entry()) else {
            self.may_use_any(Kind::Scope);
            self.apply_at_most(Rule::DeviceScope, Level::MaybeUsed);
            return self.apply_at_most(Rule::SubgroupScope, Level::MaybeUsed);
        };
        // spirv-val does not ask for the capability of this one scope.
        self.use_entry(
            entry,
            Level::Error.only_if(
                Scope::of(entry) != Some(Scope::ShaderCallKHR),
                Level::Warning,
            ),
        );
        let opcode = instruction.opcode();
        let is_for_memory = !operand.is(OperandName::Execution)
            && !matches!(
                opcode.class(),
                Some(InstructionClass::TypeDeclaration | InstructionClass::Annotation)
            );
        let level = |is_asked| Level::Error.only_if(is_asked && is_for_memory, Level::MaybeUsed);
        match (Scope(entry.value()), opcode) {
            (Scope::Device, Opcode::ReadClockKHR) => self.apply(Rule::Clock(ClockScope::Device)),
            (Scope::Subgroup, Opcode::ReadClockKHR) => {
                self.apply(Rule::Clock(ClockScope::Subgroup))
            }
            (Scope::Device, _) => self.apply_at_most(
                Rule::DeviceScope,
                level(self.declared.has(Capability::VulkanMemoryModel)),
            ),
            (Scope::Subgroup, _) => self.apply_at_most(Rule::SubgroupScope, level(!self.is_kernel)),
            _ => {}
        }
    }
}

/// Whether it is one of the types of `shaderSubgroupExtendedTypes`.
fn is_extended_type(ty: Type<'_>) -> bool {
    ty.component()
        .is_some_and(|it| it.width == 16 || (it.is_integer() && matches!(it.width, 8 | 64)))
}
