//! A grammar file as a [`Grammar`]: Khronos's of any age, a hand-written one, or this crate's JSON.
//!
//! Only names and values are required, and keys that are not known are passed over.

mod entries;
mod fields;
mod json;
mod subject;

use spvlens_diagnostic::{Diagnostic, Span};

use crate::built_in;
use crate::limits::{MAX_GRAMMAR_BYTES, MAX_KINDS};
use crate::model::{Entry, Grammar, OP, Shape, Table};
use fields::{Faults, Field, Fields};
use json::Value;
use subject::Subject;

impl Grammar {
    /// Reads a core grammar or an extended set's. Either way its instructions are the kind `Op`.
    ///
    /// Where entries share a value, the first is canonical and the rest become its aliases.
    ///
    /// # Errors
    ///
    /// The faults, in the order of the text. There is no partial result, because a table that
    /// silently lacks an entry would still compile.
    pub fn parse(text: &str) -> Result<Self, Vec<Diagnostic>> {
        Self::check_size(text.len() as u64).map_err(|error| vec![error])?;
        // As many spaces as each has bytes, so that spans hold for the original.
        let text = text.replace('\u{a0}', "  ").replace('\u{feff}', "   ");
        let root = Value::parse(&text).map_err(|error| vec![error])?;
        let faults = Faults::new(&text);
        let grammar = Fields::new(&faults, Subject::Grammar, root).map(|root| grammar(&root));
        let faults = faults.into_diagnostics();
        grammar.filter(|_| faults.is_empty()).ok_or(faults)
    }

    /// Checks a file's size, so that a caller need not load one that would be refused.
    ///
    /// # Errors
    ///
    /// If it is more than [`MAX_GRAMMAR_BYTES`].
    pub fn check_size(bytes: u64) -> Result<(), Diagnostic> {
        if bytes <= MAX_GRAMMAR_BYTES as u64 {
            return Ok(());
        }
        let message = format!(
            "the grammar is larger than the limit of {} MiB",
            MAX_GRAMMAR_BYTES >> 20
        );
        Err(Diagnostic::error("too-large", message, Span::default()))
    }
}

fn grammar(root: &Fields<'_>) -> Grammar {
    let has = |key| root.optional(key).is_some();
    if !(has("instructions") || has("operand_kinds") || has("extended_sets")) {
        let advice = match has("spv") {
            true => {
                "use `spirv.core.grammar.json` from the same folder: this file looks like `spirv.json`"
            }
            false => {
                "use a file such as `spirv.core.grammar.json`: this one has neither `instructions` nor `operand_kinds`"
            }
        };
        root.refuse("not-a-grammar", advice);
    }
    let mut tables = Tables::default();
    tables.read(root, None);
    root.each("extended_sets", ("set", "name"), &mut |set| {
        if let Some(name) = set.required("name").and_then(Field::import_name) {
            tables.read(set, Some(&name));
        }
    });
    let (major, minor) = (root.number("major_version"), root.number("minor_version"));
    // A set's file does not say that it is one, but only core instructions start with `Op`.
    let instructions = tables.instructions();
    let prefixed = instructions
        .iter()
        .filter(|e| e.name.starts_with(OP))
        .count();
    let lacks_prefix = prefixed < instructions.len();
    let is_extended_set = lacks_prefix && prefixed == 0 && !has("magic_number") && major.is_none();
    if lacks_prefix && !is_extended_set {
        require_prefixes(root);
    }
    Grammar {
        is_extended_set,
        version: major.zip(minor),
        revision: root.number("revision"),
        tables: tables.read,
    }
}

/// `spirv.h` could not spell a core instruction whose name lacks `Op`.
fn require_prefixes(root: &Fields<'_>) {
    root.each("instructions", ("instruction", "opname"), &mut |fields| {
        if let Some(name) = fields.optional("opname")
            && name.name().is_some_and(|name| !name.starts_with(OP))
        {
            name.reject::<()>(
                "bad-name",
                "a core instruction's name, which starts with `Op`",
            );
        }
    });
}

#[derive(Default)]
struct Tables {
    read: Vec<Table>,
    /// Each table's identifier in lower case. Two that were alike would define one name twice.
    identifiers: Vec<String>,
}

impl Tables {
    fn read(&mut self, owner: &Fields<'_>, set: Option<&str>) {
        if owner.optional("instructions").is_some() {
            let entries = entries::read(owner, Shape::Instructions);
            self.add(owner, Table::new(set, OP, Shape::Instructions, entries));
        }
        owner.each("operand_kinds", ("kind", "kind"), &mut |kind| {
            let name = kind.required("kind").and_then(Field::name);
            let shape = shape(kind, name.as_deref());
            let entries = entries::read(kind, shape);
            if let Some(name) = name {
                self.add(kind, Table::new(set, &name, shape, entries));
            }
        });
    }

    fn add(&mut self, fields: &Fields<'_>, table: Table) {
        let identifier = table.identifier().to_ascii_lowercase();
        let at = fields.optional("kind").map(|name| name.value);
        if let Some(index) = self.identifiers.iter().position(|i| *i == identifier) {
            let earlier = self.read[index].name();
            let rest = format_args!("has the same name as the earlier `{earlier}`");
            fields.fault("duplicate-kind", at, rest);
        } else if self.read.len() == MAX_KINDS {
            let rest = format_args!("is beyond the limit of {MAX_KINDS} kinds");
            fields.fault("too-large", at, rest);
        } else {
            self.identifiers.push(identifier);
            self.read.push(table);
        }
    }

    /// The grammar's own instructions.
    fn instructions(&self) -> &[Entry] {
        match self.read.first() {
            Some(table) if table.shape == Shape::Instructions && table.set().is_none() => {
                &table.entries
            }
            _ => &[],
        }
    }
}

fn shape(kind: &Fields<'_>, name: Option<&str>) -> Shape {
    let has_enumerants = kind.optional("enumerants").is_some();
    let Some(category) = kind.optional("category") else {
        return match name.and_then(built_in::shape_of) {
            _ if !has_enumerants => Shape::Opaque,
            Some(Shape::Mask) => Shape::Mask,
            _ => Shape::Enumeration,
        };
    };
    let shape = match category.string().as_deref() {
        Some("ValueEnum") => Some(Shape::Enumeration),
        Some("BitEnum") => Some(Shape::Mask),
        Some(_) if has_enumerants => category.reject(
            "bad-category",
            "`ValueEnum` or `BitEnum`, as it has enumerants",
        ),
        _ => None,
    };
    if shape.is_some() {
        kind.required("enumerants");
    }
    shape.unwrap_or(Shape::Opaque)
}
