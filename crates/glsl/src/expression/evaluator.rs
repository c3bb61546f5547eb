//! The walk over a parsed expression, which checks types and folds in one pass.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Scalar, ScalarType, Undefined, Value};

use super::parser::{Node, NodeKind};
use super::{Constants, Folded, access, array, call};
use crate::builtin::{self, BINARY_OPERATORS, UNARY_OPERATORS};
use crate::limits::MAX_DIAGNOSTICS;
use crate::machine::Machine;
use crate::overload::is_assignable;
use crate::{Token, number};

/// What a subexpression folds to.
#[derive(Clone)]
pub(super) enum Constant {
    Value(Value),
    /// One or more elements of one type.
    Array(Vec<Value>),
}

impl Constant {
    pub(super) fn type_name(&self) -> String {
        match self {
            Self::Value(value) => value.ty().to_string(),
            Self::Array(elements) => format!("{}[{}]", elements[0].ty(), elements.len()),
        }
    }
}

/// A folded subexpression.
pub(super) struct Operand {
    pub(super) constant: Constant,
    pub(super) span: Span,
    undefined: Option<(Undefined, Span)>,
}

impl Operand {
    /// The value, in a place that takes no array.
    pub(super) fn value(&self) -> Result<Value, Diagnostic> {
        match self.constant {
            Constant::Value(value) => Ok(value),
            Constant::Array(_) => Err(self.is_not("a scalar, vector or matrix")),
        }
    }

    /// The scalar, in a place that takes `what`: a scalar whose type passes `test`.
    pub(super) fn scalar(
        &self,
        what: &str,
        test: fn(ScalarType) -> bool,
    ) -> Result<Scalar, Diagnostic> {
        let scalar = self.value().ok().and_then(|value| value.as_scalar());
        scalar
            .filter(|scalar| test(scalar.ty()))
            .ok_or_else(|| self.is_not(what))
    }

    pub(super) fn is_not(&self, what: &str) -> Diagnostic {
        let message = format!("expected {what}, found `{}`", self.constant.type_name());
        Diagnostic::error("wrong-type", message, self.span)
    }
}

pub(super) fn values(operands: &[Operand]) -> Result<Vec<Value>, Diagnostic> {
    operands.iter().map(Operand::value).collect()
}

