//! Finds overloads by words of their names and types.

use spvlens_diagnostic::closest;

use super::{Catalogue, Overload, Row};
use crate::lexer::is_word_byte;
use crate::limits::MAX_SEARCH_WORDS;
use crate::signature::Signature;
use crate::text::TextKind;
use crate::unmangled;
use crate::vocabulary::builtin_type;

/// What [`Catalogue::search`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found<'a> {
    /// The functions, the best first, each with the number of its overloads that match.
    pub names: Vec<(&'a str, usize)>,
    /// The first of those overloads.
    pub overloads: Vec<Overload>,
    /// If nothing matches, a name that one of the words may be a misspelling of.
    pub suggestion: Option<&'a str>,
    /// If nothing matches because the built-in has no overloads, what it is instead.
    pub remark: Option<String>,
}

/// A word of a search.
struct Word {
    text: String,
    /// For each type, whether it has the word.
    types: Vec<bool>,
}

impl Catalogue {
    /// The overloads that have every word of `term` in their name or in one of their types.
    ///
    /// A symbol or a prototype is taken for its function's name. At most `limit` are listed.
    ///
    /// ```
    /// use spvlens_mangle::Catalogue;
    ///
    /// let catalogue = Catalogue::read(Catalogue::SOURCE).unwrap();
    /// let found = catalogue.search("vload4 half constant", 1);
    /// assert_eq!(found.overloads[0].to_string(), "half4 vload4(size_t, const __constant half *)");
    /// ```
    pub fn search(&self, term: &str, limit: usize) -> Found<'_> {
        let term = function_in(term).unwrap_or_else(|| with_short_names(term));
        let words: Vec<_> = words(&term)
            .take(MAX_SEARCH_WORDS)
            .map(|text| self.word(text))
            .collect();
        let mut names: Vec<_> = self.names().collect();
        // The whole of a name beats its start, that its middle, and that a word of a type.
        let rank =
            |name: &str, word: &str| [name != word, !name.starts_with(word), !name.contains(word)];
        names.sort_by_cached_key(|name| {
            let best = words.iter().map(|word| rank(name, &word.text)).min();
            // `vload4` comes before `vload16`.
            (
                best,
                name.trim_end_matches(|c: char| c.is_ascii_digit()),
                name.len(),
            )
        });

        let mut found = Found::default();
        for name in names {
            let lower = name.to_ascii_lowercase();
            let wanted: Vec<_> = words
                .iter()
                .filter(|word| !lower.contains(&word.text))
                .collect();
            let is_match = |row: &&Row| {
                (wanted.iter()).all(|word| row.types.iter().any(|&index| word.types[index]))
            };
            let rows = self.rows(name).iter().filter(is_match);
            found
                .names
                .extend(Some((name, rows.clone().count())).filter(|&(_, count)| count > 0));
            let room = limit - found.overloads.len();
            found
                .overloads
                .extend(rows.take(room).map(|row| self.overload(name, row)));
        }
        if found.names.is_empty() {
            let is_unknown = |word: &&Word| {
                !word.types.contains(&true) && !self.names().any(|name| name.contains(&word.text))
            };
            found.remark = words.iter().find_map(|word| special(&word.text));
            let mut unknown = words
                .iter()
                .filter(|word| found.remark.is_none() && is_unknown(word));
            found.suggestion = unknown.find_map(|word| closest(&word.text, self.names()));
        }
        found
    }

    /// A word stands for itself among the types, so that `float` is not `float4`, and only if none
    /// has it for the start of one.
    fn word(&self, text: &str) -> Word {
        let text = text.to_ascii_lowercase();
        let having = |is_it: &dyn Fn(&str) -> bool| {
            Vec::from_iter(self.types.iter().map(|(_, ty)| words(ty).any(is_it)))
        };
        let mut types = having(&|word| word == text);
        if !types.contains(&true) {
            types = having(&|word| word.starts_with(&text));
        }
        Word { text, types }
    }
}

/// The identifiers in `text`, without the optional underscores of OpenCL C's keywords.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !u8::try_from(c).is_ok_and(is_word_byte))
        .map(|word| word.strip_prefix("__").unwrap_or(word))
        .filter(|word| !word.is_empty())
}

/// `term` with `uint` for `unsigned int`, and so on.
fn with_short_names(term: &str) -> String {
    let mut words = words(term).peekable();
    let mut short = String::new();
    while let Some(mut word) = words.next() {
        if word == "unsigned" {
            short.push('u');
            word = words
                .next_if(|next| matches!(*next, "char" | "short" | "int" | "long"))
                .unwrap_or("int");
        }
        short.extend([word, " "]);
    }
    short
}

/// What `name` is, if it is a built-in that the header does not overload.
fn special(name: &str) -> Option<String> {
    if name.strip_prefix("as_").and_then(builtin_type).is_some() {
        return Some(format!(
            "`{name}` is a macro for a bit cast, so it has no symbol"
        ));
    }
    let symbols = unmangled::symbols(name)?.join("`, `");
    Some(format!(
        "`{name}` has no overloads and is not mangled; clang's calls go to `{symbols}`"
    ))
}

/// The name of the function, if `term` is a symbol or a prototype.
fn function_in(term: &str) -> Option<String> {
    match TextKind::of(term) {
        TextKind::Prototype => Some(term.parse::<Signature>().ok()?.name),
        _ => Some(term[crate::demangle(term, None).name()?.range()].to_owned()),
    }
}
