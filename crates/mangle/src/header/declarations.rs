//! Cuts the tokens of lines into declarations, without waiting for the next line or a semicolon.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_glsl::{Token, TokenKind};

use super::preprocess::Tokens;
use crate::limits::MAX_PROTOTYPE_BYTES;
use crate::parse::Scope;
use crate::vocabulary::classify;

pub(super) enum Declaration {
    /// A function, or what may have been meant as one.
    Prototype(Tokens),
    /// A type or a variable, and the error if it was not finished.
    Other(Tokens, Option<Diagnostic>),
}

#[derive(Default)]
pub(super) struct Splitter {
    current: Current,
    /// The braces whose content is being passed over.
    braces: Option<Braces>,
    /// How many `extern "C" {` are open.
    linkages: usize,
}

/// The declaration that has begun.
#[derive(Default)]
struct Current {
    tokens: Tokens,
    bytes: usize,
    /// Its open parentheses and brackets.
    depth: usize,
    /// Its open `<` of C++ before the parameters.
    angles: usize,
    /// Whether it has a `:` that is not, or not yet, half of C++'s `::`.
    has_colon: bool,
    /// How many tokens it has outside attributes and brackets.
    length: usize,
    has_parameters: bool,
    /// Whether it has `struct`, `union` or `enum`, and so may have members.
    has_tag: bool,
    /// Whether it has `typedef`, members or an initializer, and so is no function.
    is_other: bool,
    /// Whether it has a token that no declaration has there.
    is_broken: bool,
    /// Whether it has a word that is not known as a type, a keyword or an attribute.
    has_unknown_word: bool,
}

#[derive(Clone, Copy)]
struct Braces {
    depth: usize,
    /// That of the line that opens them.
    indent: usize,
    is_namespace: bool,
}

impl Splitter {
    pub(super) fn is_idle(&self) -> bool {
        self.current.tokens.is_empty()
    }

    pub(super) fn is_in_body(&self) -> bool {
        self.braces.is_some() && self.is_idle()
    }

    /// The declarations that end on this line, after any that it shows to be unfinished.
    pub(super) fn line(
        &mut self,
        tokens: Tokens,
        indent: usize,
        scope: &Scope,
    ) -> Vec<Declaration> {
        let mut found = Vec::new();
        if self.is_interrupted_by(&tokens, indent, scope) {
            found.extend(self.abandon());
        }
        let mut tokens = tokens.into_iter().peekable();
        let mut follows_quote = false;
        while let Some(token) = tokens.next() {
            let is_character = follows_quote && tokens.peek().is_some_and(|next| next.is("'"));
            follows_quote = token.is("'");
            match &mut self.braces {
                Some(_) if is_character => {}
                Some(braces) => {
                    braces.depth += usize::from(token.is("{"));
                    braces.depth -= usize::from(token.is("}"));
                    if braces.depth == 0 {
                        self.braces = None;
                        self.current
                            .tokens
                            .extend((!self.is_idle()).then_some(token));
                    }
                }
                None => found.extend(self.token(token, indent, scope)),
            }
        }
        let current = &self.current;
        let has_stray_colon = current.has_colon && !current.is_other && !current.has_tag;
        let is_over =
            current.is_broken || has_stray_colon || (current.has_parameters && current.depth == 0);
        if is_over || current.bytes > MAX_PROTOTYPE_BYTES {
            found.extend(self.abandon());
        }
        found
    }

    /// Ends the current declaration where it stands.
    pub(super) fn abandon(&mut self) -> Option<Declaration> {
        self.braces = None;
        let current = std::mem::take(&mut self.current);
        let last = current.tokens.last()?.span();
        // Attributes alone belong to the line before.
        if is_attribute(&current.tokens[0].text)
            && current.length + current.depth == 0
            && !current.is_broken
        {
            return None;
        }
        if !current.is_other {
            return Some(Declaration::Prototype(current.tokens));
        }
        let error = Diagnostic::error("syntax", "this declaration has no closing `;`", last);
        let error = error.with_fix("Add `;`", Span::new(last.end, last.end), ";");
        Some(Declaration::Other(current.tokens, Some(error)))
    }

    fn token(
        &mut self,
        token: Token<'static>,
        indent: usize,
        scope: &Scope,
    ) -> Option<Declaration> {
        let current = &mut self.current;
        let is_outside = current.depth == 0;
        let follows =
            |test: fn(&str) -> bool| current.tokens.last().is_some_and(|it| test(&it.text));
        match &*token.text {
            ";" => return std::mem::take(current).end(token),
            "{" if current.tokens.first().is_some_and(|it| it.is("namespace")) => {
                self.braces = Some(Braces {
                    depth: 1,
                    indent,
                    is_namespace: true,
                });
                let message = "declarations in a namespace are skipped; write such a function as `NAMESPACE::NAME(…)`";
                let note = Diagnostic::note("namespace", message, token.span());
                return Some(Declaration::Other(
                    std::mem::take(current).tokens,
                    Some(note),
                ));
            }
            "<" if is_outside && current.length > 0 && !current.is_other => current.angles += 1,
            text @ (">" | ">>") if current.angles > 0 => {
                current.angles = current.angles.saturating_sub(text.len());
            }
            _ if current.angles > 0 => {}
            "{" if follows(|text| text == "\"C\"") => {
                self.linkages += 1;
                *current = Current::default();
                return None;
            }
            "}" if current.tokens.is_empty() && self.linkages > 0 => {
                self.linkages -= 1;
                return None;
            }
            "{" if !(current.has_parameters || current.is_other || current.has_tag)
                && current.length > 0 =>
            {
                current.is_broken = true
            }
            "{" => {
                self.braces = Some(Braces {
                    depth: 1,
                    indent,
                    is_namespace: false,
                });
                // The prototype of a body may have ended on the line before.
                if current.has_parameters || current.length == 0 {
                    return std::mem::take(current).end(token);
                }
                current.is_other = true;
            }
            "(" | "[" => {
                let opens_list = is_outside && token.is("(") && !follows(is_attribute);
                current.has_parameters |= opens_list && !current.is_other;
                current.depth += 1;
            }
            ")" | "]" if !is_outside => current.depth -= 1,
            text if !is_outside || is_attribute(text) => {}
            "typedef" | "=" if !current.has_parameters => current.is_other = true,
            text if is_word(&token) => {
                let is_tag = follows(is_tag_keyword);
                current.has_tag |= is_tag_keyword(text);
                current.has_unknown_word |= !is_tag && !is_known(text, scope);
                current.length += 1;
            }
            ":" => current.has_colon = !current.has_colon,
            "*" | "&" | "&&" | "," | "$" | "\"C\"" => {}
            _ => current.is_broken |= !current.is_other,
        }
        current.bytes += token.text.len() + 1;
        current.tokens.push(token);
        None
    }

