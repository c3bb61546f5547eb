//! The interface that a script gets is whole, and past a limit it has an error and no other facts.

mod open;

use open::Module;
use spvlens_engine::{Interface, Language};
use spvlens_protocol::reflect::{Reflect, Reflected};
use spvlens_protocol::{Diagnostic, Severity};

const TYPES: &str = "%void = OpTypeVoid  %type = OpTypeFunction %void  %int = OpTypeInt 32 1
    %sampler = OpTypeSampler  %pointer = OpTypePointer UniformConstant %sampler\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn reflected(text: &str) -> Reflected {
    Interface::read(text).reflect(&[])
}

fn errors(diagnostics: &[Diagnostic]) -> Vec<&str> {
    let errors = diagnostics
        .iter()
        .filter(|it| it.severity == Severity::Error);
    errors.map(|it| &*it.code).collect()
}

fn function(name: &str, body: &str) -> String {
    format!(
        "%{name} = OpFunction %void None %type  %{name}_start = OpLabel {body} OpReturn OpFunctionEnd"
    )
}

fn aliases(count: usize) -> String {
    lines(count, |at| {
        format!("OpDecorate %v{at} DescriptorSet 0  OpDecorate %v{at} Binding 0")
    }) + TYPES
        + &lines(count, |at| {
            format!("%v{at} = OpVariable %pointer UniformConstant")
        })
}

/// A block of push constants whose one member is `depth` structs deep.
fn nested(depth: usize) -> String {
    lines(depth + 1, |at| {
        format!("OpMemberDecorate %s{} 0 Offset 0", at + 1)
    }) + "%s0 = OpTypeFloat 32\n"
        + &lines(depth + 1, |at| {
            format!("%s{} = OpTypeStruct %s{at}", at + 1)
        })
        + &format!(
            "%p = OpTypePointer PushConstant %s{}  %v = OpVariable %p PushConstant",
            depth + 1
        )
}

#[test]
fn long_names_are_whole() {
    let name = "n".repeat(3000);
    let text = format!(
        r#"OpEntryPoint GLCompute %main "{name}"  OpName %block "{name}"  OpMemberName %block 0 "{name}"
        OpDecorate %main LinkageAttributes "_Z3000{name}i" Export  OpMemberDecorate %block 0 Offset 0  {TYPES}
        %block = OpTypeStruct %int  %p = OpTypePointer PushConstant %block  %1 = OpVariable %p PushConstant {}"#,
        function("main", "")
    );
    let all = reflected(&text);
    let block = &all.push_constants[0];
    assert_eq!(
        [
            &all.entry_points[0].name,
            &block.name,
            &block.members[0].name
        ],
        [&name; 3]
    );
    assert_eq!(all.exports[0].name, format!("_Z3000{name}i"));
    assert!(
        Interface::read(&text)
            .host_structs(&[], Language::C)
            .source
            .contains(&format!("int32_t {name}"))
    );

    let brief = Module::open(&text).ask(Reflect {
        is_brief: true,
        ..Default::default()
    });
    assert!(brief.entry_points[0].name.ends_with("n…"));
}

#[test]
fn lists_within_an_entry_are_whole() {
    assert_eq!(reflected(&aliases(20)).bindings[0].aliases.len(), 19);
    let brief = Module::open(aliases(20)).ask(Reflect {
        is_brief: true,
        ..Default::default()
    });
    assert!(brief.diagnostics[0].message.contains("first 16 aliases"));

    let twenty = " %int".repeat(20);
    let all = reflected(&format!(
        r#"{} {} OpExecutionMode %main LocalSize 2 3 4  OpDecorate %import LinkageAttributes "f" Import  {TYPES}
        %in = OpTypePointer Input %int  %input = OpVariable %in Input  %wide = OpTypeFunction %void {twenty}
        %one = OpConstant %int 1  %struct = OpTypeStruct {twenty}  %ones = OpSpecConstantComposite %struct {}
        %import = OpFunction %void None %wide  OpFunctionEnd {}"#,
        lines(20, |at| format!(
            "OpEntryPoint GLCompute %main \"e{at}\" %input"
        )),
        "OpExecutionMode %main ContractionOff\n".repeat(600),
        " %one".repeat(20),
        function("main", "")
    ));
    assert_eq!(all.diagnostics, []);
    assert_eq!(all.inputs[0].entry_points.len(), 20);
    assert_eq!(
        (
            all.entry_points[0].modes.len(),
            all.entry_points[0].workgroup_size
        ),
        (601, Some([2, 3, 4]))
    );
    assert_eq!(
        all.imports[0].type_name,
        format!("void({})", ["int"; 20].join(", "))
    );
    assert!(
        all.spec_constants[0]
            .expression
            .as_ref()
            .unwrap()
            .ends_with(&format!("({})", ["1"; 20].join(", ")))
    );
}

