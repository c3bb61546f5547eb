//! The functions that take a sampler.

use spvlens_fold::ScalarType;
use spvlens_grammar::{Opcode as O, OperandName};
use spvlens_module::op::TypeImage;
use spvlens_module::{Id, Instruction};

use super::{Access, Extras, dimensions};
use crate::expression::Operands;
use crate::lower::Lowerer;
use crate::lower::components::Component;
use crate::ty::Ty;

impl Lowerer<'_, '_> {
    #[expect(
        clippy::too_many_arguments,
        reason = "they are the operands of the instruction"
    )]
    pub(super) fn sample(
        &mut self,
        subject: Id,
        image: TypeImage,
        coordinate: Id,
        dref: Option<Id>,
        is_projective: bool,
        extras: Extras,
        texel: Ty,
    ) -> Option<Access> {
        let count = dimensions(image) + u8::from(image.arrayed != 0);
        let (sampler, float) = (
            self.sampler(subject, image, dref.is_some())?,
            Ty::vector(ScalarType::Float, 1),
        );
        let mut arguments = Operands::from_elem(sampler, 1);
        match dref {
            // The reference is a component of the coordinate: the third, unless that has three of its own.
            Some(dref) if count < 4 => {
                let ty = Some(self.type_of(coordinate)).filter(|it| {
                    it.rows() >= count + u8::from(is_projective)
                        && it.with_rows(1) == self.type_of(dref)
                })?;
                let mut components =
                    self.components(coordinate, (0..count).chain((count == 1).then_some(0)));
                components.push(self.follow(Component::Scalar(dref)));
                components.extend(self.components(coordinate, is_projective.then_some(count)));
                arguments.push(self.vector(ty, &components));
            }
            _ => {
                arguments.push(self.coordinate(
                    coordinate,
                    count + u8::from(is_projective),
                    ScalarType::Float,
                )?);
                arguments.extend(dref.map(|it| self.value_as(it, float)));
            }
        }
        let has_layered_shadow = dref.is_some() && count > 2;
        if has_layered_shadow
            && (extras.lod.is_some() || extras.bias.is_some() && image.arrayed != 0)
        {
            self.require("GL_EXT_texture_shadow_lod");
        }
        if dref.is_some() && count == 4 && extras.gradients.is_some()
            || is_projective && extras.min_lod.is_some()
        {
            return None;
        }
        let name = if is_projective {
            "textureProj"
        } else {
            "texture"
        }
        .to_owned();
        let mut access = Access {
            name,
            arguments,
            after_texel: usize::from(extras.bias.is_some()),
            texel: if dref.is_some() { float } else { texel },
        };
        if let Some(lod) = extras.lod {
            access.name += "Lod";
            access.arguments.push(self.value_as(lod, float));
        } else if let Some(gradients) = extras.gradients {
            access.name += "Grad";
            for gradient in gradients {
                access.arguments.push(self.coordinate(
                    gradient,
                    dimensions(image),
                    ScalarType::Float,
                )?);
            }
        }
        self.push_offset(&mut access, extras.offset, image)?;
        if extras.min_lod.is_some() {
            access.name += "ClampARB";
            self.require("GL_ARB_sparse_texture_clamp");
        }
        access.arguments.extend(
            [extras.min_lod, extras.bias]
                .into_iter()
                .flatten()
                .map(|it| self.value_as(it, float)),
        );
        Some(access)
    }

    #[expect(
        clippy::too_many_arguments,
        reason = "they are the operands of the instruction"
    )]
    pub(super) fn gather(
        &mut self,
        instruction: Instruction<'_>,
        subject: Id,
        image: TypeImage,
        coordinate: Id,
        dref: Option<Id>,
        extras: Extras,
        texel: Ty,
    ) -> Option<Access> {
        if extras.bias.or(extras.lod).or(extras.min_lod).is_some()
            || instruction.opcode() == O::ImageGatherQCOM
        {
            return None;
        }
        let count = dimensions(image) + u8::from(image.arrayed != 0);
        let mut arguments = Operands::from_iter([
            self.sampler(subject, image, dref.is_some())?,
            self.coordinate(coordinate, count, ScalarType::Float)?,
        ]);
        arguments.extend(dref.map(|it| self.value(it)));
        let component = instruction
            .id_operand(OperandName::Component)
            .filter(|&it| self.model.integer(it) != Some(0));
        let mut access = Access {
            name: "textureGather".to_owned(),
            arguments,
            after_texel: usize::from(component.is_some()),
            texel,
        };
        self.push_offset(&mut access, extras.offset, image)?;
        if let Some(offsets) = extras.offsets {
            Some(()).filter(|()| {
                self.globals.ty(self.model.type_of(offsets).element()) == Ty::INT.with_rows(2)
            })?;
            access.name += "Offsets";
            access.arguments.push(self.value(offsets));
        }
        access
            .arguments
            .extend(component.map(|it| self.value_as(it, Ty::INT)));
        Some(access)
    }
}
