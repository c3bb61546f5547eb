//! C's preprocessor, a line at a time. Its tokens, macros and conditions are those of GLSL.

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Location, Severity, Span};
use spvlens_glsl::{Macros, Token, TokenKind, lex, lex_at};

use super::predefined;
use crate::dialect::Dialect;
use crate::limits::{EXPANDED_TOKENS_PER_BYTE, MAX_MACRO_CALL_LINES, MAX_PROTOTYPE_BYTES};

pub(super) type Tokens = Vec<Token<'static>>;

pub(crate) struct Preprocessor {
    macros: Macros,
    /// The macros whose definitions were not understood, such as those that take `...`.
    unexpandable: BTreeSet<String>,
    conditionals: Vec<Conditional>,
    /// The opening of a comment that goes on.
    comment: Option<Span>,
    /// The offset and the text of lines that a backslash joins to the next.
    continued: Option<(usize, String)>,
    /// The tokens of a macro's call that goes on, its open parentheses, and its lines.
    call: (Tokens, usize, usize),
    /// Whether an `#include` was passed over.
    pub(crate) has_includes: bool,
    /// The last condition that has a name which is not defined.
    pub(crate) last_guess: Option<Span>,
}

struct Conditional {
    span: Span,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
}

impl Preprocessor {
    pub(crate) fn new(dialect: Dialect) -> Self {
        let mut macros = Macros::default();
        for predefined in predefined::macros(dialect) {
            let (name, value) = predefined.split_once('=').unwrap_or((predefined, "1"));
            _ = macros.define(&[lex(name).tokens, lex(value).tokens].concat());
        }
        Self {
            macros,
            unexpandable: BTreeSet::new(),
            conditionals: Vec::new(),
            comment: None,
            continued: None,
            call: Default::default(),
            has_includes: false,
            last_guess: None,
        }
    }

    /// The tokens that the line at `offset` completes. Errors mean that those are not to be trusted.
    pub(crate) fn line(
        &mut self,
        line: &str,
        offset: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Tokens {
        let tokens = self.lex(line, offset, diagnostics);
        let mut expanded = Vec::new();
        match &tokens[..] {
            [hash, name, operands @ ..] if hash.is("#") => {
                let span = hash.span().join(operands.last().unwrap_or(name).span());
                let fault = self.directive(&name.text, operands, span).err();
                diagnostics.extend(fault.map(|mut fault| {
                    fault.severity = Severity::Warning;
                    fault
                }));
            }
            [hash] if hash.is("#") => {}
            _ if self.is_active() => expanded = self.expand(tokens, diagnostics),
            _ => {}
        }
        diagnostics.extend(
            self.macros
                .resume(EXPANDED_TOKENS_PER_BYTE.saturating_mul(line.len())),
        );
        expanded
    }

    /// Reports what the text leaves open.
    pub(crate) fn finish(&mut self) -> Vec<Diagnostic> {
        let error = |message, span| Diagnostic::error("syntax", message, span);
        let comment = self
            .comment
            .map(|span| error("this comment is never closed", span));
        let call = (self.call.0.first())
            .map(|it| error("a macro call on this line has no closing `)`", it.span()));
        let conditional = (self.conditionals.last()).map(|it| {
            Diagnostic::warning("bad-directive", "this conditional has no `#endif`", it.span)
        });
        comment.into_iter().chain(call).chain(conditional).collect()
    }

    /// Whether it holds nothing back.
    pub(super) fn is_idle(&self) -> bool {
        self.continued.is_none() && self.call.0.is_empty()
    }

    /// Whether a comment or a conditional that is still open begins at `offset` or later.
    pub(super) fn has_opened_since(&self, offset: usize) -> bool {
        let conditional = self.conditionals.last().map(|it| it.span);
        (self.comment.into_iter().chain(conditional)).any(|span| span.start >= offset)
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|it| it.is_active)
    }

