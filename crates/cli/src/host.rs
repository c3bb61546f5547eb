//! The devices that a call names, and plans and verdicts as text.

use std::io::{self, Write};
use std::path::Path;

use spvlens_engine::{Devices, SizeLimit};
use spvlens_protocol::needs::{Condition, Fit, Host, Plan, ProfileFile, Site, StepKind};

use crate::arguments;
use crate::failure::Failure;
use crate::input::Input;
use crate::report::joined;

pub(crate) fn devices(arguments: &arguments::Host) -> Result<Devices, Failure> {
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
                Err(Failure::BadInput { mut diagnostic, .. }) => {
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

pub(crate) fn has_obstacle(plan: &Plan) -> bool {
    plan.steps
        .iter()
        .any(|step| step.kind == StepKind::Obstacle)
}

/// A plan under a heading of its own.
pub(crate) fn plan(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let nothing = if plan.steps.is_empty() {
        " nothing"
    } else {
        ""
    };
    writeln!(out, "\nTo enable in {}:{nothing}", plan.api)?;
    steps(plan, out)
}

pub(crate) fn steps(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    for step in &plan.steps {
        let structure = step
            .structure
            .as_ref()
            .map(|it| format!("{it}::"))
            .unwrap_or_default();
        let reasons = Vec::from_iter(
            step.wanted_by
                .iter()
                .filter(|it| !step.repeats(it))
                .map(String::as_str),
        );
        let purpose = if reasons.is_empty() {
            String::new()
        } else {
            format!(", for {}", reasons.join(", "))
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

pub(crate) fn fit(fit: &Fit, out: &mut dyn Write) -> io::Result<()> {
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
        Some(why) => writeln!(out, "  this list may be incomplete: {why}")?,
        None => {}
    }
    fit.absent_parents
        .iter()
        .try_for_each(|parent| writeln!(out, "  inherits from {parent}, which was not supplied"))
}

pub(crate) fn site(site: &Site) -> String {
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

pub(crate) fn conditions(all: &[Condition], out: &mut dyn Write) -> io::Result<()> {
    if !all.is_empty() {
        writeln!(out, "\nConditions that depend on the host:")?;
    }
    for it in all {
        writeln!(out, "  {} ({})", it.text.replace('`', ""), it.vuid)?;
        it.sites
            .iter()
            .take(1)
            .try_for_each(|it| writeln!(out, "    <- {}", site(it)))?;
    }
    Ok(())
}
