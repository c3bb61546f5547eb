//! The function of an entry point, and the functions that it calls.

use std::collections::BTreeMap;

use spvlens_grammar::enumerants::{ExecutionMode, FPFastMathMode};
use spvlens_model::{EntryPoint, Function};
use spvlens_module::op::decoration;

use crate::prelude::*;
use ExecutionModel as E;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let Op::EntryPoint(it) = op else {
        return Ok(());
    };
    let head = c.expect_definition(it.entry_point, "entry_point", &[Opcode::Function])?;
    let Some(Op::TypeFunction(ty)) = head.as_function().map(|it| c.ty(it.function_type).op())
    else {
        return Ok(());
    };
    let wrong = |rest: String| {
        fault!(
            "entry-point-type",
            "the entry point {} {rest}",
            c.name(it.entry_point)
        )
        .related(head.index(), "the function")
        .vuid("None-04633")
    };
    let result = c.type_of(it.entry_point);
    require!(
        result.is(Opcode::TypeVoid),
        wrong(format!("returns {result}; it must return `void`"))
    );
    let has_payloads = c.has(Capability::ShaderEnqueueAMDX);
    require!(
        it.execution_model == E::Kernel || has_payloads || ty.parameter_types.is_empty(),
        wrong("has parameters; only a kernel may".into())
    );
    require!(
        !c.is_vulkan() || !c.has(Capability::TileShadingQCOM) || matches!(it.execution_model, E::Fragment | E::GLCompute),
        fault!("tile-shading-stage", "`TileShadingQCOM` is declared in a module with a `{}` entry point; it is for `Fragment` and `GLCompute`", it.execution_model).vuid("TileShadingQCOM-10686")
    );
    Ok(())
}

pub(crate) fn check_module(cx: &Context<'_>) {
    let mut callers = vec![None; cx.model.functions().len()];
    cx.model.functions().for_each(|caller| {
        caller
            .callees()
            .for_each(|(callee, _)| callers[callee.ordinal()] = Some(caller))
    });
    let recursive = if cx.is_vulkan() {
        reach_cycles(cx)
    } else {
        Vec::new()
    };
    let mut names = BTreeMap::new();
    for entry_point in cx.model.entry_points() {
        let first = *names
            .entry((entry_point.execution_model, entry_point.name.to_string()))
            .or_insert(entry_point.index);
        if first != entry_point.index {
            let fault = fault!(
                "duplicate-entry-point",
                "two `{}` entry points are named \"{}\"",
                entry_point.execution_model,
                entry_point.name
            );
            cx.report_apart(
                cx.model.instruction(entry_point.index),
                fault.related(first, "the first"),
            );
        }
        let Some((function, head)) = entry_point
            .function()
            .and_then(|it| Some((it, it.instructions().next()?)))
        else {
            continue;
        };
        cx.check(head, |c| {
            let about = |fault: Fault| fault.related(entry_point.index, "the entry point").section("UniversalValidationRules");
            if let Some(call) = callers[function.ordinal()].and_then(|it| call_of(it, entry_point)) {
                return Err(about(fault!("entry-point-called", "{} is an entry point, so no function may call it", c.name(entry_point.function_id))).related(call.index(), "the call"));
            }
            let is_linked = c.model.is_decorated(entry_point.function_id, Decoration::LinkageAttributes);
            require!(!is_linked, about(fault!("linkage", "{} is an entry point, so it cannot have `LinkageAttributes`", c.name(entry_point.function_id))));
            require!(
                recursive.get(function.ordinal()) != Some(&true),
                about(fault!("recursion", "the entry point {} reaches a function that is recursive, directly or indirectly", c.name(entry_point.function_id))).vuid("None-04634")
            );
            Ok(())
        });
    }
    default_fast_math(cx);
}

fn call_of<'m>(caller: Function<'m>, entry_point: EntryPoint<'_>) -> Option<Instruction<'m>> {
    caller.instructions().find(|it| {
        it.as_function_call()
            .is_some_and(|it| it.function == entry_point.function_id)
    })
}

/// For each function, whether it reaches a cycle of calls: what is left once those that call no other are removed in turn.
fn reach_cycles(cx: &Context<'_>) -> Vec<bool> {
    let mut remaining = Vec::from_iter(cx.model.functions().map(|it| it.callees().count()));
    let mut calls = Vec::from_iter(cx.model.functions().flat_map(|caller| {
        caller
            .callees()
            .map(move |it| (it.0.ordinal(), caller.ordinal()))
    }));
    calls.sort_unstable();
    let mut leaves = Vec::from_iter((0..remaining.len()).filter(|&it| remaining[it] == 0));
    while let Some(leaf) = leaves.pop() {
        for &(_, caller) in calls[calls.partition_point(|it| it.0 < leaf)..]
            .iter()
            .take_while(|it| it.0 == leaf)
        {
            remaining[caller] -= 1;
            leaves.extend(Some(caller).filter(|&it| remaining[it] == 0));
        }
    }
    remaining.into_iter().map(|it| it > 0).collect()
}

/// `FPFastMathDefault` replaces the older ways to say how exact an instruction is.
fn default_fast_math(cx: &Context<'_>) {
    let mode = ExecutionMode::FPFastMathDefault;
    if !cx.model.entry_points().any(|it| it.has_mode(mode)) {
        return;
    }
    for function in cx.model.functions() {
        let Some(entry_point) =
            cx.entry_point_reaching(function, mode.name(), &|it| it.has_mode(mode))
        else {
            continue;
        };
        for instruction in function.instructions() {
            let mut ids = Vec::from_iter(instruction.result_id());
            instruction
                .for_each_used_id(|id| ids.extend(Some(id).filter(|&it| cx.is_spec_constant(it))));
            for id in ids {
                let is_fast = cx
                    .model
                    .decoration::<decoration::FPFastMathMode>(id)
                    .is_some_and(|it| it.fast_math_mode.contains(FPFastMathMode::Fast));
                if is_fast || cx.model.is_decorated(id, Decoration::NoContraction) {
                    let fault = fault!(
                        "fast-math",
                        "the entry point has `{mode}`, so {} cannot be `{}`",
                        cx.name(id),
                        if is_fast { "Fast" } else { "NoContraction" }
                    );
                    cx.report_apart(
                        Some(instruction),
                        fault.related(entry_point, "the entry point"),
                    );
                }
            }
        }
    }
}
