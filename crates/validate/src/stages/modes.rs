//! Execution modes: the stages that have each, and those that a stage must have.

use std::collections::BTreeMap;

use spvlens_grammar::Kind;
use spvlens_grammar::enumerants::{BuiltIn, ExecutionMode, FPFastMathMode};
use spvlens_model::EntryPoint;
use spvlens_module::Parameterized;
use spvlens_module::op::{decoration, execution_mode as operands};

use crate::check::opcode_name;
use crate::decorations::targets::{fast_math, takes_ids};
use crate::prelude::*;
use {ExecutionMode as M, ExecutionModel as E};

const ORIGINS: &[M] = &[M::OriginUpperLeft, M::OriginLowerLeft];
const DEPTHS: &[M] = &[M::DepthGreater, M::DepthLess, M::DepthUnchanged];
const FRONT_STENCILS: &[M] = &[
    M::StencilRefUnchangedFrontAMD,
    M::StencilRefLessFrontAMD,
    M::StencilRefGreaterFrontAMD,
];
const BACK_STENCILS: &[M] = &[
    M::StencilRefUnchangedBackAMD,
    M::StencilRefLessBackAMD,
    M::StencilRefGreaterBackAMD,
];
const SPACINGS: &[M] = &[
    M::SpacingEqual,
    M::SpacingFractionalEven,
    M::SpacingFractionalOdd,
];
const WINDINGS: &[M] = &[M::VertexOrderCw, M::VertexOrderCcw];
const LOCAL_SIZES: &[M] = &[M::LocalSize, M::LocalSizeId];
/// These are given once for each width or type.
const FLOAT_CONTROLS: &[M] = &[
    M::DenormPreserve,
    M::DenormFlushToZero,
    M::SignedZeroInfNanPreserve,
    M::RoundingModeRTE,
    M::RoundingModeRTZ,
    M::FPFastMathDefault,
    M::RoundingModeRTPINTEL,
    M::RoundingModeRTNINTEL,
    M::FloatingPointModeALTINTEL,
    M::FloatingPointModeIEEEINTEL,
];

const TESSELLATION: &[E] = &[E::TessellationControl, E::TessellationEvaluation];

/// Modes, and the only stages that have them.
#[rustfmt::skip]
const STAGES: &[(&[&[M]], &[E])] = &[
    (&[&[M::Invocations, M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::InputTrianglesAdjacency, M::OutputLineStrip, M::OutputTriangleStrip]], &[E::Geometry]),
    (&[&[M::OutputPoints]], &[E::Geometry, E::MeshEXT, E::MeshNV]),
    (&[SPACINGS, WINDINGS, &[M::PointMode, M::Quads, M::Isolines]], TESSELLATION),
    (&[&[M::Triangles]], &[E::Geometry, E::TessellationControl, E::TessellationEvaluation]),
    (&[&[M::OutputVertices]], &[E::Geometry, E::TessellationControl, E::TessellationEvaluation, E::MeshEXT, E::MeshNV]),
    (&[&[M::OutputLinesEXT, M::OutputTrianglesEXT, M::OutputPrimitivesEXT]], &[E::MeshEXT, E::MeshNV]),
    (&[&[M::QuadDerivativesKHR]], &[E::Fragment, E::GLCompute]),
    (
        &[ORIGINS, DEPTHS, M::INTERLOCKS, FRONT_STENCILS, BACK_STENCILS, &[
            M::PixelCenterInteger, M::EarlyFragmentTests, M::DepthReplacing, M::NonCoherentColorAttachmentReadEXT, M::NonCoherentDepthAttachmentReadEXT,
            M::NonCoherentStencilAttachmentReadEXT, M::EarlyAndLateFragmentTestsAMD, M::RequireFullQuadsKHR, M::PostDepthCoverage, M::StencilRefReplacingEXT,
        ]],
        &[E::Fragment],
    ),
    (&[&[M::LocalSizeHint, M::LocalSizeHintId, M::VecTypeHint, M::ContractionOff]], &[E::Kernel]),
    (&[LOCAL_SIZES], &[E::GLCompute, E::Kernel, E::TaskEXT, E::MeshEXT, E::TaskNV, E::MeshNV]),
];

