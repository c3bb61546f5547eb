//! Operations that combine or move the components of vectors and matrices.

use super::{MESA, Step};
use crate::{Scalar, Value};

/// Adds up `count` products from +0, in order, rounding each product and each sum.
fn sum_of_products(
    step: &mut Step,
    count: usize,
    factors: &dyn Fn(usize) -> [Scalar; 2],
) -> Scalar {
    let sum = (0..count).map(factors).fold(0.0, |sum, [a, b]| {
        let product = step.product(a.to_real(), b.to_real());
        step.sum(sum, product)
    });
    step.real(sum)
}

pub(crate) fn dot(step: &mut Step, x: &[Value]) -> Value {
    sum_of_products(step, x[0].ty().rows(), &|k| {
        [x[0].component(k), x[1].component(k)]
    })
    .into()
}

/// The linear-algebra product, in which a vector on the left is a row.
pub(super) fn product(step: &mut Step, left: &Value, right: &Value) -> Value {
    let rows = if left.ty().is_vector() {
        1
    } else {
        left.ty().rows()
    };
    Value::from_fn(step.result, |index| {
        let (column, row) = (index / rows, index % rows);
        sum_of_products(step, right.ty().rows(), &|k| {
            [left.component(k * rows + row), right.at(column, k)]
        })
    })
}

pub(crate) fn extract(step: &mut Step, x: &[Value]) -> Value {
    let index = x[1].component(0).to_integer();
    let nearest = index.clamp(0, x[0].ty().rows() as i128 - 1);
    step.undefined_in_glsl(index != nearest, "an index that is out of range", MESA);
    x[0].component(nearest as usize).into()
}

pub(crate) fn insert(step: &mut Step, x: &[Value]) -> Value {
    let target = x[2].component(0).to_integer();
    let inside = (0..x[0].ty().rows() as i128).contains(&target);
    step.undefined(
        !inside,
        "an index that is out of range",
        "the vector left as it is",
    );
    Value::from_fn(step.result, |index| {
        x[usize::from(index as i128 == target)].component(index)
    })
}

pub(crate) fn build(step: &mut Step, x: &[Value]) -> Value {
    Value::from_fn(step.result, |index| x[index].component(0))
}
