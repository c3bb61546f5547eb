//! From a node and its operands' types to a plan, or to a type error.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{ScalarType, Type};

use super::array::DeclaredType;
use super::evaluator::Operand;
use super::parser::{Node, NodeKind};
use super::plan::{Checked, Plan};
use super::{access, array, call};
use crate::builtin::{BINARY_OPERATORS, UNARY_OPERATORS};
use crate::overload::is_assignable;
use crate::{Constant, DataType, type_named};

/// An operand whose type is known.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub(super) ty: &'a DataType,
    pub(super) constant: Option<&'a Constant>,
    pub(super) span: Span,
}

impl Typed<'_> {
    /// The type, in a place that takes no array.
    pub(super) fn plain(&self) -> Result<Type, Diagnostic> {
        self.ty
            .plain()
            .ok_or_else(|| self.is_not("a scalar, vector or matrix"))
    }

    /// The number if it is constant, in a place that takes `what`: a scalar integer.
    pub(super) fn integer(&self, what: &str) -> Result<Option<i128>, Diagnostic> {
        match self.ty.plain() {
            Some(ty) if ty.is_scalar() && ty.scalar().is_integer() => {
                Ok(self.constant.map(|it| it.first().component(0).to_integer()))
            }
            _ => Err(self.is_not(what)),
        }
    }

    pub(super) fn is_not(&self, what: &str) -> Diagnostic {
        let message = format!("expected {what}, found `{}`", self.ty);
        Diagnostic::error("wrong-type", message, self.span)
    }
}

pub(super) fn plain_types(operands: &[Typed<'_>]) -> Result<Vec<Type>, Diagnostic> {
    operands.iter().map(Typed::plain).collect()
}

/// Checks a node that is neither a literal nor a name. `declared` is the type that a list is for.
pub(super) fn node(
    node: &Node<'_>,
    operands: &[Typed<'_>],
    declared: Option<&DeclaredType>,
) -> Result<Checked, Diagnostic> {
    let (token, at) = (node.token, node.extent.text());
    let has_array = operands.iter().any(|operand| operand.ty.plain().is_none());
    match node.kind {
        NodeKind::Conditional => conditional(operands, at),
        NodeKind::Array(brackets) => array::constructor(brackets, operands, at),
        NodeKind::List(depth) => array::list(declared, depth, operands, at),
        NodeKind::Binary if has_array && (token.is("==") || token.is("!=")) => {
            array::comparison(token.is("=="), operands)
        }
        NodeKind::Unary => call::builtin(UNARY_OPERATORS, token, operands, at),
        NodeKind::Binary => call::builtin(BINARY_OPERATORS, token, operands, at),
        NodeKind::IrCall => call::operation(token, operands, at),
        NodeKind::Index => access::index(&operands[0], &operands[1]),
        NodeKind::Swizzle => access::swizzle(&operands[0], token),
        NodeKind::Length => access::length(&operands[0]),
        NodeKind::Call | NodeKind::Number | NodeKind::Name => call::function(token, operands, at),
    }
}

fn conditional(operands: &[Typed<'_>], at: Span) -> Result<Checked, Diagnostic> {
    is_condition(&operands[0], "?")?;
    let (yes, no) = (operands[1].ty, operands[2].ty);
    let common = match (yes.plain(), no.plain()) {
        _ if yes == no => yes,
        (Some(from), Some(to)) if is_assignable(from, to) => no,
        (Some(to), Some(from)) if is_assignable(from, to) => yes,
        _ => {
            let message = format!(
                "the choices of `?:` are `{yes}` and `{no}`, and neither converts to the other"
            );
            return Err(Diagnostic::error("wrong-type", message, at));
        }
    };
    let scalar = common.element().scalar();
    Ok(Checked::new(Plan::Choose, common.clone()).converting([ScalarType::Bool, scalar, scalar]))
}

/// Checks what can be of a node that has an operand of unknown type.
pub(super) fn untyped(node: &Node<'_>, operands: &[Operand]) -> Result<(), Diagnostic> {
    let (name, at) = (node.token, node.extent.text());
    match (node.kind, operands[0].typed(), &*name.text) {
        (NodeKind::Call, ..) => match type_named(&name.text)
            .and_then(|ty| operands.get(ty.component_count()))
        {
            Some(extra) => {
                let message = format!("{} is already complete before this argument", name.quoted());
                Err(Diagnostic::error(
                    "bad-constructor",
                    message,
                    extra.extent.text(),
                ))
            }
            None => call::check_count(name, operands.len(), at),
        },
        (NodeKind::IrCall, ..) => {
            let operation = call::operation_named(name)?;
            let mut arities =
                Vec::from_iter(operation.signatures().iter().map(|it| it.operands.len()));
            arities.dedup();
            call::check_arity(&operation.path(), &arities, operands.len(), at)
        }
        (NodeKind::Conditional, Some(condition), _)
        | (NodeKind::Binary, Some(condition), "&&" | "||") => is_condition(&condition, &name.text),
        (NodeKind::Index, Some(base), _) => access::length(&base).map(drop),
        _ => Ok(()),
    }
}

fn is_condition(operand: &Typed<'_>, operator: &str) -> Result<(), Diagnostic> {
    match operand.ty.plain() == Some(ScalarType::Bool.into()) {
        true => Ok(()),
        false => Err(operand.is_not(&format!("a `bool` before `{operator}`"))),
    }
}
