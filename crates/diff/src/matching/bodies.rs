//! Pairs the instructions of two functions: first those that agree in much, and between those the ones that agree in less.

use spvlens_grammar::Opcode;

use super::Matcher;
use super::fingerprints::{decorations, name, names};
use super::functions::code_of;
use crate::blocks::in_order_of_new_blocks;
use crate::graph::{Function, Node, Role};
use crate::hash::{mix, mix_all};
use crate::pairing::{NEW, OLD, SIDES};
use crate::sequence::Alignment;

/// Hashes of one instruction.
#[derive(Clone, Copy, Default)]
struct Context {
    /// With the declarations that it uses.
    alone: u64,
    /// With the instructions that it uses too.
    shallow: u64,
    /// And with those that they use.
    deep: u64,
    /// And with those that use it, name it or decorate it.
    surroundings: u64,
}

impl<'a> Matcher<'a> {
    fn functions(&self, ordinals: [usize; 2]) -> [&'a Function; 2] {
        SIDES.map(|side| &self.graphs[side].functions[ordinals[side]])
    }

    /// Of two functions that have just been paired.
    pub(super) fn align_functions(&mut self, ordinals: [usize; 2], have_same_outline: bool) {
        let functions = self.functions(ordinals);
        let code = SIDES.map(|side| Vec::from_iter(code_of(&self.graphs[side], functions[side])));
        if have_same_outline {
            for (&old, &new) in code[OLD].iter().zip(&code[NEW]) {
                if self.graphs[OLD].role(old) == Role::Body
                    && self.graphs[NEW].role(new) == Role::Body
                {
                    self.pairing.join(old, new);
                }
                for (&a, &b) in self.graphs[OLD]
                    .operands(old)
                    .iter()
                    .zip(self.graphs[NEW].operands(new))
                {
                    if self.graphs[OLD].role(a) == Role::LocalVariable
                        && functions[OLD].nodes.contains(&a)
                        && self.graphs[NEW].role(b) == Role::LocalVariable
                    {
                        self.pairing.join_if_alone(a, b);
                    }
                }
            }
        } else {
            self.changed_functions.push(ordinals);
            self.pair_unique(&self.local_variables(functions), &|it, side, node| {
                name(&it.graphs[side], node)
            });
            self.align(functions, &code);
        }
        self.pair_debug_instructions(functions);
    }

    pub(super) fn align_changed_functions_again(&mut self) {
        for ordinals in std::mem::take(&mut self.changed_functions) {
            let functions = self.functions(ordinals);
            let mut code =
                SIDES.map(|side| Vec::from_iter(code_of(&self.graphs[side], functions[side])));
            let is_lone_label = |side: usize, node| {
                self.graphs[side].opcode(node) == Opcode::Label && self.pairing.is_alone(side, node)
            };
            let has_all_blocks = !SIDES
                .iter()
                .any(|&side| code[side].iter().any(|&it| is_lone_label(side, it)));
            if let Some(reordered) =
                in_order_of_new_blocks(&self.graphs[OLD], &self.pairing, &code[OLD])
                    .filter(|_| has_all_blocks)
            {
                code[OLD] = reordered.nodes;
            }
            for node in functions[OLD]
                .nodes
                .clone()
                .filter(|&it| self.graphs[OLD].role(it) == Role::Body)
            {
                self.pairing.part(OLD, node);
            }
            self.align(functions, &code);
            self.pair_debug_instructions(functions);
        }
    }

    /// Pairs the variables for which no use has decided.
    pub(super) fn pair_remaining_variables(&mut self) {
        for old in &self.graphs[OLD].functions {
            let new = self
                .pairing
                .partner(OLD, old.head)
                .and_then(|it| self.graphs[NEW].function_of(it));
            let Some(lone) = new
                .map(|new| self.local_variables([old, new]))
                .filter(|it| !it.iter().any(Vec::is_empty))
            else {
                continue;
            };
            self.pair_in_order(&lone, &|it, side, node| {
                Some(it.prints[side].of(node).named)
            });
            self.pair_in_order(&lone, &|it, side, node| name(&it.graphs[side], node));
            self.pair_in_order(&lone, &|it, side, node| {
                Some(it.prints[side].of(node).decorated)
            });
            self.pair_in_order(&lone, &|it, side, node| {
                Some(it.pairing.content(it.graphs, side, node))
            });
        }
    }

    /// Those that are alone.
    fn local_variables(&self, functions: [&Function; 2]) -> [Vec<Node>; 2] {
        SIDES.map(|side| {
            let is_lone = |&it: &Node| {
                self.graphs[side].role(it) == Role::LocalVariable && self.pairing.is_alone(side, it)
            };
            functions[side].nodes.clone().filter(is_lone).collect()
        })
    }

