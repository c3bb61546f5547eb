//! Which node of the old module is which node of the new one.

use crate::graph::{Graph, Node};
use crate::hash::{mix, mix_all};

pub(crate) const OLD: usize = 0;
pub(crate) const NEW: usize = 1;
pub(crate) const SIDES: [usize; 2] = [OLD, NEW];

const ALONE: Node = Node::MAX;

/// No node has two partners, so this renames ids one to one.
#[derive(Debug)]
pub(crate) struct Pairing([Vec<Node>; 2]);

impl Pairing {
    pub(crate) fn new(graphs: &[Graph<'_>; 2]) -> Self {
        Self(
            graphs
                .each_ref()
                .map(|it| vec![ALONE; it.node_count() as usize]),
        )
    }

    #[inline]
    pub(crate) fn partner(&self, side: usize, node: Node) -> Option<Node> {
        self.0[side]
            .get(node as usize)
            .copied()
            .filter(|&it| it != ALONE)
    }

    #[inline]
    pub(crate) fn is_alone(&self, side: usize, node: Node) -> bool {
        self.0[side][node as usize] == ALONE
    }

    #[inline]
    pub(crate) fn has(&self, old: Node, new: Node) -> bool {
        self.0[OLD][old as usize] == new
    }

    /// In the old module's order.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Node, Node)> {
        (0..)
            .zip(self.0[OLD].iter().copied())
            .filter(|it| it.1 != ALONE)
    }

    /// Makes them partners, and leaves their former partners alone.
    pub(crate) fn join(&mut self, old: Node, new: Node) {
        self.part(OLD, old);
        self.part(NEW, new);
        self.0[OLD][old as usize] = new;
        self.0[NEW][new as usize] = old;
    }

    /// Makes them partners if both are alone, and says whether they were.
    pub(crate) fn join_if_alone(&mut self, old: Node, new: Node) -> bool {
        let are_alone = self.is_alone(OLD, old) && self.is_alone(NEW, new);
        if are_alone {
            self.join(old, new);
        }
        are_alone
    }

    pub(crate) fn part(&mut self, side: usize, node: Node) {
        if let Some(partner) = self.partner(side, node) {
            self.0[side][node as usize] = ALONE;
            self.0[1 - side][partner as usize] = ALONE;
        }
    }

    /// A number that a node shares with its partner, and with no other.
    #[inline]
    pub(crate) fn identity(&self, side: usize, node: Node) -> u64 {
        match (side, self.partner(side, node)) {
            (NEW, _) => node.into(),
            (_, Some(partner)) => partner.into(),
            (_, None) => 1 << 32 | u64::from(node),
        }
    }

    /// A hash that two instructions share if they are [equal](Self::are_equal).
    #[inline]
    pub(crate) fn content(&self, graphs: &[Graph<'_>; 2], side: usize, node: Node) -> u64 {
        let (ordered, set) = graphs[side].ordered_and_set(node);
        let identity = |&node: &Node| self.identity(side, node);
        let hash = mix_all(
            graphs[side].shape(node).into(),
            ordered.iter().map(identity),
        );
        set.iter()
            .fold(hash, |sum, it| sum.wrapping_add(mix(0, identity(it))))
    }

    /// Whether two instructions have the same words, once each id that they use is renamed to its partner.
    #[inline]
    pub(crate) fn are_equal(&self, graphs: &[Graph<'_>; 2], old: Node, new: Node) -> bool {
        graphs[OLD].shape(old) == graphs[NEW].shape(new)
            && (self.are_in_place(graphs, old, new) || self.have_same_set(graphs, [old, new]))
    }

    /// Whether each operand of one instruction has its partner in the same place of the other.
    #[inline]
    pub(crate) fn are_in_place(&self, graphs: &[Graph<'_>; 2], old: Node, new: Node) -> bool {
        let (a, b) = (graphs[OLD].operands(old), graphs[NEW].operands(new));
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.has(a, b))
    }

    fn have_same_set(&self, graphs: &[Graph<'_>; 2], nodes: [Node; 2]) -> bool {
        let sorted = |side: usize| {
            let mut identities = Vec::from_iter(
                graphs[side]
                    .operands(nodes[side])
                    .iter()
                    .map(|&it| self.identity(side, it)),
            );
            identities[graphs[side].ordered_and_set(nodes[side]).0.len()..].sort_unstable();
            identities
        };
        !graphs[OLD].ordered_and_set(nodes[OLD]).1.is_empty() && sorted(OLD) == sorted(NEW)
    }
}
