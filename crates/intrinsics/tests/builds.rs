//! Branches that a stage or a define turns on, the passes of hook files, and texts with nothing to check.
//!
//! `OpFNegate` (127) takes one operand and `OpFMul` (133) two, so a prototype shows whether it was checked.
#![cfg(not(target_arch = "wasm32"))]

use spvlens_intrinsics::{Include, Options, Shader, Stage, analyse};

const HEAD: &str = "#version 460\n#extension GL_EXT_spirv_intrinsics : require\n";

/// In `text`, `|` ends a line, `good(f)` is a sound declaration of `f`, and `bad(f)` lacks an operand.
fn source(text: &str) -> String {
    let macros = "#define good(f) spirv_instruction(id = 127) float f(float x);\n\
        #define bad(f) spirv_instruction(id = 133) float f(float x);\n";
    format!("{HEAD}{macros}{}\n", text.replace(" | ", "\n"))
}

/// Each qualifier's subject with its pass and its condition, and then the codes of the findings.
fn summary(shader: &Shader) -> String {
    let qualifiers = shader.qualifiers.iter().map(|it| {
        let pass = it.pass.map(|pass| format!(" in {pass}"));
        let condition = it.condition.as_ref().map(|text| format!(" if {text}"));
        let subject = it.subject.clone().or(it.entry().map(|it| it.name().into()));
        String::from_iter([subject, pass, condition].into_iter().flatten())
    });
    let findings = (shader.diagnostics.iter()).map(|it| format!("{:?} {}", it.severity, it.code));
    Vec::from_iter(qualifiers.chain(findings)).join("; ")
}

#[track_caller]
fn check(options: &Options, text: &str, expected: &str) {
    assert_eq!(
        summary(&analyse(&source(text), options)),
        expected,
        "{text}"
    );
}

#[test]
fn a_branch_that_a_build_could_take_is_listed_with_its_condition() {
    for (text, expected) in [
        (
            "#ifdef GL_FRAGMENT_SHADER | bad(f) | #endif",
            "f if defined(GL_FRAGMENT_SHADER); Error operand-count",
        ),
        (
            "#if A | good(f) | #elif B >= 3 | good(g) | #else | good(h) | #endif",
            "f if A; g if B >= 3; h",
        ),
        (
            "#ifndef A | good(f) | #else | good(g) | #endif",
            "f; g if defined(A)",
        ),
        (
            "#if defined(A) || B | #if C == 4 && !defined(D) | good(f) | #endif | #endif",
            "f if (defined(A) || B) && C == 4 && !defined(D)",
        ),
        (
            "#if !defined(A) | #if defined(A) || defined(B) | good(f) | #endif | #endif",
            "f if defined(A) || defined(B)",
        ),
        ("#if FLAGS & 4 | good(f) | #endif", "f if FLAGS & 4"),
        (
            "#ifndef H | #define H | #ifdef A | good(f) | #endif | #endif",
            "f if defined(A)",
        ),
        (
            "#ifndef N | #define N 32 | #endif | #if N == 64 | good(f) | #endif",
            "f if N == 64",
        ),
        (
            "#ifdef A | #define ON 1 | #else | #define ON 0 | #endif | #if ON | good(f) | #endif",
            "f if defined(A)",
        ),
        (
            "#ifdef A | #define ON 1 | #else | #define ON 0 | #endif | #ifdef B | #if ON | good(f) | #endif | #endif",
            "f if defined(A) && defined(B)",
        ),
        (
            "#ifdef A | #define OP 133 | #else | #define OP 127 | #endif | spirv_instruction(id = OP) float f(float x);",
            "f; f if defined(A); Error operand-count",
        ),
        (
            "spirv_instruction( | #ifdef A | id = 133 | #else | id = 127 | #endif | ) float f(float x);",
            "f; f if defined(A); Error operand-count",
        ),
    ] {
        check(&Options::default(), text, expected);
    }
}

#[test]
fn a_branch_that_no_build_takes_stays_off() {
    for condition in [
        "0",
        "0 && defined(A)",
        "defined(A) && !defined(A)",
        "N > 4 && N < 3",
        "defined(GL_VERTEX_SHADER) && defined(GL_FRAGMENT_SHADER)",
        "defined(GL_ES) || defined(__cplusplus) || __VERSION__ < 450",
        "OFF || defined(GONE)",
    ] {
        let text =
            format!("#define OFF 0 | #undef GONE | good(f) | #if {condition} | bad(g) | #endif");
        check(&Options::default(), &text, "f");
    }
    let unsolved = "good(f) | #if N * N == 49 | bad(g) | #endif";
    check(&Options::default(), unsolved, "f; Warning branch-not-read");
}

