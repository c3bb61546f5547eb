//! The least that a host must have, in Vulkan or in OpenCL.

use std::fmt;

use crate::Demand;
use crate::demand::PORTABILITY_SUBSET;

/// An API, and what comes on top of it.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The API and its version.
    pub api: Api,
    /// What comes on top of that.
    pub steps: Vec<Step>,
    /// For Vulkan, C statements that enable it.
    pub c: String,
}

/// A version of an API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// With its minor version.
    Vulkan(u8),
    /// With a version such as `2.1`, unless none is sure to take the module.
    OpenCl(Option<&'static str>),
}

/// One thing that the host must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// Its name; for an obstacle or a condition, a sentence.
    pub name: String,
    /// The struct that has the feature or the property.
    pub structure: Option<&'static str>,
    /// The subjects of the demands that ask for it.
    pub wanted_by: Vec<String>,
    /// What would do instead.
    pub alternatives: Vec<String>,
}

/// What a [`Step`] is, in the order of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// Something that this version of the API cannot give at all.
    Obstacle,
    /// Two things that cannot be enabled together.
    Conflict,
    /// Something that is newer than the tables.
    Unknown,
    /// A feature to enable.
    Feature,
    /// A device extension to enable.
    Extension,
    /// An instance extension to enable.
    InstanceExtension,
    /// A property to check.
    Property,
    /// A limit to check, since more than its guaranteed value is used.
    Limit,
    /// What an OpenCL device must report, or a device of the portability subset.
    Condition,
}

impl Step {
    pub(crate) fn new(kind: StepKind, name: String, wanted_by: &str) -> Self {
        Self {
            kind,
            name,
            structure: None,
            wanted_by: vec![wanted_by.to_owned()],
            alternatives: Vec::new(),
        }
    }
}

impl Demand {
    /// The step of one that is newer than the tables.
    pub(crate) fn unknown_step(&self) -> Step {
        let text = format!(
            "`{}` is unknown to this version of spvlens, so its requirements are not known",
            self.subject
        );
        Step::new(StepKind::Unknown, text, &self.subject)
    }

    pub(crate) fn on_portability_subset(&self) -> String {
        format!(
            "`{}`, on a device that has `{PORTABILITY_SUBSET}`",
            self.subject
        )
    }

    /// Its alternatives in `api`, with names in backticks. None if every device of that version meets it.
    pub fn alternatives(&self, api: Api) -> Option<Vec<String>> {
        match api {
            _ if self.is_unknown() => Some(vec!["unknown to this version of spvlens".to_owned()]),
            Api::Vulkan(_) if self.is_of_portability_subset() => {
                Some(vec![self.on_portability_subset()])
            }
            Api::Vulkan(minor) => self.in_vulkan(minor),
            Api::OpenCl(_) => self.in_opencl(&api.to_string()),
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vulkan(minor) => write!(f, "Vulkan 1.{minor}"),
            Self::OpenCl(Some(version)) => write!(f, "OpenCL {version}"),
            Self::OpenCl(None) => f.write_str("OpenCL"),
        }
    }
}
