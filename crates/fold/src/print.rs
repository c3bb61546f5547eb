//! Values as text.

use std::fmt;

use crate::{Scalar, ScalarKind, ScalarType, Value};

/// Enough decimal digits to tell any two halves apart.
const HALF_DIGITS: usize = 5;

/// The most significant digits that the exact value of a double has.
const DOUBLE_DIGITS: usize = 767;

impl Value {
    /// GLSL that folds back to this type and these bits: `vec2(0.1, -3.0)`.
    pub fn literal(&self) -> String {
        if let Some(scalar) = self.as_scalar() {
            return scalar.literal();
        }
        let components: Vec<_> = self.components().map(Scalar::literal).collect();
        format!("{}({})", self.ty(), components.join(", "))
    }
}

impl Scalar {
    /// The bits as `0x` and lower-case hex, padded to the width of the type.
    pub fn hex(self) -> String {
        let digits = self.ty().width().div_ceil(4) as usize;
        format!("0x{:0digits$x}", self.bits())
    }

    /// GLSL that folds back to this type and these bits. Infinities and NaNs, which have no
    /// literal, are written as bit casts, and 8-bit integers as constructors.
    pub fn literal(self) -> String {
        let finite = self.to_real().is_finite();
        let suffix = match self.ty() {
            ScalarType::Float16 if !finite => {
                return format!("uint16BitsToFloat16({}us)", self.hex());
            }
            ScalarType::Float if !finite => return format!("uintBitsToFloat({}u)", self.hex()),
            ScalarType::Double if !finite => {
                return format!("uint64BitsToDouble({}ul)", self.hex());
            }
            ty @ (ScalarType::Int8 | ScalarType::Uint8) => return format!("{ty}({self})"),
            ScalarType::Bool | ScalarType::Int | ScalarType::Float => "",
            ScalarType::Int16 => "s",
            ScalarType::Uint16 => "us",
            ScalarType::Uint => "u",
            ScalarType::Int64 => "l",
            ScalarType::Uint64 => "ul",
            ScalarType::Float16 => "hf",
            ScalarType::Double => "lf",
        };
        format!("{self}{suffix}")
    }

    /// Every decimal digit of the value: `0.100000001490116119384765625` for the float `0.1`.
    pub fn exact_decimal(self) -> String {
        let exact = self.to_real();
        if !self.ty().is_float() || !exact.is_finite() || self.is_written_whole() {
            return self.to_string();
        }
        let is_moderate = (1e-7..1e21).contains(&exact.abs());
        let text = if is_moderate {
            format!("{exact:.DOUBLE_DIGITS$}")
        } else {
            format!("{exact:.DOUBLE_DIGITS$e}")
        };
        let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        let digits = digits.trim_end_matches('0');
        let zero = if digits.ends_with('.') { "0" } else { "" };
        format!("{digits}{zero}{exponent}")
    }

    /// Whether this float is a whole number that is written without an exponent.
    fn is_written_whole(self) -> bool {
        let exact = self.to_real();
        libm::trunc(exact) == exact && exact.abs() < 1e16
    }

    /// The number with the fewest digits that rounds to this half.
    fn shortest_half(self) -> f64 {
        let exact = self.to_real();
        (0..HALF_DIGITS)
            .filter_map(|decimals| format!("{exact:.decimals$e}").parse().ok())
            .find(|&short| Self::from_real(self.ty(), short) == self)
            .unwrap_or(exact)
    }
}

/// The value for people to read: `true`, `-7`, `0.1`, `1e30`, `-inf`, `NaN`. A floating-point
/// number has the fewest digits that identify it within its type, but a whole number is exact,
/// since 1073741800 is a surprising name for 2^30.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ty().kind(), self.ty().width()) {
            (ScalarKind::Bool, _) => write!(f, "{}", self.to_bool()),
            (ScalarKind::Signed, _) => write!(f, "{}", self.to_integer() as i64),
            (ScalarKind::Unsigned, _) => write!(f, "{}", self.bits()),
            (ScalarKind::Float, _) if self.is_written_whole() => write!(f, "{:?}", self.to_real()),
            (ScalarKind::Float, 16) => write!(f, "{:?}", self.shortest_half()),
            (ScalarKind::Float, 32) => write!(f, "{:?}", self.to_real() as f32),
            (ScalarKind::Float, _) => write!(f, "{:?}", self.to_real()),
        }
    }
}
