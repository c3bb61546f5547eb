//! The walk over a parsed expression, which checks types and folds in one pass.

use std::collections::BTreeSet;
use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::ScalarType;

use super::array::DeclaredType;
use super::check::{self, Typed};
use super::findings::Findings;
use super::parser::{self, Context, Extent, Node, NodeKind};
use super::plan::{Checked, Plan};
use super::scope::Evaluated;
use super::steps::{Action, Site, StepLog};
use super::symbolic::{self, Edit};
use super::{Constants, Folded, Reduced, advice, call, undefined};
use crate::limits::{MAX_ARRAY_COMPONENTS, MAX_DIAGNOSTICS};
use crate::machine::Machine;
use crate::{Glslang, Token, glslang, literal, number, type_named};

/// A subexpression that has been folded.
pub(super) struct Operand {
    pub(super) term: Evaluated,
    /// With its parentheses.
    pub(super) extent: Extent,
    /// Its number in the log of steps.
    pub(super) step: u32,
    /// Whether it has an error. The node above it is then not folded.
    pub(super) has_failed: bool,
}

impl Operand {
    pub(super) fn typed(&self) -> Option<Typed<'_>> {
        Some(Typed {
            ty: self.term.ty.as_ref()?,
            constant: self.term.constant.as_ref(),
            span: self.extent.text(),
        })
    }

    /// An error if it is known to be an array.
    pub(super) fn plain(&self) -> Result<(), Diagnostic> {
        self.typed().map_or(Ok(()), |typed| typed.plain().map(drop))
    }
}

/// A whole expression without errors.
pub(super) struct Root<'t> {
    pub(super) operand: Operand,
    pub(super) tokens: &'t [Token<'t>],
    /// What makes the result of `tokens`, if that is not constant.
    pub(super) edits: Vec<Edit>,
}

/// Folds the expressions of one text.
#[derive(Default)]
pub(super) struct Evaluator<'t> {
    pub(super) findings: Findings,
    pub(super) step_log: Option<StepLog<'t>>,
    /// The unknown variables and functions so far, where those are allowed.
    pub(super) unknowns: Option<BTreeSet<&'t str>>,
    array_work: usize,
    /// The expression under way, and the edits that its constant parts make to it.
    tokens: &'t [Token<'t>],
    edits: Vec<Edit>,
}

impl<'t> Evaluator<'t> {
    /// One for which an unknown name is an error.
    pub(super) fn closed() -> Self {
        Self::default()
    }

    /// One that takes unknown names for variables.
    pub(super) fn open(records_steps: bool) -> Self {
        Self {
            unknowns: Some(BTreeSet::new()),
            step_log: records_steps.then(StepLog::default),
            ..Self::default()
        }
    }

