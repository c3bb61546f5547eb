//! Text as it was copied from a terminal, a web page, a mail or a log reads like the clean text.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvlens_container::{Loaded, TextPlaces, assemble_copied, identify_source, load};
use spvlens_diagnostic::Location;
use spvlens_module::AssemblyOptions;

fn fixture(name: &str) -> String {
    let path = format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).unwrap()
}

/// Each text form of the reference module that has several lines, and a listing with a string of several.
fn clean_texts() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/forms");
    let texts = fs::read_dir(folder).unwrap().filter_map(|entry| {
        let entry = entry.unwrap();
        let text = fs::read_to_string(entry.path()).ok()?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        (text.lines().count() > 3).then(|| (entry.file_name().into_string().unwrap(), text))
    });
    let mut texts = Vec::from_iter(texts);
    texts.push(("source".to_owned(), WITH_SOURCE.to_owned()));
    texts.sort();
    assert!(texts.len() > 15);
    texts
}

const WITH_SOURCE: &str = "; SPIR-V\n; Version: 1.2\n  OpCapability Shader\n  OpMemoryModel Logical GLSL450\n\
    %1 = OpString \"a b.glsl\"\n  OpSource GLSL 450 %1 \"void main() {\n    if (a > b) {\n\n\t}\n}\"\n\
    %2 = OpTypeVoid\n%3 = OpTypeFunction %2\n%4 = OpFunction %2 None %3\n%5 = OpLabel\n  OpReturn\n  OpFunctionEnd\n";

#[track_caller]
fn words_of(loaded: &Loaded, name: &str) -> Vec<u32> {
    let error = loaded.diagnostics.iter().find(|it| it.is_error());
    assert!(error.is_none(), "{name}: {error:?}");
    loaded.module.as_ref().expect(name).words().to_vec()
}

fn prefixed(text: &str, prefix: fn(usize) -> String) -> String {
    let lines = text.lines().enumerate();
    String::from_iter(lines.map(|(index, line)| format!("{}{line}\n", prefix(index + 1))))
}

const PREFIXES: [fn(usize) -> String; 19] = [
    |_| "+".to_owned(),
    |_| "> ".to_owned(),
    |_| ">> > ".to_owned(),
    |line| format!("{line:6}\t"),
    |line| format!("{} ", line + 94),
    |line| format!("{line:4} | "),
    |line| format!("{line}:"),
    |line| format!("shaders.h:{line}:"),
    |_| "12: ".to_owned(),
    |_| "1>".to_owned(),
    |_| "# | ".to_owned(),
    |_| "tests-1  | ".to_owned(),
    |line| format!("#14 {}.{:03} ", line / 9, line * 37 % 1000),
    |line| format!("2026-05-01T12:00:{:02}.{:07}Z ", line / 9 % 60, line * 7919),
    |line| format!("[12:{:02}:{:02}] [info] ", line / 60, line % 60),
    |line| format!("[{:5}.{:06}] ", 995 + line, line * 13),
    |line| format!("05-01 12:00:01.{:03}  4711  4730 D Renderer: ", line % 1000),
    |_| "D/vulkan  ( 4711): ".to_owned(),
    |line| format!("build\tRun tests\t2026-05-01T12:00:00.{line:07}Z "),
];

#[test]
fn a_prefix_on_each_line_changes_nothing_but_for_a_note() {
    for (name, text) in clean_texts() {
        let expected = words_of(&load(&text), &name);
        for prefix in PREFIXES {
            let name = format!("{name} after {:?}", prefix(1));
            for line_end in ["\n", "\r\n"] {
                // A string's line ends are its own.
                if line_end == "\n" || text != WITH_SOURCE {
                    let loaded = load(&prefixed(&text, prefix).replace('\n', line_end));
                    assert!(words_of(&loaded, &name) == expected, "{name}");
                    assert_eq!(loaded.diagnostics[0].code, "stripped", "{name}");
                }
            }
        }
    }
}

#[test]
fn so_do_colours_fences_and_no_break_spaces_and_all_of_them_together() {
    let coloured = |text: &str| {
        let words = text.split_inclusive([' ', '"', '%', ',']);
        String::from_iter(words.map(|it| format!("\x1b[1;34m{it}\x1b[0m")))
    };
    let fenced = |text: &str| {
        format!(
            "It has `OpCapability Shader`:\n\n```spirv\n{text}\n```\n\nAnd fails:\n```\n%5 = OpLoad\n```\n"
        )
    };
    for (name, text) in clean_texts() {
        let (expected, text) = (words_of(&load(&text), &name), text.trim_end());
        let unbroken = text.replace(' ', "\u{a0}");
        let all = prefixed(&fenced(&coloured(&unbroken)), PREFIXES[1]);
        let copies = [
            coloured(text),
            fenced(text),
            format!("{text}\n```"),
            unbroken,
            all,
        ];
        for (index, copy) in copies.iter().enumerate() {
            let name = format!("{name}, copy {index}");
            assert!(words_of(&load(copy), &name) == expected, "{name}");
        }
    }
}

#[test]
fn a_log_may_go_on_around_a_module_and_within_it() {
    for name in [
        "dis.spvasm",
        "xxd.txt",
        "xxd-p.txt",
        "glslc-num.inc",
        "xxd-i.h",
    ] {
        let text = fixture(&format!("forms/{name}"));
        let expected = words_of(&load(&text), name);
        let text = format!(
            "Loading 3 shaders\n{}\nProcess ended with code 1\n",
            text.trim_end()
        );
        let mut lines = Vec::from_iter(prefixed(&text, PREFIXES[16]).lines().map(str::to_owned));
        lines.insert(
            3,
            "05-01 12:00:01.002   812   990 W Audio: underrun".to_owned(),
        );
        let loaded = load(&lines.join("\n"));
        assert!(words_of(&loaded, name) == expected, "{name}");
        assert!(
            loaded.diagnostics[0].message.contains("1 line of the log"),
            "{name}"
        );
    }
}

