//! The builds that are still to be read, and what may be spent on them.

use std::collections::VecDeque;

use spvlens_diagnostic::Span;
use spvlens_glsl::{Assumptions, Branches};

use crate::limits::{MAX_WORK_BYTES, MAX_WRITTEN_CHARS};
use crate::passes::Unit;

/// One build.
#[derive(Clone)]
pub(super) struct Job {
    pub(super) unit: Unit,
    pub(super) assumptions: Assumptions,
    /// The start of the pass, or the directive of the branch that it is for.
    pub(super) cause: Span,
    /// About what it will cost: as much as the build that found it.
    pub(super) work: usize,
    /// Whether it has the macros of several branches, which a real build may never have together.
    pub(super) is_combined: bool,
    /// Whether combining it with others has already failed to turn its branch on.
    pub(super) must_be_alone: bool,
}

impl Job {
    /// The build of `unit` with just the stage and the defines that were given.
    pub(super) fn first(unit: Unit) -> Self {
        Self {
            unit,
            assumptions: Assumptions::default(),
            cause: Span::new(unit.span.start, unit.span.start),
            work: 0,
            is_combined: false,
            must_be_alone: true,
        }
    }

    /// The conditions around `place`, or else the assumptions, if those say more.
    pub(super) fn condition(&self, branches: &Branches, place: Span) -> Option<String> {
        let names_all = |text: &&str| {
            let words = || text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            (self.assumptions.names()).all(|name| words().any(|word| word == name))
        };
        let written = branches.condition_at(place);
        (!self.assumptions.is_empty()).then(|| {
            match written.filter(|text| self.is_combined || names_all(text)) {
                Some(text) => text.to_owned(),
                None => self.assumptions.condition(MAX_WRITTEN_CHARS),
            }
        })
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// The passes, and the builds for branches with a qualifier.
    pub(super) jobs: VecDeque<Job>,
    /// Those for branches that only may bring one.
    pub(super) later_jobs: VecDeque<Job>,
    /// What has been spent.
    pub(super) work: usize,
}

impl Queue {
    pub(super) fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK_BYTES
    }

    /// The next build. If there are too many to read each, it stands for several, which come with it.
    pub(super) fn next(&mut self) -> Option<(Job, Vec<Job>)> {
        let left = MAX_WORK_BYTES.checked_sub(self.work)?;
        let Some(mut job) = self.jobs.pop_front() else {
            return Some((self.later_jobs.pop_front()?, Vec::new()));
        };
        let needed = job.work.saturating_mul(self.jobs.len());
        if job.must_be_alone || needed <= left {
            return Some((job, Vec::new()));
        }
        // Most of what is left stays for the branches within these.
        let count = (needed / (left / 4 + 1)).min(self.jobs.len());
        let mut parts = vec![job.clone()];
        for other in Vec::from_iter(self.jobs.drain(..count)) {
            let may_join = !other.must_be_alone && other.unit.span == job.unit.span;
            match may_join && job.assumptions.join(&other.assumptions) {
                true => parts.push(other),
                false => self.jobs.push_back(other),
            }
        }
        if parts.len() == 1 {
            parts.clear();
        }
        job.is_combined |= !parts.is_empty();
        Some((job, parts))
    }
}
