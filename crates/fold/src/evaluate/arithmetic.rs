//! Arithmetic that integers and floating-point numbers share.

use std::cmp::Ordering;

use super::comparison::order;
use super::{MESA, Step, WRAPPED, vector};
use crate::{Rules, Scalar, ScalarKind, Value};

/// An exact integer result, wrapped. GLSL wraps too (section 4.1.3), but C has no signed overflow.
fn wrap(step: &mut Step, exact: i128) -> Scalar {
    let wrapped = step.wrapped(exact);
    let overflows = wrapped.ty().kind() == ScalarKind::Signed && wrapped.to_integer() != exact;
    step.undefined_in_mesa(overflows, "signed overflow", WRAPPED);
    wrapped
}

fn binary(
    step: &mut Step,
    x: &[Scalar],
    real: fn(&mut Step, f64, f64) -> f64,
    integer: fn(i128, i128) -> i128,
) -> Scalar {
    if x[0].ty().is_float() {
        step.formula(|s| real(s, x[0].to_real(), x[1].to_real()))
    } else {
        wrap(step, integer(x[0].to_integer(), x[1].to_integer()))
    }
}

pub(crate) fn neg(step: &mut Step, x: &[Scalar]) -> Scalar {
    let top_bit = x[0].ty().top_bit();
    if x[0].ty().is_float() {
        return step.bits(x[0].bits() ^ top_bit);
    }
    // Mesa negates a `uint` as an `int`, so that one overflows as well.
    step.undefined_in_mesa(
        x[0].bits() == top_bit,
        "negating the bit pattern 0x80000000",
        WRAPPED,
    );
    step.wrapped(-x[0].to_integer())
}

pub(crate) fn abs(step: &mut Step, x: &[Scalar]) -> Scalar {
    if x[0].ty().is_float() {
        step.bits(x[0].bits() & !x[0].ty().top_bit())
    } else {
        wrap(step, x[0].to_integer().abs())
    }
}

pub(crate) fn sign(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.undefined_in_glsl(x[0].is_nan(), "the sign of a NaN", MESA);
    let number = x[0].to_real();
    step.integer(i128::from(number > 0.0) - i128::from(number < 0.0))
}

pub(crate) fn add(step: &mut Step, x: &[Scalar]) -> Scalar {
    binary(step, x, Step::sum, i128::wrapping_add)
}

pub(crate) fn sub(step: &mut Step, x: &[Scalar]) -> Scalar {
    binary(step, x, |s, a, b| s.sum(a, -b), i128::wrapping_sub)
}

pub(crate) fn mul(step: &mut Step, x: &[Value]) -> Value {
    let (left, right) = (x[0].ty(), x[1].ty());
    if (left.is_matrix() || right.is_matrix()) && !left.is_scalar() && !right.is_scalar() {
        vector::product(step, &x[0], &x[1])
    } else {
        step.each(x, |step, x| {
            binary(step, x, Step::product, i128::wrapping_mul)
        })
    }
}

pub(crate) fn mul_high(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.integer(x[0].to_integer().wrapping_mul(x[1].to_integer()) >> x[0].ty().width())
}

pub(crate) fn mul_32x16(step: &mut Step, x: &[Scalar]) -> Scalar {
    let low_half = step.bits(x[1].bits() << 16).to_integer() >> 16;
    step.wrapped(x[0].to_integer() * low_half)
}

/// A function of two integers, computed without overflow and then held within the result's range.
pub(crate) fn saturated(step: &mut Step, x: &[Scalar], function: fn(i128, i128) -> i128) -> Scalar {
    let (least, greatest) = step.result.scalar().bounds();
    step.integer(function(x[0].to_integer(), x[1].to_integer()).clamp(least, greatest))
}

pub(crate) fn carry(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.integer((x[0].to_integer() + x[1].to_integer()) >> x[0].ty().width())
}

pub(crate) fn borrow(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.integer((x[0].bits() < x[1].bits()).into())
}

/// The quotient and remainder of two integers, both 0 for a zero divisor.
fn divide_integers(step: &mut Step, x: &[Scalar]) -> (i128, i128) {
    let (dividend, divisor) = (x[0].to_integer(), x[1].to_integer());
    if divisor == 0 {
        let shown = if step.rules == Rules::Glsl {
            MESA
        } else {
            "zero"
        };
        step.undefined(step.rules != Rules::Mesa, "integer division by zero", shown);
        return (0, 0);
    }
    let quotient = dividend / divisor;
    let overflows = quotient > x[0].ty().bounds().1;
    step.undefined(overflows, "dividing the smallest integer by -1", WRAPPED);
    (quotient, dividend % divisor)
}

pub(crate) fn div(step: &mut Step, x: &[Scalar]) -> Scalar {
    if x[0].ty().is_float() {
        return step.formula(|s| s.quotient(x[0].to_real(), x[1].to_real()));
    }
    let (quotient, _) = divide_integers(step, x);
    step.integer(quotient)
}

pub(crate) fn modulo(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (a, b) = (x[0].to_real(), x[1].to_real());
    if x[0].ty().is_float() {
        let whole = libm::floor(step.quotient(a, b));
        let multiple = step.product(b, whole);
        return step.formula(|s| s.sum(a, -multiple));
    }
    let (_, remainder) = divide_integers(step, x);
    step.undefined_in_glsl(a < 0.0 || b < 0.0, "`%` with a negative operand", MESA);
    step.integer(remainder)
}

/// Mesa keeps its first operand only if that wins outright; GLSL's wording (section 8.3) keeps
/// the second only then. They differ for zeros of opposite sign and for NaN.
fn extreme(step: &mut Step, x: &[Scalar], wins: Ordering) -> Scalar {
    let order = order(x[0], x[1]);
    step.undefined_in_glsl(order.is_none(), "the minimum or maximum with a NaN", MESA);
    let tie_keeps_first = step.rules == Rules::Glsl && order == Some(Ordering::Equal);
    if order == Some(wins) || tie_keeps_first {
        x[0]
    } else {
        x[1]
    }
}

pub(crate) fn min(step: &mut Step, x: &[Scalar]) -> Scalar {
    extreme(step, x, Ordering::Less)
}

pub(crate) fn max(step: &mut Step, x: &[Scalar]) -> Scalar {
    extreme(step, x, Ordering::Greater)
}
