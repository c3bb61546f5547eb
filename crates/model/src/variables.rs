//! Variables, and the descriptors that those outside the functions stand for.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{Capability, Decoration, Dim, StorageClass};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, InstructionIndex, Section};

use crate::{Model, Slots, Type};

/// The `Sampled` operand of an image that is used without a sampler.
const WITHOUT_SAMPLER: u32 = 2;

/// An `OpVariable` or an `OpUntypedVariableKHR`.
#[derive(Clone, Copy)]
pub struct Variable<'m> {
    /// Its id.
    pub id: Id,
    /// Where it is declared.
    pub index: InstructionIndex,
    /// Where it lives.
    pub storage_class: StorageClass,
    /// What it holds. An untyped variable need not say.
    pub data_type: Option<Type<'m>>,
    /// Its first value.
    pub initializer: Option<Id>,
}

/// By "Shader Resource and Descriptor Type Correspondence" in the Vulkan specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum DescriptorType {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    SampledImage,
    CombinedImageSampler,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
    AccelerationStructure,
    AccelerationStructureNv,
    Tensor,
    SampleWeightImage,
    BlockMatchImage,
}

/// The global variables, and the least and the greatest of their ids.
pub(crate) struct Variables {
    pub(crate) slots: Slots,
    pub(crate) ids: std::ops::RangeInclusive<u32>,
}

impl Model {
    /// The variable that `instruction` declares, in a function or outside.
    pub fn variable(&self, instruction: Instruction<'_>) -> Option<Variable<'_>> {
        let (id, storage_class, data_type, initializer) = match instruction.op() {
            Op::Variable(it) => (
                it.result,
                it.storage_class,
                self.type_named(it.result_type).pointee(),
                it.initializer,
            ),
            Op::UntypedVariableKHR(it) => (
                it.result,
                it.storage_class,
                it.data_type.map(|id| self.type_named(id)),
                it.initializer,
            ),
            _ => return None,
        };
        Some(Variable {
            id,
            index: instruction.index(),
            storage_class,
            data_type,
            initializer,
        })
    }

    /// The variables before the first function, in order.
    pub fn global_variables(&self) -> impl Iterator<Item = Variable<'_>> {
        let indexes = self.variable_table().slots.instructions.iter();
        indexes.filter_map(|&index| self.variable(self.instruction(index)?))
    }

    pub(crate) fn variable_table(&self) -> &Variables {
        self.variables.get_or_init(|| {
            let (mut slots, mut least, mut greatest) = (Slots::default(), u32::MAX, 0);
            for variable in self
                .preamble_from(Section::Globals)
                .filter_map(|it| self.variable(it))
            {
                slots.push(variable.index);
                (least, greatest) = (least.min(variable.id.0), greatest.max(variable.id.0));
            }
            Variables {
                slots,
                ids: least..=greatest,
            }
        })
    }
}

impl Variable<'_> {
    /// Whether the host binds it. A kernel's variables of those storage classes are its constant data.
    pub fn is_descriptor(self) -> bool {
        use StorageClass as S;
        matches!(
            self.storage_class,
            S::Uniform | S::StorageBuffer | S::UniformConstant | S::AtomicCounter
        ) && self
            .data_type
            .is_some_and(|it| !it.model.declarations().is_kernel())
    }

    /// Whether it is a storage buffer or image that is not `NonWritable`, itself or in every member.
    pub fn is_writable_descriptor(self) -> bool {
        self.descriptor_type()
            .is_some_and(DescriptorType::is_storage)
            && self.data_type.is_some_and(|it| {
                !it.model.is_decorated(self.id, Decoration::NonWritable)
                    && !it.element().is_read_only_block()
            })
    }

    /// What the host binds to it, if Vulkan has that.
    pub fn descriptor_type(self) -> Option<DescriptorType> {
        let data = self.data_type?;
        let is = |decoration| data.model.is_decorated(self.id, decoration);
        Some(match data.descriptor_type(self.storage_class)? {
            DescriptorType::SampledImage if is(Decoration::WeightTextureQCOM) => {
                DescriptorType::SampleWeightImage
            }
            DescriptorType::SampledImage if is(Decoration::BlockMatchTextureQCOM) => {
                DescriptorType::BlockMatchImage
            }
            other => other,
        })
    }
}

