//! Texts with symbols in them: a linker's log, LLVM IR, the output of `nm`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use spvlens_diagnostic::{self as core, Positions, Span};
use spvlens_mangle::Filter;
use spvlens_protocol::mangle::{Log, LogSymbol, Translation};
use spvlens_protocol::{Diagnostic, record};

use super::dialects::Settings;
use super::{Context, runs};
use crate::limits::{MAX_CHECKED_SYMBOLS, MAX_LISTED_SYMBOLS, MAX_LOG_BYTES, MAX_SHOWN_LOG_BYTES};

/// Demangles the OpenCL symbols in a stream of any length, as c++filt would.
#[derive(Debug)]
pub struct TextFilter(Filter);

impl TextFilter {
    /// A filter for the dialect of this name, or else for the one that fits each symbol.
    ///
    /// # Errors
    ///
    /// If there is no such dialect.
    pub fn new(dialect: Option<&str>) -> Result<Self, String> {
        Ok(Self(Filter::new(
            Settings::read(dialect, &[]).checked()?.whole(),
        )))
    }

    /// Writes whole lines to `out` with their symbols demangled, and returns the findings in them.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply(&mut self, lines: &[u8], out: &mut dyn Write) -> io::Result<Vec<Diagnostic>> {
        let findings = self.0.apply(lines, out)?;
        if findings.is_empty() {
            return Ok(Vec::new());
        }
        let text = String::from_utf8_lossy(lines);
        let positions = Positions::new(&text);
        Ok(findings
            .iter()
            .map(|finding| Diagnostic::in_text(finding, &positions))
            .collect())
    }
}

pub(super) fn translate(context: &Context<'_>) -> Translation {
    let mut filter = Filter::new(context.settings.whole().filter(|_| context.is_told));
    let mut out = Bounded(Vec::new());
    if filter.apply(context.text.as_bytes(), &mut out).is_err() {
        let message = format!(
            "demangled, this text is longer than {} MiB; `spvlens demangle` filters one of any length",
            MAX_LOG_BYTES >> 20
        );
        let error = core::Diagnostic::error("size-limit", message, Span::default());
        return record!(Translation {
            diagnostics: vec![Diagnostic::in_text(&error, &context.positions)]
        });
    }
    let text = String::from_utf8_lossy(&out.0).into_owned();
    let shown = &text[..text.floor_char_boundary(MAX_SHOWN_LOG_BYTES)];
    let marks = filter
        .replaced()
        .iter()
        .copied()
        .take_while(|mark| mark.end <= shown.len());

    let Census {
        mut symbols,
        others,
        is_complete,
    } = Census::take(context);
    let mut summary = format!(
        "{}{}",
        if is_complete { "" } else { "At least " },
        counted(symbols.len(), "OpenCL symbol")
    );
    if others > 0 {
        summary += &format!(", and {} left as written", counted(others, "C++ symbol"));
    }
    if symbols.len() > MAX_LISTED_SYMBOLS {
        summary += &format!(". The list has {MAX_LISTED_SYMBOLS}, the doubtful ones first");
    }
    if shown.len() < text.len() {
        summary += &format!(
            ". The first {} KiB of the text are shown; Copy gives all",
            MAX_SHOWN_LOG_BYTES >> 10
        );
    }
    let mut translation = match symbols[..] {
        [(place, _)] => {
            symbols.clear();
            context.demangle(place, context.explain)
        }
        _ => Translation::default(),
    };
    symbols.sort_by_key(|(_, symbol)| {
        std::cmp::Reverse(symbol.diagnostic.as_ref().map(|finding| finding.severity))
    });
    translation.log = Some(record!(Log {
        shown: runs::marked(shown, marks),
        summary: summary + ".",
        symbols: symbols
            .into_iter()
            .take(MAX_LISTED_SYMBOLS)
            .map(|(_, symbol)| symbol)
            .collect(),
        text,
    }));
    translation
}

/// The distinct symbols of a text.
struct Census {
    /// OpenCL's, each with its first place.
    symbols: Vec<(Span, LogSymbol)>,
    /// How many are C++'s.
    others: usize,
    is_complete: bool,
}

impl Census {
    fn take(context: &Context<'_>) -> Self {
        let (mut symbols, mut others, mut seen) = (Vec::new(), 0, BTreeSet::new());
        let mut places = spvlens_mangle::symbols(context.text)
            .filter(|place| seen.insert(&context.text[place.range()]));
        for place in places.by_ref().take(MAX_CHECKED_SYMBOLS) {
            let translation = context.demangle(place, false);
            let is_cpp =
                |finding: &Diagnostic| matches!(&*finding.code, "not-opencl" | "cpp-symbol");
            if translation.diagnostics.iter().any(is_cpp) {
                others += 1;
                continue;
            }
            // Of equally grave ones, the last is the most particular.
            let gravest = translation
                .diagnostics
                .into_iter()
                .max_by_key(|finding| finding.severity);
            let dialects = translation
                .readings
                .into_iter()
                .next()
                .map(|reading| reading.dialects);
            let symbol = record!(LogSymbol {
                symbol: context.text[place.range()].to_owned(),
                signature: translation.signature,
                dialects: dialects.unwrap_or_default(),
                diagnostic: gravest,
            });
            symbols.push((place, symbol));
        }
        Self {
            symbols,
            others,
            is_complete: places.next().is_none(),
        }
    }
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
