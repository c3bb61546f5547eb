//! Each rule, with each of its parameters, applies to a module that is written for it.

use std::fmt::Debug;
use std::mem::discriminant;

use spvlens_device::Demand;

use super::case::*;
use super::*;
use crate::runtime::Pass;
use crate::scan::Scan;

/// The same for a block with one member of `width` bits.
fn block(class: &str, width: impl Debug) -> Case {
    let types = format!(
        "%small = OpTypeInt {} 0  %t = OpTypeStruct %small",
        bits(width)
    );
    variable(class, &types).annotated("OpDecorate %t Block")
}

fn storage_read(operands: &str) -> Case {
    image(operands).running("%r = OpImageRead %float %image %zero")
}

fn atomic(class: &str, ty: &str, opcode: &str) -> Case {
    variable(class, &format!("%t = {ty}  %value = OpConstantNull %t"))
        .running(&format!("%r = {opcode} %t %v %two %zero %value"))
}

fn float_atomic(class: &str, width: FloatWidth, operation: Option<FloatAtomic>) -> Case {
    let opcode = match operation {
        Some(FloatAtomic::Add) => "OpAtomicFAddEXT",
        Some(FloatAtomic::MinMax) => "OpAtomicFMaxEXT",
        None => "OpAtomicExchange",
    };
    atomic(class, &format!("OpTypeFloat {}", bits(width)), opcode)
}

fn indexed(descriptor: Descriptor) -> Case {
    let (class, ty) = match descriptor {
        Descriptor::UniformBuffer => ("Uniform", "OpTypeStruct %int"),
        Descriptor::StorageBuffer => ("StorageBuffer", "OpTypeStruct %int"),
        Descriptor::InputAttachment => (
            "UniformConstant",
            "OpTypeImage %float SubpassData 0 0 0 2 Unknown",
        ),
        Descriptor::SampledImage => ("UniformConstant", "OpTypeImage %float 2D 0 0 0 1 Unknown"),
        Descriptor::StorageImage => ("UniformConstant", "OpTypeImage %float 2D 0 0 0 2 Unknown"),
        Descriptor::UniformTexelBuffer => (
            "UniformConstant",
            "OpTypeImage %float Buffer 0 0 0 1 Unknown",
        ),
        Descriptor::StorageTexelBuffer => (
            "UniformConstant",
            "OpTypeImage %float Buffer 0 0 0 2 Unknown",
        ),
    };
    let types = format!("%e = {ty}  %pe = OpTypePointer {class} %e  %t = OpTypeArray %e %two");
    variable(class, &types)
        .annotated("OpDecorate %e Block")
        .running("%r = OpAccessChain %pe %v %any")
}

/// A block of a float and then a `member`, at this offset.
fn laid_out(class: &str, member: &str, offset: u32) -> Case {
    let types = format!(
        "%vec4 = OpTypeVector %float 4  %floats = OpTypeArray %float %two  %t = OpTypeStruct %float {member}"
    );
    variable(class, &types).annotated(&format!(
        "OpDecorate %t Block  OpDecorate %floats ArrayStride 4
         OpMemberDecorate %t 0 Offset 0  OpMemberDecorate %t 1 Offset {offset}"
    ))
}

fn built_in(stage: &'static str, name: &str) -> Case {
    let case = variable("Output", "%t = OpTypeVector %int 2").running("OpStore %v %zero");
    case.annotated(&format!("OpDecorate %v BuiltIn {name}"))
        .in_stage(stage)
}

fn matrix_of(encoded_float: &str) -> Case {
    globals(&format!(
        "%e = OpTypeFloat {encoded_float}  %t = OpTypeCooperativeMatrixKHR %e %Subgroup %two %two %zero"
    ))
}

fn dot_of(types: &str) -> Case {
    globals(&format!("{types}  %x = OpConstantNull %t")).running("%r = OpSDot %int %x %x")
}

