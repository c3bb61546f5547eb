//! Instructions that the invocations of a workgroup or a subgroup carry out together.

use spvlens_grammar::enumerants::{AddressingModel, GroupOperation, Scope};

use crate::prelude::*;

const BALLOT: Numeric = UINT.components(4);

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    non_uniform(c, op)?;
    match op {
        Op::GroupAll(it) | Op::GroupAny(it) => expect!(c, it, result: BOOL, predicate: BOOL),
        Op::GroupBroadcast(it) => {
            expect!(c, it, result: SCALAR.or_vector(), value: c.same_as_result());
            c.warn_if_broken(c.expect_operand(it.local_id, "local_id", INT.or_vector().into()));
        }
        Op::GroupIAdd(it)
        | Op::GroupUMin(it)
        | Op::GroupSMin(it)
        | Op::GroupUMax(it)
        | Op::GroupSMax(it) => uniform_arithmetic(c, it, INT)?,
        Op::GroupFAdd(it) | Op::GroupFMin(it) | Op::GroupFMax(it) => {
            uniform_arithmetic(c, it, FLOAT)?
        }
        Op::GroupAsyncCopy(it) => async_copy(c, it)?,
        Op::GroupWaitEvents(it) => {
            expect!(c, it, num_events: INT32);
            let events = c
                .expect_pointer(it.events_list, "events_list", &[])?
                .pointee();
            require!(
                events.is_some_and(|it| it.is(Opcode::TypeEvent)),
                c.wrong_operand(it.events_list, "events_list", "a pointer to events")
            );
        }
        _ => c.warn_if_broken(only_specified(c, op)),
    }
    Ok(())
}

/// The instructions that spirv-val does not look into.
fn only_specified(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::GroupIMulKHR(it)
        | Op::GroupBitwiseAndKHR(it)
        | Op::GroupBitwiseOrKHR(it)
        | Op::GroupBitwiseXorKHR(it) => uniform_arithmetic(c, it, INT)?,
        Op::GroupIAddNonUniformAMD(it)
        | Op::GroupUMinNonUniformAMD(it)
        | Op::GroupSMinNonUniformAMD(it)
        | Op::GroupUMaxNonUniformAMD(it)
        | Op::GroupSMaxNonUniformAMD(it) => uniform_arithmetic(c, it, INT)?,
        Op::GroupFMulKHR(it)
        | Op::GroupFAddNonUniformAMD(it)
        | Op::GroupFMinNonUniformAMD(it)
        | Op::GroupFMaxNonUniformAMD(it) => uniform_arithmetic(c, it, FLOAT)?,
        Op::GroupLogicalAndKHR(it) | Op::GroupLogicalOrKHR(it) | Op::GroupLogicalXorKHR(it) => {
            uniform_arithmetic(c, it, BOOL)?
        }
        Op::SubgroupBallotKHR(it) => expect!(c, it, result: INT32.components(4), predicate: BOOL),
        Op::SubgroupAllKHR(it)
        | Op::SubgroupAnyKHR(it)
        | Op::GroupNonUniformQuadAllKHR(it)
        | Op::GroupNonUniformQuadAnyKHR(it) => {
            expect!(c, it, result: BOOL, predicate: BOOL);
        }
        Op::SubgroupAllEqualKHR(it) => expect!(c, it, result: BOOL),
        Op::SubgroupFirstInvocationKHR(it) => expect!(c, it, value: c.same_as_result()),
        Op::SubgroupReadInvocationKHR(it) => expect!(c, it, value: c.same_as_result(), index: INT),
        Op::GroupNonUniformPartitionEXT(it) => {
            expect!(c, it, result: BALLOT, value: SCALAR.or_vector())
        }
        Op::UntypedGroupAsyncCopyKHR(it) => {
            expect!(c, it, result: Opcode::TypeEvent, element_num_bytes: INT32, num_elements: INT, stride: INT, event: Opcode::TypeEvent)
        }
        _ => {}
    }
    Ok(())
}

