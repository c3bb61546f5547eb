//! A function under its two names, whichever of them was given.

use spvlens_diagnostic::{Diagnostic, Span};

use crate::demangle::Demangled;
use crate::dialect::Dialect;
use crate::friendly::FriendlyName;
use crate::mangle::Mangled;
use crate::signature::Signature;
use crate::text;

/// What is known of a function, and where its pieces are in a text.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The text that all spans count in.
    pub text: &'a str,
    /// Where the symbol is, unless the text is a prototype.
    pub symbol: Option<Span>,
    /// The symbol that was given or made.
    pub spelling: Option<&'a str>,
    /// The name and the parameters.
    pub signature: Option<&'a Signature>,
    /// The dialect of the symbol.
    pub dialect: Option<Dialect>,
    /// Where the name is.
    pub name: Option<Span>,
    source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Prototype(&'a Mangled),
    /// With the offset in the text that its spans count from.
    Symbol(&'a Demangled, usize),
}

impl<'a> Subject<'a> {
    /// The prototype `text`, which gave `mangled`.
    pub fn of_prototype(text: &'a str, mangled: &'a Mangled) -> Self {
        let prototype = mangled.prototype.as_ref();
        Self {
            text,
            symbol: None,
            spelling: mangled.symbol.as_deref(),
            signature: prototype
                .filter(|it| it.cpp.is_none())
                .map(|it| &it.signature),
            dialect: Some(mangled.dialect),
            name: prototype.map(|prototype| prototype.name),
            source: Source::Prototype(mangled),
        }
    }

    /// A symbol in `text`. `demangled` was read from the part of `text` that begins at `start`.
    pub fn of_symbol(text: &'a str, start: usize, demangled: &'a Demangled) -> Self {
        Self {
            text,
            symbol: Some(shifted(demangled.span, start)),
            spelling: Some(&demangled.anatomy.symbol),
            signature: demangled.signature.as_ref(),
            dialect: demangled.dialect,
            name: demangled.name().map(|span| shifted(span, start)),
            source: Source::Symbol(demangled, start),
        }
    }

    /// Where the parameter at `index` is.
    pub fn parameter(&self, index: usize) -> Option<Span> {
        match self.source {
            Source::Prototype(it) => it.prototype.as_ref()?.parameters.get(index).copied(),
            Source::Symbol(it, start) => Some(shifted(it.parameter(index)?, start)),
        }
    }

    /// What the name says, if it begins with `__spirv_`.
    pub fn friendly_name(&self) -> Option<FriendlyName<'a>> {
        let span = self.name?;
        FriendlyName::read(&self.text[span.range()], span.start)
    }

    /// The diagnostics of mangling or demangling it.
    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        let (diagnostics, start) = match self.source {
            Source::Prototype(it) => (&it.diagnostics, 0),
            Source::Symbol(it, start) => (&it.diagnostics, start),
        };
        let shift = |it: &Diagnostic| text::shifted(it.clone(), start);
        diagnostics.iter().map(shift).collect()
    }
}

fn shifted(span: Span, by: usize) -> Span {
    Span::new(span.start + by, span.end + by)
}
