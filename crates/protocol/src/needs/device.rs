//! The host's side: what to enable, and what a device has.

use serde::{Deserialize, Serialize};

use super::{Amount, Api, Measure, Site};

/// The versions that a [`Plan`] can be made for.
pub const VULKAN_VERSIONS: [&str; 5] = ["1.0", "1.1", "1.2", "1.3", "1.4"];

/// Where modules should run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host {
    /// One of [`VULKAN_VERSIONS`]. Without it, the lowest that takes the modules as they are.
    pub vulkan: Option<String>,
    /// Profiles and devices. A profile that another one inherits from is not checked by itself, nor
    /// is any in a file of which one is named.
    pub files: Vec<ProfileFile>,
    /// Profiles to check, built in or from `files`, by their names, the ends of those or some of their words.
    pub names: Vec<String>,
    /// Also check Khronos's Roadmap profiles.
    pub with_roadmap: bool,
    /// Also check Android's profiles.
    pub with_android: bool,
}

/// Vulkan profiles as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfileFile {
    /// What to call it in a diagnostic.
    pub name: String,
    /// The JSON.
    pub text: String,
}

/// The least that a host must have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The API and its version.
    pub api: Api,
    /// What comes on top of that.
    pub steps: Vec<Step>,
    /// For Vulkan, C statements that enable it.
    pub c: String,
}

/// One thing that the host must have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// Its name; for an obstacle, a condition or what is not known, a sentence.
    pub name: String,
    /// The struct that has the feature or the property.
    pub structure: Option<String>,
    /// The capabilities and extensions that ask for it, and the features that it brings.
    pub wanted_by: Vec<String>,
    /// What would do instead.
    pub alternatives: Vec<String>,
    /// The search term that finds it in the Reference.
    pub term: Option<String>,
}

/// What a [`Step`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// Something that this version of the API cannot give at all, or not together with another.
    Obstacle,
    /// Something that is newer than the tables.
    Unknown,
    /// A feature to enable.
    #[default]
    Feature,
    /// A device extension to enable.
    Extension,
    /// An instance extension to enable.
    InstanceExtension,
    /// A property to check.
    Property,
    /// A limit to check, since more than its guaranteed value is used.
    Limit,
    /// What an OpenCL device must report, or one of the portability subset.
    Condition,
}

/// Whether a module runs on a profile or a device.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The profile's name.
    pub name: String,
    /// Its label, or else its name.
    pub label: String,
    /// Its version of Vulkan.
    pub vulkan: String,
    /// Whether the module is valid, and the profile is sure to have all that it needs.
    pub runs: bool,
    /// Why the module is invalid. Then `runs` is false, even with nothing `lacking`. For a project it
    /// names the first such file. A damaged module has `cannot_tell` instead.
    pub invalid: Option<String>,
    /// Why not all that the module needs is known: it is damaged, cut short or in part unknown. Or else
    /// what it needs that profiles do not record. Then `runs` is false, even with nothing `lacking`. For a
    /// project it names the first such file.
    pub cannot_tell: Option<String>,
    /// What it is not sure to have, with the limits that are exceeded.
    pub lacking: Vec<Lack>,
    /// Each use against its limit there, in the order of the module's own `limits`.
    pub limits: Vec<Measure>,
    /// Profiles that it inherits from and that were not supplied. They may have what is lacking.
    pub absent_parents: Vec<String>,
}

/// Something that a profile lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lack {
    /// Any one of these would do. With none, Vulkan does not allow it at all.
    pub any_of: Vec<String>,
    /// The capability, extension, version or rule that asks for it.
    pub wanted_by: String,
    /// The profile's blocks that have it, if each is only one of several alternatives.
    pub only_in: Vec<String>,
    /// If it is a limit: the value that the profile has.
    pub allowed: Option<Amount>,
    /// If no device can give it together with the rest: why not.
    pub conflict: Option<String>,
    /// The row of an instruction that wants it.
    pub row: Option<u32>,
    /// That instruction.
    pub site: Option<Site>,
}

impl Step {
    /// Whether `reason`, which is one of `wanted_by`, only repeats its name.
    pub fn repeats(&self, reason: &str) -> bool {
        let (name, reason) = (
            self.name.replace('`', "").to_lowercase(),
            reason.to_lowercase(),
        );
        let is_sentence = matches!(
            self.kind,
            StepKind::Obstacle | StepKind::Unknown | StepKind::Condition
        );
        is_sentence && name.contains(&reason)
            || self.kind == StepKind::Property && reason.ends_with(&name)
    }
}

impl StepKind {
    /// In words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Obstacle => "obstacle",
            Self::Unknown => "unknown",
            Self::Limit => "limit",
            Self::Feature => "feature",
            Self::Extension => "extension",
            Self::InstanceExtension => "instance extension",
            Self::Property => "property",
            Self::Condition => "condition",
        }
    }
}

pub(super) fn verdict(runs: bool, is_ruled_out: bool) -> &'static str {
    match (runs, is_ruled_out) {
        (true, _) => "yes",
        (false, true) => "no",
        (false, false) => "cannot tell",
    }
}

impl Fit {
    /// `yes`, `no` or `cannot tell`.
    pub fn verdict(&self) -> &'static str {
        verdict(
            self.runs,
            !self.lacking.is_empty() || self.invalid.is_some(),
        )
    }

    /// `cannot_tell` as it is listed after what is lacking.
    pub fn describe_cannot_tell(&self) -> Option<String> {
        self.cannot_tell
            .as_ref()
            .map(|why| format!("cannot tell: {why}"))
    }
}

impl Lack {
    /// What is lacking, with names in backticks.
    pub fn describe(&self) -> String {
        if let Some(why) = &self.conflict {
            return format!("a way to enable everything: {why}");
        }
        if let Some(allowed) = self.allowed {
            return format!(
                "`{}`, for {}: its limit is {allowed}",
                self.any_of.concat(),
                self.wanted_by
            );
        }
        let mut text = match self.any_of.is_empty() {
            true => format!("`{}`, which Vulkan does not allow", self.wanted_by),
            false if self.any_of[0] == self.wanted_by => {
                format!("`{}`", self.any_of.join("` or `"))
            }
            // What modules need only together is wanted by a phrase.
            false if self.wanted_by.starts_with("the ") => {
                format!("`{}`, for {}", self.any_of.join("` or `"), self.wanted_by)
            }
            false => format!("`{}`, for `{}`", self.any_of.join("` or `"), self.wanted_by),
        };
        if !self.only_in.is_empty() {
            text += &format!(
                "; only the profile's alternative `{}` provides it",
                self.only_in.join("` or `")
            );
        }
        text
    }
}
