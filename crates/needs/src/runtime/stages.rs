//! Entry points: their workgroups and modes, and the instructions that belong to one stage.

use spvlens_device::{Extra, Limit, UsageRule};
use spvlens_grammar::enumerants::{
    BuiltIn, Capability, ExecutionMode, ExecutionModel, StorageClass,
};
use spvlens_grammar::{Extension, InstructionClass, OperandName};
use spvlens_model::{CallWalker, EntryPoint, Variable};
use spvlens_module::op::{Op, execution_mode as mode, glsl_std_450, loop_control};
use spvlens_module::{Instruction, InstructionIndex};

use super::interfaces::Interface;
use super::{Pass, Sum};
use crate::rules::{Rule, Stage, Vendor};
use {ExecutionMode as M, ExecutionModel as E, Limit as L};

/// For each stage with workgroups, the limits on their sides and on their invocations.
#[rustfmt::skip]
const WORKGROUPS: [(E, [L; 3], L); 5] = [
    (E::GLCompute, [L::MaxComputeWorkGroupSizeX, L::MaxComputeWorkGroupSizeY, L::MaxComputeWorkGroupSizeZ], L::MaxComputeWorkGroupInvocations),
    (E::TaskEXT, [L::MaxTaskWorkGroupSizeX, L::MaxTaskWorkGroupSizeY, L::MaxTaskWorkGroupSizeZ], L::MaxTaskWorkGroupInvocations),
    (E::MeshEXT, [L::MaxMeshWorkGroupSizeX, L::MaxMeshWorkGroupSizeY, L::MaxMeshWorkGroupSizeZ], L::MaxMeshWorkGroupInvocations),
    (E::TaskNV, [L::MaxTaskWorkGroupSizeXNv, L::MaxTaskWorkGroupSizeYNv, L::MaxTaskWorkGroupSizeZNv], L::MaxTaskWorkGroupInvocationsNv),
    (E::MeshNV, [L::MaxMeshWorkGroupSizeXNv, L::MaxMeshWorkGroupSizeYNv, L::MaxMeshWorkGroupSizeZNv], L::MaxMeshWorkGroupInvocationsNv),
];

/// The number that a mode gives, and the instruction that gives it.
type Counted = Option<(u32, InstructionIndex)>;

/// What the modes of an entry point say of its outputs.
#[derive(Clone, Copy, Default)]
struct Counts {
    vertices: Counted,
    primitives: Counted,
    invocations: Counted,
}

impl<'m> Pass<'m> {
    pub(super) fn capability_or_extension(&mut self, instruction: Instruction<'m>) {
        let is_shader = !self.stages.is_empty();
        match instruction.op() {
            Op::Capability(it) => match it.capability {
                Capability::InterpolationFunction => self.apply(Rule::InterpolationFunctions),
                Capability::SampleRateShading => self.note_if(
                    self.stages.has_any(&[E::Fragment]),
                    UsageRule::SampleShadingInRegion,
                ),
                Capability::DescriptorHeapEXT => _ = self.note(UsageRule::DescriptorHeap),
                Capability::ShaderEnqueueAMDX => _ = self.note(UsageRule::ExecutionGraphs),
                Capability::RayTracingPositionFetchKHR => _ = self.note(UsageRule::VertexPositions),
                Capability::TileShadingQCOM => {
                    self.apply_if(
                        self.stages.has_any(&[E::Fragment]),
                        Rule::TileShadingInFragment,
                    );
                    self.note(UsageRule::TileShading);
                }
                Capability::GraphARM if is_shader => self
                    .violate(UsageRule::GraphInShader, &|| {
                        "the module also has a shader entry point".to_owned()
                    }),
                Capability::GraphARM => _ = self.note(UsageRule::DataGraphs),
                _ => {}
            },
            Op::Extension(it) => match Extension::by_name(&it.name.to_string()) {
                Some(Extension::SPV_NV_shader_invocation_reorder) => {
                    self.apply(Rule::Reorder(Vendor::NV))
                }
                Some(Extension::SPV_EXT_shader_invocation_reorder) => {
                    self.apply(Rule::Reorder(Vendor::EXT))
                }
                _ => {}
            },
            _ => {}
        }
    }

