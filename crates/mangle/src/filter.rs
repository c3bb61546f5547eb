//! Demangles the symbols in running text.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use spvlens_diagnostic::{Diagnostic, Span};

use crate::attempts::{Attempts, Wanted, ambiguity, candidates};
use crate::catalogue::Builtins;
use crate::check::Checker;
use crate::cpp::CppSymbol;
use crate::decode::decode;
use crate::dialect::Dialect;
use crate::limits::MAX_FILTER_DIAGNOSTICS;
use crate::scheme::Scheme;
use crate::signature::{Signature, Type};
use crate::text::{ellipsis, is_mangled, underscored_words};

/// More symbols, and longer ones, than OpenCL C has for its built-ins.
const MAX_REMEMBERED: usize = 32_768;
const MAX_REMEMBERED_BYTES: usize = 256;

/// Replaces each symbol of OpenCL C or C++ in a text by its signature.
///
/// All else is copied byte for byte: damaged symbols, and bytes that are not UTF-8.
/// A symbol never spans lines, so a stream can be filtered in pieces that end at line ends.
///
/// ```
/// use spvlens_mangle::Filter;
///
/// let mut out = Vec::new();
/// Filter::new(None).apply(b"undefined: _Z3absDv2_i, _ZN3foo3barEv", &mut out).unwrap();
/// assert_eq!(out, b"undefined: abs(int2), foo::bar()");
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
    /// The unlike and the C++ symbols of all texts that have been reported, so that each is reported once.
    checked: BTreeSet<String>,
    diagnostics: Vec<Diagnostic>,
    /// How many more diagnostics it may give.
    allowance: usize,
}

enum Read {
    /// With whether it is already clear that clang spells it so.
    OpenCl(Signature, bool),
    Cpp(Box<CppSymbol>),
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
            let word = &word[usize::from(word.starts_with(b"__"))..];
            if is_mangled(word)
                && let Ok(symbol) = str::from_utf8(word)
                && let Some(read) = self.read(symbol, span, &text[span.end..], builtins)
            {
                let place = Span::new(span.end - symbol.len(), span.end);
                self.signature.clear();
                match read {
                    Read::OpenCl(signature, is_clangs) => {
                        if !is_clangs && self.is_unlike_clang(symbol, &signature, builtins) {
                            self.unlike_clang.push(place);
                        }
                        write!(self.signature, "{signature}")?;
                    }
                    Read::Cpp(cpp) => {
                        if self.checked.len() < MAX_FILTER_DIAGNOSTICS
                            && !self.checked.contains(symbol)
                        {
                            for remark in cpp.remarks(place, builtins) {
                                self.checked.insert(symbol.to_owned());
                                self.report(remark);
                            }
                        }
                        self.signature.extend(cpp.text().bytes());
                    }
                }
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

    /// What the symbol that stands at `place` is, unless it is damaged.
    fn read(
        &mut self,
        symbol: &str,
        place: Span,
        after: &[u8],
        builtins: Builtins<'_>,
    ) -> Option<Read> {
        if ellipsis(after).is_some() {
            let message = "the symbol is cut short by an ellipsis";
            self.report(Diagnostic::warning("truncated-symbol", message, place));
            return None;
        }
        let cpp = || CppSymbol::read(symbol).map(|it| Read::Cpp(Box::new(it)));
        if self.wanted.is_sycl()
            && let Ok(read) = cpp()
        {
            return Some(read);
        }
        let (whole, wanted) = (Span::new(0, symbol.len()), self.wanted.in_opencl());
        let likeliest = candidates(symbol, wanted.required()).next()?;
        // Only in how they count back-references can two dialects read one symbol differently.
        if let Ok(decoded) = decode(symbol, whole, likeliest.scheme)
            && (wanted.required().is_some() || !decoded.has_references)
        {
            // Only a type that is written twice could have been a back-reference.
            let types = decoded.signature.parameters.types.iter();
            let may_repeat = types.filter(|it| !matches!(it, Type::Scalar(_))).count() > 1;
            let is_clangs = likeliest.scheme == Scheme::Clang && !may_repeat;
            return Some(Read::OpenCl(decoded.signature, is_clangs));
        }
        let attempts = Attempts::new(symbol, whole, wanted, builtins);
        let mut choice = attempts.choose();
        let is_clangs = choice.scheme == Scheme::Clang && choice.diagnostic.is_none();
        if choice.leaves_to_cpp(symbol) {
            match cpp() {
                Ok(read) => return Some(read),
                Err(error) if choice.is_foreign() => choice.diagnostic = Some(error),
                Err(_) => {}
            }
        }
        match choice.diagnostic {
            None if self.allowance > 0 && attempts.is_ambiguous() => {
                self.report(ambiguity(&attempts.readings(), place)?);
            }
            None => {}
            Some(finding) => match finding.code {
                "truncated-symbol" | "missing-parameters" | "bad-back-reference" | "size-limit"
                | "nesting-limit" | "parameter-limit" | "other-dialect" => {
                    self.report(Diagnostic::warning(finding.code, finding.message, place));
                }
                "cpp-symbol" => self.report(Diagnostic::note(finding.code, finding.message, place)),
                _ => {}
            },
        }
        Some(Read::OpenCl(choice.signature?, is_clangs))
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
