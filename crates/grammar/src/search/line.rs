//! The names and numbers that stand in a line of assembly, of code or of a log.

use super::names::Name;
use super::scope::Scope;
use super::{Closeness, Hit, numbered};
use crate::{Category, Item, number};

/// The most words in a table's name: `ray query committed intersection type`.
const MAX_TABLE_WORDS: usize = 5;

/// In the order of the line. A number counts only after the name of its table.
pub(super) fn mentioned(line: &str) -> Vec<Hit> {
    let words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"_.%".contains(c));
    let words = words.map(|word| word.trim_end_matches('.'));
    let words: Vec<_> = words
        .filter(|word| !word.is_empty() && !word.starts_with('%'))
        .collect();

    let (mut hits, mut table) = (Vec::<Hit>::new(), None::<Scope>);
    for (index, word) in words.iter().enumerate().filter(|_| words.len() > 1) {
        let found = match number::parse(word).and_then(Result::ok).zip(table.as_ref()) {
            Some((number, table)) => numbered(number)
                .filter(|hit| table.holds(hit.indexed.item))
                .collect(),
            None => named(word),
        };
        for hit in found {
            if hits
                .iter()
                .all(|earlier| earlier.indexed.item != hit.indexed.item)
            {
                hits.push(Hit {
                    closeness: Closeness::Mentioned,
                    rank: index,
                    ..hit
                });
            }
        }
        let mut starts = index.saturating_sub(MAX_TABLE_WORDS - 1)..=index;
        let ending_here =
            starts.find_map(|start| Scope::named(&words[start..=index].concat(), None));
        table = ending_here.or(table.filter(|_| number::parse(word).is_none()));
    }
    hits
}

fn named(word: &str) -> Vec<Hit> {
    // Plain lower-case words, such as OpenCL's `select`, are more likely prose.
    if !word.contains(|c: char| c.is_ascii_uppercase() || c == '_') {
        return Vec::new();
    }
    let name = Name::new(word);
    let is_meant = |hit: &Hit| match hit.indexed.item {
        Item::Kind(kind) if kind.category() != Category::ExtendedSet => false,
        _ => hit.closeness != Closeness::Equivalent || name.has_namespace(),
    };
    name.whole_hits().into_iter().filter(is_meant).collect()
}
