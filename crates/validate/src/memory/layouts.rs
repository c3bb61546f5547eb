//! Memory that the host shares must have offsets and strides that Vulkan's rules allow, and other memory must have none.

use std::collections::BTreeSet;

use spvlens_model::{Layout, LayoutRule, Variable};

use super::chains::Chain;
use crate::prelude::*;
use {Decoration as D, Opcode as O, StorageClass as S};

pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.has(Capability::Shader) {
        return;
    }
    let mut walk = Walk {
        cx,
        complete: BTreeSet::new(),
        judged: BTreeSet::new(),
    };
    for variable in cx
        .model
        .global_variables()
        .filter(|it| !cx.is_suspect(it.id))
    {
        if let Some(data) = variable
            .data_type
            .map(|it| cx.ty(it.id()).without_arrays())
            .filter(|it| it.is_block())
        {
            // Outside `Uniform` the older decoration makes no block.
            if variable.storage_class == S::Uniform || cx.model.is_decorated(data.id(), D::Block) {
                walk.root(data, variable.storage_class);
            }
        }
    }
    if !cx.is_vulkan() {
        return;
    }
    for pointer in cx
        .model
        .types()
        .filter(|it| it.storage_class() == Some(S::PhysicalStorageBuffer))
    {
        cx.ty(pointer.id())
            .pointee()
            .into_iter()
            .for_each(|it| walk.root(it, S::PhysicalStorageBuffer));
    }
    if cx.has(Capability::UntypedPointersKHR) || cx.has(Capability::DescriptorHeapEXT) {
        for (pointer, ty) in cx
            .model
            .module()
            .instructions()
            .filter_map(|it| untyped_access(cx, it))
        {
            let ty = if ty.without_arrays().is_block() {
                ty.without_arrays()
            } else {
                ty
            };
            cx.type_of(pointer)
                .storage_class()
                .into_iter()
                .for_each(|class| walk.root(ty, class));
        }
    }
    needless_layouts(cx);
}

/// The pointer without a typed variable that an instruction goes through, and the type that it takes to be there.
pub(crate) fn untyped_access<'c>(
    cx: &'c Context<'_>,
    instruction: Instruction<'_>,
) -> Option<(Id, Ty<'c>)> {
    let (pointer, ty) = match instruction.op() {
        Op::Load(it) => (it.pointer, cx.ty(it.result_type)),
        Op::Store(it) => (it.pointer, cx.type_of(it.object)),
        Op::BufferPointerEXT(it) => return Some((it.result, cx.ty(it.result_type).pointee()?)),
        Op::UntypedArrayLengthKHR(it) => (it.pointer, cx.ty(it.structure)),
        op => (instruction.result_id()?, Chain::of(&op)?.start(cx)?),
    };
    (cx.type_of(pointer).opcode == O::TypeUntypedPointerKHR && !cx.is_faulty(instruction.index()))
        .then_some((pointer, ty))
}

struct Walk<'c> {
    cx: &'c Context<'c>,
    /// The types that have been searched for missing decorations.
    complete: BTreeSet<Id>,
    /// The types, and those with a fault, that have been held against a rule.
    judged: BTreeSet<(Id, Option<u32>, &'static str)>,
}

