//! Compares a function with the built-in of its name.

use spvlens_diagnostic::{Diagnostic, Severity, Span};

use super::subject::Subject;
use crate::catalogue::{Catalogue, Overload, Verdict};
use crate::dialect::{Dialect, Switch};
use crate::signature::Signature;

/// The codes of the diagnostics that say a symbol is not spelt as clang spells it.
pub(super) const SPELLING_CODES: [&str; 3] = ["library-spelling", "other-spelling", "no-dialect"];

/// How a function compares with the built-in of its name.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The built-in's name.
    pub name: String,
    /// How many overloads it has.
    pub count: usize,
    /// The overloads whose symbol in clang's library is the function's.
    pub matches: Vec<SpelledOverload>,
    /// The library that has those, if the library for the function's dialect does not.
    pub library: Option<String>,
    /// The overloads that differ in their spelling alone, and then those with the nearest types.
    pub nearest: Vec<SpelledOverload>,
    /// The overload that a symbol is, and the dialect with the switches that make it so. It has
    /// what the symbol leaves out, such as an image's access or that `ulong` is a `size_t`.
    pub meant: Option<(Signature, Dialect)>,
}

/// An overload with its symbol.
#[derive(Clone, Debug)]
pub struct SpelledOverload {
    /// The overload.
    pub overload: Overload,
    /// The dialect of the symbol.
    pub dialect: Dialect,
    /// `None` if the dialect has no code for one of its types.
    pub symbol: Option<String>,
    /// The indices of the parameters that differ from those of the function it is compared with.
    pub differing: Vec<usize>,
}

impl SpelledOverload {
    /// `overload` in `dialect`.
    pub fn new(overload: &Overload, dialect: Dialect, differing: &[usize]) -> Self {
        Self {
            overload: overload.clone(),
            dialect,
            symbol: overload.signature.symbol(dialect).ok(),
            differing: differing.to_vec(),
        }
    }
}

/// Reports any difference, at `name` unless one parameter is the cause. `None` if no built-in has
/// the subject's name.
pub(super) fn compare(
    catalogue: &Catalogue,
    subject: &Subject<'_>,
    name: Span,
    notes_spelling: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Comparison> {
    let dialect = subject.dialect.unwrap_or_default();
    let verdict = subject
        .signature
        .and_then(|signature| catalogue.check(signature, dialect));
    if verdict
        .as_ref()
        .is_none_or(|verdict| verdict.matches.is_empty())
        && let Some(span) = subject.symbol
        && let Some(right) = catalogue.with_right_length(&subject.text[span.range()])
    {
        let message = format!(
            "the length before the name may be wrong; with the right length, this is the built-in `{right}`"
        );
        // The other fixes take the length on trust, and would give a symbol that nobody meant.
        diagnostics.iter_mut().for_each(|it| it.fix = None);
        let note = Diagnostic::note("wrong-length", message, span);
        diagnostics.push(note.with_fix("Correct the length", span, right));
    }
    let (signature, verdict) = subject.signature.zip(verdict)?;

    let is_symbol = subject.symbol.is_some();
    // The nearest overloads of a symbol are spelt so that they link, and those of a prototype as it is.
    let spelt = if is_symbol {
        library_dialect(dialect)
    } else {
        dialect
    };

    // A prototype may be the user's own overload, and is not tied to one version of the language.
    let finding = match (verdict.matches.is_empty(), is_symbol) {
        (true, true) => Some((Severity::Warning, "no-overload")),
        (true, false) => Some((Severity::Note, "no-overload")),
        (false, true) => Some((Severity::Note, "other-overload")),
        (false, false) => None,
    };
    if let Some(((severity, code), mut message)) = finding.zip(verdict.difference.clone()) {
        if is_symbol && subject.dialect.is_some() && verdict.is_private_for_generic {
            message += ". A call compiled as OpenCL C 1.2 uses this encoding for a private pointer, and a call from SYCL uses it for a generic pointer";
        }
        let place = verdict
            .parameter
            .and_then(|index| subject.parameter(index))
            .unwrap_or(name);
        let finding = Diagnostic::new(severity, code, message, place);
        let best = verdict
            .nearest
            .first()
            .and_then(|near| near.overload.signature.symbol(spelt).ok());
        diagnostics.push(
            match best
                .zip(subject.symbol)
                .filter(|_| verdict.matches.is_empty() && verdict.is_first_meant)
            {
                Some((best, span)) => finding.with_fix(format!("Change to `{best}`"), span, best),
                None => finding,
            },
        );
    }
    let own = verdict.matches.iter();
    let own = own.map(|each| SpelledOverload::new(each, library_dialect(verdict.dialect), &[]));
    let (matches, mut nearest): (Vec<_>, Vec<_>) =
        own.partition(|each| each.symbol.as_deref() == subject.spelling);
    if matches.is_empty() && subject.spelling.is_some() && (is_symbol || notes_spelling) {
        report_spelling(subject, name, &nearest, diagnostics);
    }
    let others = verdict.nearest.iter().filter(|_| finding.is_some());
    nearest
        .extend(others.map(|near| SpelledOverload::new(&near.overload, spelt, &near.parameters)));
    Some(Comparison {
        name: signature.name.clone(),
        count: catalogue.overloads(&signature.name).len(),
        library: other_library(&verdict).filter(|_| !matches.is_empty()),
        meant: (verdict.matches.first().filter(|_| is_symbol))
            .map(|it| (it.signature.clone(), verdict.dialect)),
        matches,
        nearest,
    })
}

/// clang, for the target of `dialect`. An overload states its address spaces, so the version of
/// OpenCL C makes no difference to its symbol.
fn library_dialect(dialect: Dialect) -> Dialect {
    match dialect.has(Switch::Bits32) {
        true => Dialect::CLANG.with(Switch::Bits32),
        false => Dialect::CLANG,
    }
}

/// The library that has the overload, if that of the subject's dialect lacks it.
fn other_library(verdict: &Verdict) -> Option<String> {
    verdict.difference.as_ref()?;
    let versions = verdict.matches.first()?.versions.join(" or ");
    let width = if verdict.dialect.has(Switch::Bits32) {
        "32-bit "
    } else {
        ""
    };
    Some(format!("a {width}library for OpenCL C {versions}"))
}

/// Reports that the subject is one of the `overloads`, if there are any, in another spelling.
fn report_spelling(
    subject: &Subject<'_>,
    name: Span,
    overloads: &[SpelledOverload],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let symbols = Vec::from_iter(overloads.iter().filter_map(|each| each.symbol.as_deref()));
    let Some(&first) = symbols.first() else {
        return;
    };
    let has = format!(
        "a library built by clang for SPIR has `{}`",
        symbols.join("` or `")
    );
    let known = (diagnostics.iter()).position(|it| SPELLING_CODES.contains(&it.code));
    let mut finding = match known.map(|index| diagnostics.remove(index)) {
        Some(finding) if finding.message.contains(first) => finding,
        Some(mut finding) => {
            finding.message += &format!("; {has}");
            finding
        }
        None => {
            let whose = subject.dialect.unwrap_or_default().title();
            let message = format!("this is the spelling of {whose}, and does not link: {has}");
            let severity = subject.symbol.map_or(Severity::Note, |_| Severity::Warning);
            Diagnostic::new(
                severity,
                SPELLING_CODES[0],
                message,
                subject.symbol.unwrap_or(name),
            )
        }
    };
    if let (Some(span), 1) = (subject.symbol, symbols.len()) {
        finding = finding.with_fix(format!("Change to `{first}`"), span, first);
    }
    diagnostics.push(finding);
}
