//! Texts of several lines, unknown variables, and the steps.

use spvlens_fold::Loss;
use spvlens_glsl::limits::{MAX_ARRAY_DIMENSIONS, MAX_STEPS};
use spvlens_glsl::{Glslang, explain, fold};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Each text with its result, or with the code of its first error.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let fault = |&(text, expected): &(&str, &str)| {
        let folded = fold(text);
        assert_eq!(folded.result, explain(text).result, "{text}");
        let found = folded
            .result
            .map_or_else(|| folded.diagnostics[0].code.to_owned(), |it| it.text());
        (found != expected).then(|| format!("{text:.200} gives {found:.200}, not {expected}\n"))
    };
    let faults = String::from_iter(cases.iter().filter_map(fault));
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn declarations_and_directives_come_before_the_expression() {
    check(&[
        ("const float a = 1, b = a + 1; b * 3", "6.0"),
        (
            "#define SQ(x) ((x) * (x))\r\n// side\r\nconst int N = 3; /* ; */\r\nSQ(N + 1)",
            "16",
        ),
        (
            "#version 460\n#if 1\nconst uint k = 2;\n#else\nconst uint k = 3;\n#endif\nk;",
            "2u",
        ),
        (
            "precision highp float; const highp vec2 v = vec2(1, 2);",
            "vec2(1.0, 2.0)",
        ),
        ("layout(constant_id = 0) const int N = 4; N * 2", "8"),
        ("const double d = 0.1; d", "0.10000000149011612lf"),
        ("const int a = 1.5; a", "wrong-type"),
        ("const int a = 1; const int a = 2; a", "bad-declaration"),
        ("const float sin = 2.0; sin(1.0)", "wrong-type"),
        ("vec2(x, 1, 2)", "bad-constructor"),
        ("const int a; a", "bad-declaration"),
        ("const flaot a = 1.0; a", "unknown-type"),
    ]);
}

#[test]
fn arrays_are_values() {
    check(&[
        ("const float w[] = {1, 2.5}; w", "float[2](1.0, 2.5)"),
        (
            "const int n = 2; const int[n] a = int[](4, 5); a[n - 1] + a.length()",
            "7",
        ),
        (
            "const int a[2][3] = {{1, 2, 3}, {4, 5, 6}}; a[1]",
            "int[3](4, 5, 6)",
        ),
        ("const mat2 m = {{1, 2}, {3, 4}}; m[1].x", "3.0"),
        ("true ? int[](1, 2) : int[](3, 4)", "int[2](1, 2)"),
    ]);
}

#[test]
fn constant_parts_fold_around_an_unknown_variable() {
    check(&[
        ("x * (2.0 + 1.0)", "x * 3.0"),
        ("1.0 + 2.0 + x", "3.0 + x"),
        ("sin(x) + sqrt(4.0)", "sin(x) + 2.0"),
        ("x - (1 - 3)", "x - -2"),
        (
            "const float k = 0.5; uniform vec2 v; v.x * (k * k)",
            "v.x * 0.25",
        ),
        ("x ? 1 + 1 : 2 * 3", "x ? 2 : 6"),
    ]);
}

#[test]
fn nothing_is_rewritten_that_ieee_arithmetic_forbids() {
    // Each would be wrong for some x: a rounded sum, a NaN, an infinity or a negative zero.
    let texts = [
        "x + 1.0 + 2.0",
        "x * 2.0 * 3.0",
        "x * 0.0",
        "x + 0.0",
        "x - x",
        "x / 3.0",
        "x == x",
    ];
    check(&texts.map(|text| (text, text)));
}

#[test]
fn the_second_opinion_holds_beside_a_variable() {
    for (text, expected) in [
        ("uniform double x; x * 0.1", "x * 0.1lf"),
        (
            "uniform float x, y; 0.1 + 0.2 == 0.3 ? x : y",
            "false ? x : y",
        ),
        ("uniform bool b; 0.1 + 0.2 == 0.3 || b", "false || b"),
        (
            "x + fma(1.0, 2.0, 3.0) + (16777216.0 + 1.0 - 16777216.0)",
            "x + fma(1.0, 2.0, 3.0) + 1.0",
        ),
    ] {
        let Some(Glslang::Gives(theirs)) = fold(text).glslang else {
            panic!("{text}")
        };
        assert_eq!(theirs.text(), expected);
    }
    let out_of_range = fold("int[](5)[int(16777216.0 + 1.0 - 16777216.0)]");
    assert_eq!(out_of_range.glslang, Some(Glslang::Refuses));
    let steps = explain("uniform float x; x * 16777217").steps;
    assert_eq!(steps[2].loss, Some(Loss::Rounded));
}

