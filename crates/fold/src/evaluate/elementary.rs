//! Transcendental functions, and the limits that GLSL puts on their domains (sections 8.1 and 8.2).
//!
//! They are computed as doubles, so a float result is correctly rounded in all but rare near ties.

use super::rounding::{is_exact_root, odd_part};
use super::{C_LIBRARY, Step};
use crate::Scalar;

/// Away from these, the functions of one operand are irrational, but for `exp2` and `log2`.
fn is_trivial(number: f64) -> bool {
    number == 0.0 || number.abs() == 1.0 || number.is_infinite()
}

pub(crate) fn map(step: &mut Step, x: &[Scalar], function: fn(f64) -> f64) -> Scalar {
    let result = function(x[0].to_real());
    step.approximate(result, is_trivial(x[0].to_real()) && is_trivial(result))
}

pub(crate) fn exp2(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (exponent, result) = (x[0].to_real(), libm::exp2(x[0].to_real()));
    step.approximate(result, is_exact_power(2.0, exponent, result))
}

pub(crate) fn log2(step: &mut Step, x: &[Scalar]) -> Scalar {
    match x[0].to_real() {
        number if number > 0.0 && odd_part(number) == 1 => step.real(libm::log2(number)),
        _ => logarithm(step, x, libm::log2),
    }
}

fn is_exact_power(base: f64, mut exponent: f64, result: f64) -> bool {
    if is_trivial(base) || exponent == 0.0 || !exponent.is_finite() {
        return true;
    }
    let mut base = base.abs();
    while libm::trunc(exponent) != exponent {
        let root = libm::sqrt(base);
        if !is_exact_root(root, base) || root.is_nan() {
            return false;
        }
        (base, exponent) = (root, exponent * 2.0);
    }
    match odd_part(base) {
        1 => odd_part(result) == 1,
        odd => exponent > 0.0 && odd.checked_pow(exponent as u32) == Some(odd_part(result)),
    }
}

pub(crate) fn logarithm(step: &mut Step, x: &[Scalar], function: fn(f64) -> f64) -> Scalar {
    step.undefined_in_glsl(
        x[0].to_real() <= 0.0,
        "the logarithm of zero or less",
        C_LIBRARY,
    );
    map(step, x, function)
}

pub(crate) fn pow(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (base, exponent) = (x[0].to_real(), x[1].to_real());
    step.undefined_in_glsl(base < 0.0, "a power of a negative number", C_LIBRARY);
    let degenerate = base == 0.0 && exponent <= 0.0;
    step.undefined_in_glsl(degenerate, "zero to a power of zero or less", C_LIBRARY);
    let result = libm::pow(base, exponent);
    step.approximate(result, is_exact_power(base, exponent, result))
}

pub(crate) fn arc(step: &mut Step, x: &[Scalar], function: fn(f64) -> f64) -> Scalar {
    let outside = x[0].to_real().abs() > 1.0;
    step.undefined_in_glsl(outside, "`asin` or `acos` outside [-1, 1]", C_LIBRARY);
    map(step, x, function)
}

pub(crate) fn atan2(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (rise, run) = (x[0].to_real(), x[1].to_real());
    step.undefined_in_glsl(
        rise == 0.0 && run == 0.0,
        "`atan(y, x)` with both zero",
        C_LIBRARY,
    );
    let angle = libm::atan2(rise, run);
    step.approximate(angle, angle == 0.0 && (rise == 0.0 || run.is_infinite()))
}

pub(crate) fn acosh(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_real();
    step.undefined_in_glsl(number < 1.0, "`acosh` below 1", C_LIBRARY);
    if number < 1.0 {
        step.real(f64::NAN)
    } else {
        map(step, x, libm::acosh)
    }
}

pub(crate) fn atanh(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.undefined_in_glsl(
        x[0].to_real().abs() >= 1.0,
        "`atanh` outside (-1, 1)",
        C_LIBRARY,
    );
    map(step, x, libm::atanh)
}
