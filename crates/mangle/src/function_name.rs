//! What the name of a function in a module says, if it is mangled as in OpenCL or by glslang.

use crate::attempts::Attempts;
use crate::scheme::PREFIX;
use crate::text;

/// The signature that `name` stands for. It says no more than that, and so takes far less code than
/// [`demangle`](crate::demangle).
///
/// ```
/// use spvlens_mangle::signature_of;
///
/// assert_eq!(signature_of("_Z3dotDv4_fS_").unwrap(), "dot(float4, float4)");
/// assert_eq!(signature_of("shade(vf3;f1;").unwrap(), "shade(vec3, float)");
/// assert_eq!(signature_of("main"), None);
/// ```
pub fn signature_of(name: &str) -> Option<String> {
    if name.starts_with(PREFIX) {
        let span = Some(text::locate(name)).filter(|it| it.end == name.len())?;
        let signature = Attempts::unranked(name, span, None).choose().signature?;
        return Some(signature.to_string());
    }
    let (function, codes) = name.split_once('(')?;
    let is_word = |it: char| it.is_ascii_alphanumeric() || "_@:-[];".contains(it);
    let is_mangled = !function.is_empty()
        && function.chars().chain(codes.chars()).all(is_word)
        && (codes.is_empty() || codes.ends_with(';'));
    let types = codes
        .split_terminator(';')
        .map(|code| glsl_type(code).unwrap_or_else(|| code.to_owned()));
    is_mangled.then(|| format!("{function}({})", Vec::from_iter(types).join(", ")))
}

/// A parameter's code in one of glslang's names: `vf3`, `mf23[2]`, `struct-Light-f11`.
fn glsl_type(code: &str) -> Option<String> {
    let mut element = code;
    while element.ends_with(']') {
        element = element.rsplit_once('[')?.0;
    }
    let arrays = &code[element.len()..];
    if let Some(rest) = element.strip_prefix("struct-") {
        return Some(rest.split_once('-')?.0.to_owned() + arrays);
    }
    let sizes = if element.starts_with('m') { 2 } else { 1 };
    let (base, size) = element.split_at(element.len().checked_sub(sizes)?);
    let (scalar, prefix) = match base.trim_start_matches(['v', 'm']) {
        "f" => ("float", ""),
        "d" => ("double", "d"),
        "i" => ("int", "i"),
        "u" => ("uint", "u"),
        "b" => ("bool", "b"),
        "f16" => ("float16_t", "f16"),
        "i8" => ("int8_t", "i8"),
        "u8" => ("uint8_t", "u8"),
        "i16" => ("int16_t", "i16"),
        "u16" => ("uint16_t", "u16"),
        "i64" => ("int64_t", "i64"),
        "u64" => ("uint64_t", "u64"),
        _ => return None,
    };
    let name = match (base.as_bytes()[0], size.split_at(1)) {
        (b'v', _) => format!("{prefix}vec{size}"),
        (b'm', (columns, rows)) if columns == rows => format!("{prefix}mat{rows}"),
        (b'm', (columns, rows)) => format!("{prefix}mat{columns}x{rows}"),
        (_, ("1", _)) => scalar.to_owned(),
        _ => return None,
    };
    Some(name + arrays)
}
