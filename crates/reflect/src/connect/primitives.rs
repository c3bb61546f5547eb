//! The modes that say which primitives tessellation makes and a geometry shader takes
//! (VUID-VkGraphicsPipelineCreateInfo-pStages-00732 to 00735, and 00739).

use spvlens_diagnostic::Severity::Error;
use spvlens_grammar::enumerants::{ExecutionMode, ExecutionModel};
use spvlens_model::EntryPoint;
use spvlens_module::InstructionIndex;
use spvlens_module::op::execution_mode::OutputVertices;

use super::Stage;
use super::comparison::Comparison;
use crate::Report;
use ExecutionMode as M;

#[derive(Clone, Copy, Default)]
pub(super) struct Primitives {
    /// The kind of subdivision, or what a geometry shader takes.
    kind: Option<(M, InstructionIndex)>,
    /// The size of the patch.
    vertices: Option<(u32, InstructionIndex)>,
    is_point_mode: bool,
    /// The subdivision that the control stage gives.
    inherited: Option<M>,
}

impl Primitives {
    pub(super) fn of(entry_point: EntryPoint<'_>) -> Self {
        let mut all = Self::default();
        for (instruction, mode) in entry_point.modes() {
            match mode.value {
                M::Triangles
                | M::Quads
                | M::Isolines
                | M::InputPoints
                | M::InputLines
                | M::InputLinesAdjacency
                | M::InputTrianglesAdjacency => all.kind = Some((mode.value, instruction.index())),
                M::OutputVertices => {
                    all.vertices = mode
                        .get::<OutputVertices>()
                        .map(|it| (it.vertex_count, instruction.index()))
                }
                M::PointMode => all.is_point_mode = true,
                _ => {}
            }
        }
        all
    }

    /// Lets an evaluation stage know the modes of its `control` stage.
    pub(super) fn inherit(&mut self, control: Self) {
        self.inherited = control.kind.map(|it| it.0);
        self.is_point_mode |= control.is_point_mode;
    }

    /// The mode that a geometry shader after an evaluation stage must have.
    fn made(self) -> Option<M> {
        Some(match self.kind.map(|it| it.0).or(self.inherited)? {
            _ if self.is_point_mode => M::InputPoints,
            M::Isolines => M::InputLines,
            _ => M::Triangles,
        })
    }
}

pub(super) fn compare(producer: &Stage, consumer: &Stage, report: &Report) -> Vec<Comparison> {
    let (first, second) = (producer.primitives, consumer.primitives);
    let found = |name, message, sides| {
        Comparison::new(
            report,
            name,
            "execution mode".to_owned(),
            ("mode-mismatch", Some(Error), message),
            sides,
        )
    };
    let agreed = |name, modes: [Option<(String, InstructionIndex)>; 2]| match modes {
        [None, None] => found(name, "neither stage declares it".to_owned(), [None, None]),
        [Some(a), Some(b)] if a.0 != b.0 => found(
            name,
            format!(
                "the control stage says {}, and the evaluation stage {}",
                a.0, b.0
            ),
            [Some(a.1), Some(b.1)],
        ),
        _ => None,
    };
    let all = match producer.model {
        ExecutionModel::TessellationControl => [
            agreed(
                "subdivision",
                [first, second].map(|it| it.kind.map(|(mode, index)| (format!("`{mode}`"), index))),
            ),
            agreed(
                "patch size",
                [first, second]
                    .map(|it| it.vertices.map(|(count, index)| (count.to_string(), index))),
            ),
        ],
        ExecutionModel::TessellationEvaluation if consumer.model == ExecutionModel::Geometry => {
            let mismatch = first
                .made()
                .zip(second.kind)
                .filter(|(made, taken)| *made != taken.0);
            let finding = mismatch.and_then(|(made, (taken, index))| {
                let message = format!(
                    "the geometry shader has `{taken}`, but the output of tessellation requires `{made}`"
                );
                found(
                    "primitive",
                    message,
                    [first.kind.map(|it| it.1), Some(index)],
                )
            });
            [finding, None]
        }
        _ => [None, None],
    };
    all.into_iter().flatten().collect()
}
