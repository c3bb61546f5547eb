//! What modules need. `cargo xtask conformance` holds the same fixtures against spirv-val.

mod open;

use std::fmt::Write;

use open::{Module, fixture, joined, numbers, text};
use spvlens_engine::Engine;
use spvlens_protocol::needs::{Host, Needed, Needs, Requirement, Survey, Tabulate};
use spvlens_protocol::{Ask, Severity};

fn needed(file: impl AsRef<[u8]>) -> Needed {
    Module::open(file).ask(Needs {
        look: numbers(),
        ..Default::default()
    })
}

fn report(name: &str) -> Needed {
    needed(fixture(&format!("reports/{name}.spv")))
}

fn steps(needed: &Needed) -> Vec<&str> {
    needed.enable.steps.iter().map(|step| &*step.name).collect()
}

fn named<'n>(needed: &'n Needed, name: &str) -> &'n Requirement {
    needed
        .capabilities
        .iter()
        .find(|it| it.name == name)
        .expect(name)
}

/// A compute shader with these declarations, globals and statements.
fn shader(declarations: &str, globals: &str, body: &str) -> Needed {
    needed(format!(
        r#"OpCapability Shader {declarations} OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32 {globals}
        %main = OpFunction %void None %fn  %start = OpLabel {body} OpReturn OpFunctionEnd"#
    ))
}

#[test]
fn a_capability_is_traced_to_its_source_line_and_its_feature() {
    let needed = report("cap-int64-blame");
    let int64 = named(&needed, "Int64");
    assert_eq!(text(&int64.causes[0].sites[0].row), "%34 = OpTypeInt 64 0");
    let users = int64.causes[0].users.iter().map(|it| {
        format!(
            "{} {}",
            text(&it.row),
            it.source.as_ref().map_or("", |it| &it.label)
        )
    });
    assert_eq!(
        Vec::from_iter(users),
        [
            "%35 = OpUConvert %34 %33 input.comp:8",
            "%37 = OpIMul %34 %35 %36 input.comp:8",
            "%36 = OpConstant %34 5 "
        ]
    );
    assert_eq!(
        joined(&int64.host.lines()[0]),
        "VkPhysicalDeviceFeatures::shaderInt64"
    );
}

#[test]
fn what_is_unused_must_be_enabled_all_the_same() {
    let needed = report("cap-unused");
    assert_eq!(needed.unused, ["Int64", "Float64"]);
    assert_eq!(steps(&needed), ["shaderFloat64", "shaderInt64"]);
}

#[test]
fn an_atomic_on_an_image_needs_the_feature_for_images() {
    let host = Host {
        vulkan: Some("1.1".to_owned()),
        ..Default::default()
    };
    let needed = Module::fixture("reports/cap-int64-image.spv").ask(Needs {
        host,
        ..Default::default()
    });
    assert_eq!(
        steps(&needed),
        [
            "shaderImageInt64Atomics",
            "shaderInt64",
            "VK_EXT_shader_image_atomic_int64"
        ]
    );
    assert_eq!(named(&needed, "Int64Atomics").host.lines().len(), 1);
}

#[test]
fn a_header_may_ask_for_more_than_the_contents() {
    let needed = report("version-too-new");
    assert_eq!(
        (
            &*needed.version.to_string(),
            &*needed.enable.api.to_string(),
            &*needed.lowest_version.name
        ),
        ("1.5", "Vulkan 1.2", "SPIR-V 1.0")
    );
}

#[test]
fn what_spirv_val_does_not_ask_for_is_missing_with_a_warning_and_counts() {
    let needed = shader(
        "",
        "%cubes = OpTypeImage %float Cube 0 1 0 1 Unknown  %double = OpTypeFloat 64",
        "",
    );
    assert_eq!(needed.missing, ["SampledCubeArray", "Float64"]);
    assert_eq!(
        Vec::from_iter(needed.diagnostics.iter().map(|it| it.severity)),
        [Severity::Warning, Severity::Error]
    );
    assert_eq!(steps(&needed), ["imageCubeArray", "shaderFloat64"]);
}

#[test]
fn an_implied_capability_costs_its_feature_only_if_it_is_used() {
    let needed = shader(
        "OpCapability Int64Atomics OpCapability MultiViewport",
        "%long = OpTypeInt 64 1",
        "",
    );
    assert_eq!(
        joined(&named(&needed, "Int64Atomics").remark),
        "Only Int64, which it implies, is used."
    );
    assert_eq!(
        (&needed.missing[..], &needed.unused[..]),
        (&[][..], &["MultiViewport".to_owned()][..])
    );
    assert_eq!(
        steps(&needed),
        ["multiViewport", "shaderBufferInt64Atomics", "shaderInt64"]
    );
}

#[test]
fn the_fixtures_get_these_verdicts() {
    let mut all = String::new();
    for name in "atomics.comp.spv descriptors.vert.spv groups.tese.spv images.frag.spv numbers.comp.spv rays.mesh.spv storage.frag.spv kernel.spvasm modes.spvasm pointers.spvasm".split(' ') {
        let needed = needed(fixture(&format!("needs/{name}")));
        writeln!(all, "{name}: {}", needed.enable.api).unwrap();
        for it in needed.capabilities.iter().chain(&needed.extensions).chain(&needed.features).chain([&needed.lowest_version]) {
            let why = joined(it.causes.first().map_or(&it.remark, |cause| &cause.reason));
            writeln!(all, "  {} {}: {why}", it.name, it.verdict.name()).unwrap();
        }
    }
    insta::assert_snapshot!(all);
}

