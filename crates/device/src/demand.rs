//! One thing that a module asks of its host, with the ways to give it.

use std::fmt;

use spvlens_grammar::{Extension, Item, Kind, OpenClTerm, Version, VulkanTerm};

use crate::registry::{ExtensionRow, Member, bit, minor_of};

/// What a capability, an extension, a version of SPIR-V or a rule asks of the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demand {
    pub(crate) subject: String,
    /// Any one will do, with all of its switches. With none, Vulkan does not allow the subject.
    pub(crate) ways: Vec<Vec<Switch>>,
    pub(crate) opencl: &'static [OpenClTerm],
    pub(crate) is_version: bool,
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
            is_version: true,
            ..Self::of_terms(
                format!("SPIR-V {version}"),
                version.vulkan_terms(),
                version.opencl_terms(),
            )
        }
    }

    /// That of a capability or an extension which the tables do not have.
    pub fn of_unknown(name: &str) -> Self {
        Self::of_terms(name.to_owned(), &[], &[])
    }

    /// That for an extension, a feature or a property: `name`, `name=BIT`, or `name:EXT` where two vendors' structs
    /// have that name. `None` if Vulkan has no such thing.
    pub fn of_member(text: &str) -> Option<Self> {
        if let Some(extension) = ExtensionRow::named(text) {
            let ways = extension
                .promoted
                .map(Switch::Version)
                .into_iter()
                .chain([Switch::Extension(extension.name)]);
            return Some(Self {
                ways: ways.map(|it| vec![it]).collect(),
                ..Self::of_unknown(text)
            });
        }
        let (name, value) = text.split_once('=').unzip();
        let (name, suffix) = name
            .unwrap_or(text)
            .split_once(':')
            .unwrap_or((name.unwrap_or(text), ""));
        let value = value
            .map(|name| bit(name).map(|it| it.0).ok_or(()))
            .transpose()
            .ok()?;
        let switch = Switch::Member(Member::named(name, suffix)?, value);
        Some(Self {
            ways: vec![vec![switch]],
            ..Self::of_unknown(&switch.to_string())
        })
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
            is_version: false,
        }
    }

    /// What asks for it.
    pub fn subject(&self) -> &str {
        &self.subject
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
    pub(crate) fn of_provider(name: &'static str) -> Self {
        minor_of(name).map_or(Self::Extension(name), Self::Version)
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Member(member, None) => f.write_str(member.name()),
            Self::Member(member, Some(bit)) => write!(f, "{} & {bit}", member.name()),
            Self::Extension(name) => f.write_str(name),
            Self::Version(minor) => write!(f, "Vulkan 1.{minor}"),
        }
    }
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
