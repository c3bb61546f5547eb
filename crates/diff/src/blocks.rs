//! Blocks that have changed places.

use spvlens_grammar::Opcode;

use crate::graph::{Graph, Node};
use crate::pairing::{OLD, Pairing};

pub(crate) fn labels(graph: &Graph<'_>, nodes: &[Node]) -> impl Iterator<Item = Node> {
    nodes
        .iter()
        .copied()
        .filter(|&it| graph.opcode(it) == Opcode::Label)
}

/// The `nodes` of an old function with its blocks in the order of their partners, unless they are in that order.
/// A block without a partner stays behind the one before it.
pub(crate) fn in_order_of_new_blocks(
    graph: &Graph<'_>,
    pairing: &Pairing,
    nodes: &[Node],
) -> Option<Vec<Node>> {
    if labels(graph, nodes)
        .filter_map(|it| pairing.partner(OLD, it))
        .is_sorted()
    {
        return None;
    }
    let place = |node: Node| match graph.opcode(node) {
        Opcode::Label => pairing.partner(OLD, node),
        Opcode::FunctionEnd => Some(Node::MAX),
        _ => None,
    };
    let mut runs = Vec::from_iter(nodes.chunk_by(|_, &next| place(next).is_none()));
    runs.sort_by_key(|it| place(it[0]));
    Some(runs.concat())
}
