//! Runs of tokens: their brackets, their commas and their spelling.

use spvlens_diagnostic::Span;
use spvlens_glsl::{Token, TokenKind};

use crate::Written;
use crate::limits::MAX_WRITTEN_CHARS;

pub(super) type Tokens<'t> = &'t [Token<'t>];

/// How the names of GLSL's types with parameters begin. After any other name, `<` compares.
const TEMPLATES: [&str; 6] = [
    "coopmat", "fcoopmat", "icoopmat", "ucoopmat", "coopvec", "tensor",
];

/// The length of the item that `tokens` starts with: a bracketed group, a type with parameters, or
/// one token. A group that is never closed takes all the rest.
pub(super) fn item_length(tokens: Tokens<'_>) -> usize {
    let (skipped, step): (usize, fn(&str) -> isize) = match tokens {
        [first, ..] if first.is("(") || first.is("[") => (0, |text| match text {
            "(" | "[" => 1,
            ")" | "]" => -1,
            _ => 0,
        }),
        _ if is_template(tokens) => (1, |text| match text {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        }),
        _ => return tokens.len().min(1),
    };
    let mut depth = 0;
    let last = tokens[skipped..].iter().position(|token| {
        depth += step(&token.text);
        depth <= 0
    });
    last.map_or(tokens.len(), |last| skipped + last + 1)
}

pub(super) fn is_template(tokens: Tokens<'_>) -> bool {
    matches!(tokens, [name, open, ..] if open.is("<")
        && (name.is("vector") || TEMPLATES.iter().any(|start| name.text.starts_with(start))))
}

/// The pieces between the commas that stand outside brackets; none if there are no tokens.
pub(super) fn split_at_commas(tokens: Tokens<'_>) -> impl Iterator<Item = Tokens<'_>> {
    let mut rest = Some(tokens).filter(|tokens| !tokens.is_empty());
    std::iter::from_fn(move || {
        let tokens = rest?;
        let mut end = 0;
        while tokens.get(end).is_some_and(|token| !token.is(",")) {
            end += item_length(&tokens[end..]);
        }
        rest = tokens.get(end + 1..);
        Some(&tokens[..end])
    })
}

/// A macro may reorder its arguments, so the ends alone do not give the span.
pub(super) fn span_of(tokens: Tokens<'_>) -> Span {
    tokens
        .iter()
        .map(|token| token.span())
        .reduce(Span::join)
        .unwrap_or_default()
}

pub(super) fn written(source: &str, tokens: Tokens<'_>) -> Written {
    let characters = tokens.iter().enumerate().flat_map(|(index, token)| {
        let space = (index > 0 && token.follows_space).then_some(' ');
        space.into_iter().chain(token.text.chars())
    });
    let mut text: String = characters.take(MAX_WRITTEN_CHARS + 1).collect();
    if text.chars().count() > MAX_WRITTEN_CHARS {
        text.pop();
        text.push('…');
    }
    let is_verbatim = tokens
        .iter()
        .all(|token| source.get(token.span().range()) == Some(&token.text));
    Written {
        text,
        span: span_of(tokens),
        is_verbatim,
    }
}

pub(super) fn is_name(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Identifier
}

/// The content of a string literal, which takes the escapes of C.
pub(super) fn unquote(literal: &str) -> String {
    let mut characters = literal[1..literal.len() - 1].chars().peekable();
    let mut value = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            value.push(character);
            continue;
        }
        let (radix, most_digits) = match characters.next_if_eq(&'x') {
            Some(_) => (16, 2),
            None => (8, 3),
        };
        let digits = std::iter::from_fn(|| {
            characters
                .next_if(|digit| digit.is_digit(radix))?
                .to_digit(radix)
        });
        let code = digits
            .take(most_digits)
            .reduce(|code, digit| code * radix + digit);
        value.extend(code.and_then(char::from_u32).or_else(|| {
            characters.next().map(|letter| match letter {
                'a' => '\x07',
                'b' => '\x08',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0b',
                other => other,
            })
        }));
    }
    value
}
