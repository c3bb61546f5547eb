//! Diagnostics, collected up to a limit, and the wording that they share.

use spvlens_diagnostic::{Diagnostic, Location, Severity, closest};

use crate::limits::{MAX_DIAGNOSTICS, MAX_LISTED, MAX_SEARCHES};

/// Each severity has its own limit, so that warnings never crowd out an error.
#[derive(Default)]
pub(crate) struct Report {
    kept: Vec<Diagnostic>,
    counts: [usize; 3],
    left_out: usize,
    searches: usize,
    first_left_out: Option<Location>,
}

impl Report {
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        let count = &mut self.counts[diagnostic.severity as usize];
        *count += 1;
        if *count <= MAX_DIAGNOSTICS {
            self.kept.push(diagnostic);
        } else {
            self.left_out += 1;
            self.first_left_out.get_or_insert(diagnostic.location);
        }
    }

    /// Adds one that no limit may hide.
    pub(crate) fn push_always(&mut self, diagnostic: Diagnostic) {
        self.kept.push(diagnostic);
    }

    /// Keeps those that `keep` accepts, and it may change them.
    pub(crate) fn retain(&mut self, keep: impl FnMut(&mut Diagnostic) -> bool) {
        self.kept.retain_mut(keep);
    }

    /// Adds the findings of another build.
    pub(crate) fn append(&mut self, other: Self) {
        other.kept.into_iter().for_each(|it| self.push(it));
        // Builds mostly leave out the same ones, so their counts do not add up.
        self.left_out = self.left_out.max(other.left_out);
        self.first_left_out = self.first_left_out.or(other.first_left_out);
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.kept.iter().any(|it| it.severity == Severity::Error)
    }

    /// The candidate closest to `word`, for as long as the limit on such searches allows.
    pub(crate) fn closest(
        &mut self,
        word: &str,
        candidates: impl Iterator<Item = &'static str>,
    ) -> Option<&'static str> {
        self.searches += 1;
        (self.searches <= MAX_SEARCHES).then(|| closest(word, candidates))?
    }

    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        if let Some(place) = self.first_left_out {
            let message = format!("{} more diagnostics are left out", self.left_out);
            self.kept
                .push(Diagnostic::note("too-many-diagnostics", message, place));
        }
        self.kept
    }
}

/// `a, b or c`, with `conjunction` before the last.
pub(crate) fn list(mut items: Vec<String>, conjunction: &str) -> String {
    if items.len() > MAX_LISTED {
        let others = items.split_off(MAX_LISTED - 1).len();
        items.push(format!("{others} others"));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `a`, `b` or `c`, each in backticks.
pub(crate) fn alternatives(names: &[&str]) -> String {
    list(names.iter().map(|name| format!("`{name}`")).collect(), "or")
}
