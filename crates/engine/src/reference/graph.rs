//! The picture of a capability's implications: what implies it on the left, and what it implies on
//! the right.
//!
//! Each side is nearly a tree, so it is laid out as one, and the few other arrows are added after.

use spvlens_grammar::{Entry, Kind};
use spvlens_protocol::reference::{Edge, Graph, Node};
use spvlens_protocol::{Style, Token};

use crate::limits::{MAX_GRAPH_FAN, MAX_GRAPH_SIDE};
use crate::token;

/// The room around a label, and between two columns, in characters.
const PADDING: u32 = 2;
const GAP: u32 = 5;

/// A node on its way to its place.
struct Branch {
    /// `None` for a count of those left out.
    capability: Option<Entry>,
    label: Token,
    /// Negative on the left.
    column: i32,
    /// The node next to it on the way to the first.
    parent: usize,
    /// In half lines.
    y: i32,
}

pub(super) fn implications(capability: Entry) -> Option<Graph> {
    if capability.kind() != Kind::Capability {
        return None;
    }
    let mut tree = vec![branch(Some(capability), token::item(capability), 0, 0)];
    grow(&mut tree, 1, implies);
    grow(&mut tree, -1, |to, from| implies(from, to));
    if tree.len() == 1 {
        return None;
    }
    for side in [1, -1] {
        // Each side is centred on the first node, which stays at zero.
        let middle = stack(&mut tree, 0, side, &mut 0);
        let on_side = tree.iter_mut().filter(|node| node.column.signum() == side);
        on_side.for_each(|node| node.y -= middle);
    }

    let top = tree.iter().map(|node| node.y).min()?;
    let width_of = |column| {
        let labels = tree.iter().filter(|node| node.column == column);
        labels
            .map(|node| node.label.text.len() as u32 + PADDING)
            .max()
            .unwrap_or(0)
    };
    let leftmost = tree.iter().map(|node| node.column).min()?;
    let place = |node: &Branch| Node {
        label: node.label.clone(),
        x: (leftmost..node.column)
            .map(|column| width_of(column) + GAP)
            .sum(),
        y: node.y.abs_diff(top),
        width: width_of(node.column),
    };
    let nodes: Vec<_> = tree.iter().map(place).collect();
    Some(Graph {
        width: nodes.iter().map(|node| node.x + node.width).max()?,
        height: nodes.iter().map(|node| node.y).max()?.div_ceil(2) + 1,
        edges: edges(&tree),
        nodes,
    })
}

fn implies(from: Entry, to: Entry) -> bool {
    from.listed_capabilities().any(|listed| listed == to)
}

fn branch(capability: Option<Entry>, label: Token, column: i32, parent: usize) -> Branch {
    Branch {
        capability,
        label,
        column,
        parent,
        y: 0,
    }
}

/// Adds one side, nearest first. `leads` tells whether the second is a step outwards from the first.
fn grow(tree: &mut Vec<Branch>, side: i32, leads: fn(Entry, Entry) -> bool) {
    let start = tree.len();
    let mut pending = std::collections::VecDeque::from([0]);
    while let Some(parent) = pending.pop_front() {
        let Some(near) = tree[parent].capability else {
            continue;
        };
        let column = tree[parent].column + side;
        let is_new = |far: &Entry| tree.iter().all(|node| node.capability != Some(*far));
        let next = Kind::Capability.entries().filter(|&far| leads(near, far));
        let next: Vec<_> = next.filter(is_new).collect();

        let room = MAX_GRAPH_SIDE
            .saturating_sub(tree.len() - start)
            .min(MAX_GRAPH_FAN);
        // A count takes a line too, so it never stands for just one.
        let shown = if next.len() <= room.max(1) {
            next.len()
        } else {
            room.saturating_sub(1)
        };
        for &far in &next[..shown] {
            pending.push_back(tree.len());
            tree.push(branch(Some(far), token::item(far), column, parent));
        }
        if shown < next.len() {
            let label = token::styled(&format!("{} more", next.len() - shown), Style::Comment);
            tree.push(branch(None, label, column, parent));
        }
    }
}

/// Gives each leaf under `node` the next free line, and returns the middle of its children.
fn stack(tree: &mut [Branch], node: usize, side: i32, free: &mut i32) -> i32 {
    let mut span = None;
    for child in 1..tree.len() {
        if tree[child].parent == node && tree[child].column.signum() == side {
            let y = stack(tree, child, side, free);
            tree[child].y = y;
            span = Some((span.map_or(y, |(first, _)| first), y));
        }
    }
    match span {
        Some((first, last)) => (first + last) / 2,
        None => std::mem::replace(free, *free + 2),
    }
}

fn edges(tree: &[Branch]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (from, left) in tree.iter().enumerate() {
        for (to, right) in tree.iter().enumerate() {
            let is_joined = match (left.capability, right.capability) {
                (Some(from), Some(to)) => implies(from, to),
                (None, _) => left.parent == to && left.column < 0,
                (_, None) => right.parent == from && right.column > 0,
            };
            if is_joined {
                let (from, to) = (from as u32, to as u32);
                edges.push(Edge { from, to });
            }
        }
    }
    edges
}
