//! Task and mesh shaders: their instructions, and the variables that a mesh shader writes.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_model::{EntryPoint, Variable};
use spvlens_module::op::execution_mode::{OutputPrimitivesEXT, OutputVertices};

use crate::prelude::*;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::EmitMeshTasksEXT(it) => {
            c.only_in(&[ExecutionModel::TaskEXT], "")?;
            expect!(c, it, group_count_x: UINT32, group_count_y: UINT32, group_count_z: UINT32);
            if let Some(payload) = it.payload {
                c.expect_definition(payload, "payload", &[Opcode::Variable])?;
                c.expect_pointer(payload, "payload", &[StorageClass::TaskPayloadWorkgroupEXT])?;
            }
        }
        Op::SetMeshOutputsEXT(it) => {
            c.only_in(&[ExecutionModel::MeshEXT], "")?;
            expect!(c, it, vertex_count: UINT32, primitive_count: UINT32);
            within_limit(
                c,
                it.vertex_count,
                "vertex_count",
                ExecutionMode::OutputVertices,
                "07332",
            )?;
            within_limit(
                c,
                it.primitive_count,
                "primitive_count",
                ExecutionMode::OutputPrimitivesEXT,
                "07333",
            )?;
        }
        Op::Load(it)
            if c.has(Capability::MeshShadingEXT)
                && c.type_of(it.pointer).storage_class() == Some(StorageClass::Output) =>
        {
            require!(
                !c.stages().has_any(&[ExecutionModel::MeshEXT]),
                c.in_stage(
                    ExecutionModel::MeshEXT,
                    fault!(
                        "mesh-output-read",
                        "{c} reads the output {}; a mesh shader can only write its outputs",
                        c.name(it.pointer)
                    )
                )
                .operand(it.pointer)
                .vuid("MeshEXT-07107")
            );
        }
        Op::WritePackedPrimitiveIndices4x8NV(it) => c.warn_if_broken(packed_indices(c, it)),
        _ => {}
    }
    Ok(())
}

fn packed_indices(c: Check<'_>, it: &op::WritePackedPrimitiveIndices4x8NV) -> Checked {
    expect!(c, it, index_offset: INT32, packed_indices: INT32);
    c.only_in(&[ExecutionModel::MeshNV], "")
}

/// The primitives that a mesh shader may write.
pub(crate) fn primitive_limit(cx: &Context<'_>, entry_point: EntryPoint<'_>) -> Option<u32> {
    let limits = cx.mesh_limits.get_or_init(|| Limits::of(cx));
    Some(
        limits
            .lowest(
                entry_point.function()?.ordinal(),
                ExecutionMode::OutputPrimitivesEXT,
            )?
            .0,
    )
}

/// The operand of the mode that limits its vertices or its primitives.
fn output_limit(entry_point: EntryPoint<'_>, mode: ExecutionMode) -> Option<u32> {
    let (_, found) = entry_point.modes().find(|it| it.1.value == mode)?;
    let vertices = found.get::<OutputVertices>().map(|it| it.vertex_count);
    vertices.or(found
        .get::<OutputPrimitivesEXT>()
        .map(|it| it.primitive_count))
}

fn within_limit(
    c: Check<'_>,
    id: Id,
    field: &'static str,
    mode: ExecutionMode,
    vuid: &str,
) -> Checked {
    let (Some(count), Some(function)) = (c.model.integer(id), c.function()) else {
        return Ok(());
    };
    let Some((limit, entry_point)) = c
        .mesh_limits
        .get_or_init(|| Limits::of(c.context))
        .lowest(function.ordinal(), mode)
    else {
        return Ok(());
    };
    require!(
        count <= limit,
        fault!(
            "mesh-output-count",
            "{} is {count}; the entry point's `{mode}` allows at most {limit}",
            c.operand_name(id, field)
        )
        .named_operand(id, field)
        .related(entry_point, "the entry point")
        .vuid(&format!("RuntimeSpirv-MeshEXT-{vuid}"))
    );
    Ok(())
}

type Limit = Option<(u32, spvlens_module::InstructionIndex)>;

