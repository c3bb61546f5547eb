//! Many files against their requirements and against profiles.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_analysis::Analysis;
use spvlens_device::{Demand, Profile};
use spvlens_protocol::needs::{
    Fit, Lack, PROJECT_PAGE, Plan, Step, StepKind, Survey, Surveyed, Tabulate, Tabulated,
    TabulatedFile, Verdict,
};
use spvlens_protocol::{Diagnostic, Severity, record};

use super::digest::{self, Devices, Digest};

/// What each file needs, by its name.
#[derive(Debug, Default)]
pub struct Project(BTreeMap<String, ProjectFile>);

/// What is kept of one file.
#[derive(Debug, Default)]
pub struct ProjectFile {
    digest: Option<Digest>,
    finding: Option<Diagnostic>,
    missing: Vec<String>,
    unused: Vec<String>,
}

impl ProjectFile {
    /// A file whose bytes could not be had.
    pub fn unreadable(reason: &str) -> Self {
        let finding = record!(Diagnostic {
            severity: Severity::Error,
            code: "unreadable".to_owned(),
            message: reason.to_owned(),
            offset: Some(0)
        });
        Self::of(None, vec![finding])
    }

    pub(super) fn of(analysis: Option<&Analysis>, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.extend(analysis.into_iter().flat_map(digest::diagnostics));
        diagnostics.retain(|it| it.severity > Severity::Note && it.code != "missing-capability");
        let names = |verdict| {
            analysis
                .map(|it| digest::capabilities(it, |it| it == verdict))
                .unwrap_or_default()
        };
        Self {
            digest: analysis.map(Digest::of),
            finding: diagnostics.into_iter().rev().max_by_key(|it| it.severity),
            missing: names(Verdict::Missing),
            unused: names(Verdict::Unused),
        }
    }

    /// Why not all that it needs is known.
    pub(super) fn cannot_tell(&self) -> Option<&str> {
        match &self.digest {
            Some(digest) => digest.cannot_tell.as_deref(),
            None => Some(
                self.finding
                    .as_ref()
                    .map_or("it holds no module", |it| &it.message),
            ),
        }
    }

    pub(super) fn fit(&self, profile: &Profile) -> Fit {
        match &self.digest {
            Some(digest) if !digest.is_kernel => digest.fit(profile),
            _ => digest::fit(profile, [], self.cannot_tell()),
        }
    }

    /// Its verdict from each profile. A kernel has none, unless it is damaged and may be no kernel.
    fn fits(&self, devices: &Devices) -> Vec<Fit> {
        let is_kernel = self
            .digest
            .as_ref()
            .is_some_and(|it| it.is_kernel && it.cannot_tell.is_none());
        let profiles = devices.profiles.iter().filter(|_| !is_kernel);
        profiles.map(|it| self.fit(it)).collect()
    }
}

impl Project {
    pub(crate) fn survey(&mut self, request: &Survey, bytes: &[u8]) -> Surveyed {
        let file = match &request.failure {
            Some(reason) => ProjectFile::unreadable(reason),
            None => {
                let mut loaded = spvlens_container::load(bytes);
                let diagnostics = crate::inspect::diagnostics(&loaded);
                ProjectFile::of(
                    loaded.module.take().map(Analysis::new).as_ref(),
                    diagnostics,
                )
            }
        };
        self.add(&request.name, file);
        record!(Surveyed {
            files: self.0.len() as u32
        })
    }

    pub(crate) fn exclude(&mut self, names: &[String]) -> Surveyed {
        names.iter().for_each(|name| _ = self.0.remove(name));
        record!(Surveyed {
            files: self.0.len() as u32
        })
    }

    /// Adds a file, in the place of one of that name.
    pub fn add(&mut self, name: &str, file: ProjectFile) {
        self.0.insert(name.to_owned(), file);
    }

    /// The table. Of `request`, the host is not read: `devices` stands for it.
    pub fn tabulate(&self, devices: &Devices, request: &Tabulate) -> Tabulated {
        let digests = || self.0.values().filter_map(|file| file.digest.as_ref());
        let union = |is_kernel: bool| {
            let mut all = BTreeMap::<&str, Vec<&Demand>>::new();
            for (demand, _) in digests()
                .filter(|it| it.is_kernel == is_kernel)
                .flat_map(|it| &it.demands)
            {
                let same = all.entry(demand.subject()).or_default();
                same.extend((!same.contains(&demand)).then_some(demand));
            }
            Vec::from_iter(all.into_values().flatten())
        };
        let unions = [false, true].map(|is_kernel| (is_kernel, union(is_kernel)));
        let plans = unions
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|(is_kernel, demands)| digest::plan(*is_kernel, demands, devices.minor));
        let cannot_tell = self.cannot_tell();
        let shaders = || unions[0].1.iter().map(|&demand| (demand, None));
        let profiles = devices
            .profiles
            .iter()
            .filter(|_| !unions[0].1.is_empty() || cannot_tell.is_some())
            .map(|it| digest::fit(it, shaders(), cannot_tell.as_deref()));

