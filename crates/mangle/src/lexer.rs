//! Cuts a prototype into tokens, dropping comments and the attributes that leave types alone.

use logos::{Lexer, Logos};
use spvlens_diagnostic::{Diagnostic, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    #[regex("[A-Za-z_$][A-Za-z0-9_$]*")]
    Word,
    #[regex("[0-9][A-Za-z0-9_]*")]
    Number,
    #[token("...")]
    #[token("…")]
    Ellipsis,
    /// A comment, a preprocessor line, or the backslash that continues a line.
    #[token("//", to_line_end)]
    #[token("#", to_line_end)]
    #[token("\\")]
    Ignored,
    #[token("/*")]
    CommentStart,
    /// An attribute that changes the type it is on.
    TypeAttribute,
    /// Any other character.
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

/// The tokens of a prototype.
pub(crate) struct Tokens<'a> {
    /// Ends with the one token of kind `End`, which stands for the function's body if there is one.
    pub(crate) list: Vec<Token<'a>>,
    /// Whether one of the dropped attributes is `overloadable`.
    pub(crate) overloadable: bool,
}

/// Whether `byte` can be part of an identifier, and so of a symbol.
pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

pub(crate) fn is_identifier(word: &str) -> bool {
    word.bytes().all(is_word_byte) && word.starts_with(|c: char| !c.is_ascii_digit())
}

/// Whether `c` is white space, or one of the invisible characters that come with pasted text.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

pub(crate) fn tokens(text: &str) -> Result<Tokens<'_>, Diagnostic> {
    let mut lexer = Kind::lexer(text);
    let mut tokens = Tokens {
        list: Vec::new(),
        overloadable: false,
    };
    loop {
        let token = next(&mut lexer)?;
        let previous = tokens
            .list
            .last()
            .copied()
            .filter(|previous| previous.text == "[");
        match (token.text, previous) {
            ("__attribute__" | "__attribute" | "__declspec", _) => {
                tokens.attribute(&mut lexer, token.span, 0)?;
            }
            ("[", Some(previous)) => {
                tokens.list.pop();
                tokens.attribute(&mut lexer, previous.span.join(token.span), 2)?;
            }
            // The attribute macros of clang's opencl-c.h and of libclc.
            ("__ovld" | "_CLC_OVERLOAD", _) => tokens.overloadable = true,
            ("__conv" | "__cnfn" | "__purefn", _) => {}
            ("{" | "", _) => {
                tokens.list.push(Token {
                    kind: Kind::End,
                    ..token
                });
                return Ok(tokens);
            }
            _ => tokens.list.push(token),
        }
    }
}

impl<'a> Tokens<'a> {
    /// Reads to the end of the attribute begun at `start`, of whose brackets `open` are behind.
    fn attribute(
        &mut self,
        lexer: &mut Lexer<'a, Kind>,
        start: Span,
        mut open: usize,
    ) -> Result<(), Diagnostic> {
        loop {
            let token = next(lexer)?;
            match token.text.trim_matches('_') {
                "(" | "[" => open += 1,
                _ if open == 0 || token.kind == Kind::End => {
                    let message = "this attribute's brackets are missing or never closed";
                    return Err(Diagnostic::error("syntax", message, start));
                }
                ")" | "]" if open == 1 => return Ok(()),
                ")" | "]" => open -= 1,
                "overloadable" => self.overloadable = true,
                "address_space" | "ext_vector_type" | "vector_size" | "mode" | "opencl_global"
                | "opencl_local" | "opencl_constant" | "opencl_private" | "opencl_generic" => {
                    self.list.push(Token {
                        kind: Kind::TypeAttribute,
                        ..token
                    });
                }
                _ => {}
            }
        }
    }
}

fn next<'a>(lexer: &mut Lexer<'a, Kind>) -> Result<Token<'a>, Diagnostic> {
    while let Some(kind) = lexer.next() {
        let (text, span) = (lexer.slice(), Span::from(lexer.span()));
        match kind.unwrap_or(Kind::Mark) {
            Kind::Ignored => {}
            Kind::Mark if text.chars().all(is_blank) => {}
            Kind::CommentStart => {
                let unclosed = || Diagnostic::error("syntax", "this comment is never closed", span);
                lexer.bump(lexer.remainder().find("*/").ok_or_else(unclosed)? + "*/".len());
            }
            kind => return Ok(Token { kind, text, span }),
        }
    }
    let end = lexer.source().trim_end_matches(is_blank).len();
    Ok(Token {
        kind: Kind::End,
        text: "",
        span: Span::new(end, end),
    })
}

fn to_line_end(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\n', '\r']).unwrap_or(rest.len()));
}
