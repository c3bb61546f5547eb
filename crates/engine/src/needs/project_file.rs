//! What a project keeps of one file: what it needs and whether it is valid, and none of its words.

use spvlens_device::{Demands, Profile, Step, StepKind};
use spvlens_needs::Verdict;
use spvlens_protocol::needs::{Api, Fit, HeaderVersion, Lack, TabulatedFile};
use spvlens_protocol::{Diagnostic, Severity};
use spvlens_reflect::{Detail, StageInterfaces};

use super::devices::{self, Devices, Obstacles};
use super::validity::Validity;
use super::{Assessment, capabilities, header_version};
use crate::open_module::OpenModule;
use crate::validate::Target;

/// What is kept of one file.
#[derive(Debug)]
pub struct ProjectFile {
    version: HeaderVersion,
    /// None if it holds no module.
    pub(super) demands: Option<Demands>,
    /// Whether it holds no module, or instructions are lost or unknown.
    is_damaged: bool,
    /// For each minor version of Vulkan that it may be planned for, or none for the lowest.
    validities: Vec<(Option<u8>, Validity, Obstacles)>,
    pub(super) stages: StageInterfaces,
    pub(super) finding: Option<Diagnostic>,
    pub(super) missing: Vec<String>,
    unused: Vec<String>,
}

impl ProjectFile {
    /// A file whose bytes could not be had.
    pub fn unreadable(reason: &str) -> Self {
        let finding = spvlens_diagnostic::Diagnostic::error(
            "unreadable",
            reason,
            spvlens_diagnostic::Location::Byte(0),
        );
        Self::without_module(vec![Diagnostic::in_binary(&finding)])
    }

    pub(super) fn without_module(diagnostics: Vec<Diagnostic>) -> Self {
        let finding = gravest(diagnostics);
        let why = finding
            .as_ref()
            .map_or("the file contains no SPIR-V module", |it| &it.message);
        let obstacles = Obstacles {
            incomplete: Some(why.to_owned()),
            ..Obstacles::default()
        };
        Self {
            version: HeaderVersion::NoModule,
            demands: None,
            is_damaged: true,
            validities: vec![(None, Validity::without_module(), obstacles)],
            stages: StageInterfaces::default(),
            finding,
            missing: Vec::new(),
            unused: Vec::new(),
        }
    }

    /// `diagnostics` are those of reading the module. It is validated for the plan of each of `minors`.
    pub(super) fn of(
        module: &OpenModule,
        assessment: &Assessment,
        mut diagnostics: Vec<Diagnostic>,
        minors: &[Option<u8>],
    ) -> Self {
        let (model, needs) = (&module.model, module.requirements());
        let mut checked = Vec::<(Target, Validity)>::new();
        let mut validity = |minor| {
            let target = Target::planned(model, &assessment.demands, minor);
            let known = checked.iter().find(|it| it.0 == target);
            let validity = known.map_or_else(|| Validity::of(module, &target), |it| it.1.clone());
            checked.push((target, validity.clone()));
            let obstacles = Obstacles::of(assessment, &validity);
            (minor, validity, obstacles)
        };
        let validities = minors.iter().map(|&minor| validity(minor)).collect();
        diagnostics.extend_from_slice(&assessment.diagnostics);
        Self {
            version: header_version(model),
            demands: Some(assessment.demands.clone()),
            is_damaged: assessment.is_damaged,
            stages: crate::reflect::reflection(model, &[], Detail::Brief).stage_interfaces(),
            validities,
            finding: gravest(diagnostics),
            missing: capabilities(needs, |it| it == Verdict::Missing),
            unused: capabilities(needs, |it| it == Verdict::Unused),
        }
    }

    fn planned(&self, devices: &Devices) -> &(Option<u8>, Validity, Obstacles) {
        let own = self.validities.iter().find(|it| it.0 == devices.minor);
        own.unwrap_or(&self.validities[0])
    }

    fn validity(&self, devices: &Devices) -> &Validity {
        &self.planned(devices).1
    }

    pub(super) fn obstacles(&self, devices: &Devices) -> &Obstacles {
        &self.planned(devices).2
    }

    pub(super) fn is_kernel(&self) -> bool {
        self.demands.as_ref().is_some_and(|it| it.is_kernel)
    }

    fn finding(&self, devices: &Devices) -> Option<Diagnostic> {
        let errors = self.validity(devices).errors.first();
        gravest(self.finding.iter().chain(errors).cloned().collect())
    }

    pub(super) fn fit(&self, profile: &Profile, devices: &Devices) -> Fit {
        let of_shader = self.demands.as_ref().filter(|it| !it.is_kernel);
        devices::fit(
            profile,
            of_shader.unwrap_or(&Demands::default()),
            self.obstacles(devices),
        )
    }

    /// The same for any device.
    pub(super) fn fit_anywhere(&self, devices: &Devices) -> Fit {
        let Obstacles {
            invalid,
            incomplete,
            ..
        } = self.obstacles(devices).clone();
        Fit {
            runs: invalid.is_none() && incomplete.is_none(),
            invalid,
            cannot_tell: incomplete,
            ..Fit::default()
        }
    }

    /// Its verdict from each profile. A kernel has none, unless it is damaged and may be no kernel.
    pub(super) fn fits(&self, devices: &Devices) -> Vec<Fit> {
        let is_kernel = !self.is_damaged && self.is_kernel();
        let profiles = devices.profiles.iter().filter(|_| !is_kernel);
        profiles.map(|it| self.fit(it, devices)).collect()
    }

    pub(super) fn row(&self, name: &str, devices: &Devices) -> TabulatedFile {
        let plan = self.demands.as_ref().map(|it| devices.plan(it));
        let brief = |step: &Step| match step.kind {
            StepKind::Condition | StepKind::Unknown => step.wanted_by.join(", "),
            // A column for each amount would be too many.
            StepKind::Limit => step.name.split(' ').next().unwrap_or_default().to_owned(),
            _ => step.name.replace('`', ""),
        };
        let lacking = |fit: &Fit| {
            fit.lacking
                .iter()
                .map(Lack::describe)
                .chain(fit.invalid.clone())
                .chain(fit.describe_cannot_tell())
                .collect()
        };
        let validity = self.validity(devices);
        TabulatedFile {
            name: name.to_owned(),
            finding: self.finding(devices),
            version: self.version.clone(),
            valid: validity.valid,
            environment: validity.environment.clone(),
            error_count: validity.error_count,
            api: plan
                .as_ref()
                .map_or(Api::Unknown, |it| devices::api(it.api)),
            enable: plan.iter().flat_map(|it| &it.steps).map(brief).collect(),
            missing: self.missing.clone(),
            unused: self.unused.clone(),
            cannot_tell: self.obstacles(devices).cannot_tell(),
            lacking: self.fits(devices).iter().map(lacking).collect(),
        }
    }
}

/// The first of the highest severity. A missing capability has a column of its own.
fn gravest(mut diagnostics: Vec<Diagnostic>) -> Option<Diagnostic> {
    diagnostics.retain(|it| it.severity > Severity::Note && it.code != "missing-capability");
    diagnostics.into_iter().rev().max_by_key(|it| it.severity)
}
