//! A list of words or bytes, alone or in the source code of any language with C's comments.

use spvlens_diagnostic::Span;
use spvlens_module::quoted;

use crate::form::{Decoded, Form, is_binary};

/// A list is the module if it starts with the magic number and has at least a header's worth.
const LEAST_NUMBERS: usize = 5;

const SUFFIXES: [&str; 12] = [
    "", "u", "l", "ul", "lu", "ull", "u8", "u32", "i8", "i32", "n", "b",
];

const CASTS: [&[u8]; 5] = [b"(byte)", b"(char)", b"(int)", b"(uint8_t)", b"(uint32_t)"];

#[derive(Clone)]
struct Tokens<'t> {
    text: &'t [u8],
    position: usize,
}

impl<'t> Iterator for Tokens<'t> {
    type Item = (Span, &'t [u8]);

    /// A word, a number with its sign, or any other byte but commas and white space.
    fn next(&mut self) -> Option<Self::Item> {
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_'".contains(byte);
        loop {
            let rest = &self.text[self.position..];
            let (length, is_token) = match rest {
                [] => return None,
                [b'/', b'/', ..] | [b'#', b' ', ..] => (
                    rest.iter()
                        .take_while(|&&it| it != b'\n' && it != b'\r')
                        .count(),
                    false,
                ),
                [b'/', b'*', inner @ ..] => (
                    inner
                        .windows(2)
                        .position(|it| it == b"*/")
                        .map_or(rest.len(), |end| end + 4),
                    false,
                ),
                [b'(', ..] if CASTS.iter().any(|cast| rest.starts_with(cast)) => {
                    (rest.iter().take_while(|&&it| it != b')').count() + 1, false)
                }
                [
                    b's',
                    b't',
                    b'd',
                    b':',
                    b':',
                    b'b',
                    b'y',
                    b't',
                    b'e',
                    b'{' | b'(',
                    inner @ ..,
                ] => {
                    let (start, length) = (
                        self.position + "std::byte{".len(),
                        inner.iter().take_while(is_word).count(),
                    );
                    self.position = self.text.len().min(start + length + 1);
                    return Some((Span::new(start, start + length), &inner[..length]));
                }
                [b',' | b'\\' | b' ' | b'\t'..=b'\r', ..] => (1, false),
                [0xc2, 0xa0, ..] => (2, false),
                [first, others @ ..] if is_word(&first) || *first == b'-' => {
                    (1 + others.iter().take_while(is_word).count(), true)
                }
                _ => (1, true),
            };
            self.position += length;
            if is_token {
                return Some((
                    Span::new(self.position - length, self.position),
                    &rest[..length],
                ));
            }
        }
    }
}

pub(crate) fn decode(text: &[u8]) -> Option<Decoded> {
    let mut tokens = Tokens { text, position: 0 };
    let (form, width) = loop {
        if let Some(found) = kind_of_list(tokens.clone()) {
            break found;
        }
        tokens.next()?;
    };
    let mut decoded = Decoded::new(form);
    for (span, token) in tokens {
        if matches!(token, b"}" | b"]" | b")" | b";") {
            break;
        }
        let Some(bytes) = number(token, width) else {
            let message = format!(
                "expected a number of {} bits, found {}",
                width * 8,
                quoted(token)
            );
            return Some(decoded.failing(message, span));
        };
        decoded.bytes.extend(&bytes[..width]);
    }
    Some(decoded)
}

/// The form of the list that starts here and the bytes of each number, if it is a module.
fn kind_of_list(tokens: Tokens<'_>) -> Option<(Form, usize)> {
    [(Form::Words, 4), (Form::Bytes, 1)]
        .into_iter()
        .find(|&(_, width)| {
            let mut numbers = tokens.clone().map_while(|(_, token)| number(token, width));
            let first = numbers
                .by_ref()
                .take(4 / width)
                .flat_map(|bytes| bytes.into_iter().take(width));
            is_binary(&Vec::from_iter(first)) && numbers.nth(LEAST_NUMBERS - 2).is_some()
        })
}

/// The bytes of a number that fits `width` of them, signed or not, lowest first.
fn number(token: &[u8], width: usize) -> Option<[u8; 4]> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let (digits, radix) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        _ => (unsigned, 10),
    };
    let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix) || b"_'".contains(byte);
    let (digits, suffix) = digits.split_at(digits.iter().take_while(is_digit).count());
    if !digits.first()?.is_ascii_hexdigit()
        || !SUFFIXES
            .iter()
            .any(|it| suffix.eq_ignore_ascii_case(it.as_bytes()))
    {
        return None;
    }
    let mut values = digits
        .iter()
        .filter_map(|&it| char::from(it).to_digit(radix));
    let magnitude = i64::from(values.try_fold(0_u32, |sum, digit| {
        sum.checked_mul(radix)?.checked_add(digit)
    })?);
    let (value, size) = (
        if unsigned == token {
            magnitude
        } else {
            -magnitude
        },
        1 << (8 * width),
    );
    (-size / 2..size)
        .contains(&value)
        .then_some((value as u32).to_le_bytes())
}
