//! The client APIs, and the terms on which each allows a capability or an extension.

use std::fmt;

use crate::generated::environments::{LLVM, OPENCL, VULKAN};
use crate::{Availability, Entry, Extension, Item, Kind, Prerequisite, Version};

/// A client API that consumes SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Environment {
    /// As vk.xml describes it. It allows nothing that the file does not list.
    Vulkan,
    /// As its SPIR-V environment specification describes it. A device may allow more.
    OpenCl,
}

/// One way to make Vulkan allow something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VulkanTerm {
    /// Versions (`VK_VERSION_1_2`) and device extensions, of which the device needs any one.
    pub requires: &'static [&'static str],
    /// If it requires only an extension and has a member: the version that made that one core.
    pub promoted_in: Option<&'static str>,
    /// The feature to enable or the property to check, if there is one besides.
    pub member: Option<VulkanMember>,
}

/// A feature or a property. `Display` gives `VkPhysicalDeviceFeatures::shaderInt64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VulkanMember {
    /// The struct that vk.xml names.
    pub structure: &'static str,
    /// Other structs with the same member, such as that of the extension that it came from.
    pub also_in: &'static [&'static str],
    /// The member's name.
    pub name: &'static str,
    /// For a property, the value or the bit that it must have; `None` for a feature.
    pub value: Option<&'static str>,
}

/// One way to be sure that an OpenCL device allows something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenClTerm {
    /// Versions (`OpenCL 3.0`) or an extension, of which the device needs any one. Empty if every
    /// device that takes SPIR-V will do.
    pub requires: &'static [&'static str],
    /// A further condition, in words.
    pub also_needs: Option<&'static str>,
    /// The file of OpenCL-Docs that says so.
    pub source: &'static str,
}

/// How LLVM's SPIR-V back end lists an extension. That tells what it can emit, not what an
/// environment allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Llvm {
    /// The name as LLVM spells it.
    pub name: &'static str,
    /// Where `-spirv-ext=all` turns it on.
    pub environments: &'static [Environment],
}

impl Environment {
    /// Every environment.
    pub const ALL: &[Self] = &[Self::Vulkan, Self::OpenCl];

    /// `Vulkan` or `OpenCL`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vulkan => "Vulkan",
            Self::OpenCl => "OpenCL",
        }
    }

    /// The extensions that it allows on some terms, by name.
    pub fn extensions(self) -> impl Iterator<Item = Extension> {
        Extension::all().filter(move |&extension| self.allows(extension))
    }

    /// Whether it allows `item` on some terms.
    ///
    /// Khronos lists capabilities, extensions and extended sets. Anything else counts as allowed
    /// if what it needs of those is; the environment's validation rules may still forbid it.
    pub fn allows(self, item: impl Into<Item>) -> bool {
        match item.into() {
            Item::Entry(entry) if entry.kind() != Kind::Capability => self.allows_use_of(entry),
            Item::Mask(mask) => mask.entries().all(|entry| self.allows(entry)),
            Item::Kind(kind) => kind.import().is_none_or(|set| self.allows_set(set)),
            item => match self {
                Self::Vulkan => !item.vulkan_terms().is_empty(),
                Self::OpenCl => !item.opencl_terms().is_empty(),
            },
        }
    }

    fn allows_use_of(self, entry: Entry) -> bool {
        let has = |prerequisite: &Prerequisite| match (self, *prerequisite) {
            (Self::Vulkan, Prerequisite::Version(version)) => !version.vulkan_terms().is_empty(),
            (Self::OpenCl, Prerequisite::Version(version)) => !version.opencl_terms().is_empty(),
            (_, Prerequisite::Extension(extension)) => self.allows(extension),
        };
        let prerequisites = entry.prerequisites();
        entry.availability() != Availability::Reserved
            && self.allows(entry.kind())
            && (prerequisites.is_empty() || prerequisites.iter().any(has))
            && (entry.capabilities().is_empty()
                || entry.listed_capabilities().any(|c| self.allows(c)))
    }

    fn allows_set(self, set: Kind) -> bool {
        match (self, set.extension()) {
            (_, Some(extension)) => self.allows(extension),
            // vk.xml lists no sets. This one is from the Vulkan specification's SPIR-V appendix.
            (Self::Vulkan, None) => set.name() == "GLSL.std.450",
            (Self::OpenCl, None) => !Item::Kind(set).opencl_terms().is_empty(),
        }
    }
}

impl Item {
    /// The alternatives that vk.xml lists for a capability or an extension.
    pub fn vulkan_terms(self) -> &'static [VulkanTerm] {
        let is_set = matches!(self, Self::Kind(_));
        self.row_in(VULKAN).filter(|_| !is_set).unwrap_or_default()
    }

    /// The alternatives that OpenCL guarantees for a capability, an extension or an extended set.
    pub fn opencl_terms(self) -> &'static [OpenClTerm] {
        self.row_in(OPENCL).unwrap_or_default()
    }

    fn row_in<T: Copy>(self, table: &[(&str, T)]) -> Option<T> {
        match self {
            Self::Entry(entry) if entry.kind() == Kind::Capability => {
                entry.names().find_map(|name| find(table, name))
            }
            Self::Entry(_) | Self::Mask(_) => None,
            Self::Kind(kind) => find(table, kind.import()?.name()),
            Self::Extension(extension) => find(table, extension.name()),
            Self::UnnumberedCapability(name) => find(table, name),
        }
    }
}

