//! Reads a prototype.

mod cpp;
mod declarations;
mod declarator;
mod specifiers;

use std::collections::BTreeMap;
use std::str::FromStr;

use spvlens_diagnostic::{Diagnostic, Span};

pub(crate) use self::cpp::NO_ARGUMENTS;
use crate::cpp::declaration::{CppFunction, CppTypes, Template, TemplateParameter};
use crate::lexer::{self, Kind, Token, Tokens};
use crate::limits::{self, MAX_PARAMETERS, MAX_PROTOTYPE_BYTES};
use crate::signature::{Parameters, Qualifiers, Signature, Type};
use crate::vocabulary::keyword;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A signature, with where its pieces are in the text that it was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prototype {
    /// The name and the parameter types, as they were written.
    pub signature: Signature,
    /// Where the name is.
    pub name: Span,
    /// Where each parameter but `...` is.
    pub parameters: Vec<Span>,
    /// What it has besides, if it is C++.
    pub(crate) cpp: Option<CppFunction>,
}

impl FromStr for Signature {
    type Err = Diagnostic;

    /// Reads a prototype as it is written. [`mangle`](crate::mangle) also expands macros and gives
    /// the warnings.
    fn from_str(text: &str) -> Result<Self> {
        Ok(prototype(text, &mut Scope::default(), &mut Vec::new())?.signature)
    }
}

/// What the text before a declaration has left.
#[derive(Default)]
pub(crate) struct Scope {
    /// What each typedef stands for, if that is understood.
    typedefs: BTreeMap<String, Option<(Qualifiers, Type)>>,
    /// Whether there may be more in an included file.
    pub(crate) has_includes: bool,
    /// Whether every prototype is C++, as in SYCL.
    pub(crate) is_sycl: bool,
    pub(crate) cpp_types: CppTypes,
    /// The function templates, by their names and their numbers of parameters.
    templates: BTreeMap<(String, usize), (Template, Parameters)>,
}

impl Scope {
    pub(crate) fn has_typedef(&self, name: &str) -> bool {
        self.typedefs.contains_key(name)
    }
}

/// Adds the typedef that `text` is to `scope`, and gives the findings in it.
pub(crate) fn typedef(text: &str, scope: &mut Scope) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    match lexer::tokens(text) {
        Ok(tokens) => Parser::new(&tokens.list, scope, &mut diagnostics).declaration(),
        Err(error) => diagnostics.push(error),
    }
    diagnostics
}

