//! Numeric literals (GLSL 4.60, sections 4.1.3 and 4.1.4, with the suffixes of the sized types).

use std::cmp::Ordering;

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{Loss, Scalar, ScalarType};

use crate::Token;

/// The value of a numeric literal, rounded once, straight to its type.
///
/// # Errors
///
/// If the token is not a well-formed literal, or is an integer with more bits than its type.
pub fn number(token: &Token<'_>) -> Result<Scalar, Diagnostic> {
    let text = token.text.to_ascii_lowercase();
    let number = match text.strip_prefix("0x") {
        Some(digits) => integer(digits, 16),
        None if text.contains(['.', 'e']) => real(&text),
        None if text.ends_with('f') => {
            Err("needs a decimal point or an exponent to be a floating-point number".into())
        }
        None => integer(&text, if text.starts_with('0') { 8 } else { 10 }),
    };
    number.map_err(|fault| {
        Diagnostic::error(
            "bad-number",
            format!("{} {fault}", token.quoted()),
            token.span(),
        )
    })
}

/// A floating-point literal without its suffix.
fn digits(text: &str) -> &str {
    text.trim_end_matches(['f', 'F', 'l', 'L', 'h', 'H'])
}

/// The literal `token`, whose value is `number`, as glslang reads it, and its bug if it misreads.
pub(crate) fn in_glslang(token: &Token<'_>, number: Scalar) -> (Scalar, Option<&'static str>) {
    let text = digits(&token.text).to_ascii_lowercase();
    let Some(double) = text.parse::<f64>().ok().filter(|_| number.ty().is_float()) else {
        return (number, None);
    };
    // Its quick path, for up to 15 digits, cannot multiply once it has seen a negative exponent.
    let significant = significant_digits(&text);
    let is_quick = text.contains("e-") && significant.len() <= 15;
    match significant.parse::<f64>() {
        Ok(bare) if is_quick && double > bare => {
            let bug = "before a negative exponent it drops trailing zeros, so `300e-1` is 3";
            (bare.into(), Some(bug))
        }
        _ => (double.into(), None),
    }
}

/// How `number` differs from the literal `token` that it was read from.
pub(crate) fn loss(token: &Token<'_>, number: Scalar) -> Option<Loss> {
    if !number.ty().is_float() {
        return (number.to_integer() < 0).then_some(Loss::Wrapped);
    }
    let written = significant_digits(&digits(&token.text).to_ascii_lowercase());
    (written != significant_digits(&number.exact_decimal())).then_some(Loss::Rounded)
}

fn integer(text: &str, radix: u32) -> Result<Scalar, String> {
    let end = text.find(|digit: char| !digit.is_digit(radix.max(10)));
    let (digits, suffix) = text.split_at(end.unwrap_or(text.len()));
    let ty = match suffix {
        _ if digits.is_empty() => return Err("has no digits".into()),
        _ if radix == 8 && digits.contains(['8', '9']) => {
            return Err("starts with 0, so it is octal and cannot have an 8 or a 9".into());
        }
        "" => ScalarType::Int,
        "u" => ScalarType::Uint,
        "l" => ScalarType::Int64,
        "ul" => ScalarType::Uint64,
        "s" => ScalarType::Int16,
        "us" => ScalarType::Uint16,
        _ => {
            return Err(
                "has an unknown suffix; an integer takes `u`, `l`, `ul`, `s` or `us`".into(),
            );
        }
    };
    // Only the bit pattern has to fit: `0xffffffff` and `4294967295` are both the int -1.
    match u64::from_str_radix(digits, radix).map(|bits| (bits, Scalar::from_bits(ty, bits))) {
        Ok((bits, scalar)) if scalar.bits() == bits => Ok(scalar),
        Ok(_) => Err(format!(
            "does not fit the {} bits of `{ty}`; the suffixes `l` and `ul` give 64",
            ty.width()
        )),
        Err(_) => Err("does not fit in 64 bits".into()),
    }
}

fn real(text: &str) -> Result<Scalar, String> {
    let digits =
        text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() && letter != 'e');
    let number = match &text[digits.len()..] {
        "" | "f" => digits.parse::<f32>().map(Scalar::from),
        "lf" => digits.parse::<f64>().map(Scalar::from),
        "hf" => digits.parse().map(|double| half(digits, double)),
        _ => {
            return Err(
                "has an unknown suffix; a floating-point number takes `f`, `lf` or `hf`".into(),
            );
        }
    };
    number.map_err(|_| "is not a number; expected a form such as `1.5`, `.5f` or `2e-3`".into())
}

/// The half nearest to `decimal`, given the nearest double.
///
/// Rounding the double again is wrong only if it fell exactly between two halves while the
/// decimal lies to one side. The digits settle that, and no such midpoint is a power of ten, so
/// both numbers have their first digit in the same place.
fn half(decimal: &str, double: f64) -> Scalar {
    let round = |number| Scalar::from_real(ScalarType::Float16, number);
    let (below, above) = (round(double.next_down()), round(double.next_up()));
    let is_midpoint = below != above && double > 0.0 && f64::from(double as f32) == double;
    if !is_midpoint {
        return round(double);
    }
    // A midpoint has at most 22 significant digits.
    match significant_digits(decimal).cmp(&significant_digits(&format!("{double:.30e}"))) {
        Ordering::Less => below,
        Ordering::Equal => round(double),
        Ordering::Greater => above,
    }
}

fn significant_digits(decimal: &str) -> String {
    let mantissa = decimal
        .split_once('e')
        .map_or(decimal, |(mantissa, _)| mantissa);
    mantissa.replace('.', "").trim_matches('0').into()
}
