//! The control flow of one function.

use spvlens_protocol::inspect::{Arrow, ArrowKind, Drawing};
use spvlens_protocol::record;

use crate::Analysis;
use crate::flow::{Condition, Edge, Flow, targets};
use crate::limits::MAX_LABELLED_CASES;

pub(super) fn draw(
    analysis: &Analysis,
    function: usize,
    row: Option<usize>,
) -> Result<Drawing, &'static str> {
    let flow = analysis.flow(function);
    if flow.blocks.is_empty() {
        return Err("This function is only declared, so it has no blocks.");
    }
    let describe = |index: usize| {
        let block = &flow.blocks[index];
        let mut node = super::node(&block.rows, analysis.block_tags(flow, block));
        // The arrows say whose merge block or continue target it is.
        node.tags.retain(|tag| !tag.contains(" of "));
        node.tags
            .extend((block.continue_of == Some(index)).then(|| "continue".to_owned()));
        node.is_in_loop = block.is_in_loop;
        node
    };
    let connect = |index: usize| {
        let edge = flow.edges[index];
        record!(Arrow {
            kind: edge.kind,
            label: label(analysis, flow, edge)
        })
    };
    let edges = Vec::from_iter(flow.edges.iter().map(|edge| (edge.from, edge.to)));
    let centre = row.and_then(|row| flow.block_at(row)).unwrap_or(0);
    let mut drawing =
        super::within_limits(0..flow.blocks.len(), &edges, centre, &describe, &connect);
    drawing.caption = format!(
        "Control flow of {}",
        analysis.title(analysis.parts[function].1.start)
    );
    Ok(drawing)
}

fn label(analysis: &Analysis, flow: &Flow, edge: Edge) -> String {
    match edge.kind {
        ArrowKind::Merge => return "merge".to_owned(),
        ArrowKind::Continue => return "continue".to_owned(),
        _ => {}
    }
    let module = &analysis.module;
    let terminator = flow.blocks[edge.from]
        .terminator
        .and_then(|row| module.instruction(row));
    let taken = terminator
        .into_iter()
        .flat_map(targets)
        .filter(|&(id, _)| module.definition_index(id) == Some(flow.blocks[edge.to].rows.start));
    let mut conditions = taken.filter_map(|(_, condition)| match condition {
        Condition::Always => None,
        Condition::Named(name) => Some(name.to_owned()),
        Condition::Case(number) => Some(number.to_string()),
    });
    let mut shown = Vec::from_iter(conditions.by_ref().take(MAX_LABELLED_CASES));
    shown.extend(conditions.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
