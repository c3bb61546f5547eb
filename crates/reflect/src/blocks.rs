//! The structs that have a layout, and their members.

use std::collections::BTreeSet;
use std::ops::Deref;

use spvlens_grammar::enumerants::{Decoration, StorageClass};
use spvlens_model::{Fault, Layout, LayoutRule, MemberLayout, Type, Verdict};
use spvlens_module::InstructionIndex;

use crate::limits::MAX_TYPE_DEPTH;
use crate::report::WHOLE_MODULE;
use crate::{Global, Reflection, is_buffer};

/// The offset and the size of a `VkPushConstantRange` are multiples of this.
const RANGE_UNIT: u32 = 4;

/// A struct whose layout the host must know.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    /// None if it is only reached through pointers or a descriptor heap.
    pub variable: Option<Global<'m>>,
    /// The variable, or else the struct.
    pub index: InstructionIndex,
    /// Where it lives.
    pub storage_class: StorageClass,
    /// The struct.
    pub ty: Type<'m>,
}

/// A member of a struct with a layout.
#[derive(Clone, Copy)]
pub struct Member<'r> {
    reflection: &'r Reflection<'r>,
    owner: Type<'r>,
    layout: &'r MemberLayout,
    /// Its type.
    pub ty: Type<'r>,
}

impl Block<'_> {
    /// Whether it is a descriptor too.
    pub fn is_buffer(self) -> bool {
        self.variable.is_some() && is_buffer(self.storage_class)
    }

    /// Where its bytes start, and how many they are. For push constants that is their range.
    pub fn extent(self, layout: &Layout) -> (u32, Option<u32>) {
        if self.storage_class != StorageClass::PushConstant {
            return (0, layout.size());
        }
        let first = layout
            .members
            .iter()
            .filter_map(|it| it.offset)
            .min()
            .unwrap_or(0);
        let start = first / RANGE_UNIT * RANGE_UNIT;
        (
            start,
            layout
                .size()
                .and_then(|end| (end - start).checked_next_multiple_of(RANGE_UNIT)),
        )
    }
}

impl<'r> Member<'r> {
    /// Its name, or `_m` and its index.
    pub fn name(self) -> String {
        self.reflection.member_name(self.owner.id(), self.index)
    }

    /// The decoration that gives its offset, or else its struct.
    pub fn place(self) -> InstructionIndex {
        self.offset_index
            .or(self.owner.index())
            .unwrap_or(WHOLE_MODULE)
    }

    /// The layout of its struct, or of its array's struct.
    pub fn inner(self) -> Option<&'r Layout> {
        self.reflection.constants.layout(self.ty.element())
    }
}

impl Deref for Member<'_> {
    type Target = MemberLayout;

    fn deref(&self) -> &MemberLayout {
        self.layout
    }
}

impl<'m> Reflection<'m> {
    /// Those of variables, then those behind pointers that the host can give, and those of a descriptor heap.
    pub fn blocks(&self) -> Vec<Block<'m>> {
        use StorageClass as S;
        let is_block = |global: &Global<'_>| match global.storage_class {
            S::PushConstant | S::ShaderRecordBufferKHR => true,
            S::Workgroup => self
                .model
                .is_decorated(global.ty.element().id(), Decoration::Block),
            class => is_buffer(class),
        };
        let held = self.globals().filter(is_block).map(|it| Block {
            variable: Some(it),
            index: it.index,
            storage_class: it.storage_class,
            ty: it.ty.element(),
        });
        let is_shared = |class: &S| {
            *class == S::PhysicalStorageBuffer
                || self.is_kernel() && matches!(*class, S::CrossWorkgroup | S::UniformConstant)
        };
        let mut seen = BTreeSet::new();
        let pointed_to = self.model.types().filter_map(|pointer| {
            let storage_class = pointer.storage_class().filter(is_shared)?;
            let ty = pointer.pointee()?.element();
            let index = ty.members().and(ty.index()).filter(|&it| seen.insert(it))?;
            Some(Block {
                variable: None,
                index,
                storage_class,
                ty,
            })
        });
        held.chain(pointed_to).chain(self.heap_blocks()).collect()
    }

    /// The name of its variable, or else of its struct.
    pub fn block_name(&self, block: Block<'_>) -> String {
        block
            .variable
            .map_or_else(|| self.name(block.ty.id()), |it| self.variable_name(it))
    }

    /// The layout of a struct, whose faults go into the report. One that is too deep has none.
    pub fn layout(&self, ty: Type<'_>) -> Option<&Layout> {
        let layout = (ty.depth() <= MAX_TYPE_DEPTH).then(|| self.constants.layout(ty))??;
        self.check_layout(layout);
        Some(layout)
    }

    /// In the order of the struct's type.
    pub fn members<'r>(&'r self, layout: &'r Layout) -> impl ExactSizeIterator<Item = Member<'r>> {
        layout.members.iter().map(move |it| self.member(layout, it))
    }

    /// Those that have an offset, each with that, in the order of those.
    pub(crate) fn placed_members<'r>(
        &'r self,
        layout: &'r Layout,
    ) -> impl Iterator<Item = (u32, Member<'r>)> {
        layout
            .in_order()
            .into_iter()
            .map(move |(offset, it)| (offset, self.member(layout, it)))
    }

    pub(crate) fn member<'r>(&'r self, owner: &Layout, layout: &'r MemberLayout) -> Member<'r> {
        let owner = self.model.type_named(owner.id);
        let ty = owner.members().and_then(|it| it.get(layout.index as usize));
        Member {
            reflection: self,
            owner,
            layout,
            ty: ty.unwrap_or(owner),
        }
    }

    /// How a shader's layout stands to each rule, if all of it is known.
    pub fn verdicts(&self, layout: &Layout) -> Vec<(LayoutRule, Verdict)> {
        let rules = LayoutRule::ALL.into_iter().filter(|_| !self.is_kernel());
        rules
            .filter_map(|rule| Some((rule, layout.verdict(rule)?)))
            .collect()
    }

    /// What breaks a rule, in words.
    pub fn describe(&self, fault: Fault) -> String {
        fault.describe(&|member| self.short_member_name(fault.owner, member))
    }
}
