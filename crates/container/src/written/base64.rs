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

pub(crate) fn is_start(text: &[u8]) -> bool {
    STARTS.iter().any(|it| text.starts_with(it))
}

/// The first base64 from `start` on that may be a module.
pub(super) fn decode(text: &[u8], start: usize) -> Option<Decoded> {
    let starts_here = |&at: &usize| {
        matches!(text[at], b'A' | b'B' | b'H')
            && is_start(&text[at..])
            && !text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
    };
    let start = (start..text.len()).find(starts_here)?;
    let (mut digits, mut end) = (Vec::new(), start);
    for &byte in &text[start..] {
        match byte {
            b'-' => digits.push(b'+'),
            b'_' => digits.push(b'/'),
            _ if byte.is_ascii_alphanumeric() || b"+/".contains(&byte) => digits.push(byte),
            _ if byte.is_ascii_whitespace() => {}
            _ => break,
        }
        end += 1;
    }
    // One digit alone is less than a byte. The module will show that it is cut short.
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    Some(Decoded {
        bytes: LENIENT.decode(digits).ok()?,
        ..Decoded::new(Form::Base64, start).ending_at(end)
    })
}
