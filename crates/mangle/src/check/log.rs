//! Checks the symbols in a linker's log, LLVM IR or the output of `nm`.

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Span};

use super::Checker;
use super::builtin::SPELLING_CODES;
use super::subject::Subject;
use crate::attempts::Wanted;
use crate::dialect::Dialect;
use crate::limits::MAX_CHECKED_SYMBOLS;
use crate::text;

/// The distinct symbols of a text.
#[derive(Clone, Debug)]
pub struct LogSymbols {
    /// In the order of the text.
    pub symbols: Vec<LogSymbol>,
    /// How many of them are C++'s.
    pub cpp_count: usize,
    /// Whether the text has no more than [`MAX_CHECKED_SYMBOLS`].
    pub is_complete: bool,
}

/// One symbol of a text.
#[derive(Clone, Debug)]
pub struct LogSymbol {
    /// Where it first stands.
    pub span: Span,
    /// What a [`Filter`](crate::Filter) puts in its place, if anything.
    pub signature: Option<String>,
    /// Whether that is in C++.
    pub is_cpp: bool,
    /// The dialects that spell that signature so.
    pub dialects: Vec<Dialect>,
    /// The most severe of its diagnostics.
    pub diagnostic: Option<Diagnostic>,
}

impl Checker<'_> {
    /// Demangles and checks each distinct symbol of `log`.
    pub fn log_symbols(&self, log: &str, wanted: Wanted) -> LogSymbols {
        let (mut symbols, mut cpp_count, mut seen) = (Vec::new(), 0, BTreeSet::new());
        let mut spans = text::symbols(log).filter(|span| seen.insert(&log[span.range()]));
        for span in spans.by_ref().take(MAX_CHECKED_SYMBOLS) {
            let demangled = self.demangle(&log[span.range()], wanted);
            let subject = Subject::of_symbol(log, span.start, &demangled);
            let diagnostics = self.check(&subject, false).diagnostics;
            // Only an error in C++ leaves no anatomy.
            cpp_count += usize::from(demangled.cpp.is_some() || demangled.anatomy.parts.is_empty());
            let reading = (demangled.readings.iter()).find(|it| {
                demangled
                    .dialect
                    .is_some_and(|own| it.dialects.contains(&own))
            });
            symbols.push(LogSymbol {
                span,
                signature: demangled.text(),
                is_cpp: demangled.cpp.is_some(),
                dialects: reading.map(|it| it.dialects.clone()).unwrap_or_default(),
                // Of equally severe ones, the last is the most specific.
                diagnostic: diagnostics.into_iter().max_by_key(|it| it.severity),
            });
        }
        LogSymbols {
            symbols,
            cpp_count,
            is_complete: spans.next().is_none(),
        }
    }

    /// A warning at `span` that says why the built-in `symbol` is not in clang's library.
    pub(crate) fn link_warning(
        &self,
        symbol: &str,
        wanted: Wanted,
        span: Span,
    ) -> Option<Diagnostic> {
        let demangled = self.demangle(symbol, wanted);
        let checked = self.check(&Subject::of_symbol(symbol, 0, &demangled), false);
        let is_cause =
            |it: &Diagnostic| it.code == "no-overload" || SPELLING_CODES.contains(&it.code);
        let cause = checked.diagnostics.into_iter().rfind(is_cause)?;
        Some(Diagnostic::warning(cause.code, cause.message, span))
    }
}
