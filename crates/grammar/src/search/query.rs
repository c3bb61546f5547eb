//! A search term taken apart, and put together again with another table or other filters.

use spvlens_diagnostic::{Diagnostic, Span, closest};

use super::filter::{self, Filters};
use super::index::{Indexed, fold};
use super::{Filter, span_of, words};
use crate::{Category, Item, Kind, Table, number};

/// Several times the longest name, with its table and filters. A literal string may be longer.
const MAX_TERM_BYTES: usize = 1024;

/// Other names for tables, folded: plurals, the specification's headings, and C++ namespaces.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("capabilities", "Capability"),
    ("extensions", "Extension"),
    ("glsl", "GLSL.std.450"),
    ("imageoperand", "ImageOperands"),
    ("instruction", "Op"),
    ("memoryoperand", "MemoryAccess"),
    ("memoryoperands", "MemoryAccess"),
    ("opcode", "Op"),
    ("opencl", "OpenCL.std"),
    ("opencllib", "OpenCL.std"),
    ("openclstd100", "OpenCL.std"),
    ("string", "LiteralString"),
];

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

/// Where to look.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Scope {
    All,
    /// Several if extended sets have kinds of the same name.
    Tables(Vec<Table>),
    /// The instructions that `OpSpecConstantOp` allows.
    SpecConstantOp,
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

    /// The number, if the term is one with no table.
    pub fn bare_number(&self) -> Option<u32> {
        match (&self.subject, &self.scope) {
            (Subject::Numbers(numbers), Scope::All) if numbers.len() == 1 => Some(numbers[0]),
            _ => None,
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
        let mut term = prefix + &words;
        for filter in filters.iter() {
            term = format!("{term} {filter}");
        }
        term.trim_start().to_owned()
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
                self.scope = scope_named(value, None, term, diagnostics)?;
            } else if !self
                .filters
                .read(key, value, span_of(value, term), diagnostics)
            {
                continue;
            }
            rest.replace_range(span_of(word, term).range(), &" ".repeat(word.len()));
        }
        let text = trim(self.read_scope(&rest, diagnostics)?);
        (self.text, self.span) = (text.to_owned(), span_of(text, &rest));
        self.subject = self.read_subject(text)?;
        Ok(())
    }

    /// Applies each leading `Kind:` and returns what follows. C++ and Rust paths work the same way.
    fn read_scope<'t>(
        &mut self,
        term: &'t str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<&'t str, Diagnostic> {
        let mut rest = trim(term);
        while let Some((name, after)) = rest.split_once(':') {
            let name = trim(name);
            // `VkPhysicalDeviceFeatures::shaderInt64` is one name, and each bit may have a path.
            if fold(name).starts_with("vk") || name.contains('|') {
                break;
            }
            if !["", "spv", "spirv", "rspirv"].contains(&name) {
                let within = self.table().and_then(Table::kind).and_then(Kind::import);
                self.scope = scope_named(name, within, term, diagnostics)?;
            }
            rest = after.trim_start_matches(':');
        }
        // `Capability 11`, and as in assembly `OpCapability Int64`. A table's name before another
        // word may be just a word: `scope memory`.
        if let (Scope::All, Some((first, after))) = (&self.scope, rest.split_once(is_blank)) {
            let is_value = number::parse(trim(after)).is_some() || after.contains('|');
            let declared = first
                .strip_prefix("Op")
                .filter(|_| Kind::Op.by_name(first).is_some());
            let scope = declared.or(is_value.then_some(first));
            if let Some(scope) = scope.and_then(|name| Scope::named(name, None)) {
                (self.scope, rest) = (scope, after);
            }
        }
        // The value of a scope operand is that of the constant whose id it is.
        if let Some(kind) = self.table().and_then(|table| table.kind()?.constant_kind())
            && !trim(rest).is_empty()
        {
            self.scope = Scope::Tables(vec![Table::Kind(kind)]);
        }
        Ok(rest)
    }

    fn read_subject(&self, text: &str) -> Result<Subject, Diagnostic> {
        let is_bits = text.contains('|');
        let parts = text.split(|c| is_blank(c) || c == ',' || c == '|');
        let parts = parts.filter(|part| !part.is_empty());
        let numbers = match parts.map(number::parse).collect::<Option<Vec<_>>>() {
            _ if text.is_empty() => return Ok(Subject::Everything),
            Some(numbers) if !numbers.is_empty() => numbers,
            _ if is_bits => return Ok(Subject::Bits),
            _ => return Ok(Subject::Name),
        };
        let Ok(mut numbers) = numbers.into_iter().collect::<Result<Vec<_>, _>>() else {
            let message = "SPIR-V's numbers are words: from 0 to 4294967295, or 0xffffffff";
            return Err(Diagnostic::error("number-out-of-range", message, self.span));
        };
        if is_bits {
            numbers = vec![numbers.iter().fold(0, |all, bits| all | bits)];
        }
        let mut distinct = Vec::new();
        for number in numbers {
            if !distinct.contains(&number) {
                distinct.push(number);
            }
        }
        Ok(Subject::Numbers(distinct))
    }
}

