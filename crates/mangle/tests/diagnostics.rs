//! What users read when their input is wrong, doubtful or too large.
#![cfg(not(target_arch = "wasm32"))]

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_mangle::Dialect;
use spvlens_mangle::limits::{MAX_NESTING, MAX_PARAMETERS, MAX_PROTOTYPE_BYTES, MAX_SYMBOL_BYTES};

/// The answer, if there is one, and the findings.
type Translation = (Option<String>, Vec<Diagnostic>);
type Translate = fn(&str, Option<Dialect>) -> Translation;

fn mangle(text: &str, dialect: Option<Dialect>) -> Translation {
    let mangled = spvlens_mangle::mangle(text, dialect.unwrap_or_default());
    (mangled.symbol, mangled.diagnostics)
}

fn demangle(text: &str, dialect: Option<Dialect>) -> Translation {
    let read = spvlens_mangle::demangle(text, dialect);
    (
        read.signature.map(|signature| signature.to_string()),
        read.diagnostics,
    )
}

/// Each input with its diagnostics underlined, its fixes applied, and its answer. An input may
/// begin with the name of a dialect and a colon.
fn report(translate: Translate, inputs: &[&str]) -> String {
    let mut lines = Vec::new();
    for input in inputs {
        let (dialect, input) = match input.split_once(": ") {
            Some((name, input)) => (Some(Dialect::from_name(name).unwrap()), input),
            None => (None, *input),
        };
        let (answer, diagnostics) = translate(input, dialect);
        assert!(!diagnostics.is_empty(), "{input}");
        lines.extend(dialect.map(|dialect| format!("in {dialect}:")));
        lines.push(input.to_owned());
        for Diagnostic {
            severity,
            code,
            message,
            location,
            fix,
            ..
        } in diagnostics
        {
            let Location::Text(span) = location else {
                panic!("{input}: no span")
            };
            let indent = " ".repeat(input[..span.start].chars().count());
            let carets = "^".repeat(input[span.range()].chars().count().max(1));
            lines.push(format!("{indent}{carets} {severity:?} {code}: {message}"));
            if let Some(fix) = fix {
                let mut fixed = input.to_owned();
                fixed.replace_range(fix.span.range(), &fix.replacement);
                lines.push(format!("{}: {fixed}", fix.label));
            }
        }
        lines.extend(answer.map(|answer| format!("= {answer}")));
        lines.push(String::new());
    }
    lines.join("\n")
}

#[test]
fn prototypes() {
    let inputs = [
        "vload4",
        "(int)",
        "f(flaot4 x, Particle p, image2d i)",
        "f(globl float *p)",
        "f(GLOBAL_AS Particle *p)",
        "f(int a float b)",
        "f(int float4)",
        "f(int,)",
        "f(int x;",
        "f(int); g(int);",
        "f(int /* x)",
        "f(int é)",
        "__attribute__((pure) f(int)",
        "f(__attribute__((address_space(1))) int *p)",
        "f(..., int)",
        "f(void, int)",
        "f(long double)",
        "f(signed unsigned)",
        "f(struct *p)",
        "f(_Atomic(int) *p)",
        "f(global int x)",
        "f(global local int *p)",
        "f(restrict int *p)",
        "f(read_only int x)",
        "f(read_only write_only image2d_t)",
        "f(read_write pipe int)",
        "f(image2d_t *p)",
        "f(int a[2][N])",
        "f(void a[])",
        "f(void (*callback)(int))",
        "f(int, void (^)(int))",
        "read_pipe(pipe int)",
        "printf(constant char *, ...)",
        "__kernel void scale(global float *data)",
        "static void f(int)",
        "f(int) g(int)",
        "f(bool4)",
        "f(int pipe)",
        "f(float16_t)",
        "typedef float v4 __attribute__((ext_vector_type(4))); f(v4)",
        "friendly: __spirv_ocl_vloadn_Rint4(size_t, global int *, int)",
        "clang-cl1.2: f(generic int *, memory_scope, read_write image2d_t, pipe int)",
        "spir-1.2: f(int, volatile global atomic_int *, void (^)(void))",
        "spir-1.2: f(generic int *, memory_order, clk_profiling_info)",
        "spir-2.0: f(long long, int (*)[2], intel_sub_group_avc_mce_result_t)",
        "spir-2.0: f(restrict int *, image2d_t *)",
        "friendly: __spirv_ConvertFToS_sat_Rint(float)",
        "friendly: __spirv_ConvertFToS_Rint_rtx(float)",
        "friendly: __spirv_ocl_vloadn__Rfloat4(long, global float *, int)",
    ];
    insta::assert_snapshot!(report(mangle, &inputs));
}

