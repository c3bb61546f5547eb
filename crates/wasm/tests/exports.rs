//! The exported class, with requests and replies as JavaScript sees them.
#![cfg(target_arch = "wasm32")]

use js_sys::{JSON, Reflect};
use spvlens_wasm::Engine;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const REFERENCE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");

/// The JSON at a dotted path in the reply to `request`.
fn ask(engine: &mut Engine, request: &str, bytes: Option<&[u8]>, path: &str) -> String {
    let reply = engine.answer(JSON::parse(request).unwrap(), bytes.map(<[u8]>::to_vec));
    let value = path.split('.').fold(reply, |value, key| {
        Reflect::get(&value, &key.into()).unwrap()
    });
    JSON::stringify(&value).unwrap().into()
}

#[track_caller]
fn check(request: &str, path: &str, expected: &str) {
    assert_eq!(ask(&mut Engine::new(), request, None, path), expected);
}

#[wasm_bindgen_test]
fn a_module_stays_open_for_later_requests() {
    let mut engine = Engine::new();
    assert_eq!(
        ask(
            &mut engine,
            r#"{"open": {"module": 7}}"#,
            Some(REFERENCE),
            "open.summary.rows"
        ),
        "86"
    );
    let rows = r#"{"rows": {"module": 7, "start": 79, "count": 1}}"#;
    assert_eq!(
        ask(&mut engine, rows, None, "rows.rows.0.tokens.0.text"),
        r#""OpFMul""#
    );
    assert_eq!(ask(&mut engine, rows, None, "rows.rows.0.offset"), "1320");
}

#[wasm_bindgen_test]
fn the_largest_ids_and_widths_fit_where_usize_has_32_bits() {
    let id = u32::MAX - 1;
    let words = [
        0x0723_0203,
        0x0001_0000,
        0,
        u32::MAX,
        0,
        4 << 16 | 21,
        id,
        u32::MAX,
        0,
        4 << 16 | 43,
        id,
        1,
        0,
    ];
    let bytes = words.map(u32::to_le_bytes).concat();
    let mut engine = Engine::new();
    assert_eq!(
        ask(
            &mut engine,
            r#"{"open": {}}"#,
            Some(&bytes),
            "open.diagnostics.1.code"
        ),
        r#""missing-operand""#
    );
    assert_eq!(
        ask(
            &mut engine,
            r#"{"rows": {"count": 1}}"#,
            None,
            "rows.rows.0.result"
        ),
        r#""%u4294967295""#
    );
}

#[wasm_bindgen_test]
fn a_file_of_another_format_gets_a_diagnostic() {
    let code = ask(
        &mut Engine::new(),
        r#"{"open": {}}"#,
        Some(b"DXBC"),
        "open.diagnostics.0.code",
    );
    assert_eq!(code, r#""not-spirv""#);
}

#[wasm_bindgen_test]
fn search_gives_numbers_and_nulls() {
    check(
        r#"{"search": {"term": "Int64"}}"#,
        "search.matches.0.value",
        "11",
    );
    check(
        r#"{"search": {"term": "Int64"}}"#,
        "search.matches.0.max_version",
        "null",
    );
}

#[wasm_bindgen_test]
fn mangle_goes_both_ways() {
    check(
        r#"{"mangle": {"text": "pow(double4, double4)"}}"#,
        "mangle.symbol",
        r#""_Z3powDv4_dS_""#,
    );
    check(
        r#"{"mangle": {"text": "_Z4erfcDh"}}"#,
        "mangle.signature",
        r#""erfc(half)""#,
    );
}

#[wasm_bindgen_test]
fn fold_keeps_all_64_bits() {
    check(
        r#"{"fold": {"text": "0xfffffffffffffffful"}}"#,
        "fold.bits",
        r#"["0xffffffffffffffff"]"#,
    );
}

#[wasm_bindgen_test]
fn operations_are_found_and_exported() {
    check(
        r#"{"operations": {"term": "rcp"}}"#,
        "operations.operations.0.result",
        r#""vec2(0.25, 0.0)""#,
    );
    check(
        r#"{"operations_in_c": {"part": "enum"}}"#,
        "operations_in_c.file_name",
        r#""ir_operation_enum.h""#,
    );
}

#[wasm_bindgen_test]
fn intrinsics_gives_names() {
    check(
        r#"{"intrinsics": {"text": "spirv_decorate(11, 0)"}}"#,
        "intrinsics.names",
        r#"["BuiltIn","Position"]"#,
    );
}

#[wasm_bindgen_test]
fn what_is_not_a_request_is_refused() {
    let mut engine = Engine::new();
    let requests = [
        r#"{"dance": {}}"#,
        r#"{"search": {"term": 5}}"#,
        r#"{"rows": {"start": -1}}"#,
    ];
    for request in requests
        .map(|text| JSON::parse(text).unwrap())
        .into_iter()
        .chain([JsValue::NULL])
    {
        let refusal = engine.answer(request, None);
        assert_eq!(
            Reflect::get(&refusal, &"code".into()).unwrap(),
            "bad-request"
        );
        let reason = Reflect::get(&refusal, &"refused".into()).unwrap();
        assert!(
            reason
                .as_string()
                .unwrap()
                .starts_with("this is not a valid request")
        );
    }
}
