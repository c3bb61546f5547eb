//! Comparisons and selection.

use std::cmp::Ordering;

use super::Step;
use crate::{Scalar, Value};

/// The order by value, in which the zeros are equal and a NaN has no place.
pub(super) fn order(a: Scalar, b: Scalar) -> Option<Ordering> {
    if a.ty().is_float() {
        a.to_real().partial_cmp(&b.to_real())
    } else {
        Some(a.to_integer().cmp(&b.to_integer()))
    }
}

/// Whether the two operands are ordered, and their order passes `test`.
pub(crate) fn holds(x: &[Scalar], test: fn(Ordering) -> bool) -> Scalar {
    order(x[0], x[1]).is_some_and(test).into()
}

pub(crate) fn not_equal(_: &mut Step, x: &[Scalar]) -> Scalar {
    (order(x[0], x[1]) != Some(Ordering::Equal)).into()
}

pub(crate) fn all_equal(x: &[Value]) -> bool {
    x[0].components()
        .zip(x[1].components())
        .all(|(a, b)| order(a, b) == Some(Ordering::Equal))
}

pub(crate) fn select(_: &mut Step, x: &[Scalar]) -> Scalar {
    if x[0].to_bool() { x[1] } else { x[2] }
}