    pub(super) fn stage_operation(&mut self, instruction: Instruction<'m>) {
        match instruction.opcode().class() {
            Some(InstructionClass::Memory | InstructionClass::RelationalAndLogical) => return,
            Some(InstructionClass::NonUniform | InstructionClass::Group) => {
                let size = instruction
                    .id_operand(OperandName::ClusterSize)
                    .and_then(|it| self.integer(it));
                size.inspect(|&it| self.take(L::SubgroupSize, it));
                return;
            }
            _ => {}
        }
        match instruction.op() {
            Op::TerminateInvocation(_) => self.apply(Rule::Terminate),
            Op::EmitStreamVertex(it) | Op::EndStreamPrimitive(it) => {
                if let Some(stream) = self.integer(it.stream) {
                    self.streams.insert(stream);
                    self.take(L::MaxTransformFeedbackStreams, stream.saturating_add(1));
                }
            }
            Op::EmitMeshTasksEXT(it) => {
                let counts = [it.group_count_x, it.group_count_y, it.group_count_z]
                    .map(|it| self.integer(it));
                for (count, limit) in counts.iter().zip([
                    L::MaxMeshWorkGroupCountX,
                    L::MaxMeshWorkGroupCountY,
                    L::MaxMeshWorkGroupCountZ,
                ]) {
                    count.inspect(|&it| self.take(limit, it));
                }
                let total = counts
                    .iter()
                    .try_fold(1_i64, |all, &it| Some(all.saturating_mul(it?)));
                total.inspect(|&it| self.take(L::MaxMeshWorkGroupTotalCount, it));
            }
            Op::LoopMerge(it) => {
                let queues = it
                    .loop_control
                    .get::<loop_control::MultipleWaitQueuesQCOM>();
                queues.inspect(|it| self.take(L::MaxShaderWaitQueues, it.literal_integer.into()));
            }
            Op::ExtInst(_) if self.declares(Capability::InterpolationFunction) => {
                let is_at_offset = matches!(
                    glsl_std_450::Op::of(instruction),
                    Some(glsl_std_450::Op::InterpolateAtOffset(_))
                );
                self.note_if(is_at_offset, UsageRule::InterpolationOffset);
            }
            _ => {}
        }
    }

    /// Gives the steps that it took.
    pub(super) fn entry_point(
        &mut self,
        entry_point: EntryPoint<'m>,
        walker: &mut CallWalker<'m>,
    ) -> usize {
        let stage = entry_point.execution_model;
        self.stages = [stage].into_iter().collect();
        let has_own_multiview = matches!(
            stage,
            E::TessellationControl | E::TessellationEvaluation | E::Geometry | E::MeshEXT
        );
        self.note_if(has_own_multiview, UsageRule::Multiview);
        let counts = self.modes(entry_point);
        self.float_modes(entry_point);
        self.workgroup(entry_point);

        let variables = walker.statically_used(entry_point);
        let interface = self.interface(entry_point);
        let attachments = self.locations(stage, &interface);
        self.transform_feedback(&interface.outputs);
        self.descriptors(&variables, &attachments);
        self.stage_memory(stage, &variables, &interface, counts);
        self.current = entry_point.index;
        self.outputs(entry_point, &interface, counts);

        let mut steps = walker.steps()
            + entry_point.mode_count()
            + interface.inputs.len()
            + interface.outputs.len();
        if !self.for_entry_points.is_empty() {
            for function in walker.functions(entry_point.function()) {
                let own = self
                    .for_entry_points
                    .get(&function.ordinal())
                    .cloned()
                    .unwrap_or_default();
                steps += own.len();
                own.into_iter()
                    .for_each(|it| self.reached(entry_point, it, counts));
            }
        }
        steps
    }

