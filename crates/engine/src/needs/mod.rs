//! What a module needs, as chains from its instructions to what the host enables.

mod csv;
mod devices;
mod project;
mod validity;

use spvlens_device::{Demand, Demands};
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex};
use spvlens_needs::{self as core, Requirements, Subject, Users};
use spvlens_protocol::inspect::Look;
use spvlens_protocol::needs::{
    Api, Cause, HeaderVersion, HostNeeds, Needed, Plan, Requirement, Site, Verdict,
};
use spvlens_protocol::{Diagnostic, Token};

pub use self::devices::Devices;
pub(crate) use self::devices::demands;
pub use self::project::{Project, ProjectFile};
use self::validity::Validity;
use crate::inspect::rows::row;
use crate::inspect::source::origin;
use crate::inspect::speller::Speller;
use crate::open_module::OpenModule;
use crate::reference::phrase::sentence;
use crate::validate::Target;

/// What a file in any form needs, and what a [`Project`] keeps of it for these `devices`. The
/// diagnostics of the profiles are left out.
pub fn needs_of<'a>(
    file: impl Into<spvlens_module::Contents<'a>>,
    devices: &Devices,
) -> (Needed, ProjectFile) {
    let mut loaded = spvlens_container::load(file);
    let mut diagnostics = crate::inspect::diagnostics(&loaded);
    let Some(module) = loaded.module.take().map(Model::new).map(OpenModule::new) else {
        return needs_of_unreadable(diagnostics, devices);
    };
    let kept = ProjectFile::of(&module, diagnostics.clone(), &[devices.minor]);
    let mut needed = needs(&module, devices, Look::default());
    diagnostics.append(&mut needed.diagnostics);
    needed.diagnostics = diagnostics;
    (needed, kept)
}

/// The same for a file that holds no module or cannot be read, for these reasons.
pub fn needs_of_unreadable(
    diagnostics: Vec<Diagnostic>,
    devices: &Devices,
) -> (Needed, ProjectFile) {
    let kept = ProjectFile::without_module(diagnostics.clone());
    let needed = Needed {
        declared: Vec::new(),
        missing: Vec::new(),
        unused: Vec::new(),
        capabilities: Vec::new(),
        extensions: Vec::new(),
        features: Vec::new(),
        version: HeaderVersion::NoModule,
        lowest_version: Requirement::default(),
        enable: Plan {
            api: Api::Unknown,
            steps: Vec::new(),
            c: String::new(),
        },
        profiles: devices
            .profiles
            .iter()
            .map(|it| kept.fit(it, devices))
            .collect(),
        valid: Some(false),
        environment: None,
        error_count: 0,
        cannot_tell: kept.cannot_tell(devices).map(str::to_owned),
        diagnostics,
    };
    (needed, kept)
}

/// With no device in mind.
pub(crate) fn needs_alone(module: &OpenModule) -> Needed {
    plan_only(module, &Devices::default(), Look::default())
}

/// This does not link the validator. Without its verdict no profile can get one.
pub(crate) fn plan_only(module: &OpenModule, devices: &Devices, look: Look) -> Needed {
    let devices = Devices {
        minor: devices.minor,
        ..Devices::default()
    };
    let demands = demands(&module.model, module.requirements());
    report(module, &demands, &devices, look, Validity::default())
}

pub(crate) fn needs(module: &OpenModule, devices: &Devices, look: Look) -> Needed {
    let demands = demands(&module.model, module.requirements());
    let target = Target::planned(&module.model, &demands, devices.minor);
    report(
        module,
        &demands,
        devices,
        look,
        Validity::of(module, &target),
    )
}

fn report(
    module: &OpenModule,
    demands: &Demands,
    devices: &Devices,
    look: Look,
    validity: Validity,
) -> Needed {
    let (model, needs) = (&module.model, module.requirements());
    let plan = demands.plan(devices.minor);
    let all = needs
        .capabilities
        .iter()
        .chain(&needs.features)
        .chain(&needs.extensions);
    let subjects = Vec::from_iter(all.filter_map(|it| Some(&it.causes.first()?.sites[..])));
    let mut writer = Writer {
        speller: Speller::new(model, look),
        users: core::users(model, &subjects),
        subjects,
        demands,
        api: plan.api,
    };

    let cannot_tell = needs.incomplete.clone().or(validity.cannot_tell.clone());
    let invalid = validity.invalid().filter(|_| cannot_tell.is_none());
    let fit = |it| {
        devices::fit(
            it,
            &demands.list,
            invalid.as_deref(),
            cannot_tell.as_deref(),
        )
    };
    let mut profiles = Vec::from_iter(devices.profiles.iter().map(fit));
    for lack in profiles.iter_mut().flat_map(|fit| &mut fit.lacking) {
        if let Some(index) = lack
            .row
            .map(|it| writer.with_source_line(InstructionIndex(it)))
        {
            (lack.row, lack.site) = (Some(index.0), writer.site(index));
        }
    }
    let mut list =
        |all: &[core::Requirement]| all.iter().map(|it| writer.requirement(it)).collect();
    Needed {
        declared: capabilities(needs, |it| it != core::Verdict::Missing),
        missing: capabilities(needs, |it| it == core::Verdict::Missing),
        unused: capabilities(needs, |it| it == core::Verdict::Unused),
        capabilities: list(&needs.capabilities),
        extensions: list(&needs.extensions),
        features: list(&needs.features),
        version: header_version(model),
        lowest_version: writer.requirement(&needs.version),
        enable: devices::plan(plan),
        profiles,
        valid: validity.valid,
        environment: validity.environment,
        error_count: validity.error_count,
        cannot_tell,
        diagnostics: [diagnostics(model, needs), validity.errors].concat(),
    }
}

