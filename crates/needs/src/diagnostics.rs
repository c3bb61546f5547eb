//! What is missing, too new or too old in a module, and why its requirements may be incomplete.

use spvlens_diagnostic::{Diagnostic, Location, Severity};
use spvlens_grammar::Entry;

use crate::rules::Level;
use crate::scan::Scan;
use crate::{Cause, Requirements, Subject, Verdict};

impl Requirements {
    /// Fills in `diagnostics` and `incomplete`.
    pub(crate) fn diagnose(&mut self, scan: &Scan<'_>) {
        let (module, header) = (scan.model.module(), scan.version());
        let location =
            |index| Location::Byte(scan.model.instruction(index).map_or(0, |it| it.offset()));
        let mut report = |code, what: &str, cause: &Cause| {
            let severity = if cause.level == Level::Error {
                Severity::Error
            } else {
                Severity::Warning
            };
            let message = format!("{what}: the instruction here {}", cause.reason);
            self.diagnostics.push(Diagnostic::new(
                severity,
                code,
                message,
                location(cause.first),
            ));
        };
        for (code, requirements) in [
            ("missing-capability", &self.capabilities[..]),
            ("missing-extension", &self.extensions),
            ("version-too-low", std::slice::from_ref(&self.version)),
        ] {
            for missing in requirements
                .iter()
                .filter(|it| it.verdict == Verdict::Missing)
            {
                let what = match &missing.subject {
                    Subject::Version(version) => {
                        format!("the header says SPIR-V {header}, but {version} is needed")
                    }
                    subject => format!("`{}` is not declared", subject.name()),
                };
                let enforced = missing.causes.iter().find(|it| it.level == Level::Error);
                if let Some(cause) = enforced.or(missing.causes.first()) {
                    report(code, &what, cause);
                }
            }
        }
        let is_removed = |entry: Entry| entry.max_version().is_some_and(|last| last < header);
        for usage in scan
            .usages
            .iter()
            .filter(|it| it.entry().is_some_and(is_removed))
        {
            report(
                "version-too-high",
                &format!("SPIR-V {header} no longer has this"),
                &usage.cause(),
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
