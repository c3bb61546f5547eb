//! Finds the symbol in a pasted text, and says what is worth knowing about it.

use spvlens_diagnostic::{Diagnostic, Span};

use crate::decode::Decoder;
use crate::lexer::{is_blank, is_word_byte};
use crate::{Dialect, Function, Translation, encode, unmangled};

/// What every mangled name begins with.
pub(crate) const PREFIX: &str = "_Z";

/// Whether `text` is meant as a symbol, well formed or not, rather than as a prototype.
pub fn is_symbol(text: &str) -> bool {
    let symbol = &text[locate(text).range()];
    symbol.starts_with(PREFIX) || unmangled::builtin_behind(symbol).is_some()
}

/// The signature that a symbol stands for.
///
/// Space and quotation marks around the symbol are ignored, as are LLVM's `@` and numeric suffix
/// and Mach-O's extra underscore. From a line of a log, the first symbol is taken.
pub fn demangle(symbol: &str, dialect: Dialect) -> Translation {
    let (text, span) = (symbol, locate(symbol));
    let symbol = &text[span.range()];
    Translation::of(|diagnostics| {
        if !symbol.starts_with(PREFIX) {
            return Err(not_mangled(symbol, span));
        }
        if let Some(next) = symbol_after(text, span.end) {
            diagnostics.push(Diagnostic::note(
                "more-symbols",
                "only the first symbol is read",
                next,
            ));
        }
        let mut decoder = Decoder::new(dialect);
        let signature = decoder.signature(text, span)?;
        let name = dialect.name();
        let own = encode::symbol(&signature, dialect)
            .ok()
            .filter(|own| own.symbol != symbol);
        let warning = match (decoder.spir_spelling, &own) {
            (Some((at, what)), _) => Some(Diagnostic::warning(
                "other-dialect",
                format!("{what} is the spelling of the SPIR mangler, not of {name}"),
                at,
            )),
            (None, Some(own)) => Some(Diagnostic::warning(
                "other-spelling",
                format!("{name} spells this signature `{}`", own.symbol),
                span,
            )),
            (None, None) => None,
        };
        diagnostics.extend(warning.map(|warning| match own {
            Some(own) => warning.with_fix(format!("Spell it as {name} does"), span, own.symbol),
            None => warning,
        }));
        if let Some(&pipe) = decoder.pipes.first() {
            let message =
                "a symbol records neither a pipe's access nor its packet type, shown as `T`";
            diagnostics.push(Diagnostic::note("pipe-placeholder", message, pipe));
        }
        Ok(Function::new(signature, symbol.to_owned(), &decoder.starts))
    })
}

/// The text without what tools print around a symbol.
fn locate(text: &str) -> Span {
    let whole = unwrapped(text);
    // A symbol after a parenthesis is a remark on a prototype. One that begins the text must fill
    // its line, or a stray space would cut it short unnoticed.
    let is_in_log = |symbol: &Span| {
        let (before, after) = (&text[..symbol.start], &text[symbol.end..]);
        let follows_words = symbol.start > whole.start && before.contains(is_blank);
        (follows_words && !before.contains('('))
            || (symbol.start == whole.start && after.starts_with(['\r', '\n']))
    };
    symbol_after(text, 0).filter(is_in_log).unwrap_or(whole)
}

/// The first word from `start` on that begins like a mangled function.
fn symbol_after(text: &str, mut start: usize) -> Option<Span> {
    for word in text.as_bytes()[start..].chunk_by(|&a, &b| is_word_byte(a) == is_word_byte(b)) {
        let end = start + word.len();
        match word {
            [b'_', b'Z', b'1'..=b'9', ..] => return Some(Span::new(start, end)),
            [b'_', b'_', b'Z', b'1'..=b'9', ..] => return Some(Span::new(start + 1, end)),
            _ => start = end,
        }
    }
    None
}

fn unwrapped(text: &str) -> Span {
    let is_wrapping = |c| is_blank(c) || "\"'`‘’“”@".contains(c);
    let mut symbol = text.trim_start_matches(is_wrapping);
    if symbol.starts_with("__Z") {
        symbol = &symbol[1..];
    }
    let start = text.len() - symbol.len();
    symbol = symbol.trim_end_matches(is_wrapping);
    while let Some((stem, suffix)) = symbol.rsplit_once('.')
        && suffix.bytes().all(|byte| byte.is_ascii_digit())
    {
        symbol = stem;
    }
    Span::new(start, start + symbol.len())
}

fn not_mangled(symbol: &str, span: Span) -> Diagnostic {
    let message = match unmangled::builtin_behind(symbol) {
        Some(name) => format!(
            "this is the built-in `{name}`, which is not mangled, so it records no parameter types"
        ),
        None => format!("expected a mangled name, which begins with `{PREFIX}`"),
    };
    let error = Diagnostic::error("not-mangled", message, span);
    match symbol.as_bytes() {
        [b'Z', b'1'..=b'9', rest @ ..] if rest.iter().copied().all(is_word_byte) => {
            error.with_fix("Add the underscore", Span::new(span.start, span.start), "_")
        }
        _ => error,
    }
}
