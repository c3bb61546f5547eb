//! What glslang leaves unchecked: qualifiers against the SPIR-V grammar.

mod calls;
mod modes;
mod numbers;
mod operands;
mod requirements;
mod set;

pub(crate) use self::requirements::{Context, needs};
use crate::Qualifier;
use crate::report::Report;

pub(crate) fn check(qualifiers: &mut [Qualifier], context: &Context<'_>, report: &mut Report) {
    modes::check(qualifiers, report);
    for qualifier in qualifiers.iter_mut() {
        let entry = qualifier.entry().filter(|_| qualifier.is_well_formed);
        let faults = entry
            .map(|entry| operands::faults(qualifier, entry))
            .unwrap_or_default();
        if let Some(finding) = set::missing(qualifier, &faults) {
            // What the core instruction of that number would need is beside the point.
            qualifier.is_doubtful = true;
            report.push(finding);
            continue;
        }
        numbers::check(qualifier, report);
        let is_sound = !faults.iter().any(|fault| fault.is_error());
        faults.into_iter().for_each(|fault| report.push(fault));
        if let Some(entry) = entry.filter(|_| is_sound) {
            calls::check(qualifier, entry, report);
        }
    }
    modes::check_interlock(qualifiers, context, report);
    requirements::check(qualifiers, context, report);
}
