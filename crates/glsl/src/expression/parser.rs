//! Tokens to a tree, by operator precedence (GLSL 4.60, section 5.1).
//!
//! The tree is never stored: the caller gets each node after its operands. Open constructs wait on
//! an explicit stack, so nothing recurses, however deep the input.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::Type;

use super::array::too_many_dimensions;
use crate::limits::MAX_ARRAY_DIMENSIONS;
use crate::other_languages::refuse_type_parameter;
use crate::packed_span::PackedSpan;
use crate::{Token, TokenKind, type_named};

/// Where something stands, in the source and among the expression's tokens.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    in_text: PackedSpan,
    in_tokens: PackedSpan,
}

impl Extent {
    pub(super) fn new(text: Span, tokens: Span) -> Self {
        Self {
            in_text: text.into(),
            in_tokens: tokens.into(),
        }
    }

    pub(super) fn text(self) -> Span {
        self.in_text.into()
    }

    pub(super) fn tokens(self) -> Span {
        self.in_tokens.into()
    }

    fn join(self, other: Self) -> Self {
        Self::new(
            self.text().join(other.text()),
            self.tokens().join(other.tokens()),
        )
    }
}

/// A node of the tree. Its operands are the last `operands` subtrees before it.
pub(super) struct Node<'t> {
    pub(super) kind: NodeKind,
    /// The literal, name, operator or member that the node is about.
    pub(super) token: &'t Token<'t>,
    pub(super) operands: usize,
    /// All of it, with the operands.
    pub(super) extent: Extent,
    /// That and the parentheses around it.
    pub(super) outer: Extent,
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
    /// `element[size][](…)`, where the sizes that are given are the first operands.
    Array(Brackets),
    /// `{…}` in an initializer, inside so many others.
    List(u32),
    Index,
    Swizzle,
    /// `.length()`
    Length,
}

/// The type in an array constructor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Brackets {
    pub(super) element: Type,
    pub(super) count: u8,
    /// Which of them hold a size.
    pub(super) sized: [bool; MAX_ARRAY_DIMENSIONS],
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Alone,
    /// After the `=` of a declaration, where it may be a list in braces.
    Initializer,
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
const CONDITIONAL_POWER: u8 = 0;
const LOOSEST_BINARY_POWER: u8 = 1;
const UNARY_POWER: u8 = u8::MAX;

/// What an unfinished construct waits for.
#[derive(Clone, Copy)]
enum Awaits {
    /// Its last operand, which ends at an operator that binds no tighter than this.
    Operand(NodeKind, u8),
    /// The `:` after `?`.
    Colon,
    /// The `)` of a group.
    Group,
    /// Arguments and `)`, or the elements of a list and `}`.
    Arguments(NodeKind),
    /// The `]` of an index.
    Index,
    /// The `]` after the size in an array constructor.
    ArraySize(Brackets),
}

#[derive(Clone, Copy)]
struct Open<'t> {
    awaits: Awaits,
    token: &'t Token<'t>,
    /// All of it so far.
    start: Extent,
    /// How many operands it has so far.
    operands: u32,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Operand,
    Operator,
}

struct Parser<'t, 'v> {
    context: Context,
    rest: &'t [Token<'t>],
    /// The last token taken.
    last: Extent,
    /// The last node. It is held back until it is clear which parentheses are around it.
    latest: Option<Node<'t>>,
    visit: &'v mut dyn FnMut(Node<'t>),
    open: Vec<Open<'t>>,
}

