//! OpenCL C prototypes to linker symbols and back.
//!
//! This crate knows nothing of SPIR-V modules, and nothing of how its answers are shown.
//!
//! ```
//! use spvlens_mangle::{Dialect, demangle, mangle};
//!
//! let prototype = "float4 vload4(size_t offset, const global float *p);";
//! let function = mangle(prototype, Dialect::Clang).function.unwrap();
//! assert_eq!(function.symbol, "_Z6vload4mPU3AS1Kf");
//!
//! let function = demangle(&function.symbol, Dialect::Clang).function.unwrap();
//! assert_eq!(function.signature.to_string(), "vload4(ulong, const __global float *)");
//! ```

mod decode;
mod dialect;
mod encode;
mod filter;
mod lexer;
pub mod limits;
mod parse;
mod print;
mod signature;
mod symbol;
mod unmangled;
mod vocabulary;

use spvlens_diagnostic::{Diagnostic, Span};

pub use dialect::Dialect;
pub use filter::filter;
pub use signature::{
    Access, AddressSpace, Image, Opaque, Parameters, Pointee, Qualifiers, Scalar, Signature, Type,
};
pub use symbol::{demangle, is_symbol};
pub use vocabulary::{WordClass, classify};

/// What [`mangle`] or [`demangle`] made of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// The answer. It is missing exactly when one of the diagnostics is an error.
    pub function: Option<Function>,
    /// Findings, with spans into the text that was given.
    pub diagnostics: Vec<Diagnostic>,
}

/// A function under both of its names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The name and the parameter types. It displays as OpenCL C.
    pub signature: Signature,
    /// The name that the linker sees.
    pub symbol: String,
    /// The symbol cut into pieces, in order and without gaps.
    pub parts: Vec<Part>,
}

/// One piece of a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// What the piece is.
    pub kind: PartKind,
    /// Where it lies in [`Function::symbol`].
    pub span: Span,
    /// The OpenCL C that it stands for; empty for the prefix.
    pub meaning: String,
}

/// The role of a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// `_Z`, which marks a mangled name.
    Prefix,
    /// The function's name with its length, or the whole of a symbol that is not mangled.
    Name,
    /// One parameter, the `void` of an empty list, or `...`.
    Parameter,
}

/// The symbol for a prototype, written as in a header or a kernel.
pub fn mangle(prototype: &str, dialect: Dialect) -> Translation {
    Translation::of(|diagnostics| {
        let prototype = parse::prototype(prototype, diagnostics)?;
        let encoded = encode::symbol(&prototype.signature, dialect).map_err(|refusal| {
            let span = refusal
                .parameter
                .map_or(prototype.name, |index| prototype.parameters[index]);
            Diagnostic::error(refusal.code, refusal.message, span)
        })?;
        if encoded.starts.is_empty() {
            let message = format!("clang does not mangle `{}`", prototype.signature.name);
            diagnostics.push(Diagnostic::note(
                "unmangled-builtin",
                message,
                prototype.name,
            ));
        }
        Ok(Function::new(
            prototype.signature,
            encoded.symbol,
            &encoded.starts,
        ))
    })
}

impl Translation {
    fn of(translate: impl FnOnce(&mut Vec<Diagnostic>) -> Result<Function, Diagnostic>) -> Self {
        let mut diagnostics = Vec::new();
        let function = translate(&mut diagnostics)
            .map_err(|error| diagnostics.push(error))
            .ok();
        Self {
            function,
            diagnostics,
        }
    }
}

impl Function {
    /// `starts` holds the offset of each parameter's code, and is empty for an unmangled symbol.
    fn new(signature: Signature, symbol: String, starts: &[usize]) -> Self {
        let mut parts = Vec::new();
        let mut add = |kind, start, end, meaning| {
            parts.push(Part {
                kind,
                span: Span::new(start, end),
                meaning,
            });
        };
        if let Some(&first) = starts.first() {
            add(PartKind::Prefix, 0, symbol::PREFIX.len(), String::new());
            add(
                PartKind::Name,
                symbol::PREFIX.len(),
                first,
                signature.name.clone(),
            );
        } else {
            add(PartKind::Name, 0, symbol.len(), signature.name.clone());
        }
        let Parameters { types, variadic } = &signature.parameters;
        for (index, &start) in starts.iter().enumerate() {
            let meaning = match types.get(index) {
                Some(ty) => ty.to_string(),
                None if *variadic => "...".to_owned(),
                None => "void".to_owned(),
            };
            let end = starts.get(index + 1).copied().unwrap_or(symbol.len());
            add(PartKind::Parameter, start, end, meaning);
        }
        Self {
            signature,
            symbol,
            parts,
        }
    }
}
