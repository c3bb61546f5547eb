//! Prototypes against the symbols that the reference tools give them. `data/README.md` names those.

use spvlens_diagnostic::Severity;
use spvlens_mangle::{Dialect, Filter, TextKind, demangle, mangle};

fn rows(table: &str) -> Vec<Vec<&str>> {
    let rows: Vec<_> = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

/// Checks one row in both directions, with the dialect given and worked out. Returns the signature.
fn check(dialect: Dialect, prototype: &str, symbol: &str) -> Option<String> {
    assert_eq!(TextKind::of(prototype), TextKind::Prototype, "{prototype}");
    let mangled = mangle(prototype, dialect).symbol;
    if matches!(symbol, "ERROR" | "-") {
        assert_eq!(mangled, None, "{dialect}: {prototype}");
        return None;
    }
    assert_eq!(mangled.as_deref(), Some(symbol), "{dialect}: {prototype}");
    assert_eq!(TextKind::of(symbol), TextKind::Symbol, "{symbol}");

    let read = demangle(symbol, Some(dialect));
    let mut doubts = read
        .diagnostics
        .iter()
        .filter(|found| found.severity > Severity::Note);
    assert!(
        doubts.all(|found| found.code == "newer-type"),
        "{symbol}: {:?}",
        read.diagnostics
    );
    let signature = read.signature.unwrap();
    let text = signature.to_string();
    assert_eq!(
        mangle(&text, dialect).symbol.as_deref(),
        Some(symbol),
        "{dialect}: {text}"
    );

    let guessed = demangle(symbol, None);
    assert!(
        guessed
            .readings
            .iter()
            .any(|reading| reading.signature == signature),
        "{dialect}: {symbol}"
    );
    for (dialect, expected) in [
        (Some(dialect), signature),
        (None, guessed.signature.unwrap()),
    ] {
        let mut filtered = Vec::new();
        Filter::new(dialect)
            .apply(symbol.as_bytes(), &mut filtered)
            .unwrap();
        assert_eq!(filtered, expected.to_string().as_bytes());
    }
    Some(text)
}

fn check_table(dialect: Dialect, table: &str) {
    for row in rows(table) {
        check(dialect, row[0], row[1]);
    }
}

#[test]
fn clang_built_ins() {
    check_table(Dialect::CLANG, include_str!("data/clang-builtins.tsv"));
}

#[test]
fn clang_generated_signatures() {
    check_table(Dialect::CLANG, include_str!("data/clang-random.tsv"));
}

#[test]
fn clang_corners_of_the_grammar() {
    check_table(Dialect::CLANG, include_str!("data/clang-corners.tsv"));
}

#[test]
fn spir_2_0() {
    check_table(Dialect::SPIR_2_0, include_str!("data/spir-2.0.tsv"));
}

#[test]
fn spir_1_2() {
    check_table(Dialect::SPIR_1_2, include_str!("data/spir-1.2.tsv"));
}

#[test]
fn friendly_names_come_back_as_they_were_written() {
    for row in rows(include_str!("data/friendly.tsv")) {
        assert_eq!(check(Dialect::FRIENDLY, row[0], row[1]).unwrap(), row[0]);
        assert_eq!(demangle(row[1], None).dialect, Some(Dialect::FRIENDLY));
    }
}

#[test]
fn every_dialect_and_switch() {
    let table = include_str!("data/dialects.tsv");
    let names = table.lines().next().unwrap().split('\t');
    for (column, name) in names.enumerate().skip(1) {
        for row in rows(table) {
            check(Dialect::from_name(name).unwrap(), row[0], row[column]);
        }
    }
}
