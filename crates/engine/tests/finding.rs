//! Finding one's way through an open module.

mod open;

use open::{Module, text};
use spvlens_protocol::inspect::Find;

const LOGGED: &[u8] = include_bytes!("../../../tests/fixtures/reports/log-byte-offset.spv");
const REFERENCE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");

#[test]
fn a_place_is_found_as_a_log_gives_it() {
    let mut module = Module::open(LOGGED);
    for term in [
        "SPIR-V offset 1516",
        "1516 bytes into the SPIR-V binary",
        "0x5ec",
        "byte 1531",
        "at word 379:",
        "word offset 379",
        "Operand '37[%37]' is wrong",
        "SPIR-V id 37",
        "37",
    ] {
        assert_eq!(
            text(&module.find(term).places[0].row),
            "%37 = OpIMul %34 %35 %36",
            "{term}"
        );
    }
    let readings = Vec::from_iter(module.find("37").places.into_iter().map(|it| it.reading));
    assert_eq!(readings, ["id 37", "instruction 37", "byte 37 = 0x25"]);
    assert_eq!(module.find("error: line 1: bad").places[0].row.index, 0);
    for term in [
        "0xffffffff",
        "#0",
        "#99999",
        "%99999",
        "%nobody",
        "word 4294967295",
        "",
    ] {
        assert_eq!(module.find(term).places, [], "{term}");
    }
}

#[test]
fn a_text_is_found_in_any_case_a_page_at_a_time() {
    let mut module = Module::open(REFERENCE);
    assert_eq!(
        Vec::from_iter(
            module
                .find("memorymodel   LOGICAL")
                .matches
                .iter()
                .map(text)
        ),
        ["OpMemoryModel Logical GLSL450"]
    );
    let first = module.find("op");
    let second = module.ask(Find {
        term: "op".to_owned(),
        start: first.next.unwrap(),
        ..Default::default()
    });
    assert!(
        first
            .matches
            .iter()
            .chain(&second.matches)
            .map(|row| row.index)
            .eq(0..86)
    );
    assert_eq!(second.next, None);
}

#[test]
fn a_selection_has_its_type_its_decorations_and_its_uses() {
    let mut module = Module::open(
        br#"OpName %Lights "Lights" OpName %5 "lights" OpDecorate %5 Binding 5 OpDecorateId %9 CounterBuffer %5
        %f = OpTypeFloat 32 %v = OpTypeVector %f 4 %20 = OpTypeMatrix %v 3 %Lights = OpTypeStruct %20
        %p = OpTypePointer Uniform %Lights %5 = OpVariable %p Uniform %u = OpTypeInt 32 0 %c = OpConstant %u 5
        %21 = OpTypeArray %v %c %22 = OpTypeFunction %u %f %p %23 = OpTypeImage %f 2D 0 0 0 1 Unknown
        %24 = OpTypeRuntimeArray %24 %9 = OpLoad %Lights %5"#,
    );
    let selection = module.select("%lights");
    assert_eq!(selection.type_text.unwrap(), "ptr<Uniform, struct Lights>");
    assert_eq!(
        Vec::from_iter(selection.decorations.iter().map(text)),
        ["OpName %lights \"lights\"", "OpDecorate %lights Binding 5"]
    );
    assert_eq!(
        Vec::from_iter(selection.uses.iter().map(text)),
        [
            "OpDecorateId %9 CounterBuffer %lights",
            "%9 = OpLoad %Lights %lights"
        ]
    );
    let types = ["%20", "%21", "%22", "%23", "%24"].map(|id| module.select(id).type_text.unwrap());
    let expected = [
        "mat3<vec4<float32>>",
        "array<vec4<float32>, 5>",
        "fn(float32, ptr<Uniform, struct Lights>) -> uint32",
        "image<float32, 2D, 0, 0, 0, 1, Unknown>",
    ];
    assert_eq!(types[..4], expected);
    assert!(types[4].starts_with("runtimeArray<runtimeArray<") && types[4].contains('…'));
}

#[test]
fn what_the_listing_adds_to_a_row_is_found_too() {
    let mut module = Module::fixture("control/lines.spv");
    assert_eq!(module.find("weigh(vec3, float").matches.len(), 4);
    assert_eq!(
        text(&module.find("continue of").matches[0]),
        "%52 = OpLabel"
    );
    assert!(module.find("0x4").places[0].reading.contains("header"));
}

#[test]
fn assembly_keeps_the_names_of_its_ids() {
    let mut module = Module::open("%real = OpTypeFloat 32  %7 = OpTypeBool  %x = OpUndef %real");
    assert_eq!(
        Vec::from_iter(module.rows(Default::default()).iter().map(text)),
        [
            "%real = OpTypeFloat 32",
            "%bool = OpTypeBool",
            "%x = OpUndef %real"
        ]
    );
    assert_eq!(module.row_of("%x"), 2);
}

#[test]
fn a_place_is_found_as_spvlens_prints_it() {
    // The header has 20 bytes, so instruction 1,234 is at byte 4,952.
    let mut module = Module::open("OpNop\n".repeat(2000));
    for term in [
        "instruction 1,234",
        "opcode 0 instruction 1,234 byte 0x1358",
        "#1,234",
        "byte 4,952",
        "4,952 bytes",
        "error at 0x1358: bad",
        "error 0x1358 it ends 8 bytes into an instruction",
        " --> a.spv:0x1358",
        "0x1358 · word count and opcode",
        "OpNop ; 0x00001358",
        r#""offset":4952,"row":1233"#,
    ] {
        let rows = Vec::from_iter(module.find(term).places.iter().map(|it| it.row.index));
        assert_eq!(rows, [1233], "{term}");
    }
    for term in [
        "has the unknown bit 0x40",
        "ignored 24 bytes of padding",
        "0x00000100 0x00000200",
        "selects instruction 99",
    ] {
        assert_eq!(module.find(term).places, [], "{term}");
    }
    assert_eq!(module.find("instruction 12,34").places[0].row.index, 11);
}

#[test]
fn the_place_of_a_cut_leads_to_the_last_instruction() {
    for length in [REFERENCE.len() - 4, REFERENCE.len() - 10, 1002] {
        let mut module = Module::open(&REFERENCE[..length]);
        let error = module.opened.diagnostics.last().unwrap().clone();
        for term in [
            error.place(),
            format!("error at {}: {}", error.place(), error.message),
        ] {
            assert_eq!(
                Some(module.find(&term).places[0].row.index),
                error.row,
                "{term}"
            );
        }
    }
    assert_eq!(Module::open(REFERENCE).find("offset 1448").places, []);
}

#[test]
fn a_source_line_leads_to_its_first_instruction() {
    for name in ["causes/lines.spv", "causes/debug-info.spv"] {
        let found = Module::fixture(name).find("used by something at locals.comp:9");
        assert!(
            text(&found.places[0].row).contains("OpAccessChain"),
            "{name}"
        );
    }
}
