//! `spvlens extract`, and the other commands on files with several modules.

mod run;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use run::{FIXTURES, Run, run};
use serde_json::Value;

const HEADER: &str = "containers/two-modules.h";

/// Each known module with the name of its array or symbol.
const KNOWN: [(&str, &[u8]); 3] = [
    (
        "blur",
        include_bytes!("../../../web/examples/blur.comp.spv"),
    ),
    (
        "histogram",
        include_bytes!("../../../web/examples/histogram.cl.spv"),
    ),
    (
        "shade",
        include_bytes!("../../../tests/fixtures/reference.spv"),
    ),
];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn column<'r>(rows: &'r [Value], key: &str) -> Vec<&'r str> {
    rows.iter()
        .map(|it| it[key].as_str().unwrap_or("-"))
        .collect()
}

fn listed(run: &Run) -> Vec<Value> {
    run.json()[0]["modules"].as_array().unwrap().clone()
}

/// Has rustc make a file of this kind with the known modules in it.
fn compile(folder: &Path, kind: &str) -> Vec<u8> {
    let mut source = String::new();
    for (name, module) in KNOWN {
        source += &format!(
            "#[unsafe(no_mangle)] pub static {name}: [u8; {}] = {module:?};\n",
            module.len()
        );
    }
    source +=
        "#[allow(dead_code)] fn main() { std::hint::black_box((&blur, &histogram, &shade)); }";
    let [input, output] = ["known.rs", kind].map(|it| folder.join(it));
    fs::write(&input, source).unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([
        text(&input),
        "--crate-type",
        kind,
        "-Cstrip=debuginfo",
        "-o",
        text(&output),
    ]);
    assert!(rustc.status().unwrap().success());
    fs::read(output).unwrap()
}

fn zip(name: &str, content: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut file);
    let member = archive
        .new_file(name)
        .compression_method(CompressionMethod::DEFLATE);
    let (mut entry, config) = member.start().unwrap();
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
    writer.write_all(content).unwrap();
    let (encoder, descriptor) = writer.finish().unwrap();
    encoder.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    file
}

/// The names are written as they are, whatever they say.
fn tar_gz(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, *content).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

#[test]
fn files_that_are_built_from_known_modules_give_exactly_those_back() {
    let folder = tempfile::tempdir().unwrap();
    let array = |(name, module): (&str, &[u8])| {
        let bytes = String::from_iter(module.iter().map(|it| format!("{it:#04x}, ")));
        format!("static const unsigned char {name}[] = {{ {bytes}}};\n")
    };
    let library = compile(folder.path(), "cdylib");
    let apk = zip("lib/arm64-v8a/libknown.so", &library);
    let files = [
        ("known.h", "", KNOWN.map(array).concat().into_bytes()),
        ("program", "", compile(folder.path(), "bin")),
        ("libknown.so", "", library),
        (
            "known.tar.gz",
            "out/known.apk/lib/arm64-v8a/libknown.so/",
            tar_gz(&[("./out/known.apk", &apk)]),
        ),
        ("known.apk", "lib/arm64-v8a/libknown.so/", apk),
    ];
    for (file, within, content) in files {
        let [path, output] = [file, &format!("{file}.modules")].map(|it| folder.path().join(it));
        fs::write(&path, content).unwrap();
        let extracted = run(&["extract", "--json", text(&path), "-o", text(&output)], "");
        assert_eq!((extracted.status, &*extracted.err), (0, ""), "{file}");
        let mut rows = listed(&extracted);
        rows.sort_by_key(|it| it["name"].to_string());
        assert_eq!(
            column(&rows, "name"),
            KNOWN.map(|it| format!("{within}{}", it.0))
        );
        for (row, (_, module)) in rows.iter().zip(KNOWN) {
            assert!(
                fs::read(row["path"].as_str().unwrap()).unwrap() == module,
                "{row}"
            );
            assert_eq!(row["size"], module.len());
        }
        assert_eq!(fs::read_dir(output).unwrap().count(), KNOWN.len());
    }
}

#[test]
fn the_list_has_each_module_with_its_stage_and_any_damage() {
    let cache = [
        &[0; 9],
        KNOWN[1].1,
        &KNOWN[2].1[..1000],
        &[0xff; 3],
        KNOWN[0].1,
    ]
    .concat();
    let (bundle, cut) = (
        run(&["extract", "containers/bundle.tar.gz"], ""),
        run(&["extract", "-"], &cache),
    );
    assert_eq!((bundle.status, cut.status), (0, 1));
    insta::assert_snapshot!(bundle.out + "\n" + &cut.out);

    let none = run(&["extract", "--json", "-"], zip("a.txt", b"hello"));
    assert_eq!(
        (none.status, &none.json()[0]["diagnostics"][0]["code"]),
        (1, &"no-modules".into())
    );
}

