//! Sampling, gathering, fetching, reading and writing texels.

use spvlens_grammar::enumerants::{Dim, GatherModes, ImageOperands};
use spvlens_module::Parameterized;

use super::{Image, operands};
use crate::prelude::*;

/// What an instruction does with its image.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

/// What the instructions of this file have in common.
#[derive(Clone, Copy)]
pub(super) struct Access<'m> {
    pub(super) action: Action,
    pub(super) operands: Option<Parameterized<'m, ImageOperands>>,
    image: Id,
    coordinate: Id,
    /// The depth to compare with.
    dref: Option<Id>,
}

pub(super) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    use Action::{ExplicitLod, Fetch, Gather, ImplicitLod, Read, Write};
    let access = |action, image, coordinate, dref, operands| Access {
        action,
        operands,
        image,
        coordinate,
        dref,
    };
    match *op {
        Op::ImageSampleImplicitLod(it)
        | Op::ImageSampleProjImplicitLod(it)
        | Op::ImageSparseSampleImplicitLod(it) => sample(
            c,
            access(
                ImplicitLod,
                it.sampled_image,
                it.coordinate,
                None,
                it.image_operands,
            ),
        ),
        Op::ImageSampleExplicitLod(it)
        | Op::ImageSampleProjExplicitLod(it)
        | Op::ImageSparseSampleExplicitLod(it) => sample(
            c,
            access(
                ExplicitLod,
                it.sampled_image,
                it.coordinate,
                None,
                Some(it.image_operands),
            ),
        ),
        Op::ImageSampleDrefImplicitLod(it)
        | Op::ImageSampleProjDrefImplicitLod(it)
        | Op::ImageSparseSampleDrefImplicitLod(it) => sample(
            c,
            access(
                ImplicitLod,
                it.sampled_image,
                it.coordinate,
                Some(it.dref),
                it.image_operands,
            ),
        ),
        Op::ImageSampleDrefExplicitLod(it)
        | Op::ImageSampleProjDrefExplicitLod(it)
        | Op::ImageSparseSampleDrefExplicitLod(it) => sample(
            c,
            access(
                ExplicitLod,
                it.sampled_image,
                it.coordinate,
                Some(it.dref),
                Some(it.image_operands),
            ),
        ),
        Op::ImageGather(it) | Op::ImageSparseGather(it) => {
            gather(
                c,
                access(
                    Gather,
                    it.sampled_image,
                    it.coordinate,
                    None,
                    it.image_operands,
                ),
            )?;
            component(c, it.component)
        }
        Op::ImageGatherQCOM(it) => {
            gather(
                c,
                access(
                    Gather,
                    it.sampled_image,
                    it.coordinate,
                    None,
                    it.image_operands,
                ),
            )?;
            component(c, it.component)?;
            gather_mode(c, it.mode)
        }
        Op::ImageDrefGather(it) | Op::ImageSparseDrefGather(it) => gather(
            c,
            access(
                Gather,
                it.sampled_image,
                it.coordinate,
                Some(it.dref),
                it.image_operands,
            ),
        ),
        Op::ImageFetch(it) | Op::ImageSparseFetch(it) => fetch(
            c,
            access(Fetch, it.image, it.coordinate, None, it.image_operands),
        ),
        Op::ImageRead(it) | Op::ImageSparseRead(it) => read(
            c,
            access(Read, it.image, it.coordinate, None, it.image_operands),
        ),
        Op::ImageWrite(it) => write(
            c,
            access(Write, it.image, it.coordinate, None, it.image_operands),
            it.texel,
        ),
        Op::ColorAttachmentReadEXT(it) => {
            expect!(c, it, result: NUMBER.or_vector(), sample: INT32);
            let image = Image::plain(c, it.attachment)?;
            image.expect_dim(&c, &[Dim::TileImageDataEXT])?;
            made_of_sampled_type(image, c.result)?;
            c.only_in(&[ExecutionModel::Fragment], "")
        }
        Op::DepthAttachmentReadEXT(it) | Op::StencilAttachmentReadEXT(it) => {
            expect!(c, it, result: if c.opcode == Opcode::DepthAttachmentReadEXT { FLOAT32 } else { INT32 }, sample: INT32);
            c.only_in(&[ExecutionModel::Fragment], "")
        }
        _ => Ok(()),
    }
}

