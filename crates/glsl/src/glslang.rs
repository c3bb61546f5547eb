//! How glslang 16.6 folds on x86-64, as `cargo xtask conformance` checks against the real one.
//!
//! It holds every floating-point number as a double and rounds only when it writes the module. So
//! its values are *wide* here: a `vec2` is held as a `dvec2`, and narrowed at the end.

use spvlens_fold::{Operation, Rules, Scalar, ScalarKind, ScalarType, Type, Value};

use crate::Constant;

/// What glslang makes of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Glslang<T> {
    /// It folds it to this.
    Gives(T),
    /// It does not fold this function, and leaves it for the driver.
    Skips(&'static str),
    /// Its result for this function depends on stray bits in memory.
    Garbles(&'static str),
    /// It refuses the shader, because an index comes out beyond the range there.
    Refuses,
}

impl<T> Glslang<T> {
    /// The result, or else why there is none.
    pub(crate) fn given<U>(&self) -> Result<&T, Glslang<U>> {
        match *self {
            Self::Gives(ref result) => Ok(result),
            Self::Skips(name) => Err(Glslang::Skips(name)),
            Self::Garbles(name) => Err(Glslang::Garbles(name)),
            Self::Refuses => Err(Glslang::Refuses),
        }
    }
}

/// Why a call of the built-in `name`, whose first operand has these components, gives no value.
pub(crate) fn why_not_folded<T>(name: &'static str, first: ScalarType) -> Option<Glslang<T>> {
    let is_16_bit_cast = name.contains("16") || name.contains("half") || name.contains("Half");
    let is_skipped = match name {
        "fma" | "ldexp" | "transpose" | "determinant" | "inverse" => true,
        "mix" => !first.is_float(),
        _ => {
            is_16_bit_cast
                || ["pack", "unpack", "bit", "find"]
                    .iter()
                    .any(|it| name.starts_with(it))
        }
    };
    let is_garbled = name == "sign" && first.is_integer() && first.width() != 32;
    (is_skipped.then_some(Glslang::Skips(name))).or(is_garbled.then_some(Glslang::Garbles(name)))
}

pub(crate) fn wide_type(scalar: ScalarType) -> ScalarType {
    if scalar.is_float() {
        ScalarType::Double
    } else {
        scalar
    }
}

fn each(like: Value, to: ScalarType, component: impl Fn(usize) -> Scalar) -> Value {
    Value::from_fn(like.ty().with_scalar(to).unwrap_or(like.ty()), component)
}

const FLOAT_PAYLOAD: u64 = (1 << 22) - 1;
/// How many more mantissa bits a double has than a float.
const EXTRA_BITS: u32 = 29;

/// A float's NaN keeps its sign and payload, but becomes quiet.
pub(crate) fn widen(value: Value) -> Value {
    let to = wide_type(value.ty().scalar());
    each(value, to, |index| match value.component(index) {
        same if same.ty() == to => same,
        nan if nan.is_nan() && nan.ty() == ScalarType::Float => {
            let kept = (nan.bits() >> 31) << 63 | (nan.bits() & FLOAT_PAYLOAD) << EXTRA_BITS;
            Scalar::from_bits(to, Scalar::from_real(to, f64::NAN).bits() | kept)
        }
        other => Scalar::from_real(to, other.to_real()),
    })
}

/// A wide value as it is written to the module. A half is rounded to a float and then cut short.
pub(crate) fn narrow(value: Value, to: ScalarType) -> Value {
    each(value, to, |index| {
        let wide = value.component(index);
        let float = Scalar::from_real(ScalarType::Float, wide.to_real());
        match to {
            ScalarType::Float if wide.is_nan() => {
                let kept = (wide.bits() >> 63) << 31 | (wide.bits() >> EXTRA_BITS) & FLOAT_PAYLOAD;
                Scalar::from_bits(to, float.bits() | kept)
            }
            ScalarType::Float => float,
            ScalarType::Float16 if float.to_real().abs() < 65536.0 => {
                Scalar::toward_zero(to, float.to_real())
            }
            ScalarType::Float16 => Scalar::from_real(to, float.to_real()),
            _ => wide,
        }
    })
}

/// What it writes for `wide`, unless that is `exact`, give or take which NaN.
pub(crate) fn difference(wide: &Constant, exact: &Constant) -> Option<Constant> {
    let scalar = exact.ty().element().scalar();
    let written = wide.map(scalar, |value| narrow(value, scalar));
    let differs = |(a, b): (Scalar, Scalar)| a != b && !(a.is_nan() && b.is_nan());
    let is_different = exact.components().zip(written.components()).any(differs);
    is_different.then_some(written)
}

/// Casts a double to an integer type as x86-64 does, whatever its size.
pub(crate) fn cast(value: Value, to: ScalarType) -> Option<Value> {
    let truncate = |number: f64, ty: ScalarType| {
        let (least, greatest) = ty.bounds();
        Some(number as i128)
            .filter(|it| !number.is_nan() && (least..=greatest).contains(it))
            .unwrap_or(least)
    };
    let component = |index| {
        let number = value.component(index).to_real();
        let top_bit = (1_u64 << 63) as f64;
        let whole = match to {
            ScalarType::Uint64 if number >= top_bit => {
                truncate(number - top_bit, ScalarType::Int64) ^ (1 << 63)
            }
            ScalarType::Uint | ScalarType::Int64 | ScalarType::Uint64 => {
                truncate(number, ScalarType::Int64)
            }
            _ => truncate(number, ScalarType::Int),
        };
        Scalar::from_integer(to, whole)
    };
    (value.ty().scalar().is_float() && to.is_integer()).then(|| each(value, to, component))
}

/// Its result for an operation, given the `usual` one.
pub(crate) fn amend(operation: Operation, operands: &[Value], usual: Value) -> Value {
    Value::from_fn(usual.ty(), |index| {
        let at = |position: usize| operands[position.min(operands.len() - 1)].component(index);
        deviation(operation, at(0), at(1)).unwrap_or(usual.component(index))
    })
}

/// What is wrong if it [amends](amend) an operation with this `result`, unless GLSL leaves that open.
pub(crate) fn bug_in(operation: Operation, result: Type) -> Option<&'static str> {
    Some(match operation {
        Operation::Div if result.scalar().is_float() => "it ignores the sign of a zero divisor",
        Operation::Abs => "its `abs` does nothing to an integer of 8, 16 or 64 bits",
        Operation::Lequal | Operation::Gequal => "its `<=` and `>=` are true for a NaN",
        Operation::RoundEven => "its `roundEven` gives a zero of the wrong sign",
        _ => return None,
    })
}

