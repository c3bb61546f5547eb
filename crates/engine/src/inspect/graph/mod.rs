//! Graphs to draw: which rows are the nodes, and the arrows between them.

mod boxes;
mod calls;
mod control;
mod folding;
mod values;

use std::collections::BTreeSet;
use std::ops::Range;

use spvlens_model::{Function, Model};
use spvlens_module::InstructionIndex;
use spvlens_protocol::inspect::{Arrow, ArrowKind, DrawGraph, Drawing, GraphKind, Node, RowRange};

use super::line::label;
use crate::limits::{MAX_ARROWS, MAX_NODES};

pub(crate) fn draw(model: &Model, request: &DrawGraph) -> Drawing {
    let selected = request
        .row
        .map(InstructionIndex)
        .filter(|&it| model.instruction(it).is_some());
    let function = || function_for(model, selected).ok_or("The module has no function.");
    let drawn = match request.kind {
        GraphKind::Inputs | GraphKind::Users => selected
            .map(|root| values::draw(model, root, request))
            .ok_or("Select an instruction in the listing."),
        GraphKind::Calls => function().map(|it| calls::draw(model, it)),
        GraphKind::ControlFlow => {
            function().and_then(|it| control::draw(model, it, selected, &request.folds))
        }
    };
    let mut drawing = drawn.unwrap_or_else(|why| Drawing {
        caption: why.to_owned(),
        ..Drawing::default()
    });
    drawing.caption = label(drawing.caption.as_bytes());
    boxes::fill(model, request, &mut drawing.nodes);
    drawing
}

/// The function that has the selection, or else that of the first entry point, or else the first.
fn function_for(model: &Model, selected: Option<InstructionIndex>) -> Option<Function<'_>> {
    let own = selected.and_then(|it| model.function_at(it));
    own.or_else(|| model.entry_points().find_map(|it| it.function()))
        .or_else(|| model.functions().next())
}

fn node(rows: Range<usize>, tags: Vec<String>) -> Node {
    Node {
        rows: RowRange {
            start: rows.start as u32,
            end: rows.end as u32,
        },
        tags,
        ..Node::default()
    }
}

/// Draws a graph of `count` nodes, or if it is too large the part that is nearest to `centre`.
///
/// `describe` makes a node, and `connect` gives the kind and the label for an index into `edges`.
fn within_limits(
    caption: String,
    count: usize,
    edges: &[(usize, usize)],
    centre: usize,
    describe: &dyn Fn(usize) -> Node,
    connect: &dyn Fn(usize) -> (ArrowKind, String),
) -> Drawing {
    let is_partial = count > MAX_NODES || edges.len() > MAX_ARROWS;
    let mut chosen = if is_partial {
        nearest(edges, centre)
    } else {
        (0..count).collect()
    };
    chosen.sort_unstable();
    let mut drawing = Drawing {
        caption,
        nodes: chosen.iter().map(|&it| describe(it)).collect(),
        arrows: Vec::new(),
        is_partial,
    };
    let mut cut = vec![0; chosen.len()];
    for (index, (from, to)) in edges.iter().enumerate() {
        match (chosen.binary_search(from), chosen.binary_search(to)) {
            (Ok(from), Ok(to)) => {
                let (kind, label) = connect(index);
                drawing.arrows.push(Arrow {
                    from: from as u32,
                    to: to as u32,
                    kind,
                    label,
                });
            }
            (Ok(end), _) | (_, Ok(end)) => cut[end] += 1,
            _ => {}
        }
    }
    for (node, cut) in drawing
        .nodes
        .iter_mut()
        .zip(cut)
        .filter(|(_, cut)| *cut > 0)
    {
        node.tags.push(format!("{cut} not drawn"));
    }
    drawing
}

/// Nodes by their distance from `centre`, along arrows or against them, as far as the limits allow.
fn nearest(edges: &[(usize, usize)], centre: usize) -> Vec<usize> {
    let mut both_ways = Vec::from_iter(
        edges
            .iter()
            .flat_map(|&(from, to)| [(from, to), (to, from)]),
    );
    // The order is kept, so a header's merge block comes before its many cases.
    both_ways.sort_by_key(|edge| edge.0);
    let around = |node| {
        let first = both_ways.partition_point(|edge| edge.0 < node);
        both_ways[first..]
            .iter()
            .take_while(move |edge| edge.0 == node)
            .map(|edge| edge.1)
    };
    let (mut order, mut chosen, mut arrows, mut done) =
        (vec![centre], BTreeSet::from([centre]), 0, 0);
    while let Some(&node) = order.get(done) {
        done += 1;
        for next in around(node) {
            if !chosen.insert(next) {
                continue;
            }
            arrows += around(next).filter(|other| chosen.contains(other)).count();
            if order.len() == MAX_NODES || arrows > MAX_ARROWS {
                return order;
            }
            order.push(next);
        }
    }
    order
}
