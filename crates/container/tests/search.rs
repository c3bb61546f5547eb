//! Known modules are put into other files, and exactly those come back.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use spvlens_container::{Found, SearchOptions, load, search};

const SHADE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");
const BLUR: &[u8] = include_bytes!("../../../web/examples/blur.comp.spv");
const KERNEL: &[u8] = include_bytes!("../../../web/examples/histogram.cl.spv");
const DEBUG: &[u8] = include_bytes!("../../../tests/fixtures/control/debug-info.spv");

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/../../tests/fixtures/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn find(file: &[u8]) -> Found {
    let is_module_name = |name: &str| name.ends_with(".spv") || name.ends_with(".spvasm");
    search(
        &mut Cursor::new(file),
        SearchOptions {
            is_module_name,
            ..Default::default()
        },
    )
}

fn names(found: &Found) -> Vec<&str> {
    found.modules.iter().map(|it| &*it.name).collect()
}

fn files(found: &Found) -> Vec<&[u8]> {
    found.modules.iter().map(|it| &*it.file).collect()
}

fn codes(found: &Found) -> Vec<&str> {
    found.diagnostics.iter().map(|it| it.code).collect()
}

fn is_damaged(file: &[u8]) -> bool {
    load(file)
        .module
        .is_none_or(|it| it.damage().is_some() || it.missing_part().is_some())
}

