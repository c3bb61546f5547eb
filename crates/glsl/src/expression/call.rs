//! What a name refers to, and the errors for names that refer to nothing.

use spvlens_diagnostic::{Diagnostic, Span, closest};
use spvlens_fold::{Operation, Origin, Rules};

use super::check::{Typed, plain_types};
use super::plan::{Checked, Plan};
use super::{Constants, constructor};
use crate::builtin::{self, Builtin, Call, FUNCTIONS, WITH_OUT_PARAMETERS};
use crate::other_languages::translating;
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

pub(super) fn is_function(name: &Token<'_>) -> bool {
    builtin::is_constant_function(&name.text)
}

/// An operator, or a function that is in `table`.
pub(super) fn builtin(
    table: &[Builtin],
    name: &Token<'_>,
    operands: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    let call = Call::resolve(table, &name.text, &plain_types(operands)?, at)?;
    let conversions = Vec::from_iter(call.overload.operands.iter().map(|ty| ty.scalar()));
    let result = call.overload.result;
    Ok(Checked::new(Plan::Builtin(call), result).converting(conversions))
}

/// A constructor or a built-in function.
pub(super) fn function(
    name: &Token<'_>,
    arguments: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    if let Some(ty) = type_named(&name.text) {
        return constructor::check(ty, arguments, at);
    }
    if is_function(name) {
        return builtin(FUNCTIONS, name, arguments, at);
    }
    if let Some((known, instead)) = WITH_OUT_PARAMETERS.iter().find(|(known, _)| name.is(known)) {
        let message =
            format!("`{known}` has an `out` parameter, so it is never constant; use {instead}");
        return Err(Diagnostic::error("not-constant", message, name.span()));
    }
    let message = format!(
        "{} is not a type or a built-in function that can be constant",
        name.quoted()
    );
    let error = Diagnostic::error("unknown-function", message, name.span());
    Err(suggesting_function(&error, name).unwrap_or(error))
}

/// `diagnostic` with what to write for the unknown function `name`, if anything comes to mind.
pub(super) fn suggesting_function(diagnostic: &Diagnostic, name: &Token<'_>) -> Option<Diagnostic> {
    let Some(mut translated) = translating(diagnostic, name) else {
        return Some(suggesting(
            diagnostic.clone(),
            name,
            Some(&function_like(name)?),
        ));
    };
    if let Some(path) = mesa_operations()
        .find(|it| name.is(it.name()))
        .map(Operation::path)
        && translated.fix.is_none()
    {
        translated.message += &format!("; Mesa's operation is `{path}`");
        translated = translated.with_fix(format!("Change to `{path}`"), name.span(), path);
    }
    Some(translated)
}

/// The constructor, function or operation that was most likely meant by `name`.
fn function_like(name: &Token<'_>) -> Option<String> {
    let types = type_names();
    let candidates = types
        .iter()
        .map(String::as_str)
        .chain(function_names().map(|name| -> &str { name }));
    match mesa_operations().find(|operation| name.is(operation.name())) {
        Some(operation) => Some(operation.path()),
        None => closest(&name.text, candidates).map(String::from),
    }
}

/// Whether the built-in function `name`, if it is one, can take `count` arguments.
pub(super) fn check_count(name: &Token<'_>, count: usize, at: Span) -> Result<(), Diagnostic> {
    check_arity(&name.text, &builtin::arities(&name.text), count, at)
}

pub(super) fn check_arity(
    name: &str,
    arities: &[usize],
    count: usize,
    at: Span,
) -> Result<(), Diagnostic> {
    if arities.is_empty() || arities.contains(&count) {
        return Ok(());
    }
    let counts = Vec::from_iter(arities.iter().map(usize::to_string)).join(" or ");
    let plural = if arities == [1] { "" } else { "s" };
    let message = format!("`{name}` takes {counts} argument{plural}, found {count}");
    Err(Diagnostic::error("no-overload", message, at))
}

/// The operation that `ir::name` means.
pub(super) fn operation_named(name: &Token<'_>) -> Result<Operation, Diagnostic> {
    mesa_operations()
        .find(|operation| name.is(operation.name()))
        .ok_or_else(|| {
            let by_other_name = mesa_operations().find(|operation| {
                name.is(operation.printable_name())
                    || operation.enum_name().is_some_and(|it| name.is(&it))
            });
            let suggestion = by_other_name
                .map(Operation::name)
                .or_else(|| closest(&name.text, mesa_operations().map(Operation::name)));
            unknown(
                "unknown-operation",
                "a known operation of Mesa's IR",
                name,
                suggestion,
            )
        })
}

/// `ir::name`, which converts nothing and follows Mesa's rules.
pub(super) fn operation(
    name: &Token<'_>,
    arguments: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    let (operation, types) = (operation_named(name)?, plain_types(arguments)?);
    match operation.result_type(Rules::Mesa, &types) {
        Some(result) => Ok(Checked::new(Plan::Mesa(operation), result)),
        None => {
            let mut error =
                overload::mismatch(&operation.path(), operation.signatures(), &types, at);
            let has_long = types
                .iter()
                .any(|ty| ty.scalar().is_integer() && ty.scalar().width() == 64);
            if has_long && operation.origin() == Origin::Base {
                error.message += "; early Mesa has no 64-bit integers";
            }
            Err(error)
        }
    }
}

/// The declared name, `true` or `false` that was most likely meant by `name`.
pub(super) fn constant_like<'c>(name: &Token<'_>, constants: &'c Constants) -> Option<&'c str> {
    closest(
        &name.text,
        constants
            .names
            .keys()
            .map(String::as_str)
            .chain(["true", "false"]),
    )
}

pub(super) fn unknown_constant(name: &Token<'_>, constants: &Constants) -> Diagnostic {
    if is_function(name) {
        let message = format!("{} is a function; expected `(` after it", name.quoted());
        return Diagnostic::error("syntax", message, name.span());
    }
    unknown(
        "unknown-name",
        "a known constant",
        name,
        constant_like(name, constants),
    )
}

fn unknown(
    code: &'static str,
    what: &str,
    name: &Token<'_>,
    suggestion: Option<&str>,
) -> Diagnostic {
    let error = Diagnostic::error(
        code,
        format!("{} is not {what}", name.quoted()),
        name.span(),
    );
    suggesting(error, name, suggestion)
}

/// `diagnostic`, with the offer of another spelling for `name`.
pub(super) fn suggesting(
    mut diagnostic: Diagnostic,
    name: &Token<'_>,
    suggestion: Option<&str>,
) -> Diagnostic {
    let Some(other) = suggestion else {
        return diagnostic;
    };
    diagnostic.message += &format!("; did you mean `{other}`?");
    diagnostic.with_fix(format!("Change to `{other}`"), name.span(), other)
}
