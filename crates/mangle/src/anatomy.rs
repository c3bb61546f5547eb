//! A symbol cut into its parts, and the table of what its back-references stand for.

use spvlens_diagnostic::Span;

use crate::decode;
use crate::dialect::Dialect;

/// A symbol in pieces.
///
/// ```
/// use spvlens_mangle::{Anatomy, Dialect};
///
/// let anatomy = Anatomy::of("_Z3dotDv4_fS_", Dialect::CLANG);
/// let codes: Vec<_> = anatomy.parts.iter().map(|part| anatomy.code(part.span)).collect();
/// assert_eq!(codes, ["_Z", "3", "dot", "Dv4_f", "S_"]);
/// assert_eq!(anatomy.parts[4].refers_to, Some(0));
/// assert_eq!(anatomy.slots[0].meaning, "float4");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Anatomy {
    /// The symbol, in which the spans count.
    pub symbol: String,
    /// The pieces, in order and without gaps.
    pub parts: Vec<Part>,
    /// What has taken a slot, in the order of the slots.
    pub slots: Vec<Slot>,
}

/// One piece of a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What the piece is.
    pub kind: PartKind,
    /// Where it is.
    pub span: Span,
    /// The index of the parameter that it belongs to. `...` and a lone `void` count as one.
    pub parameter: Option<usize>,
    /// What it says. Code is quoted in backticks.
    pub meaning: String,
    /// For a back-reference, the index of its slot.
    pub refers_to: Option<usize>,
}

/// The role of a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// `_Z`, which marks a mangled name.
    Prefix,
    /// The function's name, its length, or a piece of a friendly name.
    Name,
    /// What makes a pointer, an array or a block of what follows, or ends a block.
    Derivation,
    /// An address space, `const`, `volatile` or `restrict`.
    Qualifier,
    /// A type with no other inside it, or `...`.
    Type,
    /// A back-reference.
    Reference,
    /// All from the place where the symbol stops making sense.
    Unread,
}

/// A row of the substitution table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The back-reference that names it: `S_`, `S0_` and so on.
    pub reference: String,
    /// Where it is written out.
    pub span: Span,
    /// It, in OpenCL C.
    pub meaning: String,
}

impl Anatomy {
    /// Cuts up a symbol as `dialect` reads it, as far as it can.
    pub fn of(symbol: &str, dialect: Dialect) -> Self {
        decode::anatomy(symbol, dialect.scheme)
    }

    /// The piece of the symbol at `span`.
    pub fn code(&self, span: Span) -> &str {
        &self.symbol[span.range()]
    }

    /// The parts in runs: the prefix, the name, and then each parameter.
    pub fn groups(&self) -> impl Iterator<Item = &[Part]> {
        (self.parts).chunk_by(|a, b| a.parameter == b.parameter && a.kind != PartKind::Prefix)
    }

    /// Where a run of parts is.
    pub fn span_of(parts: &[Part]) -> Span {
        let spans = parts.iter().map(|part| part.span);
        spans.reduce(Span::join).unwrap_or_default()
    }
}
