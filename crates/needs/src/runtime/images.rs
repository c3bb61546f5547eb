//! Texel offsets, texels, and the sizes of the regions that are filtered or matched.

use spvlens_device::{Limit, UsageRule};
use spvlens_grammar::enumerants::{Dim, ImageFormat, StorageClass};
use spvlens_grammar::{Opcode, OperandName};
use spvlens_model::Constant;
use spvlens_module::op::{Op, image_operands};
use spvlens_module::{Id, Instruction};

use super::Pass;
use crate::rules::Rule;

/// The most parts that an offset has: four vectors for a gather.
const MAX_OFFSET_PARTS: usize = 4;

impl<'m> Pass<'m> {
    pub(super) fn image_operation(&mut self, instruction: Instruction<'m>) {
        let op = instruction.op();
        match op {
            Op::ImageWrite(it) => self.texel(it.image, it.texel),
            Op::ColorAttachmentReadEXT(_)
            | Op::DepthAttachmentReadEXT(_)
            | Op::StencilAttachmentReadEXT(_) => _ = self.note(UsageRule::TileImageSamples),
            Op::ImageSampleWeightedQCOM(it) => {
                self.processed_image(it.weights, true);
                self.tile_processing(it.texture);
            }
            Op::ImageBoxFilterQCOM(it) => {
                let height = self
                    .constants
                    .value(it.box_size)
                    .ok()
                    .and_then(|it| it.part(1)?.scalar());
                height.inspect(|it| {
                    self.take(
                        Limit::MaxBoxFilterBlockSizeHeight,
                        it.to_real().ceil() as i64,
                    )
                });
                self.tile_processing(it.texture);
            }
            _ => {}
        }
        if let Some(size) = instruction.id_operand(OperandName::BlockSize) {
            self.block_match(instruction, size);
        }
        let Some(operands) = op.image_operands() else {
            return;
        };
        let constant = operands
            .get::<image_operands::ConstOffset>()
            .map(|it| it.id_ref);
        let single = constant.or(operands.get::<image_operands::Offset>().map(|it| it.id_ref));
        let (limits, offsets) = match instruction.opcode() {
            Opcode::ImageGather
            | Opcode::ImageSparseGather
            | Opcode::ImageDrefGather
            | Opcode::ImageSparseDrefGather => {
                let four = operands
                    .get::<image_operands::ConstOffsets>()
                    .map(|it| it.id_ref);
                (
                    [Limit::MinTexelGatherOffset, Limit::MaxTexelGatherOffset],
                    single.or(four),
                )
            }
            Opcode::ImageRead | Opcode::ImageSparseRead | Opcode::ImageWrite => return,
            _ => ([Limit::MinTexelOffset, Limit::MaxTexelOffset], single),
        };
        let Some(offsets) = offsets.and_then(|it| self.constants.value(it).ok()) else {
            return;
        };
        for offset in parts(offsets).flat_map(parts).filter_map(Constant::scalar) {
            // An offset is signed, whatever its type says.
            match offset.to_integer() as i32 {
                0 => {}
                offset => self.take(limits[usize::from(offset > 0)], offset.into()),
            }
        }
    }

    fn texel(&mut self, image: Id, texel: Id) {
        let Some(format) = self.model.type_of(image).image().map(|it| it.image_format) else {
            return;
        };
        let (wanted, given) = (
            channels(format),
            self.constants.numbers(self.model.type_of(texel)),
        );
        if let Some(given) = given.map(|it| it.rows).filter(|&it| it < wanted) {
            self.violate(UsageRule::TexelComponents, &|| {
                format!("the texel has {given} of the {wanted} components of `{format}`")
            });
        }
    }

    fn block_match(&mut self, instruction: Instruction<'m>, size: Id) {
        use OperandName as N;
        self.note(UsageRule::BlockMatchSampler);
        let names = [
            N::Target,
            N::Reference,
            N::TargetSampledImage,
            N::ReferenceSampledImage,
        ];
        for image in names
            .into_iter()
            .filter_map(|it| instruction.id_operand(it))
        {
            self.processed_image(image, false);
            self.tile_processing(image);
        }
        let sides = self.constants.value(size).into_iter().flat_map(parts);
        for (side, limit) in sides.zip([
            Limit::MaxBlockMatchRegionWidth,
            Limit::MaxBlockMatchRegionHeight,
        ]) {
            side.integer().inspect(|&it| self.take(limit, it as i64));
        }
    }

    fn processed_image(&mut self, image: Id, is_arrayed: bool) {
        let is_fit = self.model.type_of(image).image().is_none_or(|it| {
            (it.dim, it.depth, it.arrayed != 0, it.ms) == (Dim::Dim2D, 0, is_arrayed, 0)
        });
        if !is_fit {
            let wanted = if is_arrayed {
                "an array of 2D images"
            } else {
                "a 2D image"
            };
            self.violate(UsageRule::ProcessedImage, &|| {
                format!("an operand is not {wanted} with single-sampled color texels")
            });
        }
    }

    fn tile_processing(&mut self, image: Id) {
        let model = self.model;
        let source = |id| model.definition(id).map(Instruction::op);
        let loaded = match source(image) {
            Some(Op::SampledImage(it)) => source(it.image),
            other => other,
        };
        let is_tile = matches!(loaded, Some(Op::Load(it)) if model.type_of(it.pointer).storage_class() == Some(StorageClass::TileAttachmentQCOM));
        self.apply_if(is_tile, Rule::TileImageProcessing);
    }
}

/// A scalar is its own only part.
pub(super) fn parts(value: Constant<'_>) -> impl Iterator<Item = Constant<'_>> {
    let own = value.scalar().map(|_| value);
    own.into_iter()
        .chain((0..MAX_OFFSET_PARTS).map_while(move |it| value.part(it)))
}

/// The components of a format, whose name has a letter for each: `Rg16f`, `R11fG11fB10f`, `Rgb10A2`.
fn channels(format: ImageFormat) -> u32 {
    let name = format.name().trim_end_matches("Snorm");
    name.matches(['R', 'g', 'G', 'b', 'B', 'a', 'A']).count() as u32
}
