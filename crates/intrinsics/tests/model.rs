//! The model and the limits, natively and in browsers, where the stack is smallest.

use spvlens_glsl::limits::MAX_SOURCE_BYTES;
use spvlens_intrinsics::limits::{MAX_DIAGNOSTICS, MAX_QUALIFIERS, MAX_TYPE_NESTING};
use spvlens_intrinsics::{
    Argument, Include, Keyword, Options, Passing, Places, Shader, Site, Stage, analyse,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn check(text: &str) -> Shader {
    analyse(text, &Options::default())
}

fn codes(shader: &Shader) -> Vec<&str> {
    shader.diagnostics.iter().map(|found| found.code).collect()
}

#[test]
fn each_qualifier_knows_its_subject_and_site() {
    let shader = check(
        "spirv_decorate(23) layout(binding = 0) buffer Data { spirv_decorate(24) uint items[4]; } data;
         struct Pair { spirv_decorate(0) float first; };
         spirv_instruction(id = 81) float lane(spirv_by_reference vec4 v, spirv_literal int);
         void main() { spirv_type(id = 20) flag; }",
    );
    let found = shader
        .qualifiers
        .iter()
        .map(|q| (q.keyword, q.subject.as_deref(), q.site));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (Keyword::Decorate, Some("data"), Site::Global),
            (Keyword::Decorate, Some("items"), Site::BlockMember),
            (Keyword::Decorate, Some("first"), Site::StructMember),
            (Keyword::Instruction, Some("lane"), Site::Global),
            (Keyword::ByReference, Some("v"), Site::Parameter),
            (Keyword::Literal, None, Site::Parameter),
            (Keyword::Type, Some("flag"), Site::Local),
        ]
    );
    let parameters = shader.qualifiers[3]
        .operands
        .given
        .iter()
        .map(|operand| operand.argument.clone());
    assert!(parameters.eq([Passing::Reference, Passing::Literal].map(Argument::Parameter)));
}

#[test]
fn constants_are_folded_in_their_declared_type() {
    let shader = check(
        "const uint A = 3, B = A << 1; layout(constant_id = 0) const uint S = 1u;
         spirv_execution_mode_id(38, B, S, A * 4);",
    );
    let arguments = shader.qualifiers[0]
        .operands
        .given
        .iter()
        .map(|operand| operand.argument.clone());
    let constant = |value: u32| Argument::Constant(value.into());
    assert!(arguments.eq([constant(6), Argument::Name, constant(12)]));
}

#[test]
fn a_mask_resolves_to_each_bit() {
    assert_eq!(
        check("spirv_decorate(40, 5)").names,
        ["FPFastMathMode", "NotNaN", "NSZ"]
    );
}

#[test]
fn strings_take_escapes() {
    let shader = check(r#"spirv_decorate_string(5635, "\x41\102\t\"\\")"#);
    assert_eq!(
        shader.qualifiers[0].operands.given[0].argument,
        Argument::String("AB\t\"\\".into())
    );
}

#[test]
fn a_stage_brings_only_its_own_capability() {
    let in_stage = |stage| {
        let mut options = Options::default();
        options.environment.stage = stage;
        analyse("spirv_storage_class(5342) uint payload;", &options)
    };
    assert!(codes(&in_stage(Some(Stage::Miss))).is_empty());
    assert!(codes(&in_stage(None)).is_empty());
    assert_eq!(
        codes(&in_stage(Some(Stage::Fragment))),
        ["missing-capability"]
    );
}

#[test]
fn types_nest_up_to_the_limit() {
    let nested = |depth| {
        format!(
            "{}float{}",
            "spirv_type(id = 29, ".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert!(codes(&check(&nested(MAX_TYPE_NESTING + 1))).is_empty());
    assert_eq!(codes(&check(&nested(20_000))), ["too-deep"]);
}

#[test]
fn deep_brackets_need_no_stack() {
    let (open, close) = ("(".repeat(50_000), ")".repeat(50_000));
    let blocks = "{".repeat(50_000);
    let shader = check(&format!(
        "spirv_execution_mode_id(38, {open}1{close}, 1, 1); {blocks} spirv_decorate(0) int a;"
    ));
    assert_eq!(shader.names, ["LocalSizeId", "RelaxedPrecision"]);
    assert!(codes(&shader).is_empty());
}

#[test]
fn output_is_capped_but_everything_is_checked() {
    let text =
        "spirv_decorate(9999) int a;\n".repeat(MAX_QUALIFIERS + 1) + "spirv_decorate(14) int b;";
    let shader = check(&text);
    assert_eq!(
        (shader.qualifiers.len(), &shader.names[..]),
        (MAX_QUALIFIERS, &["Flat"][..])
    );
    assert_eq!(
        codes(&shader)[MAX_DIAGNOSTICS..],
        ["too-many-diagnostics", "too-many-qualifiers"]
    );
}

#[test]
fn huge_input_is_refused() {
    assert_eq!(
        codes(&check(&" ".repeat(MAX_SOURCE_BYTES + 1))),
        ["too-long"]
    );
    assert_eq!(
        codes(&check(&format!(
            "spirv_type(id = 30{})",
            ", int".repeat(50_000)
        ))),
        ["too-many-arguments"]
    );
}

#[test]
fn the_decorate_string_is_sorted_and_spelt_as_glslang_does() {
    let shader = check(
        r#"layout(constant_id = 0) const int S = 1; const uint SEVEN = 7u;
        spirv_decorate_string(5636, "b c", "d") spirv_decorate_id(45, SEVEN, S, 1.5)
        spirv_decorate(capabilities = [1], 30, 0x10) spirv_decorate(14) spirv_decorate(0xFFFFFFFF, true, 1e-7) int a;"#,
    );
    let expected = "spirv_decorate(-1, 1, 0.000000) spirv_decorate(14) spirv_decorate(30, 16) \
        spirv_decorate_id(45, 7, S, 1.500000) spirv_decorate_string(5636, b c, d) ";
    assert_eq!(
        shader.declarations[0].decorate_string.as_deref(),
        Some(expected)
    );
}

#[test]
fn a_finding_in_an_include_stands_at_the_directive_and_names_its_line() {
    let source = "#include \"numbers.h\"\nspirv_instruction(id = NEGATE) float a(float x);";
    let text =
        "#define NEGATE 127\r\n\r\nspirv_instruction(133) float b(float x, float y);".to_owned();
    let mut options = Options::default();
    options.environment.includes = vec![Include {
        name: "numbers.h".into(),
        text,
    }];
    let shader = analyse(source, &options);
    assert_eq!(
        (&shader.names[..], codes(&shader)),
        (&["OpFNegate"][..], vec!["syntax"])
    );
    let error = &shader.diagnostics[0];
    assert!(error.message.starts_with("in `numbers.h`, line 3: ") && error.fix.is_none());
    assert_eq!(error.location, spvlens_diagnostic::Span::new(0, 20).into());
    let places = Places::new(source, &options.environment.includes, &shader.inclusions);
    let lines = shader
        .qualifiers
        .iter()
        .map(|it| places.of(it.span))
        .map(|it| (it.file, it.line));
    assert!(lines.eq([(Some("numbers.h"), 3), (None, 2)]));
}

#[test]
fn deep_calls_need_no_stack() {
    let (open, close) = ("lane(v, ".repeat(20_000), ")".repeat(20_000));
    let shader = check(&format!(
        "spirv_instruction(id = 81) int lane(ivec2 v, spirv_literal int i); int a = {open}1{close};"
    ));
    assert_eq!(shader.qualifiers[0].calls.len(), 20_000);
}
