//! What is wrong with a module's interface, and the budget that keeps the cost of listing it linear.
//!
//! Passing a limit is an error, and a list holds only entries that are whole.

use std::cell::{Cell, RefCell};

use spvlens_diagnostic::Severity;
use spvlens_module::{InstructionIndex, Module};

use crate::limits::{LIST_BYTES_PER_BYTE, MAX_FINDINGS, MAX_LIST_BYTES, MAX_LISTED_DEPTH};

/// What a member, a variable or an argument takes of the budget, beside its names.
pub const ENTRY_BYTES: usize = 256;

/// What a mention of something or a component of a constant takes, beside its name.
pub const MENTION_BYTES: usize = 48;

/// The place of a finding about the whole module.
pub(crate) const WHOLE_MODULE: InstructionIndex = InstructionIndex(0);

/// How much a report holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// For reading: long names and lists are cut short, with a note.
    Brief,
    /// For a script.
    Full,
}

/// Something that is wrong with the module, or left out of the report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Finding {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub index: InstructionIndex,
}

/// The findings so far, and the budget of the list that is being made.
pub struct Report {
    /// How much it holds.
    pub detail: Detail,
    budget: u64,
    /// None once something has not fitted.
    left: Cell<Option<u64>>,
    faults: RefCell<Vec<Finding>>,
    /// The faults past [`MAX_FINDINGS`]: how many, the worst severity, and the first place.
    unlisted: Cell<Option<(usize, Severity, InstructionIndex)>>,
    pub(crate) omissions: RefCell<Vec<Finding>>,
}

impl Report {
    pub(crate) fn new(module: &Module, detail: Detail) -> Self {
        let budget = MAX_LIST_BYTES + LIST_BYTES_PER_BYTE * 4 * module.words().len() as u64;
        Self {
            detail,
            budget,
            left: Cell::new(Some(budget)),
            faults: RefCell::default(),
            unlisted: Cell::default(),
            omissions: RefCell::default(),
        }
    }

    /// Takes `bytes` from the budget, if it has that much.
    pub fn spend(&self, bytes: usize) -> bool {
        self.left
            .set(self.left.get().and_then(|it| it.checked_sub(bytes as u64)));
        !self.is_exhausted()
    }

    /// Takes the bytes of `text`, and gives that back.
    pub(crate) fn spend_on(&self, text: String) -> String {
        self.spend(text.len());
        text
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.left.get().is_none()
    }

    /// What `make` gives for each item, up to the one for which a fresh budget runs out.
    pub fn list<T, U>(
        &self,
        what: &str,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(T) -> Option<U>,
    ) -> Vec<U> {
        self.left.set(Some(self.budget));
        let mut all = Vec::new();
        for item in items {
            let made = make(item);
            if self.is_exhausted() {
                self.exceed_budget(what, all.len());
                break;
            }
            all.extend(made);
        }
        all
    }

    /// How many of `count` items are listed, if a brief report has `most`.
    pub fn shown(&self, count: usize, most: usize, what: &str) -> usize {
        if self.detail == Detail::Full || count <= most {
            return count;
        }
        let message =
            format!("only the first {most} {what} are shown; `spvlens reflect` lists them all");
        self.omit(Severity::Note, WHOLE_MODULE, message);
        most
    }

    /// Leaves `most` entries in a list of a brief report.
    pub fn cut<T>(&self, list: &mut Vec<T>, most: usize, what: &str) {
        if self.detail == Detail::Brief && list.len() > most {
            let message = format!(
                "of {} {what}, the first {most} are shown; `spvlens reflect` lists them all",
                list.len()
            );
            self.omit(Severity::Note, WHOLE_MODULE, message);
            list.truncate(most);
        }
    }

    /// Whether the member at `index` is listed, if it is within so many structs beside the outermost.
    pub fn lists_depth(&self, depth: usize, index: InstructionIndex) -> bool {
        if depth > MAX_LISTED_DEPTH {
            self.exceed(index, format!("structs are nested deeper than the limit of {MAX_LISTED_DEPTH}, so the members of the innermost are left out"));
        }
        depth <= MAX_LISTED_DEPTH
    }

    /// What is wrong with the module, and then what is left out.
    pub fn findings(&self) -> Vec<Finding> {
        let more = self.unlisted.get().map(|(count, severity, index)| Finding {
            severity,
            code: "more-findings",
            message: format!("findings that are not listed: {count}, starting here"),
            index,
        });
        self.faults
            .take()
            .into_iter()
            .chain(more)
            .chain(self.omissions.take())
            .collect()
    }

    /// Reports a fault of the module. Its message is only made if it is listed.
    pub(crate) fn fault(
        &self,
        severity: Severity,
        code: &'static str,
        index: InstructionIndex,
        message: &dyn Fn() -> String,
    ) {
        if self.faults.borrow().len() < MAX_FINDINGS {
            let finding = Finding {
                severity,
                code,
                message: message(),
                index,
            };
            return self.faults.borrow_mut().push(finding);
        }
        let (count, worst, first) = self.unlisted.get().unwrap_or((0, severity, index));
        self.unlisted
            .set(Some((count + 1, worst.max(severity), first)));
    }

    /// Reports a limit that was passed, once for each message.
    pub(crate) fn exceed(&self, index: InstructionIndex, message: String) {
        self.omit(Severity::Error, index, message);
    }

    pub(crate) fn exceed_budget(&self, what: &str, listed: usize) {
        let rest = match listed {
            0 => "none is listed".to_owned(),
            _ => format!("the list ends after {listed}"),
        };
        let limit = self.budget >> 20;
        self.exceed(
            WHOLE_MODULE,
            format!(
                "the {what} take more than the limit of {limit} MiB for this module, so {rest}"
            ),
        );
    }

    fn omit(&self, severity: Severity, index: InstructionIndex, message: String) {
        let mut omissions = self.omissions.borrow_mut();
        if omissions.iter().all(|it| it.message != message) {
            omissions.push(Finding {
                severity,
                code: "report-limit",
                message,
                index,
            });
        }
    }
}
