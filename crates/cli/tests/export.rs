//! `spvlens export` as a build script uses it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const GOOD: &str = r#"{"instructions": [{"opname": "OpLoad", "opcode": 61}]}"#;
const BAD: &str = "{\"instructions\": [\n  {\"opcode\": -61, \"opname\": \"OpLoad\"}\n]}";

/// A folder that holds `good.json` and `bad.json`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("good.json"), GOOD).unwrap();
        fs::write(folder.path("bad.json"), BAD).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Checks the exit status, and gives standard output and error. `good.json` is the input.
    #[track_caller]
    fn export(&self, arguments: &str, status: i32) -> [String; 2] {
        let output = Command::new(env!("CARGO_BIN_EXE_spvlens"))
            .arg("export")
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .stdin(File::open(self.path("good.json")).unwrap())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }
}

#[test]
fn kinds_repeat_and_take_commas_and_any_case() {
    let folder = Folder::new();
    for format in ["h", "header", "c-header", "H"] {
        let [out, err] = folder.export(&format!("--format {format} --kind dim,SCOPE --kind Op"), 0);
        assert_eq!((out.matches(" v);").count(), err.as_str()), (3, ""));
    }
}

#[test]
fn a_grammar_comes_from_a_file_or_standard_input() {
    let folder = Folder::new();
    let [out, _] = folder.export("--format c --kind op --grammar -", 0);
    assert_eq!(out.matches("return \"Spv").count(), 1);
    let quiet = folder.export("--format c --kind op --grammar good.json -o out.c", 0);
    assert_eq!(quiet, ["", ""]);
    assert_eq!(fs::read_to_string(folder.path("out.c")).unwrap(), out);
    assert_eq!(
        folder.export("--format c --list --grammar -", 0),
        ["Op\n", ""]
    );
}

#[test]
fn messages_and_exit_statuses() {
    let folder = Folder::new();
    let large = File::create(folder.path("large.json")).unwrap();
    large.set_len(17 << 20).unwrap();
    let mut report = String::new();
    for (arguments, status) in [
        ("--format c --grammar good.json", 0),
        ("--format c --grammar bad.json", 1),
        ("--format c --grammar large.json", 1),
        ("--format c --grammar good.json --kind Dim", 1),
        ("--format c --kind Capabilty,IdRef", 2),
        ("--format go", 2),
    ] {
        let [out, err] = folder.export(arguments, status);
        assert_eq!(out.is_empty(), status != 0);
        report += &format!("$ spvlens export {arguments}\n{err}\n");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_file_that_cannot_be_opened_is_a_wrong_call() {
    let folder = Folder::new();
    let [_, err] = folder.export("--format c --grammar absent.json", 2);
    assert!(err.contains("cannot read absent.json"));
    let [_, err] = folder.export("--format c -o absent/out.c", 2);
    assert!(err.contains("cannot write absent/out.c"));
}

#[test]
fn an_error_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.export("--format c --grammar bad.json -o new.c", 1);
    assert!(!folder.path("new.c").exists());
    folder.export("--format c --kind Nonsense -o good.json", 2);
    assert_eq!(fs::read_to_string(folder.path("good.json")).unwrap(), GOOD);
}
