//! Loads, stores and copies, and their memory operands.

use spvlens_grammar::enumerants::MemoryAccess as M;
use spvlens_module::Parameterized;
use spvlens_module::op::{decoration, memory_access};

use crate::prelude::*;
use {Opcode as O, StorageClass as S};

/// What invocations can share.
const SHARED_CLASSES: &[S] = &[
    S::Uniform,
    S::Workgroup,
    S::CrossWorkgroup,
    S::Generic,
    S::Image,
    S::StorageBuffer,
    S::PhysicalStorageBuffer,
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Read,
    Write,
    Both,
}

type Access<'m> = Option<Parameterized<'m, M>>;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::Load(it) => load(c, it.pointer, it.memory_access)?,
        Op::Store(it) => store(c, it.pointer, it.object, it.memory_access)?,
        Op::PredicatedLoadINTEL(it) => {
            expect!(c, it, result: NUMBER.or_vector(), predicate: BOOL, default_value: c.same_as_result());
            not_volatile(c, it.memory_access)?;
            load(c, it.pointer, it.memory_access)?;
        }
        Op::PredicatedStoreINTEL(it) => {
            expect!(c, it, object: NUMBER.or_vector(), predicate: BOOL);
            not_volatile(c, it.memory_access)?;
            store(c, it.pointer, it.object, it.memory_access)?;
        }
        Op::CopyMemory(it) => {
            let [target, source] = [
                c.expect_pointer(it.target, "target", &[])?,
                c.expect_pointer(it.source, "source", &[])?,
            ]
            .map(Ty::pointee);
            let copied = target.or(source).filter(|it| it.opcode != O::TypeVoid);
            let copied = copied.ok_or_else(|| {
                fault!(
                    "copy-without-type",
                    "neither pointer of {c} says what it points to"
                )
                .fix("use `OpCopyMemorySized`")
            })?;
            require!(
                source.is_none_or(|it| it == copied),
                c.wrong_operand(
                    it.source,
                    "source",
                    format_args!("a pointer to {copied}, like the target")
                )
            );
            copy_operands(
                c,
                it.target,
                it.source,
                it.memory_access,
                it.memory_access_2,
            )?;
        }
        Op::CopyMemorySized(it) => {
            let pointers = [
                c.expect_pointer(it.target, "target", &[])?,
                c.expect_pointer(it.source, "source", &[])?,
            ];
            copy_size(c, it.size, pointers)?;
            copy_operands(
                c,
                it.target,
                it.source,
                it.memory_access,
                it.memory_access_2,
            )?;
        }
        Op::LifetimeStart(it) | Op::LifetimeStop(it) => {
            expect!(c, it, pointer: O::TypePointer);
            let pointee = c
                .expect_pointer(it.pointer, "pointer", &[S::Function])?
                .pointee();
            if it.size != 0 {
                c.needs(Capability::Addresses, "gives a size")?;
                require!(
                    pointee.is_none_or(|it| it.is(O::TypeVoid) || it.is(INT.bits(8))),
                    c.wrong_operand(
                        it.pointer,
                        "pointer",
                        "a pointer to `void` or to bytes, since there is a size"
                    )
                );
            }
        }
        _ => {}
    }
    Ok(())
}

fn not_volatile(c: Check<'_>, access: Access<'_>) -> Checked {
    require!(
        !access.is_some_and(|it| it.value.contains(M::Volatile)),
        wrong_operands(c, "cannot be `Volatile`")
    );
    Ok(())
}

fn load(c: Check<'_>, pointer: Id, access: Access<'_>) -> Checked {
    if let Some(pointee) = c.expect_pointer(pointer, "pointer", &[])?.pointee() {
        c.expect_result(pointee.as_type_of("what the pointer points to"))?;
    }
    super::logical_pointers::check_origin(c, pointer)?;
    require!(
        !c.result.contains(Contents::RUNTIME_ARRAY) || c.options.before_hlsl_legalization,
        fault!(
            "runtime-array-value",
            "{c} reads all of {}, whose length is not known",
            c.result
        )
        .fix("load its parts through `OpAccessChain`")
    );
    memory_operands(c, access, &[pointer], Direction::Read)
}

