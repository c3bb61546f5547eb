//! The blocks of one function, the branches between them, their nesting and their loops.

use std::ops::Range;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Value};
use spvlens_protocol::inspect::ArrowKind;

use crate::Analysis;

#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub(crate) blocks: Vec<Block>,
    /// In the order of their `from`. There is at most one branch from a block to another.
    pub(crate) edges: Vec<Edge>,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    /// From its label up to the next one.
    pub(crate) rows: Range<usize>,
    /// The row of its merge instruction.
    pub(crate) merge: Option<usize>,
    pub(crate) terminator: Option<usize>,
    /// How many constructs it lies in, apart from its own (specification 2.11).
    pub(crate) depth: u32,
    /// The row after it and the deeper blocks that follow it.
    pub(crate) nest_end: usize,
    /// The headers that name it as their merge block and as their continue target.
    pub(crate) merge_of: Option<usize>,
    pub(crate) continue_of: Option<usize>,
    /// Whether it has `OpLoopMerge`, or a branch leads back to it.
    pub(crate) heads_loop: bool,
    pub(crate) is_in_loop: bool,
    edges: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) kind: ArrowKind,
}

impl Edge {
    fn is_branch(&self) -> bool {
        matches!(self.kind, ArrowKind::Plain | ArrowKind::Back)
    }
}

impl Flow {
    pub(crate) fn of(analysis: &Analysis, rows: Range<usize>) -> Self {
        let mut flow = Self::default();
        for (row, instruction) in analysis.within(rows) {
            match instruction.opcode() {
                Opcode::FunctionEnd => break,
                Opcode::Label => flow.blocks.push(Block {
                    rows: row..row,
                    ..Block::default()
                }),
                _ => {}
            }
            let Some(block) = flow.blocks.last_mut() else {
                continue;
            };
            block.rows.end = row + 1;
            match instruction.opcode() {
                Opcode::LoopMerge | Opcode::SelectionMerge => block.merge = Some(row),
                opcode if is_terminator(opcode) => block.terminator = Some(row),
                _ => {}
            }
        }
        (0..flow.blocks.len()).for_each(|block| flow.connect(analysis, block));
        flow.nest();
        flow.find_loops();
        flow
    }

    /// The index of the block that has `row`.
    pub(crate) fn block_at(&self, row: usize) -> Option<usize> {
        let index = self.blocks.partition_point(|block| block.rows.end <= row);
        self.blocks.get(index)?.rows.contains(&row).then_some(index)
    }

    /// Adds the edges that leave a block: the structural ones, then its branches.
    fn connect(&mut self, analysis: &Analysis, from: usize) {
        let module = &analysis.module;
        let block_named = |flow: &Self, id| {
            let row = module.definition_index(id)?;
            flow.block_at(row)
                .filter(|&block| flow.blocks[block].rows.start == row)
        };
        let start = self.edges.len();
        if let Some(merge) = self.blocks[from]
            .merge
            .and_then(|row| module.instruction(row))
        {
            let is_loop = merge.opcode() == Opcode::LoopMerge;
            self.blocks[from].heads_loop = is_loop;
            if let Some(to) = merge.word(1).and_then(|id| block_named(self, Id(id))) {
                self.blocks[to].merge_of = Some(from);
                self.edges.push(Edge {
                    from,
                    to,
                    kind: ArrowKind::Merge,
                });
            }
            if let Some(to) = merge
                .word(2)
                .and_then(|id| block_named(self, Id(id)))
                .filter(|_| is_loop)
            {
                self.blocks[to].continue_of = Some(from);
                self.edges.extend((to != from).then_some(Edge {
                    from,
                    to,
                    kind: ArrowKind::Continue,
                }));
            }
        }
        let terminator = self.blocks[from]
            .terminator
            .and_then(|row| module.instruction(row));
        let mut targets = Vec::from_iter(
            terminator
                .into_iter()
                .flat_map(targets)
                .filter_map(|(id, _)| block_named(self, id)),
        );
        targets.sort_unstable();
        targets.dedup();
        self.edges.extend(targets.into_iter().map(|to| Edge {
            from,
            to,
            kind: ArrowKind::Plain,
        }));
        self.blocks[from].edges = start..self.edges.len();
    }

    /// A block comes after its dominators (specification 2.4), so one pass in order is enough: a
    /// header has placed its merge block before any branch from within the construct reaches it.
    fn nest(&mut self) {
        let mut depths = vec![None; self.blocks.len()];
        let (mut open, mut depth, mut end) = (Vec::<usize>::new(), 0, 0);
        for index in 0..self.blocks.len() {
            // An unreachable block stays level with the one before it.
            depth = depths[index].unwrap_or(depth);
            let block = &mut self.blocks[index];
            block.depth = depth;
            for edge in &self.edges[block.edges.clone()] {
                let is_inside = block.merge.is_some() && edge.kind != ArrowKind::Merge;
                depths[edge.to].get_or_insert(depth + u32::from(is_inside));
            }
            while let Some(closed) = open.pop_if(|outer| self.blocks[*outer].depth >= depth) {
                self.blocks[closed].nest_end = end;
            }
            open.push(index);
            end = self.blocks[index].rows.end;
        }
        open.into_iter()
            .for_each(|block| self.blocks[block].nest_end = end);
    }