    fn modes(&mut self, entry_point: EntryPoint<'m>) -> Counts {
        let (stage, mut counts) = (entry_point.execution_model, Counts::default());
        for (instruction, it) in entry_point.modes() {
            self.current = instruction.index();
            let counted = |count| Some((count, instruction.index()));
            match it.value {
                M::OutputVertices => {
                    counts.vertices = it
                        .get::<mode::OutputVertices>()
                        .and_then(|it| counted(it.vertex_count))
                }
                M::OutputPrimitivesEXT => {
                    counts.primitives = it
                        .get::<mode::OutputPrimitivesEXT>()
                        .and_then(|it| counted(it.primitive_count))
                }
                M::Invocations => {
                    counts.invocations = it
                        .get::<mode::Invocations>()
                        .and_then(|it| counted(it.number_of_invocation))
                }
                M::Isolines => self.apply(Rule::Isolines),
                M::PointMode => self.apply(Rule::PointMode),
                M::DerivativeGroupLinearKHR | M::DerivativeGroupQuadsKHR => {
                    self.apply_if(stage != E::GLCompute, Rule::MeshDerivatives)
                }
                M::SubgroupUniformControlFlowKHR => {
                    _ = Stage::of(stage).inspect(|&it| {
                        self.apply_if(stage != E::GLCompute, Rule::GroupOperationIn(it))
                    })
                }
                M::OpacityMicromapIdKHR => _ = self.note(UsageRule::OpacityMicromaps),
                M::TileShadingRateQCOM => {
                    if let Some(rate) = it.get::<mode::TileShadingRateQCOM>() {
                        self.take(L::MaxTileShadingRateWidth, rate.x_rate.into());
                        self.take(L::MaxTileShadingRateHeight, rate.y_rate.into());
                    }
                }
                _ => {}
            }
        }
        counts
    }

    fn workgroup(&mut self, entry_point: EntryPoint<'m>) {
        let limits = WORKGROUPS
            .iter()
            .find(|it| it.0 == entry_point.execution_model);
        let Some((&(_, sides, invocations), workgroup)) =
            limits.zip(entry_point.workgroup(self.constants))
        else {
            return;
        };
        self.current = workgroup.index;
        let Some(size) = workgroup.size else {
            return self.cannot_measure("how large the workgroup is");
        };
        if size.contains(&0) {
            return self.violate(UsageRule::Specialization, &|| {
                "a dimension of the workgroup size is 0".to_owned()
            });
        }
        self.take(
            invocations,
            size.iter()
                .fold(1, |all, &it| all.saturating_mul(it.into())),
        );
        // No device has less than 1.
        for (limit, side) in sides.into_iter().zip(size).filter(|it| it.1 > 1) {
            self.take(limit, side.into());
        }
        if self.first_matrix.is_some() {
            self.take(L::MinSubgroupSize, 1 << size[0].trailing_zeros());
        }
    }

