//! What several stages ask of the pipeline that they share.

mod c;
mod rust;
mod specialization;
mod vertices;

use std::collections::{BTreeMap, BTreeSet};

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::{ExecutionModel, StorageClass};
use spvlens_model::{DescriptorType, Descriptors, EntryPoint};
use spvlens_module::InstructionIndex;

pub use self::specialization::SpecializationEntry;
pub use self::vertices::VertexInput;
use crate::connect::Stage;
use crate::limits::{MAX_SETS, MAX_STAGES};
use crate::{Block, Connection, Finding, Global, Heap, Language, Reflection};
use ExecutionModel as E;

/// Each stage's `VkShaderStageFlagBits`, without `VK_SHADER_STAGE_`, in the order of a pipeline.
const STAGE_FLAGS: [(E, &str); 16] = [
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

/// What the code says in place of the layouts.
const WITH_HEAPS: &str = "Descriptor heaps take no layout: set VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, and map any bindings to the heaps.";

/// Vulkan's name for a stage, if it has one.
pub fn stage_flag(stage: ExecutionModel) -> Option<String> {
    Some(format!("VK_SHADER_STAGE_{}", STAGE_FLAGS[rank(stage)?].1))
}

fn rank(stage: E) -> Option<usize> {
    STAGE_FLAGS.iter().position(|it| it.0 == stage)
}

/// An instruction of one of the modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The module's place among those that were given.
    pub module: usize,
    /// The instruction.
    pub index: InstructionIndex,
}

/// The layout, the inputs and the connections of some stages.
#[derive(Default)]
pub struct Pipeline {
    /// Each entry point's stage and name, in the order of the stages.
    pub stages: Vec<(ExecutionModel, String, Place)>,
    /// Those that a stage uses, in the order of set and binding.
    pub bindings: Vec<PipelineBinding>,
    /// The descriptors that no stage uses, and for whose places the layout has nothing.
    pub unused: Vec<(String, Place)>,
    /// The offset and the size of each range, and the stages that have just that one.
    pub push_constants: Vec<(u32, u32, Vec<ExecutionModel>)>,
    /// The attributes of the vertex stage, packed in one binding.
    pub vertex_inputs: Vec<VertexInput>,
    /// Each module's constants in turn.
    pub specializations: Vec<SpecializationEntry>,
    /// Each descriptor heap, with its module.
    pub heaps: Vec<(usize, Heap)>,
    /// Each stage against the next.
    pub connections: Vec<Connection>,
    /// The name of an output that is wider than its input, which takes `maintenance4`.
    pub wider_output: Option<String>,
    /// What is wrong, each with its module.
    pub findings: Vec<(usize, Finding)>,
}

/// A binding of a descriptor set layout.
pub struct PipelineBinding {
    /// Its set and its number.
    pub place: (u32, u32),
    /// What it holds.
    pub descriptors: Descriptors,
    /// Those that use it, in their order.
    pub stages: Vec<ExecutionModel>,
    /// The variables that it serves, with their names.
    pub variables: Vec<(String, Place)>,
}

/// The parts of a pipeline that are merged as its stages come.
#[derive(Default)]
struct Merged {
    bindings: BTreeMap<(u32, u32), PipelineBinding>,
    variables: BTreeSet<Place>,
    /// By the rank of a stage, where its push constants start and end.
    ranges: BTreeMap<usize, (u32, u32)>,
}

