//! Search over all tables, for a term as people type it.

use crate::{Category, Entry, Extension, Kind};

/// Something that a search can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// An instruction, extended instruction or enumerant.
    Entry(Entry),
    /// An extension.
    Extension(Extension),
}

/// How well an item answers a term, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Closeness {
    /// The term is its number, or one of its names letter for letter.
    Exact,
    /// The term is one of its names in another case or spelling: `load`, `SpvOpLoad`.
    Equivalent,
    /// The term names its table, or is a mask with its bit set.
    Member,
    /// One of its names starts with the term.
    Prefix,
    /// One of its names holds every word of the term.
    Part,
    /// The term could be a misspelling of one of its names. Given only when nothing else matches.
    Typo,
}

/// One result of [`search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// What was found.
    pub item: Item,
    /// Why.
    pub closeness: Closeness,
}

/// No name comes near this length, even with its kind and a namespace in front.
const MAX_TERM_BYTES: usize = 256;

/// Everything that `term` could mean, best first.
///
/// A term is a name, part of one, or a decimal or hex number. `Kind:` in front keeps the search to
/// one table, and alone lists that table.
///
/// ```
/// use spvlens_grammar::{Item, Kind, search};
///
/// let int64 = Item::Entry(Kind::Capability.by_value(11).unwrap());
/// assert_eq!(search("SpvCapabilityInt64")[0].item, int64);
/// assert_eq!(search("capability:0xb")[0].item, int64);
/// ```
pub fn search(term: &str) -> Vec<Match> {
    let term = term.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'`,;".contains(c));
    if term.is_empty() || term.len() > MAX_TERM_BYTES {
        return Vec::new();
    }
    let (items, rest) = scope(term);
    let mut matches = if let Some(number) = parse_number(rest) {
        by_number(&items, number, rest.len() < term.len())
    } else {
        by_name(&items, rest)
    };
    // The sort is stable, so equally good matches stay in the order of the tables.
    matches.sort_by_key(|found| match found.closeness {
        Closeness::Prefix | Closeness::Part => (found.closeness, found.item.bare_name().len()),
        closeness => (closeness, 0),
    });
    matches
}

impl Item {
    /// The canonical name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entry(entry) => entry.name(),
            Self::Extension(extension) => extension.name(),
        }
    }

    /// The name of its table: [`Kind::name`], or `Extension`.
    pub fn kind_name(self) -> &'static str {
        match self {
            Self::Entry(entry) => entry.kind().name(),
            Self::Extension(_) => "Extension",
        }
    }

    /// A term that finds this item first.
    pub fn term(self) -> String {
        match self.set() {
            Some(set) => format!("{}:{}:{}", set.name(), self.kind_name(), self.name()),
            None => format!("{}:{}", self.kind_name(), self.name()),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        let entries = Kind::all().flat_map(Kind::entries).map(Self::Entry);
        entries.chain(Extension::all().map(Self::Extension))
    }

    fn set(self) -> Option<Kind> {
        match self {
            Self::Entry(entry) => entry.kind().set(),
            Self::Extension(_) => None,
        }
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        let (entry, extension) = match self {
            Self::Entry(entry) => (Some(entry), None),
            Self::Extension(extension) => (None, Some(extension.name())),
        };
        entry.into_iter().flat_map(Entry::names).chain(extension)
    }

    /// `name` without the prefix that all names in the item's table share.
    fn bare(self, name: &'static str) -> &'static str {
        let prefix = match self {
            Self::Entry(entry) if entry.kind() == Kind::Op => "Op",
            Self::Entry(_) => "",
            Self::Extension(_) => "SPV_",
        };
        name.strip_prefix(prefix).unwrap_or(name)
    }

    fn bare_name(self) -> &'static str {
        self.bare(self.name())
    }
}

/// Applies each leading `Kind:`, and returns the items that are left with the rest of the term.
///
/// C++ and Rust paths (`spv::Op::OpLoad`) work the same way once their namespace is dropped.
fn scope(term: &str) -> (Vec<Item>, &str) {
    let mut items: Vec<_> = Item::all().collect();
    let mut rest = ["spv::", "spirv::"]
        .iter()
        .find_map(|n| term.strip_prefix(n))
        .unwrap_or(term);
    while let Some((table, after)) = rest.split_once(':') {
        let table = table.trim();
        let set = Kind::extended_set(table);
        rest = after.trim_start_matches(':').trim_start();
        let narrows_further = rest.contains(':');
        items.retain(|item| match set {
            Some(set) if narrows_further => item.set() == Some(set),
            Some(set) => item.kind_name() == set.name(),
            None => {
                let name = item.kind_name();
                name.eq_ignore_ascii_case(table) || table.strip_suffix("Mask") == Some(name)
            }
        });
    }
    (items, rest)
}

