//! Numbers as people write them.

use std::num::ParseIntError;

/// A decimal, `0x` or `0b` number, with C's `u` suffix or without.
///
/// `None` if `text` is not a number at all, and an error if it is negative or does not fit a word.
pub(crate) fn parse(text: &str) -> Option<Result<u32, ParseIntError>> {
    let signed = text.strip_suffix(['u', 'U']).unwrap_or(text);
    let magnitude = signed.strip_prefix('-').unwrap_or(signed);
    let (radix, digits) = match magnitude.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, magnitude),
    };
    let is_number = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    let is_negative = magnitude.len() < signed.len();
    is_number.then(|| u32::from_str_radix(if is_negative { signed } else { digits }, radix))
}
