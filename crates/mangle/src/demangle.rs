//! Demangles one symbol, and says what is worth knowing about it.

use spvlens_diagnostic::{Diagnostic, Span};

use crate::anatomy::{Anatomy, Part, PartKind};
use crate::attempts::{Attempts, Choice, Reading, Wanted, ambiguity, spellers};
use crate::catalogue::Builtins;
use crate::cpp::CppSymbol;
use crate::dialect::Dialect;
use crate::friendly::{self, FriendlyName};
use crate::lexer::{is_blank, is_identifier};
use crate::scheme::PREFIX;
use crate::signature::{Signature, Type};
use crate::{decode, text, unmangled};

/// What [`demangle`] made of a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demangled {
    /// Where the symbol is in the text.
    pub span: Span,
    /// The answer in OpenCL C. There is none after an error, for a variable of friendly IR, or
    /// for what only C++ has.
    pub signature: Option<Signature>,
    /// The answer in C++, if no dialect of OpenCL C has the symbol.
    pub cpp: Option<CppSymbol>,
    /// The dialect that it was read in; `None` if it follows no dialect's rules.
    pub dialect: Option<Dialect>,
    /// Each signature that some dialect spells exactly so, the likeliest first.
    pub readings: Vec<Reading>,
    /// The symbol in pieces, as far as it could be read.
    pub anatomy: Anatomy,
    /// Findings, with spans into the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// The signature that a symbol stands for in `dialect`, or else in the dialect that fits best.
///
/// Space and quotation marks around the symbol are ignored, as are LLVM's `@` and numeric suffix
/// and Mach-O's extra underscore. From a line of a log, the first symbol is taken.
///
/// ```
/// use spvlens_mangle::demangle;
///
/// let readings = demangle("_Z1f11ocl_samplerDv4_fS_", None).readings;
/// assert_eq!(readings[0].signature.to_string(), "f(sampler_t, float4, sampler_t)");
/// assert_eq!(readings[1].signature.to_string(), "f(sampler_t, float4, float4)");
/// assert_eq!(readings[1].dialects[0].to_string(), "spir-2.0");
/// ```
pub fn demangle(text: &str, dialect: Option<Dialect>) -> Demangled {
    demangle_with(text, dialect.into(), &|| None)
}

/// As [`demangle`]. Of several readings, the one that is nearest to one of the `builtins` comes first.
pub fn demangle_with(text: &str, wanted: Wanted, builtins: Builtins<'_>) -> Demangled {
    let span = text::locate(text);
    let symbol = &text[span.range()];
    let mut demangled = match symbol.starts_with(PREFIX) {
        true => mangled(text, span, wanted, builtins),
        false => plain(symbol, span, wanted.in_opencl().required()),
    };
    let remarks = demangled.remarks();
    demangled.diagnostics.extend(remarks);
    if let Some(next) = text::symbols(text).find(|next| next.start > demangled.span.end) {
        let note = Diagnostic::note("more-symbols", "only the first symbol is read", next);
        demangled.diagnostics.push(note);
    }
    demangled
}

fn mangled(text: &str, span: Span, wanted: Wanted, builtins: Builtins<'_>) -> Demangled {
    let symbol = &text[span.range()];
    let attempts = Attempts::new(text, span, wanted.in_opencl(), builtins);
    let choice = attempts.choose();
    if wanted.is_sycl() || choice.leaves_to_cpp(symbol) {
        match in_cpp(text, span, builtins) {
            Ok(demangled) => {
                return Demangled {
                    signature: choice.signature.filter(|_| !wanted.is_sycl()),
                    dialect: wanted.is_sycl().then_some(Dialect::SYCL),
                    ..demangled
                };
            }
            Err(error) if choice.is_foreign() => {
                return Demangled {
                    span,
                    diagnostics: vec![error],
                    ..Demangled::default()
                };
            }
            Err(_) => {}
        }
    }
    let Choice {
        scheme,
        dialect,
        signature,
        diagnostic,
    } = choice;
    let readings = attempts.readings();
    let doubt = ambiguity(&readings, span).filter(|_| attempts.is_ambiguous());
    Demangled {
        span,
        signature,
        cpp: None,
        dialect,
        readings,
        anatomy: decode::anatomy(symbol, scheme),
        diagnostics: diagnostic.into_iter().chain(doubt).collect(),
    }
}

fn in_cpp(text: &str, mut span: Span, builtins: Builtins<'_>) -> Result<Demangled, Diagnostic> {
    let whole = &text[span.range()];
    // Prose may follow it. A stray space must not cut it short unnoticed.
    if let Some((word, _)) = whole.split_once(is_blank).filter(|_| whole.is_ascii())
        && CppSymbol::read(word).is_ok()
        && CppSymbol::read(&whole.replace(is_blank, "")).is_err()
    {
        span.end = span.start + word.len();
    }
    let symbol = &text[span.range()];
    let cpp = CppSymbol::read(symbol).map_err(|error| text::shifted(error, span.start))?;
    Ok(Demangled {
        span,
        diagnostics: cpp.remarks(span, builtins),
        cpp: Some(cpp),
        anatomy: Anatomy {
            symbol: symbol.to_owned(),
            ..Anatomy::default()
        },
        ..Demangled::default()
    })
}

