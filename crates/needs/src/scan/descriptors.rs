//! Arrays of descriptors, how they are indexed, and which resources can be written.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{Capability, Decoration, ExecutionModel, StorageClass};
use spvlens_model::{Decorated, DescriptorType, TypeKind, Variable};
use spvlens_module::op::{AccessChain, Op};
use spvlens_module::{Id, Instruction};

use super::Scan;
use crate::limits::MAX_CHAIN_LENGTH;
use crate::rules::{Descriptor, Level, ROWS, Rule};

/// The stages of `vertexPipelineStoresAndAtomics`.
const VERTEX_PIPELINE: &[ExecutionModel] = &[
    ExecutionModel::Vertex,
    ExecutionModel::TessellationControl,
    ExecutionModel::TessellationEvaluation,
    ExecutionModel::Geometry,
];
const FRAGMENT: &[ExecutionModel] = &[ExecutionModel::Fragment];

impl Scan<'_> {
    pub(super) fn descriptors(&mut self, instruction: Instruction<'_>, op: &Op<'_>) {
        let has = |capability| self.declared.has(capability);
        match op {
            // With these, a descriptor can be chosen without an access chain whose type shows it.
            Op::MemoryModel(_)
                if self.has_untyped_pointers()
                    || has(Capability::VariablePointers)
                    || has(Capability::VariablePointersStorageBuffer) =>
            {
                self.may_apply(|it| {
                    matches!(it, Rule::DynamicIndexing(_) | Rule::NonUniformIndexing(_))
                });
                if self.has_untyped_pointers() {
                    self.apply_at_most(Rule::RuntimeDescriptorArray, Level::MaybeUsed);
                }
            }
            Op::TypeAccelerationStructureKHR(_)
                if has(Capability::RayQueryKHR) || has(Capability::RayTracingKHR) =>
            {
                self.apply(Rule::AccelerationStructure)
            }
            Op::AccessChain(chain) | Op::InBoundsAccessChain(chain) => self.indexing(chain),
            _ => {}
        }
        if let Some(variable) = self.variable(instruction, op) {
            self.resource(variable);
        }
        if !self.writable.is_empty() && !self.model.is_global(self.current) {
            let mut is_used = false;
            instruction.for_each_used_id(|id| is_used |= self.writable.contains(&id));
            self.apply_if(
                is_used && self.current_stages.has_any(FRAGMENT),
                Rule::WritableInFragment,
            );
            self.apply_if(
                is_used && self.current_stages.has_any(VERTEX_PIPELINE),
                Rule::WritableInVertexPipeline,
            );
        }
    }

    fn resource(&mut self, variable: Variable<'_>) {
        let is_resource =
            variable.is_descriptor() && variable.storage_class != StorageClass::AtomicCounter;
        let Some(data) = variable.data_type.filter(|_| is_resource) else {
            return;
        };
        let model = self.model;
        if let TypeKind::Array { length: None, .. } = data.kind() {
            let is_heap = model.is_decorated(variable.id, Decoration::BuiltIn);
            self.apply_at_most(
                Rule::RuntimeDescriptorArray,
                Level::Error.only_if(!is_heap, Level::Justifies),
            );
        }
        if (self.stages.has_any(FRAGMENT) || self.stages.has_any(VERTEX_PIPELINE))
            && variable.is_writable_descriptor()
        {
            self.writable.insert(variable.id);
        }
    }

    /// An access chain may choose a descriptor by an index that is not constant.
    fn indexing(&mut self, chain: &AccessChain<'_>) {
        let TypeKind::Pointer {
            storage_class,
            pointee: Some(array),
        } = self.model.type_of(chain.base).kind()
        else {
            return;
        };
        let indexes = chain.indexes.iter().take(array.dimensions() as usize);
        let mut dynamic = indexes
            .filter(|&it| !self.is_kernel && !self.model.is_constant(it))
            .peekable();
        let Some(kind) = dynamic
            .peek()
            .and_then(|_| indexed_as(array.descriptor_type(storage_class)?))
        else {
            return;
        };
        // An array within a buffer has the same storage class as an array of buffers.
        let is = |decoration| self.model.is_decorated(array.element().id(), decoration);
        if storage_class != StorageClass::UniformConstant
            && !is(Decoration::Block)
            && !is(Decoration::BufferBlock)
        {
            return;
        }
        let is_non_uniform = dynamic.any(|it| self.is_non_uniform(it))
            || self.non_uniform_chains.contains(&chain.result);
        // Compilers declare one of the two capabilities, and either one justifies the other.
        let non_uniform = Rule::NonUniformIndexing(kind);
        let is_covered = is_non_uniform
            || ROWS[non_uniform.index()]
                .capabilities
                .iter()
                .any(|&it| self.declared.has(it));
        self.apply_at_most(
            Rule::DynamicIndexing(kind),
            Level::Warning.only_if(!is_covered, Level::Justifies),
        );
        self.apply_at_most(
            non_uniform,
            Level::Warning.only_if(is_non_uniform, Level::Justifies),
        );
    }

    /// Whether this id, or one that it is a mere copy or conversion of, is `NonUniform`.
    fn is_non_uniform(&self, mut id: Id) -> bool {
        for _ in 0..MAX_CHAIN_LENGTH {
            if self.model.is_decorated(id, Decoration::NonUniform) {
                return true;
            }
            id = match self.model.definition(id).map(Instruction::op) {
                Some(Op::CopyObject(it) | Op::Bitcast(it)) => it.operand,
                Some(Op::UConvert(it)) => it.unsigned_value,
                Some(Op::SConvert(it)) => it.signed_value,
                _ => return false,
            };
        }
        self.exceed(self.current, MAX_CHAIN_LENGTH, "chained copies of an index");
        false
    }

    /// `NonUniform` belongs on the operand of the access, so it is traced back to the access chains.
    pub(super) fn non_uniform(&mut self, decorated: Decorated<'_>) {
        if decorated.decoration.value != Decoration::NonUniform {
            return;
        }
        let is_handle = |ty| {
            matches!(
                self.model.type_named(ty).opcode(),
                Some(Opcode::TypeImage | Opcode::TypeSampler | Opcode::TypeSampledImage)
            )
        };
        let mut pending = vec![decorated.target.id];
        for _ in 0..MAX_CHAIN_LENGTH {
            let Some(id) = pending.pop() else { return };
            match self
                .model
                .definition(id)
                .map_or(Op::Unreadable, Instruction::op)
            {
                Op::AccessChain(it) | Op::InBoundsAccessChain(it) => {
                    self.non_uniform_chains.insert(id);
                    pending.push(it.base);
                }
                Op::SampledImage(it) => pending.extend([it.image, it.sampler]),
                Op::Load(it) if is_handle(it.result_type) => pending.push(it.pointer),
                Op::Image(it) => pending.push(it.sampled_image),
                Op::CopyObject(it) => pending.push(it.operand),
                Op::ImageTexelPointer(it) => pending.push(it.image),
                _ => {}
            }
        }
        if !pending.is_empty() {
            self.exceed(
                self.current,
                MAX_CHAIN_LENGTH,
                "steps from a `NonUniform` value to its descriptor",
            );
        }
    }
}

/// The word for a descriptor in the capabilities for indexing arrays of it, if there are such.
fn indexed_as(descriptor: DescriptorType) -> Option<Descriptor> {
    use DescriptorType as D;
    Some(match descriptor {
        D::UniformBuffer => Descriptor::UniformBuffer,
        D::StorageBuffer => Descriptor::StorageBuffer,
        D::Sampler
        | D::SampledImage
        | D::CombinedImageSampler
        | D::SampleWeightImage
        | D::BlockMatchImage => Descriptor::SampledImage,
        D::StorageImage => Descriptor::StorageImage,
        D::UniformTexelBuffer => Descriptor::UniformTexelBuffer,
        D::StorageTexelBuffer => Descriptor::StorageTexelBuffer,
        D::InputAttachment => Descriptor::InputAttachment,
        D::AccelerationStructure | D::AccelerationStructureNv | D::Tensor => return None,
    })
}
