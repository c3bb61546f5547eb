//! GLSL's words for the built-in variables.

use spvlens_fold::ScalarType;
use spvlens_grammar::enumerants::{BuiltIn, ExecutionModel, StorageClass};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spelling {
    pub(crate) name: &'static str,
    /// GLSL fixes the sign of an integer, and SPIR-V does not.
    pub(crate) integer: Option<ScalarType>,
    pub(crate) extension: &'static str,
}

pub(crate) const BALLOT: &str = "GL_KHR_shader_subgroup_ballot";
pub(crate) const SUBGROUP: &str = "GL_KHR_shader_subgroup_basic";
const BARYCENTRIC: &str = "GL_EXT_fragment_shader_barycentric";
const DENSITY: &str = "GL_EXT_fragment_invocation_density";
const RATE: &str = "GL_EXT_fragment_shading_rate";

/// None if GLSL has no word for it.
#[rustfmt::skip]
pub(crate) fn spelling(built_in: BuiltIn, stage: Option<ExecutionModel>, storage_class: StorageClass) -> Option<Spelling> {
    use {BuiltIn as B, ExecutionModel as E};
    let (float, int, uint) = (None, Some(ScalarType::Int), Some(ScalarType::Uint));
    let is_input = storage_class == StorageClass::Input;
    let layers = if matches!(stage, Some(E::Vertex | E::TessellationEvaluation)) { "GL_ARB_shader_viewport_layer_array" } else { "" };
    let (name, integer, extension) = match built_in {
        B::Position => ("gl_Position", float, ""),
        B::PointSize => ("gl_PointSize", float, ""),
        B::ClipDistance => ("gl_ClipDistance", float, ""),
        B::CullDistance => ("gl_CullDistance", float, ""),
        B::VertexIndex => ("gl_VertexIndex", int, ""),
        B::InstanceIndex => ("gl_InstanceIndex", int, ""),
        B::InstanceId if stage != Some(E::Vertex) => ("gl_InstanceID", int, ""),
        B::BaseVertex => ("gl_BaseVertex", int, ""),
        B::BaseInstance => ("gl_BaseInstance", int, ""),
        B::DrawIndex => ("gl_DrawID", int, ""),
        B::PrimitiveId if is_input && stage == Some(E::Geometry) => ("gl_PrimitiveIDIn", int, ""),
        B::PrimitiveId => ("gl_PrimitiveID", int, ""),
        B::InvocationId => ("gl_InvocationID", int, ""),
        B::Layer => ("gl_Layer", int, layers),
        B::ViewportIndex => ("gl_ViewportIndex", int, layers),
        B::TessLevelOuter => ("gl_TessLevelOuter", float, ""),
        B::TessLevelInner => ("gl_TessLevelInner", float, ""),
        B::TessCoord => ("gl_TessCoord", float, ""),
        B::PatchVertices => ("gl_PatchVerticesIn", int, ""),
        B::FragCoord => ("gl_FragCoord", float, ""),
        B::PointCoord => ("gl_PointCoord", float, ""),
        B::FrontFacing => ("gl_FrontFacing", float, ""),
        B::SampleId => ("gl_SampleID", int, ""),
        B::SamplePosition => ("gl_SamplePosition", float, ""),
        B::SampleMask if is_input => ("gl_SampleMaskIn", int, ""),
        B::SampleMask => ("gl_SampleMask", int, ""),
        B::FragDepth => ("gl_FragDepth", float, ""),
        B::HelperInvocation => ("gl_HelperInvocation", float, ""),
        B::FragStencilRefEXT => ("gl_FragStencilRefARB", int, "GL_ARB_shader_stencil_export"),
        B::FragSizeEXT => ("gl_FragSizeEXT", int, DENSITY),
        B::FragInvocationCountEXT => ("gl_FragInvocationCountEXT", int, DENSITY),
        B::FullyCoveredEXT => ("gl_FragFullyCoveredNV", float, "GL_NV_conservative_raster_underestimation"),
        B::BaryCoordKHR => ("gl_BaryCoordEXT", float, BARYCENTRIC),
        B::BaryCoordNoPerspKHR => ("gl_BaryCoordNoPerspEXT", float, BARYCENTRIC),
        B::ShadingRateKHR => ("gl_ShadingRateEXT", int, RATE),
        B::PrimitiveShadingRateKHR => ("gl_PrimitiveShadingRateEXT", int, RATE),
        B::NumWorkgroups => ("gl_NumWorkGroups", uint, ""),
        B::WorkgroupSize => ("gl_WorkGroupSize", uint, ""),
        B::WorkgroupId => ("gl_WorkGroupID", uint, ""),
        B::LocalInvocationId => ("gl_LocalInvocationID", uint, ""),
        B::GlobalInvocationId => ("gl_GlobalInvocationID", uint, ""),
        B::LocalInvocationIndex => ("gl_LocalInvocationIndex", uint, ""),
        B::SubgroupSize => ("gl_SubgroupSize", uint, SUBGROUP),
        B::NumSubgroups => ("gl_NumSubgroups", uint, SUBGROUP),
        B::SubgroupId => ("gl_SubgroupID", uint, SUBGROUP),
        B::SubgroupLocalInvocationId => ("gl_SubgroupInvocationID", uint, SUBGROUP),
        B::SubgroupEqMask => ("gl_SubgroupEqMask", uint, BALLOT),
        B::SubgroupGeMask => ("gl_SubgroupGeMask", uint, BALLOT),
        B::SubgroupGtMask => ("gl_SubgroupGtMask", uint, BALLOT),
        B::SubgroupLeMask => ("gl_SubgroupLeMask", uint, BALLOT),
        B::SubgroupLtMask => ("gl_SubgroupLtMask", uint, BALLOT),
        B::DeviceIndex => ("gl_DeviceIndex", int, "GL_EXT_device_group"),
        B::ViewIndex => ("gl_ViewIndex", int, "GL_EXT_multiview"),
        B::PrimitivePointIndicesEXT => ("gl_PrimitivePointIndicesEXT", uint, ""),
        B::PrimitiveLineIndicesEXT => ("gl_PrimitiveLineIndicesEXT", uint, ""),
        B::PrimitiveTriangleIndicesEXT => ("gl_PrimitiveTriangleIndicesEXT", uint, ""),
        B::CullPrimitiveEXT => ("gl_CullPrimitiveEXT", float, ""),
        B::LaunchIdKHR => ("gl_LaunchIDEXT", uint, ""),
        B::LaunchSizeKHR => ("gl_LaunchSizeEXT", uint, ""),
        B::WorldRayOriginKHR => ("gl_WorldRayOriginEXT", float, ""),
        B::WorldRayDirectionKHR => ("gl_WorldRayDirectionEXT", float, ""),
        B::ObjectRayOriginKHR => ("gl_ObjectRayOriginEXT", float, ""),
        B::ObjectRayDirectionKHR => ("gl_ObjectRayDirectionEXT", float, ""),
        B::RayTminKHR => ("gl_RayTminEXT", float, ""),
        B::RayTmaxKHR => ("gl_RayTmaxEXT", float, ""),
        B::InstanceCustomIndexKHR => ("gl_InstanceCustomIndexEXT", int, ""),
        B::ObjectToWorldKHR => ("gl_ObjectToWorldEXT", float, ""),
        B::WorldToObjectKHR => ("gl_WorldToObjectEXT", float, ""),
        B::HitKindKHR => ("gl_HitKindEXT", uint, ""),
        B::IncomingRayFlagsKHR => ("gl_IncomingRayFlagsEXT", uint, ""),
        B::RayGeometryIndexKHR => ("gl_GeometryIndexEXT", int, ""),
        B::CullMaskKHR => ("gl_CullMaskEXT", uint, "GL_EXT_ray_cull_mask"),
        B::HitTriangleVertexPositionsKHR => ("gl_HitTriangleVertexPositionsEXT", float, "GL_EXT_ray_tracing_position_fetch"),
        _ => return None,
    };
    Some(Spelling { name, integer, extension })
}

/// Whether GLSL has it in `gl_PerVertex`.
pub(crate) fn is_per_vertex(built_in: BuiltIn) -> bool {
    matches!(
        built_in,
        BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
    )
}

/// The array of blocks that has it, where a stage has it for each of several vertices or primitives.
pub(crate) fn array_of(
    built_in: BuiltIn,
    stage: ExecutionModel,
    storage_class: StorageClass,
) -> Option<&'static str> {
    use BuiltIn as B;
    let is_per_primitive = matches!(
        built_in,
        B::PrimitiveId
            | B::Layer
            | B::ViewportIndex
            | B::CullPrimitiveEXT
            | B::PrimitiveShadingRateKHR
    );
    match (stage, storage_class) {
        (ExecutionModel::MeshEXT, StorageClass::Output) if is_per_primitive => {
            Some("gl_MeshPrimitivesEXT")
        }
        _ if !is_per_vertex(built_in) => None,
        (ExecutionModel::MeshEXT | ExecutionModel::MeshNV, _) => Some("gl_MeshVerticesEXT"),
        (_, StorageClass::Input) => Some("gl_in"),
        _ => Some("gl_out"),
    }
}
