//! What a prototype may look like, and what each dialect makes of it beyond the vectors.

use spvlens_diagnostic::Severity;
use spvlens_mangle::{
    AddressSpace, Dialect, Opaque, Qualifiers, Scalar, Signature, SpirVersion, Switch, TextKind,
    Type, TypeRow, demangle, mangle,
};

#[track_caller]
fn symbol_of(prototype: &str, dialect: Dialect) -> String {
    let mangled = mangle(prototype, dialect);
    mangled
        .symbol
        .unwrap_or_else(|| panic!("{prototype}: {:?}", mangled.diagnostics))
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
        "#define A(x) \\\r\n  (x)\nconstant sampler_t s = (0); struct S { int a[2]; }; vload4(ulong, global const float *)",
        "typedef const float real; typedef real global *in; typedef size_t n; vload4(n offset, const in p)",
        "vload4(ulong,\n#ifdef A\nlocal\n# else\n#if B\n#endif\nglobal\n#endif\nconst float *)",
        "#define IN(T) const \\\r\n global T *\r\n#if 0\r\nf(int);\r\n#endif\r\nvload4(ulong, IN(float) p)",
        "#if cl_khr_fp64\ntypedef float real;\n#else\ntypedef half real;\n#endif\nvload4(ulong, global const real *)",
        "#ifdef OFF\nvload4(ulong, global const float *);\n#endif",
        "extern \"C\" float4 vload4(ulong, global const float *)",
        "float4 vload4(size_t, const global float *); // _Z6vload4mPU3AS1Kf",
    ] {
        assert_eq!(TextKind::of(prototype), TextKind::Prototype, "{prototype}");
        assert_eq!(
            symbol_of(prototype, Dialect::CLANG),
            "_Z6vload4mPU3AS1Kf",
            "{prototype}"
        );
    }
}

/// The symbol is clang 19's.
#[test]
fn a_typedef_stands_for_its_tag_or_else_names_the_struct() {
    let text = "typedef struct { int a; } A; typedef struct Tag { A a; } B; typedef B *C; f(A, B, C, const C *)";
    assert_eq!(
        symbol_of(text, Dialect::CLANG),
        "_Z1f1A3TagPU3AS4S0_PU3AS4KS2_"
    );
    let deep = "typedef int *a;".to_owned() + &"typedef a *b; typedef b *a;".repeat(40) + "f(a *)";
    assert_eq!(mangle(&deep, Dialect::CLANG).symbol, None);
}

#[test]
fn says_what_it_cannot_know_of_a_paste() {
    for (text, code) in [
        ("f(int\n#if A\n, int\n#endif\n)", "conditional"),
        (
            "ld.lld: error: undefined symbol: f(float vector[4])",
            "already-demangled",
        ),
    ] {
        assert_eq!(mangle(text, Dialect::CLANG).diagnostics[0].code, code);
    }
    assert_eq!(
        mangle("#ifndef H\nvoid f(int);\n#endif", Dialect::CLANG).diagnostics,
        []
    );
}

#[test]
fn offers_the_scalar_for_an_exact_width_integer() {
    let found = mangle("f(int8_t *, uint32_t)", Dialect::CLANG).diagnostics;
    let fixes: Vec<_> = found
        .into_iter()
        .map(|found| found.fix.unwrap().replacement)
        .collect();
    assert_eq!(fixes, ["char", "uint"]);
}

/// Checks both directions for a built-in that is not mangled.
#[track_caller]
fn check_plain(prototype: &str, dialect: Dialect, symbol: &str) {
    assert_eq!(symbol_of(prototype, dialect), symbol);
    assert_eq!(TextKind::of(symbol), TextKind::Symbol, "{symbol}");
    let read = demangle(symbol, None);
    assert!(read.readings[0].dialects.contains(&dialect), "{symbol}");
    assert_eq!(
        symbol_of(&read.signature.unwrap().to_string(), dialect),
        symbol
    );
}

