//! Base64, in lines or not, in either alphabet, and within a string or a data URL.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::form::{Decoded, Form};

/// How the magic number starts in each byte order, and how gzip data does.
const STARTS: [&[u8]; 3] = [b"AwIjB", b"ByMCA", b"H4sI"];

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

pub(crate) fn decode(text: &[u8]) -> Option<Decoded> {
    let starts_here = |&at: &usize| {
        let is_start = STARTS.iter().any(|it| text[at..].starts_with(it));
        is_start && !text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
    };
    let rest = text[(0..text.len()).find(starts_here)?..]
        .iter()
        .filter(|it| !it.is_ascii_whitespace());
    let mut digits = Vec::from_iter(rest.map_while(|&byte| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => (byte.is_ascii_alphanumeric() || b"+/".contains(&byte)).then_some(byte),
    }));
    // One digit alone is less than a byte. The module will show that it is cut short.
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    Some(Decoded {
        bytes: LENIENT.decode(digits).ok()?,
        ..Decoded::new(Form::Base64)
    })
}
