//! The listing's nesting, switches and notes, and the source and the bytes beside it.

mod open;

use open::{Module, fixture, joined, numbers, text};
use spvlens_protocol::Style;
use spvlens_protocol::inspect::{
    DumpWords, Format, Ids, ListSections, Look, MeasureSize, ReadCppNames, ReadSource, RowRange,
    Rows, Save, SourcePlace,
};

/// The first row that has `part`, with its note.
fn row_with(module: &mut Module, look: Look, part: &str) -> (String, String) {
    let rows = module.rows(look);
    let row = rows
        .iter()
        .find(|row| text(row).contains(part))
        .expect(part);
    (text(row), joined(&row.note))
}

const WRAPPED_LOOP: &str = r#"OpEntryPoint Kernel %entry "k"
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %body = OpFunction %void None %type
    %head = OpLabel
    OpLoopMerge %end %head None
    OpBranch %head
    %end = OpLabel
    OpReturn
    OpFunctionEnd
    %entry = OpFunction %void None %type
    %start = OpLabel
    %call = OpFunctionCall %void %body
    OpReturn
    OpFunctionEnd"#;

#[test]
fn a_tag_names_its_header_as_the_listing_does() {
    let rows = Module::open(WRAPPED_LOOP).rows(Look::default());
    let end = rows.iter().find(|it| it.result.as_deref() == Some("%end"));
    assert_eq!(end.unwrap().tags, ["return", "merge of %head"]);
}

#[test]
fn reading_starts_in_the_function_that_an_entry_point_only_calls() {
    let start = |text: &str| Module::open(text).opened.summary.unwrap().entry_row;
    assert_eq!(start(WRAPPED_LOOP), Some(3));
    assert_eq!(
        start(&WRAPPED_LOOP.replace("%call =", "OpNop\n%call =")),
        Some(10)
    );
}

#[test]
fn blocks_nest_by_their_constructs_and_say_what_they_do() {
    let rows = Module::fixture("control/lines.spv").rows(numbers());
    let labels = rows
        .iter()
        .filter(|row| text(row).ends_with("OpLabel"))
        .take(11);
    let outline = labels.map(|row| {
        let next = text(&rows[row.fold_end.unwrap() as usize]).replace(" = OpLabel", "");
        format!(
            "{} {} {:?} to {next}",
            row.depth,
            row.result.as_ref().unwrap(),
            row.tags
        )
    });
    assert_eq!(
        Vec::from_iter(outline),
        [
            "1 %7 [] to %49",
            r#"1 %49 ["loop"] to %51"#,
            "2 %53 [] to %50",
            r#"2 %50 ["selection"] to %63"#,
            "3 %62 [] to %63",
            r#"2 %63 ["switch", "merge of %50"] to %68"#,
            "3 %66 [] to %67",
            r#"3 %67 ["exit"] to %68"#,
            r#"2 %68 ["merge of %63"] to %52"#,
            r#"2 %52 ["continue of %49"] to %51"#,
            r#"1 %51 ["return", "merge of %49"] to OpFunctionEnd"#,
        ]
    );
}

#[test]
fn hidden_rows_are_passed_over_and_every_part_has_a_head() {
    let mut module = Module::fixture("control/lines.spv");
    let hidden = vec![RowRange { start: 1, end: 4 }, RowRange { start: 5, end: 9 }];
    let rows = module
        .ask(Rows {
            count: 4,
            hidden,
            ..Default::default()
        })
        .rows;
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.index)),
        [0, 4, 9, 10]
    );
    let (starts, rows) = (
        module.ask(ListSections::default()).starts,
        module.rows(Look::default()),
    );
    let heads = starts
        .iter()
        .map(|&start| &rows[start as usize])
        .map(|row| row.tags.first().or(row.result.as_ref()).unwrap());
    assert_eq!(
        Vec::from_iter(heads)[4..],
        [
            "Decorations",
            "Types and globals",
            "%main",
            "%weigh_vf3_f1_2__"
        ]
    );
}

#[test]
fn ids_may_have_both_spellings_and_constants_may_stand_in_line() {
    let mut module = Module::open(
        r#"OpName %9 "x"  OpDecorate %3 SpecId 1  %1 = OpTypeInt 32 0  %2 = OpTypeVector %1 2
        %3 = OpConstant %1 2  %4 = OpConstant %1 264  %5 = OpConstantComposite %2 %3 %4
        %6 = OpSpecConstant %1 7  %7 = OpConstantComposite %2 %7 %7
        %9 = OpCompositeConstruct %2 %5 %6 %7  OpControlBarrier %3 %3 %4"#,
    );
    let (both, inline) = (
        Look {
            ids: Ids::Both,
            ..Default::default()
        },
        Look {
            ids: Ids::Numbers,
            inline_constants: true,
            ..Default::default()
        },
    );
    assert_eq!(
        row_with(&mut module, both, "Construct").0,
        "%x[9] = OpCompositeConstruct %v2uint[2] %5 %6 %7"
    );
    assert_eq!(
        row_with(&mut module, inline, "Construct").0,
        "%9 = OpCompositeConstruct %2 (2, 264) %6 %7"
    );
    assert_eq!(
        row_with(&mut module, inline, "Barrier").0,
        "OpControlBarrier Workgroup Workgroup AcquireRelease|WorkgroupMemory"
    );
    assert_eq!(
        row_with(&mut module, inline, "Decorate").0,
        "OpDecorate %3 SpecId 1"
    );
}