impl Extension {
    /// `None` if LLVM's back end does not know it.
    pub fn llvm(self) -> Option<Llvm> {
        find(LLVM, self.name())
    }
}

impl Version {
    /// The alternatives under which Vulkan takes modules of this version, from its specification's
    /// SPIR-V appendix.
    pub fn vulkan_terms(self) -> &'static [VulkanTerm] {
        match (self.major, self.minor) {
            (1, 0) => const { &[api(&["VK_VERSION_1_0"])] },
            (1, 1..=3) => const { &[api(&["VK_VERSION_1_1"])] },
            (1, 4) => const { &[api(&["VK_VERSION_1_2"]), api(&["VK_KHR_spirv_1_4"])] },
            (1, 5) => const { &[api(&["VK_VERSION_1_2"])] },
            (1, 6) => const { &[api(&["VK_VERSION_1_3"])] },
            _ => &[],
        }
    }

    /// The alternatives under which an OpenCL device is sure to take modules of this version.
    pub fn opencl_terms(self) -> &'static [OpenClTerm] {
        find(OPENCL, &self.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for VulkanMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.structure, self.name)
    }
}

/// The capabilities that vk.xml names and the grammar does not have.
pub(crate) fn unnumbered_capabilities() -> impl Iterator<Item = &'static str> {
    let names = VULKAN.iter().map(|&(name, _)| name);
    names.filter(|name| !name.starts_with("SPV_") && Kind::Capability.by_name(name).is_none())
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let index = table.binary_search_by_key(&name, |&(name, _)| name).ok()?;
    Some(table[index].1)
}

type Names = &'static [&'static str];

pub(crate) const fn api(requires: Names) -> VulkanTerm {
    VulkanTerm {
        requires,
        promoted_in: None,
        member: None,
    }
}

pub(crate) const fn feature(
    requires: Names,
    structure: &'static str,
    also_in: Names,
    name: &'static str,
) -> VulkanTerm {
    let member = Some(VulkanMember {
        structure,
        also_in,
        name,
        value: None,
    });
    VulkanTerm {
        member,
        ..api(requires)
    }
}

pub(crate) const fn property(
    requires: Names,
    structure: &'static str,
    also_in: Names,
    name: &'static str,
    value: &'static str,
) -> VulkanTerm {
    let mut term = feature(requires, structure, also_in, name);
    if let Some(member) = &mut term.member {
        member.value = Some(value);
    }
    term
}

impl VulkanTerm {
    pub(crate) const fn promoted(self, version: &'static str) -> Self {
        Self {
            promoted_in: Some(version),
            ..self
        }
    }
}

pub(crate) const fn opencl(
    requires: Names,
    also_needs: &'static str,
    source: &'static str,
) -> OpenClTerm {
    OpenClTerm {
        requires,
        also_needs: if also_needs.is_empty() {
            None
        } else {
            Some(also_needs)
        },
        source,
    }
}

pub(crate) const fn llvm(name: &'static str, environments: &'static [Environment]) -> Llvm {
    Llvm { name, environments }
}

impl Version {
    /// The newest version that a version or an extension of Vulkan or OpenCL takes. `name` may be
    /// in any case, and spelt as `Vulkan 1.2`, `VK_VERSION_1_2` or `VK_API_VERSION_1_2`.
    ///
    /// ```
    /// use spvlens_grammar::Version;
    ///
    /// assert_eq!(Version::newest_for("Vulkan 1.2"), Some(Version::new(1, 5)));
    /// ```
    pub fn newest_for(name: &str) -> Option<Self> {
        let name = name
            .to_ascii_lowercase()
            .replace("vulkan ", "vk_version_")
            .replace("vk_api_", "vk_");
        let is_named = |required: &str| {
            required
                .replace('.', "_")
                .eq_ignore_ascii_case(&name.replace('.', "_"))
        };
        let is_taken = |version: &Version| {
            let opencl = version.opencl_terms().iter().flat_map(|term| term.requires);
            let vulkan = version.vulkan_terms().iter().flat_map(|term| term.requires);
            opencl.chain(vulkan).any(|required| is_named(required))
        };
        Self::all().filter(is_taken).last()
    }
}

impl Item {
    /// Whether it is of a sort that Vulkan and OpenCL list one by one: a capability or an extension.
    pub fn is_listed_by_environments(self) -> bool {
        !matches!(self, Item::Kind(_))
            && self
                .table()
                .kind()
                .is_none_or(|kind| kind == Kind::Capability)
    }
}
