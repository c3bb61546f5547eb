//! Pairs functions: by their code, by their entry points and callers, by name, and last by what they have in common.

use spvlens_grammar::Opcode;

use super::Matcher;
use super::fingerprints::name;
use crate::HashMap;
use crate::graph::{Function, Graph, Node, Role};
use crate::hash::{Keyed, mix, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

/// Functions are alike if they alone share one in so many of the smaller one's instructions.
const SHARE_OF_ALIKE: usize = 8;

/// Hashes of one function's code.
#[derive(Clone, Copy, Default)]
struct Digest {
    /// Of its opcodes and literals, and of how its values flow.
    outline: u64,
    /// The same with the declarations that it uses.
    code: u64,
    /// The same with its decorations and the code of the functions that it calls.
    with_callees: u64,
}

impl Matcher<'_> {
    pub(super) fn pair_functions(&mut self) {
        let heads = self
            .graphs
            .each_ref()
            .map(|it| Vec::from_iter(it.functions.iter().map(|it| it.head)));
        let digests = SIDES.map(|side| self.digests(side));
        let ordinal = |side: usize, head: Node| heads[side].partition_point(|&it| it < head);
        let digest = |side: usize, head: Node| digests[side][ordinal(side, head)];
        let has_same_code = |old, new| digest(OLD, old).code == digest(NEW, new).code;

        // Pairs of calls whose callees were alone when their callers were aligned.
        let mut calls = Vec::new();
        let mut align = |matcher: &mut Self,
                         mut pairs: Vec<(Node, Node)>,
                         accepts: &dyn Fn(Node, Node) -> bool| {
            let mut fresh = std::mem::take(&mut calls);
            loop {
                for (old, new) in pairs {
                    let ordinals = [ordinal(OLD, old), ordinal(NEW, new)];
                    matcher.align_functions(
                        ordinals,
                        digest(OLD, old).outline == digest(NEW, new).outline,
                    );
                    fresh.extend(
                        matcher.lone_callees(&matcher.graphs[OLD].functions[ordinals[OLD]]),
                    );
                }
                calls.extend(fresh.extract_if(.., |&mut (old, new)| !accepts(old, new)));
                pairs = matcher.pair_most_frequent(std::mem::take(&mut fresh), &|_, _, _| true);
                if pairs.is_empty() {
                    break;
                }
            }
        };

        let mut pairs = self.pair_unique(&heads, &|_, side, head| {
            Some(digest(side, head).with_callees)
        });
        pairs.extend(self.pair_unique(&heads, &|_, side, head| Some(digest(side, head).code)));
        for tag in [Opcode::EntryPoint, Opcode::Decorate] {
            pairs.extend(self.pair_unique(&heads, &|it, side, head| {
                outer_name(&it.graphs[side], head, tag)
            }));
        }
        let conditions = SIDES.map(|side| self.entry_conditions(side));
        pairs.extend(self.pair_unique(&heads, &|_, side, head| {
            conditions[side].get(&head).copied()
        }));
        align(self, pairs, &has_same_code);
        let pairs = self.pair_unique(&heads, &|it, side, head| name(&it.graphs[side], head));
        align(self, pairs, &has_same_code);

        // Of twins, those that nothing calls come first, and their calls decide the others.
        let is_called = self.graphs.each_ref().map(|it| &it.is_used_by_code);
        let pairs = self.pair_in_order(&heads, &|_, side, head| {
            (!is_called[side][head as usize]).then(|| digest(side, head).with_callees)
        });
        align(self, pairs, &has_same_code);
        let mut pairs = self.pair_unique(&heads, &|_, side, head| Some(digest(side, head).outline));
        pairs.extend(self.pair_unique(&heads, &|it, side, head| stage(&it.graphs[side], head)));
        align(self, pairs, &|_, _| true);
        // Two names that differ, with nothing else to go by, are two functions.
        let have_names = SIDES.iter().all(|&side| {
            heads[side]
                .iter()
                .any(|&it| name(&self.graphs[side], it).is_some())
        });
        let signature = |it: &Self, side: usize, head| {
            (!have_names).then(|| it.prints[side].of(head).structure)
        };
        let pairs = self.pair_unique(&heads, &|it, side, head| {
            signature(it, side, head).filter(|_| !is_called[side][head as usize])
        });
        align(self, pairs, &|_, _| true);

        let mut pairs = self.pair_in_order(&heads, &|_, side, head| Some(digest(side, head).code));
        pairs.extend(self.pair_alike_functions());
        align(self, pairs, &|_, _| true);
        let mut pairs =
            self.pair_in_order(&heads, &|_, side, head| Some(digest(side, head).outline));
        pairs.extend(self.pair_in_order(&heads, &signature));
        align(self, pairs, &|_, _| true);
    }

    /// For each function that is a conditional entry point, a hash of its name and its condition.
    fn entry_conditions(&self, side: usize) -> HashMap<Node, u64> {
        let (graph, mut conditions) = (&self.graphs[side], HashMap::default());
        for &statement in graph.declarations().flat_map(|it| graph.statements(it)) {
            if let (Opcode::ConditionalEntryPointINTEL, &[condition, head, ..]) =
                (graph.opcode(statement), graph.operands(statement))
            {
                let own = mix(
                    self.prints[side].of(condition).decorated,
                    graph.shape(statement),
                );
                // A sum does not depend on the order of several.
                let all: &mut u64 = conditions.entry(head).or_default();
                *all = all.wrapping_add(own);
            }
        }
        conditions
    }

    fn digests(&self, side: usize) -> Vec<Digest> {
        let (graph, prints) = (&self.graphs[side], &self.prints[side]);
        // What each function's values are called: by their places, and variables by their first uses.
        let mut numbers = vec![0_u32; graph.node_count() as usize];
        let mut digests = Vec::from_iter(graph.functions.iter().map(|function| {
            let mut count = 0;
            for node in code_of(graph, function) {
                count += 1;
                numbers[node as usize] = count;
            }
            let mut digest = Digest::default();
            for node in code_of(graph, function) {
                digest.outline = mix(digest.outline, graph.shape(node));
                for &operand in graph.operands(node) {
                    if function.nodes.contains(&operand) {
                        let number = &mut numbers[operand as usize];
                        if *number == 0 {
                            count += 1;
                            *number = count;
                        }
                        digest.outline = mix(digest.outline, *number);
                    }
                    digest.code = mix(digest.code, prints.of(operand).structure);
                }
            }
            digest.code = mix(digest.code, digest.outline);
            digest
        }));
        for (ordinal, function) in graph.functions.iter().enumerate() {
            let mut hash = mix(digests[ordinal].code, prints.of(function.head).decorated);
            for &operand in code_of(graph, function).flat_map(|it| graph.operands(it)) {
                hash = mix(
                    hash,
                    match graph.role(operand) {
                        Role::Function => {
                            digests[graph.functions.partition_point(|it| it.head < operand)].code
                        }
                        _ => prints.of(operand).decorated,
                    },
                );
            }
            digests[ordinal].with_callees = hash;
        }
        digests
    }

    /// The functions that the instructions of `function` and their partners refer to, where both are alone.
    fn lone_callees(&self, function: &Function) -> Vec<(Node, Node)> {
        let is_lone = |side: usize, node| {
            self.graphs[side].role(node) == Role::Function && self.pairing.is_alone(side, node)
        };
        let pairs = function
            .nodes
            .clone()
            .filter_map(|it| Some((it, self.pairing.partner(OLD, it)?)));
        let operands = pairs.flat_map(|(old, new)| {
            self.graphs[OLD]
                .operands(old)
                .iter()
                .zip(self.graphs[NEW].operands(new))
        });
        operands
            .map(|(&old, &new)| (old, new))
            .filter(|&(old, new)| is_lone(OLD, old) && is_lone(NEW, new))
            .collect()
    }

    /// Pairs those of `candidates` that are alone and come often enough, the most frequent first.
    fn pair_most_frequent(
        &mut self,
        mut candidates: Vec<(Node, Node)>,
        is_enough: &dyn Fn(Node, Node, usize) -> bool,
    ) -> Vec<(Node, Node)> {
        candidates.sort_unstable();
        let mut runs = Vec::from_iter(candidates.chunk_by(|a, b| a == b));
        runs.retain(|it| is_enough(it[0].0, it[0].1, it.len()));
        runs.sort_by_key(|it| std::cmp::Reverse(it.len()));
        runs.iter()
            .map(|it| it[0])
            .filter(|&(old, new)| self.pairing.join_if_alone(old, new))
            .collect()
    }

    /// Pairs functions that are alone by the expressions that no other such function has.
    fn pair_alike_functions(&mut self) -> Vec<(Node, Node)> {
        let lone = SIDES.map(|side| {
            Vec::from_iter(
                self.graphs[side]
                    .functions
                    .iter()
                    .filter(|it| self.pairing.is_alone(side, it.head)),
            )
        });
        if lone.iter().any(Vec::is_empty) {
            return Vec::new();
        }
        let expressions = SIDES.map(|side| {
            let of = |function: &&Function| {
                self.expressions(side, function)
                    .into_iter()
                    .zip(std::iter::repeat(function.head))
            };
            let mut keyed: Vec<Keyed> = lone[side].iter().flat_map(of).collect();
            keyed.sort_unstable();
            keyed.dedup();
            keyed
        });
        let graphs = self.graphs;
        let size = |side: usize, head| {
            graphs[side]
                .function_of(head)
                .map_or(0, |it| it.nodes.len())
        };
        self.pair_most_frequent(unique_matches(expressions), &|old, new, shared| {
            shared * SHARE_OF_ALIKE >= size(OLD, old).min(size(NEW, new))
        })
    }
}

/// The instructions whose order counts: all but the variables at its start, and debug information that nothing uses.
pub(super) fn code_of(graph: &Graph<'_>, function: &Function) -> impl Iterator<Item = Node> {
    function.nodes.clone().filter(|&it| {
        graph.role(it) != Role::LocalVariable && (!graph.is_debug(it) || graph.is_used(it))
    })
}

/// A hash of the name by which the host or the linker knows a function, from a statement with this `opcode`.
fn outer_name(graph: &Graph<'_>, head: Node, opcode: Opcode) -> Option<u64> {
    let statements = graph
        .statements(head)
        .iter()
        .filter(|&&it| graph.opcode(it) == opcode);
    let mut names =
        statements.filter_map(|&it| super::statements::literal_string(graph.instruction(it)?));
    names
        .next()
        .map(|it| mix(it, stage(graph, head).unwrap_or(0)))
}

fn stage(graph: &Graph<'_>, head: Node) -> Option<u64> {
    let mut entry_points = graph
        .statements(head)
        .iter()
        .filter_map(|&it| graph.instruction(it)?.as_entry_point());
    entry_points.next().map(|it| it.execution_model.0.into())
}
