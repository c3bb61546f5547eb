//! Stages that share a pipeline.

use serde::{Deserialize, Serialize};

use super::Specialization;
use crate::{Diagnostic, Severity};

/// Asks whether the stages of an open module fit each other, or else those of another: `other`, or
/// the file that comes with the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Connect {
    /// The number given to [`Open`](crate::inspect::Open).
    pub module: u32,
    /// The number of the other module, if that is open too.
    pub other: Option<u32>,
    /// Values for the specialization constants of both.
    pub spec: Vec<Specialization>,
}

/// The answer to [`Connect`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connected {
    /// Each two entry points that can share a pipeline, the earlier stage first.
    pub connections: Vec<Connection>,
    /// What is wrong with the other file, and what was not compared.
    pub diagnostics: Vec<Diagnostic>,
}

/// Two entry points in one pipeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    /// The stage and the name of the earlier one.
    pub producer: String,
    /// The same of the later one.
    pub consumer: String,
    /// Each input against the outputs, the outputs that nothing reads, and then built-ins, payloads and modes.
    pub variables: Vec<Joint>,
    /// The bindings and push constants that both use and do not agree on.
    pub conflicts: Vec<Joint>,
    /// What was not compared.
    pub remark: Option<String>,
}

/// A variable that two stages have in common, or should.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// Its name.
    pub name: String,
    /// `location 2`, or `set 0, binding 1`.
    pub place: String,
    /// How bad it is; none if the two agree.
    pub severity: Option<Severity>,
    /// A kebab-case name for what was found.
    pub code: String,
    /// What was found.
    pub message: String,
    /// The open module's side of it. In a pipeline, the later stage's if that has one.
    pub row: Option<u32>,
    /// In a pipeline, the place of that row's module among the request's.
    pub file: u32,
}
