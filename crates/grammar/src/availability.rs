//! Which versions and extensions have an item.

use crate::{Entry, Extension, Item, Kind, Version};

/// Where something can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Availability {
    /// In these versions with no extension, and in earlier ones with any of its providers.
    Core {
        /// The version that made it core.
        since: Version,
        /// The last version that has it, if a later one removed it.
        until: Option<Version>,
    },
    /// Only with an extension.
    Extension,
    /// With an import of this extended set.
    Import(Kind),
    /// Nowhere: it has a number, and no version or extension defines it.
    Reserved,
}

/// Something that a module must be or declare, other than a capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prerequisite {
    /// This version or a later one.
    Version(Version),
    /// This extension.
    Extension(Extension),
}

/// Kinds with enumerants for which the grammar names neither a capability nor an extension, and
/// the extension that defines each.
const EXTENSION_OF_KIND: &[(Kind, &str)] = &[
    (Kind::ComponentType, "SPV_NV_cooperative_vector"),
    (Kind::GatherModes, "SPV_QCOM_image_processing3"),
    (Kind::CooperativeMatrixLayout, "SPV_KHR_cooperative_matrix"),
    (
        Kind::CooperativeMatrixOperands,
        "SPV_KHR_cooperative_matrix",
    ),
    (Kind::CooperativeMatrixReduce, "SPV_NV_cooperative_matrix2"),
    (Kind::CooperativeMatrixUse, "SPV_KHR_cooperative_matrix"),
    (
        Kind::CooperativeVectorMatrixLayout,
        "SPV_NV_cooperative_vector",
    ),
    (
        Kind::MatrixMultiplyAccumulateOperands,
        "SPV_INTEL_subgroup_matrix_multiply_accumulate",
    ),
    (Kind::RawAccessChainOperands, "SPV_NV_raw_access_chains"),
    (Kind::TensorAddressingOperands, "SPV_NV_cooperative_matrix2"),
    (Kind::TensorClampMode, "SPV_NV_tensor_addressing"),
    (Kind::TensorOperands, "SPV_ARM_tensors"),
];

/// Enumerants that the grammar marks as core, although an extension defines them.
const EXTENSION_OF_NAME: &[(&str, &str)] = &[
    ("UnsignedIntRaw10EXT", "SPV_EXT_image_raw10_raw12"),
    ("UnsignedIntRaw12EXT", "SPV_EXT_image_raw10_raw12"),
];

impl Entry {
    /// Where it can be used.
    ///
    /// This corrects [`Self::min_version`] for entries that the grammar gives a version although
    /// every capability that enables them needs an extension.
    pub fn availability(self) -> Availability {
        if let Some(set) = self.kind.import() {
            return Availability::Import(set);
        }
        match self
            .min_version()
            .filter(|_| !self.is_tied_to_an_extension())
        {
            Some(since) => Availability::Core {
                since,
                until: self.max_version(),
            },
            None if self.providers().is_empty() => Availability::Reserved,
            None => Availability::Extension,
        }
    }

    /// The extensions of which any one provides it.
    ///
    /// The grammar often names the extension only on the capability that enables an entry. Such an
    /// entry has no [`Self::extensions`], and here it has its capability's.
    pub fn providers(self) -> Vec<Extension> {
        let mut names = self.extensions().to_vec();
        if names.is_empty() && self.kind != Kind::Capability && self.kind.import().is_none() {
            let is_tied = self.is_tied_to_an_extension();
            let came_together = |capability: &Entry| {
                let version = capability.min_version();
                is_tied || (version == self.min_version() && version != Some(Version::new(1, 0)))
            };
            let capabilities = self.listed_capabilities().filter(came_together);
            names.extend(capabilities.flat_map(Entry::extensions));
            names.extend(self.unlisted_extension());
        }
        let mut providers = Vec::new();
        for extension in names.into_iter().filter_map(Extension::by_name) {
            if !providers.contains(&extension) {
                providers.push(extension);
            }
        }
        providers
    }

    /// What a module needs for it besides a capability, of which any one will do.
    ///
    /// It is empty for what SPIR-V 1.0 has, and where declaring any of its capabilities takes one
    /// of them already.
    pub fn prerequisites(self) -> Vec<Prerequisite> {
        let since = match self.availability() {
            Availability::Core { since, .. } if since.minor > 0 => Some(since),
            Availability::Extension => None,
            _ => return Vec::new(),
        };
        let providers = self.providers();
        let brings_it = |capability: Entry| {
            let mut shared = providers.iter().map(|extension| extension.name());
            let shares_extension = shared.any(|name| capability.extensions().contains(&name));
            match (capability.min_version(), since) {
                (None, _) => shares_extension,
                (Some(its), Some(since)) => {
                    its >= since && (shares_extension || capability.extensions().is_empty())
                }
                (Some(_), None) => false,
            }
        };
        let is_enabled = self.kind != Kind::Capability && !self.capabilities().is_empty();
        if is_enabled && self.listed_capabilities().all(brings_it) {
            return Vec::new();
        }
        let extensions = providers.into_iter().map(Prerequisite::Extension);
        since
            .map(Prerequisite::Version)
            .into_iter()
            .chain(extensions)
            .collect()
    }

    fn is_tied_to_an_extension(self) -> bool {
        if self.kind == Kind::Capability {
            return false;
        }
        match self.capabilities() {
            [] => self.unlisted_extension().is_some(),
            _ => self
                .listed_capabilities()
                .all(|c| c.min_version().is_none()),
        }
    }

    fn unlisted_extension(self) -> Option<&'static str> {
        let of_kind = EXTENSION_OF_KIND
            .iter()
            .find(|(kind, _)| *kind == self.kind);
        let of_name = EXTENSION_OF_NAME
            .iter()
            .find(|(name, _)| *name == self.name());
        let extension = of_kind.map(|row| row.1).or(of_name.map(|row| row.1));
        extension.filter(|_| self.capabilities().is_empty())
    }
}

impl Item {
    /// Whether Khronos may still change or withdraw it.
    pub fn is_provisional(self) -> bool {
        match self {
            Self::Entry(entry) => entry.is_provisional(),
            Self::Extension(extension) => extension.is_provisional(),
            _ => false,
        }
    }

    /// Where it can be used. `None` for a core kind as a whole, and where the tables cannot tell.
    pub fn availability(self) -> Option<Availability> {
        let core = |since| Availability::Core { since, until: None };
        match self {
            Self::Entry(entry) => Some(entry.availability()),
            Self::Extension(extension) => {
                Some(extension.core_since().map_or(Availability::Extension, core))
            }
            Self::Kind(kind) => kind.import().map(Availability::Import),
            Self::Mask(_) | Self::UnnumberedCapability(_) => None,
        }
    }
}
