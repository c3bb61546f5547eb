//! Hashes of what is declared, which no id number and no order of declarations enters.

use spvlens_grammar::Opcode;

use crate::graph::{Graph, Node, Role};
use crate::hash::mix;

/// For each node. That of an instruction in a function's body has nothing of the other instructions there.
pub(super) struct Fingerprints(Vec<Fingerprint>);

/// Each tells more nodes apart than the one before.
#[derive(Clone, Copy, Default)]
pub(super) struct Fingerprint {
    /// Of its words, and of what it is made of.
    pub(super) structure: u64,
    /// The same with the decorations of each part.
    pub(super) decorated: u64,
    /// The same with their names too.
    pub(super) named: u64,
}

impl Fingerprints {
    pub(super) fn new(graph: &Graph<'_>) -> Self {
        let mut prints = vec![Fingerprint::default(); graph.node_count() as usize];
        // What refers forward sees only the opcode.
        for (node, print) in (0..).zip(&mut prints) {
            let opcode = graph.opcode(node).0.into();
            *print = Fingerprint {
                structure: opcode,
                decorated: opcode,
                named: opcode,
            };
        }
        let is_declared =
            |&node: &Node| matches!(graph.role(node), Role::Function | Role::LocalVariable);
        let in_functions = (graph.preamble().end..graph.instruction_count()).filter(is_declared);
        for node in graph.declarations().chain(in_functions) {
            let shape = mix(0, graph.shape(node));
            let decorated = mix(shape, decorations(graph, node).unwrap_or(0));
            let mut print = Fingerprint {
                structure: shape,
                decorated,
                named: mix(decorated, names(graph, node)),
            };
            for &operand in graph.operands(node) {
                let opcode = graph.opcode(operand).0.into();
                let part = match may_refer_forward(graph, node, operand) {
                    true => Fingerprint {
                        structure: opcode,
                        decorated: opcode,
                        named: opcode,
                    },
                    false => prints[operand as usize],
                };
                print.structure = mix(print.structure, part.structure);
                print.decorated = mix(print.decorated, part.decorated);
                print.named = mix(print.named, part.named);
            }
            prints[node as usize] = print;
        }
        Self(prints)
    }

    #[inline]
    pub(super) fn of(&self, node: Node) -> Fingerprint {
        self.0[node as usize]
    }

    /// For each node of the preamble, `named` together with that of all that uses it there.
    pub(super) fn with_users(&self, graph: &Graph<'_>) -> Vec<u64> {
        let mut hashes = Vec::from_iter(self.0.iter().map(|it| it.named));
        let statements = graph
            .preamble()
            .filter(|&it| graph.role(it) == Role::Statement);
        for user in statements.chain(graph.declarations().rev()) {
            let hash = mix(hashes[user as usize], graph.shape(user));
            let ordered = graph.ordered_and_set(user).0.len() as u32;
            for (place, &operand) in (0_u32..)
                .map(|it| it.min(ordered))
                .zip(graph.operands(user))
            {
                if !may_refer_forward(graph, user, operand) {
                    hashes[operand as usize] =
                        hashes[operand as usize].wrapping_add(mix(hash, place));
                }
            }
        }
        hashes
    }
}

/// Whether `operand` may be declared before `user` or after it, so that a hash must not depend on which it is.
fn may_refer_forward(graph: &Graph<'_>, user: Node, operand: Node) -> bool {
    let is_forward_pointer = || {
        graph
            .statements(operand)
            .iter()
            .take(MAX_SEARCHED)
            .any(|&it| graph.opcode(it) == Opcode::TypeForwardPointer)
    };
    match graph.opcode(operand) {
        Opcode::Function => true,
        Opcode::TypePointer if graph.opcode(user) != Opcode::Variable => is_forward_pointer(),
        _ => {
            graph.opcode(user) == Opcode::ExtInstWithForwardRefsKHR
                && graph.role(operand) != Role::Undefined
                && graph
                    .instruction(operand)
                    .is_some_and(|it| it.is_debug_info())
        }
    }
}

/// Of the statements about one node, so many are searched for each of its uses.
pub(super) const MAX_SEARCHED: usize = 64;

/// A hash of its decorations, entry points and modes, if it has any.
pub(super) fn decorations(graph: &Graph<'_>, node: Node) -> Option<u64> {
    let own = graph
        .statements(node)
        .iter()
        .filter(|&&it| !graph.is_debug(it));
    own.map(|&it| mix(0, graph.shape(it)))
        .reduce(u64::wrapping_add)
}

/// A hash of its name and those of its members.
pub(super) fn names(graph: &Graph<'_>, node: Node) -> u64 {
    let own = graph
        .statements(node)
        .iter()
        .filter(|&&it| graph.is_debug(it));
    own.map(|&it| mix(0, graph.shape(it)))
        .fold(0, u64::wrapping_add)
}

/// A number for its `OpName`, unless that is empty.
pub(super) fn name(graph: &Graph<'_>, node: Node) -> Option<u64> {
    let is_name = |&&it: &&Node| {
        graph
            .instruction(it)
            .and_then(|it| it.as_name())
            .is_some_and(|it| it.name.bytes().next().is_some())
    };
    graph
        .statements(node)
        .iter()
        .find(is_name)
        .map(|&it| graph.shape(it).into())
}
