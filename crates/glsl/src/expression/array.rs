//! Arrays of one dimension (GLSL 4.60, sections 5.4.4 and 5.7).

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Operation, ScalarType, Type, Value};

use super::evaluator::{Constant, Operand};
use crate::machine::Machine;
use crate::overload::is_assignable;

/// The elements of `element[size](…)`. If it is `sized`, the size is the first operand.
pub(super) fn construct(
    machine: &Machine,
    element: Type,
    sized: bool,
    operands: &[Operand],
    at: Span,
) -> Result<Vec<Value>, Diagnostic> {
    let (size, arguments) = operands.split_at(sized.into());
    if let [size] = size {
        let size = size.scalar("an integer size", ScalarType::is_integer)?;
        if size.to_integer() != arguments.len() as i128 {
            let message = format!(
                "the array's size is {size}, but its elements number {}",
                arguments.len()
            );
            return Err(Diagnostic::error("bad-constructor", message, at));
        }
    }
    if arguments.is_empty() {
        return Err(Diagnostic::error(
            "bad-constructor",
            "an array needs at least one element",
            at,
        ));
    }
    let convert = |argument: &Operand| match argument.constant {
        Constant::Value(value) if is_assignable(value.ty(), element) => {
            Ok(machine.convert(value, element.scalar()))
        }
        _ => Err(argument.is_not(&format!("`{element}`"))),
    };
    arguments.iter().map(convert).collect()
}

/// Whether two arrays of one type are equal in every element.
pub(super) fn equal(
    machine: &Machine,
    left: &Operand,
    right: &Operand,
) -> Result<bool, Diagnostic> {
    let expected = left.constant.type_name();
    match (&left.constant, &right.constant) {
        (Constant::Array(a), Constant::Array(b)) if right.constant.type_name() == expected => Ok(a
            .iter()
            .zip(b)
            .all(|(&a, &b)| machine.apply(Operation::AllEqual, &[a, b]) == true.into())),
        _ => Err(right.is_not(&format!("`{expected}`"))),
    }
}