    /// Folds `tokens`, as the initializer of a `declared` type if one is given. A node with an
    /// error has no result, and the nodes above it stay silent, so that one mistake gives one error
    /// and does not hide the next.
    pub(super) fn expression(
        &mut self,
        tokens: &'t [Token<'t>],
        constants: &Constants,
        declared: Option<&DeclaredType>,
        place: Span,
    ) -> Option<Root<'t>> {
        let context = declared.map_or(Context::Alone, |_| Context::Initializer);
        // A syntax error hides all others, so a first pass looks for one. Neither pass keeps the nodes.
        self.findings
            .accept(parser::parse(tokens, context, place, &mut drop))?;
        (self.tokens, self.edits) = (tokens, Vec::new());
        let (mut stack, mut is_cut_short) = (Vec::new(), false);
        let mut visit = |node: Node<'t>| {
            is_cut_short |= self.findings.is_finished();
            if !is_cut_short {
                self.fold_node(&node, &mut stack, constants, declared);
            }
        };
        parser::parse(tokens, context, place, &mut visit).ok()?;
        if is_cut_short {
            self.step_log.iter_mut().for_each(StepLog::discard);
            return None;
        }
        let mut operand = stack.pop().filter(|root| !root.has_failed)?;
        if let Some((declared, typed)) = declared.zip(operand.typed()) {
            let ty = self.findings.accept(declared.admit(&typed))?;
            self.convert(&mut operand, ty.element().scalar());
        }
        Some(Root {
            operand,
            tokens,
            edits: std::mem::take(&mut self.edits),
        })
    }

    /// Replaces the operands of `node`, which are on top of `stack`, with its result.
    fn fold_node(
        &mut self,
        node: &Node<'t>,
        stack: &mut Vec<Operand>,
        constants: &Constants,
        declared: Option<&DeclaredType>,
    ) {
        let (base, machine) = (stack.len() - node.operands, Machine::default());
        let operands = &mut stack[base..];
        let mut term = None;
        if !operands.iter().any(|operand| operand.has_failed) {
            let folded = self.node(node, operands, constants, declared, &machine);
            term = self.findings.accept(folded).flatten();
        }
        let step = self.record(
            node.extent,
            || action(node),
            operands,
            &machine,
            term.as_ref(),
        );
        stack.truncate(base);
        stack.push(Operand {
            has_failed: term.is_none(),
            term: term.unwrap_or_default(),
            extent: node.outer,
            step,
        });
    }

    /// What the constructor that `ty` names makes of `root`.
    pub(super) fn construct(
        &mut self,
        ty: &'t Token<'t>,
        root: Root<'t>,
        constants: &Constants,
    ) -> Option<Root<'t>> {
        let extent = root.operand.extent;
        let node = Node {
            kind: NodeKind::Call,
            token: ty,
            operands: 1,
            extent,
            outer: extent,
        };
        let mut stack = vec![root.operand];
        self.fold_node(&node, &mut stack, constants, None);
        let operand = stack.pop().filter(|it| !it.has_failed)?;
        Some(Root { operand, ..root })
    }

    /// The answer for the whole text, whose last expression is `root`.
    pub(super) fn conclude(mut self, root: Option<Root<'t>>) -> Folded {
        let mut folded = Folded::default();
        if let Some(Root {
            operand,
            tokens,
            edits,
        }) = root.filter(|_| !self.findings.has_errors())
        {
            let term = operand.term;
            let reduced = match &term.constant {
                Some(exact) => {
                    let differing =
                        term.glslang
                            .as_ref()
                            .and_then(|opinion| match opinion.given() {
                                Ok(wide) => glslang::difference(wide, exact)
                                    .map(Reduced::Constant)
                                    .map(Glslang::Gives),
                                Err(reason) => Some(reason),
                            });
                    Ok((Reduced::Constant(exact.clone()), differing))
                }
                None => symbolic::reduce(tokens, edits, term.ty.as_ref(), operand.extent.text()),
            };
            if let Some((result, glslang)) = self.findings.accept(reduced) {
                folded.glslang_bug = glslang.as_ref().and(term.glslang_bug);
                (folded.result, folded.glslang) = (Some(result), glslang);
                (folded.undefined, folded.undefined_at) =
                    term.undefined.as_deref().copied().unzip();
            }
        }
        (folded.steps, folded.omitted_steps) =
            self.step_log.map(StepLog::finish).unwrap_or_default();
        Folded {
            diagnostics: self.findings.into_list(),
            ..folded
        }
    }

    fn record(
        &mut self,
        extent: Extent,
        action: impl FnOnce() -> Action,
        operands: &[Operand],
        machine: &Machine,
        term: Option<&Evaluated>,
    ) -> u32 {
        let (span, tokens) = (extent.text(), &self.tokens[extent.tokens().range()]);
        self.step_log.as_mut().map_or(0, |step_log| {
            step_log.record(
                Site {
                    span,
                    tokens,
                    action: action(),
                    operands: operands.iter().map(|it| it.step).collect(),
                },
                machine,
                term,
            )
        })
    }

    /// The node's term; none if it uses a name whose declaration has an error.
    fn node(
        &mut self,
        node: &Node<'t>,
        operands: &mut [Operand],
        constants: &Constants,
        declared: Option<&DeclaredType>,
        machine: &Machine,
    ) -> Result<Option<Evaluated>, Diagnostic> {
        let mut term = match node.kind {
            NodeKind::Name => return self.name(node.token, constants),
            NodeKind::Call
                if self.unknowns.is_some() && constants.names.contains_key(&*node.token.text) =>
            {
                let message = format!(
                    "{} is declared as a variable, so it cannot be called",
                    node.token.quoted()
                );
                return Err(Diagnostic::error("wrong-type", message, node.token.span()));
            }
            NodeKind::Number => {
                let exact = number(node.token)?;
                let (wide, glslang_bug) = literal::in_glslang(node.token, exact);
                Evaluated {
                    glslang_bug,
                    ..Evaluated::known(exact.into(), wide.into())
                }
            }
            _ => match self.check(node, operands, declared)? {
                Some(checked) => self.apply(&checked, operands, machine, node.extent.text())?,
                None => Evaluated::unknown(
                    type_named(&node.token.text)
                        .filter(|_| node.kind == NodeKind::Call)
                        .map(Into::into),
                ),
            },
        };
        let skipped = skipped(node, operands);
        if term.constant.is_none() {
            term = self.fold_with_unknowns(node, operands, skipped, term);
        }
        if let Some((step_log, skipped)) = self
            .step_log
            .as_mut()
            .zip(skipped)
            .filter(|_| node.kind != NodeKind::Length)
        {
            step_log.skip(operands[skipped].step);
        }
        let evaluated = operands
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != skipped);
        let mut evaluated = evaluated.map(|(_, operand)| &operand.term);
        term.glslang_bug = evaluated
            .clone()
            .find_map(|it| it.glslang_bug)
            .or(term.glslang_bug);
        let inherited = evaluated.find_map(|it| it.undefined.clone());
        term.undefined =
            inherited.or_else(|| Some(Arc::new((machine.undefined()?, node.extent.text()))));
        let rows = term.ty.as_ref().map_or(0, |ty| ty.element().rows());
        term.undefined
            .take_if(|_| rows > 0 && term.defined_components.count_ones() as usize == rows);
        if let Some(advice) = advice::about(node, operands, &term) {
            self.findings.add(advice);
        }
        Ok(Some(term))
    }

    fn name(
        &mut self,
        token: &'t Token<'t>,
        constants: &Constants,
    ) -> Result<Option<Evaluated>, Diagnostic> {
        if let Ok(truth) = token.text.parse::<bool>() {
            return Ok(Some(Evaluated::agreed(truth.into())));
        }
        if let Some(term) = constants.names.get(&*token.text) {
            return Ok(term.clone());
        }
        if self.unknowns.is_none() {
            return Err(call::unknown_constant(token, constants));
        }
        self.note_unknown_name(token, || advice::about_variable(token, constants));
        Ok(Some(Evaluated::default()))
    }

    /// Notes an unknown name. Only the first few get `advice`, which has to search all others.
    fn note_unknown_name(
        &mut self,
        name: &'t Token<'t>,
        advice: impl FnOnce() -> Option<Diagnostic>,
    ) {
        if let Some(unknowns) = &mut self.unknowns
            && unknowns.insert(&name.text)
            && unknowns.len() <= MAX_DIAGNOSTICS
            && let Some(advice) = advice()
        {
            self.findings.add(advice);
        }
    }

    /// The node's plan; none if it cannot have one for want of a type or of run-time state.
    fn check(
        &mut self,
        node: &Node<'t>,
        operands: &[Operand],
        declared: Option<&DeclaredType>,
    ) -> Result<Option<Checked>, Diagnostic> {
        let (name, at) = (node.token, node.extent.text());
        let has_unknown = operands
            .iter()
            .any(|operand| operand.term.constant.is_none());
        match node.kind {
            NodeKind::IrCall => {
                let operation = call::operation_named(name)?;
                if let Some(state) = operation.needs() {
                    let message =
                        format!("`{}` cannot be folded: it needs {state}", operation.path());
                    if !has_unknown {
                        return Err(Diagnostic::error("not-constant", message, at));
                    }
                    self.findings
                        .add(Diagnostic::note("not-constant", message, at));
                    return Ok(None);
                }
            }
            NodeKind::Call
                if has_unknown && type_named(&name.text).is_none() && !call::is_function(name) =>
            {
                self.note_unknown_name(name, || advice::about_function(name));
                return Ok(None);
            }
            _ => {}
        }
        match operands
            .iter()
            .map(Operand::typed)
            .collect::<Option<Vec<_>>>()
        {
            Some(typed) => check::node(node, &typed, declared).map(Some),
            None => check::untyped(node, operands).map(|()| None),
        }
    }

    fn apply(
        &mut self,
        checked: &Checked,
        operands: &mut [Operand],
        machine: &Machine,
        at: Span,
    ) -> Result<Evaluated, Diagnostic> {
        if let Plan::Length(length) = checked.plan {
            return Ok(Evaluated::agreed((length as i32).into()));
        }
        let first = operands.len() - checked.conversions.len();
        for (operand, &to) in operands[first..].iter_mut().zip(&checked.conversions) {
            self.convert(operand, to);
        }
        let terms = Vec::from_iter(operands.iter().map(|operand| &operand.term));
        if terms.iter().any(|term| term.constant.is_none()) {
            machine.note(undefined::for_any_value(checked, &terms));
            return Ok(Evaluated::unknown(Some(checked.result.clone())));
        }
        let constants = Vec::from_iter(terms.iter().filter_map(|term| term.constant.as_ref()));
        self.array_work = self
            .array_work
            .saturating_add(checked.array_work(&constants));
        if self.array_work > MAX_ARRAY_COMPONENTS {
            self.findings.stop();
            let message = format!(
                "the limit for copying and comparing arrays is {MAX_ARRAY_COMPONENTS} components in all"
            );
            return Err(Diagnostic::error("too-long", message, at));
        }
        let unsupported =
            || Diagnostic::error("unsupported", "spvlens cannot fold this overload", at);
        let other = Machine::glslang();
        let constant = checked.run(machine, &constants).ok_or_else(unsupported)?;
        let is_touched =
            machine.undefined().is_some() || terms.iter().any(|it| it.undefined.is_some());
        Ok(Evaluated {
            ty: Some(checked.result.clone()),
            constant: Some(constant),
            defined_components: if is_touched {
                undefined::defined_components(checked, &terms)
            } else {
                0
            },
            glslang: checked.run_as_glslang(&other, &terms),
            glslang_bug: other.bug(),
            undefined: None,
        })
    }

    /// An implicit conversion, which is a step of its own and is never undefined.
    fn convert(&mut self, operand: &mut Operand, to: ScalarType) {
        let term = &mut operand.term;
        let Some(from) = term.ty.as_ref().filter(|ty| ty.element().scalar() != to) else {
            return;
        };
        let (checked, machine) = (
            Checked::new(Plan::Convert, from.with_scalar(to)),
            Machine::default(),
        );
        term.glslang = checked.run_as_glslang(&Machine::glslang(), &[term]);
        term.constant = term
            .constant
            .as_ref()
            .and_then(|constant| checked.run(&machine, &[constant]));
        term.ty = Some(checked.result);
        operand.step = self.record(
            operand.extent,
            || Action::Conversion,
            std::slice::from_ref(operand),
            &machine,
            Some(&operand.term),
        );
    }

    /// What can be made of a node that has an unknown operand, whose term so far is `term`.
    fn fold_with_unknowns(
        &mut self,
        node: &Node<'t>,
        operands: &mut [Operand],
        skipped: Option<usize>,
        term: Evaluated,
    ) -> Evaluated {
        // Where glslang takes the other way, both ways must stay for its result to be shown.
        let is_disputed = operands.first().is_some_and(|first| {
            let both = first.term.wide().zip(first.term.constant.as_ref());
            both.is_some_and(|(wide, exact)| glslang::difference(wide, exact).is_some())
        });
        match (node.kind, skipped.filter(|_| !is_disputed), &term.ty) {
            // `false && x` and `true || x`
            (NodeKind::Binary, Some(_), _) => {
                return Evaluated {
                    glslang: None,
                    ..operands[0].term.clone()
                };
            }
            // The choice that is dropped may be what gives the other its type, so both must have one.
            (NodeKind::Conditional, Some(skipped), Some(ty)) => {
                let chosen = &mut operands[3 - skipped];
                if chosen.term.constant.is_some() {
                    self.convert(chosen, ty.element().scalar());
                    return Evaluated {
                        glslang: None,
                        ..chosen.term.clone()
                    };
                }
                if chosen.term.ty == term.ty {
                    let (whole, kept) = (node.extent.tokens(), chosen.extent.tokens());
                    let dropped = [
                        Span::new(whole.start, kept.start),
                        Span::new(kept.end, whole.end),
                    ];
                    let dropped = dropped
                        .into_iter()
                        .filter(|tokens| tokens.start < tokens.end);
                    self.edits.extend(dropped.map(|tokens| Edit {
                        tokens,
                        with: None,
                        glslang: None,
                    }));
                    return term;
                }
            }
            _ => {}
        }
        let constants = operands
            .iter()
            .filter(|operand| operand.term.constant.is_some());
        self.edits.extend(constants.map(|it| Edit {
            tokens: it.extent.tokens(),
            with: it.term.constant.clone(),
            glslang: it.term.glslang.clone(),
        }));
        term
    }
}