#[test]
fn a_given_stage_or_define_settles_its_branches() {
    let mut options = Options::default();
    options.environment.stage = Some(Stage::Vertex);
    options.environment.defines = vec!["A".to_owned(), "B=0".to_owned()];
    let text = "#if defined(GL_FRAGMENT_SHADER) || B || !defined(A) | bad(f) | #endif";
    check(&options, text, "Warning qualifiers-skipped");
    check(
        &options,
        "#ifdef A | good(f) | #endif | #if C | good(g) | #endif",
        "f; g if C",
    );
}

#[test]
fn branches_that_may_exclude_each_other_never_meet() {
    let other = "spirv_instruction(set = \"GLSL.std.450\", id = 4) float f(float x);";
    for (text, expected) in [
        (
            format!("#ifdef A | good(f) | #endif | #ifdef B | {other} | #endif"),
            "f if defined(A); f if defined(B)",
        ),
        (
            "#ifdef A | good(f) | #else | float f(float x) { return -x; } | #endif".to_owned(),
            "f if defined(A)",
        ),
        (
            "#ifdef A | #define N 1 | good(f) | #else | #define N 2 | #endif".to_owned(),
            "f if defined(A)",
        ),
        (
            "#ifdef A | #ifndef B | #error A needs B | #endif | good(f) | #endif".to_owned(),
            "f if defined(A)",
        ),
    ] {
        check(&Options::default(), &text, expected);
    }
}

#[test]
fn a_value_that_only_the_build_knows_is_not_guessed() {
    let mode = "spirv_execution_mode(capabilities = [4464], 4459, N);";
    let shader = analyse(
        &source(&format!("#if N | {mode} | #endif")),
        &Options::default(),
    );
    assert!(shader.names.contains(&"DenormPreserve"));
    assert!(
        summary(&shader).ends_with("if N; Note literal-required"),
        "{}",
        summary(&shader)
    );
    check(
        &Options::default(),
        &format!("#if N == 16 | {mode} | #endif"),
        "DenormPreserve if N == 16",
    );
}

#[test]
fn a_branch_is_followed_into_the_file_that_it_includes() {
    let text = source("#ifdef A | #include \"a.h\" | #else | #include \"b.h\" | #endif");
    let mut options = Options::default();
    assert_eq!(analyse(&text, &options).missing_includes, ["b.h", "a.h"]);
    let file = |name: &str, text: &str| Include {
        name: name.to_owned(),
        text: text.to_owned(),
    };
    options.environment.includes = vec![
        file("a.h", "\nspirv_instruction(id = 133) float f(float x);"),
        file("b.h", "good(g)"),
    ];
    let shader = analyse(&text, &options);
    assert_eq!(summary(&shader), "f if defined(A); g; Error operand-count");
    assert!(
        shader.diagnostics[0]
            .message
            .starts_with("in `a.h`, line 2: if `defined(A)`: ")
    );
}

#[test]
fn many_branches_are_read_singly_or_together_or_else_are_an_error() {
    let guarded = |count| {
        source(&String::from_iter(
            (0..count).map(|n| format!("#ifdef A{n} | good(f{n}) | #endif | ")),
        ))
    };
    let shader = analyse(&guarded(150), &Options::default());
    assert_eq!((shader.qualifiers.len(), shader.diagnostics), (150, vec![]));

    let padding = format!("/* {} */", " ".repeat(1 << 20));
    let clash = "#ifdef B\nspirv_instruction(id = 126) float f39(float x);\n#endif\n#ifdef C\nbad(g)\n#endif\n";
    let found = summary(&analyse(
        &(guarded(40) + clash + &padding),
        &Options::default(),
    ));
    let end = "f39 if defined(A39); f39 if defined(B); g if defined(C); Note branches-combined; Error operand-count";
    assert!(
        found.ends_with(end) && found.matches(" if ").count() == 42,
        "{found}"
    );

    let chain = String::from_iter((1..40).map(|n| format!("#elif N == {n} | good(f) | ")));
    let exclusive = source(&format!("#if 0 | {chain}#endif | {padding}"));
    assert!(summary(&analyse(&exclusive, &Options::default())).ends_with("; Error build-limit"));
}

