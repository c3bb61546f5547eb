//! What users read when their input is wrong, doubtful or too large.
#![cfg(not(target_arch = "wasm32"))]

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_mangle::limits::{MAX_NESTING, MAX_PARAMETERS, MAX_PROTOTYPE_BYTES, MAX_SYMBOL_BYTES};
use spvlens_mangle::{Dialect, Translation, demangle, mangle};

type Translate = fn(&str, Dialect) -> Translation;

/// Each input with its diagnostics underlined, its fixes applied, and its answer.
fn report(translate: Translate, inputs: &[&str]) -> String {
    let mut lines = Vec::new();
    for input in inputs {
        let translation = translate(input, Dialect::Clang);
        assert!(!translation.diagnostics.is_empty(), "{input}");
        lines.push((*input).to_owned());
        for Diagnostic {
            severity,
            code,
            message,
            location,
            fix,
            ..
        } in translation.diagnostics
        {
            let Location::Text(span) = location else {
                panic!("{input}: no span")
            };
            let indent = " ".repeat(input[..span.start].chars().count());
            let carets = "^".repeat(input[span.range()].chars().count().max(1));
            lines.push(format!("{indent}{carets} {severity:?} {code}: {message}"));
            if let Some(fix) = fix {
                let mut fixed = (*input).to_owned();
                fixed.replace_range(fix.span.range(), &fix.replacement);
                lines.push(format!("{}: {fixed}", fix.label));
            }
        }
        lines.extend(
            translation
                .function
                .map(|f| format!("= {} {}", f.symbol, f.signature)),
        );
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
        "_Z1fPiS_",
        "_Z1fDv5_f",
        "_Z1fU7_Atomicc",
        "_Z1fiv",
        "_Z1fzi",
        "_Z1fiq",
        "_Z1fi é",
        "_Z2aéi",
        "_Z0i",
        "_Z01fi",
        "_Z3inti",
        "_Z99999999999999999999f",
        "_ZN3foo3barEv",
        "_Z1fRi",
        "_Z1fPU3AS0f",
        "_Z6vload4mPKU3AS1f",
        "_Z1fPKU3AS1fS0_",
        "_Z1f11ocl_image2d",
        "_Z1fU13block_pointerFvvE",
        "_Z3dotDv4_fDv4_f",
        "_Z1f8ocl_pipe",
    ];
    insta::assert_snapshot!(report(demangle, &inputs));
}

/// Checks that the input of size `limit` is read, and that larger ones get the error `code`.
fn check_limit(translate: Translate, limit: usize, code: &str, input: impl Fn(usize) -> String) {
    assert_eq!(translate(&input(limit), Dialect::Clang).diagnostics, []);
    for size in [limit + 1, limit + 10_000] {
        let translation = translate(&input(size), Dialect::Clang);
        assert_eq!(translation.function, None);
        assert_eq!(translation.diagnostics[0].code, code);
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

    let blocks = format!("f({}", "void (^)(".repeat(10_000));
    assert_eq!(
        mangle(&blocks, Dialect::Clang).diagnostics[0].code,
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
