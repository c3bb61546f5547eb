//! A whole text: directives, declarations, and the expression that ends it.

use spvlens_diagnostic::{Diagnostic, Severity, Span, closest};

use super::array::{self, DeclaredType};
use super::declaration::{self, Declaration, Declarator, Statement, Tokens};
use super::evaluator::{Evaluator, Operand, Root};
use super::parser::Extent;
use super::scope::Evaluated;
use super::steps::{Action, Site, StepLog};
use super::{Constants, Folded, call};
use crate::limits::{MAX_ARRAY_DIMENSIONS, MAX_EXPRESSION_BYTES};
use crate::machine::Machine;
use crate::other_languages::{foreign_type, translating};
use crate::type_name::type_names;
use crate::{Environment, Token, preprocess, type_named};

pub(super) fn run(text: &str, records_steps: bool) -> Folded {
    if text.len() > MAX_EXPRESSION_BYTES {
        let message = format!(
            "the text has {} bytes; the limit is {MAX_EXPRESSION_BYTES}",
            text.len()
        );
        let diagnostics = vec![Diagnostic::error("too-long", message, Span::default())];
        return Folded {
            diagnostics,
            ..Folded::default()
        };
    }
    let environment = Environment::default();
    let source = preprocess(text, &environment);
    let mut program = Program {
        evaluator: Evaluator::open(records_steps),
        constants: Constants::default(),
    };
    let findings = &mut program.evaluator.findings;
    source
        .diagnostics
        .into_iter()
        .for_each(|diagnostic| findings.add(diagnostic));
    // What a broken directive leaves would only give misleading errors.
    let end = text.trim_end().len();
    let root = match findings.has_errors() {
        true => None,
        false => program.statements(&source.tokens, Span::new(end, end)),
    };
    program.evaluator.conclude(root)
}

struct Program<'t> {
    evaluator: Evaluator<'t>,
    constants: Constants,
}

