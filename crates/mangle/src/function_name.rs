//! What the name of a function in a module says, if it is mangled as in OpenCL C, in C++ or by glslang.

use spvlens_diagnostic::Span;

use crate::attempts::{Attempts, Choice};
use crate::cpp::CppSymbol;
use crate::scheme::PREFIX;

/// The signature that `name` stands for, the name of a C++ variable, or the type that names a SYCL kernel.
///
/// ```
/// use spvlens_mangle::signature_of;
///
/// assert_eq!(signature_of("_Z3dotDv4_fS_").unwrap(), "dot(float4, float4)");
/// assert_eq!(signature_of("shade(vf3;f1;").unwrap(), "shade(vec3, float)");
/// assert_eq!(signature_of("_ZN2ns3getERi.1").unwrap(), "ns::get(int &)");
/// assert_eq!(signature_of("main"), None);
/// ```
pub fn signature_of(name: &str) -> Option<String> {
    cpp_signature_of(name).or_else(|| signature_in_c(name))
}

/// As [`signature_of`], but only for a name that is C++'s and not OpenCL C's.
pub fn cpp_signature_of(name: &str) -> Option<String> {
    in_cpp(name).map(|it| it.text().to_owned())
}

/// The few words of a mangled `name` that an identifier is best made of.
///
/// ```
/// use spvlens_mangle::short_name_of;
///
/// assert_eq!(short_name_of("_Z3dotDv4_fS_").unwrap(), "dot");
/// assert_eq!(short_name_of("_ZNK4sycl3_V15rangeILi1EE3getEi").unwrap(), "range::get");
/// ```
pub fn short_name_of(name: &str) -> Option<String> {
    let in_c = || Some(signature_in_c(name)?.split_once('(')?.0.to_owned());
    in_cpp(name).map(|it| it.short_name()).or_else(in_c)
}

/// Whether a name with these bytes begins as the symbols of OpenCL C and of C++ do.
pub fn has_prefix(name: impl Iterator<Item = u8>) -> bool {
    name.take(PREFIX.len()).eq(PREFIX.bytes())
}

/// The symbol that `name` is, and what OpenCL C makes of it. Tools add to a name after a dot: LLVM
/// a number, and others a word.
fn in_opencl(name: &str) -> Option<(&str, Choice)> {
    let symbol = name.split('.').next().filter(|it| it.starts_with(PREFIX))?;
    let attempts = Attempts::unranked(symbol, Span::new(0, symbol.len()), None);
    Some((symbol, attempts.choose()))
}

fn in_cpp(name: &str) -> Option<CppSymbol> {
    let (symbol, _) = in_opencl(name).filter(|(symbol, choice)| choice.leaves_to_cpp(symbol))?;
    CppSymbol::read(symbol).ok()
}

/// As [`signature_of`], but not for C++, and so in far less code.
pub fn signature_in_c(name: &str) -> Option<String> {
    if let Some((_, choice)) = in_opencl(name) {
        return Some(choice.signature?.to_string());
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
