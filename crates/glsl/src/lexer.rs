//! Text to preprocessing tokens (GLSL 4.60, sections 3.1 to 3.4).

use logos::Logos;
use spvlens_diagnostic::{Diagnostic, Span};

use crate::Spelling;
use crate::limits::{MAX_DIAGNOSTICS, MAX_QUOTED_CHARS};
use crate::packed_span::PackedSpan;

/// The class of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Identifier,
    /// Something that starts like a number, with its suffix. [`number`](crate::number) checks it.
    Number,
    /// A string literal, with its quotes and escapes as written.
    String,
    /// An operator or separator, including `#`, `##` and `::`.
    Punctuator,
    /// A character that GLSL does not use, or a string that lacks its closing quote. It is not an
    /// error yet, since a preprocessor may skip it.
    Other,
}

/// One token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// Its class.
    pub kind: TokenKind,
    /// Its spelling, without line continuations.
    pub text: Spelling<'a>,
    pub(crate) place: PackedSpan,
    /// Whether it is the first on its line. Line ends that are continued, or inside a block
    /// comment, do not count, so a directive runs up to the next token that has this set.
    pub starts_line: bool,
    /// Whether white space, a comment or a line end comes right before it.
    pub follows_space: bool,
}

impl<'a> Token<'a> {
    /// A token in the middle of a line, with no space before it.
    pub fn new(kind: TokenKind, text: impl Into<Spelling<'a>>, span: Span) -> Self {
        Self {
            kind,
            text: text.into(),
            place: span.into(),
            starts_line: false,
            follows_space: false,
        }
    }

    /// Where it stands in the source.
    pub fn span(&self) -> Span {
        self.place.into()
    }

    /// Whether it is spelt `text`.
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// The same token, no longer borrowing the source.
    pub fn into_owned(self) -> Token<'static> {
        Token {
            text: self.text.into_static(),
            ..self
        }
    }

    /// The spelling in backticks, cut short if it is long, for a message.
    pub fn quoted(&self) -> String {
        match self.text.char_indices().nth(MAX_QUOTED_CHARS) {
            Some((end, _)) => format!("`{}…`", &self.text[..end]),
            None => format!("`{}`", self.text),
        }
    }
}

/// The tokens of a text.
#[derive(Clone, Debug, Default)]
pub struct Lexed<'a> {
    /// The tokens, in order.
    pub tokens: Vec<Token<'a>>,
    /// Where the comments are, in order.
    pub comments: Vec<Span>,
    /// Warnings for comments that swallow the next line, and an error if the last is never closed.
    pub diagnostics: Vec<Diagnostic>,
}

/// Splits `source` into tokens. A byte-order mark and every kind of Unicode space are white space.
pub fn lex(source: &str) -> Lexed<'_> {
    lex_at(source, 0)
}

/// The same for a piece of a longer text, in which it begins at `offset`.
pub fn lex_at(source: &str, offset: usize) -> Lexed<'_> {
    let moved = |span: Span| Span::new(offset + span.start, offset + span.end);
    let spliced = Spliced::new(source);
    let mut lexed = Lexed::default();
    // Code has about four bytes for a token. Reserving avoids the freed blocks that growing leaves behind.
    lexed.tokens.reserve(source.len() / 4);
    let (mut starts_line, mut follows_space) = (true, false);
    for (piece, range) in Piece::lexer(&spliced.text).spanned() {
        let span = spliced.source_span(range.clone().into());
        let text = &spliced.text[range.clone()];
        let kind = match piece {
            Ok(Piece::Identifier) => TokenKind::Identifier,
            Ok(Piece::Number) => TokenKind::Number,
            Ok(Piece::String(true)) => TokenKind::String,
            Ok(Piece::Punctuator) => TokenKind::Punctuator,
            Ok(Piece::Comment(closed)) => {
                if !closed {
                    let opening = spliced.source_span(Span::new(range.start, range.start + 2));
                    let message = "this comment has no closing `*/`";
                    lexed.diagnostics.push(Diagnostic::error(
                        "unclosed-comment",
                        message,
                        moved(opening),
                    ));
                }
                if text.starts_with("//") && lexed.diagnostics.len() < MAX_DIAGNOSTICS {
                    let warning = continued_comment(&source[span.range()], offset + span.start);
                    lexed.diagnostics.extend(warning);
                }
                lexed.comments.push(moved(span));
                follows_space = true;
                continue;
            }
            Ok(Piece::Character) if text.starts_with(is_space) => {
                starts_line |= matches!(text, "\n" | "\r");
                follows_space = true;
                continue;
            }
            Ok(Piece::String(false) | Piece::Character) | Err(()) => TokenKind::Other,
        };
        let text = match &source[span.range()] {
            written if written.len() == text.len() => written.into(),
            _ => text.to_owned().into(),
        };
        lexed.tokens.push(Token {
            kind,
            text,
            place: moved(span).into(),
            starts_line,
            follows_space,
        });
        (starts_line, follows_space) = (false, false);
    }
    lexed
}

