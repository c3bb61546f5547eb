//! What a term can be besides a name or a number in a table.

use spvlens_grammar::{Entry, Found, Kind, LiteralString, MAGIC, Mask, Version, generator_name};
use spvlens_model::Model;
use spvlens_module::Module;
use spvlens_protocol::inspect::{Ids, Look, Row, Rows};
use spvlens_protocol::reference::Group;
use spvlens_protocol::{Style, Token};

use super::Rule;
use super::phrase::{fact, lines};
use crate::inspect;
use crate::token::{self, plain};

/// Generators count their versions from 0, so a word with a higher one is something else.
const MAX_GENERATOR_VERSION: u32 = 255;

/// A number with another meaning and more bits than this is a mask only by chance.
const MAX_LIKELY_BITS: u32 = 4;

pub(super) struct Readings {
    pub(super) groups: Vec<Group>,
    pub(super) weight: Weight,
}

/// What the readings count for, beside the matches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    /// They do not make the term a known one. Most numbers are some mask.
    Chance,
    /// They answer the term, even if nothing matches it.
    Answer,
    /// The term is whole instructions or a VUID, so its numbers mean nothing one by one.
    OnlyAnswer,
}

pub(super) fn of(term: &str, found: &Found) -> Readings {
    let query = &found.query;
    if let Some(only) = rule(term).or_else(|| instructions(query.bare_numbers())) {
        return Readings {
            groups: vec![only],
            weight: Weight::OnlyAnswer,
        };
    }
    let number = match query.bare_numbers() {
        &[number] => Some(number),
        _ => None,
    };
    let mut groups = Vec::from_iter(versions_taken(query.text()));
    let as_word = [header_word, first_word, generator, text];
    groups.extend(as_word.iter().filter_map(|read| read(number?)));
    let weight = if groups.is_empty() {
        Weight::Chance
    } else {
        Weight::Answer
    };

    let is_explained = weight == Weight::Answer || !found.matches.is_empty();
    let is_likely = |number: &u32| !is_explained || number.count_ones() <= MAX_LIKELY_BITS;
    groups.extend(number.filter(is_likely).and_then(masks));
    Readings { groups, weight }
}

fn header_word(word: u32) -> Option<Group> {
    let version = Version::from_word(word);
    let meaning = if word == MAGIC {
        "The magic number".to_owned()
    } else if word == MAGIC.swap_bytes() {
        "The magic number, read in the other byte order".to_owned()
    } else if word & 0xff00_00ff == 0 && Version::all().any(|known| known == version) {
        format!("The version of SPIR-V {version}")
    } else {
        return None;
    };
    fact("In a header", &meaning)
}

fn first_word(word: u32) -> Option<Group> {
    let (count, entry) = (word >> 16, Entry::of_first_word(word)?);
    let plural = if count == 1 { "" } else { "s" };

    fact(
        "As a first word",
        &format!("`{}`, {count} word{plural} long", entry.name()),
    )
}

fn generator(word: u32) -> Option<Group> {
    let (tool, version) = ((word >> 16) as u16, word & 0xffff);
    generator_name(tool).filter(|_| tool > 0 && version <= MAX_GENERATOR_VERSION)?;
    fact(
        "As a generator",
        &spvlens_grammar::generator(tool).in_full(version as u16),
    )
}

fn text(word: u32) -> Option<Group> {
    let text = LiteralString::at_start_of(&[word]).to_string();
    let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || "._ ".contains(c);
    let is_text = text.len() >= 3 && text.chars().all(is_in_a_name);
    let term = format!("LiteralString:{word:#010x}");
    let line = vec![token::linked(&format!("\"{text}\""), Style::String, term)];
    lines("As text", vec![line]).filter(|_| is_text)
}

/// The core masks that have a name for each of the number's bits. One bit is a match already.
fn masks(number: u32) -> Option<Group> {
    let core = Kind::all().filter(|kind| kind.set().is_none() && number.count_ones() > 1);
    let masks = core.filter_map(|kind| Mask::new(kind, number));
    let line = |mask: Mask| vec![token::item(mask.kind()), plain(": "), token::item(mask)];
    lines(
        "As a mask",
        masks
            .filter(|mask| mask.unknown_bits() == 0)
            .map(line)
            .collect(),
    )
}

/// Several numbers that are whole instructions, as the inspector would list them.
fn instructions(words: &[u32]) -> Option<Group> {
    let mut rest = words;
    while let Some(&first) = rest.first().filter(|_| words.len() > 1) {
        Entry::of_first_word(first)?;
        rest = rest.get((first >> 16) as usize..)?;
    }
    let header = [MAGIC, 0x0001_0000, 0, u32::MAX, 0];
    let bytes: Vec<_> = header
        .iter()
        .chain(words)
        .flat_map(|word| word.to_le_bytes())
        .collect();
    let module = Module::read(&bytes).ok().filter(|_| words.len() > 1)?;
    let request = Rows {
        count: u32::MAX,
        look: Look {
            ids: Ids::Numbers,
            ..Look::default()
        },
        ..Rows::default()
    };
    let line = |row: Row| {
        let result = row
            .result
            .map(|id| token::styled(&format!("{id} = "), Style::Id));
        // There is no module around them, so an id neither leads anywhere nor lacks a definition.
        let unlinked = |mut piece: Token| {
            piece.row = None;
            if piece.text.starts_with('%') {
                piece.style = Style::Id;
            }
            piece
        };
        result
            .into_iter()
            .chain(row.tokens.into_iter().map(unlinked))
            .collect()
    };
    lines(
        "As instructions",
        inspect::rows(&Model::new(module), &request)
            .rows
            .into_iter()
            .map(line)
            .collect(),
    )
}

fn rule(term: &str) -> Option<Group> {
    let rule = Rule::of(spvlens_message::vuids(term).next()?);
    Some(Group {
        url: rule.url,
        ..lines(&rule.name, rule.lines)?
    })
}

/// What a version or an extension of the host's API unlocks that is in no table.
fn versions_taken(name: &str) -> Option<Group> {
    let newest = Version::newest_for(name)?;
    let earlier = if newest.minor > 0 { " and earlier" } else { "" };
    fact("Takes SPIR-V", &format!("{newest}{earlier}"))
}