#[test]
fn nothing_is_written_outside_the_folder_whatever_the_names_say() {
    let folder = tempfile::tempdir().unwrap();
    let (output, outside) = (folder.path().join("a/b"), folder.path().join("outside.spv"));
    let names = [
        "../../up.spv",
        text(&outside),
        "..\\..\\up.spv",
        "..",
        "-rf.spv",
        "NUL.spv",
        "A.spv",
        "a.spv",
        "a.spv",
        "e\x1b[2J.spv",
    ];
    let extracted = run(
        &["extract", "-", "-o", text(&output)],
        tar_gz(&names.map(|it| (it, KNOWN[2].1))),
    );
    assert_eq!(extracted.status, 0, "{}", extracted.err);
    assert!(!extracted.out.contains('\x1b'));
    let all = walkdir::WalkDir::new(folder.path())
        .into_iter()
        .map(Result::unwrap);
    let written = Vec::from_iter(all.filter(|it| it.file_type().is_file()));
    assert_eq!(written.len(), names.len());
    assert!(written.iter().all(|it| it.path().parent() == Some(&output)));
}

#[test]
fn no_file_is_replaced_unasked_and_no_link_is_followed() {
    let folder = tempfile::tempdir().unwrap();
    let [mine, second] = ["mine", "plot_frag.spv"].map(|it| folder.path().join(it));
    fs::write(&mine, "mine").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&mine, &second).unwrap();
    #[cfg(not(unix))]
    fs::write(&second, "mine").unwrap();

    let call = ["extract", HEADER, "-o", text(folder.path()), "--force"];
    let refused = run(&call[..4], "");
    assert!(
        refused.status == 2 && refused.err.contains("--force"),
        "{}",
        refused.err
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    assert_eq!(run(&call, "").status, 0);
    assert_eq!(run(&["val", text(&second)], "").status, 0);
    assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
}

#[test]
fn needs_and_val_cover_every_module() {
    let lines = run(&["needs", "--json", HEADER], "").json();
    assert_eq!(
        (column(&lines, "file"), column(&lines, "module")),
        (vec![HEADER; 2], vec!["plot_vert", "plot_frag"])
    );
    assert_eq!(
        lines[1]["declared"],
        serde_json::json!(["Shader", "Float64"])
    );
    let all = run(&["needs", HEADER], "").out;
    assert!(
        all.split("Together, the modules")
            .nth(1)
            .unwrap()
            .contains("shaderFloat64"),
        "{all}"
    );
    assert_eq!(
        run(&["needs", HEADER, "--profile", "android-2022"], "").status,
        1
    );

    let broken = include_bytes!("../../../web/examples/broken.frag.spv");
    let validated = run(&["val", "--json"], [KNOWN[2].1, broken].concat());
    assert_eq!(
        Vec::from_iter(validated.json().iter().map(|it| it["valid"].clone())),
        [true, false]
    );
    assert_eq!(validated.status, 1);
}

#[test]
fn an_archive_that_is_cut_short_gets_no_yes() {
    let whole = tar_gz(&[
        ("a.spv", KNOWN[2].1),
        ("b.bin", &[7; 100_000]),
        ("c.spv", KNOWN[0].1),
    ]);
    for command in [
        "val",
        "needs",
        "dis",
        "reflect",
        "decompile",
        "pipeline",
        "extract",
    ] {
        let cut = run(&[command, "-"], &whole[..whole.len() - 1500]);
        assert!(
            cut.status == 1 && cut.err.contains("modules may be missing"),
            "{command}: {}",
            cut.err
        );
    }
}

#[test]
fn a_member_that_was_not_searched_takes_the_yes_away_but_not_the_others_output() {
    let file = tar_gz(&[("a.spv", KNOWN[2].1), ("more.xz", b"\xfd7zXZ\0")]);
    let validated = run(&["val", "--json"], &file);
    let last = &validated.json()[1];
    assert_eq!(
        (
            validated.status,
            &last["valid"],
            &last["diagnostics"][0]["code"]
        ),
        (1, &Value::Null, &"not-searched".into())
    );
    assert_eq!(
        run(&["needs", "-", "--profile", "roadmap-2024"], &file).status,
        1
    );
    assert_eq!(run(&["val", "--module", "a.spv"], &file).status, 0);
    let listed = run(&["dis", "-"], &file);
    assert!(listed.status == 0 && listed.err.contains("`more.xz` was not searched"));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), &file).unwrap();
    assert_eq!(
        run(&["diff", text(&folder.path().join("old")), "-"], &file).status,
        1
    );
}

