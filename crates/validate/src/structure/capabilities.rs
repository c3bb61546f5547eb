//! Capabilities, extensions and versions: those that the module lacks, and those that its environment does.

use spvlens_diagnostic::{Diagnostic, Location, Severity};
use spvlens_grammar::Extension;
use spvlens_grammar::enumerants::{AddressingModel, MemoryModel};
use spvlens_needs::Subject;

use crate::prelude::*;
use crate::{Api, Environment};
use Capability as C;

/// What each version of Vulkan allows without an extension, beyond the version before.
#[rustfmt::skip]
const VULKAN: [&[C]; 5] = [
    &[
        C::Matrix, C::Shader, C::Geometry, C::Tessellation, C::Float16, C::Float64, C::Int8, C::Int16, C::Int64, C::Int64Atomics,
        C::TessellationPointSize, C::GeometryPointSize, C::GeometryStreams, C::TransformFeedback, C::MultiViewport, C::ClipDistance, C::CullDistance,
        C::SampleRateShading, C::InterpolationFunction, C::DerivativeControl, C::InputAttachment, C::SparseResidency, C::MinLod,
        C::Sampled1D, C::Image1D, C::SampledBuffer, C::ImageBuffer, C::SampledCubeArray, C::ImageCubeArray, C::ImageMSArray, C::ImageQuery,
        C::ImageGatherExtended, C::StorageImageMultisample, C::StorageImageExtendedFormats, C::StorageImageReadWithoutFormat,
        C::StorageImageWriteWithoutFormat, C::UniformBufferArrayDynamicIndexing, C::SampledImageArrayDynamicIndexing,
        C::StorageBufferArrayDynamicIndexing, C::StorageImageArrayDynamicIndexing, C::BFloat16TypeKHR, C::Float8EXT, C::Float4EXT, C::Float6EXT,
        C::Float8UnsignedE8M0EXT, C::MXInt8EXT, C::BitcastExtractEXT, C::PushConstantBanksNV,
    ],
    &[
        C::DeviceGroup, C::MultiView, C::DrawParameters, C::VariablePointers, C::VariablePointersStorageBuffer, C::GroupNonUniform,
        C::GroupNonUniformVote, C::GroupNonUniformArithmetic, C::GroupNonUniformBallot, C::GroupNonUniformShuffle,
        C::GroupNonUniformShuffleRelative, C::GroupNonUniformClustered, C::GroupNonUniformQuad, C::StorageBuffer16BitAccess,
        C::UniformAndStorageBuffer16BitAccess, C::StoragePushConstant16, C::StorageInputOutput16,
    ],
    &[
        C::ShaderNonUniform, C::RuntimeDescriptorArray, C::InputAttachmentArrayDynamicIndexing, C::UniformTexelBufferArrayDynamicIndexing,
        C::StorageTexelBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing, C::SampledImageArrayNonUniformIndexing,
        C::StorageBufferArrayNonUniformIndexing, C::StorageImageArrayNonUniformIndexing, C::InputAttachmentArrayNonUniformIndexing,
        C::UniformTexelBufferArrayNonUniformIndexing, C::StorageTexelBufferArrayNonUniformIndexing, C::DenormPreserve, C::DenormFlushToZero,
        C::SignedZeroInfNanPreserve, C::RoundingModeRTE, C::RoundingModeRTZ, C::VulkanMemoryModel, C::VulkanMemoryModelDeviceScope,
        C::StorageBuffer8BitAccess, C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8, C::ShaderViewportIndex, C::ShaderLayer,
        C::PhysicalStorageBufferAddresses,
    ],
    &[C::DemoteToHelperInvocation, C::DotProduct, C::DotProductInputAll, C::DotProductInput4x8Bit, C::DotProductInput4x8BitPacked],
    &[C::FloatControls2],
];

/// The same for OpenCL, with the version.
#[rustfmt::skip]
const OPENCL: [(Version, &[C]); 3] = [
    (Version::new(1, 2), &[C::Addresses, C::Kernel, C::Linkage, C::Vector16, C::Float16, C::Float16Buffer, C::Float64, C::Int8, C::Int16, C::ImageBasic]),
    (Version::new(2, 0), &[C::DeviceEnqueue, C::GenericPointer, C::Groups, C::Pipes]),
    (Version::new(2, 2), &[C::PipeStorage, C::SubgroupDispatch]),
];

