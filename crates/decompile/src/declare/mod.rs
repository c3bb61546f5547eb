//! Writes all that stands outside the functions.

mod blocks;
mod built_ins;
mod constants;
mod modes;
mod qualifiers;
mod types;
mod variables;

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{ExecutionModel as E, MemoryModel};
use spvlens_model::TypeKind;
use spvlens_module::InstructionIndex;

use crate::code::Writer;
use crate::globals::Section;
use crate::{Code, Context, TokenKind};

pub(crate) const EXPLICIT_TYPES: &str = "GL_EXT_shader_explicit_arithmetic_types";
pub(crate) const RAY_QUERY: &str = "GL_EXT_ray_query";

/// Puts the declarations before the functions of the `main` section and of the `others`. A later page of a large module
/// has only those that are made on demand.
pub(crate) fn around(
    mut context: Context<'_>,
    empty: Writer,
    main: Writer,
    others: Writer,
    is_first_page: bool,
) -> Code {
    // Each of these may add to what the ones above it in the text must have, so they are written from the last up.
    let [mut rest, mut variables, mut types, mut modes, mut out] = [(); 5].map(|()| empty.clone());
    if is_first_page {
        context.set_aside(true, |it| it.variables(&mut rest, Section::Others));
        context.variables(&mut variables, Section::Main);
        context.modes(&mut modes);
        context.require_for_module();
    }
    context.types_and_constants(&mut types, is_first_page);
    variables.paragraph();
    context.intrinsics(&mut variables, |it| !context.model.is_global(it));
    context.directives(&mut out);

    rest.append(others);
    [modes, types, variables, main]
        .into_iter()
        .for_each(|it| out.append(it));
    if rest.len() > 0 {
        out.paragraph();
        out.line(
            TokenKind::Comment,
            "#if 0 // Only the other entry points use what follows.",
        );
        out.append(rest);
        out.line(TokenKind::Comment, "#endif");
    }
    out.finish(context.prelude.reading_only)
}

impl Context<'_> {
    /// The extensions that the stage and the types take.
    fn require_for_module(&mut self) {
        let is_ray_tracing = matches!(
            self.globals.stage,
            Some(
                E::RayGenerationKHR
                    | E::IntersectionKHR
                    | E::AnyHitKHR
                    | E::ClosestHitKHR
                    | E::MissKHR
                    | E::CallableKHR
            )
        );
        self.prelude.require(match self.globals.stage {
            Some(E::MeshEXT | E::TaskEXT) => "GL_EXT_mesh_shader",
            _ if is_ray_tracing => "GL_EXT_ray_tracing",
            _ => "",
        });
        for ty in self.model.types() {
            self.prelude.require(match ty.kind() {
                TypeKind::Scalar(it)
                    if it.width == 8 || it.width == 16 || it.width == 64 && it.is_integer() =>
                {
                    EXPLICIT_TYPES
                }
                TypeKind::Other(Opcode::TypeRayQueryKHR) => RAY_QUERY,
                TypeKind::Other(Opcode::TypeAccelerationStructureKHR) if !is_ray_tracing => {
                    RAY_QUERY
                }
                TypeKind::Image(it)
                    if self
                        .model
                        .type_named(it.sampled_type)
                        .number()
                        .is_some_and(|it| it.width == 64) =>
                {
                    "GL_EXT_shader_image_int64"
                }
                _ => "",
            });
        }
    }

    fn directives(&self, out: &mut Writer) {
        if let Some(reason) = &self.prelude.reading_only {
            out.line(
                TokenKind::Comment,
                &format!("// For reading only: {reason}."),
            );
        }
        if self.globals.is_kernel {
            return;
        }
        out.line(TokenKind::Qualifier, "#version 460");
        for extension in &self.prelude.extensions {
            out.line(
                TokenKind::Qualifier,
                &format!("#extension {extension} : require"),
            );
        }
        if self.model.declarations().memory_model == Some(MemoryModel::Vulkan) {
            out.line(TokenKind::Qualifier, "#pragma use_vulkan_memory_model");
        }
    }

    /// Those whose first calls are at the rows that are `wanted`.
    fn intrinsics(&self, out: &mut Writer, wanted: impl Fn(InstructionIndex) -> bool) {
        for ((name, parameters), it) in self.prelude.intrinsics.iter().filter(|it| wanted(it.1.row))
        {
            out.start_line(it.row);
            out.word(TokenKind::Qualifier, &it.qualifier);
            out.word(TokenKind::Type, &it.result);
            out.token(TokenKind::Function, name);
            out.put(&format!("({parameters});\n"));
        }
    }
}
