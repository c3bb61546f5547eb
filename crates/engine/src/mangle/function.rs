//! One function, mangled or demangled.

use spvlens_diagnostic::{self as core, Positions, Span};
use spvlens_mangle::{Anatomy, Checker, CppSymbol, Dialect, Signature, Subject, Wanted};
use spvlens_protocol::mangle::{Explanation, Reading};

use super::dialects::Settings;
use super::{cpp, explain, runs};

/// A request, with what is needed to answer it.
pub(super) struct Context<'a> {
    pub(super) text: &'a str,
    pub(super) positions: Positions<'a>,
    pub(super) settings: &'a Settings,
    /// The dialect that symbols are read in.
    pub(super) wanted: Wanted,
    pub(super) explain: bool,
    pub(super) checker: Checker<'a>,
}

/// The fields of a reply that are about one function. The default stands for no function.
#[derive(Default)]
pub(super) struct Function {
    pub(super) dialect: Option<Dialect>,
    pub(super) symbol: Option<String>,
    pub(super) signature: Option<String>,
    pub(super) readings: Vec<Reading>,
    pub(super) explanation: Option<Explanation>,
    pub(super) diagnostics: Vec<core::Diagnostic>,
}

impl Context<'_> {
    pub(super) fn mangle(&self) -> Function {
        let likeliest = || {
            let signature = self.text.parse::<Signature>();
            signature.map_or_else(|_| Dialect::default(), |it| it.likeliest_dialect())
        };
        let dialect = self.settings.dialect.unwrap_or_else(likeliest);
        let dialect = self.settings.switched(dialect);
        let mangled = spvlens_mangle::mangle(self.text, dialect);
        let subject = Subject::of_prototype(self.text, &mangled);
        let cpp = mangled.cpp();
        let symbol = subject
            .spelling
            .filter(|_| self.explain && mangled.cpp_symbols.is_empty());
        let anatomy = symbol
            .map(|it| Anatomy::of(it, dialect))
            .unwrap_or_default();
        let (mut explanation, diagnostics) = self.check(&subject, &anatomy, cpp.as_ref());
        if let Some(explanation) = explanation
            .as_mut()
            .filter(|_| !mangled.cpp_symbols.is_empty())
        {
            explanation.spellings = cpp::spellings(&mangled);
            explanation.switches = self.settings.switches();
        }
        let signature = subject.spelling.and(subject.signature);
        Function {
            dialect: subject.dialect,
            symbol: mangled.symbol.clone(),
            signature: (cpp.map(|it| it.text().to_owned())).or(signature.map(Signature::to_string)),
            readings: Vec::new(),
            explanation,
            diagnostics,
        }
    }

    /// Demangles the symbol in this span of the text.
    pub(super) fn demangle(&self, span: Span) -> Function {
        let demangled = self.checker.demangle(&self.text[span.range()], self.wanted);
        let subject = Subject::of_symbol(self.text, span.start, &demangled);
        let (explanation, mut diagnostics) =
            self.check(&subject, &demangled.anatomy, demangled.cpp.as_ref());
        // An explanation shows the readings themselves.
        let shows_readings = self.explain && demangled.cpp.is_none();
        diagnostics.retain(|it| !shows_readings || it.code != "ambiguous-symbol");
        Function {
            dialect: demangled.dialect,
            symbol: demangled.symbol().map(str::to_owned),
            signature: demangled.text(),
            readings: runs::readings(&demangled.readings),
            explanation,
            diagnostics,
        }
    }

    fn check(
        &self,
        subject: &Subject<'_>,
        anatomy: &Anatomy,
        cpp: Option<&CppSymbol>,
    ) -> (Option<Explanation>, Vec<core::Diagnostic>) {
        let mut checked = self.checker.check(subject, self.explain);
        let explanation = self.explain.then(|| match cpp {
            Some(cpp) => cpp::explanation(&self.positions, subject, cpp),
            None => explain::explanation(
                self.settings,
                &self.positions,
                subject,
                checked.builtin.as_ref(),
                anatomy,
                &mut checked.diagnostics,
            ),
        });
        (explanation, checked.diagnostics)
    }
}
