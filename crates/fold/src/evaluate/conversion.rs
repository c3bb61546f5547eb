//! Changes of type, by value and by bits.

use super::{IEEE, Loss, Step};
use crate::{Scalar, ScalarKind, ScalarType, Value};

pub(crate) fn convert(step: &mut Step, x: &[Scalar]) -> Scalar {
    let to = step.result.scalar();
    if x[0].ty() == to {
        return x[0];
    }
    if to == ScalarType::Bool {
        return x[0].to_bool().into();
    }
    if !x[0].ty().is_float() {
        let converted = step.integer(x[0].to_integer());
        let loss = if to.is_float() {
            Loss::Rounded
        } else {
            Loss::Wrapped
        };
        step.lose(converted.to_integer() != x[0].to_integer(), loss);
        return converted;
    }
    let number = x[0].to_real();
    let converted = Scalar::from_real(to, number);
    step.lose(
        !number.is_nan() && converted.to_real() != number,
        Loss::Rounded,
    );
    if to.is_integer() {
        let shown = "the nearest that fits";
        step.undefined(number.is_nan(), "converting a NaN to an integer", "zero");
        // GLSL 4.60, section 5.4.1. C only minds what is left once the fraction is dropped.
        let negative = number < 0.0 && to.kind() == ScalarKind::Unsigned;
        step.undefined_in_glsl(
            negative,
            "converting a negative number to an unsigned type",
            shown,
        );
        let fits = converted.to_integer() == x[0].to_integer();
        step.undefined(
            !fits,
            "converting a number that is out of the integer type's range",
            shown,
        );
    } else if to == ScalarType::Float {
        let overflows = number.is_finite() && converted.to_real().is_infinite();
        step.undefined_in_mesa(
            overflows,
            "converting a double that is too large for a float",
            IEEE,
        );
    }
    converted
}

/// Mesa's way from a double to a half, which can round twice.
pub(crate) fn through_float(step: &mut Step, x: &[Scalar]) -> Scalar {
    let float = f64::from(x[0].to_real() as f32);
    step.approximate(float, float == x[0].to_real())
}

pub(crate) fn bitcast(step: &mut Step, x: &[Value]) -> Value {
    step.undefined_in_glsl(
        x[0].has_nan(),
        "the bits of a NaN",
        "the pattern left as it is",
    );
    let from_bytes = x[0].ty().scalar().width() as usize / 8;
    let to_bytes = step.result.scalar().width() as usize / 8;
    let byte = |at: usize| x[0].component(at / from_bytes).bits().to_le_bytes()[at % from_bytes];
    Value::from_fn(step.result, |index| {
        step.bits(u64::from_le_bytes(std::array::from_fn(|at| {
            byte(index * to_bytes + at)
        })))
    })
}