fn store(c: Check<'_>, pointer: Id, object: Id, access: Access<'_>) -> Checked {
    let (target, value) = (
        c.expect_pointer(pointer, "pointer", &[])?,
        c.type_of(object),
    );
    super::logical_pointers::check_origin(c, pointer)?;
    let read_only = |what: &dyn std::fmt::Display| {
        fault!(
            "read-only",
            "{c} writes to {}, which is in {what} and can only be read",
            c.name(pointer)
        )
        .operand(pointer)
    };
    match target.storage_class() {
        Some(
            class @ (S::UniformConstant | S::Input | S::PushConstant | S::ShaderRecordBufferKHR),
        ) => return Err(read_only(&format_args!("`{class}`"))),
        Some(S::HitAttributeKHR) => {
            let stage = c.stages().iter().find(|it| {
                matches!(
                    *it,
                    ExecutionModel::AnyHitKHR | ExecutionModel::ClosestHitKHR
                )
            });
            stage.map_or(Ok(()), |stage| {
                Err(c
                    .in_stage(
                        stage,
                        read_only(&format_args!("the `HitAttributeKHR` of a `{stage}` shader")),
                    )
                    .vuid("HitAttributeKHR-04703"))
            })?;
        }
        Some(S::Uniform) if c.is_vulkan() => {
            let block = c
                .model
                .root_variable(pointer)
                .and_then(|it| c.model.variable(it)?.data_type)
                .map(|it| it.element().id());
            require!(
                !block.is_some_and(|it| c.model.is_decorated(it, Decoration::Block)),
                read_only(&"a uniform buffer").vuid("Uniform-06925")
            );
        }
        _ => {}
    }
    require!(
        value.opcode != O::TypeVoid,
        c.wrong_operand(object, "object", "a value")
    );
    if let Some(pointee) = target.pointee().filter(|&it| it != value) {
        require!(
            c.options.relax_struct_store && has_same_layout(c, pointee, value),
            c.wrong_operand(
                object,
                "object",
                pointee.as_type_of("what the pointer points to")
            )
        );
    }
    memory_operands(c, access, &[pointer], Direction::Write)?;
    require!(
        !c.is_vulkan()
            || !value.contains(Contents::TEXTURE | Contents::ACCELERATION_STRUCTURE)
            || c.options.before_hlsl_legalization,
        fault!(
            "opaque-store",
            "{c} stores {value}, which is opaque; Vulkan does not allow storing an opaque type"
        )
        .operand(object)
        .vuid("OpTypeImage-06924")
    );
    Ok(())
}

fn has_same_layout(c: Check<'_>, a: Ty<'_>, b: Ty<'_>) -> bool {
    let offset = |ty: Ty<'_>, index| {
        c.model
            .decoration::<decoration::Offset>((ty.id(), index))
            .map(|it| it.byte_offset)
    };
    a.matches_by(b, |a, b| {
        let has_same_offsets = || {
            (0..a.member_count() as u32).all(|index| {
                offset(a, index)
                    .zip(offset(b, index))
                    .is_none_or(|(a, b)| a == b)
            })
        };
        a.opcode == O::TypeStruct && has_same_offsets()
    })
}

