//! The uses of one entry of the grammar, or of one rule.

use spvlens_grammar::{Category, Entry, Kind};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;

use crate::Cause;
use crate::limits::MAX_SITES;
use crate::ranking::{Rank, Ranking};
use crate::rules::{Level, Row};

/// What is used.
#[derive(Clone, Copy)]
pub(crate) enum Used {
    Entry(Entry),
    Rule(&'static Row),
}

/// Only the uses of the highest level are kept, since they are why something is needed.
pub(crate) struct Usage {
    used: Used,
    pub(crate) level: Level,
    count: u32,
    pub(crate) first: InstructionIndex,
    last: Option<InstructionIndex>,
    sites: Ranking,
}

impl Usage {
    pub(crate) fn new(used: Used, level: Level, first: InstructionIndex) -> Self {
        Self {
            used,
            level,
            count: 0,
            first,
            last: None,
            sites: Ranking::default(),
        }
    }

    /// Counts a use by the instruction at `index`.
    #[inline]
    pub(crate) fn add(&mut self, model: &Model, index: InstructionIndex, level: Level) {
        if level > self.level {
            *self = Self::new(self.used, level, index);
        }
        if level != self.level || self.last.replace(index) == Some(index) {
            return;
        }
        self.count += 1;
        // All instructions of one opcode have one rank, and most uses are of an opcode.
        let has_enough =
            self.count as usize > MAX_SITES && self.entry().is_some_and(|it| it.kind() == Kind::Op);
        if !has_enough && !self.sites.is_final(MAX_SITES) {
            let rank = model
                .instruction(index)
                .map_or(Rank::GlobalDeclaration, |it| Rank::of(model, it));
            self.sites.add(rank, index, MAX_SITES);
        }
    }

    pub(crate) fn entry(&self) -> Option<Entry> {
        match self.used {
            Used::Entry(entry) => Some(entry),
            Used::Rule(_) => None,
        }
    }

    pub(crate) fn row(&self) -> Option<&'static Row> {
        match self.used {
            Used::Entry(_) => None,
            Used::Rule(row) => Some(row),
        }
    }

    /// The capabilities of which any one will do.
    pub(crate) fn capabilities(&self) -> Vec<Entry> {
        match self.used {
            // What a capability lists are those that it implies.
            Used::Entry(entry) if entry.kind() == Kind::Capability => Vec::new(),
            Used::Entry(entry) => entry.listed_capabilities().collect(),
            Used::Rule(row) => row
                .capabilities
                .iter()
                .filter_map(|it| it.entry())
                .collect(),
        }
    }

    pub(crate) fn cause(&self) -> Cause {
        let reason = |entry: Entry| match entry.kind() {
            Kind::Op => format!("is `{}`", entry.name()),
            Kind::Capability => format!("declares `{}`", entry.name()),
            kind if kind.category() == Category::ExtendedSet => format!("calls `{}`", entry.name()),
            kind => format!("uses the `{}` `{}`", kind.name(), entry.name()),
        };
        let (reason, source) = match self.used {
            Used::Entry(entry) => (reason(entry), "the SPIR-V grammar"),
            Used::Rule(row) => (row.reason.to_owned(), row.source),
        };
        Cause {
            reason,
            source,
            count: self.count,
            sites: self.sites.indexes(),
            first: self.first,
            rank: self.sites.best(),
            level: self.level,
        }
    }
}
