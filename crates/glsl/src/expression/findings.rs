//! The diagnostics of one text.

use spvlens_diagnostic::Diagnostic;

use crate::limits::MAX_DIAGNOSTICS;

/// Errors, and apart from them the rest, each up to the limit.
#[derive(Default)]
pub(super) struct Findings {
    errors: Vec<Diagnostic>,
    others: Vec<Diagnostic>,
    /// Whether an error has made all that follows it meaningless.
    is_stopped: bool,
}

impl Findings {
    pub(super) fn add(&mut self, diagnostic: Diagnostic) {
        let list = if diagnostic.is_error() {
            &mut self.errors
        } else {
            &mut self.others
        };
        if list.len() < MAX_DIAGNOSTICS {
            list.push(diagnostic);
        }
    }

    /// The value, or nothing once the error is added.
    pub(super) fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Ends the work. The caller adds the error that says why.
    pub(super) fn stop(&mut self) {
        self.is_stopped = true;
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_stopped || self.errors.len() == MAX_DIAGNOSTICS
    }

    pub(super) fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub(super) fn into_list(mut self) -> Vec<Diagnostic> {
        self.errors.append(&mut self.others);
        self.errors
    }
}
