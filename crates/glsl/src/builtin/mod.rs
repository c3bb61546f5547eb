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

/// One overload of an operator or a function.
pub(crate) struct Call {
    pub(crate) name: &'static str,
    pub(crate) overload: Overload,
    lowering: Lowering,
}

impl Call {
    /// The overload of `name` in `table` that fits `types` best.
    pub(crate) fn resolve(
        table: &[Builtin],
        name: &str,
        types: &[Type],
        at: Span,
    ) -> Result<Self, Diagnostic> {
        let (mut signatures, mut rows) = (Vec::new(), Vec::new());
        for builtin in table.iter().filter(|builtin| builtin.name == name) {
            signatures.extend(builtin.signatures());
            rows.resize(signatures.len(), builtin);
        }
        // An operator converts one operand to the other's type, never both to a third.
        let is_allowed = |(_, overload): &(usize, Overload)| {
            name.starts_with(char::is_alphabetic)
                || overload
                    .operands
                    .iter()
                    .zip(types)
                    .any(|(to, from)| to == from)
        };
        let (index, overload) = overload::resolve(&signatures, types)
            .filter(is_allowed)
            .ok_or_else(|| overload::mismatch(name, &signatures, types, at))?;
        Ok(Self {
            name: rows[index].name,
            overload,
            lowering: rows[index].lowering,
        })
    }

    /// The result, of type `result`, for operands that are already converted.
    pub(crate) fn run(&self, machine: &Machine, operands: &[Value], result: Type) -> Value {
        match self.lowering {
            Lowering::Operation(operation) => machine.apply(operation, operands),
            Lowering::Formula(formula) => formula(machine, operands, result),
        }
    }
}

/// Whether `name` is a built-in function that can be constant.
pub fn is_constant_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|builtin| builtin.name == name)
}

/// How many arguments the built-in function `name` can take, fewest first.
pub(crate) fn arities(name: &str) -> Vec<usize> {
    let rows = FUNCTIONS.iter().filter(|builtin| builtin.name == name);
    let mut arities: Vec<_> = rows
        .flat_map(Builtin::signatures)
        .map(|it| it.operands.len())
        .collect();
    arities.dedup();
    arities
}

/// The GLSL operators and functions that are `operation`, or are named after it.
pub fn spellings(operation: Operation) -> impl Iterator<Item = &'static str> {
    let rows = [UNARY_OPERATORS, BINARY_OPERATORS, FUNCTIONS]
        .into_iter()
        .flatten();
    let plain_name = operation.name().replace('_', "");
    rows.filter(move |row| match row.lowering {
        Lowering::Operation(it) => it == operation,
        _ => row.name.eq_ignore_ascii_case(&plain_name),
    })
    .map(|row| row.name)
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
                        let call = Call::resolve(table, name, &types, Span::default()).unwrap();
                        let machine = Machine::default();
                        let value = call.run(&machine, &operands, call.overload.result);
                        let declared = signature.fit(scalar, &types, |_, _| false).unwrap().result;
                        assert_eq!(
                            (value.ty(), machine.rejected()),
                            (declared, false),
                            "{name}{types:?}"
                        );
                    }
                }
            }
        }
    }
}
