//! Names the kind of a file that is not a SPIR-V binary.

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_grammar::MAGIC;

use crate::source::identify_source;

/// How much of a file is looked at.
const SAMPLE_BYTES: usize = 256 << 10;

/// A SMOL-V module starts with "SMOL" as a little-endian word, and then with its SPIR-V version.
pub(crate) const SMOL_V: &[u8] = b"LOMS";

/// What that is.
pub(crate) const SMOL_V_KIND: &str =
    "SMOL-V, a compressed form of SPIR-V; decode it with the smol-v library's `smolv::Decode`";

const ZIP: &[u8] = b"PK\x03\x04";
pub(crate) const STATIC_ARCHIVE: &[u8] = b"!<arch>\n";

const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// Leading bytes, and what they mark.
const SIGNATURES: &[(&[u8], &str)] = &[
    (ZIP, "a zip archive; extract its modules first"),
    (
        STATIC_ARCHIVE,
        "a static library; extract its modules first",
    ),
    (b"\x7fELF", "an ELF file; extract its modules first"),
    (b"MTLB", "a Metal library"),
    (b"\0asm", "WebAssembly"),
    (b"\x89PNG", "a PNG image"),
    (
        b"version https://git-lfs",
        "a Git LFS pointer; fetch the file with `git lfs pull`",
    ),
];

/// The ways to pack a file that spvlens does not undo.
const PACKINGS: &[(&[u8], &str)] = &[
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
    (b"\x04\x22\x4d\x18", "LZ4"),
    (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
    (b"Rar!\x1a\x07", "RAR"),
    (b"BZh91AY&SY", "bzip2"),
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
                "this is not a SPIR-V binary: it is text, but neither SPIR-V assembly nor a list of numbers that starts with {MAGIC:#010x}"
            )
        }
        (None, Some(&word)) => format!(
            "this is not a SPIR-V binary: it starts with {:#010x}, but the magic number is {MAGIC:#010x}{}",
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

/// What a file that starts so is, if it may hold modules that spvlens cannot get at.
pub(crate) fn closed_kind(start: &[u8]) -> Option<String> {
    if BITCODE.iter().any(|it| start.starts_with(it)) {
        return Some("LLVM bitcode; translate it with `llvm-spirv`".to_owned());
    } else if start.starts_with(b"!<thin>\n") {
        return Some(
            "a thin archive, which holds only the paths of its members; open those files instead"
                .to_owned(),
        );
    }
    let known = PACKINGS.iter().find(|it| start.starts_with(it.0));
    known.map(|it| format!("compressed with {}; decompress it first", it.1))
}

/// An empty one starts with the end of its directory.
pub(crate) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(b"PK\x05\x06")
}

/// Whether a SMOL-V header starts here: the version is 1.x, and the schema is 0.
pub(crate) fn is_smol_v(bytes: &[u8]) -> bool {
    bytes.starts_with(SMOL_V)
        && matches!(bytes.get(4..8), Some([0, 0..=15, 1, 0..=15]))
        && bytes.get(16..20) == Some(&[0; 4])
}

/// Whether `text` is what `glslang -H` prints.
pub fn is_glslang_listing(text: &str) -> bool {
    text.contains("// Module Version ") && text.contains("// Id's are bound by ")
}

fn is_ascii_text(byte: &u8) -> bool {
    byte.is_ascii_graphic() || byte.is_ascii_whitespace()
}

fn identify(sample: &[u8]) -> Option<String> {
    if sample.starts_with(b"DXBC") {
        let kind = match sample.windows(4).any(|name| name == b"DXIL") {
            true => "DXIL in a Direct3D container",
            false => "a Direct3D DXBC container",
        };
        return Some(format!("{kind}; compile with `dxc -spirv`"));
    }
    if sample.starts_with(SMOL_V) {
        return Some(SMOL_V_KIND.to_owned());
    }
    if let Some(kind) = closed_kind(sample) {
        return Some(kind);
    }
    if let Some((_, kind)) = SIGNATURES.iter().find(|it| sample.starts_with(it.0)) {
        return Some((*kind).to_owned());
    }
    let text = String::from_utf8_lossy(sample);
    if text.contains('\0') {
        return None;
    }
    if is_glslang_listing(&text) {
        let kind = "the output of `glslang -H`, which is not assembly and omits parts of the module; \
                    use the binary, or the output of spirv-dis";
        return Some(kind.to_owned());
    }
    identify_source(&text).map(|it| it.to_string())
}
