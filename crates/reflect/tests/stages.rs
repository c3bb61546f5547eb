//! Whether two stages fit.

use spvlens_model::Model;
use spvlens_reflect::{Detail, Reflection};

/// The findings for a stage that has `%pointer` to `%own` as its one variable, of this class.
fn between(stages: [(&str, &str, &str); 2]) -> Vec<String> {
    let [first, second] = stages.map(|(stage, class, types)| {
        let text = format!(
            r#"OpEntryPoint {stage} %main "main" %v  OpDecorate %v Location 0  OpDecorate %v DescriptorSet 0  OpDecorate %v Binding 0
            OpDecorate %wide ArrayStride 32  OpDecorate %narrow ArrayStride 16  OpMemberDecorate %patch 0 Patch
            %float = OpTypeFloat 32  %uint = OpTypeInt 32 0  %two = OpConstant %uint 2  %one = OpTypeStruct %float  %patch = OpTypeStruct %float
            %wide = OpTypeArray %one %two  %narrow = OpTypeArray %one %two  {types}
            %pointer = OpTypePointer {class} %own  %v = OpVariable %pointer {class}
            %main = OpFunction %own None %own  %start = OpLabel  %value = OpLoad %own %v  OpReturn  OpFunctionEnd"#
        );
        Model::new(spvlens_container::load(text.as_bytes()).module.unwrap())
    });
    let [first, second] =
        [&first, &second].map(|it| Reflection::new(it.with_defaults(), Detail::Full));
    let found = first.connect(Some(&second)).0.remove(0);
    let joints = found.variables.iter().chain(&found.conflicts).map(|it| {
        format!(
            "{} {}",
            it.severity
                .map_or("ok".to_owned(), |it| format!("{it:?}").to_lowercase()),
            it.code
        )
    });
    joints.chain(found.remark.map(str::to_owned)).collect()
}

#[test]
fn stages_differ_in_what_their_types_do_not_name() {
    let both = |classes: [&'static str; 2], types: [&'static str; 2]| {
        between([
            ("Vertex", classes[0], types[0]),
            ("Fragment", classes[1], types[1]),
        ])
    };
    assert_eq!(
        both(
            ["Uniform"; 2],
            ["%own = OpTypeStruct %wide", "%own = OpTypeStruct %narrow"]
        ),
        ["warning layout-conflict"]
    );
    let images = [
        "%own = OpTypeImage %float 2D 0 0 0 1 Unknown",
        "%own = OpTypeImage %uint 2D 0 0 0 1 Unknown",
    ];
    assert_eq!(
        both(["UniformConstant"; 2], images),
        ["error image-conflict"]
    );
    let structs = [
        "%pair = OpTypeStruct %float %float  %own = OpTypeArray %pair %two",
        "%own = OpTypeArray %one %two",
    ];
    assert_eq!(
        both(["Output", "Input"], structs),
        ["warning type-mismatch"]
    );
    assert_eq!(
        both(
            ["Output", "Input"],
            [
                "%own = OpTypeArray %uint %two",
                "%own = OpTypeArray %float %two"
            ]
        ),
        ["error type-mismatch"]
    );

    let patches = (
        "TessellationControl",
        "Output",
        "%own = OpTypeArray %patch %two",
    );
    assert_eq!(
        between([
            patches,
            (
                "TessellationEvaluation",
                "Input",
                "%own = OpTypeArray %wide %two"
            )
        ]),
        // Neither has the modes of tessellation.
        [
            "error rate-mismatch",
            "error mode-mismatch",
            "error mode-mismatch"
        ]
    );
    assert!(
        between([patches, ("Fragment", "Input", "%own = OpTypeBool")])[0]
            .starts_with("Neither stage feeds")
    );
}
