//! What a module needs and why, what the host must enable for it, and where it will run.

mod device;
mod limits;
mod project;
mod versions;

use serde::{Deserialize, Serialize};

pub use self::device::{Fit, Host, Lack, Plan, ProfileFile, Step, StepKind, VULKAN_VERSIONS};
pub use self::limits::{Amount, Condition, LimitUse, Measure};
pub use self::project::{
    Exclude, Failures, PROJECT_PAGE, Reason, Survey, Surveyed, Tabulate, Tabulated, TabulatedFile,
};
pub use self::versions::{Api, HeaderVersion};
use crate::inspect::{Look, Origin, Row};
use crate::reflect::Specialization;
use crate::validate::Environment;
use crate::{Diagnostic, Token};

/// Asks what an open module needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Needs {
    /// The number given to [`Open`](crate::inspect::Open).
    pub module: u32,
    /// Where it should run.
    pub host: Host,
    /// Values for specialization constants.
    pub spec: Vec<Specialization>,
    /// How to write instructions.
    pub look: Look,
    /// Leave out the validation, which takes most of the time, and with it every profile.
    pub plan_only: bool,
}

/// The answer to [`Needs`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Needed {
    /// The capabilities that the module declares.
    pub declared: Vec<String>,
    /// For each need that none of those meets, a capability that would.
    pub missing: Vec<String>,
    /// The declared ones that nothing uses. The host must enable them all the same.
    pub unused: Vec<String>,
    /// The missing capabilities, then the declared ones.
    pub capabilities: Vec<Requirement>,
    /// The same for SPIR-V extensions.
    pub extensions: Vec<Requirement>,
    /// What the host must have although no capability stands for it.
    pub features: Vec<Requirement>,
    /// How much it uses of each of Vulkan's limits that it touches.
    pub limits: Vec<LimitUse>,
    /// The rules that apply to it and rest on the host's state. A yes holds if these do.
    pub conditions: Vec<Condition>,
    /// The header's version of SPIR-V.
    pub version: HeaderVersion,
    /// The lowest version that the contents need, given the declared extensions.
    pub lowest_version: Requirement,
    /// What the host must enable.
    pub enable: Plan,
    /// Whether it runs on each of the host's profiles.
    pub profiles: Vec<Fit>,
    /// Whether it is valid for the version that `enable` is for, with those features switched on. Null
    /// if that cannot be told, or was not asked.
    pub valid: Option<bool>,
    /// What it was validated for, if it was.
    pub environment: Option<Environment>,
    /// How many errors the validation found. `diagnostics` has the first few.
    pub error_count: u32,
    /// Why all this may be incomplete: the module is damaged, cut short or in part unknown.
    pub cannot_tell: Option<String>,
    /// What is missing, too new or invalid, and what is wrong with the profiles.
    pub diagnostics: Vec<Diagnostic>,
}

/// A capability, an extension, a feature or a version, and why the module has it or should.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    /// Its name.
    pub name: String,
    /// The search term that finds it in the Reference.
    pub term: Option<String>,
    /// Whether it is needed.
    pub verdict: Verdict,
    /// The row that declares it.
    pub row: Option<u32>,
    /// What else there is to say of the verdict.
    pub remark: Vec<Token>,
    /// What needs it.
    pub causes: Vec<Cause>,
    /// What the host must have for it.
    pub host: HostNeeds,
}

/// What the host must have for a requirement: any one of these lines. If every device of the API has
/// it, the one line is such as `nothing in Vulkan 1.2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec<Token>>", into = "Vec<Vec<Token>>")]
pub enum HostNeeds {
    /// Every device of this API has it.
    Nothing(Api),
    /// Any one of these will do.
    AnyOf(Vec<Vec<Token>>),
}

/// Whether a module needs something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is declared and used.
    #[default]
    Needed,
    /// It is used and not declared.
    Missing,
    /// It is declared, and the rules are sure that nothing uses it.
    Unused,
    /// It is declared, and no rule decides.
    NotTraced,
}

/// The instructions to which one rule applies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// What they do.
    pub reason: Vec<Token>,
    /// Where the rule is written.
    pub source: String,
    /// How many there are.
    pub count: u32,
    /// A few of them. Those that compute come first, and constants and variables last.
    pub sites: Vec<Site>,
    /// In a requirement's first cause, if those are types, variables or decorations: a few
    /// instructions that use them, in the same order.
    pub users: Vec<Site>,
    /// Whether other instructions use them too.
    pub has_more_users: bool,
}

/// An instruction, and the line that it comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The instruction.
    pub row: Row,
    /// The line, if the module says.
    pub source: Option<Origin>,
}

impl HostNeeds {
    /// How the line of [`Self::Nothing`] starts.
    const NOTHING: &str = "nothing in ";

    /// The alternatives in words.
    pub fn lines(&self) -> Vec<Vec<Token>> {
        self.clone().into()
    }
}

impl Default for HostNeeds {
    fn default() -> Self {
        Self::AnyOf(Vec::new())
    }
}

impl From<HostNeeds> for Vec<Vec<Token>> {
    fn from(needs: HostNeeds) -> Self {
        match needs {
            HostNeeds::Nothing(api) => vec![vec![Token {
                text: format!("{}{api}", HostNeeds::NOTHING),
                ..Token::default()
            }]],
            HostNeeds::AnyOf(lines) => lines,
        }
    }
}

impl From<Vec<Vec<Token>>> for HostNeeds {
    fn from(lines: Vec<Vec<Token>>) -> Self {
        let first = lines.iter().flatten().next();
        match first.and_then(|it| it.text.strip_prefix(Self::NOTHING)) {
            Some(api) => Self::Nothing(api.to_owned().into()),
            None => Self::AnyOf(lines),
        }
    }
}

impl Verdict {
    /// In words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Missing => "missing",
            Self::Unused => "unused",
            Self::NotTraced => "not traced",
        }
    }
}
