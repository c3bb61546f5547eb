//! Search over all tables, for a term as people type it.

mod filter;
mod index;
mod line;
mod masks;
mod miss;
mod names;
mod query;
mod scope;
mod words;

use spvlens_diagnostic::{Diagnostic, Span};

pub use filter::Filter;
pub use query::Query;

use self::index::{INDEX, Indexed};
use self::query::Subject;
use self::scope::Scope;
use crate::{Category, Entry, Item, Kind, Mask, Table};

/// How well an item answers a term, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Closeness {
    /// The term is its number, or one of its names letter for letter.
    Exact,
    /// The term is one of its names in another case or spelling: `load`, `SpvOpLoad`.
    Equivalent,
    /// The term is a Vulkan or OpenCL name that unlocks it.
    Unlocked,
    /// The term is what a shading language calls it. Only [`search_with`] gives this.
    Translated,
    /// The term is a line of code or of a log that holds its name, or its table and its number.
    Mentioned,
    /// The term names its table, or is a mask with its bit set.
    Member,
    /// One of its names starts with the term.
    Prefix,
    /// One of its names holds every word of the term.
    Part,
    /// The term could be a misspelling of its name. Given only when nothing else matches.
    Guess,
}

/// One result of [`search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// What was found.
    pub item: Item,
    /// How well it answers the term.
    pub closeness: Closeness,
    /// The Vulkan or OpenCL name that the term matched, if that is how it was found.
    pub unlocked_by: Option<&'static str>,
}

/// The result of [`search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// How the term was read.
    pub query: Query,
    /// Everything that the term could mean, best first.
    pub matches: Vec<Match>,
    /// The mask that the term is about; zero if it names only the kind.
    pub mask: Option<Mask>,
    /// What is wrong with the term, or why nothing matches it well.
    pub diagnostics: Vec<Diagnostic>,
    /// What matches in any table and under any filter, the kinds aside.
    candidates: Vec<&'static Indexed>,
}

/// A match within the index.
#[derive(Clone, Copy)]
struct Hit {
    indexed: &'static Indexed,
    closeness: Closeness,
    /// Among equally close hits, the lowest comes first.
    rank: usize,
    unlocked_by: Option<&'static str>,
}

/// Looks a term up.
///
/// A term is a name, part of one, a number, a mask, a literal string or its words, or a Vulkan or
/// OpenCL name. `Kind:` in front keeps the search to one table, and alone lists that table. Any
/// [`Filter`] may follow. An empty term lists everything.
///
/// ```
/// use spvlens_grammar::search;
///
/// for term in ["SpvCapabilityInt64", "capability:0xb", "shaderInt64", "int64 env=vulkan"] {
///     assert_eq!(search(term).matches[0].item.term(), "Capability:Int64");
/// }
/// ```
pub fn search(term: &str) -> Found {
    search_with(term, &|_| Vec::new())
}

/// As [`search`], and a name also finds the entries that `translate` gives for it, best first.
pub fn search_with(term: &str, translate: &dyn Fn(&str) -> Vec<Entry>) -> Found {
    let mut diagnostics = Vec::new();
    let query = Query::parse(term, &mut diagnostics);
    let mut hits = match &query.subject {
        Subject::Refused => Vec::new(),
        Subject::Everything => listing(&query),
        Subject::Numbers(numbers) => {
            let distinct = numbers
                .iter()
                .enumerate()
                .filter(|&(i, n)| !numbers[..i].contains(n));
            let ranked = |(rank, &number)| numbered(number).map(move |hit| Hit { rank, ..hit });
            distinct.flat_map(ranked).collect()
        }
        Subject::Name => with_translations(names::hits(&query), &translate(&query.text)),
        Subject::String(_) => names::quoted_hits(&query),
        Subject::Bits => Vec::new(),
    };
    let is_entry = |indexed: &&Indexed| !matches!(indexed.item, Item::Kind(_));
    let candidates = hits
        .iter()
        .map(|hit| hit.indexed)
        .filter(is_entry)
        .collect();
    hits.retain(|hit| query.admits(hit.indexed));
    // The sort is stable, so equally good matches stay in the order of the tables.
    hits.sort_by_cached_key(|hit| match hit.closeness {
        Closeness::Member => (hit.closeness, 0, 0),
        _ => (hit.closeness, hit.rank, table_rank(hit.indexed.item)),
    });

    let masks = masks::read(&query, &mut diagnostics);
    let matches = match masks[..] {
        [] => hits.into_iter().map(Match::from).collect(),
        _ => masks.iter().copied().flat_map(masks::matches).collect(),
    };
    let mut found = Found {
        mask: masks.first().copied(),
        query,
        matches,
        diagnostics,
        candidates,
    };
    found.mask = found.mask.or_else(|| masks::implied(&found));
    if !found.diagnostics.iter().any(Diagnostic::is_error) {
        found.diagnostics.extend(miss::explain(&found));
    }
    found
}