#[test]
fn a_project_has_a_row_for_each_file_and_a_plan_for_all() {
    let mut engine = Engine::default();
    for (name, file) in [
        ("=a,b", "reports/cap-unused.spv"),
        ("bad", "damaged/dxil-container.bin"),
        ("kernel", "needs/kernel.spvasm"),
        ("new", "reports/version-too-new.spv"),
    ] {
        engine
            .answer(
                &Survey {
                    name: name.to_owned(),
                    ..Default::default()
                }
                .into(),
                &fixture(file),
            )
            .unwrap();
    }
    let host = Host {
        names: vec!["2022".to_owned()],
        ..Default::default()
    };
    let table = Tabulate::answer(
        engine
            .answer(
                &Tabulate {
                    host,
                    problems_only: true,
                    with_csv: true,
                    ..Default::default()
                }
                .into(),
                &[],
            )
            .unwrap(),
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(table.files.iter().map(|it| &*it.name)),
        ["=a,b", "bad"]
    );
    assert_eq!(
        (
            table.module_count,
            &*table.plans[0].api.to_string(),
            table.plans[0].steps.len(),
            table.plans.len()
        ),
        (3, "Vulkan 1.2", 2, 2)
    );
    let csv = table.csv.unwrap();
    assert!(
        csv.starts_with("file,SPIR-V,API,finding,missing,unused,VP_KHR_roadmap_2022,"),
        "{csv}"
    );
    assert!(
        csv.lines()
            .nth(1)
            .unwrap()
            .starts_with("\"'=a,b\",1.0,Vulkan 1.0,,,Int64 Float64,\"lacks shaderInt64"),
        "{csv}"
    );
    assert!(csv.contains("\r\nnew,1.5,Vulkan 1.2,,,,yes,"), "{csv}");
}

#[test]
fn a_module_with_words_overwritten_gets_an_answer() {
    let mut seed = 3_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    for name in [
        "atomics.comp",
        "descriptors.vert",
        "groups.tese",
        "images.frag",
        "numbers.comp",
    ]
    .repeat(40)
    {
        let mut bytes = fixture(&format!("needs/{name}.spv"));
        for _ in 0..60 {
            let word = 5 + below(bytes.len() / 4 - 5);
            bytes[4 * word] = below(90) as u8;
        }
        let needed = needed(bytes);
        assert!(
            needed.unused.iter().all(|it| needed.declared.contains(it))
                && needed
                    .missing
                    .iter()
                    .all(|it| !needed.declared.contains(it))
        );
    }
}

#[test]
fn a_block_layout_takes_the_least_feature_that_allows_it() {
    let needed = needed(fixture("needs/layouts.mesh.spv"));
    let mut features = Vec::from_iter(needed.features.iter().map(|it| &*it.name));
    features.retain(|it| it.to_lowercase().contains("layout"));
    features.sort_unstable();
    assert_eq!(
        features,
        [
            "VK_KHR_relaxed_block_layout",
            "scalarBlockLayout",
            "uniformBufferStandardLayout"
        ]
    );
    assert!(
        !steps(&needed).contains(&"VK_KHR_relaxed_block_layout"),
        "Vulkan 1.1 has it"
    );
    let term = |name: &str| {
        needed
            .enable
            .steps
            .iter()
            .find(|it| it.name == name)
            .unwrap()
            .term
            .clone()
    };
    assert_eq!(
        (term("scalarBlockLayout"), term("VK_EXT_mesh_shader")),
        (None, Some("VK_EXT_mesh_shader".to_owned()))
    );
}

#[test]
fn the_plan_is_one_that_device_creation_accepts() {
    let pointers = shader("OpCapability VariablePointers", "", "");
    assert_eq!(
        steps(&pointers),
        ["variablePointers", "variablePointersStorageBuffer"]
    );
    let layers = shader(
        r#"OpCapability ShaderViewportIndexLayerEXT  OpCapability Int8  OpExtension "SPV_EXT_shader_viewport_index_layer""#,
        "",
        "",
    );
    assert!(
        steps(&layers).contains(&"shaderOutputLayer"),
        "{:?}",
        steps(&layers)
    );
    let derivatives = shader(
        r#"OpCapability ComputeDerivativeGroupQuadsNV  OpExtension "SPV_NV_compute_shader_derivatives""#,
        "",
        "",
    );
    assert_eq!(
        steps(&derivatives),
        [
            "computeDerivativeGroupQuads",
            "VK_NV_compute_shader_derivatives"
        ]
    );
}

#[test]
fn amd_ballots_need_only_their_extension() {
    let globals = "%uint = OpTypeInt 32 0  %three = OpConstant %uint 3";
    let needed = shader(
        r#"OpCapability Groups  OpExtension "SPV_AMD_shader_ballot""#,
        globals,
        "%sum = OpGroupIAddNonUniformAMD %uint %three Reduce %three",
    );
    assert_eq!(
        (&needed.missing[..], steps(&needed)),
        (&[][..], vec!["VK_AMD_shader_ballot"])
    );
}
