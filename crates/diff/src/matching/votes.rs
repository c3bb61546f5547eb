//! Pairs ids by their uses.
//!
//! Two partners that would be equal if two of their operands were partners too vote for that. A pair is
//! made, and what stands in its way is parted, when that makes more instructions equal than it spoils.

use spvlens_grammar::Opcode;

use super::Matcher;
use super::fingerprints::MAX_SEARCHED;
use crate::graph::{Graph, Node, Role, is_variable};
use crate::hash::unique_matches;
use crate::pairing::{NEW, OLD, SIDES};

/// What one equal instruction is worth. Parts of it go to each operand that stands in the way.
const EQUAL: u64 = 1 << 24;

/// What it is worth if it is ignored. That settles ties and nothing else.
const IGNORED: u64 = 1 << 8;

/// Each round follows the votes of the pairs that the last one made.
const MAX_ROUNDS: usize = 8;

/// So far from an instruction is a neighbour with a partner looked for.
const NEIGHBOURS: u32 = 8;

struct Votes {
    /// For each old node, those for the pair that it is in.
    standing: Vec<u64>,
    /// Those for other pairs, in the order of the pairs.
    proposed: Vec<((Node, Node), u64)>,
}

impl Votes {
    fn for_pair(&self, pair: (Node, Node)) -> u64 {
        self.proposed
            .binary_search_by_key(&pair, |it| it.0)
            .map_or(0, |it| self.proposed[it].1)
    }
}

