//! Literal numbers, and how spirv-dis spells them.

use std::fmt::{self, Write};

use spvlens_grammar::enumerants::FPEncoding;
use spvlens_grammar::{Kind, Opcode};

/// `Float8UnsignedE8M0EXT` is only an exponent, with this added.
pub(crate) const SCALE_BIAS: i32 = 127;
/// `MXInt8EXT` is a signed integer, in which this stands for 1.
pub(crate) const FIXED_POINT_ONE: f32 = 64.0;

/// How to read the words of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    Integer { width: u32, signed: bool },
    Float { width: u32, encoding: Option<u32> },
}

impl NumberType {
    pub(crate) const WORD: Self = Self::Integer {
        width: 32,
        signed: false,
    };
    pub(crate) const FLOAT: Self = Self::Float {
        width: 32,
        encoding: None,
    };

    /// The type that the instruction of these words declares, if it is a scalar number.
    pub(crate) fn declared_by(words: &[u32]) -> Option<Self> {
        let &[first, _, width @ 1..=u32::MAX, ref rest @ ..] = words else {
            return None;
        };
        match Opcode(first as u16) {
            Opcode::TypeInt => Some(Self::Integer {
                width,
                signed: *rest.first()? != 0,
            }),
            Opcode::TypeFloat => Some(Self::Float {
                width,
                encoding: rest.first().copied(),
            }),
            _ => None,
        }
    }

    pub(crate) fn word_count(self) -> usize {
        let (Self::Integer { width, .. } | Self::Float { width, .. }) = self;
        width.div_ceil(32) as usize
    }
}

/// A literal number with its type.
///
/// `Display` spells it as spirv-dis does. Where spirv-dis prints nothing (above 64 bits, or a float
/// of unknown layout) it gives the bits in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number<'m> {
    pub(crate) kind: NumberType,
    /// The lowest word first.
    pub(crate) words: &'m [u32],
}

impl Number<'_> {
    /// Its bits, unless there are more than 64.
    pub fn bits(self) -> Option<u64> {
        crate::NumberWords(self.words).bits()
    }

    /// Appends what spirv-dis prints, which may be nothing.
    pub(crate) fn spell(self, out: &mut String) {
        let (bits, signed_value) = match *self.words {
            [word] => (u64::from(word), i64::from(word.cast_signed())),
            [low, high] => {
                let bits = u64::from(high) << 32 | u64::from(low);
                (bits, bits.cast_signed())
            }
            _ => return,
        };
        match self.kind {
            NumberType::Integer { signed: true, .. } => {
                out.push_str(itoa::Buffer::new().format(signed_value));
            }
            NumberType::Integer { signed: false, .. } => {
                out.push_str(itoa::Buffer::new().format(bits))
            }
            NumberType::Float { width, encoding } => match encoding.map(FPEncoding) {
                Some(FPEncoding::Float8UnsignedE8M0EXT) => {
                    _ = write!(out, "0x1p{:+}", i32::from(bits as u8) - SCALE_BIAS);
                }
                // Each of its values is also a bfloat16.
                Some(FPEncoding::MXInt8EXT) => {
                    let value = f32::from(bits as i8) / FIXED_POINT_ONE;
                    FloatLayout::BRAIN.spell((value.to_bits() >> 16).into(), out);
                }
                _ => {
                    if let Some(layout) = FloatLayout::of(width, encoding) {
                        layout.spell(bits, out);
                    }
                }
            },
        }
    }
}

impl fmt::Display for Number<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.spell(&mut text);
        if !text.is_empty() {
            return f.write_str(&text);
        }
        f.write_str("0x")?;
        self.words
            .iter()
            .rev()
            .try_for_each(|word| write!(f, "{word:08x}"))
    }
}

/// The widths of a binary float's fields, after its sign bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FloatLayout {
    pub(crate) exponent_bits: u32,
    pub(crate) fraction_bits: u32,
}

