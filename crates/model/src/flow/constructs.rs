//! The tree of structured constructs (specification 2.11).
//!
//! It follows structural dominance, in which a header's merge block and continue target count as its
//! successors. So a merge block has its place even if no branch reaches it.

use super::dominators::Dominators;
use super::{Block, ControlFlow};
use crate::adjacency::Adjacency;

/// What a [`Construct`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    /// Under `OpSelectionMerge` and anything but a switch.
    Selection,
    /// Under `OpSelectionMerge` and `OpSwitch`.
    Switch,
    /// From one target of a switch on. Its parent is the switch.
    Case,
    /// Under `OpLoopMerge`.
    Loop,
    /// From a loop's continue target on. Its parent is the loop.
    Continue,
}

/// A node of the tree.
#[derive(Clone, Copy)]
pub struct Construct<'f> {
    flow: &'f ControlFlow,
    index: u32,
}

pub(super) struct Constructs {
    dominators: Dominators,
    nodes: Vec<Node>,
    /// For each block, the innermost construct that has it.
    innermost: Vec<Option<u32>>,
    /// For each block, [`Block::nesting_depth`] and [`Block::nesting_end`].
    nestings: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct Node {
    kind: ConstructKind,
    entry: u32,
    parent: Option<u32>,
    /// The selections, switches and loops from it outwards.
    headers: u32,
}

impl Constructs {
    fn of(flow: &ControlFlow) -> Self {
        let structural = Adjacency::new(flow.blocks.len(), |add| {
            for (from, block) in (0..).zip(&flow.blocks) {
                let named = [block.merge_block, block.continue_target]
                    .into_iter()
                    .flatten();
                flow.successors
                    .of(from)
                    .iter()
                    .copied()
                    .chain(named)
                    .for_each(|to| add(from, to));
            }
        });
        let dominators = Dominators::new(&structural, &structural.reversed(), 0);
        let (mut nodes, mut innermost) = (Vec::<Node>::new(), vec![None; flow.blocks.len()]);
        for &entry in &dominators.order {
            let (block, above) = (&flow.blocks[entry as usize], dominators.parent(entry));
            let dominating = |header: Option<u32>| {
                header.filter(|&it| it != entry && dominators.dominates(it, entry))
            };
            let of = |block: u32| innermost[block as usize];
            let is_case_of = |&switch: &u32| {
                flow.blocks[switch as usize].heads == Some(ConstructKind::Switch)
                    && flow.successors.of(switch).binary_search(&entry).is_ok()
            };
            // A header's innermost construct is its own.
            let (mut parent, starts) =
                match (dominating(block.continue_of), dominating(block.merge_of)) {
                    (Some(header), _) if block.merge_of != Some(header) => {
                        (of(header), Some(ConstructKind::Continue))
                    }
                    (_, Some(header)) => (
                        of(header).and_then(|it: u32| nodes[it as usize].parent),
                        None,
                    ),
                    _ => (
                        above.and_then(of),
                        above.filter(is_case_of).and(Some(ConstructKind::Case)),
                    ),
                };
            for (kind, is_header) in [(starts, false), (block.heads, true)] {
                let Some(kind) = kind else { continue };
                let headers =
                    parent.map_or(0, |it| nodes[it as usize].headers) + u32::from(is_header);
                nodes.push(Node {
                    kind,
                    entry,
                    parent,
                    headers,
                });
                parent = Some(nodes.len() as u32 - 1);
            }
            innermost[entry as usize] = parent;
        }
        let mut all = Self {
            dominators,
            nodes,
            innermost,
            nestings: Vec::new(),
        };
        all.nest(flow);
        all
    }

    fn nest(&mut self, flow: &ControlFlow) {
        let (mut open, mut depth, mut end) = (Vec::<usize>::new(), 0, 0);
        for (ordinal, block) in flow.blocks.iter().enumerate() {
            if self.dominators.is_reachable(ordinal as u32) {
                let headers =
                    self.innermost[ordinal].map_or(0, |it| self.nodes[it as usize].headers);
                depth = headers - u32::from(block.heads.is_some());
            }
            while let Some(closed) = open.pop_if(|outer| self.nestings[*outer].0 >= depth) {
                self.nestings[closed].1 = end;
            }
            open.push(ordinal);
            self.nestings.push((depth, 0));
            end = block.indexes.end;
        }
        open.into_iter()
            .for_each(|block| self.nestings[block].1 = end);
    }
}

impl ControlFlow {
    /// Every construct, each after its parent.
    pub fn constructs(&self) -> impl ExactSizeIterator<Item = Construct<'_>> {
        (0..self.construct_tree().nodes.len() as u32).map(|index| Construct { flow: self, index })
    }

    fn construct_tree(&self) -> &Constructs {
        self.constructs.get_or_init(|| Constructs::of(self))
    }
}

impl<'f> Block<'f> {
    /// The innermost construct that has it. That of a header is its own.
    pub fn construct(self) -> Option<Construct<'f>> {
        let index = self.flow.construct_tree().innermost[self.ordinal()]?;
        Some(Construct {
            flow: self.flow,
            index,
        })
    }

    /// As [`Self::dominates`], where a header also leads to its merge block and its continue target.
    pub fn structurally_dominates(self, other: Self) -> bool {
        self.flow
            .construct_tree()
            .dominators
            .dominates(self.ordinal, other.ordinal)
    }

    /// How many selections, switches and loops are around it, apart from its own. A block that nothing
    /// leads to is level with the one before it.
    pub fn nesting_depth(self) -> u32 {
        self.flow.construct_tree().nestings[self.ordinal()].0
    }

    /// The index of the instruction after it and the deeper blocks that follow it.
    pub fn nesting_end(self) -> usize {
        self.flow.construct_tree().nestings[self.ordinal()].1 as usize
    }
}

impl<'f> Construct<'f> {
    /// What it is.
    pub fn kind(self) -> ConstructKind {
        self.node().kind
    }

    /// Its header, its case's target or its continue target.
    pub fn entry(self) -> Block<'f> {
        self.flow.block(self.node().entry)
    }

    /// Its number among the function's constructs, from 0.
    pub fn ordinal(self) -> usize {
        self.index as usize
    }

    /// Whether `block` is in it, or in a construct within it. A loop has its continue construct.
    pub fn contains(self, block: Block<'_>) -> bool {
        let merge = self
            .entry()
            .merge_block()
            .filter(|_| !matches!(self.kind(), ConstructKind::Case | ConstructKind::Continue));
        self.entry().structurally_dominates(block)
            && !merge.is_some_and(|it| it.structurally_dominates(block))
    }

    /// The construct that it is in.
    pub fn parent(self) -> Option<Self> {
        Some(Self {
            index: self.node().parent?,
            ..self
        })
    }

    fn node(self) -> Node {
        self.flow.construct_tree().nodes[self.index as usize]
    }
}
