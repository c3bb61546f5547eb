//! The instructions of SPV_NV_cooperative_vector.

use spvlens_grammar::enumerants::ComponentType;

use crate::memory::access::{Direction, memory_operands};
use crate::prelude::*;
use StorageClass as S;

const VECTOR: Opcode = Opcode::TypeVectorIdEXT;
const OFFSET: Numeric = INT32.or_bits(64);

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::CooperativeVectorLoadNV(it) => {
            expect!(c, it, result: VECTOR, offset: OFFSET);
            array(c, it.pointer)?;
            it.memory_access.map_or(Ok(()), |access| {
                memory_operands(c, Some(access), &[it.pointer], Direction::Read)
            })?;
        }
        Op::CooperativeVectorStoreNV(it) => {
            expect!(c, it, object: VECTOR, offset: OFFSET);
            array(c, it.pointer)?;
            it.memory_access.map_or(Ok(()), |access| {
                memory_operands(c, Some(access), &[it.pointer], Direction::Write)
            })?;
        }
        Op::CooperativeVectorReduceSumAccumulateNV(it) => {
            expect!(c, it, v: VECTOR, offset: OFFSET);
            array(c, it.pointer)?;
        }
        Op::CooperativeVectorOuterProductAccumulateNV(it) => {
            expect!(c, it, a: VECTOR, b: VECTOR, offset: OFFSET, matrix_stride: INT32);
            array(c, it.pointer)?;
            let component = c.type_of(it.a).scalar();
            require!(
                c.type_of(it.b).scalar() == component,
                c.wrong_operand(it.b, "b", format_args!("a vector of {component}"))
            );
            constants(c, &[it.memory_layout, it.matrix_interpretation])?;
        }
        Op::CooperativeVectorMatrixMulNV(it) => {
            expect!(c, it, transpose: BOOL, matrix_offset: OFFSET, matrix_stride: INT32);
            array(c, it.matrix)?;
            constants(
                c,
                &[
                    it.input_interpretation,
                    it.matrix_interpretation,
                    it.m,
                    it.k,
                    it.memory_layout,
                ],
            )?;
            product(
                c,
                it.input,
                it.input_interpretation,
                it.m,
                it.k,
                it.transpose,
            )?;
        }
        Op::CooperativeVectorMatrixMulAddNV(it) => {
            expect!(c, it, transpose: BOOL, matrix_offset: OFFSET, bias_offset: OFFSET, matrix_stride: INT32);
            array(c, it.matrix)?;
            array(c, it.bias)?;
            constants(
                c,
                &[
                    it.input_interpretation,
                    it.matrix_interpretation,
                    it.bias_interpretation,
                    it.m,
                    it.k,
                    it.memory_layout,
                ],
            )?;
            product(
                c,
                it.input,
                it.input_interpretation,
                it.m,
                it.k,
                it.transpose,
            )?;
        }
        _ => {}
    }
    Ok(())
}

fn array(c: Check<'_>, pointer: Id) -> Checked {
    let pointee = c
        .expect_pointer(
            pointer,
            "",
            &[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer],
        )?
        .pointee();
    let element = pointee.filter(|it| it.is_array()).and_then(Ty::part);
    require!(
        element.is_some_and(|it| it.is(NUMBER.or_vector())),
        c.wrong_operand(pointer, "", "a pointer to an array of numbers or vectors")
    );
    Ok(())
}

fn constants(c: Check<'_>, ids: &[Id]) -> Checked {
    ids.iter().try_for_each(|&id| {
        c.expect_operand(id, "", INT32.into())?;
        c.expect_constant(id, "")
    })
}

fn product(
    c: Check<'_>,
    input: Id,
    interpretation: Id,
    rows: Id,
    columns: Id,
    transpose: Id,
) -> Checked {
    c.expect_result(VECTOR.into())?;
    c.expect_constant(transpose, "transpose")?;
    require!(
        c.result.is(INT32.vector()) || c.result.is(FLOAT32.or_bits(16).vector()),
        c.wrong_result("a vector of 32-bit integers, or of 16- or 32-bit floats")
    );
    if let Some(rows) = c.model.integer(rows) {
        c.expect_result(NUMBER.components(rows).into())?;
    }
    c.expect_operand(input, "input", VECTOR.into())?;
    let is_packed = |it| {
        matches!(
            ComponentType(it),
            ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV
        )
    };
    match (c.model.integer(interpretation), c.model.integer(columns)) {
        (Some(kind), Some(columns)) if !is_packed(kind) => {
            c.expect_operand(input, "input", NUMBER.components(columns).into())
        }
        _ => Ok(()),
    }
}
