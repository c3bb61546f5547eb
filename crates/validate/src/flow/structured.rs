//! Structured control flow (specification 2.11). Each step takes the ones before for granted.

use spvlens_model::{Block, Construct, ConstructKind as Kind};

use super::Graph;
use crate::prelude::*;

/// What a block in a construct may break out of.
#[derive(Clone, Copy, Default)]
struct Enclosing<'c> {
    /// The header of the nearest loop.
    in_loop: Option<Block<'c>>,
    /// The header of the nearest switch within that.
    in_switch: Option<Block<'c>>,
    /// The nearest continue construct.
    in_continue: Option<Construct<'c>>,
}

/// The blocks that a search along branches, merges and continue targets finds.
struct Search<'c> {
    /// Those that the entry leads to, each after all that it leads to, but for back edges.
    postorder: Vec<Block<'c>>,
    /// From and to.
    back_edges: Vec<(Block<'c>, Block<'c>)>,
}

fn structural_successors(block: Block<'_>) -> impl Iterator<Item = Block<'_>> {
    block
        .merge_block()
        .into_iter()
        .chain(block.continue_target())
        .chain(block.successors())
}

fn is_structurally_reachable(block: Block<'_>) -> bool {
    block.structurally_dominates(block)
}

impl<'c> Graph<'c> {
    pub(super) fn structure(self) -> Checked {
        if self.flow.blocks().len() < 2 {
            return Ok(());
        }
        let search = self.search();
        let latches = self.back_edges(&search)?;
        self.selections_are_declared(&search)?;
        self.flow
            .blocks()
            .filter(|&it| is_structurally_reachable(it))
            .try_for_each(|it| self.header(it, &latches))?;
        if let Some((header, target)) = self.flow.blocks().find_map(|it| {
            Some((
                it,
                it.continue_target().filter(|&target| {
                    is_structurally_reachable(target) && !is_structurally_reachable(it)
                })?,
            ))
        }) {
            return Err(fault!(
                "bypassed-header",
                "{} is the continue target of {}, but that loop header does not dominate it",
                self.name(target),
                self.name(header)
            )
            .at(target.label())
            .related(header.label(), "the header"));
        }
        let mut enclosing = Vec::<Enclosing<'_>>::new();
        for construct in self.flow.constructs() {
            let outer = construct
                .parent()
                .map(|it| enclosing[it.ordinal()])
                .unwrap_or_default();
            enclosing.push(match construct.kind() {
                Kind::Loop => Enclosing {
                    in_loop: Some(construct.entry()),
                    in_switch: None,
                    ..outer
                },
                Kind::Switch => Enclosing {
                    in_switch: Some(construct.entry()),
                    ..outer
                },
                Kind::Continue => Enclosing {
                    in_continue: Some(construct),
                    ..outer
                },
                Kind::Selection | Kind::Case => outer,
            });
        }
        let mut falls = Vec::new();
        for block in self
            .flow
            .blocks()
            .filter(|&it| is_structurally_reachable(it))
        {
            if let Some(construct) = block.construct() {
                self.exits(
                    block,
                    construct,
                    enclosing[construct.ordinal()],
                    &latches,
                    &mut falls,
                )?;
            }
            block
                .successors()
                .try_for_each(|target| self.entry(block, target))?;
        }
        self.fall_throughs(falls)
    }

    fn search(self) -> Search<'c> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            OnPath,
            Done,
        }
        let (mut states, mut search) = (
            vec![State::New; self.flow.blocks().len()],
            Search {
                postorder: Vec::new(),
                back_edges: Vec::new(),
            },
        );
        let sources = self.flow.blocks().filter(|it| {
            it.ordinal() == 0
                || it.predecessors().len() == 0 && it.merge_of().or(it.continue_of()).is_none()
        });
        for root in sources.chain(self.flow.blocks()) {
            let mut path = Vec::from_iter(
                (states[root.ordinal()] == State::New).then(|| (root, structural_successors(root))),
            );
            while let Some((block, successors)) = path.last_mut() {
                let block = *block;
                states[block.ordinal()] = State::OnPath;
                match successors.next() {
                    Some(next) if states[next.ordinal()] == State::New => {
                        path.push((next, structural_successors(next)))
                    }
                    Some(next)
                        if states[next.ordinal()] == State::OnPath && block.branches_to(next) =>
                    {
                        search.back_edges.push((block, next))
                    }
                    Some(_) => {}
                    None => {
                        states[block.ordinal()] = State::Done;
                        search
                            .postorder
                            .extend(Some(block).filter(|_| root.ordinal() == 0));
                        path.pop();
                    }
                }
            }
        }
        search
    }

    /// Gives, for each loop's header, the block that branches back to it.
    fn back_edges(self, search: &Search<'c>) -> Checked<Vec<Option<Block<'c>>>> {
        let mut latches = vec![None; self.flow.blocks().len()];
        for &(from, to) in &search.back_edges {
            require!(
                to.heads() == Some(Kind::Loop),
                fault!(
                    "undeclared-loop",
                    "{} branches back to {}, which has no `OpLoopMerge`",
                    self.name(from),
                    self.name(to)
                )
                .at(from.label())
                .related(to.label(), "the target")
            );
            if let Some(other) = latches[to.ordinal()]
                .replace(from)
                .filter(|&it| it != from && is_structurally_reachable(to))
            {
                let fault = fault!(
                    "back-edge-count",
                    "both {} and {} branch back to the loop {}; exactly one block must",
                    self.name(other),
                    self.name(from),
                    self.name(to)
                );
                return Err(fault
                    .at(to.label())
                    .related(other.label(), "one of them")
                    .related(from.label(), "the other"));
            }
        }
        match search
            .postorder
            .iter()
            .find(|it| it.heads() == Some(Kind::Loop) && latches[it.ordinal()].is_none())
        {
            Some(&header) => Err(fault!(
                "back-edge-count",
                "no block branches back to the loop {}; exactly one must",
                self.name(header)
            )
            .at(header.label())),
            None => Ok(latches),
        }
    }

    /// A branch needs no merge instruction if at most one of its targets is new; the others break or continue.
    fn selections_are_declared(self, search: &Search<'c>) -> Checked {
        let mut is_known = vec![false; self.flow.blocks().len()];
        for &block in search.postorder.iter().rev() {
            block
                .merge_block()
                .into_iter()
                .chain(block.continue_target())
                .for_each(|it| is_known[it.ordinal()] = true);
            let Some(branch) = self
                .terminator(block)
                .filter(|it| matches!(it.opcode(), Opcode::BranchConditional | Opcode::Switch))
            else {
                continue;
            };
            let new = block
                .successors()
                .filter(|it| !std::mem::replace(&mut is_known[it.ordinal()], true))
                .count();
            require!(
                matches!(block.heads(), Some(Kind::Selection | Kind::Switch))
                    || new < 2 && branch.opcode() != Opcode::Switch,
                fault!(
                    "no-merge",
                    "control flow diverges at the end of {}, but no merge block is declared",
                    self.name(block)
                )
                .at(branch.index())
                .related(block.label(), "the block")
                .fix("put an `OpSelectionMerge` before the branch")
            );
        }
        Ok(())
    }

    fn header(self, header: Block<'c>, latches: &[Option<Block<'c>>]) -> Checked {
        let limit = self.cx.options.limits.control_flow_nesting_depth;
        require!(
            header.nesting_depth() <= limit,
            fault!(
                "nesting-limit",
                "{} is nested deeper than the limit of {limit} constructs",
                self.name(header)
            )
            .at(header.label())
            .section("Limits")
        );
        let dominates = |above: Block<'_>, below: Block<'_>, role: &str, of: &str| {
            require!(
                above.structurally_dominates(below),
                fault!(
                    "bypassed-header",
                    "{} is the {role} of {}, but is not dominated by that {of}",
                    self.name(below),
                    self.name(above)
                )
                .at(below.label())
                .related(above.label(), &format!("the {of}"))
            );
            Ok(())
        };
        if let Some(merge) = header.merge_block() {
            require!(
                merge != header,
                fault!(
                    "bypassed-header",
                    "{} is its own merge block",
                    self.name(header)
                )
                .at(header.label())
            );
            dominates(header, merge, "merge block", "header")?;
        }
        if let Some((target, latch)) = header.continue_target().zip(latches[header.ordinal()]) {
            dominates(header, target, "continue target", "header")?;
            dominates(target, latch, "back-edge block", "continue target")?;
            let is_alone = || {
                latch == header
                    && header
                        .successors()
                        .all(|it| it == header || Some(it) == header.merge_block())
            };
            require!(
                target != header || is_alone(),
                self.leaves_continue(header, target, latch)
            );
        }
        if header.heads() == Some(Kind::Switch) {
            header
                .successors()
                .try_for_each(|case| dominates(header, case, "case", "switch"))
                .map_err(|it| it.at(header.label()))?;
        }
        Ok(())
    }

    fn leaves_continue(self, block: Block<'_>, target: Block<'_>, latch: Block<'_>) -> Fault {
        fault!(
            "leaves-continue",
            "{} leaves the continue construct of {}; every path through the construct must end in {}",
            self.name(block),
            self.name(target),
            self.name(latch)
        )
        .at(latch.label())
        .related(block.label(), "the block that leaves")
    }

    /// Checks the branches from `block` that leave `construct`, its innermost. Notes those from one case to another.
    fn exits(
        self,
        block: Block<'c>,
        construct: Construct<'c>,
        around: Enclosing<'c>,
        latches: &[Option<Block<'c>>],
        falls: &mut Vec<(Construct<'c>, Block<'c>)>,
    ) -> Checked {
        let (entry, kind) = (construct.entry(), construct.kind());
        let is_break = |target| {
            around.in_loop.is_some_and(|it| {
                it.merge_block() == Some(target) || it.continue_target() == Some(target)
            })
        };
        let is_switch_break = |target| {
            around
                .in_switch
                .is_some_and(|it| it.merge_block() == Some(target))
        };
        for target in block
            .successors()
            .filter(|&it| !construct.contains(it) || kind == Kind::Loop && is_break(it))
        {
            let is_allowed = match kind {
                Kind::Loop => is_break(target),
                Kind::Continue => around
                    .in_loop
                    .is_some_and(|it| it == target || it.merge_block() == Some(target)),
                Kind::Selection => {
                    entry.merge_block() == Some(target)
                        || is_break(target)
                        || is_switch_break(target)
                }
                Kind::Case
                    if !is_switch_break(target)
                        && around.in_switch.is_some_and(|it| it.branches_to(target)) =>
                {
                    falls.push((construct, target));
                    true
                }
                Kind::Switch | Kind::Case => is_break(target) || is_switch_break(target),
            };
            let (what, ways) = match kind {
                Kind::Loop => ("loop", "its merge block or its continue target"),
                Kind::Continue => ("continue construct", "its loop's header or merge block"),
                Kind::Selection => ("selection", "its merge block, or by a break or a continue"),
                Kind::Switch | Kind::Case => ("case", "the next case, or by a break or a continue"),
            };
            require!(
                is_allowed,
                fault!(
                    "unstructured-exit",
                    "{} branches out of the {what} of {} to {}; it may only leave for {ways}",
                    self.name(block),
                    self.name(entry),
                    self.name(target)
                )
                .at(block.label())
                .related(entry.label(), &format!("the start of the {what}"))
                .related(target.label(), "the target")
            );
        }
        let Some(around) = around.in_continue else {
            return Ok(());
        };
        let Some(latch) = around
            .parent()
            .and_then(|it| latches[it.entry().ordinal()])
            .filter(|&it| it != block && !it.structurally_dominates(block))
        else {
            return Ok(());
        };
        require!(
            block.successors().len() > 0 && block.successors().all(|it| around.contains(it)),
            self.leaves_continue(block, around.entry(), latch)
        );
        Ok(())
    }

    /// A construct is entered only at its first block.
    fn entry(self, block: Block<'c>, target: Block<'c>) -> Checked {
        let mut around = std::iter::successors(target.construct(), |it| it.parent());
        match around
            .find(|it| it.entry() != target)
            .filter(|it| !it.contains(block))
        {
            Some(construct) => Err(fault!(
                "unstructured-entry",
                "{} branches to {}, in the middle of the construct of {}",
                self.name(block),
                self.name(target),
                self.name(construct.entry())
            )
            .at(block.label())
            .related(construct.entry().label(), "the header")),
            None => Ok(()),
        }
    }
}