fn swapped(module: &[u8]) -> Vec<u8> {
    module
        .chunks(4)
        .flat_map(|it| it.iter().rev().copied())
        .collect()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn listed(module: &[u8]) -> String {
    let words = module
        .as_chunks()
        .0
        .iter()
        .map(|&it| u32::from_le_bytes(it));
    String::from_iter(words.map(|it| format!("{it:#010x},\n")))
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(content).unwrap();
    packed.finish().unwrap()
}

fn zip(method: CompressionMethod, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut file);
    for (name, content) in members {
        let (mut entry, config) = archive
            .new_file(*name)
            .compression_method(method)
            .start()
            .unwrap();
        let descriptor = if method == CompressionMethod::DEFLATE {
            let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
            writer.write_all(content).unwrap();
            let (encoder, descriptor) = writer.finish().unwrap();
            encoder.finish().unwrap();
            descriptor
        } else {
            let mut writer = config.wrap(&mut entry);
            writer.write_all(content).unwrap();
            writer.finish().unwrap().1
        };
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    file
}

#[test]
fn an_array_is_named_as_each_language_declares_it() {
    let declarations = [
        ("static const uint32_t c_name[] = {", "};"),
        ("alignas(4) const uint32_t c_name[SIZE * 2]\n{", "};"),
        (
            "uint32_t c_name[362] __attribute__((aligned(4))) =\n{ // 1.0",
            "};",
        ),
        ("constexpr std::array<uint32_t, 362> c_name = {{", "}};"),
        ("const uint32_t c_name[] PROGMEM ALIGNED(4) = {", "};"),
        ("std::vector<std::uint32_t> c_name{", "};"),
        ("const auto c_name = std::to_array<uint32_t>({", "});"),
        ("pub const c_name: [u32; 362] = [", "];"),
        ("static c_name: &[u32] = &[", "];"),
        ("c_name := []uint32{", "}"),
        ("private static int[] c_name = new int[] {", "};"),
        ("export const c_name = new Uint32Array([", "]);"),
        ("\"c_name\": [", "],"),
        ("\"url\": \"https://example.org\", \"c_name\": [", "],"),
        ("int SIZE[1] = {1}; const int c_name[] = {", "};"),
        ("#define c_name { \\", "}"),
    ];
    for (opening, closing) in declarations {
        let array = |name, module| {
            format!(
                "{}\n{}{closing}\n",
                opening.replace("c_name", name),
                listed(module)
            )
        };
        let found = find((array("first", SHADE) + &array("second", BLUR)).as_bytes());
        assert_eq!(
            (names(&found), found.is_container),
            (vec!["first", "second"], true),
            "{opening}"
        );
        assert!(files(&found) == [SHADE, BLUR], "{opening}");
    }
}

#[test]
fn arrays_of_one_line_each_keep_their_names() {
    let array = |number| {
        format!(
            "const int code{number}[] = {{ {} }};\n",
            listed(SHADE).replace('\n', " ")
        )
    };
    let found = find([1, 2, 3].map(array).concat().as_bytes());
    assert_eq!(
        (names(&found), codes(&found)),
        (vec!["code1", "code2", "code3"], vec![])
    );
}

#[test]
fn a_text_of_one_module_is_no_container_and_one_of_two_does_not_load_as_its_first() {
    let found = find(&fixture("forms/xxd-i.h"));
    assert!(!found.is_container && files(&found) == [SHADE]);
    let loaded = load(&fixture("containers/two-modules.h"));
    assert!(loaded.module.is_none());
    assert_eq!(loaded.diagnostics[0].code, "several-modules");
}

#[test]
fn each_text_form_can_come_twice() {
    for name in [
        "xxd.txt",
        "hexdump-C.txt",
        "xxd-p.txt",
        "base64-wrapped.txt",
        "dis.spvasm",
        "dxc-Fh.h",
        "xxd-i.h",
    ] {
        let text = String::from_utf8(fixture(&format!("forms/{name}"))).unwrap();
        let found = find(format!("{text}\n$ cat other\n{text}").as_bytes());
        assert_eq!(found.modules.len(), 2, "{name}");
        assert_ne!(found.modules[0].name, found.modules[1].name);
        for file in files(&found) {
            assert_eq!(
                load(file).module.unwrap().words()[3..],
                *load(&text).module.unwrap().words()[3..].to_vec(),
                "{name}"
            );
        }
    }
}

#[test]
fn nothing_between_two_modules_of_a_text_hides_either() {
    let text = |name: &str| String::from_utf8(fixture(&format!("forms/{name}"))).unwrap();
    let tagged = |tag: &str, text: String| {
        String::from_iter(
            text.lines()
                .map(|it| format!("05-01 12:00:01.002 D {tag}: {it}\n")),
        )
    };
    // The size of this one is a multiple of three, so its base64 has no padding.
    let unpadded = STANDARD.encode(KERNEL);
    assert!(!unpadded.ends_with('='));
    let forms = [
        format!("int a[] = {{ {} }};\n", listed(BLUR).replace('\n', " ")),
        text("xxd.txt"),
        text("dis.spvasm"),
        format!("key: {unpadded}\n"),
        format!(
            "\"{}\"\n",
            String::from_iter(DEBUG.iter().map(|it| format!("\\{it:03o}")))
        ),
    ];
    let separators = [
        "const char *all = \"shaders/*.spv\";\n",
        "$ glslc shaders/*.vert # 5\" of it\n",
        "see https://example.org/ and ",
        "Title\n~~~~~\n    f(x)\n    ~~~~^~~\n",
        "icon H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==\n",
        "```\nmake\n```\n",
    ];
    let size = |text: &[u8]| load(text).size;
    for (first, second) in forms.iter().flat_map(|a| forms.iter().map(move |b| (a, b))) {
        let mut texts = Vec::from_iter(separators.map(|it| {
            let line_end = if second.lines().count() > 1 { "\n" } else { "" };
            format!("{first}{it}{line_end}{second}Done\n")
        }));
        texts.push(tagged("First", first.clone()) + &tagged("Second", second.clone()));
        for (index, text) in texts.iter().enumerate() {
            let sizes = Vec::from_iter(files(&find(text.as_bytes())).into_iter().map(size));
            let name = format!("{index}: {} and {}", &first[..12], &second[..12]);
            assert_eq!(
                sizes,
                [first, second].map(|it| size(it.as_bytes())),
                "{name}"
            );
        }
    }
}

#[test]
fn zeros_may_pad_gzip_and_a_module_may_have_many_nops() {
    let (head, tail) = SHADE.split_at(SHADE.len() - 8);
    let module = [head, &bytes(&[0x0001_0000; 50]), tail].concat();
    let found = find(&[gzip(&[&[0], &*module].concat()), gzip(BLUR), vec![0; 512]].concat());
    assert!(files(&found) == [&module, BLUR] && found.diagnostics.is_empty());
}

#[test]
fn a_fault_in_one_array_keeps_its_line_and_spares_the_others() {
    let faulty = listed(BLUR).replacen("0x0003000e", "0x0003OOOe", 1);
    let text = format!(
        "int a[] = {{\n{}}};\nint b[] = {{\n{faulty}}};\nint c[] = {{\n{}}};",
        listed(SHADE),
        listed(KERNEL)
    );
    let found = find(text.as_bytes());
    assert_eq!(names(&found), ["a", "b", "c"]);
    assert!(files(&found)[2] == KERNEL);
    let line = |text: &str| text.lines().position(|it| it.contains("OOOe"));
    assert_eq!(line(&load(files(&found)[1]).text), line(&text));
}

#[test]
fn object_files_of_each_format_name_their_modules_by_symbol() {
    let header = find(&fixture("containers/two-modules.h"));
    for (name, expected) in [
        ("elf.o", ["plot_vert", "gui::plot_frag"]),
        ("mach-o.o", ["plot_vert", "gui::plot_frag"]),
        ("coff.obj", ["plot_vert", "plot_frag"]),
        ("static.a", ["elf.o/plot_vert", "elf.o/gui::plot_frag"]),
    ] {
        let file = fixture(&format!("containers/{name}"));
        let found = find(&file);
        assert_eq!(
            (names(&found), codes(&found)),
            (expected.to_vec(), vec![]),
            "{name}"
        );
        assert!(files(&found) == files(&header), "{name}");
        assert!(
            found
                .modules
                .iter()
                .all(|it| file[it.offset as usize..].starts_with(&it.file)),
            "{name}"
        );
    }
    let found = find(&fixture("containers/big-endian.o"));
    assert!(files(&found) == Vec::from_iter(files(&header).into_iter().map(swapped)));
}

#[test]
fn archives_are_entered_within_each_other() {
    let found = find(&fixture("containers/bundle.tar.gz"));
    let expected = [
        "app.zip/assets/shade.spv",
        "app.zip/lib/arm64/gui.o/plot_vert",
        "app.zip/lib/arm64/gui.o/gui::plot_frag",
        "two-modules.h/plot_vert",
        "two-modules.h/plot_frag",
    ];
    assert_eq!((names(&found), codes(&found)), (expected.to_vec(), vec![]));
    assert!(files(&found)[0] == SHADE && files(&found)[1..3] == files(&found)[3..]);
}

#[test]
fn a_member_that_is_named_as_a_module_is_one_whatever_it_holds() {
    let padded = [SHADE, b"junk"].concat();
    let members = [
        ("a.spv", &*padded),
        ("b.bin", &padded),
        ("c.spv", b"version https://git-lfs"),
        ("d.txt", b"OpCapability Shader"),
    ];
    let found = find(&zip(CompressionMethod::DEFLATE, &members));
    assert_eq!(names(&found), ["a.spv", "b.bin", "c.spv"]);
    assert!(files(&found) == [&padded, SHADE, members[2].1]);
}

#[test]
fn what_cannot_be_searched_is_said() {
    let smol_v = [&[7; 9], &b"LOMS"[..], &SHADE[4..40]].concat();
    let members = [
        ("a.spv", SHADE),
        ("more.tar.xz", b"\xfd7zXZ\0..."),
        ("game.assets", &smol_v),
    ];
    let found = find(&zip(CompressionMethod::DEFLATE, &members));
    assert_eq!(
        (names(&found), codes(&found)),
        (vec!["a.spv"], vec!["not-searched", "smol-v"])
    );
    assert_eq!(
        codes(&find(&zip(CompressionMethod::DEFLATE64, &members[..1]))),
        ["not-searched", "no-modules"]
    );
    assert!(
        load(&smol_v[9..]).diagnostics[0]
            .message
            .contains("it is SMOL-V")
    );
    assert!(!find(&smol_v[9..]).is_container);
}

#[test]
fn a_damaged_archive_is_an_error_and_gives_what_it_can() {
    let stored = zip(
        CompressionMethod::STORE,
        &[("a.spv", SHADE), ("b.spv", BLUR)],
    );
    let found = find(&stored[..stored.len() - 40]);
    assert!(files(&found) == [SHADE, BLUR] && codes(&found) == ["bad-archive"]);

    let mut flipped = stored.clone();
    flipped[200] ^= 1;
    let found = find(&flipped);
    assert!(files(&found)[1] == BLUR && codes(&found) == ["bad-archive"]);

    for name in ["bundle.tar.gz", "static.a"] {
        let file = fixture(&format!("containers/{name}"));
        assert!(
            codes(&find(&file[..file.len() - 6])).contains(&"bad-archive"),
            "{name}"
        );
    }
}

#[test]
fn a_chance_magic_number_is_no_module() {
    let magic = 0x0723_0203;
    for words in [
        &[magic, 0x0001_0000, 0, 1, 0][..],
        &[magic, 0x0001_0000, 0, 1, 0, 0x8b48_5541, 7],
        &[magic, 0x0302_2307, 0, 0, 0, 0x0002_0011, 1],
        &[magic, 0x0001_0300, 8, 40, 4, 0x0002_0011, 1],
    ] {
        let found = find(&[&[0; 7], &*bytes(words), &[0; 64]].concat());
        assert_eq!(
            (names(&found), codes(&found)),
            (vec![], vec!["not-spirv"]),
            "{words:x?}"
        );
    }
}

#[test]
fn a_module_within_a_constant_stays_there() {
    let (constant, size) = (43, SHADE.len() as u32 / 4);
    let head = bytes(&[
        0x0723_0203,
        0x0001_0000,
        0,
        9,
        0,
        0x0002_0011,
        5,
        0x0004_0015,
        1,
        size * 32,
        0,
        (size + 3) << 16 | constant,
        1,
        2,
    ]);
    let outer = [&head, SHADE].concat();
    let found = find(&outer);
    assert!(!found.is_container && files(&found) == [&outer]);
}

#[test]
fn a_module_without_functions_ends_before_what_only_looks_like_a_name() {
    let module = bytes(&[
        0x0723_0203,
        0x0001_0000,
        0,
        2,
        0,
        0x0002_0011,
        5,
        0x0002_0013,
        1,
    ]);
    for other in [[0x0003_0005, 1, 7, 0], [0x02ec_0002, 9, 9, 9]] {
        assert!(files(&find(&[&[0], &*module, &bytes(&other)].concat())) == [&module]);
    }
}

#[test]
fn what_only_starts_like_a_line_or_an_extended_instruction_is_not_taken_after_the_last_function() {
    for other in [[0x0100_0008, 1, 1, 1, 1], [0x0100_000c, 1, 1, 1, 1]] {
        assert!(files(&find(&[&[0], SHADE, &bytes(&other)].concat())) == [SHADE]);
    }
}

#[test]
fn instructions_that_are_newer_than_the_tables_do_not_end_a_module() {
    let newer = fixture("damaged/unknown-opcode.spv");
    assert!(files(&find(&[b"\0", &*newer, &[0xee; 99]].concat())) == [&newer]);
}

#[test]
fn modules_are_found_across_the_windows_of_a_scan() {
    let window = 256 << 10;
    let large = [
        &SHADE[..SHADE.len() - 8],
        &bytes(&[0x0001_013d; 200_000]),
        &SHADE[SHADE.len() - 8..],
    ]
    .concat();
    for start in
        (window - SHADE.len() - 30..window - SHADE.len() + 4).chain(window - 30..window + 2)
    {
        let found = find(&[&vec![0; start], SHADE, BLUR, &large, b"..."].concat());
        assert!(files(&found) == [SHADE, BLUR, &large], "{start}");
        assert_eq!(found.modules[0].offset, start as u64);
    }
}

#[test]
fn each_limit_stops_the_search_with_an_error() {
    let nested = |depth| {
        (0..depth).fold(SHADE.to_vec(), |inner, _| {
            zip(CompressionMethod::STORE, &[("x", &inner)])
        })
    };
    assert!(files(&find(&nested(8))) == [SHADE]);
    assert_eq!(codes(&find(&nested(9))), ["search-limit"]);

    let least = bytes(&[0x0723_0203, 0x0001_0000, 0, 1, 0, 0x0002_0011, 1]);
    assert_eq!(codes(&find(&least.repeat(100_000))), [""; 0]);
    assert_eq!(codes(&find(&least.repeat(100_001))), ["search-limit"]);

    // Its directory says that the one member has nearly 4 GiB.
    let mut claiming = zip(CompressionMethod::DEFLATE, &[("a.spv", SHADE)]);
    let entry = claiming
        .windows(4)
        .rposition(|it| it == b"PK\x01\x02")
        .unwrap();
    claiming[entry + 27] = 0xf0;
    assert!(
        find(&claiming).diagnostics[0]
            .message
            .contains("unpacks to more than 1024 MiB")
    );

    let bomb = gzip(&vec![0; 16 << 20]);
    let bomb = gzip(&bomb.repeat(80));
    assert_eq!(codes(&find(&bomb)), ["search-limit"]);
}

/// What lies between the modules of a real file: zeros, small numbers, text or anything.
fn filler() -> impl Strategy<Value = Vec<u8>> {
    let small = prop::collection::vec(0..70_u16, 0..200);
    prop_oneof![
        prop::collection::vec(any::<u8>(), 0..300),
        (0..9_usize).prop_map(|count| vec![0; count]),
        small.prop_map(|it| it.into_iter().flat_map(u16::to_le_bytes).collect()),
        Just(bytes(&[0x0001_0000; 3])),
    ]
}

fn module() -> impl Strategy<Value = Vec<u8>> {
    let plain = select(&[SHADE, BLUR, KERNEL, DEBUG][..]);
    (plain, any::<bool>())
        .prop_map(|(it, is_swapped)| if is_swapped { swapped(it) } else { it.to_vec() })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn modules_at_any_offset_and_in_either_order_come_back_exactly(
        pieces in prop::collection::vec((filler(), module()), 1..5),
        last in filler(),
    ) {
        let (mut file, mut offsets) = (vec![0], Vec::new());
        for (filler, module) in &pieces {
            file.extend(filler);
            offsets.push(file.len() as u64);
            file.extend(module);
        }
        let found = find(&[file, last].concat());
        prop_assert_eq!(Vec::from_iter(found.modules.iter().map(|it| it.offset)), offsets);
        prop_assert!(files(&found) == Vec::from_iter(pieces.iter().map(|it| &*it.1)));
    }

    #[test]
    fn a_module_that_is_cut_off_is_damaged_and_takes_nothing_from_the_next(
        (cut, at) in (module(), any::<Index>()),
        (gap, next) in (filler(), module()),
    ) {
        let length = 24 + at.index(cut.len() - 28);
        let found = find(&[&[0], &cut[..length], &gap, &next].concat());
        prop_assert_eq!(found.modules.len(), 2);
        prop_assert!(is_damaged(files(&found)[0]) && files(&found)[1] == next);
    }
}
