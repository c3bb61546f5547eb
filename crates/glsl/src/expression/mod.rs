//! Constant expressions (GLSL 4.60, section 4.3.3), and calls of Mesa's operations among them.

mod access;
mod array;
mod call;
mod constructor;
mod evaluator;
mod parser;

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Undefined, Value};

use crate::limits::MAX_EXPRESSION_BYTES;
use crate::{Token, lex};

/// What an expression folds to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Folded {
    /// The result. There is none exactly when `diagnostics` has an error.
    pub value: Option<Value>,
    /// Why `value` is only a stand-in, if a step that it depends on is undefined.
    pub undefined: Option<Undefined>,
    /// The step that `undefined` is about.
    pub undefined_at: Option<Span>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Folded {
    fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::default()
        }
    }
}

/// The named constants that an expression may use.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    values: BTreeMap<String, Value>,
}

impl Constants {
    /// Gives `name` a value, in place of any that it had.
    pub fn define(&mut self, name: impl Into<String>, value: Value) {
        self.values.insert(name.into(), value);
    }

    /// The value of `name`.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.values.get(name).copied()
    }
}

/// Folds the one expression in `text`, which may have comments and end with `;`.
pub fn fold(text: &str) -> Folded {
    if text.len() > MAX_EXPRESSION_BYTES {
        let message = format!(
            "the expression has {} bytes; the limit is {MAX_EXPRESSION_BYTES}",
            text.len()
        );
        return Folded::failed(vec![Diagnostic::error(
            "too-long",
            message,
            Span::default(),
        )]);
    }
    let mut lexed = lex(text);
    if !lexed.diagnostics.is_empty() {
        return Folded::failed(lexed.diagnostics);
    }
    while lexed.tokens.pop_if(|token| token.is(";")).is_some() {}
    evaluate(&lexed.tokens, &Constants::default(), Span::default())
}

/// Folds all of `tokens` as one expression. If there are none, the error points at `place`.
pub fn evaluate(tokens: &[Token<'_>], constants: &Constants, place: Span) -> Folded {
    match parser::parse(tokens, place) {
        Ok(nodes) => evaluator::run(&nodes, constants),
        Err(error) => Folded::failed(vec![error]),
    }
}
