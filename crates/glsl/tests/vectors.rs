//! Folded values against reference tools and the GLSL specification, natively and in browsers.

use spvlens_diagnostic::Span;
use spvlens_fold::{Operation, Origin, Scalar, ScalarType, Value};
use spvlens_glsl::{Constants, Folded, evaluate, fold, lex, number};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const MESA: &str = include_str!("data/mesa-ops.tsv");

fn rows(table: &str) -> Vec<Vec<&str>> {
    table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect()
}

fn has_bits(folded: &Folded, ty: &str, bits: &str, ulps: u64) -> bool {
    let is_near = |(found, expected): (Scalar, &str)| match expected.strip_prefix("0x") {
        Some(_) if ulps == 0 => found.hex() == expected,
        Some(hex) => found.bits().abs_diff(u64::from_str_radix(hex, 16).unwrap()) <= ulps,
        None => expected == "nan" && found.is_nan(),
    };
    folded.value.is_some_and(|value| {
        value.ty().to_string() == ty && value.components().zip(bits.split(' ')).all(is_near)
    })
}

fn assert_all(table: &str, count: usize, is_right: impl Fn(&[&str], &Folded) -> bool) {
    let rows = rows(table);
    assert_eq!(rows.len(), count);
    let describe = |row: &Vec<&str>| {
        let folded = fold(row[0]);
        let found = (folded.value.map(|value| value.literal()), folded.undefined);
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
        .value
        .is_some_and(|value| fold(&value.literal()).value == Some(value));
    has_bits(folded, row[1], row[2], row[3].parse().unwrap())
        && folded.undefined.is_none()
        && reads_back
}

#[test]
fn mesa_operations_match_mesa() {
    assert_all(MESA, 2520, is_defined_and_right);
}

#[test]
fn every_base_operation_that_folds_has_vectors() {
    for operation in Operation::ALL
        .iter()
        .filter(|it| it.origin() == Origin::Base)
    {
        let has_vectors = MESA.contains(&format!("\nir::{}(", operation.name()));
        assert_eq!(has_vectors, operation.needs().is_none(), "{operation:?}");
    }
}

#[test]
fn glsl_matches_glslang() {
    assert_all(include_str!("data/glsl.tsv"), 500, is_defined_and_right);
}

#[test]
fn every_step_rounds_where_glslang_differs() {
    assert_all(include_str!("data/disagreements.tsv"), 54, |row, folded| {
        let per_step = row[2] == "undefined" || has_bits(folded, row[1], row[2], 0);
        match (row[0], row[4]) {
            // GLSL words `min` so that a tie gives the first operand, as glslang does.
            ("min(0.0, -0.0)", _) => {
                has_bits(folded, row[1], row[3], 0) && folded.undefined.is_none()
            }
            (_, "undefined") | ("ldexp(1.0, 128)", _) => per_step && folded.undefined.is_some(),
            _ => per_step && folded.undefined.is_none(),
        }
    });
}

#[test]
fn what_glslang_does_not_fold_follows_the_specification() {
    for (text, expected) in [
        (
            "transpose(mat2x3(1, 2, 3, 4, 5, 6))",
            "mat3x2(1.0, 4.0, 2.0, 5.0, 3.0, 6.0)",
        ),
        ("determinant(dmat3(2, 0, 1, 1, 3, 2, 1, 1, 4))", "18.0lf"),
        (
            "determinant(mat4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0))",
            "30.0",
        ),
        ("inverse(mat2(1, 2, 3, 4))", "mat2(-2.0, 1.0, 1.5, -0.5)"),
        (
            "inverse(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0)) == mat3(-24, 18, 5, 20, -15, -4, -5, 4, 1)",
            "true",
        ),
        ("bitfieldExtract(ivec2(0xf0, 0x70), 4, 4)", "ivec2(-1, 7)"),
        (
            "bitfieldInsert(uvec2(0, 255), uvec2(3, 0), 4, 2)",
            "uvec2(48u, 207u)",
        ),
        (
            "ivec3(findMSB(-2), findLSB(8u), bitCount(-1))",
            "ivec3(0, 3, 32)",
        ),
        (
            "mix(bvec2(true), bvec2(false), bvec2(true, false))",
            "bvec2(false, true)",
        ),
        ("ldexp(0.25, -126) * exp2(126.0)", "0.25"),
        ("float(1 << 30)", "1073741824.0"),
        ("packHalf2x16(vec2(1.0, -2.0)) == 0xc0003c00u", "true"),
        ("packUint2x32(uvec2(1, 2))", "8589934593ul"),
        ("unpackFloat2x16(0xc0003c00u)", "f16vec2(1.0hf, -2.0hf)"),
        ("pack32(u8vec4(1, 0, 0, 1))", "16777217u"),
        ("unpack16(-2l)", "i16vec4(-2s, -1s, -1s, -1s)"),
        ("int8_t(127) + int8_t(1)", "int8_t(-128)"),
        ("0xfffffffffffffffful * 0xfffffffffffffffful", "1ul"),
        ("abs(3u)", "3.0"),
        ("findMSB(0x100000000ul)", "32l"),
        ("bitfieldReverse(1us)", "32768us"),
        ("floatBitsToUint(-0.375)", "3200253952u"),
        (
            "packHalf2x16(vec2(1.000732421875, -2.0)) == 0xc0003c01u",
            "true",
        ),
        ("2147483647 + 1", "-2147483648"),
        ("mat2x4(1).length() + int[](1, 2, 3).length()", "5"),
        ("float[](1, 2) != float[2](1.0, 2.0)", "false"),
        ("true ? 1 : 1 / 0", "1"),
        ("false && 1 / 0 == 0", "false"),
        ("true || 1 / 0 == 0", "true"),
        ("int(vec2(1.0, 1e30))", "1"),
        ("0xe+1", "15"),
        ("\u{feff}1\u{a0}+ /* two */ 2\\\r\n0; // more\r\n", "21"),
    ] {
        let folded = fold(text);
        assert_eq!(
            folded.value.map(|it| it.literal()).as_deref(),
            Some(expected),
            "{text}"
        );
        assert_eq!(folded.undefined, None, "{text}");
    }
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
            fold(text).value.unwrap().component(0).bits(),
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
        evaluate(&lex("BASE + 21").tokens, &constants, at).value,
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
        assert_eq!(fold(&text).value, Some(expected.into()), "{before}1{after}");
    }
    assert_eq!(fold(&"(".repeat(COUNT)).diagnostics[0].code, "syntax");
    assert_eq!(
        fold(&format!("1.{}", "0".repeat(20 * COUNT))).value,
        Some(1.0_f32.into())
    );
    assert_eq!(
        fold(&"x".repeat(20 * COUNT)).diagnostics[0].code,
        "unknown-name"
    );
}
