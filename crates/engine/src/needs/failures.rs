//! The files of a project that get no yes, by their reasons.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use spvlens_protocol::needs::{Failures, Fit, Lack, Reason};

/// Counts files. Reasons that differ only in an amount or an instruction are one.
#[derive(Default)]
pub(super) struct Tally<'p> {
    total: u32,
    failed: u32,
    undecided: u32,
    reasons: BTreeMap<String, Vec<&'p str>>,
}

impl<'p> Tally<'p> {
    pub(super) fn add(&mut self, file: &'p str, fit: &Fit) {
        let is_ruled_out = !fit.lacking.is_empty() || fit.invalid.is_some();
        self.total += 1;
        self.failed += u32::from(is_ruled_out);
        self.undecided += u32::from(!is_ruled_out && !fit.runs);
        let reasons = fit.lacking.iter().map(reason);
        let others = fit
            .invalid
            .iter()
            .map(|_| "the module is invalid".to_owned());
        for reason in reasons.chain(others).chain(fit.describe_cannot_tell()) {
            let files = self.reasons.entry(reason).or_default();
            files.extend((files.last() != Some(&file)).then_some(file));
        }
    }

    /// `whole` is the verdict on all of the files together. A reason names at most `most_files`.
    pub(super) fn into_failures(self, whole: Option<&Fit>, most_files: usize) -> Failures {
        let lacking = whole.iter().flat_map(|it| &it.lacking);
        let together =
            lacking.filter(|it| it.allowed.is_none() && !self.reasons.contains_key(&reason(it)));
        let together = together
            .map(|it| format!("lacks {}", it.describe()))
            .collect();
        let mut reasons = Vec::from_iter(self.reasons.into_iter().map(|(text, files)| {
            Reason {
                text,
                count: files.len() as u32,
                files: files
                    .into_iter()
                    .take(most_files)
                    .map(str::to_owned)
                    .collect(),
            }
        }));
        reasons.sort_by_key(|it| Reverse(it.count));
        Failures {
            total: self.total,
            failed: self.failed,
            undecided: self.undecided,
            reasons,
            together,
        }
    }
}

fn reason(lack: &Lack) -> String {
    match (lack.allowed, &lack.any_of[..]) {
        (Some(allowed), [requirement]) => {
            let limit = requirement.split(' ').next().unwrap_or(requirement);
            format!("exceeds `{limit}`, which is {allowed}")
        }
        (_, []) => format!("lacks {}", lack.describe()),
        (_, any_of) => format!("lacks `{}`", any_of.join("` or `")),
    }
}
