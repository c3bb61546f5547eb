//! Base64, in lines or not, in either alphabet, and within a string or a data URL.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use spvlens_grammar::Opcode;

use crate::form::{Decoded, Form, ends_a_function, may_follow_function};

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
    for (at, &byte) in text.iter().enumerate().skip(start) {
        if !byte.is_ascii_whitespace() {
            let Some(digit) = digit(byte) else { break };
            if at > end && has_ended(&digits, &text[at..]) {
                break;
            }
            digits.push(digit);
            end = at + 1;
        }
    }
    end += text[end..]
        .iter()
        .take(2)
        .take_while(|&&it| it == b'=')
        .count();
    // One digit alone is less than a byte. The module will show that it is cut short.
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    Some(Decoded {
        bytes: LENIENT.decode(digits).ok()?,
        ..Decoded::new(Form::Base64, start).ending_at(end)
    })
}

/// In the standard alphabet.
fn digit(byte: u8) -> Option<u8> {
    match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => (byte.is_ascii_alphanumeric() || b"+/".contains(&byte)).then_some(byte),
    }
}

/// Whether the word at `next` is no more of the module. Without padding, only the module shows where it ends.
fn has_ended(digits: &[u8], next: &[u8]) -> bool {
    let last = digits
        .last_chunk::<8>()
        .filter(|_| digits.len().is_multiple_of(4));
    if !last
        .and_then(|it| LENIENT.decode(it).ok())
        .is_some_and(|it| ends_a_function(&it))
    {
        return false;
    }
    let next = next.iter().take(16).filter(|it| !it.is_ascii_whitespace());
    let next = Vec::from_iter(next.map_while(|&it| digit(it)).take(8));
    let opcodes = match LENIENT.decode(next).as_deref() {
        Ok(&[low, high, _, 0, ..]) => [low, high],
        Ok(&[0, _, high, low, ..]) => [low, high],
        _ => return true,
    };
    !may_follow_function(Opcode(u16::from_le_bytes(opcodes)))
}
