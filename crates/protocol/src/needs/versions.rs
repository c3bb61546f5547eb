//! Versions of APIs and of SPIR-V. Each crosses as the text that it displays.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An API and its version: `Vulkan 1.2`, `OpenCL 2.1`, `OpenCL`, or empty for a file without a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Api {
    /// The file holds no module.
    #[default]
    Unknown,
    /// With its version.
    Vulkan(String),
    /// With its version, unless none is sure to take the module.
    OpenCl(Option<String>),
}

/// The version of SPIR-V in a header, such as `1.5`, or empty for a file without a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum HeaderVersion {
    /// The file holds no module.
    #[default]
    NoModule,
    /// As `major.minor`.
    Known(String),
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => Ok(()),
            Self::Vulkan(version) => write!(f, "Vulkan {version}"),
            Self::OpenCl(Some(version)) => write!(f, "OpenCL {version}"),
            Self::OpenCl(None) => f.write_str("OpenCL"),
        }
    }
}

impl From<String> for Api {
    fn from(text: String) -> Self {
        match text.split_once(' ').unwrap_or((&text, "")) {
            ("Vulkan", version) => Self::Vulkan(version.to_owned()),
            ("OpenCL", "") => Self::OpenCl(None),
            ("OpenCL", version) => Self::OpenCl(Some(version.to_owned())),
            _ => Self::Unknown,
        }
    }
}

impl From<Api> for String {
    fn from(api: Api) -> Self {
        api.to_string()
    }
}

impl fmt::Display for HeaderVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoModule => Ok(()),
            Self::Known(version) => f.write_str(version),
        }
    }
}

impl From<String> for HeaderVersion {
    fn from(text: String) -> Self {
        if text.is_empty() {
            Self::NoModule
        } else {
            Self::Known(text)
        }
    }
}

impl From<HeaderVersion> for String {
    fn from(version: HeaderVersion) -> Self {
        version.to_string()
    }
}
