//! Under Vulkan's memory model each access says who must see it. GLSL says that where a variable is declared, so the
//! variable or the member gets the most that any of its accesses asks for.

use spvlens_grammar::enumerants::{ImageOperands as I, MemoryAccess as A, Scope, StorageClass};
use spvlens_model::{DescriptorType, Target};
use spvlens_module::op::{image_operands, memory_access};
use spvlens_module::{Id, InstructionIndex, Parameterized};

use super::{Lowerer, SCOPES};
use crate::effects::is_ordered;
use crate::expression::{Expr, Form};
use crate::ty::Ty;

/// From the weakest up.
const LEVELS: [(Option<Scope>, &str); 5] = [
    (None, "nonprivate"),
    (Some(Scope::Subgroup), "subgroupcoherent"),
    (Some(Scope::Workgroup), "workgroupcoherent"),
    (Some(Scope::QueueFamily), "queuefamilycoherent"),
    (Some(Scope::Device), "devicecoherent"),
];

#[derive(Clone, Copy)]
pub(crate) struct Coherence {
    /// Its position in [`LEVELS`].
    level: Option<usize>,
    is_volatile: bool,
    /// The first access.
    pub(crate) row: InstructionIndex,
}

impl Coherence {
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        self.level
            .map(|it| LEVELS[it].1)
            .into_iter()
            .chain(self.is_volatile.then_some("volatile"))
    }
}

impl Lowerer<'_, '_> {
    fn coherence(
        &self,
        scope: Option<Id>,
        is_non_private: bool,
        is_volatile: bool,
    ) -> Option<Coherence> {
        let scope = scope
            .map(|it| self.model.integer(it).map(Scope))
            .map_or(Some(None), |it| it.map(Some))?;
        let level = LEVELS.iter().position(|it| it.0 == scope)?;
        Some(Coherence {
            level: (is_non_private || scope.is_some()).then_some(level),
            is_volatile,
            row: InstructionIndex(self.body.expressions.row),
        })
    }

    fn ask_for(&mut self, target: Target, wanted: Coherence) {
        self.require(if wanted.level.is_some() { SCOPES } else { "" });
        let own = self
            .context
            .prelude
            .coherence
            .entry(target)
            .or_insert(wanted);
        (own.level, own.is_volatile) = (
            own.level.max(wanted.level),
            own.is_volatile || wanted.is_volatile,
        );
    }

    /// Gives whether the access is volatile, or none if no qualifier can ask for it.
    pub(super) fn qualify_access(
        &mut self,
        place: Expr,
        pointer: Id,
        access: Option<Parameterized<'_, A>>,
    ) -> Option<bool> {
        let Some(access) = access.filter(|it| is_ordered(it.value)) else {
            return Some(false);
        };
        let known = [
            A::Volatile,
            A::Aligned,
            A::Nontemporal,
            A::MakePointerAvailable,
            A::MakePointerVisible,
            A::NonPrivatePointer,
        ];
        if self.globals.is_kernel || access.value.bits().any(|it| !known.contains(&it)) {
            return None;
        }
        let scope = access
            .get::<memory_access::MakePointerAvailable>()
            .map(|it| it.id_scope)
            .or(access
                .get::<memory_access::MakePointerVisible>()
                .map(|it| it.id_scope));
        let wanted = self.coherence(
            scope,
            access.value.contains(A::NonPrivatePointer),
            access.value.contains(A::Volatile),
        )?;
        let all = &self.body.expressions;
        let root = all.root(place);
        let target = match (self.model.type_of(pointer).storage_class()?, all[root].form) {
            // GLSL asks for this much for shared memory, and knows which built-ins may change.
            (StorageClass::Workgroup, _) => {
                return (!wanted.is_volatile
                    && scope.is_none_or(|it| self.model.integer(it) == Some(Scope::Workgroup.0)))
                .then_some(false);
            }
            (StorageClass::Input, _) => return Some(wanted.is_volatile),
            (_, Form::Pointee { is_reference: true })
                if let Ty::Declared(reference) = all[all.operand(root, 0)].ty =>
            {
                reference.into()
            }
            (_, Form::Global(id))
                if self
                    .model
                    .variable(self.model.definition(id)?)?
                    .descriptor_type()
                    == Some(DescriptorType::StorageBuffer) =>
            {
                let steps = std::iter::successors(Some(place), |&it| {
                    all[it].form.is_step().then(|| all.operand(it, 0))
                });
                steps
                    .filter_map(|it| {
                        if let Form::Member(block, index) = all[it].form {
                            Some((block, index).into())
                        } else {
                            None
                        }
                    })
                    .last()
                    .unwrap_or(id.into())
            }
            _ => return None,
        };
        self.ask_for(target, wanted);
        Some(wanted.is_volatile)
    }

    /// None if no qualifier can ask for what `operands` do.
    pub(super) fn qualify_texel(
        &mut self,
        image: Expr,
        operands: Option<Parameterized<'_, I>>,
    ) -> Option<()> {
        let Some(it) = operands.filter(|it| {
            it.value.contains(I::NonPrivateTexel) || it.value.contains(I::VolatileTexel)
        }) else {
            return Some(());
        };
        let scope = it
            .get::<image_operands::MakeTexelAvailable>()
            .map(|it| it.id_scope)
            .or(it
                .get::<image_operands::MakeTexelVisible>()
                .map(|it| it.id_scope));
        let wanted = self.coherence(
            scope,
            it.value.contains(I::NonPrivateTexel),
            it.value.contains(I::VolatileTexel),
        )?;
        let Form::Global(variable) = self.body.expressions[self.body.expressions.root(image)].form
        else {
            return None;
        };
        self.ask_for(variable.into(), wanted);
        Some(())
    }
}
