//! The name and the signature in GLSL of each instruction that is one of its functions.

use spvlens_grammar::Opcode as O;

use crate::declare::RAY_QUERY;
use crate::globals::built_ins::{BALLOT, SUBGROUP};

/// The name, the signature and the extension. A signature has a letter for the result, a colon, and one for each operand:
///
/// | | |
/// |---|---|
/// | `.` | as it is |
/// | `s`, `u` | signed or unsigned integers of the same width |
/// | `S`, `U` | the same, of 32 bits only |
/// | `=` | with the sign of the result |
/// | `i`, `n` | converted to `int` or `uint` |
/// | `r` | the flags of a ray |
/// | `b` | a constant that GLSL has as a Boolean |
/// | `g` | the scope of a subgroup, which GLSL leaves out |
/// | `&`, `*` | a pointer that is written through, or only read |
/// | `@` | a pointer to a payload, which GLSL names by its location |
pub(super) type Row = (&'static str, &'static str, &'static str);

const VOTE: &str = "GL_KHR_shader_subgroup_vote";
const SHUFFLE: &str = "GL_KHR_shader_subgroup_shuffle";
const RELATIVE: &str = "GL_KHR_shader_subgroup_shuffle_relative";
pub(super) const QUAD: &str = "GL_KHR_shader_subgroup_quad";
pub(super) const INTERLOCK: &str = "GL_ARB_fragment_shader_interlock";

#[rustfmt::skip]
pub(super) fn core(opcode: O) -> Option<Row> {
    Some(match opcode {
        O::Dot => ("dot", ".:..", ""),
        O::OuterProduct => ("outerProduct", ".:..", ""),
        O::Transpose => ("transpose", ".:.", ""),
        O::FMod => ("mod", ".:..", ""),
        O::Any => ("any", ".:.", ""),
        O::All => ("all", ".:.", ""),
        O::IsNan => ("isnan", ".:.", ""),
        O::IsInf => ("isinf", ".:.", ""),
        O::BitCount => ("bitCount", "S:.", ""),
        O::BitReverse => ("bitfieldReverse", ".:=", ""),
        O::BitFieldInsert => ("bitfieldInsert", ".:==ii", ""),
        O::BitFieldSExtract => ("bitfieldExtract", "S:Sii", ""),
        O::BitFieldUExtract => ("bitfieldExtract", "U:Uii", ""),
        O::DPdx => ("dFdx", ".:.", ""),
        O::DPdy => ("dFdy", ".:.", ""),
        O::Fwidth => ("fwidth", ".:.", ""),
        O::DPdxFine => ("dFdxFine", ".:.", ""),
        O::DPdyFine => ("dFdyFine", ".:.", ""),
        O::FwidthFine => ("fwidthFine", ".:.", ""),
        O::DPdxCoarse => ("dFdxCoarse", ".:.", ""),
        O::DPdyCoarse => ("dFdyCoarse", ".:.", ""),
        O::FwidthCoarse => ("fwidthCoarse", ".:.", ""),
        O::EmitVertex => ("EmitVertex", ".:", ""),
        O::EndPrimitive => ("EndPrimitive", ".:", ""),
        O::EmitStreamVertex => ("EmitStreamVertex", ".:i", ""),
        O::EndStreamPrimitive => ("EndStreamPrimitive", ".:i", ""),
        O::SetMeshOutputsEXT => ("SetMeshOutputsEXT", ".:nn", ""),
        O::IsHelperInvocationEXT => ("helperInvocationEXT", ".:", DEMOTE),
        O::BeginInvocationInterlockEXT => ("beginInvocationInterlockARB", ".:", INTERLOCK),
        O::EndInvocationInterlockEXT => ("endInvocationInterlockARB", ".:", INTERLOCK),
        O::ImageSparseTexelsResident => ("sparseTexelsResidentARB", ".:i", super::image::SPARSE),
        O::GroupNonUniformElect => ("subgroupElect", ".:g", SUBGROUP),
        O::GroupNonUniformAll => ("subgroupAll", ".:g.", VOTE),
        O::GroupNonUniformAny => ("subgroupAny", ".:g.", VOTE),
        O::GroupNonUniformAllEqual => ("subgroupAllEqual", ".:g.", VOTE),
        O::GroupNonUniformBroadcast => ("subgroupBroadcast", ".:g.n", BALLOT),
        O::GroupNonUniformBroadcastFirst => ("subgroupBroadcastFirst", ".:g.", BALLOT),
        O::GroupNonUniformBallot => ("subgroupBallot", "U:g.", BALLOT),
        O::GroupNonUniformInverseBallot => ("subgroupInverseBallot", ".:gU", BALLOT),
        O::GroupNonUniformBallotBitExtract => ("subgroupBallotBitExtract", ".:gUn", BALLOT),
        O::GroupNonUniformBallotFindLSB => ("subgroupBallotFindLSB", "U:gU", BALLOT),
        O::GroupNonUniformBallotFindMSB => ("subgroupBallotFindMSB", "U:gU", BALLOT),
        O::GroupNonUniformShuffle => ("subgroupShuffle", ".:g.n", SHUFFLE),
        O::GroupNonUniformShuffleXor => ("subgroupShuffleXor", ".:g.n", SHUFFLE),
        O::GroupNonUniformShuffleUp => ("subgroupShuffleUp", ".:g.n", RELATIVE),
        O::GroupNonUniformShuffleDown => ("subgroupShuffleDown", ".:g.n", RELATIVE),
        O::GroupNonUniformQuadBroadcast => ("subgroupQuadBroadcast", ".:g.n", QUAD),
        O::GroupNonUniformRotateKHR => ("subgroupRotate", ".:g.n", "GL_KHR_shader_subgroup_rotate"),
        O::TraceRayKHR => ("traceRayEXT", ".:.rnnnn....@", ""),
        O::ExecuteCallableKHR => ("executeCallableEXT", ".:n@", ""),
        O::ReportIntersectionKHR => ("reportIntersectionEXT", ".:.n", ""),
        O::RayQueryInitializeKHR => ("rayQueryInitializeEXT", ".:&.rn....", RAY_QUERY),
        O::RayQueryTerminateKHR => ("rayQueryTerminateEXT", ".:&", RAY_QUERY),
        O::RayQueryGenerateIntersectionKHR => ("rayQueryGenerateIntersectionEXT", ".:&.", RAY_QUERY),
        O::RayQueryConfirmIntersectionKHR => ("rayQueryConfirmIntersectionEXT", ".:&", RAY_QUERY),
        O::RayQueryProceedKHR => ("rayQueryProceedEXT", ".:&", RAY_QUERY),
        O::RayQueryGetRayTMinKHR => ("rayQueryGetRayTMinEXT", ".:*", RAY_QUERY),
        O::RayQueryGetRayFlagsKHR => ("rayQueryGetRayFlagsEXT", "U:*", RAY_QUERY),
        O::RayQueryGetWorldRayOriginKHR => ("rayQueryGetWorldRayOriginEXT", ".:*", RAY_QUERY),
        O::RayQueryGetWorldRayDirectionKHR => ("rayQueryGetWorldRayDirectionEXT", ".:*", RAY_QUERY),
        O::RayQueryGetIntersectionCandidateAABBOpaqueKHR => ("rayQueryGetIntersectionCandidateAABBOpaqueEXT", ".:*", RAY_QUERY),
        O::RayQueryGetIntersectionTypeKHR => ("rayQueryGetIntersectionTypeEXT", "U:*b", RAY_QUERY),
        O::RayQueryGetIntersectionTKHR => ("rayQueryGetIntersectionTEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceCustomIndexKHR => ("rayQueryGetIntersectionInstanceCustomIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceIdKHR => ("rayQueryGetIntersectionInstanceIdEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => ("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", "U:*b", RAY_QUERY),
        O::RayQueryGetIntersectionGeometryIndexKHR => ("rayQueryGetIntersectionGeometryIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionPrimitiveIndexKHR => ("rayQueryGetIntersectionPrimitiveIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionBarycentricsKHR => ("rayQueryGetIntersectionBarycentricsEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionFrontFaceKHR => ("rayQueryGetIntersectionFrontFaceEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectRayOriginKHR => ("rayQueryGetIntersectionObjectRayOriginEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectRayDirectionKHR => ("rayQueryGetIntersectionObjectRayDirectionEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectToWorldKHR => ("rayQueryGetIntersectionObjectToWorldEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionWorldToObjectKHR => ("rayQueryGetIntersectionWorldToObjectEXT", ".:*b", RAY_QUERY),
        _ => return None,
    })
}

pub(super) const DEMOTE: &str = "GL_EXT_demote_to_helper_invocation";

/// The instructions of GLSL.std.450, by their names. GLSL has no word for `NMin`, `NMax` and `NClamp`.
#[rustfmt::skip]
pub(super) fn standard(name: &str) -> Option<(&'static str, &'static str)> {
    const UNARY: &str = ".:.";
    Some(match name {
        "Round" => ("round", UNARY), "RoundEven" => ("roundEven", UNARY), "Trunc" => ("trunc", UNARY),
        "Floor" => ("floor", UNARY), "Ceil" => ("ceil", UNARY), "Fract" => ("fract", UNARY),
        "FAbs" => ("abs", UNARY), "SAbs" => ("abs", "s:s"), "FSign" => ("sign", UNARY), "SSign" => ("sign", "s:s"),
        "Radians" => ("radians", UNARY), "Degrees" => ("degrees", UNARY),
        "Sin" => ("sin", UNARY), "Cos" => ("cos", UNARY), "Tan" => ("tan", UNARY),
        "Asin" => ("asin", UNARY), "Acos" => ("acos", UNARY), "Atan" => ("atan", UNARY), "Atan2" => ("atan", ".:.."),
        "Sinh" => ("sinh", UNARY), "Cosh" => ("cosh", UNARY), "Tanh" => ("tanh", UNARY),
        "Asinh" => ("asinh", UNARY), "Acosh" => ("acosh", UNARY), "Atanh" => ("atanh", UNARY),
        "Pow" => ("pow", ".:.."), "Exp" => ("exp", UNARY), "Log" => ("log", UNARY), "Exp2" => ("exp2", UNARY), "Log2" => ("log2", UNARY),
        "Sqrt" => ("sqrt", UNARY), "InverseSqrt" => ("inversesqrt", UNARY),
        "Determinant" => ("determinant", UNARY), "MatrixInverse" => ("inverse", UNARY),
        "Modf" => ("modf", ".:.&"), "Ldexp" => ("ldexp", ".:.S"),
        "FMin" => ("min", ".:.."), "UMin" => ("min", "u:uu"), "SMin" => ("min", "s:ss"),
        "FMax" => ("max", ".:.."), "UMax" => ("max", "u:uu"), "SMax" => ("max", "s:ss"),
        "FClamp" => ("clamp", ".:..."), "UClamp" => ("clamp", "u:uuu"), "SClamp" => ("clamp", "s:sss"),
        "FMix" => ("mix", ".:..."), "Step" => ("step", ".:.."), "SmoothStep" => ("smoothstep", ".:..."), "Fma" => ("fma", ".:..."),
        "PackSnorm4x8" => ("packSnorm4x8", "U:."), "UnpackSnorm4x8" => ("unpackSnorm4x8", ".:U"),
        "PackUnorm4x8" => ("packUnorm4x8", "U:."), "UnpackUnorm4x8" => ("unpackUnorm4x8", ".:U"),
        "PackSnorm2x16" => ("packSnorm2x16", "U:."), "UnpackSnorm2x16" => ("unpackSnorm2x16", ".:U"),
        "PackUnorm2x16" => ("packUnorm2x16", "U:."), "UnpackUnorm2x16" => ("unpackUnorm2x16", ".:U"),
        "PackHalf2x16" => ("packHalf2x16", "U:."), "UnpackHalf2x16" => ("unpackHalf2x16", ".:U"),
        "PackDouble2x32" => ("packDouble2x32", ".:U"), "UnpackDouble2x32" => ("unpackDouble2x32", "U:."),
        "Length" => ("length", UNARY), "Distance" => ("distance", ".:.."), "Cross" => ("cross", ".:.."), "Normalize" => ("normalize", UNARY),
        "FaceForward" => ("faceforward", ".:..."), "Reflect" => ("reflect", ".:.."), "Refract" => ("refract", ".:..."),
        "FindILsb" => ("findLSB", "S:."), "FindSMsb" => ("findMSB", "S:S"), "FindUMsb" => ("findMSB", "S:U"),
        "InterpolateAtCentroid" => ("interpolateAtCentroid", ".:*"),
        "InterpolateAtSample" => ("interpolateAtSample", ".:*i"),
        "InterpolateAtOffset" => ("interpolateAtOffset", ".:*."),
        _ => return None,
    })
}

/// The word for an operation over a subgroup, and the signature of its value.
#[rustfmt::skip]
pub(super) fn group_operation(opcode: O) -> Option<(&'static str, u8)> {
    Some(match opcode {
        O::GroupNonUniformIAdd | O::GroupNonUniformFAdd => ("Add", b'.'),
        O::GroupNonUniformIMul | O::GroupNonUniformFMul => ("Mul", b'.'),
        O::GroupNonUniformSMin | O::GroupNonUniformFMin => ("Min", b's'),
        O::GroupNonUniformSMax | O::GroupNonUniformFMax => ("Max", b's'),
        O::GroupNonUniformUMin => ("Min", b'u'),
        O::GroupNonUniformUMax => ("Max", b'u'),
        O::GroupNonUniformBitwiseAnd | O::GroupNonUniformLogicalAnd => ("And", b'.'),
        O::GroupNonUniformBitwiseOr | O::GroupNonUniformLogicalOr => ("Or", b'.'),
        O::GroupNonUniformBitwiseXor | O::GroupNonUniformLogicalXor => ("Xor", b'.'),
        _ => return None,
    })
}

/// Whether a name that starts with `subgroup` may be that of a function.
pub(crate) fn is_subgroup_function(name: &str) -> bool {
    const STARTS: &str = "Add All And Any Ballot Barrier Broadcast Clustered Elect Exclusive Inclusive Inverse Max Memory Min Mul Or Quad Rotate Shuffle Xor";
    STARTS
        .split(' ')
        .any(|it| name["subgroup".len()..].starts_with(it))
}
