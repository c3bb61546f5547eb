//! What several stages ask of the pipeline that they share.

mod c;
mod layout;
mod rust;
mod specialization;
mod stages;
mod vertices;

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_model::{DescriptorType, Descriptors};
use spvlens_module::InstructionIndex;

use self::layout::Merged;
pub use self::layout::PipelineBinding;
pub use self::specialization::SpecializationEntry;
pub use self::stages::stage_flag;
pub use self::vertices::VertexInput;
use crate::connect::Stage;
use crate::limits::MAX_SETS;
use crate::{Connection, Finding, Global, Heap, Language, Reflection};

/// What the code says in place of the layouts.
const WITH_HEAPS: &str = "Descriptor heaps take no layout: set VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, and map any bindings to the heaps.";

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
                        merged.add(
                            own,
                            module,
                            it.execution_model,
                            &walkers[module].statically_used(it),
                        );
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
            .filter(|it| it.0.0 == ExecutionModel::Vertex);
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

/// A module's text with nothing that could end a comment.
fn comment(text: &str) -> String {
    text.replace(
        |it: char| !it.is_ascii_alphanumeric() && !"_%., =+-".contains(it),
        "_",
    )
}
