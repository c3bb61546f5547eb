//! The syntax of declarations (GLSL 4.60, sections 4.1 to 4.3).

use spvlens_diagnostic::{Diagnostic, Span};

use crate::other_languages::foreign_type;
use crate::{Token, TokenKind, type_named};

pub(super) type Tokens<'t> = &'t [Token<'t>];

/// Qualifiers of a variable whose value comes from outside the shader.
const EXTERNAL: [&str; 8] = [
    "uniform",
    "in",
    "out",
    "buffer",
    "shared",
    "attribute",
    "varying",
    "patch",
];

const OTHER_QUALIFIERS: [&str; 12] = [
    "const",
    "layout",
    "highp",
    "mediump",
    "lowp",
    "precise",
    "invariant",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "readonly",
];

/// One statement, without its `;`.
pub(super) enum Statement<'t> {
    Expression,
    Declaration(Declaration<'t>),
    /// One that names nothing, such as `precision highp float`.
    Other,
}

pub(super) struct Declaration<'t> {
    pub(super) is_const: bool,
    pub(super) is_external: bool,
    /// The `constant_id` that makes it a specialization constant.
    pub(super) specialization: Option<Span>,
    pub(super) ty: &'t Token<'t>,
    /// What each pair of brackets after the type holds.
    pub(super) sizes: Vec<Tokens<'t>>,
    pub(super) declarators: Vec<Declarator<'t>>,
}

pub(super) struct Declarator<'t> {
    /// All of it, from the name on.
    pub(super) tokens: Tokens<'t>,
    pub(super) sizes: Vec<Tokens<'t>>,
    /// The `=`, and what follows it.
    pub(super) initializer: Option<(Span, Tokens<'t>)>,
}

fn is_qualifier(token: &Token<'_>) -> bool {
    EXTERNAL
        .iter()
        .chain(&OTHER_QUALIFIERS)
        .any(|word| token.is(word))
}

/// The error for a statement that opens a body. Nothing after it can be read, as a `;` may lie inside.
pub(super) fn refuse_body(tokens: Tokens<'_>) -> Option<Diagnostic> {
    let brace = tokens
        .iter()
        .take_while(|token| !token.is("="))
        .position(|token| token.is("{"))?;
    let message = match tokens[..brace].last()? {
        last if last.is(")") => {
            "functions and other bodies in braces are not supported; a `#define` can stand in for a function"
        }
        last if last.kind == TokenKind::Identifier && brace > 1 => {
            "structures and blocks are not supported; declare the members one by one"
        }
        _ => return None,
    };
    Some(Diagnostic::error(
        "unsupported",
        message,
        tokens[0].span().join(tokens[brace].span()),
    ))
}

/// What `tokens`, of which there is at least one, are.
pub(super) fn parse<'t>(tokens: Tokens<'t>) -> Result<Statement<'t>, Diagnostic> {
    let mut rest = tokens;
    while let Some((qualifier, after)) = rest.split_first().filter(|(first, _)| is_qualifier(first))
    {
        rest = after;
        if qualifier.is("layout") {
            bracketed(&mut rest, "(", ")");
        }
    }
    let qualifiers = &tokens[..tokens.len() - rest.len()];
    let is_const = qualifiers.iter().any(|token| token.is("const"));
    if tokens[0].is("precision") && tokens.get(1).is_some_and(is_qualifier)
        || (rest.is_empty() && tokens[0].is("layout"))
    {
        return Ok(Statement::Other);
    }
    let ty = rest
        .split_off_first()
        .filter(|ty| ty.kind == TokenKind::Identifier);
    let sizes = sizes(&mut rest);
    let has_name = rest
        .first()
        .is_some_and(|name| name.kind == TokenKind::Identifier);
    if qualifiers.is_empty() {
        // Two unknown words are more likely an expression that lacks an operator.
        let is_type = ty.is_some_and(|ty| {
            type_named(&ty.text)
                .or_else(|| foreign_type(&ty.text))
                .is_some()
                || rest.get(1).is_some_and(|it| it.is("="))
        });
        if !(is_type && has_name) {
            return Ok(Statement::Expression);
        }
    }
    let end = tokens[tokens.len() - 1].span();
    let ty = ty.filter(|ty| type_named(&ty.text).is_some() || has_name);
    let ty = ty.ok_or_else(|| expected("a type", tokens.get(qualifiers.len()), end))?;

    let mut declarators = Vec::new();
    loop {
        let (tokens, after) = split_at_comma(rest);
        declarators.push(declarator(tokens, end)?);
        match after {
            Some(after) => rest = after,
            None => break,
        }
    }
    Ok(Statement::Declaration(Declaration {
        is_const,
        is_external: qualifiers
            .iter()
            .any(|token| EXTERNAL.contains(&&*token.text)),
        specialization: qualifiers
            .iter()
            .find(|token| token.is("constant_id"))
            .map(|token| token.span()),
        ty,
        sizes,
        declarators,
    }))
}

fn declarator<'t>(tokens: Tokens<'t>, end: Span) -> Result<Declarator<'t>, Diagnostic> {
    let is_name = |name: &Token<'_>| {
        let is_reserved = is_qualifier(name)
            || type_named(&name.text).is_some()
            || name.text.parse::<bool>().is_ok();
        name.kind == TokenKind::Identifier && !is_reserved
    };
    let mut rest = match tokens {
        [name, rest @ ..] if is_name(name) => rest,
        _ => return Err(expected("a name", tokens.first(), end)),
    };
    let sizes = sizes(&mut rest);
    let initializer = match rest {
        [] => None,
        [equals, initializer @ ..] if equals.is("=") => Some((equals.span(), initializer)),
        [other, ..] => return Err(expected("`=` or `;`", Some(other), end)),
    };
    Ok(Declarator {
        tokens,
        sizes,
        initializer,
    })
}

fn expected(what: &str, found: Option<&Token<'_>>, end: Span) -> Diagnostic {
    match found {
        Some(token) => Diagnostic::error(
            "syntax",
            format!("expected {what}, found {}", token.quoted()),
            token.span(),
        ),
        None => Diagnostic::error(
            "syntax",
            format!("expected {what}, but the declaration ends"),
            end,
        ),
    }
}

/// Takes the pairs of square brackets at the start of `rest`.
fn sizes<'t>(rest: &mut Tokens<'t>) -> Vec<Tokens<'t>> {
    std::iter::from_fn(|| bracketed(rest, "[", "]")).collect()
}

/// Takes a pair of brackets from the start of `rest`, and gives what they hold.
fn bracketed<'t>(rest: &mut Tokens<'t>, open: &str, close: &str) -> Option<Tokens<'t>> {
    rest.first().filter(|first| first.is(open))?;
    let mut depth = 0;
    let end = rest.iter().position(|token| {
        depth += i32::from(token.is(open)) - i32::from(token.is(close));
        depth == 0
    })?;
    rest.split_off(..=end).map(|pair| &pair[1..end])
}

/// What stands before the first comma outside all brackets, and what follows it.
fn split_at_comma<'t>(tokens: Tokens<'t>) -> (Tokens<'t>, Option<Tokens<'t>>) {
    let mut depth = 0;
    let comma = tokens.iter().position(|token| {
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0 && token.is(",")
    });
    comma.map_or((tokens, None), |at| {
        (&tokens[..at], Some(&tokens[at + 1..]))
    })
}
