//! Implicit conversions, the choice of an overload, and the error when there is none.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::signature::{Overload, Signature};
use spvlens_fold::{ScalarType, Type};

use crate::limits::MAX_LISTED_OPERANDS;

/// A list of more overloads than this is narrowed to one component type.
const LONG_LIST: usize = 6;

/// Whether `from` converts implicitly to `to` (GLSL 4.60, section 4.1.10, and
/// GL_EXT_shader_explicit_arithmetic_types): from signed to unsigned, from integer to
/// floating-point, and to more bits, but never to fewer.
pub(crate) fn converts(from: ScalarType, to: ScalarType) -> bool {
    from != ScalarType::Bool && from < to && from.width() <= to.width()
}

/// Whether `from` is `to` or converts to it implicitly.
pub(crate) fn is_assignable(from: Type, to: Type) -> bool {
    from == to
        || (from.with_scalar(to.scalar()) == Some(to) && converts(from.scalar(), to.scalar()))
}

/// Whether GLSL has the type without an extension.
fn is_core(scalar: ScalarType) -> bool {
    !scalar.name().ends_with("_t")
}

/// The overload that needs the least conversion, and the index of its signature. Operands of core
/// types get a core overload if there is one, as they would without the extensions.
pub(crate) fn resolve(signatures: &[Signature], operands: &[Type]) -> Option<(usize, Overload)> {
    let all_core = operands.iter().all(|ty| is_core(ty.scalar()));
    let preferred = ScalarType::ALL
        .iter()
        .filter(|&&scalar| all_core && is_core(scalar));
    preferred.chain(ScalarType::ALL).find_map(|&scalar| {
        let mut candidates = signatures
            .iter()
            .enumerate()
            .filter(|(_, it)| it.scalars.contains(scalar));
        candidates.find_map(|(index, it)| Some((index, it.fit(scalar, operands, converts)?)))
    })
}

/// The error for `operands` that fit none of the `signatures` of `name`.
pub(crate) fn mismatch(
    name: &str,
    signatures: &[Signature],
    operands: &[Type],
    at: Span,
) -> Diagnostic {
    let declarations = |wanted: &dyn Fn(ScalarType) -> bool| -> Vec<String> {
        let of_signature = |signature: &Signature| {
            let scalars = signature.scalars.iter().filter(|&scalar| wanted(scalar));
            scalars
                .map(|scalar| format!("`{}`", signature.declaration(name, scalar)))
                .collect::<Vec<_>>()
        };
        signatures.iter().flat_map(of_signature).collect()
    };
    // The sized types come from extensions, so they are listed only to someone who uses them.
    let is_listed =
        |scalar: ScalarType| is_core(scalar) || operands.iter().any(|ty| ty.scalar() == scalar);
    let mut listed = declarations(&is_listed);
    let mut rest = String::new();
    let scalars = ScalarType::ALL.iter().copied().filter(|&scalar| {
        is_listed(scalar)
            && signatures
                .iter()
                .any(|signature| signature.scalars.contains(scalar))
    });
    let nearest = scalars
        .clone()
        .rfind(|&scalar| operands.iter().any(|ty| ty.scalar() == scalar));
    let others: Vec<_> = scalars
        .filter(|&it| Some(it) != nearest)
        .map(|it| format!("`{it}`"))
        .collect();
    if nearest.is_some() && listed.len() > LONG_LIST && !others.is_empty() {
        listed = declarations(&|scalar| Some(scalar) == nearest);
        rest = format!("; it also has signatures for {}", others.join(", "));
    }
    let mut found: Vec<_> = operands
        .iter()
        .take(MAX_LISTED_OPERANDS)
        .map(Type::to_string)
        .collect();
    if operands.len() > found.len() {
        found.push("…".into());
    }
    let (found, listed) = (found.join(", "), listed.join(", "));
    let mut sizes = operands
        .iter()
        .filter(|ty| !ty.is_scalar())
        .map(|ty| (ty.columns(), ty.rows()));
    let first_size = sizes.next();
    let fit = if sizes.any(|size| Some(size) != first_size) {
        ", in sizes that fit each other"
    } else {
        ""
    };
    let message = format!("`{name}` does not take `({found})`; expected {listed}{fit}{rest}");
    Diagnostic::error("no-overload", message, at)
}
