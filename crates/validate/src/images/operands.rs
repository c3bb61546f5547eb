//! The image operands, in specification 3.14.

use std::fmt;

use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::{Dim, ImageOperands as I};
use spvlens_module::op::image_operands as parameter;

use super::access::Action::{self, ExplicitLod, Fetch, Gather, ImplicitLod, Read, Write};
use super::access::{Access, is_sparse};
use super::types::components_of;
use super::{Image, MIPMAPPED, with_count};
use crate::prelude::*;

/// The images that an operand is for.
#[derive(Clone, Copy)]
enum Images {
    Any,
    Mipmapped,
    Flat,
    Multisampled,
}

const ANY: &[Action] = &[ImplicitLod, ExplicitLod, Gather, Fetch, Read, Write];

/// Each operand with the instructions that take it, in words too, and its images.
#[rustfmt::skip]
const TABLE: [(I, &[Action], &str, Images); 10] = [
    (I::Bias, &[ImplicitLod], "sampling at an implicit level of detail", Images::Mipmapped),
    (I::Lod, &[ExplicitLod, Fetch], "fetching, and sampling at an explicit level of detail", Images::Mipmapped),
    (I::Grad, &[ExplicitLod], "sampling at an explicit level of detail", Images::Any),
    (I::ConstOffset, ANY, "", Images::Flat),
    (I::Offset, ANY, "", Images::Flat),
    (I::ConstOffsets, &[Gather], "gathering", Images::Flat),
    (I::Sample, &[Fetch, Read, Write], "fetching, reading and writing", Images::Multisampled),
    (I::MinLod, &[ImplicitLod], "sampling at an implicit level of detail, or with `Grad`", Images::Mipmapped),
    (I::MakeTexelAvailable, &[Write], "writing", Images::Any),
    (I::MakeTexelVisible, &[Read], "reading", Images::Any),
];

/// An instruction has at most one of each.
const EXCLUSIVE: [&[I]; 2] = [
    &[I::Lod, I::Grad],
    &[I::ConstOffset, I::Offset, I::ConstOffsets, I::Offsets],
];

struct Named(I);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the image operand `{}`", self.0)
    }
}

pub(super) fn check(image: Image<'_>, access: Access<'_>) -> Checked {
    let (c, mask) = (image.c, access.operands.map_or(I::None, |it| it.value));
    require!(
        image.ty.ms == 0 || mask.contains(I::Sample),
        fault!(
            "missing-sample",
            "{c} does not say which sample of the multisampled image {} it means",
            c.name(image.id)
        )
        .operand(image.id)
        .fix("add the image operand `Sample`")
    );
    signedness(image, mask)?;
    if access.operands.is_none() {
        return Ok(());
    }
    for mut present in EXCLUSIVE.map(|set| set.iter().filter(|&&it| mask.contains(it))) {
        if let Some((first, second)) = present.next().zip(present.next()) {
            return Err(fault!(
                "image-operands-clash",
                "{c} has both `{first}` and `{second}`; only one of them is allowed"
            )
            .section("Image_Operands"));
        }
    }
    for &(bit, actions, purpose, images) in TABLE.iter().filter(|it| mask.contains(it.0)) {
        require!(
            actions.contains(&access.action) || is_added(c, access.action, mask, bit),
            fault!(
                "image-operand-not-allowed",
                "{c} has `{bit}`, which is only for {purpose}"
            )
            .section("Image_Operands")
            .fix(format!("remove `{bit}`"))
        );
        match images {
            Images::Any => {}
            Images::Mipmapped => image
                .expect_dim(&Named(bit), MIPMAPPED)
                .and_then(|()| image.expect_single_sample(&Named(bit)))?,
            Images::Flat => image.refuse_dim(&Named(bit), &[Dim::Cube])?,
            Images::Multisampled => require!(
                image.ty.ms != 0,
                image.unfit(
                    &Named(bit),
                    format_args!("has one sample"),
                    "a multisampled image"
                )
            ),
        }
    }
    environment(c, access, mask)?;
    parameters(image, access)?;
    if access.action == ExplicitLod && !mask.contains(I::Lod) && !mask.contains(I::Grad) {
        c.warn(
            c.instruction,
            fault!(
                "missing-level-of-detail",
                "{c} has neither `Lod` nor `Grad`; it must have one of them"
            ),
        );
    }
    Ok(())
}

/// Whether another operand or a capability lets more instructions have `bit`.
fn is_added(c: Check<'_>, action: Action, mask: I, bit: I) -> bool {
    match (bit, action) {
        (I::MinLod, _) => mask.contains(I::Grad),
        (I::Bias | I::Lod, Gather) => {
            matches!(c.opcode, Opcode::ImageGather | Opcode::ImageSparseGather)
                && c.has(Capability::ImageGatherBiasLodAMD)
        }
        (I::Lod, Read | Write) => c.has(Capability::ImageReadWriteLodAMD),
        _ => false,
    }
}