#[test]
fn a_binding_that_only_the_last_of_many_entry_points_uses_is_used() {
    const COUNT: usize = 600;
    let all = reflected(
        &[
            lines(COUNT, |at| {
                format!("OpEntryPoint GLCompute %e{at} \"e{at}\"")
            }),
            lines(COUNT, |at| {
                format!("OpExecutionMode %e{at} LocalSize 1 1 1")
            }),
            aliases(1),
            lines(COUNT, |at| {
                function(
                    &format!("f{at}"),
                    &format!("%r{at} = OpFunctionCall %void %f{}", at + 1),
                )
            }),
            function(&format!("f{COUNT}"), "") + "\n",
            lines(COUNT, |at| {
                let load = if at + 1 == COUNT {
                    "%loaded = OpLoad %sampler %v0"
                } else {
                    ""
                };
                function(
                    &format!("e{at}"),
                    &format!("%c{at} = OpFunctionCall %void %f0 {load}"),
                )
            }),
        ]
        .concat(),
    );
    assert_eq!(all.diagnostics, []);
    assert!(all.bindings[0].is_used);
    assert_eq!(
        all.entry_points
            .iter()
            .filter(|it| it.workgroup_size.is_some())
            .count(),
        COUNT
    );
}

#[test]
fn past_the_size_of_a_list_its_entries_are_still_whole() {
    let all = reflected(&aliases(1500));
    assert_eq!(errors(&all.diagnostics), ["report-limit"]);
    assert!((1..1500).contains(&all.bindings.len()));
    assert!(all.bindings.iter().all(|it| it.aliases.len() == 1499));
}

#[test]
fn each_other_limit_is_an_error() {
    assert_eq!(reflected(&nested(48)).diagnostics, []);
    assert_eq!(
        Interface::read(&nested(49))
            .host_structs(&[], Language::C)
            .diagnostics,
        []
    );
    let array = format!("{TYPES} %many = OpConstant %int 5000  %array = OpTypeArray %int %many");
    let pointers = lines(40, |at| {
        format!("%p{} = OpTypePointer Input %p{at}", at + 1)
    });
    for text in [
        nested(49),
        nested(49).replace("PushConstant", "Input"),
        format!("{array} %all = OpSpecConstantCompositeReplicateEXT %array %many"),
        format!(
            "{array} %all = OpConstantCompositeReplicateEXT %array %many  %changed = OpSpecConstantOp %array CompositeInsert %many %all 0"
        ),
        format!("%p0 = OpTypeBool {pointers} %v = OpVariable %p40 Input"),
    ] {
        assert_eq!(
            errors(&reflected(&text).diagnostics),
            ["report-limit"],
            "{text}"
        );
    }
    assert_eq!(
        errors(&reflected(&nested(300)).diagnostics)[0],
        "type-too-deep"
    );
}

#[test]
fn an_error_after_many_warnings_still_counts() {
    let text = format!(
        "OpDecorate %array ArrayStride 4000000000  {TYPES} %two = OpConstant %int 2  %array = OpTypeArray %int %two
        %block = OpTypeStruct {} %array  %p = OpTypePointer Uniform %block  %v = OpVariable %p Uniform",
        " %int".repeat(60)
    );
    assert_eq!(errors(&reflected(&text).diagnostics), ["more-findings"]);
}

#[test]
fn every_pair_of_stages_and_every_member_is_compared() {
    let stage = |stage: &str, count, last: &str| {
        Interface::read(&format!(
            "{} {} {TYPES} %float = OpTypeFloat 32  %block = OpTypeStruct {} {last}
            %p = OpTypePointer PushConstant %block  %v = OpVariable %p PushConstant {}",
            lines(count, |at| format!("OpEntryPoint {stage} %main \"e{at}\"")),
            lines(601, |at| format!(
                "OpMemberDecorate %block {at} Offset {}",
                4 * at
            )),
            " %int".repeat(600),
            function("main", "%loaded = OpLoad %block %v")
        ))
    };
    let fragment = stage("Fragment", 1, "%float");
    let connected = stage("Vertex", 20, "%int").connect(&[], Some(&fragment));
    assert_eq!(
        (connected.connections.len(), connected.diagnostics.len()),
        (20, 0)
    );
    assert_eq!(
        connected.connections[19].conflicts[0].code,
        "layout-conflict"
    );
    let connected = fragment.connect(&[], Some(&stage("Vertex", 257, "%int")));
    assert_eq!(errors(&connected.diagnostics), ["report-limit"]);
}