/// Reads `text` up to its first error, adding the lesser findings to `diagnostics`.
pub(crate) fn prototype(
    text: &str,
    scope: &mut Scope,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Prototype> {
    if text.len() > MAX_PROTOTYPE_BYTES {
        let message = format!("the prototype is longer than {MAX_PROTOTYPE_BYTES} bytes");
        return Err(Diagnostic::error("size-limit", message, Span::default()));
    }
    let tokens = lexer::tokens(text)?;
    let mut parser = Parser::new(&tokens.list, scope, diagnostics);
    loop {
        match function(&mut parser, &tokens) {
            // The declaration of a template, which the next one may give its arguments.
            Err(error)
                if error.code == NO_ARGUMENTS
                    && parser.eat(";")
                    && parser.peek().kind == Kind::Word => {}
            outcome => return outcome,
        }
    }
}

/// The next function among the `tokens` that `parser` reads.
fn function(parser: &mut Parser<'_>, tokens: &Tokens<'_>) -> Result<Prototype> {
    parser.declarations();
    let start = parser.at;
    let head = parser.cpp_head()?;
    let name = match &head {
        Some(head) => head.name,
        None => parser.function_name()?,
    };
    let specifiers = &tokens.list[start..parser.at];
    parser.diagnostics.extend(specifiers.iter().filter_map(|token| {
        let (code, message) = match token.text {
            "kernel" | "__kernel" if !tokens.overloadable => (
                "plain-kernel",
                format!(
                    "a kernel is mangled only if it is `overloadable`; otherwise its symbol is `{}`",
                    name.text
                ),
            ),
            "static" => (
                "static-function",
                "clang begins a static function's symbol with `_ZL`, and no other file can link to it"
                    .to_owned(),
            ),
            _ => return None,
        };
        Some(Diagnostic::note(code, message, token.span))
    }).take(2));
    let (parameters, spans) = parser.parameters()?;
    let whole = parser.since(tokens.list[start].span);
    let mut conditions = tokens.conditions.iter();
    if let Some(&span) = conditions.find(|span| whole.range().contains(&span.start)) {
        let message = "conditions are not evaluated: the first branch of each is read";
        parser
            .diagnostics
            .push(Diagnostic::warning("conditional", message, span));
    }
    let mut prototype = Prototype {
        signature: Signature {
            name: name.text.to_owned(),
            parameters,
        },
        name: name.span,
        parameters: spans,
        cpp: None,
    };
    parser.finish_cpp(&mut prototype, head)?;
    let is_closed = parser.peek().text == ";";
    while parser.eat(";") {}
    match parser.peek() {
        next if next.kind == Kind::End => {}
        next if is_closed && next.kind == Kind::Word => {
            let message = "only the first prototype is read";
            let warning = Diagnostic::warning("more-prototypes", message, next.span);
            parser.diagnostics.push(warning);
        }
        _ => return Err(parser.unexpected("the end of the prototype")),
    }
    Ok(prototype)
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    /// How many levels the current parameter has so far.
    depth: usize,
    /// The parameters of the template that is being declared.
    template: Vec<TemplateParameter>,
    scope: &'a mut Scope,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn new(
        tokens: &'a [Token<'a>],
        scope: &'a mut Scope,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            tokens,
            at: 0,
            depth: 0,
            template: Vec::new(),
            scope,
            diagnostics,
        }
    }

    /// Passes over the return type and whatever else precedes the name, none of which is mangled.
    fn function_name(&mut self) -> Result<Token<'a>> {
        loop {
            let token = self.peek();
            let is_name = token.kind == Kind::Word && keyword(token.text).is_none();
            if !matches!(token.kind, Kind::Word | Kind::TypeAttribute)
                && !matches!(token.text, "*" | "\"")
            {
                let Some(word) = self.tokens.iter().find(|word| word.text == "undefined") else {
                    return Err(
                        self.unexpected("a function's name and its parameters in parentheses")
                    );
                };
                let message = "this message has no mangled name in it; link with `--no-demangle` to see the symbol";
                return Err(Diagnostic::error("already-demangled", message, word.span));
            }
            self.at += 1;
            if is_name && self.peek().text == "(" && !self.skip_macro_arguments(token.text) {
                return Ok(token);
            }
        }
    }

    /// Passes over the arguments of a macro that stands before the function, as in
    /// `REQD_SIZE(64) void f(int)`, and says whether `name` was one.
    fn skip_macro_arguments(&mut self, name: &str) -> bool {
        if name.contains(|c: char| c.is_ascii_lowercase()) && !name.ends_with("kernel_exec") {
            return false;
        }
        let start = self.at;
        let is_macro = self.skip_brackets("(", ")").is_ok() && self.peek().kind == Kind::Word;
        if !is_macro {
            self.at = start;
        }
        is_macro
    }

    /// A parameter list in its parentheses, and the span of each type in it.
    fn parameters(&mut self) -> Result<(Parameters, Vec<Span>)> {
        let (mut parameters, mut spans) = (Parameters::default(), Vec::new());
        self.expect("(")?;
        if self.peek().text == "void" && self.peek_second().text == ")" {
            self.at += 1;
        }
        if self.eat(")") {
            return Ok((parameters, spans));
        }
        loop {
            let start = self.peek().span;
            if self.peek().kind == Kind::Ellipsis {
                self.at += 1;
                parameters.variadic = true;
                self.expect(")")?;
                return Ok((parameters, spans));
            }
            let ty = self.parameter()?;
            if ty == Type::VOID {
                return Err(self.invalid(start, "`void` must stand alone between the parentheses"));
            }
            if spans.len() == MAX_PARAMETERS {
                return Err(limits::too_many_parameters(self.since(start)));
            }
            parameters.types.push(ty);
            spans.push(self.since(start));
            self.skip_default_argument()?;
            if self.eat(")") {
                return Ok((parameters, spans));
            }
            if !self.eat(",") {
                return Err(self.unexpected_or_unclosed("`,` or `)`", ")"));
            }
        }
    }

    /// Passes over `open`, which comes next, and all up to its matching `close`.
    fn skip_brackets(&mut self, open: &str, close: &str) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.peek().kind == Kind::End {
                return self.expect(close);
            }
            depth += i32::from(self.peek().text == open) - i32::from(self.peek().text == close);
            self.at += 1;
        }
        Ok(())
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    fn peek_second(&self) -> Token<'a> {
        self.tokens.get(self.at + 1).copied().unwrap_or(self.peek())
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.unexpected_or_unclosed(&format!("`{text}`"), text))
    }

    /// From `start` to the last token that was read.
    fn since(&self, start: Span) -> Span {
        start.join(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn invalid(&self, start: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("invalid-type", message, self.since(start))
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        let Token { kind, text, span } = self.peek();
        let message = match (kind, text) {
            (_, "") => format!("expected {expected}, but the text ends"),
            (Kind::TypeAttribute, _) => {
                format!(
                    "the attribute `{text}` changes the type; write the type with OpenCL C's own type names"
                )
            }
            _ if text.contains(char::is_control) => {
                format!("expected {expected}, found `{}`", text.escape_debug())
            }
            _ => format!("expected {expected}, found `{text}`"),
        };
        Diagnostic::error("syntax", message, span)
    }

    /// As [`Self::unexpected`], with an offer to add `close` if the prototype ends here.
    fn unexpected_or_unclosed(&self, expected: &str, close: &str) -> Diagnostic {
        let (error, token) = (self.unexpected(expected), self.peek());
        if token.kind != Kind::End && token.text != ";" {
            return error;
        }
        let end = self.tokens[self.at.saturating_sub(1)].span.end;
        error.with_fix(format!("Add `{close}`"), Span::new(end, end), close)
    }
}
