//! The disassembly against spirv-dis's. `cargo xtask conformance` does the same on a large scale.
#![cfg(not(target_arch = "wasm32"))]

use std::io;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use spvlens_module::{Module, Printer, Section, TextOptions};

const OPERANDS: &[u8] = include_bytes!("../../../tests/fixtures/disassembly/operands.spv");
const DEFAULT: &str = include_str!("../../../tests/fixtures/disassembly/default.txt");
const ALL_SWITCHES: &str = include_str!("../../../tests/fixtures/disassembly/all-switches.txt");

fn text(bytes: &[u8], switches: bool) -> String {
    let mut options = TextOptions::default();
    (options.raw_id, options.no_header) = (switches, switches);
    (options.no_indent, options.offsets) = (switches, switches);
    let mut text = Vec::new();
    Module::read(bytes)
        .unwrap()
        .write_text(options, &mut text)
        .unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

fn module_of(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    let header = [0x0723_0203, 0x0001_0000, 0, u32::MAX, 0];
    header
        .into_iter()
        .chain(words)
        .flat_map(u32::to_le_bytes)
        .collect()
}

fn last_line(bytes: &[u8]) -> String {
    text(bytes, false).lines().last().unwrap().trim().to_owned()
}

#[test]
fn every_kind_of_operand_prints_as_in_spirv_dis() {
    assert_eq!(text(OPERANDS, false), DEFAULT);
    assert_eq!(text(OPERANDS, true), ALL_SWITCHES);
    assert_eq!(Module::read(OPERANDS).unwrap().diagnostics(), []);
}

#[test]
fn a_big_endian_module_reads_the_same() {
    let swapped: Vec<_> = OPERANDS
        .chunks(4)
        .flat_map(|word| word.iter().rev().copied())
        .collect();
    assert_eq!(text(&swapped, false), DEFAULT);
    assert_eq!(
        Module::read(&swapped).unwrap().diagnostics()[0].code,
        "big-endian"
    );
}

#[test]
fn what_is_unknown_prints_as_numbers() {
    assert_eq!(
        last_line(&module_of([3 << 16 | 60_000, 1, 2])),
        "OpUnknown(60000, 3) 1 2"
    );
    assert_eq!(
        last_line(&module_of([2 << 16 | 17, 64_999])),
        "OpCapability 64999"
    );
    assert_eq!(
        last_line(&module_of([3 << 16 | 247, 1, 1 << 30 | 1])),
        "OpSelectionMerge %1 Flatten|0x40000000"
    );
}

#[test]
fn a_printer_shows_the_wide_constant_that_spirv_dis_leaves_out() {
    let bytes = module_of([4 << 16 | 21, 1, 96, 0, 6 << 16 | 43, 1, 2, 0xa, 0xb, 0xc]);
    assert_eq!(last_line(&bytes), "%u96_ = OpConstant %u96");
    let module = Module::read(&bytes).unwrap();
    let mut line = Vec::<u8>::new();
    Printer::with_raw_ids().print(module.instruction(1).unwrap(), &mut |_, text| {
        line.extend(text)
    });
    assert_eq!(line, b"%2 = OpConstant %1 0x0000000c0000000b0000000a");
}

#[test]
fn ids_near_the_largest_bound_are_named() {
    let id = u32::MAX - 1;
    let bytes = module_of([3 << 16 | 22, id, 32, 4 << 16 | 23, id - 1, id, 4]);
    assert_eq!(last_line(&bytes), "%v4float = OpTypeVector %float 4");
}

#[test]
fn names_that_would_double_at_each_step_stay_short() {
    // Each array has the one before it as both its element and its length.
    let bytes = module_of((2..200).flat_map(|id| [4 << 16 | 28, id, id - 1, id - 1]));
    assert!(text(&bytes, false).lines().all(|line| line.len() < 1000));
}

#[test]
fn a_name_used_many_times_takes_the_next_suffix() {
    let bytes = module_of((1..=200_000).flat_map(|id| [3 << 16 | 5, id, u32::from(b'x')]));
    assert_eq!(last_line(&bytes), "OpName %x_199998 \"x\"");
}

#[test]
fn sections_follow_the_logical_layout() {
    use Section::{Annotations, Capabilities, Debug, Extensions, Function, Globals, Modes};
    let sections = Module::read(OPERANDS).unwrap().sections();
    let lengths: Vec<_> = sections
        .into_iter()
        .map(|(section, rows)| (section, rows.len()))
        .collect();
    let expected = [
        (Capabilities, 2),
        (Extensions, 5),
        (Modes, 2),
        (Debug, 9),
        (Annotations, 3),
        (Globals, 41),
        (Function, 15),
    ];
    assert_eq!(lengths, expected);
}

#[test]
fn a_failed_write_is_returned() {
    let module = Module::read(OPERANDS).unwrap();
    let error = module
        .write_text(TextOptions::default(), &mut &mut [0_u8; 10][..])
        .unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_module_is_printed_and_its_operands_stay_in_order(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![0..400_u16, any::<u16>()]), 1..12),
        cut in 0..8_usize,
    ) {
        let mut bytes = OPERANDS.to_vec();
        for (place, half_word) in changes {
            let at = 4 + 2 * place.index(bytes.len() / 2 - 2);
            bytes[at..at + 2].copy_from_slice(&half_word.to_le_bytes());
        }
        bytes.truncate(bytes.len() - cut);
        let module = Module::read(&bytes).unwrap();
        prop_assert!(module.diagnostics().iter().all(|found| !found.message.is_empty()));
        prop_assert!(text(&bytes, false).lines().count() >= 5 + module.instructions().len());
        prop_assert!(text(&bytes, true).matches("; 0x").count() >= module.instructions().len());
        for instruction in module.instructions() {
            let mut starts = vec![0];
            instruction.for_each_operand(|operand| starts.push(operand.word));
            starts.push(instruction.words().len());
            prop_assert!(starts.is_sorted_by(|a, b| a < b));
        }
    }
}
