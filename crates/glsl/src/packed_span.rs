//! Spans for the things of which a long text has hundreds of thousands.

use spvlens_diagnostic::Span;

/// A [`Span`] in half the memory. The limits on a text and its includes keep offsets far below 4 GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PackedSpan {
    start: u32,
    end: u32,
}

impl From<Span> for PackedSpan {
    fn from(span: Span) -> Self {
        let [start, end] = [span.start, span.end].map(|it| it.try_into().unwrap_or(u32::MAX));
        Self { start, end }
    }
}

impl From<PackedSpan> for Span {
    fn from(packed: PackedSpan) -> Self {
        Self::new(packed.start as usize, packed.end as usize)
    }
}
