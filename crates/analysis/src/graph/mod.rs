//! Graphs to draw: which rows are the nodes, and the arrows between them.

mod calls;
mod control;
mod values;

use std::collections::BTreeSet;
use std::ops::Range;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Section};
use spvlens_protocol::inspect::{Arrow, DrawGraph, Drawing, GraphKind, Node, RowRange};
use spvlens_protocol::record;

use crate::Analysis;
use crate::limits::{MAX_ARROWS, MAX_NODES};

impl Analysis {
    /// The graph that `request` asks for. Its nodes have no `lines` yet.
    pub fn draw(&self, request: &DrawGraph) -> Drawing {
        let row = request
            .row
            .map(|row| row as usize)
            .filter(|&row| row < self.module.instructions().len());
        let drawn = match request.kind {
            GraphKind::Inputs | GraphKind::Users => row
                .map(|row| values::draw(self, row, request))
                .ok_or("Select an instruction in the listing."),
            kind => self
                .function_for(row)
                .ok_or("The module has no function.")
                .and_then(|function| match kind {
                    GraphKind::Calls => Ok(calls::draw(self, function)),
                    _ => control::draw(self, function, row),
                }),
        };
        drawn.unwrap_or_else(|why| {
            record!(Drawing {
                caption: why.to_owned()
            })
        })
    }

    /// The function that has `row`, or else that of the first entry point, or else the first.
    fn function_for(&self, row: Option<usize>) -> Option<usize> {
        let first = || {
            self.parts
                .iter()
                .position(|(section, _)| *section == Section::Function)
        };
        row.and_then(|row| self.function_at(row))
            .or_else(|| self.entry_functions().next())
            .or_else(first)
    }

    fn entry_functions(&self) -> impl Iterator<Item = usize> {
        let entry_points = self
            .preamble()
            .filter(|(_, it)| it.opcode() == Opcode::EntryPoint);
        entry_points.filter_map(|(_, it)| self.function_named(Id(it.word(2)?)))
    }
}

fn node(rows: &Range<usize>, tags: Vec<String>) -> Node {
    record!(Node {
        rows: RowRange {
            start: rows.start as u32,
            end: rows.end as u32
        },
        tags
    })
}

/// Draws the graph of `nodes` and `edges`, or if it is too large the part that is nearest to `centre`.
///
/// `describe` makes a node, and `connect` the arrow for an index into `edges`.
fn within_limits(
    nodes: Range<usize>,
    edges: &[(usize, usize)],
    centre: usize,
    describe: &dyn Fn(usize) -> Node,
    connect: &dyn Fn(usize) -> Arrow,
) -> Drawing {
    let is_partial = nodes.len() > MAX_NODES || edges.len() > MAX_ARROWS;
    let mut chosen = if is_partial {
        nearest(edges, centre)
    } else {
        nodes.collect()
    };
    chosen.sort_unstable();
    let mut drawing = record!(Drawing {
        nodes: chosen.iter().map(|&it| describe(it)).collect(),
        is_partial
    });
    let mut cut = vec![0; chosen.len()];
    for (index, (from, to)) in edges.iter().enumerate() {
        match (chosen.binary_search(from), chosen.binary_search(to)) {
            (Ok(from), Ok(to)) => {
                let mut arrow = connect(index);
                (arrow.from, arrow.to) = (from as u32, to as u32);
                drawing.arrows.push(arrow);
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