impl Pipeline {
    /// That of the entry points in `modules` which have one of `names`. Of a module without any, all are taken.
    pub fn of(modules: &[Reflection<'_>], names: &[String]) -> Self {
        let (mut all, mut merged, mut stages) = (Self::default(), Merged::default(), Vec::new());
        let entry_points = all.choose(modules, names);
        let mut walkers = Vec::from_iter(modules.iter().map(|it| it.model.call_walker()));
        for (module, entry_point) in entry_points {
            let own = &modules[module];
            stages.extend(
                own.report
                    .list("stages of the pipeline", [entry_point], |it| {
                        let used = own.used_by(it, &mut walkers[module]);
                        merged.add(own, module, it.execution_model, &used);
                        Some(own.stage(it, module, &used))
                    }),
            );
            let place = Place {
                module,
                index: entry_point.index,
            };
            all.stages.push((
                entry_point.execution_model,
                own.text(entry_point.name),
                place,
            ));
        }
        let vertex = all
            .stages
            .first()
            .zip(stages.first())
            .filter(|it| it.0.0 == E::Vertex);
        all.vertex_inputs = vertex.map_or(Vec::new(), |(it, stage): (_, &Stage)| {
            vertices::attributes(it.2.module, stage)
        });
        all.connections = modules
            .first()
            .map_or(Vec::new(), |it| it.connect_all(&mut stages));
        all.wider_output = all
            .connections
            .iter()
            .find_map(|it| it.wider_output.clone());
        for (module, own) in modules.iter().enumerate() {
            all.specializations
                .extend(own.specialization_entries(module));
            all.heaps
                .extend(own.heaps().into_iter().map(|it| (module, it)));
            let is_absent = |it: &Global<'_>| match it.set_and_binding() {
                (Some(set), Some(binding)) => {
                    it.is_descriptor() && !merged.bindings.contains_key(&(set, binding))
                }
                _ => false,
            };
            let named = |it: Global<'_>| {
                Some((
                    own.variable_name(it),
                    Place {
                        module,
                        index: it.index,
                    },
                ))
            };
            all.unused.extend(own.report.list(
                "unused descriptors",
                own.globals().filter(is_absent),
                named,
            ));
        }
        all.push_constants = merged.push_constants();
        all.bindings = merged.bindings.into_values().collect();
        all.check_stages();
        all.check_bindings();
        all
    }

    /// How many descriptors of each type one set of each layout takes.
    pub fn pool_sizes(&self) -> Vec<(DescriptorType, u32)> {
        let mut sizes = Vec::<(DescriptorType, u32)>::new();
        for Descriptors {
            descriptor_type,
            count,
            ..
        } in self.bindings.iter().map(|it| it.descriptors)
        {
            match sizes.iter_mut().find(|it| Some(it.0) == descriptor_type) {
                Some(same) => same.1 = same.1.saturating_add(count),
                None => sizes.extend(descriptor_type.map(|it| (it, count))),
            }
        }
        sizes
    }

    /// The bytes of a vertex, if its attributes are packed.
    pub fn vertex_stride(&self) -> u32 {
        vertices::stride(&self.vertex_inputs)
    }

    /// Statements that create the layouts. There are none if no layout serves the stages.
    pub fn code(&self, language: Language) -> String {
        let has_types = self
            .bindings
            .iter()
            .all(|it| it.descriptors.descriptor_type.is_some());
        match language {
            _ if self.stages.is_empty() || !has_types || self.set_count() > MAX_SETS => {
                String::new()
            }
            Language::C => c::statements(self),
            Language::Rust => rust::statements(self),
        }
    }

    /// A layout has every set up to the last, even if some are empty.
    fn set_count(&self) -> u32 {
        self.bindings
            .last()
            .map_or(0, |it| it.place.0.saturating_add(1))
    }

    fn bindings_of(&self, set: u32) -> impl Iterator<Item = &PipelineBinding> {
        self.bindings.iter().filter(move |it| it.place.0 == set)
    }

    /// `file 1: Vertex`, for a comment.
    fn describe_module(&self, module: usize) -> String {
        let mut stages = Vec::from_iter(
            self.stages
                .iter()
                .filter(|it| it.2.module == module)
                .map(|it| it.0.name()),
        );
        stages.dedup();
        format!("file {}: {}", module + 1, stages.join(", "))
    }

    /// In the order of their stages, each with its module.
    fn choose<'m>(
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
                let message = "this module has no entry point for a stage of Vulkan".to_owned();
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
                "there are more than the limit of {MAX_STAGES} entry points, so the rest are left out"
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
    fn check_stages(&mut self) {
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
                "no pipeline has both a {a} stage and {second}; the layout serves all of the stages"
            );
            self.report(Severity::Warning, "not-one-pipeline", *place, message);
        }
    }

    fn check_bindings(&mut self) {
        let mut faults = Vec::new();
        for binding in &self.bindings {
            let ((set, number), (_, place)) = (binding.place, &binding.variables[0]);
            if binding.descriptors.descriptor_type.is_none() {
                let message = format!(
                    "no one descriptor type serves {} at set {set}, binding {number}",
                    quoted(binding)
                );
                faults.push(("descriptor-conflict", *place, message));
            }
            if set >= MAX_SETS && faults.iter().all(|it| it.0 != "report-limit") {
                faults.push((
                    "report-limit",
                    *place,
                    format!("set {set} is past the limit of {MAX_SETS} sets, so there is no code"),
                ));
            }
        }
        for (code, place, message) in faults {
            self.report(Severity::Error, code, place, message);
        }
    }

    fn report(&mut self, severity: Severity, code: &'static str, place: Place, message: String) {
        self.findings.push((
            place.module,
            Finding {
                severity,
                code,
                message,
                index: place.index,
            },
        ));
    }
}