#[test]
fn the_sixteen_pipe_built_ins_have_names_of_their_own() {
    let mut count = 0;
    for (verb, pipe) in [("read", "pipe int"), ("write", "write_only pipe int")] {
        for dialect in [Dialect::CLANG, Dialect::SPIR_2_0] {
            for group in ["", "work_group_", "sub_group_"] {
                for (action, second) in [("reserve", "uint"), ("commit", "reserve_id_t")] {
                    let name = format!("{group}{action}_{verb}_pipe");
                    check_plain(
                        &format!("{name}({pipe}, {second})"),
                        dialect,
                        &format!("__{name}"),
                    );
                    count += 1;
                }
            }
            // The call adds the packet's size and alignment, which do not count.
            for extra in ["", ", uint, uint"] {
                for (middle, suffix) in [("", 2), ("reserve_id_t, uint, ", 4)] {
                    let prototype = format!("{verb}_pipe({pipe}, {middle}int *{extra})");
                    check_plain(&prototype, dialect, &format!("__{verb}_pipe_{suffix}"));
                }
            }
        }
        for name in ["get_pipe_num_packets", "get_pipe_max_packets"] {
            let (prototype, access) = (format!("{name}({pipe})"), &verb[..1]);
            check_plain(&prototype, Dialect::SPIR_2_0, &format!("__{name}"));
            check_plain(&prototype, Dialect::CLANG, &format!("__{name}_{access}o"));
        }
    }
    assert_eq!(count, 2 * 12);
}

#[test]
fn pipe_built_ins_follow_the_dialects_version_and_switches() {
    let prototype = "commit_read_pipe(pipe int, reserve_id_t)";
    assert_eq!(
        symbol_of(prototype, Dialect::SPIR_2_0.with(Switch::IntEnums)),
        "_Z16commit_read_pipePU3AS18ocl_pipe13ocl_reserveid"
    );
    assert_eq!(mangle(prototype, Dialect::SPIR_1_2).symbol, None);
    assert_eq!(mangle(prototype, Dialect::CLANG_1_2).symbol, None);
    assert_eq!(
        symbol_of("read_pipe_2(pipe int, int *)", Dialect::SPIR_2_0),
        "__read_pipe_2"
    );
}

#[test]
fn clang_leaves_more_unmangled() {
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
        (
            &format!("get_kernel_work_group_size({plain})"),
            "__get_kernel_work_group_size_impl",
        ),
        (
            &format!("get_kernel_sub_group_count_for_ndrange(ndrange_t, {plain})"),
            "__get_kernel_sub_group_count_for_ndrange_impl",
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
        check_plain(prototype, Dialect::CLANG, symbol);
    }
    assert_eq!(
        symbol_of("printf(constant char *, ...)", Dialect::SPIR_1_2),
        "_Z6printfPU3AS2cz"
    );
}

#[test]
fn spir_keeps_the_manglers_oddities_but_not_its_confusion_of_names() {
    let spir = Dialect::SPIR_2_0;
    assert_eq!(
        symbol_of("f(pipe_t *, struct pipe_t *, pipe_t *)", spir),
        "_Z1fP8ocl_pipeP6pipe_tS_"
    );
    assert_eq!(
        symbol_of("f(pipe_t *)", Dialect::CLANG),
        "_Z1fPU3AS46pipe_t"
    );

    let read = demangle("_Z1fPrVKU3AS2i", None);
    assert_eq!(read.diagnostics[0].severity, Severity::Warning);
    assert_eq!(
        symbol_of(&read.signature.unwrap().to_string(), spir),
        "_Z1fPrVKU3AS2i"
    );
}

