//! Terms that are a mask: a number in a mask's table, or bits with `|` between them.

use spvlens_diagnostic::{Diagnostic, Span, closest};

use super::index::fold;
use super::names::Name;
use super::query::{BETWEEN_BITS, Subject};
use super::{Closeness, Found, Hit, Match, Query, span_of};
use crate::{Entry, Item, Kind, Mask, Table, number};

/// The masks that the query can be. A bare number is none, since every number is some mask.
pub(super) fn read(query: &Query, diagnostics: &mut Vec<Diagnostic>) -> Vec<Mask> {
    let named = query.scope.kinds();
    let masks = match &query.subject {
        Subject::Numbers(numbers) => {
            let value = numbers.iter().fold(0, |all, bits| all | bits);
            named.filter_map(|kind| Mask::new(kind, value)).collect()
        }
        Subject::Bits => from_bits(query, diagnostics),
        Subject::Name => unnamed_zero(query),
        _ => Vec::new(),
    };
    if let Some(mask) = masks.first().filter(|mask| mask.unknown_bits() != 0) {
        let (unknown, kind) = (mask.unknown_bits(), mask.kind().name());
        let bits = if unknown.is_power_of_two() {
            "bit"
        } else {
            "bits"
        };
        let message = format!("unknown {bits}: `{kind}` has no name for `{unknown:#x}`");
        diagnostics.push(Diagnostic::warning("unknown-bits", message, query.span));
    }
    masks
}

/// A few masks have no entry for zero, although spirv.h has `Spv<Kind>MaskNone` for every one.
fn unnamed_zero(query: &Query) -> Vec<Mask> {
    let folded = fold(&query.text);
    let is_meant = |kind: &Kind| match query.table() {
        Some(_) => folded == "none" && query.scope.holds(Item::Kind(*kind)),
        None => {
            folded.trim_start_matches("spv").strip_suffix("masknone") == Some(&fold(kind.name()))
        }
    };
    let kinds = Kind::all()
        .filter(|kind| kind.by_value(0).is_none())
        .filter(is_meant);
    kinds.filter_map(|kind| Mask::new(kind, 0)).collect()
}

/// The mask as a whole, then each of its bits.
pub(super) fn matches(mask: Mask) -> impl Iterator<Item = Match> {
    let whole = Item::from(mask);
    let bits = mask
        .entries()
        .map(Item::Entry)
        .filter(move |&bit| bit != whole);
    let items = [(whole, Closeness::Exact)].into_iter();
    let items = items.chain(bits.map(|bit| (bit, Closeness::Member)));
    items.map(|(item, closeness)| Match {
        item,
        closeness,
        unlocked_by: None,
    })
}

/// The mask of a term that names one bit, or only the kind.
pub(super) fn implied(found: &Found) -> Option<Mask> {
    let is_named = found.query.subject == Subject::Name;
    let best = found.matches.first();
    match best.filter(|best| is_named && best.closeness <= Closeness::Equivalent) {
        Some(best) => Mask::new(best.item.table().kind()?, best.item.value().unwrap_or(0)),
        None => Mask::new(found.query.table()?.kind()?, 0),
    }
}

/// The mask in each kind that has all the bits, or else in the first that has the most of them.
fn from_bits(query: &Query, diagnostics: &mut Vec<Diagnostic>) -> Vec<Mask> {
    let parts = query.text.split(BETWEEN_BITS);
    let parts =
        parts.map(|part| part.trim_matches(|c: char| c.is_whitespace() || "()".contains(c)));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let meanings: Vec<_> = parts.iter().map(|part| entries_named(part)).collect();

    let kinds = Kind::all().filter(|&kind| query.scope.holds(Item::Kind(kind)));
    let reading = |kind: Kind| {
        let (mut value, mut unknown) = (0, Vec::new());
        for (&part, entries) in parts.iter().zip(&meanings) {
            let named = entries.iter().find(|entry| entry.kind() == kind);
            match named
                .map(|entry| entry.value())
                .or_else(|| number::parse(part)?.ok())
            {
                Some(bits) => value |= bits,
                None => unknown.push(part),
            }
        }
        Some((Mask::new(kind, value)?, unknown))
    };
    let readings: Vec<_> = kinds.filter_map(reading).collect();
    let best = readings.iter().min_by_key(|(_, unknown)| unknown.len());
    let is_some_kind = |(mask, _): &&(Mask, _)| {
        let mut named = meanings.iter().flatten();
        query.table().is_some() || named.any(|entry| entry.kind() == mask.kind())
    };
    let Some((mask, unknown)) = best.filter(is_some_kind) else {
        let message = match query.table().map(Table::name) {
            Some(table) => format!("`{table}` is not a mask, so its values cannot be combined"),
            None => "no mask has bits with these names".to_owned(),
        };
        diagnostics.push(Diagnostic::error("no-match", message, query.span));
        return Vec::new();
    };
    if unknown.is_empty() {
        let complete = readings.iter().filter(|(_, unknown)| unknown.is_empty());
        return complete.map(|&(mask, _)| mask).collect();
    }
    diagnostics.extend(
        unknown
            .iter()
            .map(|part| unknown_bit(mask.kind(), part, query)),
    );
    vec![*mask]
}

/// A bit may come with its path, as in `spv::MemorySemanticsMask::Acquire`.
fn entries_named(part: &str) -> Vec<Entry> {
    let name = Name::new(part.rsplit(':').next().unwrap_or(part));
    let entry = |hit: Hit| match hit.indexed.item {
        Item::Entry(entry) if hit.closeness <= Closeness::Equivalent => Some(entry),
        _ => None,
    };
    name.whole_hits().into_iter().filter_map(entry).collect()
}

fn unknown_bit(kind: Kind, part: &str, query: &Query) -> Diagnostic {
    let start = query.span.start + span_of(part, &query.text).start;
    let span = Span::new(start, start + part.len());
    let message = format!("`{}` has no bit `{part}`", kind.name());
    let error = Diagnostic::error("unknown-bit-name", message, span);
    match closest(part, kind.entries().flat_map(Entry::names)) {
        Some(near) => error.with_fix(format!("Change to `{near}`"), span, near),
        None => error,
    }
}
