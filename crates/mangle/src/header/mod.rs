//! Mangles a header, or a plain list of prototypes, a line at a time.

mod declarations;
mod expanded;
mod predefined;
mod preprocess;

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Location, Severity, Span};

use self::declarations::{Declaration, Splitter};
pub(crate) use self::expanded::Expanded;
pub(crate) use self::preprocess::Preprocessor;
use crate::check::{Checker, Subject};
use crate::dialect::Dialect;
use crate::mangle;
use crate::parse::{self, Scope};

/// Reads lines of OpenCL C, and answers each with the symbols of the prototypes that end on it.
///
/// It follows typedefs, macros and conditionals. A prototype needs no semicolon, and one that is
/// left unfinished ends where a line begins another.
///
/// ```
/// use spvlens_mangle::{Dialect, Header};
///
/// let mut header = Header::new(Dialect::CLANG);
/// let lines = ["typedef float4 color;", "color shade(color c,", "            int n);"];
/// let symbols = lines.map(|line| header.line(line, None).symbols.concat());
/// assert_eq!(symbols, ["", "", "_Z5shadeDv4_fi"]);
/// ```
pub struct Header {
    dialect: Dialect,
    preprocessor: Preprocessor,
    splitter: Splitter,
    scope: Scope,
    /// By its offset, each line that a diagnostic may still point at, with its number.
    lines: BTreeMap<usize, (usize, String)>,
    /// The offsets of those that are needed only until the current declaration ends.
    recent: Vec<usize>,
    count: usize,
    offset: usize,
}

/// The answer to one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeaderLine {
    /// The symbols of the prototypes that end on it.
    pub symbols: Vec<String>,
    /// The findings that it brought, which may lie in earlier lines.
    pub findings: Vec<LineFindings>,
}

/// The findings in one line of a [`Header`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineFindings {
    /// How many lines come before it.
    pub lines_before: usize,
    /// The line.
    pub text: String,
    /// They have spans into that.
    pub diagnostics: Vec<Diagnostic>,
}

impl Header {
    /// At the start of a text, with the macros that clang predefines for `dialect`.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            preprocessor: Preprocessor::new(dialect),
            splitter: Splitter::default(),
            scope: Scope::default(),
            lines: BTreeMap::new(),
            recent: Vec::new(),
            count: 0,
            offset: 0,
        }
    }

    /// Reads the next line, which has no line end. With a `checker`, each prototype is also checked.
    pub fn line(&mut self, line: &str, checker: Option<&Checker<'_>>) -> HeaderLine {
        let (offset, mut diagnostics) = (self.offset, Vec::new());
        self.lines.insert(offset, (self.count, line.to_owned()));
        (self.offset, self.count) = (offset + line.len() + 1, self.count + 1);

        let was_in_body = self.splitter.is_in_body();
        let tokens = self.preprocessor.line(line, offset, &mut diagnostics);
        self.scope.has_includes = self.preprocessor.has_includes;
        let indent = line.len() - line.trim_start().len();
        let declarations = self.splitter.line(tokens, indent, &self.scope);
        if was_in_body && declarations.is_empty() {
            // A macro that cannot be expanded does no harm there.
            diagnostics.retain(|diagnostic| !diagnostic.is_error());
        } else if diagnostics.iter().any(Diagnostic::is_error) && !self.splitter.is_in_body() {
            self.splitter.abandon();
        }
        let answer = self.answer(declarations, diagnostics, checker);

        if !self.preprocessor.has_opened_since(offset) {
            self.recent.push(offset);
        }
        if self.splitter.is_idle() && self.preprocessor.is_idle() {
            self.recent
                .drain(..)
                .for_each(|it| _ = self.lines.remove(&it));
        }
        answer
    }

    /// Ends the text, and reports what is left unfinished.
    pub fn finish(mut self) -> Vec<LineFindings> {
        let diagnostics = self.preprocessor.finish();
        let declarations = Vec::from_iter(self.splitter.abandon());
        self.answer(declarations, diagnostics, None).findings
    }

    fn answer(
        &mut self,
        declarations: Vec<Declaration>,
        mut diagnostics: Vec<Diagnostic>,
        checker: Option<&Checker<'_>>,
    ) -> HeaderLine {
        // What a macro that failed has left of a prototype would give a wrong symbol.
        let is_expanded = !diagnostics.iter().any(Diagnostic::is_error);
        let mut symbols = Vec::new();
        for declaration in declarations {
            match declaration {
                Declaration::Prototype(tokens) if is_expanded => {
                    let expanded = Expanded::new(&tokens);
                    let mut mangled =
                        mangle::in_scope(&expanded.text, self.dialect, &mut self.scope);
                    if let Some(checker) = checker {
                        let subject = Subject::of_prototype(&expanded.text, &mangled);
                        mangled.diagnostics = checker.check(&subject, false).diagnostics;
                    }
                    // A later line may give the template its arguments.
                    let findings = mangled.diagnostics.iter_mut();
                    findings
                        .filter(|it| it.code == parse::NO_ARGUMENTS)
                        .for_each(|it| it.severity = Severity::Note);
                    symbols.extend(mangled.symbol);
                    diagnostics
                        .extend(mangled.diagnostics.into_iter().map(|it| expanded.place(it)));
                }
                Declaration::Prototype(_) => {}
                Declaration::Other(tokens, error) => {
                    if tokens.iter().any(|token| token.is("typedef")) {
                        let expanded = Expanded::new(&tokens);
                        let found = parse::typedef(&format!("{};", expanded.text), &mut self.scope);
                        diagnostics.extend(found.into_iter().map(|it| expanded.place(it)));
                    }
                    diagnostics.extend(error);
                }
            }
        }
        HeaderLine {
            symbols,
            findings: self.by_line(diagnostics),
        }
    }

    fn by_line(&self, diagnostics: Vec<Diagnostic>) -> Vec<LineFindings> {
        let (mut findings, unknown) = (BTreeMap::new(), (0, String::new()));
        for mut diagnostic in diagnostics {
            let Location::Text(span) = diagnostic.location else {
                continue;
            };
            let line = self.lines.range(..=span.start).next_back();
            let (&offset, (number, text)) = line.unwrap_or((&0, &unknown));
            let within = |at: usize| at.saturating_sub(offset).min(text.len());
            let local = |span: Span| Span::new(within(span.start), within(span.end));
            diagnostic.location = local(span).into();
            (diagnostic.fix)
                .take_if(|fix| fix.span.start < offset || fix.span.end > offset + text.len());
            diagnostic
                .fix
                .iter_mut()
                .for_each(|fix| fix.span = local(fix.span));
            let line = findings.entry(offset).or_insert_with(|| LineFindings {
                lines_before: *number,
                text: text.clone(),
                diagnostics: Vec::new(),
            });
            line.diagnostics.push(diagnostic);
        }
        findings.into_values().collect()
    }
}
