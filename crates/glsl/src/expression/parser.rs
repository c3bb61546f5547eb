//! Tokens to a tree, by operator precedence (GLSL 4.60, section 5.1).
//!
//! The tree is a flat list in which each node follows its operands, and open constructs wait on
//! an explicit stack. So parsing, evaluating and dropping never recurse, however deep the input.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::Type;

use crate::{Token, TokenKind, type_named};

/// A node of the tree. Its operands are the last `operands` subtrees before it.
pub(super) struct Node<'t> {
    pub(super) kind: NodeKind,
    /// The literal, name, operator or member that the node is about.
    pub(super) token: &'t Token<'t>,
    pub(super) operands: usize,
    /// All of its text, with that of the operands.
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    Number,
    Name,
    Unary,
    Binary,
    Conditional,
    /// A constructor or a built-in function.
    Call,
    /// `ir::name(…)`
    IrCall,
    /// `element[size](…)`, where the size is the first operand if there is one.
    Array {
        element: Type,
        sized: bool,
    },
    Index,
    Swizzle,
    /// `.length()`
    Length,
}

/// Binary operators, from the loosest to the tightest.
const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const CONDITIONAL_POWER: usize = 0;
const LOOSEST_BINARY_POWER: usize = 1;
const UNARY_POWER: usize = usize::MAX;

const NO_DECLARATIONS: &str = "declarations are not supported; write just the expression";

/// What an unfinished construct waits for.
#[derive(Clone, Copy)]
enum Awaits {
    /// Its last operand, which ends at an operator that binds no tighter than this.
    Operand(NodeKind, usize),
    /// The `:` after `?`.
    Colon,
    /// The `)` of a group.
    Group,
    /// Arguments and `)`.
    Arguments(NodeKind),
    /// The `]` of an index.
    Index,
    /// The `]` after the size in an array constructor.
    ArraySize(Type),
}

#[derive(Clone, Copy)]
struct Open<'t> {
    awaits: Awaits,
    token: &'t Token<'t>,
    start: Span,
    /// How many of the finished subtrees are not its operands.
    base: usize,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Operand,
    Operator,
}

struct Parser<'t> {
    rest: &'t [Token<'t>],
    /// The span of the last token taken.
    last: Span,
    nodes: Vec<Node<'t>>,
    /// The spans of the finished subtrees that have no parent yet.
    subtrees: Vec<Span>,
    open: Vec<Open<'t>>,
}

