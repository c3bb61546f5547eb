//! Graphs of a module. [`layout`](crate::layout) places their boxes.

use serde::{Deserialize, Serialize};

use super::{Look, RowRange};
use crate::Token;

/// The most steps from an instruction to its inputs or users.
pub const MAX_GRAPH_DEPTH: u32 = 12;

/// Asks for a graph around an instruction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawGraph {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// Which graph.
    pub kind: GraphKind,
    /// The instruction. Without one in a function, control flow and calls start at the first entry
    /// point.
    pub row: Option<u32>,
    /// For inputs and users, how many steps to follow.
    pub depth: u32,
    /// Leave out the instructions of blocks.
    pub labels_only: bool,
    /// Which constructs of the control flow are drawn as one box.
    pub folds: GraphFolds,
    /// How to write instructions.
    pub look: Look,
}

/// Which selections, switches and loops are folded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphFolds {
    /// Whether a construct is folded unless it is among the exceptions.
    pub all: bool,
    /// The rows of the labels of the other constructs' headers.
    pub exceptions: Vec<u32>,
}

impl GraphFolds {
    /// Whether the construct with its header's label at `row` is folded.
    pub fn is_folded(&self, row: u32) -> bool {
        self.all != self.exceptions.contains(&row)
    }

    /// Folds that construct, or unfolds it.
    pub fn toggle(&mut self, row: u32) {
        match self.exceptions.iter().position(|&it| it == row) {
            Some(index) => _ = self.exceptions.remove(index),
            None => self.exceptions.push(row),
        }
    }
}

/// What a graph shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GraphKind {
    /// The blocks of one function.
    #[default]
    ControlFlow,
    /// What an instruction's value is made from.
    Inputs,
    /// What is made from it.
    Users,
    /// Which function calls which.
    Calls,
}

/// The answer to [`DrawGraph`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// What it is the graph of; or, if there are no nodes, why not.
    pub caption: String,
    /// The boxes, in the order of their rows.
    pub nodes: Vec<Node>,
    /// The lines between them.
    pub arrows: Vec<Arrow>,
    /// Whether the graph was too large, so that only what is nearest to the instruction is here.
    pub is_partial: bool,
}

/// A block, an instruction or a function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// The rows that it stands for.
    pub rows: RowRange,
    /// Its text.
    pub lines: Vec<NodeLine>,
    /// What it is: `loop`, `return`, `entry point`.
    pub tags: Vec<String>,
    /// Whether it is a block within a loop.
    pub is_in_loop: bool,
    /// Whether it is the header of a construct that has further blocks.
    pub can_fold: bool,
    /// If that construct is folded into it, how many blocks that has; else 0.
    pub folded_blocks: u32,
    /// The rows of those blocks, in order.
    pub folded_rows: Vec<RowRange>,
}

impl Node {
    /// Whether it stands for `row`, itself or by what is folded into it.
    pub fn has_row(&self, row: u32) -> bool {
        let mut all = [&self.rows].into_iter().chain(&self.folded_rows);
        all.any(|it| (it.start..it.end).contains(&row))
    }
}

/// A line in a [`Node`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeLine {
    /// The row that it leads to.
    pub row: u32,
    /// The text.
    pub tokens: Vec<Token>,
}

/// An edge of a [`Drawing`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    /// The index of the node at its tail.
    pub from: u32,
    /// That of the node at its head.
    pub to: u32,
    /// What it means.
    pub kind: ArrowKind,
    /// Its label, often empty.
    pub label: String,
}

/// What an [`Arrow`] means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArrowKind {
    /// A branch, a use or a call.
    #[default]
    Plain,
    /// A branch back to the head of a loop.
    Back,
    /// From a header to its merge block.
    Merge,
    /// From a loop's header to its continue target.
    Continue,
    /// From a store to the variable that it writes.
    Store,
}
