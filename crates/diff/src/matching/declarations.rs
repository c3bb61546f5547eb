//! Pairs types, constants and global variables by what they are. Their uses count in `votes.rs`.

use super::Matcher;
use super::fingerprints::{decorations, name};
use crate::HashMap;
use crate::graph::{Node, is_variable};
use crate::hash::{Keyed, mix};
use crate::pairing::{NEW, OLD, SIDES};

/// So many changed declarations that nothing uses are found within one another.
const MAX_NESTED_CHANGES: usize = 3;

impl Matcher<'_> {
    /// Pairs those that cannot be mistaken for another.
    pub(super) fn pair_distinct_declarations(&mut self) {
        let all = self.lone_declarations();
        self.pair_unique(&all, &|it, side, node| {
            (!is_variable(it.graphs[side].opcode(node))).then(|| it.prints[side].of(node).structure)
        });
        self.pair_unique(&all, &|it, side, node| Some(it.prints[side].of(node).named));
        self.pair_unique(&all, &Self::named_opcode);
        self.pair_unique(&all, &|it, side, node| {
            Some(it.prints[side].of(node).decorated)
        });
    }

    /// Pairs those for which their uses have not decided.
    pub(super) fn pair_remaining_declarations(&mut self) {
        self.pair_equal_declarations(false);
        self.pair_twins();
        for _ in 0..MAX_NESTED_CHANGES {
            self.pair_equal_declarations(true);
            self.pair_changed_declarations();
        }
        self.pair_equal_declarations(true);
    }

    fn lone_declarations(&self) -> [Vec<Node>; 2] {
        SIDES.map(|side| {
            self.graphs[side]
                .declarations()
                .filter(|&it| self.pairing.is_alone(side, it))
                .collect()
        })
    }

    fn named_opcode(&self, side: usize, node: Node) -> Option<u64> {
        Some(mix(
            name(&self.graphs[side], node)?,
            self.graphs[side].opcode(node).0,
        ))
    }

    /// Pairs those that are equal once their operands are paired, from the first to the last.
    fn pair_equal_declarations(&mut self, takes_first_of_several: bool) {
        let [old, new] = self.lone_declarations();
        let mut candidates = Candidates::new(
            new.iter()
                .map(|&it| (self.pairing.content(self.graphs, NEW, it), it))
                .rev(),
        );
        for node in old {
            let equal = candidates.with_key(self.pairing.content(self.graphs, OLD, node));
            if let Some(partner) = equal
                .filter(|it| takes_first_of_several || it.len() == 1)
                .and_then(Vec::pop)
            {
                self.pairing.join(node, partner);
            }
        }
    }

    /// Pairs those that are declared alike several times. Users come first and take their parts with
    /// them, so that of two equal chains of types each stays whole.
    fn pair_twins(&mut self) {
        let lone = self.lone_declarations();
        if lone.iter().any(Vec::is_empty) {
            return;
        }
        let with_users = SIDES.map(|side| self.prints[side].with_users(&self.graphs[side]));
        let keys: [super::Key<'_, '_>; 4] = [
            &|_, side, node| Some(with_users[side][node as usize]),
            &|it, side, node| Some(it.prints[side].of(node).named),
            &|it, side, node| Some(it.prints[side].of(node).decorated),
            &|it, side, node| Some(it.prints[side].of(node).structure),
        ];
        for key in keys {
            let [old, new] = self.keyed(&lone, key);
            let mut candidates = Candidates::new(new.into_iter());
            for (key, node) in old.into_iter().rev() {
                let Some(twins) = candidates
                    .with_key(key)
                    .filter(|_| self.pairing.is_alone(OLD, node))
                else {
                    continue;
                };
                if let Some(twin) =
                    std::iter::from_fn(|| twins.pop()).find(|&it| self.pairing.is_alone(NEW, it))
                {
                    self.pairing.join(node, twin);
                    self.pair_operands(node, twin);
                }
            }
        }
    }

    /// Pairs those that changed themselves: their parts have partners, and they have none.
    fn pair_changed_declarations(&mut self) {
        let mut changed = self.lone_declarations();
        for side in SIDES {
            let (graph, pairing) = (&self.graphs[side], &self.pairing);
            changed[side].retain(|&node| {
                graph
                    .operands(node)
                    .iter()
                    .all(|&it| it >= node || !pairing.is_alone(side, it))
            });
        }
        self.pair_unique(&changed, &Self::named_opcode);
        self.pair_unique(&changed, &|it, side, node| {
            Some(mix(
                decorations(&it.graphs[side], node)?,
                it.graphs[side].opcode(node).0,
            ))
        });
        // An entry point lists such a variable, and its list gives no votes because it is a set.
        let is_listed = |it: &Self, side: usize, node| {
            it.graphs[side].is_used(node) && is_variable(it.graphs[side].opcode(node))
        };
        self.pair_unique(&changed, &|it, side, node| {
            is_listed(it, side, node).then(|| it.graphs[side].shape(node).into())
        });
        self.pair_unique(&changed, &|it, side, node| {
            let ty = it.graphs[side]
                .operands(node)
                .first()
                .filter(|_| is_listed(it, side, node))?;
            Some(it.pairing.identity(side, *ty))
        });
        // Two variables that share neither a use, a name nor their decorations are two things.
        for side in SIDES {
            changed[side].retain(|&it| !is_variable(self.graphs[side].opcode(it)));
        }
        self.pair_in_order(&changed, &|it, side, node| {
            Some(it.graphs[side].shape(node).into())
        });
        self.pair_in_order(&changed, &|it, side, node| {
            Some(it.graphs[side].opcode(node).0.into())
        });
    }
}

/// The nodes that have each key, in the order in which they were given.
struct Candidates(HashMap<u64, Vec<Node>>);

impl Candidates {
    fn new(keyed: impl Iterator<Item = Keyed>) -> Self {
        let mut nodes = HashMap::<u64, Vec<Node>>::default();
        keyed.for_each(|(key, node)| nodes.entry(key).or_default().push(node));
        Self(nodes)
    }

    fn with_key(&mut self, key: u64) -> Option<&mut Vec<Node>> {
        self.0.get_mut(&key)
    }
}