    /// The tokens of a line, with those of the lines that are joined to it.
    fn lex(
        &mut self,
        mut line: &str,
        mut offset: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Tokens {
        if self.comment.is_some() {
            let Some((comment, rest)) = line.split_once("*/") else {
                return Vec::new();
            };
            (self.comment, line, offset) = (None, rest, offset + comment.len() + "*/".len());
        }
        // Elsewhere a backslash changes nothing, and the answer need not wait for the next line.
        let goes_on = line.ends_with('\\')
            && (self.continued.is_some()
                || line.trim_start().starts_with('#')
                || line.contains("//"));
        let (start, mut text) = self.continued.take().unwrap_or((offset, String::new()));
        text += match offset - start - text.len() {
            0 => "",
            1 => "\n",
            _ => "\r\n",
        };
        text += line;
        if goes_on && text.len() <= MAX_PROTOTYPE_BYTES {
            self.continued = Some((start, text));
            return Vec::new();
        }
        let lexed = lex_at(&text, start);
        // The comment after one of these often repeats a condition of several lines.
        let is_closing = (lexed.tokens.get(1)).is_some_and(|it| it.is("endif") || it.is("else"));
        for diagnostic in lexed.diagnostics {
            match diagnostic.location {
                Location::Text(span) if diagnostic.is_error() => self.comment = Some(span),
                _ if is_closing => {}
                _ => diagnostics.push(diagnostic),
            }
        }
        let tokens = lexed
            .tokens
            .into_iter()
            .filter(|token| !token.is("\\") && !token.text.chars().all(crate::lexer::is_blank));
        tokens.map(Token::into_owned).collect()
    }

    fn expand(&mut self, tokens: Tokens, diagnostics: &mut Vec<Diagnostic>) -> Tokens {
        let (held, open, lines) = &mut self.call;
        for token in tokens {
            let follows_macro = || {
                held.last()
                    .is_some_and(|it| self.macros.is_defined(&it.text))
            };
            *open += usize::from(token.is("(") && (*open > 0 || follows_macro()));
            *open = open.saturating_sub(usize::from(token.is(")")));
            held.push(token);
        }
        *lines += 1;
        if *open > 0 && *lines < MAX_MACRO_CALL_LINES {
            return Vec::new();
        }
        let expanded = self.macros.expand(&std::mem::take(&mut self.call).0);
        let unexpanded = expanded
            .iter()
            .find(|it| self.unexpandable.contains(&*it.text));
        diagnostics.extend(unexpanded.map(|token| {
            let message = format!(
                "the macro {} cannot be expanded here; write out its definition instead",
                token.quoted()
            );
            Diagnostic::error("bad-macro-call", message, token.span())
        }));
        expanded
    }

    fn directive(
        &mut self,
        name: &str,
        operands: &[Token<'static>],
        span: Span,
    ) -> Result<(), Diagnostic> {
        let stray =
            || Diagnostic::warning("bad-directive", format!("`#{name}` has no `#if`"), span);
        let subject = operands.first().map_or("", |first| &first.text);
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" => {
                let (span, is_settled) = match name.starts_with("if") {
                    true => (span, !self.is_active()),
                    false => self
                        .conditionals
                        .pop()
                        .map(|it| (it.span, it.is_settled))
                        .ok_or_else(stray)?,
                };
                let holds = match is_settled {
                    true => Ok(false),
                    false => self.holds(name, operands, span),
                };
                let is_active = holds == Ok(true);
                self.conditionals.push(Conditional {
                    span,
                    is_active,
                    is_settled: is_settled || is_active,
                });
                return holds.map(drop);
            }
            "endif" => _ = self.conditionals.pop().ok_or_else(stray)?,
            _ if !self.is_active() => {}
            "define" | "undef" => {
                self.macros.undefine(subject);
                self.unexpandable.remove(subject);
                if name == "define" && self.macros.define(operands).is_err() {
                    self.unexpandable.insert(subject.to_owned());
                }
            }
            "include" => self.has_includes = true,
            "error" => {
                let message =
                    "`#error` is reached; put the `#define` lines of the build before the text";
                return Err(Diagnostic::warning("error-directive", message, span));
            }
            _ => {}
        }
        Ok(())
    }

    fn holds(
        &mut self,
        directive: &str,
        operands: &[Token<'static>],
        span: Span,
    ) -> Result<bool, Diagnostic> {
        let is_defined = |name: &Token<'_>| {
            self.macros.is_defined(&name.text) || self.unexpandable.contains(&*name.text)
        };
        let mut names = operands
            .iter()
            .filter(|it| it.kind == TokenKind::Identifier);
        if let Some(name) = names.find(|it| !it.is("defined") && !is_defined(it)) {
            self.last_guess = Some(name.span());
        }
        if directive == "else" {
            return Ok(true);
        }
        if directive.ends_with("def") {
            return Ok(operands.first().is_some_and(is_defined) != directive.ends_with("ndef"));
        }
        // Unlike GLSL's, C's conditions take integers with a suffix.
        let plain = |mut token: Token<'static>| {
            if token.kind == TokenKind::Number {
                token.text = token
                    .text
                    .trim_end_matches(['u', 'U', 'l', 'L'])
                    .to_owned()
                    .into();
            }
            token
        };
        self.macros
            .holds(operands, &plain, span)
            .map_err(|mut error| {
                error.message += "; the condition counts as false";
                error
            })
    }
}