impl<'t> Program<'t> {
    /// Runs every statement, and gives the last result.
    fn statements(&mut self, tokens: Tokens<'t>, end: Span) -> Option<Root<'t>> {
        let statements = tokens
            .split(|token| token.is(";"))
            .filter(|it| !it.is_empty());
        let (mut statements, mut root) = (statements.peekable(), None);
        while let Some(tokens) = statements
            .next()
            .filter(|_| !self.evaluator.findings.is_finished())
        {
            if let Some(error) = declaration::refuse_body(tokens) {
                return self.fail(error);
            }
            match declaration::parse(tokens) {
                Ok(Statement::Declaration(declaration)) => root = self.declaration(&declaration),
                Ok(Statement::Expression) => {
                    root = self
                        .evaluator
                        .expression(tokens, &self.constants, None, end);
                    self.evaluator
                        .step_log
                        .iter_mut()
                        .for_each(StepLog::end_statement);
                    if let Some(next) = statements.peek().filter(|_| root.is_some()) {
                        let message =
                            "nothing can follow the expression; declarations come before it";
                        return self.fail(Diagnostic::error("syntax", message, next[0].span()));
                    }
                }
                Ok(Statement::Other) => {}
                Err(error) => root = self.fail(error),
            }
        }
        if root.is_none() && !self.evaluator.findings.has_errors() {
            return self.fail(Diagnostic::error(
                "syntax",
                "expected an expression, but the text ends",
                end,
            ));
        }
        root
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.evaluator.findings.accept(Err(error))
    }

    /// Declares each name, and gives what the last stands for.
    fn declaration(&mut self, declaration: &Declaration<'t>) -> Option<Root<'t>> {
        if let Some(at) = declaration.specialization {
            let message = "this is a specialization constant, and its default is used";
            self.evaluator
                .findings
                .add(Diagnostic::note("specialization-constant", message, at));
        }
        let ty = declaration.ty;
        if type_named(&ty.text).is_none() && foreign_type(&ty.text).is_some() {
            // With an initializer it is an error, which says the same.
            let has_value =
                |it: &Declarator<'_>| it.initializer.is_some() && !declaration.is_external;
            if !declaration.declarators.iter().any(has_value) {
                let warning = Diagnostic {
                    severity: Severity::Warning,
                    ..unknown_type(ty)
                };
                self.evaluator.findings.add(warning);
            }
        }
        let shared = self.sizes(&declaration.sizes, declaration.ty);
        let mut root = None;
        for declarator in &declaration.declarators {
            if self.evaluator.findings.is_finished() {
                break;
            }
            let name = &declarator.tokens[0];
            let sizes = self.sizes(&declarator.sizes, name).zip(shared.clone());
            root = sizes.and_then(|(own, shared)| {
                self.initial_value(declaration, declarator, [own, shared].concat())
            });
            let term = root.as_ref().map(|root| &root.operand.term);
            if let Some(step_log) = &mut self.evaluator.step_log {
                if declarator.initializer.is_some() {
                    let tokens = declarator.tokens;
                    let span = name.span().join(tokens[tokens.len() - 1].span());
                    let operands = Vec::from_iter(step_log.latest());
                    step_log.record(
                        Site {
                            span,
                            tokens,
                            action: Action::Declaration,
                            operands,
                        },
                        &Machine::default(),
                        term,
                    );
                }
                step_log.end_statement();
            }
            self.bind(name, term.cloned());
        }
        root
    }

    fn bind(&mut self, name: &Token<'_>, term: Option<Evaluated>) {
        let is_used = self
            .evaluator
            .unknowns
            .as_ref()
            .is_some_and(|names| names.contains(&*name.text));
        let fault = match self.constants.names.insert(name.text.to_string(), term) {
            Some(_) => "is already declared",
            None if is_used => "is used before it is declared",
            None => return,
        };
        let message = format!("{} {fault}", name.quoted());
        self.evaluator
            .findings
            .add(Diagnostic::error("bad-declaration", message, name.span()));
    }

    /// The array sizes that follow `token`.
    fn sizes(&mut self, sizes: &[Tokens<'t>], token: &Token<'_>) -> Option<Vec<Option<usize>>> {
        if sizes.len() > MAX_ARRAY_DIMENSIONS {
            return self.fail(array::too_many_dimensions(token.span()));
        }
        let mut size = |tokens: Tokens<'t>| {
            let root = self
                .evaluator
                .expression(tokens, &self.constants, None, token.span());
            self.evaluator
                .step_log
                .iter_mut()
                .for_each(StepLog::discard);
            let operand = root?.operand;
            let typed = operand
                .typed()
                .ok_or_else(|| array::unknown_size(operand.extent.text()));
            self.evaluator
                .findings
                .accept(typed.and_then(|typed| array::size(&typed)))
        };
        sizes
            .iter()
            .map(|&tokens| {
                if tokens.is_empty() {
                    Some(None)
                } else {
                    size(tokens).map(Some)
                }
            })
            .collect()
    }

    /// What a name stands for: its initializer, or else itself as an unknown variable.
    fn initial_value(
        &mut self,
        declaration: &Declaration<'t>,
        declarator: &Declarator<'t>,
        sizes: Vec<Option<usize>>,
    ) -> Option<Root<'t>> {
        let name = &declarator.tokens[0];
        if sizes.len() > MAX_ARRAY_DIMENSIONS {
            return self.fail(array::too_many_dimensions(name.span()));
        }
        let pattern =
            type_named(&declaration.ty.text).map(|element| DeclaredType { element, sizes });
        let Some((equals, tokens)) = declarator.initializer.filter(|_| !declaration.is_external)
        else {
            if declaration.is_const && !declaration.is_external {
                let message = format!("{} is `const`, so it needs `=` and a value", name.quoted());
                return self.fail(Diagnostic::error("bad-declaration", message, name.span()));
            }
            let extent = Extent::new(name.span(), Span::new(0, 1));
            let term = Evaluated::unknown(pattern.as_ref().and_then(DeclaredType::whole));
            let operand = Operand {
                term,
                extent,
                step: 0,
                has_failed: false,
            };
            return Some(Root {
                operand,
                tokens: &declarator.tokens[..1],
                edits: Vec::new(),
            });
        };
        let Some(pattern) = pattern else {
            return self.fail(unknown_type(declaration.ty));
        };
        let mut root =
            self.evaluator
                .expression(tokens, &self.constants, Some(&pattern), equals)?;
        let term = &mut root.operand.term;
        term.ty = term.ty.take().or_else(|| pattern.whole());
        if !declaration.is_const && term.constant.is_some() {
            let message = format!(
                "{} is not `const`, so GLSL would not fold it; its initial value is used here",
                name.quoted()
            );
            self.evaluator
                .findings
                .add(Diagnostic::note("not-const", message, name.span()));
        }
        // glslang folds through neither a variable nor a specialization constant.
        if !declaration.is_const || declaration.specialization.is_some() {
            term.glslang = None;
        }
        Some(root)
    }
}

fn unknown_type(name: &Token<'_>) -> Diagnostic {
    let message = format!("{} is not a scalar, vector or matrix type", name.quoted());
    let error = Diagnostic::error("unknown-type", message, name.span());
    if let Some(translated) = foreign_type(&name.text).and_then(|_| translating(&error, name)) {
        return translated;
    }
    let types = type_names();
    let meant = closest(&name.text, types.iter().map(String::as_str));
    call::suggesting(error, name, meant)
}