/// A symbol that is not mangled.
fn plain(symbol: &str, span: Span, wanted: Option<Dialect>) -> Demangled {
    let mut demangled = Demangled {
        span,
        ..Demangled::default()
    };
    let diagnostic = if let Some(signature) = unmangled::signature(symbol) {
        let dialects = spellers(&signature, symbol, wanted);
        let message = format!(
            "the built-in `{}` is not mangled; these parameters are the specification's",
            signature.name
        );
        demangled.dialect = dialects.first().copied();
        demangled.signature = Some(signature.clone());
        demangled.readings.push(Reading {
            signature,
            dialects,
        });
        Diagnostic::note("unmangled-builtin", message, span)
    } else if symbol.starts_with(friendly::NAMESPACE) && is_identifier(symbol) {
        demangled.dialect = Some(Dialect::FRIENDLY);
        let message =
            "this is the name of a BuiltIn variable, which is not mangled, so it records no types";
        Diagnostic::note("unmangled-name", message, span)
    } else {
        let message = format!("expected a mangled name, which begins with `{PREFIX}`");
        let error = Diagnostic::error("not-mangled", message, span);
        demangled
            .diagnostics
            .push(match text::lacks_underscore(symbol) {
                true => {
                    error.with_fix("Add the underscore", Span::new(span.start, span.start), "_")
                }
                false => error,
            });
        return demangled;
    };
    demangled.anatomy = Anatomy::of(symbol, Dialect::CLANG);
    demangled.diagnostics.push(diagnostic);
    demangled
}

impl Demangled {
    /// The symbol, unless it has an error.
    pub fn symbol(&self) -> Option<&str> {
        let has_error = self.diagnostics.iter().any(Diagnostic::is_error);
        (!has_error).then_some(&self.anatomy.symbol)
    }

    /// The signature as text. A variable has none, and gives its name.
    pub fn text(&self) -> Option<String> {
        let cpp = self.cpp.as_ref().map(|it| it.text().to_owned());
        (cpp.or_else(|| self.signature.as_ref().map(Signature::to_string)))
            .or_else(|| self.symbol().map(str::to_owned))
    }

    /// Where the function's name is in the text, if it could be read.
    pub fn name(&self) -> Option<Span> {
        if let Some(cpp) = &self.cpp {
            return cpp.global_name().map(|span| self.in_text(span));
        }
        let is_length = |part: &&Part| self.anatomy.code(part.span).parse::<u64>().is_ok();
        let parts = self
            .anatomy
            .parts
            .iter()
            .filter(|part| part.kind == PartKind::Name);
        let name = parts
            .skip_while(is_length)
            .map(|part| part.span)
            .reduce(Span::join);
        name.map(|span| self.in_text(span))
    }

    /// Where the code of a parameter is in the text.
    pub fn parameter(&self, index: usize) -> Option<Span> {
        let mut groups = self.anatomy.groups();
        let parts = groups.find(|parts| parts[0].parameter == Some(index))?;
        Some(self.in_text(Anatomy::span_of(parts)))
    }

    fn in_text(&self, span: Span) -> Span {
        Span::new(self.span.start + span.start, self.span.start + span.end)
    }

    /// What the answer does not say by itself.
    fn remarks(&self) -> Vec<Diagnostic> {
        let mut remarks = Vec::new();
        if let Some(span) = self.name() {
            let name =
                &self.anatomy.symbol[span.start - self.span.start..span.end - self.span.start];
            remarks.extend(
                FriendlyName::read(name, span.start)
                    .into_iter()
                    .flat_map(|name| name.diagnostics),
            );
        }
        let Some(signature) = &self.signature else {
            return remarks;
        };
        let place = |index: Option<usize>| {
            index
                .and_then(|index| self.parameter(index))
                .unwrap_or(self.span)
        };
        let objections = self.dialect.map(|dialect| signature.objections(dialect));
        remarks.extend(objections.into_iter().flatten().take(1).map(|objection| {
            Diagnostic::warning(
                objection.code,
                objection.message,
                place(objection.parameter),
            )
        }));
        if self.anatomy.symbol.starts_with(PREFIX)
            && let Ok(Some(plain)) = unmangled::symbol(signature, Dialect::CLANG)
        {
            let message = format!(
                "clang does not mangle `{}`: its calls go to `{plain}`",
                signature.name
            );
            remarks.push(Diagnostic::note("unmangled-builtin", message, self.span));
        }
        let mut types = signature.parameters.types.iter();
        if let Some(index) = types.position(|ty| matches!(ty, Type::Pipe(..))) {
            let message = match self.anatomy.symbol.starts_with(PREFIX) {
                true => {
                    "a symbol records neither a pipe's access nor its packet type, shown as `T`"
                }
                false => "`T` stands for the type of the pipe's packets",
            };
            remarks.push(Diagnostic::note(
                "pipe-placeholder",
                message,
                place(Some(index)),
            ));
        }
        remarks
    }
}
