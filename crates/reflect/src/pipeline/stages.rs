//! The stages of a pipeline: their order, their flags, and which go together.

use std::collections::BTreeSet;

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_model::EntryPoint;
use spvlens_module::InstructionIndex;

use super::{Pipeline, Place};
use crate::Reflection;
use crate::limits::MAX_STAGES;
use ExecutionModel as E;

const NOT_ONE_PIPELINE: &str = "not-one-pipeline";

/// Each stage's `VkShaderStageFlagBits`, without `VK_SHADER_STAGE_`, in the order of a pipeline.
pub(super) const STAGE_FLAGS: [(E, &str); 16] = [
    (E::Vertex, "VERTEX_BIT"),
    (E::TessellationControl, "TESSELLATION_CONTROL_BIT"),
    (E::TessellationEvaluation, "TESSELLATION_EVALUATION_BIT"),
    (E::Geometry, "GEOMETRY_BIT"),
    (E::TaskEXT, "TASK_BIT_EXT"),
    (E::TaskNV, "TASK_BIT_NV"),
    (E::MeshEXT, "MESH_BIT_EXT"),
    (E::MeshNV, "MESH_BIT_NV"),
    (E::Fragment, "FRAGMENT_BIT"),
    (E::GLCompute, "COMPUTE_BIT"),
    (E::RayGenerationKHR, "RAYGEN_BIT_KHR"),
    (E::IntersectionKHR, "INTERSECTION_BIT_KHR"),
    (E::AnyHitKHR, "ANY_HIT_BIT_KHR"),
    (E::ClosestHitKHR, "CLOSEST_HIT_BIT_KHR"),
    (E::MissKHR, "MISS_BIT_KHR"),
    (E::CallableKHR, "CALLABLE_BIT_KHR"),
];

/// Vulkan's name for a stage, if it has one.
pub fn stage_flag(stage: ExecutionModel) -> Option<String> {
    Some(format!("VK_SHADER_STAGE_{}", STAGE_FLAGS[rank(stage)?].1))
}

pub(super) fn rank(stage: E) -> Option<usize> {
    STAGE_FLAGS.iter().position(|it| it.0 == stage)
}

impl Pipeline {
    /// Whether it has a stage that no other comes before.
    pub fn has_first_stage(&self) -> bool {
        self.has(&[E::Vertex, E::TaskEXT, E::TaskNV, E::MeshEXT, E::MeshNV])
    }

    /// Why these stages cannot be created together as they are. `takes_payload` is about its mesh shader.
    pub fn gap(&self, takes_payload: bool) -> Option<&'static str> {
        let has_half =
            self.has(&[E::TessellationControl]) != self.has(&[E::TessellationEvaluation]);
        if self.findings.iter().any(|it| it.1.code == NOT_ONE_PIPELINE) {
            Some("these stages cannot form one pipeline")
        } else if has_half && self.stages.len() > 1 {
            Some("one of the two tessellation stages is missing")
        } else {
            (takes_payload && !self.has(&[E::TaskEXT]))
                .then_some("the task shader that sends the mesh shader's payload is missing")
        }
    }

    fn has(&self, stages: &[ExecutionModel]) -> bool {
        self.stages.iter().any(|it| stages.contains(&it.0))
    }

    /// In the order of their stages, each with its module.
    pub(super) fn choose<'m>(
        &mut self,
        modules: &[Reflection<'m>],
        names: &[String],
    ) -> Vec<(usize, EntryPoint<'m>)> {
        let (mut chosen, mut unmatched) = (Vec::new(), BTreeSet::from_iter(names));
        for (module, own) in modules.iter().enumerate() {
            let is_chosen =
                |it: EntryPoint<'_>| names.iter().any(|name| it.name.bytes().eq(name.bytes()));
            let takes_all = !own.model.entry_points().any(is_chosen);
            for it in own.model.entry_points() {
                let name = names.iter().find(|name| it.name.bytes().eq(name.bytes()));
                name.inspect(|name| _ = unmatched.remove(name));
                if (name.is_some() || takes_all) && rank(it.execution_model).is_some() {
                    chosen.push((module, it));
                }
            }
            let stages = own.model.execution_models();
            if stages.iter().all(|it| rank(it).is_none()) {
                let message = "this module has no entry point for a Vulkan shader stage".to_owned();
                self.report(
                    Severity::Error,
                    "no-stage",
                    Place {
                        module,
                        index: InstructionIndex(0),
                    },
                    message,
                );
            }
        }
        let first = Place {
            module: 0,
            index: InstructionIndex(0),
        };
        for name in unmatched {
            self.report(
                Severity::Error,
                "unknown-entry-point",
                first,
                format!("no entry point is called `{name}`"),
            );
        }
        if let Some(&(module, it)) = chosen.get(MAX_STAGES) {
            let message = format!(
                "there are more than {MAX_STAGES} entry points, which is the limit, so the rest are left out"
            );
            self.report(
                Severity::Error,
                "report-limit",
                Place {
                    module,
                    index: it.index,
                },
                message,
            );
            chosen.truncate(MAX_STAGES);
        }
        chosen.sort_by_key(|it| rank(it.1.execution_model));
        chosen
    }

    /// Any stages can share a layout, but only some can share a pipeline.
    pub(super) fn check_stages(&mut self) {
        let stages = Vec::from_iter(self.stages.iter().map(|it| (it.0, it.2)));
        let family = |stage| match stage {
            E::Vertex | E::TessellationControl | E::TessellationEvaluation | E::Geometry => {
                "vertices"
            }
            E::TaskEXT | E::TaskNV | E::MeshEXT | E::MeshNV => "meshes",
            E::Fragment => "fragments",
            E::GLCompute => "compute",
            _ => "rays",
        };
        let goes_with = |a, b| match (family(a), family(b)) {
            ("rays", "rays") | ("vertices" | "meshes", "fragments") => true,
            (first, second) => first == second && a != b,
        };
        if let Some([(a, _), (b, place)]) =
            stages.array_windows().find(|[a, b]| !goes_with(a.0, b.0))
        {
            let second = if a == b {
                "a second one".to_owned()
            } else {
                format!("a {b} stage")
            };
            let message = format!(
                "a pipeline cannot have both a {a} stage and {second}; the layout still covers all of the stages"
            );
            self.report(Severity::Warning, NOT_ONE_PIPELINE, *place, message);
        }
    }
}
