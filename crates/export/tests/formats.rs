//! What each format holds. `cargo xtask conformance` compiles and runs the C and the Rust.

#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeSet;

use serde_json::{Value, json};
use spvlens_export::{Format, Grammar};

const OLD: &str = include_str!("grammars/old.json");

fn write(grammar: &Grammar, format: Format, kinds: &[&str]) -> String {
    grammar.select(format, kinds).write().unwrap()
}

fn write_all(grammar: &str, format: Format) -> String {
    write(&Grammar::parse(grammar).unwrap(), format, &["all"])
}

/// A grammar whose one kind has these enumerants.
fn kind(name: &str, enumerants: &[(&str, u32)]) -> String {
    let entry = |&(name, value): &(&str, u32)| json!({"enumerant": name, "value": value});
    let enumerants: Vec<_> = enumerants.iter().map(entry).collect();
    json!({"operand_kinds": [{"kind": name, "enumerants": enumerants}]}).to_string()
}

#[test]
fn an_old_grammar_in_every_format() {
    for (name, format) in [
        ("c", Format::C),
        ("header", Format::Header),
        ("rust", Format::Rust),
        ("json", Format::Json),
    ] {
        insta::assert_snapshot!(name, write_all(OLD, format));
    }
}

#[test]
fn the_defaults_are_the_ten_kinds_that_drivers_name() {
    let grammar = Grammar::built_in();
    let header = grammar.select_defaults(Format::Header).write().unwrap();
    let types: BTreeSet<_> = header
        .lines()
        .filter_map(|line| line.split_once("(Spv")?.1.strip_suffix(" v);"))
        .collect();
    assert_eq!(
        Vec::from_iter(types).join(" "),
        "AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel \
         ImageFormat Op StorageClass"
    );
}

#[test]
fn c_spells_as_the_pinned_header_does() {
    let c = write(&Grammar::built_in(), Format::C, &["all"]);
    for name in [
        "SpvOpLoad",
        "SpvDim1D",
        "SpvCapabilitySplitBarrierEXT",
        "SpvRayFlagsMaskNone",
        "SpvFragmentShadingRateMaskNone",
        "SpvImageOperandsBiasMask",
    ] {
        let case = format!("case {name}: return \"{name}\";");
        assert!(c.contains(&case), "{name}");
    }
    for absent in [
        "SpvCapabilitySplitBarrierINTEL",
        "SpvOpDecorateStringGOOGLE",
        "SpvRayFlagsNoneKHR",
        "SpvRayFlagsMax",
    ] {
        assert!(!c.contains(absent), "{absent}");
    }
}

#[test]
fn max_is_never_a_second_case() {
    let count = |entry| {
        write_all(&kind("A", &[entry]), Format::C)
            .matches("case ")
            .count()
    };
    assert_eq!(count(("B", 1)), 2);
    assert_eq!(count(("Max", 1)), 1);
    assert_eq!(count(("B", 0x7fff_ffff)), 1);
}

#[test]
fn a_known_mask_needs_no_category() {
    let c = write_all(&kind("LoopControl", &[("Unroll", 1)]), Format::C);
    assert!(c.contains("(SpvLoopControlMask v)") && c.contains("SpvLoopControlUnrollMask"));
}

#[test]
fn rust_escapes_names_and_keeps_them_apart() {
    let names = [
        "2x2", "_2x2", "fn", "fn_", "Self", "name", "ALL", "_", "None",
    ];
    let entries: Vec<_> = names.into_iter().zip(0..).collect();
    let rust = write_all(&kind("Option", &entries), Format::Rust);
    let constants: Vec<_> = rust
        .lines()
        .filter_map(|line| line.strip_prefix("    pub const ")?.split_once(": Self ="))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(
        constants.join(" "),
        "_2x2 __2x2 fn_ fn__ Self_ name_ ALL_ __ None"
    );
    assert!(rust.contains("pub struct Option_(pub u32);"));
    assert!(rust.contains(r#""fn" => Some(Self(2)),"#));
}

#[test]
fn json_holds_the_grammars_facts() {
    let kinds = ["Capability", "glsl.std.450", "KernelPropertyFlags"];
    let text = write(&Grammar::built_in(), Format::Json, &kinds);
    let json: Value = serde_json::from_str(&text).unwrap();
    let capabilities = json["operand_kinds"][0]["enumerants"].as_array().unwrap();
    assert!(capabilities.contains(&json!({
        "enumerant": "StorageBuffer16BitAccess",
        "value": 4433,
        "aliases": ["StorageUniformBufferBlock16"],
        "version": "1.3",
        "extensions": ["SPV_KHR_16bit_storage"],
    })));
    let sets = &json["extended_sets"];
    assert_eq!(sets[0]["name"], "GLSL.std.450");
    assert_eq!(sets[0]["instructions"][25]["opname"], "Pow");
    assert_eq!(sets[1]["operand_kinds"][0]["kind"], "KernelPropertyFlags");
}

#[test]
fn json_reads_back_as_the_same_grammar() {
    let set = r#"{"revision": 2, "instructions": [
        {"opname": "fabs", "opcode": 23, "operands": [{"kind": "IdRef", "name": "\"x\",\n*/"}]}]}"#;
    let parsed = [OLD, set].map(|text| Grammar::parse(text).unwrap());
    for grammar in [Grammar::built_in()].iter().chain(&parsed) {
        let again = Grammar::parse(&write(grammar, Format::Json, &["all"])).unwrap();
        assert_eq!(again.title(), grammar.title());
        for format in [Format::C, Format::Json] {
            assert!(again.tables(format).eq(grammar.tables(format)));
        }
    }
}

#[test]
fn free_text_never_reaches_code() {
    let text = "*/ INJECTED \n\" //";
    let grammar = json!({"copyright": [text], "instructions": [{
        "opname": "OpNop", "opcode": 0, "class": text, "version": text, "lastVersion": text,
        "capabilities": [text], "extensions": [text], "operands": [{"kind": text, "name": text}],
    }]});
    for format in [Format::C, Format::Header, Format::Rust] {
        assert!(!write_all(&grammar.to_string(), format).contains("INJECTED"));
    }
}

#[test]
fn saved_text_reads_like_clean_text() {
    let saved = format!("\u{feff}{OLD}")
        .replace('\n', "\r\n")
        .replace("  ", "\u{a0}\t");
    assert_eq!(
        Grammar::parse(&saved).unwrap(),
        Grammar::parse(OLD).unwrap()
    );
}

#[test]
fn the_order_and_repetition_of_kinds_make_no_difference() {
    let grammar = Grammar::built_in();
    assert_eq!(
        write(&grammar, Format::C, &["scope", " DIM", "Scope"]),
        write(&grammar, Format::C, &["Dim", "Scope"])
    );
}