impl Scope {
    pub(super) fn holds(&self, item: Item) -> bool {
        match (self, item) {
            (Self::All, _) => true,
            (Self::Tables(tables), _) => tables.contains(&item.table()),
            (Self::SpecConstantOp, Item::Entry(entry)) => entry.in_spec_constant_op().is_some(),
            (Self::SpecConstantOp, _) => false,
        }
    }

    pub(super) fn tables(&self) -> &[Table] {
        match self {
            Self::Tables(tables) => tables,
            _ => &[],
        }
    }

    /// `within` is the extended set that an earlier part of the term named.
    fn named(name: &str, within: Option<Kind>) -> Option<Self> {
        let folded = fold(name);
        let other = OTHER_NAMES.iter().find(|(other, _)| *other == folded);
        let revised = Kind::extended_set(name).map(Kind::name);
        let folded = other
            .map(|&(_, name)| name)
            .or(revised)
            .map_or(folded, fold);
        let bare = folded.strip_prefix("spv").unwrap_or(&folded);
        if bare.strip_prefix("op").unwrap_or(bare) == "specconstantop" {
            return Some(Self::SpecConstantOp);
        }
        let is_named = |table: &Table| {
            let (own, kind) = (fold(table.name()), table.kind());
            let is_mask = kind.is_some_and(|kind| kind.category() == Category::Mask);
            (own == folded || own == bare || (is_mask && bare.strip_suffix("mask") == Some(&own)))
                && (within.is_none() || kind.and_then(Kind::set) == within)
        };
        let tables: Vec<_> = Table::all().filter(is_named).collect();
        (!tables.is_empty()).then_some(Self::Tables(tables))
    }
}

/// The table that `name`, a slice of `term`, names or nearly names.
fn scope_named(
    name: &str,
    within: Option<Kind>,
    term: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Scope, Diagnostic> {
    if let Some(scope) = Scope::named(name, within) {
        return Ok(scope);
    }
    let span = span_of(name, term);
    let owner = within.map_or("the grammar", Kind::name);
    let message = format!("{owner} has no table called `{name}`");
    let near = closest(name, Table::all().map(Table::name));
    let Some((near, scope)) = near.and_then(|near| Some((near, Scope::named(near, within)?)))
    else {
        let tables = "a table is `Op`, `Extension`, an operand kind or an extended set";
        return Err(Diagnostic::error(
            "unknown-table",
            format!("{message}; {tables}"),
            span,
        ));
    };
    let warning = Diagnostic::warning(
        "unknown-table",
        format!("{message}; this is `{near}`"),
        span,
    );
    diagnostics.push(warning.with_fix(format!("Change to `{near}`"), span, near));
    Ok(scope)
}

/// Without what clings to a name that is copied out of code or prose.
fn trim(text: &str) -> &str {
    text.trim_matches(|c| is_blank(c) || "\"'`,;“”‘’".contains(c))
}

/// White space, and the invisible characters that come along with copied text.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}