/// One mode for 16-bit floats, and its opposite for those of `width` bits.
fn two_modes(behavior: FloatBehavior, width: u32) -> Case {
    let (first, second) = match behavior {
        FloatBehavior::denormBehavior => ("DenormPreserve", "DenormFlushToZero"),
        FloatBehavior::roundingMode => ("RoundingModeRTE", "RoundingModeRTZ"),
    };
    mode(&format!(
        "{first} 16  OpExecutionMode %main {second} {width}"
    ))
}

/// A kernel with an instruction that ends in the scope and the semantics which take this ability.
fn ordered(start: &str, ability: impl Debug) -> Case {
    let (scope, semantics) = match &*format!("{ability:?}") {
        "ORDER_ACQ_REL" => (2, 8),
        "ORDER_SEQ_CST" => (2, 16),
        "SCOPE_WORK_ITEM" => (4, 0),
        "SCOPE_DEVICE" => (1, 0),
        _ => (0, 0),
    };
    let constants =
        format!("%scope = OpConstant %int {scope}  %semantics = OpConstant %int {semantics}");
    globals(&constants)
        .running(&format!("{start} %scope %semantics"))
        .in_kernel()
}

fn extension_since(minor: Minor) -> &'static str {
    match minor {
        Minor::Minor2 => "SPV_KHR_float_controls2",
        Minor::Minor3 => "SPV_KHR_vulkan_memory_model",
        Minor::Minor4 => "SPV_EXT_mesh_shader",
        Minor::Minor6 => "SPV_ARM_cooperative_matrix_layouts",
    }
}

fn bits(width: impl Debug) -> String {
    format!("{width:?}").replace("Bits", "")
}

fn class_of(memory: Memory) -> &'static str {
    match memory {
        Memory::Buffer => "StorageBuffer",
        Memory::Shared => "Workgroup",
    }
}

fn execution_model(stage: Stage) -> &'static str {
    match stage {
        Stage::VERTEX_BIT => "Vertex",
        Stage::TESSELLATION_CONTROL_BIT => "TessellationControl",
        Stage::TESSELLATION_EVALUATION_BIT => "TessellationEvaluation",
        Stage::GEOMETRY_BIT => "Geometry",
        Stage::FRAGMENT_BIT => "Fragment",
        Stage::COMPUTE_BIT => "GLCompute",
        Stage::TASK_BIT_EXT => "TaskEXT",
        Stage::MESH_BIT_EXT => "MeshEXT",
        Stage::RAYGEN_BIT_KHR => "RayGenerationKHR",
        Stage::INTERSECTION_BIT_KHR => "IntersectionKHR",
        Stage::ANY_HIT_BIT_KHR => "AnyHitKHR",
        Stage::CLOSEST_HIT_BIT_KHR => "ClosestHitKHR",
        Stage::MISS_BIT_KHR => "MissKHR",
        Stage::CALLABLE_BIT_KHR => "CallableKHR",
    }
}

