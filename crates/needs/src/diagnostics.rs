//! What is missing, too new or too old in a module, and why its requirements may be incomplete.

use spvlens_diagnostic::{Diagnostic, Location, Severity};
use spvlens_grammar::Entry;
use spvlens_model::Model;

use crate::rules::Level;
use crate::scan::Scan;
use crate::{Cause, Requirement, Requirements, Subject, Verdict};

impl Requirements {
    /// Fills in `diagnostics` and `incomplete`.
    pub(crate) fn diagnose(&mut self, scan: &Scan<'_>) {
        let (module, header) = (scan.model.module(), scan.version());
        let location =
            |index| Location::Byte(scan.model.instruction(index).map_or(0, |it| it.offset()));
        let all = self
            .capabilities
            .iter()
            .chain(&self.extensions)
            .chain([&self.version]);
        self.diagnostics
            .extend(all.filter_map(|it| it.diagnostic(scan.model)));
        let is_removed = |entry: Entry| entry.max_version().is_some_and(|last| last < header);
        for usage in scan
            .usages
            .iter()
            .filter(|it| it.entry().is_some_and(is_removed))
        {
            let what = format!("this is no longer available in SPIR-V {header}");
            self.diagnostics.push(
                usage
                    .cause()
                    .diagnostic(scan.model, "version-too-high", &what),
            );
        }

        let limit = scan.limit.get().map(|(index, message)| {
            Diagnostic::error("report-limit", message.clone(), location(*index))
        });
        // The reader has already reported a damaged module.
        let missing_part = scan
            .damage
            .is_none()
            .then(|| module.missing_part())
            .flatten();
        let other_reason = missing_part.as_ref().or(limit.as_ref());
        self.incomplete = scan
            .damage
            .clone()
            .or(other_reason.map(|it| it.message.clone()));
        self.diagnostics
            .extend(limit.into_iter().chain(missing_part));
    }
}

impl Requirement {
    /// What to say of it, if it is missing from `model`.
    pub fn diagnostic(&self, model: &Model) -> Option<Diagnostic> {
        let enforced = self.causes.iter().find(|it| it.level == Level::Error);
        let cause = enforced
            .or(self.causes.first())
            .filter(|_| self.verdict == Verdict::Missing)?;
        let undeclared = || format!("`{}` is not declared", self.subject.name());
        let (code, what) = match &self.subject {
            Subject::Version(version) => (
                "version-too-low",
                format!(
                    "the header says SPIR-V {}, but {version} is needed",
                    model.module().header().version
                ),
            ),
            Subject::Capability(_) => ("missing-capability", undeclared()),
            _ => ("missing-extension", undeclared()),
        };
        Some(cause.diagnostic(model, code, &what))
    }
}

impl Cause {
    fn diagnostic(&self, model: &Model, code: &'static str, what: &str) -> Diagnostic {
        let severity = if self.level == Level::Error {
            Severity::Error
        } else {
            Severity::Warning
        };
        let offset = model.instruction(self.first).map_or(0, |it| it.offset());
        Diagnostic::new(
            severity,
            code,
            format!("{what}: the instruction here {}", self.reason),
            Location::Byte(offset),
        )
    }
}
