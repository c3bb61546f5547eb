//! Tokens to qualifiers. The text is cut into statements at `;`, `{` and `}`, so a mistake
//! spoils one statement at most. Of ordinary GLSL it reads only the names that are declared, and the calls.

mod arguments;
mod declaration;
mod functions;
mod names;
mod operand;
mod placement;
mod scope;
mod tokens;
mod traps;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_glsl::{Assumptions, Preprocessed, Token, TokenKind};

use self::functions::Functions;
use self::names::Names;
use self::scope::Scope;
use self::tokens::{Tokens, is_name, item_length};
use crate::report::Report;
use crate::{Keyword, Qualifier, Written};

pub(crate) const EXTENSION: &str = "GL_EXT_spirv_intrinsics";

/// The qualifiers of the build that has these `assumptions`.
pub(crate) fn qualifiers(
    source: &str,
    text: &Preprocessed<'_>,
    assumptions: &Assumptions,
    report: &mut Report,
) -> Vec<Qualifier> {
    let has_includes = !text.missing_includes.is_empty();
    let is_keyword = |token: &&Token<'_>| Keyword::from_name(&token.text).is_some();
    let mut parser = Parser {
        source,
        is_fragment: text.version.is_none(),
        is_enabled: text.version.is_none() || has_includes,
        has_includes,
        assumptions,
        statement: 0,
        scopes: Vec::new(),
        names: Names::new(),
        functions: Functions::default(),
        qualifiers: Vec::with_capacity(text.tokens.iter().filter(is_keyword).count()),
        report,
    };
    let is_enabled_unseen = parser.is_enabled;
    let relevant = text
        .extensions
        .iter()
        .filter(|directive| [EXTENSION, "all"].contains(&&*directive.name));
    let mut directives = relevant.peekable();
    let mut first_disabled = None;
    let mut start = 0;
    while start < text.tokens.len() {
        while let Some(directive) = directives.next_if(|directive| directive.first_token <= start) {
            parser.is_enabled = directive.enables || is_enabled_unseen;
        }
        let rest = &text.tokens[start..];
        let (tokens, rest) = rest.split_at(parser.statement_length(rest));
        let end = rest.first().filter(|token| ends_statement(token));
        let found = parser.qualifiers.len();
        if start > 0 && text.tokens[start - 1].is("}") {
            parser.close(tokens);
        }
        let is_last = parser.scopes.len() == 1 && rest.get(1).is_some_and(|next| next.is("}"));
        parser.statement(&tokens[label_length(tokens)..], end, is_last);
        parser.statement += 1;
        if let (Some(next), None) = (rest.first(), end)
            && parser.qualifiers.len() == found
            && !is_enabled_unseen
            && label_length(tokens) < tokens.len()
        {
            let message = format!(
                "{} must begin a statement; is a `;` missing before it?",
                next.quoted()
            );
            parser.report.push(syntax(message, next.span()));
        }
        if !parser.is_enabled {
            first_disabled =
                first_disabled.or(parser.qualifiers.get(found).map(|first| first.span));
        }

        start += tokens.len() + usize::from(end.is_some());
    }
    if let Some((span, version)) = first_disabled.zip(text.version) {
        let mut error = not_enabled(source, span, version.span);
        // A later directive would undo the fix.
        error.fix.take_if(|_| {
            text.extensions
                .iter()
                .any(|it| [EXTENSION, "all"].contains(&&*it.name))
        });
        parser.report.push(error);
    }
    parser.functions.mark_reached(&mut parser.qualifiers);
    parser.qualifiers
}

struct Parser<'p> {
    source: &'p str,
    is_fragment: bool,
    /// Whether the extension is on, or may have been switched on by text that is not seen.
    is_enabled: bool,
    /// Whether some include was not read.
    has_includes: bool,
    assumptions: &'p Assumptions,
    /// The number of the current statement.
    statement: usize,
    scopes: Vec<Scope>,
    names: Names,
    functions: Functions,
    qualifiers: Vec<Qualifier>,
    report: &'p mut Report,
}

