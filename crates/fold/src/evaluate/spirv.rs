//! The arithmetic of `OpSpecConstantOp`, in terms of the table's operations.
//!
//! In SPIR-V the instruction says whether an integer has a sign, and its type does not.

use super::{IEEE, Outcome, Step, convert};
use crate::{Operation, Rules, Scalar, ScalarKind, ScalarType, Value};

/// The smallest positive half that is normal.
const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;

/// One component of the result of the SPIR-V instruction `name`, such as `OpSDiv`, as a `result`.
///
/// There is none for an instruction that works on more than single components, or for operands
/// whose number or types do not suit it.
pub fn apply_instruction(name: &str, result: ScalarType, operands: &[Scalar]) -> Option<Outcome> {
    let kind = operand_kind(name);
    let read = |it: &Scalar, kind| {
        Some(Value::from(Scalar::from_bits(
            reading(it.ty(), kind)?,
            it.bits(),
        )))
    };
    let mut values: Vec<_> = operands
        .iter()
        .map(|it| read(it, kind))
        .collect::<Option<_>>()?;
    if let ([_, count], true) = (operands, name.starts_with("OpShift")) {
        values[1] = read(count, ScalarKind::Unsigned)?;
    }
    let conversion = |kind| convert(Rules::Spirv, &values[0], reading(result, kind)?);
    let mut outcome = match (name, &values[..]) {
        ("OpSConvert" | "OpConvertFToS", [_]) => conversion(ScalarKind::Signed)?,
        ("OpUConvert" | "OpConvertFToU", [_]) => conversion(ScalarKind::Unsigned)?,
        ("OpFConvert" | "OpConvertSToF" | "OpConvertUToF", [_]) => conversion(ScalarKind::Float)?,
        ("OpQuantizeToF16", [value]) => quantized(value)?,
        ("OpFRem" | "OpFMod", [a, b]) if a.ty() == b.ty() => {
            float_remainder(a, b, name == "OpFMod")
        }
        ("OpSMod", [_, divisor]) => {
            let mut outcome = Operation::Mod.apply(Rules::Spirv, &values).ok()?;
            let [remainder, divisor] = [outcome.value, *divisor].map(|it| it.component(0));
            if remainder.to_integer().signum() * divisor.to_integer().signum() < 0 {
                outcome.value = Scalar::from_integer(
                    divisor.ty(),
                    remainder.to_integer() + divisor.to_integer(),
                )
                .into();
            }
            outcome
        }
        _ => {
            let does_it = |it: &&Operation| {
                it.arity() == values.len() && it.spirv_instructions().any(|it| it == name)
            };
            Operation::ALL
                .iter()
                .find(does_it)?
                .apply(Rules::Spirv, &values)
                .ok()?
        }
    };
    let value = outcome.value.as_scalar()?;
    outcome.value = Scalar::from_bits(result, value.bits()).into();
    (reading(value.ty(), result.kind()) == Some(result)).then_some(outcome)
}

/// `OpBitcast` of any number of components: the same bits as components of the type `to`, the
/// first being the lowest. There are none if they do not come out even, or for `bool`.
pub fn regroup(components: &[Scalar], to: ScalarType) -> Option<Vec<Scalar>> {
    let bytes = components.iter().flat_map(|it| {
        it.bits()
            .to_le_bytes()
            .into_iter()
            .take(it.ty().width() as usize / 8)
    });
    let (bytes, size) = (Vec::from_iter(bytes), to.width() as usize / 8);
    let component = |bytes: &[u8]| {
        Scalar::from_bits(
            to,
            bytes
                .iter()
                .rfold(0, |high, &low| high << 8 | u64::from(low)),
        )
    };
    (bytes.len().checked_rem(size)? == 0 && !bytes.is_empty())
        .then(|| bytes.chunks(size).map(component).collect())
}

/// How an instruction reads its operands. Where the sign makes no difference, they have none.
fn operand_kind(name: &str) -> ScalarKind {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
    if starts(&["OpLogical"]) {
        ScalarKind::Bool
    } else if starts(&["OpF", "OpConvertF", "OpQuantize"]) {
        ScalarKind::Float
    } else if starts(&["OpS", "OpConvertS"]) && !name.ends_with("Logical") {
        ScalarKind::Signed
    } else {
        ScalarKind::Unsigned
    }
}

/// `ty` as a type of `kind`, if the two differ at most in the sign of an integer.
fn reading(ty: ScalarType, kind: ScalarKind) -> Option<ScalarType> {
    ScalarType::new(kind, ty.width())
        .filter(|&read| read == ty || (read.is_integer() && ty.is_integer()))
}

/// The specification leaves the rounding and the sign of a zero open: they are to nearest, and kept.
fn quantized(value: &Value) -> Option<Outcome> {
    let half = convert(Rules::Spirv, value, ScalarType::Float16)?.value;
    let is_tiny = value.component(0).to_real().abs() < LEAST_NORMAL_HALF;
    let zero = Scalar::from_bits(
        ScalarType::Float16,
        half.component(0).bits() & ScalarType::Float16.top_bit(),
    );
    convert(
        Rules::Spirv,
        &if is_tiny { zero.into() } else { half },
        ScalarType::Float,
    )
}

/// The exact remainder with the sign of the dividend, or else with that of the divisor.
fn float_remainder(dividend: &Value, divisor: &Value, follows_divisor: bool) -> Outcome {
    let mut step = Step::new(Rules::Spirv, dividend.ty());
    let [dividend, divisor] = [dividend, divisor].map(|it| it.component(0).to_real());
    step.undefined(divisor == 0.0, "a remainder of a division by zero", IEEE);
    let remainder = libm::fmod(dividend, divisor);
    let is_opposite = follows_divisor && remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0);
    let value = step.formula(|step| {
        if is_opposite {
            step.sum(remainder, divisor)
        } else {
            remainder
        }
    });
    step.finish(value.into())
}
