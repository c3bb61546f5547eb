//! All calls of `cpp_demangle`, which knows the grammar of the Itanium C++ ABI.
//!
//! Only its parser is used. Its printer puts the parameters of a lambda's `operator()` in the wrong
//! place, does not expand packs, and counts back-references otherwise than clang does for address
//! spaces. So the symbol is parsed behind as many dummy types as it may refer back to. Each
//! back-reference is then valid for the library, and stays a plain number for us to resolve.

use std::fmt;

use cpp_demangle::error::Error;
use cpp_demangle::{ParseOptions, Symbol};

use crate::limits::MAX_CPP_GRAMMAR_DEPTH;

/// What a piece of a symbol is to be parsed as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Production {
    Type,
    Name,
    Expression,
}

/// Why the library did not parse a text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    TooDeep,
    Malformed,
}

pub(super) struct Parser {
    /// How many back-references the dummy types make valid.
    pub(super) dummies: usize,
    /// The start of a pointer to a member, whose class is a function type that holds the dummy types.
    preamble: String,
}

impl Parser {
    /// A parser for `encoding`, which is a symbol without its `_Z`, and for its pieces.
    pub(super) fn new(encoding: &str) -> Self {
        let number = |(at, _): (usize, &str)| {
            let rest = &encoding[at + 1..];
            let digits = rest.find(|it: char| !it.is_ascii_digit() && !it.is_ascii_uppercase())?;
            let digits = Some(&rest[..digits]).filter(|_| rest[digits..].starts_with('_'))?;
            let count = usize::from_str_radix(digits, 36).map_or(1, |it| it.saturating_add(2));
            // No symbol has more to refer to than it has bytes.
            (count <= encoding.len()).then_some(count)
        };
        let dummies = encoding.match_indices('S').filter_map(number).max();
        let dummies = dummies.unwrap_or(0);
        Self {
            dummies,
            preamble: format!("MFv{}E", "Pi".repeat(dummies)),
        }
    }

    /// Where the encoding begins in the text that the spans of [`dump`](Self::dump) count in.
    pub(super) fn origin(&self) -> usize {
        self.preamble.len() + "Z".len()
    }

    /// The syntax tree of `encoding` as the scope of a local type, in the library's `Debug` form.
    /// That is the only one which shows the private fields of its nodes.
    pub(super) fn dump(&self, encoding: &str) -> Result<String, Failure> {
        let text = Unquoted(format!("{}Z{encoding}E1x", self.preamble));
        let symbol = Symbol::new_with_options(text, &options(MAX_CPP_GRAMMAR_DEPTH));
        Ok(format!("{:?}", symbol.map_err(failure)?))
    }

    /// How many bytes at the start of `text` are a `production`, nested at most `depth` deep.
    pub(super) fn length(
        &self,
        production: Production,
        text: &str,
        depth: u32,
    ) -> Result<usize, Failure> {
        // Only a type can be parsed alone. An expression must be all of a `decltype`.
        let context = match production {
            Production::Type => "",
            Production::Name => "Z1fE",
            Production::Expression => "DT",
        };
        let whole = [&self.preamble, context, text].concat();
        let parsed = Symbol::with_tail_and_options(whole.as_bytes(), &options(depth));
        let (_, rest) = parsed.map_err(failure)?;
        Ok(text.len().saturating_sub(rest.len()))
    }
}

fn options(depth: u32) -> ParseOptions {
    ParseOptions::default().recursion_limit(depth)
}

fn failure(error: Error) -> Failure {
    match error {
        Error::TooMuchRecursion => Failure::TooDeep,
        _ => Failure::Malformed,
    }
}

/// A text that stays out of the `Debug` form.
struct Unquoted(String);

impl AsRef<[u8]> for Unquoted {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl fmt::Debug for Unquoted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text")
    }
}