fn environment(c: Check<'_>, access: Access<'_>, mask: I) -> Checked {
    let is_legalized =
        !c.options.before_hlsl_legalization && !c.options.allow_offset_texture_operand;
    require!(
        !(c.is_vulkan() && is_legalized && mask.contains(I::Offset) && access.action != Gather),
        fault!(
            "image-operand-not-allowed",
            "{c} has `Offset`, which in Vulkan is only for gathering"
        )
        .vuid("RuntimeSpirv-Offset-10213")
        .feature("maintenance8")
        .fix("use `ConstOffset` if the offset is a constant")
    );
    if c.is_opencl() {
        require!(
            // `cl_khr_mipmap_image_writes` adds a level of detail.
            access.action != Write || c.options.allow_device_capabilities && mask == I::Lod,
            fault!(
                "image-operand-not-allowed",
                "{c} has image operands; in OpenCL it takes none"
            )
        );
        require!(
            !(mask.contains(I::ConstOffset)
                && (access.action == Read || c.opcode == Opcode::ImageSampleExplicitLod)),
            fault!(
                "image-operand-not-allowed",
                "{c} has `ConstOffset`, which OpenCL does not allow"
            )
            .fix("add the offset to the coordinate")
        );
    }
    Ok(())
}

fn parameters(image: Image<'_>, access: Access<'_>) -> Checked {
    let (c, Some(all)) = (image.c, access.operands) else {
        return Ok(());
    };
    let typed = |bit, id, expected: Expected<'_>| {
        let found = c.type_of(id);
        require!(
            found.is(expected),
            fault!(
                "image-operand-type",
                "{} of {c} is {found}; it must be {expected}",
                Named(bit)
            )
            .operand(id)
            .section("Image_Operands")
        );
        Ok(())
    };
    let constant = |bit, id| {
        require!(
            c.model.is_constant(id),
            fault!(
                "not-constant",
                "{} of {c} is computed at run time; it must be a constant",
                Named(bit)
            )
            .operand(id)
            .section("Image_Operands")
        );
        Ok(())
    };
    let shared = |bit, scope| {
        require!(
            all.value.contains(I::NonPrivateTexel),
            fault!("private-texel", "{c} has `{bit}` without `NonPrivateTexel`")
                .fix("add `NonPrivateTexel`")
        );
        c.memory_scope(scope)
    };
    let (offset, four_offsets) = (
        with_count(INT32, image.plane()).into(),
        Expected::Array(INT32.components(2), Some(4)),
    );
    if let Some(parameter::Bias { id_ref }) = all.get() {
        typed(I::Bias, id_ref, FLOAT32.into())?;
    }
    if let Some(parameter::Lod { id_ref }) = all.get() {
        typed(
            I::Lod,
            id_ref,
            if matches!(access.action, ExplicitLod | Gather) {
                FLOAT32
            } else {
                INT32
            }
            .into(),
        )?;
    }
    if let Some(parameter::Grad { id_ref, id_ref_2 }) = all.get() {
        [id_ref, id_ref_2]
            .into_iter()
            .try_for_each(|it| typed(I::Grad, it, with_count(FLOAT32, image.plane()).into()))?;
    }
    if let Some(parameter::ConstOffset { id_ref }) = all.get() {
        typed(I::ConstOffset, id_ref, offset)?;
        constant(I::ConstOffset, id_ref)?;
    }
    if let Some(parameter::Offset { id_ref }) = all.get() {
        typed(I::Offset, id_ref, offset)?;
    }
    if let Some(parameter::ConstOffsets { id_ref }) = all.get() {
        typed(I::ConstOffsets, id_ref, four_offsets)?;
        constant(I::ConstOffsets, id_ref)?;
    }
    if let Some(parameter::Sample { id_ref }) = all.get() {
        typed(I::Sample, id_ref, INT32.into())?;
    }
    if let Some(parameter::MinLod { id_ref }) = all.get() {
        typed(I::MinLod, id_ref, FLOAT32.into())?;
    }
    if let Some(parameter::MakeTexelAvailable { id_scope }) = all.get() {
        shared(I::MakeTexelAvailable, id_scope)?;
    }
    if let Some(parameter::MakeTexelVisible { id_scope }) = all.get() {
        shared(I::MakeTexelVisible, id_scope)?;
    }
    if let Some(parameter::Offsets { id_ref }) = all.get() {
        c.warn_if_broken(typed(I::Offsets, id_ref, four_offsets));
    }
    Ok(())
}

/// Whether the texel's integers are taken as signed, against the result and the format.
fn signedness(image: Image<'_>, mask: I) -> Checked {
    let c = image.c;
    let extension = [
        (I::SignExtend, INT, ScalarKind::Signed),
        (I::ZeroExtend, UINT, ScalarKind::Unsigned),
    ];
    let mut extensions = extension.into_iter().filter(|it| mask.contains(it.0));
    if c.opcode != Opcode::ImageWrite && !is_sparse(c.opcode) {
        for (bit, component, _) in extensions.clone() {
            require!(
                c.result.is(component.or_vector()),
                c.wrong_result(format_args!(
                    "{}, because of `{bit}`",
                    component.or_vector()
                ))
            );
        }
    }
    let Some((stored, _)) = components_of(image.ty.image_format)
        .filter(|it| c.is_vulkan() && it.0 != ScalarKind::Float)
    else {
        return Ok(());
    };
    let taken = extensions
        .next()
        .map(|it| it.2)
        .or(c.ty(image.ty.sampled_type).component.map(|it| it.kind));
    let (found, mend) = if stored == ScalarKind::Signed {
        ("unsigned", I::SignExtend)
    } else {
        ("signed", I::ZeroExtend)
    };
    require!(
        taken.is_none_or(|it| it == stored),
        fault!(
            "texel-signedness",
            "{c} takes the texels of {} as {found}, and its format is `{}`",
            c.name(image.id),
            image.ty.image_format
        )
        .operand(image.id)
        .vuid("Image-04965")
        .fix(format!(
            "give the image a sampled type of the other sign, or access it with `{mend}`"
        ))
    );
    Ok(())
}