impl Merged {
    fn add<'m>(&mut self, own: &Reflection<'m>, module: usize, stage: E, used: &[Global<'m>]) {
        for new in own
            .constants
            .layout_bindings(&Vec::from_iter(used.iter().map(|it| **it)))
        {
            let binding = self.bindings.entry(new.place).or_insert(PipelineBinding {
                place: new.place,
                descriptors: new.descriptors,
                stages: Vec::new(),
                variables: Vec::new(),
            });
            binding.descriptors = binding.descriptors.merged(new.descriptors);
            binding
                .stages
                .extend((binding.stages.last() != Some(&stage)).then_some(stage));
            for global in new.variables.into_iter().filter_map(Global::of) {
                let place = Place {
                    module,
                    index: global.index,
                };
                binding.variables.extend(
                    self.variables
                        .insert(place)
                        .then(|| (own.variable_name(global), place)),
                );
            }
        }
        for &global in used
            .iter()
            .filter(|it| it.storage_class == StorageClass::PushConstant)
        {
            let block = Block {
                variable: Some(global),
                index: global.index,
                storage_class: global.storage_class,
                ty: global.ty,
            };
            if let (Some((start, Some(size @ 1..))), Some(rank)) = (
                own.layout(global.ty).map(|it| block.extent(it)),
                rank(stage),
            ) {
                let end = start.saturating_add(size);
                let range = self.ranges.entry(rank).or_insert((start, end));
                *range = (range.0.min(start), range.1.max(end));
            }
        }
    }

    /// A stage may be in only one range (VUID-VkPipelineLayoutCreateInfo-pPushConstantRanges-00292).
    fn push_constants(&self) -> Vec<(u32, u32, Vec<E>)> {
        let mut ranges = BTreeMap::<_, Vec<E>>::new();
        for (&rank, &range) in &self.ranges {
            ranges.entry(range).or_default().push(STAGE_FLAGS[rank].0);
        }
        ranges
            .into_iter()
            .map(|((start, end), stages)| (start, end - start, stages))
            .collect()
    }
}

impl PipelineBinding {
    /// The different names of its variables.
    pub fn names(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.variables
            .iter()
            .map(|it| &*it.0)
            .filter(|it| seen.insert(*it))
            .collect()
    }

    /// What code says of it in a comment.
    fn comment(&self) -> String {
        let more = if self.descriptors.is_unsized {
            ": raise the count to as many as you bind"
        } else {
            ""
        };
        comment(&self.names().join(", ")) + more
    }
}

fn quoted(binding: &PipelineBinding) -> String {
    Vec::from_iter(binding.names().iter().map(|it| format!("`{it}`"))).join(" and ")
}

/// A module's text with nothing that could end a comment.
fn comment(text: &str) -> String {
    text.replace(
        |it: char| !it.is_ascii_alphanumeric() && !"_%., =+-".contains(it),
        "_",
    )
}