#[test]
fn mangled_names_are_read() {
    // All but the first and the last two are what glslang 16.6 gave for these parameters.
    for (name, signature) in [
        (
            "_Z6vload4mPU3AS1Kf",
            "vload4(ulong, const __global float *)",
        ),
        (
            "f(f1;i1;u1;b1;d1;vf3;vi2;vb2;mf44;mf23;md33;",
            "f(float, int, uint, bool, double, vec3, ivec2, bvec2, mat4, mat2x3, dmat3)",
        ),
        (
            "g(struct-L-f1-vf21;f1[3];vf2[2][5];f161;i641;vu84;mf1622;",
            "g(L, float[3], vec2[2][5], float16_t, int64_t, u8vec4, f16mat2)",
        ),
        ("h(s21;i1;", "h(s21, int)"),
        ("operator()", ""),
        ("_Z6vload", ""),
    ] {
        let mut module = Module::open(format!(
            r#"OpName %1 "{name}"  %1 = OpFunction %2 None %3  %4 = OpFunctionCall %2 %1"#
        ));
        for row in module.rows(numbers()) {
            assert_eq!(joined(&row.note), signature);
        }
    }
}

#[test]
fn the_operands_of_debug_information_are_decoded() {
    let mut module = Module::fixture("control/debug-info.spv");
    assert_eq!(
        row_with(&mut module, numbers(), "%19 = ").1,
        r#"Name "float", Size 32, Encoding Float, Flags None"#
    );
    assert_eq!(
        row_with(&mut module, numbers(), "%40 = ").1,
        "Version 1, DWARF Version 4, Language GLSL"
    );
    let inline = Look {
        ids: Ids::Numbers,
        inline_constants: true,
        ..Default::default()
    };
    assert_eq!(
        row_with(&mut module, inline, "%115 = ").0,
        r#"%115 = OpExtInst %5 %1 DebugLocalVariable "total" %19 %43 9 0 %55 FlagIsLocal"#
    );
    let selection = module.select("%115");
    assert_eq!(
        joined(&selection.operands.last().unwrap().meaning),
        "FlagIsLocal"
    );
    assert_eq!(selection.source.unwrap().label, "control.frag:9");
}

#[test]
fn source_lines_and_instructions_lead_to_each_other() {
    for name in ["control/lines.spv", "control/debug-info.spv"] {
        let mut module = Module::fixture(name);
        let rows = module.rows(numbers());
        for (opcode, file, number, code) in [
            ("OpKill", "control.frag", 17, "            discard;"),
            (
                "OpFOrdGreaterThan",
                "./weigh.glsl",
                4,
                "    return colour.r >",
            ),
        ] {
            let row = rows.iter().find(|row| text(row).contains(opcode)).unwrap();
            let source = module.ask(ReadSource {
                start: row.source.unwrap(),
                count: 1,
                ..Default::default()
            });
            let line = &source.lines[0];
            assert_eq!(
                (
                    &*source.files[row.source.unwrap().file as usize].name,
                    line.number
                ),
                (file, Some(number)),
                "{name}"
            );
            assert!(joined(&line.tokens).starts_with(code), "{name}: {line:?}");
            let all = Vec::from_iter(
                rows.iter()
                    .filter(|it| it.source == row.source)
                    .map(|it| it.index),
            );
            assert!(
                line.rows.iter().all(|first| all.contains(first)) && line.rows[0] <= row.index,
                "{name}"
            );
        }
    }
}

