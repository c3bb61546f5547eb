//! Prototypes against the symbols that clang 19 gives them (spir64, OpenCL C 2.0).

use spvlens_diagnostic::Severity;
use spvlens_mangle::{Dialect, PartKind, demangle, filter, is_symbol, mangle};

fn symbol_of(prototype: &str) -> String {
    let translation = mangle(prototype, Dialect::Clang);
    match translation.function {
        Some(function) => function.symbol,
        None => panic!("{prototype}: {:?}", translation.diagnostics),
    }
}

fn signature_of(symbol: &str) -> String {
    let translation = demangle(symbol, Dialect::Clang);
    let clean = translation
        .diagnostics
        .iter()
        .all(|d| d.severity == Severity::Note);
    assert!(clean, "{symbol}: {:?}", translation.diagnostics);
    translation.function.unwrap().signature.to_string()
}

fn filtered(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    filter(text, Dialect::Clang, &mut out);
    out
}

fn check_table(table: &str) {
    let rows: Vec<_> = table
        .lines()
        .skip(1)
        .map(|row| row.split_once('\t').unwrap())
        .collect();
    assert!(!rows.is_empty());
    for (prototype, symbol) in rows {
        assert_eq!(symbol_of(prototype), symbol, "{prototype}");
        let signature = signature_of(symbol);
        assert_eq!(symbol_of(&signature), symbol, "{signature}");
        assert_eq!(filtered(symbol.as_bytes()), signature.as_bytes());
        assert!(is_symbol(symbol) && !is_symbol(prototype), "{prototype}");
    }
}

#[test]
fn built_in_overloads_go_both_ways() {
    check_table(include_str!("data/clang-builtins.tsv"));
}

#[test]
fn generated_signatures_go_both_ways() {
    check_table(include_str!("data/clang-random.tsv"));
}

#[test]
fn corners_of_the_grammar_go_both_ways() {
    check_table(include_str!("data/clang-corners.tsv"));
}

#[test]
fn reads_prototypes_as_people_paste_them() {
    for prototype in [
        "float4 __ovld __purefn vload4(size_t offset, const __global float *p);",
        "\u{feff}float4\u{a0}vload4(\r\n\tsize_t offset, // in vectors\r\n\tfloat const global* p\r\n) ;\r\n",
        "/** Loads (four). */ static inline float4 vload4(unsigned long int, global const float p[N + 1])",
        "__attribute__((overloadable, aligned(16))) vload4(ulong, global const float *restrict __attribute__((unused)) p) __attribute__((pure));",
        "#pragma once\n[[clang::overloadable]] struct R *vload4(ulong n, global const float *p) { return \"/*\"; }",
        "REQD_SIZE(64, 1, 1) __kernel void vload4(ulong n, \\\n global const float *p)",
        "extern \"C\" float4 vload4(ulong, global const float *)",
    ] {
        assert_eq!(symbol_of(prototype), "_Z6vload4mPU3AS1Kf", "{prototype}");
    }
}

#[test]
fn reads_symbols_as_tools_print_them() {
    for symbol in [
        "\u{feff} _Z3absi\r\n",
        "`_Z3absi'",
        "‘_Z3absi’",
        "@_Z3absi.12",
        "__Z3absi",
    ] {
        assert!(is_symbol(symbol), "{symbol}");
        assert_eq!(signature_of(symbol), "abs(int)");
    }
}

#[test]
fn prints_opencl_c() {
    for (symbol, signature) in [
        ("_Z18get_sub_group_sizev", "get_sub_group_size(void)"),
        (
            "_Z6vload4mPU3AS1Kf",
            "vload4(ulong, const __global float *)",
        ),
        ("_Z1fPfPU3AS4f", "f(__private float *, __generic float *)"),
        ("_Z1fPiS0_z", "f(__private int *, __private int *, ...)"),
        ("_Z1fPU3AS3rPU3AS1i", "f(__global int *restrict __local *)"),
        ("_Z1fPA3_A4_Ki", "f(const __private int (*)[3][4])"),
        (
            "_Z1f14ocl_image2d_wo3Foo6float4",
            "f(__write_only image2d_t, Foo, struct float4)",
        ),
        ("_Z1f8ocl_pipe8ocl_pipeS_", "f(pipe T, pipe T2, pipe T)"),
    ] {
        assert_eq!(signature_of(symbol), signature);
    }
}

