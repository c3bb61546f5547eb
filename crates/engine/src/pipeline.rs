//! The layout of a pipeline, with what its stages need together.

use spvlens_device::{Demands, UsageRule};
use spvlens_model::Model;
use spvlens_module::Contents;
use spvlens_protocol::pipeline::{
    Binding, LayOut, Origin, Pipeline, PoolSize, PushConstantRange, SpecializationEntry, Stage,
    StageHeap, VertexInput,
};
use spvlens_protocol::reflect::Connection;
use spvlens_protocol::{Diagnostic, Severity};
use spvlens_reflect::{self as core, Detail, Language, Place, Reflection, stage_flag};

use crate::needs::{self, Assessment, Devices, Obstacles, Validity};
use crate::open_module::OpenModule;
use crate::reflect::{self, descriptor_type};
use crate::validate::Target;

/// A file in any form, as a stage of a pipeline, a side of a comparison, or what a message is about.
#[derive(Debug)]
pub struct ReadModule {
    pub(crate) module: Option<OpenModule>,
    /// What was found in reading it.
    pub diagnostics: Vec<Diagnostic>,
}

impl ReadModule {
    /// Reads as much of `file` as it can.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Self {
        let loaded = spvlens_container::load_with_names(file);
        Self {
            diagnostics: crate::inspect::diagnostics(&loaded),
            module: loaded.module.map(Model::new).map(OpenModule::new),
        }
    }
}

/// The pipeline of `files`. Of `request`, the modules and the host are not read: those and `devices` stand for them.
/// If a file holds no module, there are only diagnostics.
pub fn lay_out_files(files: &[ReadModule], request: &LayOut, devices: &Devices) -> Pipeline {
    let modules: Option<Vec<_>> = files.iter().map(|it| it.module.as_ref()).collect();
    let mut pipeline = modules
        .map(|it| lay_out(&it, request, devices))
        .unwrap_or_default();
    let read = (0..)
        .zip(files)
        .flat_map(|(file, it)| in_file(file, it.diagnostics.clone()));
    pipeline.diagnostics.splice(..0, read);
    pipeline
}

pub(crate) fn lay_out(modules: &[&OpenModule], request: &LayOut, devices: &Devices) -> Pipeline {
    let reflections = Vec::from_iter(
        modules
            .iter()
            .map(|it| reflect::reflection(&it.model, &request.spec, Detail::Full)),
    );
    let mut found = core::Pipeline::of(&reflections, &request.entry_points);
    let connections = Vec::from_iter(
        std::mem::take(&mut found.connections)
            .into_iter()
            .map(|it| reflect::connection(it, None)),
    );
    let mut diagnostics = diagnostics(&reflections, &found);

    let (mut each, mut obstacles) = (Vec::new(), Obstacles::default());
    for (file, module) in modules.iter().enumerate() {
        let assessment = match &request.entry_points[..] {
            [] => module.assessment(&request.spec),
            _ => {
                let own = found
                    .stages
                    .iter()
                    .filter(|it| it.2.module == file)
                    .map(|it| it.2.index);
                Assessment::of(
                    &module.model,
                    module.requirements(),
                    &request.spec,
                    &Vec::from_iter(own),
                )
                .into()
            }
        };
        let target = || Target::planned(&module.model, &assessment.demands, devices.minor);
        let validity = if request.plan_only {
            Validity::default()
        } else {
            Validity::of(module, &target())
        };
        obstacles = obstacles.or(Obstacles::of(&assessment, &validity));
        diagnostics.extend(in_file(
            file,
            [assessment.diagnostics.clone(), validity.errors].concat(),
        ));
        each.push(assessment);
    }
    obstacles.invalid = obstacles
        .invalid
        .or_else(|| mismatch(&connections, &diagnostics));
    diagnostics.extend(devices.diagnostics.clone());

    let mut demands = Demands::union(false, each.iter().map(|it| &it.demands));
    spvlens_needs::add_layout_uses(
        &Vec::from_iter(
            found
                .bindings
                .iter()
                .map(|it| (it.descriptors, &it.stages[..])),
        ),
        &mut demands.limits,
    );
    if let Some(output) = &found.wider_output {
        needs::add_wider_output(&mut demands, output);
    }
    // With its first stage, every other has the one before it here.
    if found.has_first_stage() {
        demands.conditions.remove(&UsageRule::EarlierStage);
    }
    let takes_payload = demands.conditions.remove(&UsageRule::TaskPayload);
    obstacles.undecided = found
        .gap(takes_payload)
        .map(str::to_owned)
        .or(obstacles.undecided);
    let profiles = devices.profiles.iter().filter(|_| !request.plan_only);
    Pipeline {
        connections,
        conditions: demands
            .conditions
            .iter()
            .map(|&it| needs::condition(it))
            .collect(),
        enable: needs::plan(devices.plan(&demands)),
        profiles: profiles
            .map(|it| needs::fit(it, &demands, &obstacles))
            .collect(),
        diagnostics,
        ..layout(found)
    }
}

