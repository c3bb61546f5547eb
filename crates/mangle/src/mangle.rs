//! Mangles one prototype, and says what is worth knowing about it.

use spvlens_diagnostic::Diagnostic;

use crate::dialect::Dialect;
use crate::encode;
use crate::friendly::{self, FriendlyName};
use crate::parse::{self, Prototype};
use crate::scheme::PREFIX;
use crate::signature::{Scalar, Signature, Type};

/// What [`mangle`] made of a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mangled {
    /// What was read. It is there even if the dialect has no symbol for it.
    pub prototype: Option<Prototype>,
    /// The answer. It is missing exactly when one of the diagnostics is an error.
    pub symbol: Option<String>,
    /// The dialect that it is in.
    pub dialect: Dialect,
    /// Findings, with spans into the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// The symbol for a prototype, written as in a header or a kernel.
pub fn mangle(prototype: &str, dialect: Dialect) -> Mangled {
    let mut diagnostics = Vec::new();
    let prototype = parse::prototype(prototype, &mut diagnostics)
        .map_err(|error| diagnostics.push(error))
        .ok();
    let symbol = (prototype.as_ref()).and_then(|read| spell(read, dialect, &mut diagnostics));
    Mangled {
        prototype,
        symbol,
        dialect,
        diagnostics,
    }
}

fn spell(
    prototype: &Prototype,
    dialect: Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    let Prototype {
        signature,
        name,
        parameters,
    } = prototype;
    let friendly = FriendlyName::read(&signature.name, name.start);
    diagnostics.extend(friendly.into_iter().flat_map(|name| name.diagnostics));
    diagnostics.extend(signature.objections(dialect).into_iter().map(|objection| {
        let span = objection.parameter.map_or(*name, |index| parameters[index]);
        Diagnostic::new(objection.severity, objection.code, objection.message, span)
    }));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return None;
    }
    let is_size = |ty: &Type| *ty == Type::Scalar(Scalar::Size);
    if dialect.plain() == Dialect::FRIENDLY
        && let Some(index) = signature.parameters.types.iter().position(is_size)
    {
        let message = "llvm-spirv writes an integer as signed unless the operation is unsigned, so its `size_t` is `long`";
        diagnostics.push(Diagnostic::note(
            "signless-integer",
            message,
            parameters[index],
        ));
    }
    let symbol = encode::symbol(signature, dialect);
    if !symbol.starts_with(PREFIX) {
        let message = format!("{} does not mangle `{}`", dialect.plain(), signature.name);
        diagnostics.push(Diagnostic::note("unmangled-builtin", message, *name));
    }
    Some(symbol)
}

impl Signature {
    /// The dialect that such a function is likeliest meant for: friendly for a `__spirv_` name, and
    /// otherwise the first that has no objection to it, or else clang.
    pub fn likeliest_dialect(&self) -> Dialect {
        if self.name.starts_with(friendly::NAMESPACE) {
            return Dialect::FRIENDLY;
        }
        let mut dialects = [Dialect::CLANG, Dialect::SPIR_2_0].into_iter();
        (dialects.find(|&dialect| self.objections(dialect).is_empty())).unwrap_or_default()
    }
}
