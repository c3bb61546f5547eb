//! The expressions of `#if` and `#elif`. Unlike the language's own they have one type, a 32-bit
//! integer that wraps, and a name that is no macro is 0.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::ScalarType;

use super::expand::Expander;
use crate::{Token, TokenKind, number};

/// Whether the condition of the directive at `span` is other than zero.
pub(super) fn holds<'a>(
    line: &[Token<'a>],
    expander: &mut Expander<'a>,
    span: Span,
) -> Result<bool, Diagnostic> {
    let line = replace_defined(line, expander)?;
    let tokens = expander.expand(&line);
    let mut pending = Vec::new();
    // The operand just read; `None` where one is due.
    let mut value = None;
    for token in &tokens {
        value = match (value, &*token.text) {
            (None, "(") => {
                pending.push(Pending::Open(token.span));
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
                    left,
                    operator,
                    precedence: u8::MAX,
                    span: token.span,
                });
                None
            }
            (None, _) => Some(operand(token)?),
            (Some(right), ")") => {
                let value = reduce(&mut pending, right, 0)?;
                pending
                    .pop()
                    .ok_or_else(|| bad_condition("this `)` has no `(`", token.span))?;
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
                    span: token.span,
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
        _ => Ok(value != 0),
    }
}

enum Pending<'t> {
    Open(Span),
    Operator {
        left: i32,
        operator: &'t str,
        precedence: u8,
        span: Span,
    },
}

fn replace_defined<'a>(
    mut line: &[Token<'a>],
    expander: &Expander<'a>,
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
                    token.span,
                ));
            }
        };
        let value = if expander.is_defined(&name.text) {
            "1"
        } else {
            "0"
        };
        tokens.push(Token::new(TokenKind::Number, value, token.span));
        line = rest;
    }
    Ok(tokens)
}

fn operand(token: &Token<'_>) -> Result<i32, Diagnostic> {
    match token.kind {
        TokenKind::Identifier if token.is("defined") => Err(bad_condition(
            "`defined` cannot come from a macro",
            token.span,
        )),
        TokenKind::Identifier => Ok(0),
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
fn reduce(pending: &mut Vec<Pending<'_>>, mut right: i32, least: u8) -> Result<i32, Diagnostic> {
    while let Some(&Pending::Operator {
        left,
        operator,
        precedence,
        span,
    }) = pending.last()
        && precedence >= least
    {
        pending.pop();
        right = match operator {
            // glslang refuses this even on the side of `&&` or `||` that does not count.
            "/" | "%" if right == 0 => return Err(bad_condition("division by zero", span)),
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
        };
    }
    Ok(right)
}

fn unexpected(token: &Token<'_>, expected: &str) -> Diagnostic {
    bad_condition(
        format!(
            "expected {expected} in the condition, found {}",
            token.quoted()
        ),
        token.span,
    )
}

fn bad_condition(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-condition", message, span)
}
