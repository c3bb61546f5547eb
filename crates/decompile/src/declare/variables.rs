//! Global variables.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{
    Decoration, Dim, ExecutionModel as E, ImageFormat, StorageClass as S,
};
use spvlens_model::{DescriptorType, Type, TypeKind, Variable};
use spvlens_module::op::decoration::{Binding, DescriptorSet, Location};

use super::qualifiers::{Place, Qualifiers};
use crate::code::Writer;
use crate::globals::{Section, Shape, VariableFacts};
use crate::ty::Ty;
use crate::{Context, TokenKind, lower, print};

pub(super) const NULL_INITIALIZER: &str = "GL_EXT_null_initializer";

/// Variables are written in groups, with an empty line between two.
fn group(storage_class: S) -> u8 {
    match storage_class {
        S::Uniform
        | S::UniformConstant
        | S::StorageBuffer
        | S::PushConstant
        | S::ShaderRecordBufferKHR => 0,
        S::Input => 1,
        S::Output => 2,
        S::Private => 4,
        _ => 3,
    }
}

/// `Rgba8Snorm` is `rgba8_snorm`.
fn format_word(format: ImageFormat) -> String {
    match format {
        ImageFormat::R11fG11fB10f => "r11f_g11f_b10f".to_owned(),
        ImageFormat::Rgb10A2 => "rgb10_a2".to_owned(),
        ImageFormat::Rgb10a2ui => "rgb10_a2ui".to_owned(),
        _ => format.name().replace("Snorm", "_snorm").to_lowercase(),
    }
}

