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
