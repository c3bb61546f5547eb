//! Scalar, vector and matrix constructors (GLSL 4.60, sections 5.4.1 and 5.4.2).

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Scalar, Type, Value};

use super::evaluator::Operand;
use crate::machine::Machine;

pub(super) fn construct(
    machine: &Machine,
    ty: Type,
    arguments: &[Operand],
    at: Span,
) -> Result<Value, Diagnostic> {
    let convert = |scalar: Scalar| machine.convert(scalar.into(), ty.scalar()).component(0);
    if let [only] = arguments {
        let only = only.value()?;
        if only.ty().is_scalar() && !ty.is_matrix() {
            return Ok(Value::from_fn(ty, |_| convert(only.component(0))));
        }
        if ty.is_matrix() && !only.ty().is_vector() {
            return Ok(Value::from_fn(ty, |index| {
                convert(matrix_element(&only, index / ty.rows(), index % ty.rows()))
            }));
        }
    }
    let components = flatten(ty, arguments, at)?;
    Ok(Value::from_fn(ty, |index| convert(components[index])))
}

/// An element of a matrix made from one argument: a scalar fills the diagonal, and a matrix is
/// laid over the identity.
fn matrix_element(source: &Value, column: usize, row: usize) -> Scalar {
    match source.as_scalar() {
        Some(diagonal) if column == row => diagonal,
        None if column < source.ty().columns() && row < source.ty().rows() => {
            source.at(column, row)
        }
        _ => (column == row).into(),
    }
}

/// The components of the arguments, of which there must be enough, and none left wholly unused.
fn flatten(ty: Type, arguments: &[Operand], at: Span) -> Result<Vec<Scalar>, Diagnostic> {
    let error = |message, at| Err(Diagnostic::error("bad-constructor", message, at));
    let needed = ty.component_count();
    let mut components = Vec::new();
    for argument in arguments {
        let value = argument.value()?;
        if components.len() >= needed {
            return error(
                format!("`{ty}` is already complete before this argument"),
                argument.span,
            );
        }
        if ty.is_matrix() && value.ty().is_matrix() {
            return error(
                format!("a matrix must be the only argument of `{ty}`"),
                argument.span,
            );
        }
        components.extend(value.components());
    }
    match components.len() {
        0 => error(format!("`{ty}` needs an argument"), at),
        found if found < needed => error(
            format!("`{ty}` needs {needed} components, found {found}"),
            at,
        ),
        _ => Ok(components),
    }
}