/// Parses all of `tokens` as one expression. `place` is blamed if there are none.
pub(super) fn parse<'t>(tokens: &'t [Token<'t>], place: Span) -> Result<Vec<Node<'t>>, Diagnostic> {
    let mut parser = Parser {
        rest: tokens,
        last: place,
        nodes: Vec::new(),
        subtrees: Vec::new(),
        open: Vec::new(),
    };
    let mut next = Next::Operand;
    loop {
        next = match (next, parser.take()) {
            (Next::Operand, Some(token)) => parser.operand(token)?,
            (Next::Operator, Some(token)) => parser.operator(token)?,
            (Next::Operand, None) => return Err(parser.expected("an expression", None)),
            (Next::Operator, None) => break,
        };
    }
    parser.reduce(CONDITIONAL_POWER);
    match parser.open.last() {
        Some(_) => Err(parser.expected(parser.closer(), None)),
        None => Ok(parser.nodes),
    }
}

impl<'t> Parser<'t> {
    fn take(&mut self) -> Option<&'t Token<'t>> {
        let token = self.rest.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text)) && self.take().is_some()
    }

    fn require(&mut self, text: &str) -> Result<(), Diagnostic> {
        match self.take() {
            Some(token) if token.is(text) => Ok(()),
            found => Err(self.expected(&format!("`{text}`"), found)),
        }
    }

    fn identifier(&mut self, what: &str) -> Result<&'t Token<'t>, Diagnostic> {
        match self.take() {
            Some(token) if token.kind == TokenKind::Identifier => Ok(token),
            found => Err(self.expected(what, found)),
        }
    }

    /// Starts a construct at `token`, taking over the last `operands` subtrees.
    fn begin(
        &mut self,
        awaits: Awaits,
        token: &'t Token<'t>,
        start: Span,
        operands: usize,
    ) -> Next {
        self.open.push(Open {
            awaits,
            token,
            start,
            base: self.subtrees.len() - operands,
        });
        Next::Operand
    }

    /// Adds a node over the last `operands` subtrees that covers them and `span`.
    fn finish(
        &mut self,
        kind: NodeKind,
        token: &'t Token<'t>,
        span: Span,
        operands: usize,
    ) -> Next {
        let base = self.subtrees.len() - operands;
        let span = self.subtrees.drain(base..).fold(span, Span::join);
        self.subtrees.push(span);
        self.nodes.push(Node {
            kind,
            token,
            operands,
            span,
        });
        Next::Operator
    }

    /// Finishes the operators that bind at least as tightly as `power`.
    fn reduce(&mut self, power: usize) {
        while let Some(&open) = self.open.last()
            && let Awaits::Operand(kind, own) = open.awaits
            && own >= power
        {
            self.open.pop();
            self.finish(
                kind,
                open.token,
                open.start,
                self.subtrees.len() - open.base,
            );
        }
    }

    fn operand(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        Ok(match (token.kind, &*token.text) {
            (TokenKind::Number, _) => self.finish(NodeKind::Number, token, token.span, 0),
            (_, "const") => return Err(self.expected("an expression", Some(token))),
            (TokenKind::Identifier, _) => self.name(token)?,
            (_, "(") => self.begin(Awaits::Group, token, token.span, 0),
            (_, "+" | "-" | "~" | "!") => self.begin(
                Awaits::Operand(NodeKind::Unary, UNARY_POWER),
                token,
                token.span,
                0,
            ),
            _ => return Err(self.expected("an expression", Some(token))),
        })
    }

    fn name(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        if token.is("ir") && self.eat("::") {
            let name = self.identifier("the name of an operation")?;
            return self.arguments(NodeKind::IrCall, name, token.span, 0);
        }
        let element = type_named(&token.text);
        if let Some(element) = element
            && self.eat("[")
        {
            if self.eat("]") {
                return self.arguments(
                    NodeKind::Array {
                        element,
                        sized: false,
                    },
                    token,
                    token.span,
                    0,
                );
            }
            return Ok(self.begin(Awaits::ArraySize(element), token, token.span, 0));
        }
        if element.is_some() || self.rest.first().is_some_and(|next| next.is("(")) {
            return self.arguments(NodeKind::Call, token, token.span, 0);
        }
        Ok(self.finish(NodeKind::Name, token, token.span, 0))
    }

    fn arguments(
        &mut self,
        kind: NodeKind,
        name: &'t Token<'t>,
        start: Span,
        operands: usize,
    ) -> Result<Next, Diagnostic> {
        if matches!(kind, NodeKind::Array { .. }) && self.eat("[") {
            return Err(Diagnostic::error(
                "unsupported",
                "arrays of arrays are not supported",
                self.last,
            ));
        }
        if kind == NodeKind::Call
            && self
                .rest
                .first()
                .is_some_and(|next| next.kind == TokenKind::Identifier)
        {
            return Err(Diagnostic::error("unsupported", NO_DECLARATIONS, start));
        }
        self.require("(")?;
        Ok(if self.eat(")") {
            self.finish(kind, name, start.join(self.last), operands)
        } else {
            self.begin(Awaits::Arguments(kind), name, start, operands)
        })
    }

    fn operator(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        if let Some(level) = PRECEDENCE
            .iter()
            .position(|level| level.contains(&&*token.text))
        {
            let power = LOOSEST_BINARY_POWER + level;
            self.reduce(power);
            return Ok(self.begin(
                Awaits::Operand(NodeKind::Binary, power),
                token,
                token.span,
                1,
            ));
        }
        match &*token.text {
            "?" => {
                self.reduce(LOOSEST_BINARY_POWER);
                Ok(self.begin(Awaits::Colon, token, token.span, 1))
            }
            "[" => Ok(self.begin(Awaits::Index, token, token.span, 1)),
            "." => {
                let member = self.identifier("a swizzle such as `xy`")?;
                if member.is("length") && self.eat("(") {
                    self.require(")")?;
                    return Ok(self.finish(NodeKind::Length, member, self.last, 1));
                }
                Ok(self.finish(NodeKind::Swizzle, member, member.span, 1))
            }
            _ => self.separator(token),
        }
    }

    /// Handles a token that can only continue or close the innermost bracket.
    fn separator(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        self.reduce(CONDITIONAL_POWER);
        let closer = self.closer();
        let in_call = matches!(
            self.open.last(),
            Some(Open {
                awaits: Awaits::Arguments(_),
                ..
            })
        );
        if token.is(",") && !in_call {
            let message = format!("expected {closer}; the `,` operator is never constant");
            return Err(Diagnostic::error("not-constant", message, token.span));
        }
        let Some(Open {
            awaits,
            token: opener,
            start,
            base,
        }) = self.open.pop()
        else {
            return Err(self.expected(closer, Some(token)));
        };
        let (operands, span) = (self.subtrees.len() - base, start.join(token.span));
        Ok(match (awaits, &*token.text) {
            (Awaits::Colon, ":") => {
                let awaits = Awaits::Operand(NodeKind::Conditional, CONDITIONAL_POWER);
                self.begin(awaits, opener, start, operands)
            }
            (Awaits::Group, ")") => {
                self.subtrees[base] = span;
                Next::Operator
            }
            (Awaits::Arguments(_), ",") => self.begin(awaits, opener, start, operands),
            (Awaits::Arguments(kind), ")") => self.finish(kind, opener, span, operands),
            (Awaits::Index, "]") => self.finish(NodeKind::Index, opener, span, operands),
            (Awaits::ArraySize(element), "]") => self.arguments(
                NodeKind::Array {
                    element,
                    sized: true,
                },
                opener,
                start,
                operands,
            )?,
            _ => return Err(self.expected(closer, Some(token))),
        })
    }

    /// What can follow a whole operand here.
    fn closer(&self) -> &'static str {
        match self.open.last().map(|open| open.awaits) {
            Some(Awaits::Colon) => "the `:` that goes with `?`",
            Some(Awaits::Group) => "`)`",
            Some(Awaits::Arguments(_)) => "`,` or `)`",
            Some(Awaits::Index | Awaits::ArraySize(_)) => "`]`",
            Some(Awaits::Operand(..)) | None => "an operator or the end of the expression",
        }
    }

    /// The error for the token just taken, or for the end of the input.
    fn expected(&self, what: &str, found: Option<&Token<'_>>) -> Diagnostic {
        let Some(token) = found else {
            return Diagnostic::error(
                "syntax",
                format!("expected {what}, but the input ends"),
                self.last,
            );
        };
        let quoted = token.quoted();
        let (code, message) = match &*token.text {
            "const" => ("unsupported", NO_DECLARATIONS.into()),
            "#" => (
                "unsupported",
                "preprocessor directives are not supported here".into(),
            ),
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "^=" | "|=" | "++"
            | "--" => (
                "not-constant",
                format!("{quoted} changes a variable, so it is never constant"),
            ),
            text => match text
                .chars()
                .next()
                .filter(|first| !first.is_ascii_graphic())
            {
                Some(odd) => {
                    let number = u32::from(odd);
                    let odd = odd.escape_debug();
                    (
                        "syntax",
                        format!(
                            "expected {what}, found `{odd}` (U+{number:04X}), which GLSL does not use"
                        ),
                    )
                }
                None => ("syntax", format!("expected {what}, found {quoted}")),
            },
        };
        Diagnostic::error(code, message, token.span)
    }
}