#[test]
fn symbols() {
    let inputs = [
        "vload4",
        "Z3absi",
        "__read_pipe_2",
        "_Z",
        "_Z18get_sub_group_size",
        "_Z18get_sub",
        "_Z6vload4mPU3A",
        "_Z6vload4mPU3AS1K",
        "_Z3dotDv4",
        "_Z3dotDv4_fS",
        "_Z3dotDv4_fS0_",
        "_Z1fS_",
        "_Z1fPKiS_",
        "_Z1fDv5_fq",
        "_Z1fU7_Atomiccq",
        "_Z1fiv",
        "_Z1fzi",
        "_Z1fiq",
        "_Z1fi é",
        "_Z2aéi",
        "_Z0i",
        "_Z01fi",
        "_Z3intq",
        "_Z99999999999999999999f",
        "_ZN3foo3bar",
        "_Z1fRiS0_",
        "_Z1fIiEvT0_",
        "_Z4sqrtDF16_q",
        "_Z1fPU3AS0f",
        "_ZL1fDv4_f",
        "_Z1fP3FooS0_Dv4_f",
        "_Z1fPKU3AS1f14ocl_image2d_ro",
        "_Z1f11ocl_samplerDv4_fS_",
        "_Z3dotDv4_f...",
        "_Z21async_work_gr[...]",
        "_Z6vload4mPKU3AS1",
        "_Z1fU13block_pointerFvi",
        "__spirv_BuiltInWorkDim",
        "clang: _Z6vload4mPKU3AS1f",
        "clang: _Z1fPKU3AS1fS0_",
        "clang: _Z1f11ocl_image2d",
        "clang: _Z1fU13block_pointerFvvE",
        "clang: _Z1fPiS_",
        "clang: _Z1fP3FooS0_",
        "clang: __get_pipe_num_packets",
        "spir-2.0: _Z6vload4mPU3AS1Kf",
        "spir-1.2: _Z1fiU7_Atomici",
        "_Z3dotDv4_fDv4_f",
        "_Z1f8ocl_pipe",
    ];
    insta::assert_snapshot!(report(demangle, &inputs));
}

/// Checks that the input of size `limit` is read, and that larger ones get the error `code`.
fn check_limit(translate: Translate, limit: usize, code: &str, input: impl Fn(usize) -> String) {
    assert_eq!(translate(&input(limit), None).1, []);
    for size in [limit + 1, limit + 10_000] {
        let (answer, diagnostics) = translate(&input(size), None);
        assert_eq!((answer, diagnostics[0].code), (None, code));
    }
}

#[test]
fn nesting_is_limited() {
    let check = |translate, input: fn(usize) -> String| {
        check_limit(translate, MAX_NESTING, "nesting-limit", input);
    };
    check(mangle, |n| format!("f(int {})", "*".repeat(n)));
    check(mangle, |n| {
        format!("f(int {}{})", "(*".repeat(n), ")".repeat(n))
    });
    check(mangle, |n| format!("f(int a{})", "[2]".repeat(n)));
    check(demangle, |n| format!("_Z1f{}i", "P".repeat(n)));
    check(demangle, |n| format!("_Z1fP{}i", "A2_".repeat(n - 1)));
    check(demangle, |n| format!("_Z1fPi{}PKS0_", "P".repeat(n - 2)));

    check(
        |text, _| mangle(text, Some(Dialect::SPIR_2_0)),
        |n| format!("f({}{})", "void (^)(".repeat(n), ")".repeat(n)),
    );
    let blocks = |n| format!("_Z1f{}i{}", "U13block_pointerFv".repeat(n), "E".repeat(n));
    assert_eq!(demangle(&blocks(MAX_NESTING), None).1, []);
    assert_eq!(
        demangle(&blocks(MAX_NESTING + 1), None).1[0].code,
        "nesting-limit"
    );
}

#[test]
fn parameters_are_limited() {
    let code = "parameter-limit";
    check_limit(mangle, MAX_PARAMETERS, code, |n| {
        format!("f({})", vec!["int"; n].join(","))
    });
    check_limit(demangle, MAX_PARAMETERS, code, |n| {
        format!("_Z1f{}", "i".repeat(n))
    });
}

#[test]
fn size_is_limited() {
    check_limit(mangle, MAX_PROTOTYPE_BYTES, "size-limit", |n| {
        format!("f(){}", " ".repeat(n - 3))
    });
    let name = format!("1000{}", "x".repeat(1000));
    let copies = (MAX_SYMBOL_BYTES - "_Z1f".len()) / name.len();
    check_limit(demangle, copies, "size-limit", |n| {
        format!("_Z1f{name}{}", "S_".repeat(n - 1))
    });
}

#[test]
fn back_references_that_double_at_each_step_are_refused() {
    // In friendly IR a block takes two slots. Each of these takes the one before it twice.
    let block = |step: u32| {
        let last = char::from_digit(2 * step, 36).unwrap().to_ascii_uppercase();
        format!("U13block_pointerFvS{last}_S{last}_E")
    };
    let symbol = format!(
        "_Z9__spirv_XU13block_pointerFviE{}",
        String::from_iter((0..17).map(block))
    );
    let (answer, diagnostics) = demangle(&symbol, None);
    assert_eq!((answer, diagnostics[0].code), (None, "size-limit"));
}
