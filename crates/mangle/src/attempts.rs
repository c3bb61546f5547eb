//! Reads a mangled symbol in each dialect, and chooses among the readings.

use spvlens_diagnostic::{Diagnostic, Location, Severity, Span};

use crate::catalogue::Builtins;
use crate::decode::{self, Decoded};
use crate::dialect::Dialect;
use crate::scheme::{PREFIX, Scheme};
use crate::signature::{AddressSpace, Opaque, Scalar, Signature, Type};
use crate::{encode, friendly};

/// The longest symbol that the label of a fix quotes.
const MAX_QUOTED_BYTES: usize = 80;

/// One meaning of a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The signature.
    pub signature: Signature,
    /// The dialects that give the symbol for it; at least one.
    pub dialects: Vec<Dialect>,
}

/// The dialect that a symbol is to be read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The one that fits best.
    Any,
    /// This one if it spells the symbol so, and otherwise the one that fits best.
    Preferred(Dialect),
    /// This one.
    Required(Dialect),
}

impl Wanted {
    pub(crate) fn required(self) -> Option<Dialect> {
        match self {
            Self::Required(dialect) => Some(dialect),
            _ => None,
        }
    }

    /// Whether symbols are to be read as C++ before anything else.
    pub(crate) fn is_sycl(self) -> bool {
        matches!(self, Self::Preferred(it) | Self::Required(it) if it.plain() == Dialect::SYCL)
    }

    /// What is left to want among the dialects of OpenCL C.
    pub(crate) fn in_opencl(self) -> Self {
        if self.is_sycl() { Self::Any } else { self }
    }
}

impl From<Option<Dialect>> for Wanted {
    fn from(required: Option<Dialect>) -> Self {
        required.map_or(Self::Any, Self::Required)
    }
}

/// The dialects to read a symbol in, one for each scheme, the likeliest first.
pub(crate) fn candidates(symbol: &str, wanted: Option<Dialect>) -> impl Iterator<Item = Dialect> {
    let friendly = is_friendly(symbol).then_some(Dialect::FRIENDLY);
    let others = friendly
        .into_iter()
        .chain([Dialect::CLANG, Dialect::SPIR_2_0]);
    let is_new = move |other: &Dialect| wanted.is_none_or(|wanted| wanted.scheme != other.scheme);
    wanted.into_iter().chain(others.filter(is_new))
}

fn is_friendly(symbol: &str) -> bool {
    let name = symbol.strip_prefix(PREFIX).unwrap_or(symbol);
    (name.trim_start_matches(|c: char| c.is_ascii_digit())).starts_with(friendly::NAMESPACE)
}

/// The dialects that give `symbol` for `signature` and have no objection, `first` before the rest.
pub(crate) fn spellers(
    signature: &Signature,
    symbol: &str,
    first: Option<Dialect>,
) -> Vec<Dialect> {
    let is_first = |dialect: &Dialect| first.is_some_and(|first| first.plain() == *dialect);
    let others = (Dialect::ALL.iter().copied())
        .filter(|dialect| {
            !is_first(dialect) && (*dialect != Dialect::FRIENDLY || is_friendly(symbol))
        })
        .filter(|&dialect| signature.objections(dialect).is_empty());
    (first.into_iter().chain(others))
        .filter(|&dialect| signature.symbol(dialect).is_ok_and(|own| own == symbol))
        .collect()
}

/// The note for a symbol with several readings.
pub(crate) fn ambiguity(readings: &[Reading], span: Span) -> Option<Diagnostic> {
    let [first, second, ..] = readings else {
        return None;
    };
    let message = format!(
        "this symbol is ambiguous: it is read in the dialect {}, but in {} it is `{}`",
        first.dialects[0], second.dialects[0], second.signature
    );
    Some(Diagnostic::note("ambiguous-symbol", message, span))
}

