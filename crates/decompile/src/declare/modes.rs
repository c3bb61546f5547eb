//! The execution modes of `main`, as layouts where GLSL has them.

use spvlens_grammar::enumerants::{BuiltIn, ExecutionMode as M, ExecutionModel as E};
use spvlens_model::{EntryPoint, Workgroup};
use spvlens_module::op::{decoration, execution_mode};
use spvlens_module::{Id, Instruction, InstructionIndex, Parameterized, Value};

use crate::code::Writer;
use crate::print::in_words;
use crate::{Context, TokenKind};

const INTERLOCK: &str = "GL_ARB_fragment_shader_interlock";
const DERIVATIVES: &str = "GL_KHR_compute_shader_derivatives";

/// What a layout applies to.
const TARGETS: [&str; 3] = ["in", "out", "out float gl_FragDepth"];
const IN: usize = 0;
const OUT: usize = 1;
const DEPTH: usize = 2;

/// The index of its target, its word and its extension.
#[rustfmt::skip]
fn layout(mode: M, stage: E) -> Option<(usize, &'static str, &'static str)> {
    Some(match (mode, stage) {
        (M::OutputVertices, E::TessellationControl) => (OUT, "vertices", ""),
        // GLSL says how to tessellate only in the evaluation stage.
        (_, E::TessellationControl) | (M::OutputVertices, E::TessellationEvaluation) => return None,
        (M::OutputVertices, _) => (OUT, "max_vertices", ""),
        (M::OutputPrimitivesEXT, _) => (OUT, "max_primitives", ""),
        (M::Invocations, _) => (IN, "invocations", ""),
        (M::Triangles, _) => (IN, "triangles", ""),
        (M::Quads, _) => (IN, "quads", ""),
        (M::Isolines, _) => (IN, "isolines", ""),
        (M::SpacingEqual, _) => (IN, "equal_spacing", ""),
        (M::SpacingFractionalEven, _) => (IN, "fractional_even_spacing", ""),
        (M::SpacingFractionalOdd, _) => (IN, "fractional_odd_spacing", ""),
        (M::VertexOrderCw, _) => (IN, "cw", ""),
        (M::VertexOrderCcw, _) => (IN, "ccw", ""),
        (M::PointMode, _) => (IN, "point_mode", ""),
        (M::InputPoints, _) => (IN, "points", ""),
        (M::InputLines, _) => (IN, "lines", ""),
        (M::InputLinesAdjacency, _) => (IN, "lines_adjacency", ""),
        (M::InputTrianglesAdjacency, _) => (IN, "triangles_adjacency", ""),
        (M::OutputPoints, _) => (OUT, "points", ""),
        (M::OutputLineStrip, _) => (OUT, "line_strip", ""),
        (M::OutputTriangleStrip, _) => (OUT, "triangle_strip", ""),
        (M::OutputLinesEXT, _) => (OUT, "lines", ""),
        (M::OutputTrianglesEXT, _) => (OUT, "triangles", ""),
        (M::EarlyFragmentTests, _) => (IN, "early_fragment_tests", ""),
        (M::PostDepthCoverage, _) => (IN, "post_depth_coverage", "GL_EXT_post_depth_coverage"),
        (M::DepthGreater, _) => (DEPTH, "depth_greater", ""),
        (M::DepthLess, _) => (DEPTH, "depth_less", ""),
        (M::DepthUnchanged, _) => (DEPTH, "depth_unchanged", ""),
        (M::PixelInterlockOrderedEXT, _) => (IN, "pixel_interlock_ordered", INTERLOCK),
        (M::PixelInterlockUnorderedEXT, _) => (IN, "pixel_interlock_unordered", INTERLOCK),
        (M::SampleInterlockOrderedEXT, _) => (IN, "sample_interlock_ordered", INTERLOCK),
        (M::SampleInterlockUnorderedEXT, _) => (IN, "sample_interlock_unordered", INTERLOCK),
        (M::DerivativeGroupQuadsKHR, _) => (IN, "derivative_group_quadsKHR", DERIVATIVES),
        (M::DerivativeGroupLinearKHR, _) => (IN, "derivative_group_linearKHR", DERIVATIVES),
        _ => return None,
    })
}

/// Whether glslang declares it by itself, or the size of the workgroup has it.
fn is_implied(mode: M) -> bool {
    matches!(
        mode,
        M::OriginUpperLeft
            | M::DepthReplacing
            | M::StencilRefReplacingEXT
            | M::Xfb
            | M::LocalSize
            | M::LocalSizeId
    )
}

fn number(mode: Parameterized<'_, M>) -> Option<u32> {
    let vertices = mode
        .get::<execution_mode::OutputVertices>()
        .map(|it| it.vertex_count);
    let primitives = mode
        .get::<execution_mode::OutputPrimitivesEXT>()
        .map(|it| it.primitive_count);
    vertices.or(primitives).or(mode
        .get::<execution_mode::Invocations>()
        .map(|it| it.number_of_invocation))
}

