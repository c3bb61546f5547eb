//! A list of words or bytes, alone or in the source code of any language with C's comments.

use std::iter;

use memchr::{memchr2, memmem};
use spvlens_diagnostic::Span;
use spvlens_module::quoted;

use crate::form::{Decoded, Form, ends_a_function, is_binary};

/// A list is the module if it starts with the magic number and has at least a header's worth.
const LEAST_NUMBERS: usize = 5;

const SUFFIXES: [&str; 12] = [
    "", "u", "l", "ul", "lu", "ull", "u8", "u32", "i8", "i32", "n", "b",
];

const CASTS: [&[u8]; 5] = [b"(byte)", b"(char)", b"(int)", b"(uint8_t)", b"(uint32_t)"];

/// The magic number lies within so much text, even as four bytes with casts.
const MAGIC_TEXT_BYTES: usize = 160;

/// The numbers after it that make a list a module lie within so much, with any comments on them.
const HEADER_TEXT_BYTES: usize = 2048;

#[derive(Clone)]
pub(super) struct Tokens<'t> {
    text: &'t [u8],
    position: usize,
    /// Whether a string has opened on this line and has not closed.
    is_in_string: bool,
    /// Whether the text has been found to have no more `*/`.
    has_no_comment_end: bool,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t [u8], position: usize) -> Self {
        Self {
            text,
            position,
            is_in_string: false,
            has_no_comment_end: false,
        }
    }

    /// The tokens in the next `bytes` alone.
    fn within(&self, bytes: usize) -> Self {
        let text = &self.text[..self.text.len().min(self.position + bytes)];
        Self {
            text,
            ..self.clone()
        }
    }

    /// The length of the comment that starts here. A string, an address or a pattern such as
    /// `shaders/*.spv` starts none.
    fn comment(&mut self) -> Option<usize> {
        let (before, rest) = self.text.split_at(self.position);
        let word = before
            .iter()
            .rev()
            .take(16)
            .take_while(|it| it.is_ascii_alphanumeric() || b":.*".contains(it));
        if self.is_in_string || word.last().is_some_and(|first| !first.is_ascii_digit()) {
            return None;
        }
        match rest {
            [b'/', b'/', ..] | [b'#', b' ', ..] => {
                Some(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
            }
            [b'/', b'*', inner @ ..] if !self.has_no_comment_end && !inner.starts_with(b".") => {
                let end = memmem::find(inner, b"*/");
                self.has_no_comment_end = end.is_none();
                Some(end? + 4)
            }
            _ => None,
        }
    }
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
                [b'/' | b'#', ..] => self.comment().map_or((1, true), |length| (length, false)),
                [b'\\', b'"', ..] => (2, false),
                [b'"', ..] => {
                    self.is_in_string = !self.is_in_string;
                    (1, true)
                }
                [b'\n' | b'\r', ..] => {
                    self.is_in_string = false;
                    (1, false)
                }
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

/// Each list from `start` on that is a module.
pub(super) fn each(text: &[u8], start: usize) -> impl Iterator<Item = Decoded> {
    let mut tokens = Tokens::new(text, start);
    iter::from_fn(move || decode(&mut tokens))
}

fn decode(tokens: &mut Tokens<'_>) -> Option<Decoded> {
    let (text, mut is_bare) = (tokens.text, true);
    let (mut decoded, width) = loop {
        let list = tokens.clone();
        let (span, token) = tokens.next()?;
        let following = tokens.within(HEADER_TEXT_BYTES);
        if let Some((form, width)) = kind_of_magic(token, tokens.within(MAGIC_TEXT_BYTES))
            && (following.map_while(|it| number(it.1, width)))
                .nth(4 / width + LEAST_NUMBERS - 3)
                .is_some()
        {
            *tokens = list;
            break (Decoded::new(form, span.start), width);
        }
        is_bare = !matches!(token, b"{" | b"[" | b"(");
    };
    for (span, token) in tokens {
        if matches!(token, b"}" | b"]" | b")" | b";") {
            break;
        }
        let Some(bytes) = number(token, width) else {
            // A log goes on after a list that has no brackets.
            let is_on_new_line = text[decoded.span.end..span.start].contains(&b'\n');
            if is_bare
                && is_on_new_line
                && !token[0].is_ascii_digit()
                && ends_a_function(&decoded.bytes)
            {
                break;
            }
            let message = format!(
                "expected a number of {} bits, found {}",
                width * 8,
                quoted(token)
            );
            return Some(decoded.failing(message, span));
        };
        decoded.bytes.extend(&bytes[..width]);
        decoded.span.end = span.end;
    }
    Some(decoded)
}

/// Whether `text` starts with the magic number, as a word or as four bytes.
pub(crate) fn spells_magic(text: &[u8]) -> bool {
    let mut tokens = Tokens::new(&text[..text.len().min(MAGIC_TEXT_BYTES)], 0);
    let first = tokens.next();
    first.is_some_and(|(_, token)| kind_of_magic(token, tokens).is_some())
}

/// The form of a list and the bytes of each number, if `first` and what follows are the magic number.
fn kind_of_magic(first: &[u8], following: Tokens<'_>) -> Option<(Form, usize)> {
    let mut start = number(first, 4)?;
    if is_binary(&start) {
        return Some((Form::Words, 4));
    }
    if !matches!(start, [3 | 7, 0, 0, 0]) {
        return None;
    }
    for (byte, (_, token)) in start[1..].iter_mut().zip(following) {
        *byte = number(token, 1)?[0];
    }
    is_binary(&start).then_some((Form::Bytes, 1))
}

/// The bytes of a number that fits `width` of them, signed or not, lowest first.
fn number(token: &[u8], width: usize) -> Option<[u8; 4]> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let (digits, radix) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        _ => (unsigned, 10),
    };
    if !digits.first()?.is_ascii_hexdigit() {
        return None;
    }
    let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix) || b"_'".contains(byte);
    let (digits, suffix) = digits.split_at(digits.iter().take_while(is_digit).count());
    if digits.is_empty()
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
