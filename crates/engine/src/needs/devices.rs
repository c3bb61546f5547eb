//! Requirements as demands on a device, and a device's plans and verdicts as replies.

use spvlens_device::{self as device, Demand, Demands, Placed, Profile, items_needing};
use spvlens_diagnostic::Positions;
use spvlens_grammar::Item;
use spvlens_model::Model;
use spvlens_needs::{Requirement, Requirements, Subject};
use spvlens_protocol::Diagnostic;
use spvlens_protocol::needs::{Api, Fit, Host, Lack, Plan, Step, StepKind, VULKAN_VERSIONS};

/// A [`Host`], with its profiles read.
#[derive(Debug, Default)]
pub struct Devices {
    pub(super) minor: Option<u8>,
    pub(super) profiles: Vec<Profile>,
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
        let (profiles, faults) = device::profiles(&texts, &host.names, host.with_roadmap)?;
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
}

pub(crate) fn demands(model: &Model, needs: &Requirements) -> Demands {
    let placed = |it: &Requirement| Some((demand(&it.subject)?, it.best_site().map(|it| it.0)));
    let declared = needs
        .capabilities
        .iter()
        .chain(&needs.extensions)
        .filter_map(placed);
    let implied = needs
        .implied
        .iter()
        .map(|&(it, index)| (Demand::of_item(it.into()), Some(index.0)));
    Demands::of_module(
        model.declarations().is_kernel(),
        model.module().header().version,
        declared.chain(implied).collect(),
        &Vec::from_iter(needs.sets.iter().map(|&(set, index)| (set, index.0))),
        needs.features.iter().filter_map(placed).collect(),
    )
}

pub(super) fn demand(subject: &Subject) -> Option<Demand> {
    match subject {
        Subject::Vulkan(text) => Demand::of_member(text),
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

/// Whether a profile meets `demands`. If they may be incomplete or the module is invalid, it is never a yes.
pub(super) fn fit(
    profile: &Profile,
    demands: &[Placed],
    invalid: Option<&str>,
    cannot_tell: Option<&str>,
) -> Fit {
    let lacking = Vec::from_iter(profile.lacking(demands).into_iter().map(|it| Lack {
        any_of: it.any_of,
        wanted_by: it.wanted_by,
        only_in: it.only_in,
        row: it.instruction,
        site: None,
    }));
    Fit {
        name: profile.name.clone(),
        label: profile.label.clone(),
        vulkan: format!("1.{}", profile.minor),
        runs: lacking.is_empty() && invalid.is_none() && cannot_tell.is_none(),
        invalid: invalid.map(str::to_owned),
        cannot_tell: cannot_tell.map(str::to_owned),
        lacking,
        absent_parents: profile.absent_parents.clone(),
    }
}

pub(super) fn plan(plan: device::Plan) -> Plan {
    let step = |step: device::Step| Step {
        kind: match step.kind {
            device::StepKind::Obstacle => StepKind::Obstacle,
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
