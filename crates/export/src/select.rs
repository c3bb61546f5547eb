//! Which tables an export holds.

use spvlens_diagnostic::{Diagnostic, Span, closest};

use crate::built_in;
use crate::limits::MAX_FAULTS;
use crate::model::{Grammar, OP, Shape, Table};
use crate::quote::{list, quote};
use crate::write::{self, Format};

/// The kinds that a driver's messages commonly name.
const DEFAULT_KINDS: [&str; 10] = [
    "AddressingModel",
    "BuiltIn",
    "Capability",
    "Decoration",
    "Dim",
    "ExecutionMode",
    "ExecutionModel",
    "ImageFormat",
    "StorageClass",
    OP,
];

/// Tables chosen for a format, and whatever stands in the way of writing them.
#[derive(Clone, Debug)]
pub struct Selection<'g> {
    grammar: &'g Grammar,
    format: Format,
    chosen: Vec<&'g Table>,
    refusals: Vec<Refusal>,
    diagnostics: Vec<Diagnostic>,
}

/// Why a name cannot be asked for. The fault is the caller's, not the grammar's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// A kebab-case name that scripts may rely on.
    pub code: &'static str,
    /// The reason. Code is quoted in backticks.
    pub message: String,
}

impl Grammar {
    /// The tables that can be written in `format`, in the grammar's order.
    pub fn tables(&self, format: Format) -> impl Iterator<Item = &Table> {
        self.tables
            .iter()
            .filter(move |table| self.obstacle(table, format).is_none())
    }

    /// Chooses tables by name, in any letter case. `all` is every one that `format` can hold.
    pub fn select(&self, format: Format, names: &[impl AsRef<str>]) -> Selection<'_> {
        let mut selection = Selection::new(self, format);
        for name in names {
            if selection.refusals.len() + selection.diagnostics.len() == MAX_FAULTS {
                break;
            }
            match name.as_ref().trim() {
                name if name.eq_ignore_ascii_case("all") => selection.choose_all(),
                name => selection.choose(name),
            }
        }
        selection
    }

    /// Chooses those of the default kinds that the grammar has, or all of an extended set's file.
    pub fn select_defaults(&self, format: Format) -> Selection<'_> {
        let mut selection = Selection::new(self, format);
        let is_default =
            |table: &&Table| self.is_extended_set || DEFAULT_KINDS.contains(&table.name());
        selection.chosen = self.tables(format).filter(is_default).collect();
        let mut absent = DEFAULT_KINDS.to_vec();
        absent.retain(|&kind| selection.chosen.iter().all(|table| table.name() != kind));
        if selection.chosen.is_empty() {
            selection.lacks("none of the default kinds");
        } else if !absent.is_empty() && !self.is_extended_set {
            let message = format!(
                "the grammar has no {}; the other default kinds are exported",
                list(&absent, "or")
            );
            let note = Diagnostic::note("absent-default", message, Span::default());
            selection.diagnostics.push(note);
        }
        selection
    }

    /// If `table` cannot be written in `format`: what to do, and why, as the rest of a sentence about it.
    fn obstacle(&self, table: &Table, format: Format) -> Option<(&'static str, &'static str)> {
        if table.shape == Shape::Opaque {
            Some((
                "choose another kind",
                "is an id, a literal or a pair, so it has no enumerants to export",
            ))
        } else if format.needs_spirv_h() && (self.is_extended_set || table.set().is_some()) {
            Some((
                "export as Rust or JSON",
                "belongs to an extended set, and the C needs names that `spirv.h` declares",
            ))
        } else {
            None
        }
    }
}

impl<'g> Selection<'g> {
    /// The file, with its tables in the grammar's order; `None` after an error or a refusal, or if
    /// nothing is chosen.
    pub fn write(&self) -> Option<String> {
        let has_failed =
            !self.refusals.is_empty() || self.diagnostics.iter().any(Diagnostic::is_error);
        let tables = self.grammar.tables.iter();
        let tables: Vec<_> = tables.filter(|table| self.contains(table)).collect();
        (!has_failed && !tables.is_empty()).then(|| write::file(self.format, self.grammar, &tables))
    }

    /// Whether this table of the grammar is chosen.
    pub fn contains(&self, table: &Table) -> bool {
        self.chosen
            .iter()
            .any(|&chosen| std::ptr::eq(chosen, table))
    }

    /// The names that could not be asked for.
    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// What the grammar lacks. These are about the whole file, and point at its start.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn new(grammar: &'g Grammar, format: Format) -> Self {
        Self {
            grammar,
            format,
            chosen: Vec::new(),
            refusals: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    fn choose(&mut self, name: &str) {
        let (grammar, format) = (self.grammar, self.format);
        let called = |spelling: fn(&Table) -> &str| -> Vec<_> {
            let tables = grammar.tables.iter();
            tables
                .filter(|table| spelling(table).eq_ignore_ascii_case(name))
                .collect()
        };
        let mut found = called(Table::name);
        if found.is_empty() {
            found = called(Table::short_name);
        }
        let Some(&first) = found.first() else {
            return self.miss(name);
        };
        if let Some((remedy, reason)) = grammar.obstacle(first, format) {
            self.refuse(
                "unexportable-kind",
                format!("{remedy}: {} {reason}", quote(name)),
            );
        } else if found.len() > 1 {
            let names: Vec<_> = found.iter().map(|table| table.name()).collect();
            let message = format!(
                "choose {}: several extended sets have a kind {}",
                list(&names, "or"),
                quote(name)
            );
            self.refuse("ambiguous-kind", message);
        } else if !self.contains(first) {
            self.chosen.push(first);
        }
    }

    fn choose_all(&mut self) {
        self.chosen = self.grammar.tables(self.format).collect();
        if self.chosen.is_empty() {
            self.lacks("no instructions or enumerants");
        }
    }

    /// For a name that no table of the grammar has.
    fn miss(&mut self, name: &str) {
        let tables = self.grammar.tables(self.format);
        if built_in::shape_of(name).is_some() {
            self.lacks(&format!("no kind {}", quote(name)));
        } else {
            let message = match closest(name, tables.map(Table::name)) {
                Some(close) => format!("did you mean `{close}`? There is no kind {}", quote(name)),
                None => format!(
                    "choose a kind such as `Op`, or `all`: there is no kind {}",
                    quote(name)
                ),
            };
            self.refuse("unknown-kind", message);
        }
    }

    fn lacks(&mut self, what: &str) {
        let message = if self.grammar.is_extended_set && self.format.needs_spirv_h() {
            "export as Rust or JSON: this grammar is of an extended set, and the C needs names that `spirv.h` declares"
                .to_owned()
        } else {
            format!("choose other kinds or another grammar: this grammar has {what}")
        };
        let error = Diagnostic::error("absent-kind", message, Span::default());
        self.diagnostics.push(error);
    }

    fn refuse(&mut self, code: &'static str, message: String) {
        self.refusals.push(Refusal { code, message });
    }
}