/// Folds a whole tree. A node with an error has no result, and the nodes above it stay silent,
/// so that one mistake gives one error and does not hide the next.
pub(super) fn run(nodes: &[Node<'_>], constants: &Constants) -> Folded {
    let mut stack: Vec<Option<Operand>> = Vec::new();
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for node in nodes {
        let operands: Option<Vec<_>> = stack.drain(stack.len() - node.operands..).collect();
        let result = operands.map(|operands| fold_node(node, operands, constants));
        if let Some(Ok(operand)) = &result
            && warnings.len() < MAX_DIAGNOSTICS
        {
            warnings.extend(infinite_literal(node, operand));
        }
        stack.push(result.and_then(|result| result.map_err(|error| errors.push(error)).ok()));
        if errors.len() == MAX_DIAGNOSTICS {
            break;
        }
    }
    let mut folded = Folded::default();
    if let Some(Some(root)) = stack.pop().filter(|_| errors.is_empty()) {
        if let Constant::Value(value) = root.constant {
            folded.value = Some(value);
            (folded.undefined, folded.undefined_at) = root.undefined.unzip();
        } else {
            let message = "an array as the result is not supported; choose an element with `[0]`";
            errors.push(Diagnostic::error("unsupported", message, root.span));
        }
    }
    errors.append(&mut warnings);
    Folded {
        diagnostics: errors,
        ..folded
    }
}

fn infinite_literal(node: &Node<'_>, operand: &Operand) -> Option<Diagnostic> {
    if node.kind != NodeKind::Number {
        return None;
    }
    let scalar = operand.value().ok()?.component(0);
    scalar.to_real().is_infinite().then(|| {
        let message = format!(
            "{} is too large for `{}` and becomes infinity",
            node.token.quoted(),
            scalar.ty()
        );
        Diagnostic::warning("infinite-literal", message, node.span)
    })
}

fn fold_node(
    node: &Node<'_>,
    mut operands: Vec<Operand>,
    constants: &Constants,
) -> Result<Operand, Diagnostic> {
    let machine = Machine::default();
    let (token, span) = (node.token, node.span);
    let inherited = inherited_undefined(node, &operands);
    let operator = |table| builtin::call(&machine, table, &token.text, &values(&operands)?, span);
    let has_array = operands
        .iter()
        .any(|operand| matches!(operand.constant, Constant::Array(_)));
    let constant = match node.kind {
        NodeKind::Conditional => conditional(&machine, &mut operands, span)?,
        NodeKind::Array { element, sized } => {
            Constant::Array(array::construct(&machine, element, sized, &operands, span)?)
        }
        NodeKind::Binary if has_array && (token.is("==") || token.is("!=")) => {
            let equal = array::equal(&machine, &operands[0], &operands[1])?;
            Constant::Value((equal == token.is("==")).into())
        }
        NodeKind::Number => Constant::Value(number(token)?.into()),
        NodeKind::Name => Constant::Value(name(token, constants)?),
        NodeKind::Unary => Constant::Value(operator(UNARY_OPERATORS)?),
        NodeKind::Binary => Constant::Value(operator(BINARY_OPERATORS)?),
        NodeKind::Call => Constant::Value(call::function(&machine, token, &operands, span)?),
        NodeKind::IrCall => Constant::Value(call::operation(&machine, token, &operands, span)?),
        NodeKind::Index => Constant::Value(access::index(&operands[0], &operands[1])?),
        NodeKind::Swizzle => Constant::Value(access::swizzle(&operands[0], token)?),
        NodeKind::Length => Constant::Value(access::length(&operands[0])?),
    };
    let undefined = inherited.or(machine.undefined().map(|reason| (reason, span)));
    Ok(Operand {
        constant,
        span,
        undefined,
    })
}

/// The first undefined operand among those that GLSL evaluates: `?:`, `&&` and `||` skip one.
fn inherited_undefined(node: &Node<'_>, operands: &[Operand]) -> Option<(Undefined, Span)> {
    let first_is_true = || {
        operands[0]
            .value()
            .is_ok_and(|value| value.component(0).to_bool())
    };
    let skipped = match (node.kind, &*node.token.text) {
        (NodeKind::Conditional, _) => Some(if first_is_true() { 2 } else { 1 }),
        (NodeKind::Binary, "&&") if !first_is_true() => Some(1),
        (NodeKind::Binary, "||") if first_is_true() => Some(1),
        (NodeKind::Length, _) => Some(0),
        _ => None,
    };
    let mut evaluated = operands
        .iter()
        .enumerate()
        .filter(|&(index, _)| Some(index) != skipped);
    evaluated.find_map(|(_, operand)| operand.undefined)
}

fn name(token: &Token<'_>, constants: &Constants) -> Result<Value, Diagnostic> {
    match &*token.text {
        "true" => Ok(true.into()),
        "false" => Ok(false.into()),
        name => constants
            .get(name)
            .ok_or_else(|| call::unknown_constant(token, constants)),
    }
}

fn conditional(
    machine: &Machine,
    operands: &mut Vec<Operand>,
    span: Span,
) -> Result<Constant, Diagnostic> {
    let condition = operands[0].scalar("a `bool` before `?`", |ty| ty == ScalarType::Bool)?;
    let chosen = if condition.to_bool() { 1 } else { 2 };
    let (yes, no) = (&operands[1].constant, &operands[2].constant);
    let common = match (yes, no) {
        (Constant::Value(yes), Constant::Value(no)) if is_assignable(yes.ty(), no.ty()) => no.ty(),
        (Constant::Value(yes), Constant::Value(no)) if is_assignable(no.ty(), yes.ty()) => yes.ty(),
        _ if yes.type_name() == no.type_name() => return Ok(operands.swap_remove(chosen).constant),
        _ => {
            let (yes, no) = (yes.type_name(), no.type_name());
            let message = format!(
                "the choices of `?:` are `{yes}` and `{no}`, and neither converts to the other"
            );
            return Err(Diagnostic::error("wrong-type", message, span));
        }
    };
    Ok(Constant::Value(
        machine.convert(operands[chosen].value()?, common.scalar()),
    ))
}
