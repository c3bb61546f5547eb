//! What a module needs, as chains from its instructions to what the host enables.

mod assessment;
mod csv;
mod devices;
mod failures;
mod project;
mod project_file;
mod validity;
mod writer;

use spvlens_device::{self as device, Handling};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_needs::{self as core, Requirements};
use spvlens_protocol::inspect::Look;
use spvlens_protocol::needs::{Api, HeaderVersion, Needed, Needs, Plan, Requirement};
use spvlens_protocol::reflect::Specialization;
use spvlens_protocol::{Diagnostic, Token};

pub(crate) use self::assessment::Assessment;
pub use self::devices::Devices;
pub(crate) use self::devices::{Obstacles, add_wider_output, fit, plan};
pub use self::project::Project;
pub use self::project_file::ProjectFile;
pub(crate) use self::validity::Validity;
use self::writer::Writer;
pub(crate) use self::writer::condition;
use crate::inspect::speller::Speller;
use crate::open_module::OpenModule;
use crate::reference::phrase::sentence;
use crate::validate::Target;

/// What a file in any form needs, and what a [`Project`] keeps of it for these `devices`. The
/// diagnostics of the profiles are left out.
pub fn needs_of<'a>(
    file: impl Into<spvlens_module::Contents<'a>>,
    devices: &Devices,
    spec: &[Specialization],
) -> (Needed, ProjectFile) {
    // A value may be given for a name that only the assembly has.
    let load = if spec.is_empty() {
        spvlens_container::load
    } else {
        spvlens_container::load_with_names
    };
    let mut loaded = load(file.into());
    let mut diagnostics = crate::inspect::diagnostics(&loaded);
    let Some(module) = loaded.module.take().map(Model::new).map(OpenModule::new) else {
        return needs_of_unreadable(diagnostics, devices);
    };
    let assessment = module.assessment(spec);
    let kept = ProjectFile::of(&module, &assessment, diagnostics.clone(), &[devices.minor]);
    let mut needed = validated(&module, &assessment, devices, Look::default());
    needed
        .diagnostics
        .extend(crate::reflect::spec_diagnostics(&module.model, spec));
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
        limits: Vec::new(),
        conditions: Vec::new(),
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
        cannot_tell: kept.obstacles(devices).incomplete.clone(),
        diagnostics,
    };
    (needed, kept)
}

/// With no device in mind. This does not link the validator.
pub(crate) fn needs_alone(module: &OpenModule) -> Needed {
    report(
        module,
        &module.assessment(&[]),
        &Devices::default(),
        Look::default(),
        Validity::default(),
    )
}

/// Of `request`, the host is not read: `devices` stands for it.
pub(crate) fn needs(module: &OpenModule, devices: &Devices, request: &Needs) -> Needed {
    let assessment = module.assessment(&request.spec);
    let mut needed = match request.plan_only {
        // Without the validator's verdict no profile can get one.
        true => {
            let devices = Devices {
                minor: devices.minor,
                ..Devices::default()
            };
            report(
                module,
                &assessment,
                &devices,
                request.look,
                Validity::default(),
            )
        }
        false => validated(module, &assessment, devices, request.look),
    };
    needed.diagnostics.extend(crate::reflect::spec_diagnostics(
        &module.model,
        &request.spec,
    ));
    needed
}

fn validated(
    module: &OpenModule,
    assessment: &Assessment,
    devices: &Devices,
    look: Look,
) -> Needed {
    let target = Target::planned(&module.model, &assessment.demands, devices.minor);
    report(
        module,
        assessment,
        devices,
        look,
        Validity::of(module, &target),
    )
}

fn report(
    module: &OpenModule,
    assessment: &Assessment,
    devices: &Devices,
    look: Look,
    validity: Validity,
) -> Needed {
    let (model, needs) = (&module.model, module.requirements());
    let Assessment {
        demands, runtime, ..
    } = assessment;
    let plan = devices.plan(demands);
    let all = needs
        .capabilities
        .iter()
        .chain(&runtime.features)
        .chain(&needs.extensions);
    let mut writer = Writer::new(Speller::new(model, look), all, demands, plan.api);

    let obstacles = Obstacles::of(assessment, &validity);
    let mut profiles = Vec::from_iter(
        devices
            .profiles
            .iter()
            .map(|it| fit(it, demands, &obstacles)),
    );
    for lack in profiles.iter_mut().flat_map(|fit| &mut fit.lacking) {
        if let Some(index) = lack
            .row
            .map(|it| writer.with_source_line(InstructionIndex(it)))
        {
            (lack.row, lack.site) = (Some(index.0), writer.site(index));
        }
    }
    let uses = match plan.api {
        device::Api::Vulkan(minor) => demands.limits.against_guarantee(minor),
        device::Api::OpenCl(_) => Vec::new(),
    };
    let limits = uses.iter().map(|it| writer.limit_use(it)).collect();
    let conditions = runtime
        .findings_of(Handling::Condition)
        .map(|it| writer.condition(it))
        .collect();
    let mut list =
        |all: &[core::Requirement]| all.iter().map(|it| writer.requirement(it)).collect();
    Needed {
        declared: capabilities(needs, |it| it != core::Verdict::Missing),
        missing: capabilities(needs, |it| it == core::Verdict::Missing),
        unused: capabilities(needs, |it| it == core::Verdict::Unused),
        capabilities: list(&needs.capabilities),
        extensions: list(&needs.extensions),
        features: list(&runtime.features),
        limits,
        conditions,
        version: header_version(model),
        lowest_version: writer.requirement(&needs.version),
        enable: devices::plan(plan),
        profiles,
        valid: validity.valid,
        environment: validity.environment,
        error_count: validity.error_count,
        cannot_tell: obstacles.incomplete,
        diagnostics: [assessment.diagnostics.clone(), validity.errors].concat(),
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
