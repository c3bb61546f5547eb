//! Images and samplers: their types, and every instruction that takes one.

mod access;
mod operands;
mod processing;
mod queries;
pub(crate) mod tiles;
mod types;

use spvlens_grammar::enumerants::{Dim, ImageFormat};
use spvlens_module::op::TypeImage;

use crate::prelude::*;

/// The dimensionalities that have levels of detail.
const MIPMAPPED: &[Dim] = &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::TypeImage(it) => return types::image(c, it),
        Op::TypeSampledImage(it) => return types::sampled_image(c, it),
        Op::SampledImage(it) => return sampled_image(c, it),
        Op::Image(it) => {
            expect!(c, it, result: Opcode::TypeImage);
            let image = Image::sampled(c, it.sampled_image)?;
            c.expect_result(c.ty(image.ty.result).as_type_of("the image in the operand"))?;
        }
        Op::ImageTexelPointer(it) => {
            return texel_pointer(c, None, it.image, it.coordinate, it.sample);
        }
        Op::UntypedImageTexelPointerEXT(it) => {
            return texel_pointer(c, Some(it.image_type), it.image, it.coordinate, it.sample);
        }
        Op::ImageSparseTexelsResident(it) => expect!(c, it, result: BOOL, resident_code: INT),
        _ if !is_about_images(c.opcode) => return Ok(()),
        _ => {
            access::check(c, op)?;
            queries::check(c, op)?;
        }
    }
    processing::check(c, op)
}

/// A quick test that lets through all instructions of this family, and a few others.
fn is_about_images(opcode: Opcode) -> bool {
    (Opcode::SampledImage..=Opcode::ImageQuerySamples).contains(&opcode)
        || opcode >= Opcode::ImageSparseSampleImplicitLod
}

/// An operand that is an image, with or without a sampler.
#[derive(Clone, Copy)]
struct Image<'m> {
    c: Check<'m>,
    id: Id,
    ty: TypeImage,
}

impl<'m> Image<'m> {
    fn plain(c: Check<'m>, id: Id) -> Checked<Self> {
        match c.type_of(id).op() {
            Op::TypeImage(ty) => Ok(Self { c, id, ty }),
            Op::TypeSampledImage(_) => Err(c
                .wrong_operand(id, "image", "an image without a sampler")
                .fix("take the image out of it with `OpImage`")),
            _ => Err(c.wrong_operand(id, "image", "an image")),
        }
    }

    fn sampled(c: Check<'m>, id: Id) -> Checked<Self> {
        let found = c.type_of(id);
        match found.model_type.image() {
            Some(ty) if found.is(Opcode::TypeSampledImage) => Ok(Self { c, id, ty }),
            Some(_) => Err(c
                .wrong_operand(id, "sampled_image", "an image with a sampler")
                .fix("combine it with a sampler using `OpSampledImage`")),
            None => Err(c.wrong_operand(id, "sampled_image", "an image with a sampler")),
        }
    }

