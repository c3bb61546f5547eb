//! The blocks of one function and the branches between them.

mod constructs;
mod dominators;
mod loops;

use std::ops::Range;
use std::sync::OnceLock;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, InstructionIndex, Number};

use self::constructs::Constructs;
pub use self::constructs::{Construct, ConstructKind};
use self::dominators::Dominators;
use self::loops::Loops;
use crate::adjacency::Adjacency;
use crate::{Function, Model};

/// The control-flow graph of a function. The first block is its entry.
pub struct ControlFlow {
    blocks: Vec<BlockFacts>,
    /// Each once, in order.
    successors: Adjacency,
    predecessors: Adjacency,
    dominators: OnceLock<Dominators>,
    constructs: OnceLock<Constructs>,
    loops: OnceLock<Loops>,
}

#[derive(Default)]
struct BlockFacts {
    /// From its label up to the next one.
    indexes: Range<u32>,
    terminator: Option<InstructionIndex>,
    /// What its merge instruction makes it the header of.
    heads: Option<ConstructKind>,
    merge_block: Option<u32>,
    continue_target: Option<u32>,
    /// The headers that name it as their merge block and as their continue target.
    merge_of: Option<u32>,
    continue_of: Option<u32>,
}

/// A block of a [`ControlFlow`].
#[derive(Clone, Copy)]
pub struct Block<'f> {
    flow: &'f ControlFlow,
    ordinal: u32,
}

/// A branch from one block to another, or what a header's merge instruction names.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Edge<'f> {
    pub from: Block<'f>,
    pub to: Block<'f>,
    pub kind: EdgeKind,
}

/// What an [`Edge`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// A branch that closes no loop.
    Branch,
    /// A branch back to the header of a loop, structured or not.
    Back,
    /// To a header's merge block.
    Merge,
    /// To a loop header's continue target.
    Continue,
}

impl ControlFlow {
    pub(crate) fn of(function: Function<'_>) -> Self {
        // Most functions are small, and growing a vector would cost more than filling it.
        let labels = function
            .instructions()
            .filter(|it| it.opcode() == Opcode::Label);
        let (model, count) = (function.model, labels.count());
        let (mut blocks, mut merges) = (
            Vec::<BlockFacts>::with_capacity(count),
            Vec::with_capacity(count / 2),
        );
        for instruction in function
            .instructions()
            .take_while(|it| it.opcode() != Opcode::FunctionEnd)
        {
            let index = instruction.index();
            if instruction.opcode() == Opcode::Label {
                blocks.push(BlockFacts {
                    indexes: index.0..index.0,
                    ..BlockFacts::default()
                });
            }
            let Some(ordinal) = blocks.len().checked_sub(1) else {
                continue;
            };
            let block = &mut blocks[ordinal];
            block.indexes.end = index.0 + 1;
            if let Some(it) = instruction.as_loop_merge() {
                block.heads = Some(ConstructKind::Loop);
                merges.push((ordinal, it.merge_block, Some(it.continue_target)));
            } else if let Some(it) = instruction.as_selection_merge() {
                block.heads = Some(ConstructKind::Selection);
                merges.push((ordinal, it.merge_block, None));
            } else if is_terminator(instruction.opcode()) {
                block.terminator = Some(index);
                if instruction.opcode() == Opcode::Switch
                    && block.heads == Some(ConstructKind::Selection)
                {
                    block.heads = Some(ConstructKind::Switch);
                }
            }
        }
        for (header, merge, continue_target) in merges {
            let (merge, continue_target) = (
                labelled(model, &blocks, merge),
                continue_target.and_then(|id| labelled(model, &blocks, id)),
            );
            (blocks[header].merge_block, blocks[header].continue_target) = (merge, continue_target);
            merge.inspect(|&it| blocks[it as usize].merge_of = Some(header as u32));
            continue_target.inspect(|&it| blocks[it as usize].continue_of = Some(header as u32));
        }
        let mut branches = Vec::with_capacity(2 * count);
        for (from, block) in (0..).zip(&blocks) {
            let targets = block
                .terminator
                .and_then(|it| model.instruction(it))
                .into_iter()
                .flat_map(branch_targets);
            branches.extend(targets.filter_map(|it| Some((from, labelled(model, &blocks, it.0)?))));
        }
        branches.sort_unstable();
        branches.dedup();
        let successors = Adjacency::new(blocks.len(), |add| {
            branches.iter().for_each(|&(from, to)| add(from, to))
        });
        Self {
            blocks,
            predecessors: successors.reversed(),
            successors,
            dominators: OnceLock::new(),
            constructs: OnceLock::new(),
            loops: OnceLock::new(),
        }
    }

    /// Every block, in the module's order.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block<'_>> {
        (0..self.blocks.len() as u32).map(|ordinal| self.block(ordinal))
    }

    /// The block that has the instruction at `index`.
    pub fn block_at(&self, index: InstructionIndex) -> Option<Block<'_>> {
        containing(&self.blocks, index).map(|ordinal| self.block(ordinal))
    }

    /// The edges that leave each block in turn: the structural ones, then its branches.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        self.blocks().flat_map(|from| {
            let merge = from.merge_block().map(|to| (to, EdgeKind::Merge));
            let continues = from
                .continue_target()
                .filter(|&to| to != from)
                .map(|to| (to, EdgeKind::Continue));
            let branches = from.successors().map(move |to| {
                (
                    to,
                    if from.closes_loop_to(to) {
                        EdgeKind::Back
                    } else {
                        EdgeKind::Branch
                    },
                )
            });
            merge
                .into_iter()
                .chain(continues)
                .chain(branches)
                .map(move |(to, kind)| Edge { from, to, kind })
        })
    }

    fn block(&self, ordinal: u32) -> Block<'_> {
        Block {
            flow: self,
            ordinal,
        }
    }

    fn dominators(&self) -> &Dominators {
        self.dominators
            .get_or_init(|| Dominators::new(&self.successors, &self.predecessors, 0))
    }
}

