//! GLSL's operators and built-in functions, each typed by signatures and lowered onto the table
//! of operations.

mod formulas;
mod functions;
mod matrix;
mod operators;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::ScalarType::{Bool, Float, Int, Uint};
use spvlens_fold::signature::{Overload, Scalars, Signature};
use spvlens_fold::{Operation, Type, Value};

pub(crate) use functions::{FUNCTIONS, WITH_OUT_PARAMETERS};
pub(crate) use operators::{BINARY_OPERATORS, UNARY_OPERATORS};

use crate::machine::Machine;
use crate::overload;

const BOOL: Scalars = Scalars::of(&[Bool]);
const INTEGERS: Scalars = Scalars::of(&[Int, Uint]).any_width();
const REALS: Scalars = Scalars::of(&[Float]).any_width();
const NUMBERS: Scalars = Scalars::of(&[Int, Uint, Float]).any_width();

/// Some overloads of an operator or a function. Several rows may share a name.
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// `None` stands for the signatures of the operation, at every width.
    signatures: Option<&'static [Signature]>,
    lowering: Lowering,
}

/// A lowering is given operands that fit one of the row's signatures, and the result's type.
type Formula = fn(&Machine, &[Value], Type) -> Value;

#[derive(Clone, Copy)]
enum Lowering {
    Operation(Operation),
    Formula(Formula),
}

/// One operation, with its own signatures.
const fn same(name: &'static str, operation: Operation) -> Builtin {
    Builtin {
        name,
        signatures: None,
        lowering: Lowering::Operation(operation),
    }
}

/// One operation, where GLSL's signatures differ from Mesa's.
const fn typed(
    name: &'static str,
    signatures: &'static [Signature],
    operation: Operation,
) -> Builtin {
    Builtin {
        name,
        signatures: Some(signatures),
        lowering: Lowering::Operation(operation),
    }
}

const fn formula(
    name: &'static str,
    signatures: &'static [Signature],
    formula: Formula,
) -> Builtin {
    Builtin {
        name,
        signatures: Some(signatures),
        lowering: Lowering::Formula(formula),
    }
}

impl Builtin {
    fn signatures(&self) -> Vec<Signature> {
        match (self.signatures, self.lowering) {
            (None, Lowering::Operation(operation)) => operation
                .signatures()
                .iter()
                .map(|signature| signature.any_width())
                .collect(),
            (listed, _) => listed.unwrap_or_default().to_vec(),
        }
    }
}

/// Calls the overload of `name` in `table` that fits `operands` best.
pub(crate) fn call(
    machine: &Machine,
    table: &[Builtin],
    name: &str,
    operands: &[Value],
    at: Span,
) -> Result<Value, Diagnostic> {
    let (mut signatures, mut lowerings) = (Vec::new(), Vec::new());
    for builtin in table.iter().filter(|builtin| builtin.name == name) {
        signatures.extend(builtin.signatures());
        lowerings.resize(signatures.len(), builtin.lowering);
    }
    let types: Vec<_> = operands.iter().map(Value::ty).collect();
    // An operator converts one operand to the other's type, never both to a third.
    let is_allowed = |(_, overload): &(usize, Overload)| {
        name.starts_with(char::is_alphabetic)
            || overload
                .operands
                .iter()
                .zip(&types)
                .any(|(to, from)| to == from)
    };
    let Some((index, overload)) = overload::resolve(&signatures, &types).filter(is_allowed) else {
        return Err(overload::mismatch(name, &signatures, &types, at));
    };
    let operands = machine.convert_for(&overload, operands);
    let value = match lowerings[index] {
        Lowering::Operation(operation) => machine.apply(operation, &operands),
        Lowering::Formula(formula) => formula(machine, &operands, overload.result),
    };
    if machine.rejected() || value.ty() != overload.result {
        let message = format!("spvlens cannot fold this overload of `{name}`");
        return Err(Diagnostic::error("unsupported", message, at));
    }
    Ok(value)
}

#[cfg(test)]
mod tests {
    use spvlens_fold::{Scalar, ScalarType};

    use super::*;

    /// Operands of every shape, with up to two shapes in one call.
    fn operand_lists(scalars: &[ScalarType]) -> Vec<Vec<Type>> {
        let shapes = [
            (1, 1),
            (1, 2),
            (1, 3),
            (1, 4),
            (2, 2),
            (2, 3),
            (3, 2),
            (4, 4),
        ];
        let pairs = shapes
            .iter()
            .flat_map(|&first| shapes.map(|last| (first, last)));
        let splits = pairs.flat_map(|pair| (1..=scalars.len()).map(move |split| (pair, split)));
        let list = |((first, last), split)| {
            let shaped = scalars.iter().enumerate().map(|(index, &scalar)| {
                let (columns, rows) = if index < split { first } else { last };
                Type::new(scalar, columns, rows)
            });
            shaped.collect()
        };
        splits.filter_map(list).collect()
    }

    #[test]
    fn every_declared_overload_folds_to_its_declared_type() {
        use spvlens_fold::signature::Element;
        for table in [FUNCTIONS, UNARY_OPERATORS, BINARY_OPERATORS] {
            let signatures = table
                .iter()
                .flat_map(|row| row.signatures().into_iter().map(|it| (row.name, it)));
            for (name, signature) in signatures {
                for scalar in signature.scalars.iter() {
                    let elements = signature.operands.iter().map(|slot| match slot.0 {
                        Element::Is(fixed) => fixed,
                        _ => scalar,
                    });
                    let mut lists = operand_lists(&elements.collect::<Vec<_>>());
                    lists.retain(|types| signature.fit(scalar, types, |_, _| false).is_some());
                    assert!(
                        !lists.is_empty(),
                        "nothing fits {}",
                        signature.declaration(name, scalar)
                    );
                    for types in lists {
                        let counting = |&ty: &Type| {
                            Value::from_fn(ty, |n| Scalar::from_integer(ty.scalar(), n as i128))
                        };
                        let operands: Vec<_> = types.iter().map(counting).collect();
                        let value =
                            call(&Machine::default(), table, name, &operands, Span::default());
                        let declared = signature.fit(scalar, &types, |_, _| false).unwrap().result;
                        assert_eq!(
                            value.map(|value| value.ty()),
                            Ok(declared),
                            "{name}{types:?}"
                        );
                    }
                }
            }
        }
    }
}
