//! Folded values against reference tools and the GLSL specification, natively and in browsers.

use spvlens_diagnostic::Span;
use spvlens_fold::{Scalar, ScalarType, Value};
use spvlens_glsl::{Constants, Folded, Glslang, evaluate, explain, fold, lex, number};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const GLSL: &str = include_str!("data/glsl.tsv");
const DISAGREEMENTS: &str = include_str!("data/disagreements.tsv");
const MESA: &str = include_str!("data/mesa-ops.tsv");

fn rows(table: &str) -> Vec<Vec<&str>> {
    table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect()
}

fn has_bits(value: Option<Value>, ty: &str, bits: &str, ulps: u64) -> bool {
    let is_near = |(found, expected): (Scalar, &str)| match expected.strip_prefix("0x") {
        Some(_) if ulps == 0 => found.hex() == expected,
        Some(hex) => found.bits().abs_diff(u64::from_str_radix(hex, 16).unwrap()) <= ulps,
        None => expected == "nan" && found.is_nan(),
    };
    value.is_some_and(|value| {
        value.ty().to_string() == ty && value.components().zip(bits.split(' ')).all(is_near)
    })
}

fn assert_all(table: &str, count: usize, is_right: impl Fn(&[&str], &Folded) -> bool) {
    let rows = rows(table);
    assert_eq!(rows.len(), count);
    let describe = |row: &Vec<&str>| {
        let folded = fold(row[0]);
        let found = (
            folded.value().map(|value| value.literal()),
            folded.undefined,
        );
        (!is_right(row, &folded)).then(|| format!("{row:?}: {found:?} {:?}", folded.diagnostics))
    };
    let wrong: Vec<_> = rows.iter().filter_map(describe).collect();
    assert!(
        wrong.is_empty(),
        "{} wrong:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}

fn is_defined_and_right(row: &[&str], folded: &Folded) -> bool {
    let reads_back = folded
        .value()
        .is_some_and(|value| fold(&value.literal()).value() == Some(value));
    has_bits(folded.value(), row[1], row[2], row[3].parse().unwrap())
        && folded.undefined.is_none()
        && reads_back
}

#[test]
fn mesa_operations_match_mesa() {
    assert_all(MESA, 2520, is_defined_and_right);
}

#[test]
fn glsl_matches_glslang() {
    assert_all(GLSL, 2999, is_defined_and_right);
}

#[test]
fn every_step_rounds_where_glslang_differs() {
    assert_all(DISAGREEMENTS, 54, |row, folded| {
        let per_step = row[2] == "undefined" || has_bits(folded.value(), row[1], row[2], 0);
        match (row[0], row[4]) {
            // GLSL words `min` so that a tie gives the first operand, as glslang does.
            ("min(0.0, -0.0)", _) => {
                has_bits(folded.value(), row[1], row[3], 0) && folded.undefined.is_none()
            }
            (_, "undefined") | ("ldexp(1.0, 128)", _) => per_step && folded.undefined.is_some(),
            _ => per_step && folded.undefined.is_none(),
        }
    });
}

#[test]
fn the_second_opinion_is_what_glslang_gave() {
    assert_all(DISAGREEMENTS, 54, |row, folded| {
        let theirs = match &folded.glslang {
            Some(Glslang::Skips(_)) => return row[3] == "not folded",
            Some(Glslang::Garbles(_)) => return row[3].contains('?'),
            Some(Glslang::Gives(result)) => result.constant().unwrap().value(),
            _ => folded.value(),
        };
        has_bits(theirs, row[1], row[3], 0)
            && folded.glslang_bug.is_some() == (row[4] == "glslang-bug")
    });
}

#[test]
fn there_is_no_second_opinion_where_glslang_agrees() {
    assert_all(GLSL, 2999, |row, folded| {
        row[3] != "0" || folded.glslang.is_none()
    });
}

/// Rows with `ulps` leave room for targets to differ. This leaves none: the number is only a
/// checksum, which must be the same natively and in every browser.
#[test]
fn every_target_gives_the_same_bits() {
    let rows = rows(MESA).into_iter().chain(rows(GLSL));
    let values = rows.map(|row| fold(row[0]).value().unwrap());
    let bits = values.flat_map(|value| Vec::from_iter(value.components().map(Scalar::bits)));
    let checksum = bits.fold(0_u64, |sum, bits| {
        (sum.rotate_left(7) ^ bits).wrapping_mul(0x0100_0000_01b3)
    });
    assert_eq!(checksum, 12_719_792_113_895_085_497);
}

#[test]
fn reported_cases() {
    let both = |text| {
        let folded = fold(text);
        let theirs = match &folded.glslang {
            Some(Glslang::Gives(result)) => Some(result.text()),
            _ => None,
        };
        (
            folded.result.unwrap().text(),
            theirs,
            folded.undefined.is_some(),
        )
    };
    // KhronosGroup/glslang: pull request 4373, then reports 4241 and 1128.
    assert_eq!(
        both("floatBitsToUint(-0.375)"),
        ("3200253952u".into(), None, false)
    );
    assert_eq!(
        both("(16777216.0 + 1.0) - 16777216.0"),
        ("0.0".into(), Some("1.0".into()), false)
    );
    assert_eq!(
        both("(-2147483647 - 1) % (2 - 3)"),
        ("0".into(), None, true)
    );

    // Found by `cargo xtask conformance`.
    assert_eq!(
        both("1200e-1"),
        ("120.0".into(), Some("12.0".into()), false)
    );

    // KhronosGroup/Vulkan-Docs, report 1825.
    let packed = fold("packHalf2x16(vec2(1.000732421875, -2.0))");
    assert_eq!(packed.value(), Some(0xc000_3c01_u32.into()));
    let note = packed.diagnostics[0].message.to_lowercase();
    assert!(
        note.contains("nearest") && note.contains("0xc0003c00"),
        "{note}"
    );
}

#[test]
fn a_half_literal_rounds_once() {
    // 1.00048828125 lies midway between 0x3c00 and 0x3c01, and 1.00146484375 one step higher.
    for (text, bits) in [
        ("1.00048828125hf", 0x3c00),
        ("1.000488281250000000000000001hf", 0x3c01),
        ("1.00146484375hf", 0x3c02),
        ("0.1001464843749999999999999999e1HF", 0x3c01),
        ("65519.99999999999999999999hf", 0x7bff),
    ] {
        assert_eq!(
            fold(text).value().unwrap().component(0).bits(),
            bits,
            "{text}"
        );
    }
}

#[test]
fn every_finite_half_reads_back() {
    for bits in 0..0x7c00 {
        let half = Scalar::from_bits(ScalarType::Float16, bits);
        assert_eq!(number(&lex(&half.literal()).tokens[0]), Ok(half));
    }
}

#[test]
fn named_constants_take_part() {
    let mut constants = Constants::default();
    constants.define("BASE", Value::from(4400_u32));
    let at = Span::default();
    assert_eq!(
        evaluate(&lex("BASE + 21").tokens, &constants, at).value(),
        Some(4421_u32.into())
    );
    let misspelt = evaluate(&lex("BAES").tokens, &constants, at);
    assert_eq!(
        misspelt.diagnostics[0].fix.as_ref().unwrap().replacement,
        "BASE"
    );
}

#[test]
fn length_and_depth_do_not_use_the_stack() {
    const COUNT: usize = 20_000;
    for (before, after, expected) in [
        ("", "+1", COUNT as i32 + 1),
        ("1+(", ")", COUNT as i32 + 1),
        ("- ", "", 1),
        ("int(", ")", 1),
        ("", " .x", 1),
        ("false?0:", "", 1),
        ("true?", ":0", 1),
        ("ivec2(1)[", "]", 1),
        ("/**/\u{a0}\\\n", "", 1),
    ] {
        let text = format!("{}1{}", before.repeat(COUNT), after.repeat(COUNT));
        assert_eq!(
            fold(&text).value(),
            Some(expected.into()),
            "{before}1{after}"
        );
    }
    assert_eq!(fold(&"(".repeat(COUNT)).diagnostics[0].code, "syntax");
    assert_eq!(
        fold(&format!("1.{}", "0".repeat(20 * COUNT))).value(),
        Some(1.0_f32.into())
    );
    let unknown = format!("{}x{}", "-(1 + ".repeat(COUNT), ")".repeat(COUNT));
    assert_eq!(explain(&unknown).result.unwrap().text(), unknown);
}
