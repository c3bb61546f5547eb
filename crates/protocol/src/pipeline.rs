//! What several stages ask of the pipeline that they share. A `file` is the place of a module among
//! those of the request, from 0, and a `row` is that of an instruction in it.

use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::needs::{Condition, Fit, Host, Plan};
use crate::reflect::{Connection, Heap, Specialization};

/// Asks for the layout of a pipeline whose stages are in open modules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LayOut {
    /// The numbers given to [`Open`](crate::inspect::Open).
    pub modules: Vec<u32>,
    /// The names of the entry points to take. With none, all are taken.
    pub entry_points: Vec<String>,
    /// Values for the specialization constants of every stage.
    pub spec: Vec<Specialization>,
    /// Where it should run.
    pub host: Host,
    /// Leave out the validation, which takes most of the time, and with it every profile.
    pub plan_only: bool,
}

/// The answer to [`LayOut`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    /// The entry points, in the order of their stages.
    pub stages: Vec<Stage>,
    /// The bindings that a stage uses, in the order of set and binding.
    pub bindings: Vec<Binding>,
    /// The descriptors that no stage uses, and for whose places the layout has nothing.
    pub unused: Vec<Origin>,
    /// The ranges of push constants. Each stage is in at most one.
    pub push_constants: Vec<PushConstantRange>,
    /// The attributes of the vertex stage, packed in one binding.
    pub vertex_inputs: Vec<VertexInput>,
    /// The bytes of a vertex that is packed so.
    pub vertex_stride: u32,
    /// The descriptors that one set of each layout takes.
    pub pool_sizes: Vec<PoolSize>,
    /// The specialization constants of each file in turn.
    pub specializations: Vec<SpecializationEntry>,
    /// The descriptor heaps.
    pub heaps: Vec<StageHeap>,
    /// Each stage against the next, and any two others that do not agree on a binding.
    pub connections: Vec<Connection>,
    /// What the host must enable for the stages together.
    pub enable: Plan,
    /// Whether each of the host's profiles runs them together.
    pub profiles: Vec<Fit>,
    /// What a yes rests on beside the stages. They have no `sites`.
    pub conditions: Vec<Condition>,
    /// Statements in C99 or C++20 that create the layouts; none if no layout serves the stages.
    pub c: String,
    /// The same for Rust's ash.
    pub rust: String,
    /// What is wrong with the modules, with the values that were given, or with the profiles.
    pub diagnostics: Vec<Diagnostic>,
}

/// Something in one of the modules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What it is called.
    pub name: String,
    /// Its module.
    pub file: u32,
    /// Its instruction.
    pub row: u32,
}

/// An entry point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// Its `VkShaderStageFlagBits`.
    pub stage: String,
    /// Its name and its place.
    pub entry_point: Origin,
}

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// Its descriptor set.
    pub set: u32,
    /// Its number.
    pub binding: u32,
    /// The `VkDescriptorType`; none if no one type serves its variables.
    pub descriptor_type: Option<String>,
    /// The number of descriptors; none if that is the host's choice.
    pub count: Option<u32>,
    /// The `VkShaderStageFlagBits` of the stages that use it.
    pub stages: Vec<String>,
    /// The variables that it serves.
    pub variables: Vec<Origin>,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PushConstantRange {
    /// Its first byte.
    pub offset: u32,
    /// Its bytes.
    pub size: u32,
    /// The `VkShaderStageFlagBits` of the stages that have it.
    pub stages: Vec<String>,
}

/// A `VkVertexInputAttributeDescription`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VertexInput {
    /// Its location.
    pub location: u32,
    /// The `VkFormat` that has just the input's components.
    pub format: String,
    /// Where it is in a vertex.
    pub offset: u32,
    /// The type of its variable, which may take several locations.
    #[serde(rename = "type")]
    pub type_name: String,
    /// That variable.
    pub variable: Origin,
}

/// A `VkDescriptorPoolSize`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoolSize {
    /// The `VkDescriptorType`.
    pub descriptor_type: String,
    /// How many. An array whose length is the host's choice counts as one.
    pub count: u32,
}

/// A `VkSpecializationMapEntry`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpecializationEntry {
    /// Its `SpecId`.
    pub constant_id: u32,
    /// Where it is in the data for its file.
    pub offset: u32,
    /// Its bytes.
    pub size: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its value.
    pub value: String,
    /// Its constant.
    pub constant: Origin,
}

/// A descriptor heap of one of the modules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StageHeap {
    /// The module.
    pub file: u32,
    /// The heap.
    pub heap: Heap,
}

/// `VERTEX | FRAGMENT` for Vulkan's names of those stages.
pub fn describe_stages(stages: &[String]) -> String {
    let short = stages.iter().map(|it| {
        it.trim_start_matches("VK_SHADER_STAGE_")
            .replace("_BIT", "")
    });
    Vec::from_iter(short).join(" | ")
}

impl Binding {
    /// The different names of its variables.
    pub fn names(&self) -> Vec<&str> {
        let mut seen = std::collections::BTreeSet::new();
        self.variables
            .iter()
            .map(|it| &*it.name)
            .filter(|it| seen.insert(*it))
            .collect()
    }

    /// Its descriptor type without Vulkan's prefix, and its count unless that is 1.
    pub fn describe(&self) -> String {
        let name = self
            .descriptor_type
            .as_ref()
            .map_or("conflicting descriptor types", |it| {
                it.trim_start_matches("VK_DESCRIPTOR_TYPE_")
            });
        match self.count {
            Some(1) => name.to_owned(),
            Some(count) => format!("{name} × {count}"),
            None => format!("{name} × as many as the host binds"),
        }
    }
}