/// Parses all of `tokens` as one expression, and gives each node to `visit` after its operands.
/// `place` is blamed if there are no tokens.
pub(super) fn parse<'t>(
    tokens: &'t [Token<'t>],
    context: Context,
    place: Span,
    visit: &mut dyn FnMut(Node<'t>),
) -> Result<(), Diagnostic> {
    let mut parser = Parser {
        context,
        rest: tokens,
        last: Extent::new(place, Span::default()),
        latest: None,
        visit,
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
    if !parser.open.is_empty() {
        return Err(parser.expected(parser.closer(), None));
    }
    parser.latest.into_iter().for_each(parser.visit);
    Ok(())
}

impl<'t> Parser<'t, '_> {
    fn take(&mut self) -> Option<&'t Token<'t>> {
        let token = self.rest.split_off_first()?;
        let index = self.last.tokens().end;
        self.last = Extent::new(token.span(), Span::new(index, index + 1));
        Some(token)
    }

    fn is_next(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.is_next(text) && self.take().is_some()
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

    /// `extent` and the last of its `operands`, if it has any. It covers the earlier ones already.
    fn covering(&self, extent: Extent, operands: usize) -> Extent {
        let last = self.latest.as_ref().filter(|_| operands > 0);
        last.map_or(extent, |node| extent.join(node.outer))
    }

    /// Starts or continues a construct at `token`, which has the last `operands` subtrees so far.
    fn begin(
        &mut self,
        awaits: Awaits,
        token: &'t Token<'t>,
        start: Extent,
        operands: usize,
    ) -> Next {
        self.open.push(Open {
            awaits,
            token,
            start: self.covering(start, operands),
            operands: operands as u32,
        });
        Next::Operand
    }

    /// Adds a node over the last `operands` subtrees that covers them and `span`.
    fn finish(
        &mut self,
        kind: NodeKind,
        token: &'t Token<'t>,
        span: Extent,
        operands: usize,
    ) -> Next {
        let extent = self.covering(span, operands);
        let node = Node {
            kind,
            token,
            operands,
            extent,
            outer: extent,
        };
        if let Some(earlier) = self.latest.replace(node) {
            (self.visit)(earlier);
        }
        Next::Operator
    }

    /// Finishes the operators that bind at least as tightly as `power`.
    fn reduce(&mut self, power: u8) {
        while let Some(&open) = self.open.last()
            && let Awaits::Operand(kind, own) = open.awaits
            && own >= power
        {
            self.open.pop();
            self.finish(kind, open.token, open.start, open.operands as usize + 1);
        }
    }

    fn operand(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        let here = self.last;
        Ok(match (token.kind, &*token.text) {
            (TokenKind::Number, _) => self.finish(NodeKind::Number, token, here, 0),
            (_, "const") => return Err(self.expected("an expression", Some(token))),
            (_, "{") => self.list(token)?,
            (TokenKind::Identifier, _) => self.name(token)?,
            (_, "(") => self.begin(Awaits::Group, token, here, 0),
            (_, "+" | "-" | "~" | "!") => self.begin(
                Awaits::Operand(NodeKind::Unary, UNARY_POWER),
                token,
                here,
                0,
            ),
            _ => return Err(self.expected("an expression", Some(token))),
        })
    }

    /// Starts a list in braces, which can be a whole initializer or an element of another list.
    fn list(&mut self, brace: &'t Token<'t>) -> Result<Next, Diagnostic> {
        let depth = match self.open.last().map(|open| open.awaits) {
            None if self.context == Context::Initializer => 0,
            Some(Awaits::Arguments(NodeKind::List(outer))) => outer + 1,
            _ => return Err(self.expected("an expression", Some(brace))),
        };
        Ok(self.begin(
            Awaits::Arguments(NodeKind::List(depth)),
            brace,
            self.last,
            0,
        ))
    }

    fn name(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        let here = self.last;
        if token.is("ir") && self.eat("::") {
            let name = self.identifier("the name of an operation")?;
            return self.arguments(NodeKind::IrCall, name, here, 0);
        }
        if let Some(error) = refuse_type_parameter(token, self.rest) {
            return Err(error);
        }
        match type_named(&token.text) {
            Some(element) => {
                let sized = [false; MAX_ARRAY_DIMENSIONS];
                self.constructor(
                    Brackets {
                        element,
                        count: 0,
                        sized,
                    },
                    token,
                    here,
                    0,
                )
            }
            None if self.is_next("(") => self.arguments(NodeKind::Call, token, here, 0),
            None => Ok(self.finish(NodeKind::Name, token, here, 0)),
        }
    }

    /// Goes on with a constructor after its type's name, or after a size in brackets.
    fn constructor(
        &mut self,
        mut brackets: Brackets,
        name: &'t Token<'t>,
        start: Extent,
        operands: usize,
    ) -> Result<Next, Diagnostic> {
        while self.eat("[") {
            if usize::from(brackets.count) == MAX_ARRAY_DIMENSIONS {
                return Err(too_many_dimensions(self.last.text()));
            }
            brackets.count += 1;
            if !self.eat("]") {
                brackets.sized[usize::from(brackets.count) - 1] = true;
                return Ok(self.begin(Awaits::ArraySize(brackets), name, start, operands));
            }
        }
        let kind = if brackets.count == 0 {
            NodeKind::Call
        } else {
            NodeKind::Array(brackets)
        };
        self.arguments(kind, name, start, operands)
    }

    fn arguments(
        &mut self,
        kind: NodeKind,
        name: &'t Token<'t>,
        start: Extent,
        operands: usize,
    ) -> Result<Next, Diagnostic> {
        self.require("(")?;
        Ok(if self.eat(")") {
            self.finish(kind, name, start.join(self.last), operands)
        } else {
            self.begin(Awaits::Arguments(kind), name, start, operands)
        })
    }

    fn operator(&mut self, token: &'t Token<'t>) -> Result<Next, Diagnostic> {
        let here = self.last;
        if let Some(level) = PRECEDENCE
            .iter()
            .position(|level| level.contains(&&*token.text))
        {
            let power = LOOSEST_BINARY_POWER + level as u8;
            self.reduce(power);
            return Ok(self.begin(Awaits::Operand(NodeKind::Binary, power), token, here, 1));
        }
        match &*token.text {
            "?" => {
                self.reduce(LOOSEST_BINARY_POWER);
                Ok(self.begin(Awaits::Colon, token, here, 1))
            }
            "[" => Ok(self.begin(Awaits::Index, token, here, 1)),
            "." => {
                let member = self.identifier("a swizzle such as `xy`")?;
                if member.is("length") && self.eat("(") {
                    self.require(")")?;
                    return Ok(self.finish(NodeKind::Length, member, self.last, 1));
                }
                Ok(self.finish(NodeKind::Swizzle, member, self.last, 1))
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
            return Err(Diagnostic::error("not-constant", message, token.span()));
        }
        let Some(Open {
            awaits,
            token: opener,
            start,
            operands,
        }) = self.open.pop()
        else {
            return Err(self.expected(closer, Some(token)));
        };
        let (operands, span) = (operands as usize + 1, start.join(self.last));
        Ok(match (awaits, &*token.text) {
            (Awaits::Colon, ":") => {
                let awaits = Awaits::Operand(NodeKind::Conditional, CONDITIONAL_POWER);
                self.begin(awaits, opener, start, operands)
            }
            (Awaits::Group, ")") => {
                if let Some(grouped) = &mut self.latest {
                    grouped.outer = span;
                }
                Next::Operator
            }
            (Awaits::Arguments(kind @ NodeKind::List(_)), "}" | ",")
                if token.is("}") || self.eat("}") =>
            {
                let span = span.join(self.last);
                if self
                    .rest
                    .first()
                    .is_some_and(|next| !next.is(",") && !next.is("}"))
                {
                    let found = self.take();
                    return Err(self.expected("the end of the initializer", found));
                }
                self.finish(kind, opener, span, operands)
            }
            (Awaits::Arguments(_), ",") => self.begin(awaits, opener, start, operands),
            (Awaits::Arguments(kind), ")") if !opener.is("{") => {
                self.finish(kind, opener, span, operands)
            }
            (Awaits::Index, "]") => self.finish(NodeKind::Index, opener, span, operands),
            (Awaits::ArraySize(brackets), "]") => {
                self.constructor(brackets, opener, start, operands)?
            }
            _ => return Err(self.expected(closer, Some(token))),
        })
    }

    /// What can follow a whole operand here.
    fn closer(&self) -> &'static str {
        match self.open.last().map(|open| open.awaits) {
            Some(Awaits::Colon) => "the `:` that goes with `?`",
            Some(Awaits::Group) => "`)`",
            Some(Awaits::Arguments(NodeKind::List(_))) => "`,` or `}`",
            Some(Awaits::Arguments(_)) => "`,` or `)`",
            Some(Awaits::Index | Awaits::ArraySize(_)) => "`]`",
            None if self.context == Context::Initializer => {
                "an operator, or the `;` that ends the declaration"
            }
            Some(Awaits::Operand(..)) | None => "an operator or the end of the expression",
        }
    }

    /// The error for the token just taken, or for the end of the input.
    fn expected(&self, what: &str, found: Option<&Token<'_>>) -> Diagnostic {
        let Some(token) = found else {
            return Diagnostic::error(
                "syntax",
                format!("expected {what}, but nothing follows"),
                self.last.text(),
            );
        };
        let quoted = token.quoted();
        let (code, message) = match &*token.text {
            "#" => ("syntax", "a directive needs a line of its own".into()),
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
        Diagnostic::error(code, message, token.span())
    }
}