#[test]
fn a_line_of_the_module_with_another_prefix_is_an_error_and_is_not_dropped() {
    let log = fixture("copied/logcat.txt");
    let line = log.lines().find(|it| it.contains("OpStore")).unwrap();
    let loaded = load(&log.replacen(line, &line.replace("D Renderer", "E Other"), 1));
    assert!(loaded.diagnostics.iter().any(|it| it.is_error()));
}

#[test]
fn the_strings_and_comments_of_clean_assembly_are_left_alone() {
    let string = "\x1b[31mred\u{a0}\n```\n> 1\n; SPIR-V\nOpCapability Shader\n";
    let text = format!(
        "; a \" \x1b\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n%1 = OpString \"{string}\"\n"
    );
    let loaded = load(&text);
    assert_eq!(loaded.diagnostics, []);
    let bytes = Vec::from_iter(words_of(&loaded, "").iter().flat_map(|it| it.to_le_bytes()));
    assert!(
        bytes
            .windows(string.len())
            .any(|it| it == string.as_bytes())
    );
}

#[test]
fn numbers_before_a_module_are_no_prefix() {
    let rows = "1, 2, 3, 2, 35, 7,\n0, 0, 1, 0, 0, 0,\n0, 0, 1, 0, 0, 0,\n0, 0, 0, 0, 17, 0,\n2, 0, 1, 0, 0, 0\n";
    let loaded = load(rows);
    assert_eq!(
        words_of(&loaded, rows),
        [0x0723_0203, 0x10000, 0, 1, 0, 0x20011, 1]
    );
    assert_eq!(loaded.diagnostics, []);
}

#[test]
fn a_fault_has_its_place_in_the_text_as_it_was_copied() {
    let text = fixture("copied/logcat.txt").replace("OpReturn", "\x1b[1mOpRetrun\x1b[0m");
    let (loaded, assembled) = (
        load(&text),
        assemble_copied(text.as_bytes(), AssemblyOptions::default()),
    );
    for diagnostics in [loaded.diagnostics, assembled.diagnostics] {
        let error = diagnostics.iter().find(|it| it.is_error()).unwrap();
        let Location::Text(span) = error.location else {
            panic!("{error:?}")
        };
        assert_eq!(&text[span.range()], "OpRetrun");
        assert_eq!(error.fix.as_ref().unwrap().span, span);
    }
    let text = fixture("copied/logcat.txt");
    let span = TextPlaces::of(&text).unwrap().span_at(20).unwrap();
    assert_eq!(&text[span.range()], "OpCapability");
}

#[test]
fn each_kind_of_copy_is_named() {
    let names = [
        "colour-listing",
        "fenced-listing",
        "numbered-header",
        "no-break-spaces",
        "logcat",
        "glslang-H",
    ];
    let describe = |name| {
        let loaded = load(&fixture(&format!("copied/{name}.txt")));
        let count = loaded
            .module
            .map(|it| (it.header().version.to_string(), it.instructions().len()));
        let notes = loaded.diagnostics.iter().map(|it| format!("\n    {it}"));
        format!("{name}: {count:?}{}", String::from_iter(notes))
    };
    insta::assert_snapshot!(names.map(describe).join("\n"));
}

#[test]
fn shader_source_is_named_with_the_command_for_its_stage() {
    let sources = [
        "#version 450\nvoid main() { gl_Position = vec4(0); }",
        "// Ported from [numthreads(1, 1, 1)]\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }",
        "#version 460\nlayout(local_size_x = 8) in;\nvoid main() {}",
        "#version 460\n#extension GL_EXT_ray_tracing : require\nlayout(location = 0) rayPayloadEXT vec3 p;\nvoid main() {}",
        "float4 main(float4 p : SV_Position) : SV_Target { return p; }",
        "RWBuffer<uint> b;\n[numthreads(8, 1, 1)]\nvoid main() { b[0] = 1; }",
        "import lights;\r[numthreads(8, 1, 1)]\rvoid main() {}",
        "[shader(\"fragment\")]\nfloat4 shade() : SV_Target { return 1; }",
        "@compute @workgroup_size(8)\nfn main() {}",
        "__kernel void add(global int *a) { *a += 1; }",
        "import os\nprint('gl')",
        "int main() { return 0; }",
    ];
    let describe = |it| identify_source(it).map_or("none".to_owned(), |it| it.to_string());
    insta::assert_snapshot!(sources.map(describe).join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_mutation_of_a_copy_panics_or_points_outside_it(
        (_, text) in select(clean_texts()),
        prefix in select(&PREFIXES[..]),
        edits in prop::collection::vec((any::<Index>(), 0..20_usize, select(&["\x1b[0m", "\x1b", "\n```\n", "\u{a0}", "\"", "\n", "\r", "; SPIR-V\n", "\\", "é"][..])), 1..6),
    ) {
        let mut text = prefixed(&text, prefix);
        for (index, length, piece) in edits {
            let start = text.floor_char_boundary(index.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        let loaded = load(&text);
        prop_assert!(loaded.module.is_some() || !loaded.diagnostics.is_empty());
        for diagnostic in loaded.diagnostics {
            prop_assert!(!matches!(diagnostic.location, Location::Text(span) if span.start > span.end || span.end > text.len()));
        }
    }
}
