//! The basic floating-point operations, each rounded to the type of the step's result, and whether
//! that lost anything.
//!
//! A double does not always hold the exact result to compare with, so each operation is undone
//! in a way that cannot round.

use super::{Loss, Step};
use crate::Scalar;

/// The significand without its trailing zeros; 0 for a zero, an infinity or a NaN.
pub(super) fn odd_part(number: f64) -> u128 {
    if number == 0.0 || !number.is_finite() {
        return 0;
    }
    let whole = libm::scalbn(libm::frexp(number.abs()).0, 53) as u64;
    (whole >> whole.trailing_zeros()).into()
}

/// Whether `root`, a rounded square root of `number`, is the exact one.
pub(super) fn is_exact_root(root: f64, number: f64) -> bool {
    odd_part(root).pow(2) == odd_part(number)
}

impl Step {
    /// `number` rounded to the type of the result.
    pub(super) fn real(&mut self, number: f64) -> Scalar {
        self.approximate(number, true)
    }

    /// The same, for a `number` that is itself the true result only if `is_exact`.
    pub(super) fn approximate(&mut self, number: f64, is_exact: bool) -> Scalar {
        let rounded = Scalar::from_real(self.result.scalar(), number);
        self.computed_nan |= number.is_nan();
        let is_lossless = number.is_nan() || (is_exact && rounded.to_real() == number);
        self.lose(!is_lossless, Loss::Rounded);
        rounded
    }

    pub(super) fn sum(&mut self, a: f64, b: f64) -> f64 {
        let sum = a + b;
        // Taking the larger operand from the sum never rounds.
        let is_exact = a.is_infinite() || b.is_infinite() || (sum - a == b && sum - b == a);
        self.approximate(sum, is_exact).to_real()
    }

    pub(super) fn product(&mut self, a: f64, b: f64) -> f64 {
        let is_exact = odd_part(a) * odd_part(b) == odd_part(a * b);
        self.approximate(a * b, is_exact).to_real()
    }

    pub(super) fn quotient(&mut self, a: f64, b: f64) -> f64 {
        let is_exact = odd_part(b) == 0 || odd_part(a / b) * odd_part(b) == odd_part(a);
        self.approximate(a / b, is_exact).to_real()
    }

    pub(super) fn root(&mut self, number: f64) -> f64 {
        let root = libm::sqrt(number);
        self.approximate(root, is_exact_root(root, number))
            .to_real()
    }

    /// What `formula` gives, whose every operation is one of those above.
    pub(super) fn formula(&mut self, formula: impl FnOnce(&mut Self) -> f64) -> Scalar {
        let number = formula(self);
        self.real(number)
    }
}
