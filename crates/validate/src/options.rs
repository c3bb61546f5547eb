//! The environment that a module is checked for, and the rules that a device or a caller relaxes.

use std::fmt;

use spvlens_grammar::enumerants::{Capability, ExecutionMode};
use spvlens_grammar::{VERSION, Version};
use spvlens_model::Model;
use spvlens_module::{target_environments, target_version};

/// One of the names that `--target-env` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    name: &'static str,
    /// Whose rules apply beside SPIR-V's own.
    pub api: Api,
    /// The version of that API; of SPIR-V if there is none.
    pub api_version: Version,
    /// The newest SPIR-V that it takes.
    pub spirv_version: Version,
    /// Whether it is OpenCL's embedded profile.
    pub is_embedded: bool,
}

/// A consumer of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Api {
    Universal,
    Vulkan,
    OpenCl,
    OpenGl,
}

/// What spirv-val's flags choose. Each field has the name of its flag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The environment.
    pub environment: Environment,
    /// The universal limits.
    pub limits: Limits,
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
    /// Of buffers and acceleration structures in a descriptor heap.
    pub buffer_descriptor_layout: Option<DescriptorLayout>,
    /// Of images there.
    pub image_descriptor_layout: Option<DescriptorLayout>,
    /// Of samplers there.
    pub sampler_descriptor_layout: Option<DescriptorLayout>,
    /// Of tensors there.
    pub tensor_descriptor_layout: Option<DescriptorLayout>,
    /// The device has each capability that any version or extension of OpenCL offers, and not only
    /// those of its version. spirv-val has no such flag, and knows few of OpenCL's extensions.
    pub allow_device_capabilities: bool,
}

impl Options {
    /// Relaxes the rule that a feature or an extension of Vulkan lifts. Gives whether there is one.
    pub fn enable(&mut self, feature: &str) -> bool {
        *match feature {
            "VK_KHR_relaxed_block_layout" => &mut self.relax_block_layout,
            "uniformBufferStandardLayout" => &mut self.uniform_buffer_standard_layout,
            "scalarBlockLayout" => &mut self.scalar_block_layout,
            "workgroupMemoryExplicitLayoutScalarBlockLayout" => {
                &mut self.workgroup_scalar_block_layout
            }
            "maintenance4" => &mut self.allow_localsizeid,
            "maintenance8" => &mut self.allow_offset_texture_operand,
            "maintenance9" => &mut self.allow_vulkan_32_bit_bitwise,
            _ => return false,
        } = true;
        true
    }
}

/// The bytes of one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct DescriptorLayout {
    pub size: u32,
    pub alignment: u32,
}

/// The most of each thing that a module may have. The defaults are those of specification 2.17.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Limits {
    pub struct_members: u32,
    pub struct_depth: u32,
    pub local_variables: u32,
    pub global_variables: u32,
    pub switch_branches: u32,
    pub function_args: u32,
    pub control_flow_nesting_depth: u32,
    pub access_chain_indexes: u32,
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}

const APIS: [(&str, Api); 4] = [
    ("spv", Api::Universal),
    ("vulkan", Api::Vulkan),
    ("opencl", Api::OpenCl),
    ("opengl", Api::OpenGl),
];

impl Environment {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        target_environments().filter_map(|name| {
            let (rest, api) = APIS
                .iter()
                .find_map(|&(prefix, api)| Some((name.strip_prefix(prefix)?, api)))?;
            let &[major, b'.', minor, ..] = rest.as_bytes() else {
                return None;
            };
            Some(Self {
                name,
                api,
                api_version: Version::new(major - b'0', minor - b'0'),
                spirv_version: target_version(name)?,
                is_embedded: name.ends_with("embedded"),
            })
        })
    }

    /// The one of that name, such as `vulkan1.3`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| it.name == name)
    }

    /// That of a version of an API for a module of `spirv_version`. A later OpenCL than 2.2 has no
    /// name, and is that one with a later SPIR-V. Where there is none, only SPIR-V's own rules apply.
    pub fn taking(api: Api, version: Option<Version>, spirv_version: Version) -> Self {
        let is_wanted =
            |it: &Self| it.api == api && Some(it.api_version) == version && !it.is_embedded;
        let own = Self::all()
            .filter(is_wanted)
            .find(|it| it.spirv_version >= spirv_version);
        let later = Self::named("opencl2.2")
            .filter(|it| it.api == api && (it.spirv_version..=VERSION).contains(&spirv_version));
        let later = later.map(|it| Self {
            spirv_version,
            ..it
        });
        own.or(later)
            .unwrap_or_else(|| Self::universal(spirv_version))
    }

    /// The one that a module is evidently for, unless that is a version of Vulkan or OpenCL, which
    /// follows from what it needs.
    pub fn without_planning(model: &Model) -> Option<Self> {
        let (declared, version) = (model.declarations(), model.module().header().version);
        let is_library = declared.has(Capability::Linkage) && !model.has_entry_point();
        // Vulkan forbids each of these, and a compiler writes them for OpenGL.
        let modes = [
            ExecutionMode::OriginLowerLeft,
            ExecutionMode::PixelCenterInteger,
        ];
        let is_for_opengl = declared.has(Capability::AtomicStorage)
            || model
                .entry_points()
                .any(|entry| modes.iter().any(|&mode| entry.has_mode(mode)));
        let opengl = Self::all()
            .filter(|it| it.api == Api::OpenGl && it.spirv_version >= version)
            .last();
        match () {
            () if declared.is_kernel() => None,
            () if is_library => Some(Self::universal(version)),
            () => opengl.filter(|_| is_for_opengl),
        }
    }

    fn universal(version: Version) -> Self {
        let own = Self::all()
            .find(|it| it.api == Api::Universal && it.spirv_version == version.min(VERSION));
        own.unwrap_or_default()
    }

    /// What `--target-env` calls it.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// The newest SPIR-V with no client API, as in spirv-val.
impl Default for Environment {
    fn default() -> Self {
        let version = Version::new(1, 6);
        Self {
            name: "spv1.6",
            api: Api::Universal,
            api_version: version,
            spirv_version: version,
            is_embedded: false,
        }
    }
}

/// As people write it: `Vulkan 1.3`.
impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let api = match self.api {
            Api::Universal => "SPIR-V",
            Api::Vulkan => "Vulkan",
            Api::OpenCl => "OpenCL",
            Api::OpenGl => "OpenGL",
        };
        write!(f, "{api} {}", self.api_version)?;
        match self
            .name
            .split_once("spv")
            .filter(|_| self.api != Api::Universal)
        {
            Some((_, version)) => write!(f, " with SPIR-V {version}"),
            None if self.is_embedded => f.write_str(" embedded"),
            None => Ok(()),
        }
    }
}
