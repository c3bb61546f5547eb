//! What a module expects of the host. Types are written as in GLSL, and a `row` is that of the
//! instruction in the listing. What has no name goes by its id, as `%12`.

mod block;
mod stages;
mod words;

use serde::{Deserialize, Serialize};

pub use self::block::{Block, BlockMap, CellKind, LayoutRule, MapBlock, MapCell, MapLine, Member};
pub use self::stages::{Connect, Connected, Connection, Joint};
use crate::Diagnostic;

/// Asks for the interface of an open module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reflect {
    /// The number given to [`Open`](crate::inspect::Open).
    pub module: u32,
    /// Values for specialization constants.
    pub spec: Vec<Specialization>,
    /// Leaves out the members of blocks, which [`MapBlock`] has, and cuts long lists short.
    pub is_brief: bool,
    /// The row of an entry point. A brief answer then has it alone, and lists all of its resources.
    pub entry_point: Option<u32>,
}

/// A value for a specialization constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Specialization {
    /// Its `SpecId`, or its name.
    pub id: String,
    /// `true`, `false`, a decimal number, or the bits in hex.
    pub value: String,
}

/// The answer to [`Reflect`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reflected {
    /// Each entry point.
    pub entry_points: Vec<EntryPoint>,
    /// The descriptors, in the order of set and binding.
    pub bindings: Vec<Binding>,
    /// The descriptor heaps.
    pub heaps: Vec<Heap>,
    /// The blocks of push constants, each with the `offset` and `size` of its `VkPushConstantRange`.
    pub push_constants: Vec<Block>,
    /// Other structs with a layout: behind physical pointers or in a descriptor heap, shader records, and workgroup blocks.
    pub structs: Vec<Block>,
    /// The inputs, in the order of locations, and then the built-ins.
    pub inputs: Vec<Variable>,
    /// The outputs, likewise.
    pub outputs: Vec<Variable>,
    /// What ray-tracing, task and mesh stages pass to each other.
    pub payloads: Vec<Variable>,
    /// The specialization constants, with those that are derived from them.
    pub spec_constants: Vec<SpecConstant>,
    /// What is imported.
    pub imports: Vec<Symbol>,
    /// What is exported.
    pub exports: Vec<Symbol>,
    /// Malformed types, refused values and limits that were reached.
    pub diagnostics: Vec<Diagnostic>,
}

/// An entry point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    /// The name that the host asks for.
    pub name: String,
    /// Its `OpEntryPoint`.
    pub row: u32,
    /// The execution model.
    pub stage: String,
    /// The execution modes, with their operands evaluated: `LocalSize 8 8 1`.
    pub modes: Vec<Mention>,
    /// The size of a workgroup, if the module fixes one and it could be evaluated.
    pub workgroup_size: Option<[u32; 3]>,
    /// What gives that size: `LocalSize`, `LocalSizeId` or the built-in `WorkgroupSize`.
    pub workgroup_source: Option<Mention>,
    /// The descriptors and push constants that it or a function that it calls refers to.
    pub resources: Vec<Mention>,
    /// How many more there are, if a brief answer leaves any out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlisted_resources: Option<u32>,
    /// The arguments of a kernel.
    pub arguments: Vec<Argument>,
}

/// Something that is written elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    /// What it is called.
    pub name: String,
    /// Where it is.
    pub row: u32,
}

/// An argument of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// Its name.
    pub name: String,
    /// Its `OpFunctionParameter`.
    pub row: u32,
    /// Its type, as in OpenCL C. A kernel's integers have no sign.
    #[serde(rename = "type")]
    pub type_name: String,
    /// `global`, `constant`, `local`, `generic` or `private`.
    pub address_space: String,
    /// For a pointer, an image or a pipe.
    pub access: Option<Access>,
    /// `restrict`, `volatile` and `by value`.
    pub qualifiers: Vec<String>,
}

/// A function or a variable with linkage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// The name for the linker.
    pub name: String,
    /// Its definition.
    pub row: u32,
    /// The signature that the name stands for, if it is mangled.
    pub demangled: Option<String>,
    /// Its type, as in OpenCL C if the module is a kernel.
    #[serde(rename = "type")]
    pub type_name: String,
}

