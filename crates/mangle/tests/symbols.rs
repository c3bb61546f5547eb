//! Symbols as tools print them: alone, in parts, and in running text.

use spvlens_mangle::limits::MAX_FILTER_DIAGNOSTICS;
use spvlens_mangle::{
    Anatomy, Dialect, Filter, FriendlyName, PartKind, Signature, TextKind, demangle, symbols,
};

#[track_caller]
fn signature_of(symbol: &str) -> String {
    demangle(symbol, None).signature.unwrap().to_string()
}

/// The filtered text, and the codes of the diagnostics.
fn filtered(text: &[u8], dialect: Option<Dialect>) -> (Vec<u8>, Vec<&'static str>) {
    let mut out = Vec::new();
    let found = Filter::new(dialect).apply(text, &mut out).unwrap();
    (out, found.iter().map(|found| found.code).collect())
}

#[test]
fn reads_symbols_as_tools_print_them() {
    for symbol in [
        "\u{feff} _Z3absi\r\n",
        "`_Z3absi'",
        "‘_Z3absi’",
        "@_Z3absi.12",
        "%_Z3absi",
        "__Z3absi",
    ] {
        assert_eq!(TextKind::of(symbol), TextKind::Symbol, "{symbol}");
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
        (
            "_Z1f16ocl_image2darrayPU3AS18ocl_pipeS0_",
            "f(image2d_array_t, pipe T, pipe T)",
        ),
        (
            "_Z1fU13block_pointerFvPU3AS3vzE",
            "f(void (^)(__local void *, ...))",
        ),
        ("_Z11__spirv_AllDv4_b", "__spirv_All(bool4)"),
        (
            "__write_pipe_2",
            "write_pipe(__write_only pipe T, const __generic T *)",
        ),
    ] {
        assert_eq!(signature_of(symbol), signature);
    }
}

#[test]
fn works_out_who_spells_a_symbol() {
    for (symbol, expected) in [
        ("_Z3absi", &["clang clang-cl1.2 spir-2.0 spir-1.2"][..]),
        ("_Z4modffPU3AS4f", &["clang spir-2.0"]),
        ("_Z1fPiS0_", &["clang clang-cl1.2"]),
        ("_Z1fPiS_", &["spir-2.0 spir-1.2"]),
        ("_Z1f8ocl_pipe", &["clang"]),
        ("_Z1fU7_AtomiciU7_Atomici", &["spir-2.0"]),
        ("_Z1fPiPfS0_", &["clang clang-cl1.2", "spir-2.0 spir-1.2"]),
        ("_Z9__spirv_XP3FooS0_", &["friendly"]),
        ("_Z1fP3FooS0_", &[]),
    ] {
        let readings = demangle(symbol, None).readings.into_iter();
        let names = |dialects: Vec<Dialect>| {
            Vec::from_iter(dialects.iter().map(Dialect::to_string)).join(" ")
        };
        assert_eq!(
            Vec::from_iter(readings.map(|reading| names(reading.dialects))),
            expected,
            "{symbol}"
        );
    }
}

/// clang 19 gives the first for x86-64. SYCL's codes are from its public issue tracker.
#[test]
fn reads_the_address_spaces_of_other_targets_with_a_warning() {
    for (symbol, signature) in [
        (
            "_Z1fPU8CLglobaliPU9CLgenericiPU9CLprivateiS4_",
            "f(__global int *, __generic int *, __private int *, __private int *)",
        ),
        ("_Z1fPU3AS0fPf", "f(__private float *, __generic float *)"),
    ] {
        let read = demangle(symbol, None);
        assert_eq!(
            (read.dialect, read.diagnostics[0].code),
            (None, "no-dialect")
        );
        assert_eq!(read.signature.unwrap().to_string(), signature);
    }
}

fn parts(anatomy: &Anatomy) -> Vec<String> {
    let parts = anatomy.parts.iter();
    parts
        .map(|part| format!("{} {}", anatomy.code(part.span), part.meaning))
        .collect()
}

fn slots(anatomy: &Anatomy) -> Vec<String> {
    let slots = anatomy.slots.iter();
    slots
        .map(|slot| {
            format!(
                "{} {} {}",
                slot.reference,
                anatomy.code(slot.span),
                slot.meaning
            )
        })
        .collect()
}

