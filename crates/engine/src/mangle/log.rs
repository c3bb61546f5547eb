//! A text with symbols in it as a reply: the demangled text, and a list of the symbols.

use std::cmp::Reverse;
use std::io::{self, Write};

use spvlens_diagnostic::{self as core, Span};
use spvlens_mangle::{Filter, LogSymbols};
use spvlens_protocol::Diagnostic;
use spvlens_protocol::mangle::{Log, LogSymbol};

use super::function::{Context, Function};
use super::runs;
use crate::limits::{MAX_LISTED_SYMBOLS, MAX_LOG_BYTES, MAX_SHOWN_LOG_BYTES};

/// A text with only one symbol gets that function in full, and no list.
pub(super) fn translate(context: &Context<'_>) -> (Function, Option<Log>) {
    let mut filter = Filter::new(context.wanted);
    let mut out = Bounded(Vec::new());
    let builtins = || context.checker.catalogue().ok();
    if filter
        .apply_with(context.text.as_bytes(), &mut out, &builtins)
        .is_err()
    {
        let message = format!(
            "this text would be longer than {} MiB when demangled; use `spvlens demangle`, which has no size limit",
            MAX_LOG_BYTES >> 20
        );
        let error = core::Diagnostic::error("size-limit", message, Span::default());
        let failed = Function {
            diagnostics: vec![error],
            ..Function::default()
        };
        return (failed, None);
    }
    let text = String::from_utf8_lossy(&out.0).into_owned();
    let shown = &text[..text.floor_char_boundary(MAX_SHOWN_LOG_BYTES)];
    let marks = filter
        .replaced()
        .iter()
        .copied()
        .take_while(|mark| mark.end <= shown.len());

    let LogSymbols {
        mut symbols,
        cpp_count,
        is_complete,
    } = context.checker.log_symbols(context.text, context.wanted);
    let counts = match (symbols.len() - cpp_count, cpp_count) {
        (opencl, 0) => counted(opencl, "OpenCL symbol"),
        (0, cpp) => counted(cpp, "C++ symbol"),
        (opencl, cpp) => format!(
            "{} and {}",
            counted(opencl, "OpenCL symbol"),
            counted(cpp, "C++ symbol")
        ),
    };
    let mut summary = format!("{}{counts}", if is_complete { "" } else { "At least " });
    if symbols.len() > MAX_LISTED_SYMBOLS {
        summary +=
            &format!(". Only {MAX_LISTED_SYMBOLS} are listed, those with possible problems first");
    }
    if shown.len() < text.len() {
        summary += &format!(
            ". The first {} KiB of the text are shown; Copy gives the whole text",
            MAX_SHOWN_LOG_BYTES >> 10
        );
    }
    let function = match symbols.len() {
        1 => context.demangle(symbols.remove(0).span),
        _ => Function::default(),
    };
    symbols.sort_by_key(|it| Reverse(it.diagnostic.as_ref().map(|it| it.severity)));
    let listed = |it: spvlens_mangle::LogSymbol| LogSymbol {
        symbol: context.text[it.span.range()].to_owned(),
        signature: it.signature,
        dialects: it.dialects.iter().map(ToString::to_string).collect(),
        is_cpp: it.is_cpp,
        diagnostic: it
            .diagnostic
            .map(|it| Diagnostic::in_text(&it, &context.positions)),
    };
    let log = Log {
        shown: runs::marked(shown, marks),
        summary: summary + ".",
        symbols: symbols
            .into_iter()
            .take(MAX_LISTED_SYMBOLS)
            .map(listed)
            .collect(),
        text,
    };
    (function, Some(log))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Takes no more than a log may have. A symbol can stand for hundreds of times its length.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_LOG_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