fn copy_size(c: Check<'_>, size: Id, pointers: [Ty<'_>; 2]) -> Checked {
    use Capability as C;
    c.expect_operand(size, "size", INT.into())?;
    let Some(bytes) = c.integer(size) else {
        return Ok(());
    };
    require!(
        bytes > 0,
        fault!(
            "copy-size",
            "{c} copies {bytes} bytes; it must copy at least 1"
        )
        .operand(size)
    );
    let unit = |pointer: Ty<'_>| {
        let (byte, half) = match pointer.storage_class() {
            Some(S::StorageBuffer | S::PhysicalStorageBuffer) => (
                c.has(C::StorageBuffer8BitAccess),
                c.has(C::StorageBuffer16BitAccess),
            ),
            Some(S::Uniform) => (
                c.has(C::UniformAndStorageBuffer8BitAccess),
                c.has(C::UniformAndStorageBuffer16BitAccess),
            ),
            Some(S::PushConstant) => (
                c.has(C::StoragePushConstant8),
                c.has(C::StoragePushConstant16),
            ),
            Some(S::Workgroup) => (
                c.has(C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
                c.has(C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
            ),
            Some(S::Input | S::Output) => (false, c.has(C::StorageInputOutput16)),
            _ => (false, false),
        };
        if byte {
            1
        } else if half {
            2
        } else {
            4
        }
    };
    let unit = unit(pointers[0]).max(unit(pointers[1]));
    require!(
        !c.has(C::Shader) || bytes % unit == 0 || bytes > u32::MAX.into(),
        fault!(
            "copy-size",
            "the size in {c} is {bytes}; the capabilities allow only byte counts that are multiples of {unit} in this memory"
        )
        .operand(size)
        .vuid("RuntimeSpirv-Size-11165")
    );
    Ok(())
}

fn copy_operands(
    c: Check<'_>,
    target: Id,
    source: Id,
    first: Access<'_>,
    second: Access<'_>,
) -> Checked {
    if second.is_none() {
        return memory_operands(c, first, &[target, source], Direction::Both);
    }
    memory_operands(c, first, &[target], Direction::Write)?;
    memory_operands(c, second, &[source], Direction::Read)
}

fn wrong_operands(c: Check<'_>, rest: &str) -> Fault {
    fault!("memory-operands", "the memory operands of {c} {rest}").section("Memory_Operands")
}

#[inline]
pub(crate) fn memory_operands(
    c: Check<'_>,
    access: Access<'_>,
    pointers: &[Id],
    direction: Direction,
) -> Checked {
    if access.is_none() && !c.has(Capability::PhysicalStorageBufferAddresses) {
        return Ok(());
    }
    let is_address = |&id: &Id| c.type_of(id).storage_class() == Some(S::PhysicalStorageBuffer);
    let alignment = access
        .and_then(Parameterized::get::<memory_access::Aligned>)
        .map(|it| it.literal_integer);
    require!(
        alignment.is_none_or(u32::is_power_of_two),
        fault!(
            "alignment",
            "{c} is aligned to {}, which is not a power of 2",
            alignment.unwrap_or(0)
        )
    );
    for &id in pointers.iter().filter(|it| is_address(it)) {
        let least = c.type_of(id).pointee().unwrap_or(c.result).widest_scalar;
        let fix = || format!("give it the memory operand `Aligned {}`", least.max(1));
        let found = alignment.ok_or_else(|| {
            fault!(
                "alignment",
                "{c} accesses memory through a physical address, but does not specify its alignment"
            )
            .operand(id)
            .vuid("PhysicalStorageBuffer64-04708")
            .fix(fix())
        })?;
        require!(
            found >= least,
            fault!(
                "alignment",
                "{c} is aligned to {found}, but its widest scalar has {least} bytes"
            )
            .operand(id)
            .vuid("PhysicalStorageBuffer64-06314")
            .fix(fix())
        );
    }
    let Some(access) = access else { return Ok(()) };
    let available = access
        .get::<memory_access::MakePointerAvailable>()
        .map(|it| it.id_scope);
    let visible = access
        .get::<memory_access::MakePointerVisible>()
        .map(|it| it.id_scope);
    require!(
        available.is_none() || direction != Direction::Read,
        wrong_operands(
            c,
            "make a read available; only a write can be made available"
        )
    );
    require!(
        visible.is_none() || direction != Direction::Write,
        wrong_operands(c, "make a write visible; only a read can be made visible")
    );
    let is_shared = access.value.contains(M::NonPrivatePointer);
    for scope in available.into_iter().chain(visible) {
        require!(
            is_shared,
            wrong_operands(
                c,
                "make a pointer available or visible, but keep it private"
            )
            .fix("add `NonPrivatePointer`")
        );
        c.memory_scope(scope)?;
    }
    pointers
        .iter()
        .filter(|_| is_shared)
        .try_for_each(|&id| c.expect_pointer(id, "", SHARED_CLASSES).map(drop))
}
