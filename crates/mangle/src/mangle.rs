//! Mangles one prototype, and says what is worth knowing about it.

use spvlens_diagnostic::{Diagnostic, Location};

use crate::cpp::declaration::CppFunction;
use crate::cpp::{self, CppSymbol};
use crate::dialect::{Dialect, Switch};
use crate::encode;
use crate::friendly::{self, FriendlyName};
use crate::header::{Expanded, Preprocessor};
use crate::limits::MAX_PROTOTYPE_BYTES;
use crate::parse::{self, Prototype, Scope};
use crate::scheme::{PREFIX, Scheme};
use crate::signature::{Scalar, Signature, Type};

/// What [`mangle`] made of a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mangled {
    /// What was read. It is there even if the dialect has no symbol for it.
    pub prototype: Option<Prototype>,
    /// The answer. It is missing exactly when one of the diagnostics is an error.
    pub symbol: Option<String>,
    /// The dialect that it is in.
    pub dialect: Dialect,
    /// Findings, with spans into the text.
    pub diagnostics: Vec<Diagnostic>,
    /// For a prototype in C++, its symbol in each dialect that has C++, or why it has none there.
    pub cpp_symbols: Vec<(Dialect, Result<String, String>)>,
}

impl Mangled {
    /// What the symbol stands for, if the prototype is C++.
    pub fn cpp(&self) -> Option<CppSymbol> {
        let symbol = self
            .symbol
            .as_ref()
            .filter(|_| !self.cpp_symbols.is_empty())?;
        CppSymbol::read_as(symbol, self.dialect.plain() != Dialect::SYCL).ok()
    }
}

/// The symbol for a prototype, written as in a header or a kernel.
pub fn mangle(prototype: &str, dialect: Dialect) -> Mangled {
    match prototype.contains('#') && prototype.len() <= MAX_PROTOTYPE_BYTES {
        true => preprocessed(prototype, dialect),
        false => in_scope(prototype, dialect, &mut Scope::default()),
    }
}

/// The same for a text with directives.
fn preprocessed(text: &str, dialect: Dialect) -> Mangled {
    let mut preprocessor = Preprocessor::new(dialect);
    let (mut tokens, mut diagnostics, mut guesses, mut offset) = (vec![], vec![], vec![], 0);
    for line in text.split_inclusive('\n') {
        let mut start = offset;
        for piece in line.trim_end_matches(['\r', '\n']).split('\r') {
            tokens.extend(preprocessor.line(piece, start, &mut diagnostics));
            guesses.extend(preprocessor.last_guess.take());
            start += piece.len() + 1;
        }
        offset += line.len();
    }
    // Of a piece cut from a header, nobody expects every `#if` and `#endif`.
    diagnostics.extend(preprocessor.finish());
    diagnostics.retain(|it| it.code != "bad-directive");

    let mut scope = Scope::default();
    scope.has_includes = preprocessor.has_includes;
    if !tokens.iter().any(|token| token.is("(")) && !diagnostics.iter().any(Diagnostic::is_error) {
        // Whoever gives only a prototype that is switched off still asks for its symbol.
        let mut mangled = in_scope(text, dialect, &mut scope);
        mangled
            .diagnostics
            .extend(mangled.prototype.as_ref().map(|it| {
                let message =
                    "this prototype is in an inactive preprocessor branch, so it is read without its macros";
                Diagnostic::warning("conditional", message, it.name)
            }));
        return mangled;
    }
    let expanded = Expanded::new(&tokens);
    let mut mangled = in_scope(&expanded.text, dialect, &mut scope);
    if let Some(Prototype {
        name, parameters, ..
    }) = &mut mangled.prototype
    {
        for span in parameters.iter_mut().chain([&mut *name]) {
            *span = expanded.source(*span);
        }
        let list = tokens
            .iter()
            .skip_while(|it| it.span().start < parameters.last().unwrap_or(name).end);
        let end = list.map(|it| it.span().end).next().unwrap_or(text.len());
        diagnostics.retain(|it| matches!(it.location, Location::Text(span) if span.start < end));
        let guess = guesses
            .into_iter()
            .find(|span| (name.end..end).contains(&span.start));
        diagnostics.extend(guess.map(|span| {
            let message = format!(
                "`{}` is assumed to be undefined; for the other branch, `#define` it first",
                &text[span.range()]
            );
            Diagnostic::warning("conditional", message, span)
        }));
    }
    mangled
        .symbol
        .take_if(|_| diagnostics.iter().any(Diagnostic::is_error));
    diagnostics.extend(mangled.diagnostics.drain(..).map(|it| expanded.place(it)));
    mangled.diagnostics = diagnostics;
    mangled
}

/// The same for a text as it is written, after the declarations of `scope`.
pub(crate) fn in_scope(prototype: &str, dialect: Dialect, scope: &mut Scope) -> Mangled {
    let mut diagnostics = Vec::new();
    scope.is_sycl = dialect.plain() == Dialect::SYCL;
    let prototype = parse::prototype(prototype, scope, &mut diagnostics)
        .map_err(|error| diagnostics.push(error))
        .ok();
    if let Some((read, function)) = prototype
        .as_ref()
        .and_then(|it| Some((it, it.cpp.as_ref()?)))
    {
        return in_cpp(read, function, dialect, scope, diagnostics);
    }
    let symbol = (prototype.as_ref()).and_then(|read| spell(read, dialect, &mut diagnostics));
    Mangled {
        prototype,
        symbol,
        dialect,
        diagnostics,
        cpp_symbols: Vec::new(),
    }
}

/// clang's dialects stand for C++ for OpenCL here, and that of friendly IR for SYCL.
fn in_cpp(
    prototype: &Prototype,
    function: &CppFunction,
    dialect: Dialect,
    scope: &Scope,
    mut diagnostics: Vec<Diagnostic>,
) -> Mangled {
    let (signature, name) = (&prototype.signature, prototype.name);
    let friendly = FriendlyName::read(&signature.name, name.start);
    diagnostics.extend(friendly.into_iter().flat_map(|name| name.diagnostics));
    let cpp_symbols = [Dialect::CLANG, Dialect::SYCL].map(|mut own| {
        if dialect.has(Switch::Bits32) {
            own = own.with(Switch::Bits32);
        }
        (
            own,
            cpp::encode::symbol(signature, function, &scope.cpp_types, own),
        )
    });
    let (dialect, symbol) = match dialect.scheme {
        Scheme::Clang => cpp_symbols[0].clone(),
        Scheme::Friendly | Scheme::Loose => cpp_symbols[1].clone(),
        Scheme::Spir => {
            let cause = "the SPIR mangler does not support C++; use the dialect `clang` or `sycl`";
            (dialect, Err(cause.to_owned()))
        }
    };
    let refuse = |cause| diagnostics.push(Diagnostic::error("unsupported-type", cause, name));
    Mangled {
        prototype: Some(prototype.clone()),
        symbol: symbol.map_err(refuse).ok(),
        dialect,
        diagnostics,
        cpp_symbols: cpp_symbols.into(),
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
        ..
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