/// The names of the capabilities whose verdict is `wanted`.
fn capabilities(needs: &Requirements, wanted: fn(core::Verdict) -> bool) -> Vec<String> {
    let chosen = needs.capabilities.iter().filter(|it| wanted(it.verdict));
    chosen.map(|it| it.subject.name()).collect()
}

fn header_version(model: &Model) -> HeaderVersion {
    HeaderVersion::Known(model.module().header().version.to_string())
}

fn diagnostics(model: &Model, needs: &Requirements) -> Vec<Diagnostic> {
    let mut all = Vec::from_iter(needs.diagnostics.iter().map(Diagnostic::in_binary));
    for it in &mut all {
        it.row = it
            .offset
            .and_then(|it| Some(model.module().index_at(it as usize)? as u32));
    }
    all
}

struct Writer<'a> {
    speller: Speller<'a>,
    /// The sites of each requirement's first cause, and what uses each list of those.
    subjects: Vec<&'a [InstructionIndex]>,
    users: Vec<Users>,
    demands: &'a Demands,
    api: spvlens_device::Api,
}

impl<'a> Writer<'a> {
    fn requirement(&mut self, requirement: &core::Requirement) -> Requirement {
        let subject = &requirement.subject;
        let name = devices::demand(subject).map_or_else(String::new, |it| it.subject().to_owned());
        let causes = requirement.causes.iter().enumerate();
        Requirement {
            term: devices::item(subject).map(|item| item.term()),
            verdict: match requirement.verdict {
                core::Verdict::Needed => Verdict::Needed,
                core::Verdict::Missing => Verdict::Missing,
                core::Verdict::Unused => Verdict::Unused,
                core::Verdict::NotTraced => Verdict::NotTraced,
            },
            row: requirement.declaration.map(|it| it.0),
            remark: sentence(&requirement.remark),
            causes: causes
                .map(|(index, it)| self.cause(it, index == 0))
                .collect(),
            host: self.host(subject, &name),
            name,
        }
    }

    fn host(&self, subject: &Subject, name: &str) -> HostNeeds {
        let lines = if let Subject::Version(version) = *subject {
            let alone = Demands {
                is_kernel: self.demands.is_kernel,
                list: vec![(Demand::of_version(version), None)],
            };
            Some(vec![alone.plan(None).api.to_string()])
        } else {
            // The module's own demands have been narrowed by use.
            let own = self.demands.list.iter().find(|it| it.0.subject() == name);
            own.map_or(Some(Vec::new()), |it| it.0.alternatives(self.api))
        };
        match lines {
            Some(lines) => HostNeeds::AnyOf(lines.iter().map(|it| host_line(it)).collect()),
            None => HostNeeds::Nothing(devices::api(self.api)),
        }
    }

    fn cause(&mut self, cause: &core::Cause, with_users: bool) -> Cause {
        let users = self.users_of(|sites| with_users && sites == cause.sites);
        let mut sites =
            |all: &[InstructionIndex]| all.iter().filter_map(|&it| self.site(it)).collect();
        Cause {
            reason: sentence(&cause.reason),
            source: cause.source.to_owned(),
            count: cause.count,
            sites: sites(&cause.sites),
            users: sites(&users.indexes()),
            has_more_users: users.has_more,
        }
    }

    fn users_of(&self, is_subject: impl Fn(&[InstructionIndex]) -> bool) -> Users {
        let found = self.subjects.iter().position(|sites| is_subject(sites));
        found.map(|it| self.users[it].clone()).unwrap_or_default()
    }

    /// A type has no source line, so this gives its best user that has one, or else `index` itself.
    fn with_source_line(&self, index: InstructionIndex) -> InstructionIndex {
        let users = self
            .users_of(|sites| sites.first() == Some(&index))
            .indexes();
        users
            .into_iter()
            .find(|&it| self.with_line(it).is_some())
            .unwrap_or(index)
    }

    /// The instruction whose source line stands for that of `index`, if it has one.
    fn with_line(&self, index: InstructionIndex) -> Option<Instruction<'a>> {
        let model = self.speller.model;
        let instruction = model.instruction(index)?;
        let mut candidates = model
            .debug_declaration(instruction)
            .into_iter()
            .chain([instruction]);
        candidates.find(|&it| model.location(it).is_some())
    }

    fn site(&mut self, index: InstructionIndex) -> Option<Site> {
        Some(Site {
            row: row(&mut self.speller, index.into())?,
            source: self
                .with_line(index)
                .and_then(|it| origin(self.speller.model, it)),
        })
    }
}

/// Only what the Reference knows is a link.
pub(crate) fn host_line(line: &str) -> Vec<Token> {
    let mut tokens = sentence(line);
    for token in tokens
        .iter_mut()
        .filter(|it| it.text.starts_with("Vk") || it.text.starts_with("VK_"))
    {
        token.term = devices::host_term(&token.text);
    }
    tokens
}
