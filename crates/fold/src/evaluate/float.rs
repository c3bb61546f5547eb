//! Floating-point operations that are exact, or a fixed series of roundings.

use super::rounding::odd_part;
use super::{C_LIBRARY, IEEE, MESA, Step};
use crate::{Rules, Scalar};

/// A function of one number whose result is always exact.
pub(crate) fn map(step: &mut Step, x: &[Scalar], function: fn(f64) -> f64) -> Scalar {
    step.real(function(x[0].to_real()))
}

pub(crate) fn reciprocal(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_real();
    if number == 0.0 && step.rules == Rules::Mesa {
        step.bits(0)
    } else {
        step.formula(|s| s.quotient(1.0, number))
    }
}

pub(crate) fn sqrt(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.undefined_in_glsl(
        x[0].to_real() < 0.0,
        "the square root of a negative number",
        IEEE,
    );
    step.formula(|s| s.root(x[0].to_real()))
}

pub(crate) fn inverse_sqrt(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_real();
    step.undefined_in_glsl(
        number <= 0.0,
        "the inverse square root of zero or less",
        IEEE,
    );
    let root = step.root(number);
    step.formula(|s| s.quotient(1.0, root))
}

pub(crate) fn fract(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_real();
    step.formula(|s| s.sum(number, -libm::floor(number)))
}

pub(crate) fn derivative(step: &mut Step, _: &[Scalar]) -> Scalar {
    step.bits(0)
}

pub(crate) fn saturate(step: &mut Step, x: &[Scalar]) -> Scalar {
    map(step, x, |number| number.clamp(0.0, 1.0))
}

pub(crate) fn fma(step: &mut Step, x: &[Scalar]) -> Scalar {
    let product = step.product(x[0].to_real(), x[1].to_real());
    step.formula(|s| s.sum(product, x[2].to_real()))
}

pub(crate) fn blend(step: &mut Step, x: &[Scalar]) -> Scalar {
    let weight = x[2].to_real();
    let rest = step.sum(1.0, -weight);
    let (from, to) = (
        step.product(x[0].to_real(), rest),
        step.product(x[1].to_real(), weight),
    );
    step.formula(|s| s.sum(from, to))
}

fn frexp(step: &mut Step, x: Scalar) -> (f64, i32) {
    let number = x.to_real();
    step.undefined(
        !number.is_finite(),
        "splitting an infinity or a NaN",
        C_LIBRARY,
    );
    libm::frexp(number)
}

pub(crate) fn significand(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (significand, _) = frexp(step, x[0]);
    step.real(significand)
}

pub(crate) fn exponent(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (_, exponent) = frexp(step, x[0]);
    step.integer(exponent.into())
}

pub(crate) fn ldexp(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (number, exponent) = (x[0].to_real(), x[1].to_integer() as i32);
    let scaled = libm::scalbn(number, exponent);
    let scaled = step
        .approximate(scaled, odd_part(scaled) == odd_part(number))
        .to_real();
    let bias = x[0].ty().float_layout().map_or(0, |layout| layout.bias());
    let overflows = number.is_finite() && scaled.is_infinite();
    step.undefined_in_glsl(overflows, "an `ldexp` that overflows", MESA);
    step.undefined_in_glsl(
        exponent > bias + 1,
        "an `ldexp` exponent beyond the type's range",
        IEEE,
    );
    let normal = scaled.is_finite() && scaled.abs() >= libm::scalbn(1.0, 1 - bias);
    if overflows || (step.rules == Rules::Mesa && !normal) {
        step.bits(x[0].bits() & x[0].ty().top_bit())
    } else {
        step.real(scaled)
    }
}
