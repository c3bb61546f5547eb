//! Each valid-usage rule that is applied to modules applies to one that is written for it.

use spvlens_device::{Handling, UsageRule};

use super::case::*;
use crate::{Requirements, Runtime};

fn declaring(capability: &str) -> Case {
    Case::default().declaring(&format!("OpCapability {capability}"))
}

fn interface(stage: &'static str, ty: &str) -> Case {
    let case = variable("Input", &format!("%t = {ty}")).annotated("OpDecorate %v Location 0");
    case.in_stage(stage).listing("%v")
}

/// A ray with these flags, which starts at `near` and ends at 1.
fn ray(flags: u32, near: &str) -> Case {
    globals(&format!(
        "%flags = OpConstant %int {flags}  %near = OpConstant %float {near}"
    ))
    .running("OpTraceRayKHR %any %flags %zero %zero %zero %zero %any %near %any %one %any")
}

fn moving_ray(time: &str) -> Case {
    globals(&format!("%time = OpConstant %float {time}")).running(
        "OpTraceRayMotionNV %any %zero %zero %zero %zero %zero %any %one %any %one %time %any",
    )
}

/// A new rule does not compile until it has a case here.
#[rustfmt::skip]
fn case_for(rule: UsageRule) -> Case {
    use UsageRule as R;
    let attachment = "OpTypeImage %float SubpassData 0 0 0 2 Unknown";
    match rule {
        R::Specialization => mode("LocalSize 0 1 1"),
        R::InputAttachmentArray => variable("UniformConstant", &format!("%e = {attachment}  %t = OpTypeArray %e %two")),
        R::SharedInputAttachment => bound("UniformConstant", &format!("%t = {attachment}"))
            .with("%w = OpVariable %p UniformConstant")
            .annotated("OpDecorate %v InputAttachmentIndex 0  OpDecorate %w InputAttachmentIndex 0")
            .running("%r = OpLoad %t %w"),
        R::TexelComponents => bound("UniformConstant", "%t = OpTypeImage %float 2D 0 0 0 2 Rg32f").running("OpImageWrite %loaded %zero %one"),
        R::ByteInterface => interface("Vertex", "OpTypeInt 8 0"),
        R::GeometryCounts => mode("OutputVertices 0").in_stage("Geometry"),
        R::MeshOutputCounts => mode("OutputVertices 1").in_stage("MeshEXT").running("OpSetMeshOutputsEXT %two %zero"),
        R::RayFlags => ray(1 | 2, "0"),
        R::RayExtent => ray(0, "2"),
        R::RayTime => moving_ray("1.5"),
        R::HitKind => globals("%kind = OpConstant %int 128").running("%r = OpReportIntersectionKHR %bool %one %kind"),
        R::UniformFlowWithRepacking => ray(0, "0").annotated("OpExecutionMode %main SubgroupUniformControlFlowKHR"),
        R::ProcessedImage => image("2D 0 0 0 1").running("%r = OpImageSampleWeightedQCOM %float %image %one %image"),
        R::ShaderTensor => globals("%t = OpTypeTensorARM %float"),
        R::GraphInShader => declaring("GraphARM"),

        R::EarlierStage => interface("Fragment", "OpTypeVector %float 3"),
        R::TaskPayload => bound("TaskPayloadWorkgroupEXT", "%t = OpTypeStruct %int").in_stage("MeshEXT"),
        R::DeviceScope => body("OpMemoryBarrier %Device %zero"),
        R::FullSubgroups => matrix("%Subgroup").declaring("; Version: 1.5\n"),
        R::MatrixWorkgroupWidth | R::MatrixShapes => matrix("%Subgroup"),
        R::RuntimeDescriptorCount => bound("UniformConstant", "%e = OpTypeSampler  %t = OpTypeRuntimeArray %e"),
        R::Multisampled => image("2D 0 0 1 1"),
        R::FormatlessAccess => image("2D 0 0 0 2"),
        R::ImageAtomics => image("2D 0 0 0 2").running("%r = OpImageTexelPointer %p %v %zero %zero"),
        R::BufferAddress => declaring("PhysicalStorageBufferAddresses").with("%p = OpTypePointer PhysicalStorageBuffer %int  %v = OpUndef %p").running("%r = OpLoad %int %v"),
        R::InterpolationOffset => declaring("InterpolationFunction  %glsl = OpExtInstImport \"GLSL.std.450\"").running("%r = OpExtInst %float %glsl InterpolateAtOffset %any %any"),
        R::DualSourceBlend => variable("Output", "%t = OpTypeVector %float 4").annotated("OpDecorate %v Location 0  OpDecorate %v Index 1").in_stage("Fragment").listing("%v"),
        R::PointsWithoutSize => mode("PointMode").in_stage("TessellationEvaluation"),
        R::Multiview => Case::default().in_stage("TessellationControl"),
        R::SampleShadingInRegion => declaring("SampleRateShading").in_stage("Fragment"),
        R::TileImageSamples => body("%r = OpDepthAttachmentReadEXT %float"),
        R::TopLevelStructure | R::RayPayloads => ray(0, "0"),
        R::SkippedGeometry => ray(256, "0"),
        R::RayMotion => moving_ray("0.5"),
        R::VertexPositions => declaring("RayTracingPositionFetchKHR"),
        R::OpacityMicromaps => Case::default().annotated("OpExecutionModeId %main OpacityMicromapIdKHR %yes"),
        R::WideIndexes => globals("%t = OpTypeInt 64 0").running("%r = OpArrayLength %t %any 0"),
        R::BlockMatchSampler => image("2D 0 0 0 1").running("%r = OpImageBlockMatchSADQCOM %float %image %any %image %any %any"),
        R::TileShading => declaring("TileShadingQCOM"),
        R::DescriptorHeap => declaring("DescriptorHeapEXT"),

        R::VectorTypes => declaring("CooperativeVectorNV").with("%t = OpTypeVectorIdEXT %float %two"),
        R::MutableDescriptors => mixed_binding(),
        R::ExecutionGraphs => declaring("ShaderEnqueueAMDX"),
        R::DataGraphs => declaring("GraphARM").in_stage(""),
    }
}

fn rules_of(case: &Case) -> Vec<UsageRule> {
    let model = case.model();
    let runtime = Runtime::of(&model.with_defaults(), &Requirements::of(&model), &[]);
    runtime.findings.iter().map(|it| it.rule).collect()
}

#[test]
fn each_applies_to_its_case_which_breaks_no_other() {
    assert_eq!(rules_of(&Case::default()), []);
    let wrong = UsageRule::ALL.iter().filter_map(|&rule| {
        let mut applied = rules_of(&case_for(rule));
        applied.retain(|it| *it == rule || it.handling() == Handling::Check);
        (applied != [rule]).then_some((rule, applied))
    });
    assert_eq!(Vec::from_iter(wrong), []);
}
