//! Where to put the blocks at which branches meet, if no merge instruction says so. A kernel has none.
//!
//! Such a block follows the branches of its immediate dominator. One that leaves a loop follows that loop.

use spvlens_model::{Block, ControlFlow, Model};

#[derive(Default)]
pub(super) struct Joins<'f> {
    /// For each block, those that follow its branches, and those that follow the loop that it heads.
    followers: Vec<[Vec<Block<'f>>; 2]>,
}

impl<'f> Joins<'f> {
    pub(super) fn of(model: &Model, flow: &'f ControlFlow, entries: &[u32]) -> Self {
        let is_claimed = |it: Block<'_>| {
            it.merge_of().is_some()
                || it.continue_of().is_some()
                || it
                    .predecessors()
                    .any(|it| it.heads() == Some(spvlens_model::ConstructKind::Switch))
        };
        let is_bare_loop = |it: Block<'_>| it.continue_target().is_none() && heads_natural_loop(it);
        if !flow
            .blocks()
            .any(|it| entries[it.ordinal()] > 1 && !is_claimed(it) || is_bare_loop(it))
        {
            return Self::default();
        }
        let order = reverse_postorder(flow);
        let (headers, outer) = loops(flow, &order);
        let is_declared = Vec::from_iter(flow.blocks().map(|it| it.continue_target().is_some()));
        let mut followers = vec![[Vec::new(), Vec::new()]; flow.blocks().len()];
        // Of a loop's exits that only one branch leads to, the last follows the loop, and the others stand at their branches.
        let mut last_exits = vec![None; flow.blocks().len()];
        for &block in order.iter().filter(|&&it| !is_claimed(it)) {
            let Some(dominator) = block.immediate_dominator() else {
                continue;
            };
            let around = if headers[block.ordinal()] == Some(block.ordinal()) {
                outer[block.ordinal()]
            } else {
                headers[block.ordinal()]
            };
            let nest = std::iter::successors(headers[dominator.ordinal()], |&it| outer[it])
                .take(crate::limits::MAX_NESTING as usize);
            match (
                nest.take_while(|&it| Some(it) != around && !is_declared[it])
                    .last(),
                entries[block.ordinal()] > 1,
            ) {
                (Some(header), true) => followers[header][1].push(block),
                (Some(header), false) => last_exits[header] = Some(block),
                (None, true) => followers[dominator.ordinal()][0].push(block),
                (None, false) => {}
            }
        }
        for (own, exit) in followers
            .iter_mut()
            .zip(last_exits)
            .filter(|it| it.0[1].is_empty())
        {
            own[1].extend(exit);
        }
        // A case that another falls through to stays a case.
        for switch in order.iter().filter(|it| {
            it.terminator()
                .and_then(|it| model.instruction(it)?.as_switch())
                .is_some()
        }) {
            let own = &mut followers[switch.ordinal()][0];
            let last = own.last().copied();
            own.retain(|&it| Some(it) == last || !switch.branches_to(it));
        }
        Self { followers }
    }

    pub(super) fn after(&self, block: Block<'_>, is_loop: bool) -> &[Block<'f>] {
        self.followers
            .get(block.ordinal())
            .map_or(&[], |it| &it[usize::from(is_loop)])
    }
}

/// Whether a branch leads back to it from a block that it dominates. Any other cycle takes `goto`.
pub(super) fn heads_natural_loop(block: Block<'_>) -> bool {
    block.predecessors().len() > 1 && block.predecessors().any(|it| block.dominates(it))
}

/// The reachable blocks, each before those that it leads to other than by closing a loop.
fn reverse_postorder(flow: &ControlFlow) -> Vec<Block<'_>> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; flow.blocks().len()]);
    let mut pending = Vec::from_iter(flow.blocks().take(1).map(|it| (it, false)));
    while let Some((block, is_done)) = pending.pop() {
        if is_done {
            order.push(block);
        } else if !std::mem::replace(&mut is_seen[block.ordinal()], true) {
            pending.push((block, true));
            pending.extend(block.successors().map(|it| (it, false)));
        }
    }
    order.reverse();
    order
}

/// For each block the header of its innermost loop, and for each header that of the loop around its own.
fn loops(flow: &ControlFlow, order: &[Block<'_>]) -> (Vec<Option<usize>>, Vec<Option<usize>>) {
    let blocks = Vec::from_iter(flow.blocks());
    let (mut headers, mut outer) = (vec![None; blocks.len()], vec![None; blocks.len()]);
    // For a block in a loop that has been found, a header nearer to the outermost such loop.
    let mut owners = Vec::from_iter(0..blocks.len());
    // Inner loops come first.
    for &header in order.iter().rev().filter(|&&it| heads_natural_loop(it)) {
        let own = header.ordinal();
        headers[own].get_or_insert(own);
        let mut pending = Vec::from_iter(header.predecessors().filter(|it| header.dominates(*it)));
        while let Some(block) = pending.pop() {
            let mut owner = block.ordinal();
            while owners[owner] != owner {
                owners[owner] = owners[owners[owner]];
                owner = owners[owner];
            }
            if owner != own && header.dominates(blocks[owner]) {
                owners[owner] = own;
                *if headers[owner].is_some() {
                    &mut outer[owner]
                } else {
                    &mut headers[owner]
                } = Some(own);
                pending.extend(blocks[owner].predecessors());
            }
        }
    }
    (headers, outer)
}
