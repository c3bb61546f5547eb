//! Vulkan's rules for ray tracing shaders, which may go on in another subgroup after they start other shaders.

use spvlens_grammar::enumerants::{BuiltIn, ExecutionMode, MemoryAccess};
use spvlens_module::op::decoration;

use crate::prelude::*;
use {BuiltIn as B, ExecutionModel as E};

const STAGES: [E; 5] = [
    E::RayGenerationKHR,
    E::ClosestHitKHR,
    E::MissKHR,
    E::IntersectionKHR,
    E::CallableKHR,
];

/// The built-ins that say where an invocation runs.
#[rustfmt::skip]
const PLACES: [B; 9] = [
    B::SMIDNV, B::WarpIDNV, B::SubgroupSize, B::SubgroupLocalInvocationId,
    B::SubgroupEqMask, B::SubgroupGeMask, B::SubgroupGtMask, B::SubgroupLeMask, B::SubgroupLtMask,
];

pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.is_vulkan() || !cx.model.execution_models().has_any(&STAGES) {
        return;
    }
    let mut reported = Vec::new();
    for instruction in cx.model.functions().flat_map(|it| it.instructions()) {
        if let Some(load) = instruction.as_load() {
            let c = Check::new(cx, instruction);
            c.warn_if_broken(volatile(c, &load, &mut reported));
        } else if instruction.opcode().repacks_invocations() {
            cx.check_apart(instruction, reconvergence);
        }
    }
}

fn reconvergence(c: Check<'_>) -> Checked {
    let reconverging = c.function().and_then(|it| {
        c.entry_point_reaching(it, "maximally reconverging", &|it| {
            it.has_mode(ExecutionMode::MaximallyReconvergesKHR)
        })
    });
    reconverging.map_or(Ok(()), |index| {
        Err(fault!(
            "repacking-reconvergence",
            "{c} may regroup invocations, but the entry point has `MaximallyReconvergesKHR`"
        )
        .related(index, "the entry point")
        .vuid("MaximallyReconvergesKHR-09565"))
    })
}

/// One decoration mends all loads of a variable, so `reported` has the built-ins that were found without it.
fn volatile(c: Check<'_>, load: &op::Load<'_>, reported: &mut Vec<B>) -> Checked {
    let variable = c
        .model
        .root_variable(load.pointer)
        .and_then(|it| Some((it.result_id()?, it.index())));
    let Some(((id, index), decoration::BuiltIn { built_in })) =
        variable.and_then(|it| Some((it, c.model.decoration(it.0)?)))
    else {
        return Ok(());
    };
    let stages: &[E] = match built_in {
        B::RayTmaxKHR => &[E::IntersectionKHR],
        _ if PLACES.contains(&built_in) => &STAGES,
        _ => &[],
    };
    let fault = || {
        fault!(
            "not-volatile",
            "`{built_in}` may change while this shader runs, so it must be `Volatile`"
        )
    };
    if !c.stages().has_any(stages) {
        Ok(())
    } else if c.has(Capability::VulkanMemoryModel) {
        require!(
            load.memory_access
                .is_some_and(|it| it.value.contains(MemoryAccess::Volatile)),
            fault()
                .operand(load.pointer)
                .vuid("VulkanMemoryModel-04679")
                .fix("give the load the operand `Volatile`")
        );
        Ok(())
    } else if c.model.is_decorated(id, Decoration::Volatile) || reported.contains(&built_in) {
        Ok(())
    } else {
        reported.push(built_in);
        Err(fault()
            .at(index)
            .vuid("VulkanMemoryModel-04678")
            .fix(format!("decorate {} with `Volatile`", c.name(id))))
    }
}