impl Matcher<'_> {
    pub(super) fn follow_votes(&mut self) {
        for _ in 0..MAX_ROUNDS {
            if !self.follow(self.count_votes()) {
                break;
            }
        }
    }

    fn count_votes(&self) -> Votes {
        let [old_graph, new_graph] = self.graphs;
        let mut standing = vec![0; old_graph.node_count() as usize];
        let mut proposed = Vec::new();
        for (old, new) in self
            .pairing
            .pairs()
            .filter(|&(old, new)| old_graph.opcode(old) == new_graph.opcode(new))
        {
            // What a statement is about gets its vote in `worth`.
            let skipped = usize::from(old_graph.role(old) == Role::Statement);
            let (ours, theirs) = (
                old_graph.ordered_and_set(old).0,
                new_graph.ordered_and_set(new).0,
            );
            let operands = || ours.iter().zip(theirs).skip(skipped);
            let unpaired = operands()
                .filter(|&(&a, &b)| !self.pairing.has(a, b))
                .count() as u64;
            let weight = match old_graph.shape(old) == new_graph.shape(new) {
                true => self.weight(old),
                false => self.weight(old) / 16,
            };
            for (&a, &b) in operands() {
                match self.pairing.has(a, b) {
                    true if unpaired == 0 => standing[a as usize] += weight,
                    true => standing[a as usize] += weight / (unpaired + 1),
                    false => proposed.push(((a, b), weight / unpaired)),
                }
            }
        }
        proposed.extend(self.equal_declarations().into_iter().map(|pair| (pair, 0)));
        proposed.sort_unstable_by_key(|it| it.0);
        let sum = |votes: &[((Node, Node), u64)]| (votes[0].0, votes.iter().map(|it| it.1).sum());
        let proposed = proposed.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
        Votes { standing, proposed }
    }

    /// Those that are equal, and are paired with others that are not. If nothing uses them, no vote leads to them.
    fn equal_declarations(&self) -> Vec<(Node, Node)> {
        let unequal = self.graphs[OLD]
            .declarations()
            .filter_map(|old| Some([old, self.pairing.partner(OLD, old)?]));
        let unequal = Vec::from_iter(
            unequal.filter(|&[old, new]| !self.pairing.are_equal(self.graphs, old, new)),
        );
        let keyed = |side: usize| {
            let lone = self.graphs[side]
                .declarations()
                .filter(|&it| !unequal.is_empty() && self.pairing.is_alone(side, it));
            let nodes = unequal.iter().map(|it| it[side]).chain(lone);
            nodes
                .map(|it| (self.pairing.content(self.graphs, side, it), it))
                .collect()
        };
        unique_matches(SIDES.map(keyed))
    }

    /// Says whether any pair was made.
    fn follow(&mut self, mut votes: Votes) -> bool {
        let candidates = votes
            .proposed
            .iter()
            .filter(|&&((old, new), _)| self.may_pair(old, new));
        let mut candidates = Vec::from_iter(candidates.map(|&((old, new), votes)| {
            (std::cmp::Reverse(votes + self.worth(old, new)), old, new)
        }));
        candidates.sort_unstable();
        let mut made = Vec::new();
        for (_, old, new) in candidates {
            let (left_new, left_old) = (
                self.pairing.partner(OLD, old),
                self.pairing.partner(NEW, new),
            );
            let standing =
                |old: Node, new: Node| votes.standing[old as usize] + self.worth(old, new);
            let lost = left_new.map_or(0, |it| standing(old, it))
                + left_old.map_or(0, |it| standing(it, new));
            let proposed = |(old, new)| votes.for_pair((old, new)) + self.worth(old, new);
            // The two that are left may make a pair themselves.
            let swapped = left_old
                .zip(left_new)
                .filter(|&(old, new)| self.may_pair(old, new) && proposed((old, new)) > 0);
            if left_new != Some(new) && proposed((old, new)) + swapped.map_or(0, proposed) > lost {
                for (old, new) in swapped.into_iter().chain([(old, new)]) {
                    self.pairing.join(old, new);
                    votes.standing[old as usize] = votes.for_pair((old, new));
                    made.push((old, new));
                }
            }
        }
        // Without this a chain of types or of values would take a round for each link.
        for &(old, new) in &made {
            if self.pairing.has(old, new) {
                self.pair_operands(old, new);
            }
        }
        !made.is_empty()
    }

    fn weight(&self, old: Node) -> u64 {
        match self.options.ignore_debug && self.graphs[OLD].is_debug(old) {
            true => IGNORED,
            false => EQUAL,
        }
    }

    /// What pairing two nodes gains apart from their uses: their definitions, names and decorations.
    fn worth(&self, old: Node, new: Node) -> u64 {
        let [old_graph, new_graph] = self.graphs;
        let mut theirs = new_graph
            .statements(new)
            .iter()
            .take(MAX_SEARCHED)
            .map(|&it| new_graph.shape(it))
            .peekable();
        let mut statements = 0;
        for &statement in old_graph.statements(old).iter().take(MAX_SEARCHED) {
            let shape = old_graph.shape(statement);
            while theirs.next_if(|&it| it < shape).is_some() {}
            statements += theirs
                .next_if_eq(&shape)
                .map_or(0, |_| self.weight(statement));
        }
        if old_graph.shape(old) != new_graph.shape(new) || old_graph.role(old) == Role::Undefined {
            return statements;
        }
        let operands = old_graph
            .operands(old)
            .iter()
            .zip(new_graph.operands(new))
            .take(MAX_SEARCHED);
        let unpaired = operands.filter(|&(&a, &b)| !self.pairing.has(a, b)).count() as u64;
        let weight = self.weight(old);
        statements
            + match old_graph.role(old) {
                Role::Body if !self.keeps_order(old, new) => weight / 16 / (unpaired + 1),
                // An instruction that is equal keeps its partner against one that would only make a few uses equal.
                Role::Body if unpaired == 0 => weight * 4,
                Role::Body => weight / 4 / unpaired,
                _ => weight / (unpaired + 1),
            }
    }

    /// Whether two instructions lie between the same pairs, or next to one.
    fn keeps_order(&self, old: Node, new: Node) -> bool {
        let partner = |node: Node| {
            self.pairing
                .partner(OLD, node)
                .filter(|&it| it != new && self.graphs[OLD].role(node) == Role::Body)
        };
        let before = (old.saturating_sub(NEIGHBOURS)..old)
            .rev()
            .find_map(partner);
        let after = (old + 1..=old + NEIGHBOURS).find_map(partner);
        let is_between = before.is_none_or(|it| it < new) && after.is_none_or(|it| new < it);
        let is_at_a_jump = before
            .zip(after)
            .is_some_and(|(before, after)| before > after);
        is_between || is_at_a_jump && (before == new.checked_sub(1) || after == Some(new + 1))
    }

    /// Whether a reader would take one for a changed form of the other.
    pub(super) fn may_pair(&self, old: Node, new: Node) -> bool {
        let nodes = [old, new];
        let roles = SIDES.map(|side| self.graphs[side].role(nodes[side]));
        let families = SIDES.map(|side| Family::of(&self.graphs[side], nodes[side]));
        let are_in_partners = || {
            let [old, new] = SIDES.map(|side| self.graphs[side].function_of(nodes[side]));
            old.zip(new)
                .is_some_and(|(old, new)| self.pairing.has(old.head, new.head))
        };
        match roles {
            // A function takes its body with it, so no vote moves it.
            [Role::Function, Role::Undefined] => self.pairing.is_alone(OLD, old),
            [Role::Undefined, Role::Function] => self.pairing.is_alone(NEW, new),
            [Role::Function, _] | [_, Role::Function] => false,
            [Role::Undefined, _] | [_, Role::Undefined] => true,
            [Role::Declaration, Role::Declaration] => families[OLD] == families[NEW],
            [Role::Declaration, _] | [_, Role::Declaration] => families == [Family::Variable; 2],
            _ => families[OLD] == families[NEW] && are_in_partners(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Type,
    Variable,
    Label,
    Text,
    Value,
}

impl Family {
    fn of(graph: &Graph<'_>, node: Node) -> Self {
        match graph.opcode(node) {
            Opcode::Label => Self::Label,
            Opcode::String | Opcode::ExtInstImport | Opcode::DecorationGroup => Self::Text,
            opcode if is_variable(opcode) => Self::Variable,
            opcode if graph.role(node) == Role::Declaration && opcode.declares_type() => Self::Type,
            _ => Self::Value,
        }
    }
}