/// Why the stages cannot be one pipeline on any device.
fn mismatch(connections: &[Connection], diagnostics: &[Diagnostic]) -> Option<String> {
    let mut joints = connections
        .iter()
        .flat_map(|it| it.variables.iter().chain(&it.conflicts));
    let joint = joints.find(|it| it.severity == Some(Severity::Error));
    let error = diagnostics.iter().find(|it| it.severity == Severity::Error);
    let joint = joint.map(|it| format!("`{}` at {}: {}", it.name, it.place, it.message));
    Some(format!(
        "invalid as a pipeline: {}",
        joint.or(error.map(|it| it.message.clone()))?
    ))
}

fn diagnostics(reflections: &[Reflection<'_>], found: &core::Pipeline) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for (file, reflection) in reflections.iter().enumerate() {
        let own = found
            .findings
            .iter()
            .filter(|it| it.0 == file)
            .map(|it| it.1.clone());
        let findings = reflection.report().findings().into_iter().chain(own);
        all.extend(in_file(
            file,
            reflect::diagnostics(reflection, findings.collect()),
        ));
    }
    // A value is given for all of the stages, and needs a constant in only one.
    let is_unknown = |it: &Diagnostic| it.code == reflect::UNKNOWN_SPEC_ID;
    let (unknown, mut kept): (Vec<_>, Vec<_>) = all.into_iter().partition(is_unknown);
    let count = |message: &str| unknown.iter().filter(|it| it.message == message).count();
    kept.extend(
        unknown
            .iter()
            .filter(|it| it.file == Some(0) && count(&it.message) == reflections.len())
            .cloned(),
    );
    kept
}

pub(crate) fn in_file(file: usize, all: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    all.into_iter().map(move |it| Diagnostic {
        file: Some(file as u32),
        ..it
    })
}

fn layout(found: core::Pipeline) -> Pipeline {
    let origin = |name: &str, place: Place| Origin {
        name: name.to_owned(),
        file: place.module as u32,
        row: place.index.0,
    };
    let origins = |all: &[(String, Place)]| {
        all.iter()
            .map(|(name, place)| origin(name, *place))
            .collect()
    };
    let flags = |stages: &[_]| stages.iter().copied().filter_map(stage_flag).collect();
    let stages = found.stages.iter().filter_map(|(stage, name, place)| {
        Some(Stage {
            stage: stage_flag(*stage)?,
            entry_point: origin(name, *place),
        })
    });
    let bindings = found.bindings.iter().map(|it| Binding {
        set: it.place.0,
        binding: it.place.1,
        descriptor_type: it.descriptors.descriptor_type.map(descriptor_type),
        count: (!it.descriptors.is_unsized).then_some(it.descriptors.count),
        stages: flags(&it.stages),
        variables: origins(&it.variables),
    });
    let ranges = found
        .push_constants
        .iter()
        .map(|(offset, size, stages)| PushConstantRange {
            offset: *offset,
            size: *size,
            stages: flags(stages),
        });
    let vertex_inputs = found.vertex_inputs.iter().map(|it| VertexInput {
        location: it.location,
        format: format!("VK_FORMAT_{}", it.format()),
        offset: it.offset,
        type_name: it.type_name.clone(),
        variable: origin(&it.name, it.place),
    });
    let pool_sizes = found.pool_sizes().into_iter().map(|(it, count)| PoolSize {
        descriptor_type: descriptor_type(it),
        count,
    });
    let specializations = found.specializations.iter().map(|it| SpecializationEntry {
        constant_id: it.constant_id,
        offset: it.offset,
        size: it.size,
        type_name: it.type_name.clone(),
        value: it.value.clone(),
        constant: origin(&it.name, it.place),
    });
    let heaps = found.heaps.iter().map(|(file, it)| StageHeap {
        file: *file as u32,
        heap: reflect::heap(it),
    });
    Pipeline {
        stages: stages.collect(),
        bindings: bindings.collect(),
        unused: origins(&found.unused),
        push_constants: ranges.collect(),
        vertex_inputs: vertex_inputs.collect(),
        vertex_stride: found.vertex_stride(),
        pool_sizes: pool_sizes.collect(),
        specializations: specializations.collect(),
        heaps: heaps.collect(),
        c: found.code(Language::C),
        rust: found.code(Language::Rust),
        ..Pipeline::default()
    }
}