    /// The coordinates within one layer.
    fn plane(self) -> u32 {
        match self.ty.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// The same where a cube is addressed by texel, and so is flat.
    fn extent(self) -> u32 {
        if self.ty.dim == Dim::Cube {
            2
        } else {
            self.plane()
        }
    }

    /// The fault of an image whose type has `found`, where `subject` takes only what is `expected`.
    #[cold]
    fn unfit(
        self,
        subject: &dyn std::fmt::Display,
        found: std::fmt::Arguments<'_>,
        expected: impl std::fmt::Display,
    ) -> Fault {
        let fault = fault!(
            "unfit-image",
            "the image {} {found}; {subject} takes {expected}",
            self.c.name(self.id)
        )
        .operand(self.id);
        self.c
            .model
            .definition(self.ty.result)
            .into_iter()
            .fold(fault, |fault, it| fault.related(it.index(), "its type"))
    }

    fn expect_dim(self, subject: &dyn std::fmt::Display, allowed: &[Dim]) -> Checked {
        require!(
            allowed.contains(&self.ty.dim),
            self.unfit(
                subject,
                format_args!("is `{}`", self.ty.dim),
                any_of(allowed)
            )
        );
        Ok(())
    }

    fn refuse_dim(self, subject: &dyn std::fmt::Display, refused: &[Dim]) -> Checked {
        require!(
            !refused.contains(&self.ty.dim),
            self.unfit(
                subject,
                format_args!("is `{}`", self.ty.dim),
                "no such image"
            )
        );
        Ok(())
    }

    fn expect_single_sample(self, subject: &dyn std::fmt::Display) -> Checked {
        require!(
            self.ty.ms == 0,
            self.unfit(
                subject,
                format_args!("is multisampled"),
                "an image with one sample"
            )
        );
        Ok(())
    }

    /// Of the operand `Sampled` of its type.
    fn expect_sampled(self, allowed: &[u32]) -> Checked {
        require!(
            allowed.contains(&self.ty.sampled),
            self.unfit(
                &self.c,
                format_args!("has {} as `Sampled`", self.ty.sampled),
                any_of(allowed)
            )
        );
        Ok(())
    }
}

/// A scalar, or a vector of `count`.
fn with_count(component: Numeric, count: u32) -> Numeric {
    if count == 1 {
        component
    } else {
        component.components(count)
    }
}

fn sampled_image(c: Check<'_>, it: &op::SampledImage) -> Checked {
    expect!(c, it, result: Opcode::TypeSampledImage);
    let image = Image::plain(c, it.image)?;
    if let Some(wanted) = c.result.model_type.image() {
        let facts = |it: TypeImage| {
            (
                it.sampled_type,
                it.dim,
                it.arrayed,
                it.ms,
                it.sampled,
                it.image_format,
                it.access_qualifier,
            )
        };
        require!(
            facts(wanted) == facts(image.ty),
            c.wrong_operand(
                it.image,
                "image",
                format_args!(
                    "{}, like the image in the result, apart from its `Depth` operand",
                    c.ty(wanted.result)
                )
            )
        );
    }
    image
        .expect_sampled(if c.is_vulkan() { &[1] } else { &[0, 1] })
        .map_err(|it| it.vuid("OpTypeImage-06671"))?;
    image.refuse_dim(&c, &[Dim::SubpassData])?;
    expect!(c, it, sampler: Opcode::TypeSampler);
    let block = c.block_number(c.instruction);
    for user in c
        .model
        .uses(it.result)
        .filter(|it| !c.model.is_global(it.index()) && !c.is_faulty(it.index()))
    {
        let (name, user_name) = (
            || c.name(it.result),
            crate::check::opcode_name(user.opcode()),
        );
        require!(
            c.block_number(user) == block,
            fault!("sampled-image-other-block", "{} is used in another block; a sampled image must be created in the block that uses it", name())
                .related(user.index(), "the use")
                .fix("repeat the `OpSampledImage` in that block")
        );
        require!(
            takes_sampled_image(c, user) || user.opcode() == Opcode::Phi && c.options.before_hlsl_legalization,
            fault!("sampled-image-use", "{} is passed to `{user_name}`; the result of {c} can only be sampled, copied or taken apart", name()).related(user.index(), "the use")
        );
    }
    Ok(())
}

fn takes_sampled_image(c: Check<'_>, user: Instruction<'_>) -> bool {
    use spvlens_grammar::OperandName as N;
    let takes = |it: &spvlens_grammar::Operand| {
        [
            N::SampledImage,
            N::Texture,
            N::Target,
            N::TargetSampledImage,
        ]
        .into_iter()
        .any(|name| it.is(name))
    };
    match user.opcode() {
        Opcode::CopyObject | Opcode::SampledImage => true,
        Opcode::Store => c.has(Capability::BindlessTextureNV),
        opcode => {
            opcode.class() == Some(spvlens_grammar::InstructionClass::Image)
                && opcode
                    .entry()
                    .is_some_and(|it| it.operands().iter().any(takes))
        }
    }
}

fn texel_pointer(
    c: Check<'_>,
    image_type: Option<Id>,
    pointer: Id,
    coordinate: Id,
    sample: Id,
) -> Checked {
    use ImageFormat as F;
    require!(
        c.result.storage_class() == Some(StorageClass::Image),
        c.wrong_result("a pointer into `Image`")
    );
    let pointee = c.expect_pointer(pointer, "image", &[])?.pointee();
    let Some(Op::TypeImage(ty)) = image_type.map(|it| c.ty(it)).or(pointee).map(Ty::op) else {
        return Err(match image_type {
            Some(id) => c
                .expect_definition(id, "image_type", &[Opcode::TypeImage])
                .err()
                .unwrap_or_else(|| c.wrong_result("a pointer to a texel")),
            None => c.wrong_operand(pointer, "image", "a pointer to an image"),
        });
    };
    let (image, sampled_type) = (Image { c, id: pointer, ty }, c.ty(ty.sampled_type));
    // SPV_NV_shader_atomic_fp16_vector has atomics on a whole texel of halves.
    let halves = match ty.image_format {
        F::Rg16f if c.has(Capability::AtomicFloat16VectorNV) => Some(2),
        F::Rgba16f if c.has(Capability::AtomicFloat16VectorNV) => Some(4),
        _ => None,
    };
    let is_halves = c
        .result
        .pointee()
        .zip(halves)
        .is_some_and(|(texel, count)| {
            texel.is(FLOAT.bits(16).components(count)) && sampled_type.is(FLOAT)
        });
    require!(
        is_halves || c.result.pointee().is_none_or(|it| it == sampled_type),
        c.wrong_result(format_args!(
            "a pointer to {sampled_type}, which the image holds"
        ))
    );
    image.refuse_dim(&c, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
    if ty.arrayed != 0 {
        image.expect_dim(&c, &[Dim::Dim1D, Dim::Dim2D, Dim::Cube])?;
    }
    let count = if ty.dim == Dim::Cube {
        3
    } else {
        image.plane() + u32::from(ty.arrayed != 0)
    };
    c.expect_operand(coordinate, "coordinate", with_count(INT32, count).into())?;
    c.expect_operand(sample, "sample", INT.into())?;
    require!(
        ty.ms != 0 || c.integer(sample) == Some(0),
        fault!(
            "texel-sample",
            "{} is not the constant 0, and the image has only that sample",
            c.operand_name(sample, "sample")
        )
        .named_operand(sample, "sample")
    );
    let formats = [F::R32f, F::R32i, F::R32ui, F::R64i, F::R64ui];
    require!(
        !c.is_vulkan() || is_halves || formats.contains(&ty.image_format),
        image
            .unfit(
                &c,
                format_args!("has the format `{}`", ty.image_format),
                any_of(formats)
            )
            .vuid(if image_type.is_some() {
                "OpUntypedImageTexelPointerEXT-11416"
            } else {
                "OpImageTexelPointer-04658"
            })
    );
    Ok(())
}
