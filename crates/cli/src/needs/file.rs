//! What one file needs, as text.

use std::io::{self, Write};

use spvlens_protocol::needs::{HeaderVersion, HostNeeds, Needed, Requirement, StepKind};

use crate::host::{conditions, fit, plan, site};
use crate::report::joined;

/// One file: in full if it is the only one, and else on a line with what its profiles lack.
pub(super) fn report(
    file: &str,
    needed: &Needed,
    is_alone: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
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
        writeln!(out, "  this list may be incomplete: {why}")?;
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
    writeln!(out, "\nThe module's contents need {}", lowest.name)?;
    chain(lowest, out)?;
    limits(needed, out)?;
    plan(enable, out)?;
    needed.profiles.iter().try_for_each(|it| fit(it, out))?;
    conditions(&needed.conditions, out)
}

/// Each use, against what is guaranteed and against each profile.
fn limits(needed: &Needed, out: &mut dyn Write) -> io::Result<()> {
    if needed.limits.is_empty() {
        return Ok(());
    }
    let profiles = String::from_iter(needed.profiles.iter().map(|it| format!(", {}", it.name)));
    writeln!(
        out,
        "\nLimits: used, guaranteed by {}{profiles}",
        needed.enable.api
    )?;
    for (index, it) in needed.limits.iter().enumerate() {
        let measures = [&it.guaranteed].into_iter().chain(
            needed
                .profiles
                .iter()
                .filter_map(|fit| fit.limits.get(index)),
        );
        let allowed = String::from_iter(
            measures.map(|it| format!(" {:>10}{}", it.allowed, if it.fits { ' ' } else { '!' })),
        );
        writeln!(
            out,
            "  {:>8}{allowed} {}",
            it.guaranteed.used, it.guaranteed.name
        )?;
    }
    Ok(())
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
