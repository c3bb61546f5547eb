//! Sampling, fetching, reading, writing and querying images.

mod sample;

use spvlens_fold::{ScalarKind, ScalarType};
use spvlens_grammar::enumerants::{Dim, ImageFormat, ImageOperands as I};
use spvlens_grammar::{Opcode as O, OperandName};
use spvlens_module::op::{Op, TypeImage, image_operands as operand};
use spvlens_module::{Id, Instruction, Parameterized};

use super::{Lowerer, Slot};
use crate::effects::Effects;
use crate::expression::{Expr, Form, Operands};
use crate::print::IMAGE_QUALIFIERS;
use crate::ty::Ty;

pub(super) const SPARSE: &str = "GL_ARB_sparse_texture2";
/// The `Sampled` operand of an image that is used with a sampler.
const WITH_SAMPLER: u32 = 1;

/// What the image operands of an instruction give.
#[derive(Clone, Copy, Default)]
struct Extras {
    bias: Option<Id>,
    lod: Option<Id>,
    gradients: Option<[Id; 2]>,
    offset: Option<Id>,
    offsets: Option<Id>,
    sample: Option<Id>,
    min_lod: Option<Id>,
    /// The sign that the texel's integers are extended with.
    sign: Option<ScalarKind>,
}

/// A call that is being put together.
struct Access {
    name: String,
    arguments: Operands,
    /// How many of the last arguments follow the texel of a sparse access.
    after_texel: usize,
    texel: Ty,
}

impl Extras {
    /// None if GLSL has no word for one of them.
    fn of(operands: Option<Parameterized<'_, I>>) -> Option<Self> {
        let Some(it) = operands else {
            return Some(Self::default());
        };
        let known = [
            I::Bias,
            I::Lod,
            I::Grad,
            I::ConstOffset,
            I::Offset,
            I::ConstOffsets,
            I::Sample,
            I::MinLod,
            I::SignExtend,
            I::ZeroExtend,
            I::Nontemporal,
        ];
        let known = [
            &known[..],
            &[
                I::MakeTexelAvailable,
                I::MakeTexelVisible,
                I::NonPrivateTexel,
                I::VolatileTexel,
            ],
        ]
        .concat();
        it.value.bits().all(|it| known.contains(&it)).then(|| Self {
            bias: it.get::<operand::Bias>().map(|it| it.id_ref),
            lod: it.get::<operand::Lod>().map(|it| it.id_ref),
            gradients: it.get::<operand::Grad>().map(|it| [it.id_ref, it.id_ref_2]),
            offset: it
                .get::<operand::ConstOffset>()
                .map(|it| it.id_ref)
                .or(it.get::<operand::Offset>().map(|it| it.id_ref)),
            offsets: it.get::<operand::ConstOffsets>().map(|it| it.id_ref),
            sample: it.get::<operand::Sample>().map(|it| it.id_ref),
            min_lod: it.get::<operand::MinLod>().map(|it| it.id_ref),
            sign: [
                (I::SignExtend, ScalarKind::Signed),
                (I::ZeroExtend, ScalarKind::Unsigned),
            ]
            .into_iter()
            .find(|own| it.value.contains(own.0))
            .map(|it| it.1),
        })
    }

    /// Whether the instruction of this name takes them all, so that none would be left out.
    fn fit(self, name: &str) -> bool {
        let (is_implicit, is_explicit) =
            (name.ends_with("ImplicitLod"), name.ends_with("ExplicitLod"));
        let is_sampled = is_implicit || is_explicit || name.ends_with("Gather");
        let levels = usize::from(self.lod.is_some()) + usize::from(self.gradients.is_some());
        (self.bias.is_none() || is_implicit)
            && (self.gradients.is_none() || is_explicit)
            && (self.min_lod.is_none() || is_implicit || self.gradients.is_some())
            && (self.offsets.is_none() || name.ends_with("Gather") && self.offset.is_none())
            && (self.sample.is_none() || !is_sampled && self.lod.is_none())
            && (if is_explicit {
                levels == 1
            } else {
                levels == 0 || !is_implicit
            })
    }
}

