//! Transcendental functions whose domain GLSL limits (sections 8.1 and 8.2).
//!
//! They are computed as doubles, so a float result is correctly rounded in all but rare near ties.

use super::float::map;
use super::{C_LIBRARY, Step};
use crate::Scalar;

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
    step.real(libm::pow(base, exponent))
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
        "the angle of the origin",
        C_LIBRARY,
    );
    step.real(libm::atan2(rise, run))
}

pub(crate) fn acosh(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_real();
    step.undefined_in_glsl(number < 1.0, "`acosh` below 1", C_LIBRARY);
    step.real(if number < 1.0 {
        f64::NAN
    } else {
        libm::acosh(number)
    })
}

pub(crate) fn atanh(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.undefined_in_glsl(
        x[0].to_real().abs() >= 1.0,
        "`atanh` outside (-1, 1)",
        C_LIBRARY,
    );
    map(step, x, libm::atanh)
}