/// A descriptor, or an array of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The descriptor set, if it is decorated with one.
    pub set: Option<u32>,
    /// The binding, likewise.
    pub binding: Option<u32>,
    /// The variable's name, or else its block's.
    pub name: String,
    /// The variable.
    pub row: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The `VkDescriptorType`, which for an image and a sampler on one binding is the combined one; none for what only OpenGL has.
    pub descriptor_type: Option<String>,
    /// The number of descriptors, unless that is left to run time or could not be evaluated.
    pub count: Option<u32>,
    /// What gives that number.
    pub count_kind: CountKind,
    /// As it is declared.
    pub access: Access,
    /// For an image, the operands of its type.
    pub image: Option<Image>,
    /// For an input attachment, its index.
    pub input_attachment_index: Option<u32>,
    /// Other variables with the same set and binding.
    pub aliases: Vec<Mention>,
    /// Whether any entry point uses it.
    pub is_used: bool,
    /// Whether it is a block.
    pub is_block: bool,
    /// A block's bytes, with a runtime array counted as empty.
    pub size: Option<u32>,
    /// A block's members.
    pub members: Vec<Member>,
    /// The layout rules that a block meets or breaks.
    pub rules: Vec<LayoutRule>,
}

/// A variable that stands for a descriptor heap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heap {
    /// Its name.
    pub name: String,
    /// Its instruction.
    pub row: u32,
    /// `ResourceHeapEXT` or `SamplerHeapEXT`.
    pub builtin: String,
    /// What is read from it.
    pub contents: Vec<HeapEntry>,
}

/// A type that is read from a descriptor heap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeapEntry {
    /// The type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The `VkDescriptorType` that it stands for; none for plain data.
    pub descriptor_type: Option<String>,
}

/// What gives the number of a binding's descriptors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CountKind {
    /// It is no array.
    #[default]
    Single,
    /// Ordinary constants.
    Fixed,
    /// A specialization constant.
    Specialized,
    /// The host.
    Runtime,
}

/// What may be done with a descriptor or an argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Access {
    #[default]
    ReadOnly,
    WriteOnly,
    ReadWrite,
    #[serde(rename = "no access")]
    NoAccess,
}

/// What an image's type says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The `Dim`.
    pub dim: String,
    /// The `ImageFormat`, unless it is `Unknown`.
    pub format: Option<String>,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether it has several samples.
    pub is_multisampled: bool,
    /// Whether it is said to hold depth.
    pub is_depth: bool,
}

/// An input, an output or a payload, or a member of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name, or else its block's.
    pub name: String,
    /// Its instruction.
    pub row: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its first location.
    pub location: Option<u32>,
    /// How many locations it takes, for one vertex if it is an array of them.
    pub location_count: Option<u32>,
    /// Its first component.
    pub component: Option<u32>,
    /// The `BuiltIn`.
    pub builtin: Option<String>,
    /// Interpolation and the like, as GLSL spells them: `flat`, `patch`, `index = 1`.
    pub qualifiers: Vec<String>,
    /// The entry points that list it.
    pub entry_points: Vec<Mention>,
    /// The members of a block or a struct.
    pub members: Vec<Variable>,
}

/// A specialization constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpecConstant {
    /// Its name.
    pub name: String,
    /// Its instruction.
    pub row: u32,
    /// The id by which the host sets it; none if it is derived.
    pub spec_id: Option<u32>,
    /// Its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Each scalar in it as `0x` and hex, padded to its width; none if it could not be evaluated.
    pub bits: Vec<String>,
    /// Its value.
    pub value: Option<String>,
    /// The value that it has unless the host sets one; none if it is derived.
    pub default: Option<String>,
    /// How it is derived: `IMul(ROWS, 7)`.
    pub expression: Option<String>,
    /// Why the value cannot be relied on.
    pub undefined: Option<String>,
    /// Why the value that was asked for was not taken.
    pub refused: Option<String>,
    /// What else there is to know, such as why there is no value.
    pub remark: Option<String>,
}
