//! Macro expansion. Replacements go back onto a stack of input, so a chain of macros of any length
//! needs no recursion; only a call inside an argument does.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_diagnostic::{Diagnostic, Location, Positions, Span};

use super::definition::Macro;
use super::{Findings, spelling};
use crate::limits::{BYTES_PER_TOKEN, MAX_EXPANDED_TOKENS, MAX_MACRO_NESTING};
use crate::{Token, TokenKind, lex};

/// The macros, and what may still be spent on expanding them.
pub(super) struct Expander<'a> {
    macros: BTreeMap<String, Rc<Defined<'a>>>,
    positions: Positions<'a>,
    /// The offset of the text that `positions` counts lines in.
    origin: usize,
    /// Whether a condition is being expanded.
    is_in_condition: bool,
    budget: usize,
    /// The limit that was reached, which ends preprocessing.
    overrun: Option<Diagnostic>,
    findings: Findings,
}

struct Defined<'a> {
    definition: Macro<'a>,
    is_expanding: Cell<bool>,
    /// Whether another build could give it another value, so that conditions keep its name.
    is_open: Cell<bool>,
}

#[derive(Clone)]
struct Piece<'a> {
    token: Token<'a>,
    /// Set on a macro's name met within its own expansion, which is never replaced afterwards.
    is_final: bool,
}

/// The memory of so many tokens that have been read is given back at a time.
const RELEASED_TOKENS: usize = 1 << 14;

/// What is left to read: `pieces`, then `written`. In both, the next one is last.
struct Input<'a, 'w> {
    pieces: Vec<Piece<'a>>,
    written: &'w mut Vec<Token<'a>>,
    /// How many of `written` lie beyond the text that is expanded.
    beyond: usize,
    /// The macros being rescanned, each with the number of tokens that lie beyond its replacement.
    expanding: Vec<(usize, Rc<Defined<'a>>)>,
}

impl<'a, 'w> Input<'a, 'w> {
    fn new(pieces: Vec<Piece<'a>>, written: &'w mut Vec<Token<'a>>, beyond: usize) -> Self {
        Self {
            pieces,
            written,
            beyond,
            expanding: Vec::new(),
        }
    }

    fn len(&self) -> usize {
        self.pieces.len() + self.written.len() - self.beyond
    }

    fn upcoming(&self) -> impl Iterator<Item = &Token<'a>> {
        let pieces = self.pieces.iter().map(|piece| &piece.token);
        self.written[self.beyond..].iter().chain(pieces).rev()
    }

    fn next(&mut self) -> Option<Piece<'a>> {
        let left = self.len();
        while let Some((_, finished)) = self.expanding.pop_if(|(beyond, _)| *beyond >= left) {
            finished.is_expanding.set(false);
        }
        if self.written.capacity() - self.written.len() > RELEASED_TOKENS {
            self.written.shrink_to_fit();
        }
        let piece = self.pieces.pop();
        piece.or_else(|| self.written.pop_if(|_| left > 0).map(Piece::from))
    }

    /// The number of tokens from the `(` that is next up to its `)`.
    fn call_length(&self) -> Option<usize> {
        let mut depth = 0_usize;
        let last = self.upcoming().position(|token| {
            depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
            depth == 0
        });
        last.map(|last| last + 1)
    }
}

impl<'a> From<Token<'a>> for Piece<'a> {
    fn from(token: Token<'a>) -> Self {
        Self {
            token,
            is_final: false,
        }
    }
}

impl<'a> Expander<'a> {
    pub(super) fn new(source: &'a str, origin: usize) -> Self {
        Self {
            macros: BTreeMap::new(),
            positions: Positions::new(source),
            origin,
            is_in_condition: false,
            budget: MAX_EXPANDED_TOKENS,
            overrun: None,
            findings: Findings::default(),
        }
    }

    /// Defines a macro, and tells whether that agrees with any definition that it had.
    pub(super) fn define(&mut self, name: &str, definition: Macro<'a>) -> bool {
        let agrees = self
            .macros
            .get(name)
            .is_none_or(|old| old.definition.is_same(&definition));
        let defined = Defined {
            definition,
            is_expanding: Cell::new(false),
            is_open: Cell::new(false),
        };
        self.macros.insert(name.to_owned(), Rc::new(defined));
        agrees
    }

    /// Has conditions keep the name of this macro.
    pub(super) fn leave_open(&self, name: &str) {
        if let Some(defined) = self.macros.get(name) {
            defined.is_open.set(true);
        }
    }

