//! One module in every form that it comes in.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvlens_container::{Form, load};
use spvlens_diagnostic::Location;
use spvlens_module::Module;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/forms");
const REFERENCE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");

fn fixtures() -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(FOLDER).unwrap().map(Result::unwrap);
    let mut files = Vec::from_iter(entries.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read(it.path()).unwrap(),
        )
    }));
    files.sort();
    files
}

fn text(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

/// The form of `file`, which must give the reference module.
#[track_caller]
fn form_of(name: &str, file: &[u8]) -> Form {
    let (loaded, reference) = (load(file), Module::read(REFERENCE).unwrap());
    assert!(
        !loaded.diagnostics.iter().any(|it| it.is_error()),
        "{name}: {:?}",
        loaded.diagnostics
    );
    let mut words = loaded.module.unwrap().words().to_vec();
    if loaded.form == Form::Assembly {
        words[2] = reference.words()[2];
    }
    assert!(words == reference.words(), "{name}");
    loaded.form
}

#[test]
fn every_form_gives_the_reference_module() {
    let files = fixtures();
    assert_eq!(files.len(), 24);
    for (name, file) in files {
        let expected = match name.split(['-', '.']).next().unwrap() {
            "big" | "reference" => Form::Binary,
            "dis" => Form::Assembly,
            "base64" => Form::Base64,
            _ if name.ends_with("i.h") || name.starts_with("dxc") => Form::Bytes,
            "xxd" | "hexdump" | "od" => Form::HexDump,
            _ => Form::Words,
        };
        assert_eq!(form_of(&name, &file), expected, "{name}");
    }
}

#[test]
fn so_does_every_text_however_it_is_saved() {
    for (name, file) in fixtures() {
        let Ok(text) = String::from_utf8(file) else {
            continue;
        };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
        zipped.write_all(text.as_bytes()).unwrap();
        for variant in [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}\n\n{}", text.replace('\n', "  \n\n")).into_bytes(),
            format!("user@host:~$ cat a.txt\n{text}").into_bytes(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect(),
            zipped.finish().unwrap(),
        ] {
            form_of(&name, &variant);
        }
    }
}

#[test]
fn so_do_their_relatives() {
    let words = Vec::from_iter(
        REFERENCE
            .as_chunks()
            .0
            .iter()
            .map(|&it| u32::from_le_bytes(it)),
    );
    let list = |spell: fn(&u32) -> String| String::from_iter(words.iter().map(spell));
    let debugger = words
        .chunks(4)
        .zip((0x5555_0000_1000_u64..).step_by(16))
        .map(|(row, address)| {
            format!(
                "{address:#x}:{}\n",
                String::from_iter(row.iter().map(|it| format!("\t{it:#010x}")))
            )
        });
    for (index, text) in [
        format!(
            "#define MAGIC 0x07230203\nstd::array<uint32_t, 362> a{{{{ {} }}}};",
            list(|it| format!("{it:#010X}u, /* 7 */ "))
        ),
        format!(
            "// 0x07230203, 1, 2, 3, 4, 5\nconst A: &[u32] = &[{}];",
            list(|it| format!("{it}_u32, // 9\n"))
        ),
        format!("#define CODE {}", list(|it| format!("{it:#x}UL, \\\n"))),
        format!(
            "new int[] {{ {} }}",
            list(|it| format!("{}, ", it.cast_signed()))
        ),
        format!(
            "{:?}",
            Vec::from_iter(REFERENCE.iter().map(|it| it.cast_signed()))
        ),
        list(|it| format!("{it:#010x}\n")),
        list(|it| format!("{it:08X} ")),
        String::from_iter(REFERENCE.iter().map(|it| format!("{it:02x} "))),
        debugger.collect(),
        String::from_iter(REFERENCE.chunks(8).zip((0..).step_by(8)).map(|(row, at)| {
            format!(
                "{:#x} <code+{at}>:{}\n",
                0x4000 + at,
                String::from_iter(row.iter().map(|it| format!("\t{it:#04x}")))
            )
        })),
        format!("code = b'{}'", REFERENCE.escape_ascii()),
        String::from_iter(REFERENCE.chunks(9).map(|row| {
            format!(
                "\"{}\"\n",
                String::from_iter(row.iter().map(|it| format!("\\x{it:02X}")))
            )
        })),
        String::from_iter(REFERENCE.iter().map(|it| format!("(byte){it:#x}, "))),
        String::from_iter(REFERENCE.iter().map(|it| format!("std::byte{{{it}}}, "))),
        Vec::from_iter(REFERENCE.iter().map(|it| format!("{it:02X}"))).join("-"),
        text("hexdump-C.txt").to_uppercase() + "$ ",
        format!(
            "\"data:;base64,{}\"",
            text("base64-one-line.txt")
                .trim_end_matches('=')
                .replace('/', "_")
        ),
    ]
    .iter()
    .enumerate()
    {
        form_of(&index.to_string(), text.as_bytes());
    }
}

#[test]
fn a_star_repeats_the_line_before_it() {
    let dump = "0000000 07230203 00010000 00000000 00000001\n0000020 00000000 00010000 00010000 00010000\n\
        0000040 00010000 00010000 00010000 00010000\n*\n0000140 00010000\n0000144\n";
    let loaded = load(dump.as_bytes());
    assert_eq!((loaded.size, loaded.diagnostics), (0o144, Vec::new()));
    assert_eq!(loaded.module.unwrap().instructions().len(), 20);
}

#[test]
fn a_fault_has_its_place_and_what_came_before_is_read() {
    let dump = text("xxd.txt");
    let gzip = fs::read(format!("{FOLDER}/reference.spv.gz")).unwrap();
    let describe = |file: &[u8]| {
        let loaded = load(file);
        let place = match loaded.diagnostics[0].location {
            Location::Text(span) => format!("`{}`", &loaded.text[span.range()]),
            other => format!("{other:?}"),
        };
        format!(
            "{} instructions; at {place}: {}",
            loaded.module.unwrap().instructions().len(),
            loaded.diagnostics[0]
        )
    };
    let files = [
        text("glslc-c.inc").replace("0x0003000e", "0x0003OOOe"),
        text("glslc-c.inc").replace("0x0003000e", "0x10003000e"),
        text("xxd-i.h").replacen("0x0e", "...", 1),
        dump.replace(dump.lines().nth(6).unwrap(), ""),
        dump.replace("0f00 0700", "0f00 07zz"),
        text("xxd-p.txt").replace("0f000700", "0f00070"),
        format!("{}*\nffffffff: 0000\n", &dump[..68 * 3]),
    ];
    let files = files
        .iter()
        .map(String::as_bytes)
        .chain([&gzip[..gzip.len() - 4]]);
    insta::assert_snapshot!(Vec::from_iter(files.map(describe)).join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_mutation_panics_or_points_outside_the_text(
        (_, mut file) in select(fixtures()),
        edits in prop::collection::vec((any::<Index>(), 0..40_usize, select(&b"0x9f*!%=\"\\;|( \n\xc2\xff"[..])), 1..6),
    ) {
        for (index, length, byte) in edits {
            let start = index.index(file.len());
            file.splice(start..file.len().min(start + length), [byte]);
        }
        let loaded = load(&file);
        prop_assert!(loaded.module.is_some() || !loaded.diagnostics.is_empty());
        for diagnostic in [loaded.module_diagnostics(), loaded.diagnostics].concat() {
            prop_assert!(!matches!(diagnostic.location, Location::Text(span) if span.end > loaded.text.len()));
        }
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_that_cause() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let file = Vec::from_iter(
            "; SPIR-V\nOpCapability Shader\n"
                .encode_utf16()
                .flat_map(unit),
        );
        let loaded = load(&file);
        assert!(loaded.module.is_none());
        assert!(loaded.diagnostics[0].message.contains("byte order mark"));
    }
}

#[test]
fn the_version_comment_counts_whatever_spaces_it_has() {
    let listing = "; SPIR-V\n; Version: 1.2\n   OpCapability Shader\n";
    for space in ["\u{a0}", "\u{a0} ", "\t", "  "] {
        for before in ["", " ", "$ spirv-dis a.spv\n"] {
            let text = format!("{before}{listing}").replace(' ', space);
            let module = load(&text).module.expect(&text);
            assert_eq!(module.header().version.to_string(), "1.2", "{text:?}");
        }
    }
}