/// A new rule does not compile until it has a case here.
#[rustfmt::skip]
fn case_for(rule: Rule) -> Case {
    use Rule as R;
    let buffer = || variable("StorageBuffer", "%t = OpTypeStruct %int").running("%r = OpLoad %t %v");
    let chosen = |class| variable(class, "%t = OpTypeStruct %int").running("%r = OpSelect %p %yes %v %v");
    let tile = || variable("TileAttachmentQCOM", "%t = OpTypeImage %float 2D 0 0 0 1 Unknown");
    let made_in = |case: Case, stage| case.running("%r = OpUndef %t").in_stage(execution_model(stage));
    match rule {
        R::Int64Type => globals("%t = OpTypeInt 64 0"),
        R::Float64Type => globals("%t = OpTypeFloat 64"),
        R::Int16Type => globals("%t = OpTypeInt 16 0"),
        R::Float16Type => globals("%t = OpTypeFloat 16"),
        R::Int8Type => globals("%t = OpTypeInt 8 0"),
        R::Int4Type => globals("%t = OpTypeInt 4 0"),
        R::OtherIntType => globals("%t = OpTypeInt 13 0"),
        R::Arithmetic(SmallType::Int8) => globals("%t = OpTypeInt 8 0  %c = OpConstant %t 1"),
        R::Arithmetic(SmallType::Int16) => globals("%t = OpTypeInt 16 0  %c = OpConstant %t 1"),
        R::Arithmetic(SmallType::Float16) => globals("%t = OpTypeFloat 16  %c = OpConstant %t 1"),
        R::KernelHalfType => globals("%t = OpTypeFloat 16").in_kernel(),
        R::Vector8Or16 => globals("%t = OpTypeVector %int 8"),
        R::OtherVector => globals("%t = OpTypeVector %int 5"),
        R::BFloat16Matrix => matrix_of("16 BFloat16KHR"),
        R::Float8Matrix => matrix_of("8 Float8E5M2EXT"),
        R::BFloat16Dot => globals("%t = OpTypeFloat 16 BFloat16KHR").running("%r = OpDot %t %one %one"),
        R::PackedDot => body("%r = OpSDot %int %two %two PackedVectorFormat4x8Bit"),
        R::Int4x8Dot => dot_of("%e = OpTypeInt 8 0  %t = OpTypeVector %e 4"),
        R::IntVectorDot => dot_of("%t = OpTypeVector %int 4"),
        R::Fma(width) => globals(&format!("%e = OpTypeFloat {}  %t = OpTypeVector %e 2  %x = OpUndef %t", bits(width))).running("%r = OpFmaKHR %t %x %x %x"),
        R::FloatControl(control, width) => mode(&format!("{control:?} {}", bits(width))),
        R::FastMath(width) => globals(&format!("%t = OpTypeFloat {}", bits(width))).annotated("OpExecutionModeId %main FPFastMathDefault %t %zero"),
        R::IndependentFloat32(behavior) => two_modes(behavior, 32),
        R::IndependentFloats(behavior) => two_modes(behavior, 64),
        R::Non32BitOperation => globals("%t = OpTypeInt 64 0  %x = OpUndef %t").running("%r = OpBitCount %int %x"),

        R::BufferStorage(width) => block("StorageBuffer", width),
        R::UniformStorage(width) => block("Uniform", width),
        R::PushConstantStorage(width) => block("PushConstant", width),
        R::InterfaceStorage => block("Input", StorageWidth::Bits16),
        R::WorkgroupStorage(width) => block("Workgroup", width),
        R::WorkgroupBlock => block("Workgroup", FloatWidth::Bits32).declaring("OpCapability WorkgroupMemoryExplicitLayoutKHR"),

        R::AtomicInt64 => atomic("CrossWorkgroup", "OpTypeInt 64 0", "OpAtomicIAdd"),
        R::AtomicInt64In(memory) => atomic(class_of(memory), "OpTypeInt 64 0", "OpAtomicIAdd"),
        R::AtomicInt64InImage => atomic("Image", "OpTypeInt 64 0", "OpAtomicIAdd"),
        R::AtomicFloat(operation, width) => float_atomic("CrossWorkgroup", width, Some(operation)),
        R::AtomicFloatIn(operation, width, memory) => float_atomic(class_of(memory), width, Some(operation)),
        R::AtomicFloatInImage(operation) => float_atomic("Image", FloatWidth::Bits32, Some(operation)),
        R::AtomicFloatMoveIn(width, memory) => float_atomic(class_of(memory), width, None),
        R::AtomicFloatMoveInImage => float_atomic("Image", FloatWidth::Bits32, None),
        R::AtomicVector => atomic("StorageBuffer", "OpTypeVector %float 2", "OpAtomicFAddEXT"),

        R::SampledCubeArray => image("Cube 0 1 0 1"),
        R::StorageCubeArray => storage_read("Cube 0 1 0 2"),
        R::StorageImage(dim) => storage_read(&format!("{dim:?} 0 0 0 2").replace("Dim", "")),
        R::StorageMultisample => image("2D 0 0 1 2"),
        R::StorageMultisampleArray => storage_read("2D 0 1 1 2"),
        R::Int64Texels => globals("%e = OpTypeInt 64 0  %t = OpTypeImage %e 2D 0 0 0 2 Unknown"),
        R::WithoutFormat(Access::Read) => storage_read("2D 0 0 0 2"),
        R::WithoutFormat(Access::Write) => image("2D 0 0 0 2").running("OpImageWrite %image %zero %one"),
        R::GatherOffsets => body("%r = OpImageGather %float %any %one %zero Offsets %any"),
        R::GatherWithLod => body("%r = OpImageGather %float %any %one %zero Lod %one"),
        R::StorageWithLod => body("%r = OpImageRead %float %any %zero Lod %two"),
        R::SampleOffset => body("%r = OpImageFetch %float %any %zero Offset %any"),
        R::KernelImage => globals("%t = OpTypeSampler").in_kernel(),
        R::KernelReadWriteImage => globals("%t = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite").in_kernel(),
        R::KernelLodRead => body("%r = OpImageSampleExplicitLod %float %any %one Lod %one").in_kernel(),
        R::KernelLodWrite => body("OpImageWrite %any %zero %one Lod %two").in_kernel(),
        R::KernelDepthImage => globals("%t = OpTypeImage %void 2D 1 0 0 0 Unknown ReadOnly").in_kernel(),
        R::KernelMultisampledImage => globals("%t = OpTypeImage %void 2D 0 0 1 0 Unknown ReadOnly").in_kernel(),
        R::KernelWrite3D => image("3D 0 0 0 0").running("OpImageWrite %image %zero %one").in_kernel(),
        R::DeclaredWithoutFormat(Access::Read) => image("2D 0 0 0 2").annotated("OpDecorate %v NonWritable"),
        R::DeclaredWithoutFormat(Access::Write) => image("2D 0 0 0 2").annotated("OpDecorate %v NonReadable"),
        R::TileAtomics => tile().running("%r = OpImageTexelPointer %p %v %zero %zero"),
        R::TileImageProcessing => tile().running("%image = OpLoad %t %v  %r = OpImageBoxFilterQCOM %float %image %one %one"),
        R::UnindexedInputAttachment => image("SubpassData 0 0 0 2"),
        R::MutableDescriptor => mixed_binding(),
        R::UnsizedUniformArray => variable("Uniform", "%e = OpTypeRuntimeArray %int  %t = OpTypeStruct %e").annotated("OpDecorate %t Block  OpMemberDecorate %t 0 Offset 0  OpDecorate %e ArrayStride 16"),

        R::RuntimeDescriptorArray => variable("UniformConstant", "%e = OpTypeSampler  %t = OpTypeRuntimeArray %e"),
        R::DynamicIndexing(descriptor) => indexed(descriptor),
        R::NonUniformIndexing(descriptor) => indexed(descriptor).annotated("OpDecorate %r NonUniform"),
        R::WritableInFragment => buffer().in_stage("Fragment"),
        R::WritableInVertexPipeline => buffer().in_stage("Geometry"),
        R::AccelerationStructure => globals("%t = OpTypeAccelerationStructureKHR").declaring("OpCapability RayQueryKHR"),

        R::RelaxedLayout => laid_out("StorageBuffer", "%vec2", 4),
        R::Std430Layout => laid_out("Uniform", "%floats", 4),
        R::WorkgroupScalarLayout => laid_out("Workgroup", "%vec4", 4),
        R::ScalarLayout => laid_out("StorageBuffer", "%vec4", 4),

        R::VariableBufferPointer => chosen("StorageBuffer"),
        R::VariableWorkgroupPointer => chosen("Workgroup"),
        R::ZeroedWorkgroup => globals("%p = OpTypePointer Workgroup %int  %v = OpVariable %p Workgroup %zero"),

        R::DeviceScope => body("OpMemoryBarrier %Device %zero").declaring("OpCapability VulkanMemoryModel"),
        R::SubgroupScope => body("OpMemoryBarrier %Subgroup %zero"),
        R::GroupArithmetic => body("%r = OpGroupNonUniformIAdd %int %Subgroup Reduce %any"),
        R::GroupExtendedTypes => globals("%t = OpTypeInt 64 0  %x = OpUndef %t").running("%r = OpGroupNonUniformAllEqual %bool %Subgroup %x"),
        R::GroupOperationIn(stage) => body("%r = OpGroupNonUniformElect %bool %Subgroup").in_stage(execution_model(stage)),
        R::QuadInOtherStage => body("%r = OpGroupNonUniformQuadSwap %int %Subgroup %any %zero").in_stage("Vertex"),
        R::ClusteredRotate => body("%r = OpGroupNonUniformRotateKHR %int %Subgroup %any %two %two"),
        R::Clock(scope) => body(&format!("%r = OpReadClockKHR %int %{scope:?}")),

        R::NoEntryPoint => Case::default().in_stage(""),
        R::PointSize(PointSizeStage::Tessellation) => built_in("TessellationControl", "PointSize"),
        R::PointSize(PointSizeStage::Geometry) => built_in("Geometry", "PointSize"),
        R::Distance(kind) => built_in("Vertex", &format!("{kind:?}")),
        R::LayerBeforeGeometry => built_in("Vertex", "Layer"),
        R::ViewportIndexBeforeGeometry => built_in("TessellationEvaluation", "ViewportIndex"),
        R::ViewportIndex => built_in("Geometry", "ViewportIndex"),
        R::DynamicRayFlags => body("OpRayQueryInitializeKHR %any %any %any %zero %one %one %one %one"),
        R::MeshShader(Vendor::EXT) => Case::default().in_stage("MeshEXT"),
        R::MeshShader(Vendor::NV) => Case::default().in_stage("MeshNV"),
        R::TaskShader(Vendor::EXT) => Case::default().in_stage("TaskEXT"),
        R::TaskShader(Vendor::NV) => Case::default().in_stage("TaskNV"),
        R::LocalSizeId => Case::default().annotated("OpExecutionModeId %main LocalSizeId %two %two %two"),
        R::EarlyAndLateFragmentTests => mode("EarlyAndLateFragmentTestsAMD"),
        R::SubgroupUniformControlFlow => mode("SubgroupUniformControlFlowKHR"),
        R::MaximalReconvergence => mode("MaximallyReconvergesKHR"),
        R::PrimitiveShadingRate => built_in("Vertex", "PrimitiveShadingRateKHR"),
        R::MeshShadingRate => built_in("MeshEXT", "PrimitiveShadingRateKHR"),
        R::ForwardReferences => globals("%r = OpExtInstWithForwardRefsKHR %void %set 1 %main").declaring("%set = OpExtInstImport \"NonSemantic.Test\""),

        R::SelectOfComposites => globals("%x = OpUndef %vec2").running("%r = OpSelect %vec2 %yes %x %x"),
        R::TwoMemoryOperands => body("OpCopyMemory %any %any Volatile Volatile"),
        R::SpecConstantUConvert => globals("%t = OpTypeInt 64 0  %r = OpSpecConstantOp %t UConvert %two"),
        R::NonWritableLocal => variable("Private", "%t = OpTypeStruct %int").annotated("OpDecorate %v NonWritable"),
        R::DynamicBroadcast => body("%r = OpGroupNonUniformBroadcast %int %Subgroup %two %any"),
        R::Extension(minor) => Case::default().declaring(&format!("OpExtension \"{}\"", extension_since(minor))),

        R::MatrixIn(MatrixVendor::KHR, stage) => made_in(matrix("%Subgroup"), stage),
        R::MatrixIn(MatrixVendor::NV, stage) => made_in(globals("%t = OpTypeCooperativeMatrixNV %float %Subgroup %two %two"), stage),
        R::CooperativeVectorIn(stage) => made_in(globals("%t = OpTypeVectorIdEXT %float %two").declaring("OpCapability CooperativeVectorNV"), stage),
        R::TensorIn(stage) => made_in(globals("%t = OpTypeTensorARM %float %two"), stage),
        R::WorkgroupMatrix => matrix("%two"),
        R::FullSubgroups => matrix("%Subgroup").declaring("; Version: 1.5\n"),
        R::Terminate => body("OpTerminateInvocation  %after = OpLabel"),
        R::Reorder(vendor) => Case::default().declaring(&format!("OpExtension \"SPV_{vendor:?}_shader_invocation_reorder\"")),
        R::MeshDerivatives => mode("DerivativeGroupQuadsKHR").in_stage("MeshEXT"),
        R::TileShadingInFragment => Case::default().declaring("OpCapability TileShadingQCOM").in_stage("Fragment"),
        R::MeshPointsWithoutSize => mode("OutputPoints").in_stage("MeshEXT"),
        R::StreamsOfLinesOrTriangles => body("OpEmitStreamVertex %zero  OpEmitStreamVertex %two").in_stage("Geometry"),
        R::WideIndexes => globals("%t = OpTypeInt 64 0").running("%r = OpArrayLength %t %any 0"),
        R::InterpolationFunctions => Case::default().declaring("OpCapability InterpolationFunction"),
        R::Isolines => mode("Isolines"),
        R::PointMode => mode("PointMode"),

        R::AddressBits(width) => Case { address_bits: bits(width), ..Case::default().in_kernel() },
        R::KernelWorkgroupFunction => body("%r = OpGroupIAdd %int %two Reduce %any").in_kernel(),
        R::KernelSubgroups => body("%r = OpGroupIAdd %int %Subgroup Reduce %any").in_kernel(),
        R::KernelSubgroupTypes => body("%r = OpGroupFAdd %vec2 %Subgroup Reduce %any").in_kernel(),
        R::KernelAtomic(ability) => ordered("%r = OpAtomicIIncrement %int %any", ability),
        R::KernelFence(ability) => ordered("OpMemoryBarrier", ability),
        R::KernelClock(KernelClockScope::DEVICE) => body("%r = OpReadClockKHR %int %Device").in_kernel(),
        R::KernelClock(KernelClockScope::WORK_GROUP) => body("%r = OpReadClockKHR %int %two").in_kernel(),
        R::KernelClock(KernelClockScope::SUB_GROUP) => body("%r = OpReadClockKHR %int %Subgroup").in_kernel(),

        R::ChangesOtherInstructions => Case::default(),
    }
}

