//! The expressions of `#if` and `#elif`. Unlike the language's own they have one type, a 32-bit
//! integer that wraps, and a name that is not a macro is 0.

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::ScalarType;

use super::expand::Expander;
use crate::{Token, TokenKind, number};

/// What stands before the name in the one token that `defined` and an open name become.
const DEFINED: &str = "defined ";

/// An open name in a condition that is [`expanded`].
#[derive(Clone, Copy)]
pub(super) struct Variable<'t> {
    pub(super) name: &'t str,
    /// Whether it is the operand of `defined`.
    pub(super) is_tested_for_definition: bool,
}

impl<'t> Variable<'t> {
    pub(super) fn of(token: &'t Token<'_>) -> Option<Self> {
        let tested = token.text.strip_prefix(DEFINED);
        (token.kind == TokenKind::Identifier).then(|| Self {
            name: tested.unwrap_or(&token.text),
            is_tested_for_definition: tested.is_some(),
        })
    }

    /// Its value in a build that defines the name as `assumed`, or not at all.
    pub(super) fn value(self, assumed: Option<i32>, defaults: &BTreeMap<String, i32>) -> i32 {
        match self.is_tested_for_definition {
            true => assumed.is_some().into(),
            false => (assumed.or_else(|| defaults.get(self.name).copied())).unwrap_or(0),
        }
    }
}

/// The names among `tokens`.
pub(super) fn names(tokens: &[Token<'_>]) -> Vec<String> {
    let names = tokens.iter().filter(|it| it.kind == TokenKind::Identifier);
    names.map(|it| it.text.to_string()).collect()
}

/// A condition without `defined` and macros. Only the names that are open are left.
pub(super) fn expanded<'a>(
    line: &[Token<'a>],
    expander: &mut Expander<'a>,
    is_open: &dyn Fn(&str) -> bool,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let line = replace_defined(line, expander, is_open)?;
    let mut tokens = expander.expand_condition(&line);
    for token in &mut tokens {
        if token.is("defined") {
            let message = "`defined` cannot come from a macro";
            return Err(bad_condition(message, token.span()));
        }
        let is_closed = |it: Variable<'_>| !is_open(it.name) && !expander.is_left_open(it.name);
        if Variable::of(token).is_some_and(is_closed) {
            *token = Token::new(TokenKind::Number, "0", token.span());
        }
    }
    Ok(tokens)
}

/// The value of the [`expanded`] condition of the directive at `span`; `None` if it depends on a
/// name whose value is unknown.
pub(super) fn evaluate(
    tokens: &[Token<'_>],
    value_of: &dyn Fn(Variable<'_>) -> Option<i32>,
    span: Span,
) -> Result<Option<i32>, Diagnostic> {
    let mut pending = Vec::new();
    // The operand just read; `None` where one is due.
    let mut value = None;
    for token in tokens {
        value = match (value, &*token.text) {
            (None, "(") => {
                pending.push(Pending::Open(token.span()));
                None
            }
            (None, "+" | "-" | "~" | "!") => {
                // A prefix operator is an infix one that binds tightest and has a fixed left side.
                let (left, operator) = match &*token.text {
                    "~" => (-1, "^"),
                    "!" => (0, "=="),
                    sign => (0, sign),
                };
                pending.push(Pending::Operator {
                    left: Some(left),
                    operator,
                    precedence: u8::MAX,
                    span: token.span(),
                });
                None
            }
            (None, _) => Some(match Variable::of(token) {
                Some(variable) => value_of(variable),
                None => Some(integer(token)?),
            }),
            (Some(right), ")") => {
                let value = reduce(&mut pending, right, 0)?;
                pending
                    .pop()
                    .ok_or_else(|| bad_condition("this `)` has no `(`", token.span()))?;
                Some(value)
            }
            (Some(right), operator) => {
                let precedence =
                    precedence(operator).ok_or_else(|| unexpected(token, "an operator"))?;
                let left = reduce(&mut pending, right, precedence)?;
                pending.push(Pending::Operator {
                    left,
                    operator,
                    precedence,
                    span: token.span(),
                });
                None
            }
        };
    }
    let last =
        value.ok_or_else(|| bad_condition("the condition ends where a value is expected", span))?;
    let value = reduce(&mut pending, last, 0)?;
    match pending.last() {
        Some(&Pending::Open(open)) => Err(bad_condition("this `(` has no `)`", open)),
        _ => Ok(value),
    }
}

enum Pending<'t> {
    Open(Span),
    Operator {
        left: Option<i32>,
        operator: &'t str,
        precedence: u8,
        span: Span,
    },
}

fn replace_defined<'a>(
    mut line: &[Token<'a>],
    expander: &Expander<'a>,
    is_open: &dyn Fn(&str) -> bool,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let mut tokens = Vec::new();
    while let Some((token, rest)) = line.split_first() {
        line = rest;
        if !token.is("defined") {
            tokens.push(token.clone());
            continue;
        }
        let (name, rest) = match rest {
            [open, name, close, rest @ ..] if open.is("(") && close.is(")") => (name, rest),
            [name, rest @ ..] if name.kind == TokenKind::Identifier => (name, rest),
            _ => {
                return Err(bad_condition(
                    "expected `defined NAME` or `defined(NAME)`",
                    token.span(),
                ));
            }
        };
        let (kind, text) = match expander.is_defined(&name.text) {
            true => (TokenKind::Number, "1".to_owned()),
            false if is_open(&name.text) => {
                (TokenKind::Identifier, format!("{DEFINED}{}", name.text))
            }
            false => (TokenKind::Number, "0".to_owned()),
        };
        tokens.push(Token::new(kind, text, token.span()));
        line = rest;
    }
    Ok(tokens)
}

pub(super) fn integer(token: &Token<'_>) -> Result<i32, Diagnostic> {
    match token.kind {
        TokenKind::Number => match number(token)? {
            integer if integer.ty() == ScalarType::Int => Ok(integer.bits() as i32),
            _ => Err(unexpected(token, "an integer without a suffix")),
        },
        _ => Err(unexpected(token, "a value")),
    }
}

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

/// Applies the pending operators that bind at least as tightly as `least`, back to the last `(`.
fn reduce(
    pending: &mut Vec<Pending<'_>>,
    mut right: Option<i32>,
    least: u8,
) -> Result<Option<i32>, Diagnostic> {
    while let Some(&Pending::Operator {
        left,
        operator,
        precedence,
        span,
    }) = pending.last()
        && precedence >= least
    {
        pending.pop();
        right = match (operator, left, right) {
            // glslang refuses this even on the side of `&&` or `||` that does not count.
            ("/" | "%", _, Some(0)) => return Err(bad_condition("division by zero", span)),
            (_, Some(left), Some(right)) => Some(apply(operator, left, right)),
            ("&&", ..) if left.or(right) == Some(0) => Some(0),
            ("||", ..) if left.or(right).is_some_and(|known| known != 0) => Some(1),
            _ => None,
        };
    }
    Ok(right)
}

fn apply(operator: &str, left: i32, right: i32) -> i32 {
    match operator {
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "*" => left.wrapping_mul(right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "&" => left & right,
        "^" => left ^ right,
        "|" => left | right,
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "&&" => (left != 0 && right != 0).into(),
        _ => (left != 0 || right != 0).into(),
    }
}

fn unexpected(token: &Token<'_>, expected: &str) -> Diagnostic {
    bad_condition(
        format!(
            "expected {expected} in the condition, found {}",
            token.quoted()
        ),
        token.span(),
    )
}

fn bad_condition(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-condition", message, span)
}
