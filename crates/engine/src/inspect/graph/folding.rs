//! Which box each block is drawn in, once some constructs are folded into their headers.

use spvlens_model::{Block, ConstructKind, ControlFlow};
use spvlens_protocol::inspect::{GraphFolds, RowRange};

pub(super) struct Folding<'f> {
    /// Each box's block, and the number of blocks in its construct if that is folded, or else 0.
    pub(super) boxes: Vec<(Block<'f>, u32)>,
    /// For each box, the runs of rows that are folded into it.
    pub(super) folded_rows: Vec<Vec<RowRange>>,
    /// For each block, the index of its box.
    box_of_block: Vec<usize>,
    /// For each construct, its blocks and those of the constructs within it.
    sizes: Vec<u32>,
}

impl<'f> Folding<'f> {
    pub(super) fn of(flow: &'f ControlFlow, folds: &GraphFolds) -> Self {
        let constructs = Vec::from_iter(flow.constructs());
        let mut sizes = vec![0; constructs.len()];
        for construct in flow.blocks().filter_map(Block::construct) {
            sizes[construct.ordinal()] += 1;
        }
        for construct in constructs.iter().rev() {
            if let Some(parent) = construct.parent() {
                sizes[parent.ordinal()] += sizes[construct.ordinal()];
            }
        }

        // For each construct, the outermost folded one that it is, or is in.
        let mut outermost = Vec::<Option<usize>>::new();
        for (index, construct) in constructs.iter().enumerate() {
            let is_folded = !matches!(
                construct.kind(),
                ConstructKind::Case | ConstructKind::Continue
            ) && sizes[index] > 1
                && folds.is_folded(construct.entry().label().0);
            let around = construct.parent().and_then(|it| outermost[it.ordinal()]);
            outermost.push(around.or(is_folded.then_some(index)));
        }
        let folded_into = |block: Block<'f>| outermost[block.construct()?.ordinal()];
        let header_of = |block| folded_into(block).map_or(block, |it| constructs[it].entry());

        let drawn = flow.blocks().filter(|&block| header_of(block) == block);
        let boxes =
            Vec::from_iter(drawn.map(|it| (it, folded_into(it).map_or(0, |own| sizes[own]))));
        let box_of = |block| {
            let header = header_of(block).ordinal();
            boxes.partition_point(|(it, _)| it.ordinal() < header)
        };
        let mut folded_rows = vec![Vec::<RowRange>::new(); boxes.len()];
        for block in flow.blocks().filter(|&it| folded_into(it).is_some()) {
            let (start, end) = (block.indexes().start as u32, block.indexes().end as u32);
            let runs = &mut folded_rows[box_of(block)];
            match runs.last_mut().filter(|last| last.end == start) {
                Some(last) => last.end = end,
                None => runs.push(RowRange { start, end }),
            }
        }
        Self {
            box_of_block: flow.blocks().map(box_of).collect(),
            folded_rows,
            boxes,
            sizes,
        }
    }

    pub(super) fn box_of(&self, block: Block<'_>) -> usize {
        self.box_of_block[block.ordinal()]
    }

    pub(super) fn is_folded(&self, index: usize) -> bool {
        self.boxes[index].1 > 0
    }

    /// Whether `block` is the header of a construct that has further blocks.
    pub(super) fn can_fold(&self, block: Block<'_>) -> bool {
        let own = block.heads().and(block.construct());
        own.is_some_and(|it| self.sizes[it.ordinal()] > 1)
    }
}
