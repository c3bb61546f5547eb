//! Demangles the symbols in running text.

use std::io::{self, Write};

use spvlens_diagnostic::{Diagnostic, Severity, Span};

use crate::attempts::{Attempts, ambiguity, candidates};
use crate::decode::decode;
use crate::dialect::Dialect;
use crate::limits::MAX_FILTER_DIAGNOSTICS;
use crate::signature::Signature;
use crate::text::{ellipsis, underscored_words};

/// Replaces each OpenCL symbol in a text by its signature.
///
/// All else is copied byte for byte: other C++ symbols, damaged ones, and bytes that are not UTF-8.
/// A symbol never spans lines, so a stream can be filtered in pieces that end at line ends.
///
/// ```
/// use spvlens_mangle::Filter;
///
/// let mut out = Vec::new();
/// Filter::new(None).apply(b"undefined: _Z3absDv2_i, _ZN3foo3barEv", &mut out).unwrap();
/// assert_eq!(out, b"undefined: abs(int2), _ZN3foo3barEv");
/// ```
#[derive(Clone, Debug)]
pub struct Filter {
    dialect: Option<Dialect>,
    /// A buffer for one signature's text.
    signature: Vec<u8>,
    replaced: Vec<Span>,
    diagnostics: Vec<Diagnostic>,
    /// How many more diagnostics it may give.
    allowance: usize,
}

impl Filter {
    /// A filter for symbols of `dialect`, or else of the dialect that fits each best.
    pub fn new(dialect: Option<Dialect>) -> Self {
        Self {
            dialect,
            signature: Vec::new(),
            replaced: Vec::new(),
            diagnostics: Vec::new(),
            allowance: MAX_FILTER_DIAGNOSTICS,
        }
    }

    /// Writes the filtered `text` to `out`.
    ///
    /// Returns warnings for symbols that are damaged, and notes for those with several readings.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply(&mut self, text: &[u8], out: &mut dyn Write) -> io::Result<Vec<Diagnostic>> {
        self.replaced.clear();
        let (mut copied, mut written) = (0, 0);
        for span in underscored_words(text) {
            // Mach-O puts one more underscore before every symbol.
            let word = &text[span.range()];
            if let word @ [b'_', b'Z', b'1'..=b'9', ..] =
                &word[usize::from(word.starts_with(b"__"))..]
                && let Ok(symbol) = str::from_utf8(word)
                && let Some(signature) = self.read(symbol, span, &text[span.end..])
            {
                self.signature.clear();
                write!(self.signature, "{signature}")?;
                out.write_all(&text[copied..span.start])?;
                out.write_all(&self.signature)?;
                let start = written + span.start - copied;
                (copied, written) = (span.end, start.saturating_add(self.signature.len()));
                self.replaced.push(Span::new(start, written));
            }
        }
        out.write_all(&text[copied..])?;
        Ok(std::mem::take(&mut self.diagnostics))
    }

    /// Where the signatures are in what the last [`apply`](Self::apply) wrote.
    pub fn replaced(&self) -> &[Span] {
        &self.replaced
    }

    /// The signature of the symbol that stands at `place`, if there is no doubt that it is OpenCL's.
    fn read(&mut self, symbol: &str, place: Span, after: &[u8]) -> Option<Signature> {
        if ellipsis(after).is_some() {
            let message = "the symbol is cut short by an ellipsis";
            self.report(Diagnostic::warning("truncated-symbol", message, place));
            return None;
        }
        let whole = Span::new(0, symbol.len());
        let likeliest = candidates(symbol, self.dialect).next()?;
        // Only in how they count back-references can two dialects read one symbol differently.
        if let Ok(decoded) = decode(symbol, whole, likeliest.scheme)
            && (self.dialect.is_some() || !decoded.has_references)
        {
            return Some(decoded.signature);
        }
        let attempts = Attempts::new(symbol, whole, self.dialect);
        let choice = attempts.choose();
        match choice.diagnostic {
            None if self.allowance > 0 && attempts.is_ambiguous() => {
                self.report(ambiguity(&attempts.readings(), place)?);
            }
            None => {}
            Some(finding) => match finding.code {
                "truncated-symbol" | "missing-parameters" | "bad-back-reference" | "size-limit"
                | "nesting-limit" | "parameter-limit" | "other-dialect" => {
                    self.report(Diagnostic::new(
                        Severity::Warning,
                        finding.code,
                        finding.message,
                        place,
                    ));
                }
                "other-spelling" if !choice.has_references => {}
                _ => return None,
            },
        }
        choice.signature
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if let Some(rest) = self.allowance.checked_sub(1) {
            self.allowance = rest;
            self.diagnostics.push(diagnostic);
        }
    }
}