/// Stages, modes of which they have at most one, and whether they must have one.
#[rustfmt::skip]
const CHOICES: &[(&[E], &[M], bool)] = &[
    (&[E::Fragment], ORIGINS, true),
    (&[E::Fragment], DEPTHS, false),
    (&[E::Fragment], M::INTERLOCKS, false),
    (&[E::Fragment], FRONT_STENCILS, false),
    (&[E::Fragment], BACK_STENCILS, false),
    (TESSELLATION, SPACINGS, false),
    (TESSELLATION, WINDINGS, false),
    (TESSELLATION, &[M::Triangles, M::Quads, M::Isolines], false),
    (&[E::Geometry], &[M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::Triangles, M::InputTrianglesAdjacency], true),
    (&[E::Geometry], &[M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip], true),
    (&[E::MeshEXT], &[M::OutputPoints, M::OutputLinesEXT, M::OutputTrianglesEXT], true),
    (&[E::MeshEXT], &[M::OutputVertices], true),
    (&[E::MeshEXT], &[M::OutputPrimitivesEXT], true),
];

pub(crate) fn check_module(cx: &Context<'_>) {
    // For each function, an entry point of each of its stages.
    let mut owners = BTreeMap::<Id, BTreeMap<E, EntryPoint<'_>>>::new();
    cx.model.entry_points().for_each(|it| {
        _ = owners
            .entry(it.function_id)
            .or_default()
            .insert(it.execution_model, it)
    });
    let size = cx
        .model
        .decorations_of_kind(Decoration::BuiltIn)
        .into_iter()
        .find(|it| {
            it.decoration
                .get::<decoration::BuiltIn>()
                .is_some_and(|it| it.built_in == BuiltIn::WorkgroupSize)
        });
    let is_in_doubt = cx
        .model
        .entry_points()
        .any(|it| cx.is_faulty(it.index) || cx.is_suspect(it.function_id))
        || owners.is_empty() && !cx.has(Capability::Linkage) && !cx.model.has_entry_point();
    let mut earlier = BTreeMap::new();
    let mut are_sound = true;
    for instruction in cx.model.preamble() {
        let Some(it) = instruction
            .as_execution_mode()
            .or(instruction.as_execution_mode_id())
        else {
            continue;
        };
        cx.check(instruction, |c| {
            let mode = it.mode.value;
            let is_conditional = || {
                c.model
                    .uses(it.entry_point)
                    .any(|it| it.opcode() == Opcode::ConditionalEntryPointINTEL)
            };
            let Some(owners) = owners.get(&it.entry_point) else {
                require!(
                    is_in_doubt || c.has(Capability::SpecConditionalINTEL) && is_conditional(),
                    fault!(
                        "mode-without-entry-point",
                        "`{mode}` is given to {}, which is not an entry point",
                        c.name(it.entry_point)
                    )
                    .operand(it.entry_point)
                );
                return Ok(());
            };
            let key = (
                it.entry_point,
                mode,
                instruction
                    .words()
                    .get(3)
                    .filter(|_| FLOAT_CONTROLS.contains(&mode)),
            );
            if let Some(first) = earlier.insert(key, instruction.index()) {
                return Err(fault!(
                    "mode-twice",
                    "the entry point is given `{mode}` a second time"
                )
                .related(first, "the first")
                .fix("remove one of them"));
            }
            parameters(c, it.mode)?;
            owners
                .values()
                .try_for_each(|&owner| given_to(c, owner, it.mode, size.is_some()))
        });
        are_sound &= !cx.is_faulty(instruction.index());
    }
    // A mode that is at fault may have been meant as one that is missing.
    for entry_point in owners
        .values()
        .flat_map(BTreeMap::values)
        .filter(|_| are_sound)
    {
        cx.model
            .instruction(entry_point.index)
            .into_iter()
            .for_each(|it| cx.check_apart(it, |c| choices(c, *entry_point, size.is_some())));
    }
    if let Some((constant, parts)) = size
        .and_then(|it| cx.model.definition(it.target.id))
        .and_then(|it| Some((it, it.as_constant_composite()?.constituents)))
    {
        let sides = [0, 1, 2].map(|side| cx.model.integer(parts.get(side)?));
        cx.check_apart(constant, |_| {
            workgroup(None, sides)?;
            cx.model
                .entry_points()
                .try_for_each(|it| workgroup(Some(it), sides))
        });
    }
}