#[test]
fn the_others_print_each_module_under_its_name() {
    for (command, mark) in [("dis", "; "), ("decompile", "// "), ("reflect", "")] {
        let alone = ["1", "plot_frag"].map(|it| run(&[command, HEADER, "--module", it], "").out);
        let expected = format!(
            "{mark}Module: plot_vert\n{}\n{mark}Module: plot_frag\n{}",
            alone[0], alone[1]
        );
        assert_eq!(run(&[command, HEADER], "").out, expected);
    }
    let again = run(
        &["extract", "--json", "-"],
        run(&["dis", "--no-header", HEADER], "").out,
    );
    assert_eq!(column(&listed(&again), "name"), ["plot_vert", "plot_frag"]);
    assert_eq!(run(&["reflect", "--json", HEADER], "").json().len(), 2);
    assert_eq!(
        run(&["pipeline", "--json", HEADER], "").json()[0]["files"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_module_is_picked_by_name_number_or_path_and_a_miss_lists_them() {
    let (bundle, reference) = (
        "containers/bundle.tar.gz",
        run(&["dis", "reference.spv"], "").out,
    );
    for call in [
        &["dis", bundle, "--module", "shade.spv"][..],
        &["dis", bundle, "--module", "1"],
        &["dis", "containers/bundle.tar.gz/app.zip/assets/shade.spv"],
        &["dis", "reference.spv", "--module", "1"],
    ] {
        assert_eq!(run(call, "").out, reference, "{call:?}");
    }
    let misses = [
        &["dis", HEADER, "--module", "0"][..],
        &["val", HEADER, "--module", "plot"],
        &["needs", bundle, "--module", "plot_vert"],
        &["decompile", "reference.spv", "--module", "2"],
        &["extract", HEADER, "--module", "3"],
        &["reflect", "reference.spv", "--with", HEADER],
        &["diff", "reference.spv", HEADER],
        &["diff", HEADER, HEADER, "--module", "x"],
        &["diff", "reference.spv", "reference.spv", "--module", "x"],
        &[
            "pipeline",
            "reference.spv",
            "reference.spv",
            "--module",
            "x",
        ],
    ];
    let misses = misses.map(|call| run(call, ""));
    assert_eq!(
        misses.each_ref().map(|it| (it.status, &*it.out)),
        [(2, ""); 10]
    );
    insta::assert_snapshot!(misses.map(|it| it.err).concat());
}

#[test]
fn two_builds_are_compared_module_by_module_even_if_the_offsets_move() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.bin");
    fs::write(&old, [&[0; 4], KNOWN[0].1, KNOWN[1].1].concat()).unwrap();
    let compared = run(
        &["diff", "--json", text(&old), "-"],
        [&[0; 64], KNOWN[0].1, KNOWN[2].1, KNOWN[2].1].concat(),
    );
    let lines = compared.json();
    assert_eq!(column(&lines, "file"), ["#1", "#2", "#3"]);
    assert_eq!(
        Vec::from_iter(lines.iter().map(|it| it["same"].clone())),
        [true, false, false]
    );
    assert_eq!(compared.status, 1);
    assert_eq!(
        run(
            &[
                "diff",
                HEADER,
                "containers/static.a",
                "--module",
                "plot_vert"
            ],
            ""
        )
        .status,
        0
    );
}

#[test]
fn a_folders_other_files_are_searched_on_request() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.spv"), KNOWN[2].1).unwrap();
    fs::write(
        folder.path().join("notes.txt"),
        "OpCapability Shader is needed\n",
    )
    .unwrap();
    fs::copy(
        Path::new(FIXTURES).join(HEADER),
        folder.path().join("shaders.h"),
    )
    .unwrap();
    let call = ["val", "--json", text(folder.path()), "--all-files"];
    assert_eq!(column(&run(&call[..3], "").json(), "module"), ["-"]);
    let all = run(&call, "");
    assert_eq!((all.status, &*all.err), (0, ""));
    assert_eq!(
        column(&all.json(), "module"),
        ["-", "plot_vert", "plot_frag"]
    );
}
