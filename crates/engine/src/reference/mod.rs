//! Search results, with the grammar's facts put into words and pictures.

mod browse;
mod describe;
mod details;
mod environments;
mod graph;
mod layout;
mod phrase;
mod readings;

use spvlens_diagnostic::Positions;
use spvlens_grammar::{self as grammar, Closeness, Item, Kind};
use spvlens_protocol::reference::{Bit, LiteralString, Mask, Matches, Search};
use spvlens_protocol::{Diagnostic, record};

use self::phrase::names;

/// Finds everything that a name, part of a name or a number could mean.
pub fn search(request: &Search) -> Matches {
    let found = grammar::search(&request.term);
    let is_table = |found: &&grammar::Match| matches!(found.item, Item::Kind(_));
    let (tables, matches): (Vec<&grammar::Match>, Vec<_>) =
        found.matches.iter().partition(is_table);
    let (tables, near_tables): (Vec<_>, Vec<_>) = tables.into_iter().partition(|t| is_exact(t));

    let mut details_left = request.details;
    let mut describe = |found: &grammar::Match| {
        let mut described = describe::describe(found);
        if described.exact && request.related {
            describe::relate(found.item, &mut described);
        }
        if described.exact && details_left > 0 {
            details_left -= 1;
            described.details = Some(details::details(found.item));
        }
        described
    };
    let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
    let mut reply = record!(Matches {
        total: matches.len() as u32,
        matches: matches.into_iter().take(limit).map(&mut describe).collect(),
        tables: tables.into_iter().take(limit).map(&mut describe).collect(),
        mask: found.mask.map(mask),
        string: found.query.string_words().map(string),
    });

    let readings = readings::of(&found);
    let positions = Positions::new(&request.term);
    let diagnostics = found.diagnostics.iter();
    let diagnostics = diagnostics.filter(|d| !(readings.are_an_answer && d.code == "no-match"));
    reply.diagnostics = diagnostics
        .map(|d| Diagnostic::in_text(d, &positions))
        .collect();
    reply.readings = readings.groups;
    let near_tables = near_tables.iter().map(|table| table.item);
    reply.readings.extend(names("Tables", near_tables));
    if request.browse && reply.string.is_none() {
        browse::add(&found, &mut reply);
    }
    reply
}

fn is_exact(found: &grammar::Match) -> bool {
    found.closeness <= Closeness::Unlocked
}

fn mask(mask: grammar::Mask) -> Mask {
    let kind: Kind = mask.kind();
    let named = kind.entries().filter(|entry| entry.value() != 0);
    let named = named.map(|entry| (Some(entry.name().to_owned()), entry.value()));
    let unknown = kind
        .bits(mask.value())
        .filter_map(Result::err)
        .map(|bit| (None, bit));
    record!(Mask {
        kind: grammar::Table::Kind(kind).to_string(),
        value: mask.value(),
        names: mask.to_string(),
        unknown_bits: mask.unknown_bits(),
        bits: named
            .chain(unknown)
            .map(|(name, value)| record!(Bit { name, value }))
            .collect(),
    })
}

fn string(words: &[u32]) -> LiteralString {
    record!(LiteralString {
        text: grammar::LiteralString::at_start_of(words).to_string(),
        words: words.to_vec(),
    })
}