impl Type<'_> {
    /// The descriptor that a variable of this type, or an array of them, is in `storage_class`.
    pub fn descriptor_type(self, storage_class: StorageClass) -> Option<DescriptorType> {
        use DescriptorType as D;
        let element = self.element();
        Some(match (storage_class, element.opcode()?) {
            (StorageClass::StorageBuffer, _) => D::StorageBuffer,
            (StorageClass::Uniform, _)
                if self
                    .model
                    .is_decorated(element.id(), Decoration::BufferBlock) =>
            {
                D::StorageBuffer
            }
            (StorageClass::Uniform, _) => D::UniformBuffer,
            (StorageClass::UniformConstant, Opcode::TypeSampler) => D::Sampler,
            (StorageClass::UniformConstant, Opcode::TypeAccelerationStructureKHR) => {
                let has = |it| self.model.declarations().has(it);
                let is_nv = has(Capability::RayTracingNV)
                    && !has(Capability::RayTracingKHR)
                    && !has(Capability::RayQueryKHR);
                if is_nv {
                    D::AccelerationStructureNv
                } else {
                    D::AccelerationStructure
                }
            }
            (StorageClass::UniformConstant, Opcode::TypeTensorARM) => D::Tensor,
            (StorageClass::UniformConstant, opcode) => {
                match element.image().map(|it| (it.dim, it.sampled))? {
                    (Dim::SubpassData, _) => D::InputAttachment,
                    (Dim::Buffer, WITHOUT_SAMPLER) => D::StorageTexelBuffer,
                    (Dim::Buffer, _) => D::UniformTexelBuffer,
                    _ if opcode == Opcode::TypeSampledImage => D::CombinedImageSampler,
                    (_, WITHOUT_SAMPLER) => D::StorageImage,
                    _ => D::SampledImage,
                }
            }
            _ => return None,
        })
    }

    /// Many variables may share one large block, so each is looked at once.
    fn is_read_only_block(self) -> bool {
        let model = self.model;
        let all = model.read_only_blocks.get_or_init(|| {
            let blocks = model
                .types()
                .filter(|it| it.has_on_every_member(Decoration::NonWritable));
            blocks.map(Type::id).collect()
        });
        all.contains(&self.id())
    }

    /// Whether it is a struct with members, each of which has `decoration`.
    pub fn has_on_every_member(self, decoration: Decoration) -> bool {
        let count = self.members().map_or(0, |it| it.len() as u32);
        count > 0
            && (0..count).all(|member| self.model.is_decorated((self.id(), member), decoration))
    }
}

impl DescriptorType {
    /// The name of its `VkDescriptorType`, without `VK_DESCRIPTOR_TYPE_`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UniformBuffer => "UNIFORM_BUFFER",
            Self::StorageBuffer => "STORAGE_BUFFER",
            Self::Sampler => "SAMPLER",
            Self::SampledImage => "SAMPLED_IMAGE",
            Self::CombinedImageSampler => "COMBINED_IMAGE_SAMPLER",
            Self::StorageImage => "STORAGE_IMAGE",
            Self::UniformTexelBuffer => "UNIFORM_TEXEL_BUFFER",
            Self::StorageTexelBuffer => "STORAGE_TEXEL_BUFFER",
            Self::InputAttachment => "INPUT_ATTACHMENT",
            Self::AccelerationStructure => "ACCELERATION_STRUCTURE_KHR",
            Self::AccelerationStructureNv => "ACCELERATION_STRUCTURE_NV",
            Self::Tensor => "TENSOR_ARM",
            Self::SampleWeightImage => "SAMPLE_WEIGHT_IMAGE_QCOM",
            Self::BlockMatchImage => "BLOCK_MATCH_IMAGE_QCOM",
        }
    }

    /// Whether it is a storage buffer, image or texel buffer.
    pub fn is_storage(self) -> bool {
        matches!(
            self,
            Self::StorageBuffer | Self::StorageImage | Self::StorageTexelBuffer
        )
    }
}
