//! What many files need together, and which of them fail, as text.

use std::io::{self, Write};

use spvlens_protocol::needs::{Api, Failures, Tabulated};

use crate::host::{fit, steps};
use crate::report::warning;

/// For each profile, or else for any device, how many files fail and why.
pub(super) fn summary(table: &Tabulated, out: &mut dyn Write) -> io::Result<()> {
    if table.profiles.is_empty() {
        return failures(&table.faulty, None, out);
    }
    let mut each = table.profiles.iter().zip(&table.failures);
    each.try_for_each(|(profile, it)| failures(it, Some(&profile.name), out))
}

fn failures(it: &Failures, profile: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", it.headline(profile))?;
    for reason in &it.reasons {
        writeln!(
            out,
            "  {:>4}  {}",
            reason.count,
            reason.text.replace('`', "")
        )?;
        reason
            .files
            .iter()
            .try_for_each(|file| writeln!(out, "          {file}"))?;
    }
    it.together
        .iter()
        .try_for_each(|why| writeln!(out, "  together: {}", why.replace('`', "")))
}

pub(super) fn together(table: &Tabulated, out: &mut dyn Write) -> io::Result<()> {
    for plan in &table.plans {
        writeln!(out, "\nTogether, the modules need {}", plan.api)?;
        steps(plan, out)?;
    }
    if let Some(why) = &table.cannot_tell {
        writeln!(out, "\nThese requirements may be incomplete: {why}")?;
    }
    table.profiles.iter().try_for_each(|it| fit(it, out))
}

/// Says what JSON, CSV or C has no place for.
pub(super) fn warn(table: &Tabulated, is_c: bool) {
    for (profile, failures) in table.profiles.iter().zip(&table.failures) {
        let all = profile
            .lacking
            .iter()
            .map(|it| format!("lacks {}", it.describe()));
        let reasons = if is_c {
            all.collect()
        } else {
            failures.together.clone()
        };
        reasons
            .iter()
            .for_each(|why| warning(&format!("{} {why}", profile.name)));
    }
    if is_c {
        for plan in table
            .plans
            .iter()
            .filter(|it| matches!(it.api, Api::OpenCl(_)))
        {
            warning(&format!(
                "no C code is generated for {}, because nothing has to be enabled there",
                plan.api
            ));
        }
        table
            .cannot_tell
            .iter()
            .for_each(|why| warning(&format!("the C code may be incomplete: {why}")));
    }
}
