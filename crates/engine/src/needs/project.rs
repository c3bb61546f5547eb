//! Many files against their requirements and against profiles.

use std::collections::BTreeMap;

use spvlens_device::{Demands, Profile, Step, StepKind};
use spvlens_model::Model;
use spvlens_needs::Verdict;
use spvlens_protocol::needs::{
    Api, Fit, HeaderVersion, Lack, PROJECT_PAGE, Survey, Surveyed, Tabulate, Tabulated,
    TabulatedFile, VULKAN_VERSIONS,
};
use spvlens_protocol::{Diagnostic, Severity};

use super::devices::{self, Devices};
use super::validity::Validity;
use super::{capabilities, csv, header_version};
use crate::open_module::OpenModule;
use crate::validate::Target;

/// What each file needs, by its name.
#[derive(Debug, Default)]
pub struct Project(BTreeMap<String, ProjectFile>);

/// What is kept of one file.
#[derive(Debug)]
pub struct ProjectFile {
    version: HeaderVersion,
    /// None if it holds no module.
    demands: Option<Demands>,
    /// Why not all that it needs is known.
    incomplete: Option<String>,
    /// For each minor version of Vulkan that it may be planned for, or none for the lowest.
    validities: Vec<(Option<u8>, Validity)>,
    finding: Option<Diagnostic>,
    missing: Vec<String>,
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
        Self {
            version: HeaderVersion::NoModule,
            demands: None,
            validities: vec![(None, Validity::without_module())],
            incomplete: Some(
                finding
                    .as_ref()
                    .map_or("it holds no module", |it| &it.message)
                    .to_owned(),
            ),
            finding,
            missing: Vec::new(),
            unused: Vec::new(),
        }
    }

    /// `diagnostics` are those of reading the module. It is validated for the plan of each of `minors`.
    pub(super) fn of(
        module: &OpenModule,
        mut diagnostics: Vec<Diagnostic>,
        minors: &[Option<u8>],
    ) -> Self {
        let (model, needs) = (&module.model, module.requirements());
        let demands = devices::demands(model, needs);
        let mut checked = Vec::<(Target, Validity)>::new();
        let mut validity = |minor| {
            let target = Target::planned(model, &demands, minor);
            let known = checked.iter().find(|it| it.0 == target);
            let validity = known.map_or_else(|| Validity::of(module, &target), |it| it.1.clone());
            checked.push((target, validity.clone()));
            (minor, validity)
        };
        let validities = minors.iter().map(|&minor| validity(minor)).collect();
        diagnostics.extend(super::diagnostics(model, needs));
        Self {
            version: header_version(model),
            demands: Some(demands),
            incomplete: needs.incomplete.clone(),
            validities,
            finding: gravest(diagnostics),
            missing: capabilities(needs, |it| it == Verdict::Missing),
            unused: capabilities(needs, |it| it == Verdict::Unused),
        }
    }

    fn validity(&self, devices: &Devices) -> &Validity {
        let own = self.validities.iter().find(|it| it.0 == devices.minor);
        &own.unwrap_or(&self.validities[0]).1
    }

    /// Why not all that it needs is known, or not whether it is valid.
    pub(super) fn cannot_tell(&self, devices: &Devices) -> Option<&str> {
        let unchecked = &self.validity(devices).cannot_tell;
        self.incomplete.as_deref().or(unchecked.as_deref())
    }

    /// Why it is invalid, unless it is damaged.
    fn invalid(&self, devices: &Devices) -> Option<String> {
        let invalid = self.validity(devices).invalid();
        invalid.filter(|_| self.incomplete.is_none())
    }

    fn is_kernel(&self) -> bool {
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
            of_shader.map_or(&[], |it| &it.list),
            self.invalid(devices).as_deref(),
            self.cannot_tell(devices),
        )
    }

    /// Its verdict from each profile. A kernel has none, unless it is damaged and may be no kernel.
    fn fits(&self, devices: &Devices) -> Vec<Fit> {
        let is_kernel = self.incomplete.is_none() && self.is_kernel();
        let profiles = devices.profiles.iter().filter(|_| !is_kernel);
        profiles.map(|it| self.fit(it, devices)).collect()
    }

    fn row(&self, name: &str, devices: &Devices) -> TabulatedFile {
        let plan = self.demands.as_ref().map(|it| it.plan(devices.minor));
        let brief = |step: &Step| match step.kind {
            StepKind::Condition => step.wanted_by.join(", "),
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
            cannot_tell: self.cannot_tell(devices).map(str::to_owned),
            lacking: self.fits(devices).iter().map(lacking).collect(),
        }
    }
}

