//! Bytes as string literals of C, Python or Rust: `"\x03\x02#\x07"`.

use spvlens_diagnostic::Span;
use spvlens_module::quoted;

use crate::form::{Decoded, Form, is_binary};

/// Whether `text` starts with a literal whose first bytes are the magic number.
pub(crate) fn is_opening(text: &[u8]) -> bool {
    let [b'"' | b'\'', b'\\', ..] = text else {
        return false;
    };
    let mut rest = &text[1..];
    let start = [(); 4].map(|()| {
        let (byte, length) = character(rest).unwrap_or_default();
        rest = &rest[length..];
        byte
    });
    is_binary(&start)
}

/// The first string from `start` on that is a module.
pub(super) fn decode(text: &[u8], start: usize) -> Option<Decoded> {
    let mut at = (start..text.len()).find(|&at| is_opening(&text[at..]))?;
    let (quote, mut decoded) = (text[at], Decoded::new(Form::Bytes, at));
    // Each turn reads one literal. Those that follow each other are one string.
    while text.get(at) == Some(&quote) {
        at += 1;
        while text.get(at).is_some_and(|&byte| byte != quote) {
            let Some((byte, length)) = character(&text[at..]) else {
                let span = Span::new(at, text.len().min(at + 2));
                let message = format!(
                    "expected an escape for one byte, found {}",
                    quoted(&text[span.range()])
                );
                return Some(decoded.failing(message, span));
            };
            decoded.bytes.push(byte);
            at += length;
        }
        decoded.span.end = text.len().min(at + 1);
        at += 1 + text
            .iter()
            .skip(at + 1)
            .take_while(|it| it.is_ascii_whitespace() || b"+\\b".contains(it))
            .count();
    }
    Some(decoded)
}

/// The byte that `text` starts with, and how long it is there.
fn character(text: &[u8]) -> Option<(u8, usize)> {
    Some(match *text {
        [b'\\', b'x', high, low, ..] => (
            (char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8,
            4,
        ),
        [b'\\', b'n', ..] => (b'\n', 2),
        [b'\\', b'r', ..] => (b'\r', 2),
        [b'\\', b't', ..] => (b'\t', 2),
        [b'\\', b'0'..=b'7', ..] => {
            let digits = text[1..]
                .iter()
                .take(3)
                .map_while(|&it| char::from(it).to_digit(8));
            let (value, count) =
                digits.fold((0, 0), |(value, count), it| (value * 8 + it, count + 1));
            (value.try_into().ok()?, 1 + count)
        }
        [b'\\', byte @ (b'\\' | b'\'' | b'"'), ..] => (byte, 2),
        [b'\\', ..] | [] => return None,
        [byte, ..] => (byte, 1),
    })
}
