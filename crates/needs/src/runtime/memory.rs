//! Shared memory and payloads, and the operations on memory that rest on the host's state.

use spvlens_device::{Limit, UsageRule};
use spvlens_grammar::enumerants::{Capability, Decoration, Scope, StorageClass};
use spvlens_grammar::{InstructionClass, Opcode, OperandName};
use spvlens_model::{Extent, Variable};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction};

use super::{Pass, Sum};
use crate::rules::Rule;

impl<'m> Pass<'m> {
    pub(super) fn memory_operation(&mut self, instruction: Instruction<'m>) {
        let model = self.model;
        match instruction.opcode().class() {
            Some(InstructionClass::Atomic | InstructionClass::Barrier) => {
                return self.memory_scope(instruction);
            }
            Some(InstructionClass::Memory) => {}
            _ => return,
        }
        match instruction.op() {
            Op::AccessChain(it) | Op::InBoundsAccessChain(it) => {
                self.access(it.base, Some(it.indexes))
            }
            Op::Load(it) => self.load_or_store(it.pointer),
            Op::Store(it) => self.load_or_store(it.pointer),
            Op::CopyMemory(it) => {
                self.load_or_store(it.target);
                self.load_or_store(it.source);
            }
            Op::ImageTexelPointer(it) => {
                let is_tile = model.type_of(it.image).storage_class()
                    == Some(StorageClass::TileAttachmentQCOM);
                self.apply_if(is_tile, Rule::TileAtomics);
                self.note(UsageRule::ImageAtomics);
            }
            Op::ArrayLength(_) | Op::UntypedArrayLengthKHR(_) => {
                self.index_width(instruction.result_id())
            }
            _ => {}
        }
    }

    fn load_or_store(&mut self, pointer: Id) {
        self.access(pointer, None);
        let is_physical = self.declares(Capability::PhysicalStorageBufferAddresses)
            && self.model.type_of(pointer).storage_class()
                == Some(StorageClass::PhysicalStorageBuffer);
        self.note_if(is_physical, UsageRule::BufferAddress);
    }

    /// For a value that is a length of memory, or an offset into it.
    pub(super) fn index_width(&mut self, value: Option<Id>) {
        let number = value.and_then(|it| self.model.type_of(it).number());
        if number.is_some_and(|it| it.width == 64) {
            self.apply(Rule::WideIndexes);
            self.note_if(
                !self.declares(Capability::Shader64BitIndexingEXT),
                UsageRule::WideIndexes,
            );
        }
    }

    fn memory_scope(&mut self, instruction: Instruction<'m>) {
        let scope = instruction
            .id_operand(OperandName::Memory)
            .and_then(|it| self.integer(it));
        let is_unchecked = !self.declares(Capability::VulkanMemoryModel);
        self.note_if(
            is_unchecked && scope == Some(Scope::Device.0.into()),
            UsageRule::DeviceScope,
        );
        if matches!(
            instruction.opcode(),
            Opcode::ControlBarrierArriveEXT | Opcode::ControlBarrierWaitEXT
        ) {
            self.reserves
                .insert(Limit::SplitBarrierReservedSharedMemory);
        }
    }

    /// The most bytes that a device may take for those of `variables` that are in `class`.
    ///
    /// Blocks lie over each other. The rest may be in any order, each aligned as std430 has it.
    pub(super) fn memory(&mut self, variables: &[Variable<'m>], class: StorageClass) -> Sum {
        let (mut blocks, mut others, mut extents) = (Sum::default(), Sum::default(), Vec::new());
        for variable in variables.iter().filter(|it| it.storage_class == class) {
            let Some(ty) = variable.data_type else {
                continue;
            };
            let is_block = class == StorageClass::Workgroup
                && self.model.is_decorated(ty.id(), Decoration::Block);
            let laid_out = is_block.then(|| self.constants.layout(ty)?.size());
            match (laid_out, self.constants.footprint(ty)) {
                (Some(Some(size)), _) => blocks.reach(size.into(), variable.index),
                (None, Some(footprint)) => {
                    let extent = if class == StorageClass::HitAttributeKHR {
                        footprint.scalar
                    } else {
                        footprint.std430
                    };
                    others.add(extent.size, variable.index);
                    extents.push(extent);
                }
                _ => self.cannot_measure(&format!("how large a variable in `{class}` memory is")),
            }
        }
        others.total = others.total.saturating_add(most_padding(&extents));
        blocks.plus(&others)
    }
}

/// A bound on the padding between these, whatever their order.
fn most_padding(extents: &[Extent]) -> u64 {
    let alignment = extents.iter().map(|it| it.alignment).max().unwrap_or(1);
    // Each but the last may be followed by padding up to the largest alignment.
    let after = extents
        .iter()
        .map(|it| Extent { alignment, ..*it }.stride() - it.size);
    let after = after.clone().sum::<u64>() - after.min().unwrap_or(0);
    // And every offset is a multiple of what divides all the sizes.
    let sizes = extents
        .iter()
        .fold(u64::from(alignment), |all, it| all | it.size);
    let before = extents
        .iter()
        .map(|it| u64::from(it.alignment).saturating_sub(1 << sizes.trailing_zeros()));
    after.min(before.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The end of the last, with each at the first offset that its alignment allows.
    fn laid_out(order: &[Extent]) -> u64 {
        order.iter().fold(0, |end, it| {
            end.next_multiple_of(it.alignment.into()) + it.size
        })
    }

    #[test]
    fn no_order_has_more_padding_than_the_bound() {
        let kinds = [
            (2, 2),
            (4, 4),
            (12, 4),
            (8, 8),
            (12, 16),
            (32, 16),
            (24, 32),
        ];
        let kinds = kinds.map(|(size, alignment)| Extent { size, alignment });
        for choice in 0..kinds.len().pow(4) {
            let order =
                [0, 1, 2, 3].map(|place| kinds[choice / kinds.len().pow(place) % kinds.len()]);
            let sizes: u64 = order.iter().map(|it| it.size).sum();
            assert!(
                laid_out(&order) <= sizes + most_padding(&order),
                "{order:?}"
            );
        }
    }

    #[test]
    fn there_is_none_for_one_variable_or_for_sizes_that_keep_the_alignment() {
        let extent = |size, alignment| Extent { size, alignment };
        assert_eq!(most_padding(&[extent(12, 16)]), 0);
        assert_eq!(most_padding(&[extent(32, 16), extent(48, 4)]), 0);
        assert_eq!(
            most_padding(&[extent(32, 16), extent(32, 16), extent(4, 4)]),
            12
        );
    }
}