/// The first of the highest severity. A missing capability has a column of its own.
fn gravest(mut diagnostics: Vec<Diagnostic>) -> Option<Diagnostic> {
    diagnostics.retain(|it| it.severity > Severity::Note && it.code != "missing-capability");
    diagnostics.into_iter().rev().max_by_key(|it| it.severity)
}

impl Project {
    pub(crate) fn survey(&mut self, request: &Survey, bytes: &[u8]) -> Surveyed {
        let file = match &request.failure {
            Some(reason) => ProjectFile::unreadable(reason),
            None => {
                let mut loaded = spvlens_container::load(bytes);
                let diagnostics = crate::inspect::diagnostics(&loaded);
                // The table may be asked for any version, and by then the module is gone.
                let each = (0..VULKAN_VERSIONS.len() as u8).map(Some);
                let minors = Vec::from_iter([None].into_iter().chain(each));
                match loaded.module.take().map(Model::new).map(OpenModule::new) {
                    Some(module) => ProjectFile::of(&module, diagnostics, &minors),
                    None => ProjectFile::without_module(diagnostics),
                }
            }
        };
        self.add(&request.name, file);
        Surveyed {
            files: self.0.len() as u32,
        }
    }

    pub(crate) fn exclude(&mut self, names: &[String]) -> Surveyed {
        names.iter().for_each(|name| _ = self.0.remove(name));
        Surveyed {
            files: self.0.len() as u32,
        }
    }

    /// Adds a file, in the place of one of that name.
    pub fn add(&mut self, name: &str, file: ProjectFile) {
        self.0.insert(name.to_owned(), file);
    }

    /// The table. Of `request`, the host is not read: `devices` stands for it.
    pub fn tabulate(&self, devices: &Devices, request: &Tabulate) -> Tabulated {
        let modules = || self.0.values().filter_map(|file| file.demands.as_ref());
        let [shaders, kernels] =
            [false, true].map(|is_kernel| Demands::union(is_kernel, modules()));
        let plans = [&shaders, &kernels]
            .into_iter()
            .filter(|it| !it.list.is_empty());
        let cannot_tell = self.first(&|file| file.cannot_tell(devices).map(str::to_owned));
        let invalid = self.first(&|file| file.invalid(devices).filter(|_| !file.is_kernel()));
        let profiles = devices
            .profiles
            .iter()
            .filter(|_| !shaders.list.is_empty() || cannot_tell.is_some());
        let profiles = Vec::from_iter(profiles.map(|it| {
            devices::fit(
                it,
                &shaders.list,
                invalid.as_deref(),
                cannot_tell.as_deref(),
            )
        }));

        let is_listed = |(_, file): &(&String, &ProjectFile)| {
            !request.problems_only
                || file.finding.is_some()
                || file.validity(devices).valid != Some(true)
                || !file.missing.is_empty()
                || file.fits(devices).iter().any(|it| !it.runs)
        };
        let listed = Vec::from_iter(self.0.iter().filter(is_listed));
        let page = listed
            .iter()
            .skip(request.skipped as usize)
            .take(PROJECT_PAGE as usize);
        let csv = request.with_csv.then(|| {
            let rows = self
                .0
                .iter()
                .map(|(name, file)| (file.row(name, devices), file.fits(devices)));
            csv::table(&Vec::from_iter(rows), &profiles)
        });
        Tabulated {
            files: page.map(|(name, file)| file.row(name, devices)).collect(),
            listed_count: listed.len() as u32,
            module_count: modules().count() as u32,
            plans: plans
                .map(|it| devices::plan(it.plan(devices.minor)))
                .collect(),
            profiles,
            cannot_tell,
            diagnostics: devices.diagnostics.clone(),
            csv,
        }
    }

    /// The first file for which there is a `reason`, with that reason.
    fn first(&self, reason: &dyn Fn(&ProjectFile) -> Option<String>) -> Option<String> {
        let mut files = self
            .0
            .iter()
            .filter_map(|(name, file)| Some((name, reason(file)?)));
        let (name, why) = files.next()?;
        Some(match files.count() {
            0 => format!("{name}: {why}"),
            others => format!("{name} (the first of {} such files): {why}", others + 1),
        })
    }
}