/// What OpenCL allows where it has images.
const OPENCL_IMAGES: [C; 5] = [
    C::LiteralSampler,
    C::Sampled1D,
    C::Image1D,
    C::SampledBuffer,
    C::ImageBuffer,
];

/// Elsewhere spirv-val does not ask for these.
const ONLY_IN_VULKAN: [C; 3] = [
    C::RuntimeDescriptorArray,
    C::StorageImageReadWithoutFormat,
    C::StorageImageWriteWithoutFormat,
];

/// Reports what `needs` has found missing.
pub(crate) fn check_module(cx: &Context<'_>) {
    let needs = cx.requirements;
    let report = |found: &Diagnostic, fix: Option<String>| {
        let Location::Byte(offset) = found.location else {
            return;
        };
        let mut fault = Fault::new(found.code, format_args!("{}", found.message));
        fault.0.fix = fix;
        let instruction = cx
            .model
            .module()
            .index_at(offset)
            .and_then(|it| cx.model.module().instruction(it));
        cx.add(found.severity, instruction, fault);
    };
    let is_relaxed = |it| {
        matches!(it, C::VariablePointers | C::VariablePointersStorageBuffer)
            && !cx.restricts_pointers_into(StorageClass::StorageBuffer)
            && !cx.model.declarations().is_physical()
    };
    let missing = needs
        .capabilities
        .iter()
        .filter(|it| it.diagnostic(cx.model).is_some_and(|it| it.is_error()));
    let implied = Vec::from_iter(missing.flat_map(|it| {
        if let Subject::Capability(it) = it.subject
            && !is_relaxed(Capability(it.value()))
        {
            it.implies()
        } else {
            Vec::new()
        }
    }));
    for requirement in needs
        .capabilities
        .iter()
        .chain(&needs.extensions)
        .chain([&needs.version])
    {
        let Some(mut found) = requirement.diagnostic(cx.model) else {
            continue;
        };
        let is_for_vulkan = matches!(requirement.subject, Subject::Capability(it) if ONLY_IN_VULKAN.contains(&Capability(it.value())));
        if is_for_vulkan && !cx.is_vulkan() {
            found.severity = Severity::Warning;
        }
        let is_for_layers = matches!(requirement.subject, Subject::Capability(it) if Capability(it.value()) == C::ShaderViewportIndexLayerEXT);
        // Some rules of `needs` are only Vulkan's.
        if !cx.is_vulkan()
            && (!found.is_error() || is_for_layers)
            && requirement
                .causes
                .iter()
                .all(|it| it.source.starts_with("VUID") || it.source.starts_with("Vulkan"))
        {
            continue;
        }
        // Its one use is wrong for another reason, so mending that may well end the need.
        if let [cause] = &requirement.causes[..]
            && cause.count == 1
            && cause.sites.iter().any(|&it| cx.has_error_at(it))
        {
            continue;
        }
        let fix = match &requirement.subject {
            Subject::Capability(it) if implied.contains(it) => continue,
            Subject::Capability(it) if is_relaxed(Capability(it.value())) => continue,
            Subject::Capability(it) if !cx.is_first_to_miss(Capability(it.value())) => continue,
            Subject::Capability(it) => format!("add `OpCapability {}`", it.name()),
            Subject::Version(it) => format!("compile it for SPIR-V {it} or later"),
            other => format!("add `OpExtension \"{}\"`", other.name()),
        };
        report(&found, Some(fix));
    }
    for found in &needs.diagnostics {
        match found.code {
            "version-too-high" => report(found, None),
            "report-limit" => cx.cannot_tell(&found.message),
            _ => {}
        }
    }
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::Capability(it) => capability(c, it.capability),
        Op::ImageSparseSampleProjImplicitLod(_)
        | Op::ImageSparseSampleProjExplicitLod(_)
        | Op::ImageSparseSampleProjDrefImplicitLod(_)
        | Op::ImageSparseSampleProjDrefExplicitLod(_) => Err(fault!(
            "reserved-opcode",
            "{c} is reserved, and no module may use it"
        )),
        Op::MemoryModel(it) => memory_model(c, it),
        Op::SamplerImageAddressingModeNV(it) => {
            require!(
                matches!(it.bit_width, 32 | 64),
                fault!(
                    "handle-width",
                    "image handles are {} bits wide; they must be 32 or 64",
                    it.bit_width
                )
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn capability(c: Check<'_>, capability: C) -> Checked {
    let environment = c.options.environment;
    let extensions = capability.entry().map_or(&[][..], |it| it.extensions());
    if !is_core(c, environment, capability)
        && !extensions
            .iter()
            .filter_map(|it| Extension::by_name(it))
            .any(|it| c.has_extension(it))
    {
        let mut fault = fault!(
            "capability-not-allowed",
            "{environment} does not have the capability `{capability}`{}",
            if extensions.is_empty() {
                ""
            } else {
                " without an extension"
            }
        );
        fault.0.fix = extensions
            .first()
            .map(|it| format!("add `OpExtension \"{it}\"`"));
        if c.is_opencl() && OPENCL_IMAGES.contains(&capability) {
            fault = fault!(
                "capability-not-allowed",
                "{environment} has the capability `{capability}` only with images"
            )
            .fix("put `OpCapability ImageBasic` before it");
        }
        // spirv-val has no list for this one environment.
        if environment.name() != "vulkan1.1spv1.4" {
            return Err(fault);
        }
        c.warn(c.instruction, fault);
    }
    if capability == C::CooperativeMatrixKHR && c.has(C::Shader) {
        c.needs(C::VulkanMemoryModel, "gives a shader cooperative matrices")?;
    }
    Ok(())
}

fn is_core(c: Check<'_>, environment: Environment, capability: C) -> bool {
    let version = environment.api_version;
    match environment.api {
        Api::Vulkan => VULKAN
            .iter()
            .take(usize::from(version.minor) + 1)
            .any(|it| it.contains(&capability)),
        Api::OpenCl if c.options.allow_device_capabilities && has_opencl_terms(capability) => true,
        Api::OpenCl if capability == C::Int64 => !environment.is_embedded,
        Api::OpenCl if capability == C::ImageReadWrite => {
            version.major >= 2 && c.model.declarations().has(C::ImageBasic)
        }
        Api::OpenCl if OPENCL_IMAGES.contains(&capability) => has_images_so_far(c),
        Api::OpenCl => OPENCL
            .iter()
            .any(|it| it.0 <= version && it.1.contains(&capability)),
        Api::Universal | Api::OpenGl => true,
    }
}

/// spirv-val counts only the capabilities up to the one that it checks.
fn has_images_so_far(c: Check<'_>) -> bool {
    [C::ImageBasic, C::ImageReadWrite, C::ImageMipmap]
        .iter()
        .filter_map(|it| c.model.declarations().capabilities.get(it))
        .any(|&it| it < c.instruction.index())
}

/// Whether some version or extension of OpenCL has it.
fn has_opencl_terms(capability: C) -> bool {
    let item = capability.entry().map(spvlens_grammar::Item::from);
    item.is_some_and(|it| !it.opencl_terms().is_empty())
}

fn memory_model(c: Check<'_>, it: &op::MemoryModel) -> Checked {
    let (addressing, memory, environment) =
        (it.addressing_model, it.memory_model, c.options.environment);
    require!(
        memory == MemoryModel::Vulkan || !c.has(C::VulkanMemoryModel),
        fault!(
            "memory-model",
            "the memory model is `{memory}`, but the capability `VulkanMemoryModel` is declared"
        )
        .fix("use the memory model `Vulkan`")
    );
    let is_physical = matches!(
        addressing,
        AddressingModel::Physical32 | AddressingModel::Physical64
    );
    let wrong_addressing = |wanted| {
        fault!(
            "addressing-model",
            "the addressing model is `{addressing}`; {environment} requires {wanted}"
        )
    };
    if c.is_opencl() {
        require!(
            is_physical,
            wrong_addressing("`Physical32` or `Physical64`")
        );
        require!(
            memory == MemoryModel::OpenCL,
            fault!(
                "memory-model",
                "the memory model is `{memory}`; {environment} requires `OpenCL`"
            )
        );
    }
    require!(
        !c.is_vulkan() || !is_physical,
        wrong_addressing("`Logical` or `PhysicalStorageBuffer64`").vuid("None-04635")
    );
    Ok(())
}
