//! An editor's text cut into coloured and underlined pieces.

use spvlens_protocol::intrinsics::Hint;
use spvlens_protocol::{Diagnostic, Highlight, Severity, Span, Style};

/// What the engine said about a text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Feedback {
    /// The text that the spans count in. The editor may have moved on since.
    pub(crate) text: String,
    pub(crate) highlights: Vec<Highlight>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Further findings to underline, which the tool's answer lists in its own way.
    pub(crate) problems: Vec<Diagnostic>,
    /// Each is shown at the end of the line where its span starts.
    pub(crate) hints: Vec<Hint>,
    /// The text of the part of the answer that the visitor is on.
    pub(crate) pointed: Option<Span>,
}

/// How a character looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TextStyle {
    pub(super) style: Style,
    pub(super) underline: Option<Severity>,
    pub(super) is_pointed: bool,
}

/// Characters that look alike.
pub(super) type Piece = (String, TextStyle);

/// The pieces of one line, and its hints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Line {
    pub(super) pieces: Vec<Piece>,
    pub(super) hints: Vec<String>,
}

/// The lines of `text`. Each ends in a space, so that something missing there can be underlined.
///
/// Where `text` is newer than the feedback, the parts before and after the edit keep their styles,
/// so that colours do not flicker while the engine catches up.
pub(super) fn lines(text: &str, feedback: &Feedback) -> Vec<Line> {
    let (old, new): (Vec<_>, Vec<_>) = (
        feedback.text.encode_utf16().collect(),
        text.encode_utf16().collect(),
    );
    let before = old
        .iter()
        .zip(&new)
        .take_while(|(old, new)| old == new)
        .count();
    let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
    let after = ends.take_while(|(old, new)| old == new).count();

    let mut text_styles = text_styles(feedback, old.len());
    let style = before
        .checked_sub(1)
        .map(|last| text_styles[last].style)
        .unwrap_or_default();
    let typed = std::iter::repeat_n(
        TextStyle {
            style,
            ..TextStyle::default()
        },
        new.len() - before - after,
    );
    text_styles.splice(before..old.len() - after, typed);

    let moved = |hint: &Hint| match hint.span.start as usize {
        start if start < before => Some(start),
        start if start >= old.len() - after => Some(start + new.len() - old.len()),
        _ => None,
    };
    let mut hints = Vec::from_iter(
        feedback
            .hints
            .iter()
            .filter_map(|it| Some((moved(it)?, &it.text))),
    );
    hints.sort_by_key(|&(start, _)| start);
    let mut hints = hints.into_iter().peekable();

    let (mut lines, mut line, mut unit) = (Vec::new(), Line::default(), 0);
    for character in text.chars().chain(['\n']) {
        let shown = if character == '\n' { ' ' } else { character };
        match line.pieces.last_mut() {
            Some((piece, text_style)) if *text_style == text_styles[unit] => piece.push(shown),
            _ => line.pieces.push((shown.into(), text_styles[unit])),
        }
        while let Some((_, hint)) = hints.next_if(|&(start, _)| start <= unit) {
            line.hints.push(hint.clone());
            line.hints.dedup();
        }
        if character == '\n' {
            lines.push(std::mem::take(&mut line));
        }
        unit += character.len_utf16();
    }
    lines
}

/// The style of each UTF-16 unit of the feedback's text, and of the place after the last.
fn text_styles(feedback: &Feedback, length: usize) -> Vec<TextStyle> {
    let mut text_styles = vec![TextStyle::default(); length + 1];
    let units = |span: Span| span.start as usize..span.end.max(span.start + 1) as usize;
    for highlight in &feedback.highlights {
        for text_style in text_styles
            .get_mut(units(highlight.span))
            .unwrap_or_default()
        {
            text_style.style = highlight.style;
        }
    }
    for (span, severity) in feedback
        .diagnostics
        .iter()
        .chain(&feedback.problems)
        .filter_map(|d| Some((d.span?, d.severity)))
    {
        for text_style in text_styles.get_mut(units(span)).unwrap_or_default() {
            text_style.underline = text_style.underline.max(Some(severity));
        }
    }
    let pointed = feedback
        .pointed
        .and_then(|span| text_styles.get_mut(units(span)));
    for text_style in pointed.unwrap_or_default() {
        text_style.is_pointed = true;
    }
    text_styles
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    /// `😀 12 +`, with the number coloured and an error at the very end.
    fn feedback() -> Feedback {
        Feedback {
            text: "😀 12 +".to_owned(),
            highlights: vec![Highlight {
                span: Span { start: 3, end: 5 },
                style: Style::Number,
            }],
            diagnostics: vec![Diagnostic {
                severity: Severity::Error,
                span: Some(Span { start: 7, end: 7 }),
                ..Default::default()
            }],
            ..Feedback::default()
        }
    }

    /// Numbers in brackets, underlined pieces in tildes.
    fn drawn(text: &str) -> Vec<String> {
        let draw = |(piece, text_style): Piece| match (text_style.style, text_style.underline) {
            (_, Some(_)) => format!("~{piece}~"),
            (Style::Number, _) => format!("[{piece}]"),
            _ => piece,
        };
        lines(text, &feedback())
            .into_iter()
            .map(|line| line.pieces.into_iter().map(draw).collect())
            .collect()
    }

    #[wasm_bindgen_test]
    fn spans_count_utf16_units_and_the_end_can_be_underlined() {
        assert_eq!(drawn("😀 12 +"), ["😀 [12] +~ ~"]);
    }

    #[wasm_bindgen_test]
    fn a_hint_stays_with_its_line() {
        let mut feedback = feedback();
        feedback.hints = vec![Hint {
            span: Span { start: 3, end: 5 },
            text: "twelve".into(),
        }];
        let hints = |text| {
            Vec::from_iter(
                lines(text, &feedback)
                    .into_iter()
                    .map(|it| it.hints.concat()),
            )
        };
        assert_eq!(hints("x\n😀 12 +"), ["", "twelve"]);
        assert_eq!(hints("😀 +"), [""]);
    }

    #[wasm_bindgen_test]
    fn text_styles_follow_an_edit_that_the_engine_has_not_seen() {
        assert_eq!(drawn("x\n😀 12 +"), ["x ", "😀 [12] +~ ~"]);
        assert_eq!(drawn("😀 123 +"), ["😀 [123] +~ ~"]);
        assert_eq!(drawn(""), ["~ ~"]);
    }
}
