//! The command as a script uses it: output, diagnostics and exit status.

mod run;

use std::io::Write;

use run::{FIXTURES, command, run};
use serde_json::{Value, json};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

/// As Windows PowerShell saves text.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn dis_prints_what_spirv_dis_prints() {
    let plain = run(&["dis", "disassembly/operands.spv"], "");
    assert_eq!(
        (plain.status, plain.out.into_bytes(), plain.err),
        (0, fixture("disassembly/default.txt"), String::new())
    );
    let switches = [
        "dis",
        "-",
        "--raw-id",
        "--no-header",
        "--no-indent",
        "--offsets",
    ];
    let piped = run(&switches, fixture("disassembly/operands.spv"));
    assert_eq!(
        piped.out.into_bytes(),
        fixture("disassembly/all-switches.txt")
    );
}

#[test]
fn dis_writes_a_file_and_leaves_it_alone_when_the_input_is_no_module() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    let out = path.to_str().unwrap();
    assert_eq!(
        run(&["dis", "disassembly/operands.spv", "-o", out], "").out,
        ""
    );
    assert_eq!(
        run(&["dis", "damaged/glsl-source.frag", "-o", out], "").status,
        1
    );
    assert_eq!(
        std::fs::read(&path).unwrap(),
        fixture("disassembly/default.txt")
    );
}

#[test]
fn the_status_tells_warnings_from_errors_from_wrong_calls() {
    let status = |arguments: &[&str]| run(arguments, "").status;
    assert_eq!(status(&["dis", "damaged/trailing-zeros.spv"]), 0);
    assert_eq!(status(&["dis", "damaged/dxil-container.bin"]), 1);
    assert_eq!(status(&["query", "NoSuchThingAtAll"]), 1);
    assert_eq!(status(&["intrinsics", "reference.spv"]), 1);
    assert_eq!(status(&["fold", "1", "--jsn"]), 2);
    assert_eq!(status(&["dis", "missing.spv"]), 2);
    assert_eq!(status(&["dis", "damaged"]), 2);
    assert_eq!(
        status(&["dis", "reference.spv", "-o", "missing/out.txt"]),
        2
    );
    assert_eq!(status(&["mangle", "--dialect", "gcc", "f()"]), 2);
}

#[test]
fn a_truncated_module_is_listed_up_to_the_cut() {
    let cut = run(
        &["dis", "--no-header", "damaged/truncated-instruction.spv"],
        "",
    );
    assert_eq!((cut.status, cut.out.lines().count()), (1, 79));
    insta::assert_snapshot!(cut.err);
}

#[test]
fn a_module_past_the_limit_is_refused() {
    let sparse = tempfile::NamedTempFile::with_suffix(".spv").unwrap();
    sparse
        .as_file()
        .set_len(spvlens_engine::MAX_FILE_BYTES + 1)
        .unwrap();
    let refused = run(&["dis", sparse.path().to_str().unwrap()], "");
    assert!(
        refused.status == 1 && refused.err.contains("limit of 512 MiB"),
        "{}",
        refused.err
    );
}

#[test]
fn a_closed_pipe_ends_the_command_quietly_and_hides_no_error() {
    let into_closed_pipe = |file| {
        let mut child = command(&["dis", "-"]).spawn().unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all(&fixture(file))
            .unwrap();
        let output = child.wait_with_output().unwrap();
        (output.status.code(), output.stderr.is_empty())
    };
    assert_eq!(into_closed_pipe("reference.spv"), (Some(0), true));
    assert_eq!(
        into_closed_pipe("damaged/zero-word-count.spv"),
        (Some(1), false)
    );
}