/// Whether a C++ program for the host could just as well have a function of this signature.
fn may_be_cpp(signature: &Signature) -> bool {
    let mut is_plain = !signature.name.starts_with(friendly::NAMESPACE);
    for parameter in &signature.parameters.types {
        parameter.walk(&mut |qualifiers, ty| {
            let space = qualifiers.and_then(|qualifiers| qualifiers.space);
            is_plain &= space.is_none_or(|space| space == AddressSpace::Private)
                && matches!(ty, Type::Scalar(_) | Type::User(_) | Type::Pointer(_))
                && *ty != Type::Scalar(Scalar::Half);
        });
    }
    is_plain
}

/// A mangled symbol as each of the candidates reads it.
pub(crate) struct Attempts<'a> {
    text: &'a str,
    span: Span,
    /// Whether the first dialect was asked for.
    is_told: bool,
    /// The preferred dialect, if it spells the symbol so.
    preferred: Option<Dialect>,
    list: Vec<Attempt>,
}

struct Attempt {
    dialect: Dialect,
    outcome: Result<Decoded, Diagnostic>,
    /// Whether the dialect gives the symbol again for what it read.
    is_exact: bool,
}

/// The reading to answer with, or else the error that explains most.
pub(crate) struct Choice {
    pub(crate) scheme: Scheme,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) signature: Option<Signature>,
    /// Why there is no answer, or why it is not quite right.
    pub(crate) diagnostic: Option<Diagnostic>,
}

impl Choice {
    /// Whether `symbol` may be C++'s: no dialect has it, and it is not just another's than was asked for.
    pub(crate) fn leaves_to_cpp(&self, symbol: &str) -> bool {
        let whole = Span::new(0, symbol.len());
        match (&self.signature, &self.diagnostic) {
            (Some(_), Some(it)) => it.code == "cpp-symbol" && it.severity == Severity::Warning,
            (None, Some(it)) => {
                it.code != "other-dialect"
                    && !it.code.ends_with("-limit")
                    && decode::decode(symbol, whole, Scheme::Loose).is_err()
            }
            (_, None) => false,
        }
    }

    /// Whether the error says no more than that the symbol is not OpenCL C's.
    pub(crate) fn is_foreign(&self) -> bool {
        self.diagnostic
            .as_ref()
            .is_some_and(|it| it.code == "not-opencl")
    }
}

impl<'a> Attempts<'a> {
    /// In the order of the candidates, after the `required` dialect.
    pub(crate) fn unranked(text: &'a str, span: Span, required: Option<Dialect>) -> Self {
        let symbol = &text[span.range()];
        let attempt = |dialect: Dialect| {
            let outcome = decode::decode(text, span, dialect.scheme);
            let is_exact = outcome.as_ref().is_ok_and(|Decoded { signature, .. }| {
                signature.symbol(dialect).is_ok_and(|own| own == symbol)
            });
            Attempt {
                dialect,
                outcome,
                is_exact,
            }
        };
        Self {
            text,
            span,
            is_told: required.is_some(),
            preferred: None,
            list: candidates(symbol, required).map(attempt).collect(),
        }
    }

    pub(crate) fn new(text: &'a str, span: Span, wanted: Wanted, builtins: Builtins<'_>) -> Self {
        let mut attempts = Self::unranked(text, span, wanted.required());
        if let Some(best) = attempts.nearest_to_builtin(builtins) {
            attempts.list.sort_by_key(|attempt| attempt.dialect != best);
        }
        if let Wanted::Preferred(dialect) = wanted {
            let is_speller = |reading: &Reading| reading.dialects.contains(&dialect);
            attempts.preferred = attempts
                .readings()
                .iter()
                .any(is_speller)
                .then_some(dialect);
        }
        attempts
    }

    /// Of several readings with the name of a built-in, the first that is nearest to an overload.
    fn nearest_to_builtin(&self, builtins: Builtins<'_>) -> Option<Dialect> {
        let distinct = Some(self.distinct()).filter(|it| it.len() > 1 && !self.is_told)?;
        let catalogue = builtins()?;
        let distances = (distinct.into_iter()).filter_map(|(dialect, signature)| {
            Some((dialect, catalogue.distance(signature, dialect)?))
        });
        distances.min_by_key(|it| it.1).map(|it| it.0)
    }

