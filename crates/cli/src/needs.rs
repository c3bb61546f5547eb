//! `spvlens needs`.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use spvlens_engine::{Devices, Project, needs_of};
use spvlens_protocol::needs::{
    Fit, Host, Needed, Plan, ProfileFile, Requirement, Site, StepKind, Tabulate,
};
use spvlens_protocol::{Diagnostic, Severity, Token, record};

use crate::Failure;
use crate::arguments::Needs;
use crate::batch::{self, Skipped};
use crate::commands::{Done, json_line};
use crate::input::Input;
use crate::report::Reporter;

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    #[serde(flatten)]
    needed: &'a Needed,
}

pub(crate) fn run(arguments: &Needs, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let devices = Devices::of(&host(arguments)?).map_err(Failure::Refused)?;
    reporter.plain(&devices.diagnostics);
    let (files, mut project) = (batch::expand(&arguments.files)?, Project::default());
    let is_text = !(arguments.json || arguments.c || arguments.csv);
    batch::for_each(
        &files,
        |bytes| needs_of(bytes, &devices),
        |file, result| {
            let mut needed = match result {
                Ok((needed, kept)) => {
                    project.add(file, kept);
                    needed
                }
                Err(Skipped::TooLarge(diagnostic)) => record!(Needed {
                    diagnostics: vec![*diagnostic]
                }),
                Err(Skipped::Unopened(failure)) => {
                    reporter.skip(&failure.to_string());
                    let diagnostic = record!(Diagnostic {
                        severity: Severity::Error,
                        code: "cannot-open".to_owned(),
                        message: failure.to_string(),
                        offset: Some(0)
                    });
                    let needed = &record!(Needed {
                        diagnostics: vec![diagnostic]
                    });
                    return if arguments.json {
                        json_line(&Line { file, needed }, out)
                    } else {
                        Ok(())
                    };
                }
            };
            reporter.in_binary(file, &needed.diagnostics);
            let is_blocked = arguments.vulkan.is_some()
                && needed
                    .enable
                    .steps
                    .iter()
                    .any(|step| step.kind == StepKind::Obstacle);
            if is_blocked || needed.profiles.iter().any(|fit| !fit.runs) {
                reporter.unmet();
            }
            if arguments.json {
                needed.diagnostics.extend_from_slice(&devices.diagnostics);
                json_line(
                    &Line {
                        file,
                        needed: &needed,
                    },
                    out,
                )?;
            } else if is_text && !needed.version.is_empty() {
                report(file, &needed, files.len() == 1, out)?;
            }
            Ok(out.flush()?)
        },
    )?;

    if arguments.json || (is_text && files.len() == 1) {
        return Ok(());
    }
    let table = project.tabulate(
        &devices,
        &record!(Tabulate {
            with_csv: arguments.csv
        }),
    );
    if is_text {
        for plan in &table.plans {
            writeln!(out, "\nAll together need {}", plan.api)?;
            steps(plan, out)?;
        }
        return Ok(table.profiles.iter().try_for_each(|it| fit(it, out))?);
    }
    if arguments.c {
        let lacks = table.profiles.iter().flat_map(|fit| {
            fit.lacking
                .iter()
                .map(|it| format!("{} lacks {}", fit.name, it.describe()))
        });
        let kernels = table.plans.iter().filter(|it| it.c.is_empty()).map(|it| {
            format!(
                "there is no C for {}, in which nothing has to be enabled",
                it.api
            )
        });
        lacks
            .chain(kernels)
            .for_each(|message| crate::report::warning(&message));
    }
    let c = || table.plans.iter().map(|plan| &*plan.c).collect();
    Ok(out.write_all(table.csv.clone().unwrap_or_else(c).as_bytes())?)
}

fn host(arguments: &Needs) -> Result<Host, Failure> {
    let mut host = record!(Host {
        vulkan: arguments.vulkan.clone()
    });
    for profile in &arguments.profiles {
        let path = Path::new(profile);
        if path.is_file()
            || profile == "-"
            || profile.contains(['/', '\\'])
            || profile.ends_with(".json")
        {
            let text = String::from_utf8_lossy(&Input::open(path)?.decoded().bytes()?).into_owned();
            host.files.push(record!(ProfileFile {
                name: profile.clone(),
                text
            }));
        } else {
            host.names.push(profile.clone());
        }
    }
    Ok(host)
}