impl<'a> Context<'a> {
    fn main(&self) -> Option<EntryPoint<'a>> {
        self.globals
            .entry_point(self.model)
            .filter(|_| !self.globals.is_kernel)
    }

    pub(super) fn workgroup(&self) -> Option<Workgroup> {
        self.main()?.workgroup(&self.model.with_defaults())
    }

    /// Whether it is the constant that GLSL has as `gl_WorkGroupSize`.
    pub(crate) fn is_workgroup_size(&self, id: Id) -> bool {
        !self.globals.is_kernel
            && self
                .model
                .decoration::<decoration::BuiltIn>(id)
                .is_some_and(|it| it.built_in == BuiltIn::WorkgroupSize)
    }

    pub(super) fn modes(&mut self, out: &mut Writer) {
        let Some(main) = self.main() else { return };
        let mut layouts: [Vec<(InstructionIndex, String)>; 3] = Default::default();
        layouts[IN].extend(
            self.workgroup()
                .into_iter()
                .flat_map(|it| self.local_size(it)),
        );
        for (instruction, mode) in main.modes().filter(|it| !is_implied(it.1.value)) {
            match layout(mode.value, main.execution_model) {
                Some((target, word, extension)) => {
                    self.prelude.require(extension);
                    layouts[target].push((
                        instruction.index(),
                        number(mode).map_or(word.to_owned(), |it| format!("{word} = {it}")),
                    ));
                }
                None => self.other_mode(out, instruction, mode.value),
            }
        }
        for (target, words) in TARGETS
            .into_iter()
            .zip(layouts)
            .filter(|it| !it.1.is_empty())
        {
            out.start_line(words[0].0);
            super::qualifiers::write_layout(out, &words);
            out.token(TokenKind::Qualifier, target);
            out.put(";\n");
        }
        let has_any = |modes: &[M]| modes.iter().any(|&it| main.has_mode(it));
        if main.execution_model == E::TessellationEvaluation {
            if !has_any(&[M::Triangles, M::Quads, M::Isolines]) {
                self.prelude.cannot_compile(format_args!(
                    "the primitive type is left to the control stage, but GLSL must declare it here"
                ));
            } else if !has_any(&[M::VertexOrderCw, M::VertexOrderCcw])
                || !has_any(&[
                    M::SpacingEqual,
                    M::SpacingFractionalEven,
                    M::SpacingFractionalOdd,
                ])
            {
                out.line(TokenKind::Comment, "// Add the spacing and the order that the control stage has: glslang would assume equal_spacing and ccw.");
            }
        }
    }

    fn local_size(&mut self, workgroup: Workgroup) -> Vec<(InstructionIndex, String)> {
        let mut words = Vec::new();
        for (index, axis) in ["x", "y", "z"].into_iter().enumerate() {
            let side = workgroup.sides[index];
            let spec_id = side.and_then(|it| self.model.decoration::<decoration::SpecId>(it));
            if side
                .and_then(|it| self.model.definition(it))
                .is_some_and(|it| it.as_spec_constant_op().is_some())
            {
                self.prelude.cannot_compile(format_args!(
                    "the size of its workgroup is computed from specialization constants"
                ));
            }
            let size = workgroup
                .size
                .map(|it| it[index])
                .filter(|&it| it != 1 || index == 0 && spec_id.is_none());
            words.extend(size.map(|it| (workgroup.index, format!("local_size_{axis} = {it}"))));
            words.extend(spec_id.map(|it| {
                (
                    workgroup.index,
                    format!("local_size_{axis}_id = {}", it.specialization_constant_id),
                )
            }));
        }
        words
    }

    fn other_mode(&mut self, out: &mut Writer, instruction: Instruction<'_>, mode: M) {
        let qualifier = match (mode.entry(), self.parameters(instruction)) {
            (Some(entry), Some(parameters)) => self.qualifier(entry, &parameters),
            _ => None,
        };
        let start = out.start_line(instruction.index());
        match qualifier {
            Some(qualifier) => {
                out.token(TokenKind::Qualifier, &qualifier);
                out.put("; ");
            }
            None => self.prelude.cannot_compile(format_args!(
                "GLSL cannot express one of its execution modes"
            )),
        }
        out.token(TokenKind::Comment, &format!("// {}", in_words(instruction)));
        out.end_line("", instruction.index(), start);
    }

    /// The parameters of a mode or a decoration as its qualifier takes them, if all are literals or plain constants.
    pub(super) fn parameters(&self, instruction: Instruction<'_>) -> Option<Vec<String>> {
        let (mut all, mut has_started) = (Vec::new(), false);
        instruction.for_each_operand(|operand| match operand.value {
            _ if !has_started => has_started = matches!(operand.value, Value::Named(_)),
            Value::Id(id) => all.push(
                self.model
                    .literal(id)
                    .filter(|_| self.globals.names.get(id).is_none())
                    .map(|it| it.literal()),
            ),
            Value::String(text) => all.push(Some(crate::print::quoted(text))),
            _ => all.push(Some(instruction.words()[operand.word].to_string())),
        });
        all.into_iter().collect()
    }
}
