//! Capabilities and extensions: those that a module has, and those that an entry would add.

use std::collections::BTreeSet;

use spvlens_diagnostic::Span;
use spvlens_grammar::{Entry, Environment, Kind, Prerequisite, Version};
use spvlens_needs::Implication;

/// Something that a module declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// `OpCapability`
    Capability(Entry),
    /// `OpExtension`
    Extension(String),
}

/// A requirement of the shader as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// What it is.
    pub requirement: Requirement,
    /// Where it comes from.
    pub origin: Origin,
    /// Of the properties that Vulkan has for a capability, those that the widths of the modes select.
    pub properties: Vec<&'static str>,
    /// The pass of a hook file that has it, from 1.
    pub pass: Option<u32>,
    /// The [condition](crate::Qualifier::condition) of the first qualifier that brings it.
    pub condition: Option<String>,
}

/// Where a [`Need`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// glslang declares it for the stage.
    Stage,
    /// A qualifier declares it, first here.
    Declared(Span),
    /// No qualifier declares it, and this number needs it or an alternative.
    Missing(Span),
}

impl Requirement {
    /// Its name.
    pub fn name(&self) -> &str {
        match self {
            Self::Capability(entry) => entry.name(),
            Self::Extension(name) => name,
        }
    }

    /// The list that holds it in a qualifier.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Capability(_) => "capabilities",
            Self::Extension(_) => "extensions",
        }
    }

    /// How that list has it.
    pub(crate) fn spelling(&self) -> String {
        match self {
            Self::Capability(entry) => entry.value().to_string(),
            Self::Extension(name) => format!("\"{name}\""),
        }
    }
}

/// What a module is and declares.
pub(crate) struct Available {
    version: Version,
    /// By number, since a capability can have several names.
    capabilities: BTreeSet<u32>,
    pub(crate) extensions: BTreeSet<String>,
}

impl Available {
    pub(crate) fn new(version: Version) -> Self {
        Self {
            version,
            capabilities: BTreeSet::new(),
            extensions: BTreeSet::new(),
        }
    }

    pub(crate) fn add_capability(&mut self, capability: Entry) {
        if self.capabilities.insert(capability.value()) {
            self.capabilities
                .extend(capability.implies().into_iter().map(Entry::value));
        }
    }

    pub(crate) fn enables(&self, entry: Entry) -> bool {
        // What a capability lists is what it implies.
        entry.kind() == Kind::Capability
            || entry.capabilities().is_empty()
            || entry
                .listed_capabilities()
                .any(|needed| self.capabilities.contains(&needed.value()))
    }

    /// The capability to declare for `implication`, unless one that will do is there.
    pub(crate) fn lacks_capability(&self, implication: Implication) -> Option<Entry> {
        let choices = implication.capabilities;
        choices
            .first()
            .filter(|_| !choices.iter().any(|it| self.capabilities.contains(&it.0)))?
            .entry()
    }

    /// The versions and extensions of which `entry` needs one, if none is there.
    pub(crate) fn lacking(&self, entry: Entry) -> Vec<Prerequisite> {
        let is_met = |prerequisite: &Prerequisite| match *prerequisite {
            Prerequisite::Version(version) => version <= self.version,
            Prerequisite::Extension(extension) => self.extensions.contains(extension.name()),
        };
        Some(entry.prerequisites())
            .filter(|all| !all.iter().any(is_met))
            .unwrap_or_default()
    }

    /// What to declare so that `entry` can be used, taking the best of any alternatives.
    pub(crate) fn lacks_for(&self, entry: Entry) -> Vec<Requirement> {
        let capability = preferred(entry)
            .into_iter()
            .next()
            .filter(|_| !self.enables(entry));
        let mut names: Vec<&str> = Vec::new();
        for needing in capability.into_iter().chain([entry]) {
            let mut choices =
                Vec::from_iter(self.lacking(needing).into_iter().filter_map(|it| match it {
                    Prerequisite::Extension(extension) => Some(extension),
                    Prerequisite::Version(_) => None,
                }));
            choices.sort_by_key(|it| (!Environment::Vulkan.allows(*it), standing(it.vendor())));
            if !choices.iter().any(|it| names.contains(&it.name())) {
                names.extend(choices.first().map(|it| it.name()));
            }
        }
        let extensions = names
            .into_iter()
            .map(|name| Requirement::Extension(name.to_owned()));
        capability
            .map(Requirement::Capability)
            .into_iter()
            .chain(extensions)
            .collect()
    }

    /// The same, and it is declared.
    pub(crate) fn complete(&mut self, entry: Entry) -> Vec<Requirement> {
        let lacks = self.lacks_for(entry);
        for requirement in &lacks {
            match requirement {
                Requirement::Capability(capability) => self.add_capability(*capability),
                Requirement::Extension(name) => _ = self.extensions.insert(name.clone()),
            }
        }
        lacks
    }
}

/// The capabilities that enable `entry` and that Vulkan allows, or else all, the best first.
pub(crate) fn preferred(entry: Entry) -> Vec<Entry> {
    let mut choices = Vec::from_iter(entry.listed_capabilities());
    if choices.iter().any(|&it| Environment::Vulkan.allows(it)) {
        choices.retain(|&it| Environment::Vulkan.allows(it));
    }
    // Where there is one for each width, that for 32 bits.
    choices.sort_by_key(|it| !it.name().contains("32"));
    choices.sort_by_key(|it| match it.min_version() {
        Some(_) => 0,
        None => it
            .providers()
            .iter()
            .map(|it| standing(it.vendor()))
            .min()
            .unwrap_or(u8::MAX),
    });
    choices
}

/// How widely an extension with this tag is likely to be there, from 1 for the widest.
fn standing(vendor: &str) -> u8 {
    match vendor {
        "KHR" => 1,
        "EXT" => 2,
        _ => 3,
    }
}