#[test]
fn a_text_may_be_continued_and_renumbered_and_a_file_may_have_none() {
    let mut module = Module::open(
        "%1 = OpString \"a.hlsl\"  %2 = OpString \"absent.h\"
        OpSource HLSL 600 %1 \"\u{feff}/* one\r\ntw\"  OpSourceContinued \"o */ 2\r\n # line 40 \\\"b.h\\\"\n\tforty\"
        %3 = OpString \"b.h\"  %9 = OpFunction %8 None %8  %4 = OpLabel
        OpLine %3 40 0  %5 = OpUndef %8  OpLine %2 7 0  OpBranch %6
        %6 = OpLabel  OpLine %1 99 0  %7 = OpUndef %8  OpNoLine  OpReturn  OpFunctionEnd",
    );
    let source = module.ask(ReadSource {
        count: 9,
        ..Default::default()
    });
    let files = source
        .files
        .iter()
        .map(|file| (&*file.name, file.is_embedded, file.lines));
    assert_eq!(
        Vec::from_iter(files),
        [("a.hlsl", true, 4), ("absent.h", false, 1)]
    );
    let lines = source.lines.iter().map(|line| {
        format!(
            "{:?} {} {}",
            line.number,
            line.instruction_count,
            joined(&line.tokens)
        )
    });
    assert_eq!(
        Vec::from_iter(lines),
        [
            "Some(1) 0 /* one",
            "Some(2) 0 two */ 2",
            "None 0  # line 40 \"b.h\"",
            "Some(40) 1     forty"
        ]
    );
    assert_eq!(
        Vec::from_iter(source.lines[1].tokens.iter().map(|it| it.style)),
        [Style::Comment, Style::Plain, Style::Number]
    );
    let absent = module.ask(ReadSource {
        start: SourcePlace { file: 1, index: 0 },
        count: 9,
        ..Default::default()
    });
    assert_eq!(absent.lines[0].number, Some(7));
    assert_eq!(
        module.select("%6").source,
        None,
        "a line ends with its block"
    );
    let beyond = module.select("%7").source.unwrap();
    assert_eq!((&*beyond.label, beyond.place), ("a.hlsl:99", None));
}

#[test]
fn the_hex_is_the_whole_file_in_its_own_order() {
    for name in [
        "reference.spv",
        "reports/bin-big-endian.spv",
        "reports/bin-truncated.spv",
        "damaged/zero-word-count.spv",
    ] {
        let mut module = Module::fixture(name);
        let words = module
            .ask(DumpWords {
                count: 500,
                ..Default::default()
            })
            .words;
        let bytes = words
            .iter()
            .flat_map(|word| word.hex.split(' '))
            .map(|hex| u8::from_str_radix(hex, 16).unwrap());
        assert_eq!(Vec::from_iter(bytes), fixture(name), "{name}");
        let words = module
            .ask(DumpWords {
                count: 2,
                as_words: true,
                ..Default::default()
            })
            .words;
        let about = |index: usize| (&*words[index].hex, &*words[index].about, words[index].row);
        assert_eq!(
            [0, 6].map(about),
            [
                ("07230203", "Magic number", None),
                ("00000001", "OpCapability: Capability", Some(0))
            ]
        );
    }
}

#[test]
fn each_chart_accounts_for_every_byte() {
    let mut module = Module::fixture("control/debug-info.spv");
    let charts = module.ask(MeasureSize::default()).charts;
    let sums = Vec::from_iter(
        charts
            .iter()
            .map(|chart| chart.shares.iter().map(|share| share.bytes).sum::<u32>()),
    );
    let size = fixture("control/debug-info.spv").len() as u32;
    assert_eq!(
        sums,
        [size, size - 20, charts[0].shares.last().unwrap().bytes]
    );
    assert_eq!(
        charts[1].shares[0].name.text,
        "NonSemantic.Shader.DebugInfo.102"
    );
    assert_eq!(
        Vec::from_iter(charts[2].shares.iter().map(|it| &*it.name.text)),
        ["%main", "weigh(vec3, float[2])"]
    );
}

#[test]
fn an_excerpt_is_its_rows_alone() {
    let saved = Module::fixture("reference.spv").ask(Save {
        format: Format::Assembly,
        end: Some(2),
        ..Default::default()
    });
    let expected =
        "               OpCapability Shader\n          %1 = OpExtInstImport \"GLSL.std.450\"\n";
    assert_eq!(
        (&*String::from_utf8_lossy(&saved.bytes), saved.next),
        (expected, None)
    );
}

#[test]
fn cpp_names_come_when_they_are_asked_for() {
    const INDEX: &str = "sycl::_V1::id<1>::operator[](int) const";
    let mut module = Module::fixture("mangle/sycl-kernel.spvasm");
    let names = module.ask(ReadCppNames::default());
    let kernel = "main::'lambda'(sycl::_V1::handler &)::operator()(sycl::_V1::handler &) const::'lambda'(sycl::_V1::id<1>)";
    assert_eq!(
        joined(&names.entry_points.items[0]),
        format!("Kernel {kernel}")
    );
    assert_eq!(names.functions[0], INDEX);
    assert_eq!(names.functions[2], format!("main::lambda · {kernel}"));

    let start = module.row_of("%12");
    let mut note = |with_cpp_names| {
        let request = Rows {
            start,
            count: 1,
            with_cpp_names,
            ..Default::default()
        };
        joined(&module.ask(request).rows[0].note)
    };
    assert_eq!([note(false), note(true)], ["", INDEX]);
    assert_eq!(joined(&module.select("%12").operands[2].meaning), INDEX);

    let mut opencl = Module::open(r#"OpName %1 "_Z3dotDv4_fS_""#);
    assert!(!opencl.ask(ReadCppNames::default()).has_any);
}
