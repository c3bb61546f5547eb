//! Requirements as demands on a device, and a device's plans and verdicts as replies.

use spvlens_device::{self as device, BuiltIn, Demand, Demands, Profile, items_needing};
use spvlens_diagnostic::Positions;
use spvlens_grammar::Item;
use spvlens_needs::Subject;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::needs::{
    Api, Fit, Host, Lack, Measure, Plan, Step, StepKind, VULKAN_VERSIONS,
};

use super::{Assessment, Validity};

/// The largest number that JavaScript holds exactly.
const MAX_EXACT: i64 = (1 << 53) - 1;

/// A [`Host`], with its profiles read.
#[derive(Debug, Default)]
pub struct Devices {
    pub(crate) minor: Option<u8>,
    pub(crate) profiles: Vec<Profile>,
    /// What is wrong with the profiles. Each message starts with its file's name.
    pub diagnostics: Vec<Diagnostic>,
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
        let texts = Vec::from_iter(host.files.iter().map(|it| &*it.text));
        let families = [
            (host.with_roadmap, BuiltIn::Roadmap),
            (host.with_android, BuiltIn::Android),
        ];
        let built_in = Vec::from_iter(families.iter().filter(|it| it.0).map(|it| it.1));
        let (profiles, faults) = device::profiles(&texts, &host.names, &built_in)?;
        let diagnostics = faults.iter().filter_map(|(file, fault)| {
            let file = host.files.get(*file)?;
            let mut diagnostic = Diagnostic::in_text(fault, &Positions::new(&file.text));
            diagnostic.message = format!(
                "{}:{}: {}",
                file.name,
                diagnostic.place(),
                diagnostic.message
            );
            Some(diagnostic)
        });
        Ok(Self {
            minor: host.vulkan.as_ref().map(minor).transpose()?,
            profiles,
            diagnostics: diagnostics.collect(),
        })
    }

    /// What to enable for `demands`. With a single profile, that is what it has wherever there is a choice.
    pub(crate) fn plan(&self, demands: &Demands) -> device::Plan {
        let only = self.profiles.first().filter(|_| self.profiles.len() == 1);
        demands.plan_for(only, self.minor)
    }
}

pub(super) fn demand(subject: &Subject) -> Option<Demand> {
    match subject {
        Subject::Vulkan(text) => Demand::of_member(text),
        Subject::OpenCl(text) => Some(Demand::of_opencl(text)),
        Subject::Version(version) => Some(Demand::of_version(*version)),
        Subject::Unknown(name) => Some(Demand::of_unknown(name)),
        Subject::Capability(_) | Subject::Extension(_) => item(subject).map(Demand::of_item),
    }
}

pub(super) fn item(subject: &Subject) -> Option<Item> {
    match *subject {
        Subject::Capability(capability) => Some(capability.into()),
        Subject::Extension(extension) => Some(extension.into()),
        _ => None,
    }
}

/// What keeps every profile from a yes, whatever that has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    /// Why no device may be given the module.
    pub(crate) invalid: Option<String>,
    /// Why not all that it needs is known, or not whether it is valid.
    pub(crate) incomplete: Option<String>,
    /// What it needs that profiles do not record.
    pub(crate) undecided: Option<String>,
}

impl Obstacles {
    pub(crate) fn of(assessment: &Assessment, validity: &Validity) -> Self {
        // What is wrong with a damaged module may only come from the damage.
        let invalid = validity.invalid().or(assessment.broken.clone());
        Self {
            invalid: invalid.filter(|_| !assessment.is_damaged),
            incomplete: assessment
                .incomplete
                .clone()
                .or(validity.cannot_tell.clone()),
            undecided: assessment.undecided.clone(),
        }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            invalid: self.invalid.or(other.invalid),
            incomplete: self.incomplete.or(other.incomplete),
            undecided: self.undecided.or(other.undecided),
        }
    }

    pub(super) fn cannot_tell(&self) -> Option<String> {
        self.incomplete.clone().or(self.undecided.clone())
    }
}

/// Whether a profile meets `demands`.
pub(crate) fn fit(profile: &Profile, demands: &Demands, obstacles: &Obstacles) -> Fit {
    let mut lacking = Vec::from_iter(profile.lacking(demands).into_iter().map(|it| Lack {
        any_of: it.any_of,
        wanted_by: it.wanted_by,
        only_in: it.only_in,
        allowed: it.measure.map(|it| measure(&it).allowed),
        conflict: None,
        row: it.instruction,
        site: None,
    }));
    let conflicts = demands.conflicts(profile.minor).into_iter();
    lacking.extend(conflicts.map(|why| Lack {
        conflict: Some(why),
        ..Lack::default()
    }));
    let cannot_tell = obstacles.cannot_tell();
    Fit {
        name: profile.name.clone(),
        label: profile.label.clone(),
        vulkan: format!("1.{}", profile.minor),
        runs: lacking.is_empty() && obstacles.invalid.is_none() && cannot_tell.is_none(),
        invalid: obstacles.invalid.clone(),
        cannot_tell,
        lacking,
        limits: profile.measure(demands).iter().map(measure).collect(),
        absent_parents: profile.absent_parents.clone(),
    }
}

pub(super) fn measure(it: &device::Measure) -> Measure {
    let exact = |number: i64| number.clamp(-MAX_EXACT, MAX_EXACT);
    Measure {
        name: it.limit.name().to_owned(),
        used: exact(it.used),
        allowed: exact(it.allowed),
        fits: it.fits(),
    }
}

/// `output` names one that has more components than its input.
pub(crate) fn add_wider_output(demands: &mut Demands, output: &str) {
    demands.add(
        "maintenance4",
        &format!("the output {output}, which is wider than its input"),
    );
}

pub(crate) fn plan(plan: device::Plan) -> Plan {
    let step = |step: device::Step| Step {
        kind: match step.kind {
            device::StepKind::Obstacle | device::StepKind::Conflict => StepKind::Obstacle,
            device::StepKind::Unknown => StepKind::Unknown,
            device::StepKind::Limit => StepKind::Limit,
            device::StepKind::Feature => StepKind::Feature,
            device::StepKind::Extension => StepKind::Extension,
            device::StepKind::InstanceExtension => StepKind::InstanceExtension,
            device::StepKind::Property => StepKind::Property,
            device::StepKind::Condition => StepKind::Condition,
        },
        term: host_term(step.name.rsplit(' ').next().unwrap_or_default()),
        name: step.name,
        structure: step.structure.map(str::to_owned),
        wanted_by: step.wanted_by,
        alternatives: step.alternatives,
    };
    Plan {
        api: api(plan.api),
        steps: plan.steps.into_iter().map(step).collect(),
        c: plan.c,
    }
}

pub(super) fn api(api: device::Api) -> Api {
    match api {
        device::Api::Vulkan(minor) => Api::Vulkan(format!("1.{minor}")),
        device::Api::OpenCl(version) => Api::OpenCl(version.map(str::to_owned)),
    }
}

/// The term that finds a name of Vulkan's or OpenCL's, if the Reference ties anything to it.
pub(super) fn host_term(name: &str) -> Option<String> {
    let bare = name.rsplit("::").next()?;
    (bare.to_ascii_lowercase().starts_with("cl_") || items_needing(bare).next().is_some())
        .then(|| bare.to_owned())
}
