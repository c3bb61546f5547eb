//! The catalogue of OpenCL C's built-ins: loading it, searching it, and checking against it.

use std::borrow::Cow;
use std::sync::OnceLock;

use spvlens_diagnostic::{Diagnostic, Positions, Severity, Span};
use spvlens_mangle::{Catalogue, Dialect, Found, Signature, Switch, Verdict};
use spvlens_protocol::mangle::{Builtin, Builtins, FindBuiltins, Function, Overload};
use spvlens_protocol::{Refusal, RefusalCode};

use super::dialects::Settings;
use super::{Context, Subject, runs};
use crate::limits::MAX_BUILTIN_NAMES;

/// The codes of the findings that a symbol is not spelt as clang spells it.
pub(super) const SPELLING_CODES: [&str; 3] = ["library-spelling", "other-spelling", "no-dialect"];

/// Gives the text of the catalogue of built-ins, or says what the user can do about its absence.
pub type BuiltinsLoader = fn() -> Result<Cow<'static, str>, String>;

/// The catalogue, from its first use on. After a failure the next use tries again.
#[derive(Debug)]
pub(crate) struct LazyCatalogue {
    load: BuiltinsLoader,
    loaded: OnceLock<Catalogue>,
}

impl LazyCatalogue {
    pub(crate) fn new(load: BuiltinsLoader) -> Self {
        Self {
            load,
            loaded: OnceLock::new(),
        }
    }

    /// The one that the program carries.
    pub(crate) fn built_in() -> Self {
        Self::new(|| Ok(Catalogue::SOURCE.into()))
    }

    /// The signature that Mangle would give for `symbol`.
    pub(crate) fn signature_of(&self, symbol: &str) -> Option<String> {
        let read = spvlens_mangle::demangle_with(symbol, None.into(), &|| self.get().ok());
        read.signature.map(|it| it.to_string())
    }

    pub(super) fn get(&self) -> Result<&Catalogue, String> {
        if let Some(catalogue) = self.loaded.get() {
            return Ok(catalogue);
        }
        let read = |text: Cow<'_, str>| {
            Catalogue::read(&text).ok_or_else(|| "the file is damaged".to_owned())
        };
        match (self.load)().and_then(read) {
            Ok(catalogue) => Ok(self.loaded.get_or_init(|| catalogue)),
            Err(cause) => Err(format!(
                "the catalogue of built-ins could not be loaded; {cause}"
            )),
        }
    }
}

pub(crate) fn find_builtins(
    request: &FindBuiltins,
    catalogue: &LazyCatalogue,
) -> Result<Builtins, Refusal> {
    let dialect = Settings::read(request.dialect.as_deref(), &[])
        .checked()?
        .whole()
        .unwrap_or_default();
    let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
    let catalogue = catalogue
        .get()
        .map_err(|cause| RefusalCode::NotLoaded.because(cause))?;
    let found = catalogue.search(&request.term, limit);
    let function = |&(name, count): &(&str, usize)| Function {
        name: name.to_owned(),
        count: count as u32,
    };
    Ok(Builtins {
        function_count: found.names.len() as u32,
        overload_count: found.names.iter().map(|&(_, count)| count as u32).sum(),
        functions: found
            .names
            .iter()
            .take(MAX_BUILTIN_NAMES)
            .map(function)
            .collect(),
        overloads: found
            .overloads
            .iter()
            .map(|each| overload(each, dialect, &[]))
            .collect(),
        diagnostics: Vec::from_iter(found.names.is_empty().then(|| miss(&request.term, &found))),
    })
}

fn miss(term: &str, found: &Found<'_>) -> spvlens_protocol::Diagnostic {
    let whole = Span::new(0, term.len());
    let mut error = Diagnostic::error(
        "no-match",
        found
            .remark
            .as_deref()
            .unwrap_or("no built-in function has these words in its name or its types"),
        whole,
    );
    if let Some(name) = found.suggestion {
        error = error.with_fix(format!("Look for `{name}`"), whole, name);
    }
    spvlens_protocol::Diagnostic::in_text(&error, &Positions::new(term))
}

impl<'a> Context<'a> {
    /// The catalogue. It is asked for once a request, so that a log does not repeat a failure.
    pub(super) fn catalogue(&self) -> &Result<&'a Catalogue, String> {
        self.loaded.get_or_init(|| self.catalogue.get())
    }
}

/// How a subject stands to the built-in of its name.
pub(super) struct Checked {
    pub(super) builtin: Builtin,
    /// The overload that a symbol is, and the dialect with the switches that make it so. It has
    /// what the symbol leaves out, such as an image's access or that `ulong` is a `size_t`.
    pub(super) meant: Option<(Signature, Dialect)>,
}

/// Holds the subject against the built-in of its name, if there is one, and reports a difference.
pub(super) fn check(
    context: &Context<'_>,
    subject: &Subject<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Checked> {
    let name = subject.name.or(subject.symbol)?;
    let catalogue = context.catalogue().as_ref();
    let catalogue = catalogue
        .map_err(|cause| diagnostics.push(Diagnostic::note("no-catalogue", cause, name)))
        .ok()?;
    let dialect = subject.dialect.unwrap_or_default();
    let verdict = subject
        .signature
        .and_then(|signature| catalogue.check(signature, dialect));
    if verdict
        .as_ref()
        .is_none_or(|verdict| verdict.matches.is_empty())
        && let Some(span) = subject.symbol
        && let Some(right) = catalogue.with_right_length(&context.text[span.range()])
    {
        let message = format!("with another length before the name, this is a built-in: `{right}`");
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
            message += ". A call compiled as OpenCL C 1.2 has this code for a private pointer, and one from SYCL for a generic one";
        }
        let place = verdict
            .parameter
            .and_then(subject.parameter)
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
    let own = own.map(|each| overload(each, library_dialect(verdict.dialect), &[]));
    let (matches, mut nearest): (Vec<_>, Vec<_>) =
        own.partition(|each| each.symbol.as_deref() == subject.spelling);
    // A script that names a dialect for its prototypes has asked for that spelling.
    if matches.is_empty() && subject.spelling.is_some() && (is_symbol || context.explain) {
        report_spelling(subject, name, &nearest, diagnostics);
    }
    let others = verdict.nearest.iter().filter(|_| finding.is_some());
    nearest.extend(others.map(|near| overload(&near.overload, spelt, &near.parameters)));
    let builtin = Builtin {
        name: signature.name.clone(),
        count: catalogue.overloads(&signature.name).len() as u32,
        library: other_library(&verdict).filter(|_| !matches.is_empty()),
        matches,
        nearest,
    };
    let meant = verdict.matches.into_iter().next().filter(|_| is_symbol);
    Some(Checked {
        builtin,
        meant: meant.map(|overload| (overload.signature, verdict.dialect)),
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
    overloads: &[Overload],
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

fn overload(overload: &spvlens_mangle::Overload, dialect: Dialect, marked: &[usize]) -> Overload {
    let returns = format!("{} ", overload.returns);
    Overload {
        prototype: runs::signature(&returns, &overload.signature, &|index| {
            marked.contains(&index)
        }),
        symbol: overload.signature.symbol(dialect).ok(),
        dialect: dialect.to_string(),
        versions: overload
            .versions
            .iter()
            .map(|&version| version.to_owned())
            .collect(),
    }
}
