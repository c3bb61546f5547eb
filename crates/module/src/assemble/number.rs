//! Literal numbers as spirv-as reads them.

use spvlens_grammar::enumerants::FPEncoding;

use crate::literal::{FIXED_POINT_ONE, FloatLayout, NumberType, SCALE_BIAS};

/// The bits of `text` as a literal of `ty`; a narrow signed integer is extended by its sign.
///
/// # Errors
///
/// What is wrong, as the end of a sentence that starts with the text.
pub(super) fn parse(text: &str, ty: NumberType) -> Result<u64, String> {
    match ty {
        NumberType::Integer { width: 65.., .. } => Err(
            "must be written as raw `!` words, because its type has more than 64 bits".to_owned(),
        ),
        NumberType::Integer { width, signed } => integer(text, width, signed),
        NumberType::Float {
            width: 8,
            encoding: Some(encoding),
        } if FPEncoding(encoding) == FPEncoding::Float8UnsignedE8M0EXT => scale(text),
        NumberType::Float {
            width: 8,
            encoding: Some(encoding),
        } if FPEncoding(encoding) == FPEncoding::MXInt8EXT => fixed_point(text),
        NumberType::Float { width, encoding } => {
            let layout = FloatLayout::of(width, encoding).filter(|it| it.width() == width);
            float(
                text,
                layout.ok_or(
                    "must be written as raw `!` words, because the layout of its type is not known",
                )?,
            )
        }
    }
}

/// A number without a sign, as C writes it, and whether it is in hex.
pub(super) fn magnitude(text: &str) -> Option<(u64, bool)> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    let number = u64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))?;
    Some((number, radix == 16))
}

fn sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['-', '+']).unwrap_or(text),
    )
}

fn integer(text: &str, width: u32, signed: bool) -> Result<u64, String> {
    let (is_negative, digits) = sign(text);
    let (magnitude, is_hex) = magnitude(digits).ok_or("is not an integer of at most 64 bits")?;
    let (unused, half) = (64 - width, 1 << (width - 1));
    match (signed, is_negative) {
        (false, true) => return Err("is negative, but its type is unsigned".to_owned()),
        (false, false) if magnitude.leading_zeros() >= unused => return Ok(magnitude),
        (true, true) if magnitude <= half => return Ok(magnitude.wrapping_neg()),
        // Hex gives the bits, so it may set the sign.
        (true, false) if magnitude < half || (is_hex && magnitude.leading_zeros() >= unused) => {
            return Ok(((magnitude << unused).cast_signed() >> unused).cast_unsigned());
        }
        _ => {}
    }
    Err(format!(
        "does not fit in {} integer of {width} bits",
        if signed { "a signed" } else { "an unsigned" }
    ))
}

/// The highest exponent stands for a NaN. spirv-as refuses it, although spirv-dis prints it.
fn scale(text: &str) -> Result<u64, String> {
    let bits = float(text, FloatLayout::DOUBLE)?;
    let biased = (bits >> 52).cast_signed() - FloatLayout::DOUBLE.bias() + i64::from(SCALE_BIAS);
    match biased {
        0..=255 if bits << 12 == 0 => Ok(biased.cast_unsigned()),
        _ => Err("is not a power of two from `0x1p-127` to `0x1p+128`".to_owned()),
    }
}

fn fixed_point(text: &str) -> Result<u64, String> {
    let steps = f64::from_bits(float(text, FloatLayout::DOUBLE)?) * f64::from(FIXED_POINT_ONE);
    match steps as i8 {
        whole if f64::from(whole) == steps => Ok(whole.cast_unsigned().into()),
        _ => Err("is not a multiple of 1/64 from -2 to just below 2".to_owned()),
    }
}

fn float(text: &str, layout: FloatLayout) -> Result<u64, String> {
    const MALFORMED: &str = "is not a number such as `1.5`, `2e-3` or `0x1.8p+1`";
    let (is_negative, digits) = sign(text);
    let sign = u64::from(is_negative) << (layout.width() - 1);
    if let Some(hex) = digits.strip_prefix("0x") {
        let (significand, exponent) = hex_float(hex).ok_or(MALFORMED)?;
        return Ok(sign | truncate(significand, exponent, layout));
    }
    if !digits.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
        return Err(format!(
            "{MALFORMED}; infinity is `0x1p+{}`",
            layout.bias() + 1
        ));
    }
    // A narrow type is read as a float, and then cut toward zero.
    let value = match layout.width() {
        64 => digits.parse::<f64>(),
        _ => digits.parse::<f32>().map(f64::from),
    };
    let value = value.map_err(|_| MALFORMED)?;
    let (biased, fraction) = (
        (value.to_bits() >> 52) as i64,
        value.to_bits() & ((1 << 52) - 1),
    );
    let is_too_large = match layout.exponent_bits {
        // E4M3 has no infinity, and uses its highest exponent for numbers up to this.
        4 => value > 448.0,
        // Those of 4 and 6 bits use all of theirs.
        ..4 => {
            value
                > f64::from(((2_u32 << layout.fraction_bits) - 1) << (layout.bias() + 1))
                    / f64::from(1_u32 << layout.fraction_bits)
        }
        _ => biased - 1023 > layout.bias(),
    };
    if is_too_large {
        return Err(format!(
            "is too large for a float of {} bits",
            layout.width()
        ));
    }
    Ok(sign
        | truncate(
            fraction | u64::from(biased != 0) << 52,
            biased.max(1) - 1075,
            layout,
        ))
}

/// `1.8p+1` as a whole number and the power of two that it is multiplied by.
fn hex_float(text: &str) -> Option<(u64, i64)> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (mut significand, mut exponent) = (0_u64, i64::from(exponent.parse::<i32>().ok()?));
    exponent -= 4 * fraction.len() as i64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        match significand.leading_zeros() {
            4.. => significand = significand << 4 | digit,
            _ => exponent += 4,
        }
    }
    Some((significand, exponent))
}

/// The bits of a magnitude, cut toward zero. The highest exponent keeps its fraction, so that it
/// can spell a NaN, and anything above it is that exponent alone.
fn truncate(significand: u64, exponent: i64, layout: FloatLayout) -> u64 {
    let Some(top) = significand.checked_ilog2() else {
        return 0;
    };
    let (biased, highest) = (
        exponent + i64::from(top) + layout.bias(),
        2 * layout.bias() + 1,
    );
    let bits = (significand << (63 - top)) >> (63 - layout.fraction_bits);
    match biased {
        ..=0 => bits >> (1 - biased).min(63),
        _ if biased > highest => highest.cast_unsigned() << layout.fraction_bits,
        // The implicit one adds itself to the exponent.
        _ => ((biased - 1).cast_unsigned() << layout.fraction_bits) + bits,
    }
}