pub(super) fn is_sparse(opcode: Opcode) -> bool {
    (Opcode::ImageSparseSampleImplicitLod..=Opcode::ImageSparseDrefGather).contains(&opcode)
        || opcode == Opcode::ImageSparseRead
}

/// The type of the texel that the instruction gives. A sparse one gives it after a code for its residency.
fn texel(c: Check<'_>, expected: Numeric) -> Checked<Ty<'_>> {
    if !is_sparse(c.opcode) {
        return c.expect_result(expected.into()).and(Ok(c.result));
    }
    let has_code = c.result.member_count() == 2 && c.result.member(0).is_some_and(|it| it.is(INT));
    let texel = c.result.member(1).filter(|it| has_code && it.is(expected));
    texel.ok_or_else(|| c.wrong_result(format_args!("a struct of an integer and then {expected}")))
}

fn made_of_sampled_type(image: Image<'_>, texel: Ty<'_>) -> Checked {
    require!(
        image.c.ty(image.ty.sampled_type).is(Opcode::TypeVoid)
            || texel.scalar().id() == image.ty.sampled_type,
        other_texel(image, texel)
    );
    Ok(())
}

#[cold]
fn other_texel(Image { c, id, ty }: Image<'_>, texel: Ty<'_>) -> Fault {
    fault!(
        "texel-type",
        "the texel of {c} is {texel}; the components of the image {} are {}",
        c.name(id),
        c.ty(ty.sampled_type)
    )
    .operand(id)
}

/// The result and the reference of an access that may compare depths.
fn compared(image: Image<'_>, texel: Ty<'_>, dref: Option<Id>) -> Checked {
    let (c, Some(dref)) = (image.c, dref) else {
        return made_of_sampled_type(image, texel);
    };
    require!(
        texel.scalar().id() == image.ty.sampled_type,
        other_texel(image, texel)
    );
    c.expect_operand(dref, "dref", FLOAT32.into())?;
    if c.is_vulkan() {
        image
            .refuse_dim(&c, &[Dim::Dim3D])
            .map_err(|it| it.vuid("OpImage-04777"))?;
    }
    Ok(())
}

pub(super) fn coordinate(c: Check<'_>, id: Id, component: Numeric, count: u32) -> Checked {
    c.expect_operand(id, "coordinate", component.or_vector().into())?;
    let found = c.type_of(id);
    require!(
        found.count().is_none_or(|it| it >= count),
        fault!(
            "short-coordinate",
            "{} is {found}; this image needs {count} components",
            c.operand_name(id, "coordinate")
        )
        .named_operand(id, "coordinate")
    );
    Ok(())
}

fn sample(c: Check<'_>, access: Access<'_>) -> Checked {
    use Opcode as O;
    let texel = texel(
        c,
        if access.dref.is_some() {
            NUMBER
        } else {
            NUMBER.components(4)
        },
    )?;
    let image = Image::sampled(c, access.image)?;
    let is_projective =
        (O::ImageSampleProjImplicitLod..=O::ImageSampleProjDrefExplicitLod).contains(&c.opcode);
    if is_projective {
        image.expect_dim(&c, &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Rect])?;
        require!(
            image.ty.arrayed == 0,
            image.unfit(&c, format_args!("has layers"), "only images without them")
        );
    }
    image.expect_single_sample(&c)?;
    compared(image, texel, access.dref)?;
    let component = if matches!(
        c.opcode,
        O::ImageSampleExplicitLod | O::ImageSparseSampleExplicitLod
    ) {
        NUMBER.bits(32)
    } else {
        FLOAT32
    };
    coordinate(
        c,
        access.coordinate,
        component,
        image.plane() + image.ty.arrayed.min(1) + u32::from(is_projective),
    )?;
    operands::check(image, access)?;
    if access.action == Action::ImplicitLod {
        c.needs_derivatives()
    } else {
        Ok(())
    }
}

fn gather(c: Check<'_>, access: Access<'_>) -> Checked {
    let texel = texel(c, NUMBER.components(4))?;
    let image = Image::sampled(c, access.image)?;
    image.expect_single_sample(&c)?;
    image
        .expect_dim(&c, &[Dim::Dim2D, Dim::Cube, Dim::Rect])
        .map_err(|it| it.vuid("OpImage-04777"))?;
    compared(image, texel, access.dref)?;
    coordinate(
        c,
        access.coordinate,
        FLOAT32,
        image.plane() + image.ty.arrayed.min(1),
    )?;
    operands::check(image, access)
}

