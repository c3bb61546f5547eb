//! Arithmetic on scalars, vectors and matrices.

use crate::prelude::*;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let (result, same) = (c.result, c.same_as_result());
    match op {
        Op::FNegate(it) => floats(c, &[it.operand])?,
        Op::FAdd(it) | Op::FSub(it) | Op::FMul(it) | Op::FDiv(it) | Op::FRem(it) | Op::FMod(it) => {
            floats(c, &[it.operand_1, it.operand_2])?
        }
        Op::FmaKHR(it) => floats(c, &[it.operand_1, it.operand_2, it.operand_3])?,
        Op::SNegate(it) => integers(c, &[it.operand])?,
        Op::IAdd(it) | Op::ISub(it) | Op::IMul(it) | Op::SDiv(it) | Op::SRem(it) | Op::SMod(it) => {
            integers(c, &[it.operand_1, it.operand_2])?
        }
        Op::UDiv(it) | Op::UMod(it) => {
            c.expect_result(elementwise(c, UINT).into())?;
            expect!(c, it, operand_1: same, operand_2: same);
        }
        Op::Dot(it) => {
            expect!(c, it, result: FLOAT);
            vector_of(c, it.vector_1, "vector_1", result, None)?;
            vector_of(
                c,
                it.vector_2,
                "vector_2",
                result,
                c.type_of(it.vector_1).count(),
            )?;
        }
        Op::VectorTimesScalar(it) => {
            expect!(c, it, result: FLOAT.vector(), vector: same, scalar: result.scalar().as_type_of("the result's components"))
        }
        Op::MatrixTimesScalar(it) => {
            let shape = if result.form == Form::CooperativeMatrix {
                NUMBER.cooperative_matrix()
            } else {
                FLOAT.matrix()
            };
            expect!(c, it, result: shape, matrix: same, scalar: result.scalar().as_type_of("the result's components"));
        }
        Op::VectorTimesMatrix(it) => {
            expect!(c, it, result: FLOAT.vector());
            let (_, rows) = matrix_of(c, it.matrix, "matrix", result.count(), None)?;
            vector_of(c, it.vector, "vector", result.scalar(), Some(rows))?;
        }
        Op::MatrixTimesVector(it) => {
            expect!(c, it, result: FLOAT.vector());
            let (columns, _) = matrix_of(c, it.matrix, "matrix", None, result.count())?;
            vector_of(c, it.vector, "vector", result.scalar(), Some(columns))?;
        }
        Op::MatrixTimesMatrix(it) => {
            let (columns, rows) = result_matrix(c)?;
            let (inner, _) = matrix_of(c, it.left_matrix, "left_matrix", None, Some(rows))?;
            matrix_of(
                c,
                it.right_matrix,
                "right_matrix",
                Some(columns),
                Some(inner),
            )?;
        }
        Op::OuterProduct(it) => {
            let (columns, rows) = result_matrix(c)?;
            vector_of(c, it.vector_1, "vector_1", result.scalar(), Some(rows))?;
            vector_of(c, it.vector_2, "vector_2", result.scalar(), Some(columns))?;
        }
        Op::Transpose(it) => {
            let (columns, rows) = result_matrix(c)?;
            matrix_of(c, it.matrix, "matrix", Some(rows), Some(columns))?;
        }
        Op::IAddCarry(it) | Op::ISubBorrow(it) | Op::UMulExtended(it) | Op::SMulExtended(it) => {
            let halves = if c.opcode == Opcode::SMulExtended {
                INT
            } else {
                UINT
            }
            .or_vector();
            let half = result.member(0).filter(|&it| {
                result.member_count() == 2 && result.member(1) == Some(it) && it.is(halves)
            });
            let half = half
                .ok_or_else(|| {
                    c.wrong_result(format_args!(
                        "a struct of two members of one type: {halves}"
                    ))
                })?
                .as_type_of("the result's members");
            expect!(c, it, operand_1: half, operand_2: half);
        }
        _ => {}
    }
    Ok(())
}

/// What an instruction that works on each component may give.
fn elementwise(c: Check<'_>, scalar: Numeric) -> Numeric {
    use Opcode as O;
    let takes_matrices = match c.opcode {
        O::FMul | O::IMul => c.result.opcode == O::TypeCooperativeMatrixKHR,
        opcode => !matches!(
            opcode,
            O::FRem | O::FMod | O::SRem | O::SMod | O::UMod | O::FmaKHR
        ),
    };
    if c.result.form == Form::CooperativeMatrix && takes_matrices {
        scalar.cooperative_matrix()
    } else {
        scalar.or_vector()
    }
}

fn floats(c: Check<'_>, operands: &[Id]) -> Checked {
    c.expect_result(elementwise(c, FLOAT).into())?;
    for &id in operands.iter().filter(|&&id| c.type_of(id) != c.result) {
        // Two declarations can differ in the ids of equal sizes.
        let has_sizes_by_id = matches!(
            c.result.opcode,
            Opcode::TypeCooperativeMatrixKHR | Opcode::TypeVectorIdEXT
        ) && c.type_of(id).opcode == c.result.opcode;
        require!(has_sizes_by_id, c.wrong_operand(id, "", c.same_as_result()));
        c.expect_shape(id, "", FLOAT)?;
    }
    Ok(())
}

/// Integers may differ in their signedness.
fn integers(c: Check<'_>, operands: &[Id]) -> Checked {
    c.expect_result(elementwise(c, INT).into())?;
    operands
        .iter()
        .try_for_each(|&id| c.expect_shape(id, "", INT.bits(c.result.width())))
}

fn result_matrix(c: Check<'_>) -> Checked<(u32, u32)> {
    match c.result.form {
        Form::Matrix { columns, rows } => Ok((columns, rows)),
        _ => Err(c.wrong_result(FLOAT.matrix())),
    }
}

fn vector_of(
    c: Check<'_>,
    id: Id,
    field: &'static str,
    component: Ty<'_>,
    count: Option<u32>,
) -> Checked {
    let ty = c.type_of(id);
    let is_right =
        ty.is(count.map_or(FLOAT.vector(), |it| FLOAT.components(it))) && ty.scalar() == component;
    require!(
        is_right,
        c.wrong_operand(
            id,
            field,
            format_args!(
                "a vector of {}{component}",
                count.map_or(String::new(), |it| format!("{it} "))
            )
        )
    );
    Ok(())
}

/// Requires a matrix of the result's components, and gives its columns and rows.
fn matrix_of(
    c: Check<'_>,
    id: Id,
    field: &'static str,
    columns: Option<u32>,
    rows: Option<u32>,
) -> Checked<(u32, u32)> {
    let (ty, component) = (c.type_of(id), c.result.scalar());
    match ty.form {
        Form::Matrix {
            columns: across,
            rows: down,
        } if columns.is_none_or(|it| it == across)
            && rows.is_none_or(|it| it == down)
            && ty.scalar() == component =>
        {
            Ok((across, down))
        }
        _ => {
            let sizes = [
                columns.map(|it| format!("{it} columns")),
                rows.map(|it| format!("{it} rows")),
            ];
            Err(c.wrong_operand(
                id,
                field,
                format_args!(
                    "a matrix of {component} with {}",
                    Vec::from_iter(sizes.into_iter().flatten()).join(" and ")
                ),
            ))
        }
    }
}
