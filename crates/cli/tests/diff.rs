//! `spvlens diff`.

mod run;

use std::fs;
use std::path::Path;

use run::{FIXTURES, command, run};
use serde_json::json;

const OLD: &str = "../../web/examples/material-1.frag.spv";
const NEW: &str = "../../web/examples/material-2.frag.spv";
const PLAIN: &str = "../../web/examples/blur.comp.spv";
const OPTIMIZED: &str = "../../web/examples/blur-optimized.comp.spv";
const NAMED: &str = "../../web/examples/skinning.vert.spv";
const STRIPPED: &str = "../../web/examples/skinning-stripped.vert.spv";
const CUT: &str = "damaged/truncated-instruction.spv";

fn diff(arguments: &[&str]) -> run::Run {
    run(&[&["diff"], arguments].concat(), "")
}

#[test]
fn the_summary_leads_and_the_listing_follows() {
    let whole = diff(&[OLD, NEW]);
    insta::assert_snapshot!(whole.out.replace("../../web/examples/", ""));
    let summary = diff(&["--summary", OLD, NEW]).out;
    assert_eq!(Some(&*summary), whole.out.split("\n--- ").next());
}

#[test]
fn code_takes_the_place_of_the_listing() {
    let out = diff(&["--code", OLD, NEW]).out;
    insta::assert_snapshot!(&out[out.find("@@").unwrap()..]);
}

#[test]
fn the_exit_status_tells_the_same_from_the_different_and_the_broken() {
    let invalid = "damaged/id-zero.spv";
    for (arguments, plain, only_breaking) in [
        (&[OLD, OLD][..], 0, 0),
        (&[OLD, NEW], 1, 1),
        (&[PLAIN, OPTIMIZED], 1, 0),
        (&[NAMED, STRIPPED], 1, 0),
        (&["--ignore-debug", NAMED, STRIPPED], 0, 0),
        (&[invalid, invalid], 0, 0),
        (&[CUT, CUT], 1, 1),
        (&[OLD, "damaged/empty.spv"], 1, 1),
        (&[OLD, "missing.spv"], 2, 2),
        (&[OLD, "damaged"], 2, 2),
        (&["-", "-"], 2, 2),
        (&["--code", "damaged", "damaged"], 2, 2),
        (&[OLD], 2, 2),
    ] {
        let switched = diff(&[arguments, &["--only-breaking"]].concat());
        let statuses = (diff(arguments).status, switched.status);
        assert_eq!(statuses, (plain, only_breaking), "{arguments:?}");
    }
}

#[test]
fn json_has_the_counts_the_changes_and_the_marked_instructions() {
    let text = run(&["dis", "--raw-id", OLD], "").out;
    let changed = text.replace("Offset 20", "Offset 24");
    let outcome = run(&["diff", "--json", OLD, "-"], changed);
    let [line] = &outcome.json()[..] else {
        panic!("{}", outcome.out)
    };
    let instructions = text.lines().filter(|it| !it.starts_with(';'));
    let row = instructions
        .take_while(|it| !it.contains("Offset 20"))
        .count();
    let keys = ["same", "removed", "added", "marked_rows", "files"];
    assert_eq!(
        json!(keys.map(|it| &line[it])),
        json!([false, 1, 1, [[row], [row]], [OLD, "<stdin>"]])
    );
    assert_eq!(line["changes"][0]["impact"], "host");
}

#[test]
fn a_file_without_a_module_is_an_error_and_never_the_same() {
    let foreign = "damaged/llvm-bitcode.bc";
    let outcome = diff(&["--json", foreign, foreign]);
    let line = &outcome.json()[0];
    assert_eq!((outcome.status, &line["same"]), (1, &json!(false)));
    assert_eq!(line["diagnostics"][1]["file"], 1);
    assert!(outcome.err.contains(foreign));
}

#[test]
fn the_names_of_assembly_are_shown_and_not_compared() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.spvasm");
    fs::write(&old, "%word = OpTypeInt 32 0  %count = OpConstant %word 1").unwrap();
    let against = |new: &str| run(&["diff", old.to_str().unwrap(), "-"], new);
    assert_eq!(
        against("%u = OpTypeInt 32 0  %n = OpConstant %u 1").status,
        0
    );
    let out = against("%word = OpTypeInt 32 0  %count = OpConstant %word 2").out;
    assert!(out.contains("\n+%count = OpConstant %word 2\n"), "{out}");
}

#[test]
fn colour_marks_the_operand_and_a_name_cannot_steer_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["old\u{1b}[2J.spvasm", "new.spvasm"].map(|it| folder.path().join(it));
    let paths = paths.each_ref().map(|it| it.to_str().unwrap());
    for (path, width) in paths.iter().zip([32, 64]) {
        let text = format!("OpName %1 \"a\u{1b}[2J\u{9b}\u{7f}\nb\"  %1 = OpTypeInt {width} 0");
        fs::write(path, text).unwrap();
    }
    let mut command = command(&["diff", paths[0], paths[1]]);
    let output = command
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output();
    let out = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(out.contains("\u{1b}[7m\u{1b}[32m64\u{1b}[0m"), "{out:?}");
    assert!(
        out.contains("old\\x1b[2J") && out.contains("\\x9b\\x7f"),
        "{out:?}"
    );
    assert!(!out.contains("\u{1b}[2J") && !out.contains(['\u{9b}', '\u{7f}']));
}

#[test]
fn two_folders_give_a_row_for_each_name() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [old, new] = folders.each_ref().map(|it| it.path().to_str().unwrap());
    let put = |folder: &str, name: &str, source: &str| {
        let path = Path::new(folder).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(Path::new(FIXTURES).join(source), path).unwrap();
    };
    let statuses = || [&[old, new][..], &["--only-breaking", old, new]].map(|it| diff(it).status);
    assert_eq!(statuses(), [2, 2]);
    put(old, "same.spv", OLD);
    put(new, "same.spv", OLD);
    assert_eq!(statuses(), [0, 0]);
    put(old, "deep/skin.spv", NAMED);
    put(new, "deep/skin.spv", STRIPPED);
    assert_eq!(statuses(), [1, 0]);
    put(old, "gone.spv", OLD);
    put(new, "added.spv", OLD);
    assert_eq!(statuses(), [1, 1]);

    let rows = diff(&["--ignore-debug", old, new]).out.replace('\\', "/");
    insta::assert_snapshot!(rows, @r"
    added.spv: Only in the new folder
    deep/skin.spv: The same except for debug information
    gone.spv: Only in the old folder
    same.spv: The same, instruction for instruction
    ");
    let lines = diff(&["--json", old, new]).json();
    let keys = ["file", "same", "breaking"].map(|it| &lines[2][it]);
    assert_eq!(
        (lines.len(), json!(keys)),
        (4, json!(["gone.spv", false, true]))
    );
    assert!(lines[2]["files"][0].is_string() && lines[2]["files"][1].is_null());
}
