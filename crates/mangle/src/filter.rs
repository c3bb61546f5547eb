//! Demangles the symbols in running text.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use spvlens_diagnostic::{Diagnostic, Severity, Span};

use crate::attempts::{Attempts, Wanted, ambiguity, candidates};
use crate::catalogue::Builtins;
use crate::check::Checker;
use crate::decode::decode;
use crate::dialect::Dialect;
use crate::limits::MAX_FILTER_DIAGNOSTICS;
use crate::scheme::Scheme;
use crate::signature::{Signature, Type};
use crate::text::{ellipsis, underscored_words};

/// More symbols, and longer ones, than OpenCL C has for its built-ins.
const MAX_REMEMBERED: usize = 32_768;
const MAX_REMEMBERED_BYTES: usize = 256;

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
    wanted: Wanted,
    /// A buffer for one signature's text.
    signature: Vec<u8>,
    replaced: Vec<Span>,
    /// The symbols in the last text that have the name of a built-in, and that clang spells otherwise.
    unlike_clang: Vec<Span>,
    /// Built-ins that clang was found to spell so. A log repeats them, and mangling each again is slow.
    like_clang: HashSet<Box<str>>,
    /// The unlike symbols of all texts that have been checked, so that each is reported once.
    checked: BTreeSet<String>,
    diagnostics: Vec<Diagnostic>,
    /// How many more diagnostics it may give.
    allowance: usize,
}

impl Filter {
    /// A filter for symbols of the `wanted` dialect, or else of the dialect that fits each best.
    pub fn new(wanted: impl Into<Wanted>) -> Self {
        Self {
            wanted: wanted.into(),
            unlike_clang: Vec::new(),
            like_clang: HashSet::new(),
            checked: BTreeSet::new(),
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
        self.apply_with(text, out, &|| None)
    }

    /// As [`apply`](Self::apply), reading each symbol as [`demangle_with`](crate::demangle_with) does.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply_with(
        &mut self,
        text: &[u8],
        out: &mut dyn Write,
        builtins: Builtins<'_>,
    ) -> io::Result<Vec<Diagnostic>> {
        self.replaced.clear();
        self.unlike_clang.clear();
        let (mut copied, mut written) = (0, 0);
        for span in underscored_words(text) {
            // Mach-O puts one more underscore before every symbol.
            let word = &text[span.range()];
            if let word @ [b'_', b'Z', b'1'..=b'9', ..] =
                &word[usize::from(word.starts_with(b"__"))..]
                && let Ok(symbol) = str::from_utf8(word)
                && let Some((signature, is_clangs)) =
                    self.read(symbol, span, &text[span.end..], builtins)
            {
                if !is_clangs && self.is_unlike_clang(symbol, &signature, builtins) {
                    self.unlike_clang
                        .push(Span::new(span.end - symbol.len(), span.end));
                }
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

    /// As [`apply_with`](Self::apply_with), and also warns of built-ins that will not link.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply_checked(
        &mut self,
        text: &[u8],
        out: &mut dyn Write,
        checker: &Checker<'_>,
    ) -> io::Result<Vec<Diagnostic>> {
        let mut diagnostics = self.apply_with(text, out, &|| checker.catalogue().ok())?;
        for &span in &self.unlike_clang {
            let symbol = String::from_utf8_lossy(&text[span.range()]);
            if self.checked.len() < MAX_FILTER_DIAGNOSTICS
                && self.checked.insert(symbol.to_string())
            {
                diagnostics.extend(checker.link_warning(&symbol, self.wanted, span));
            }
        }
        Ok(diagnostics)
    }

    /// Where the signatures are in what the last [`apply`](Self::apply) wrote.
    pub fn replaced(&self) -> &[Span] {
        &self.replaced
    }

    /// The signature of the symbol that stands at `place`, if there is no doubt that it is OpenCL's,
    /// and whether it is already clear that clang spells it so.
    fn read(
        &mut self,
        symbol: &str,
        place: Span,
        after: &[u8],
        builtins: Builtins<'_>,
    ) -> Option<(Signature, bool)> {
        if ellipsis(after).is_some() {
            let message = "the symbol is cut short by an ellipsis";
            self.report(Diagnostic::warning("truncated-symbol", message, place));
            return None;
        }
        let whole = Span::new(0, symbol.len());
        let likeliest = candidates(symbol, self.wanted.required()).next()?;
        // Only in how they count back-references can two dialects read one symbol differently.
        if let Ok(decoded) = decode(symbol, whole, likeliest.scheme)
            && (self.wanted.required().is_some() || !decoded.has_references)
        {
            // Only a type that is written twice could have been a back-reference.
            let types = decoded.signature.parameters.types.iter();
            let may_repeat = types.filter(|it| !matches!(it, Type::Scalar(_))).count() > 1;
            return Some((
                decoded.signature,
                likeliest.scheme == Scheme::Clang && !may_repeat,
            ));
        }
        let attempts = Attempts::new(symbol, whole, self.wanted, builtins);
        let choice = attempts.choose();
        let is_clangs = choice.scheme == Scheme::Clang && choice.diagnostic.is_none();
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
                _ => {}
            },
        }
        (choice.signature.filter(|_| choice.is_certain)).map(|it| (it, is_clangs))
    }

    /// Whether `symbol` has the name of a built-in, and clang spells its `signature` otherwise.
    fn is_unlike_clang(
        &mut self,
        symbol: &str,
        signature: &Signature,
        builtins: Builtins<'_>,
    ) -> bool {
        if self.like_clang.contains(symbol)
            || builtins().is_none_or(|it| it.overloads(&signature.name).len() == 0)
        {
            return false;
        }
        let is_alike = signature
            .symbol(Dialect::CLANG)
            .is_ok_and(|it| it == symbol);
        if is_alike
            && self.like_clang.len() < MAX_REMEMBERED
            && symbol.len() <= MAX_REMEMBERED_BYTES
        {
            self.like_clang.insert(symbol.into());
        }
        !is_alike
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if let Some(rest) = self.allowance.checked_sub(1) {
            self.allowance = rest;
            self.diagnostics.push(diagnostic);
        }
    }
}
