//! What a module needs, and why.
//!
//! One pass over the instructions collects uses, from the grammar and from `rules.tsv`. They are then
//! set against what the module declares.

mod descriptors;
mod groups;
mod images;
mod layouts;
mod pointers;
mod rules;
mod scan;
mod stages;
mod users;
mod verdicts;
mod versions;
mod widths;

use spvlens_grammar::{Entry, Extension, Kind, Version};
use spvlens_protocol::needs::Verdict;

use self::rules::Level;
use self::scan::Scan;
use self::users::Rank;
pub use self::users::Users;
use crate::Analysis;

/// What a module needs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Whether it is for OpenCL.
    pub is_kernel: bool,
    /// The missing capabilities, then the declared ones.
    pub capabilities: Vec<Finding>,
    /// The same for extensions.
    pub extensions: Vec<Finding>,
    /// What Vulkan asks for although no capability stands for it.
    pub features: Vec<Finding>,
    /// The lowest version that the contents need. It is missing if the header's is lower.
    pub version: Finding,
    /// Capabilities that are used and are declared only by implication, with a row that uses each.
    pub implied: Vec<(Entry, u32)>,
    /// The extended sets that it imports, with their rows.
    pub sets: Vec<(Kind, u32)>,
    /// What the header's version no longer has.
    pub removed: Vec<Use>,
    /// The row and the message of a limit that was passed, so that the rest may be incomplete.
    pub limit: Option<(u32, String)>,
}

/// One thing that a module has or should have.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What.
    pub subject: Subject,
    /// Whether it is needed.
    pub verdict: Verdict,
    /// The row that declares it.
    pub row: Option<u32>,
    /// What else there is to say, with names in backticks.
    pub remark: String,
    /// What needs it, the most telling first.
    pub uses: Vec<Use>,
}

/// What a [`Finding`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A capability.
    Capability(Entry),
    /// An extension.
    Extension(Extension),
    /// A capability's number or an extension's name that the tables do not have.
    Unknown(String),
    /// A feature or a property of Vulkan's, as `rules.tsv` writes it.
    Member(&'static str),
    /// A version of SPIR-V.
    Version(Version),
}

/// The instructions to which one rule applies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use {
    /// What they do, with names in backticks.
    pub reason: String,
    /// Where the rule is written.
    pub source: &'static str,
    /// How many there are.
    pub count: u32,
    /// The first of them.
    pub first_row: Option<u32>,
    /// A few of them. Those that compute come first, and constants and variables last.
    pub rows: Vec<u32>,
    /// That of the first of those.
    rank: Option<Rank>,
    level: Level,
}

impl Use {
    /// Whether spirv-val refuses the module when the need is not met.
    pub fn is_enforced(&self) -> bool {
        self.level == Level::Error
    }
}

impl Finding {
    fn new(subject: Subject, verdict: Verdict, row: Option<u32>) -> Self {
        Self {
            subject,
            verdict,
            row,
            remark: String::new(),
            uses: Vec::new(),
        }
    }

    /// The most telling row that needs it, or else the one that declares it.
    pub fn first_row(&self) -> Option<u32> {
        self.uses
            .first()
            .and_then(|it| it.rows.first().copied())
            .or(self.row)
    }
}

impl Analysis {
    /// What the module needs.
    pub fn trace(&self) -> &Trace {
        self.trace.get_or_init(|| {
            let scan = Scan::of(self);
            let (mut capabilities, implied) = verdicts::capabilities(&scan);
            let (mut extensions, mut version, removed) = versions::judge(&scan);
            for finding in capabilities
                .iter_mut()
                .chain(&mut extensions)
                .chain([&mut version])
            {
                self.put_values_after_code(&mut finding.uses);
            }
            let feature = |need: &scan::Need| {
                let member = need.rule?.vulkan.as_deref().filter(|_| !scan.is_kernel)?;
                let mut finding = Finding::new(Subject::Member(member), Verdict::Needed, None);
                finding.uses.push(need.describe());
                Some(finding)
            };
            let features = scan.needs.iter().filter_map(feature).collect();
            Trace {
                is_kernel: scan.is_kernel,
                capabilities,
                extensions,
                features,
                version,
                implied,
                sets: scan.sets,
                removed,
                limit: scan.limit.into_inner(),
            }
        })
    }

    /// Moves the uses by constants and variables behind the others, if any is by a statement.
    fn put_values_after_code(&self, uses: &mut [Use]) {
        let is_value = |it: &Use| {
            let site = it
                .rows
                .first()
                .and_then(|&row| self.module.instruction(row as usize));
            it.rank > Some(Rank::Moves) && site.is_some_and(|it| it.result_type().is_some())
        };
        if uses
            .iter()
            .any(|it| it.rank.is_some_and(|rank| rank <= Rank::Moves))
        {
            uses.sort_by_key(is_value);
        }
    }
}
