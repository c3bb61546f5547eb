//! What is said about a malformed grammar, and about kinds that cannot be had.

#![cfg(not(target_arch = "wasm32"))]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvlens_diagnostic::{Diagnostic, Location, Positions, Severity};
use spvlens_export::{Format, Grammar, MAX_GRAMMAR_BYTES};

const OLD: &str = include_str!("grammars/old.json");

fn render(text: &str, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        let Location::Text(span) = diagnostic.location else {
            panic!("{diagnostic} is not in the text");
        };
        let at = Positions::new(text).at(span.start);
        let (severity, code) = (diagnostic.severity, diagnostic.code);
        format!(
            "  {}:{} {severity:?} {code}: {diagnostic}\n",
            at.line, at.column
        )
    };
    diagnostics.iter().map(line).collect()
}

/// Each grammar, followed by its faults.
fn faults(grammars: &[impl AsRef<str>]) -> String {
    let one = |text: &str| {
        format!(
            "{text}\n{}\n",
            render(text, &Grammar::parse(text).unwrap_err())
        )
    };
    grammars.iter().map(|text| one(text.as_ref())).collect()
}

fn dim(enumerants: &str) -> String {
    format!(r#"{{"operand_kinds": [{{"enumerants": [{enumerants}], "kind": "Dim"}}]}}"#)
}

#[test]
fn a_core_opcode_has_16_bits() {
    let grammar = |name| instructions(&format!(r#"{{"opname": "{name}", "opcode": 65536}}"#));
    assert!(faults(&[grammar("OpWide")]).contains("`OpWide` has `65536` for `opcode`"));
    assert!(Grammar::parse(&grammar("Extended")).is_ok());
}

fn instructions(list: &str) -> String {
    format!(r#"{{"instructions": [{list}]}}"#)
}

fn codes(text: &str) -> Vec<&'static str> {
    let faults = Grammar::parse(text).unwrap_err();
    faults.iter().map(|fault| fault.code).collect()
}

#[test]
fn not_a_grammar() {
    insta::assert_snapshot!(faults(&[
        "",
        "#include <spirv.h>",
        "[]",
        "{}",
        r#"{"spv": {}}"#,
        r#"{"instructions": [{"opname": "OpNop", "opc"#,
        r#"{"instructions": [{"opname": "OpNop", "opcode": 0,}]}"#,
        "{\"é\": 1,\n \"instructions\": [{\"opname\": \"OpNop\" \"opcode\": 0}]}",
        r#"{"instructions": []} {}"#,
        r#"{"instructions": {}, "revision": "new"}"#,
    ]));
}

#[test]
fn values() {
    let values = [
        "-1",
        "1.5",
        "4294967296",
        r#""0x100000000""#,
        r#""0xZ""#,
        r#""+1""#,
        "true",
        "[]",
        "null",
    ];
    let grammar = |value| dim(&format!(r#"{{"value": {value}, "enumerant": "Cube"}}"#));
    insta::assert_snapshot!(faults(&values.map(grammar)));
}

#[test]
fn entries() {
    insta::assert_snapshot!(faults(&[
        dim(r#"{"value": 0}, {"enumerant": "2D", "value": 1}, {"enumerant": 3, "value": 2}, 7"#),
        dim(r#"{"enumerant": "Cube", "value": 3}, {"enumerant": "Cube", "value": 4}"#),
        dim(
            r#"{"enumerant": "A", "value": 0}, {"enumerant": "B", "value": 1, "aliases": ["A", "a b"]}"#
        ),
        dim(r#"{"enumerant": "X: return 0; /*\n", "value": 0}, {"enumerant": "", "value": 1}"#),
        instructions(r#"{"opname": "OpNop"}, {"opcode": 1}, {"opname": "OpLoad", "opcode": "x"}"#),
        instructions(r#"{"opname": "OpNop", "opcode": 0}, {"opname": "Load", "opcode": 61}"#),
        instructions(
            r#"{"capabilities": "Shader", "operands": [{}], "opname": "OpKill", "opcode": 252}"#
        ),
    ]));
}

#[test]
fn kinds() {
    let kinds = [
        r#"{"kind": "Dim"}, {"enumerants": [{"enumerant": "A"}]}"#,
        r#"{"kind": "Dim", "category": "ValueEnum"}"#,
        r#"{"kind": "Dim", "category": "Enum", "enumerants": []}"#,
        r#"{"kind": "Dim"}, {"kind": "DIM"}"#,
        r#"{"kind": "Dim v); int x"}, {"kind": 5}"#,
    ];
    let grammar = |kinds| format!(r#"{{"operand_kinds": [{kinds}]}}"#);
    insta::assert_snapshot!(faults(&kinds.map(grammar)));
}

#[test]
fn selections() {
    let built_in = Grammar::built_in();
    let old = Grammar::parse(OLD).unwrap();
    let set = Grammar::parse(&instructions(r#"{"opname": "Round", "opcode": 1}"#)).unwrap();
    let empty = Grammar::parse(r#"{"operand_kinds": []}"#).unwrap();
    let mut report = String::new();
    for (grammar, format, kinds) in [
        (&built_in, Format::C, &["Capabilty", "Nonsense", "Dim"][..]),
        (&built_in, Format::Json, &["IdRef"]),
        (&built_in, Format::Header, &["GLSL.std.450"]),
        (&built_in, Format::Rust, &["DebugInfoFlags"]),
        (&old, Format::C, &[]),
        (&old, Format::C, &["Capability"]),
        (&set, Format::C, &[]),
        (&set, Format::Rust, &[]),
        (&empty, Format::C, &[]),
        (&empty, Format::C, &["all"]),
    ] {
        let selection = match kinds {
            [] => grammar.select_defaults(format),
            _ => grammar.select(format, kinds),
        };
        let (title, written) = (grammar.title(), selection.write().is_some());
        report += &format!("{format:?} of {kinds:?} from {title}; written: {written}\n");
        for refusal in selection.refusals() {
            report += &format!("  {}: {}\n", refusal.code, refusal.message);
        }
        report += &render("", selection.diagnostics());
    }
    insta::assert_snapshot!(report);
}

#[test]
fn nesting_of_any_depth_is_passed_over_or_named() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    let entry = |key| {
        instructions(&format!(
            r#"{{"opname": "OpNop", "opcode": 0, "{key}": {deep}}}"#
        ))
    };
    assert!(Grammar::parse(&entry("unknown")).is_ok());
    assert_eq!(codes(&entry("operands")), ["wrong-type"]);
    assert_eq!(codes(&deep[..200_000]), ["not-json"]);
}

#[test]
fn limits_are_stated() {
    assert_eq!(codes(&" ".repeat(MAX_GRAMMAR_BYTES + 1)), ["too-large"]);

    let long = dim(&format!(
        r#"{{"enumerant": "{}", "value": 0}}"#,
        "A".repeat(9999)
    ));
    let message = &Grammar::parse(&long).unwrap_err()[0].message;
    assert!(message.ends_with("at most 200 characters") && message.len() < 400);

    let kinds: Vec<_> = (0..=1024)
        .map(|n| format!(r#"{{"kind": "K{n}"}}"#))
        .collect();
    let many = format!(r#"{{"operand_kinds": [{}]}}"#, kinds.join(","));
    assert_eq!(codes(&many), ["too-large"]);

    let faults = Grammar::parse(&instructions(&["{}"; 1000].join(","))).unwrap_err();
    assert_eq!((faults.len(), faults[20].severity), (21, Severity::Note));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_grammar_reads_back_or_has_faults_inside_it(
        start in 0..OLD.len(),
        length in 0..12_usize,
        insert in r#"[\[\]{}",:0-9a-zé\\\n-]{0,3}"#,
    ) {
        let mut text = OLD.to_owned();
        text.replace_range(start..OLD.len().min(start + length), &insert);
        match Grammar::parse(&text) {
            Ok(grammar) => {
                let json = grammar.select(Format::Json, &["all"]).write().unwrap();
                let again = Grammar::parse(&json).unwrap();
                prop_assert!(again.tables(Format::Json).eq(grammar.tables(Format::Json)));
            }
            Err(faults) => {
                prop_assert!(faults[0].is_error());
                for fault in faults {
                    let is_inside = matches!(fault.location, Location::Text(span) if text.get(span.range()).is_some());
                    prop_assert!(is_inside, "{fault}");
                }
            }
        }
    }
}
