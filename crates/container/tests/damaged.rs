//! Damaged modules and foreign files: how much is read, and what is said about which byte.
#![cfg(not(target_arch = "wasm32"))]

use std::fmt::Write;

use spvlens_container::load;
use spvlens_diagnostic::Severity::{Error, Warning};
use spvlens_diagnostic::{Diagnostic, Location, Severity};
use spvlens_module::{MAX_MODULE_BYTES, Module};

/// The file, how many instructions it gives, and the severity and byte offset of its one finding.
const CASES: &[(&str, usize, Severity, usize)] = &[
    ("empty.spv", 0, Error, 0),
    ("truncated-header.spv", 0, Error, 12),
    ("header-only.spv", 0, Error, 20),
    ("truncated-instruction.spv", 79, Error, 1320),
    ("truncated-mid-word.spv", 79, Error, 1320),
    ("truncated-between-instructions.spv", 79, Error, 1320),
    ("words-as-bytes.spv", 4, Error, 0x5c),
    ("trailing-newline.spv", 86, Warning, 1448),
    ("trailing-zeros.spv", 86, Warning, 1448),
    ("zero-word-count.spv", 79, Error, 1320),
    ("word-count-past-end.spv", 79, Error, 1320),
    ("unterminated-string.spv", 86, Error, 212),
    ("unknown-opcode.spv", 86, Warning, 1320),
    ("unknown-capability.spv", 86, Warning, 24),
    ("unknown-decoration.spv", 86, Warning, 348),
    ("unknown-mask-bit.spv", 86, Warning, 1228),
    ("unknown-ext-inst.spv", 86, Warning, 1412),
    ("unknown-ext-set.spv", 86, Warning, 36),
    ("newer-version.spv", 86, Warning, 4),
    ("wrong-magic.spv", 0, Error, 0),
    ("result-id-out-of-bound.spv", 86, Error, 1404),
    ("operand-id-out-of-bound.spv", 86, Error, 1436),
    ("id-zero.spv", 14, Error, 0xb4),
    ("huge-bound.spv", 86, Warning, 12),
    ("text-mode-copy.spv", 6, Error, 118),
    ("dxbc-container.bin", 0, Error, 0),
    ("dxil-container.bin", 0, Error, 0),
    ("llvm-bitcode.bc", 0, Error, 0),
    ("glsl-source.frag", 0, Error, 0),
    ("git-lfs-pointer.spv", 0, Error, 0),
];

const REFERENCE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");

fn read(bytes: &[u8]) -> (usize, Vec<Diagnostic>) {
    let loaded = load(bytes);
    let count = loaded
        .module
        .as_ref()
        .map_or(0, |module| module.instructions().len());
    (
        count,
        [loaded.module_diagnostics(), loaded.diagnostics].concat(),
    )
}

/// The findings in a module of these instructions, each given as its opcode and operands.
fn findings(instructions: &[&[u32]]) -> Vec<String> {
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 100, 0];
    for instruction in instructions {
        words.push((instruction.len() as u32) << 16 | instruction[0]);
        words.extend(&instruction[1..]);
    }
    let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    read(&bytes)
        .1
        .iter()
        .map(|found| format!("{:?} {}: {found}", found.severity, found.code))
        .collect()
}

#[test]
fn each_fault_is_reported_once_at_its_byte() {
    let mut messages = String::new();
    for &(file, instructions, severity, offset) in CASES {
        let path = format!(
            "{}/../../tests/fixtures/damaged/{file}",
            env!("CARGO_MANIFEST_DIR")
        );
        let (count, found) = read(&std::fs::read(path).unwrap());
        let places: Vec<_> = found
            .iter()
            .map(|found| (found.severity, found.location))
            .collect();
        assert_eq!(
            (count, places),
            (instructions, vec![(severity, Location::Byte(offset))]),
            "{file}"
        );
        writeln!(messages, "{file} [{}]\n    {}", found[0].code, found[0]).unwrap();
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn a_sound_module_has_no_findings_and_every_cut_of_it_has_an_error() {
    assert_eq!(read(REFERENCE), (86, Vec::new()));
    // Until an entry point is declared, a cut between instructions leaves what could be a module.
    let entry_point_end = 96;
    for length in entry_point_end..REFERENCE.len() {
        assert!(
            read(&REFERENCE[..length])
                .1
                .iter()
                .any(Diagnostic::is_error),
            "cut at {length}"
        );
    }
}

#[test]
fn instructions_that_break_the_grammar_are_explained() {
    let (void, vector, constant, ext_inst, spec_constant_op) = (19, 23, 43, 12, 52);
    let found = findings(&[
        &[void, 1],
        &[void, 1],
        &[void, 2, 7],
        &[vector, 3, 1],
        &[vector, 4, 99, 4],
        &[constant, 1, 5, 0],
        &[ext_inst, 1, 6, 1, 26],
        &[spec_constant_op, 1, 7, spec_constant_op, 1],
    ]);
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn the_first_instruction_that_comes_too_late_is_reported() {
    let (capability, name, void, function, end) =
        ([17, 1], [5, 1, 0], [19, 1], [54, 1, 2, 0, 1], [56]);
    assert_eq!(
        findings(&[&capability, &name, &void, &function, &end]),
        [""; 0]
    );
    assert_eq!(
        findings(&[&void, &name, &capability]),
        [
            "Error out-of-order: `OpName` at 0x1c is out of order: it belongs before the `OpTypeVoid` at 0x14"
        ]
    );
    assert!(
        findings(&[&function, &end, &void])[0].contains("`OpTypeVoid` at 0x2c is out of order")
    );
}

#[test]
fn a_flood_of_findings_is_counted_and_keeps_its_worst_severity() {
    let (unknown, zero_id) = ([60_000], [19, 0]);
    let mut instructions = vec![&unknown[..]; 5000];
    instructions.push(&zero_id);
    let found = findings(&instructions);
    assert_eq!(found.len(), 101);
    assert_eq!(
        found[100],
        "Error more-findings: 4901 more findings from here on"
    );
}

#[test]
fn source_code_is_recognised_in_utf16_too() {
    let utf16 = Vec::from_iter(
        "\u{feff}#version 460\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    assert!(load(&utf16).diagnostics[0].message.contains("GLSL source"));
}

#[test]
fn the_size_limit_is_exact() {
    assert!(Module::check_size(MAX_MODULE_BYTES as u64).is_ok());
    assert_eq!(
        Module::check_size(MAX_MODULE_BYTES as u64 + 1)
            .unwrap_err()
            .code,
        "file-too-large"
    );
}
