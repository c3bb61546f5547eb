//! What a value is made from, and what is made from it.
//!
//! Unoptimised code passes most values through variables, so a store counts as an input of its
//! variable. Types of results, labels, imports, names, decorations and debug information are left out.

use std::collections::BTreeSet;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Value};
use spvlens_protocol::inspect::{Arrow, ArrowKind, DrawGraph, Drawing, GraphKind, MAX_GRAPH_DEPTH};
use spvlens_protocol::record;

use crate::Analysis;
use crate::constants::is_debug_info;
use crate::limits::{MAX_ARROWS, MAX_CHAIN_LENGTH, MAX_NODES};

/// The row that a value comes from, the row that it goes to, and whether it goes by a store.
type Step = (usize, usize, bool);

pub(super) fn draw(analysis: &Analysis, root: usize, request: &DrawGraph) -> Drawing {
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
        };
        if is_forward {
            users(analysis, &frontier, &mut take);
        } else {
            inputs(analysis, &frontier, &mut take);
        }
        frontier = reached;
        if is_partial || frontier.is_empty() {
            break;
        }
    }

    let rows = Vec::from_iter(rows);
    let place = |row| rows.partition_point(|&it| it < row) as u32;
    let arrow = |(from, to, is_store): Step| match is_store {
        true => record!(Arrow {
            from: place(from),
            to: place(to),
            kind: ArrowKind::Store,
            label: "store".to_owned()
        }),
        false => record!(Arrow {
            from: place(from),
            to: place(to)
        }),
    };
    let title = Some(analysis.title(root)).filter(|title| !title.is_empty());
    record!(Drawing {
        caption: format!(
            "{} of {}",
            if is_forward { "Users" } else { "Inputs" },
            title.unwrap_or(format!("instruction {}", root + 1))
        ),
        nodes: rows
            .iter()
            .map(|&row| super::node(&(row..row + 1), Vec::new()))
            .collect(),
        arrows: steps.into_iter().map(arrow).collect(),
        is_partial,
    })
}

fn inputs(analysis: &Analysis, frontier: &BTreeSet<usize>, take: &mut dyn FnMut(Step)) {
    let module = &analysis.module;
    let mut has_variable = false;
    for (row, instruction) in frontier
        .iter()
        .filter_map(|&row| Some((row, module.instruction(row)?)))
    {
        has_variable |= is_variable(instruction);
        let written = written_variable(analysis, instruction);
        instruction.for_each_operand(|operand| {
            let Value::Id(id) = operand.value else { return };
            let is_value = |&from: &usize| {
                let opcode = module.instruction(from).map(Instruction::opcode);
                !matches!(opcode, Some(Opcode::Label | Opcode::ExtInstImport))
                    && Some(from) != written
            };
            if let Some(from) = module.definition_index(id).filter(is_value) {
                take((from, row, false));
            }
        });
    }
    for (row, instruction) in module
        .instructions()
        .enumerate()
        .take_while(|_| has_variable)
    {
        if let Some(variable) =
            written_variable(analysis, instruction).filter(|it| frontier.contains(it))
        {
            take((row, variable, true));
        }
    }
}

fn users(analysis: &Analysis, frontier: &BTreeSet<usize>, take: &mut dyn FnMut(Step)) {
    let module = &analysis.module;
    let mut ids = Vec::new();
    for (row, instruction) in frontier
        .iter()
        .filter_map(|&row| Some((row, module.instruction(row)?)))
    {
        ids.extend(instruction.result_id().map(|id| (id.0, row)));
        if let Some(variable) = written_variable(analysis, instruction) {
            take((row, variable, true));
        }
    }
    ids.sort_unstable();
    let row_of = |id: u32| {
        ids.binary_search_by_key(&id, |it| it.0)
            .ok()
            .map(|index| ids[index].1)
    };
    for (row, instruction) in module.instructions().enumerate() {
        // Few instructions have any of the numbers at all, so few are decoded.
        if !instruction.words()[1..]
            .iter()
            .any(|&word| row_of(word).is_some())
            || only_describes(instruction)
        {
            continue;
        }
        let written = written_variable(analysis, instruction);
        instruction.for_each_operand(|operand| {
            if let Value::Id(id) | Value::ResultType(id) = operand.value
                && let Some(from) = row_of(id.0).filter(|&from| Some(from) != written)
            {
                take((from, row, false));
            }
        });
    }
}

fn only_describes(instruction: Instruction<'_>) -> bool {
    let class = instruction
        .opcode()
        .entry()
        .and_then(|entry| Some(entry.class()?.name()));
    matches!(class, Some("Debug" | "Annotation" | "Mode-Setting"))
        || instruction.extended().is_some_and(is_debug_info)
}

fn is_variable(instruction: Instruction<'_>) -> bool {
    matches!(
        instruction.opcode(),
        Opcode::Variable | Opcode::UntypedVariableKHR | Opcode::FunctionParameter
    )
}

/// The row of the variable or parameter that a store writes, or writes a part of.
fn written_variable(analysis: &Analysis, store: Instruction<'_>) -> Option<usize> {
    let is_store = matches!(
        store.opcode(),
        Opcode::Store | Opcode::CopyMemory | Opcode::CopyMemorySized
    );
    let mut pointer = Id(store.word(1).filter(|_| is_store)?);
    for _ in 0..MAX_CHAIN_LENGTH {
        let definition = analysis.module.definition(pointer)?;
        pointer = Id(match definition.opcode() {
            Opcode::AccessChain
            | Opcode::InBoundsAccessChain
            | Opcode::PtrAccessChain
            | Opcode::InBoundsPtrAccessChain
            | Opcode::CopyObject => definition.word(3)?,
            Opcode::UntypedAccessChainKHR | Opcode::UntypedInBoundsAccessChainKHR => {
                definition.word(4)?
            }
            _ => {
                return analysis
                    .module
                    .definition_index(pointer)
                    .filter(|_| is_variable(definition));
            }
        });
    }
    None
}
