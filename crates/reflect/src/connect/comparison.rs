//! What was found about one variable of two stages.

use spvlens_diagnostic::Severity;
use spvlens_module::InstructionIndex;

use crate::{ENTRY_BYTES, Report};

/// A variable that two stages have in common, or should.
#[derive(Debug)]
pub struct Comparison {
    /// Its name.
    pub name: String,
    /// `location 2`, or `set 0, binding 1`.
    pub place: String,
    /// A kebab-case name for what was found.
    pub code: &'static str,
    /// How bad it is; none if the two agree.
    pub severity: Option<Severity>,
    /// What was found.
    pub message: String,
    /// Its instruction in the earlier stage and in the later one.
    pub sides: [Option<InstructionIndex>; 2],
}

/// The `code`, the `severity` and the `message`.
pub(super) type Verdict = (&'static str, Option<Severity>, String);

impl Comparison {
    /// None if the budget has no room for it.
    pub(super) fn new(
        report: &Report,
        name: &str,
        place: String,
        (code, severity, message): Verdict,
        sides: [Option<InstructionIndex>; 2],
    ) -> Option<Self> {
        let fits = report.spend(ENTRY_BYTES + name.len() + message.len());
        fits.then(|| Self {
            name: name.to_owned(),
            place,
            code,
            severity,
            message,
            sides,
        })
    }
}
