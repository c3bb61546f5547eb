//! The modules that a text spells out, in any of the text forms.

pub(crate) mod array;
pub(crate) mod base64;
mod dump;
pub(crate) mod escaped;
pub(crate) mod listing;
pub(crate) mod name;

use std::iter;
use std::ops::Range;

use spvlens_diagnostic::Span;

use crate::copied::{Cleaned, module_starts};
use crate::form::{Decoded, Form, is_binary};
use crate::gzip;
use crate::limits::MAX_MODULES;

/// The bytes of a header. A list of no more is a compiler's template, if there are others beside it.
const HEADER_BYTES: usize = 20;

/// So much of what gzip data holds shows whether that is a module.
const SAMPLE_BYTES: u64 = 8 << 10;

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

/// Each module in a text, in order. It ends with the first that takes them past `max_bytes` of numbers
/// or past the limit on their count.
///
/// What may be no module, such as a few instructions without a header, counts only in a text that
/// `is_meant` to hold one and has no other.
pub(crate) fn modules(cleaned: &Cleaned<'_>, is_meant: bool, max_bytes: u64) -> Vec<Written> {
    let text = &*cleaned.text;
    let is_sure = |it: &Span| {
        listing::has_header(&text[it.range()]) || is_meant && listing::is_whole(text, *it)
    };
    let (listings, fragments): (Vec<_>, Vec<_>) =
        listing::all(cleaned).into_iter().partition(is_sure);
    let (mut all, mut unsure, mut bytes) = (Vec::new(), None, 0);
    let numbers =
        gaps(0..text.len(), listings.iter().copied()).flat_map(|gap| numbers_in(text, gap));
    for decoded in numbers {
        bytes += decoded.bytes.len() as u64;
        match is_module(&decoded) {
            true => all.push(Written::Numbers(decoded)),
            false => _ = unsure.get_or_insert(decoded),
        }
        if bytes > max_bytes || all.len() > MAX_MODULES {
            break;
        }
    }
    all.extend(listings.into_iter().map(Written::Listing));
    all.sort_by_key(|it| it.span().start);
    let repeats = Vec::from_iter((0..all.len()).map(|index| repeats_an_array(text, &all, index)));
    let mut repeats = repeats.into_iter();
    all.retain(|_| repeats.next() == Some(false));
    if all.is_empty() && is_meant {
        let fragment = fragments.first().copied().map(Written::Listing);
        all.extend(fragment.or(unsure.map(Written::Numbers)));
    }
    all
}

/// The parts of `whole` before, between and after these `spans`.
fn gaps(
    whole: Range<usize>,
    spans: impl Iterator<Item = Span>,
) -> impl Iterator<Item = Range<usize>> {
    let last = Span::new(whole.end, whole.end);
    (spans.chain([last])).scan(whole.start, |start, span| {
        Some(std::mem::replace(start, span.end)..span.start)
    })
}

/// A dump of words would also read as a list, so the other forms are looked for between the dumps.
fn numbers_in(text: &[u8], range: Range<usize>) -> impl Iterator<Item = Decoded> {
    let (text, mut start) = (&text[..range.end], range.start);
    let dumps = each(text, range.start, dump::decode)
        .map(Some)
        .chain([None]);
    dumps.flat_map(move |dump| {
        let span = dump
            .as_ref()
            .map_or(Span::new(text.len(), text.len()), |it| it.span);
        let (text, start) = (&text[..span.start], std::mem::replace(&mut start, span.end));
        let strings = each(text, start, escaped::decode).chain(each(text, start, base64::decode));
        array::each(text, start).chain(strings).chain(dump)
    })
}

/// All that `decode` finds, each from where the one before it ended.
fn each(
    text: &[u8],
    mut start: usize,
    decode: fn(&[u8], usize) -> Option<Decoded>,
) -> impl Iterator<Item = Decoded> {
    iter::from_fn(move || {
        let decoded = decode(text, start)?;
        start = decoded.span.end.max(start + 1).min(text.len());
        Some(decoded)
    })
}

fn is_module(decoded: &Decoded) -> bool {
    match gzip::start_of(&decoded.bytes, SAMPLE_BYTES) {
        Some(content) => is_binary(&content) || module_starts(&content).next().is_some(),
        None => decoded.bytes.len() > HEADER_BYTES || !decoded.diagnostics.is_empty(),
    }
}

/// Whether the module at `index` is a listing of the array beside it, which is the more exact. DXC
/// writes such a listing under `#if 0`, and other tools in a comment.
fn repeats_an_array(text: &[u8], all: &[Written], index: usize) -> bool {
    let Written::Listing(span) = all[index] else {
        return false;
    };
    let beside = [index.wrapping_sub(1), index + 1]
        .into_iter()
        .filter_map(|it| match all.get(it)? {
            Written::Numbers(it) if matches!(it.form, Form::Words | Form::Bytes) => {
                Some(it.bytes.len())
            }
            _ => None,
        });
    let sizes = Vec::from_iter(beside);
    !sizes.is_empty()
        && (text[..span.start].trim_ascii_end().ends_with(b"#if 0")
            || sizes.contains(
                &listing::decode(text, span, listing::KEEPING_IDS)
                    .bytes
                    .len(),
            ))
}
