//! Vectors packed into one scalar, the first component in the lowest bits.

use super::conversion::bitcast;
use super::{IEEE, Loss, Step};
use crate::{Scalar, ScalarKind, ScalarType, Value};

/// Joins the fields that `encode` makes of the components. It also says whether a field is exact.
fn join(step: &mut Step, vector: &Value, encode: &dyn Fn(f64) -> (Scalar, bool)) -> Value {
    let mut bits = 0;
    for (component, index) in vector.components().zip(0..) {
        let (field, is_exact) = encode(component.to_real());
        step.lose(!is_exact && !component.is_nan(), Loss::Rounded);
        bits |= field.bits() << (index * field.ty().width());
    }
    step.bits(bits).into()
}

/// Splits into fields of type `field`, each of which `decode` makes a component of.
fn split(
    step: &mut Step,
    packed: &Value,
    field: ScalarType,
    decode: &dyn Fn(&mut Step, f64) -> Scalar,
) -> Value {
    Value::from_fn(step.result, |index| {
        let bits = packed.component(0).bits() >> (index as u32 * field.width());
        decode(step, Scalar::from_bits(field, bits).to_real())
    })
}

/// The lowest number that a normalised field holds, and the integer that stands for 1.
fn normalised_range(field: ScalarType) -> (f64, f64) {
    let lowest = if field.kind() == ScalarKind::Signed {
        -1.0
    } else {
        0.0
    };
    (lowest, field.bounds().1 as f64)
}

pub(crate) fn pack_normalised(step: &mut Step, x: &[Value], field: ScalarType) -> Value {
    step.undefined(
        x[0].has_nan(),
        "packing a NaN as a normalised integer",
        "for a zero in its place",
    );
    let (lowest, scale) = normalised_range(field);
    join(step, &x[0], &|component| {
        let scaled = component.clamp(lowest, 1.0) * scale;
        let whole = libm::roundeven((scaled as f32).into());
        (Scalar::from_real(field, whole), whole == scaled)
    })
}

pub(crate) fn unpack_normalised(step: &mut Step, x: &[Value], field: ScalarType) -> Value {
    let (lowest, scale) = normalised_range(field);
    split(step, &x[0], field, &|step, integer| {
        step.formula(|s| s.quotient(integer.max(lowest * scale), scale))
    })
}

pub(crate) fn pack_half(step: &mut Step, x: &[Value]) -> Value {
    step.undefined_in_glsl(
        x[0].has_nan(),
        "the bits of a NaN",
        "for the positive quiet NaN",
    );
    join(step, &x[0], &|component| {
        let half = Scalar::from_real(ScalarType::Float16, component);
        (half, half.to_real() == component)
    })
}

pub(crate) fn unpack_half(step: &mut Step, x: &[Value]) -> Value {
    split(step, &x[0], ScalarType::Float16, &|_, half| {
        Scalar::from_real(ScalarType::Float, half)
    })
}

pub(crate) fn pack_double(step: &mut Step, x: &[Value]) -> Value {
    let double = bitcast(step, x);
    let finite = double.component(0).to_real().is_finite();
    step.undefined_in_glsl(!finite, "packing words into an infinity or a NaN", IEEE);
    double
}
