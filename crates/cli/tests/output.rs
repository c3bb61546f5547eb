//! `-o` replaces a file only with the whole result of a run without errors.
#![cfg(unix)]

mod run;
mod unprivileged;

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::process::Command;

use run::{FIXTURES, run};
use tempfile::TempDir;
use unprivileged::{run_without_root, set_mode};

const OLD: &str = "old\n";

/// Each command that has `-o`, with an input that has no errors.
const WRITERS: [&[&str]; 3] = [
    &["dis", "reference.spv"],
    &["asm", "disassembly/operands.spvasm"],
    &["export", "--format", "c"],
];

/// A folder with the file `out`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("out"), OLD).unwrap();
    folder
}

fn status(arguments: &[&str], output: &Path) -> i32 {
    run(&[arguments, &["-o", output.to_str().unwrap()]].concat(), "").status
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn listing() -> String {
    run(WRITERS[0], "").out
}

/// Runs a script in which `$0` is the command.
fn shell(script: &str, arguments: &[&str]) -> std::process::Output {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_spvlens")])
        .args(arguments);
    shell.current_dir(FIXTURES).output().unwrap()
}

#[test]
fn an_input_with_a_typo_survives_being_its_own_output() {
    let (folder, text) = (folder(), listing().replace("OpLoad", "OpLoda"));
    let file = folder.path().join("out");
    fs::write(&file, &text).unwrap();
    for command in ["dis", "asm"] {
        assert_eq!(status(&[command, file.to_str().unwrap()], &file), 1);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_run_with_errors_neither_replaces_nor_creates_a_file() {
    let folder = folder();
    for arguments in [
        &["dis", "damaged/truncated-instruction.spv"][..],
        &["export", "--format", "c", "--grammar", "README.md"],
    ] {
        for name in ["out", "new"] {
            assert_eq!(status(arguments, &folder.path().join(name)), 1);
        }
    }
    assert_eq!(names(&folder), ["out"]);
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), OLD);
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    for has_two_names in [false, true] {
        let folder = folder();
        let file = folder.path().join("out");
        if has_two_names {
            fs::hard_link(&file, folder.path().join("twin")).unwrap();
        }
        let before = names(&folder);
        for writer in WRITERS {
            let arguments = [writer, &["-o", file.to_str().unwrap()]].concat();
            let done = shell(r#"ulimit -f 1 && exec "$0" "$@""#, &arguments);
            assert_eq!(done.status.code(), Some(2), "{writer:?}");
            assert_eq!(fs::read_to_string(&file).unwrap(), OLD);
            assert_eq!(names(&folder), before);
        }
    }
}

#[test]
fn permissions_are_kept_and_a_new_file_gets_the_usual_ones() {
    let folder = folder();
    let [old, new] = ["out", "new"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().mode() & 0o777;
    let usual = mode(&old);
    set_mode(&old, 0o750);
    for writer in WRITERS {
        assert_eq!((status(writer, &old), status(writer, &new)), (0, 0));
        assert_eq!((mode(&old), mode(&new)), (0o750, usual));
    }
    assert_eq!(names(&folder), ["new", "out"]);
}

#[test]
fn links_keep_leading_to_their_files() {
    let folder = folder();
    let at = |name| folder.path().join(name);
    symlink("out", at("link")).unwrap();
    symlink("absent", at("dangling")).unwrap();
    symlink("dangling", at("chain")).unwrap();
    for (link, target) in [("link", "out"), ("chain", "absent")] {
        assert_eq!(status(WRITERS[0], &at(link)), 0);
        assert!(at(link).is_symlink());
        assert_eq!(fs::read_to_string(at(target)).unwrap(), listing());
    }
    symlink("cycle", at("cycle")).unwrap();
    assert_eq!(status(WRITERS[0], &at("cycle")), 2);

    fs::hard_link(at("out"), at("twin")).unwrap();
    for old in [OLD.to_owned(), OLD.repeat(10_000)] {
        fs::write(at("out"), old).unwrap();
        assert_eq!(status(WRITERS[0], &at("twin")), 0);
        assert_eq!(fs::read_to_string(at("out")).unwrap(), listing());
    }
}

#[test]
fn devices_pipes_and_descriptors_are_written_to() {
    assert_eq!(status(WRITERS[0], Path::new("/dev/null")), 0);
    let folder = folder();
    let file = folder.path().join("out");
    let script = r#"
        "$0" dis reference.spv -o /dev/stdout >> "$1" &&
        "$0" dis reference.spv -o /dev/fd/3 3>> "$1" &&
        mkfifo "$1.pipe" && { cat "$1.pipe" >> "$1" & "$0" dis reference.spv -o "$1.pipe"; wait; }"#;
    assert!(shell(script, &[file.to_str().unwrap()]).status.success());
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        OLD.to_owned() + &listing().repeat(3)
    );
}

#[test]
fn the_permission_of_the_file_counts_and_not_that_of_its_folder() {
    let folder = folder();
    let file = folder.path().join("out");
    for (folder_mode, file_mode, status, contents) in [
        (0o777, 0o444, 2, OLD.to_owned()),
        (0o555, 0o666, 0, run(&["dis", "-"], listing()).out),
    ] {
        set_mode(folder.path(), folder_mode);
        set_mode(&file, file_mode);
        let done = run_without_root(&["dis", "-", "-o", "out"], folder.path(), &listing());
        assert_eq!(done.status, status);
        assert_eq!(fs::read_to_string(&file).unwrap(), contents);
    }
    set_mode(folder.path(), 0o700);
}
