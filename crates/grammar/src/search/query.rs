//! A search term taken apart, and put together again with another table or other filters.

use spvlens_diagnostic::{Diagnostic, Span};

use super::filter::{self, Filters};
use super::index::{Indexed, fold};
use super::scope::Scope;
use super::{Filter, span_of, words};
use crate::{Category, Item, Table, Version, number};

/// Several times the longest name, with its table and filters. A literal string may be longer.
const MAX_TERM_BYTES: usize = 1024;

/// What may stand between the bits of a mask.
pub(super) const BETWEEN_BITS: [char; 3] = ['|', ',', '+'];

/// How [`search`](crate::search) read a term.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) scope: Scope,
    pub(super) subject: Subject,
    /// The subject as it was typed, and where.
    pub(super) text: String,
    pub(super) span: Span,
    pub(super) filters: Filters,
    /// The length of the whole term.
    pub(super) length: usize,
}

/// What to look for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Subject {
    /// Nothing, because of an error that has been reported.
    Refused,
    Everything,
    Name,
    Numbers(Vec<u32>),
    /// Names and numbers with `|` between them.
    Bits,
    /// The words of a literal string, whether it was given as text or as numbers.
    String(Vec<u32>),
}

impl Query {
    /// The table that the term keeps to.
    pub fn table(&self) -> Option<Table> {
        self.scope.tables().first().copied()
    }

    /// Whether it looks in every table.
    pub fn is_unscoped(&self) -> bool {
        self.scope == Scope::All
    }

    /// The filters that it has.
    pub fn filters(&self) -> impl Iterator<Item = Filter> {
        self.filters.iter()
    }

    /// Whether it has nothing to look for, and so lists its table or all of them.
    pub fn is_listing(&self) -> bool {
        self.subject == Subject::Everything
    }

    /// What it looks for, as typed: the term without its table and its filters.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The numbers, if the term is one or more of them with no table.
    pub fn bare_numbers(&self) -> &[u32] {
        match (&self.subject, &self.scope) {
            (Subject::Numbers(numbers), Scope::All) => numbers,
            _ => &[],
        }
    }

    /// The words, if the term is a literal string or the words of one.
    pub fn string_words(&self) -> Option<&[u32]> {
        match &self.subject {
            Subject::String(words) => Some(words),
            _ => None,
        }
    }

    /// The same term for another table, or for all.
    pub fn with_table(&self, table: Option<Table>) -> String {
        let scope = table.map_or(Scope::All, |table| Scope::Tables(vec![table]));
        self.write(&scope, &self.filters)
    }

    /// The same term with `filter` in place of those that have this key.
    pub fn with_filter(&self, key: &str, filter: Option<Filter>) -> String {
        self.write(&self.scope, &self.filters.replacing(key, filter))
    }

    /// The same term with no filter.
    pub fn unfiltered(&self) -> String {
        self.write(&self.scope, &Filters::default())
    }

    fn write(&self, scope: &Scope, filters: &Filters) -> String {
        let prefix = match (scope, scope.tables()) {
            (Scope::SpecConstantOp, _) => "OpSpecConstantOp:".to_owned(),
            (_, []) => String::new(),
            (_, [table]) => format!("{table}:"),
            (_, [table, ..]) => format!("{}:", table.name()),
        };
        let words = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        // The filters come first, so that typing can go on at the end.
        let filters: String = filters.iter().map(|filter| format!("{filter} ")).collect();
        filters + &prefix + &words
    }

    pub(super) fn admits(&self, indexed: &Indexed) -> bool {
        let is_table = matches!(indexed.item, Item::Kind(_));
        self.scope.holds(indexed.item) && (is_table || filter::passes(indexed, &self.filters))
    }

