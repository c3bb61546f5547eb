//! Ray tracing, ray queries and hit objects. An operand has one meaning wherever its name appears.

use spvlens_grammar::enumerants::RayFlags;
use spvlens_grammar::{Operand, OperandName as N};
use spvlens_module::op::execution_mode::OpacityMicromapIdKHR;

use self::Family::{HitObjectExt, HitObjectNv, Pipeline, Query};
use crate::operands::operands;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Pipeline,
    Query,
    HitObjectNv,
    HitObjectExt,
}

#[derive(Clone, Copy)]
enum Role {
    Value(Expected<'static>),
    /// A 32-bit integer, which hit objects take only as unsigned.
    Index,
    Flags,
    /// The candidate or the committed one.
    Intersection,
    RayQuery,
    HitObject,
    Variable(&'static [StorageClass]),
    Attributes,
}

const VEC3: Numeric = FLOAT32.components(3);

#[rustfmt::skip]
const ROLES: &[(&[N], Role)] = &[
    (&[N::RayQuery], Role::RayQuery),
    (&[N::HitObject], Role::HitObject),
    (&[N::Intersection], Role::Intersection),
    (&[N::Accel, N::AccelerationStructure], Role::Value(Expected::Declared(Opcode::TypeAccelerationStructureKHR))),
    (&[N::RayFlags], Role::Flags),
    (&[N::CullMask, N::Cullmask, N::SbtOffset, N::SbtStride, N::SbtRecordOffset, N::SbtRecordStride, N::MissIndex], Role::Index),
    (&[N::RayOrigin, N::Origin, N::RayDirection, N::Direction], Role::Value(Expected::Numeric(VEC3))),
    (&[N::RayTmin, N::RayTMin, N::TMin, N::RayTmax, N::RayTMax, N::TMax, N::Hit, N::HitT, N::Time, N::CurrentTime], Role::Value(Expected::Numeric(FLOAT32))),
    (&[N::SbtIndex, N::HitKind], Role::Value(Expected::Numeric(UINT32))),
    (&[N::InstanceId, N::PrimitiveId, N::PrimitiveIndex, N::GeometryIndex, N::Hint, N::Bits, N::PayloadId, N::CallableDataId], Role::Value(Expected::Numeric(INT32))),
    (&[N::SbtRecordIndex], Role::Index),
    (&[N::Payload], Role::Variable(&[StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR])),
    (&[N::CallableData], Role::Variable(&[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR])),
    (&[N::HitObjectAttribute, N::HitObjectAttributes], Role::Attributes),
];

const GENERATION: &[ExecutionModel] = &[ExecutionModel::RayGenerationKHR];
const TRACING: &[ExecutionModel] = &[
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
];
const CALLING: &[ExecutionModel] = &[
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    use Opcode as O;
    let in_stages = |stages, family| c.only_in(stages, "").and_then(|()| signature(c, family));
    match c.opcode {
        O::TraceRayKHR => in_stages(TRACING, Pipeline)?,
        O::ExecuteCallableKHR => in_stages(CALLING, Pipeline)?,
        O::ReportIntersectionKHR => in_stages(&[ExecutionModel::IntersectionKHR], Pipeline)?,
        O::IgnoreIntersectionKHR | O::TerminateRayKHR => {
            c.only_in(&[ExecutionModel::AnyHitKHR], "")?
        }
        O::TraceNV | O::TraceMotionNV | O::TraceRayMotionNV => {
            c.warn_if_broken(in_stages(TRACING, Pipeline))
        }
        O::ExecuteCallableNV => c.warn_if_broken(in_stages(CALLING, Pipeline)),
        O::IgnoreIntersectionNV | O::TerminateRayNV => {
            c.warn_if_broken(c.only_in(&[ExecutionModel::AnyHitKHR], ""))
        }
        O::FetchMicroTriangleVertexPositionNV | O::FetchMicroTriangleVertexBarycentricNV => {
            c.warn_if_broken(signature(c, Pipeline))
        }
        O::HitObjectRecordMissMotionNV => c.warn_if_broken(in_stages(TRACING, HitObjectNv)),
        O::HitObjectRecordHitMotionNV | O::HitObjectRecordHitWithIndexMotionNV => {
            c.only_in(TRACING, "")?;
            c.warn_if_broken(signature(c, HitObjectNv));
        }
        O::ReorderThreadWithHintNV | O::ReorderThreadWithHitObjectNV => {
            in_stages(GENERATION, HitObjectNv)?
        }
        O::ReorderThreadWithHintEXT
        | O::ReorderThreadWithHitObjectEXT
        | O::HitObjectReorderExecuteShaderEXT
        | O::HitObjectTraceReorderExecuteEXT
        | O::HitObjectTraceMotionReorderExecuteEXT => in_stages(GENERATION, HitObjectExt)?,
        opcode if opcode >= O::RayQueryInitializeKHR => {
            match opcode.entry().map_or("", |it| it.name()) {
                name if name.starts_with("OpRayQuery") => signature(c, Query)?,
                name if name.starts_with("OpHitObject") => in_stages(
                    TRACING,
                    if name.ends_with("NV") {
                        HitObjectNv
                    } else {
                        HitObjectExt
                    },
                )?,
                _ => {}
            }
        }
        _ => {}
    }
    if let Op::ExecutionModeId(it) = op
        && let Some(OpacityMicromapIdKHR { enable: id }) = it.mode.get()
    {
        let (found, place) = (
            c.type_of(id),
            c.model.definition(id).unwrap_or(c.instruction).index(),
        );
        require!(
            found.is(BOOL),
            fault!(
                "operand-type",
                "{} is the operand of `OpacityMicromapIdKHR`, and is {found}; it must be {BOOL}",
                c.name(id)
            )
            .at(place)
            .related(c.instruction.index(), "the mode")
        );
    }
    if let Op::ConvertUToAccelerationStructureKHR(it) = op {
        expect!(c, it, result: Opcode::TypeAccelerationStructureKHR);
        let address = c.type_of(it.accel);
        require!(
            address.is(UINT.bits(64)) || address.is(UINT32.components(2)),
            c.wrong_operand(
                it.accel,
                "accel",
                "a 64-bit unsigned integer, or a vector of 2 32-bit ones"
            )
        );
    }
    Ok(())
}

fn signature(c: Check<'_>, family: Family) -> Checked {
    let mut last = None;
    for (id, declared) in operands(c.instruction) {
        if let Some(&(_, role)) = ROLES
            .iter()
            .find(|it| it.0.iter().any(|&name| declared.is(name)))
        {
            operand(c, family, id, declared, role)?;
        }
        last = Some((id, declared));
    }
    if let Some((hint, _)) = last.filter(|it| it.1.is(N::Hint)) {
        return Err(fault!(
            "hint-without-bits",
            "{c} has a Hint but no Bits; it must have both or neither"
        )
        .operand(hint));
    }
    result(c.opcode).map_or(Ok(()), |it| c.expect_result(it))
}

fn operand(c: Check<'_>, family: Family, id: Id, declared: &Operand, role: Role) -> Checked {
    let name = declared.name;
    match role {
        Role::Value(expected) => c.expect_operand(id, name, expected),
        Role::Index if family == HitObjectExt && declared.is(N::SbtRecordIndex) => {
            c.expect_operand(id, name, INT32.into())
        }
        Role::Index => c.expect_operand(
            id,
            name,
            if matches!(family, Pipeline | Query) {
                INT32
            } else {
                UINT32
            }
            .into(),
        ),
        Role::Flags => {
            c.expect_operand(id, name, INT32.into())?;
            if matches!(family, Pipeline | Query) {
                flags(c, id, name)
            } else {
                Ok(())
            }
        }
        Role::Intersection => {
            c.expect_operand(id, name, INT32.into())?;
            c.expect_constant(id, name)
        }
        Role::RayQuery => object(c, family, id, name, Opcode::TypeRayQueryKHR),
        Role::HitObject if family == HitObjectNv => {
            object(c, family, id, name, Opcode::TypeHitObjectNV)
        }
        Role::HitObject => object(c, family, id, name, Opcode::TypeHitObjectEXT),
        Role::Variable(classes) => variable(c, id, name, classes),
        Role::Attributes if family == HitObjectExt => {
            variable(c, id, name, &[StorageClass::HitObjectAttributeEXT])
        }
        Role::Attributes if c.opcode == Opcode::HitObjectGetAttributesNV => {
            variable(c, id, name, &[StorageClass::HitObjectAttributeNV])
        }
        Role::Attributes => variable(
            c,
            id,
            name,
            &[
                StorageClass::HitObjectAttributeNV,
                StorageClass::HitObjectAttributeEXT,
            ],
        ),
    }
}

/// A pointer to a ray query or to a hit object.
fn object(
    c: Check<'_>,
    family: Family,
    id: Id,
    name: &'static str,
    declared_by: Opcode,
) -> Checked {
    use Opcode as O;
    require!(
        c.type_of(id).pointee().is_some_and(|it| it.is(declared_by)),
        c.wrong_operand(
            id,
            name,
            format_args!("a pointer to a value {}", Expected::Declared(declared_by))
        )
    );
    match family {
        Query => c
            .expect_definition(
                id,
                name,
                &[
                    O::Variable,
                    O::FunctionParameter,
                    O::AccessChain,
                    O::InBoundsAccessChain,
                ],
            )
            .map(drop),
        HitObjectNv => c
            .expect_definition(
                id,
                name,
                &[O::Variable, O::FunctionParameter, O::AccessChain],
            )
            .map(drop),
        Pipeline | HitObjectExt => Ok(()),
    }
}

fn variable(c: Check<'_>, id: Id, name: &'static str, classes: &[StorageClass]) -> Checked {
    c.expect_definition(id, name, &[Opcode::Variable])?;
    c.expect_pointer(id, name, classes).map(drop)
}

fn flags(c: Check<'_>, id: Id, name: &'static str) -> Checked {
    use RayFlags as F;
    const EXCLUSIVE: [(&[RayFlags], &str); 3] = [
        (
            &[F::SkipTrianglesKHR, F::SkipAABBsKHR],
            "both triangles and boxes are skipped",
        ),
        (
            &[
                F::SkipTrianglesKHR,
                F::CullBackFacingTrianglesKHR,
                F::CullFrontFacingTrianglesKHR,
            ],
            "triangles are culled or skipped in two conflicting ways",
        ),
        (
            &[
                F::OpaqueKHR,
                F::NoOpaqueKHR,
                F::CullOpaqueKHR,
                F::CullNoOpaqueKHR,
            ],
            "opacity is handled in two conflicting ways",
        ),
    ];
    let Some(flags) = c.model.integer(id).map(RayFlags) else {
        return Ok(());
    };
    if flags.contains(F::ForceOpacityMicromap2StateKHR) {
        c.needs(
            Capability::RayTracingOpacityMicromapKHR,
            "has the flag `ForceOpacityMicromap2StateKHR`",
        )
        .map_err(|it| it.named_operand(id, name))?;
    }
    if let Some((_, clash)) = EXCLUSIVE
        .iter()
        .find(|it| c.is_vulkan() && it.0.iter().filter(|&&it| flags.contains(it)).count() > 1)
    {
        c.warn(
            c.instruction,
            fault!(
                "ray-flags-clash",
                "{} is `{flags}`, so {clash}; keep one of those flags",
                c.operand_name(id, name)
            )
            .named_operand(id, name),
        );
    }
    Ok(())
}

/// The type of what an instruction gives.
#[rustfmt::skip]
fn result(opcode: Opcode) -> Option<Expected<'static>> {
    use Opcode as O;
    Some(match opcode {
        O::ReportIntersectionKHR | O::RayQueryProceedKHR | O::RayQueryGetIntersectionFrontFaceKHR | O::RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | O::RayQueryIsSphereHitNV | O::RayQueryIsLSSHitNV | O::HitObjectIsSphereHitNV | O::HitObjectIsLSSHitNV
        | O::HitObjectIsEmptyNV | O::HitObjectIsHitNV | O::HitObjectIsMissNV
        | O::HitObjectIsEmptyEXT | O::HitObjectIsHitEXT | O::HitObjectIsMissEXT => BOOL.into(),
        O::RayQueryGetIntersectionTypeKHR | O::RayQueryGetRayFlagsKHR | O::RayQueryGetIntersectionInstanceCustomIndexKHR
        | O::RayQueryGetIntersectionInstanceIdKHR | O::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | O::RayQueryGetIntersectionGeometryIndexKHR | O::RayQueryGetIntersectionPrimitiveIndexKHR | O::RayQueryGetIntersectionClusterIdNV
        | O::HitObjectGetShaderBindingTableRecordIndexNV | O::HitObjectGetHitKindNV | O::HitObjectGetPrimitiveIndexNV
        | O::HitObjectGetGeometryIndexNV | O::HitObjectGetInstanceIdNV | O::HitObjectGetInstanceCustomIndexNV | O::HitObjectGetClusterIdNV
        | O::HitObjectGetShaderBindingTableRecordIndexEXT | O::HitObjectGetHitKindEXT | O::HitObjectGetPrimitiveIndexEXT
        | O::HitObjectGetGeometryIndexEXT | O::HitObjectGetInstanceIdEXT | O::HitObjectGetInstanceCustomIndexEXT | O::HitObjectGetRayFlagsEXT => INT32.into(),
        O::HitObjectGetShaderRecordBufferHandleNV | O::HitObjectGetShaderRecordBufferHandleEXT => INT32.components(2).into(),
        O::RayQueryGetRayTMinKHR | O::RayQueryGetIntersectionTKHR | O::RayQueryGetIntersectionSphereRadiusNV | O::RayQueryGetIntersectionLSSHitValueNV
        | O::HitObjectGetCurrentTimeNV | O::HitObjectGetRayTMinNV | O::HitObjectGetRayTMaxNV | O::HitObjectGetSphereRadiusNV
        | O::HitObjectGetCurrentTimeEXT | O::HitObjectGetRayTMinEXT | O::HitObjectGetRayTMaxEXT => FLOAT32.into(),
        O::RayQueryGetIntersectionBarycentricsKHR | O::FetchMicroTriangleVertexBarycentricNV => FLOAT32.components(2).into(),
        O::RayQueryGetIntersectionObjectRayDirectionKHR | O::RayQueryGetIntersectionObjectRayOriginKHR | O::RayQueryGetWorldRayDirectionKHR
        | O::RayQueryGetWorldRayOriginKHR | O::RayQueryGetIntersectionSpherePositionNV | O::FetchMicroTriangleVertexPositionNV
        | O::HitObjectGetObjectRayDirectionNV | O::HitObjectGetObjectRayOriginNV | O::HitObjectGetWorldRayDirectionNV | O::HitObjectGetWorldRayOriginNV
        | O::HitObjectGetObjectRayDirectionEXT | O::HitObjectGetObjectRayOriginEXT | O::HitObjectGetWorldRayDirectionEXT | O::HitObjectGetWorldRayOriginEXT
        | O::HitObjectGetSpherePositionNV => VEC3.into(),
        O::RayQueryGetIntersectionObjectToWorldKHR | O::RayQueryGetIntersectionWorldToObjectKHR
        | O::HitObjectGetObjectToWorldNV | O::HitObjectGetWorldToObjectNV
        | O::HitObjectGetObjectToWorldEXT | O::HitObjectGetWorldToObjectEXT => FLOAT32.matrix_of(4, 3).into(),
        O::RayQueryGetIntersectionTriangleVertexPositionsKHR | O::HitObjectGetIntersectionTriangleVertexPositionsEXT => Expected::Array(VEC3, Some(3)),
        O::RayQueryGetIntersectionLSSPositionsNV | O::HitObjectGetLSSPositionsNV => Expected::Array(VEC3, Some(2)),
        O::RayQueryGetIntersectionLSSRadiiNV | O::HitObjectGetLSSRadiiNV => Expected::Array(FLOAT32, Some(2)),
        _ => return None,
    })
}
