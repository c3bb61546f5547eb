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
        let mut rows = block.indexes();
        if folded_blocks > 0 {
            rows.end = block.nesting_end();
        }
        Node {
            is_in_loop: block.is_in_loop(),
            can_fold: folding.can_fold(block),
            folded_blocks,
            ..super::node(rows, actions(model, block).chain(own).collect())
        }
    };
    let ends_of = |edge: &Edge<'_>| (folding.box_of(edge.from), folding.box_of(edge.to));
    // A folded construct has one arrow to each box that it leads to, and none to itself.
    let mut drawn = BTreeSet::new();
    let edges = Vec::from_iter(flow.edges().filter(|edge| {
        let (from, to) = ends_of(edge);
        !folding.is_folded(from) || from != to && drawn.insert((from, to))
    }));
    let ends = Vec::from_iter(edges.iter().map(ends_of));
    let connect = |index: usize| match (edges[index].kind, folding.is_folded(ends[index].0)) {
        (EdgeKind::Back, true) => (ArrowKind::Back, String::new()),
        (_, true) => (ArrowKind::Plain, String::new()),
        (EdgeKind::Branch, _) => (ArrowKind::Plain, conditions(model, edges[index])),
        (EdgeKind::Back, _) => (ArrowKind::Back, conditions(model, edges[index])),
        (EdgeKind::Merge, _) => (ArrowKind::Merge, "merge".to_owned()),
        (EdgeKind::Continue, _) => (ArrowKind::Continue, "continue".to_owned()),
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
