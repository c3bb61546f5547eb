//! The environment that a module is checked for, and spirv-val's other flags.

use serde::{Deserialize, Serialize};

/// The `target_env` that stands for the environment which a module is evidently for, with the device
/// features that it needs switched on.
pub const AUTOMATIC: &str = "auto";

/// The name and the title of each environment.
pub const ENVIRONMENTS: [(&str, &str); 26] = [
    ("vulkan1.0", "Vulkan 1.0"),
    ("vulkan1.1", "Vulkan 1.1"),
    ("vulkan1.1spv1.4", "Vulkan 1.1 with SPIR-V 1.4"),
    ("vulkan1.2", "Vulkan 1.2"),
    ("vulkan1.3", "Vulkan 1.3"),
    ("vulkan1.4", "Vulkan 1.4"),
    ("opencl1.2", "OpenCL 1.2"),
    ("opencl1.2embedded", "OpenCL 1.2 embedded"),
    ("opencl2.0", "OpenCL 2.0"),
    ("opencl2.0embedded", "OpenCL 2.0 embedded"),
    ("opencl2.1", "OpenCL 2.1"),
    ("opencl2.1embedded", "OpenCL 2.1 embedded"),
    ("opencl2.2", "OpenCL 2.2"),
    ("opencl2.2embedded", "OpenCL 2.2 embedded"),
    ("opengl4.0", "OpenGL 4.0"),
    ("opengl4.1", "OpenGL 4.1"),
    ("opengl4.2", "OpenGL 4.2"),
    ("opengl4.3", "OpenGL 4.3"),
    ("opengl4.5", "OpenGL 4.5"),
    ("spv1.0", "SPIR-V 1.0"),
    ("spv1.1", "SPIR-V 1.1"),
    ("spv1.2", "SPIR-V 1.2"),
    ("spv1.3", "SPIR-V 1.3"),
    ("spv1.4", "SPIR-V 1.4"),
    ("spv1.5", "SPIR-V 1.5"),
    ("spv1.6", "SPIR-V 1.6"),
];

/// How to validate. Each field has the name and the meaning of one of spirv-val's flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// A name such as `vulkan1.3`, or `auto`. Without one it is spirv-val's default, `spv1.6`.
    pub target_env: Option<String>,
    /// Variables may hold logical pointers, and functions may return them.
    pub relax_logical_pointer: bool,
    /// A vector need only be aligned as its components, as from Vulkan 1.1 on.
    pub relax_block_layout: bool,
    /// A uniform buffer may have the layout of a storage buffer.
    pub uniform_buffer_standard_layout: bool,
    /// Blocks need only meet the scalar rules.
    pub scalar_block_layout: bool,
    /// The same for blocks of workgroup memory.
    pub workgroup_scalar_block_layout: bool,
    /// Offsets and strides are not checked.
    pub skip_block_layout: bool,
    /// A struct may be stored through a pointer to another of the same layout.
    pub relax_struct_store: bool,
    /// `LocalSizeId` is allowed before Vulkan 1.3.
    pub allow_localsizeid: bool,
    /// Vulkan allows the image operand `Offset` outside gathers.
    pub allow_offset_texture_operand: bool,
    /// Vulkan allows bit-field instructions on integers of any width.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// What HLSL compilers write before they legalize it is allowed.
    pub before_hlsl_legalization: bool,
    /// The most members of a struct.
    pub max_struct_members: Option<u32>,
    /// The deepest nesting of structs.
    pub max_struct_depth: Option<u32>,
    /// The most variables in functions.
    pub max_local_variables: Option<u32>,
    /// The most variables outside functions.
    pub max_global_variables: Option<u32>,
    /// The most cases of a switch.
    pub max_switch_branches: Option<u32>,
    /// The most parameters of a function.
    pub max_function_args: Option<u32>,
    /// The deepest nesting of control flow.
    pub max_control_flow_nesting_depth: Option<u32>,
    /// The most indexes of an access chain.
    pub max_access_chain_indexes: Option<u32>,
    /// The highest id bound.
    pub max_id_bound: Option<u32>,
    /// Of buffers and acceleration structures in a descriptor heap.
    pub buffer_descriptor_layout: Option<DescriptorLayout>,
    /// Of images there.
    pub image_descriptor_layout: Option<DescriptorLayout>,
    /// Of samplers there.
    pub sampler_descriptor_layout: Option<DescriptorLayout>,
    /// Of tensors there.
    pub tensor_descriptor_layout: Option<DescriptorLayout>,
}

/// The bytes of one descriptor. Neither number may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DescriptorLayout {
    /// Its size.
    pub size: u32,
    /// Its alignment.
    pub alignment: u32,
}