fn parameters(c: Check<'_>, given: Parameterized<'_, M>) -> Checked {
    let mode = given.value;
    let wanted = if takes_ids(Kind::ExecutionMode, mode.0) {
        Opcode::ExecutionModeId
    } else {
        Opcode::ExecutionMode
    };
    require!(
        c.opcode == wanted,
        fault!("mode-instruction", "{c} cannot give `{mode}`")
            .fix(format!("use `{}`", opcode_name(wanted)))
    );
    if let Some(it) = given.get::<operands::FPFastMathDefault>() {
        c.expect_type(it.target_type, "target_type", FLOAT.into())?;
        let bits = c
            .model
            .integer(it.fast_math_mode)
            .filter(|_| c.type_of(it.fast_math_mode).is(INT32));
        let flags = bits.map(FPFastMathMode).filter(|it| {
            it.0 < FPFastMathMode::AllowTransform.0 << 1 && !it.contains(FPFastMathMode::Fast)
        });
        return fast_math(flags.ok_or_else(|| {
            fault!(
                "fast-math",
                "`{mode}` takes a fixed 32-bit constant of fast-math flags other than `Fast`"
            )
            .operand(it.fast_math_mode)
        })?);
    }
    if c.opcode == Opcode::ExecutionModeId {
        c.instruction
            .words()
            .iter()
            .skip(3)
            .try_for_each(|&word| c.expect_constant(Id(word), ""))?;
    }
    if let Some(it) = given.get::<operands::TileShadingRateQCOM>() {
        require!(
            !c.is_vulkan() || it.x_rate.is_power_of_two() && it.y_rate.is_power_of_two(),
            fault!(
                "mode-value",
                "`{mode}` is {} by {}; both must be powers of 2",
                it.x_rate,
                it.y_rate
            )
        );
    }
    let not_allowed = || {
        fault!(
            "mode-not-allowed",
            "{} does not have the mode `{mode}`",
            c.options.environment
        )
    };
    match mode {
        _ if !c.is_vulkan() => {}
        M::OriginLowerLeft => {
            return Err(not_allowed()
                .vuid("OriginLowerLeft-04653")
                .fix("use `OriginUpperLeft`"));
        }
        M::PixelCenterInteger => return Err(not_allowed().vuid("PixelCenterInteger-04654")),
        M::LocalSizeId => require!(
            c.options.allow_localsizeid || c.options.environment.api_version >= Version::new(1, 3),
            not_allowed().feature("maintenance4")
        ),
        _ => {}
    }
    Ok(())
}

fn given_to(
    c: Check<'_>,
    entry_point: EntryPoint<'_>,
    given: Parameterized<'_, M>,
    has_size_constant: bool,
) -> Checked {
    let (mode, stage) = (given.value, entry_point.execution_model);
    if let Some((_, stages)) = STAGES
        .iter()
        .find(|it| it.0.iter().any(|it| it.contains(&mode)))
    {
        require!(
            stages.contains(&stage),
            fault!(
                "mode-stage",
                "`{mode}` is given to a `{stage}` entry point; it is for {}",
                any_of(*stages)
            )
            .related(entry_point.index, "the entry point")
        );
    }
    if let Some(other) = [M::ContractionOff, M::SignedZeroInfNanPreserve]
        .into_iter()
        .find(|&it| mode == M::FPFastMathDefault && entry_point.has_mode(it))
    {
        return Err(fault!(
            "fast-math",
            "the entry point has `{other}`, which `{mode}` replaces"
        ));
    }
    if c.is_vulkan() && stage == E::MeshEXT {
        let empty = || {
            fault!(
                "mode-value",
                "`{mode}` is 0; a mesh shader must allow at least 1"
            )
        };
        require!(
            given
                .get::<operands::OutputVertices>()
                .is_none_or(|it| it.vertex_count > 0),
            empty().vuid("MeshEXT-07330")
        );
        require!(
            given
                .get::<operands::OutputPrimitivesEXT>()
                .is_none_or(|it| it.primitive_count > 0),
            empty().vuid("MeshEXT-07331")
        );
    }
    let literal = given
        .get::<operands::LocalSize>()
        .map(|it| [it.x_size, it.y_size, it.z_size].map(Some));
    let sides = literal.or(given
        .get::<operands::LocalSizeId>()
        .map(|it| [it.x_size, it.y_size, it.z_size].map(|id| c.model.integer(id))));
    sides
        .filter(|it| !has_size_constant || it.contains(&Some(0)))
        .map_or(Ok(()), |sides| workgroup(Some(entry_point), sides))
}