fn parse_number(text: &str) -> Option<u32> {
    let digits = text.strip_suffix(['u', 'U']).unwrap_or(text);
    match digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"))
    {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// A number is split into mask bits only in a named table: every number is some mask.
fn by_number(items: &[Item], number: u32, in_named_table: bool) -> Vec<Match> {
    let compare = |&item: &Item| {
        let Item::Entry(entry) = item else {
            return None;
        };
        let is_mask = in_named_table && entry.kind().category() == Category::Mask;
        if entry.value() == number {
            Some(Match {
                item,
                closeness: Closeness::Exact,
            })
        } else if is_mask && entry.value() != 0 && entry.value() & number == entry.value() {
            Some(Match {
                item,
                closeness: Closeness::Member,
            })
        } else {
            None
        }
    };
    items.iter().filter_map(compare).collect()
}

fn by_name(items: &[Item], text: &str) -> Vec<Match> {
    let term = NameTerm {
        text,
        folded: fold(text),
        words: text.split_whitespace().map(fold).collect(),
    };
    if term.folded.is_empty() && !text.is_empty() {
        return Vec::new();
    }
    let compare = |&item: &Item| {
        Some(Match {
            item,
            closeness: term.closeness(item)?,
        })
    };
    let matches: Vec<_> = items.iter().filter_map(compare).collect();
    if matches.is_empty() {
        typos(items, &term.folded)
    } else {
        matches
    }
}

struct NameTerm<'a> {
    text: &'a str,
    folded: String,
    words: Vec<String>,
}

impl NameTerm<'_> {
    fn closeness(&self, item: Item) -> Option<Closeness> {
        let table = fold(item.kind_name());
        // spirv.h writes `SpvCapabilityInt64`, and `SpvLoopControlUnrollMask` for a mask bit.
        let unprefixed = self.folded.strip_prefix("spv").unwrap_or(&self.folded);
        let in_table = unprefixed.strip_prefix(&table);
        if self.text.is_empty() || in_table == Some("") {
            return Some(Closeness::Member);
        }
        let bit = in_table.and_then(|name| name.strip_suffix("mask"));
        let spellings = [Some(self.folded.as_str()), in_table, bit];
        let compare = |name: &'static str| {
            let (whole, bare) = (fold(name), fold(item.bare(name)));
            if name == self.text {
                Some(Closeness::Exact)
            } else if spellings
                .iter()
                .flatten()
                .any(|s| *s == whole || *s == bare)
            {
                Some(Closeness::Equivalent)
            } else if whole.starts_with(&self.folded) || bare.starts_with(&self.folded) {
                Some(Closeness::Prefix)
            } else if self
                .words
                .iter()
                .all(|word| whole.contains(word) || *word == table)
            {
                Some(Closeness::Part)
            } else {
                None
            }
        };
        item.names().filter_map(compare).min()
    }
}

/// The items that are the fewest edits away, allowing one edit for every four letters, up to three.
fn typos(items: &[Item], folded: &str) -> Vec<Match> {
    let allowed = (folded.len() / 4).min(3);
    let distance = |item: Item| {
        item.names()
            .flat_map(|name| [fold(name), fold(item.bare(name))])
            .filter(|name| name.len().abs_diff(folded.len()) <= allowed)
            .map(|name| strsim::osa_distance(folded, &name))
            .min()
            .filter(|&distance| distance <= allowed)
    };
    let near: Vec<_> = items
        .iter()
        .filter_map(|&item| Some((distance(item)?, item)))
        .collect();
    let fewest = near.iter().map(|&(distance, _)| distance).min();
    near.into_iter()
        .filter(|&(distance, _)| Some(distance) == fewest)
        .map(|(_, item)| Match {
            item,
            closeness: Closeness::Typo,
        })
        .collect()
}

/// Letters and digits only, in lower case, so that `ray_query` equals `RayQuery`.
fn fold(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .map(|c| c.to_ascii_lowercase())
        .collect()
}
