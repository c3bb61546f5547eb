//! Warnings and notes about steps that are not errors.

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{Scalar, ScalarType};

use super::evaluator::Operand;
use super::parser::{Node, NodeKind};
use super::scope::Evaluated;
use super::{Constants, call};
use crate::Token;

/// What may surprise about a node that gave `term`.
pub(super) fn about(node: &Node<'_>, operands: &[Operand], term: &Evaluated) -> Option<Diagnostic> {
    let (result, at) = (
        term.constant.as_ref()?.first().component(0),
        node.extent.text(),
    );
    match (node.kind, &*node.token.text) {
        (NodeKind::Number, _) if result.to_real().is_infinite() => {
            let message = format!(
                "{} is too large for `{}` and becomes infinity",
                node.token.quoted(),
                result.ty()
            );
            Some(Diagnostic::warning("infinite-literal", message, at))
        }
        (NodeKind::Call, "packHalf2x16") => {
            let floats = operands[0].term.constant.as_ref()?.first();
            let half = |index| {
                Scalar::toward_zero(ScalarType::Float16, floats.component(index).to_real()).bits()
            };
            let toward_zero = Scalar::from_bits(ScalarType::Uint, half(1) << 16 | half(0));
            let message = format!(
                "`packHalf2x16` gives `{}` when it rounds to nearest with ties to even, as here, and `{}` when it \
                 rounds toward zero; GLSL leaves the mode to the driver",
                result.hex(),
                toward_zero.hex()
            );
            (toward_zero != result).then(|| Diagnostic::note("rounding-mode", message, at))
        }
        _ => None,
    }
}

/// A warning if the unknown variable `name` looks like a mistake.
pub(super) fn about_variable(name: &Token<'_>, constants: &Constants) -> Option<Diagnostic> {
    let warning = |reason: &str| {
        let message = format!(
            "{} {reason}, so it stays an unknown variable",
            name.quoted()
        );
        Diagnostic::warning("unknown-name", message, name.span())
    };
    if call::is_function(name) {
        return Some(warning("has no `(` to make it a call"));
    }
    let meant = call::constant_like(name, constants)?;
    Some(call::suggesting(
        warning("is not declared"),
        name,
        Some(meant),
    ))
}

/// A warning if the unknown function `name` looks like a mistake.
pub(super) fn about_function(name: &Token<'_>) -> Option<Diagnostic> {
    let message = format!(
        "{} is not a function that folds, so the call stays as it is",
        name.quoted()
    );
    call::suggesting_function(
        &Diagnostic::warning("unknown-function", message, name.span()),
        name,
    )
}
