//! The GLSL for types and functions of HLSL, Metal, OpenCL C and WGSL.

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{ScalarType, Type};

use crate::{Token, is_constant_function, type_named};

/// The names that the other languages have for a scalar, and that their vectors and matrices start with.
#[rustfmt::skip]
const SCALARS: [(&str, ScalarType); 12] = [
    ("bool", ScalarType::Bool),
    ("char int8_t", ScalarType::Int8),
    ("uchar uint8_t", ScalarType::Uint8),
    ("short int16_t min16int min12int", ScalarType::Int16),
    ("ushort uint16_t min16uint", ScalarType::Uint16),
    ("int int32_t i32", ScalarType::Int),
    ("uint uint32_t u32 dword", ScalarType::Uint),
    ("long int64_t i64", ScalarType::Int64),
    ("ulong uint64_t u64", ScalarType::Uint64),
    ("half float16_t f16 min16float min10float", ScalarType::Float16),
    ("float float32_t f32", ScalarType::Float),
    ("double float64_t f64", ScalarType::Double),
];

/// The letter that ends WGSL's `vec3f` and `mat4x4h`.
const WGSL_SUFFIXES: [(char, ScalarType); 4] = [
    ('f', ScalarType::Float),
    ('h', ScalarType::Float16),
    ('i', ScalarType::Int),
    ('u', ScalarType::Uint),
];

/// Functions that take the same arguments under another name in GLSL.
#[rustfmt::skip]
const RENAMED: [(&str, &str); 35] = [
    ("lerp", "mix"),
    ("frac", "fract"),
    ("rsqrt inverseSqrt", "inversesqrt"),
    ("atan2", "atan"),
    ("mad", "fma"),
    ("fabs", "abs"),
    ("fmin", "min"),
    ("fmax", "max"),
    ("rint", "roundEven"),
    ("powr", "pow"),
    ("faceForward", "faceforward"),
    ("ddx dfdx dpdx", "dFdx"),
    ("ddy dfdy dpdy", "dFdy"),
    ("ddx_coarse dpdxCoarse", "dFdxCoarse"),
    ("ddy_coarse dpdyCoarse", "dFdyCoarse"),
    ("ddx_fine dpdxFine", "dFdxFine"),
    ("ddy_fine dpdyFine", "dFdyFine"),
    ("countbits popcount countOneBits", "bitCount"),
    ("reversebits reverse_bits reverseBits", "bitfieldReverse"),
    ("firstbitlow firstTrailingBit", "findLSB"),
    ("firstbithigh firstLeadingBit", "findMSB"),
    ("extract_bits extractBits", "bitfieldExtract"),
    ("insert_bits insertBits", "bitfieldInsert"),
    ("asint as_int", "floatBitsToInt"),
    ("asuint as_uint", "floatBitsToUint"),
    ("pack2x16float", "packHalf2x16"),
    ("unpack2x16float", "unpackHalf2x16"),
    ("pack2x16unorm", "packUnorm2x16"),
    ("pack2x16snorm", "packSnorm2x16"),
    ("pack4x8unorm", "packUnorm4x8"),
    ("pack4x8snorm", "packSnorm4x8"),
    ("unpack2x16unorm", "unpackUnorm2x16"),
    ("unpack2x16snorm", "unpackSnorm2x16"),
    ("unpack4x8unorm", "unpackUnorm4x8"),
    ("unpack4x8snorm", "unpackSnorm4x8"),
];