impl FloatLayout {
    const SINGLE: Self = Self {
        exponent_bits: 8,
        fraction_bits: 23,
    };
    const BRAIN: Self = Self {
        exponent_bits: 8,
        fraction_bits: 7,
    };
    pub(crate) const DOUBLE: Self = Self {
        exponent_bits: 11,
        fraction_bits: 52,
    };

    pub(crate) fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub(crate) fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    pub(crate) fn of(width: u32, encoding: Option<u32>) -> Option<Self> {
        let encoding = match encoding {
            Some(value) => Some(Kind::FPEncoding.by_value(value)?.name()),
            None => None,
        };
        let (exponent_bits, fraction_bits) = match (width, encoding) {
            (33.., _) => return Some(Self::DOUBLE),
            (32, None) => return Some(Self::SINGLE),
            (16, None) => (5, 10),
            (_, Some("BFloat16KHR")) => return Some(Self::BRAIN),
            (_, Some("Float8E4M3EXT")) => (4, 3),
            (_, Some("Float8E5M2EXT")) => (5, 2),
            (_, Some("Float6E2M3EXT")) => (2, 3),
            (_, Some("Float6E3M2EXT")) => (3, 2),
            (_, Some("Float4E2M1EXT")) => (2, 1),
            _ => return None,
        };
        Some(Self {
            exponent_bits,
            fraction_bits,
        })
    }

    /// Decimal for a zero or normal float or double, with enough digits to read back. Otherwise a
    /// hex float, in which the highest exponent stands for infinity and NaN.
    fn spell(self, bits: u64, out: &mut String) {
        let Self {
            exponent_bits,
            fraction_bits,
        } = self;
        let fraction_mask = (1 << fraction_bits) - 1;
        let highest_exponent = (1 << exponent_bits) - 1;
        let mut fraction = bits & fraction_mask;
        let biased = (bits >> fraction_bits) as i32 & highest_exponent;
        if bits >> (fraction_bits + exponent_bits) & 1 == 1 {
            out.push('-');
        }

        let is_zero = biased == 0 && fraction == 0;
        let is_ordinary = is_zero || (biased != 0 && biased != highest_exponent);
        match self {
            Self::SINGLE if is_ordinary => {
                return spell_decimal(f32::from_bits(bits as u32).abs().into(), 9, out);
            }
            Self::DOUBLE if is_ordinary => {
                return spell_decimal(f64::from_bits(bits).abs(), 17, out);
            }
            _ if is_zero => return out.push_str("0x0p+0"),
            _ => {}
        }

        let mut exponent = biased - highest_exponent / 2;
        if biased == 0 {
            // A subnormal is shifted until its highest set bit is the implicit one.
            let shift = fraction_bits - fraction.ilog2();
            fraction = (fraction << shift) & fraction_mask;
            exponent += 1 - shift.cast_signed();
        }
        let digits = fraction_bits.div_ceil(4) as usize;
        let fraction = format!(
            ".{:0digits$x}",
            fraction << (digits as u32 * 4 - fraction_bits)
        );
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        _ = write!(out, "0x1{fraction}p{exponent:+}");
    }
}

/// C's `%.{precision}g` of a magnitude.
fn spell_decimal(magnitude: f64, precision: usize, out: &mut String) {
    let scientific = format!("{magnitude:.*e}", precision - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let (first, rest) = (&mantissa[..1], &mantissa[2..]);

    let is_scientific = exponent < -4 || exponent >= precision as i32;
    if is_scientific {
        out.push_str(mantissa);
    } else if let Ok(whole_digits) = usize::try_from(exponent) {
        out.extend([first, &rest[..whole_digits], ".", &rest[whole_digits..]]);
    } else {
        out.extend([
            &"0.000"[..exponent.unsigned_abs() as usize + 1],
            first,
            rest,
        ]);
    }
    out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
    if is_scientific {
        _ = write!(out, "e{exponent:+03}");
    }
}
