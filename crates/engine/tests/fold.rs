//! Fold's replies as the page gets them.

use spvlens_engine::{find_operations, fold};
use spvlens_protocol::Span;
use spvlens_protocol::fold::{Explanation, FindOperations, Fold, Folded, Operations, Outcome};

fn folded(text: &str) -> Folded {
    fold(&Fold {
        text: text.to_owned(),
        explain: true,
        ..Default::default()
    })
}

fn explained(text: &str) -> Explanation {
    folded(text).explanation.unwrap()
}

fn found(term: &str) -> Operations {
    find_operations(&FindOperations {
        term: term.to_owned(),
    })
}

#[test]
fn a_floats_fields_are_those_of_ieee_754() {
    let fields = |text: &str| {
        let fields = explained(text).components.remove(0).fields;
        Vec::from_iter(
            fields
                .iter()
                .map(|field| format!("{} {}", field.binary, field.meaning)),
        )
    };
    assert_eq!(fields("-6.0hf"), ["1 −", "10001 2^2", "1000000000 × 1.5"]);
    assert_eq!(
        fields("uintBitsToFloat(0x400000u)")[1..],
        [
            "00000000 2^-126",
            "10000000000000000000000 × 0.5, subnormal"
        ]
    );
    assert_eq!(
        fields("uintBitsToFloat(0x7f800000u)")[1],
        "11111111 infinity"
    );
    assert_eq!(fields("258s"), ["00000001 01", "00000010 02"]);
}

#[test]
fn a_component_has_every_digit_and_its_selector() {
    // As Python's `decimal` prints them.
    for (text, exact) in [
        ("0.1", "0.100000001490116119384765625"),
        (
            "0.1lf",
            "0.1000000000000000055511151231257827021181583404541015625",
        ),
        ("-0.1hf", "-0.0999755859375"),
        (
            "1e-45",
            "1.40129846432481707092372958328991613128026194187651577175706828388979108268586060148663818836212158203125e-45",
        ),
    ] {
        assert_eq!(explained(text).components[0].exact, exact);
    }
    let last = |text| explained(text).components.pop().unwrap().selector;
    assert_eq!(
        ["1", "ivec3(0)", "mat3x2(1)", "vec2[](vec2(0), vec2(1))"].map(last),
        ["", ".z", "[2][1]", "[1].y"]
    );
}

#[test]
fn the_spirv_declares_each_type_and_constant_once() {
    let lines = explained("i16vec3(-2, 5, -2)").spirv;
    let lines = lines
        .iter()
        .map(|line| String::from_iter(line.iter().map(|it| it.text.as_str())));
    let expected = [
        "OpCapability Int16",
        "%short = OpTypeInt 16 1",
        "%v3short = OpTypeVector %short 3",
        "%short_n2 = OpConstant %short -2",
        "%short_5 = OpConstant %short 5",
        "%5 = OpConstantComposite %v3short %short_n2 %short_5 %short_n2",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

#[test]
fn steps_show_where_glslang_parts_ways() {
    let reply = folded("0.1 + 0.2 == 0.3");
    assert_eq!(
        (reply.value.unwrap(), reply.glslang.unwrap().value.unwrap()),
        ("true".into(), "false".into())
    );
    let sum = &reply.explanation.unwrap().steps[1];
    assert_eq!(
        (&*sum.text, sum.outcome, sum.span),
        ("0.1 + 0.2", Outcome::Rounded, Span { start: 0, end: 9 })
    );
    assert_eq!(sum.in_glslang.as_deref(), Some("0.30000000000000004"));
}

#[test]
fn each_step_has_its_outcome() {
    let outcomes =
        |text| Vec::from_iter(explained(text).steps.iter().map(|it| it.outcome.name())).join(" ");
    assert_eq!(
        outcomes("x + 1 / 0"),
        "unknown unknown undefined exact exact"
    );
    assert_eq!(
        outcomes("true ? 0u - 1u : 2u"),
        "exact exact wrapped exact exact skipped"
    );
    assert_eq!(
        outcomes("5 + (1 << 32)"),
        "undefined exact undefined exact exact"
    );
    assert_eq!(
        outcomes("const int a = 1 / 0; a"),
        "undefined undefined exact exact undefined"
    );
    assert_eq!(
        outcomes("ivec2(1 / 0, 2).y"),
        "exact undefined undefined exact exact exact"
    );
    assert_eq!(outcomes("sqrt(1 < 2)"), "failed exact exact exact");
}

#[test]
fn only_a_call_of_mesas_own_operation_brings_its_notes() {
    assert_eq!(explained("ir::rcp(0.0)").oddities[0].name, "rcp");
    assert_eq!(explained("1.0 / 0.0 + min(1.0, 2.0)").oddities, []);
}

#[test]
fn a_large_array_is_whole_but_only_its_start_is_drawn() {
    let reply = folded(&format!("int[]({}7)", "1, ".repeat(999)));
    let explanation = reply.explanation.unwrap();
    assert_eq!(
        (
            reply.bits.len(),
            explanation.components.len(),
            explanation.spirv.len()
        ),
        (1000, 32, 0)
    );
}

#[test]
fn an_operation_is_found_by_any_of_its_names() {
    for term in [
        "lrp",
        "ir::lrp",
        " IR_TRIOP_LRP\r\n",
        "\u{feff}FMix",
        "mix double",
    ] {
        assert_eq!(found(term).operations[0].name, "lrp", "{term}");
    }
    assert_eq!(found("findMSB").operations[0].name, "find_msb");
    assert_eq!(found("<<").operations[0].name, "lshift");
    assert_eq!(found("run-time").operations.len(), 12);
    let fix = found("satruate").diagnostics.remove(0).fix;
    assert_eq!(fix.unwrap().replacement, "saturate");
    assert_eq!(found(&"a ".repeat(1000)).diagnostics[0].code, "too-long");
}

#[test]
fn every_instruction_in_the_table_is_in_the_grammar() {
    let operations = found("").operations;
    assert_eq!(operations.len(), 183);
    let instructions = operations.iter().flat_map(|it| &it.spirv);
    let unknown = instructions.filter(|token| token.term.is_none());
    assert_eq!(Vec::from_iter(unknown.map(|it| &it.text)), [""; 0]);
}