    /// Marks the back edges of a depth-first search, so that a kernel's loops are found too, and
    /// then the blocks from which those can be reached without passing the loop's header.
    fn find_loops(&mut self) {
        let count = self.blocks.len();
        // When each block was entered and left; 0 for not yet.
        let (mut entered, mut left, mut clock) = (vec![0_u32; count], vec![0_u32; count], 0);
        let mut path = Vec::new();
        for root in 0..count {
            let mut next = (entered[root] == 0).then_some(root);
            while next.is_some() || !path.is_empty() {
                clock += 1;
                if let Some(block) = next.take() {
                    entered[block] = clock;
                    path.push((block, self.blocks[block].edges.clone()));
                }
                let Some((block, edges)) = path.last_mut() else {
                    break;
                };
                let Some(edge) = edges.next().map(|index| &mut self.edges[index]) else {
                    left[*block] = clock;
                    path.pop();
                    continue;
                };
                let target = &mut self.blocks[edge.to];
                let is_on_path = entered[edge.to] != 0 && left[edge.to] == 0;
                // A structured loop's continue target may be unreachable.
                let closes_structured =
                    target.heads_loop && target.merge.is_some() && edge.to <= edge.from;
                if edge.is_branch() && (is_on_path || closes_structured) {
                    (edge.kind, target.heads_loop) = (ArrowKind::Back, true);
                } else if edge.is_branch() && entered[edge.to] == 0 {
                    next = Some(edge.to);
                }
            }
        }

        let mut arrivals =
            Vec::from_iter(self.edges.iter().filter(|edge| edge.is_branch()).copied());
        arrivals.sort_unstable_by_key(|edge| edge.to);
        let into = |block| {
            let first = arrivals.partition_point(|edge| edge.to < block);
            arrivals[first..]
                .iter()
                .take_while(move |edge| edge.to == block)
        };
        // Outer loops go first and cover the inner ones, so each block is visited once.
        let mut headers = Vec::from_iter((0..count).filter(|&block| self.blocks[block].heads_loop));
        headers.sort_unstable_by_key(|&block| entered[block]);
        for header in headers {
            self.blocks[header].is_in_loop = true;
            let mut pending = Vec::from_iter(
                into(header)
                    .filter(|edge| edge.kind == ArrowKind::Back)
                    .map(|edge| edge.from),
            );
            while let Some(block) = pending.pop() {
                let is_below = (entered[header]..=left[header]).contains(&entered[block]);
                if is_below && !std::mem::replace(&mut self.blocks[block].is_in_loop, true) {
                    pending.extend(into(block).map(|edge| edge.from));
                }
            }
        }
    }
}

/// Specification 2.2.5, and the terminators that extensions add.
pub(crate) fn is_terminator(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::Branch
            | Opcode::BranchConditional
            | Opcode::Switch
            | Opcode::Return
            | Opcode::ReturnValue
            | Opcode::Kill
            | Opcode::Unreachable
            | Opcode::TerminateInvocation
            | Opcode::IgnoreIntersectionKHR
            | Opcode::TerminateRayKHR
            | Opcode::EmitMeshTasksEXT
            | Opcode::AbortKHR
    )
}

/// When a branch is taken.
#[derive(Clone, Copy)]
pub(crate) enum Condition<'m> {
    Always,
    Named(&'static str),
    Case(spvlens_module::Number<'m>),
}

/// The labels that a terminator may go to.
pub(crate) fn targets(terminator: Instruction<'_>) -> Vec<(Id, Condition<'_>)> {
    let (mut targets, mut case) = (Vec::new(), Condition::Named("default"));
    terminator.for_each_operand(|operand| {
        match (terminator.opcode(), operand.word, operand.value) {
            (Opcode::Branch, 1, Value::Id(id)) => targets.push((id, Condition::Always)),
            (Opcode::BranchConditional, 2, Value::Id(id)) => {
                targets.push((id, Condition::Named("true")))
            }
            (Opcode::BranchConditional, 3, Value::Id(id)) => {
                targets.push((id, Condition::Named("false")))
            }
            (Opcode::Switch, _, Value::Number(number)) => case = Condition::Case(number),
            (Opcode::Switch, 2.., Value::Id(id)) => targets.push((id, case)),
            _ => {}
        }
    });
    targets
}
