//! A place in a symbol: its numbers and names, and why what comes next is not what was expected.

use spvlens_diagnostic::{Diagnostic, Span};

use super::Result;
use crate::lexer::is_word_byte;
use crate::scheme::{ATOMIC, BLOCK};
use crate::text::ellipsis;
use crate::vocabulary::keyword;

pub(super) struct Cursor<'a> {
    /// The text up to the symbol's end.
    text: &'a str,
    /// Where the symbol begins.
    origin: usize,
    pub(super) at: usize,
    /// The index of the parameter that is being read, and where it begins.
    pub(super) parameter: Option<(usize, usize)>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, span: Span) -> Self {
        Self {
            text: &text[..span.end],
            origin: span.start,
            at: span.start,
            parameter: None,
        }
    }

    pub(super) fn begin_parameter(&mut self) {
        let index = self.parameter.map_or(0, |(last, _)| last + 1);
        self.parameter = Some((index, self.at));
    }

    pub(super) fn whole(&self) -> Span {
        Span::new(self.origin, self.text.len())
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub(super) fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    pub(super) fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    pub(super) fn eat(&mut self, code: &str) -> bool {
        let rest = self.rest();
        let found = rest.first() == code.as_bytes().first() && rest.starts_with(code.as_bytes());
        if found {
            self.at += code.len();
        }
        found
    }

    pub(super) fn expect(&mut self, code: &str) -> Result<()> {
        match self.eat(code) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{code}`"))),
        }
    }

    /// A length, and an identifier of that length.
    pub(super) fn name(&mut self, expected: &str) -> Result<&'a str> {
        let start = self.at;
        let length = self.number(expected)?;
        let left = self.rest().len();
        let Some(bytes) = usize::try_from(length)
            .ok()
            .and_then(|n| self.rest().get(..n))
        else {
            let message = format!(
                "the symbol is cut short: a name should have length {length}, but the rest of \
                 the symbol has length {left}"
            );
            return Err(self.truncated(start, message));
        };
        if let Some(stray) = bytes.iter().position(|&byte| !is_word_byte(byte)) {
            self.at += stray;
            return Err(match ellipsis(self.rest()) {
                Some(_) => self.unexpected("the rest of a name"),
                None => self.stray("a letter, a digit or `_` in a name"),
            });
        }
        let name = &self.text[self.at..self.at + bytes.len()];
        self.at += name.len();
        if name.is_empty() {
            return Err(self.malformed(start, "a name cannot have length 0"));
        }
        if keyword(name).is_some() {
            let message = format!("`{name}` is a keyword of OpenCL C, not a name");
            return Err(self.malformed(start, message));
        }
        Ok(name)
    }

    pub(super) fn number(&mut self, expected: &str) -> Result<u64> {
        let start = self.at;
        let digits = self.take_while(u8::is_ascii_digit);
        if digits.is_empty() {
            return Err(self.unexpected(expected));
        }
        if digits.len() > 1 && digits.starts_with('0') {
            return Err(self.malformed(start, "a number in a symbol cannot begin with 0"));
        }
        digits
            .parse()
            .map_err(|_| self.malformed(start, "this number is too large"))
    }

    /// The slot that the back-reference which comes next names.
    pub(super) fn slot_number(&mut self) -> Result<usize> {
        if self.rest().get(1).is_some_and(u8::is_ascii_lowercase) {
            return Err(self.unexpected("a type"));
        }
        self.at += 1;
        let digits = self.take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        self.expect("_")?;
        Ok(match digits {
            "" => 0,
            _ => usize::from_str_radix(digits, 36).map_or(usize::MAX, |n| n.saturating_add(1)),
        })
    }

    fn take_while(&mut self, wanted: fn(&u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| wanted(byte)).count();
        self.text_since(start)
    }

    pub(super) fn malformed(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("malformed-symbol", message, self.since(start))
    }

    fn truncated(&self, start: usize, message: String) -> Diagnostic {
        Diagnostic::error(
            "truncated-symbol",
            message,
            Span::new(start, self.text.len()),
        )
    }

    /// Explains why what comes next is not what was `expected`.
    pub(super) fn unexpected(&self, expected: &str) -> Diagnostic {
        let rest = &self.text[self.at..];
        let is_begun = |code: &str| code.len() > rest.len() && code.starts_with(rest);
        if ["U3AS1", ATOMIC, BLOCK, "Dv"].into_iter().any(is_begun)
            || ellipsis(self.rest()).is_some()
        {
            let (place, start) = match self.parameter {
                Some((index, start)) => (format!(" in parameter {}", index + 1), start),
                None => (String::new(), self.origin),
            };
            let message = format!("the symbol is cut short{place}: expected {expected}");
            return self.truncated(start, message);
        }
        let is_cpp = match (self.parameter, rest.as_bytes()) {
            (Some(_), _) => CPP_CODES.iter().any(|code| rest.starts_with(code)),
            (None, [b'N' | b'Z', ..]) => true,
            (None, [first, second, ..]) => {
                first.is_ascii_alphabetic() && second.is_ascii_alphabetic()
            }
            (None, _) => false,
        };
        if !is_cpp {
            return self.stray(expected);
        }
        let message = "this starts a C++ encoding, which OpenCL C does not have";
        Diagnostic::error("not-opencl", message, Span::new(self.at, self.at + 1))
    }

    fn stray(&self, expected: &str) -> Diagnostic {
        let found = self.text[self.at..].chars().next().unwrap_or_default();
        let message = format!("expected {expected}, found `{}`", found.escape_debug());
        let span = Span::new(self.at, self.at + found.len_utf8());
        Diagnostic::error("malformed-symbol", message, span)
    }
}

/// The codes among the parameters that show a symbol to be C++'s, even if it is damaged.
const CPP_CODES: [&str; 13] = [
    "U3AS5", "U3AS6", "N", "St", "Ss", "I", "B", "R", "O", "F", "e", "w", "DF16",
];
