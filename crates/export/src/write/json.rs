//! JSON in the shape of Khronos's grammar files, with one entry a line so that it diffs well.
//!
//! Khronos gives each extended set a file. Here they stand under one more key, `extended_sets`.

use std::fmt::{Result, Write};

use crate::model::{Entry, Grammar, Operand, Shape, Table};

pub(super) fn grammar(grammar: &Grammar, tables: &[&Table], out: &mut String) -> Result {
    let mut root = Members::default();
    if !grammar.is_extended_set {
        root.string("magic_number", Some("0x07230203"));
    }
    let (major, minor) = grammar.version.unzip();
    root.number("major_version", major);
    root.number("minor_version", minor);
    root.number("revision", grammar.revision);
    let mut sets = Vec::new();
    for tables in tables.chunk_by(|a, b| a.set() == b.set()) {
        if let Some(name) = tables[0].set() {
            let mut set = Members::default();
            set.string("name", Some(name));
            set.tables(tables);
            sets.push(set.block());
        } else {
            root.tables(tables);
        }
    }
    if !sets.is_empty() {
        root.add("extended_sets", &block('[', &sets, ']'));
    }
    writeln!(out, "{}", root.block())
}

fn kind(table: &Table) -> String {
    let category = match table.shape {
        Shape::Mask => "BitEnum",
        _ => "ValueEnum",
    };
    let mut members = Members::default();
    members.string("category", Some(category));
    members.string("kind", Some(table.short_name()));
    members.entries(table);
    members.block()
}

fn entry(table: &Table, entry: &Entry) -> String {
    let keys = table.shape.keys();
    let mut members = Members::default();
    members.string(keys.name, Some(&entry.name));
    match table.shape {
        Shape::Mask => members.string(keys.value, Some(&table.literal(entry.value))),
        _ => members.number(keys.value, Some(entry.value)),
    }
    members.strings("aliases", &entry.aliases);
    members.string("class", entry.class.as_deref());
    members.string("version", entry.version.as_deref());
    members.string("lastVersion", entry.last_version.as_deref());
    members.strings("capabilities", &entry.capabilities);
    members.strings("extensions", &entry.extensions);
    if entry.provisional {
        members.add("provisional", "true");
    }
    members.list(keys.operands, entry.operands.iter().map(operand).collect());
    members.line()
}

fn operand(operand: &Operand) -> String {
    let mut members = Members::default();
    members.string("kind", Some(&operand.kind));
    members.string("quantifier", operand.quantifier.as_deref());
    members.string("name", operand.name.as_deref());
    members.line()
}

/// The members of an object. As in Khronos's files, a fact that is absent has no key.
#[derive(Default)]
struct Members(Vec<String>);

impl Members {
    fn add(&mut self, key: &str, json: &str) {
        self.0.push(format!("\"{key}\": {json}"));
    }

    fn number(&mut self, key: &str, number: Option<u32>) {
        if let Some(number) = number {
            self.add(key, &number.to_string());
        }
    }

    fn string(&mut self, key: &str, text: Option<&str>) {
        if let Some(text) = text {
            self.add(key, &string(text));
        }
    }

    fn strings(&mut self, key: &str, texts: &[String]) {
        self.list(key, texts.iter().map(|text| string(text)).collect());
    }

    fn list(&mut self, key: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.add(key, &format!("[{}]", items.join(", ")));
        }
    }

    fn entries(&mut self, table: &Table) {
        let entries: Vec<_> = table.entries.iter().map(|e| entry(table, e)).collect();
        self.add(table.shape.keys().list, &block('[', &entries, ']'));
    }

    fn tables(&mut self, tables: &[&Table]) {
        let mut kinds = Vec::new();
        for table in tables {
            match table.shape {
                Shape::Instructions => self.entries(table),
                _ => kinds.push(kind(table)),
            }
        }
        if !kinds.is_empty() {
            self.add("operand_kinds", &block('[', &kinds, ']'));
        }
    }

    fn line(&self) -> String {
        format!("{{{}}}", self.0.join(", "))
    }

    fn block(&self) -> String {
        block('{', &self.0, '}')
    }
}

/// Each item on its own lines, indented.
fn block(open: char, items: &[String], close: char) -> String {
    if items.is_empty() {
        return format!("{open}{close}");
    }
    let body = items.join(",\n").replace('\n', "\n  ");
    format!("{open}\n  {body}\n{close}")
}

fn string(text: &str) -> String {
    serde_json::to_string(text).expect("every string can be written as JSON")
}
