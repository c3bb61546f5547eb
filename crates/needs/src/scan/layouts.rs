//! The Vulkan features that the layout of a block takes.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{Decoration, StorageClass};
use spvlens_model::{DescriptorType, LayoutRule, MAX_DIMENSIONS, Type, TypeKind};

use super::Scan;
use crate::rules::Rule;

impl Scan<'_> {
    pub(super) fn layouts(&mut self) {
        use StorageClass as S;
        if self.is_kernel {
            return;
        }
        for variable in self.model.global_variables() {
            if let (
                S::Uniform | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR,
                Some(data),
            ) = (variable.storage_class, variable.data_type)
            {
                self.current = variable.index;
                self.block(
                    data.element(),
                    variable.descriptor_type() == Some(DescriptorType::UniformBuffer),
                );
            }
            if let (S::Workgroup, Some(data)) = (variable.storage_class, variable.data_type)
                && self.model.is_decorated(data.id(), Decoration::Block)
            {
                self.current = variable.index;
                self.workgroup_block(data);
            }
        }
        let mut seen = BTreeSet::new();
        for pointer in self.model.types() {
            if let TypeKind::Pointer {
                storage_class: S::PhysicalStorageBuffer,
                pointee: Some(data),
            } = pointer.kind()
                && let Some(index) = data.element().index()
                && seen.insert(data.element().id())
            {
                self.current = index;
                self.block(data.element(), false);
            }
        }
    }

    /// Such a block needs SPIR-V 1.4, and so a version of Vulkan that has the relaxed rules.
    fn workgroup_block(&mut self, ty: Type<'_>) {
        let constants = self.model.with_defaults();
        let Some(layout) = constants.layout(ty) else {
            return;
        };
        let [std430, scalar] =
            [LayoutRule::Std430, LayoutRule::Scalar].map(|it| layout.verdict(it));
        self.apply_if(
            std430.is_some_and(|it| !it.is_satisfied_relaxed)
                && scalar.is_some_and(|it| it.is_satisfied),
            Rule::WorkgroupScalarLayout,
        );
    }

    fn block(&mut self, ty: Type<'_>, is_uniform: bool) {
        let constants = self.model.with_defaults();
        let Some(layout) = constants.layout(ty) else {
            return;
        };
        if layout.has_too_many_dimensions() {
            self.exceed(
                self.current,
                MAX_DIMENSIONS as usize,
                "levels of nested arrays",
            );
        }
        let relaxed = |rule| layout.verdict(rule).filter(|it| it.is_satisfied_relaxed);
        let std140 = relaxed(LayoutRule::Std140).filter(|_| is_uniform);
        match std140.or(relaxed(LayoutRule::Std430)) {
            Some(met) => {
                self.apply_if(is_uniform && std140.is_none(), Rule::Std430Layout);
                self.apply_if(!met.is_satisfied, Rule::RelaxedLayout);
            }
            None => self.apply_if(
                layout
                    .verdict(LayoutRule::Scalar)
                    .is_some_and(|it| it.is_satisfied),
                Rule::ScalarLayout,
            ),
        }
    }
}
