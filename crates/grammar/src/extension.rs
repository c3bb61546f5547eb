//! SPIR-V extensions.

use crate::generated::registry::EXTENSIONS;
use crate::{Category, Entry, Kind, Version};

/// An extension that the grammar, vk.xml, OpenCL's environment or LLVM's back end names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(crate) &'static str);

/// The minor version that incorporated each, from the specification's list of changes. The grammar
/// cannot tell: some of these add no entry, and others share a core entry without being core.
const INCORPORATED: &[(u8, &str)] = &[
    (3, "SPV_KHR_16bit_storage"),
    (3, "SPV_KHR_device_group"),
    (3, "SPV_KHR_multiview"),
    (3, "SPV_KHR_shader_draw_parameters"),
    (3, "SPV_KHR_storage_buffer_storage_class"),
    (3, "SPV_KHR_variable_pointers"),
    (4, "SPV_GOOGLE_decorate_string"),
    (4, "SPV_GOOGLE_hlsl_functionality1"),
    (4, "SPV_KHR_float_controls"),
    (4, "SPV_KHR_no_integer_wrap_decoration"),
    (5, "SPV_EXT_descriptor_indexing"),
    (5, "SPV_EXT_physical_storage_buffer"),
    (5, "SPV_EXT_shader_viewport_index_layer"),
    (5, "SPV_KHR_8bit_storage"),
    (5, "SPV_KHR_physical_storage_buffer"),
    (5, "SPV_KHR_vulkan_memory_model"),
    (6, "SPV_EXT_demote_to_helper_invocation"),
    (6, "SPV_KHR_integer_dot_product"),
    (6, "SPV_KHR_non_semantic_info"),
    (6, "SPV_KHR_terminate_invocation"),
];

/// The lowest minor version that each may be declared in, from its own specification, and whether spirv-val
/// insists. Those for physical storage buffers are left out: they name 1.3, but Vulkan 1.0 offers them.
#[rustfmt::skip]
const LOWEST_VERSIONS: &[(u8, bool, &[&str])] = &[
    (2, false, &["SPV_KHR_float_controls2"]),
    (3, true, &["SPV_KHR_vulkan_memory_model", "SPV_QCOM_cooperative_matrix_conversion"]),
    (3, false, &[
        "SPV_EXT_long_vector", "SPV_EXT_shader_subgroup_partitioned", "SPV_KHR_cooperative_matrix", "SPV_KHR_quad_control",
        "SPV_KHR_subgroup_rotate", "SPV_KHR_subgroup_uniform_control_flow", "SPV_NV_cooperative_matrix",
        "SPV_NV_shader_sm_builtins", "SPV_NV_shader_subgroup_partitioned",
    ]),
    (4, true, &[
        "SPV_EXT_mesh_shader", "SPV_EXT_shader_invocation_reorder", "SPV_KHR_opacity_micromap",
        "SPV_KHR_workgroup_memory_explicit_layout", "SPV_NV_cluster_acceleration_structure", "SPV_NV_linear_swept_spheres",
        "SPV_NV_shader_invocation_reorder", "SPV_QCOM_image_processing", "SPV_QCOM_image_processing2",
    ]),
    (4, false, &[
        "SPV_AMDX_shader_enqueue", "SPV_EXT_opacity_micromap", "SPV_KHR_ray_cull_mask", "SPV_KHR_ray_tracing",
        "SPV_KHR_ray_tracing_position_fetch", "SPV_NV_displacement_micromap", "SPV_NV_ray_tracing_motion_blur",
        "SPV_QCOM_image_processing3",
    ]),
    (6, false, &[
        "SPV_ARM_cooperative_matrix_layouts", "SPV_NV_cooperative_matrix2", "SPV_NV_cooperative_matrix_decode_vector",
        "SPV_NV_cooperative_vector", "SPV_NV_tensor_addressing",
    ]),
];

impl Extension {
    /// All of them, by name.
    pub fn all() -> impl Iterator<Item = Self> {
        EXTENSIONS.iter().copied().map(Self)
    }

    /// The extension with exactly this name.
    pub fn by_name(name: &str) -> Option<Self> {
        EXTENSIONS
            .binary_search(&name)
            .ok()
            .map(|index| Self(EXTENSIONS[index]))
    }

    /// The name, such as `SPV_KHR_ray_query`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The tag in its name, such as `KHR`.
    pub fn vendor(self) -> &'static str {
        self.0.split('_').nth(1).unwrap_or_default()
    }

    /// The entries that have it among their [providers](Entry::providers), table by table.
    pub fn adds(self) -> impl Iterator<Item = Entry> {
        Kind::all()
            .flat_map(Kind::entries)
            .filter(move |entry| entry.providers().contains(&self))
    }

    /// The extended sets that it lets a module import.
    pub fn sets(self) -> impl Iterator<Item = Kind> {
        Kind::all().filter(move |kind| kind.extension() == Some(self))
    }

    /// The version that made it core.
    pub fn core_since(self) -> Option<Version> {
        let (minor, _) = INCORPORATED.iter().find(|(_, name)| *name == self.0)?;
        Some(Version::new(1, *minor))
    }

    /// The lowest version of a module that may declare it, unless that is 1.0.
    pub fn lowest_version(self) -> Option<Version> {
        let (minor, ..) = LOWEST_VERSIONS.iter().find(|it| it.2.contains(&self.0))?;
        Some(Version::new(1, *minor))
    }

    /// Whether spirv-val refuses a module of a lower version than that.
    pub fn is_lowest_version_enforced(self) -> bool {
        LOWEST_VERSIONS
            .iter()
            .any(|it| it.1 && it.2.contains(&self.0))
    }

    /// What changed when it became core, if anything did. Names stand in backticks.
    pub fn core_changes(self) -> Option<&'static str> {
        match self.0 {
            "SPV_EXT_shader_viewport_index_layer" => {
                Some("its capability became two, `ShaderViewportIndex` and `ShaderLayer`")
            }
            "SPV_EXT_demote_to_helper_invocation" => Some(
                "`OpIsHelperInvocationEXT` was left out, for a volatile load of `HelperInvocation`",
            ),
            _ => None,
        }
    }

    /// Whether every capability that it adds is provisional.
    pub fn is_provisional(self) -> bool {
        let capabilities = Kind::Capability.entries();
        let mut own = capabilities
            .filter(|c| c.extensions().contains(&self.0))
            .peekable();
        own.peek().is_some() && own.all(Entry::is_provisional)
    }
}

impl Kind {
    /// For an extended set, the extension that lets a module import it, if it needs one.
    pub fn extension(self) -> Option<Extension> {
        let name = match self.name() {
            _ if self.category() != Category::ExtendedSet => return None,
            name if name.starts_with("NonSemantic.") => "SPV_KHR_non_semantic_info",
            name => name,
        };
        Extension::by_name(name)
    }
}