/// A side that can be specialized is none.
fn workgroup(entry_point: Option<EntryPoint<'_>>, sides: [Option<u32>; 3]) -> Checked {
    let [Some(x), Some(y), Some(z)] = sides else {
        return Ok(());
    };
    let wrong = |rest: &str| {
        fault!(
            "workgroup-size",
            "the workgroup is {x} by {y} by {z}; {rest}"
        )
    };
    require!(
        !sides.contains(&Some(0)),
        wrong("each dimension must be at least 1")
    );
    let Some(entry_point) = entry_point else {
        return Ok(());
    };
    require!(
        !entry_point.has_mode(M::DerivativeGroupQuadsKHR) || x % 2 == 0 && y % 2 == 0,
        wrong("`DerivativeGroupQuadsKHR` needs the first two dimensions to be even")
            .vuid("DerivativeGroupQuadsKHR-10151")
    );
    require!(
        !entry_point.has_mode(M::DerivativeGroupLinearKHR)
            || x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
        wrong("`DerivativeGroupLinearKHR` needs a multiple of 4 invocations")
            .vuid("DerivativeGroupLinearKHR-10152")
    );
    Ok(())
}

fn choices(c: Check<'_>, entry_point: EntryPoint<'_>, has_size_constant: bool) -> Checked {
    let stage = entry_point.execution_model;
    let given = |modes: &'static [M]| modes.iter().filter(move |&&it| entry_point.has_mode(it));
    let missing = |modes: &[M]| {
        fault!(
            "missing-mode",
            "a `{stage}` entry point must have the mode {}",
            any_of(modes)
        )
    };
    for &(_, modes, is_required) in CHOICES.iter().filter(|it| it.0.contains(&stage)) {
        let count = given(modes).count();
        require!(count > 0 || !is_required, missing(modes));
        require!(
            count < 2,
            fault!(
                "contradicting-modes",
                "the entry point has {count} of {}; only one is allowed",
                any_of(given(modes))
            )
        );
    }
    if c.is_vulkan() {
        let (is_sized, is_tiled) = (
            given(LOCAL_SIZES).count() > 0,
            entry_point.has_mode(M::TileShadingRateQCOM),
        );
        let misplaced = |mode: M| {
            fault!(
                "mode-stage",
                "`{mode}` is given to a `{stage}` entry point, where it is not allowed"
            )
        };
        require!(
            stage == E::Fragment || !entry_point.has_mode(M::NonCoherentTileAttachmentReadQCOM),
            misplaced(M::NonCoherentTileAttachmentReadQCOM).vuid("Execution-10687")
        );
        require!(
            stage == E::GLCompute || !is_tiled,
            misplaced(M::TileShadingRateQCOM).vuid("Execution-10688")
        );
        require!(
            !(is_sized && is_tiled),
            fault!(
                "contradicting-modes",
                "the entry point has a local size, which `TileShadingRateQCOM` replaces"
            )
            .vuid("TileShadingRateQCOM-10692")
        );
        let has_workgroups = matches!(
            stage,
            E::GLCompute | E::TaskEXT | E::MeshEXT | E::TaskNV | E::MeshNV
        );
        require!(
            !has_workgroups || is_sized || is_tiled || has_size_constant,
            missing(LOCAL_SIZES).vuid("None-10685")
        );
    }
    Ok(())
}
