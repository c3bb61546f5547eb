//! What a module asks of its host, apart from the module itself.

use spvlens_analysis::{Analysis, Finding, Subject};
use spvlens_device::{Demand, Profile, opencl_plan, vulkan_plan};
use spvlens_diagnostic::{Diagnostic, Location, Positions, Severity};
use spvlens_grammar::{Extension, Item, Kind, Version, VulkanTerm};
use spvlens_protocol::needs::{Fit, Host, Plan, VULKAN_VERSIONS, Verdict};

#[derive(Debug)]
pub(crate) struct Digest {
    pub(super) version: Version,
    pub(super) is_kernel: bool,
    /// Each with the row of an instruction that makes it.
    pub(super) demands: Vec<(Demand, Option<u32>)>,
    /// Why there may be more of them.
    pub(super) cannot_tell: Option<String>,
}

impl Digest {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let (trace, version) = (analysis.trace(), analysis.module().header().version);
        let of = |finding: &Finding| Some((demand(&finding.subject)?, finding.first_row()));
        let features = Vec::from_iter(trace.features.iter().filter_map(of));
        let narrowing = Vec::from_iter(features.iter().map(|it| it.0.clone()));

        let mut demands = vec![(Demand::of_version(version), None)];
        demands.extend(
            trace
                .capabilities
                .iter()
                .chain(&trace.extensions)
                .filter_map(of),
        );
        demands.extend(
            trace
                .implied
                .iter()
                .map(|&(capability, row)| (Demand::of_item(capability.into()), Some(row))),
        );
        // Vulkan's sets come with their extensions, and a non-semantic one may be ignored.
        let sets = trace
            .sets
            .iter()
            .filter(|(set, _)| trace.is_kernel && !set.name().starts_with("NonSemantic."));
        demands.extend(sets.map(|&(set, row)| (Demand::of_item(set.into()), Some(row))));
        // vk.xml lacks this capability, which comes with AMD's extension.
        if !trace.is_kernel
            && demands
                .iter()
                .any(|it| it.0.subject() == "SPV_AMD_shader_ballot")
        {
            demands.retain(|it| it.0.subject() != "Groups");
        }
        demands.iter_mut().for_each(|it| it.0.narrow(&narrowing));
        demands.extend(features);
        let module = analysis.module();
        let cannot_tell = module
            .damage()
            .or_else(|| Some(module.missing_part()?.message))
            .or_else(|| Some(trace.limit.clone()?.1));
        Self {
            cannot_tell,
            version,
            is_kernel: trace.is_kernel,
            demands,
        }
    }

    pub(super) fn plan(&self, minor: Option<u8>) -> Plan {
        plan(
            self.is_kernel,
            &Vec::from_iter(self.demands.iter().map(|it| &it.0)),
            minor,
        )
    }

    pub(super) fn fit(&self, profile: &Profile) -> Fit {
        let demands = self.demands.iter().map(|(demand, row)| (demand, *row));
        fit(profile, demands, self.cannot_tell.as_deref())
    }
}

/// Whether a profile meets `demands`. If they may be incomplete, it is never a yes.
pub(super) fn fit<'d>(
    profile: &Profile,
    demands: impl IntoIterator<Item = (&'d Demand, Option<u32>)>,
    cannot_tell: Option<&str>,
) -> Fit {
    let mut fit = profile.fit(demands.into_iter());
    fit.runs &= cannot_tell.is_none();
    fit.cannot_tell = cannot_tell.map(str::to_owned);
    fit
}

pub(super) fn plan(is_kernel: bool, demands: &[&Demand], minor: Option<u8>) -> Plan {
    let mut plan = if is_kernel {
        opencl_plan(demands)
    } else {
        vulkan_plan(demands, minor)
    };
    for step in &mut plan.steps {
        step.term = host_term(step.name.rsplit(' ').next().unwrap_or_default());
    }
    plan
}

/// The term that finds a name of Vulkan's or OpenCL's, if the Reference ties anything to it.
pub(super) fn host_term(name: &str) -> Option<String> {
    let bare = name.rsplit("::").next()?;
    (bare.to_ascii_lowercase().starts_with("cl_") || items_needing(bare).next().is_some())
        .then(|| bare.to_owned())
}

/// The capabilities and extensions that a feature or an extension of Vulkan's allows.
pub(crate) fn items_needing(name: &str) -> impl Iterator<Item = Item> {
    let is_named = move |term: &VulkanTerm| {
        term.member.map_or(term.requires.contains(&name), |it| {
            it.name == name || it.value == Some(name)
        })
    };
    let items = Kind::Capability
        .entries()
        .map(Item::from)
        .chain(Extension::all().map(Item::from));
    items.filter(move |it| it.vulkan_terms().iter().any(is_named))
}