fn uniform_arithmetic(c: Check<'_>, it: &op::GroupIAdd, component: Numeric) -> Checked {
    expect!(c, it, result: component.or_vector(), x: c.same_as_result());
    Ok(())
}

fn async_copy(c: Check<'_>, it: &op::GroupAsyncCopy) -> Checked {
    use StorageClass as S;
    expect!(c, it, result: Opcode::TypeEvent);
    let destination = c.expect_pointer(
        it.destination,
        "destination",
        &[S::Workgroup, S::CrossWorkgroup],
    )?;
    let Some(element) = destination.pointee().filter(|it| it.is(NUMBER.or_vector())) else {
        return Err(c.wrong_operand(
            it.destination,
            "destination",
            "a pointer to numbers or vectors of them",
        ));
    };
    let other = if destination.storage_class() == Some(S::Workgroup) {
        S::CrossWorkgroup
    } else {
        S::Workgroup
    };
    require!(
        c.expect_pointer(it.source, "source", &[other])?.pointee() == Some(element),
        c.wrong_operand(
            it.source,
            "source",
            format_args!("a pointer to {element}, like the destination")
        )
    );
    let size = INT.bits(if c.addressing_model() == AddressingModel::Physical64 {
        64
    } else {
        32
    });
    expect!(c, it, num_elements: size, stride: size, event: Opcode::TypeEvent);
    Ok(())
}

fn non_uniform(c: Check<'_>, op: &Op<'_>) -> Checked {
    let is_scoped = (Opcode::GroupNonUniformElect..=Opcode::GroupNonUniformQuadSwap)
        .contains(&c.opcode)
        || c.opcode == Opcode::GroupNonUniformRotateKHR;
    if !is_scoped {
        return Ok(());
    }
    if let Some(scope) = c
        .instruction
        .id_operand(spvlens_grammar::OperandName::Execution)
    {
        c.execution_scope(scope)?;
        require!(
            c.opcode == Opcode::GroupNonUniformRotateKHR
                || c.model
                    .integer(scope)
                    .is_none_or(|it| Scope(it) == Scope::Subgroup),
            fault!(
                "execution-scope",
                "{c} runs at `Workgroup` scope; it must run at `Subgroup` scope"
            )
            .named_operand(scope, "execution")
        );
    }
    let (any, same) = (SCALAR.or_vector(), c.same_as_result());
    match op {
        Op::GroupNonUniformElect(it) => expect!(c, it, result: BOOL),
        Op::GroupNonUniformAll(it) | Op::GroupNonUniformAny(it) => {
            expect!(c, it, result: BOOL, predicate: BOOL)
        }
        Op::GroupNonUniformAllEqual(it) => expect!(c, it, result: BOOL, value: any),
        Op::GroupNonUniformBroadcast(it) => {
            expect!(c, it, result: any, value: same, invocation_id: UINT)
        }
        Op::GroupNonUniformQuadBroadcast(it) => {
            expect!(c, it, result: any, value: same, index: UINT)
        }
        Op::GroupNonUniformQuadSwap(it) => {
            expect!(c, it, result: any, value: same, direction: UINT);
            c.expect_constant(it.direction, "direction")?;
            if let Some(direction @ 3..) = c.integer(it.direction) {
                let fault = fault!(
                    "quad-direction",
                    "{} is {direction}; it must be 0, 1 or 2",
                    c.operand_name(it.direction, "direction")
                );
                c.warn(c.instruction, fault.operand(it.direction));
            }
        }
        Op::GroupNonUniformBroadcastFirst(it) => expect!(c, it, result: any, value: same),
        Op::GroupNonUniformShuffle(it) => {
            expect!(c, it, result: any, value: same, invocation_id: UINT)
        }
        Op::GroupNonUniformShuffleXor(it) => expect!(c, it, result: any, value: same, mask: UINT),
        Op::GroupNonUniformShuffleUp(it) | Op::GroupNonUniformShuffleDown(it) => {
            expect!(c, it, result: any, value: same, delta: UINT)
        }
        Op::GroupNonUniformRotateKHR(it) => {
            expect!(c, it, result: any, value: same, delta: UINT);
            if let Some(size) = it.cluster_size {
                cluster_size(c, size)?;
                power_of_two(c, size)?;
            }
        }
        Op::GroupNonUniformBallot(it) => expect!(c, it, result: BALLOT, predicate: BOOL),
        Op::GroupNonUniformInverseBallot(it) => expect!(c, it, result: BOOL, value: BALLOT),
        Op::GroupNonUniformBallotBitExtract(it) => {
            expect!(c, it, result: BOOL, value: BALLOT, index: UINT)
        }
        Op::GroupNonUniformBallotFindLSB(it) | Op::GroupNonUniformBallotFindMSB(it) => {
            expect!(c, it, result: UINT, value: BALLOT)
        }
        Op::GroupNonUniformBallotBitCount(it) => {
            expect!(c, it, result: UINT, value: BALLOT);
            require!(
                !c.is_vulkan() || matches!(it.operation, GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan),
                fault!("bit-count-operation", "{c} has the operation `{}`; Vulkan allows only `Reduce`, `InclusiveScan` or `ExclusiveScan`", it.operation)
                    .vuid("OpGroupNonUniformBallotBitCount-04685")
            );
        }
        Op::GroupNonUniformIAdd(it)
        | Op::GroupNonUniformIMul(it)
        | Op::GroupNonUniformSMin(it)
        | Op::GroupNonUniformSMax(it) => arithmetic(c, it, INT)?,
        Op::GroupNonUniformBitwiseAnd(it)
        | Op::GroupNonUniformBitwiseOr(it)
        | Op::GroupNonUniformBitwiseXor(it) => arithmetic(c, it, INT)?,
        Op::GroupNonUniformUMin(it) | Op::GroupNonUniformUMax(it) => arithmetic(c, it, UINT)?,
        Op::GroupNonUniformFAdd(it)
        | Op::GroupNonUniformFMul(it)
        | Op::GroupNonUniformFMin(it)
        | Op::GroupNonUniformFMax(it) => arithmetic(c, it, FLOAT)?,
        Op::GroupNonUniformLogicalAnd(it)
        | Op::GroupNonUniformLogicalOr(it)
        | Op::GroupNonUniformLogicalXor(it) => arithmetic(c, it, BOOL)?,
        _ => {}
    }
    Ok(())
}