#[test]
fn leaves_unmangled_what_clang_does() {
    let queue = "queue_t, kernel_enqueue_flags_t, ndrange_t";
    let events = "uint, const clk_event_t *, clk_event_t *";
    let (plain, sized) = (
        "void (^block)(void)",
        "void (^)(local void *, ...), uint size0, ...",
    );
    for (prototype, symbol) in [
        ("int printf(constant char *format, ...)", "printf"),
        ("to_global(void *)", "__to_global"),
        ("__to_local(void *)", "__to_local"),
        ("read_pipe(pipe int, int *)", "__read_pipe_2"),
        (
            "read_pipe(pipe int, reserve_id_t, uint, int *)",
            "__read_pipe_4",
        ),
        (
            "work_group_reserve_write_pipe(write_only pipe int, uint)",
            "__work_group_reserve_write_pipe",
        ),
        (
            "get_pipe_num_packets(pipe int)",
            "__get_pipe_num_packets_ro",
        ),
        (
            "get_pipe_max_packets(write_only pipe int)",
            "__get_pipe_max_packets_wo",
        ),
        (
            "get_kernel_work_group_size(void (^)(void))",
            "__get_kernel_work_group_size_impl",
        ),
        (
            &format!("enqueue_kernel({queue}, {plain})"),
            "__enqueue_kernel_basic",
        ),
        (
            &format!("enqueue_kernel({queue}, {sized})"),
            "__enqueue_kernel_varargs",
        ),
        (
            &format!("enqueue_kernel({queue}, {events}, {plain})"),
            "__enqueue_kernel_basic_events",
        ),
        (
            &format!("enqueue_kernel({queue}, {events}, {sized})"),
            "__enqueue_kernel_events_varargs",
        ),
    ] {
        assert_eq!(symbol_of(prototype), symbol);
        assert!(is_symbol(symbol), "{symbol}");
    }
}

#[test]
fn cuts_a_symbol_into_parts() {
    let function = demangle(" _Z5fractDv4_fPU3AS4S_z", Dialect::Clang)
        .function
        .unwrap();
    let parts: Vec<_> = (function.parts.iter())
        .map(|part| {
            (
                part.kind,
                &function.symbol[part.span.range()],
                part.meaning.as_str(),
            )
        })
        .collect();
    assert_eq!(
        parts,
        [
            (PartKind::Prefix, "_Z", ""),
            (PartKind::Name, "5fract", "fract"),
            (PartKind::Parameter, "Dv4_f", "float4"),
            (PartKind::Parameter, "PU3AS4S_", "__generic float4 *"),
            (PartKind::Parameter, "z", "..."),
        ]
    );
}

#[test]
fn filter_changes_only_whole_opencl_symbols() {
    let kept = b"_ZN3foo3barEv _Z3fooRi _Z1fPcS_ _Z6vload4mPU3AS x_Z3absi _Z3absi_x \xff\xc3\r\n";
    assert_eq!(filtered(kept), kept);
    assert_eq!(
        filtered(b"call @_Z3absi(i32 %0)\r\n\xff_Z3dotDv4_fS_\xfe `_Z6vload4mPKU3AS1f'"),
        b"call @abs(int)(i32 %0)\r\n\xffdot(float4, float4)\xfe `vload4(ulong, const __global float *)'"
    );
}

#[test]
fn takes_the_first_symbol_of_a_log_but_not_a_remark_on_a_prototype() {
    let log = "ld: undefined symbol: `_Z3absDv2_i'\n  and _Z4erfcDh";
    assert!(is_symbol(log) && !is_symbol("half erfc(half); // _Z4erfcDh"));
    let read = demangle(log, Dialect::Clang);
    assert_eq!(read.function.unwrap().signature.to_string(), "abs(int2)");
    assert_eq!(read.diagnostics[0].code, "more-symbols");
}

#[test]
fn offers_the_scalar_for_an_exact_width_integer() {
    let found = mangle("f(int8_t *, uint32_t)", Dialect::Clang).diagnostics;
    let fixes: Vec<_> = found
        .into_iter()
        .map(|found| found.fix.unwrap().replacement)
        .collect();
    assert_eq!(fixes, ["char", "uint"]);
}
