//! Which instructions are debug information, or are there only for its sake.

use spvlens_grammar::{Extension, Opcode};
use spvlens_module::{Id, Instruction};

use crate::graph::{Graph, Node, Role};

/// For each node. A string that `DebugPrintf` prints is none, and a constant that only holds a line's number is.
pub(crate) fn find(graph: &Graph<'_>) -> Vec<bool> {
    let instructions = || graph.model.module().instructions();
    let describes = Vec::from_iter(instructions().map(Instruction::is_debug));
    // A name gives an unused declaration no purpose.
    let keeps_operands = |node: Node| {
        describes[node as usize] && !matches!(graph.opcode(node), Opcode::Name | Opcode::MemberName)
    };
    let serves_debug = reached(
        graph,
        (0..graph.instruction_count()).filter(|&it| keeps_operands(it)),
    );

    let has_effect = |&node: &Node| {
        let may_go = serves_debug[node as usize]
            && graph.role(node) == Role::Declaration
            && is_inert(graph.opcode(node));
        !describes[node as usize] && !may_go
    };
    // Any word of these may be an id.
    let undecoded = graph.undecoded.iter().filter(|it| has_effect(it));
    let undecoded = undecoded
        .filter_map(|&it| graph.instruction(it))
        .flat_map(Instruction::words);
    let effects = (0..graph.instruction_count()).filter(has_effect);
    let is_needed = reached(
        graph,
        effects.chain(undecoded.filter_map(|&it| graph.node_of(Id(it)))),
    );

    let mut is_debug = Vec::from_iter(is_needed.iter().map(|it| !it));
    for (&extension, is_user) in [
        Extension::SPV_KHR_non_semantic_info,
        Extension::SPV_KHR_relaxed_extended_instruction,
    ]
    .iter()
    .zip(USERS)
    {
        let Some(declaration) = graph.model.declarations().extensions.get(extension.name()) else {
            continue;
        };
        is_debug[declaration.0 as usize] =
            !instructions().any(|it| is_user(it) && is_needed[usize::from(it.index())]);
    }
    is_debug
}

/// What needs each of the extensions that debug information brings.
const USERS: [fn(Instruction<'_>) -> bool; 2] = [
    |it| {
        it.as_ext_inst_import()
            .is_some_and(|it| it.name.to_string().starts_with("NonSemantic."))
    },
    |it| it.opcode() == Opcode::ExtInstWithForwardRefsKHR,
];

/// Whether such a declaration changes nothing unless something uses it.
fn is_inert(opcode: Opcode) -> bool {
    match opcode {
        Opcode::ExtInstImport
        | Opcode::Constant
        | Opcode::ConstantTrue
        | Opcode::ConstantFalse
        | Opcode::ConstantNull
        | Opcode::ConstantComposite
        | Opcode::Undef => true,
        _ => opcode.declares_type(),
    }
}

/// For each node, whether it is one of `roots` or they refer to it, directly or not.
fn reached(graph: &Graph<'_>, roots: impl Iterator<Item = Node>) -> Vec<bool> {
    let mut is_reached = vec![false; graph.node_count() as usize];
    let mut waiting = Vec::new();
    for root in roots {
        waiting.push(root);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[node as usize], true) {
                waiting.extend(
                    graph
                        .operands(node)
                        .iter()
                        .filter(|&&it| !is_reached[it as usize]),
                );
            }
        }
    }
    is_reached
}