/// The components of a direction or a position in it, without the layer.
fn dimensions(image: TypeImage) -> u8 {
    match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

/// The components that name a texel of a storage image. A cube's layer and face are one.
pub(super) fn texel_dimensions(image: TypeImage) -> u8 {
    dimensions(image) + u8::from(image.arrayed != 0 && image.dim != Dim::Cube)
}

impl Lowerer<'_, '_> {
    pub(super) fn image(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let (op, name) = (instruction.op(), instruction.opcode().entry()?.name());
        let subject = instruction
            .id_operand(OperandName::SampledImage)
            .or(instruction.id_operand(OperandName::Image))?;
        let (image, extras) = (
            self.model.type_of(subject).image()?,
            Extras::of(op.image_operands())?,
        );
        let texel = self
            .globals
            .ty(self.model.type_named(image.sampled_type))
            .with_rows(4);
        if !extras.fit(name) || extras.sign.is_some_and(|it| texel.with_sign(it) != texel) {
            return None;
        }
        let (coordinate, dref) = (
            instruction.id_operand(OperandName::Coordinate),
            instruction.id_operand(OperandName::Dref),
        );
        let access = match op {
            Op::SampledImage(it) => {
                let combined = self.combine(it.result, image.depth == 1)?;
                self.set(instruction, Slot::Value(combined));
                return Some(());
            }
            Op::Image(it) => {
                let image = match self.model.definition(it.sampled_image)?.as_sampled_image() {
                    Some(parts) => self.value(parts.image),
                    None => self.value(it.sampled_image),
                };
                let image = if self.is_non_uniform(it.result) {
                    self.with_non_uniform_index(image)
                } else {
                    image
                };
                self.set(instruction, Slot::Value(image));
                return Some(());
            }
            Op::ImageFetch(_) | Op::ImageSparseFetch(_) => {
                self.fetch(subject, image, coordinate?, extras, texel)?
            }
            Op::ImageRead(_) | Op::ImageSparseRead(_) | Op::ImageWrite(_) => {
                self.storage_access(op, subject, image, coordinate?, extras, texel)?
            }
            _ if name.contains("Gather") => self.gather(
                instruction,
                subject,
                image,
                coordinate?,
                dref,
                extras,
                texel,
            )?,
            _ if name.contains("Query") => self.query(instruction, subject, image, coordinate)?,
            _ if name.ends_with("Lod") => self.sample(
                subject,
                image,
                coordinate?,
                dref,
                name.contains("Proj"),
                extras,
                texel,
            )?,
            _ => return None,
        };
        self.finish_access(instruction, access, name.contains("Sparse"))
    }

    fn finish_access(
        &mut self,
        instruction: Instruction<'_>,
        access: Access,
        is_sparse: bool,
    ) -> Option<()> {
        let Access {
            mut name,
            arguments,
            after_texel,
            texel,
        } = access;
        if is_sparse {
            self.require(SPARSE);
            name = format!(
                "sparse{}{}ARB",
                name[..1].to_uppercase(),
                name[1..].trim_end_matches("ARB")
            );
        }
        let callee = Form::Named(self.body.expressions.intern(name));
        if is_sparse {
            let position = arguments.len() - after_texel;
            return self.split_result(instruction, callee, arguments, (Ty::INT, texel), position);
        }
        let call =
            self.body
                .expressions
                .add_with(Effects::of(instruction), callee, texel, &arguments);
        let value = self.cast(call, self.result_type(instruction));
        self.define(instruction, value);
        Some(())
    }

    /// A parameter cannot have a format, and must have the qualifiers of each image that it is given.
    pub(super) fn check_image_argument(
        &mut self,
        argument: Id,
        parameter: impl FnOnce() -> Option<Id>,
    ) {
        let (model, ty) = (self.model, self.model.type_of(argument));
        let Some(image) = ty
            .pointee()
            .unwrap_or(ty)
            .element()
            .image()
            .filter(|it| it.sampled != WITH_SAMPLER)
        else {
            return;
        };
        let pointer = model
            .definition(argument)
            .and_then(Instruction::as_load)
            .map_or(argument, |it| it.pointer);
        let (variable, parameter) = (
            model
                .root_variable(pointer)
                .and_then(Instruction::result_id),
            parameter(),
        );
        let has =
            |id: Option<Id>, decoration| id.is_some_and(|it| model.is_decorated(it, decoration));
        if image.image_format != ImageFormat::Unknown
            || IMAGE_QUALIFIERS
                .iter()
                .any(|it| has(variable, it.0) && !has(parameter, it.0))
        {
            self.cannot_compile(format_args!("an image with a format or a qualifier is passed to a function, which GLSL cannot express"));
        }
    }

    /// The constructor for an `OpSampledImage`.
    fn combine(&mut self, id: Id, compares: bool) -> Option<Expr> {
        let (it, ty) = (
            self.model.definition(id)?.as_sampled_image()?,
            self.model.type_of(id),
        );
        let operands = [it.image, it.sampler].map(|it| self.value(it));
        // An image that was taken from a combined one is still combined in GLSL.
        if operands.iter().any(|&it| self.is_combined(it)) {
            self.cannot_compile(format_args!(
                "the image of a combined sampler gets another sampler, which GLSL cannot express"
            ));
        }
        let name = self.body.expressions.intern(ty.image_name(compares)?);
        let combined = self.add(Form::Named(name), self.globals.ty(ty), &operands);
        let is_non_uniform = [id, it.image, it.sampler]
            .into_iter()
            .any(|it| self.is_non_uniform(it));
        Some(if is_non_uniform {
            self.non_uniform(combined)
        } else {
            combined
        })
    }

    fn is_combined(&self, expr: Expr) -> bool {
        matches!(self.body.expressions[expr].ty, Ty::Declared(id) if self.model.type_named(id).opcode() == Some(O::TypeSampledImage))
    }

    /// In GLSL the type of a sampler says whether it compares, and in SPIR-V the instruction does.
    fn sampler(&mut self, mut id: Id, image: TypeImage, compares: bool) -> Option<Expr> {
        id = self
            .model
            .definition(id)?
            .as_copy_object()
            .filter(|it| {
                self.model
                    .definition(it.operand)
                    .is_some_and(|it| it.opcode() == O::SampledImage)
            })
            .map_or(id, |it| it.operand);
        self.combine(id, compares)
            .or_else(|| ((image.depth == 1) == compares).then(|| self.value(id)))
    }

    /// An image with or without its sampler.
    fn texture(&mut self, id: Id) -> Expr {
        let texture = self.value(id);
        if !self.is_combined(texture) {
            self.require("GL_EXT_samplerless_texture_functions");
        }
        texture
    }

    /// The first `count` components of a coordinate, as `scalar`. SPIR-V allows more.
    pub(super) fn coordinate(&mut self, id: Id, count: u8, scalar: ScalarType) -> Option<Expr> {
        let ty = Some(self.type_of(id))
            .filter(|it| it.rows() >= count && it.is_float() == scalar.is_float())?;
        let value = if ty.rows() == count {
            self.value(id)
        } else {
            self.vector(ty, &self.components(id, 0..count))
        };
        Some(self.cast(value, Ty::vector(scalar, count)))
    }

    fn push_offset(
        &mut self,
        access: &mut Access,
        offset: Option<Id>,
        image: TypeImage,
    ) -> Option<()> {
        if let Some(offset) = offset {
            if !self.model.is_constant(offset) && !access.name.contains("Gather") {
                self.require("GL_EXT_texture_offset_non_const");
            }
            access.name += "Offset";
            access
                .arguments
                .push(self.coordinate(offset, dimensions(image), ScalarType::Int)?);
        }
        Some(())
    }

    fn fetch(
        &mut self,
        subject: Id,
        image: TypeImage,
        coordinate: Id,
        extras: Extras,
        texel: Ty,
    ) -> Option<Access> {
        let texture = self.texture(subject);
        // GLSL has no offset into a multisampled image, and no fetch from a sampler that compares.
        let offset = extras.offset.filter(|&it| !self.is_zero(it));
        if image.depth == 1 && self.is_combined(texture) || image.ms != 0 && offset.is_some() {
            return None;
        }
        let mut arguments = Operands::from_iter([
            texture,
            self.coordinate(coordinate, texel_dimensions(image), ScalarType::Int)?,
        ]);
        match extras.sample.or(extras.lod) {
            _ if matches!(image.dim, Dim::Buffer | Dim::Rect) => {}
            Some(level) => arguments.push(self.value_as(level, Ty::INT)),
            None => arguments.push(self.body.expressions.integer(ScalarType::Int, 0)),
        }
        let mut access = Access {
            name: "texelFetch".to_owned(),
            arguments,
            after_texel: 0,
            texel,
        };
        self.push_offset(&mut access, offset, image)?;
        Some(access)
    }

    fn is_zero(&self, id: Id) -> bool {
        let parts = self
            .model
            .definition(id)
            .and_then(Instruction::as_constant_composite);
        self.model
            .definition(id)
            .is_some_and(|it| it.opcode() == O::ConstantNull)
            || parts.is_some_and(|it| {
                it.constituents
                    .iter()
                    .all(|it| self.model.integer(it) == Some(0))
            })
    }

    fn storage_access(
        &mut self,
        op: Op<'_>,
        subject: Id,
        image: TypeImage,
        coordinate: Id,
        extras: Extras,
        texel: Ty,
    ) -> Option<Access> {
        if extras.lod.or(extras.offset).is_some() || image.sampled == WITH_SAMPLER {
            return None;
        }
        let (mut name, mut arguments) =
            ("subpassLoad", Operands::from_elem(self.value(subject), 1));
        self.qualify_texel(arguments[0], op.image_operands())?;
        if image.dim != Dim::SubpassData {
            name = "imageLoad";
            arguments.push(self.coordinate(
                coordinate,
                texel_dimensions(image),
                ScalarType::Int,
            )?);
        }
        arguments.extend(extras.sample.map(|it| self.value_as(it, Ty::INT)));
        let Op::ImageWrite(it) = op else {
            if image.image_format == ImageFormat::Unknown && image.dim != Dim::SubpassData {
                self.require("GL_EXT_shader_image_load_formatted");
            }
            return Some(Access {
                name: name.to_owned(),
                arguments,
                after_texel: 0,
                texel,
            });
        };
        // The components that the format lacks are dropped, so any will do for them.
        let ty = Some(self.type_of(it.texel)).filter(|it| (1..=4).contains(&it.rows()))?;
        let value = if ty.rows() == 4 {
            self.value(it.texel)
        } else {
            self.vector(
                ty,
                &self.components(it.texel, (0..4).map(|it| it.min(ty.rows() - 1))),
            )
        };
        arguments.push(self.cast(value, texel));
        Some(Access {
            name: "imageStore".to_owned(),
            arguments,
            after_texel: 0,
            texel: Ty::Void,
        })
    }

    fn query(
        &mut self,
        instruction: Instruction<'_>,
        subject: Id,
        image: TypeImage,
        coordinate: Option<Id>,
    ) -> Option<Access> {
        let (ty, is_texture) = (self.result_type(instruction), image.sampled == WITH_SAMPLER);
        let mut arguments = Operands::from_elem(
            if is_texture {
                self.texture(subject)
            } else {
                self.value(subject)
            },
            1,
        );
        let name = match instruction.op() {
            Op::ImageQuerySize(_) => {
                if is_texture {
                    "textureSize"
                } else {
                    "imageSize"
                }
            }
            Op::ImageQuerySamples(_) => {
                if is_texture {
                    "textureSamples"
                } else {
                    "imageSamples"
                }
            }
            Op::ImageQueryLevels(_) if is_texture => "textureQueryLevels",
            Op::ImageQuerySizeLod(it) if is_texture => {
                arguments.push(self.value_as(it.level_of_detail, Ty::INT));
                "textureSize"
            }
            Op::ImageQueryLod(_) => {
                arguments.push(self.coordinate(
                    coordinate?,
                    dimensions(image),
                    ScalarType::Float,
                )?);
                "textureQueryLod"
            }
            _ => return None,
        };
        let texel = ty.with_scalar(if ty.is_float() {
            ScalarType::Float
        } else {
            ScalarType::Int
        });
        Some(Access {
            name: name.to_owned(),
            arguments,
            after_texel: 0,
            texel,
        })
    }
}