impl Found {
    /// How many matches each table has under the term's filters, whichever table the term names.
    pub fn counts_by_table(&self) -> Vec<(Table, usize)> {
        let filtered = self.candidates.iter();
        let mut tables: Vec<_> = filtered
            .filter(|indexed| filter::passes(indexed, &self.query.filters))
            .map(|indexed| indexed.item.table())
            .collect();
        tables.sort_unstable();
        let runs = tables.chunk_by(PartialEq::eq);
        runs.map(|run| (run[0], run.len())).collect()
    }

    /// How many matches each filter would leave, in place of the term's filters with the same key.
    pub fn counts_by_filter(&self) -> Vec<(Filter, usize)> {
        let in_scope = (self.candidates.iter()).filter(|it| self.query.scope.holds(it.item));
        // Thousands of matches pass the filters in only a few hundred ways.
        let mut ways = Vec::from_iter(in_scope.map(|indexed| filter::passed(indexed)));
        ways.sort_unstable();
        let ways = Vec::from_iter(ways.chunk_by(u64::eq).map(|run| (run[0], run.len())));
        let count = |filter: Filter| {
            let filters = self.query.filters.replacing(filter.key(), Some(filter));
            let admitted = ways.iter().filter(|it| filter::admits(&filters, it.0));
            (filter, admitted.map(|it| it.1).sum())
        };
        Filter::all().map(count).collect()
    }
}

impl Hit {
    fn new(indexed: &'static Indexed, closeness: Closeness) -> Self {
        Self {
            indexed,
            closeness,
            rank: 0,
            unlocked_by: None,
        }
    }
}

impl From<Hit> for Match {
    fn from(hit: Hit) -> Self {
        Self {
            item: hit.indexed.item,
            closeness: hit.closeness,
            unlocked_by: hit.unlocked_by,
        }
    }
}

/// Adds `translations` to `hits`, where they take the place of any weaker hit and of all guesses.
fn with_translations(mut hits: Vec<Hit>, translations: &[Entry]) -> Vec<Hit> {
    for (rank, &entry) in translations.iter().enumerate() {
        let item = Item::from(entry);
        hits.retain(|hit| match hit.closeness {
            Closeness::Guess => false,
            closeness => hit.indexed.item != item || closeness < Closeness::Translated,
        });
        if hits.iter().all(|hit| hit.indexed.item != item)
            && let Some(indexed) = INDEX.iter().find(|indexed| indexed.item == item)
        {
            hits.push(Hit {
                rank,
                ..Hit::new(indexed, Closeness::Translated)
            });
        }
    }
    hits
}

/// Every entry, after the kinds that the term names.
fn listing(query: &Query) -> Vec<Hit> {
    let hit = |indexed: &'static Indexed| match (indexed.item, &query.scope) {
        (Item::Kind(_), Scope::Tables(_)) => Some(Hit::new(indexed, Closeness::Exact)),
        (Item::Kind(_) | Item::UnnumberedCapability(_), _) => None,
        _ => Some(Hit::new(indexed, Closeness::Member)),
    };
    INDEX.iter().filter_map(hit).collect()
}

fn numbered(number: u32) -> impl Iterator<Item = Hit> {
    let with_number = INDEX.iter().filter(move |i| i.item.value() == Some(number));
    with_number.map(|indexed| Hit::new(indexed, Closeness::Exact))
}

/// Of equally good matches, those from the tables that people meet most come first.
fn table_rank(item: Item) -> usize {
    const BEST_KNOWN: [Kind; 7] = [
        Kind::Op,
        Kind::Capability,
        Kind::StorageClass,
        Kind::Decoration,
        Kind::BuiltIn,
        Kind::ExecutionMode,
        Kind::ExecutionModel,
    ];
    let kind = item.table().kind();
    let listed = BEST_KNOWN.iter().position(|&known| Some(known) == kind);
    let is_core = kind.is_none_or(|kind| kind.import().is_none());
    let is_mask = kind.is_some_and(|kind| kind.category() == Category::Mask);
    listed.unwrap_or(BEST_KNOWN.len() + 2 * usize::from(!is_core) + usize::from(is_mask))
}

/// Where `part`, which is a slice of `text`, lies within it.
fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::new(start, start + part.len())
}
