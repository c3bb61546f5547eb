//! Matrix functions (GLSL 4.60, section 8.6).

use spvlens_fold::{Operation, Scalar, Type, Value};

use super::formulas::FORMULA;
use crate::machine::{Machine, constant};

/// A matrix whose every element is `element(column, row)`.
fn build(ty: Type, element: &dyn Fn(usize, usize) -> Scalar) -> Value {
    Value::from_fn(ty, |index| element(index / ty.rows(), index % ty.rows()))
}

fn times(m: &Machine, x: Scalar, y: Scalar) -> Scalar {
    m.mul(x.into(), y.into()).component(0)
}

pub(super) fn component_product(m: &Machine, x: &[Value], result: Type) -> Value {
    Value::from_fn(result, |index| {
        times(m, x[0].component(index), x[1].component(index))
    })
}

pub(super) fn outer_product(m: &Machine, x: &[Value], result: Type) -> Value {
    build(result, &|column, row| {
        times(m, x[0].component(row), x[1].component(column))
    })
}

pub(super) fn transpose(_: &Machine, x: &[Value], result: Type) -> Value {
    build(result, &|column, row| x[0].at(row, column))
}

/// The determinant, by cofactors down the first column. A scalar is a matrix of size 1.
pub(super) fn determinant(m: &Machine, matrix: Value) -> Value {
    if matrix.ty().is_scalar() {
        return matrix;
    }
    let term = |row| m.mul(matrix.at(0, row).into(), cofactor(m, matrix, 0, row));
    (1..matrix.ty().rows()).fold(term(0), |sum, row| m.add(sum, term(row)))
}

fn cofactor(m: &Machine, matrix: Value, column: usize, row: usize) -> Value {
    let (scalar, size) = (matrix.ty().scalar(), matrix.ty().rows() - 1);
    let skip = |index: usize, gap: usize| index + usize::from(index >= gap);
    let minor = build(
        Type::new(scalar, size, size).unwrap_or(scalar.into()),
        &|c, r| matrix.at(skip(c, column), skip(r, row)),
    );
    let minor = determinant(m, minor);
    if (column + row).is_multiple_of(2) {
        minor
    } else {
        m.neg(minor)
    }
}

pub(super) fn inverse(m: &Machine, x: &[Value], result: Type) -> Value {
    let determinant = determinant(m, x[0]);
    let singular = m.compare(Operation::Equal, determinant, constant(0.0, determinant));
    m.undefined_if(
        singular,
        "the inverse of a matrix whose determinant is zero, or rounds to it",
        FORMULA,
    );
    let adjugate = build(result, &|column, row| {
        cofactor(m, x[0], row, column).component(0)
    });
    m.div(adjugate, determinant)
}