impl<'c> Walk<'c> {
    fn root(&mut self, ty: Ty<'c>, class: S) {
        let (cx, options) = (self.cx, self.cx.options);
        let is_scalar = match class {
            S::Workgroup if cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR) => {
                options.workgroup_scalar_block_layout
            }
            S::Uniform | S::StorageBuffer | S::PushConstant | S::PhysicalStorageBuffer => {
                options.scalar_block_layout
            }
            _ => return,
        };
        let is_uniform = class == S::Uniform
            && !cx.model.is_decorated(ty.id(), D::BufferBlock)
            && !options.uniform_buffer_standard_layout;
        let rule = if is_scalar {
            LayoutRule::Scalar
        } else if is_uniform {
            LayoutRule::Std140
        } else {
            LayoutRule::Std430
        };
        if cx.is_suspect(ty.id()) || !self.judged.insert((ty.id(), None, rule.name())) {
            return;
        }
        let is_complete = self.has_all_decorations(ty, class);
        if is_complete && cx.is_vulkan() && !options.skip_block_layout {
            let constants = cx.model.with_defaults();
            match constants.layout(ty.model_type) {
                Some(layout) => self.judge(layout, rule, class),
                None if ty.is_array() => {
                    self.judge(&constants.layout_alone(ty.model_type), rule, class)
                }
                None => {}
            }
        }
    }

    fn has_all_decorations(&mut self, root: Ty<'c>, class: S) -> bool {
        let mut is_complete = true;
        let (cx, mut pending) = (self.cx, vec![root]);
        while let Some(ty) = pending.pop() {
            let Some(declaration) = ty
                .model_type
                .declaration()
                .filter(|_| self.complete.insert(ty.id()))
            else {
                continue;
            };
            pending.extend(ty.members().chain(ty.part().filter(|_| ty.is_array())));
            cx.check_apart(declaration, |c| {
                let outcome = has_decorations(cx, ty, class);
                is_complete &= outcome.is_ok();
                // spirv-val asks for them only in Vulkan.
                if cx.is_vulkan() {
                    return outcome;
                }
                c.warn_if_broken(outcome);
                Ok(())
            });
        }
        is_complete
    }

    fn judge(&mut self, layout: &Layout, rule: LayoutRule, class: S) {
        let cx = self.cx;
        let is_relaxed = cx.options.relax_block_layout
            || cx.options.environment.api_version > Version::new(1, 0);
        let meets = |rule, is_relaxed| {
            layout.verdict(rule).is_none_or(|it| {
                if is_relaxed {
                    it.is_satisfied_relaxed
                } else {
                    it.is_satisfied
                }
            })
        };
        let Some(found) = layout
            .verdict(rule)
            .filter(|_| !meets(rule, is_relaxed))
            .and_then(|it| it.fault)
        else {
            return;
        };
        if !self.judged.insert((found.owner, Some(found.member), "")) {
            return;
        }
        let owner = cx.ty(found.owner);
        let member = owner.member(found.member).unwrap_or(owner);
        let name = |index| {
            cx.model
                .name((found.owner, index))
                .map_or_else(|| format!("member {index}"), |it| it.to_string())
        };
        let mut fault = fault!(
            "block-layout",
            "{owner} in `{class}` breaks the {} rules: {}",
            rule.name(),
            found.describe(&name)
        )
        .section("ShaderValidation");
        let features = [
            (meets(rule, true), "VK_KHR_relaxed_block_layout"),
            (
                meets(LayoutRule::Std430, true),
                "uniformBufferStandardLayout",
            ),
            (
                meets(LayoutRule::Scalar, true),
                if class == S::Workgroup {
                    "workgroupMemoryExplicitLayoutScalarBlockLayout"
                } else {
                    "scalarBlockLayout"
                },
            ),
        ];
        fault.0.feature = features.into_iter().find(|it| it.0).map(|it| it.1);
        let is_of_array = found.is_of_stride() && member.is_array();
        let decoration = if is_of_array {
            cx.model.decorated(member.id(), D::ArrayStride)
        } else {
            cx.model.decorated(
                (found.owner, found.member),
                if found.is_of_stride() {
                    D::MatrixStride
                } else {
                    D::Offset
                },
            )
        };
        let fault = decoration
            .into_iter()
            .fold(fault, |fault, it| fault.related(it.index, "the decoration"));
        let place = if is_of_array { member } else { owner }
            .model_type
            .declaration();
        // spirv-val knows the padding after an array and after a struct, but not that after a matrix.
        let follows_matrix = found
            .padded_member()
            .and_then(|it| owner.member(it))
            .is_some_and(|it| it.is(FLOAT.matrix()));
        match place.filter(|_| follows_matrix) {
            Some(place) => cx.warn(place, fault),
            None => cx.report_apart(place, fault),
        }
    }
}

