//! What may still tell two modules apart when each instruction has an equal partner.

use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::Model;
use spvlens_module::op::shader_debug_info;
use spvlens_module::{Id, Module, Value};

use crate::graph::{Graph, Node, Role, is_line, is_literal};
use crate::pairing::{NEW, OLD, Pairing, SIDES};
use crate::rows::{Line, split_lines};
use crate::sequence::longest_rising;

/// Why two modules are not the same, whatever their instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Version,
    Schema,
    /// Some of this side could not be read, and may differ.
    Unread(usize),
}

pub(crate) fn obstacle(models: [&Model; 2]) -> Option<Obstacle> {
    let [old, new] = models.map(Model::module);
    let is_cut = |it: &Module| {
        !it.unread().is_empty() && !it.diagnostics().iter().any(|it| it.code == "padding")
    };
    let instructions = SIDES.map(|side| models[side].module().instructions().map(|it| it.words()));
    let [ours, theirs] = instructions;
    let are_identical = old.unread() == new.unread() && !old.unread().is_empty() && ours.eq(theirs);
    let is_unread = |side: &usize| {
        let module = models[*side].module();
        module.form_error().is_some() || !are_identical && is_cut(module)
    };
    // The version's word has bytes that are reserved.
    match SIDES.into_iter().find(is_unread) {
        Some(side) => Some(Obstacle::Unread(side)),
        None if old.header().version != new.header().version => Some(Obstacle::Version),
        None => (old.words()[1] != new.words()[1] || old.header().schema != new.header().schema)
            .then_some(Obstacle::Schema),
    }
}

