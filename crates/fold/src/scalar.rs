//! One component, and the rounding that makes one from a number.

use half::f16;

use crate::{ScalarKind, ScalarType};

/// One component: a type and its exact bits. Two are equal when their bits are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    ty: ScalarType,
    bits: u64,
}

impl Scalar {
    /// The scalar made of as many low bits of `bits` as the type has.
    pub const fn from_bits(ty: ScalarType, bits: u64) -> Self {
        Self {
            ty,
            bits: bits & (u64::MAX >> (64 - ty.width())),
        }
    }

    /// An integer as `ty`: wrapped for an integer type, rounded once for a floating-point type,
    /// and true unless zero for `bool`.
    pub fn from_integer(ty: ScalarType, number: i128) -> Self {
        match ty {
            ScalarType::Bool => Self::from(number != 0),
            // Going through a double would round a 64-bit integer twice.
            ScalarType::Float => Self::from(number as f32),
            _ if ty.is_float() => Self::from_real(ty, number as f64),
            _ => Self::from_bits(ty, number as u64),
        }
    }

    /// A real number as `ty`: rounded once for a floating-point type, cut towards zero and held
    /// within range for an integer type, and true unless zero for `bool`.
    ///
    /// Every NaN becomes the positive quiet one, because processors differ in which they make.
    pub fn from_real(ty: ScalarType, number: f64) -> Self {
        if let Some(layout) = ty.float_layout().filter(|_| number.is_nan()) {
            return Self::from_bits(ty, ty.top_bit() - (1 << (layout.mantissa - 1)));
        }
        match ty {
            ScalarType::Bool => Self::from(number != 0.0),
            ScalarType::Float16 => Self::from_bits(ty, nearest_half(number).to_bits().into()),
            ScalarType::Float => Self::from(number as f32),
            ScalarType::Double => Self::from(number),
            _ => {
                let (least, greatest) = ty.bounds();
                Self::from_integer(ty, (number as i128).clamp(least, greatest))
            }
        }
    }

    /// The same as [`from_real`](Self::from_real), but a floating-point type is rounded toward zero.
    pub fn toward_zero(ty: ScalarType, number: f64) -> Self {
        let nearest = Self::from_real(ty, number);
        let is_beyond = ty.is_float() && nearest.to_real().abs() > number.abs();
        Self::from_bits(ty, nearest.bits - u64::from(is_beyond))
    }

    /// The type.
    pub const fn ty(self) -> ScalarType {
        self.ty
    }

    /// The bits, with zeros above the type's width.
    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// The value as a whole number: exact for an integer, 0 or 1 for `bool`, and cut towards zero
    /// for a floating-point number.
    pub fn to_integer(self) -> i128 {
        let bits = i128::from(self.bits);
        match self.ty.kind() {
            ScalarKind::Float => self.to_real() as i128,
            ScalarKind::Signed if self.bits >= self.ty.top_bit() => bits - (1 << self.ty.width()),
            _ => bits,
        }
    }

    /// The value as a double, which is exact for all but large 64-bit integers.
    pub fn to_real(self) -> f64 {
        match self.ty {
            ScalarType::Float16 => f16::from_bits(self.bits as u16).to_f64_const(),
            ScalarType::Float => f32::from_bits(self.bits as u32).into(),
            ScalarType::Double => f64::from_bits(self.bits),
            _ => self.to_integer() as f64,
        }
    }

    /// Whether the value is other than zero.
    pub fn to_bool(self) -> bool {
        self.to_real() != 0.0
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        self.to_real().is_nan()
    }
}

/// Rounds a double to a half, once.
///
/// `f16::from_f64` rounds twice on some targets. Rounding to an odd float first keeps a trace of
/// the discarded bits, so that the second rounding cannot mistake a near tie for a tie.
fn nearest_half(number: f64) -> f16 {
    let nearest = number as f32;
    let rounded_outwards = f64::from(nearest).abs() > number.abs();
    let inexact = f64::from(nearest) != number;
    let odd = (nearest.to_bits() - u32::from(rounded_outwards)) | u32::from(inexact);
    f16::from_f32_const(f32::from_bits(odd))
}

macro_rules! scalar_from {
    ($($rust:ty => $ty:ident, $bits:expr;)*) => {$(
        impl From<$rust> for Scalar {
            fn from(value: $rust) -> Self {
                Self::from_bits(ScalarType::$ty, $bits(value).into())
            }
        }
    )*};
}

scalar_from! {
    bool => Bool, u8::from;
    i32 => Int, i32::cast_unsigned;
    u32 => Uint, std::convert::identity;
    f32 => Float, f32::to_bits;
    f64 => Double, f64::to_bits;
}
