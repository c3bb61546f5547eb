//! `spvlens needs`.

mod file;
mod project;

use std::collections::BTreeMap;
use std::io::Write;

use serde::Serialize;
use spvlens_engine::{Project, UNKNOWN_SPEC_ID, needs_of, needs_of_unreadable};
use spvlens_protocol::needs::{HeaderVersion, Needed, Tabulate};
use spvlens_protocol::{Diagnostic, Severity};

use crate::arguments::Needs;
use crate::batch::{self, Outcome};
use crate::failure::{Done, Failure};
use crate::host::{devices, has_obstacle};
use crate::json::json_line;
use crate::modules::Name;
use crate::report::Reporter;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    name: &'a Name,
    #[serde(flatten)]
    needed: &'a Needed,
}

pub(crate) fn run(arguments: &Needs, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let (host, devices) = (&arguments.host, devices(&arguments.host)?);
    reporter.plain(&devices.diagnostics);
    let (files, mut project) = (arguments.walk.expand(&arguments.files)?, Project::default());
    let is_text = !(arguments.json || arguments.c || arguments.csv);
    let is_named = files.iter().map(|it| &it.path).eq(&arguments.files);
    let mut is_alone = false;
    // The files' lines follow the summary.
    let (mut rows, mut unmatched) = (Vec::new(), Unmatched::default());
    batch::for_each(
        &files,
        &arguments.choice,
        reporter,
        |bytes| needs_of(bytes, &devices, &arguments.spec),
        |outcome, reporter| {
            let Outcome { name, result, .. } = outcome;
            let file = &name.to_string();
            is_alone = outcome.is_alone && !arguments.failures;
            // For one file that was named and is no module, the diagnostic says all.
            let has_rows = !is_alone || !is_named || !host.profiles.is_empty();
            let is_reported = matches!(result, Err(Failure::Read { .. }));
            let (mut needed, kept) = result.unwrap_or_else(|failure| {
                needs_of_unreadable(vec![reporter.unread(failure)], &devices)
            });
            project.add(file, kept);
            if !outcome.is_alone {
                unmatched.take_from(&mut needed);
            }
            if !is_reported {
                reporter.in_binary(file, &needed.diagnostics);
            }
            let is_blocked = host.vulkan.is_some()
                && (has_obstacle(&needed.enable) || needed.cannot_tell.is_some());
            let fails = is_blocked
                || needed.valid == Some(false)
                || needed.profiles.iter().any(|fit| !fit.runs);
            if fails {
                reporter.unmet();
            }
            if arguments.failures && !fails && needed.cannot_tell.is_none() && !has_errors(&needed)
            {
                return Ok(());
            }
            if arguments.json {
                needed.diagnostics.extend_from_slice(&devices.diagnostics);
                json_line(
                    &Line {
                        name: &name,
                        needed: &needed,
                    },
                    out,
                )?;
            } else if is_text && (has_rows || needed.version != HeaderVersion::NoModule) {
                file::report(file, &needed, is_alone, &mut rows)?;
            }
            Ok(out.flush()?)
        },
    )?;
    reporter.plain(&unmatched.in_all());
    if is_alone && (is_text || arguments.json) {
        return Ok(out.write_all(&rows)?);
    }

    let request = Tabulate {
        with_csv: arguments.csv,
        ..Default::default()
    };
    let table = project.tabulate(&devices, &request);
    let is_blocked = host.vulkan.is_some() && table.plans.iter().any(has_obstacle);
    if is_blocked || table.profiles.iter().any(|it| !it.runs) {
        reporter.unmet();
    }
    if !is_text {
        project::warn(&table, arguments.c);
        let c = table
            .plans
            .iter()
            .filter(|_| arguments.c)
            .map(|plan| &*plan.c);
        return Ok(out.write_all(table.csv.clone().unwrap_or_else(|| c.collect()).as_bytes())?);
    }
    project::summary(&table, out)?;
    if !rows.is_empty() {
        writeln!(out)?;
    }
    out.write_all(&rows)?;
    if !arguments.failures {
        project::together(&table, out)?;
    }
    Ok(())
}

fn has_errors(needed: &Needed) -> bool {
    needed
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error)
}

/// A value is given for all of the files, and needs a constant in only one.
#[derive(Default)]
struct Unmatched {
    modules: usize,
    /// By their messages, each with the number of modules that have it.
    findings: BTreeMap<String, (Diagnostic, usize)>,
}

impl Unmatched {
    fn take_from(&mut self, needed: &mut Needed) {
        self.modules += usize::from(needed.version != HeaderVersion::NoModule);
        for found in needed
            .diagnostics
            .extract_if(.., |it| it.code == UNKNOWN_SPEC_ID)
        {
            self.findings
                .entry(found.message.clone())
                .or_insert((found, 0))
                .1 += 1;
        }
    }

    fn in_all(self) -> Vec<Diagnostic> {
        let everywhere = self
            .findings
            .into_values()
            .filter(|it| it.1 == self.modules);
        everywhere.map(|it| it.0).collect()
    }
}
