//! Many modules at once. The engine keeps what each one needs, and none of their words.

use serde::{Deserialize, Serialize};

use super::{Api, Fit, HeaderVersion, Host, Plan};
use crate::Diagnostic;
use crate::validate::Environment;

/// The files in one page of a [`Tabulate`].
pub const PROJECT_PAGE: u32 = 100;

/// Adds the file that comes with the request to the project, in the place of one of that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Survey {
    /// Its name.
    pub name: String,
    /// Why the file cannot come with the request. It gets a row that says so.
    pub failure: Option<String>,
}

/// Takes files out of the project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exclude {
    /// Their names.
    pub names: Vec<String>,
}

/// The answer to [`Survey`] and [`Exclude`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surveyed {
    /// How many files the project now has.
    pub files: u32,
    /// Whether the file that was added is no module, or is one with errors in its words.
    pub has_errors: bool,
}

/// Asks for the table of the project's files, in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tabulate {
    /// Where they should run.
    pub host: Host,
    /// How many files to pass over.
    pub skipped: u32,
    /// List only the files that have a finding, or that a profile cannot run.
    pub problems_only: bool,
    /// How many files each reason of the `failures` names; all if none.
    pub named_files: Option<u32>,
    /// Also give `csv`, of all files.
    pub with_csv: bool,
}

/// The answer to [`Tabulate`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tabulated {
    /// A page of the files.
    pub files: Vec<TabulatedFile>,
    /// How many there are on all pages.
    pub listed_count: u32,
    /// How many of the project's files hold a module.
    pub module_count: u32,
    /// What to enable for all of them: one plan for the shaders and one for the kernels.
    pub plans: Vec<Plan>,
    /// Whether each profile runs all of the shaders.
    pub profiles: Vec<Fit>,
    /// For each of those, the shaders that get no yes.
    pub failures: Vec<Failures>,
    /// The files that no device may be given, or that are not wholly known, whatever the profile.
    pub faulty: Failures,
    /// Why the plans may be incomplete: the first file that is damaged or cannot be read.
    pub cannot_tell: Option<String>,
    /// What is wrong with the profiles.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file against every requirement and profile.
    pub csv: Option<String>,
}

/// The files that get no yes, and why.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failures {
    /// How many were judged.
    pub total: u32,
    /// How many get a no.
    pub failed: u32,
    /// Of how many it cannot be told.
    pub undecided: u32,
    /// The commonest first. A file may have several.
    pub reasons: Vec<Reason>,
    /// What no one file needs, but all of them together do.
    pub together: Vec<String>,
}

/// Why some files get no yes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// In words, with names in backticks.
    pub text: String,
    /// How many files have it.
    pub count: u32,
    /// The first of them.
    pub files: Vec<String>,
}

impl Failures {
    /// `36 of 200 shaders fail on` and the `profile`, or the like. Without one it is about any device.
    pub fn headline(&self, profile: Option<&str>) -> String {
        let Self {
            total,
            failed,
            undecided,
            ..
        } = *self;
        let on = profile.map(|it| format!(" on {it}")).unwrap_or_default();
        // Kernels are not checked against profiles.
        let noun = profile.map_or("module", |_| "shader");
        let of_all = format!("of {total} {noun}{}", if total == 1 { "" } else { "s" });
        let start = match (failed, profile) {
            (0, _) if undecided > 0 || !self.together.is_empty() => {
                format!("0 {of_all} fail individually{on}")
            }
            (0, Some(_)) if total == 1 => format!("1 {of_all} runs{on}"),
            (0, Some(_)) => format!("{total} {of_all} run{on}"),
            (0, None) if total == 1 => format!("1 {of_all} is valid"),
            (0, None) => format!("{total} {of_all} are valid"),
            (1, _) => format!("1 {of_all} fails{on}"),
            _ => format!("{failed} {of_all} fail{on}"),
        };
        let more = (undecided > 0).then(|| format!(", and {undecided} cannot be checked"));
        let together =
            (failed == 0 && !self.together.is_empty()).then_some(", but together they fail");
        format!(
            "{start}{}{}",
            together.unwrap_or_default(),
            more.unwrap_or_default()
        )
    }
}

/// One file of a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TabulatedFile {
    /// Its name.
    pub name: String,
    /// The gravest thing that is wrong with it, other than a missing capability.
    pub finding: Option<Diagnostic>,
    /// The header's version of SPIR-V.
    pub version: HeaderVersion,
    /// Whether it is valid for the version that it needs, or null if that cannot be told.
    pub valid: Option<bool>,
    /// What it was validated for, if it holds a whole module.
    pub environment: Option<Environment>,
    /// How many errors the validation found.
    pub error_count: u32,
    /// The API and the version that it needs.
    pub api: Api,
    /// What it needs on top of that.
    pub enable: Vec<String>,
    /// The capabilities that it should declare.
    pub missing: Vec<String>,
    /// Those that it need not.
    pub unused: Vec<String>,
    /// Why not all that it needs is known: it is damaged, is no module or cannot be read. Or else what
    /// it needs that profiles do not record.
    pub cannot_tell: Option<String>,
    /// For each profile, why it is not a yes: what that lacks, why the file is invalid, and last any
    /// `cannot_tell`. There are none for a sound kernel.
    pub lacking: Vec<Vec<String>>,
}

impl TabulatedFile {
    /// What [`Fit::verdict`] gives for the profile of that index.
    pub fn verdict(&self, profile: usize) -> Option<&'static str> {
        let reasons = self.lacking.get(profile)?.len();
        let lacks = reasons > usize::from(self.cannot_tell.is_some());
        Some(super::device::verdict(reasons == 0, lacks))
    }
}
