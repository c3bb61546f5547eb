//! What Vulkan asks of each built-in, from "Built-In Variables" in its chapter on shader interfaces.

use spvlens_grammar::enumerants::{BuiltIn as B, ExecutionModel as E};

use crate::prelude::*;

type Stages = &'static [E];

/// The rules for one built-in. Each number ends a VUID, and is 0 where spirv-val gives none.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) built_in: B,
    pub(super) data: Expected<'static>,
    /// The stages that may have it as an input.
    pub(super) inputs: Stages,
    pub(super) outputs: Stages,
    pub(super) stage_vuid: u32,
    pub(super) class_vuid: u32,
    pub(super) data_vuid: u32,
    /// For an input in a stage that may only write it, and the other way round.
    pub(super) direction_vuids: [u32; 2],
    pub(super) placement: Placement,
    /// Whether spirv-val checks it.
    pub(super) is_enforced: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    Anywhere,
    /// Never a member of a struct.
    Variable,
    /// In a stage that has several vertices, a variable may be an array of it.
    PerVertex,
    /// A mesh shader writes an array of it. The VUIDs are for the decoration, the type, and the
    /// length of a variable and of an array of blocks.
    PerPrimitive([u32; 4]),
    /// The vertices of each primitive, under this mode. The VUIDs are for the mode and the length.
    Indices(spvlens_grammar::enumerants::ExecutionMode, [u32; 2]),
}

#[rustfmt::skip]
const ALL: Stages = &[
    E::Vertex, E::TessellationControl, E::TessellationEvaluation, E::Geometry, E::Fragment, E::TaskNV, E::MeshNV, E::TaskEXT, E::MeshEXT,
    E::RayGenerationKHR, E::IntersectionKHR, E::AnyHitKHR, E::ClosestHitKHR, E::MissKHR, E::CallableKHR, E::Kernel, E::GLCompute,
];
const ALL_BUT_COMPUTE: Stages = ALL.split_at(ALL.len() - 1).0;
const VERTEX: Stages = &[E::Vertex];
const FRAGMENT: Stages = &[E::Fragment];
const MESH: Stages = &[E::MeshEXT];
const MESH_NV: Stages = &[E::MeshNV];
const COMPUTE: Stages = &[E::GLCompute, E::TaskNV, E::MeshNV, E::TaskEXT, E::MeshEXT];
const HIT: Stages = &[E::AnyHitKHR, E::ClosestHitKHR];
const OBJECT: Stages = &[E::IntersectionKHR, E::AnyHitKHR, E::ClosestHitKHR];
const RAY: Stages = &[
    E::IntersectionKHR,
    E::AnyHitKHR,
    E::ClosestHitKHR,
    E::MissKHR,
];
const LAUNCH: Stages = crate::scopes::RAY_STAGES;
const READ_VERTICES: Stages = &[
    E::TessellationControl,
    E::TessellationEvaluation,
    E::Geometry,
];
const READ_DISTANCES: Stages = &[
    E::TessellationControl,
    E::TessellationEvaluation,
    E::Geometry,
    E::Fragment,
];
const WRITE_VERTICES: Stages = &[
    E::Vertex,
    E::TessellationControl,
    E::TessellationEvaluation,
    E::Geometry,
    E::MeshNV,
    E::MeshEXT,
];
const BEFORE_RASTERIZER: Stages = &[
    E::Vertex,
    E::TessellationEvaluation,
    E::Geometry,
    E::MeshNV,
    E::MeshEXT,
];
#[rustfmt::skip]
const READ_PRIMITIVE: Stages = &[
    E::TessellationControl, E::TessellationEvaluation, E::Geometry, E::Fragment, E::IntersectionKHR, E::AnyHitKHR, E::ClosestHitKHR, E::MeshNV, E::MeshEXT,
];

const fn one(numeric: Numeric) -> Expected<'static> {
    Expected::Numeric(numeric)
}

const BOOLEAN: Expected<'static> = one(BOOL);
const I32: Expected<'static> = one(INT32);
const IVEC2: Expected<'static> = one(INT32.components(2));
const IVEC3: Expected<'static> = one(INT32.components(3));
const IVEC4: Expected<'static> = one(INT32.components(4));
const F32: Expected<'static> = one(FLOAT32);
const VEC2: Expected<'static> = one(FLOAT32.components(2));
const VEC3: Expected<'static> = one(FLOAT32.components(3));
const VEC4: Expected<'static> = one(FLOAT32.components(4));
const INTS: Expected<'static> = Expected::Array(INT32, None);
const FLOATS: Expected<'static> = Expected::Array(FLOAT32, None);

