//! Finds which node of one module is which of the other.
//!
//! The aim is to make the most instructions equal. Nothing here decides that two are, so a poor
//! guess costs marked lines and never hides a difference.

mod bodies;
mod declarations;
mod fingerprints;
mod functions;
mod statements;
mod votes;

use self::fingerprints::Fingerprints;
pub(crate) use self::statements::pair_statements;
use crate::Options;
use crate::graph::{Graph, Node};
use crate::hash::{Keyed, matches_in_order, unique_matches};
use crate::pairing::{NEW, OLD, Pairing, SIDES};

/// By structure, uses and names, whatever the order of the declarations.
pub(crate) fn by_structure(graphs: &[Graph<'_>; 2], options: Options) -> Pairing {
    let mut matcher = Matcher {
        graphs,
        prints: graphs.each_ref().map(Fingerprints::new),
        pairing: Pairing::new(graphs),
        options,
        changed_functions: Vec::new(),
    };
    matcher.pair_distinct_declarations();
    matcher.pair_functions();
    matcher.follow_votes();
    matcher.pair_remaining_declarations();
    matcher.pair_remaining_variables();
    // Now that it is known which variable is which, code that uses them lines up better.
    matcher.align_changed_functions_again();
    pair_statements(graphs, &mut matcher.pairing);
    matcher.follow_votes();
    matcher.pairing
}

/// Each instruction with the one in the same place, if the modules have the same outline.
pub(crate) fn by_place(graphs: &[Graph<'_>; 2]) -> Option<Pairing> {
    let [old, new] = graphs;
    let nodes = 0..old.instruction_count();
    let is_alike = |node| old.role(node) == new.role(node);
    if new.instruction_count() != nodes.end || !nodes.clone().all(is_alike) {
        return None;
    }
    let mut pairing = Pairing::new(graphs);
    nodes.clone().for_each(|it| pairing.join(it, it));
    if old.node_count() > nodes.end {
        for node in nodes {
            for (&a, &b) in old.operands(node).iter().zip(new.operands(node)) {
                pairing.join_if_alone(a, b);
            }
        }
    }
    Some(pairing)
}

struct Matcher<'a> {
    graphs: &'a [Graph<'a>; 2],
    prints: [Fingerprints; 2],
    pairing: Pairing,
    options: Options,
    /// The paired functions whose outlines differ, by their ordinals.
    changed_functions: Vec<[usize; 2]>,
}

/// Gives a node of a side its key, if it takes part.
type Key<'k, 'a> = &'k dyn Fn(&Matcher<'a>, usize, Node) -> Option<u64>;

impl<'a> Matcher<'a> {
    /// The keys of those of `nodes` that are alone.
    fn keyed(&self, nodes: &[Vec<Node>; 2], key: Key<'_, 'a>) -> [Vec<Keyed>; 2] {
        SIDES.map(|side| {
            let alone = nodes[side]
                .iter()
                .filter(|&&it| self.pairing.is_alone(side, it));
            alone
                .filter_map(|&it| Some((key(self, side, it)?, it)))
                .collect()
        })
    }

    /// Pairs those of `nodes` whose key no other has that is alone.
    fn pair_unique(&mut self, nodes: &[Vec<Node>; 2], key: Key<'_, 'a>) -> Vec<(Node, Node)> {
        self.join_all(unique_matches(self.keyed(nodes, key)))
    }

    /// Pairs those with one key in their order.
    fn pair_in_order(&mut self, nodes: &[Vec<Node>; 2], key: Key<'_, 'a>) -> Vec<(Node, Node)> {
        self.join_all(matches_in_order(self.keyed(nodes, key)))
    }

    fn join_all(&mut self, pairs: Vec<(Node, Node)>) -> Vec<(Node, Node)> {
        pairs
            .iter()
            .for_each(|&(old, new)| self.pairing.join(old, new));
        pairs
    }

    /// Pairs the operands of two partners that are still alone, and theirs in turn.
    fn pair_operands(&mut self, old: Node, new: Node) {
        let mut waiting = vec![(old, new)];
        while let Some((old, new)) = waiting.pop() {
            if self.graphs[OLD].shape(old) != self.graphs[NEW].shape(new) {
                continue;
            }
            for (&a, &b) in self.graphs[OLD]
                .operands(old)
                .iter()
                .zip(self.graphs[NEW].operands(new))
            {
                if self.graphs[OLD].opcode(a) == self.graphs[NEW].opcode(b)
                    && self.may_pair(a, b)
                    && self.pairing.join_if_alone(a, b)
                {
                    waiting.push((a, b));
                }
            }
        }
    }
}