/// The rules that apply to it in full.
fn rules_of(case: &Case) -> Vec<Rule> {
    let model = case.model();
    let constants = model.with_defaults();
    let (scan, pass) = (Scan::of(&model), Pass::run(&constants, &[]));
    let usages = scan.usages.iter().chain(pass.rules.values());
    let applied = usages.filter_map(|usage| {
        usage
            .row()
            .filter(|row| usage.level >= row.level.min(Level::Warning))
    });
    applied.map(|row| row.rule).collect()
}

#[test]
fn each_rule_applies_to_its_case_and_with_no_other_parameters() {
    assert_eq!(rules_of(&Case::default()), [Rule::ChangesOtherInstructions]);
    // Every device has subgroups in compute shaders.
    let rows = ROWS
        .iter()
        .filter(|row| row.rule != Rule::GroupOperationIn(Stage::COMPUTE_BIT));
    let wrong = rows.filter_map(|row| {
        let mut applied = rules_of(&case_for(row.rule));
        applied.retain(|it| discriminant(it) == discriminant(&row.rule));
        (applied != [row.rule]).then_some((row.rule, applied))
    });
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn an_array_within_a_buffer_is_no_array_of_descriptors() {
    let case = Case {
        annotations: String::new(),
        ..indexed(Descriptor::UniformBuffer)
    };
    assert_eq!(rules_of(&case), [Rule::ChangesOtherInstructions]);
}

#[test]
fn vulkan_has_each_feature_that_a_rule_names() {
    let mut names = ROWS.iter().filter_map(|row| match row.host_subject()? {
        Subject::Vulkan(names) => Some(names),
        _ => None,
    });
    assert_eq!(names.find(|name| Demand::of_member(name).is_none()), None);
}