/// Requires the decorations of `ty` itself that say where its parts are.
pub(crate) fn has_decorations(cx: &Context<'_>, ty: Ty<'_>, class: S) -> Checked {
    let lacks = |part: String, decoration: &str| {
        fault!(
            "no-layout",
            "{part} is in `{class}`, but has no {decoration}"
        )
        .section("ShaderValidation")
        .fix(format!("decorate it with {decoration}"))
    };
    if ty.is_array()
        && !ty.without_arrays().is_block()
        && (class == S::UniformConstant || !ty.contains(Contents::DESCRIPTOR))
    {
        let stride = cx
            .model
            .decoration::<op::decoration::ArrayStride>(ty.id())
            .map(|it| it.array_stride);
        require!(
            stride.is_some() || cx.model.is_decorated(ty.id(), D::ArrayStrideIdEXT),
            lacks(format!("the array {ty}"), "`ArrayStride`")
        );
        require!(
            stride != Some(0),
            fault!(
                "zero-stride",
                "the array {ty} has the stride 0, so its elements overlap"
            )
        );
    }
    let mut open = None;
    for (index, member) in (0..).zip(ty.members()) {
        let (has, part) = (
            |it| cx.model.is_decorated((ty.id(), index), it),
            || format!("member {index} of {ty}"),
        );
        require!(
            has(D::Offset) || has(D::OffsetIdEXT),
            lacks(part(), "`Offset`")
        );
        if member.without_arrays().opcode == O::TypeMatrix {
            require!(has(D::MatrixStride), lacks(part(), "`MatrixStride`"));
            require!(
                has(D::RowMajor) || has(D::ColMajor),
                lacks(part(), "`RowMajor` or `ColMajor`")
            );
        }
        open = open.or(Some(index).filter(|_| member.opcode == O::TypeRuntimeArray));
    }
    let offset = |index| {
        cx.model
            .decoration::<op::decoration::Offset>((ty.id(), index))
            .map(|it| it.byte_offset)
    };
    if let Some(start) = open.filter(|_| cx.is_vulkan()).and_then(offset) {
        require!(
            (0..ty.member_count() as u32).all(|it| offset(it) <= Some(start)),
            fault!(
                "misplaced-runtime-array",
                "{ty} has a runtime array at {start}, and another member after it"
            )
            .vuid("OpTypeRuntimeArray-04680")
        );
    }
    Ok(())
}

fn needless_layouts(cx: &Context<'_>) {
    // For each type, the first decoration in it that is about layout.
    let mut decorations = Vec::new();
    for ty in cx.model.types() {
        let own = [
            D::Block,
            D::BufferBlock,
            D::ArrayStride,
            D::ArrayStrideIdEXT,
        ]
        .into_iter()
        .filter(|_| ty.storage_class().is_none())
        .find_map(|it| cx.model.decorated(ty.id(), it));
        let of_member = |index| {
            [
                D::Offset,
                D::OffsetIdEXT,
                D::MatrixStride,
                D::RowMajor,
                D::ColMajor,
            ]
            .into_iter()
            .find_map(|it| cx.model.decorated((ty.id(), index), it))
        };
        let within = || ty.parts().find_map(|it| *decorations.get(it.ordinal()?)?);
        let found = own
            .or_else(|| (0..ty.members().map_or(0, |it| it.len() as u32)).find_map(of_member))
            .or_else(within);
        decorations.push(found);
    }
    let check = |variable: Variable<'_>, c: Check<'_>| {
        let (class, Some(data)) = (variable.storage_class, variable.data_type) else {
            return Ok(());
        };
        let is_allowed = match class {
            S::UniformConstant => false,
            S::Workgroup => {
                cx.ty(data.id()).without_arrays().is_block()
                    && (cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR) || cx.is_at_least(4))
            }
            S::Function | S::Private => !cx.is_at_least(5),
            _ => true,
        };
        match data
            .ordinal()
            .and_then(|it| decorations[it])
            .filter(|_| !is_allowed)
        {
            Some(found) => Err(fault!(
                "needless-layout",
                "a variable in `{class}` has no fixed layout, but its type {} has `{}`",
                c.ty(data.id()),
                found.decoration.value
            )
            .related(found.index, "the decoration")
            .vuid("None-10684")
            .fix("give the variable a copy of the type without those decorations")),
            None => Ok(()),
        }
    };
    let heads = cx.model.functions().flat_map(|it| {
        it.instructions()
            .take_while(|it| !spvlens_model::is_terminator(it.opcode()))
    });
    for instruction in cx
        .model
        .preamble()
        .chain(heads)
        .filter(|it| matches!(it.opcode(), O::Variable | O::UntypedVariableKHR))
    {
        cx.model
            .variable(instruction)
            .into_iter()
            .for_each(|variable| cx.check_apart(instruction, |c| check(variable, c)));
    }
}
