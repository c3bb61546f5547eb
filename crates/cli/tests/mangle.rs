//! `mangle` and `demangle` on standard input. The symbols are clang 19's.

mod run;

use std::io::{BufRead, BufReader, Write};

use run::{FIXTURES, command, run};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/mangle/{name}")).unwrap()
}

#[test]
fn a_header_gives_each_symbol_on_the_line_where_its_prototype_ends() {
    let header = fixture("header.cl");
    for text in [header.replace('\n', "\r\n"), header] {
        let outcome = run(&["mangle"], &text);
        assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
        assert_eq!(outcome.out.lines().count(), text.lines().count());
        let numbered = (1..).zip(outcome.out.lines()).filter(|it| !it.1.is_empty());
        assert_eq!(
            Vec::from_iter(numbered),
            [
                (14, "_Z5load4mPU3AS1Kf"),
                (15, "_Z5shadeDv4_fj"),
                (20, "_Z3twof _Z5threei")
            ]
        );
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = command(&["mangle"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [
        ("typedef float4 color;", ""),
        ("color shade(color c);", "_Z5shadeDv4_f"),
        ("f(int,", ""),
        ("  color)", "_Z1fiDv4_f"),
    ] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_finding_has_its_own_line_of_a_long_prototype() {
    let outcome = run(&["mangle"], "void f(int a,\n  flaot4 b,\n  int c);\ng(");
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.err.contains("<stdin>:2:3") && outcome.err.contains("<stdin>:4:3"),
        "{}",
        outcome.err
    );
}

#[test]
fn a_log_is_told_the_symbol_that_would_link() {
    let outcome = run(
        &["demangle"],
        "a: _Z6vload4mPU3AS4Kf\nb: _Z6vload4mPKU3AS4f _Z6vload4mPKU3AS4f\n",
    );
    assert_eq!(
        outcome
            .out
            .matches("vload4(ulong, const __generic float *)")
            .count(),
        3
    );
    assert_eq!(outcome.err.matches("[library-spelling]").count(), 1);
    assert!(
        outcome.err.contains("has `_Z6vload4mPU3AS4Kf`") && outcome.err.contains("<stdin>:2:4")
    );
}

/// From PoCL's issue 1482.
#[test]
fn of_two_readings_the_one_that_fits_a_built_in_wins() {
    let log = fixture("private-atomic.log");
    let symbol = log.split_whitespace().last().unwrap();
    for outcome in [run(&["demangle"], &log), run(&["demangle", symbol], "")] {
        assert!(
            outcome
                .out
                .ends_with("uint, memory_order, memory_order, memory_scope)\n"),
            "{}",
            outcome.out
        );
        assert!(
            outcome
                .err
                .contains("in parameter 1, the pointer is private"),
            "{}",
            outcome.err
        );
    }
}

/// From intel/llvm's issue 5096.
#[test]
fn symbols_with_enums_in_a_namespace_are_read_explained_and_written() {
    let log = fixture("sycl-scope.log");
    let signatures = [
        "__spirv_AtomicSMax(__global long *, __spv::Scope::Flag, __spv::MemorySemanticsMask::Flag, long)",
        "__spirv_MemoryBarrier(__spv::Scope::Flag, __spv::MemorySemanticsMask::Flag)",
    ];
    let filtered = run(&["demangle"], &log);
    assert_eq!(filtered.status, 0);
    assert!(filtered.err.contains("`_Z18__spirv_AtomicSMaxPU3AS1liil`"));
    assert_eq!(filtered.out.lines().count(), signatures.len());
    for ((line, read), signature) in log.lines().zip(filtered.out.lines()).zip(signatures) {
        let symbol = line.split_whitespace().last().unwrap();
        assert_eq!(read, line.replace(symbol, signature));
        assert_eq!(run(&["demangle", symbol], "").out.trim_end(), signature);
        assert_eq!(run(&["mangle", signature], "").out.trim_end(), symbol);
    }
}

/// From intel/llvm's pull request 18383.
#[test]
fn sycl_marks_the_private_pointer_and_not_the_generic_one() {
    let prototypes = "modf(float, float *)\nmodf(float, __private float *)\n";
    let symbols = run(&["mangle", "--dialect", "sycl"], prototypes).out;
    assert_eq!(symbols, "_Z4modffPf\n_Z4modffPU3AS0f\n");
    assert_eq!(
        run(&["demangle", "--dialect", "sycl"], &symbols).out,
        prototypes
    );
}