fn arithmetic(c: Check<'_>, it: &op::GroupNonUniformIAdd, component: Numeric) -> Checked {
    use GroupOperation as G;
    expect!(c, it, result: component.or_vector(), value: c.same_as_result());
    let missing = |what| {
        fault!(
            "missing-group-operand",
            "{c} has no operand after its value; `{}` takes {what} there",
            it.operation
        )
    };
    match (it.operation, it.cluster_size) {
        (
            G::PartitionedReduceEXT
            | G::PartitionedInclusiveScanEXT
            | G::PartitionedExclusiveScanEXT,
            ballot,
        ) => c.expect_operand(
            ballot.ok_or_else(|| missing("a ballot"))?,
            "cluster_size",
            INT.components(4).into(),
        ),
        (G::ClusteredReduce, None) => Err(missing("the size of a cluster")),
        (_, Some(size)) => cluster_size(c, size).map(|()| c.warn_if_broken(power_of_two(c, size))),
        (_, None) => Ok(()),
    }
}

fn cluster_size(c: Check<'_>, size: Id) -> Checked {
    c.expect_operand(size, "cluster_size", UINT.into())?;
    c.expect_constant(size, "cluster_size")
}

fn power_of_two(c: Check<'_>, size: Id) -> Checked {
    match c.integer(size).filter(|it| it.count_ones() != 1) {
        Some(value) => Err(fault!(
            "cluster-size",
            "{} is {value}; it must be a power of 2",
            c.operand_name(size, "cluster_size")
        )
        .named_operand(size, "cluster_size")),
        None => Ok(()),
    }
}