#[test]
fn cuts_a_symbol_into_parts_and_slots() {
    let read = demangle(" _Z5fractDv4_fPU3AS4S_z", None);
    assert_eq!(
        parts(&read.anatomy),
        [
            "_Z mangled",
            "5 length",
            "fract name",
            "Dv4_f `float4`",
            "P pointer",
            "U3AS4 `__generic`",
            "S_ `float4`",
            "z `...`"
        ]
    );
    assert_eq!(
        slots(&read.anatomy),
        [
            "S_ Dv4_f float4",
            "S0_ U3AS4S_ __generic float4",
            "S1_ PU3AS4S_ __generic float4 *"
        ]
    );
    assert_eq!(
        (
            read.name().unwrap().range(),
            read.parameter(1).unwrap().range()
        ),
        (4..9, 14..22)
    );
}

#[test]
fn each_dialect_fills_its_own_slots() {
    let of = |symbol, dialect| slots(&Anatomy::of(symbol, dialect));
    assert_eq!(
        of("_Z1fPi", Dialect::CLANG),
        ["S_ i __private int", "S0_ Pi __private int *"]
    );
    assert_eq!(of("_Z1fPi", Dialect::SPIR_2_0), ["S_ Pi __private int *"]);
    let block = "_Z1fU13block_pointerFviE";
    assert_eq!(of(block, Dialect::SPIR_2_0), [""; 0]);
    assert_eq!(
        of(block, Dialect::FRIENDLY),
        [
            "S_ FviE void (int)",
            "S0_ U13block_pointerFviE void (^)(int)"
        ]
    );
}

#[test]
fn a_damaged_symbol_has_no_signature_but_keeps_the_parts_before_the_damage() {
    let read = demangle("_Z6vload4mPKU3A", None);
    assert_eq!(read.signature, None);
    assert_eq!(
        parts(&read.anatomy)[3..],
        ["m `ulong`", "PKU3A cannot be read"]
    );
    assert_eq!(read.anatomy.parts[4].kind, PartKind::Unread);
}

#[test]
fn decodes_friendly_names_and_types() {
    let symbol =
        "_Z36__spirv_ImageSampleExplicitLod_Rint4PU3AS140__spirv_SampledImage__void_1_0_1_0_0_0_2";
    let parts = parts(&demangle(symbol, None).anatomy);
    assert_eq!(
        parts[2..5],
        [
            "__spirv_ SPIR-V",
            "ImageSampleExplicitLod instruction",
            "_Rint4 returns `int4`"
        ]
    );
    assert!(parts[7].ends_with(" for `__read_write image2d_array_t` with a sampler"));

    for (name, stem, postfixes) in [
        (
            "__spirv_ocl_vload_halfn_Rfloat4",
            "vload_halfn",
            &["_Rfloat4"][..],
        ),
        ("__spirv_ocl_vstore_half_r", "vstore_half_r", &[]),
        ("__spirv_BuiltInWorkDim", "WorkDim", &[]),
        ("__spirv_BuildNDRange_2D", "BuildNDRange", &["_2D"]),
        (
            "__spirv_GenericCastToPtrExplicit_ToLocal",
            "GenericCastToPtrExplicit",
            &["_ToLocal"],
        ),
    ] {
        let read = FriendlyName::read(name, 0).unwrap();
        assert_eq!((read.stem, read.diagnostics), (stem, vec![]));
        assert_eq!(
            Vec::from_iter(read.postfixes.iter().map(|postfix| postfix.text)),
            postfixes
        );
    }
}

#[test]
fn says_where_and_why_dialects_differ() {
    let signature: Signature = "f(size_t, int *, const local float4 *, image2d_t, float4)"
        .parse()
        .unwrap();
    let [clang, spir] = [Dialect::CLANG, Dialect::SPIR_2_0]
        .map(|dialect| Anatomy::of(&signature.symbol(dialect).unwrap(), dialect));
    let marks = spir.differences(&clang);
    assert_eq!(
        Vec::from_iter(marks.iter().map(|&mark| spir.code(mark))),
        ["Pi", "KU3AS3", "11ocl_image2d", "S0_"]
    );
    assert_eq!(
        signature.contrast(Dialect::SPIR_2_0, Dialect::CLANG),
        [
            "a pointer that names no address space is private",
            "`const` comes before the address space",
            "an image's access is not recorded",
            "back-references are numbered differently",
        ]
    );
    assert_eq!(clang.differences(&clang), []);
}

#[test]
fn filter_leaves_all_but_whole_symbols() {
    let kept = b"printf x_Z3absi _Z3absi_x _ZN3foo3bar _Zone \xff\xc3\r\n";
    assert_eq!(filtered(kept, None), (kept.to_vec(), vec![]));
}