/// The VUIDs for the stage, the storage class and the type follow each other from `first`.
const fn input(built_in: B, data: Expected<'static>, inputs: Stages, first: u32) -> Rules {
    Rules {
        built_in,
        data,
        inputs,
        outputs: &[],
        stage_vuid: first,
        class_vuid: first + 1,
        data_vuid: first + 2,
        direction_vuids: [0; 2],
        placement: Placement::Anywhere,
        is_enforced: true,
    }
}

const fn output(built_in: B, data: Expected<'static>, outputs: Stages, first: u32) -> Rules {
    Rules {
        outputs,
        ..input(built_in, data, &[], first)
    }
}

/// An input of every stage, whose VUIDs start with that for the storage class.
const fn everywhere(built_in: B, data: Expected<'static>, first: u32) -> Rules {
    input(built_in, data, ALL, first - 1)
}

/// The VUIDs are for the stage, a wrong input, a wrong output, another storage class, and the type.
const fn both(
    built_in: B,
    data: Expected<'static>,
    inputs: Stages,
    outputs: Stages,
    vuids: [u32; 5],
) -> Rules {
    let [stage_vuid, as_input, as_output, class_vuid, data_vuid] = vuids;
    Rules {
        outputs,
        class_vuid,
        data_vuid,
        direction_vuids: [as_input, as_output],
        ..input(built_in, data, inputs, stage_vuid)
    }
}

impl Rules {
    const fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    const fn vuids(self, class_vuid: u32, data_vuid: u32) -> Self {
        Self {
            class_vuid,
            data_vuid,
            ..self
        }
    }

    const fn only_specified(self) -> Self {
        Self {
            is_enforced: false,
            ..self
        }
    }

    /// Those that have a VUID with this number.
    pub(super) fn citing(number: u32) -> Option<&'static Self> {
        TABLE.iter().filter(|_| number != 0).find(|it| {
            let of_placement: &[u32] = match &it.placement {
                Placement::PerPrimitive(all) => all,
                Placement::Indices(_, all) => all,
                _ => &[],
            };
            [
                &[it.stage_vuid, it.class_vuid, it.data_vuid],
                &it.direction_vuids[..],
                of_placement,
            ]
            .concat()
            .contains(&number)
        })
    }

    pub(super) fn of(built_in: B) -> Option<&'static Self> {
        TABLE.iter().find(|it| it.built_in == built_in)
    }
}

