//! The storage classes that only some stages have.

use crate::prelude::*;
use crate::scopes::RAY_STAGES;
use {ExecutionModel as E, StorageClass as S};

const TRACING: &[E] = &[E::RayGenerationKHR, E::ClosestHitKHR, E::MissKHR];
const WITH_OUTPUTS: &[E] = &[
    E::Vertex,
    E::TessellationControl,
    E::TessellationEvaluation,
    E::Geometry,
    E::Fragment,
    E::Kernel,
    E::TaskNV,
    E::MeshNV,
    E::TaskEXT,
    E::MeshEXT,
];

/// A class, its stages, whether the rule is only Vulkan's, and its VUID.
#[rustfmt::skip]
const RULES: [(S, &[E], bool, &str); 12] = [
    (S::Output, WITH_OUTPUTS, true, "None-04644"),
    (S::Workgroup, &[E::GLCompute, E::TaskEXT, E::MeshEXT, E::TaskNV, E::MeshNV], true, "None-04645"),
    (S::TileImageEXT, &[E::Fragment], true, "None-08720"),
    (S::RayPayloadKHR, TRACING, false, "RayPayloadKHR-04698"),
    (S::IncomingRayPayloadKHR, &[E::AnyHitKHR, E::ClosestHitKHR, E::MissKHR], false, "IncomingRayPayloadKHR-04699"),
    (S::HitAttributeKHR, &[E::IntersectionKHR, E::AnyHitKHR, E::ClosestHitKHR], false, "HitAttributeKHR-04701"),
    (S::CallableDataKHR, &[E::RayGenerationKHR, E::ClosestHitKHR, E::MissKHR, E::CallableKHR], false, "CallableDataKHR-04704"),
    (S::IncomingCallableDataKHR, &[E::CallableKHR], false, "IncomingCallableDataKHR-04705"),
    (S::ShaderRecordBufferKHR, RAY_STAGES, false, "ShaderRecordBufferKHR-07119"),
    (S::HitObjectAttributeNV, TRACING, false, ""),
    (S::HitObjectAttributeEXT, TRACING, false, ""),
    (S::TaskPayloadWorkgroupEXT, &[E::TaskEXT, E::MeshEXT], false, ""),
];

pub(crate) fn check_module(cx: &Context<'_>) {
    let present = cx.model.execution_models();
    for (class, stages, _, vuid) in RULES.into_iter().filter(|it| {
        (cx.is_vulkan() || !it.2) && present.iter().any(|stage| !it.1.contains(&stage))
    }) {
        for variable in cx
            .model
            .global_variables()
            .filter(|it| it.storage_class == class)
        {
            let subject = format!("{}, which is in `{class}`,", cx.name(variable.id));
            let first = cx.model.uses(variable.id).find_map(|user| {
                Some((
                    user,
                    Check::new(cx, user)
                        .only_in_for(&subject, stages, vuid)
                        .err()?,
                ))
            });
            if let Some((user, fault)) = first {
                cx.report_apart(Some(user), fault.operand(variable.id));
            }
        }
    }
}
