//! Cuts a prototype into tokens, dropping comments and the attributes that leave types alone.

use logos::{Lexer, Logos};
use spvlens_diagnostic::{Diagnostic, Span};

use crate::signature::AddressSpace;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    #[regex("[A-Za-z_$][A-Za-z0-9_$]*")]
    Word,
    #[regex("[0-9][A-Za-z0-9_]*")]
    Number,
    #[token("...")]
    #[token("…")]
    Ellipsis,
    /// C++'s `::`. The preprocessor may put a space in it.
    #[regex(": ?:")]
    Scope,
    #[token("#", to_line_end)]
    Directive,
    /// A comment, or the backslash that continues a line.
    #[token("//", to_line_end)]
    #[token("\\")]
    Ignored,
    #[token("/*")]
    CommentStart,
    /// An attribute that changes the type it is on.
    TypeAttribute,
    /// The braces of a struct, union, enum or initializer, with all between them.
    Members,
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
    /// Where the `#if` and `#else` lines are.
    pub(crate) conditions: Vec<Span>,
}

/// The words that begin an attribute, which goes on in parentheses.
pub(crate) const ATTRIBUTES: [&str; 4] = ["__attribute__", "__attribute", "__declspec", "_Pragma"];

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
        conditions: Vec::new(),
    };
    // Whether the current declaration has a parenthesis, so that a brace opens a function's body.
    let mut is_function = false;
    loop {
        let token = next(&mut lexer)?;
        is_function = token.text == "(" || (is_function && token.text != ";");
        let previous = tokens
            .list
            .last()
            .copied()
            .filter(|previous| previous.text == "[");
        match (token.text, previous) {
            (word, _) if ATTRIBUTES.contains(&word) => {
                tokens.attribute(&mut lexer, token.span, 0)?;
            }
            ("[", Some(previous)) => {
                tokens.list.pop();
                tokens.attribute(&mut lexer, previous.span.join(token.span), 2)?;
            }
            // The attribute macros of clang's opencl-c.h and of libclc.
            ("__ovld" | "_CLC_OVERLOAD", _) => tokens.overloadable = true,
            ("__conv" | "__cnfn" | "__purefn", _) => {}
            _ if token.kind == Kind::Directive => tokens.directive(&mut lexer, token)?,
            ("{", _) if !is_function => {
                let nesting =
                    |token: Token<'_>| i32::from(token.text == "{") - i32::from(token.text == "}");
                skip(&mut lexer, nesting)?;
                tokens.list.push(Token {
                    kind: Kind::Members,
                    ..token
                });
            }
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
    /// In the middle of a declaration, only the first branch of a condition is read.
    fn directive(
        &mut self,
        lexer: &mut Lexer<'a, Kind>,
        line: Token<'_>,
    ) -> Result<(), Diagnostic> {
        if line.is_directive("if") || line.is_directive("el") {
            self.conditions.push(line.span);
        }
        if line.is_directive("el") && self.list.last().is_some_and(|last| last.text != ";") {
            skip(lexer, |token| {
                i32::from(token.is_directive("if")) - i32::from(token.is_directive("endif"))
            })?;
        }
        Ok(())
    }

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
                name if let Some(space) = attribute_space(name) => self.list.push(Token {
                    kind: Kind::Word,
                    text: space.name(),
                    ..token
                }),
                "address_space"
                | "ext_vector_type"
                | "vector_size"
                | "mode"
                | "opencl_global_device"
                | "opencl_global_host" => {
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

/// The address space of an attribute such as `opencl_global`, which is how SYCL's headers write one.
fn attribute_space(attribute: &str) -> Option<AddressSpace> {
    let word = attribute.strip_prefix("opencl_")?;
    AddressSpace::ALL
        .iter()
        .copied()
        .find(|it| it.word() == word)
}

impl Token<'_> {
    fn is_directive(&self, start: &str) -> bool {
        (self.text.strip_prefix('#')).is_some_and(|rest| rest.trim_start().starts_with(start))
    }
}

/// Passes over the rest of something that has been opened. `nesting` is 1 for a token that opens
/// another and -1 for one that closes.
fn skip(lexer: &mut Lexer<'_, Kind>, nesting: fn(Token<'_>) -> i32) -> Result<(), Diagnostic> {
    let mut depth = 1;
    while depth > 0 {
        match next(lexer)? {
            token if token.kind == Kind::End => break,
            token => depth += nesting(token),
        }
    }
    Ok(())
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

/// Goes to the end of the line, and of those that a backslash joins to it.
fn to_line_end(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    let mut ends = rest.match_indices(['\n', '\r']).map(|(end, _)| end);
    let is_joined = |end: usize| rest[..end].ends_with('\\') || (rest[..=end].ends_with("\\\r\n"));
    lexer.bump(ends.find(|&end| !is_joined(end)).unwrap_or(rest.len()));
}
