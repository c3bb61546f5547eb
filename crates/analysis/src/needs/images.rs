//! Images: their dimensions, formats and operands.

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Instruction, Value};

use super::rules::Level;
use super::scan::{Scan, class_of};
use crate::name_of;

/// The operands of `OpTypeImage`.
pub(super) struct Image {
    pub(super) dim: &'static str,
    is_arrayed: bool,
    is_multisampled: bool,
    /// 1 with a sampler, 2 without, and 0 if that is known only at run time.
    pub(super) sampled: u32,
    has_format: bool,
}

impl Image {
    pub(super) fn of(type_: Instruction<'_>) -> Option<Self> {
        let &[_, _, _, dim, _, arrayed, multisampled, sampled, format, ..] = type_.words() else {
            return None;
        };
        (type_.opcode() == Opcode::TypeImage).then(|| Self {
            dim: name_of(Kind::Dim, Some(dim)),
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            sampled,
            has_format: format != 0,
        })
    }

    fn is_attachment(&self) -> bool {
        matches!(self.dim, "SubpassData" | "TileImageDataEXT")
    }
}

impl<'a> Scan<'a> {
    pub(super) fn images(&mut self, instruction: Instruction<'a>) {
        match instruction.opcode() {
            Opcode::TypeImage => self.image_type(instruction),
            Opcode::TypeSampler if self.is_kernel => self.found("kernel image"),
            Opcode::ImageRead | Opcode::ImageSparseRead => {
                self.image_access(instruction, 3, "Read without format")
            }
            Opcode::ImageWrite => self.image_access(instruction, 1, "Write without format"),
            _ => {}
        }
        if class_of(instruction) == "Image" {
            self.image_operands(instruction);
        }
    }

    fn image_type(&mut self, type_: Instruction<'a>) {
        let Some(image) = Image::of(type_) else {
            return;
        };
        if self
            .definition(type_.word(2))
            .is_some_and(|it| it.opcode() == Opcode::TypeInt && it.word(2) == Some(64))
        {
            self.found("64-bit texels");
        }
        if self.is_kernel {
            self.found("kernel image");
            if name_of(Kind::AccessQualifier, type_.word(9)) == "ReadWrite" {
                self.found("kernel read-write");
            }
        }
        let level = if image.sampled == 0 {
            Level::Keep
        } else {
            Level::Warning
        };
        if image.sampled != 2 && image.dim == "Cube" && image.is_arrayed {
            self.found_at_most("sampled cube array", level);
        }
        if image.sampled != 1 {
            self.storage_image(&image, level);
        }
        if image.sampled != 1 && image.is_multisampled {
            self.found_at_most(
                "storage multisample",
                if image.sampled == 2 && !image.is_attachment() {
                    Level::Error
                } else {
                    Level::Doubt
                },
            );
        }
    }

    /// The specification asks for these where the type is declared, and spirv-val where it is accessed.
    fn storage_image(&mut self, image: &Image, level: Level) {
        self.found_at_most(&format!("storage {}", image.dim), level);
        if image.dim == "Cube" && image.is_arrayed {
            self.found_at_most("storage cube array", level);
        }
        if image.is_multisampled {
            self.found_at_most(
                "storage multisample array",
                if image.is_arrayed {
                    level
                } else {
                    Level::Doubt
                },
            );
        }
    }

    fn image_access(&mut self, access: Instruction<'a>, operand: usize, formatless: &str) {
        let Some(image) = self
            .type_of(access.word(operand))
            .and_then(Image::of)
            .filter(|_| !self.is_kernel)
        else {
            return;
        };
        if image.sampled == 2 {
            self.storage_image(&image, Level::Error);
        }
        if !image.has_format && !image.is_attachment() {
            self.found(formatless);
        }
    }

    fn image_operands(&mut self, instruction: Instruction<'a>) {
        let opcode = instruction.opcode();
        let is_gather = matches!(
            opcode,
            Opcode::ImageGather
                | Opcode::ImageSparseGather
                | Opcode::ImageDrefGather
                | Opcode::ImageSparseDrefGather
        );
        let is_storage = matches!(
            opcode,
            Opcode::ImageRead | Opcode::ImageSparseRead | Opcode::ImageWrite
        );
        instruction.for_each_operand(|operand| {
            let Value::Mask(Kind::ImageOperands, mask) = operand.value else {
                return;
            };
            // A level of detail never comes with a bias, so it is the first operand after the mask.
            let lod = self.definition(instruction.word(operand.word + 1));
            let is_zero = |it: Instruction<'_>| {
                matches!(
                    (it.opcode(), it.word(3)),
                    (Opcode::ConstantNull, _) | (Opcode::Constant, Some(0))
                )
            };
            for bit in Kind::ImageOperands.bits(mask).flatten() {
                match bit.name() {
                    "Lod" if self.is_kernel => self.found_at_most(
                        "kernel lod",
                        if lod.is_some_and(is_zero) {
                            Level::Doubt
                        } else {
                            Level::Warning
                        },
                    ),
                    "Lod" | "Bias" if is_gather => self.found("gather with lod"),
                    "Lod" if is_storage => self.found("storage with lod"),
                    "Offset" if !is_gather => self.found("sample offset"),
                    "Offsets" => self.found("gather offsets"),
                    _ => {}
                }
            }
        });
    }
}