fn containing(blocks: &[BlockFacts], index: InstructionIndex) -> Option<u32> {
    let ordinal = blocks.partition_point(|it| it.indexes.end <= index.0);
    blocks
        .get(ordinal)?
        .indexes
        .contains(&index.0)
        .then_some(ordinal as u32)
}

/// The block whose label is `id`.
fn labelled(model: &Model, blocks: &[BlockFacts], id: Id) -> Option<u32> {
    containing(
        blocks,
        model
            .definition(id)
            .filter(|it| it.opcode() == Opcode::Label)?
            .index(),
    )
}

impl<'f> Block<'f> {
    /// Its number among the function's blocks, from 0.
    pub fn ordinal(self) -> usize {
        self.ordinal as usize
    }

    /// Where its `OpLabel` is.
    pub fn label(self) -> InstructionIndex {
        InstructionIndex(self.facts().indexes.start)
    }

    /// The indexes of its instructions.
    pub fn indexes(self) -> Range<usize> {
        self.facts().indexes.start as usize..self.facts().indexes.end as usize
    }

    /// Where its terminator is; the last, if it has several.
    pub fn terminator(self) -> Option<InstructionIndex> {
        self.facts().terminator
    }

    /// The blocks that it may branch to, each once and in order.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Self> {
        self.flow
            .successors
            .of(self.ordinal)
            .iter()
            .map(move |&it| self.flow.block(it))
    }

    /// Whether `other` is one of those.
    pub fn branches_to(self, other: Self) -> bool {
        self.flow
            .successors
            .of(self.ordinal)
            .binary_search(&other.ordinal)
            .is_ok()
    }

    /// The blocks that may branch to it, likewise.
    pub fn predecessors(self) -> impl ExactSizeIterator<Item = Self> {
        self.flow
            .predecessors
            .of(self.ordinal)
            .iter()
            .map(move |&it| self.flow.block(it))
    }

    /// What its merge instruction makes it the header of.
    pub fn heads(self) -> Option<ConstructKind> {
        self.facts().heads
    }

    /// Of a header.
    pub fn merge_block(self) -> Option<Self> {
        self.other(self.facts().merge_block)
    }

    /// Of a loop's header.
    pub fn continue_target(self) -> Option<Self> {
        self.other(self.facts().continue_target)
    }

    /// The header whose merge block it is; the last, if there are several.
    pub fn merge_of(self) -> Option<Self> {
        self.other(self.facts().merge_of)
    }

    /// The header whose continue target it is, likewise.
    pub fn continue_of(self) -> Option<Self> {
        self.other(self.facts().continue_of)
    }

    /// Whether a path of branches leads to it from the entry.
    pub fn is_reachable(self) -> bool {
        self.flow.dominators().is_reachable(self.ordinal)
    }

    /// None for the entry, and for a block that is not reachable.
    pub fn immediate_dominator(self) -> Option<Self> {
        self.other(self.flow.dominators().parent(self.ordinal))
    }

    /// Whether `other` is reachable, and every path to it passes this block. A reachable block dominates itself.
    pub fn dominates(self, other: Self) -> bool {
        self.flow
            .dominators()
            .dominates(self.ordinal, other.ordinal)
    }

    fn other(self, ordinal: Option<u32>) -> Option<Self> {
        ordinal.map(|it| self.flow.block(it))
    }

    fn facts(self) -> &'f BlockFacts {
        &self.flow.blocks[self.ordinal()]
    }
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.flow, other.flow) && self.ordinal == other.ordinal
    }
}

impl std::fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "block {}", self.ordinal)
    }
}

/// Specification 2.2.5, and the terminators that extensions add.
pub fn is_terminator(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(
        opcode,
        O::Branch | O::BranchConditional | O::Switch | O::Return | O::ReturnValue | O::Unreachable
    ) || matches!(opcode, O::Kill | O::TerminateInvocation | O::AbortKHR)
        || matches!(
            opcode,
            O::IgnoreIntersectionKHR | O::TerminateRayKHR | O::EmitMeshTasksEXT
        )
}

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition<'m> {
    /// `OpBranch`.
    Always,
    /// When the condition has this value.
    If(bool),
    /// When the selector has this value.
    Case(Number<'m>),
    /// When it has none of those.
    Default,
}

/// The labels that a terminator may go to.
pub fn branch_targets(terminator: Instruction<'_>) -> Vec<(Id, Condition<'_>)> {
    if let Some(it) = terminator.as_branch() {
        vec![(it.target_label, Condition::Always)]
    } else if let Some(it) = terminator.as_branch_conditional() {
        vec![
            (it.true_label, Condition::If(true)),
            (it.false_label, Condition::If(false)),
        ]
    } else {
        let default = terminator
            .as_switch()
            .map(|it| (it.default, Condition::Default));
        let cases = default.into_iter().flat_map(|_| terminator.cases());
        default
            .into_iter()
            .chain(cases.map(|(value, label)| (label, Condition::Case(value))))
            .collect()
    }
}
