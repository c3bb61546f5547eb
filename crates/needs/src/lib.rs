//! The capabilities, extensions, Vulkan features and version of SPIR-V that a module needs, and why.
//!
//! One pass over the instructions counts the uses of the grammar's entries and of the rules in
//! `rules.tsv`. Those are then compared with what the module declares. [`Runtime`] adds what only a
//! device's verdict needs. Any module that can be read gets an answer. This crate knows no profile, and nothing of reports or the page. It is internal to
//! spvlens, and may change with any release.
//!
//! ```
//! use spvlens_model::Model;
//! use spvlens_needs::{Requirements, Verdict};
//!
//! let module = spvlens_container::load(&b"%double = OpTypeFloat 64"[..]).module.unwrap();
//! let requirements = Requirements::of(&Model::new(module));
//! let first = &requirements.capabilities[0];
//! assert_eq!((&*first.subject.name(), first.verdict), ("Float64", Verdict::Missing));
//! ```

mod capabilities;
mod diagnostics;
mod extensions;
mod implication;
mod limits;
mod ranking;
mod reasons;
mod rules;
mod runtime;
mod scan;
mod usage;
mod users;

#[rustfmt::skip]
#[allow(non_camel_case_types, clippy::enum_variant_names, clippy::upper_case_acronyms)]
mod generated {
    pub(crate) mod rules;
}

use spvlens_diagnostic::Diagnostic;
use spvlens_grammar::{Entry, Extension, Kind, Version};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;

pub use self::implication::Implication;
use self::limits::MAX_UNKNOWN;
use self::ranking::Rank;
pub use self::reasons::reasons_for;
use self::rules::Level;
pub use self::runtime::{Finding, Runtime, add_layout_uses};
use self::scan::Scan;
use self::usage::Usage;
pub use self::users::{Users, users};

/// What a module needs.
#[derive(Debug)]
pub struct Requirements {
    /// The missing capabilities, then the declared ones.
    pub capabilities: Vec<Requirement>,
    /// The same for extensions.
    pub extensions: Vec<Requirement>,
    /// What the host must have although no capability stands for it. [`Runtime`] has more.
    pub features: Vec<Requirement>,
    /// The lowest version that the contents need. It is missing if the header's is lower.
    pub version: Requirement,
    /// Capabilities that are used and are declared only by implication, each with its first use.
    pub implied: Vec<(Entry, InstructionIndex)>,
    /// The extended instruction sets that it imports, each with its first import.
    pub sets: Vec<(Kind, InstructionIndex)>,
    /// What is missing, too new or too old, and a limit that was passed.
    pub diagnostics: Vec<Diagnostic>,
    /// Why it may need more than this: it is damaged, cut short, in part unknown or over a limit.
    pub incomplete: Option<String>,
}

/// One thing that a module declares or should declare.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// What it is.
    pub subject: Subject,
    /// Whether it is needed.
    pub verdict: Verdict,
    /// The instruction that declares it.
    pub declaration: Option<InstructionIndex>,
    /// What else there is to say, with names in backticks.
    pub remark: String,
    /// What needs it, the most telling first.
    pub causes: Vec<Cause>,
}

/// What a [`Requirement`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A capability.
    Capability(Entry),
    /// An extension.
    Extension(Extension),
    /// A capability's number or an extension's name that the tables do not have.
    Unknown(String),
    /// A feature, a property or an extension of Vulkan, as `rules.tsv` writes it.
    Vulkan(&'static str),
    /// An extension or a query of OpenCL, likewise.
    OpenCl(&'static str),
    /// A version of SPIR-V.
    Version(Version),
}

/// Whether a module needs something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is declared and used.
    Needed,
    /// It is used and not declared.
    Missing,
    /// It is declared, and the rules are sure that nothing uses it.
    Unused,
    /// It is declared, and no rule decides.
    NotTraced,
}

/// The instructions to which one rule applies.
#[derive(Clone, Debug)]
pub struct Cause {
    /// What they do, with names in backticks.
    pub reason: String,
    /// Where the rule is written.
    pub source: &'static str,
    /// How many there are.
    pub count: u32,
    /// A few of them. Those that compute come first, and constants and variables last.
    pub sites: Vec<InstructionIndex>,
    /// The first of them in the module.
    first: InstructionIndex,
    /// The rank of the first of `sites`.
    rank: Option<Rank>,
    level: Level,
}

impl Requirements {
    /// Works out what `model` needs.
    pub fn of(model: &Model) -> Self {
        let scan = Scan::of(model);
        let (mut capabilities, implied) = capabilities::judge(&scan);
        let (mut extensions, mut version) = extensions::judge(&scan);
        for it in capabilities
            .iter_mut()
            .chain(&mut extensions)
            .chain([&mut version])
        {
            ranking::put_statements_first(model, &mut it.causes);
        }
        let features = scan.usages.iter().filter_map(Requirement::of_host);
        let features =
            features.filter(|it| scan.is_kernel == matches!(it.subject, Subject::OpenCl(_)));
        let mut sets = Vec::<(Kind, _)>::new();
        for &(index, name) in &scan.imports {
            let set = Kind::extended_set(name).filter(|set| sets.iter().all(|it| it.0 != *set));
            sets.extend(set.map(|set| (set, index)));
        }
        let mut all = Self {
            capabilities,
            extensions,
            features: features.collect(),
            version,
            implied,
            sets,
            diagnostics: Vec::new(),
            incomplete: None,
        };
        all.diagnose(&scan);
        all
    }
}

impl Requirement {
    fn new(subject: Subject, verdict: Verdict, declaration: Option<InstructionIndex>) -> Self {
        Self {
            subject,
            verdict,
            declaration,
            remark: String::new(),
            causes: Vec::new(),
        }
    }

    fn caused(subject: Subject, verdict: Verdict, cause: Cause) -> Self {
        Self {
            causes: vec![cause],
            ..Self::new(subject, verdict, None)
        }
    }

    /// What a rule that surely applies asks of the host.
    fn of_host(usage: &Usage) -> Option<Self> {
        let row = usage
            .row()
            .filter(|it| usage.level >= it.level.min(Level::Justifies))?;
        Some(Self::caused(
            row.host_subject()?,
            Verdict::Needed,
            usage.cause(),
        ))
    }

    /// One for each declaration of something that the tables do not have, up to a limit on `what`.
    fn unknown(
        scan: &Scan<'_>,
        what: &str,
        names: &mut dyn Iterator<Item = (InstructionIndex, String)>,
    ) -> Vec<Self> {
        let listed = names.take(MAX_UNKNOWN).map(|(index, name)| Self {
            remark: "It is unknown to this version of spvlens.".to_owned(),
            ..Self::new(Subject::Unknown(name), Verdict::NotTraced, Some(index))
        });
        let listed = listed.collect();
        if let Some((index, _)) = names.next() {
            scan.exceed(index, MAX_UNKNOWN, what);
        }
        listed
    }

    /// The most telling instruction that needs it, or else the one that declares it.
    pub fn best_site(&self) -> Option<InstructionIndex> {
        let cause = self.causes.first();
        cause
            .and_then(|it| it.sites.first().copied())
            .or(self.declaration)
    }
}

impl Subject {
    /// Its name; for a version, its number.
    pub fn name(&self) -> String {
        match self {
            Self::Capability(it) => it.name().to_owned(),
            Self::Extension(it) => it.name().to_owned(),
            Self::Unknown(name) => name.clone(),
            Self::Vulkan(name) | Self::OpenCl(name) => (*name).to_owned(),
            Self::Version(it) => it.to_string(),
        }
    }
}