#[test]
fn filter_reads_as_cpp_only_what_no_dialect_of_opencl_c_has() {
    let (out, found) = filtered(b"_Z3fooRi _Z1fP3FooS0_ _ZL1fPi _Z1fPiPfS0_", None);
    assert_eq!(
        String::from_utf8(out).unwrap(),
        "foo(int &) f(Foo *, Foo *) f(int *) f(__private int *, __private float *, __private int *)"
    );
    assert_eq!(found, ["cpp-symbol"]);
}

#[test]
fn filter_replaces_symbols_of_any_dialect_wherever_they_stand() {
    let (out, found) = filtered(
        b"call @_Z3absi(i32 %0)\r\n\xff_Z3dotDv4_fS_\xfe `_Z6vload4mPKU3AS1f' \x1b[01;31m\x1b[K_Z1fPiS_\x1b[m",
        None,
    );
    assert_eq!(
        out,
        b"call @abs(int)(i32 %0)\r\n\xffdot(float4, float4)\xfe `vload4(ulong, const __global float *)' \
          \x1b[01;31m\x1b[Kf(__private int *, __private int *)\x1b[m"
    );
    assert_eq!(found, [""; 0]);
}

#[test]
fn filter_explains_a_damaged_symbol_and_leaves_it() {
    let text =
        "_Z6vload4mPU3AS _Z18get_sub_group_size _Z3dotDv4_f[...] _Z3dotDv4_f… _Z3dotDv4_fS0_";
    let truncated = "truncated-symbol";
    let codes = vec![
        truncated,
        "missing-parameters",
        truncated,
        truncated,
        "bad-back-reference",
    ];
    assert_eq!(filtered(text.as_bytes(), None), (text.into(), codes));
    assert_eq!(
        filtered(text.repeat(100).as_bytes(), None).1.len(),
        MAX_FILTER_DIAGNOSTICS
    );
}

#[test]
fn filter_notes_a_second_reading_unless_it_is_told_the_dialect() {
    let symbol = b"_Z1f11ocl_samplerDv4_fS_";
    assert_eq!(
        filtered(symbol, None),
        (
            b"f(sampler_t, float4, sampler_t)".into(),
            vec!["ambiguous-symbol"]
        )
    );
    assert_eq!(
        filtered(symbol, Some(Dialect::SPIR_1_2)),
        (b"f(sampler_t, float4, float4)".into(), vec![])
    );
    assert_eq!(
        filtered(b"_Z1fPiS_", Some(Dialect::CLANG)),
        (b"_Z1fPiS_".into(), vec!["other-dialect"])
    );
}

#[test]
fn a_symbol_that_cpp_reads_otherwise_says_so() {
    let read = demangle("_Z2g4P1AP1BS2_", None);
    assert_eq!(
        read.diagnostics[0].message,
        "if this is a C++ symbol, it is `g4(A *, B *, B *)`"
    );
    assert_eq!(
        filtered(b"_Z2g4P1AP1BS2_", Some(Dialect::CLANG)).0,
        b"g4(__private A *, __private B *, B)"
    );
}

#[test]
fn a_symbol_ends_where_a_tool_goes_on() {
    for tail in ["@plt", "@@LLVM_15", ";", ")", " not found"] {
        let read = demangle(&format!("_Z3absi{tail}"), None);
        assert_eq!(read.signature.unwrap().to_string(), "abs(int)", "{tail}");
    }
    assert_eq!(demangle("_Z3maxi i", None).signature, None);
    assert_eq!(filtered(b"U __Z3absi", None).0, b"U abs(int)");
}

#[test]
fn finds_the_symbols_of_a_log() {
    let log = "ld: undefined: `__Z3absDv2_i', __read_pipe_2\n@__spirv_BuiltInWorkDim _ZN1a1bEv __global _Z4er...";
    assert_eq!(TextKind::of(log), TextKind::Log);
    assert_eq!(
        Vec::from_iter(symbols(log).map(|span| &log[span.range()])),
        [
            "_Z3absDv2_i",
            "__read_pipe_2",
            "__spirv_BuiltInWorkDim",
            "_ZN1a1bEv",
            "_Z4er..."
        ]
    );
    let read = demangle(log, None);
    assert_eq!(read.signature.unwrap().to_string(), "abs(int2)");
    assert_eq!(read.diagnostics[0].code, "more-symbols");
    assert_eq!(
        TextKind::of("declare float @_Z3dotff(float, float)"),
        TextKind::Log
    );
}