/// <https://github.com/gfx-rs/wgpu/issues/7978>: an error gave only this number.
#[test]
fn query_gives_every_meaning_of_a_number() {
    let reply = &run(&["query", "4460", "--json"], "").json()[0];
    assert_eq!(reply["matches"][0]["name"], "OpCooperativeMatrixLengthKHR");
    let expected = json!({
        "kind": "ExecutionMode", "name": "DenormFlushToZero", "value": 4460, "aliases": [],
        "min_version": "1.4", "max_version": null,
        "capabilities": ["DenormFlushToZero"], "extensions": ["SPV_KHR_float_controls"],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(reply["matches"][1].get(key), Some(value), "{key}");
    }
    insta::assert_snapshot!(run(&["query", "4460"], "").out);
    assert!(
        run(&["query", "SPV_KHR_shader_clock"], "")
            .out
            .contains("Adds Capability: ShaderClockKHR")
    );
}

#[test]
fn query_prints_masks_strings_environments_and_what_it_does_not_know() {
    let terms = "MemorySemantics:0x80000108\r\n\"main\"\nshaderInt64\nSPV_KHR_untyped_pointers\n\
                 __spirv_BuiltInWorkDim\n0x00020011\nCapability:6999\nDecoration:Int64\nOpNop env=metal\n";
    let printed = run(&["query", "-"], terms);
    assert_eq!(printed.status, 1);
    insta::assert_snapshot!(printed.out + &printed.err);
    assert_eq!(
        run(&["query", "-", "--json"], "Int8\n\nnothing at all\n")
            .json()
            .len(),
        3
    );
}

#[test]
fn query_lists_the_extensions_of_an_environment() {
    let listed = run(
        &["query", "Extension:", "env=opencl", "vendor=EXT", "--names"],
        "",
    );
    let names = ["float16_add", "float_add", "float_min_max"];
    assert_eq!(
        listed.out,
        names
            .map(|name| format!("SPV_EXT_shader_atomic_{name}\n"))
            .concat()
    );
}

#[test]
fn mangle_gives_one_line_for_each_and_an_empty_one_for_a_failure() {
    let lines = "abs(int2)\n\nf(int\ndot(float4, float4)\n";
    let plain = run(&["mangle"], lines);
    assert_eq!(
        (plain.status, plain.out.as_str()),
        (1, "_Z3absDv2_i\n\n\n_Z3dotDv4_fS_\n")
    );
    insta::assert_snapshot!(plain.err);
    assert_eq!(run(&["mangle"], lines.replace('\n', "\r")).out, plain.out);
    assert_eq!(run(&["mangle", "-"], utf16(lines)).out, plain.out);
    assert_eq!(run(&["mangle"], format!("\u{feff}{lines}")).out, plain.out);
}

#[test]
fn demangle_takes_symbols_or_filters_text() {
    assert_eq!(
        run(&["demangle", "_Z6vload4mPU3AS1Kf"], "").out,
        "vload4(ulong, const __global float *)\n"
    );
    let log = run(
        &["demangle"],
        "undefined: _Z3absDv2_i, _ZN3foo3barEv\r\nend",
    );
    assert_eq!(log.out, "undefined: abs(int2), foo::bar()\r\nend");
}

#[test]
fn a_dialect_is_chosen_by_name_with_its_switches() {
    let prototype = "f(size_t, const global memory_order *)";
    let symbol = |dialect| run(&["mangle", "--dialect", dialect, prototype], "").out;
    assert_eq!(symbol("clang-32bit"), "_Z1fjPU3AS1K12memory_order\n");
    assert_eq!(symbol("spir-2.0-int-enums"), "_Z1fmPKU3AS1i\n");

    let refused = run(&["mangle", "--dialect", "spir-1.2", "f(int, queue_t)"], "");
    assert_eq!((refused.status, refused.out.as_str()), (1, "\n"));
    assert!(refused.err.contains("parameter 2: `queue_t`") && refused.err.contains("SPIR 1.2"));
}

#[test]
fn a_damaged_symbol_is_an_error_alone_and_a_warning_in_a_text() {
    let alone = run(&["demangle", "_Z6vload4mPU3"], "");
    assert_eq!((alone.status, alone.out.as_str()), (1, "\n"));
    let text = "fine: _Z3absi\ncut: _Z6vload4mPU3\n";
    for input in [text.replace('\n', "\r\n").into_bytes(), utf16(text)] {
        let log = run(&["demangle"], input);
        assert_eq!(
            (log.status, log.out.as_str()),
            (0, "fine: abs(int)\r\ncut: _Z6vload4mPU3\r\n")
        );
        assert!(log.err.contains("cut short in parameter 2") && log.err.contains("<stdin>:2:6"));
    }
}

#[test]
fn builtins_lists_prototype_symbol_and_versions() {
    let found = run(
        &[
            "builtins",
            "--dialect",
            "spir-2.0",
            "vload4",
            "half",
            "constant",
        ],
        "",
    );
    assert_eq!(
        found.out,
        "half4 vload4(size_t, const __constant half *)\t_Z6vload4mPKU3AS2Dh\t1.2 2.0 3.0\n"
    );
    assert_eq!(found.err, "");
    let lacking = run(&["builtins", "--dialect", "sycl", "_Z4sqrtf"], "");
    assert!(
        lacking
            .err
            .contains("SYCL does not have OpenCL C's functions")
    );
    let missed = run(&["builtins", "vlaod4"], "");
    assert_eq!((missed.status, missed.out.as_str()), (1, ""));
    assert!(missed.err.contains("`vload4`"));
}

#[test]
fn fold_gives_type_value_bits_and_undefined() {
    let folded = run(&["fold", "-1.5", "1 << 32", "1 +", "--json"], "");
    let replies = folded.json();
    let expected = json!({"type": "float", "value": "-1.5", "bits": ["0xbfc00000"], "undefined": null, "diagnostics": []});
    assert_eq!(replies[0], expected);
    assert!(replies[1]["undefined"].is_string());
    assert_eq!(
        (
            &replies[2]["type"],
            &replies[2]["diagnostics"][0]["severity"]
        ),
        (&Value::Null, &json!("error"))
    );
    assert_eq!(folded.status, 1);
    assert_eq!(
        run(&["fold"], "bvec2(1, 0)\n").out,
        "bvec2(true, false)\tbvec2\t0x1 0x0\n"
    );
}

#[test]
fn fold_reads_a_whole_file_and_explains_it() {
    let source = utf16("#define TENTH 0.1\r\nconst float sum = TENTH + 0.2;\r\nsum == 0.3\r\n");
    let folded = run(&["fold", "--file", "-"], &source);
    assert_eq!(folded.out, "true\tbool\t0x1\tglslang: false\n");
    insta::assert_snapshot!(run(&["fold", "--explain", "--file", "-"], &source).out);
    assert_eq!(run(&["fold", "x * (2.0 + 1.0)"], "").out, "x * 3.0\n");
    assert_eq!(run(&["fold", "--file", "-", "1"], "").status, 2);
}

#[test]
fn operations_are_listed_and_exported() {
    let listed = run(&["operations", "ir_unop_rcp"], "").out;
    assert!(
        listed.starts_with("ir::rcp\tbase\t") && listed.ends_with(" = vec2(0.25, 0.0)\n"),
        "{listed}"
    );
    assert_eq!(
        run(&["operations", "--json"], "").json()[0]["operations"][0]["enum_name"],
        "ir_unop_bit_not"
    );
    assert_eq!(run(&["operations", "zzz"], "").status, 1);
    let has = |arguments: &[&str]| {
        let text = run(arguments, "").out;
        ["ir_last_opcode", "operation_strings", "ir_fold_unary"].map(|name| text.contains(name))
    };
    assert_eq!(has(&["operations", "--export"]), [true; 3]);
    assert_eq!(
        has(&["operations", "--export", "names"]),
        [false, true, false]
    );
}

#[test]
fn an_error_in_a_very_long_line_has_its_place_but_no_quotation() {
    let failed = run(&["fold"], format!("1\n{}nope()", "1 + ".repeat(1000)));
    assert!(
        failed.err.contains("<stdin>:2:4001") && !failed.err.contains("1 + 1"),
        "{}",
        failed.err
    );
}

#[test]
fn intrinsics_names_the_numbers_in_any_encoding() {
    let shader = "spirv_instruction(id = OP)\nfloat negate(float x);\n";
    for input in [shader.as_bytes().to_vec(), utf16(shader)] {
        let checked = run(&["intrinsics", "-", "-D", "OP=127", "--json"], input);
        assert_eq!(
            (checked.status, &checked.json()[0]["names"]),
            (0, &json!(["OpFNegate"]))
        );
    }
    let wrong = run(&["intrinsics", "-", "-DOP=9", "--json"], shader);
    let error = &wrong.json()[0]["diagnostics"][0];
    assert_eq!(
        (wrong.status, &error["line"], &error["column"]),
        (1, &json!(1), &json!(24))
    );
}

#[test]
fn intrinsics_reads_includes_beside_the_shader_and_in_given_folders() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    std::fs::create_dir(path("lib")).unwrap();
    std::fs::write(
        path("sky.rmiss"),
        "#include \"near.h\"\n#include <gone.h>\nspirv_storage_class(PAYLOAD) vec4 a;",
    )
    .unwrap();
    std::fs::write(
        path("near.h"),
        utf16("#include \"far.h\"\r\nspirv_decorate(capabilities = [4439], 11, 4440) in int view;"),
    )
    .unwrap();
    std::fs::write(path("lib/far.h"), "#define PAYLOAD 5342").unwrap();
    let arguments = ["intrinsics", &path("sky.rmiss"), "-I", &path("lib")];
    insta::assert_snapshot!(run(&arguments, "").out);
    let reply = run(
        &[
            &arguments[..],
            &["--json", "--stage", "frag", "--target", "1.0"],
        ]
        .concat(),
        "",
    )
    .json()
    .remove(0);
    assert_eq!(reply["missing_includes"], json!(["gone.h"]));
    let codes = Vec::from_iter(
        reply["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["code"]),
    );
    assert_eq!(
        codes,
        [
            "missing-extension",
            "include-not-read",
            "missing-capability"
        ]
    );
}

#[test]
fn declare_prints_glsl_whose_legend_is_comments() {
    let declared = run(&["declare", "read", "clock"], "");
    insta::assert_snapshot!(declared.out);
    let checked = run(&["intrinsics", "-"], &declared.out);
    assert_eq!((checked.status, checked.err.as_str()), (0, ""));
    let refused = run(
        &["declare", "-", "--json"],
        "OpBranch\n\nCapability:Int64\nOpLaod\n",
    );
    let codes = Vec::from_iter(
        refused
            .json()
            .iter()
            .map(|it| it["diagnostics"][0]["code"].clone()),
    );
    assert_eq!(
        (refused.status, json!(codes)),
        (
            1,
            json!(["not-declarable", "no-match", "no-match", "no-exact-match"])
        )
    );
}

#[test]
fn dis_reads_any_form_and_asm_writes_only_what_has_no_error() {
    let listing = run(&["dis", "reference.spv", "--no-header"], "").out;
    assert_eq!(
        run(&["dis", "-", "--no-header"], fixture("forms/xxd-i.h")).out,
        listing
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.spv");
    let arguments = [
        "asm",
        "-",
        "-o",
        path.to_str().unwrap(),
        "--preserve-numeric-ids",
        "--target-env",
        "vulkan1.1",
    ];
    let refused = run(&arguments, "OpNop\r\n  OpCapability Shadre");
    assert!(
        refused.status == 1 && refused.err.contains("<stdin>:2:16") && !path.exists(),
        "{}",
        refused.err
    );
    assert_eq!(
        run(&arguments, fixture("forms/dis-utf16le-bom.spvasm")).status,
        0
    );
    let written = std::fs::read(&path).unwrap();
    assert_eq!(
        (&written[4..8], &written[12..]),
        (&[0, 3, 1, 0][..], &fixture("reference.spv")[12..])
    );
}