#[test]
fn each_pass_of_a_hook_file_is_a_shader_of_its_own() {
    let clock = "spirv_instruction(id = 5056) uvec2 now(uint scope);";
    let text = format!(
        "// A licence\n//!HOOK LUMA\n//!BIND LUMA\n#define N 1\n\
        spirv_instruction(extensions = [\"SPV_KHR_shader_clock\"], capabilities = [5055], id = 5056) uvec2 now(uint scope);\n\
        //!TEXTURE noise\n//!SIZE 1 1\n00ff\n\
        //!DESC second\n//!HOOK LUMA\n//!COMPUTE 8 8\n#define N 2\n#ifdef GL_COMPUTE_SHADER\n{clock}\n#endif\n"
    );
    for text in [text.replace('\n', "\r\n"), text] {
        let found = summary(&analyse(&text, &Options::default()));
        assert_eq!(found, "now in 1; now in 2; Warning missing-capability");
    }
    let comments = "#define N 1\n//! A comment\n//!TODO more\n#define N 2\n";
    assert_eq!(
        summary(&analyse(comments, &Options::default())),
        "Error macro-redefined"
    );
}

#[test]
fn another_language_is_named() {
    for (text, language) in [
        ("[[vk::ext_instruction(5364)]] void f();", "HLSL"),
        (
            "#ifdef __spirv__\n[[vk::ext_capability(11)]]\n#endif\nvoid f();",
            "HLSL",
        ),
        (
            "#define F(...) 0\nfloat4 main() : SV_Target { return 0; }",
            "HLSL",
        ),
        (
            "[numthreads(1, 1, 1)] void main() { spirv_asm { OpNop }; }",
            "Slang",
        ),
        (
            "[[vk::spirv_instruction(1, \"NonSemantic.DebugBreak\")]] void f();",
            "Slang",
        ),
        ("@compute @workgroup_size(1) fn main() {}", "WGSL"),
        (
            "#include <metal_stdlib>\nusing namespace metal; kernel void k() {}",
            "Metal",
        ),
        ("__kernel void k(__global int *p) {}", "OpenCL C"),
        ("OpCapability Shader\n%void = OpTypeVoid", "SPIR-V assembly"),
    ] {
        let shader = analyse(text, &Options::default());
        assert_eq!(summary(&shader), "Error not-glsl", "{text}");
        assert!(
            shader.diagnostics[0]
                .message
                .starts_with(&format!("this looks like {language} ")),
            "{text}"
        );
    }
}

#[test]
fn glsl_is_not_taken_for_another_language() {
    // RetroArch's GLSL has Slang's suffix.
    let options = Options {
        file_name: Some("crt.slang".to_owned()),
        ..Default::default()
    };
    assert_eq!(
        summary(&analyse("#version 450\nvoid main() {}", &options)),
        "Note no-qualifiers"
    );
    let shared = "#ifdef __HLSL_VERSION\n[[vk::ext_decorate(14)]]\n#else\nspirv_decorate(14)\n#endif\nint a;";
    assert_eq!(summary(&analyse(shared, &Options::default())), "a");
    let mapped = "#define cbuffer uniform\ncbuffer Block { vec4 a; };";
    assert_eq!(
        summary(&analyse(mapped, &Options::default())),
        "Note no-qualifiers"
    );
}

#[test]
fn having_read_nothing_is_always_said() {
    for (text, expected) in [
        ("", "Error not-glsl"),
        ("{ \"name\": \"value\" }", "Error not-glsl"),
        ("float f(float x) { return x; }", "Note no-qualifiers"),
        (
            "#if 0\nspirv_decorate(14) int a;\n#endif",
            "Warning qualifiers-skipped",
        ),
        (
            "#define FLAT spirv_decorate(14)",
            "Warning qualifiers-skipped",
        ),
    ] {
        assert_eq!(
            summary(&analyse(text, &Options::default())),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_fragment_is_told_of_a_missing_semicolon_too() {
    let prototype = "spirv_instruction(id = 127) float f(float x)";
    for rest in ["", "\nfloat g;", "\nvoid main() {}"] {
        let found = analyse(&format!("{prototype}{rest}"), &Options::default()).diagnostics;
        assert_eq!(found.len(), 1, "{found:?}");
        let fix = found[0].fix.as_ref().unwrap();
        assert_eq!((fix.span.start, &*fix.replacement), (prototype.len(), ";"));
    }
}
