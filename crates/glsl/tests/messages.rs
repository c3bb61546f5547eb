//! What a user reads when an expression is wrong or undefined.
#![cfg(not(target_arch = "wasm32"))]

use spvlens_diagnostic::{Location, Span};
use spvlens_glsl::fold;
use spvlens_glsl::limits::{MAX_DIAGNOSTICS, MAX_EXPRESSION_BYTES};

/// Each expression, with its findings under it.
fn report(expressions: &[&str]) -> String {
    let mut report = String::new();
    for text in expressions {
        let folded = fold(text);
        let underline = |span: Span| {
            let width = text[span.range()].chars().count().max(1);
            " ".repeat(text[..span.start].chars().count()) + &"^".repeat(width)
        };
        report += &format!("{text}\n");
        for diagnostic in &folded.diagnostics {
            let Location::Text(span) = diagnostic.location else {
                panic!("no span")
            };
            report += &format!("{} {}: {diagnostic}\n", underline(span), diagnostic.code);
        }
        if let Some((reason, span)) = folded.undefined.zip(folded.undefined_at) {
            report += &format!("{} {reason}\n", underline(span));
        }
        if let Some(result) = folded.result {
            report += &format!("= {}\n", result.text());
        }
        report.push('\n');
    }
    report
}

#[test]
fn syntax() {
    insta::assert_snapshot!(report(&[
        "1 +",
        "",
        "(1 + 2",
        "1 + 2)",
        "vec2(1 2)",
        "vec2(1,)",
        "true ? 1",
        "vec3",
        "sqrt",
        "1; 2",
        "(1, 2)",
        "x = 1",
        "2 − 1",
        "1 /* open",
        "ir::",
        "const float x = 1.0 x",
        "const float = 1.0;",
        "const x = 1.0;",
        "const int x = 1.5;",
        "const int a[2] = {1, 2, 3};",
        "void main() { }",
        "struct S { int x; };",
        "#define X 1",
        "089",
        "0x",
        "1f",
        "1.0d",
        "1e",
        "12q",
        "4294967296",
        "99999999999999999999ul",
        "1e39",
    ]));
}

#[test]
fn names() {
    insta::assert_snapshot!(report(&[
        "normalise(vec2(1))",
        "vce3(1)",
        "rcp(2.0)",
        "texture(1)",
        "ir::rpc(2.0)",
        "ir::packHalf2x16(vec2(1))",
        "ir::ir_unop_neg(1)",
        "ir::vote_any(true)",
        "frexp(8.0, 1)",
        "ture",
        "a + b",
        "const float sigma = 1.0; sigam",
        "const int a = b; const int b = 1; a",
    ]));
}

#[test]
fn types() {
    insta::assert_snapshot!(report(&[
        "vec2(1) + vec3(1)",
        "mat2(1) * vec3(1)",
        "1.0 % 2.0",
        "1 << 1.0",
        "!1",
        "true + 1",
        "1l + 1.0",
        "vec2(1) < vec2(2)",
        "sin(1.0lf)",
        "clamp(1.0, 2.0)",
        "determinant(mat2x3(1))",
        "floatBitsToInt(1.0lf)",
        "ir::rcp(2)",
        "ir::f2i(1.0lf)",
        "ir::add(1, 1u)",
        "1 ? 2 : 3",
        "true ? 1 : vec2(1)",
        "vec3(1, 2)",
        "vec2(1, 2, 3)",
        "float()",
        "mat2(mat2(1), 1)",
        "vec2(1).z",
        "vec2(1).xg",
        "vec2(1).xxxxx",
        "mat2(1).x",
        "vec2(1)[2]",
        "vec2(1)[0.0]",
        "1[0]",
        "int[3](1, 2)[0]",
        "int[](1.5)[0]",
        "int[1][1](1)",
        "int[](1) == 1",
    ]));
}

#[test]
fn undefined_results() {
    insta::assert_snapshot!(report(&[
        "2 + 1 / 0",
        "-7 % 3",
        "-2147483648 % -1",
        "1 << 32",
        "1 >> -1",
        "int(3e9)",
        "uint(-0.5)",
        "0.0 / 0.0",
        "sqrt(-1.0)",
        "inversesqrt(0.0)",
        "log(0.0)",
        "pow(0.0, 0.0)",
        "asin(2.0)",
        "acosh(0.5)",
        "atanh(1.0)",
        "atan(0.0, 0.0)",
        "round(2.5)",
        "clamp(1, 3, 2)",
        "smoothstep(1.0, 0.0, 0.5)",
        "normalize(vec2(0))",
        "inverse(mat2(0))",
        "ldexp(1.0, 128)",
        "bitfieldExtract(1, 30, 4)",
        "ir::add(2147483647, 1)",
        "ir::neg(0x80000000u)",
        "ir::abs(-2147483648)",
        "ir::find_lsb(-2147483648)",
        "ir::d2f(1e300lf)",
        "ir::f2u(-1.0)",
        "ir::frexp_exp(1.0 / 0.0)",
        "ir::vector_insert(vec2(0), 1.0, 2)",
        "ir::bitfield_extract(1, 2147483647, 1)",
        "ir::pack_unorm_2x16(vec2(ir::sqrt(-1.0)))",
    ]));
}

#[test]
fn limits_refuse_with_a_message() {
    assert_eq!(
        fold(&" ".repeat(MAX_EXPRESSION_BYTES + 1)).diagnostics[0].code,
        "too-long"
    );
    assert_eq!(
        fold(&["f(1)"; 100].join("+")).diagnostics.len(),
        MAX_DIAGNOSTICS
    );
}

#[test]
fn names_of_other_languages() {
    insta::assert_snapshot!(report(&[
        "float3(1, 2, 3)",
        "float4x4(1)",
        "const half2 h = 1;",
        "uint3 u; u",
        "vec3<i32>(1)",
        "lerp(x, 1.0, 0.5)",
        "saturate(2.0)",
        "fmod(-1.0, 3.0)",
    ]));
}

#[test]
fn each_name_of_another_language_is_fixed_to_its_glsl() {
    let pairs = "float3 vec3, half2 f16vec2, uint3 uvec3, bool4 bvec4, double2 dvec2, float1 float, \
        half float16_t, min16float3 f16vec3, uchar4 u8vec4, long2 i64vec2, uint16_t2 u16vec2, \
        float4x4 mat4, float3x4 mat3x4, float3x1 vec3, packed_float3 vec3, f32 float, u32 uint, \
        vec3f vec3, vec2u uvec2, vec4h f16vec4, mat4x4f mat4, convert_int4 ivec4, lerp mix, \
        frac fract, rsqrt inversesqrt, native_rsqrt inversesqrt, native_sin sin, atan2 atan, \
        ddx dFdx, countOneBits bitCount, asuint floatBitsToUint";
    for (foreign, glsl) in pairs.split(", ").filter_map(|pair| pair.split_once(' ')) {
        let fix = fold(&format!("{foreign}(1)")).diagnostics.remove(0).fix;
        assert_eq!(fix.expect(foreign).replacement, glsl, "{foreign}");
    }
}
