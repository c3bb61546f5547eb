//! The control flow of one function.

use std::collections::BTreeSet;

use spvlens_model::{Condition, Edge, EdgeKind, Function, Model, branch_targets};
use spvlens_module::InstructionIndex;
use spvlens_protocol::inspect::{ArrowKind, Drawing, GraphFolds, Node};

use super::folding::Folding;
use crate::inspect::names::title;
use crate::inspect::nesting::actions;
use crate::limits::MAX_LABELLED_CASES;

pub(super) fn draw(
    model: &Model,
    function: Function<'_>,
    selected: Option<InstructionIndex>,
    folds: &GraphFolds,
) -> Result<Drawing, &'static str> {
    let flow = function.control_flow();
    if flow.blocks().len() == 0 {
        return Err("This function is only declared, so it has no blocks.");
    }
    let folding = Folding::of(flow, folds);
    let describe = |index: usize| {
        // The arrows say which other block's merge block or continue target it is.
        let (block, folded_blocks) = folding.boxes[index];
        let own = (block.continue_of() == Some(block)).then(|| "continue".to_owned());
        Node {
            is_in_loop: block.is_in_loop(),
            can_fold: folding.can_fold(block),
            folded_blocks,
            folded_rows: folding.folded_rows[index].clone(),
            ..super::node(block.indexes(), actions(model, block).chain(own).collect())
        }
    };
    let ends_of = |edge: &Edge<'_>| (folding.box_of(edge.from), folding.box_of(edge.to));
    // A folded construct has one arrow to each box that it leads to, and none to itself. That is a
    // branch if there is any.
    let is_structural = |edge: &Edge<'_>| matches!(edge.kind, EdgeKind::Merge | EdgeKind::Continue);
    let branches = BTreeSet::from_iter(
        flow.edges()
            .filter(|it| !is_structural(it))
            .map(|it| ends_of(&it))
            .filter(|it| folding.is_folded(it.0)),
    );
    let mut drawn = BTreeSet::new();
    let edges = Vec::from_iter(flow.edges().filter(|edge| {
        let ends = ends_of(edge);
        let is_needless = ends.0 == ends.1 || is_structural(edge) && branches.contains(&ends);
        !folding.is_folded(ends.0) || !is_needless && drawn.insert(ends)
    }));
    let ends = Vec::from_iter(edges.iter().map(ends_of));
    let connect = |index: usize| {
        let label = || match folding.is_folded(ends[index].0) {
            true => String::new(),
            false => conditions(model, edges[index]),
        };
        match edges[index].kind {
            EdgeKind::Branch => (ArrowKind::Plain, label()),
            EdgeKind::Back => (ArrowKind::Back, label()),
            EdgeKind::Merge => (ArrowKind::Merge, "merge".to_owned()),
            EdgeKind::Continue => (ArrowKind::Continue, "continue".to_owned()),
        }
    };
    let centre = selected
        .and_then(|it| flow.block_at(it))
        .map_or(0, |it| folding.box_of(it));
    let caption = format!("Control flow of {}", title(model, function.indexes().start));
    Ok(super::within_limits(
        caption,
        folding.boxes.len(),
        &ends,
        centre,
        &describe,
        &connect,
    ))
}

/// When a branch is taken.
fn conditions(model: &Model, edge: Edge<'_>) -> String {
    let terminator = edge.from.terminator().and_then(|it| model.instruction(it));
    let targets = terminator.into_iter().flat_map(branch_targets);
    let taken = targets.filter(|it| {
        model
            .definition(it.0)
            .is_some_and(|it| it.index() == edge.to.label())
    });
    let mut conditions = taken.filter_map(|(_, condition)| match condition {
        Condition::Always => None,
        Condition::If(value) => Some(value.to_string()),
        Condition::Case(number) => Some(number.to_string()),
        Condition::Default => Some("default".to_owned()),
    });
    let mut shown = Vec::from_iter(conditions.by_ref().take(MAX_LABELLED_CASES));
    shown.extend(conditions.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
