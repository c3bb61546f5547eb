//! Many files against their requirements and against profiles.

use std::collections::BTreeMap;

use spvlens_device::Demands;
use spvlens_model::Model;
use spvlens_protocol::Severity;
use spvlens_protocol::needs::{
    PROJECT_PAGE, Survey, Surveyed, Tabulate, Tabulated, VULKAN_VERSIONS,
};
use spvlens_reflect::StageInterfaces;

use super::devices::{self, Devices, Obstacles};
use super::failures::Tally;
use super::{ProjectFile, csv};
use crate::open_module::OpenModule;

/// What each file needs, by its name.
#[derive(Debug, Default)]
pub struct Project(BTreeMap<String, ProjectFile>);

impl Project {
    pub(crate) fn survey(&mut self, request: &Survey, bytes: &[u8]) -> Surveyed {
        let mut has_errors = true;
        let file = match &request.failure {
            Some(reason) => ProjectFile::unreadable(reason),
            None => {
                let mut loaded = spvlens_container::load(bytes);
                let diagnostics = crate::inspect::diagnostics(&loaded);
                has_errors = diagnostics.iter().any(|it| it.severity == Severity::Error);
                // The table may be asked for any version, and by then the module is gone.
                let each = (0..VULKAN_VERSIONS.len() as u8).map(Some);
                let minors = Vec::from_iter([None].into_iter().chain(each));
                match loaded.module.take().map(Model::new).map(OpenModule::new) {
                    Some(module) => {
                        ProjectFile::of(&module, &module.assessment(&[]), diagnostics, &minors)
                    }
                    None => ProjectFile::without_module(diagnostics),
                }
            }
        };
        self.add(&request.name, file);
        Surveyed {
            files: self.0.len() as u32,
            has_errors,
        }
    }

    pub(crate) fn exclude(&mut self, names: &[String]) -> Surveyed {
        names.iter().for_each(|name| _ = self.0.remove(name));
        Surveyed {
            files: self.0.len() as u32,
            has_errors: false,
        }
    }

    /// Adds a file, in the place of one of that name.
    pub fn add(&mut self, name: &str, file: ProjectFile) {
        self.0.insert(name.to_owned(), file);
    }

    /// The table. Of `request`, the host is not read: `devices` stands for it.
    pub fn tabulate(&self, devices: &Devices, request: &Tabulate) -> Tabulated {
        let modules = || self.0.values().filter_map(|file| file.demands.as_ref());
        let [mut shaders, kernels] =
            [false, true].map(|is_kernel| Demands::union(is_kernel, modules()));
        if let Some(output) = self.wider_output() {
            devices::add_wider_output(&mut shaders, &output);
        }
        let plans = [&shaders, &kernels]
            .into_iter()
            .filter(|it| !it.list.is_empty());
        let obstacles = Obstacles {
            invalid: self.first(&|file| {
                file.obstacles(devices)
                    .invalid
                    .clone()
                    .filter(|_| !file.is_kernel())
            }),
            incomplete: self.first(&|file| file.obstacles(devices).incomplete.clone()),
            undecided: self.first(&|file| file.obstacles(devices).undecided.clone()),
        };
        let profiles = devices
            .profiles
            .iter()
            .filter(|_| !shaders.list.is_empty() || obstacles.incomplete.is_some());
        let profiles = Vec::from_iter(profiles.map(|it| devices::fit(it, &shaders, &obstacles)));

        let (mut faulty, mut tallies) = (
            Tally::default(),
            Vec::from_iter(profiles.iter().map(|_| Tally::default())),
        );
        let mut listed = Vec::new();
        for (name, file) in &self.0 {
            let (anywhere, fits) = (file.fit_anywhere(devices), file.fits(devices));
            faulty.add(name, &anywhere);
            tallies
                .iter_mut()
                .zip(&fits)
                .for_each(|(tally, fit)| tally.add(name, fit));
            let has_problem = file.finding.is_some()
                || !anywhere.runs
                || !file.missing.is_empty()
                || fits.iter().any(|it| !it.runs);
            listed.extend((has_problem || !request.problems_only).then_some((name, file)));
        }
        let named = request.named_files.map_or(usize::MAX, |it| it as usize);
        let failures = tallies
            .into_iter()
            .zip(&profiles)
            .map(|(tally, fit)| tally.into_failures(Some(fit), named))
            .collect();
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
            plans: plans.map(|it| devices::plan(devices.plan(it))).collect(),
            profiles,
            failures,
            faulty: faulty.into_failures(None, named),
            cannot_tell: obstacles.incomplete,
            diagnostics: devices.diagnostics.clone(),
            csv,
        }
    }

    /// An output that is wider than its input, among files that evidently make one pipeline: all of the
    /// project's, or those whose names are the same up to the first dot. Their stages must otherwise fit.
    fn wider_output(&self) -> Option<String> {
        let stem = |name: &str| {
            let start = name.rfind(['/', '\\']).unwrap_or(0);
            name[..name[start..]
                .find('.')
                .map_or(name.len(), |dot| start + dot)]
                .to_owned()
        };
        let files = Vec::from_iter(&self.0);
        let namesakes = files.chunk_by(|a, b| stem(a.0) == stem(b.0));
        [&files[..]].into_iter().chain(namesakes).find_map(|group| {
            let stages = Vec::from_iter(group.iter().map(|it| &it.1.stages));
            let (file, output) = StageInterfaces::wider_output(&stages)?;
            Some(format!("{output} of {}", group[file].0))
        })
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
            others => format!("{name} (the first of {} such modules): {why}", others + 1),
        })
    }
}
