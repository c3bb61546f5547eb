//! What glslang leaves unchecked: qualifiers against the SPIR-V grammar.

mod numbers;
mod operands;
mod requirements;

use crate::report::Report;
use crate::{Qualifier, Stage};

pub(crate) fn check(qualifiers: &[Qualifier], stage: Option<Stage>, report: &mut Report) {
    for qualifier in qualifiers {
        numbers::check(qualifier, report);
        if let Some(entry) = qualifier.entry().filter(|_| qualifier.is_well_formed) {
            operands::check(qualifier, entry, report);
        }
    }
    requirements::check(qualifiers, stage, report);
}

/// A consumer may ignore the instructions of such a set, so spirv-val accepts any of them.
fn is_non_semantic(set: &str) -> bool {
    set.starts_with("NonSemantic.")
}
