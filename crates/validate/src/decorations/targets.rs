//! What each decoration may be put on, and by which instruction.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{BuiltIn, FPFastMathMode};
use spvlens_grammar::{Category, Kind};
use spvlens_model::Decorated;
use spvlens_module::Parameterized;
use spvlens_module::op::decoration;

use crate::check::opcode_name;
use crate::prelude::*;
use {Decoration as D, Opcode as O, StorageClass as S};

const ONLY_ON_MEMBERS: &[D] = &[D::RowMajor, D::ColMajor, D::MatrixStride, D::OffsetIdEXT];

#[rustfmt::skip]
const NEVER_ON_MEMBERS: &[D] = &[
    D::SpecId, D::Block, D::BufferBlock, D::ArrayStride, D::ArrayStrideIdEXT, D::GLSLShared, D::GLSLPacked, D::CPacked, D::Aliased, D::Constant,
    D::Uniform, D::UniformId, D::SaturatedConversion, D::Index, D::Binding, D::DescriptorSet, D::FuncParamAttr, D::FPRoundingMode,
    D::FPFastMathMode, D::LinkageAttributes, D::NoContraction, D::InputAttachmentIndex, D::Alignment, D::MaxByteOffset, D::AlignmentId,
    D::MaxByteOffsetId, D::NoSignedWrap, D::NoUnsignedWrap, D::NonUniform, D::RestrictPointer, D::AliasedPointer, D::CounterBuffer,
];

const VARIABLES: &[O] = &[O::Variable, O::UntypedVariableKHR];
const MEMORY_OBJECTS: &[O] = &[
    O::Variable,
    O::UntypedVariableKHR,
    O::FunctionParameter,
    O::RawAccessChainNV,
    O::BufferPointerEXT,
];

/// Decorations, the instructions that may define their targets, and what those are called.
#[rustfmt::skip]
const TARGETS: [(&[D], &[O], &str); 7] = [
    (&[D::SpecId], &[O::SpecConstant, O::SpecConstantTrue, O::SpecConstantFalse, O::SpecConstantDataKHR], "a scalar specialization constant"),
    (&[D::Block, D::BufferBlock, D::GLSLShared, D::GLSLPacked, D::CPacked], &[O::TypeStruct], "a struct"),
    (&[D::ArrayStride], &[O::TypeArray, O::TypeRuntimeArray, O::TypePointer, O::TypeUntypedPointerKHR], "an array type or a pointer type"),
    (&[D::ArrayStrideIdEXT], &[O::TypeArray, O::TypeRuntimeArray], "an array type"),
    (&[D::Invariant, D::Constant, D::Location, D::Index, D::Binding, D::DescriptorSet, D::InputAttachmentIndex], VARIABLES, "a variable"),
    (
        &[
            D::NoPerspective, D::Flat, D::Patch, D::Centroid, D::Sample, D::Restrict, D::Aliased, D::Volatile, D::Coherent, D::NonWritable,
            D::NonReadable, D::XfbBuffer, D::XfbStride, D::Component, D::Stream, D::RestrictPointer, D::AliasedPointer, D::PerPrimitiveEXT,
        ],
        MEMORY_OBJECTS,
        "a variable, or a parameter that is a pointer",
    ),
    (
        &[D::CooperativeMatrixTransposeEXT],
        &[O::ConvertFToU, O::ConvertFToS, O::ConvertSToF, O::ConvertUToF, O::UConvert, O::SConvert, O::FConvert, O::CooperativeMatrixConvertUseEXT],
        "a conversion of a cooperative matrix",
    ),
];