fn component(c: Check<'_>, id: Id) -> Checked {
    c.expect_operand(id, "component", INT32.into())?;
    if c.is_vulkan() {
        c.expect_constant(id, "component")
            .map_err(|it| it.vuid("OpImageGather-04664"))
    } else {
        Ok(())
    }
}

fn gather_mode(c: Check<'_>, id: Id) -> Checked {
    c.expect_operand(id, "mode", INT32.into())?;
    match c.model.integer(id).map(GatherModes) {
        None => Ok(()),
        Some(GatherModes::Gather4x1QCOM) => c.needs(
            Capability::ImageGatherLinearQCOM,
            "gathers four texels of a row",
        ),
        Some(mode) if mode.entry().is_some() => c.needs(
            Capability::ImageGatherExtendedModesQCOM,
            "gathers in an extended mode",
        ),
        Some(mode) => Err(fault!(
            "gather-mode",
            "{} is {mode}; it must be 0 to 3",
            c.operand_name(id, "mode")
        )
        .named_operand(id, "mode")),
    }
}

fn fetch(c: Check<'_>, access: Access<'_>) -> Checked {
    let texel = texel(c, NUMBER.components(4))?;
    let image = Image::plain(c, access.image)?;
    made_of_sampled_type(image, texel)?;
    image.refuse_dim(&c, &[Dim::Cube])?;
    image.expect_sampled(&[1])?;
    coordinate(
        c,
        access.coordinate,
        INT32,
        image.plane() + image.ty.arrayed.min(1),
    )?;
    operands::check(image, access)
}

/// The image and the coordinate of an access without a sampler. The third coordinate of a cube holds both face and layer.
fn storage(image: Image<'_>, access: Access<'_>) -> Checked {
    image.expect_sampled(&[0, 2])?;
    let count = if image.ty.dim == Dim::Cube {
        3
    } else {
        image.plane() + image.ty.arrayed.min(1)
    };
    coordinate(image.c, access.coordinate, NUMBER.bits(32), count)?;
    operands::check(image, access)
}

fn read(c: Check<'_>, access: Access<'_>) -> Checked {
    let mut texel = texel(c, NUMBER.or_vector())?;
    if c.is_vulkan() {
        texel = self::texel(c, NUMBER.components(4)).map_err(|it| it.vuid("Result-04780"))?;
    }
    let image = Image::plain(c, access.image)?;
    if c.is_opencl() {
        self::texel(
            c,
            if image.ty.depth == 0 {
                NUMBER.components(4)
            } else {
                FLOAT
            },
        )?;
    }
    image.refuse_dim(
        &c,
        if is_sparse(c.opcode) {
            &[Dim::SubpassData, Dim::TileImageDataEXT]
        } else {
            &[Dim::TileImageDataEXT]
        },
    )?;
    made_of_sampled_type(image, texel)?;
    storage(image, access)?;
    if image.ty.dim == Dim::SubpassData {
        c.only_in_for(
            &"an image of `SubpassData`",
            &[ExecutionModel::Fragment],
            "",
        )?;
        require!(
            is_zero(c, access.coordinate),
            fault!("subpass-coordinate", "{} is not the constant (0, 0); a fragment reads only its own position in an attachment", c.operand_name(access.coordinate, "coordinate"))
                .operand(access.coordinate)
                .vuid("SubpassData-04660")
        );
    }
    Ok(())
}

fn is_zero(c: Check<'_>, id: Id) -> bool {
    match c.model.definition(id).map(Instruction::op) {
        Some(Op::ConstantNull(_)) => true,
        Some(Op::ConstantComposite(it)) => it
            .constituents
            .iter()
            .take(2)
            .all(|it| c.integer(it) == Some(0)),
        _ => false,
    }
}

fn write(c: Check<'_>, access: Access<'_>, texel: Id) -> Checked {
    let image = Image::plain(c, access.image)?;
    image.refuse_dim(&c, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
    c.expect_operand(texel, "texel", NUMBER.or_vector().into())?;
    made_of_sampled_type(image, c.type_of(texel))?;
    storage(image, access)
}
