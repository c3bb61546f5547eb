//! `spvlens decompile`.

mod run;

use std::fs;

use run::{FIXTURES, run};

const SHADOW: &str = "../../web/examples/shadow.frag.spv";

#[test]
fn a_shader_is_printed_or_written_from_any_form() {
    let printed = run(&["decompile", SHADOW], "");
    assert_eq!((printed.status, &*printed.err), (0, ""));
    assert!(printed.out.starts_with("#version 460\n"), "{}", printed.out);
    assert!(
        printed.out.contains("lights.items[index]"),
        "{}",
        printed.out
    );

    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("shadow.frag");
    let assembly = run(&["dis", "--raw-id", SHADOW], "").out;
    let written = run(&["decompile", "-", "-o", file.to_str().unwrap()], assembly);
    assert_eq!((written.status, &*written.out), (0, ""));
    assert_eq!(fs::read_to_string(file).unwrap(), printed.out);
}

#[test]
fn an_entry_point_is_chosen_by_its_name() {
    let file = "device/together/two.spvasm";
    let of = |entry| run(&["decompile", file, "--entry", entry], "");
    assert!(run(&["decompile", file], "").out.contains("large"));
    assert!(!of("small").out.contains("large"));
    assert_eq!(of("large").status, 0);
    assert_ne!(of("large").out, of("small").out);
    let absent = of("absent");
    assert_eq!((absent.status, &*absent.out), (1, ""));
    assert!(absent.err.contains("large"), "{}", absent.err);
}

#[test]
fn an_invalid_module_is_printed_with_a_warning() {
    let outcome = run(&["decompile", "validation/flat.spv"], "");
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.out.lines().next().unwrap().contains("reading only"),
        "{}",
        outcome.out
    );
    assert!(
        outcome.err.contains("invalid-module") && outcome.err.contains("%which"),
        "{}",
        outcome.err
    );
}

#[test]
fn a_damaged_module_is_printed_but_replaces_no_file() {
    let whole = fs::read(format!("{FIXTURES}/{SHADOW}")).unwrap();
    let cut = &whole[..whole.len() - 6];
    let printed = run(&["decompile", "-"], cut);
    assert_eq!(
        (printed.status, &printed.err),
        (1, &run(&["dis", "-"], cut).err)
    );
    assert!(
        printed.out.lines().next().unwrap().contains("reading only"),
        "{}",
        printed.out
    );
    assert!(printed.out.contains("isBlocked"), "{}", printed.out);

    let old = tempfile::NamedTempFile::new().unwrap();
    fs::write(&old, "old").unwrap();
    let written = run(&["decompile", "-", "-o", old.path().to_str().unwrap()], cut);
    assert_eq!(
        (written.status, &*fs::read_to_string(&old).unwrap()),
        (1, "old")
    );
}

#[test]
fn another_format_is_an_error_and_a_missing_file_a_wrong_call() {
    let foreign = run(&["decompile", "damaged/dxil-container.bin"], "");
    assert_eq!((foreign.status, &*foreign.out), (1, ""));
    assert!(foreign.err.contains("DXIL"), "{}", foreign.err);
    assert_eq!(run(&["decompile", "absent.spv"], "").status, 2);
}
