//! Search results: as data for scripts, and in words and pictures for people.

mod controls;
mod data;
mod describe;
mod descriptions;
mod details;
mod environments;
mod explained;
mod graph;
mod layout;
mod mentions;
pub(crate) mod phrase;
mod readings;
mod rules;

use spvlens_diagnostic::Positions;
use spvlens_grammar::{self as grammar, Found, Item};
use spvlens_protocol::Diagnostic;
use spvlens_protocol::reference::{Bit, Browse, Group, LiteralString, Mask, Matches, Page, Search};

use self::describe::is_exact;
pub(crate) use self::environments::{in_vulkan, with_properties};
pub(crate) use self::explained::preview;
pub use self::explained::{browse, search};
pub(crate) use self::phrase::{lines, sentence};
use self::readings::Weight;
pub(crate) use self::rules::Rule;

/// As [`search`], from the tables alone: no entry says what it does.
pub(crate) fn search_tables(request: &Search) -> Matches {
    Outcome::of(&request.term, grammar::search(&request.term), request.limit).as_data()
}

/// As [`browse`], likewise.
pub(crate) fn browse_tables(request: &Browse) -> Page {
    Outcome::of(&request.term, grammar::search(&request.term), request.limit).as_page(request)
}

/// What both kinds of answer are made from.
struct Outcome {
    found: Found,
    /// Those within the limit, leaving out whole tables.
    matches: Vec<grammar::Match>,
    total: u32,
    /// The tables that the term names exactly.
    tables: Vec<grammar::Match>,
    readings: Vec<Group>,
    diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    fn of(term: &str, found: Found, limit: Option<u32>) -> Self {
        let readings = readings::of(term, &found);
        let (mut tables, mut matches): (Vec<_>, Vec<_>) =
            found.matches.iter().copied().partition(is_table);
        matches.retain(|_| readings.weight != Weight::OnlyAnswer);
        let total = matches.len() as u32;
        matches.truncate(limit.unwrap_or(total) as usize);
        tables.retain(is_exact);

        let positions = Positions::new(term);
        let diagnostics = found.diagnostics.iter();
        let diagnostics = diagnostics.filter(|d| match readings.weight {
            Weight::Chance => true,
            Weight::Answer => d.code != "no-match",
            Weight::OnlyAnswer => false,
        });
        Self {
            diagnostics: diagnostics
                .map(|d| Diagnostic::in_text(d, &positions))
                .collect(),
            readings: readings.groups,
            found,
            matches,
            total,
            tables,
        }
    }

    fn as_data(&self) -> Matches {
        let sentences = |group: &Group| {
            let lines = group
                .lines
                .iter()
                .map(|line| line.iter().map(|piece| &*piece.text).collect());
            lines
                .chain(group.url.clone())
                .map(|line: String| format!("{}: {line}", group.title))
                .collect::<Vec<_>>()
        };
        Matches {
            matches: self.matches.iter().map(data::facts).collect(),
            total: self.total,
            tables: self.tables.iter().map(data::facts).collect(),
            readings: self.readings.iter().flat_map(sentences).collect(),
            mask: self.found.mask.map(mask),
            string: self.found.query.string_words().map(string),
            diagnostics: self.diagnostics.clone(),
        }
    }

    fn as_page(&self, request: &Browse) -> Page {
        let mut details_left = request.details;
        let mut row = |found: &grammar::Match| {
            let mut row = describe::row(found);
            if row.exact && details_left > 0 {
                details_left -= 1;
                row.details = Some(details::details(found.item));
            }
            row
        };
        let mut page = Page {
            rows: self.matches.iter().map(&mut row).collect(),
            total: self.total,
            tables: self.tables.iter().map(&mut row).collect(),
            readings: self.readings.clone(),
            mask: self.found.mask.map(mask),
            string: self.found.query.string_words().map(string),
            diagnostics: self.diagnostics.clone(),
            index: Vec::new(),
            facets: Vec::new(),
            lists: Vec::new(),
        };
        let near_tables = self
            .found
            .matches
            .iter()
            .filter(|found| is_table(found) && !is_exact(found));
        page.readings
            .extend(phrase::names("Tables", near_tables.map(|table| table.item)));
        if request.controls && page.string.is_none() {
            controls::add(&self.found, &mut page);
        }
        page
    }
}

fn is_table(found: &grammar::Match) -> bool {
    matches!(found.item, Item::Kind(_))
}

fn mask(mask: grammar::Mask) -> Mask {
    let kind = mask.kind();
    let named = kind.entries().filter(|entry| entry.value() != 0);
    let named = named.map(|entry| (Some(entry.name().to_owned()), entry.value()));
    let unknown = kind
        .bits(mask.value())
        .filter_map(Result::err)
        .map(|bit| (None, bit));
    Mask {
        kind: grammar::Table::Kind(kind).to_string(),
        value: mask.value(),
        names: mask.to_string(),
        unknown_bits: mask.unknown_bits(),
        bits: named
            .chain(unknown)
            .map(|(name, value)| Bit { name, value })
            .collect(),
    }
}

fn string(words: &[u32]) -> LiteralString {
    LiteralString {
        text: grammar::LiteralString::at_start_of(words).to_string(),
        words: words.to_vec(),
    }
}