/// Functions for which GLSL needs another expression.
#[rustfmt::skip]
const REWRITTEN: [(&str, &str); 15] = [
    ("saturate", "`clamp(x, 0.0, 1.0)`"),
    ("rcp recip", "`1.0 / x`"),
    ("divide", "`x / y`"),
    ("mul", "`a * b`, or `dot(a, b)` for two vectors"),
    ("fmod", "`x - y * trunc(x / y)`, since `mod` takes the sign of `y`"),
    ("select", "`c ? t : f`, or `mix(f, t, c)` for vectors"),
    ("log10", "`log(x) / log(10.0)`"),
    ("exp10", "`pow(10.0, x)`"),
    ("hypot", "`length(vec2(x, y))`"),
    ("length_squared", "`dot(v, v)`"),
    ("isfinite", "`!isinf(x) && !isnan(x)`"),
    ("clz countLeadingZeros", "`31 - findMSB(uint(x))`"),
    ("asfloat as_float", "`uintBitsToFloat(x)` or `intBitsToFloat(x)`"),
    ("f32tof16", "`packHalf2x16(vec2(x, 0.0))`"),
    ("f16tof32", "`unpackHalf2x16(x).x`"),
];

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let has_name = |(names, _): &&(&str, T)| names.split(' ').any(|it| it == name);
    table.iter().find(has_name).map(|&(_, found)| found)
}

fn without_prefix<'n>(name: &'n str, prefixes: &[&str]) -> &'n str {
    let stripped = prefixes.iter().find_map(|it| name.strip_prefix(it));
    stripped.unwrap_or(name)
}

/// The type that another language calls `name`, such as `float3` or `vec3f`.
pub(crate) fn foreign_type(name: &str) -> Option<Type> {
    let name = without_prefix(name, &["packed_", "simd_", "vector_", "matrix_", "cl_"]);
    let in_wgsl = WGSL_SUFFIXES.iter().find_map(|&(suffix, scalar)| {
        let shape = name.strip_suffix(suffix)?;
        let is_shape = shape.starts_with("vec") || shape.starts_with("mat");
        type_named(shape).filter(|_| is_shape)?.with_scalar(scalar)
    });
    let with_sizes = |length: usize| {
        let (scalar, sizes) = name.split_at_checked(name.len().checked_sub(length)?)?;
        let size = |digit: u8| matches!(digit, b'1'..=b'4').then(|| usize::from(digit - b'0'));
        let (columns, rows) = match *sizes.as_bytes() {
            [] => (1, 1),
            [rows] | [rows, b'x', b'1'] => (1, size(rows)?),
            [columns, b'x', rows] => (size(columns)?, size(rows)?),
            _ => return None,
        };
        Type::new(look_up(&SCALARS, scalar)?, columns, rows)
    };
    in_wgsl.or_else(|| [0, 1, 3].into_iter().find_map(with_sizes))
}

/// `diagnostic` reworded to give the GLSL for `name`, if that is a type or a function of another language.
pub(crate) fn translating(diagnostic: &Diagnostic, name: &Token<'_>) -> Option<Diagnostic> {
    let text = without_prefix(&name.text, &["native_", "half_", "fast_", "convert_"]);
    let ty = foreign_type(text);
    let function = look_up(&RENAMED, text).or(is_constant_function(text).then_some(text));
    let mut diagnostic = diagnostic.clone();
    diagnostic.message = format!("{} is not GLSL", name.quoted());
    let Some(glsl) = ty.map(|ty| ty.to_string()).or(function.map(str::to_owned)) else {
        diagnostic.message += &format!("; write {}", look_up(&REWRITTEN, text)?);
        return Some(diagnostic);
    };
    diagnostic.message += &format!("; write `{glsl}`");
    if ty.is_some_and(Type::is_matrix) && !text.starts_with("mat") {
        diagnostic.message +=
            ", which takes its values column by column (HLSL takes them row by row)";
    }
    Some(diagnostic.with_fix(format!("Change to `{glsl}`"), name.span(), glsl))
}

/// The error for WGSL's `vec3<f32>`, if `tokens` follow the name of a type and start with the `<f32>`.
pub(crate) fn refuse_type_parameter(name: &Token<'_>, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    let [open, scalar, close, ..] = tokens else {
        return None;
    };
    let scalar = look_up(&SCALARS, &scalar.text).filter(|_| open.is("<") && close.is(">"))?;
    let (glsl, span) = (
        type_named(&name.text)?.with_scalar(scalar)?,
        name.span().join(close.span()),
    );
    let message = format!("a GLSL type takes no parameter in `<` and `>`; write `{glsl}`");
    let error = Diagnostic::error("syntax", message, span);
    Some(error.with_fix(format!("Change to `{glsl}`"), span, glsl.to_string()))
}