    fn exact(&self) -> impl Iterator<Item = (Dialect, &Decoded)> {
        let exact = self.list.iter().filter(|attempt| attempt.is_exact);
        exact.filter_map(|attempt| Some((attempt.dialect, attempt.outcome.as_ref().ok()?)))
    }

    /// Whether there are several readings, and nobody has chosen one.
    pub(crate) fn is_ambiguous(&self) -> bool {
        !self.is_told && self.preferred.is_none() && self.distinct().len() > 1
    }

    fn distinct(&self) -> Vec<(Dialect, &Signature)> {
        let mut distinct: Vec<(Dialect, &Signature)> = Vec::new();
        for (dialect, Decoded { signature, .. }) in self.exact() {
            // Nobody passes the SPIR mangler's `pipe_t` by value: that code is clang's pipe.
            // Nor does anybody but the translator name a struct `__spirv_`.
            let is_far_fetched = || {
                signature
                    .parameters
                    .types
                    .contains(&Type::Opaque(Opaque::Pipe))
                    || (distinct[0].0 == Dialect::FRIENDLY
                        && self.text[self.span.range()]
                            .matches(friendly::NAMESPACE)
                            .count()
                            > 1)
            };
            if distinct.is_empty()
                || !(distinct.iter().any(|old| old.1 == signature) || is_far_fetched())
            {
                distinct.push((dialect, signature));
            }
        }
        distinct
    }

    pub(crate) fn readings(&self) -> Vec<Reading> {
        let reading = |(dialect, signature): (_, &Signature)| Reading {
            dialects: spellers(signature, &self.text[self.span.range()], Some(dialect)),
            signature: signature.clone(),
        };
        self.distinct().into_iter().map(reading).collect()
    }

    pub(crate) fn choose(&self) -> Choice {
        let (first, exact) = (&self.list[0], self.exact().next());
        let answer = |dialect: Dialect, decoded: &Decoded, diagnostic: Option<Diagnostic>| Choice {
            scheme: dialect.scheme,
            dialect: Some(dialect),
            signature: Some(decoded.signature.clone()),
            diagnostic,
        };
        if let Some(dialect) = self.preferred
            && let Some((_, decoded)) = self.exact().find(|it| it.0.scheme == dialect.scheme)
        {
            return answer(dialect, decoded, None);
        }
        match (&first.outcome, exact) {
            (Ok(decoded), _) if self.is_told => answer(
                first.dialect,
                decoded,
                self.misspelling(first.dialect, decoded),
            ),
            (Err(error), Some((dialect, decoded))) if self.is_told => {
                let message = format!(
                    "this is a symbol of {dialect}, not of {}: {error}",
                    first.dialect
                );
                let finding = Diagnostic::warning("other-dialect", message, error.location);
                let finding = self.with_spelling(finding, &decoded.signature, first.dialect);
                // With no back-references to count, what it says is beyond doubt.
                match decoded.has_references {
                    true => Self::refuse(first.dialect.scheme, finding),
                    false => answer(dialect, decoded, Some(finding)),
                }
            }
            (_, Some((dialect, decoded))) => answer(dialect, decoded, self.cpp_reading(decoded)),
            _ => {
                let mut others = self.list.iter().filter(|_| !self.is_told);
                match others.find_map(|other| Some((other.dialect, other.outcome.as_ref().ok()?))) {
                    Some((dialect, decoded)) => {
                        answer(dialect, decoded, self.misspelling(dialect, decoded))
                    }
                    None => self.loosely(),
                }
            }
        }
    }

    /// The note for a symbol with nothing of OpenCL's in it that means something else in C++.
    fn cpp_reading(&self, decoded: &Decoded) -> Option<Diagnostic> {
        if self.is_told || !decoded.has_references || !may_be_cpp(&decoded.signature) {
            return None;
        }
        let other = decode::decode(self.text, self.span, Scheme::Loose)
            .ok()?
            .signature;
        (other != decoded.signature).then(|| {
            let plain = other.to_string().replace("__private ", "");
            Diagnostic::note(
                "cpp-symbol",
                format!("if this is a C++ symbol, it is `{plain}`"),
                self.span,
            )
        })
    }