/// One component, where it departs from GLSL or settles what GLSL leaves open.
fn deviation(operation: Operation, x: Scalar, y: Scalar) -> Option<Scalar> {
    let ty = x.ty();
    let (a, b) = (x.to_real(), y.to_real());
    let real = |number| Scalar::from_real(ty, number);
    let has_nan = a.is_nan() || b.is_nan();
    Some(match operation {
        Operation::Div if b == 0.0 && ty.is_float() => real(a / 0.0),
        Operation::Div if b == 0.0 => Scalar::from_integer(ty, ty.bounds().1),
        Operation::Mod if b == 0.0 && ty.is_integer() => x,
        Operation::Abs if ty.kind() == ScalarKind::Signed && ty.width() != 32 => x,
        Operation::Sign if has_nan => real(1.0),
        Operation::Min | Operation::Max if has_nan => x,
        Operation::Lequal | Operation::Gequal if has_nan => true.into(),
        Operation::RoundEven if a.floor() % 2.0 == 0.0 => real((a - 0.5).ceil()),
        Operation::RoundEven => real((a + 0.5).floor()),
        // C shifts a narrow integer as an `int`.
        Operation::Lshift | Operation::Rshift if ty.width() < 32 => {
            let promoted = Scalar::from_integer(ScalarType::Int, x.to_integer());
            let shifted = operation
                .apply(Rules::Glsl, &[promoted.into(), y.into()])
                .ok()?;
            Scalar::from_bits(ty, shifted.value.component(0).bits())
        }
        _ => return None,
    })
}

/// Its own formula for a built-in function, where that is not the specification's.
pub(crate) fn formula(name: &str, operands: &[Value], result: Type) -> Option<Value> {
    use std::f64::consts::PI;
    let function: fn(f64) -> f64 = match name {
        "round" => |x| (x + 0.5).floor(),
        "radians" => |x| x * PI / 180.0,
        "degrees" => |x| x * 180.0 / PI,
        _ => return None,
    };
    let component = |index| function(operands[0].component(index).to_real());
    Some(Value::from_fn(result, |index| {
        Scalar::from_real(result.scalar(), component(index))
    }))
}
