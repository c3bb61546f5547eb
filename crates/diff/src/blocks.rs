//! Blocks that have changed places.

use spvlens_grammar::Opcode;

use crate::graph::{Graph, Node, Role};
use crate::pairing::{OLD, Pairing};
use crate::sequence::longest_rising;

/// An old function with its blocks in the order of the new one.
pub(crate) struct Reordered {
    pub(crate) nodes: Vec<Node>,
    /// The labels of the fewest blocks that must move for that, in order. There is at least one.
    pub(crate) moved: Vec<Node>,
}

/// None if the blocks among `nodes` are in that order already. A block goes where most of its partners are,
/// and one without any stays behind the block before it.
pub(crate) fn in_order_of_new_blocks(
    graph: &Graph<'_>,
    pairing: &Pairing,
    nodes: &[Node],
) -> Option<Reordered> {
    let is_label = |&node: &Node| graph.opcode(node) == Opcode::Label;
    let start = nodes.iter().position(is_label)?;
    let end = nodes
        .iter()
        .rposition(|&it| graph.opcode(it) == Opcode::FunctionEnd)
        .filter(|&it| it > start)?;
    let blocks = Vec::from_iter(nodes[start..end].chunk_by(|_, next| !is_label(next)));

    let (mut place, mut partners) = (0, Vec::new());
    let mut order = Vec::from_iter((0..).zip(&blocks).map(|(ordinal, block)| {
        let values = block
            .iter()
            .filter(|&&it| graph.role(it) == Role::Body && graph.is_used(it));
        partners.clear();
        partners.extend(values.filter_map(|&it| pairing.partner(OLD, it)));
        partners.sort_unstable();
        place = partners.get(partners.len() / 2).copied().unwrap_or(place);
        (place, ordinal)
    }));
    if order.is_sorted() {
        return None;
    }
    order.sort_unstable();
    let staying = longest_rising(order.iter().map(|it| it.1).zip(0..).collect());
    let has_moved =
        |&(ordinal, _): &(u32, _)| staying.binary_search_by_key(&ordinal, |it| it.0).is_err();
    let middle = order.iter().flat_map(|it| blocks[it.1 as usize]);
    Some(Reordered {
        nodes: nodes[..start]
            .iter()
            .chain(middle)
            .chain(&nodes[end..])
            .copied()
            .collect(),
        moved: (0..)
            .zip(&blocks)
            .filter(has_moved)
            .map(|it| it.1[0])
            .collect(),
    })
}