/// The symbols are llvm-spirv 15's, for calls with these arguments.
#[test]
fn friendly_turns_opaque_types_into_pointers() {
    for (prototype, symbol) in [
        (
            "__spirv_ImageQuerySizeLod_Rlong2(write_only image1d_array_t, int)",
            "_Z32__spirv_ImageQuerySizeLod_Rlong2PU3AS133__spirv_Image__void_0_0_1_0_0_0_1i",
        ),
        (
            "__spirv_CommitWritePipe(write_only pipe float, reserve_id_t, int, int)",
            "_Z23__spirv_CommitWritePipePU3AS115__spirv_Pipe__1P17__spirv_ReserveIdii",
        ),
        (
            "__spirv_EnqueueMarker(queue_t, uint, generic clk_event_t *, generic clk_event_t *)",
            "_Z21__spirv_EnqueueMarkerP13__spirv_QueuejPU3AS4P19__spirv_DeviceEventS4_",
        ),
        (
            "__spirv_SubgroupAvcMceGetInterReferenceIdsINTEL(intel_sub_group_avc_mce_result_t)",
            "_Z47__spirv_SubgroupAvcMceGetInterReferenceIdsINTELP25__spirv_AvcMceResultINTEL",
        ),
    ] {
        assert_eq!(symbol_of(prototype, Dialect::FRIENDLY), symbol);
    }
}

#[test]
fn the_table_has_spirs_37_primitive_types_with_their_oldest_versions() {
    let rows = TypeRow::all();
    let oldest = |text: &str| {
        rows.iter()
            .find(|row| row.text == text)
            .unwrap()
            .oldest_spir()
    };
    let old = "bool uchar char ushort short uint int ulong long half float double void ... image1d_t \
        image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t image2d_msaa_t \
        image2d_array_msaa_t image2d_msaa_depth_t image2d_array_msaa_depth_t image2d_depth_t \
        image2d_array_depth_t event_t sampler_t";
    let new = "pipe_t reserve_id_t queue_t ndrange_t clk_event_t kernel_enqueue_flags_t \
        clk_profiling_info memory_order memory_scope";
    assert_eq!(old.split(' ').chain(new.split(' ')).count(), 37);
    for (texts, version) in [(old, SpirVersion::V1_2), (new, SpirVersion::V2_0)] {
        texts
            .split(' ')
            .for_each(|text| assert_eq!(oldest(text), Some(version), "{text}"));
    }
    assert_eq!(oldest("__generic int *"), Some(SpirVersion::V2_0));
    assert_eq!(oldest("long long"), None);
}

#[test]
fn a_signature_built_from_types_is_checked_like_one_that_was_read() {
    let int = Type::Scalar(Scalar::Int);
    let local = |target| Type::pointer(Qualifiers::of(AddressSpace::Local), target);
    let built = Signature::new("f", [local(int.clone()), Type::Opaque(Opaque::Queue)]);
    assert_eq!(built, "f(local int *, queue_t)".parse().unwrap());
    assert_eq!(
        built.symbol(Dialect::SPIR_1_2).unwrap_err().parameter,
        Some(1)
    );

    let deep = (0..40).fold(int, |target, _| local(target));
    for (name, ty, code) in [
        ("a b", Type::Opaque(Opaque::Event), "invalid-name"),
        ("f", Type::Scalar(Scalar::Void), "invalid-type"),
        ("f", Type::Vector(Scalar::Float, 5), "invalid-type"),
        ("f", Type::Atomic(Scalar::Char), "invalid-type"),
        ("f", Type::User("".into()), "invalid-type"),
        ("f", deep, "nesting-limit"),
    ] {
        assert_eq!(
            Signature::new(name, [ty])
                .symbol(Dialect::SPIR_2_0)
                .unwrap_err()
                .code,
            code
        );
    }
}

#[test]
fn a_dialects_name_takes_only_its_own_switches() {
    let both = Dialect::SPIR_1_2
        .with(Switch::IntEnums)
        .with(Switch::Bits32);
    assert_eq!(Dialect::from_name("spir-1.2-int-enums-32bit"), Some(both));
    assert_eq!(symbol_of("f(size_t, memory_scope)", both), "_Z1fji");
    for name in ["clang-int-enums", "clang-32bit-32bit", "clang-", "spir", ""] {
        assert_eq!(Dialect::from_name(name), None, "{name}");
    }
}