/// For each function, the lowest limits among the entry points that reach it, and whose they are.
pub(crate) struct Limits {
    vertices: Vec<Limit>,
    primitives: Vec<Limit>,
}

impl Limits {
    fn of(cx: &Context<'_>) -> Self {
        let spread = |mode| {
            // Modes belong to the function, which many entry points may share.
            let mut seen = BTreeSet::new();
            let mut limits = Vec::from_iter(
                cx.model
                    .entry_points()
                    .filter(|it| seen.insert(it.function_id))
                    .filter_map(|it| Some((output_limit(it, mode)?, it))),
            );
            limits.sort_by_key(|it| it.0);
            let mut lowest = vec![None; cx.model.functions().len()];
            for (limit, entry_point) in limits {
                let mut pending = Vec::from_iter(entry_point.function());
                while let Some(function) = pending.pop() {
                    if let Some(slot @ None) = lowest.get_mut(function.ordinal()) {
                        *slot = Some((limit, entry_point.index));
                        pending.extend(function.callees().map(|it| it.0));
                    }
                }
            }
            lowest
        };
        Self {
            vertices: spread(ExecutionMode::OutputVertices),
            primitives: spread(ExecutionMode::OutputPrimitivesEXT),
        }
    }

    fn lowest(&self, function: usize, mode: ExecutionMode) -> Limit {
        *if mode == ExecutionMode::OutputVertices {
            &self.vertices
        } else {
            &self.primitives
        }
        .get(function)?
    }
}

/// The variables that mesh and fragment shaders list.
pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.has(Capability::MeshShadingEXT) {
        return;
    }
    let first = |stages: [ExecutionModel; 2]| {
        cx.model
            .entry_points()
            .find(|it| stages.contains(&it.execution_model))
    };
    if let Some(ext) = first([ExecutionModel::MeshEXT, ExecutionModel::TaskEXT])
        && let Some(nv) = first([ExecutionModel::MeshNV, ExecutionModel::TaskNV])
    {
        let fault = fault!(
            "mesh-stages-mixed",
            "the module has a `{}` and a `{}` entry point; its mesh and task shaders must come from the same extension",
            ext.execution_model,
            nv.execution_model
        );
        cx.report_apart(
            cx.model.instruction(nv.index),
            fault.related(ext.index, "the other").vuid("MeshEXT-07102"),
        );
    }
    for entry_point in cx.model.entry_points() {
        for declaration in entry_point
            .interface
            .iter()
            .filter_map(|it| cx.model.definition(it))
        {
            if let Some(variable) = cx.model.variable(declaration) {
                cx.check(declaration, |c| {
                    listed_variable(c, variable, entry_point.execution_model)
                        .map_err(|it| it.related(entry_point.index, "the entry point"))
                });
            }
        }
    }
}

fn listed_variable(c: Check<'_>, variable: Variable<'_>, stage: ExecutionModel) -> Checked {
    let (wanted, vuid) = match stage {
        ExecutionModel::MeshEXT => (StorageClass::Output, "PrimitiveId-PrimitiveId-04336"),
        ExecutionModel::Fragment => (StorageClass::Input, ""),
        _ => return Ok(()),
    };
    let (id, class) = (variable.id, variable.storage_class);
    require!(
        class == wanted || !c.model.is_decorated(id, Decoration::PerPrimitiveEXT),
        fault!("per-primitive-storage-class", "{} is `PerPrimitiveEXT` and in `{class}`; in a `{stage}` entry point it must be in `{wanted}`", c.name(id)).vuid(vuid)
    );
    if let Some(data) = c
        .result
        .pointee()
        .filter(|_| stage == ExecutionModel::MeshEXT && class == wanted)
    {
        require!(
            data.is(Opcode::TypeArray) || c.model.is_decorated(id, Decoration::BuiltIn),
            fault!(
                "mesh-output-not-array",
                "the output {} of a mesh shader is {data}; it must be an array, with an element for each vertex or primitive",
                c.name(id)
            )
        );
    }
    Ok(())
}
