//! Names the kind of a file that is not a SPIR-V binary.

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_grammar::MAGIC;

/// How much of a file is looked at. Enough to get past a licence comment.
const SAMPLE_BYTES: usize = 8192;

const LLVM: &str = "LLVM bitcode; translate it with `llvm-spirv`";

/// Leading bytes, and what they mark.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"BC\xc0\xde", LLVM),
    (b"\xde\xc0\x17\x0b", LLVM),
    (b"PK\x03\x04", "a zip archive; extract the module first"),
    (b"\x7fELF", "an ELF file; extract the module first"),
    (b"MTLB", "a Metal library"),
    (b"\0asm", "WebAssembly"),
    (b"\x89PNG", "a PNG image"),
    (
        b"version https://git-lfs",
        "a Git LFS pointer; fetch the file with `git lfs pull`",
    ),
];

/// Pieces of text, of which any one marks the language.
const TEXT_MARKS: &[(&[&str], &str)] = &[
    (
        &["#version "],
        "GLSL source; compile it first, for example with `glslang -V`",
    ),
    (
        &["SV_", "[numthreads"],
        "HLSL source; compile it first, for example with `dxc -spirv`",
    ),
    (
        &["kernel void"],
        "OpenCL C source; compile it first, with `clang` and `llvm-spirv`",
    ),
];

/// The error for `bytes`, which do not start with the magic number.
pub(crate) fn describe(bytes: &[u8]) -> Diagnostic {
    let at = Location::Byte(0);
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let message = match (identify(sample), sample.first_chunk()) {
        _ if sample.is_empty() => return Diagnostic::error("empty-file", "the file is empty", at),
        (Some(kind), _) => format!("this is not a SPIR-V binary: it is {kind}"),
        (None, Some(_)) if sample.iter().all(is_ascii_text) => {
            format!(
                "this is not a SPIR-V binary: it is text, with neither assembly nor numbers that start with {MAGIC:#010x}"
            )
        }
        (None, Some(&word)) => format!(
            "this is not a SPIR-V binary: it starts with {:#010x}, and the magic number is {MAGIC:#010x}{}",
            u32::from_le_bytes(word),
            if word.contains(&0) && word.iter().any(is_ascii_text) {
                "; if it is text in UTF-16, it needs a byte order mark"
            } else {
                ""
            }
        ),
        (None, None) => "this is not a SPIR-V binary: it is shorter than one word".to_owned(),
    };
    Diagnostic::error("not-spirv", message, at)
}

fn is_ascii_text(byte: &u8) -> bool {
    byte.is_ascii_graphic() || byte.is_ascii_whitespace()
}

fn identify(sample: &[u8]) -> Option<&'static str> {
    if sample.starts_with(b"DXBC") {
        return Some(if sample.windows(4).any(|name| name == b"DXIL") {
            "DXIL in a Direct3D container; compile with `dxc -spirv`"
        } else {
            "a Direct3D DXBC container; compile with `dxc -spirv`"
        });
    }
    if let Some((_, kind)) = SIGNATURES
        .iter()
        .find(|(start, _)| sample.starts_with(start))
    {
        return Some(kind);
    }
    let text = String::from_utf8_lossy(sample);
    let is_binary = text
        .chars()
        .any(|c| c.is_ascii_control() && !c.is_ascii_whitespace());
    let marked = |marks: &[&str]| !is_binary && marks.iter().any(|mark| text.contains(mark));
    TEXT_MARKS
        .iter()
        .find(|(marks, _)| marked(marks))
        .map(|(_, kind)| *kind)
}
