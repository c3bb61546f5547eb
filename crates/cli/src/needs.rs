//! `spvlens needs`.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use spvlens_engine::{Devices, Project, SizeLimit, needs_of, needs_of_unreadable};
use spvlens_protocol::needs::{
    Api, Fit, HeaderVersion, Host, HostNeeds, Needed, Plan, ProfileFile, Requirement, Site,
    StepKind, Tabulate,
};

use crate::arguments::Needs;
use crate::failure::{Done, Failure};
use crate::input::Input;
use crate::json::json_line;
use crate::report::{Reporter, joined};
use crate::{batch, folder};

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    #[serde(flatten)]
    needed: &'a Needed,
}

pub(crate) fn run(arguments: &Needs, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let devices = devices(arguments)?;
    reporter.plain(&devices.diagnostics);
    let (files, mut project) = (folder::expand(&arguments.files)?, Project::default());
    let is_text = !(arguments.json || arguments.c || arguments.csv);
    // For one file that was named and is no module, the diagnostic says all.
    let has_rows = files.len() > 1 || files != arguments.files || !arguments.profiles.is_empty();
    batch::for_each(
        &files,
        |bytes| needs_of(bytes, &devices),
        |file, result| {
            let is_reported = matches!(result, Err(Failure::Read { .. }));
            let (mut needed, kept) = result.unwrap_or_else(|failure| {
                needs_of_unreadable(vec![reporter.unread(failure)], &devices)
            });
            project.add(file, kept);
            if !is_reported {
                reporter.in_binary(file, &needed.diagnostics);
            }
            let has_obstacle = needed
                .enable
                .steps
                .iter()
                .any(|step| step.kind == StepKind::Obstacle);
            let is_blocked =
                arguments.vulkan.is_some() && (has_obstacle || needed.cannot_tell.is_some());
            if is_blocked
                || needed.valid == Some(false)
                || needed.profiles.iter().any(|fit| !fit.runs)
            {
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
            } else if is_text && (has_rows || needed.version != HeaderVersion::NoModule) {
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
        &Tabulate {
            with_csv: arguments.csv,
            ..Default::default()
        },
    );
    if is_text {
        for plan in &table.plans {
            writeln!(out, "\nAll together need {}", plan.api)?;
            steps(plan, out)?;
        }
        if let Some(why) = &table.cannot_tell {
            writeln!(out, "\nThat may be incomplete: {why}")?;
        }
        return Ok(table.profiles.iter().try_for_each(|it| fit(it, out))?);
    }
    if arguments.c {
        let lacks = table.profiles.iter().flat_map(|fit| {
            fit.lacking
                .iter()
                .map(|it| format!("{} lacks {}", fit.name, it.describe()))
        });
        let kernels = table
            .plans
            .iter()
            .filter(|it| matches!(it.api, Api::OpenCl(_)))
            .map(|it| {
                format!(
                    "there is no C for {}, in which nothing has to be enabled",
                    it.api
                )
            });
        let incomplete = table
            .cannot_tell
            .iter()
            .map(|why| format!("the C may be incomplete: {why}"));
        lacks
            .chain(kernels)
            .chain(incomplete)
            .for_each(|message| crate::report::warning(&message));
    }
    let c = || table.plans.iter().map(|plan| &*plan.c).collect();
    Ok(out.write_all(table.csv.clone().unwrap_or_else(c).as_bytes())?)
}

fn devices(arguments: &Needs) -> Result<Devices, Failure> {
    let mut refusals = Vec::new();
    let mut host = Host {
        vulkan: arguments.vulkan.clone(),
        ..Default::default()
    };
    for profile in &arguments.profiles {
        let path = Path::new(profile);
        if path.is_file()
            || profile == "-"
            || profile.contains(['/', '\\'])
            || profile.ends_with(".json")
        {
            let name = profile.clone();
            match Input::open(path)?.text(SizeLimit::PROFILES) {
                Ok(text) => host.files.push(ProfileFile { name, text }),
                Err(Failure::TooLarge { mut diagnostic, .. }) => {
                    diagnostic.message = format!("{name}: {}", diagnostic.message);
                    refusals.push(*diagnostic);
                }
                Err(failure) => return Err(failure),
            }
        } else {
            host.names.push(profile.clone());
        }
    }
    let mut devices = Devices::of(&host).map_err(Failure::Refused)?;
    devices.diagnostics.append(&mut refusals);
    Ok(devices)
}

/// One file: in full if it is the only one, and else on a line with what its profiles lack.
fn report(file: &str, needed: &Needed, is_alone: bool, out: &mut dyn Write) -> io::Result<()> {
    let Needed {
        enable,
        lowest_version: lowest,
        ..
    } = needed;
    if let Some(why) = needed
        .cannot_tell
        .as_ref()
        .filter(|_| needed.version == HeaderVersion::NoModule)
    {
        writeln!(out, "{file}: cannot tell: {why}")?;
        let mut profiles = needed.profiles.iter().filter(|_| is_alone);
        return profiles.try_for_each(|it| fit(it, out));
    }
    let names = enable
        .steps
        .iter()
        .filter(|step| step.kind != StepKind::Condition && !is_alone)
        .map(|step| step.name.replace('`', ""));
    writeln!(
        out,
        "{file}: SPIR-V {}, needs {}",
        needed.version,
        Vec::from_iter([enable.api.to_string()].into_iter().chain(names)).join(", ")
    )?;
    if let Some(why) = &needed.cannot_tell {
        writeln!(out, "  cannot tell whether that is all: {why}")?;
    }
    if let Some(environment) = needed
        .environment
        .as_ref()
        .filter(|_| needed.error_count > 0)
    {
        let (title, count) = (&environment.title, needed.error_count);
        let plural = if count == 1 { "" } else { "s" };
        writeln!(
            out,
            "  invalid for {title}, with {count} error{plural}: see `spvlens val`"
        )?;
    }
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
    let is_free = matches!(requirement.host, HostNeeds::Nothing(_));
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
        if cause.has_more_users && !is_free {
            writeln!(out, "     and by others")?;
        }
    }
    let mut lines = requirement.host.lines().into_iter().enumerate();
    lines.try_for_each(|(index, line)| {
        writeln!(
            out,
            "  {} {}",
            if index == 0 { "->" } else { "or" },
            joined(&line)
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
        fit.verdict()
    )?;
    for lack in &fit.lacking {
        writeln!(out, "  lacks {}", lack.describe())?;
        lack.site
            .iter()
            .try_for_each(|it| writeln!(out, "    <- {}", site(it)))?;
    }
    if let Some(why) = &fit.invalid {
        writeln!(out, "  {why}")?;
    }
    match &fit.cannot_tell {
        Some(why) if fit.lacking.is_empty() && fit.invalid.is_none() => writeln!(out, "  {why}")?,
        Some(why) => writeln!(out, "  cannot tell whether that is all: {why}")?,
        None => {}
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
