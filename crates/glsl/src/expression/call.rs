//! What a name refers to, and the errors for names that refer to nothing.

use spvlens_diagnostic::{Diagnostic, Span, closest};
use spvlens_fold::{FoldError, Operation, Origin, Rules, Value};

use super::evaluator::{Operand, values};
use super::{Constants, constructor};
use crate::builtin::{self, FUNCTIONS, WITH_OUT_PARAMETERS};
use crate::machine::Machine;
use crate::type_name::type_names;
use crate::{Token, overload, type_named};

fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name)
}

/// The operations that `ir::` reaches: those that Mesa has.
fn mesa_operations() -> impl Iterator<Item = Operation> {
    Operation::ALL
        .iter()
        .copied()
        .filter(|operation| operation.origin() != Origin::Glsl)
}

/// Calls a constructor or a built-in function.
pub(super) fn function(
    machine: &Machine,
    name: &Token<'_>,
    arguments: &[Operand],
    at: Span,
) -> Result<Value, Diagnostic> {
    if let Some(ty) = type_named(&name.text) {
        return constructor::construct(machine, ty, arguments, at);
    }
    if function_names().any(|known| name.is(known)) {
        return builtin::call(machine, FUNCTIONS, &name.text, &values(arguments)?, at);
    }
    if let Some((known, instead)) = WITH_OUT_PARAMETERS.iter().find(|(known, _)| name.is(known)) {
        let message =
            format!("`{known}` has an `out` parameter, so it is never constant; use {instead}");
        return Err(Diagnostic::error("not-constant", message, name.span));
    }
    let types = type_names();
    let candidates = types
        .iter()
        .map(String::as_str)
        .chain(function_names().map(|name| -> &str { name }));
    let suggestion = match mesa_operations().find(|operation| name.is(operation.name())) {
        Some(operation) => Some(format!("ir::{}", operation.name())),
        None => closest(&name.text, candidates).map(String::from),
    };
    Err(unknown(
        "unknown-function",
        "a type or a built-in function that can be constant",
        name,
        suggestion.as_deref(),
    ))
}

/// Calls `ir::name`, which converts nothing and follows Mesa's rules.
pub(super) fn operation(
    machine: &Machine,
    name: &Token<'_>,
    arguments: &[Operand],
    at: Span,
) -> Result<Value, Diagnostic> {
    let Some(operation) = mesa_operations().find(|operation| name.is(operation.name())) else {
        let by_other_name = mesa_operations().find(|operation| {
            name.is(operation.printable_name())
                || operation.enum_name().is_some_and(|it| name.is(&it))
        });
        let suggestion = by_other_name
            .map(Operation::name)
            .or_else(|| closest(&name.text, mesa_operations().map(Operation::name)));
        return Err(unknown(
            "unknown-operation",
            "a known operation of Mesa's IR",
            name,
            suggestion,
        ));
    };
    let operands = values(arguments)?;
    let path = || format!("ir::{}", operation.name());
    match operation.apply(Rules::Mesa, &operands) {
        Ok(outcome) => {
            machine.note(outcome.undefined);
            Ok(outcome.value)
        }
        Err(FoldError::Operands) => {
            let types: Vec<_> = operands.iter().map(Value::ty).collect();
            Err(overload::mismatch(
                &path(),
                operation.signatures(),
                &types,
                at,
            ))
        }
        Err(error) => Err(Diagnostic::error(
            "not-constant",
            format!("`{}` cannot be folded: {error}", path()),
            at,
        )),
    }
}

pub(super) fn unknown_constant(name: &Token<'_>, constants: &Constants) -> Diagnostic {
    if function_names().any(|known| name.is(known)) {
        let message = format!("{} is a function; expected `(` after it", name.quoted());
        return Diagnostic::error("syntax", message, name.span);
    }
    let known = constants
        .values
        .keys()
        .map(String::as_str)
        .chain(["true", "false"]);
    unknown(
        "unknown-name",
        "a known constant",
        name,
        closest(&name.text, known),
    )
}

fn unknown(
    code: &'static str,
    what: &str,
    name: &Token<'_>,
    suggestion: Option<&str>,
) -> Diagnostic {
    let message = format!("{} is not {what}", name.quoted());
    match suggestion {
        Some(other) => Diagnostic::error(
            code,
            format!("{message}; did you mean `{other}`?"),
            name.span,
        )
        .with_fix(format!("Change to `{other}`"), name.span, other),
        None => Diagnostic::error(code, message, name.span),
    }
}
