//! What a value is made from, and what is made from it.
//!
//! Unoptimised code passes most values through variables, so a store counts as an input of its
//! variable. Types of results, labels, imports, names, decorations and debug information are left out.

use std::collections::BTreeSet;

use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex, Value};
use spvlens_protocol::inspect::{Arrow, ArrowKind, DrawGraph, Drawing, GraphKind, MAX_GRAPH_DEPTH};

use crate::inspect::names::title;
use crate::limits::{MAX_ARROWS, MAX_NODES};

/// Where a value comes from, where it goes to, and whether it goes by a store.
type Step = (InstructionIndex, InstructionIndex, bool);

pub(super) fn draw(model: &Model, root: InstructionIndex, request: &DrawGraph) -> Drawing {
    let is_forward = request.kind == GraphKind::Users;
    let (mut rows, mut steps, mut is_partial) = (BTreeSet::from([root]), BTreeSet::new(), false);
    let mut frontier = rows.clone();
    for _ in 0..request.depth.clamp(1, MAX_GRAPH_DEPTH) {
        let mut reached = BTreeSet::new();
        let mut take = |step: Step| {
            let far = if is_forward { step.1 } else { step.0 };
            if steps.len() == MAX_ARROWS || (rows.len() == MAX_NODES && !rows.contains(&far)) {
                is_partial = true;
            } else if steps.insert(step) && rows.insert(far) {
                reached.insert(far);
            }
            !is_partial
        };
        if is_forward {
            users(model, &frontier, &mut take);
        } else {
            inputs(model, &frontier, &mut take);
        }
        frontier = reached;
        if is_partial || frontier.is_empty() {
            break;
        }
    }
    let rows = Vec::from_iter(rows);
    let place = |row| rows.partition_point(|&it| it < row) as u32;
    let arrow = |(from, to, is_store): Step| {
        let (kind, label) = if is_store {
            (ArrowKind::Store, "store")
        } else {
            (ArrowKind::Plain, "")
        };
        Arrow {
            from: place(from),
            to: place(to),
            kind,
            label: label.to_owned(),
        }
    };
    let title = Some(title(model, root.into())).filter(|title| !title.is_empty());
    Drawing {
        caption: format!(
            "{} of {}",
            if is_forward { "Users" } else { "Inputs" },
            title.unwrap_or(format!("instruction {}", root.0 + 1))
        ),
        nodes: rows
            .iter()
            .map(|&row| super::node(row.into()..usize::from(row) + 1, Vec::new()))
            .collect(),
        arrows: steps.into_iter().map(arrow).collect(),
        is_partial,
    }
}

/// `take` says whether there is room for more.
fn inputs(
    model: &Model,
    frontier: &BTreeSet<InstructionIndex>,
    take: &mut dyn FnMut(Step) -> bool,
) {
    let mut has_variable = false;
    for instruction in frontier.iter().filter_map(|&it| model.instruction(it)) {
        has_variable |= instruction
            .result_id()
            .and_then(|id| model.root_variable(id))
            .is_some_and(|it| it.index() == instruction.index());
        let written = written(model, instruction);
        instruction.for_each_operand(|operand| {
            if let Value::Id(id) = operand.value
                && let Some(from) = model.definition(id)
                && !matches!(from.opcode(), Opcode::Label | Opcode::ExtInstImport)
                && Some(from.index()) != written
            {
                take((from.index(), instruction.index(), false));
            }
        });
    }
    for store in model.module().instructions().take_while(|_| has_variable) {
        if let Some(variable) = written(model, store).filter(|it| frontier.contains(it)) {
            take((store.index(), variable, true));
        }
    }
}

fn users(model: &Model, frontier: &BTreeSet<InstructionIndex>, take: &mut dyn FnMut(Step) -> bool) {
    for instruction in frontier.iter().filter_map(|&it| model.instruction(it)) {
        let from = instruction.index();
        if let Some(variable) = written(model, instruction) {
            take((from, variable, true));
        }
        let users = instruction
            .result_id()
            .into_iter()
            .flat_map(|id| model.uses(id));
        users
            .filter(|&it| !only_describes(it) && written(model, it) != Some(from))
            .all(|it| take((from, it.index(), false)));
    }
}

fn written(model: &Model, store: Instruction<'_>) -> Option<InstructionIndex> {
    model.written_variable(store).map(Instruction::index)
}

fn only_describes(instruction: Instruction<'_>) -> bool {
    use InstructionClass as C;
    matches!(
        instruction.opcode().class(),
        Some(C::Debug | C::Annotation | C::ModeSetting)
    ) || instruction.is_debug_info()
}