    /// The names in the body of a macro.
    pub(super) fn names_in(&self, name: &str) -> impl Iterator<Item = String> {
        let body = (self.macros.get(name).into_iter()).flat_map(|it| &it.definition.body);
        body.filter(|(token, _)| token.kind == TokenKind::Identifier)
            .map(|(token, _)| token.text.to_string())
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.macros.remove(name);
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name)
    }

    pub(super) fn is_left_open(&self, name: &str) -> bool {
        self.macros.get(name).is_some_and(|it| it.is_open.get())
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.overrun.is_some()
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if !self.is_exhausted() {
            self.findings.push(diagnostic);
        }
    }

    /// Gives the diagnostics so far, and allows `tokens` more to be expanded.
    pub(super) fn resume(&mut self, tokens: usize) -> Vec<Diagnostic> {
        self.budget = self.budget.saturating_add(tokens).min(MAX_EXPANDED_TOKENS);
        let mut diagnostics = std::mem::take(&mut self.findings.kept);
        if let Some(overrun) = self.overrun.take() {
            self.budget = tokens.min(MAX_EXPANDED_TOKENS);
            diagnostics.push(overrun);
        }
        diagnostics
    }

    /// How many tokens the macros have taken and produced.
    pub(super) fn spent(&self) -> usize {
        MAX_EXPANDED_TOKENS - self.budget
    }

    /// Runs `action`, and drops what it reports.
    pub(super) fn quietly<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.findings.kept.len();
        let result = action(self);
        self.findings.kept.truncate(count);
        result
    }

    /// As [`Self::expand`], but for the macros that are left open.
    pub(super) fn expand_condition(&mut self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        self.is_in_condition = true;
        let expanded = self.expand(tokens);
        self.is_in_condition = false;
        expanded
    }

    /// The tokens with every macro replaced; past a limit, those before the use that reached it.
    pub(super) fn expand(&mut self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let mut expanded = Vec::new();
        self.expand_into(
            &mut tokens.iter().rev().cloned().collect(),
            0,
            &mut expanded,
        );
        expanded
    }

    /// The same for all but the first `beyond` of `reversed`, which it takes from the end.
    pub(super) fn expand_into(
        &mut self,
        reversed: &mut Vec<Token<'a>>,
        beyond: usize,
        output: &mut Vec<Token<'a>>,
    ) {
        let (start, input) = (output.len(), Input::new(Vec::new(), reversed, beyond));
        self.rescan(input, 0, &mut |piece| output.push(piece.token));
        if let Some(Diagnostic {
            location: Location::Text(used),
            ..
        }) = self.overrun
        {
            let last = output[start..]
                .iter()
                .rposition(|it| it.span().start < used.start);
            output.truncate(start + last.map_or(0, |last| last + 1));
        }
    }

    fn rescan(
        &mut self,
        mut input: Input<'a, '_>,
        depth: usize,
        output: &mut dyn FnMut(Piece<'a>),
    ) {
        while let Some(mut piece) = input.next().filter(|_| !self.is_exhausted()) {
            if piece.token.is("__LINE__") {
                piece.token.text = self
                    .positions
                    .at(piece.token.span().start.saturating_sub(self.origin))
                    .line
                    .to_string()
                    .into();
                piece.token.kind = TokenKind::Number;
            }
            let Some(defined) = self.expandable(&mut piece) else {
                output(piece);
                continue;
            };
            let (arguments, span) = match defined.definition.parameter_count {
                None => (Vec::new(), piece.token.span()),
                Some(count) => match self.arguments(&piece.token, count, &mut input) {
                    Some(call) => call,
                    None => {
                        output(piece);
                        continue;
                    }
                },
            };
            let mut replacement = self.substitute(&defined.definition, &arguments, span, depth);
            if let Some(first) = replacement.first_mut() {
                first.token.follows_space = piece.token.follows_space;
            }
            defined.is_expanding.set(true);
            input.expanding.push((input.len(), defined));
            input.pieces.extend(replacement.into_iter().rev());
        }
        // A limit may have cut their expansions short.
        for (_, defined) in input.expanding {
            defined.is_expanding.set(false);
        }
    }

    /// The macro that `piece` names, unless it must be left as it is.
    fn expandable(&self, piece: &mut Piece<'a>) -> Option<Rc<Defined<'a>>> {
        if piece.is_final || piece.token.kind != TokenKind::Identifier {
            return None;
        }
        let defined = self.macros.get(&*piece.token.text)?;
        piece.is_final =
            defined.is_expanding.get() || (self.is_in_condition && defined.is_open.get());
        (!piece.is_final).then(|| Rc::clone(defined))
    }

    /// Takes a call's arguments from `input`, and gives them with the span of the call.
    fn arguments(
        &mut self,
        name: &Token<'a>,
        count: usize,
        input: &mut Input<'a, '_>,
    ) -> Option<(Vec<Vec<Piece<'a>>>, Span)> {
        input.upcoming().next().filter(|next| next.is("("))?;
        let length = input.call_length();
        self.spend(length.unwrap_or(input.len()), name.span())?;
        let Some(length) = length else {
            let message = format!(
                "the call of {} has no `)` before the next directive or the end",
                name.quoted()
            );
            self.report(Diagnostic::error("bad-macro-call", message, name.span()));
            return None;
        };
        input.next();
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        for _ in 2..length {
            let mut piece = input.next()?;
            self.expandable(&mut piece);
            depth += i32::from(piece.token.is("(")) - i32::from(piece.token.is(")"));
            if depth == 0 && piece.token.is(",") {
                arguments.push(std::mem::take(&mut current));
            } else {
                current.push(piece);
            }
        }
        // Unlike C, glslang reads `()` as no argument even where the macro takes one.
        if length > 2 {
            arguments.push(current);
        }
        let span = name.span().join(input.next()?.token.span());
        if arguments.len() != count {
            let plural = if count == 1 { "" } else { "s" };
            let message = format!(
                "{} takes {count} argument{plural}, found {}",
                name.quoted(),
                arguments.len()
            );
            self.report(Diagnostic::error("bad-macro-call", message, span));
            self.spend(count, span)?;
            arguments.resize(count, Vec::new());
        }
        Some((arguments, span))
    }

    /// The body with its parameters replaced and its operators applied.
    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        arguments: &[Vec<Piece<'a>>],
        span: Span,
        depth: usize,
    ) -> Vec<Piece<'a>> {
        let mut expanded = vec![None; arguments.len()];
        let mut output: Vec<Piece<'a>> = Vec::new();
        let mut body = definition.body.iter().peekable();
        // Where the left operand of a `##` starts in `output`, and whether one has just been read.
        let (mut operand_start, mut pastes) = (0, false);
        while let Some((token, parameter)) = body.next() {
            if token.is("##") {
                pastes = true;
                continue;
            }
            let is_pasted = pastes || body.peek().is_some_and(|(next, _)| next.is("##"));
            let quoted = body.next_if(|(_, next)| token.is("#") && next.is_some());
            let mut expand = |index: usize| {
                let argument = || self.expand_argument(&arguments[index], span, depth);
                expanded[index].get_or_insert_with(argument).clone()
            };
            let mut pieces = match (quoted.and_then(|&(_, index)| index), *parameter) {
                // Unlike C, glslang expands the operand of `#`.
                (Some(index), _) => vec![stringify(&expand(index), span)],
                (_, Some(index)) if is_pasted => arguments[index].clone(),
                (_, Some(index)) => expand(index),
                _ => vec![Token::new(token.kind, token.text.clone(), span).into()],
            };
            if let Some(first) = pieces.first_mut() {
                first.token.follows_space = token.follows_space;
            }
            if !std::mem::take(&mut pastes) {
                operand_start = output.len();
            } else if let (Some(left), Some(right)) =
                (output[operand_start..].last(), pieces.first_mut())
                && let Some(joined) = self.paste(&left.token, &right.token, span)
            {
                *right = joined.into();
                output.pop();
            }
            let cost = |piece: &Piece<'_>| 1 + piece.token.text.len() / BYTES_PER_TOKEN;
            if self
                .spend(pieces.iter().map(cost).sum::<usize>().max(1), span)
                .is_none()
            {
                break;
            }
            output.append(&mut pieces);
        }
        output
    }

    fn expand_argument(
        &mut self,
        argument: &[Piece<'a>],
        span: Span,
        depth: usize,
    ) -> Vec<Piece<'a>> {
        if depth == MAX_MACRO_NESTING {
            self.stop(
                &format!("macro calls nest more than {MAX_MACRO_NESTING} deep"),
                span,
            );
            return Vec::new();
        }
        let (pieces, mut output) = (argument.iter().rev().cloned().collect(), Vec::new());
        self.rescan(
            Input::new(pieces, &mut Vec::new(), 0),
            depth + 1,
            &mut |piece| output.push(piece),
        );
        output
    }

    /// glslang joins names and operators, but nothing to a number.
    fn paste(&mut self, left: &Token<'a>, right: &Token<'a>, span: Span) -> Option<Token<'a>> {
        let text = format!("{}{}", left.text, right.text);
        let kind = match &lex(&text).tokens[..] {
            [only] if only.is(&text) && only.kind != TokenKind::Number => only.kind,
            _ => {
                let message = format!(
                    "`##` cannot join {} and {}; it makes only names and operators",
                    left.quoted(),
                    right.quoted()
                );
                self.report(Diagnostic::error("bad-paste", message, span));
                return None;
            }
        };
        Some(Token {
            follows_space: left.follows_space,
            ..Token::new(kind, text, span)
        })
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Option<()> {
        match self.budget.checked_sub(tokens) {
            Some(left) => self.budget = left,
            None => self.stop(
                &format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens"),
                span,
            ),
        }
        (!self.is_exhausted()).then_some(())
    }

    fn stop(&mut self, cause: &str, span: Span) {
        let message = format!("{cause}; the text from here on is not read");
        self.overrun
            .get_or_insert(Diagnostic::error("macro-limit", message, span));
    }
}

/// Unlike C, glslang takes the content of a string within the argument, without its quotes.
fn stringify<'a>(argument: &[Piece<'a>], span: Span) -> Piece<'a> {
    let contents = argument.iter().map(|Piece { token, .. }| {
        let text = match token.kind {
            TokenKind::String => token.text[1..token.text.len() - 1].to_owned().into(),
            _ => token.text.clone(),
        };
        Token { text, ..*token }
    });
    let text = spelling(&contents.collect::<Vec<_>>());
    Token::new(TokenKind::String, format!("\"{text}\""), span).into()
}