    pub(super) fn parse(term: &str, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let trimmed = term.trim_matches(is_blank);
        let mut query = Self {
            scope: Scope::All,
            subject: Subject::Refused,
            text: String::new(),
            span: span_of(trimmed, term),
            filters: Filters::default(),
            length: term.len(),
        };
        if let Err(error) = query.read(term, diagnostics) {
            query.subject = Subject::Refused;
            diagnostics.push(error);
        }
        query
    }

    fn read(&mut self, term: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        if let Some(string) = words::read(term, self.span, diagnostics)? {
            (self.subject, self.text) = (Subject::String(string.words), string.name);
            return Ok(());
        }
        let length = self.span.range().len();
        if length > MAX_TERM_BYTES {
            let message = format!("this term has {length} bytes; the limit is {MAX_TERM_BYTES}");
            return Err(Diagnostic::error("term-too-long", message, self.span));
        }
        // Filters are blanked out rather than cut out, so that spans still count in `term`.
        let mut rest = term.to_owned();
        for word in term.split(is_blank) {
            let Some((key, value)) = word.split_once(['=', ':']) else {
                continue;
            };
            if key.eq_ignore_ascii_case("kind") {
                self.scope = match Scope::named(value, None) {
                    Some(scope) => scope,
                    None => Scope::nearly_named(value, None, term, diagnostics)?,
                };
            } else if !self
                .filters
                .read(key, value, span_of(value, term), diagnostics)
            {
                continue;
            }
            rest.replace_range(span_of(word, term).range(), &" ".repeat(word.len()));
        }
        let mut text = trim(self.scope.read(&rest, diagnostics)?);
        if let Some(filter) = version_filter(text) {
            self.filters = self.filters.replacing(filter.key(), Some(filter));
            text = &text[..0];
        }
        (self.text, self.span) = (text.to_owned(), span_of(text, &rest));
        // Without one of its filters, a list would hold what the caller meant to leave out.
        if !diagnostics.iter().any(Diagnostic::is_error) {
            self.subject = self.read_subject(text)?;
        }
        Ok(())
    }

    fn read_subject(&self, text: &str) -> Result<Subject, Diagnostic> {
        // In a mask's table, commas can only mean "and".
        let in_mask = self
            .scope
            .kinds()
            .any(|kind| kind.category() == Category::Mask);
        let is_one_word = |part: &str| !trim(part).contains(is_blank);
        let is_bits = (text.contains('|') || (in_mask && text.contains(BETWEEN_BITS)))
            && text.split(BETWEEN_BITS).all(is_one_word);
        let parts = text.split(|c| is_blank(c) || c == ',' || c == '|');
        let parts = parts.filter(|part| !part.is_empty());
        let numbers = match parts.map(number::parse).collect::<Option<Vec<_>>>() {
            _ if text.is_empty() => return Ok(Subject::Everything),
            Some(numbers) if !numbers.is_empty() => numbers,
            _ if is_bits => return Ok(Subject::Bits),
            _ => return Ok(Subject::Name),
        };
        let Ok(numbers) = numbers.into_iter().collect::<Result<Vec<_>, _>>() else {
            let message = "a SPIR-V number must be from 0 to 4294967295 (0xffffffff)";
            return Err(Diagnostic::error("number-out-of-range", message, self.span));
        };
        Ok(Subject::Numbers(match is_bits {
            true => vec![numbers.iter().fold(0, |all, bits| all | bits)],
            false => numbers,
        }))
    }
}

/// `1.4` or `SPIR-V 1.4` asks what that version brought.
fn version_filter(text: &str) -> Option<Filter> {
    Version::all().find_map(|version| {
        let before = fold(text.strip_suffix(&version.to_string())?);
        let filter = match version.minor {
            0 => Filter::CoreIn(version),
            _ => Filter::NewIn(version),
        };
        ["", "spv", "spirv", "version", "spirvversion"]
            .contains(&&*before)
            .then_some(filter)
    })
}

/// Without what clings to a name that is copied out of code or prose.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c| is_blank(c) || "\"'`,;“”‘’".contains(c))
}

/// White space, and the invisible characters that come along with copied text.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}