pub(super) fn demand(subject: &Subject) -> Option<Demand> {
    match subject {
        Subject::Member(text) => Demand::of_member(text),
        Subject::Version(version) => Some(Demand::of_version(*version)),
        Subject::Unknown(name) => Some(Demand::of_unknown(name)),
        _ => item(subject).map(Demand::of_item),
    }
}

pub(super) fn item(subject: &Subject) -> Option<Item> {
    match *subject {
        Subject::Capability(capability) => Some(capability.into()),
        Subject::Extension(extension) => Some(extension.into()),
        _ => None,
    }
}

pub(super) fn name(subject: &Subject) -> String {
    demand(subject)
        .map(|it| it.subject().to_owned())
        .unwrap_or_default()
}

/// The names of the capabilities whose verdict is `wanted`.
pub(super) fn capabilities(analysis: &Analysis, wanted: impl Fn(Verdict) -> bool) -> Vec<String> {
    let findings = analysis.trace().capabilities.iter();
    findings
        .filter(|it| wanted(it.verdict))
        .map(|it| name(&it.subject))
        .collect()
}

/// What is missing, too new or too old, and a limit that was passed.
pub(super) fn diagnostics(analysis: &Analysis) -> Vec<spvlens_protocol::Diagnostic> {
    let (trace, module) = (analysis.trace(), analysis.module());
    let groups = [
        ("missing-capability", &trace.capabilities[..]),
        ("missing-extension", &trace.extensions),
        ("version-too-low", std::slice::from_ref(&trace.version)),
    ];
    let mut found = Vec::new();
    for (code, findings) in groups {
        for finding in findings.iter().filter(|it| it.verdict == Verdict::Missing) {
            let why = finding
                .uses
                .iter()
                .find(|it| it.is_enforced())
                .or(finding.uses.first());
            let what = match &finding.subject {
                Subject::Version(version) => format!(
                    "the header says SPIR-V {}, but {version} is needed",
                    module.header().version
                ),
                subject => format!("`{}` is not declared", name(subject)),
            };
            found.extend(why.map(|why| (code, what, why)));
        }
    }
    let removed = format!("SPIR-V {} no longer has this", module.header().version);
    found.extend(
        trace
            .removed
            .iter()
            .map(|why| ("version-too-high", removed.clone(), why)),
    );

    let offset = |row: Option<u32>| {
        let instruction = row.and_then(|row| module.instruction(row as usize));
        Location::Byte(instruction.map_or(0, |it| it.offset()))
    };
    let diagnostic = |(code, what, why): (&'static str, String, &spvlens_analysis::Use)| {
        let severity = if why.is_enforced() {
            Severity::Error
        } else {
            Severity::Warning
        };
        let message = format!("{what}: the instruction here {}", why.reason);
        Diagnostic::new(severity, code, message, offset(why.first_row))
    };
    let limit = trace
        .limit
        .clone()
        .map(|(row, message)| Diagnostic::error("report-limit", message, offset(Some(row))));
    // A damaged module has been reported as such.
    let missing_part = module.missing_part().filter(|_| module.damage().is_none());
    let all = found
        .into_iter()
        .map(diagnostic)
        .chain(limit)
        .chain(missing_part);
    all.map(|it| {
        let mut diagnostic = spvlens_protocol::Diagnostic::in_binary(&it);
        diagnostic.row = diagnostic
            .offset
            .and_then(|it| Some(module.index_at(it as usize)? as u32));
        diagnostic
    })
    .collect()
}

/// A [`Host`], with its profiles read.
#[derive(Debug, Default)]
pub struct Devices {
    pub(super) minor: Option<u8>,
    pub(super) profiles: Vec<Profile>,
    /// What is wrong with the profiles. Each message starts with its file's name.
    pub diagnostics: Vec<spvlens_protocol::Diagnostic>,
}

impl Devices {
    /// Reads the profiles.
    ///
    /// # Errors
    ///
    /// If there is no such version or profile.
    pub fn of(host: &Host) -> Result<Self, String> {
        let minor = |name: &String| {
            let minor = VULKAN_VERSIONS.iter().position(|it| it == name);
            minor.map(|it| it as u8).ok_or_else(|| {
                format!(
                    "`{name}` is not one of Vulkan's versions: {}",
                    VULKAN_VERSIONS.join(", ")
                )
            })
        };
        let (profiles, faults) = spvlens_device::profiles(host)?;
        let diagnostic = |(file, fault): &(usize, Diagnostic)| {
            let file = host.files.get(*file)?;
            let mut diagnostic =
                spvlens_protocol::Diagnostic::in_text(fault, &Positions::new(&file.text));
            diagnostic.message = format!(
                "{}:{}: {}",
                file.name,
                diagnostic.place(),
                diagnostic.message
            );
            Some(diagnostic)
        };
        Ok(Self {
            minor: host.vulkan.as_ref().map(minor).transpose()?,
            profiles,
            diagnostics: faults.iter().filter_map(diagnostic).collect(),
        })
    }
}
