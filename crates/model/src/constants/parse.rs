//! The text of a value for a specialization constant.

use spvlens_fold::{Scalar, ScalarKind, ScalarType};

/// `text` as a value of `ty`. With `is_signless`, an integer may be negative whatever its type.
///
/// # Errors
///
/// What is wrong, as the end of a sentence that starts with the text.
pub(super) fn parse(text: &str, ty: ScalarType, is_signless: bool) -> Result<Scalar, String> {
    let text = text.trim().to_ascii_lowercase().replace('\u{2212}', "-");
    let too_large = || format!("does not fit in the {} bits of a `{ty}`", ty.width());
    if let Some(hex) = text.strip_prefix("0x").filter(|_| ty != ScalarType::Bool) {
        let hex = hex.trim_end_matches(['u', 'l']);
        if hex.is_empty() || !hex.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Err("is not a hexadecimal number".to_owned());
        }
        let bits = u64::from_str_radix(hex, 16)
            .ok()
            .filter(|&it| Scalar::from_bits(ty, it).bits() == it);
        return bits
            .map(|it| Scalar::from_bits(ty, it))
            .ok_or_else(too_large);
    }
    match (ty.kind(), &*text) {
        (ScalarKind::Bool, "true" | "1") => Ok(true.into()),
        (ScalarKind::Bool, "false" | "0") => Ok(false.into()),
        (ScalarKind::Bool, _) => Err("is neither `true` nor `false`".to_owned()),
        (ScalarKind::Float, _) => {
            let is_infinity = text.contains("inf");
            let digits = if is_infinity {
                &text
            } else {
                text.trim_end_matches(['f', 'l', 'h'])
            };
            // Going through a double would round a float twice.
            let number = if ty == ScalarType::Float {
                digits.parse::<f32>().map(f64::from)
            } else {
                digits.parse()
            };
            let value = Scalar::from_real(
                ty,
                number.map_err(|_| "is not a number such as `1.5` or `2e-3`")?,
            );
            if value.to_real().is_infinite() && !is_infinity {
                Err(format!("is too large for a `{ty}`"))
            } else {
                Ok(value)
            }
        }
        _ => {
            let (least, greatest) = ty.bounds();
            let least = if is_signless {
                least.min(-(greatest + 1) / 2)
            } else {
                least
            };
            let number = text
                .trim_end_matches(['u', 'l'])
                .parse()
                .ok()
                .filter(|it| (least..=greatest).contains(it));
            let range = || {
                format!(
                    "is not a whole number from {least} to {greatest}, as its type `{ty}` requires"
                )
            };
            number
                .map(|it| Scalar::from_integer(ty, it))
                .ok_or_else(range)
        }
    }
}
