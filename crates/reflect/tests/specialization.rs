//! Specialization constants.

use spvlens_model::Model;
use spvlens_reflect::{Detail, Finding, Reflection, SpecConstant};

struct Specialized {
    spec_constants: Vec<SpecConstant>,
    workgroup_size: Option<[u32; 3]>,
    findings: Vec<Finding>,
}

/// `spec` is pairs such as `0:64`, with spaces between them.
fn specialized(file: impl AsRef<[u8]>, spec: &str) -> Specialized {
    let model = Model::new(
        spvlens_container::load_with_names(file.as_ref())
            .module
            .unwrap(),
    );
    let reflection = Reflection::new(
        model.specialize(spec.split(' ').filter_map(|it| it.split_once(':'))),
        Detail::Full,
    );
    Specialized {
        spec_constants: reflection.spec_constants(),
        workgroup_size: model
            .entry_points()
            .find_map(|it| reflection.workgroup(it)?.size),
        findings: reflection.report().findings(),
    }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/../../tests/fixtures/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn named<'r>(all: &'r Specialized, name: &str) -> &'r SpecConstant {
    all.spec_constants
        .iter()
        .find(|it| it.name == name)
        .expect(name)
}

const TYPES: &str = "OpDecorate %a SpecId 0  OpDecorate %b SpecId 1
    %bool = OpTypeBool  %int = OpTypeInt 32 1  %uint = OpTypeInt 32 0  %char = OpTypeInt 8 1  %half = OpTypeFloat 16
    %float = OpTypeFloat 32  %ivec2 = OpTypeVector %int 2  %yes = OpConstantTrue %bool";

#[test]
fn every_vector_gets_its_bits() {
    let mut count = 0;
    for name in [
        "bits",
        "composites",
        "int-arithmetic",
        "kernel",
        "logic",
        "widths",
    ] {
        let (module, expected) = (
            fixture(&format!("specialization/{name}.spvasm")),
            fixture(&format!("specialization/{name}.tsv")),
        );
        for line in String::from_utf8(expected).unwrap().lines().skip(1) {
            let [spec, name, _, ty, bits] = Vec::from_iter(line.split('\t'))[..] else {
                panic!("{line}")
            };
            let all = specialized(&module, spec);
            let it = named(&all, name);
            assert_eq!(
                (
                    &*it.type_name,
                    &*it.bits.join(" "),
                    &it.undefined,
                    &all.findings[..]
                ),
                (ty, bits, &None, &[][..]),
                "{line}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 266);
}

#[test]
fn the_reported_module_follows_its_constants() {
    for (spec, cells, width) in [
        ("", "42", 1),
        ("9:10 4:64", "70", 64),
        ("ROWS:0x10", "112", 1),
    ] {
        let all = specialized(fixture("reports/bin-spec-constant-op.spv"), spec);
        let (rows, derived) = (named(&all, "ROWS"), named(&all, "CELLS"));
        assert_eq!(
            (rows.spec_id, rows.default.as_deref()),
            (Some(9), Some("6"))
        );
        assert_eq!(
            (
                derived.spec_id,
                derived.value.as_deref(),
                derived.expression.as_deref()
            ),
            (None, Some(cells), Some("IMul(ROWS, 7)"))
        );
        assert_eq!(all.workgroup_size, Some([width, 1, 1]));
    }
}

#[test]
fn what_is_undefined_is_marked_and_so_is_what_depends_on_it() {
    let module = format!(
        "{TYPES} %a = OpSpecConstant %int 7  %b = OpSpecConstant %int 2
        %quotient = OpSpecConstantOp %int SDiv %a %b  %modulo = OpSpecConstantOp %int SMod %a %b
        %shifted = OpSpecConstantOp %int ShiftLeftLogical %a %b  %later = OpSpecConstantOp %int IAdd %quotient %a
        %pair = OpSpecConstantComposite %ivec2 %quotient %a  %second = OpSpecConstantOp %int CompositeExtract %pair 1
        %chosen = OpSpecConstantOp %int Select %yes %a %quotient"
    );
    for (spec, expected) in [
        ("", ""),
        ("1:0", "quotient modulo later pair"),
        ("1:32", "shifted"),
        ("0:-2147483648 1:-1", "quotient modulo shifted later pair"),
    ] {
        let all = specialized(&module, spec);
        let undefined = all
            .spec_constants
            .iter()
            .filter(|it| it.undefined.is_some())
            .map(|it| &*it.name);
        assert_eq!(Vec::from_iter(undefined).join(" "), expected, "{spec}");
    }
    let all = specialized(&module, "1:0");
    assert_eq!(
        named(&all, "later").undefined.as_deref(),
        Some("SPIR-V does not define integer division by zero; the value used is zero")
    );
    assert!(
        named(&specialized(&module, "0:-7"), "modulo")
            .remark
            .as_ref()
            .unwrap()
            .contains("maintenance8")
    );
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_the_default_stays() {
    let cases = [
        ("char", "127", Some("0x7f")),
        ("char", "128", None),
        ("char", "-129", None),
        ("char", "0xff", Some("0xff")),
        ("char", "0x100", None),
        ("uint", "-1", None),
        ("uint", "4294967295u", Some("0xffffffff")),
        ("uint", "4294967296", None),
        ("uint", "1.5", None),
        ("uint", "0x", None),
        ("half", "65504", Some("0x7bff")),
        ("half", "70000", None),
        ("float", "1e39", None),
        ("float", "-inf", Some("0xff800000")),
        ("float", "0.1f", Some("0x3dcccccd")),
        ("float", "0x40000000", Some("0x40000000")),
        ("float", "1,5", None),
    ];
    for (ty, value, bits) in cases {
        let all = specialized(
            format!("{TYPES} %a = OpSpecConstant %{ty} 1"),
            &format!("0:{value}"),
        );
        let it = named(&all, "a");
        assert_eq!(
            it.refused.is_none().then_some(&*it.bits[0]),
            bits,
            "{ty} {value}"
        );
        assert_eq!(
            (it.value == it.default, all.findings.len()),
            (bits.is_none(), usize::from(bits.is_none())),
            "{ty} {value}"
        );
    }
    let all = specialized(format!("{TYPES} %a = OpSpecConstantTrue %bool"), "0:2 5:1");
    assert_eq!(
        Vec::from_iter(all.findings.iter().map(|it| it.code)),
        ["bad-spec-value", "unknown-spec-id"]
    );
}

#[test]
fn a_huge_composite_costs_nothing_and_can_be_looked_into() {
    let all = specialized(
        format!(
            "{TYPES} %many = OpConstant %uint 4000000000  %array = OpTypeArray %ivec2 %many  %zero = OpConstantNull %array
            %one = OpSpecConstantOp %int CompositeExtract %zero 3999999999 1  %all = OpSpecConstantOp %array Select %yes %zero %zero"
        ),
        "",
    );
    assert_eq!(named(&all, "one").bits, ["0x00000000"]);
    assert!(named(&all, "all").bits.is_empty() && named(&all, "all").remark.is_some());
}
