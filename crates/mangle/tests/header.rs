//! Headers and lists of prototypes, a line at a time. The symbols are clang 19's for spir64.

use spvlens_mangle::{Dialect, Header};

/// The symbols of each line, and each finding as `line:code`.
fn read(text: &str, dialect: Dialect) -> (Vec<String>, String) {
    let (mut header, mut symbols, mut findings) = (Header::new(dialect), Vec::new(), Vec::new());
    for line in text.lines() {
        let answer = header.line(line, None);
        symbols.push(answer.symbols.join(" "));
        findings.extend(answer.findings);
    }
    findings.extend(header.finish());
    let codes = findings.iter().flat_map(|line| {
        (line.diagnostics.iter()).map(|it| format!("{}:{}", line.lines_before + 1, it.code))
    });
    (symbols, Vec::from_iter(codes).join(" "))
}

/// `|` parts the lines of the text and of its answer.
#[track_caller]
fn check(text: &str, symbols: &str, findings: &str) {
    let (lines, found) = read(&text.replace('|', "\n"), Dialect::CLANG);
    assert_eq!((&*lines.join("|"), &*found), (symbols, findings), "{text}");
}

#[test]
fn each_symbol_is_on_the_line_where_its_prototype_ends() {
    let text = include_str!("../../../tests/fixtures/mangle/library.cl");
    let noted = |line: &'static str| line.find("// _Z").map_or("", |at| &line[at + 3..]);
    let (symbols, findings) = read(text, Dialect::CLANG);
    assert_eq!(symbols, Vec::from_iter(text.lines().map(noted)));
    assert_eq!(findings, "");
}

#[test]
fn a_line_that_fails_spoils_no_later_one() {
    for (line, code) in [
        ("f(int", "syntax"),
        ("f(int,", "syntax"),
        ("f(", "syntax"),
        ("f(int))", "syntax"),
        ("f(int x[", "syntax"),
        ("abs", "syntax"),
        ("some words", "syntax"),
        ("oops: (a", "syntax"),
        ("}", "syntax"),
        ("a{bs(int)", "syntax"),
        ("x = 1", "syntax"),
        ("struct S {", "syntax"),
        ("typedef int T", "syntax"),
        ("__attribute__((", "syntax"),
        ("f(global int)", "invalid-type"),
    ] {
        let text = format!("{line}|dot(float4, float4)|g(Foo)");
        check(&text, "|_Z3dotDv4_fS_|_Z1g3Foo", &format!("1:{code}"));
        check(&format!("g(Foo)|{line}"), "_Z1g3Foo|", &format!("2:{code}"));
    }
}

#[test]
fn the_first_lines_of_functions_are_a_list_too() {
    check(
        "void f(int x) {|int g(float y) {|h(uint) {|i(Foo)",
        "_Z1fi|_Z1gf|_Z1hj|_Z1i3Foo",
        "",
    );
}

#[test]
fn a_typedef_counts_even_without_its_semicolon() {
    check(
        "typedef float4 color|shade(color)",
        "|_Z5shadeDv4_f",
        "1:syntax",
    );
}

#[test]
fn what_cannot_be_known_is_said() {
    check(
        "#include \"types.h\"|f(color)|g(struct S *)",
        "|_Z1f5color|_Z1gPU3AS41S",
        "2:unknown-type",
    );
    check(
        "#define T(...) int|f(T(a))|g(int)",
        "||_Z1gi",
        "2:bad-macro-call",
    );
    check("typedef float M[4];|f(M)", "|", "2:invalid-type");
    check(
        "#if __has_include(<a>)|f(int)|#endif",
        "||",
        "1:bad-condition",
    );
    check("f(int)|#if 0|g(int)|h(int)", "_Z1fi|||", "2:bad-directive");
    check("f(int) /* a|g(int)", "_Z1fi|", "1:syntax");
}

#[test]
fn the_predefined_macros_follow_the_dialect() {
    let text =
        "#if __OPENCL_C_VERSION__ >= 200\nf(int);\n#elif defined(__SPIR64__)\ng(int);\n#endif";
    assert_eq!(read(text, Dialect::CLANG).0.concat(), "_Z1fi");
    assert_eq!(read(text, Dialect::CLANG_1_2).0.concat(), "_Z1gi");
}

#[test]
fn a_runaway_macro_costs_only_its_line() {
    let doubling = (0..30).map(|n| format!("#define M{} M{n} M{n}|", n + 1));
    let (symbols, findings) = read(
        &(String::from_iter(doubling) + "f(M30)|#define M30 int|g(M30)").replace('|', "\n"),
        Dialect::CLANG,
    );
    assert_eq!(symbols.concat(), "_Z1gi");
    assert!(findings.starts_with("31:macro-limit"), "{findings}");
}