/// The warning for a `//` comment at `start` that a backslash joins to a line with code on it. The
/// second byte of a character in Shift JIS or Big5 can be a backslash that its author never saw.
fn continued_comment(comment: &str, start: usize) -> Option<Diagnostic> {
    let (backslash, _) = comment.match_indices('\\').find(|&(at, _)| {
        let rest = &comment[at + 1..];
        let next = rest.trim_start();
        rest.starts_with(['\n', '\r']) && !next.is_empty() && !next.starts_with("//")
    })?;
    let span = Span::new(start + backslash, start + backslash + 1);
    let message = "this comment ends in a backslash, so the next line is part of the comment too";
    let warning = Diagnostic::warning("continued-comment", message, span);
    Some(warning.with_fix("Remove the backslash", span, ""))
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// What the automaton tells apart. Strings and comments carry whether they are closed.
#[derive(Logos)]
enum Piece {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Identifier,
    #[regex("0[xX][A-Za-z0-9_]*", priority = 20)]
    #[regex(
        r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-][0-9])?[A-Za-z0-9_]*",
        priority = 10
    )]
    Number,
    #[token("\"", rest_of_string)]
    String(bool),
    #[regex(r"[-+*/%<>=!&|^]=?|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|##?|::?|[~?;,.(){}\[\]]")]
    Punctuator,
    #[token("//", rest_of_line)]
    #[token("/*", rest_of_block)]
    Comment(bool),
    #[regex("(?s:.)", priority = 0)]
    Character,
}

fn rest_of_string(lexer: &mut logos::Lexer<'_, Piece>) -> bool {
    let rest = lexer.remainder();
    let mut escaped = false;
    let end = rest.bytes().position(|byte| {
        let ends = matches!(byte, b'\n' | b'\r') || (byte == b'"' && !escaped);
        escaped = byte == b'\\' && !escaped;
        ends
    });
    let end = end.unwrap_or(rest.len());
    let closed = rest[end..].starts_with('"');
    lexer.bump(end + usize::from(closed));
    closed
}

fn rest_of_line(lexer: &mut logos::Lexer<'_, Piece>) -> bool {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\n', '\r']).unwrap_or(rest.len()));
    true
}

fn rest_of_block(lexer: &mut logos::Lexer<'_, Piece>) -> bool {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + "*/".len()));
    end.is_some()
}

/// The source without its line continuations, which may stand even inside a token.
struct Spliced {
    text: String,
    /// For each continuation: its place in `text`, and the bytes removed up to and including it.
    cuts: Vec<(usize, usize)>,
}

impl Spliced {
    fn new(source: &str) -> Self {
        let mut text = String::with_capacity(source.len());
        let mut cuts = Vec::new();
        let mut copied = 0;
        for (backslash, _) in source.match_indices('\\') {
            let length = match source.as_bytes()[backslash + 1..] {
                [b'\r', b'\n', ..] => 3,
                [b'\r' | b'\n', ..] => 2,
                _ => continue,
            };
            text.push_str(&source[copied..backslash]);
            copied = backslash + length;
            cuts.push((text.len(), copied - text.len()));
        }
        text.push_str(&source[copied..]);
        Self { text, cuts }
    }

    /// Where a span of `text` that is not empty lies in the source.
    fn source_span(&self, span: Span) -> Span {
        let source_offset = |offset| {
            let before = &self.cuts[..self.cuts.partition_point(|&(at, _)| at <= offset)];
            offset + before.last().map_or(0, |&(_, removed)| removed)
        };
        Span::new(source_offset(span.start), source_offset(span.end - 1) + 1)
    }
}