/// One file: in full if it is the only one, and else on a line with what its profiles lack.
fn report(file: &str, needed: &Needed, is_alone: bool, out: &mut dyn Write) -> io::Result<()> {
    let Needed {
        enable,
        lowest_version: lowest,
        ..
    } = needed;
    let names = enable
        .steps
        .iter()
        .filter(|step| step.kind != StepKind::Condition && !is_alone)
        .map(|step| step.name.replace('`', ""));
    writeln!(
        out,
        "{file}: SPIR-V {}, needs {}",
        needed.version,
        Vec::from_iter([enable.api.clone()].into_iter().chain(names)).join(", ")
    )?;
    if !is_alone {
        let mut failed = needed.profiles.iter().filter(|it| !it.runs);
        return failed.try_for_each(|it| {
            it.lacking
                .iter()
                .try_for_each(|lack| writeln!(out, "  {} lacks {}", it.name, lack.describe()))
        });
    }
    for requirement in needed
        .capabilities
        .iter()
        .chain(&needed.extensions)
        .chain(&needed.features)
    {
        writeln!(
            out,
            "\n{}: {}",
            requirement.name,
            requirement.verdict.name()
        )?;
        chain(requirement, out)?;
    }
    writeln!(out, "\nThe contents need {}", lowest.name)?;
    chain(lowest, out)?;
    writeln!(
        out,
        "\nTo enable in {}:{}",
        enable.api,
        if enable.steps.is_empty() {
            " nothing"
        } else {
            ""
        }
    )?;
    steps(enable, out)?;
    needed.profiles.iter().try_for_each(|it| fit(it, out))
}

fn chain(requirement: &Requirement, out: &mut dyn Write) -> io::Result<()> {
    if !requirement.remark.is_empty() {
        writeln!(out, "  {}", joined(&requirement.remark))?;
    }
    // What every host has needs no more than one reason.
    let is_free = requirement
        .host
        .iter()
        .any(|line| joined(line).starts_with("nothing"));
    for cause in requirement
        .causes
        .iter()
        .take(if is_free { 1 } else { usize::MAX })
    {
        let more = Some(cause.count - 1)
            .filter(|&count| count > 0)
            .map(|count| format!(" (and {count} more)"));
        cause
            .sites
            .iter()
            .take(1)
            .try_for_each(|it| writeln!(out, "  <- {}", site(it)))?;
        writeln!(
            out,
            "     {}{}",
            joined(&cause.reason),
            more.unwrap_or_default()
        )?;
        cause
            .users
            .iter()
            .filter(|_| !is_free)
            .try_for_each(|it| writeln!(out, "     used by {}", site(it)))?;
    }
    let mut lines = requirement.host.iter().enumerate();
    lines.try_for_each(|(index, line)| {
        writeln!(
            out,
            "  {} {}",
            if index == 0 { "->" } else { "or" },
            joined(line)
        )
    })
}

fn steps(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    for step in &plan.steps {
        let structure = step
            .structure
            .as_ref()
            .map(|it| format!("{it}::"))
            .unwrap_or_default();
        let purpose = if step.wanted_by.is_empty() {
            String::new()
        } else {
            format!(", for {}", step.wanted_by.join(", "))
        };
        let line = format!(
            "  {:<9} {structure}{}{purpose}",
            step.kind.name(),
            step.name
        );
        writeln!(out, "{}", line.replace('`', ""))?;
        step.alternatives
            .iter()
            .try_for_each(|it| writeln!(out, "{:>11} {}", "or", it.replace('`', "")))?;
    }
    Ok(())
}

fn fit(fit: &Fit, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\n{} (Vulkan {}): {}",
        fit.name,
        fit.vulkan,
        if fit.runs { "yes" } else { "no" }
    )?;
    for lack in &fit.lacking {
        writeln!(out, "  lacks {}", lack.describe())?;
        lack.site
            .iter()
            .try_for_each(|it| writeln!(out, "    <- {}", site(it)))?;
    }
    fit.absent_parents
        .iter()
        .try_for_each(|parent| writeln!(out, "  inherits from {parent}, which was not supplied"))
}

fn site(site: &Site) -> String {
    let result = site
        .row
        .result
        .as_ref()
        .map(|id| format!("{id} = "))
        .unwrap_or_default();
    let place = site
        .source
        .as_ref()
        .map_or(format!("{:#x}", site.row.offset), |it| it.label.clone());
    format!("{result}{} at {place}", joined(&site.row.tokens))
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}