/// Splits the lines of equal partners that may mean something else where they stand. A change elsewhere
/// would make many such, so this is only done if they would otherwise pass for the same.
pub(crate) fn mark_doubtful_lines(
    graphs: &[Graph<'_>; 2],
    pairing: &Pairing,
    lines: Vec<Line>,
) -> Vec<Line> {
    let is_debug = |line: &Line| {
        SIDES
            .iter()
            .all(|&side| line[side].is_none_or(|it| graphs[side].is_debug(it)))
    };
    let is_marked = |line: &&Line| !matches!(**line, [Some(old), Some(new)] if pairing.are_equal(graphs, old, new));
    if !lines.iter().filter(is_marked).all(is_debug) {
        return lines;
    }
    let has_marks = lines.iter().any(|it| is_marked(&it));

    let mut doubtful = [
        moved_out_of_order(graphs, pairing),
        under_other_lines(graphs, pairing),
    ]
    .concat();
    let undecoded = graphs[OLD].undecoded.iter().copied();
    doubtful.extend(undecoded.filter(|&old| {
        pairing
            .partner(OLD, old)
            .is_some_and(|new| !has_same_raw_words(graphs, pairing, [old, new]))
    }));
    doubtful.sort_unstable();
    let counts = |old: Node| !(has_marks && graphs[OLD].is_debug(old));
    split_lines(lines, &|old| {
        doubtful.binary_search(&old).is_ok() && counts(old)
    })
}

/// A word that may be an id or a literal must do as either: it is the same number, and that id is its own partner.
fn has_same_raw_words(graphs: &[Graph<'_>; 2], pairing: &Pairing, nodes: [Node; 2]) -> bool {
    let [Some(old), Some(new)] = SIDES.map(|side| graphs[side].instruction(nodes[side])) else {
        return false;
    };
    let mut are_same = true;
    old.for_each_operand(|operand| {
        let word = match operand.value {
            Value::Raw(word) if !is_literal(old, operand.word) => word,
            // An unknown extended instruction takes ids, as far as those are defined.
            Value::Id(id)
                if operand.declared.is_none() && graphs[OLD].model.definition(id).is_none() =>
            {
                id.0
            }
            _ => return,
        };
        are_same &= new.words().get(operand.word) == Some(&word)
            && match graphs.each_ref().map(|it| it.node_of(Id(word))) {
                [Some(old), Some(new)] => pairing.has(old, new),
                nodes => nodes == [None; 2],
            };
    });
    are_same
}

/// The old instructions before the functions that are no declarations, and have changed places.
fn moved_out_of_order(graphs: &[Graph<'_>; 2], pairing: &Pairing) -> Vec<Node> {
    let graph = &graphs[OLD];
    let pairs = |keep: &dyn Fn(Node) -> bool| {
        Vec::from_iter(
            pairing
                .pairs()
                .take_while(|it| graph.preamble().contains(&it.0))
                .filter(|it| keep(it.0)),
        )
    };
    let continuations = pairs(&|it| is_continuation(graph, it));
    let mut moved = Vec::from_iter(
        continuations
            .into_iter()
            .filter(|&(old, new)| old > 0 && new > 0 && !pairing.has(old - 1, new - 1))
            .map(|it| it.0),
    );
    // Debug information that has moved must not count against the rest.
    for is_debug in [false, true] {
        let ordered =
            pairs(&|it| graph.is_debug(it) == is_debug && !is_declaration(graph.opcode(it)));
        let staying = longest_rising(ordered.clone());
        moved.extend(
            ordered
                .iter()
                .filter(|it| staying.binary_search(it).is_err())
                .map(|it| it.0),
        );
    }
    moved
}

/// Whether it goes on with the instruction before it.
fn is_continuation(graph: &Graph<'_>, node: Node) -> bool {
    match graph.opcode(node) {
        Opcode::SourceContinued
        | Opcode::TypeStructContinuedINTEL
        | Opcode::ConstantCompositeContinuedINTEL
        | Opcode::SpecConstantCompositeContinuedINTEL => true,
        Opcode::ExtInst => graph.instruction(node).is_some_and(|it| {
            matches!(
                shader_debug_info::Op::of(it),
                Some(shader_debug_info::Op::DebugSourceContinued(_))
            )
        }),
        _ => false,
    }
}

/// Whether such instructions may come in any order.
fn is_declaration(opcode: Opcode) -> bool {
    use InstructionClass as C;
    match opcode {
        // These tell a history.
        Opcode::ModuleProcessed => false,
        Opcode::Variable | Opcode::UntypedVariableKHR | Opcode::Undef => true,
        _ => {
            opcode.declares_type()
                || opcode.declares_constant()
                || matches!(
                    opcode.class(),
                    Some(
                        C::Annotation
                            | C::Debug
                            | C::Extension
                            | C::ModeSetting
                            | C::TypeDeclaration
                    )
                )
        }
    }
}

/// The old line instructions under which other declarations stand than under their partners.
fn under_other_lines(graphs: &[Graph<'_>; 2], pairing: &Pairing) -> Vec<Node> {
    let lines = graphs.each_ref().map(|graph| {
        let (mut line, mut lines) = (None, Vec::new());
        for node in 0..graph.instruction_count() {
            match graph.role(node) {
                Role::Declaration | Role::LocalVariable => lines.extend(line.map(|it| (node, it))),
                _ if is_line(graph.opcode(node)) => line = Some(node),
                Role::Body if graph.is_debug(node) => line = Some(node),
                Role::Body if graph.opcode(node) == Opcode::FunctionEnd => line = None,
                _ => {}
            }
        }
        lines
    });
    let line_of = |side: usize, node: Node| {
        lines[side]
            .binary_search_by_key(&node, |it| it.0)
            .ok()
            .map(|it| lines[side][it].1)
    };
    let mut doubtful = Vec::new();
    for side in SIDES {
        for &(node, line) in &lines[side] {
            let mut both = [Some(line); 2];
            both[1 - side] = pairing
                .partner(side, node)
                .and_then(|it| line_of(1 - side, it));
            if !matches!(both, [Some(old), Some(new)] if pairing.are_equal(graphs, old, new)) {
                doubtful.extend(if side == OLD {
                    Some(line)
                } else {
                    pairing.partner(NEW, line)
                });
            }
        }
    }
    doubtful
}
