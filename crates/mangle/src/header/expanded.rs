//! Preprocessed tokens as a text for the parser, and the way back from its spans.

use spvlens_diagnostic::{Diagnostic, Location, Span};
use spvlens_glsl::Token;

pub(crate) struct Expanded {
    pub(crate) text: String,
    /// For each token, its span in `text` and that in the source.
    spans: Vec<(Span, Span)>,
}

impl Expanded {
    pub(crate) fn new(tokens: &[Token<'_>]) -> Self {
        let (mut text, mut spans) = (String::new(), Vec::new());
        let mut previous: Option<&Token<'_>> = None;
        for token in tokens {
            // The lexer cuts up `...` and a name with a `$`.
            let is_piece = |token: &Token<'_>| token.is(".") || token.is("$");
            let is_joined = |it: &Token<'_>| {
                (is_piece(it) || is_piece(token)) && !token.follows_space && !token.starts_line
            };
            text.extend(previous.is_some_and(|it| !is_joined(it)).then_some(' '));
            spans.push((
                Span::new(text.len(), text.len() + token.text.len()),
                token.span(),
            ));
            text.push_str(&token.text);
            previous = Some(token);
        }
        Self { text, spans }
    }

    /// Where a span of the text comes from. For a piece of a macro's body, that is the macro's use.
    pub(crate) fn source(&self, span: Span) -> Span {
        let offset = |at: usize, is_end: bool| {
            let before =
                (self.spans).partition_point(|(own, _)| own.start < at + usize::from(!is_end));
            let (own, source) = self
                .spans
                .get(before.saturating_sub(1))
                .copied()
                .unwrap_or_default();
            match own.range().len() == source.range().len() {
                true => (source.start + at.saturating_sub(own.start)).min(source.end),
                false if is_end || at >= own.end => source.end,
                false => source.start,
            }
        };
        let start = offset(span.start, false);
        Span::new(start, offset(span.end, true).max(start))
    }

    pub(crate) fn place(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Location::Text(span) = &mut diagnostic.location {
            *span = self.source(*span);
        }
        // An edit of a macro's use would not be that of its body.
        diagnostic.fix.take_if(|fix| {
            let length = fix.span.range().len();
            fix.span = self.source(fix.span);
            fix.span.range().len() != length
        });
        diagnostic
    }
}
