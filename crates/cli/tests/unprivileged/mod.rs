//! Runs the command as a user whom permissions stop.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::run::Run;

const NOBODY: u32 = 65534;

pub(crate) fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Root runs a copy of the command as another user, who may not be able to reach the checkout.
pub(crate) fn run_without_root(arguments: &[&str], folder: &Path, input: &str) -> Run {
    let own = tempfile::tempdir().unwrap();
    let [program, input_file] = ["spvlens", "input"].map(|name| own.path().join(name));
    set_mode(own.path(), 0o755);
    fs::write(&input_file, input).unwrap();
    // A file that this process has had open for writing may be too busy to run.
    let copied = Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_spvlens"))
        .arg(&program)
        .status();
    assert!(copied.unwrap().success());

    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(File::open(&input_file).unwrap());
    if fs::metadata(input_file).unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}
