//! The preprocessor against `glslang -E` 16.6, and its limits, natively and in browsers.

use spvlens_glsl::limits::MAX_MACRO_NESTING;
use spvlens_glsl::{Environment, Include, Stage, lex, preprocess};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// The tokens and the diagnostics' codes, each joined by spaces.
fn run_in(environment: &Environment, source: &str) -> (String, String) {
    let output = preprocess(source, environment);
    let tokens: Vec<_> = output.tokens.iter().map(|token| &*token.text).collect();
    let codes: Vec<_> = output.diagnostics.iter().map(|found| found.code).collect();
    (tokens.join(" "), codes.join(" "))
}

fn run(source: &str) -> (String, String) {
    run_in(&Environment::default(), source)
}

#[test]
fn agrees_with_glslang() {
    let rows: Vec<_> = include_str!("data/preprocess.tsv")
        .lines()
        .skip(1)
        .collect();
    assert!(rows.len() > 40);
    let disagrees = |row: &&str| {
        let (source, expected) = row.split_once('\t').unwrap();
        let source =
            format!("#version 460\n#extension GL_EXT_spirv_intrinsics : enable\n{source}\n");
        let (tokens, codes) = run(&source.replace('⏎', "\n"));
        let expected_tokens: Vec<_> = lex(expected)
            .tokens
            .into_iter()
            .map(|token| token.text.to_string())
            .collect();
        match expected {
            "ERROR" => codes.is_empty(),
            // Where glslang puts spaces in a string that `#` makes is not followed.
            _ if expected.starts_with('"') => tokens.replace(' ', "") != expected.replace(' ', ""),
            _ => !codes.is_empty() || tokens != expected_tokens.join(" "),
        }
    };
    assert_eq!(
        rows.into_iter().filter(disagrees).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_body_has_the_span_of_the_use_and_an_argument_its_own() {
    let source = "#define ONE 1\n#define ADD(x) x + ONE\nADD( y )";
    let environment = Environment::default();
    let tokens = preprocess(source, &environment).tokens;
    let places: Vec<_> = tokens
        .iter()
        .map(|token| &source[token.span().range()])
        .collect();
    assert_eq!(places, ["y", "ADD( y )", "ADD( y )"]);
}

#[test]
fn the_environment_defines_macros() {
    let mut environment = Environment {
        stage: Stage::of_file("shaders/Sky.rmiss.glsl"),
        defines: ["ON", "N=4", "TWICE(x)=x x"].map(String::from).into(),
        ..Default::default()
    };
    let source = "ON TWICE(N) GL_MISS_SHADER_EXT GL_VERTEX_SHADER";
    assert_eq!(run_in(&environment, source).0, "1 4 4 1 GL_VERTEX_SHADER");
    let es = "#version 320 es\nGL_ES GL_MISS_SHADER_EXT GL_EXT_spirv_intrinsics";
    assert_eq!(
        run_in(&environment, es).0,
        "1 GL_MISS_SHADER_EXT GL_EXT_spirv_intrinsics"
    );
    environment.defines = vec!["=1".into()];
    assert_eq!(run_in(&environment, "").1, "bad-define");
}

#[test]
fn an_include_is_a_note() {
    let environment = Environment::default();
    let output = preprocess("#include <common.h>", &environment);
    assert_eq!(output.missing_includes, ["common.h"]);
    assert!(!output.diagnostics[0].is_error());
}

#[test]
fn a_supplied_include_is_read_and_cannot_run_away() {
    let mut environment = Environment::default();
    let file = |name: &str, text: &str| Include {
        name: name.into(),
        text: text.into(),
    };
    environment.includes = vec![
        file(
            "a.h",
            "#ifndef A\r\n#define A 1\r\n#include \"sub/b.h\"\r\na\r\n#endif",
        ),
        file("b.h", "\u{feff}#include <a.h>\nb"),
        file("open.h", "#if 1"),
        file("twice.h", "#include \"twice.h\"\n#include \"twice.h\""),
        file("large.h", &" ".repeat(1 << 20)),
    ];
    let outcome = |source: &str| run_in(&environment, source);
    assert_eq!(
        outcome("#include \"a.h\"\n#include \"a.h\"\nA"),
        ("b a 1".into(), String::new())
    );
    assert_eq!(
        outcome("#if 1\n#include \"open.h\"\n#endif").1,
        "bad-directive"
    );
    assert_eq!(outcome("#include \"twice.h\"").1, "include-limit");
    assert_eq!(
        outcome(&"#include \"large.h\"\n".repeat(10_000)).1,
        "include-limit"
    );
}

#[test]
fn runaway_expansion_stops_and_keeps_what_came_before() {
    let levels: String = (1..60)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    assert_eq!(
        run(&format!("{levels}before M59 after")),
        ("before".into(), "macro-limit".into())
    );
    let doubling = format!(
        "#define P(x) x##x\n#define Q(x) P(x)\n{}a{}",
        "Q(".repeat(40),
        ")".repeat(40)
    );
    assert_eq!(run(&doubling).1, "macro-limit");
    assert!(
        run(&format!("#define F(x) x\n{}", "F(".repeat(50_000)))
            .1
            .ends_with("macro-limit")
    );
}

#[test]
fn calls_nest_up_to_the_limit() {
    let nested = |depth| {
        run(&format!(
            "#define F(x) x\n{}a{}",
            "F(".repeat(depth),
            ")".repeat(depth)
        ))
    };
    assert_eq!(nested(MAX_MACRO_NESTING), ("a".into(), String::new()));
    assert_eq!(nested(MAX_MACRO_NESTING + 1).1, "macro-limit");
    assert_eq!(nested(50_000).1, "macro-limit");
}

#[test]
fn other_nesting_needs_no_stack() {
    const DEPTH: usize = 20_000;
    let chain: String = (0..DEPTH)
        .map(|n| format!("#define M{n} M{}\n", n + 1))
        .collect();
    assert_eq!(run(&format!("{chain}M0")).0, format!("M{DEPTH}"));
    let groups = format!("{}a\n{}", "#if 1\n".repeat(DEPTH), "#endif\n".repeat(DEPTH));
    assert_eq!(run(&groups), ("a".into(), String::new()));
    let condition = format!(
        "#if {}1{}\na\n#endif",
        "(!".repeat(DEPTH),
        ")".repeat(DEPTH)
    );
    assert_eq!(run(&condition), ("a".into(), String::new()));
}

/// glslang warns of the first too. In Shift JIS the second byte of many characters is a backslash.
#[test]
fn a_comment_that_swallows_a_line_of_code_is_a_warning() {
    let codes = |text: &str| {
        let found = spvlens_glsl::fold(text).diagnostics;
        Vec::from_iter(found.iter().map(|it| it.code))
    };
    for end in ["\n", "\r\n"] {
        let text = format!("// \u{fffd}\\{end}const float b = 4.5;{end}1");
        assert_eq!(codes(&text), ["continued-comment"]);
    }
    assert_eq!(codes("//  /\\\n// /  \\\n\n/* \\\n */ 1 // a\\b"), [""; 0]);
}