/// Decorations, the storage classes that Vulkan allows them in, and the VUID.
#[rustfmt::skip]
const VULKAN_CLASSES: [(&[D], &[S], &str); 6] = [
    (
        &[D::Location, D::Component],
        &[
            S::Input, S::Output, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR, S::CallableDataKHR, S::IncomingCallableDataKHR,
            S::ShaderRecordBufferKHR, S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::TileImageEXT,
        ],
        "Location-06672",
    ),
    (&[D::Index], &[S::Output], ""),
    (&[D::Binding, D::DescriptorSet], &[S::Uniform, S::StorageBuffer, S::UniformConstant, S::TileAttachmentQCOM], "DescriptorSet-06491"),
    (&[D::InputAttachmentIndex], &[S::UniformConstant], "InputAttachmentIndex-06678"),
    (&[D::Flat, D::NoPerspective, D::Centroid, D::Sample], &[S::Input, S::Output], "Flat-04670"),
    (&[D::PerVertexKHR], &[S::Input], "PerVertexKHR-06777"),
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::Decorate(it) | Op::DecorateId(it) => {
            parameters(c, it.target, it.decoration)?;
            let is_group = c.opcode_of(it.target) == O::DecorationGroup;
            require!(
                !is_group || c.opcode == O::Decorate,
                fault!("decoration-target", "{c} cannot decorate a group").operand(it.target)
            );
            if is_group {
                Ok(())
            } else {
                target(c, it.target, it.decoration)
            }
        }
        Op::MemberDecorate(it) | Op::MemberDecorateIdEXT(it) => {
            let decoration = it.decoration.value;
            c.expect_member(it.structure_type, it.member)?;
            require!(
                !NEVER_ON_MEMBERS.contains(&decoration),
                fault!(
                    "decoration-target",
                    "`{decoration}` is on a member of a struct, where it has no meaning"
                )
            );
            if c.opcode == O::MemberDecorateIdEXT {
                require!(
                    decoration == D::OffsetIdEXT,
                    fault!(
                        "decoration-instruction",
                        "{c} gives `{decoration}`; it is only for `OffsetIdEXT`"
                    )
                );
                parameters(c, it.structure_type, it.decoration)?;
            }
            Ok(())
        }
        Op::DecorateString(_) | Op::MemberDecorateString(_)
            if Decorated::by(c.instruction).is_none() =>
        {
            c.warn(
                c.instruction,
                fault!(
                    "decoration-instruction",
                    "{c} gives a decoration that takes no string, so it has no effect"
                ),
            );
            Ok(())
        }
        Op::GroupDecorate(it) => {
            c.expect_definition(
                it.decoration_group,
                "decoration_group",
                &[O::DecorationGroup],
            )?;
            let mut seen = BTreeSet::new();
            it.targets.iter().try_for_each(|id| {
                require!(
                    c.opcode_of(id) != O::DecorationGroup,
                    fault!("decoration-target", "{c} cannot decorate a group")
                        .named_operand(id, "targets")
                );
                require!(
                    seen.insert(id),
                    fault!("listed-twice", "{c} lists {} twice", c.name(id)).operand(id)
                );
                Ok(())
            })
        }
        Op::GroupMemberDecorate(it) => {
            c.expect_definition(
                it.decoration_group,
                "decoration_group",
                &[O::DecorationGroup],
            )?;
            it.targets
                .iter()
                .try_for_each(|(id, member)| c.expect_member(id, member))
        }
        _ => Ok(()),
    }
}

/// Whether the parameters of an enumerant are ids.
pub(crate) fn takes_ids(kind: Kind, value: u32) -> bool {
    kind.by_value(value).is_some_and(|it| {
        it.operands()
            .iter()
            .any(|it| it.kind.category() == Category::Id)
    })
}

