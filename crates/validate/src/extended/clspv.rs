//! `NonSemantic.ClspvReflection`, in which clspv describes the kernels that it has compiled.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::{Entry, OperandName as N};
use spvlens_module::op::clspv_reflection::{Kernel, Op as Reflection};

use super::{expect_literal, revision, sibling, wrong_source};
use crate::operands::operands;
use crate::prelude::*;

/// The number of the last instruction that each revision has, from 1 on.
const LAST_INSTRUCTIONS: [u32; 6] = [24, 25, 33, 35, 40, 41];
/// The first instruction that spirv-val does not look into.
const FIRST_UNCHECKED: u32 = 41;
const STRINGS: [N; 5] = [
    N::Name,
    N::TypeName,
    N::Attributes,
    N::Data,
    N::FormatString,
];

pub(super) fn check(c: Check<'_>, entry: Entry, set: Id) -> Checked {
    c.expect_result(Opcode::TypeVoid.into())?;
    let outcome = instruction(c, entry, set);
    if entry.value() < FIRST_UNCHECKED {
        return outcome;
    }
    c.warn_if_broken(outcome);
    Ok(())
}

fn instruction(c: Check<'_>, entry: Entry, set: Id) -> Checked {
    let kernel = match Reflection::of(c.instruction) {
        Some(Reflection::Kernel(it)) => Some(it),
        _ => None,
    };
    let has_properties = kernel.is_some_and(|it| it.num_arguments.is_some());
    let needed = if has_properties {
        5
    } else {
        LAST_INSTRUCTIONS.partition_point(|&it| it < entry.value()) as u32 + 1
    };
    // A name without a revision is a fault of the import.
    let imported = Some(revision(c, set))
        .filter(|&it| it > 0)
        .unwrap_or(u32::MAX);
    require!(
        needed <= imported,
        fault!("newer-than-import", "{c} with these operands came in revision {needed} of its set; the import is of revision {imported}").operand(set)
    );
    for (id, declared) in operands(c.instruction) {
        let name = declared.name;
        let from_set = |wanted| {
            let is_same_import = c
                .model
                .definition(id)
                .and_then(Instruction::as_ext_inst)
                .is_some_and(|it| it.set == set);
            require!(
                is_same_import && sibling(c, id) == Some(wanted),
                wrong_source(
                    c,
                    id,
                    name,
                    format_args!("from `{wanted}` of the same import")
                )
            );
            Ok(())
        };
        if STRINGS.iter().any(|&it| declared.is(it)) {
            c.expect_definition(id, name, &[Opcode::String])?;
        } else if declared.is(N::Kernel) && kernel.is_some() {
            c.expect_definition(id, name, &[Opcode::Function])?;
        } else if declared.is(N::Kernel) || declared.is(N::Decl) {
            from_set("Kernel")?;
        } else if declared.is(N::ArgInfo) {
            from_set("ArgumentInfo")?;
        } else if !declared.is(N::Variable) {
            expect_literal(c, id, name)?;
        }
    }
    kernel.map_or(Ok(()), |it| is_entry_point(c, it))
}

/// For each function that is an entry point, its names and whether each is of `GLCompute`.
pub(crate) struct Kernels(BTreeMap<Id, (BTreeSet<String>, bool)>);

impl Kernels {
    fn of(cx: &Context<'_>) -> Self {
        let mut all = BTreeMap::new();
        for entry_point in cx.model.entry_points() {
            let (names, is_compute) = all
                .entry(entry_point.function_id)
                .or_insert((BTreeSet::new(), true));
            names.insert(entry_point.name.to_string());
            *is_compute &= entry_point.execution_model == ExecutionModel::GLCompute;
        }
        Self(all)
    }
}

fn is_entry_point(c: Check<'_>, it: Kernel) -> Checked {
    let Some((names, true)) = c
        .kernels
        .get_or_init(|| Kernels::of(c.context))
        .0
        .get(&it.kernel)
    else {
        return Err(fault!(
            "reflected-kernel",
            "{c} describes {}, which must be an entry point, and only a `GLCompute` one",
            c.name(it.kernel)
        )
        .operand(it.kernel));
    };
    let Some(name) = c.model.definition(it.name).and_then(Instruction::as_string) else {
        return Ok(());
    };
    require!(
        names.contains(&name.string.to_string()),
        fault!(
            "reflected-kernel",
            "{c} gives {} the name `{}`, but no entry point has that name for it",
            c.name(it.kernel),
            name.string
        )
        .operand(it.name)
    );
    Ok(())
}
