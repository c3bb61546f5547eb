//! Cases of a switch that fall through to another.

use std::collections::BTreeMap;

use spvlens_model::{Block, Construct};

use super::{Graph, branches};
use crate::prelude::*;

impl<'c> Graph<'c> {
    /// `falls` has each case with a case that it branches to.
    pub(super) fn fall_throughs(self, mut falls: Vec<(Construct<'c>, Block<'c>)>) -> Checked {
        let switch = |case: Construct<'c>| case.parent().map(Construct::entry);
        falls.sort_by_key(|it| switch(it.0).map(Block::ordinal));
        for own in falls.chunk_by(|a, b| switch(a.0) == switch(b.0)) {
            let (mut next, mut previous) = (BTreeMap::new(), BTreeMap::new());
            for &(case, target) in own {
                let (from, to) = (self.label(case.entry()), self.label(target));
                if let Some(other) = next.insert(from, to).filter(|&it| it != to) {
                    let fault = fault!(
                        "fall-through",
                        "the case {} falls through to both {} and {}; it may fall through to only one case",
                        self.cx.name(from),
                        self.cx.name(other),
                        self.cx.name(to)
                    );
                    return Err(fault.at(case.entry().label()));
                }
                if let Some(other) = previous.insert(to, from).filter(|&it| it != from) {
                    return Err(fault!(
                        "fall-through",
                        "both {} and {} fall through to the case {}; only one may",
                        self.cx.name(other),
                        self.cx.name(from),
                        self.cx.name(to)
                    )
                    .at(target.label()));
                }
            }
            switch(own[0].0)
                .and_then(|it| self.terminator(it))
                .map_or(Ok(()), |it| self.case_order(it, &next))?;
        }
        Ok(())
    }

    /// A case is listed directly before the one that it falls to. The default has no place in the list.
    fn case_order(self, switch: Instruction<'_>, next: &BTreeMap<Id, Id>) -> Checked {
        let mut labels = branches::labels(switch);
        let (default, mut cases) = (labels.next(), Vec::from_iter(labels));
        let default = default.filter(|it| !cases.contains(it));
        cases.dedup();
        for (position, case) in cases.iter().enumerate() {
            let target = next.get(case).and_then(|it| {
                if Some(*it) == default {
                    next.get(it)
                } else {
                    Some(it)
                }
            });
            if let Some(&target) = target.filter(|&it| cases.get(position + 1) != Some(it)) {
                let fault = fault!(
                    "case-order",
                    "the case {} falls through to {}, so it must be listed directly before that case",
                    self.cx.name(*case),
                    self.cx.name(target)
                );
                return Err(fault.at(switch.index()).operand(*case));
            }
        }
        Ok(())
    }
}
