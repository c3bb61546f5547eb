//! The stages that use a built-in.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{BuiltIn, ExecutionMode};
use spvlens_model::EntryPoint;

use super::table::{Placement, Rules};
use super::{Marked, data_type, enforce, with_vuid};
use crate::prelude::*;

/// Reports the first use of the variable or the constant `holder` in a stage that may not have it.
pub(super) fn check(
    cx: &Context<'_>,
    holder: Instruction<'_>,
    class: Option<StorageClass>,
    held: &[Marked<'_>],
    followed: &mut BTreeSet<Id>,
) {
    let known = || {
        held.iter()
            .filter_map(|&it| Some((it, Rules::of(it.built_in)?)))
    };
    // Most modules have one stage, and then no use needs to be looked at.
    let may_fail = |(marked, rules)| {
        cx.model
            .execution_models()
            .iter()
            .any(|stage| in_stage(cx, marked, rules, class, stage).is_err())
    };
    let writes_depth = held.iter().any(|it| it.built_in == BuiltIn::FragDepth);
    if cx.is_faulty(holder.index()) || !(writes_depth || known().any(may_fail)) {
        return;
    }
    let mut seen_stages = BTreeSet::new();
    for user in users(cx, holder, followed) {
        for stage in Check::new(cx, user)
            .stages()
            .iter()
            .filter(|&it| seen_stages.insert(it))
        {
            for (marked, rules) in known() {
                enforce(cx, marked.built_in, user, |c| {
                    in_stage(cx, marked, rules, class, stage).map_err(|it| c.in_stage(stage, it))
                });
            }
        }
        if writes_depth {
            cx.check(user, replaces_depth);
        }
        if cx.is_faulty(user.index()) {
            return;
        }
    }
}

/// The instructions in functions that use `holder`, or a constant that is made of it and was not `followed` before.
fn users<'m>(
    cx: &'m Context<'m>,
    holder: Instruction<'_>,
    followed: &mut BTreeSet<Id>,
) -> Vec<Instruction<'m>> {
    let (mut pending, mut found) = (Vec::from_iter(holder.result_id()), Vec::new());
    while let Some(id) = pending.pop() {
        for user in cx.model.uses(id) {
            match user.result_id() {
                _ if !cx.model.is_global(user.index()) => found.push(user),
                Some(derived) if cx.model.is_constant(derived) && followed.insert(derived) => {
                    pending.push(derived)
                }
                _ => {}
            }
        }
    }
    found
}

fn in_stage(
    cx: &Context<'_>,
    marked: Marked<'_>,
    rules: &Rules,
    class: Option<StorageClass>,
    stage: ExecutionModel,
) -> Checked {
    use ExecutionModel as E;
    let built_in = marked.built_in;
    let (reads, writes) = (
        rules.inputs.contains(&stage),
        rules.outputs.contains(&stage),
    );
    if !reads && !writes {
        let stages = any_of(
            rules
                .inputs
                .iter()
                .chain(rules.outputs)
                .collect::<BTreeSet<_>>(),
        );
        let fault = fault!(
            "built-in-stage",
            "`{built_in}` is used in a `{stage}` entry point; only {stages} may use it"
        );
        return Err(with_vuid(
            fault.related(marked.target.index(), "the built-in"),
            built_in,
            rules.stage_vuid,
        ));
    }
    let wrong = match class {
        Some(StorageClass::Input) if !reads => Some(("input", "Output", rules.direction_vuids[0])),
        Some(StorageClass::Output) if !writes => {
            Some(("output", "Input", rules.direction_vuids[1]))
        }
        _ => None,
    };
    if let Some((found, wanted, vuid)) = wrong {
        let fault = fault!(
            "built-in-direction",
            "`{built_in}` is an {found} of a `{stage}` entry point; there it must be in `{wanted}`"
        );
        return Err(with_vuid(
            fault.related(marked.target.index(), "the built-in"),
            built_in,
            vuid,
        ));
    }
    if rules.placement == Placement::PerVertex {
        data_type(rules, marked, stage != E::Vertex && stage != E::Fragment)?;
    }
    let (capabilities, vuid): (&[Capability], _) = match (built_in, stage) {
        (BuiltIn::Layer, E::Vertex | E::TessellationEvaluation) => (
            &[
                Capability::ShaderLayer,
                Capability::ShaderViewportIndexLayerEXT,
            ],
            "Layer-Layer-04273",
        ),
        (BuiltIn::ViewportIndex, E::Vertex | E::TessellationEvaluation) => (
            &[
                Capability::ShaderViewportIndex,
                Capability::ShaderViewportIndexLayerEXT,
            ],
            "ViewportIndex-ViewportIndex-04405",
        ),
        (BuiltIn::PrimitiveId, E::Fragment) => (
            &[
                Capability::Geometry,
                Capability::Tessellation,
                Capability::MeshShadingEXT,
                Capability::MeshShadingNV,
            ],
            "PrimitiveId-Fragment-04333",
        ),
        _ => return Ok(()),
    };
    require!(
        capabilities.iter().any(|&it| cx.has(it)),
        fault!(
            "built-in-capability",
            "`{built_in}` is used in a `{stage}` entry point, which needs {}",
            any_of(capabilities)
        )
        .vuid(vuid)
        .fix(format!("declare {}", any_of(capabilities)))
    );
    Ok(())
}

fn replaces_depth(c: Check<'_>) -> Checked {
    let keeps_depth = |it: EntryPoint<'_>| !it.has_mode(ExecutionMode::DepthReplacing);
    match c
        .function()
        .and_then(|it| c.entry_point_reaching(it, "without depth replacing", &keeps_depth))
    {
        Some(index) => Err(fault!(
            "depth-not-replaced",
            "`FragDepth` is used, but the entry point does not declare that it replaces the depth"
        )
        .related(index, "the entry point")
        .vuid("FragDepth-FragDepth-04216")
        .fix("give the entry point the mode `DepthReplacing`")),
        None => Ok(()),
    }
}