#[rustfmt::skip]
static TABLE: &[Rules] = {
    use spvlens_grammar::enumerants::ExecutionMode as M;
    use Placement::{Indices, PerPrimitive, PerVertex, Variable};
    &[
        // Vertices and primitives
        both(B::Position, VEC4, READ_VERTICES, WRITE_VERTICES, [4318, 4319, 0, 4320, 4321]).placed(PerVertex),
        both(B::PointSize, F32, READ_VERTICES, WRITE_VERTICES, [4314, 4315, 0, 4316, 4317]).placed(PerVertex),
        both(B::ClipDistance, FLOATS, READ_DISTANCES, WRITE_VERTICES, [4187, 4188, 4189, 4190, 4191]).placed(PerVertex),
        both(B::CullDistance, FLOATS, READ_DISTANCES, WRITE_VERTICES, [4196, 4197, 4198, 4199, 4200]).placed(PerVertex),
        both(B::PrimitiveId, I32, READ_PRIMITIVE, &[E::Geometry, E::MeshNV, E::MeshEXT], [4330, 0, 4334, 0, 4337]).placed(PerPrimitive([7040, 10595, 10596, 10597])),
        both(B::Layer, I32, FRAGMENT, BEFORE_RASTERIZER, [4272, 4274, 4275, 0, 4276]).placed(PerPrimitive([7039, 10592, 10593, 10594])),
        both(B::ViewportIndex, I32, FRAGMENT, BEFORE_RASTERIZER, [4404, 4406, 4407, 0, 4408]).placed(PerPrimitive([7060, 10601, 10602, 10603])),
        output(B::PrimitiveShadingRateKHR, I32, &[E::Vertex, E::Geometry, E::MeshNV, E::MeshEXT], 4484).placed(PerPrimitive([7059, 10598, 10599, 10600])),
        input(B::VertexIndex, I32, VERTEX, 4398),
        input(B::InstanceIndex, I32, VERTEX, 4263),
        input(B::BaseInstance, I32, VERTEX, 4181),
        input(B::BaseVertex, I32, VERTEX, 4184),
        input(B::DrawIndex, I32, &[E::Vertex, E::TaskNV, E::MeshNV, E::TaskEXT, E::MeshEXT], 4207),
        input(B::ViewIndex, I32, ALL_BUT_COMPUTE, 4401),
        everywhere(B::DeviceIndex, I32, 4205),
        output(B::ViewportMaskNV, INTS, &[E::Vertex, E::TessellationEvaluation, E::Geometry, E::MeshNV], 4409).placed(PerVertex).only_specified(),
        // Tessellation and geometry
        input(B::InvocationId, I32, &[E::TessellationControl, E::Geometry], 4257),
        input(B::PatchVertices, I32, &[E::TessellationControl, E::TessellationEvaluation], 4308),
        input(B::TessCoord, VEC3, &[E::TessellationEvaluation], 4387),
        both(B::TessLevelOuter, Expected::Array(FLOAT32, Some(4)), &[E::TessellationEvaluation], &[E::TessellationControl], [4390, 4391, 4392, 0, 4393]),
        both(B::TessLevelInner, Expected::Array(FLOAT32, Some(2)), &[E::TessellationEvaluation], &[E::TessellationControl], [4394, 4395, 4396, 0, 4397]),
        // Meshes
        output(B::CullPrimitiveEXT, BOOLEAN, MESH, 7034).placed(PerPrimitive([7038, 7036, 10589, 10590])),
        output(B::PrimitivePointIndicesEXT, INTS, MESH, 7041).vuids(7043, 7044).placed(Indices(M::OutputPoints, [7042, 7046])),
        output(B::PrimitiveLineIndicesEXT, Expected::Array(INT32.components(2), None), MESH, 7047).vuids(7049, 7050).placed(Indices(M::OutputLinesEXT, [7048, 7052])),
        output(B::PrimitiveTriangleIndicesEXT, Expected::Array(INT32.components(3), None), MESH, 7053).vuids(7055, 7056).placed(Indices(M::OutputTrianglesEXT, [7054, 7058])),
        output(B::TaskCountNV, I32, &[E::TaskNV], 4384).only_specified(),
        output(B::PrimitiveCountNV, I32, MESH_NV, 4327).only_specified(),
        output(B::PrimitiveIndicesNV, INTS, MESH_NV, 4338).only_specified(),
        input(B::MeshViewCountNV, I32, &[E::TaskNV, E::MeshNV], 4287).only_specified(),
        input(B::MeshViewIndicesNV, INTS, &[E::TaskNV, E::MeshNV], 4290).only_specified(),
        // Fragments
        input(B::FragCoord, VEC4, FRAGMENT, 4210),
        input(B::PointCoord, VEC2, FRAGMENT, 4311),
        input(B::FrontFacing, BOOLEAN, FRAGMENT, 4229),
        input(B::HelperInvocation, BOOLEAN, FRAGMENT, 4239),
        input(B::FullyCoveredEXT, BOOLEAN, FRAGMENT, 4232),
        input(B::SampleId, I32, FRAGMENT, 4354),
        input(B::SamplePosition, VEC2, FRAGMENT, 4360),
        both(B::SampleMask, INTS, FRAGMENT, FRAGMENT, [4357, 0, 0, 4358, 4359]),
        output(B::FragDepth, F32, FRAGMENT, 4213),
        output(B::FragStencilRefEXT, one(INT), FRAGMENT, 4223),
        input(B::FragSizeEXT, IVEC2, FRAGMENT, 4220),
        input(B::FragInvocationCountEXT, I32, FRAGMENT, 4217),
        input(B::ShadingRateKHR, I32, FRAGMENT, 4490),
        input(B::BaryCoordKHR, VEC3, FRAGMENT, 4154),
        input(B::BaryCoordNoPerspKHR, VEC3, FRAGMENT, 4160),
        input(B::BaryCoordNoPerspAMD, VEC2, FRAGMENT, 4157).only_specified(),
        input(B::BaryCoordNoPerspSampleAMD, VEC2, FRAGMENT, 4166).only_specified(),
        input(B::BaryCoordPullModelAMD, VEC3, FRAGMENT, 4169).only_specified(),
        input(B::BaryCoordSmoothAMD, VEC2, FRAGMENT, 4172).only_specified(),
        input(B::BaryCoordSmoothCentroidAMD, VEC2, FRAGMENT, 4175).only_specified(),
        input(B::BaryCoordSmoothSampleAMD, VEC2, FRAGMENT, 4178).only_specified(),
        input(B::TileOffsetQCOM, one(UINT32.components(2)), &[E::Fragment, E::GLCompute], 10626),
        input(B::TileDimensionQCOM, one(UINT32.components(3)), &[E::Fragment, E::GLCompute], 10629),
        input(B::TileApronSizeQCOM, one(UINT32.components(2)), &[E::Fragment, E::GLCompute], 10632),
        // Workgroups and subgroups
        input(B::GlobalInvocationId, IVEC3, COMPUTE, 4236),
        input(B::LocalInvocationId, IVEC3, COMPUTE, 4281),
        input(B::LocalInvocationIndex, I32, COMPUTE, 4284),
        input(B::NumWorkgroups, IVEC3, COMPUTE, 4296),
        input(B::WorkgroupId, IVEC3, COMPUTE, 4422),
        input(B::WorkgroupSize, IVEC3, COMPUTE, 4425),
        input(B::NumSubgroups, I32, COMPUTE, 4293).placed(Variable),
        input(B::SubgroupId, I32, COMPUTE, 4367).placed(Variable),
        everywhere(B::SubgroupSize, I32, 4382).placed(Variable),
        everywhere(B::SubgroupLocalInvocationId, I32, 4380).placed(Variable),
        everywhere(B::SubgroupEqMask, IVEC4, 4370).placed(Variable),
        everywhere(B::SubgroupGeMask, IVEC4, 4372).placed(Variable),
        everywhere(B::SubgroupGtMask, IVEC4, 4374).placed(Variable),
        everywhere(B::SubgroupLeMask, IVEC4, 4376).placed(Variable),
        everywhere(B::SubgroupLtMask, IVEC4, 4378).placed(Variable),
        // The processor
        everywhere(B::SMCountNV, I32, 4363),
        everywhere(B::SMIDNV, I32, 4365),
        everywhere(B::WarpsPerSMNV, I32, 4418),
        everywhere(B::WarpIDNV, I32, 4420),
        everywhere(B::CoreCountARM, I32, 7595),
        everywhere(B::CoreMaxIDARM, I32, 7597),
        everywhere(B::CoreIDARM, I32, 7599),
        everywhere(B::WarpMaxIDARM, I32, 7601),
        everywhere(B::WarpIDARM, I32, 7603),
        everywhere(B::ShaderIndexAMDX, I32, 9175).only_specified(),
        // Rays
        input(B::LaunchIdKHR, IVEC3, LAUNCH, 4266),
        input(B::LaunchSizeKHR, IVEC3, LAUNCH, 4269),
        input(B::WorldRayOriginKHR, VEC3, RAY, 4431),
        input(B::WorldRayDirectionKHR, VEC3, RAY, 4428),
        input(B::RayTminKHR, F32, RAY, 4351),
        input(B::RayTmaxKHR, F32, RAY, 4348),
        input(B::IncomingRayFlagsKHR, I32, RAY, 4248),
        input(B::CullMaskKHR, I32, RAY, 6735),
        input(B::CurrentRayTimeNV, F32, RAY, 4942).only_specified(),
        input(B::ObjectRayOriginKHR, VEC3, OBJECT, 4302),
        input(B::ObjectRayDirectionKHR, VEC3, OBJECT, 4299),
        input(B::ObjectToWorldKHR, one(FLOAT32.matrix_of(4, 3)), OBJECT, 4305),
        input(B::WorldToObjectKHR, one(FLOAT32.matrix_of(4, 3)), OBJECT, 4434),
        input(B::InstanceId, I32, OBJECT, 4254),
        input(B::InstanceCustomIndexKHR, I32, OBJECT, 4251),
        input(B::RayGeometryIndexKHR, I32, OBJECT, 4345),
        input(B::HitKindKHR, I32, HIT, 4242),
        input(B::HitTNV, F32, HIT, 4245),
        input(B::HitTriangleVertexPositionsKHR, Expected::Array(FLOAT32.components(3), Some(3)), HIT, 8747),
        input(B::HitIsSphereNV, BOOLEAN, HIT, 10513).only_specified(),
        input(B::HitIsLSSNV, BOOLEAN, HIT, 10516).only_specified(),
        input(B::HitSpherePositionNV, VEC3, HIT, 10519).only_specified(),
        input(B::HitSphereRadiusNV, F32, HIT, 10522).only_specified(),
        input(B::HitLSSPositionsNV, Expected::Array(FLOAT32.components(3), Some(2)), HIT, 10525).only_specified(),
        input(B::HitLSSRadiiNV, Expected::Array(FLOAT32, Some(2)), HIT, 10528).only_specified(),
        input(B::ClusterIDNV, I32, HIT, 10531).only_specified(),
    ]
};
