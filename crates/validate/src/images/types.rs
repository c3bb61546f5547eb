//! `OpTypeImage` and `OpTypeSampledImage`.

use std::fmt::Display;

use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::{Dim, ImageFormat};
use spvlens_module::op::{TypeImage, TypeSampledImage};

use crate::prelude::*;

/// The kind and the width of what a format's components are read as.
pub(super) fn components_of(format: ImageFormat) -> Option<(ScalarKind, u32)> {
    let kind = match format.name() {
        "" | "Unknown" => return None,
        name if name.ends_with("ui") => ScalarKind::Unsigned,
        name if name.ends_with('i') => ScalarKind::Signed,
        _ => ScalarKind::Float,
    };
    Some((
        kind,
        if matches!(format, ImageFormat::R64i | ImageFormat::R64ui) {
            64
        } else {
            32
        },
    ))
}

#[cold]
fn wrong(operand: &str, found: impl Display, context: &str, expected: &str) -> Fault {
    fault!(
        "image-type",
        "the `{operand}` of an image is `{found}`; {context}it must be {expected}"
    )
}

pub(super) fn image(c: Check<'_>, it: &TypeImage) -> Checked {
    sampled_type(c, it)?;
    require!(it.depth <= 2, wrong("Depth", it.depth, "", "0, 1 or 2"));
    require!(it.arrayed <= 1, wrong("Arrayed", it.arrayed, "", "0 or 1"));
    require!(it.ms <= 1, wrong("MS", it.ms, "", "0 or 1"));
    require!(
        it.sampled <= 2,
        wrong("Sampled", it.sampled, "", "0, 1 or 2")
    );
    if matches!(it.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        let (context, vuid) = if it.dim == Dim::SubpassData {
            ("for `SubpassData` ", "OpTypeImage-06214")
        } else {
            ("for `TileImageDataEXT` ", "")
        };
        require!(
            it.sampled == 2,
            wrong("Sampled", it.sampled, context, "2").vuid(vuid)
        );
        require!(
            it.image_format == ImageFormat::Unknown,
            wrong("Image Format", it.image_format, context, "`Unknown`")
        );
        require!(
            it.arrayed == 0 || (it.dim == Dim::SubpassData && !c.is_vulkan()),
            wrong("Arrayed", it.arrayed, context, "0").vuid(vuid)
        );
        if it.dim == Dim::TileImageDataEXT {
            require!(it.depth == 0, wrong("Depth", it.depth, context, "0"));
            require!(
                !c.ty(it.sampled_type).is(Opcode::TypeVoid),
                wrong("Sampled Type", "void", context, "a number").operand(it.sampled_type)
            );
        }
    }
    if c.is_opencl() {
        let context = "in OpenCL ";
        require!(
            it.arrayed == 0 || matches!(it.dim, Dim::Dim1D | Dim::Dim2D),
            wrong("Dim", it.dim, "for an array in OpenCL ", "`1D` or `2D`")
        );
        // `cl_khr_gl_msaa_sharing` adds these.
        let is_added = c.options.allow_device_capabilities && it.dim == Dim::Dim2D;
        require!(it.ms == 0 || is_added, wrong("MS", it.ms, context, "0"));
        require!(it.sampled == 0, wrong("Sampled", it.sampled, context, "0"));
        require!(
            it.access_qualifier.is_some(),
            wrong(
                "Access Qualifier",
                "missing",
                context,
                "`ReadOnly`, `WriteOnly` or `ReadWrite`"
            )
        );
    }
    if c.is_vulkan() {
        require!(
            it.sampled != 0,
            wrong(
                "Sampled",
                0,
                "in Vulkan ",
                "1 for a sampled image, or 2 for a storage image"
            )
            .vuid("OpTypeImage-04657")
        );
        require!(
            it.dim != Dim::Rect,
            wrong(
                "Dim",
                it.dim,
                "in Vulkan ",
                "a different dimension, such as `2D`"
            )
            .vuid("OpTypeImage-09638")
        );
        if let Some((kind, width)) = components_of(it.image_format) {
            let (found, expected) = (
                c.ty(it.sampled_type),
                if kind == ScalarKind::Float {
                    FLOAT
                } else {
                    INT
                }
                .bits(width),
            );
            require!(
                found.is(expected),
                fault!(
                    "image-format-type",
                    "an image of the format `{}` has a sampled type of {found}; it must be {expected}",
                    it.image_format
                )
                .operand(it.sampled_type)
                .vuid("Image-04965")
            );
        }
    }
    Ok(())
}

fn sampled_type(c: Check<'_>, it: &TypeImage) -> Checked {
    let ty = c.ty(it.sampled_type);
    let (holds, expected) = match () {
        () if c.is_vulkan() => (
            ty.is(FLOAT32) || ty.is(INT32.or_bits(64)),
            "in Vulkan it must be a 32-bit float, or a 32- or 64-bit integer",
        ),
        () if c.is_opencl() => (ty.is(Opcode::TypeVoid), "in OpenCL it must be `void`"),
        () => (
            ty.is(NUMBER) || ty.is(Opcode::TypeVoid),
            "it must be an integer, a float or `void`",
        ),
    };
    require!(
        holds,
        fault!(
            "image-sampled-type",
            "the sampled type of an image is {ty}; {expected}"
        )
        .operand(it.sampled_type)
        .vuid("OpTypeImage-04656")
    );
    Ok(())
}

pub(super) fn sampled_image(c: Check<'_>, it: &TypeSampledImage) -> Checked {
    let Op::TypeImage(image) = c
        .expect_definition(it.image_type, "image_type", &[Opcode::TypeImage])?
        .op()
    else {
        return Ok(());
    };
    let unfit = |reason: &str| {
        fault!(
            "sampled-image-type",
            "{} cannot have a sampler: {reason}",
            c.ty(it.image_type)
        )
        .operand(it.image_type)
    };
    require!(
        image.sampled < 2,
        unfit("its `Sampled` is 2, where 0 or 1 is needed").vuid("OpTypeImage-04657")
    );
    require!(
        image.dim != Dim::Buffer || !c.is_at_least(6),
        unfit("from SPIR-V 1.6 on a `Buffer` is only fetched from")
    );
    Ok(())
}