        let has_problem = |(_, file): &(&String, &ProjectFile)| {
            !request.problems_only
                || file.finding.is_some()
                || !file.missing.is_empty()
                || file.fits(devices).iter().any(|it| !it.runs)
        };
        let listed = Vec::from_iter(self.0.iter().filter(has_problem));
        let page = listed
            .iter()
            .skip(request.skipped as usize)
            .take(PROJECT_PAGE as usize);
        let mut table = record!(Tabulated {
            files: page.map(|(name, file)| row(name, file, devices)).collect(),
            listed_count: listed.len() as u32,
            module_count: digests().count() as u32,
            plans: plans.collect(),
            profiles: profiles.collect(),
            cannot_tell,
            diagnostics: devices.diagnostics.clone(),
        });
        table.csv = request.with_csv.then(|| {
            let rows = self
                .0
                .iter()
                .map(|(name, file)| (row(name, file, devices), file.fits(devices)));
            csv(&Vec::from_iter(rows), &table)
        });
        table
    }

    /// The first file whose needs are not all known, and why.
    fn cannot_tell(&self) -> Option<String> {
        let mut files = self
            .0
            .iter()
            .filter_map(|(name, file)| Some((name, file.cannot_tell()?)));
        let (name, why) = files.next()?;
        Some(match files.count() {
            0 => format!("{name}: {why}"),
            others => format!("{name} (the first of {} such files): {why}", others + 1),
        })
    }
}

fn row(name: &str, file: &ProjectFile, devices: &Devices) -> TabulatedFile {
    let mut row = record!(TabulatedFile {
        name: name.to_owned(),
        finding: file.finding.clone(),
        missing: file.missing.clone(),
        unused: file.unused.clone(),
        cannot_tell: file.cannot_tell().map(str::to_owned),
    });
    let lacking = |fit: &Fit| {
        fit.lacking
            .iter()
            .map(Lack::describe)
            .chain(fit.describe_cannot_tell())
            .collect()
    };
    row.lacking = file.fits(devices).iter().map(lacking).collect();
    if let Some(digest) = &file.digest {
        let Plan { api, steps, .. } = digest.plan(devices.minor);
        (row.version, row.api) = (digest.version.to_string(), api);
        let name = |step: Step| {
            if step.kind == StepKind::Condition {
                step.wanted_by.join(", ")
            } else {
                step.name.replace('`', "")
            }
        };
        row.enable = steps.into_iter().map(name).collect();
    }
    row
}

/// A column for each profile and for each thing that any file needs.
fn csv(files: &[(TabulatedFile, Vec<Fit>)], table: &Tabulated) -> String {
    let needs = BTreeSet::from_iter(files.iter().flat_map(|(file, _)| &file.enable));
    let heading = ["file", "SPIR-V", "API", "finding", "missing", "unused"]
        .map(str::to_owned)
        .into_iter();
    let heading = heading
        .chain(table.profiles.iter().map(|it| it.name.clone()))
        .chain(needs.iter().map(|&it| it.clone()));
    let cells = |(file, fits): &(TabulatedFile, Vec<Fit>)| {
        let finding = file
            .finding
            .as_ref()
            .map(|it| format!("{} at {}: {}", it.severity.name(), it.place(), it.message));
        let verdict = |index| fits.get(index).map(verdict).unwrap_or_default();
        let own = [
            file.name.clone(),
            file.version.clone(),
            file.api.clone(),
            finding.unwrap_or_default(),
            file.missing.join(" "),
            file.unused.join(" "),
        ];
        let marks = needs
            .iter()
            .map(|&need| if file.enable.contains(need) { "x" } else { "" }.to_owned());
        Vec::from_iter(
            own.into_iter()
                .chain((0..table.profiles.len()).map(verdict))
                .chain(marks),
        )
    };
    let quoted = |cell: &String| {
        // A spreadsheet would run a name that starts like a formula.
        let guard = if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            "'"
        } else {
            ""
        };
        match cell.contains([',', '"', '\n', '\r']) {
            true => format!("\"{guard}{}\"", cell.replace('"', "\"\"")),
            false => format!("{guard}{cell}"),
        }
    };
    let rows = [heading.collect()]
        .into_iter()
        .chain(files.iter().map(cells));
    rows.map(|row: Vec<String>| Vec::from_iter(row.iter().map(quoted)).join(",") + "\r\n")
        .collect()
}

fn verdict(fit: &Fit) -> String {
    if fit.runs {
        return "yes".to_owned();
    }
    let lacking = Vec::from_iter(fit.lacking.iter().map(Lack::describe));
    let lacks = (!lacking.is_empty()).then(|| format!("lacks {}", lacking.join("; ")));
    Vec::from_iter(lacks.into_iter().chain(fit.describe_cannot_tell()))
        .join("; ")
        .replace('`', "")
}