fn parameters(c: Check<'_>, target: Id, given: Parameterized<'_, D>) -> Checked {
    let decoration = given.value;
    let wanted = if takes_ids(Kind::Decoration, decoration.0) {
        O::DecorateId
    } else {
        O::Decorate
    };
    require!(
        c.opcode == wanted || c.opcode == O::MemberDecorateIdEXT,
        fault!("decoration-instruction", "{c} cannot give `{decoration}`")
            .fix(format!("use `{}`", opcode_name(wanted)))
    );
    require!(
        !c.is_vulkan() || !matches!(decoration, D::GLSLShared | D::GLSLPacked),
        fault!(
            "decoration-not-allowed",
            "Vulkan does not have `{decoration}`; a block's offsets must be written out"
        )
        .vuid("GLSLShared-04669")
    );
    if let Some(it) = given.get::<decoration::FPFastMathMode>() {
        fast_math(it.fast_math_mode)?;
    }
    let position = |id| c.model.definition(id).map(Instruction::index);
    let (mut late, mut is_parameter) = (None, false);
    c.instruction.for_each_used_id(|id| {
        late = late.or(Some(id).filter(|_| is_parameter && position(id) >= position(target)));
        is_parameter = true;
    });
    if let Some(id) = late {
        return Err(fault!(
            "late-parameter",
            "the parameter {} of `{decoration}` must be defined before {}, which it decorates",
            c.name(id),
            c.name(target)
        )
        .operand(id));
    }
    let stride = given
        .get::<decoration::ArrayStrideIdEXT>()
        .map(|it| it.array_stride);
    if let Some(id) = stride.or(given
        .get::<decoration::OffsetIdEXT>()
        .map(|it| it.byte_offset))
    {
        c.expect_operand(id, "", INT32.into())?;
        require!(
            stride.is_none() || c.integer(id) != Some(0),
            fault!(
                "zero-stride",
                "the array {} has the stride 0, so its elements overlap",
                c.name(target)
            )
            .operand(id)
        );
        let ty = c.ty(target);
        require!(
            ty.opcode == O::Nop || ty.contains(Contents::DESCRIPTOR),
            fault!(
                "decoration-target",
                "`{decoration}` is on {ty}, which holds no descriptor"
            )
            .operand(target)
        );
    }
    Ok(())
}

pub(crate) fn fast_math(mode: FPFastMathMode) -> Checked {
    use FPFastMathMode as F;
    require!(
        !mode.contains(F::AllowTransform) || mode.contains(F::AllowContract | F::AllowReassoc),
        fault!(
            "fast-math",
            "`AllowTransform` is given without both `AllowContract` and `AllowReassoc`, which it includes"
        )
    );
    Ok(())
}

fn target(c: Check<'_>, id: Id, given: Parameterized<'_, D>) -> Checked {
    let (decoration, opcode, class) = (given.value, c.opcode_of(id), c.type_of(id).storage_class());
    let wrong = |wanted: &str| {
        fault!(
            "decoration-target",
            "`{decoration}` is on {}, which comes from `{}`; it belongs on {wanted}",
            c.name(id),
            opcode_name(opcode)
        )
        .operand(id)
    };
    require!(
        !ONLY_ON_MEMBERS.contains(&decoration),
        wrong("a member of a struct")
    );
    if let Some((_, opcodes, wanted)) = TARGETS.iter().find(|it| it.0.contains(&decoration)) {
        require!(
            opcodes.contains(&opcode) && (opcode != O::FunctionParameter || class.is_some()),
            wrong(wanted)
        );
        require!(
            decoration != D::CooperativeMatrixTransposeEXT
                || c.type_of(id).form == Form::CooperativeMatrix,
            wrong(wanted)
        );
    }
    match given.get::<decoration::BuiltIn>().map(|it| it.built_in) {
        Some(BuiltIn::WorkgroupSize) if c.has(Capability::Shader) => {
            require!(c.model.is_constant(id), wrong("a constant"))
        }
        Some(_) => require!(
            VARIABLES.contains(&opcode),
            wrong("a variable or a member of a struct")
        ),
        None => {}
    }
    if let Some(&(_, classes, vuid)) = VULKAN_CLASSES
        .iter()
        .find(|it| c.is_vulkan() && it.0.contains(&decoration))
    {
        require!(
            class.is_some_and(|it| classes.contains(&it)),
            fault!(
                "decoration-class",
                "`{decoration}` is on {}, which is {}; it belongs on a variable in {}",
                c.name(id),
                c.type_of(id),
                any_of(classes)
            )
            .operand(id)
            .vuid(vuid)
        );
    }
    Ok(())
}