    /// Whether `line` begins a declaration of its own, though the current one is not finished.
    fn is_interrupted_by(&self, line: &[Token<'_>], indent: usize, scope: &Scope) -> bool {
        let current = &self.current;
        if self.braces.is_none() && self.is_idle() {
            return false;
        }
        if line.first().is_some_and(|first| first.is("typedef")) {
            return self.braces.is_none() && (current.length > 0 || current.is_other);
        }
        let Some(start) = Start::of(line, scope) else {
            return false;
        };
        match self.braces {
            // As in a list of the first lines of functions.
            Some(braces) => indent <= braces.indent && start.is_no_call && !braces.is_namespace,
            // A call needs an operator before it.
            None if current.is_other => {
                let is_operator = |it: &Token<'_>| {
                    it.kind == TokenKind::Punctuator && !matches!(&*it.text, ")" | "]" | "}")
                };
                start.is_no_call || !current.tokens.last().is_some_and(is_operator)
            }
            None if current.depth > 0 => current.has_parameters || start.is_no_call,
            // What came before is a return type, unless this line needs none.
            None => current.has_unknown_word && (start.has_return_type || start.is_bare),
        }
    }
}

impl Current {
    /// What it is, given that `last` ends it.
    fn end(mut self, last: Token<'static>) -> Option<Declaration> {
        let is_assertion = |it: &Token<'_>| it.is("_Static_assert") || it.is("static_assert");
        if is_assertion(self.tokens.first()?) {
            return None;
        }
        // A variable has a type and a name. Attributes alone belong to the line before.
        if self.is_other || !(self.has_parameters || self.is_broken || self.length == 1) {
            return Some(Declaration::Other(self.tokens, None));
        }
        self.tokens.push(last);
        Some(Declaration::Prototype(self.tokens))
    }
}

/// A line that begins as a prototype does.
struct Start {
    has_return_type: bool,
    /// Whether it could not be a call either.
    is_no_call: bool,
    /// Whether it ends with its `)`, as in a plain list.
    is_bare: bool,
}

impl Start {
    fn of(mut line: &[Token<'_>], scope: &Scope) -> Option<Self> {
        let mut words = Vec::new();
        loop {
            match line {
                [first, rest @ ..] if is_attribute(&first.text) => line = after_group(rest)?,
                [first, rest @ ..] if is_word(first) || first.is("*") => {
                    words.push(&*first.text);
                    line = rest;
                }
                _ => break,
            }
        }
        let ([open, first, ..], Some(name)) = (line, words.last()) else {
            return None;
        };
        let is_statement = |word: &&str| {
            matches!(
                *word,
                "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "return" | "sizeof"
            )
        };
        let is_list = open.is("(") && (is_word(first) || first.is(")") || first.is("."));
        let after = after_group(line);
        let goes_on =
            |next: &Token<'_>| !next.is(";") && !next.is("{") && !is_attribute(&next.text);
        if !is_list
            || classify(name).is_some()
            || words.iter().any(is_statement)
            || after.is_some_and(|after| after.first().is_some_and(goes_on))
        {
            return None;
        }
        let has_return_type = words.len() > 1 && words[0] != "*";
        let is_typed = classify(&first.text).is_some() || scope.has_typedef(&first.text);
        let is_bare = after.is_some_and(<[_]>::is_empty);
        Some(Self {
            has_return_type,
            // A name in capitals may be a macro, which takes types and needs no `;`.
            is_no_call: has_return_type
                || ((is_typed || is_bare) && name.contains(char::is_lowercase)),
            is_bare,
        })
    }
}

/// What follows the parentheses that `tokens` begins with, if they are closed.
fn after_group<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth <= 0
    });
    last.map(|last| &tokens[last + 1..])
}

fn is_word(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Identifier
}

fn is_tag_keyword(word: &str) -> bool {
    matches!(word, "struct" | "union" | "enum")
}

fn is_attribute(word: &str) -> bool {
    crate::lexer::ATTRIBUTES.contains(&word)
}

/// Whether `word` is likely to stand before a function's name. One in capitals may be a macro.
fn is_known(word: &str, scope: &Scope) -> bool {
    classify(word).is_some()
        || scope.has_typedef(word)
        || matches!(word, "static" | "inline" | "extern" | "kernel" | "template")
        || word.starts_with("__")
        || !word.contains(char::is_lowercase)
}