/// The operand that GLSL does not evaluate.
fn skipped(node: &Node<'_>, operands: &[Operand]) -> Option<usize> {
    match (node.kind, &*node.token.text, operands.first()?.term.truth()) {
        (NodeKind::Conditional, _, Some(truth)) => Some(if truth { 2 } else { 1 }),
        (NodeKind::Binary, "&&", Some(false)) | (NodeKind::Binary, "||", Some(true)) => Some(1),
        (NodeKind::Length, ..) => Some(0),
        _ => None,
    }
}

fn action(node: &Node<'_>) -> Action {
    let text = &*node.token.text;
    match node.kind {
        NodeKind::Name if text.parse::<bool>().is_err() => Action::Name,
        NodeKind::Name | NodeKind::Number => Action::Literal,
        NodeKind::Unary | NodeKind::Binary => Action::Operator(text.to_owned()),
        NodeKind::Conditional => Action::Choice,
        NodeKind::Call if type_named(text).is_none() => Action::Call(text.to_owned()),
        NodeKind::Call | NodeKind::Array(_) | NodeKind::List(_) => Action::Constructor,
        NodeKind::IrCall => Action::Call(format!("ir::{text}")),
        NodeKind::Index => Action::Index,
        NodeKind::Swizzle => Action::Swizzle,
        NodeKind::Length => Action::Length,
    }
}
