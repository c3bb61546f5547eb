//! The limits, the flags that relax a rule, and what a finding says beside its code.

use spvlens_model::Model;
use spvlens_needs::Requirements;
use spvlens_validate::{Environment, Limits, MAX_FINDINGS, Options, Validation, Verdict, validate};

fn check(decorations: &str, globals: &str, body: &str, options: &Options) -> Validation {
    let text = format!(
        "; SPIR-V\n; Version: 1.3
        OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1  {decorations}
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %true = OpConstantTrue %bool
        %uint = OpTypeInt 32 0  %u1 = OpConstant %uint 1  %float = OpTypeFloat 32
        %vec3 = OpTypeVector %float 3  %v3 = OpConstantNull %vec3  {globals}
        %main = OpFunction %void None %fn  %entry = OpLabel  {body}  OpReturn  OpFunctionEnd"
    );
    let loaded = spvlens_container::load_with_names(text.as_bytes());
    let model = Model::new(loaded.module.unwrap());
    validate(&model, &Requirements::of(&model), options)
}

fn codes(validation: &Validation) -> Vec<&str> {
    validation.findings.iter().map(|it| it.code).collect()
}

fn within(environment: &str) -> Options {
    Options {
        environment: Environment::named(environment).unwrap(),
        ..Options::default()
    }
}

#[test]
fn each_limit_allows_its_number_and_no_more() {
    type Limit = fn(&mut Limits) -> &mut u32;
    let locals = "%ptr = OpTypePointer Function %uint  %record = OpTypeStruct %vec3  %ptr_record = OpTypePointer Function %record  %ptr_float = OpTypePointer Function %float  %u0 = OpConstant %uint 0";
    let nested = "OpSelectionMerge %end None  OpBranchConditional %true %then %end
        %then = OpLabel  OpSelectionMerge %join None  OpBranchConditional %true %inner %join
        %inner = OpLabel  OpBranch %join  %join = OpLabel  OpBranch %end  %end = OpLabel";
    #[rustfmt::skip]
    let rows: [(Limit, u32, &str, &str, &str); 9] = [
        (|it| &mut it.struct_members, 2, "%pair = OpTypeStruct %uint %uint", "", "limit"),
        (|it| &mut it.struct_depth, 2, "%inner = OpTypeStruct %uint  %outer = OpTypeStruct %inner", "", "limit"),
        (|it| &mut it.function_args, 2, "%binary = OpTypeFunction %void %uint %uint", "", "limit"),
        (|it| &mut it.global_variables, 2, "%ptr = OpTypePointer Private %uint  %a = OpVariable %ptr Private  %b = OpVariable %ptr Private", "", "limit"),
        (|it| &mut it.local_variables, 2, locals, "%a = OpVariable %ptr Function  %b = OpVariable %ptr Function", "limit"),
        (|it| &mut it.access_chain_indexes, 2, locals, "%a = OpVariable %ptr_record Function  %y = OpAccessChain %ptr_float %a %u0 %u1", "limit"),
        (|it| &mut it.switch_branches, 2, "", "OpSelectionMerge %end None  OpSwitch %u1 %end 0 %end 1 %end  %end = OpLabel", "limit"),
        (|it| &mut it.control_flow_nesting_depth, 2, "", nested, "nesting-limit"),
        (|it| &mut it.id_bound, 12, "", "", "id-bound-limit"),
    ];
    for (limit, count, globals, body, code) in rows {
        let mut options = Options::default();
        *limit(&mut options.limits) = count;
        assert_eq!(
            check("", globals, body, &options).verdict,
            Verdict::Valid,
            "{globals} {body}"
        );
        *limit(&mut options.limits) = count - 1;
        assert_eq!(
            codes(&check("", globals, body, &options)),
            [code],
            "{globals} {body}"
        );
    }
}

#[test]
fn an_environment_takes_versions_up_to_its_own() {
    assert_eq!(
        check("", "", "", &within("vulkan1.1")).verdict,
        Verdict::Valid
    );
    assert_eq!(
        codes(&check("", "", "", &within("vulkan1.0"))),
        ["version-not-allowed"]
    );
}

#[test]
fn a_layout_names_the_feature_that_allows_it() {
    let decorations = "OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0  OpMemberDecorate %block 1 Offset 12";
    let globals = "%block = OpTypeStruct %vec3 %vec3  %ptr = OpTypePointer PushConstant %block  %constants = OpVariable %ptr PushConstant";
    let vulkan = within("vulkan1.1");
    assert_eq!(
        check(decorations, globals, "", &vulkan).findings[0].feature,
        Some("scalarBlockLayout")
    );
    for options in [
        Options {
            scalar_block_layout: true,
            ..vulkan.clone()
        },
        Options {
            skip_block_layout: true,
            ..vulkan
        },
    ] {
        assert_eq!(
            check(decorations, globals, "", &options).verdict,
            Verdict::Valid
        );
    }
}

#[test]
fn a_finding_marks_its_operand_and_points_at_the_definition() {
    let found = &check(
        "",
        "",
        "%product = OpFMul %vec3 %v3 %u1",
        &Options::default(),
    )
    .findings[0];
    assert_eq!(
        found.message,
        "the second operand `%u1` of `OpFMul` is `uint`; it must be `vec3`, like the result"
    );
    assert_eq!(
        (found.operand, found.related[0].instruction.0),
        (Some(4), 9)
    );
    assert!(
        found.source.url.ends_with("#OpFMul"),
        "{}",
        found.source.url
    );
}

#[test]
fn unrelated_mistakes_are_all_found_in_one_run() {
    let body = "%product = OpFMul %vec3 %v3 %u1  %w = OpCompositeExtract %float %v3 3
        OpBranchConditional %true %then %end  %then = OpLabel  OpBranch %end  %end = OpLabel";
    let validation = check(
        "OpDecorate %bool Block",
        "%wide = OpTypeMatrix %vec3 5",
        body,
        &Options::default(),
    );
    assert_eq!(
        codes(&validation),
        [
            "decoration-target",
            "matrix-columns",
            "operand-type",
            "index-out-of-range",
            "no-merge"
        ]
    );
}

#[test]
fn errors_past_the_limit_are_counted() {
    let body = String::from_iter(
        (0..=MAX_FINDINGS).map(|it| format!("%w{it} = OpCompositeExtract %float %v3 3\n")),
    );
    let validation = check("", "", &body, &Options::default());
    assert_eq!(
        (validation.findings.len() as u32, validation.error_count),
        (MAX_FINDINGS, MAX_FINDINGS + 1)
    );
}

#[test]
fn what_is_newer_than_the_tables_is_never_valid() {
    let unknown = "!0x0001fff0";
    assert!(matches!(
        check("", "", unknown, &Options::default()).verdict,
        Verdict::CannotTell(_)
    ));
    let beside_a_mistake = format!("%w = OpFMul %vec3 %v3 %u1  {unknown}");
    assert_eq!(
        check("", "", &beside_a_mistake, &Options::default()).verdict,
        Verdict::Invalid
    );
}