    /// The last resort, for a symbol of another language or target, or a mixture of dialects.
    fn loosely(&self) -> Choice {
        let first = &self.list[0];
        let decoded = match (
            decode::decode(self.text, self.span, Scheme::Loose),
            &first.outcome,
        ) {
            (Ok(decoded), Err(error))
                if self.is_told && decoded.has_references && decoded.foreign.is_none() =>
            {
                return Self::refuse(first.dialect.scheme, error.clone());
            }
            (Ok(decoded), _) => decoded,
            (Err(error), _) => return self.furthest(error),
        };
        let (message, span) = match decoded.foreign {
            Some((span, what)) => (format!("`{}` {what}", &self.text[span.range()]), span),
            None if decoded.has_references => {
                let message = "no OpenCL dialect has these back-references, so they are read by the rules of C++";
                (message.to_owned(), self.span)
            }
            None => (
                "this mixes the spellings of clang and of the SPIR mangler".to_owned(),
                self.span,
            ),
        };
        let is_static = self.text[self.span.range()].starts_with("_ZL");
        let is_cpp = (is_static || decoded.foreign.is_none()) && may_be_cpp(&decoded.signature);
        let warning = Diagnostic::warning(
            if is_cpp { "cpp-symbol" } else { "no-dialect" },
            message,
            span,
        );
        Choice {
            scheme: Scheme::Loose,
            dialect: None,
            diagnostic: Some(match is_static {
                true => warning,
                false => self.with_spelling(warning, &decoded.signature, first.dialect),
            }),
            signature: Some(decoded.signature),
        }
    }

    /// The error of the scheme that got furthest, or to a limit. A code of another dialect is not what is wrong.
    fn furthest(&self, loose: Diagnostic) -> Choice {
        let reach = |error: &Diagnostic| match error.location {
            Location::Text(span) if !error.code.ends_with("-limit") => {
                (span.end, error.code == loose.code)
            }
            _ => (usize::MAX, false),
        };
        let tried = self
            .list
            .iter()
            .take(if self.is_told { 1 } else { usize::MAX });
        let errors = tried
            .filter_map(|attempt| Some((attempt.dialect.scheme, attempt.outcome.as_ref().err()?)));
        let mut best = (Scheme::Loose, &loose);
        for other in errors.collect::<Vec<_>>().into_iter().rev() {
            if other.1.code != "other-dialect" && reach(other.1) >= reach(best.1) {
                best = other;
            }
        }
        Self::refuse(best.0, best.1.clone())
    }

    fn refuse(scheme: Scheme, mut diagnostic: Diagnostic) -> Choice {
        diagnostic.severity = Severity::Error;
        Choice {
            scheme,
            dialect: None,
            signature: None,
            diagnostic: Some(diagnostic),
        }
    }

    /// The warning for a symbol that `dialect` can read but would write otherwise.
    fn misspelling(&self, dialect: Dialect, decoded: &Decoded) -> Option<Diagnostic> {
        let own = encode::symbol(&decoded.signature, dialect);
        (own != self.text[self.span.range()]).then(|| {
            let message = format!("{dialect} spells this signature `{own}`");
            let warning = Diagnostic::warning("other-spelling", message, self.span);
            self.with_spelling(warning, &decoded.signature, dialect)
        })
    }

    fn with_spelling(
        &self,
        finding: Diagnostic,
        signature: &Signature,
        dialect: Dialect,
    ) -> Diagnostic {
        match signature.symbol(dialect) {
            Ok(own) if own.len() > MAX_QUOTED_BYTES => {
                finding.with_fix(format!("Spell it as {dialect} does"), self.span, own)
            }
            Ok(own) => finding.with_fix(format!("Change to `{own}`"), self.span, own),
            Err(_) => finding,
        }
    }
}
