//! What keeps a report's cost linear in the module, and how it says that something is left out.
//!
//! Passing a limit is an error, and a list holds only entries that are whole. A brief report, which
//! is for reading, is also cut short with a note.

use std::cell::Cell;

use spvlens_module::Module;
use spvlens_protocol::{Diagnostic, Severity, record};

use super::Reflection;
use crate::limits::{LIST_BYTES_PER_BYTE, MAX_BRIEF, MAX_DIAGNOSTICS, MAX_LIST_BYTES};

/// What a member, a variable or an argument takes, beside its names.
pub(super) const MEMBER_BYTES: usize = 256;

/// What a mention of something or a component of a constant takes, beside its name.
pub(super) const MENTION_BYTES: usize = 48;

/// The code of the findings that say what is left out.
const REPORT_LIMIT: &str = "report-limit";

/// The bytes and steps that the list under way may still take.
pub(super) struct Allowance {
    full: u64,
    /// None once something has not fitted.
    left: Cell<Option<u64>>,
}

impl Allowance {
    pub(super) fn of(module: &Module) -> Self {
        let full = MAX_LIST_BYTES + LIST_BYTES_PER_BYTE * 4 * module.words().len() as u64;
        Self {
            full,
            left: Cell::new(Some(full)),
        }
    }

    pub(super) fn renew(&self) {
        self.left.set(Some(self.full));
    }
}

/// The findings past [`MAX_DIAGNOSTICS`].
#[derive(Clone, Copy)]
pub(super) struct Unlisted {
    count: usize,
    severity: Severity,
    row: u32,
}

impl Reflection<'_> {
    /// Takes `bytes` from the allowance, if it has that much.
    pub(super) fn afford(&self, bytes: usize) -> bool {
        let left = &self.allowance.left;
        left.set(left.get().and_then(|it| it.checked_sub(bytes as u64)));
        !self.is_exhausted()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.allowance.left.get().is_none()
    }

    /// What `make` gives for each item, up to the one for which a fresh allowance runs out.
    pub(super) fn list<T, U>(
        &mut self,
        what: &str,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Option<U>,
    ) -> Vec<U> {
        self.allowance.renew();
        let mut all = Vec::new();
        for item in items {
            let made = make(self, item);
            if self.is_exhausted() {
                self.exceed_allowance(what, all.len());
                break;
            }
            all.extend(made);
        }
        all
    }

    pub(super) fn exceed_allowance(&self, what: &str, listed: usize) {
        let rest = match listed {
            0 => "none is listed".to_owned(),
            _ => format!("only the first {listed} are listed"),
        };
        let limit = self.allowance.full >> 20;
        let message = format!(
            "the {what} take more than the limit of {limit} MiB for this module, so {rest}"
        );
        self.exceed(0, message);
    }

    /// Reports a limit that was passed, once for each message.
    pub(super) fn exceed(&self, row: u32, message: String) {
        self.omit(Severity::Error, row, message);
    }

    /// Shortens a list of a brief report.
    pub(super) fn cut<T>(&self, list: &mut Vec<T>, what: &str) {
        if self.is_brief && list.len() > MAX_BRIEF {
            let message = format!(
                "of {} {what}, the first {MAX_BRIEF} are shown; `spvlens reflect` lists all",
                list.len()
            );
            self.omit(Severity::Note, 0, message);
            list.truncate(MAX_BRIEF);
        }
    }

    /// How many of the `count` items within an entry are listed, if a brief report has `most`.
    pub(super) fn shown(&self, count: usize, most: usize, what: &str) -> usize {
        if !self.is_brief || count <= most {
            return count;
        }
        let message =
            format!("only the first {most} {what} are shown; `spvlens reflect` lists all");
        self.omit(Severity::Note, 0, message);
        most
    }

    fn omit(&self, severity: Severity, row: u32, message: String) {
        let mut omissions = self.omissions.borrow_mut();
        if omissions.iter().all(|it| it.message != message) {
            omissions.push(self.diagnostic(severity, REPORT_LIMIT, row, message));
        }
    }

    pub(super) fn report(&mut self, severity: Severity, code: &str, row: u32, message: String) {
        if self.diagnostics.len() < MAX_DIAGNOSTICS {
            return self
                .diagnostics
                .push(self.diagnostic(severity, code, row, message));
        }
        let unlisted = self.unlisted.get_or_insert(Unlisted {
            count: 0,
            severity,
            row,
        });
        unlisted.count += 1;
        unlisted.severity = unlisted.severity.max(severity);
    }

    /// What is wrong with the module, and then what is left out.
    pub(super) fn findings(&self) -> Vec<Diagnostic> {
        let mut all = self.diagnostics.clone();
        all.extend(self.unlisted.map(
            |Unlisted {
                 count,
                 severity,
                 row,
             }| {
                let message =
                    format!("findings that are not listed: {count}, of which the first is here");
                self.diagnostic(severity, "more-findings", row, message)
            },
        ));
        all.extend(self.omissions.take());
        all
    }

    fn diagnostic(&self, severity: Severity, code: &str, row: u32, message: String) -> Diagnostic {
        let offset = self
            .module
            .instruction(row as usize)
            .map_or(0, |it| it.offset() as u32);
        record!(Diagnostic {
            severity,
            code: code.to_owned(),
            message,
            offset: Some(offset),
            row: Some(row)
        })
    }
}