    fn align(&mut self, functions: [&Function; 2], code: &[Vec<Node>; 2]) {
        let contexts = SIDES.map(|side| self.contexts(side, functions[side]));
        let context =
            |side: usize, node: Node| contexts[side][(node - functions[side].nodes.start) as usize];
        let graphs = self.graphs;
        let mut alignment = Alignment::new([&code[OLD], &code[NEW]]);
        let mut refine = |matcher: &mut Self, key: &dyn Fn(usize, Node) -> u64| {
            alignment.refine(&|side, node| {
                matcher
                    .pairing
                    .is_alone(side, node)
                    .then(|| key(side, node))
            });
            alignment
                .pairs()
                .for_each(|(old, new)| matcher.pairing.join(old, new));
        };
        refine(self, &|side, node| context(side, node).surroundings);
        // What is left although it has an exact counterpart has moved.
        self.pair_unique(code, &|it, side, node| {
            it.graphs[side]
                .is_used(node)
                .then(|| context(side, node).surroundings)
        });
        refine(self, &|side, node| context(side, node).deep);
        refine(self, &|side, node| context(side, node).shallow);
        refine(self, &|side, node| context(side, node).alone);
        refine(self, &|side, node| graphs[side].shape(node).into());
        refine(self, &|side, node| graphs[side].opcode(node).0.into());
    }

    /// For each node of `function`.
    fn contexts(&self, side: usize, function: &Function) -> Vec<Context> {
        let graph = &self.graphs[side];
        let place = |node: Node| (node - function.nodes.start) as usize;
        let is_value =
            |node: Node| graph.role(node) == Role::Body && function.nodes.contains(&node);
        let values = |node: Node| {
            graph
                .operands(node)
                .iter()
                .copied()
                .filter(|&it| is_value(it))
        };
        let declared = |&node: &Node| match is_value(node) {
            true => 0,
            false if self.pairing.is_alone(side, node) => self.prints[side].of(node).structure,
            false => mix(1, self.pairing.identity(side, node)),
        };
        let mut contexts = vec![Context::default(); function.nodes.len()];
        let code = Vec::from_iter(code_of(graph, function));
        for &node in &code {
            contexts[place(node)].alone = mix_all(
                graph.shape(node).into(),
                graph.operands(node).iter().map(declared),
            );
        }
        for &node in &code {
            let alone = contexts[place(node)].alone;
            contexts[place(node)].shallow =
                mix_all(alone, values(node).map(|it| contexts[place(it)].alone));
            for (operand, value) in (0_u32..).zip(values(node)) {
                let users = &mut contexts[place(value)].surroundings;
                *users = users.wrapping_add(mix(alone, operand));
            }
        }
        for &node in &code {
            let deep = mix_all(
                contexts[place(node)].alone,
                values(node).map(|it| contexts[place(it)].shallow),
            );
            let statements = mix(decorations(graph, node).unwrap_or(0), names(graph, node));
            let context = &mut contexts[place(node)];
            (context.deep, context.surroundings) =
                (deep, mix(mix(deep, context.surroundings), statements));
        }
        contexts
    }

    /// A hash for each instruction of `function`, with those that it uses.
    pub(super) fn expressions(&self, side: usize, function: &Function) -> Vec<u64> {
        let contexts = self.contexts(side, function);
        contexts
            .iter()
            .flat_map(|it| [it.alone, it.shallow])
            .collect()
    }

    /// Pairs the debug instructions that follow two partners, so that their operands get votes.
    fn pair_debug_instructions(&mut self, functions: [&Function; 2]) {
        let graphs = self.graphs;
        let is_loose = |side: usize, node: Node| {
            functions[side].nodes.contains(&node)
                && graphs[side].is_debug(node)
                && !graphs[side].is_used(node)
        };
        for anchor in code_of(&graphs[OLD], functions[OLD]) {
            let Some(partner) = self.pairing.partner(OLD, anchor) else {
                continue;
            };
            let after = |side: usize, node: Node| {
                let rest = (node + 1..functions[side].nodes.end)
                    .filter(move |&it| graphs[side].role(it) != Role::LocalVariable);
                rest.take_while(move |&it| is_loose(side, it))
            };
            for (old, new) in after(OLD, anchor).zip(after(NEW, partner)) {
                if graphs[OLD].shape(old) == graphs[NEW].shape(new) {
                    self.pairing.join(old, new);
                }
            }
        }
    }
}
