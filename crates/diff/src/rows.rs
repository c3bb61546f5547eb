//! Lines up the instructions of both modules, in the order of the new one.
//!
//! The order of declarations is free, so each stands beside its partner wherever that is. Within a
//! function only partners that keep their order share a line.

use crate::blocks::in_order_of_new_blocks;
use crate::graph::{Function, Graph, Node, Role};
use crate::hash::mix;
use crate::matching::pair_statements;
use crate::pairing::{NEW, OLD, Pairing, SIDES};
use crate::sequence::Alignment;

/// An instruction of either module, or two that are partners.
pub(crate) type Line = [Option<Node>; 2];

/// Every instruction is on one line. Those whose results are not used may get other partners.
pub(crate) fn line_up(graphs: &[Graph<'_>; 2], pairing: &mut Pairing) -> Vec<Line> {
    let heads = graphs
        .each_ref()
        .map(|it| Vec::from_iter(it.functions.iter().map(|it| it.head)));
    let mut of_functions = Vec::with_capacity(graphs[NEW].instruction_count() as usize);
    for line in in_any_order(pairing, &heads) {
        match SIDES.map(|side| graphs[side].function_of(line[side]?)) {
            [Some(old), Some(new)] => {
                line_up_functions(graphs, pairing, [old, new], &mut of_functions)
            }
            [Some(old), None] => of_functions.extend(old.nodes.clone().map(|it| [Some(it), None])),
            [None, new] => of_functions.extend(
                new.iter()
                    .flat_map(|it| it.nodes.clone())
                    .map(|it| [None, Some(it)]),
            ),
        }
    }
    pair_statements(graphs, pairing);
    let mut lines = in_any_order(
        pairing,
        &graphs.each_ref().map(|it| it.preamble().collect()),
    );
    lines.append(&mut of_functions);
    lines
}

/// An old node without a partner among the new ones follows the node that it followed. Both lists are sorted.
fn in_any_order(pairing: &Pairing, nodes: &[Vec<Node>; 2]) -> Vec<Line> {
    let place = |side: usize, node: Node| {
        let is_in_place = nodes[side].get(node as usize) == Some(&node);
        is_in_place
            .then_some(node as usize)
            .or_else(|| nodes[side].binary_search(&node).ok())
    };
    let place_of_partner = |side: usize, node: Node| place(1 - side, pairing.partner(side, node)?);
    let removed_from = |start: usize| {
        nodes[OLD][start..]
            .iter()
            .take_while(|&&it| place_of_partner(OLD, it).is_none())
            .map(|&it| [Some(it), None])
    };
    let mut lines = Vec::from_iter(removed_from(0));
    for &new in &nodes[NEW] {
        let old = place_of_partner(NEW, new);
        lines.push([old.map(|it| nodes[OLD][it]), Some(new)]);
        lines.extend(old.into_iter().flat_map(|it| removed_from(it + 1)));
    }
    lines
}

fn line_up_functions(
    graphs: &[Graph<'_>; 2],
    pairing: &mut Pairing,
    functions: [&Function; 2],
    lines: &mut Vec<Line>,
) {
    let old = with_variables_in_new_order(&graphs[OLD], pairing, functions[OLD]);
    let new = Vec::from_iter(functions[NEW].nodes.clone());
    let mut best = aligned(graphs, pairing, [&old, &new]);
    if let Some(reordered) = in_order_of_new_blocks(&graphs[OLD], pairing, &old) {
        // A block that has moved shows by its label, which is removed and added.
        let with_moves = split_lines(aligned(graphs, pairing, [&reordered.nodes, &new]), &|it| {
            reordered.moved.binary_search(&it).is_ok()
        });
        let marks = |lines: &[Line]| {
            lines
                .iter()
                .map(|&it| marks(graphs, pairing, it))
                .sum::<usize>()
        };
        if marks(&with_moves) < marks(&best) {
            best = with_moves;
        }
    }
    for line in &best {
        if let [Some(old), Some(new)] = *line {
            pairing.join(old, new);
        }
    }
    lines.append(&mut best);
}

/// The nodes of an old function. Its variables that have partners change places to be in their order.
fn with_variables_in_new_order(
    graph: &Graph<'_>,
    pairing: &Pairing,
    function: &Function,
) -> Vec<Node> {
    let is_movable =
        |&node: &Node| graph.role(node) == Role::LocalVariable && !pairing.is_alone(OLD, node);
    let mut variables = Vec::from_iter(function.nodes.clone().filter(is_movable));
    variables.sort_by_key(|&it| pairing.partner(OLD, it));
    let mut variables = variables.into_iter();
    let moved = |node| {
        is_movable(&node)
            .then(|| variables.next())
            .flatten()
            .unwrap_or(node)
    };
    function.nodes.clone().map(moved).collect()
}

fn aligned(graphs: &[Graph<'_>; 2], pairing: &Pairing, nodes: [&[Node]; 2]) -> Vec<Line> {
    // One that has no partner, or whose id nothing depends on, may stand beside any other such.
    let bound_identity = |side: usize, node: Node| {
        let partner = pairing.partner(side, node)?;
        let is_bound = graphs[side].is_used(node)
            || graphs[1 - side].is_used(partner)
            || graphs[side].role(node) == Role::Function;
        is_bound.then(|| mix(1, pairing.identity(side, node)))
    };
    let exact = |side: usize, node: Node| {
        mix(
            pairing.content(graphs, side, node),
            bound_identity(side, node).unwrap_or(0),
        )
    };
    let mut alignment = Alignment::new(nodes);
    // Code comes first, so that debug information never pulls it apart.
    alignment.refine(&|side, node| (!graphs[side].is_debug(node)).then(|| exact(side, node)));
    alignment.refine(&|side, node| Some(exact(side, node)));
    alignment.refine(&|side, node| bound_identity(side, node));
    alignment.refine(&|side, node| {
        let graph = &graphs[side];
        bound_identity(side, node)
            .is_none()
            .then(|| mix(graph.opcode(node).0.into(), graph.is_debug(node)))
    });
    let mut lines = Vec::with_capacity(nodes[NEW].len());
    alignment.for_each(|line| lines.push(line));
    lines
}

/// Gives each partner a line of its own where `is_split` holds for the old one.
pub(crate) fn split_lines(lines: Vec<Line>, is_split: &dyn Fn(Node) -> bool) -> Vec<Line> {
    let mut split = Vec::with_capacity(lines.len());
    for line in lines {
        match line {
            [Some(old), Some(new)] if is_split(old) => {
                split.extend([[Some(old), None], [None, Some(new)]])
            }
            _ => split.push(line),
        }
    }
    split
}

/// How many instructions of a line count as removed or added.
fn marks(graphs: &[Graph<'_>; 2], pairing: &Pairing, line: Line) -> usize {
    match line {
        [Some(old), Some(new)] if pairing.are_equal(graphs, old, new) => 0,
        _ => line.iter().flatten().count(),
    }
}
