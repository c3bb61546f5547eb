//! An expression with unknown variables, written out with its constant parts folded.
//!
//! The tokens stay in their order and grouping, so no rounding moves and no identity is assumed.

use std::cmp::Reverse;

use spvlens_diagnostic::{Diagnostic, Span};

use super::Reduced;

use crate::limits::MAX_SYMBOLIC_BYTES;
use crate::{Constant, DataType, Glslang, Token, TokenKind, glslang};

/// Some tokens to replace by a constant, or to drop.
pub(super) struct Edit {
    pub(super) tokens: Span,
    pub(super) with: Option<Constant>,
    /// What glslang has for that constant, if that can be told.
    pub(super) glslang: Option<Glslang<Constant>>,
}

impl Edit {
    fn wide(&self) -> Option<&Constant> {
        self.glslang.as_ref()?.given::<()>().ok()
    }
}

/// The tokens on one line, spaced as they were.
pub(super) fn spell(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        append(&mut text, &token.text, token.follows_space);
    }
    text
}

/// Adds `piece`, with a space where there was one or where two tokens would run together.
fn append(text: &mut String, piece: &str, follows_space: bool) {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    if let (Some(last), Some(first)) = (text.chars().next_back(), piece.chars().next()) {
        let would_join =
            (is_word(last) && is_word(first)) || (last == first && "+-".contains(last));
        let is_inside_bracket = "([".contains(last) || ")],".contains(first);
        if would_join || (follows_space && !is_inside_bracket) {
            text.push(' ');
        }
    }
    text.push_str(piece);
}

/// The expression that `edits` leave, and glslang's if that differs.
pub(super) fn reduce(
    tokens: &[Token<'_>],
    mut edits: Vec<Edit>,
    ty: Option<&DataType>,
    at: Span,
) -> Result<(Reduced, Option<Glslang<Reduced>>), Diagnostic> {
    // An edit that lies inside another has no effect.
    edits.sort_by_key(|edit| (edit.tokens.start, Reverse(edit.tokens.end)));
    edits.dedup_by(|inner, outer| inner.tokens.start < outer.tokens.end);
    let symbolic = |text| Reduced::Symbolic {
        ty: ty.cloned(),
        text,
    };

    let ours = write(tokens, &edits, &|_| None).ok_or_else(|| {
        let message =
            format!("the folded expression would have more than {MAX_SYMBOLIC_BYTES} bytes");
        Diagnostic::error("too-long", message, at)
    })?;
    // What glslang does not fold stays as it was written.
    let is_folded = |edit: &Edit| edit.with.is_none() || edit.wide().is_some();
    let reasons: Option<Vec<_>> = (edits.iter().filter(|it| !is_folded(it)))
        .map(|it| it.glslang.as_ref()?.given().err())
        .collect();
    edits.retain(is_folded);
    let differing = |edit: &Edit| glslang::difference(edit.wide()?, edit.with.as_ref()?);
    let theirs = reasons.and_then(|reasons| {
        let text = write(tokens, &edits, &differing)
            .filter(|it| Some(it) != write(tokens, &edits, &|_| None).as_ref());
        text.map(symbolic)
            .map(Glslang::Gives)
            .or(reasons.into_iter().next())
    });
    Ok((symbolic(ours), theirs))
}

/// Applies the edits, each with the constant that `instead` gives if it gives one.
fn write(
    tokens: &[Token<'_>],
    edits: &[Edit],
    instead: &dyn Fn(&Edit) -> Option<Constant>,
) -> Option<String> {
    let (mut text, mut edits, mut index) = (String::new(), edits.iter().peekable(), 0);
    // What follows dropped tokens takes over their spacing, unless it closes something.
    let mut spacing = None;
    while let Some(token) = tokens.get(index) {
        let follows_space = spacing.take().unwrap_or(token.follows_space);
        let edit = edits.next_if(|edit| edit.tokens.start == index);
        let end = edit.map_or(index + 1, |edit| edit.tokens.end);
        match edit.map(|edit| &edit.with) {
            Some(None) => spacing = Some(follows_space),
            Some(Some(constant)) => {
                // A number stays as it was typed, and an array keeps its name.
                let is_kept = end == index + 1
                    && (token.kind == TokenKind::Number || constant.value().is_none());
                let other = constant.value().and(edit).and_then(instead);
                match other.as_ref().or((!is_kept).then_some(constant)) {
                    Some(constant) => append(&mut text, &constant.literal(), follows_space),
                    None => append(&mut text, &token.text, follows_space),
                }
            }
            None => append(&mut text, &token.text, follows_space),
        }
        if text.len() > MAX_SYMBOLIC_BYTES {
            return None;
        }
        index = end;
    }
    Some(text)
}
