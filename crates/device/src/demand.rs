//! One thing that a module asks of its host, with the ways to give it.

use std::fmt;

use spvlens_grammar::{Extension, Item, Kind, OpenClTerm, Version, VulkanTerm};

use crate::registry::{ExtensionRow, Member, bit, minor_of};

pub(crate) const PORTABILITY_SUBSET: &str = "VK_KHR_portability_subset";

/// What a capability, an extension, a version of SPIR-V or a rule asks of the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demand {
    pub(crate) subject: String,
    /// Any one will do, with all of its switches. With none, Vulkan does not allow the subject.
    pub(crate) ways: Vec<Vec<Switch>>,
    pub(crate) opencl: &'static [OpenClTerm],
    pub(crate) kind: DemandKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DemandKind {
    /// A capability, an extension, a set, or something of Vulkan's.
    Listed,
    /// A version of SPIR-V.
    Version,
    /// Something that the tables do not have.
    Unknown,
    /// The subject is an extension of OpenCL, or what a query must give.
    OpenCl,
    /// The same, and every device of OpenCL 2 has it.
    OptionalInOpenCl3,
}

/// Something that a Vulkan device has or lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Switch {
    /// With the name of the bit that it must have, unless it is a Boolean.
    Member(Member, Option<&'static str>),
    Extension(&'static str),
    /// A minor version.
    Version(u8),
}

impl Demand {
    /// That of a capability, an extension or an extended set.
    pub fn of_item(item: Item) -> Self {
        Self::of_terms(
            item.name().into_owned(),
            item.vulkan_terms(),
            item.opencl_terms(),
        )
    }

    /// That of a module's version.
    pub fn of_version(version: Version) -> Self {
        Self {
            kind: DemandKind::Version,
            ..Self::of_terms(
                format!("SPIR-V {version}"),
                version.vulkan_terms(),
                version.opencl_terms(),
            )
        }
    }

    /// That of a capability or an extension which the tables do not have.
    pub fn of_unknown(name: &str) -> Self {
        Self::of_kind(name, DemandKind::Unknown)
    }

    /// That for extensions, features or properties of Vulkan with `|` between them, of which any one will do.
    /// Each is `name`, `name=VALUE`, or `name:EXT` where two vendors' structs have that name. `None` if Vulkan
    /// has no such thing.
    pub fn of_member(text: &str) -> Option<Self> {
        let switches: Vec<_> = text.split('|').map(Switch::named).collect::<Option<_>>()?;
        let with_core = |&switch: &Switch| {
            let promoted = match switch {
                Switch::Extension(name) => ExtensionRow::named(name).and_then(|it| it.promoted),
                _ => None,
            };
            promoted.map(Switch::Version).into_iter().chain([switch])
        };
        Some(Self {
            ways: switches
                .iter()
                .flat_map(with_core)
                .map(|it| vec![it])
                .collect(),
            ..Self::of_kind(&switches[0].to_string(), DemandKind::Listed)
        })
    }

    /// That for an extension of OpenCL or the answer to a query, after `3.0:` if every device of OpenCL 2 has it.
    pub fn of_opencl(text: &str) -> Self {
        match text.strip_prefix("3.0:") {
            Some(text) => Self::of_kind(text, DemandKind::OptionalInOpenCl3),
            None => Self::of_kind(text, DemandKind::OpenCl),
        }
    }

    fn of_kind(subject: &str, kind: DemandKind) -> Self {
        Self {
            kind,
            ..Self::of_terms(subject.to_owned(), &[], &[])
        }
    }

    fn of_terms(subject: String, vulkan: &[VulkanTerm], opencl: &'static [OpenClTerm]) -> Self {
        let mut ways = Vec::new();
        for way in vulkan.iter().flat_map(ways_of) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        Self {
            subject,
            ways,
            opencl,
            kind: DemandKind::Listed,
        }
    }

    /// What asks for it.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// Whether it is for a capability or an extension that is newer than the tables.
    pub fn is_unknown(&self) -> bool {
        self.kind == DemandKind::Unknown
    }

    pub(crate) fn is_version(&self) -> bool {
        self.kind == DemandKind::Version
    }

    /// Whether it is for a feature that only a device of the portability subset can lack.
    pub(crate) fn is_of_portability_subset(&self) -> bool {
        let is_one = |it: &Switch| matches!(it, Switch::Member(member, _) if member.homes()[0].provider == PORTABILITY_SUBSET);
        self.ways.iter().flatten().any(is_one)
    }

    /// Leaves only the ways that `others` insist on anyway, if there are such. That is how the use of
    /// `Int64Atomics` on an image chooses the image's feature.
    pub fn narrow(&mut self, others: &[Self]) {
        let is_insisted_on = |way: &Vec<Switch>| {
            others
                .iter()
                .any(|other| other.ways == std::slice::from_ref(way))
        };
        if self.ways.iter().any(is_insisted_on) {
            self.ways.retain(is_insisted_on);
        }
    }
}

/// The capabilities and extensions that a feature or an extension of Vulkan's allows.
pub fn items_needing(name: &str) -> impl Iterator<Item = Item> {
    let is_named = move |term: &VulkanTerm| {
        term.member.map_or(term.requires.contains(&name), |it| {
            it.name == name || it.value == Some(name)
        })
    };
    let items = Kind::Capability
        .entries()
        .map(Item::from)
        .chain(Extension::all().map(Item::from));
    items.filter(move |it| it.vulkan_terms().iter().any(is_named))
}

fn ways_of(term: &VulkanTerm) -> Vec<Vec<Switch>> {
    let providers = term.requires.iter().map(|&name| Switch::of_provider(name));
    let Some(named) = term.member else {
        return providers.map(|switch| vec![switch]).collect();
    };
    let Some((member, _)) = Member::all_in(named.structure).find(|it| it.1 == named.name) else {
        return Vec::new();
    };
    let switch = Switch::Member(member, named.value.filter(|&value| value != "VK_TRUE"));
    // Mostly the term only repeats where its struct comes from.
    let is_implied = |&name: &&str| {
        minor_of(name).is_some() || member.homes().iter().any(|home| home.provider == name)
    };
    match term.requires.iter().any(is_implied) {
        true => vec![vec![switch]],
        false => providers.map(|provider| vec![switch, provider]).collect(),
    }
}

impl Switch {
    /// From one alternative of [`Demand::of_member`].
    pub(crate) fn named(text: &str) -> Option<Self> {
        if let Some(extension) = ExtensionRow::named(text) {
            return Some(Self::Extension(extension.name));
        }
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, Some(bit(value)?.0)),
            None => (text, None),
        };
        let (name, suffix) = name.split_once(':').unwrap_or((name, ""));
        Some(Self::Member(Member::named(name, suffix)?, value))
    }

    /// That of its member or its extension.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Member(member, _) => member.name(),
            Self::Extension(name) => name,
            Self::Version(_) => "",
        }
    }

    pub(crate) fn of_provider(name: &'static str) -> Self {
        minor_of(name).map_or(Self::Extension(name), Self::Version)
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Member(member, value) => f.write_str(&with_value(member.name(), value)),
            Self::Extension(name) => f.write_str(name),
            Self::Version(minor) => write!(f, "Vulkan 1.{minor}"),
        }
    }
}

/// A member with the bit or the value that it must have, as a condition in C.
pub(crate) fn with_value(member: &str, value: Option<&str>) -> String {
    match value {
        None => member.to_owned(),
        Some(bit) if is_bit(bit) => format!("{member} & {bit}"),
        Some(value) => format!("{member} == {value}"),
    }
}

/// Whether it names a bit of a mask, and not a value of an enumeration.
pub(crate) fn is_bit(name: &str) -> bool {
    name.contains("_BIT") && !name.contains("_INDEPENDENCE_")
}

/// A way in words. Two vendors' features may have one name, so each of those gets its extension.
pub(crate) fn describe(way: &[Switch], among: &[Vec<Switch>]) -> String {
    let name = |switch: &Switch| match *switch {
        Switch::Member(member, _)
            if among
                .iter()
                .flatten()
                .any(|it| it != switch && it.to_string() == switch.to_string()) =>
        {
            format!("{switch} of {}", member.homes()[0].provider)
        }
        _ => switch.to_string(),
    };
    Vec::from_iter(way.iter().map(name)).join(" with ")
}