impl Context<'_> {
    pub(super) fn variables(&mut self, out: &mut Writer, section: Section) {
        let (model, globals) = (self.model, self.globals);
        let all = model
            .global_variables()
            .filter_map(|it| Some((it, globals.variables.get(&it.id)?)));
        let mut all = Vec::from_iter(all.filter(|it| it.1.section == section));
        all.sort_by_cached_key(|(it, _)| {
            let binding = (
                model
                    .decoration::<DescriptorSet>(it.id)
                    .map(|it| it.descriptor_set),
                model
                    .decoration::<Binding>(it.id)
                    .map(|it| it.binding_point),
            );
            (
                group(it.storage_class),
                binding,
                model.decoration::<Location>(it.id).map(|it| it.location),
            )
        });
        for same in all.chunk_by(|a, b| group(a.0.storage_class) == group(b.0.storage_class)) {
            out.paragraph();
            self.check_shared_locations(same);
            self.built_ins(out, same);
            for &(variable, facts) in same
                .iter()
                .filter(|it| matches!(it.1.shape, Shape::Plain | Shape::PatchArray | Shape::Block))
            {
                self.variable(out, variable, facts);
            }
        }
    }

    /// `variables` are in the order of their locations.
    fn check_shared_locations(&mut self, variables: &[(Variable<'_>, &VariableFacts)]) {
        let between_stages = variables
            .iter()
            .filter(|it| matches!(it.0.storage_class, S::Input | S::Output));
        let kinds = Vec::from_iter(between_stages.filter_map(|(it, _)| {
            let number = it.data_type?.element().component()?;
            Some((
                self.model.decoration::<Location>(it.id)?.location,
                number.is_integer(),
            ))
        }));
        if kinds
            .windows(2)
            .any(|it| it[0].0 == it[1].0 && it[0].1 != it[1].1)
        {
            self.prelude.cannot_compile(format_args!(
                "an integer and a float share a location, which GLSL does not allow"
            ));
        }
    }

    /// The keyword of its storage class. Some also have a word within `layout`.
    fn storage(&mut self, variable: Variable<'_>, qualifiers: &mut Qualifiers) -> String {
        let (word, layout) = match variable.storage_class {
            S::Input => ("in", ""),
            other if self.globals.is_kernel => (print::address_space(other), ""),
            S::Output => ("out", ""),
            S::Private => ("", ""),
            S::Workgroup => ("shared", ""),
            S::StorageBuffer => ("buffer", ""),
            S::Uniform if variable.descriptor_type() == Some(DescriptorType::StorageBuffer) => {
                ("buffer", "")
            }
            S::Uniform | S::UniformConstant => ("uniform", ""),
            S::PushConstant => ("uniform", "push_constant"),
            S::ShaderRecordBufferKHR => ("buffer", "shaderRecordEXT"),
            S::RayPayloadKHR => ("rayPayloadEXT", ""),
            S::IncomingRayPayloadKHR => ("rayPayloadInEXT", ""),
            S::CallableDataKHR => ("callableDataEXT", ""),
            S::IncomingCallableDataKHR => ("callableDataInEXT", ""),
            S::HitAttributeKHR => ("hitAttributeEXT", ""),
            S::TaskPayloadWorkgroupEXT => ("taskPayloadSharedEXT", ""),
            other => {
                return other
                    .entry()
                    .and_then(|it| self.qualifier(it, &[]))
                    .unwrap_or_else(|| format!("storage_class_{}", other.0));
            }
        };
        qualifiers
            .layout
            .extend((!layout.is_empty()).then(|| (variable.index, layout.to_owned())));
        word.to_owned()
    }

    fn variable(&mut self, out: &mut Writer, variable: Variable<'_>, facts: &VariableFacts) {
        let (id, row) = (variable.id, variable.index);
        let place = Place::of(
            variable.storage_class,
            variable
                .descriptor_type()
                .is_some_and(DescriptorType::is_storage),
        );
        let mut qualifiers = self.qualifiers(id.into(), place, self.globals.is_kernel);
        qualifiers
            .layout
            .extend(facts.payload.map(|it| (row, format!("location = {it}"))));
        let storage = self.storage(variable, &mut qualifiers);
        let (declared, name) = (
            variable.data_type,
            self.globals.names.get(id).unwrap_or_default(),
        );
        let ty = declared.map_or(Ty::Void, |it| self.globals.ty(it));
        match declared {
            Some(ty) => self.qualify_resource(variable, ty, &mut qualifiers),
            None => self
                .prelude
                .cannot_compile(format_args!("a variable has no type")),
        }
        let is_at_the_edge = matches!(
            (facts.stage, variable.storage_class),
            (Some(E::Vertex), S::Input) | (Some(E::Fragment), S::Output)
        );
        if is_at_the_edge && declared.is_some_and(|it| it.element().members().is_some()) {
            self.prelude.cannot_compile(format_args!(
                "a vertex input or a fragment output is a struct, which GLSL does not allow"
            ));
        }
        if facts.shape == Shape::Block
            && let Some(block) = declared
        {
            self.open_block(
                out,
                id,
                row,
                block.element(),
                &mut qualifiers,
                &storage,
                place,
            );
            let start = out.start_line(row);
            out.put(if name.is_empty() { "}" } else { "} " });
            out.define(TokenKind::Variable, name, Some(row.into()));
            // An input for each vertex has the length that the stage gives it.
            let is_per_vertex = facts
                .stage
                .and_then(|it| variable.type_per_vertex(it))
                .is_some_and(|it| it.id() != block.id());
            self.write_lengths(out, ty, is_per_vertex && variable.storage_class == S::Input);
            qualifiers.end_line(out, (!name.is_empty()).then_some(row), start);
            return out.paragraph();
        }
        let start = out.start_line(row);
        self.write_qualifiers(out, &qualifiers, &storage, declared);
        self.write_element(out, ty, 0);
        out.put(" ");
        out.define(TokenKind::Variable, name, Some(row.into()));
        self.write_lengths(out, ty, facts.shape == Shape::PatchArray);
        if let Some(value) = variable
            .initializer
            .filter(|_| variable.storage_class != S::Output)
        {
            out.put(" = ");
            if self
                .model
                .definition(value)
                .is_some_and(|it| it.opcode() == Opcode::ConstantNull)
                && (ty.shape().is_none() || variable.storage_class == S::Workgroup)
            {
                self.prelude.require(NULL_INITIALIZER);
                out.put("{}");
            } else {
                let value = lower::initializer(self, value, self.globals.is_kernel);
                print::initializer(self, out, value);
            }
        }
        qualifiers.end_line(out, Some(row), start);
    }

    fn qualify_resource(
        &mut self,
        variable: Variable<'_>,
        ty: Type<'_>,
        qualifiers: &mut Qualifiers,
    ) {
        if matches!(ty.kind(), TypeKind::Array { length: None, .. }) {
            self.prelude.require("GL_EXT_nonuniform_qualifier");
        }
        if variable.descriptor_type() == Some(DescriptorType::InputAttachment)
            && !self
                .model
                .is_decorated(variable.id, Decoration::InputAttachmentIndex)
        {
            self.prelude.cannot_compile(format_args!(
                "an input attachment has no index, which GLSL requires"
            ));
        }
        let is_storage = matches!(
            variable.descriptor_type(),
            Some(DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer)
        );
        match ty
            .element()
            .image()
            .filter(|it| is_storage && it.dim != Dim::SubpassData)
            .map(|it| it.image_format)
        {
            Some(ImageFormat::Unknown)
                if !self
                    .model
                    .is_decorated(variable.id, Decoration::NonReadable) =>
            {
                self.prelude.require("GL_EXT_shader_image_load_formatted")
            }
            Some(ImageFormat::Unknown) | None => {}
            Some(format) => qualifiers
                .layout
                .push((variable.index, format_word(format))),
        }
    }
}
