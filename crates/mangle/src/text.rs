//! Finds the symbols in a pasted text, and tells what kind of text it is.

use spvlens_diagnostic::{Diagnostic, Location, Span};

use crate::decode::decode;
use crate::lexer::{is_blank, is_identifier, is_word_byte};
use crate::scheme::{PREFIX, Scheme};
use crate::signature::Signature;
use crate::{friendly, unmangled};

/// What a text is meant as, whether or not it is well formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// Something to [`mangle`](crate::mangle).
    Prototype,
    /// Something to [`demangle`](crate::demangle).
    Symbol,
    /// Running text with symbols in it, for a [`Filter`](crate::Filter).
    Log,
}

impl TextKind {
    /// Tells by the look of `text`.
    ///
    /// ```
    /// use spvlens_mangle::TextKind;
    ///
    /// assert_eq!(TextKind::of("uint abs(int x); // _Z3absi"), TextKind::Prototype);
    /// assert_eq!(TextKind::of("`_Z3absi'"), TextKind::Symbol);
    /// assert_eq!(TextKind::of("undefined symbol: _Z3absi"), TextKind::Log);
    /// ```
    pub fn of(text: &str) -> Self {
        if alone(text).is_some() {
            return Self::Symbol;
        }
        let has_symbols = symbols(text).next().is_some();
        let is_prototype = || (text.parse::<Signature>()).is_ok_and(|read| !is_mangled(&read.name));
        match has_symbols && !is_prototype() {
            true => Self::Log,
            false => Self::Prototype,
        }
    }
}

/// Where the words of `text` are that look like symbols: of OpenCL C, of friendly IR or of C++.
/// One that is cut short by an ellipsis ends with that.
pub fn symbols(text: &str) -> impl Iterator<Item = Span> {
    let is_plain_symbol = move |span: Span| {
        let word = &text[span.range()];
        let is_declared = text[span.end..].starts_with('(') && !text[..span.start].ends_with('@');
        let is_variable = (word.strip_prefix(friendly::NAMESPACE))
            .is_some_and(|rest| rest.starts_with("BuiltIn"));
        !is_declared && (is_variable || unmangled::signature(word).is_some())
    };
    underscored_words(text.as_bytes()).filter_map(move |span| {
        let end = span.end + ellipsis(&text.as_bytes()[span.end..]).map_or(0, str::len);
        match &text[span.range()] {
            word if is_mangled(word) => Some(Span::new(span.start, end)),
            word if is_mangled(&word[1..]) => Some(Span::new(span.start + 1, end)),
            _ => is_plain_symbol(span).then_some(span),
        }
    })
}

/// The mark that `text` begins with, if it is one that tools put where they cut a long name short.
pub(crate) fn ellipsis(text: &[u8]) -> Option<&'static str> {
    (["...", "[...]", "…"].into_iter()).find(|mark| text.starts_with(mark.as_bytes()))
}

/// The codes of the operators that need not be members of a class.
const FREE_OPERATORS: &[u8] =
    b"nwnadldapsngaddecoplmimldvrmanoreopLmImLdVrMaNoReOlsrslSrSeqneltgtlegessntaaooppmmcmpmli";

pub(crate) fn is_mangled(word: impl AsRef<[u8]>) -> bool {
    match word.as_ref() {
        [
            b'_',
            b'Z',
            b'1'..=b'9' | b'L' | b'N' | b'S' | b'T' | b'Z' | b'G',
            _,
            ..,
        ] => true,
        [b'_', b'Z', first, second, _, ..] => {
            FREE_OPERATORS.chunks(2).any(|it| it == [*first, *second])
        }
        _ => false,
    }
}

/// `diagnostic` for a text that has `by` more bytes before it.
pub(crate) fn shifted(mut diagnostic: Diagnostic, by: usize) -> Diagnostic {
    let shift = |span: &mut Span| *span = Span::new(span.start + by, span.end + by);
    if let Location::Text(span) = &mut diagnostic.location {
        shift(span);
    }
    diagnostic
        .fix
        .iter_mut()
        .for_each(|fix| shift(&mut fix.span));
    diagnostic
}

/// Where the words of `text` are that begin with an underscore.
pub(crate) fn underscored_words(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].iter().position(|&byte| byte == b'_')?;
            at = start
                + text[start..]
                    .iter()
                    .take_while(|&&byte| is_word_byte(byte))
                    .count();
            if begins_word(&text[..start]) {
                return Some(Span::new(start, at));
            }
        }
    })
}

/// Whether a word begins after `before`. A terminal's colour code ends in a letter, yet is no word.
fn begins_word(before: &[u8]) -> bool {
    match before {
        [code @ .., b'm' | b'K'] => {
            let arguments = code
                .iter()
                .rev()
                .take_while(|byte| byte.is_ascii_digit() || **byte == b';');
            code[..code.len() - arguments.count()].ends_with(b"\x1b[")
        }
        [.., last] => !is_word_byte(*last),
        [] => true,
    }
}

/// The symbol that `text` is, or else the first that it holds, or else all of it.
pub(crate) fn locate(text: &str) -> Span {
    (alone(text).or_else(|| symbols(text).next())).unwrap_or_else(|| unwrapped(text))
}

/// The symbol, if there is nothing else to the text.
fn alone(text: &str) -> Option<Span> {
    let span = unwrapped(text);
    let whole = &text[span.range()];
    let is_alone = match whole.starts_with(PREFIX) {
        // A stray space must not cut a symbol short unnoticed, so only a mark ends one here.
        true => {
            let rest = whole.trim_start_matches(|c| u8::try_from(c).is_ok_and(is_word_byte));
            let is_marked = rest.starts_with(|c| "():;,\"'.+@]>".contains(c)) && rest != "...";
            !is_marked
                && !rest.contains(['\n', '\r'])
                && symbols(rest).next().is_none()
                && !is_followed_by_prose(&whole[..whole.len() - rest.len()], rest)
        }
        false => {
            lacks_underscore(whole)
                || unmangled::signature(whole).is_some()
                || (whole.starts_with(friendly::NAMESPACE) && is_identifier(whole))
        }
    };
    is_alone.then_some(span)
}

/// Whether `word` is a whole symbol, which `rest` would spoil even without its spaces.
fn is_followed_by_prose(word: &str, rest: &str) -> bool {
    let is_whole = |symbol: &str| {
        [Scheme::Clang, Scheme::Loose]
            .into_iter()
            .any(|scheme| decode(symbol, Span::new(0, symbol.len()), scheme).is_ok())
    };
    rest.starts_with(is_blank)
        && rest.is_ascii()
        && is_whole(word)
        && !is_whole(&[word, &rest.replace(is_blank, "")].concat())
}

/// Whether `word` is a symbol that has lost its first character, as Markdown makes them.
pub(crate) fn lacks_underscore(word: &str) -> bool {
    matches!(word.as_bytes(), [b'Z', b'1'..=b'9', ..]) && is_identifier(word)
}

/// The text without what tools print around a symbol.
fn unwrapped(text: &str) -> Span {
    let is_wrapping = |c| is_blank(c) || "\"'`‘’“”@%".contains(c);
    let mut symbol = text.trim_start_matches(is_wrapping);
    if symbol.starts_with("__Z") {
        symbol = &symbol[1..];
    }
    let start = text.len() - symbol.len();
    symbol = symbol.trim_end_matches(is_wrapping);
    while let Some((stem, suffix)) = symbol.rsplit_once('.')
        && (suffix.bytes().all(|byte| byte.is_ascii_digit()))
        && !stem.ends_with('.')
    {
        symbol = stem;
    }
    Span::new(start, start + symbol.len())
}
