//! What `spvlens needs` finds in a folder.
#![cfg(unix)]

mod run;
mod unprivileged;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use run::{FIXTURES, Run, run};
use tempfile::TempDir;
use unprivileged::{run_without_root, set_mode};

const INT64: &str = "reports/cap-int64-blame.spv";

/// A folder with `project/plain.spv`, and beside that `real/int64.spv`.
fn tree() -> TempDir {
    let tree = TempDir::new().unwrap();
    for (fixture, folder, name) in [
        ("reference.spv", "project", "plain.spv"),
        (INT64, "real", "int64.spv"),
    ] {
        fs::create_dir(tree.path().join(folder)).unwrap();
        fs::copy(
            Path::new(FIXTURES).join(fixture),
            tree.path().join(folder).join(name),
        )
        .unwrap();
    }
    tree
}

fn needs(tree: &TempDir, switches: &[&str]) -> Run {
    let project = tree.path().join("project");
    let mut done = run(
        &[&["needs", project.to_str().unwrap()], switches].concat(),
        "",
    );
    done.out = done.out.replace(&format!("{}/", project.display()), "");
    done
}

fn files(tree: &TempDir) -> (i32, Vec<String>) {
    let done = needs(tree, &["--json"]);
    let names = done
        .json()
        .into_iter()
        .map(|it| it["file"].as_str().unwrap().to_owned());
    (done.status, names.collect())
}

/// The lines after the summary.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip_while(|it| !it.is_empty()).skip(1)
}

#[test]
fn a_linked_folder_is_followed_once_and_cycles_end() {
    let tree = tree();
    for (target, link) in [
        ("../real", "project/more"),
        ("../real", "project/same"),
        (".", "project/itself"),
        ("../project", "real/back"),
    ] {
        symlink(target, tree.path().join(link)).unwrap();
    }
    assert_eq!(
        files(&tree),
        (0, vec!["more/int64.spv".into(), "plain.spv".into()])
    );
    assert!(needs(&tree, &["--c"]).out.contains("shaderInt64 = VK_TRUE"));
}

#[test]
fn pipes_devices_and_the_attribute_files_of_macos_are_passed_over() {
    let tree = tree();
    let at = |name| tree.path().join("project").join(name);
    assert!(
        Command::new("mkfifo")
            .arg(at("pipe.spv"))
            .status()
            .unwrap()
            .success()
    );
    symlink("pipe.spv", at("to-pipe.spv")).unwrap();
    symlink("/dev/zero", at("device.spv")).unwrap();
    symlink("absent", at("compile_commands.json")).unwrap();
    fs::write(at("._plain.spv"), b"\0\x05\x16\x07").unwrap();
    assert_eq!(files(&tree), (0, vec!["plain.spv".into()]));
}

#[test]
fn what_cannot_be_read_has_its_row_and_the_project_gets_no_yes() {
    let tree = tree();
    let at = |name| tree.path().join("project").join(name);
    symlink("absent", at("broken.spv")).unwrap();
    symlink("absent", at("gone")).unwrap();
    fs::File::create(at("large.spv"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let unread = ["broken.spv", "gone", "large.spv"];
    assert_eq!(
        files(&tree),
        (
            2,
            [&unread[..], &["plain.spv"]]
                .concat()
                .into_iter()
                .map(String::from)
                .collect()
        )
    );

    let [text, json, csv] = [&[][..], &["--json"], &["--csv"]]
        .map(|form| needs(&tree, &[form, &["--profile", "2024"]].concat()));
    for (index, name) in unread.iter().enumerate() {
        let line = rows(&text.out).nth(index).unwrap();
        assert!(
            line.starts_with(&format!("{name}: cannot tell: ")),
            "{line}"
        );
        assert_eq!(json.json()[index]["profiles"][0]["runs"], false);
        let line = csv.out.lines().nth(index + 1).unwrap();
        assert!(
            line.starts_with(name) && line.contains("cannot tell: "),
            "{line}"
        );
    }
    assert!(
        text.out.contains("(Vulkan 1.3): cannot tell\n"),
        "{}",
        text.out
    );
}

#[test]
fn so_does_a_file_or_a_folder_without_permission() {
    let tree = tree();
    set_mode(tree.path(), 0o755);
    symlink("../real", tree.path().join("project/more")).unwrap();
    set_mode(&tree.path().join("project/plain.spv"), 0);
    set_mode(&tree.path().join("real"), 0);
    for (folder, names) in [
        ("project", ["project/more", "project/plain.spv"]),
        (".", ["./project/plain.spv", "./real"]),
    ] {
        let done = run_without_root(&["needs", folder], tree.path(), "");
        assert_eq!(done.status, 2);
        for (name, line) in names.iter().zip(rows(&done.out).chain([""; 2])) {
            assert!(
                line.starts_with(&format!("{name}: cannot tell")) && line.contains("denied"),
                "{}",
                done.out
            );
        }
    }
    set_mode(&tree.path().join("real"), 0o700);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let tree = tree();
    for (from, name) in [
        ("real/int64.spv", b"\xe8.spv"),
        ("project/plain.spv", b"\xe9.spv"),
    ] {
        let to = tree.path().join("project").join(OsStr::from_bytes(name));
        fs::rename(tree.path().join(from), to).unwrap();
    }
    assert!(needs(&tree, &["--c"]).out.contains("shaderInt64 = VK_TRUE"));
}
