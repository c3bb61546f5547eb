//! Scalar, vector and matrix constructors (GLSL 4.60, sections 5.4.1 and 5.4.2).

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Scalar, Type, Value};

use super::check::Typed;
use super::plan::{Checked, Plan};
use crate::machine::Machine;

/// The arguments must have enough components, and none may be left wholly unused.
pub(super) fn check(ty: Type, arguments: &[Typed<'_>], at: Span) -> Result<Checked, Diagnostic> {
    let error = |message, at| Err(Diagnostic::error("bad-constructor", message, at));
    let (needed, mut found) = (ty.component_count(), 0);
    for argument in arguments {
        let given = argument.plain()?;
        if found >= needed {
            return error(
                format!("`{ty}` is already complete before this argument"),
                argument.span,
            );
        }
        let is_matrix_of_matrix = ty.is_matrix() && given.is_matrix();
        found += match arguments.len() {
            1 if given.is_scalar() || is_matrix_of_matrix => needed,
            _ if is_matrix_of_matrix => {
                return error(
                    format!("a matrix must be the only argument of `{ty}`"),
                    argument.span,
                );
            }
            _ => given.component_count(),
        };
    }
    match found {
        0 => error(format!("`{ty}` needs an argument"), at),
        _ if found < needed => error(
            format!("`{ty}` needs {needed} components, found {found}"),
            at,
        ),
        _ => Ok(Checked::new(Plan::Construct, ty)),
    }
}

pub(super) fn construct(machine: &Machine, ty: Type, arguments: &[Value]) -> Value {
    let components: Vec<_> = arguments.iter().flat_map(Value::components).collect();
    Value::from_fn(ty, |index| {
        let source = match arguments {
            [only] if ty.is_matrix() && !only.ty().is_vector() => {
                matrix_element(only, index / ty.rows(), index % ty.rows())
            }
            _ => components[index % components.len()],
        };
        machine.convert(source.into(), ty.scalar()).component(0)
    })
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
