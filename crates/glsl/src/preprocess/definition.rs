//! What `#define` says.

use spvlens_diagnostic::{Diagnostic, Span};

use super::bad_directive;
use crate::limits::MAX_MACRO_PARAMETERS;
use crate::{Token, TokenKind};

pub(super) struct Macro<'a> {
    /// `None` for an object-like macro.
    pub(super) parameter_count: Option<usize>,
    /// Each token of the body, and the parameter that it names, if any.
    pub(super) body: Vec<(Token<'a>, Option<usize>)>,
}

impl<'a> Macro<'a> {
    pub(super) fn number(value: impl ToString) -> Self {
        let token = Token::new(TokenKind::Number, value.to_string(), Span::default());
        Self {
            parameter_count: None,
            body: vec![(token, None)],
        }
    }

    /// Reads what follows `#define` in the directive at `span`, and gives the macro's name too.
    pub(super) fn parse<'t>(
        line: &'t [Token<'a>],
        span: Span,
    ) -> Result<(&'t Token<'a>, Self), Diagnostic> {
        let (name, rest) = line
            .split_first()
            .filter(|(name, _)| name.kind == TokenKind::Identifier)
            .ok_or_else(|| bad_directive("expected the name of a macro", span))?;
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.is("(") && !open.follows_space => {
                let close = rest.iter().position(|token| token.is(")"));
                let close =
                    close.ok_or_else(|| bad_directive("this `(` has no `)`", open.span()))?;
                (Some(parameters(&rest[..close])?), &rest[close + 1..])
            }
            _ => (None, rest),
        };
        if let Some(paste) = [body.first(), body.last()]
            .into_iter()
            .flatten()
            .find(|end| end.is("##"))
        {
            return Err(bad_directive(
                "`##` needs a token on each side",
                paste.span(),
            ));
        }
        let parameter =
            |token: &Token<'_>| parameters.iter().flatten().position(|name| token.is(name));
        let body = body
            .iter()
            .map(|token| (token.clone(), parameter(token)))
            .collect();
        Ok((
            name,
            Self {
                parameter_count: parameters.map(|names| names.len()),
                body,
            },
        ))
    }

    /// Whether one may be defined again as the other.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.parameter_count == other.parameter_count
            && self.body.len() == other.body.len()
            && self
                .body
                .iter()
                .zip(&other.body)
                .all(|(a, b)| (&a.0.text, a.1) == (&b.0.text, b.1))
    }
}

fn parameters<'t>(list: &'t [Token<'_>]) -> Result<Vec<&'t str>, Diagnostic> {
    let mut names = Vec::new();
    for (index, token) in list.iter().enumerate() {
        let fault = if index % 2 == 1 {
            if token.is(",") && index + 1 < list.len() {
                continue;
            }
            format!("expected `)`, or `,` and a name, found {}", token.quoted())
        } else if token.kind != TokenKind::Identifier {
            format!("expected the name of a parameter, found {}", token.quoted())
        } else if names.contains(&&*token.text) {
            format!("there is already a parameter {}", token.quoted())
        } else if names.len() == MAX_MACRO_PARAMETERS {
            format!("a macro may have at most {MAX_MACRO_PARAMETERS} parameters")
        } else {
            names.push(&*token.text);
            continue;
        };
        return Err(bad_directive(fault, token.span()));
    }
    Ok(names)
}