impl Parser<'_> {
    /// The keyword that `tokens` starts with. While the extension is off the words are plain names,
    /// and count only where they are used as no name can be.
    fn keyword(&self, tokens: Tokens<'_>) -> Option<Keyword> {
        let keyword = Keyword::from_name(&tokens.first()?.text)?;
        let looks_like_one = |next: &Token<'_>| {
            if keyword.table().is_some() {
                let is_argument = tokens.get(2).is_some_and(|it| it.kind == TokenKind::Number)
                    || tokens.get(3).is_some_and(|it| it.is("="));
                next.is("(") && is_argument && self.names.get(keyword.name()).is_none()
            } else {
                is_name(next)
            }
        };
        (self.is_enabled || tokens.get(1).is_some_and(looks_like_one)).then_some(keyword)
    }

    /// Whether an unknown name could be a macro of a missing include, or of the build that is assumed.
    fn may_be_macro(&self, name: &str) -> bool {
        let is_like_one =
            || !name.contains(char::is_lowercase) || self.assumptions.names().any(|it| it == name);
        self.has_includes || (!self.assumptions.is_empty() && is_like_one())
    }

    /// An instruction or a mode always begins a statement, so it also ends one that lacks its `;`.
    /// So does a name after the prototype of an instruction.
    fn statement_length(&self, tokens: Tokens<'_>) -> usize {
        let begins = |index: usize| {
            index > 0
                && self
                    .keyword(&tokens[index..])
                    .is_some_and(|keyword| keyword == Keyword::Instruction || keyword.is_mode())
        };
        let length = (0..tokens.len())
            .find(|&index| ends_statement(&tokens[index]) || begins(index))
            .unwrap_or(tokens.len());
        if self.keyword(tokens) != Some(Keyword::Instruction) || length < 2 {
            return length;
        }
        // The qualifier and a return type come before the function's name.
        let type_start = 1 + item_length(&tokens[1..length]);
        let mut index = type_start;
        while index < length {
            let is_list = index > type_start + 1
                && tokens[index].is("(")
                && self.keyword(&tokens[index - 1..]).is_none();
            index += item_length(&tokens[index..length]);
            if is_list {
                let is_next = |it: &Token<'_>| {
                    is_name(it) && (index + 1 < length || !self.may_be_macro(&it.text))
                };
                return if index < length && is_next(&tokens[index]) {
                    index
                } else {
                    length
                };
            }
        }
        length
    }

    fn written(&self, tokens: Tokens<'_>) -> Written {
        tokens::written(self.source, tokens)
    }
}

/// How many of `tokens` are `case 1:` and `default:`.
fn label_length(tokens: Tokens<'_>) -> usize {
    let labels = tokens.split_inclusive(|token| token.is(":"));
    let is_label = |piece: &Tokens<'_>| {
        (piece[0].is("case") || piece[0].is("default")) && piece[piece.len() - 1].is(":")
    };
    labels.take_while(is_label).map(<[_]>::len).sum()
}

fn ends_statement(token: &Token<'_>) -> bool {
    matches!(&*token.text, ";" | "{" | "}")
}

fn not_enabled(source: &str, qualifier: Span, version: Span) -> Diagnostic {
    let rest = source.get(version.end..).unwrap_or_default();
    let line_end = rest.find(['\r', '\n']).unwrap_or(rest.len());
    let newline = if rest[line_end..].starts_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    // A comment that starts on that line may end on a later one.
    let at = version.end
        + if rest[..line_end].contains("/*") {
            0
        } else {
            line_end
        };
    let message = format!("this qualifier needs `{EXTENSION}`, which is not enabled here");
    Diagnostic::error("extension-not-enabled", message, qualifier).with_fix(
        "Enable the extension",
        Span::new(at, at),
        format!("{newline}#extension {EXTENSION} : require"),
    )
}

fn syntax(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("syntax", message, span)
}
