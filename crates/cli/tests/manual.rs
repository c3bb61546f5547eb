//! What the manual and the help show, run as it is written.

mod run;

use std::fs;
use std::path::Path;

use run::run;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A line of the manual, which may echo a text into the command. Paths are the checkout's.
fn type_in(line: &str, scratch: &Path) -> run::Run {
    let (input, call) = line
        .strip_prefix("echo ")
        .and_then(|it| it.split_once(" | "))
        .unwrap_or(("", line));
    let mut words = shlex::split(call).unwrap();
    assert_eq!(words.remove(0), "spvlens", "{line}");
    for index in 0..words.len() {
        let folder = if index > 0 && words[index - 1] == "-o" {
            scratch
        } else {
            Path::new(ROOT)
        };
        if folder == scratch || (words[index].contains('/') && folder.join(&words[index]).exists())
        {
            words[index] = folder.join(&words[index]).to_string_lossy().into_owned();
        }
    }
    run(
        &Vec::from_iter(words.iter().map(String::as_str)),
        shlex::split(input).unwrap().concat(),
    )
}

/// What stands under a command is its output, or some lines of that in order.
#[test]
fn each_example_prints_what_the_manual_shows() {
    let (scratch, mut count) = (tempfile::tempdir().unwrap(), 0);
    let pages = fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .chain([Path::new(ROOT).join("README.md")]);
    for page in pages.filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for example in text
            .split("```console")
            .skip(1)
            .flat_map(|it| it.split("```").next().unwrap().split("\n$ ").skip(1))
        {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let outcome = type_in(line, scratch.path());
            assert_eq!(outcome.status, 0, "{line}: {}", outcome.err);
            let mut printed = outcome.out.lines();
            for expected in shown.lines() {
                assert!(
                    printed.any(|it| it == expected),
                    "{}: `{line}` does not print `{expected}`:\n{}",
                    page.display(),
                    outcome.out
                );
            }
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} examples were found");
}

#[test]
fn each_command_has_examples_that_it_accepts_and_is_completed() {
    let (help, script) = (
        run(&["--help"], "").out,
        run(&["completions", "bash"], "").out,
    );
    let list = help
        .lines()
        .skip_while(|it| *it != "Commands:")
        .skip(1)
        .take_while(|it| !it.is_empty());
    let names = Vec::from_iter(
        list.filter_map(|it| it.split_whitespace().next())
            .filter(|it| *it != "help"),
    );
    assert!(names.len() > 10, "{help}");
    for name in names {
        assert!(script.contains(&format!("spvlens,{name})")), "{name}");
        let help = run(&[name, "--help"], "").out;
        for example in help.split_once("Examples:\n").expect(name).1.lines() {
            let words = shlex::split(example.split(['<', '>']).next().unwrap()).unwrap();
            let outcome = run(&Vec::from_iter(words[1..].iter().map(String::as_str)), "");
            assert!(
                outcome.status == 0 || outcome.err.contains("cannot read"),
                "{example}: {}",
                outcome.err
            );
        }
    }
}
