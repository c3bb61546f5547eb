//! Handles to what vk.xml says of features, properties and extensions.

use crate::generated::registry::{BITS, EXTENSIONS, MANDATORY, MEMBERS};

/// A member's name, and each way to reach it.
pub(crate) type MemberRow = (&'static str, &'static [Home]);

/// A struct that has a member.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Home {
    pub(crate) structure: &'static str,
    /// Empty for `VkPhysicalDeviceFeatures`.
    pub(crate) s_type: &'static str,
    pub(crate) member: &'static str,
    /// The version or the extension that has the struct.
    pub(crate) provider: &'static str,
}

pub(crate) struct ExtensionRow {
    pub(crate) name: &'static str,
    pub(crate) is_for_instance: bool,
    /// The minor version that made it core.
    pub(crate) promoted: Option<u8>,
    /// Sets of versions and extensions, of which it needs any one.
    pub(crate) depends: &'static [&'static [&'static str]],
    /// The members that a device with it must support.
    mandatory: &'static [u16],
}

/// A feature or a property, under whichever struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member(u16);

/// The minor number of the newest version.
pub(crate) fn newest() -> u8 {
    MANDATORY.len() as u8 - 1
}

impl Member {
    fn all() -> impl Iterator<Item = Self> {
        (0..MEMBERS.len() as u16).map(Self)
    }

    /// The one of this name whose struct's name ends so.
    pub(crate) fn named(name: &str, suffix: &str) -> Option<Self> {
        Self::all().find(|it| {
            it.name() == name
                && it
                    .homes()
                    .iter()
                    .any(|home| home.structure.ends_with(suffix))
        })
    }

    /// Each member of a struct, with its name there.
    pub(crate) fn all_in(structure: &str) -> impl Iterator<Item = (Self, &'static str)> {
        Self::all().filter_map(move |it| {
            Some((
                it,
                it.homes()
                    .iter()
                    .find(|home| home.structure == structure)?
                    .member,
            ))
        })
    }

    /// Those that every device of this minor version supports.
    pub(crate) fn mandatory_in(minor: u8) -> impl Iterator<Item = Self> {
        MANDATORY
            .iter()
            .take(usize::from(minor) + 1)
            .flat_map(|members| members.iter().copied().map(Self))
    }

    pub(crate) fn name(self) -> &'static str {
        MEMBERS[usize::from(self.0)].0
    }

    pub(crate) fn homes(self) -> &'static [Home] {
        MEMBERS[usize::from(self.0)].1
    }

    pub(crate) fn is_property(self) -> bool {
        self.homes()[0].structure.contains("Properties")
    }
}

impl ExtensionRow {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Some(
            &EXTENSIONS[EXTENSIONS
                .binary_search_by_key(&name, |row| row.name)
                .ok()?],
        )
    }

    pub(crate) fn mandatory(&self) -> impl Iterator<Item = Member> {
        self.mandatory.iter().copied().map(Member)
    }
}

/// The value of a subgroup operation's or a stage's bit, with its name.
pub(crate) fn bit(name: &str) -> Option<(&'static str, u32)> {
    Some(BITS[BITS.binary_search_by_key(&name, |row| row.0).ok()?])
}

/// The minor number in `VK_VERSION_1_2`.
pub(crate) fn minor_of(name: &str) -> Option<u8> {
    name.strip_prefix("VK_VERSION_1_")?.parse().ok()
}

pub(crate) const fn home(
    structure: &'static str,
    s_type: &'static str,
    member: &'static str,
    provider: &'static str,
) -> Home {
    Home {
        structure,
        s_type,
        member,
        provider,
    }
}

pub(crate) const fn extension(
    name: &'static str,
    is_for_instance: bool,
    promoted: Option<u8>,
    depends: &'static [&'static [&'static str]],
    mandatory: &'static [u16],
) -> ExtensionRow {
    ExtensionRow {
        name,
        is_for_instance,
        promoted,
        depends,
        mandatory,
    }
}
