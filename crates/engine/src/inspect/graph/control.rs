//! The control flow of one function.

use spvlens_model::{Condition, Edge, EdgeKind, Function, Model, branch_targets};
use spvlens_module::InstructionIndex;
use spvlens_protocol::inspect::{ArrowKind, Drawing, Node};

use crate::inspect::names::title;
use crate::inspect::nesting::actions;
use crate::limits::MAX_LABELLED_CASES;

pub(super) fn draw(
    model: &Model,
    function: Function<'_>,
    selected: Option<InstructionIndex>,
) -> Result<Drawing, &'static str> {
    let flow = function.control_flow();
    let (blocks, edges) = (Vec::from_iter(flow.blocks()), Vec::from_iter(flow.edges()));
    if blocks.is_empty() {
        return Err("This function is only declared, so it has no blocks.");
    }
    let describe = |ordinal: usize| {
        // The arrows say which other block's merge block or continue target it is.
        let block = blocks[ordinal];
        let own = (block.continue_of() == Some(block)).then(|| "continue".to_owned());
        Node {
            is_in_loop: block.is_in_loop(),
            ..super::node(block.indexes(), actions(model, block).chain(own).collect())
        }
    };
    let connect = |index: usize| match edges[index].kind {
        EdgeKind::Branch => (ArrowKind::Plain, conditions(model, edges[index])),
        EdgeKind::Back => (ArrowKind::Back, conditions(model, edges[index])),
        EdgeKind::Merge => (ArrowKind::Merge, "merge".to_owned()),
        EdgeKind::Continue => (ArrowKind::Continue, "continue".to_owned()),
    };
    let ends = Vec::from_iter(edges.iter().map(|it| (it.from.ordinal(), it.to.ordinal())));
    let centre = selected
        .and_then(|it| flow.block_at(it))
        .map_or(0, |it| it.ordinal());
    let caption = format!("Control flow of {}", title(model, function.indexes().start));
    Ok(super::within_limits(
        caption,
        blocks.len(),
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
