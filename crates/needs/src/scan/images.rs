//! Images: their dimensions, formats and operands.

use spvlens_grammar::enumerants::{AccessQualifier, Dim, ImageFormat, ImageOperands};
use spvlens_grammar::{InstructionClass, Kind};
use spvlens_model::TypeKind;
use spvlens_module::op::{Op, TypeImage, image_operands};
use spvlens_module::{Id, Instruction, Value};

use super::Scan;
use crate::rules::{Access, ImageDim, Level, Rule};

/// The values of an image type's `Sampled` operand.
const KNOWN_AT_RUN_TIME: u32 = 0;
const WITH_SAMPLER: u32 = 1;
const WITHOUT_SAMPLER: u32 = 2;

impl Scan<'_> {
    pub(super) fn images(
        &mut self,
        instruction: Instruction<'_>,
        op: &Op<'_>,
        class: Option<InstructionClass>,
    ) {
        match op {
            Op::TypeImage(image) => self.image_type(image),
            Op::ImageQuerySizeLod(_) => self.apply_if(
                self.is_kernel && !self.has_zero_lod(op),
                Rule::KernelLodRead,
            ),
            Op::TypeSampler(_) => self.apply_if(self.is_kernel, Rule::KernelImage),
            Op::ImageRead(it) | Op::ImageSparseRead(it) => {
                self.image_access(it.image, Access::Read)
            }
            Op::ImageWrite(it) => self.image_access(it.image, Access::Write),
            _ => {}
        }
        if class == Some(InstructionClass::Image) {
            instruction.for_each_operand(|operand| {
                if let Value::Mask(Kind::ImageOperands, mask) = operand.value {
                    self.image_operands(op, ImageOperands(mask));
                }
            });
        }
    }

    fn image_type(&mut self, image: &TypeImage) {
        let texel = self.model.type_named(image.sampled_type).number();
        self.apply_if(
            texel.is_some_and(|it| it.is_integer() && it.width == 64),
            Rule::Int64Texels,
        );
        if self.is_kernel {
            self.apply(Rule::KernelImage);
            self.apply_if(
                image.access_qualifier == Some(AccessQualifier::ReadWrite),
                Rule::KernelReadWriteImage,
            );
        }
        let level = Level::Warning.only_if(image.sampled != KNOWN_AT_RUN_TIME, Level::Justifies);
        if image.sampled != WITHOUT_SAMPLER && is_cube_array(image) {
            self.apply_at_most(Rule::SampledCubeArray, level);
        }
        if image.sampled != WITH_SAMPLER {
            self.storage_image(image, level);
            if image.ms != 0 {
                let is_storage = image.sampled == WITHOUT_SAMPLER && !is_attachment(image);
                self.apply_at_most(
                    Rule::StorageMultisample,
                    Level::Error.only_if(is_storage, Level::MaybeUsed),
                );
            }
        }
    }

    /// The specification asks for these where the type is declared, and spirv-val where it is accessed.
    fn storage_image(&mut self, image: &TypeImage, level: Level) {
        match image.dim {
            Dim::Dim1D => self.apply_at_most(Rule::StorageImage(ImageDim::Dim1D), level),
            Dim::Rect => self.apply_at_most(Rule::StorageImage(ImageDim::DimRect), level),
            Dim::Buffer => self.apply_at_most(Rule::StorageImage(ImageDim::DimBuffer), level),
            _ if is_cube_array(image) => self.apply_at_most(Rule::StorageCubeArray, level),
            _ => {}
        }
        if image.ms != 0 {
            self.apply_at_most(
                Rule::StorageMultisampleArray,
                level.only_if(image.arrayed != 0, Level::MaybeUsed),
            );
        }
    }

    fn image_access(&mut self, image: Id, access: Access) {
        let (TypeKind::Image(image), false) = (self.model.type_of(image).kind(), self.is_kernel)
        else {
            return;
        };
        if image.sampled == WITHOUT_SAMPLER {
            self.storage_image(&image, Level::Error);
        }
        self.apply_if(
            image.image_format == ImageFormat::Unknown && !is_attachment(&image),
            Rule::WithoutFormat(access),
        );
    }

    fn image_operands(&mut self, op: &Op<'_>, mask: ImageOperands) {
        let is_gather = matches!(
            op,
            Op::ImageGather(_)
                | Op::ImageSparseGather(_)
                | Op::ImageDrefGather(_)
                | Op::ImageSparseDrefGather(_)
        );
        let is_storage = matches!(
            op,
            Op::ImageRead(_) | Op::ImageSparseRead(_) | Op::ImageWrite(_)
        );
        for bit in mask.bits() {
            match bit {
                ImageOperands::Lod if self.is_kernel => self.apply_at_most(
                    if matches!(op, Op::ImageWrite(_)) {
                        Rule::KernelLodWrite
                    } else {
                        Rule::KernelLodRead
                    },
                    Level::Justifies.only_if(!self.has_zero_lod(op), Level::MaybeUsed),
                ),
                ImageOperands::Lod | ImageOperands::Bias if is_gather => {
                    self.apply(Rule::GatherWithLod)
                }
                ImageOperands::Lod if is_storage => self.apply(Rule::StorageWithLod),
                ImageOperands::Offset if !is_gather => self.apply(Rule::SampleOffset),
                ImageOperands::Offsets => self.apply(Rule::GatherOffsets),
                _ => {}
            }
        }
    }

    /// Whether one of a kernel's image instructions has a level of detail that is always 0.
    fn has_zero_lod(&self, op: &Op<'_>) -> bool {
        let lod = match op {
            Op::ImageQuerySizeLod(it) => Some(it.level_of_detail),
            _ => op
                .image_operands()
                .and_then(|it| Some(it.get::<image_operands::Lod>()?.id_ref)),
        };
        let is_fixed = |&id: &Id| {
            self.model
                .definition(id)
                .is_some_and(|it| it.as_spec_constant().is_none())
        };
        lod.filter(is_fixed)
            .and_then(|id| self.model.literal(id))
            .is_some_and(|it| it.bits() == 0)
    }
}

fn is_cube_array(image: &TypeImage) -> bool {
    image.dim == Dim::Cube && image.arrayed != 0
}

fn is_attachment(image: &TypeImage) -> bool {
    matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT)
}
