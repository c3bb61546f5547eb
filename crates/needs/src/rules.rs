//! The rows of `rules.tsv`, from which [`Rule`] and the types of its parameters are generated.

#[cfg(test)]
mod case;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod usage_tests;

use spvlens_grammar::Version;
use spvlens_grammar::enumerants::{Capability, ExecutionMode, ExecutionModel};
use spvlens_module::Parameterized;
use spvlens_module::op::execution_mode as mode;

use crate::Subject;
pub(crate) use crate::generated::rules::*;

/// How firmly a use asks for something, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// It only rules out the verdict "unused".
    MaybeUsed,
    /// It justifies a declaration, but asks for none.
    Justifies,
    /// A specification asks for it, and spirv-val does not.
    Warning,
    /// spirv-val refuses a module without it.
    Error,
}

/// What one rule asks for.
pub(crate) struct Row {
    pub(crate) rule: Rule,
    /// Any one will do.
    pub(crate) capabilities: &'static [Capability],
    pub(crate) version: Option<Version>,
    pub(crate) level: Level,
    pub(crate) host: Option<&'static str>,
    pub(crate) reason: &'static str,
    pub(crate) source: &'static str,
}

impl Row {
    pub(crate) fn host_subject(&self) -> Option<Subject> {
        let host = self.host?;
        let is_of_opencl = ["cl_", "CL_", "3.0:"].iter().any(|it| host.starts_with(it));
        Some(if is_of_opencl {
            Subject::OpenCl(host)
        } else {
            Subject::Vulkan(host)
        })
    }
}

impl Rule {
    pub(crate) fn of_number_type(is_integer: bool, width: u32) -> Option<Self> {
        Some(match (is_integer, width) {
            (true, 32) => return None,
            (true, 64) => Self::Int64Type,
            (true, 16) => Self::Int16Type,
            (true, 8) => Self::Int8Type,
            (true, 4) => Self::Int4Type,
            (true, _) => Self::OtherIntType,
            (false, 64) => Self::Float64Type,
            (false, 16) => Self::Float16Type,
            (false, _) => return None,
        })
    }

    /// `vector` has the bits of a component and their count, unless they are packed.
    pub(crate) fn of_integer_dot(vector: Option<(u32, u64)>) -> Self {
        match vector {
            Some((8, 4)) => Self::Int4x8Dot,
            Some(_) => Self::IntVectorDot,
            None => Self::PackedDot,
        }
    }
}

impl Level {
    /// This level if `condition` holds, and else `lower`.
    pub(crate) fn only_if(self, condition: bool, lower: Self) -> Self {
        if condition { self } else { lower }
    }
}

impl FloatWidth {
    pub(crate) fn of(bits: u32) -> Option<Self> {
        match bits {
            16 => Some(Self::Bits16),
            32 => Some(Self::Bits32),
            64 => Some(Self::Bits64),
            _ => None,
        }
    }
}

impl Stage {
    pub(crate) fn of(model: ExecutionModel) -> Option<Self> {
        use ExecutionModel as E;
        Some(match model {
            E::Vertex => Self::VERTEX_BIT,
            E::TessellationControl => Self::TESSELLATION_CONTROL_BIT,
            E::TessellationEvaluation => Self::TESSELLATION_EVALUATION_BIT,
            E::Geometry => Self::GEOMETRY_BIT,
            E::Fragment => Self::FRAGMENT_BIT,
            E::GLCompute => Self::COMPUTE_BIT,
            E::TaskEXT | E::TaskNV => Self::TASK_BIT_EXT,
            E::MeshEXT | E::MeshNV => Self::MESH_BIT_EXT,
            E::RayGenerationKHR => Self::RAYGEN_BIT_KHR,
            E::IntersectionKHR => Self::INTERSECTION_BIT_KHR,
            E::AnyHitKHR => Self::ANY_HIT_BIT_KHR,
            E::ClosestHitKHR => Self::CLOSEST_HIT_BIT_KHR,
            E::MissKHR => Self::MISS_BIT_KHR,
            E::CallableKHR => Self::CALLABLE_BIT_KHR,
            _ => return None,
        })
    }
}

impl FloatMode {
    pub(crate) fn of(mode: ExecutionMode) -> Option<Self> {
        Some(match mode {
            ExecutionMode::DenormPreserve => Self::DenormPreserve,
            ExecutionMode::DenormFlushToZero => Self::DenormFlushToZero,
            ExecutionMode::SignedZeroInfNanPreserve => Self::SignedZeroInfNanPreserve,
            ExecutionMode::RoundingModeRTE => Self::RoundingModeRTE,
            ExecutionMode::RoundingModeRTZ => Self::RoundingModeRTZ,
            _ => return None,
        })
    }
}

/// A mode that controls floats, with their width.
pub(crate) fn float_control(it: Parameterized<'_, ExecutionMode>) -> Option<(FloatMode, u32)> {
    let mode = FloatMode::of(it.value)?;
    let width = match mode {
        FloatMode::DenormPreserve => it.get::<mode::DenormPreserve>()?.target_width,
        FloatMode::DenormFlushToZero => it.get::<mode::DenormFlushToZero>()?.target_width,
        FloatMode::SignedZeroInfNanPreserve => {
            it.get::<mode::SignedZeroInfNanPreserve>()?.target_width
        }
        FloatMode::RoundingModeRTE => it.get::<mode::RoundingModeRTE>()?.target_width,
        FloatMode::RoundingModeRTZ => it.get::<mode::RoundingModeRTZ>()?.target_width,
    };
    Some((mode, width))
}
