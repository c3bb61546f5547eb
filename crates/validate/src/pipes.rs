//! OpenCL's pipes, and the kernels that a device enqueues.

use spvlens_grammar::enumerants::AccessQualifier as A;

use crate::prelude::*;

const RESERVATION: Opcode = Opcode::TypeReserveId;
const EVENT: Opcode = Opcode::TypeDeviceEvent;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::ReadPipe(it) | Op::WritePipe(it) => {
            expect!(c, it, result: INT32, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)?;
            packet(c, it.pointer)
        }
        Op::ReservedReadPipe(it) | Op::ReservedWritePipe(it) => {
            expect!(c, it, result: INT32, reserve_id: RESERVATION, index: INT32, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)?;
            packet(c, it.pointer)
        }
        Op::ReserveReadPipePackets(it) | Op::ReserveWritePipePackets(it) => {
            expect!(c, it, result: RESERVATION, num_packets: INT32, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)
        }
        Op::GroupReserveReadPipePackets(it) | Op::GroupReserveWritePipePackets(it) => {
            expect!(c, it, result: RESERVATION, num_packets: INT32, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)
        }
        Op::CommitReadPipe(it) | Op::CommitWritePipe(it) => {
            expect!(c, it, reserve_id: RESERVATION, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)
        }
        Op::GroupCommitReadPipe(it) | Op::GroupCommitWritePipe(it) => {
            expect!(c, it, reserve_id: RESERVATION, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)
        }
        Op::GetNumPipePackets(it) | Op::GetMaxPipePackets(it) => {
            expect!(c, it, result: INT32, packet_size: INT32, packet_alignment: INT32);
            pipe(c, it.pipe)
        }
        Op::IsValidReserveId(it) => {
            expect!(c, it, result: BOOL, reserve_id: RESERVATION);
            Ok(())
        }
        Op::ConstantPipeStorage(_) => c.expect_result(Opcode::TypePipeStorage.into()),
        Op::CreatePipeFromPipeStorage(_) => c.expect_result(Opcode::TypePipe.into()),
        _ => {
            c.warn_if_broken(enqueue(c, op));
            Ok(())
        }
    }
}

fn pipe(c: Check<'_>, id: Id) -> Checked {
    use Opcode as O;
    let allowed: &[A] = match c.opcode {
        O::GetNumPipePackets | O::GetMaxPipePackets => &[A::ReadOnly, A::WriteOnly],
        O::ReadPipe
        | O::ReservedReadPipe
        | O::ReserveReadPipePackets
        | O::CommitReadPipe
        | O::GroupReserveReadPipePackets
        | O::GroupCommitReadPipe => &[A::ReadOnly],
        _ => &[A::WriteOnly],
    };
    let Op::TypePipe(ty) = c.type_of(id).op() else {
        return Err(c.wrong_operand(id, "pipe", "a pipe"));
    };
    require!(
        allowed.contains(&ty.qualifier),
        fault!(
            "pipe-access",
            "{} is `{}`; it must be {}",
            c.operand_name(id, "pipe"),
            ty.qualifier,
            any_of(allowed)
        )
        .operand(id)
    );
    Ok(())
}

fn packet(c: Check<'_>, pointer: Id) -> Checked {
    c.expect_operand(pointer, "pointer", Opcode::TypePointer.into())?;
    c.expect_pointer(pointer, "pointer", &[StorageClass::Generic])
        .map(drop)
}

/// spirv-val checks none of these.
fn enqueue(c: Check<'_>, op: &Op<'_>) -> Checked {
    let kernel = |invoke, param| {
        c.expect_definition(invoke, "invoke", &[Opcode::Function])?;
        c.expect_pointer(param, "param", &[]).map(drop)
    };
    match op {
        Op::EnqueueMarker(it) => {
            expect!(c, it, result: INT32, queue: Opcode::TypeQueue, num_events: INT32)
        }
        Op::EnqueueKernel(it) => {
            expect!(c, it, result: INT32, queue: Opcode::TypeQueue, flags: INT, num_events: INT32, param_size: INT32, param_align: INT32);
            kernel(it.invoke, it.param)?;
        }
        Op::GetKernelNDrangeSubGroupCount(it) | Op::GetKernelNDrangeMaxSubGroupSize(it) => {
            expect!(c, it, result: INT32, param_size: INT32, param_align: INT32);
            kernel(it.invoke, it.param)?;
        }
        Op::GetKernelWorkGroupSize(it)
        | Op::GetKernelPreferredWorkGroupSizeMultiple(it)
        | Op::GetKernelMaxNumSubgroups(it) => {
            expect!(c, it, result: INT32, param_size: INT32, param_align: INT32);
            kernel(it.invoke, it.param)?;
        }
        Op::GetKernelLocalSizeForSubgroupCount(it) => {
            expect!(c, it, result: INT32, subgroup_count: INT32, param_size: INT32, param_align: INT32);
            kernel(it.invoke, it.param)?;
        }
        Op::RetainEvent(it) | Op::ReleaseEvent(it) => expect!(c, it, event: EVENT),
        Op::CreateUserEvent(it) => expect!(c, it, result: EVENT),
        Op::IsValidEvent(it) => expect!(c, it, result: BOOL, event: EVENT),
        Op::SetUserEventStatus(it) => expect!(c, it, event: EVENT, status: INT32),
        Op::CaptureEventProfilingInfo(it) => expect!(c, it, event: EVENT, profiling_info: INT),
        Op::GetDefaultQueue(it) => expect!(c, it, result: Opcode::TypeQueue),
        Op::BuildNDRange(it) => {
            let sizes = c
                .type_of(it.global_work_size)
                .as_type_of("the global work size");
            expect!(c, it, result: Opcode::TypeStruct, local_work_size: sizes, global_work_offset: sizes);
        }
        _ => {}
    }
    Ok(())
}
