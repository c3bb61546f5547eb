//! What OpenCL's environment specification asks of the device for a kernel, beside its capabilities.

use spvlens_grammar::enumerants::{AddressingModel, Dim, MemorySemantics, Scope};
use spvlens_grammar::{InstructionClass, Opcode, OperandName};
use spvlens_model::TypeKind;
use spvlens_module::Instruction;
use spvlens_module::op::Op;

use super::Pass;
use crate::rules::{AddressWidth, AtomicAbility, FenceAbility, KernelClockScope, Rule};

impl<'m> Pass<'m> {
    pub(super) fn kernel(&mut self) {
        for instruction in self.model.module().instructions() {
            self.current = instruction.index();
            match instruction.opcode().class() {
                Some(InstructionClass::Atomic) => self.kernel_atomic(instruction),
                Some(InstructionClass::Barrier) => self.kernel_barrier(instruction),
                Some(InstructionClass::Group | InstructionClass::Pipe) => {
                    self.kernel_group(instruction)
                }
                Some(
                    InstructionClass::ModeSetting
                    | InstructionClass::TypeDeclaration
                    | InstructionClass::Image
                    | InstructionClass::Reserved,
                ) => self.kernel_operation(instruction),
                _ => {}
            }
        }
    }

    fn kernel_operation(&mut self, instruction: Instruction<'m>) {
        match instruction.op() {
            Op::MemoryModel(it) => match it.addressing_model {
                AddressingModel::Physical32 => self.apply(Rule::AddressBits(AddressWidth::Bits32)),
                AddressingModel::Physical64 => self.apply(Rule::AddressBits(AddressWidth::Bits64)),
                _ => {}
            },
            Op::TypeImage(it) => {
                self.apply_if(it.depth == 1, Rule::KernelDepthImage);
                self.apply_if(it.ms != 0, Rule::KernelMultisampledImage);
            }
            Op::ImageWrite(it) => {
                let image = self.model.type_of(it.image).image();
                self.apply_if(
                    image.is_some_and(|it| it.dim == Dim::Dim3D),
                    Rule::KernelWrite3D,
                );
            }
            Op::ReadClockKHR(_) => match self.scope(instruction, OperandName::Scope) {
                Some(Scope::Device) => self.apply(Rule::KernelClock(KernelClockScope::DEVICE)),
                Some(Scope::Workgroup) => {
                    self.apply(Rule::KernelClock(KernelClockScope::WORK_GROUP))
                }
                Some(Scope::Subgroup) => self.apply(Rule::KernelClock(KernelClockScope::SUB_GROUP)),
                _ => {}
            },
            _ => {}
        }
    }

    fn kernel_atomic(&mut self, instruction: Instruction<'m>) {
        use {AtomicAbility as A, MemorySemantics as S};
        match self.scope(instruction, OperandName::Memory) {
            Some(Scope::CrossDevice) => self.apply(Rule::KernelAtomic(A::SCOPE_ALL_DEVICES)),
            Some(Scope::Device) => self.apply(Rule::KernelAtomic(A::SCOPE_DEVICE)),
            Some(Scope::Subgroup) => self.apply(Rule::KernelSubgroups),
            _ => {}
        }
        let order = self.semantics(instruction);
        let is_ordered = [S::Acquire, S::Release, S::AcquireRelease]
            .into_iter()
            .any(|it| order.contains(it));
        self.apply_if(is_ordered, Rule::KernelAtomic(A::ORDER_ACQ_REL));
        self.apply_if(
            order.contains(S::SequentiallyConsistent),
            Rule::KernelAtomic(A::ORDER_SEQ_CST),
        );
    }

    fn kernel_barrier(&mut self, instruction: Instruction<'m>) {
        use FenceAbility as F;
        let is_of_subgroup =
            self.scope(instruction, OperandName::Execution) == Some(Scope::Subgroup);
        self.apply_if(is_of_subgroup, Rule::KernelSubgroups);
        match self.scope(instruction, OperandName::Memory) {
            Some(Scope::CrossDevice) => self.apply(Rule::KernelFence(F::SCOPE_ALL_DEVICES)),
            Some(Scope::Device) => self.apply(Rule::KernelFence(F::SCOPE_DEVICE)),
            Some(Scope::Subgroup) => self.apply(Rule::KernelSubgroups),
            Some(Scope::Invocation) => self.apply(Rule::KernelFence(F::SCOPE_WORK_ITEM)),
            _ => {}
        }
        let is_consistent = self
            .semantics(instruction)
            .contains(MemorySemantics::SequentiallyConsistent);
        self.apply_if(is_consistent, Rule::KernelFence(F::ORDER_SEQ_CST));
    }

    fn kernel_group(&mut self, instruction: Instruction<'m>) {
        let is_copy = matches!(
            instruction.opcode(),
            Opcode::GroupAsyncCopy | Opcode::UntypedGroupAsyncCopyKHR | Opcode::GroupWaitEvents
        );
        let is_of_groups = instruction.opcode().class() == Some(InstructionClass::Group);
        match self.scope(instruction, OperandName::Execution) {
            Some(Scope::Workgroup) => {
                self.apply_if(is_of_groups && !is_copy, Rule::KernelWorkgroupFunction)
            }
            Some(Scope::Subgroup) => {
                self.apply(Rule::KernelSubgroups);
                let is_extended = match self.model.result_type(instruction).kind() {
                    TypeKind::Scalar(number) => number.is_integer() && number.width < 32,
                    other => matches!(other, TypeKind::Vector { .. }),
                };
                let is_core = (Opcode::GroupBroadcast.0..=Opcode::GroupSMax.0)
                    .contains(&instruction.opcode().0);
                self.apply_if(is_extended && is_core, Rule::KernelSubgroupTypes);
            }
            _ => {}
        }
    }

    fn scope(&self, instruction: Instruction<'m>, name: OperandName) -> Option<Scope> {
        Some(Scope(self.integer(instruction.id_operand(name)?)? as u32))
    }

    /// The bits of all of its constant memory semantics.
    fn semantics(&self, instruction: Instruction<'m>) -> MemorySemantics {
        let names = [
            OperandName::Semantics,
            OperandName::Equal,
            OperandName::Unequal,
        ];
        let values = names
            .into_iter()
            .filter_map(|it| self.integer(instruction.id_operand(it)?));
        MemorySemantics(values.fold(0, |all, it| all | it as u32))
    }
}
