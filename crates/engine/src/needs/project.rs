//! Many files against their requirements and against profiles.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_analysis::Analysis;
use spvlens_device::Demand;
use spvlens_module::Module;
use spvlens_protocol::needs::{
    Lack, PROJECT_PAGE, Plan, Step, StepKind, Survey, Surveyed, Tabulate, Tabulated, TabulatedFile,
    Verdict,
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
}

impl Project {
    pub(crate) fn survey(&mut self, request: &Survey, bytes: &[u8]) -> Surveyed {
        let file = match &request.failure {
            Some(reason) => ProjectFile::unreadable(reason),
            None => {
                let mut loaded = Module::load(bytes);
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
        let profiles = devices
            .profiles
            .iter()
            .filter(|_| !unions[0].1.is_empty())
            .map(|it| it.fit(unions[0].1.iter().map(|&demand| (demand, None))));

        let has_problem = |(_, file): &(&String, &ProjectFile)| {
            let fails = |digest: &Digest| {
                !digest.is_kernel && devices.profiles.iter().any(|it| !digest.fit(it).runs)
            };
            !request.problems_only
                || file.finding.is_some()
                || !file.missing.is_empty()
                || file.digest.as_ref().is_some_and(fails)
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
            diagnostics: devices.diagnostics.clone(),
        });
        table.csv = request.with_csv.then(|| {
            csv(
                &Vec::from_iter(self.0.iter().map(|(name, file)| row(name, file, devices))),
                &table,
            )
        });
        table
    }
}

fn row(name: &str, file: &ProjectFile, devices: &Devices) -> TabulatedFile {
    let mut row = record!(TabulatedFile {
        name: name.to_owned(),
        finding: file.finding.clone(),
        missing: file.missing.clone(),
        unused: file.unused.clone()
    });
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
        let profiles = devices.profiles.iter().filter(|_| !digest.is_kernel);
        row.lacking = profiles
            .map(|it| digest.fit(it).lacking.iter().map(Lack::describe).collect())
            .collect();
    }
    row
}

/// A column for each profile and for each thing that any file needs.
fn csv(files: &[TabulatedFile], table: &Tabulated) -> String {
    let needs = BTreeSet::from_iter(files.iter().flat_map(|file| &file.enable));
    let heading = ["file", "SPIR-V", "API", "finding", "missing", "unused"]
        .map(str::to_owned)
        .into_iter();
    let heading = heading
        .chain(table.profiles.iter().map(|it| it.name.clone()))
        .chain(needs.iter().map(|&it| it.clone()));
    let cells = |file: &TabulatedFile| {
        let finding = file
            .finding
            .as_ref()
            .map(|it| format!("{} at {}: {}", it.severity.name(), it.place(), it.message));
        let verdict = |index| match file.lacking.get(index).map(Vec::as_slice) {
            None => String::new(),
            Some([]) => "yes".to_owned(),
            Some(lacking) => format!("lacks {}", lacking.join("; ").replace('`', "")),
        };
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
