//! Atomic instructions and barriers.

use spvlens_grammar::enumerants::ExecutionModel as E;

use crate::prelude::*;
use StorageClass as S;

const CLASSES: &[S] = &[
    S::Uniform,
    S::StorageBuffer,
    S::Workgroup,
    S::CrossWorkgroup,
    S::Generic,
    S::AtomicCounter,
    S::Image,
    S::Function,
    S::PhysicalStorageBuffer,
    S::TaskPayloadWorkgroupEXT,
];
const VULKAN_CLASSES: &[S] = &[
    S::Uniform,
    S::StorageBuffer,
    S::Workgroup,
    S::Image,
    S::PhysicalStorageBuffer,
    S::TaskPayloadWorkgroupEXT,
];
const OPENCL_CLASSES: &[S] = &[S::Function, S::Workgroup, S::CrossWorkgroup, S::Generic];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let same = c.same_as_result();
    match op {
        Op::AtomicLoad(it) => {
            expect!(c, it, result: NUMBER);
            access(c, it.pointer, c.result, it.memory, it.semantics)?;
        }
        Op::AtomicIIncrement(it) | Op::AtomicIDecrement(it) => {
            expect!(c, it, result: INT);
            access(c, it.pointer, c.result, it.memory, it.semantics)?;
        }
        Op::AtomicStore(it) => {
            expect!(c, it, value: NUMBER);
            access(c, it.pointer, c.type_of(it.value), it.memory, it.semantics)?;
        }
        Op::AtomicExchange(it) => update(c, it, NUMBER)?,
        Op::AtomicFAddEXT(it) | Op::AtomicFMinEXT(it) | Op::AtomicFMaxEXT(it) => {
            update(c, it, FLOAT)?
        }
        Op::AtomicIAdd(it)
        | Op::AtomicISub(it)
        | Op::AtomicSMin(it)
        | Op::AtomicUMin(it)
        | Op::AtomicSMax(it)
        | Op::AtomicUMax(it)
        | Op::AtomicAnd(it)
        | Op::AtomicOr(it)
        | Op::AtomicXor(it) => update(c, it, INT)?,
        Op::AtomicCompareExchange(it) | Op::AtomicCompareExchangeWeak(it) => {
            expect!(c, it, result: INT);
            access(c, it.pointer, c.result, it.memory, it.equal)?;
            c.semantics(it.unequal, it.memory)?;
            c.unequal_semantics(it.equal, it.unequal)?;
            expect!(c, it, value: same, comparator: same);
        }
        Op::AtomicFlagTestAndSet(it) => {
            expect!(c, it, result: BOOL);
            access(c, it.pointer, flag(c, it.pointer)?, it.memory, it.semantics)?;
        }
        Op::AtomicFlagClear(it) => {
            access(c, it.pointer, flag(c, it.pointer)?, it.memory, it.semantics)?
        }
        Op::ControlBarrier(it)
        | Op::ControlBarrierArriveEXT(it)
        | Op::ControlBarrierWaitEXT(it) => {
            c.execution_scope(it.execution)?;
            ordering(c, it.memory, it.semantics)?;
            if c.opcode == Opcode::ControlBarrier && !c.is_at_least(3) {
                c.only_in_for(
                    &"before SPIR-V 1.3 `OpControlBarrier`",
                    &[
                        E::TessellationControl,
                        E::GLCompute,
                        E::Kernel,
                        E::TaskNV,
                        E::MeshNV,
                    ],
                    "",
                )?;
            } else if c.opcode != Opcode::ControlBarrier {
                c.only_in(&[E::GLCompute, E::Kernel], "SplitBarrierEXT-13552")?;
            }
        }
        Op::MemoryBarrier(it) => ordering(c, it.memory, it.semantics)?,
        Op::NamedBarrierInitialize(it) => {
            expect!(c, it, result: Opcode::TypeNamedBarrier, subgroup_count: INT32)
        }
        Op::MemoryNamedBarrier(it) => {
            expect!(c, it, named_barrier: Opcode::TypeNamedBarrier);
            ordering(c, it.memory, it.semantics)?;
        }
        _ => {}
    }
    Ok(())
}

fn update(c: Check<'_>, it: &op::AtomicExchange, scalar: Numeric) -> Checked {
    let is_half_vector = c.result.is(FLOAT.bits(16).vector())
        && matches!(c.result.count(), Some(2 | 4))
        && c.result.scalar().is(scalar);
    if !is_half_vector {
        expect!(c, it, result: scalar);
    }
    access(c, it.pointer, c.result, it.memory, it.semantics)?;
    expect!(c, it, value: c.same_as_result());
    Ok(())
}

fn flag(c: Check<'_>, pointer: Id) -> Checked<Ty<'_>> {
    c.type_of(pointer)
        .pointee()
        .filter(|it| it.is(INT32))
        .ok_or_else(|| c.wrong_operand(pointer, "pointer", "a pointer to a 32-bit integer"))
}

fn access(c: Check<'_>, pointer: Id, value: Ty<'_>, scope: Id, semantics: Id) -> Checked {
    let within = |classes| c.expect_pointer(pointer, "pointer", classes);
    let ty = within(CLASSES)?;
    if c.has(Capability::Shader) {
        if c.is_vulkan() {
            within(VULKAN_CLASSES).map_err(|it| it.vuid("None-04686"))?;
        }
        require!(
            ty.storage_class() != Some(S::Function),
            fault!(
                "atomic-on-local",
                "{c} works on `Function` memory, which a shader cannot share"
            )
            .operand(pointer)
            .section("ShaderValidation")
        );
    }
    if c.is_opencl() {
        let has_generic = c.options.environment.api_version.major >= 2;
        within(&OPENCL_CLASSES[..OPENCL_CLASSES.len() - usize::from(!has_generic)])?;
    }
    ordering(c, scope, semantics)?;
    require!(
        ty.pointee().is_none_or(|it| it == value),
        c.wrong_operand(pointer, "pointer", format_args!("a pointer to {value}"))
    );
    Ok(())
}

fn ordering(c: Check<'_>, scope: Id, semantics: Id) -> Checked {
    c.memory_scope(scope)?;
    c.semantics(semantics, scope)
}
