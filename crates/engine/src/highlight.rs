//! Colours for the text in an editor.

use spvlens_diagnostic::Positions;
use spvlens_glsl::{Token, TokenKind};
use spvlens_mangle::WordClass;
use spvlens_protocol::{Highlight, MAX_HIGHLIGHTED_BYTES, Span, Style};

const GLSL_KEYWORDS: &[&str] = &[
    "break",
    "buffer",
    "case",
    "const",
    "continue",
    "default",
    "discard",
    "do",
    "else",
    "flat",
    "for",
    "if",
    "in",
    "inout",
    "layout",
    "out",
    "precise",
    "readonly",
    "return",
    "shared",
    "struct",
    "switch",
    "uniform",
    "while",
    "writeonly",
];

pub(crate) fn glsl(text: &str, positions: &Positions<'_>) -> Vec<Highlight> {
    highlight(text, positions, glsl_word)
}

/// The coloured pieces of a shader's source, in order. GLSL's words serve for its relatives too.
pub(crate) fn shader_pieces(text: &str) -> Vec<(spvlens_diagnostic::Span, Style)> {
    pieces(text, |word| {
        glsl_word(word).or_else(|| opencl_word(word).filter(|&style| style == Style::Type))
    })
}

fn glsl_word(word: &str) -> Option<Style> {
    match word {
        "true" | "false" => Some(Style::Number),
        _ if word.starts_with("spirv_") || GLSL_KEYWORDS.contains(&word) => Some(Style::Keyword),
        _ if word == "void" || spvlens_glsl::type_named(word).is_some() => Some(Style::Type),
        _ => None,
    }
}

pub(crate) fn assembly(text: &str, positions: &Positions<'_>) -> Vec<Highlight> {
    if text.len() > MAX_HIGHLIGHTED_BYTES {
        return Vec::new();
    }
    let (mut found, mut end) = (Vec::new(), 0);
    let last = spvlens_diagnostic::Span::new(text.len(), text.len());
    for span in spvlens_module::assembly_words(text.as_bytes()).chain([last]) {
        // Between two words there are only spaces and comments.
        found.push((
            spvlens_diagnostic::Span::new(end, span.start),
            Style::Comment,
        ));
        end = span.end;
        found.push((
            span,
            match text.as_bytes()[span.range()] {
                [b'%', ..] => Style::Id,
                [b'"', ..] => Style::String,
                [b'O', b'p', b'A'..=b'Z', ..] => Style::Keyword,
                [b'0'..=b'9', b'D'] | [b'A'..=b'Z' | b'a'..=b'z', ..] => Style::Enumerant,
                [b'0'..=b'9' | b'-' | b'+' | b'.' | b'!', ..] => Style::Number,
                _ => Style::Plain,
            },
        ));
    }
    found.retain(|(span, _)| {
        text.get(span.range())
            .is_some_and(|piece| !piece.trim().is_empty())
    });
    let highlight = |(span, style)| Highlight {
        span: Span::of(span, positions),
        style,
    };
    found.into_iter().map(highlight).collect()
}

/// OpenCL C and GLSL have the same tokens, so one lexer serves both.
pub(crate) fn opencl(text: &str, positions: &Positions<'_>) -> Vec<Highlight> {
    highlight(text, positions, opencl_word)
}

fn opencl_word(word: &str) -> Option<Style> {
    match spvlens_mangle::classify(word)? {
        WordClass::Type => Some(Style::Type),
        _ => Some(Style::Keyword),
    }
}

/// The symbols in a log.
pub(crate) fn symbols(text: &str, positions: &Positions<'_>) -> Vec<Highlight> {
    let text = Some(text).filter(|text| text.len() <= MAX_HIGHLIGHTED_BYTES);
    let symbols = text.into_iter().flat_map(spvlens_mangle::symbols);
    symbols
        .map(|span| coloured(span, Style::Function, positions))
        .collect()
}

fn coloured(span: spvlens_diagnostic::Span, style: Style, positions: &Positions<'_>) -> Highlight {
    Highlight {
        span: Span::of(span, positions),
        style,
    }
}

fn highlight(
    text: &str,
    positions: &Positions<'_>,
    word: fn(&str) -> Option<Style>,
) -> Vec<Highlight> {
    if text.len() > MAX_HIGHLIGHTED_BYTES {
        return Vec::new();
    }
    let pieces = pieces(text, word).into_iter();
    pieces
        .map(|(span, style)| coloured(span, style, positions))
        .collect()
}

fn pieces(text: &str, word: fn(&str) -> Option<Style>) -> Vec<(spvlens_diagnostic::Span, Style)> {
    let lexed = spvlens_glsl::lex(text);
    let opens_directive = |token: &Token<'_>| token.starts_line && token.is("#");
    let style = |(index, token): (usize, &Token<'_>)| {
        let before = index.checked_sub(1).map(|before| &lexed.tokens[before]);
        let is_called = lexed.tokens.get(index + 1).is_some_and(|next| next.is("("));
        let style = match token.kind {
            _ if opens_directive(token) || before.is_some_and(opens_directive) => Style::Enumerant,
            TokenKind::Number => Style::Number,
            TokenKind::String => Style::String,
            TokenKind::Identifier => word(&token.text).or(is_called.then_some(Style::Function))?,
            _ => return None,
        };
        Some((token.span(), style))
    };
    let mut pieces: Vec<_> = lexed.tokens.iter().enumerate().filter_map(style).collect();
    pieces.extend(lexed.comments.iter().map(|&span| (span, Style::Comment)));
    pieces.sort_unstable_by_key(|(span, _)| span.start);
    pieces
}