    fn stage_memory(
        &mut self,
        stage: E,
        variables: &[Variable<'m>],
        interface: &Interface<'m>,
        counts: Counts,
    ) {
        let mut shared = self.memory(variables, StorageClass::Workgroup);
        let payload = self.memory(variables, StorageClass::TaskPayloadWorkgroupEXT);
        let hit = self.memory(variables, StorageClass::HitAttributeKHR);
        self.take_sum(L::MaxRayHitAttributeSize, &hit);
        let [vertices, primitives] =
            [counts.vertices, counts.primitives].map(|it| it.map_or(0, |it| it.0));
        let sums = match stage {
            E::GLCompute => {
                shared
                    .extras
                    .extend(self.reserves.iter().copied().map(Extra::Reserved));
                vec![(L::MaxComputeSharedMemorySize, shared)]
            }
            E::TaskEXT => vec![
                (L::MaxTaskPayloadAndSharedMemorySize, payload.plus(&shared)),
                (L::MaxTaskPayloadSize, payload),
                (L::MaxTaskSharedMemorySize, shared),
            ],
            E::MeshEXT => {
                if let Some(&(_, index)) = payload.parts.first() {
                    self.current = index;
                    self.note(UsageRule::TaskPayload);
                }
                let outputs = interface.mesh_memory(vertices, primitives);
                vec![
                    (L::MaxMeshPayloadAndSharedMemorySize, payload.plus(&shared)),
                    (L::MaxMeshPayloadAndOutputMemorySize, payload.plus(&outputs)),
                    (L::MaxMeshSharedMemorySize, shared),
                    (L::MaxMeshOutputMemorySize, outputs),
                ]
            }
            E::TaskNV => vec![(
                L::MaxTaskTotalMemorySizeNv,
                shared.plus(&times(interface.output_components(false), 4)),
            )],
            E::MeshNV => {
                let bytes = |is_shared, count: u32| {
                    times(interface.output_components(is_shared), 4 * u64::from(count))
                };
                vec![(
                    L::MaxMeshTotalMemorySizeNv,
                    shared
                        .plus(&bytes(false, vertices))
                        .plus(&bytes(true, primitives)),
                )]
            }
            _ => Vec::new(),
        };
        sums.iter()
            .for_each(|(limit, sum)| self.take_sum(*limit, sum));
    }

    fn outputs(&mut self, entry_point: EntryPoint<'m>, interface: &Interface<'m>, counts: Counts) {
        let Counts {
            vertices,
            primitives,
            invocations,
        } = counts;
        let of_vertices = times(
            interface.output_components(false),
            vertices.map_or(0, |it| it.0.into()),
        );
        let makes_points = entry_point.has_mode(M::OutputPoints);
        let ends_in_points = match entry_point.execution_model {
            E::TessellationEvaluation => entry_point.has_mode(M::PointMode),
            stage => stage == E::Geometry && makes_points,
        };
        self.note_if(
            ends_in_points && !interface.writes(BuiltIn::PointSize),
            UsageRule::PointsWithoutSize,
        );
        let counted: &[_] = match entry_point.execution_model {
            E::TessellationControl => {
                let of_patch = interface.output_components(true);
                self.take_sum(
                    L::MaxTessellationControlPerPatchOutputComponents,
                    &interface.own_patch_components(),
                );
                self.take_sum(
                    L::MaxTessellationControlTotalOutputComponents,
                    &of_vertices.plus(&of_patch),
                );
                &[(L::MaxTessellationPatchSize, vertices)]
            }
            E::TessellationEvaluation => &[(L::MaxTessellationPatchSize, vertices)],
            E::Geometry => {
                if vertices.is_none_or(|it| it.0 == 0) || invocations.is_some_and(|it| it.0 == 0) {
                    self.violate(UsageRule::GeometryCounts, &|| {
                        "this geometry shader has no vertices or no invocations".to_owned()
                    });
                }
                self.apply_if(
                    self.streams.len() > 1 && !makes_points,
                    Rule::StreamsOfLinesOrTriangles,
                );
                self.take_sum(L::MaxGeometryTotalOutputComponents, &of_vertices);
                &[
                    (L::MaxGeometryOutputVertices, vertices),
                    (L::MaxGeometryShaderInvocations, invocations),
                ]
            }
            stage @ (E::MeshEXT | E::MeshNV) => {
                self.apply_if(
                    makes_points && !interface.writes(BuiltIn::PointSize),
                    Rule::MeshPointsWithoutSize,
                );
                match stage {
                    E::MeshEXT => &[
                        (L::MaxMeshOutputVertices, vertices),
                        (L::MaxMeshOutputPrimitives, primitives),
                    ],
                    _ => &[
                        (L::MaxMeshOutputVerticesNv, vertices),
                        (L::MaxMeshOutputPrimitivesNv, primitives),
                    ],
                }
            }
            _ => &[],
        };
        for &(limit, counted) in counted {
            if let Some((count, index)) = counted {
                self.current = index;
                self.take(limit, count.into());
            }
        }
    }

    /// For an instruction that `entry_point` reaches, and whose rules depend on that.
    fn reached(
        &mut self,
        entry_point: EntryPoint<'m>,
        instruction: Instruction<'m>,
        counts: Counts,
    ) {
        self.current = instruction.index();
        let Some(it) = instruction.as_set_mesh_outputs_ext() else {
            if entry_point.has_mode(M::SubgroupUniformControlFlowKHR) {
                self.violate(UsageRule::UniformFlowWithRepacking, &|| {
                    "this instruction may regroup invocations".to_owned()
                });
            }
            return;
        };
        for (asked, declared, what) in [
            (it.vertex_count, counts.vertices, "vertices"),
            (it.primitive_count, counts.primitives, "primitives"),
        ] {
            if let (Some(asked), Some((declared, _))) = (self.integer(asked), declared)
                && asked > declared.into()
            {
                self.violate(UsageRule::MeshOutputCounts, &|| {
                    format!(
                        "it asks for {asked} {what}, but the execution mode declares {declared}"
                    )
                });
            }
        }
    }
}

fn times(mut sum: Sum, count: u64) -> Sum {
    sum.total = sum.total.saturating_mul(count);
    sum
}
