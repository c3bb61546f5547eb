//! Vendors' instructions: Qualcomm's image processing, NVIDIA's footprints and AMD's fragment masks.

use spvlens_grammar::InstructionClass;
use spvlens_grammar::enumerants::Dim;

use super::Image;
use crate::prelude::*;

const TEXTURE: Decoration = Decoration::BlockMatchTextureQCOM;
const SAMPLER: Decoration = Decoration::BlockMatchSamplerQCOM;
const WEIGHTS: Decoration = Decoration::WeightTextureQCOM;

pub(super) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::ImageSampleWeightedQCOM(it) => loaded_from(c, it.weights, WEIGHTS)?,
        Op::ImageBlockMatchSSDQCOM(it) | Op::ImageBlockMatchSADQCOM(it) => {
            [it.target, it.reference]
                .into_iter()
                .try_for_each(|it| loaded_from(c, it, TEXTURE))?;
        }
        Op::ImageBlockMatchGatherSSDQCOM(it) | Op::ImageBlockMatchGatherSADQCOM(it) => {
            [it.target_sampled_image, it.reference_sampled_image]
                .into_iter()
                .try_for_each(|it| loaded_from(c, it, TEXTURE))?;
        }
        Op::ImageBlockMatchWindowSSDQCOM(it) | Op::ImageBlockMatchWindowSADQCOM(it) => {
            for id in [it.target_sampled_image, it.reference_sampled_image] {
                // A pair is reported where it is made, since either half may be at fault.
                let place = c
                    .model
                    .definition(id)
                    .map_or(c.instruction.index(), Instruction::index);
                [TEXTURE, SAMPLER]
                    .into_iter()
                    .try_for_each(|it| loaded_from(c, id, it))
                    .map_err(|it| it.at(place))?;
            }
        }
        Op::ImageBoxFilterQCOM(_) => {}
        _ if is_processing_declared(c) => ordinary_use(c)?,
        _ => {}
    }
    c.warn_if_broken(only_specified(c, op));
    Ok(())
}

fn is_processing_declared(c: Check<'_>) -> bool {
    c.opcode.class() == Some(InstructionClass::Image)
        && [
            Capability::TextureSampleWeightedQCOM,
            Capability::TextureBlockMatchQCOM,
            Capability::TextureBlockMatch2QCOM,
        ]
        .into_iter()
        .any(|it| c.has(it))
}

/// What defines the half of the sampled image `id` that `decoration` is for.
fn source<'m>(c: Check<'m>, id: Id, decoration: Decoration) -> Option<Instruction<'m>> {
    let model = c.context.model;
    match model.definition(id)?.as_sampled_image() {
        Some(pair) => model.definition(if decoration == SAMPLER {
            pair.sampler
        } else {
            pair.image
        }),
        None => model.definition(id),
    }
}

fn loaded_from(c: Check<'_>, id: Id, decoration: Decoration) -> Checked {
    let Some(source) = source(c, id, decoration) else {
        return Ok(());
    };
    require!(
        source.as_load().is_some_and(|it| c.model.is_decorated(it.pointer, decoration)),
        fault!("processing-undecorated", "{c} takes {}, which must be loaded straight from a variable that is decorated `{decoration}`", c.name(id))
            .at(source.index())
            .related(c.instruction.index(), "the use")
    );
    Ok(())
}

fn ordinary_use(c: Check<'_>) -> Checked {
    let Some((id, _)) = crate::operands::operands(c.instruction).next() else {
        return Ok(());
    };
    let is_reserved = |&decoration: &Decoration| {
        source(c, id, decoration)
            .and_then(Instruction::as_load)
            .is_some_and(|it| c.model.is_decorated(it.pointer, decoration))
    };
    match [WEIGHTS, TEXTURE, SAMPLER].into_iter().find(is_reserved) {
        Some(decoration) => Err(fault!(
            "processing-only",
            "{c} takes {}, which is decorated `{decoration}` and so is only for image processing",
            c.name(id)
        )
        .operand(id)),
        None => Ok(()),
    }
}

/// The types of these instructions, which spirv-val does not check.
fn only_specified(c: Check<'_>, op: &Op<'_>) -> Checked {
    let (sampled, texel, place) = (
        Opcode::TypeSampledImage,
        NUMBER.or_vector(),
        INT.components(2),
    );
    match op {
        Op::ImageSampleWeightedQCOM(it) => {
            expect!(c, it, result: texel, texture: sampled, coordinates: FLOAT.vector(), weights: sampled)
        }
        Op::ImageBoxFilterQCOM(it) => {
            expect!(c, it, result: texel, texture: sampled, coordinates: FLOAT.vector(), box_size: FLOAT.vector())
        }
        Op::ImageBlockMatchSSDQCOM(it) | Op::ImageBlockMatchSADQCOM(it) => {
            expect!(c, it, result: texel, target_coordinates: place, reference_coordinates: place, block_size: place);
        }
        Op::ImageBlockMatchWindowSSDQCOM(it)
        | Op::ImageBlockMatchWindowSADQCOM(it)
        | Op::ImageBlockMatchGatherSSDQCOM(it)
        | Op::ImageBlockMatchGatherSADQCOM(it) => {
            expect!(c, it, result: texel, target_coordinates: place, reference_coordinates: place, block_size: place);
        }
        Op::ImageSampleFootprintNV(it) => {
            require!(
                c.result.member_count() == 6,
                c.wrong_result("a struct of six members")
            );
            Image::sampled(c, it.sampled_image)?.expect_dim(&c, &[Dim::Dim2D, Dim::Dim3D])?;
            expect!(c, it, coordinate: FLOAT.vector(), granularity: INT, coarse: BOOL);
        }
        Op::FragmentMaskFetchAMD(it) => expect!(c, it, result: INT32, coordinate: INT.vector()),
        Op::FragmentFetchAMD(it) => {
            expect!(c, it, result: NUMBER.components(4), coordinate: INT.vector(), fragment_index: INT)
        }
        _ => {}
    }
    Ok(())
}