#[test]
fn an_undefined_step_marks_only_what_depends_on_it() {
    let variables = "uniform int i, j; uniform float x, y; const vec2 v = sqrt(vec2(1, -1));";
    let is_undefined = |text: &&str| {
        let folded = fold(&format!("{variables} {text}"));
        assert!(folded.result.is_some(), "{text}");
        folded.undefined.is_some()
    };
    let defined = [
        "v.x",
        "v[0]",
        "(v.yx + 1.0).y",
        "vec3(2, v).xy",
        "float(v)",
        "ivec2(vec2(1e30, 1)).y",
        "mix(0.0, sqrt(-1.0), false)",
        "mix(vec2(0), v, bvec2(true, false))",
        "i / j",
        "1 / i",
        "1 << i",
        "pow(x, -2.0)",
        "clamp(1.0, x, -100.0)",
        "smoothstep(x, y, 0.5)",
    ];
    let undefined = [
        "v",
        "v.y",
        "v.xyx",
        "(v + v.yx).x",
        "normalize(v).x",
        "dot(v, vec2(1, 0))",
        "(mat2(1) * v).x",
        "mix(0.0, v.y, 0.0)",
        "mix(v, vec2(0), bvec2(true, false))",
        "vec2(1, 2)[1 / 0]",
        "packHalf2x16(v)",
        "i / 0",
        "i << 40",
        "i % -3",
        "clamp(x, 1.0, 0.0)",
        "1.0 + pow(-2.0, x)",
    ];
    assert_eq!(
        Vec::from_iter(defined.into_iter().filter(is_undefined)),
        [""; 0]
    );
    assert_eq!(
        Vec::from_iter(undefined.into_iter().filter(is_undefined)),
        undefined
    );
}

#[test]
fn texts_that_would_blow_up_are_refused() {
    let chain = |first: &str, next: fn(usize) -> String| {
        (1..60)
            .map(next)
            .fold(first.to_owned(), |all, it| all + &it)
    };
    let macros = chain("#define M0 1\n", |n| {
        format!("#define M{n} M{0} + M{0}\n", n - 1)
    });
    let wide = format!("const int a[] = {{{}}};", "1,".repeat(2000));
    check(&[
        (&(macros + "M59"), "macro-limit"),
        (
            &format!("{wide} {} true", "a == a && ".repeat(2000)),
            "too-long",
        ),
        (
            &format!("int{}(1)", "[1]".repeat(MAX_ARRAY_DIMENSIONS + 1)),
            "too-deep",
        ),
    ]);
}

#[test]
fn steps_form_a_tree_over_the_text() {
    let text = "const float h = 0.5;\nvec2(h + 1, 2).x";
    let line = |step: &spvlens_glsl::Step| {
        let operations = Vec::from_iter(step.operations.iter().map(|it| it.name())).join(" ");
        let value = step.value.as_ref().unwrap().literal();
        format!(
            "{}{} -> {value} {operations}",
            ".".repeat(step.depth),
            &text[step.span.range()]
        )
    };
    let lines = Vec::from_iter(explain(text).steps.iter().map(line));
    let expected = [
        "h = 0.5 -> 0.5 ",
        ".0.5 -> 0.5 ",
        "vec2(h + 1, 2).x -> 1.5 ",
        ".vec2(h + 1, 2) -> vec2(1.5, 2.0) ",
        "..h + 1 -> 1.5 add",
        "...h -> 0.5 ",
        "...1 -> 1.0 ",
        "....1 -> 1 ",
        "..2 -> 2 ",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_step_says_whether_it_lost_anything() {
    let (rounded, wrapped) = (Some(Loss::Rounded), Some(Loss::Wrapped));
    for (text, expected) in [
        ("0.5", None),
        ("0.1", rounded),
        ("1e-46", rounded),
        ("0.1 + 0.1", None),
        ("0.1 + 0.2", rounded),
        ("1e30 + 1e-30", rounded),
        ("1e300lf + 1e-300lf", rounded),
        ("4097.0 * 4095.0", None),
        ("4097.0 * 4097.0", rounded),
        ("134217729.0lf * 134217729.0lf", rounded),
        ("1e38 * 4.0", rounded),
        ("1.0lf / 4.0lf", None),
        ("1.0lf / 3.0lf", rounded),
        ("sqrt(2.25lf)", None),
        ("sqrt(2.0lf)", rounded),
        ("exp2(3.0)", None),
        ("exp(1.0)", rounded),
        ("float(16777216)", None),
        ("float(16777217)", rounded),
        ("dot(vec2(1, 2), vec2(3, 4))", None),
        ("dot(vec3(1e8, 1, -1e8), vec3(1))", rounded),
        ("2147483646 + 1", None),
        ("2147483647 + 1", wrapped),
        ("0u - 1u", wrapped),
        ("3u << 30", None),
        ("3u << 31", wrapped),
        ("uint8_t(256)", wrapped),
    ] {
        assert_eq!(explain(text).steps[0].loss, expected, "{text}");
    }
}

#[test]
fn a_long_expression_has_its_result_and_a_bounded_list_of_steps() {
    let folded = explain(&["1"; 3 * MAX_STEPS].join(" + "));
    assert_eq!(folded.value(), Some((3 * MAX_STEPS as i32).into()));
    assert!(folded.steps.len() <= MAX_STEPS);
    assert_eq!(folded.steps.len() + folded.omitted_steps, 6 * MAX_STEPS - 1);
}
