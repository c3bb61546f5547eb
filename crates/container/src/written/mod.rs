//! The modules that a text spells out, in any of the text forms.

pub(crate) mod array;
pub(crate) mod base64;
mod dump;
pub(crate) mod escaped;
pub(crate) mod listing;
pub(crate) mod name;

use std::iter;

use spvlens_diagnostic::Span;
use spvlens_module::starts_with_instruction;

use crate::copied::Cleaned;
use crate::form::{Decoded, Form};

/// The bytes of a header. A list of no more is a compiler's template, if there are others beside it.
const HEADER_BYTES: usize = 20;

/// One module in a text.
pub(crate) enum Written {
    /// Assembly, which has not been assembled.
    Listing(Span),
    Numbers(Decoded),
}

impl Written {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Listing(span) => *span,
            Self::Numbers(decoded) => decoded.span,
        }
    }

    pub(crate) fn form(&self) -> Form {
        match self {
            Self::Listing(_) => Form::Assembly,
            Self::Numbers(decoded) => decoded.form,
        }
    }
}

/// Each module in a text, those of one form together. Each is decoded when it is asked for.
///
/// Unless the text `is_meant` to hold a module, a listing needs its header and a list an instruction.
pub(crate) fn modules<'c>(
    cleaned: &'c Cleaned<'_>,
    is_meant: bool,
) -> Box<dyn Iterator<Item = Written> + 'c> {
    let text = &*cleaned.text;
    let listings = move || {
        let all = listing::all(cleaned).into_iter();
        let real = all.filter(move |it| is_meant || listing::has_header(&text[it.range()]));
        real.map(Written::Listing)
    };
    if starts_with_instruction(text) {
        return Box::new(listings());
    }
    // A dump of words would also read as a list.
    let mut dumps = each(text, dump::decode).peekable();
    if dumps.peek().is_some() {
        return Box::new(dumps.map(Written::Numbers));
    }
    let numbers = || {
        let forms = [array::decode, escaped::decode, base64::decode];
        forms.into_iter().flat_map(move |decode| each(text, decode))
    };
    let is_real = |it: &Decoded| it.bytes.len() > HEADER_BYTES || !it.diagnostics.is_empty();
    let mut real = numbers().filter(is_real).peekable();
    // DXC's headers have the listing and then the array, which is the more exact.
    if real.peek().is_some() {
        return Box::new(real.map(Written::Numbers));
    }
    let mut listings = listings().peekable();
    if listings.peek().is_some() || !is_meant {
        return Box::new(listings);
    }
    Box::new(numbers().take(1).map(Written::Numbers))
}

/// All that `decode` finds, each from where the one before it ended.
fn each(text: &[u8], decode: fn(&[u8], usize) -> Option<Decoded>) -> impl Iterator<Item = Decoded> {
    let mut start = 0;
    iter::from_fn(move || {
        let decoded = decode(text, start)?;
        start = decoded.span.end.max(start + 1).min(text.len());
        Some(decoded)
    })
}
