//! Model-written shaders against the verdicts of glslang 16.6 and spirv-val 2026.4.
//!
//! In `cases.tsv`, both tools accept an `ok` shader, glslang refuses an `error` one, and only
//! spirv-val refuses an `invalid` one; `line` is where the fault is.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use spvlens_diagnostic::{Diagnostic, Location, Positions, Severity};
use spvlens_intrinsics::{Options, Shader, Stage, analyse};

struct Case {
    file: &'static str,
    class: &'static str,
    line: Option<usize>,
    names: BTreeSet<&'static str>,
    text: String,
}

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn cases() -> Vec<Case> {
    let case = |row: &'static str| {
        let cells: Vec<_> = row.split('\t').collect();
        Case {
            file: cells[0],
            class: cells[1],
            line: cells[2].parse().ok(),
            names: cells[3].split_whitespace().collect(),
            text: read(&format!("cases/{}", cells[0])),
        }
    };
    let cases: Vec<_> = include_str!("cases/cases.tsv")
        .lines()
        .skip(1)
        .map(case)
        .collect();
    assert_eq!(cases.len(), 65);
    cases
}

fn check(file: &str, text: &str) -> Shader {
    let mut options = Options::default();
    options.environment.stage = Stage::of_file(file);
    analyse(text, &options)
}

fn place(text: &str, diagnostic: &Diagnostic) -> (usize, usize) {
    let Location::Text(span) = diagnostic.location else {
        panic!("{diagnostic:?} is not in the text");
    };
    let position = Positions::new(text).at(span.start);
    (position.line, position.column)
}

fn render(file: &str, text: &str) -> String {
    let mut out = format!("{file}\n");
    for diagnostic in check(file, text).diagnostics {
        let ((line, column), Diagnostic { severity, code, .. }) =
            (place(text, &diagnostic), &diagnostic);
        writeln!(out, "  {line}:{column} {severity:?} {code}: {diagnostic}").unwrap();
        if let Some(fix) = diagnostic.fix {
            writeln!(
                out,
                "    {}: {:?} becomes {:?}",
                fix.label,
                &text[fix.span.range()],
                fix.replacement
            )
            .unwrap();
        }
    }
    out
}

#[test]
fn numbers_resolve_to_the_listed_names() {
    for case in cases().iter().filter(|case| case.class != "error") {
        let names = check(case.file, &case.text).names;
        assert_eq!(names.len(), case.names.len(), "{}: {names:?}", case.file);
        assert_eq!(BTreeSet::from_iter(names), case.names, "{}", case.file);
    }
}

#[test]
fn correct_shaders_get_no_diagnostic_but_for_a_trap() {
    for case in cases().iter().filter(|case| case.class == "ok") {
        let codes = String::from_iter(
            check(case.file, &case.text)
                .diagnostics
                .iter()
                .map(|it| it.code),
        );
        let expected = if case.file == "denorm_override.comp" {
            "repeated-mode"
        } else {
            ""
        };
        assert_eq!(codes, expected, "{}", case.file);
    }
}

#[test]
fn faults_are_reported_at_their_line_and_nowhere_else() {
    for case in cases().iter().filter(|case| case.class != "ok") {
        let least = if case.class == "error" {
            Severity::Error
        } else {
            Severity::Warning
        };
        let diagnostics = check(case.file, &case.text).diagnostics;
        let faults = diagnostics.iter().filter(|found| found.severity >= least);
        let lines: BTreeSet<_> = faults.map(|found| place(&case.text, found).0).collect();
        assert_eq!(lines, BTreeSet::from_iter(case.line), "{}", case.file);
    }
}

#[test]
fn a_fix_removes_its_diagnostic_and_brings_no_other() {
    let mut applied = 0;
    for case in cases() {
        let before = check(case.file, &case.text).diagnostics;
        for diagnostic in &before {
            let Some(fix) = &diagnostic.fix else { continue };
            let mut text = case.text.clone();
            text.replace_range(fix.span.range(), &fix.replacement);
            let left = check(case.file, &text).diagnostics;
            let is_old =
                |code| code != diagnostic.code && before.iter().any(|old| old.code == code);
            assert!(
                left.iter().all(|other| is_old(other.code)),
                "{}: {left:?}",
                case.file
            );
            applied += 1;
        }
    }
    assert!(applied >= 10, "only {applied} fixes were offered");
}

#[test]
fn messages_for_faulty_shaders() {
    let faulty = cases().into_iter().filter(|case| case.class != "ok");
    insta::assert_snapshot!(
        faulty
            .map(|case| render(case.file, &case.text))
            .collect::<String>()
    );
}

#[test]
fn messages_for_mistakes_reported_against_compilers() {
    let files = [
        "missing-operand",
        "mode-id-spec",
        "literal-in-set",
        "extra-argument",
    ];
    let rendered = files.map(|name| render(name, &read(&format!("reports/{name}.comp"))));
    insta::assert_snapshot!(rendered.concat());
}

#[test]
fn messages_for_fragments() {
    let fragments = include_str!("fragments.txt").lines();
    insta::assert_snapshot!(
        fragments
            .map(|line| render(line, &line.replace('⏎', "\n")))
            .collect::<String>()
    );
}

const PIECES: &str = "( ) [ ] { } , ; = # ## \" \\ \n < > é 0 -1 4294967295 1.5 id set capabilities void const \
    \n#if \n#else\n \n#endif\n \n#define \n#include defined /* layout struct coopmat< spirv_type( spirv_literal \
    spirv_instruction( spirv_decorate_id( spirv_execution_mode_id( spirv_storage_class( \
    main( for( spirv_by_reference out spirv_id . length";

#[test]
fn no_mutation_panics_or_points_outside_the_text() {
    let texts: Vec<_> = cases().into_iter().map(|case| case.text).collect();
    let edit = (
        any::<Index>(),
        0..12_usize,
        select(PIECES.split(' ').collect::<Vec<_>>()),
    );
    let config = Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    proptest!(config, |(mut text in select(texts), edits in prop::collection::vec(edit, 1..8))| {
        for (index, length, piece) in edits {
            let start = text.floor_char_boundary(index.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &format!("{piece} "));
        }
        let shader = check("any.frag", &text);
        let mut spans: Vec<_> = shader.qualifiers.iter().map(|qualifier| qualifier.span).collect();
        for diagnostic in shader.diagnostics {
            spans.extend(diagnostic.fix.map(|fix| fix.span));
            if let Location::Text(span) = diagnostic.location {
                spans.push(span);
            }
        }
        prop_assert!(spans.iter().all(|span| text.get(span.range()).is_some()));
    });
}
