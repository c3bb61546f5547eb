//! The descriptor heaps of `SPV_EXT_descriptor_heap`, whose variables have no type: each access says what it finds.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{BuiltIn, Capability, Decoration, StorageClass};
use spvlens_model::{DescriptorType, Type};
use spvlens_module::op::{Op, decoration};
use spvlens_module::{Id, Instruction, InstructionIndex};

use crate::{Block, MENTION_BYTES, Reflection};

/// A variable that stands for a heap.
#[derive(Clone, Debug)]
pub struct Heap {
    /// Its name.
    pub name: String,
    /// Its instruction.
    pub index: InstructionIndex,
    /// `ResourceHeapEXT` or `SamplerHeapEXT`.
    pub built_in: BuiltIn,
    /// Each type that is read from it, in GLSL, with the descriptor that it is.
    pub contents: Vec<(String, Option<DescriptorType>)>,
}

impl<'m> Reflection<'m> {
    /// In the module's order.
    pub fn heaps(&self) -> Vec<Heap> {
        let variables = self.model.global_variables().filter(|_| self.has_heaps());
        self.report.list("descriptor heaps", variables, |variable| {
            let decoration::BuiltIn { built_in } = self.model.decoration(variable.id)?;
            let mut seen = BTreeSet::new();
            let types = self
                .model
                .uses(variable.id)
                .filter_map(|it| self.accessed_type(it))
                .map(Type::element);
            let types = types.filter(|it| seen.insert(it.id()) && self.report.spend(MENTION_BYTES));
            matches!(built_in, BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT).then(|| Heap {
                name: self.name(variable.id),
                index: variable.index,
                built_in,
                contents: types.map(|it| self.heap_entry(it)).collect(),
            })
        })
    }

    /// The blocks of the buffers in a heap, which no variable holds.
    pub(crate) fn heap_blocks(&self) -> Vec<Block<'m>> {
        if !self.has_heaps() {
            return Vec::new();
        }
        let held = BTreeSet::<Id>::from_iter(self.globals().map(|it| it.ty.element().id()));
        let is_block = |ty: &Type<'_>| {
            [Decoration::Block, Decoration::BufferBlock]
                .iter()
                .any(|&it| self.model.is_decorated(ty.id(), it))
        };
        let blocks = self
            .model
            .types()
            .filter(|it| is_block(it) && !held.contains(&it.id()));
        let placed = blocks.filter_map(|ty| {
            let mut classes = self.model.uses(ty.id()).filter_map(|it| {
                let declared = it.result_id().map(|id| self.model.type_named(id));
                self.model
                    .result_type(it)
                    .storage_class()
                    .or(declared?.storage_class())
            });
            Some(Block {
                variable: None,
                index: ty.index()?,
                storage_class: classes.find(|&it| crate::is_buffer(it))?,
                ty,
            })
        });
        placed.collect()
    }

    fn has_heaps(&self) -> bool {
        self.model.declarations().has(Capability::DescriptorHeapEXT)
    }

    /// The type as which `user` sees the memory behind an untyped pointer.
    fn accessed_type(&self, user: Instruction<'m>) -> Option<Type<'m>> {
        match user.op() {
            Op::UntypedAccessChainKHR(it) | Op::UntypedInBoundsAccessChainKHR(it) => {
                Some(self.model.type_named(it.base_type))
            }
            Op::Load(it) => Some(self.model.type_named(it.result_type)),
            _ => None,
        }
    }

    fn heap_entry(&self, ty: Type<'_>) -> (String, Option<DescriptorType>) {
        match ty
            .declaration()
            .and_then(Instruction::as_type_buffer_ext)
            .map(|it| it.storage_class)
        {
            Some(StorageClass::Uniform) => {
                ("uniform".to_owned(), Some(DescriptorType::UniformBuffer))
            }
            Some(_) => ("buffer".to_owned(), Some(DescriptorType::StorageBuffer)),
            None => (
                self.glsl(ty),
                ty.descriptor_type(StorageClass::UniformConstant),
            ),
        }
    }
}
