//! The record of how each statement was folded.

use std::collections::VecDeque;

use spvlens_diagnostic::Span;
use spvlens_fold::{Loss, Operation, Undefined};

use super::scope::Evaluated;
use super::symbolic::spell;
use crate::limits::{MAX_STEP_CHARS, MAX_STEPS};
use crate::machine::Machine;
use crate::{Constant, DataType, Token, TokenKind, literal};

/// One node of an expression, with its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// How many steps it lies under; 0 for a whole statement.
    pub depth: usize,
    /// Where it stands in the source.
    pub span: Span,
    /// Its text once macros are expanded, without the middle if it is long.
    pub text: String,
    /// What it does.
    pub action: Action,
    /// The operations of the table that it ran.
    pub operations: Vec<Operation>,
    /// The type of its result, if that is known.
    pub ty: Option<DataType>,
    /// Its result, if that is constant.
    pub value: Option<Constant>,
    /// The result as glslang holds it, with doubles for all floating-point types.
    pub in_glslang: Option<Constant>,
    /// How this step, not its operands, made its result fit.
    pub loss: Option<Loss>,
    /// Why this step, not its operands, is undefined.
    pub undefined: Option<Undefined>,
    /// Whether its result is undefined, through this step or through an operand.
    pub is_undefined: bool,
    /// Whether the `?:`, `&&` or `||` above it does not use it.
    pub is_skipped: bool,
    /// Whether it has no result because of an error in it or under it.
    pub has_failed: bool,
}

/// What a [`Step`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Reads a number, `true` or `false`.
    Literal,
    /// Uses a name.
    Name,
    /// Gives a name to its operand.
    Declaration,
    /// Converts its operand implicitly.
    Conversion,
    /// Builds a value from its operands.
    Constructor,
    /// Applies this operator.
    Operator(String),
    /// Calls this function, which starts with `ir::` if it is one of Mesa's operations.
    Call(String),
    /// Chooses by `?:`.
    Choice,
    /// Selects by `[]`.
    Index,
    /// Selects by `.`.
    Swizzle,
    /// Counts by `.length()`.
    Length,
}

/// A step whose text, depth and operands are still to be worked out.
struct Record<'t> {
    step: Step,
    tokens: &'t [Token<'t>],
    operands: Vec<u32>,
}

/// The trees of the latest statements, up to [`MAX_STEPS`] in all.
#[derive(Default)]
pub(super) struct StepLog<'t> {
    trees: VecDeque<Vec<Record<'t>>>,
    /// The statement under way. Its last record is its root.
    current: Vec<Record<'t>>,
    is_overfull: bool,
    kept: usize,
    total: usize,
}

/// Where a step stands, what it does, and the numbers of its operands' steps.
pub(super) struct Site<'t> {
    pub(super) span: Span,
    pub(super) tokens: &'t [Token<'t>],
    pub(super) action: Action,
    pub(super) operands: Vec<u32>,
}

impl<'t> StepLog<'t> {
    /// Records a step that `machine` ran and that gave `term`, and gives its number.
    pub(super) fn record(
        &mut self,
        site: Site<'t>,
        machine: &Machine,
        term: Option<&Evaluated>,
    ) -> u32 {
        self.total += 1;
        self.is_overfull |= self.current.len() == MAX_STEPS;
        if self.is_overfull {
            self.current.clear();
        }
        let step = Step {
            depth: 0,
            span: site.span,
            text: String::new(),
            action: site.action,
            operations: machine.operations(),
            ty: term.and_then(|term| term.ty.clone()),
            value: term.and_then(|term| term.constant.clone()),
            in_glslang: term.and_then(Evaluated::wide).cloned(),
            loss: machine.loss(),
            undefined: machine.undefined(),
            is_undefined: term.is_some_and(|term| term.undefined.is_some()),
            is_skipped: false,
            has_failed: term.is_none(),
        };
        let operands = if self.is_overfull {
            Vec::new()
        } else {
            site.operands
        };
        self.current.push(Record {
            step,
            tokens: site.tokens,
            operands,
        });
        self.current.len() as u32 - 1
    }

    /// The number of the statement's last step so far.
    pub(super) fn latest(&self) -> Option<u32> {
        (self.current.len() as u32).checked_sub(1)
    }

    pub(super) fn skip(&mut self, number: u32) {
        if let Some(record) = self.current.get_mut(number as usize) {
            record.step.is_skipped = true;
        }
    }

    /// Forgets the steps so far of the statement under way.
    pub(super) fn discard(&mut self) {
        (self.total, self.is_overfull) = (self.total - self.current.len(), false);
        self.current.clear();
    }

    pub(super) fn end_statement(&mut self) {
        self.is_overfull = false;
        self.kept += self.current.len();
        self.trees.push_back(std::mem::take(&mut self.current));
        while self.kept > MAX_STEPS {
            self.kept -= self.trees.pop_front().map_or(self.kept, |tree| tree.len());
        }
    }

    /// The steps, each before its operands, and how many were left out.
    pub(super) fn finish(mut self) -> (Vec<Step>, usize) {
        self.end_statement();
        let mut steps = Vec::new();
        for tree in &self.trees {
            let mut pending =
                Vec::from_iter(tree.len().checked_sub(1).map(|root| (root, 0, false)));
            while let Some((number, depth, is_under_skipped)) = pending.pop() {
                let record = &tree[number];
                let is_skipped = is_under_skipped || record.step.is_skipped;
                pending.extend(
                    record
                        .operands
                        .iter()
                        .rev()
                        .map(|&it| (it as usize, depth + 1, is_skipped)),
                );
                steps.push(Step {
                    depth,
                    text: abridge(record.tokens),
                    loss: record.step.loss.or_else(|| literal_loss(record)),
                    is_skipped,
                    ..record.step.clone()
                });
            }
        }
        let omitted = self.total - steps.len();
        (steps, omitted)
    }
}

fn literal_loss(record: &Record<'_>) -> Option<Loss> {
    let is_number = |token: &&Token<'_>| {
        record.step.action == Action::Literal && token.kind == TokenKind::Number
    };
    let token = record.tokens.first().filter(is_number)?;
    literal::loss(token, record.step.value.as_ref()?.first().component(0))
}

fn abridge(tokens: &[Token<'_>]) -> String {
    let ends = &tokens[..tokens.len().min(MAX_STEP_CHARS + 1)];
    let head: Vec<_> = spell(ends).chars().take(MAX_STEP_CHARS + 1).collect();
    if head.len() <= MAX_STEP_CHARS {
        return head.into_iter().collect();
    }
    let half = MAX_STEP_CHARS / 2;
    let tail = spell(&tokens[tokens.len().saturating_sub(half)..]);
    let start = tail
        .char_indices()
        .nth_back(half - 2)
        .map_or(0, |(at, _)| at);
    format!("{}…{}", String::from_iter(&head[..half]), &tail[start..])
}
