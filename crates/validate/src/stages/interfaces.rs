//! The variables that an entry point lists.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_model::{EntryPoint, Variable};
use spvlens_module::op::decoration;

use super::locations::Locations;
use super::transform_feedback::TransformFeedback;
use crate::prelude::*;
use {Decoration as D, ExecutionModel as E, StorageClass as S};

/// Entry points may each reach all of a module. Following so many calls and variables takes about a second.
const MAX_STEPS: usize = 100_000_000;

/// The decorations of each member of an input or an output are looked up several times.
const STEPS_OF_A_MEMBER: usize = 50;

/// The classes of which Vulkan allows one variable in an entry point.
const SINGLE: [(S, &str); 4] = [
    (S::PushConstant, "OpVariable-06673"),
    (S::IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"),
    (S::HitAttributeKHR, "HitAttributeKHR-04702"),
    (S::IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"),
];

pub(crate) fn check_module(cx: &Context<'_>) {
    let (mut walker, mut steps, mut locations) = (cx.model.call_walker(), 0, Locations::new(cx));
    let mut transform_feedback = TransformFeedback::new(cx);
    for entry_point in cx.model.entry_points() {
        let Some(instruction) = cx
            .model
            .instruction(entry_point.index)
            .filter(|it| !cx.is_faulty(it.index()))
        else {
            continue;
        };
        let listed = listed(cx, instruction, entry_point);
        let used = walker.variables(entry_point.function());
        let passed = listed.values().filter(is_passed);
        let members = passed
            .filter_map(|it| it.data_type)
            .map(|it| cx.ty(it.id()).without_arrays().member_count());
        steps += walker.steps()
            + members.sum::<usize>().min(MAX_STEPS / STEPS_OF_A_MEMBER) * STEPS_OF_A_MEMBER;
        if steps > MAX_STEPS {
            return cx.cannot_tell("the entry points together reach too many functions and variables to follow them all");
        }
        // A wrong id in the list may have been meant as the one that is missing.
        if listed.len() == entry_point.interface.len()
            || entry_point
                .interface
                .iter()
                .all(|it| listed.contains_key(&it))
        {
            for variable in used.iter().filter(|it| {
                belongs(cx, **it) && !listed.contains_key(&it.id) && !cx.is_suspect(it.id)
            }) {
                let fault = fault!(
                    "not-in-interface",
                    "the entry point \"{}\" uses {}, but does not list it",
                    entry_point.name,
                    cx.name(variable.id)
                );
                cx.report_apart(
                    cx.model.instruction(variable.index),
                    fault
                        .related(entry_point.index, "the entry point")
                        .section("OpEntryPoint")
                        .fix("add it to the `OpEntryPoint`"),
                );
            }
        }
        let listed = Vec::from_iter(listed.into_values());
        cx.check_apart(instruction, |c| together(c, entry_point, &listed, &used));
        for &variable in listed.iter().filter(is_passed) {
            let Some(declaration) = cx.model.instruction(variable.index) else {
                continue;
            };
            cx.check(declaration, |c| {
                member_offsets(c, variable)?;
                if c.is_vulkan() {
                    interpolation(c, entry_point, variable)
                } else {
                    Ok(())
                }
            });
        }
        if cx.is_vulkan() {
            locations.check(entry_point, &listed);
            transform_feedback.check(&listed);
        }
    }
}

fn is_passed(variable: &&Variable<'_>) -> bool {
    matches!(variable.storage_class, S::Input | S::Output)
}

/// Whether an entry point that uses `variable` must list it.
fn belongs(cx: &Context<'_>, variable: Variable<'_>) -> bool {
    if cx.is_at_least(4) {
        variable.storage_class != S::Function
    } else {
        matches!(variable.storage_class, S::Input | S::Output)
    }
}

/// Those that it lists with good reason.
fn listed<'c>(
    cx: &'c Context<'_>,
    instruction: Instruction<'c>,
    entry_point: EntryPoint<'_>,
) -> BTreeMap<Id, Variable<'c>> {
    let mut listed = BTreeMap::new();
    for id in entry_point
        .interface
        .iter()
        .filter(|&it| !cx.is_suspect(it))
    {
        cx.check_apart(instruction, |c| {
            let definition = c.expect_definition(
                id,
                "interface",
                &[Opcode::Variable, Opcode::UntypedVariableKHR],
            )?;
            let Some(variable) = cx.model.variable(definition) else {
                return Ok(());
            };
            let rule = if cx.is_at_least(4) {
                "only global variables"
            } else {
                "only inputs and outputs before SPIR-V 1.4"
            };
            require!(
                belongs(cx, variable),
                fault!(
                    "not-an-interface",
                    "the entry point lists {}, which is in `{}`; it may list {rule}",
                    c.name(id),
                    variable.storage_class
                )
                .operand(id)
            );
            require!(
                listed.insert(id, variable).is_none() || !cx.is_at_least(4),
                fault!("listed-twice", "the entry point lists {} twice", c.name(id)).operand(id)
            );
            Ok(())
        });
    }
    listed
}

fn together(
    c: Check<'_>,
    entry_point: EntryPoint<'_>,
    listed: &[Variable<'_>],
    used: &[Variable<'_>],
) -> Checked {
    let data = |it: &Variable<'_>| c.ty(it.data_type.map_or(Id(0), |it| it.id()));
    let only_one =
        |what: &str, all: &mut dyn Iterator<Item = &Variable<'_>>| match (all.next(), all.next()) {
            (Some(first), Some(second)) => Err(fault!(
                "one-per-entry-point",
                "{} and {} are both {what}; an entry point may have only one",
                c.name(first.id),
                c.name(second.id)
            )
            .operand(second.id)
            .related(first.index, "the first")),
            _ => Ok(()),
        };
    let of = |class: S| listed.iter().filter(move |it| it.storage_class == class);
    for class in [S::Input, S::Output] {
        if let Some((variable, ty)) = of(class)
            .map(|it| (it, data(it)))
            .find(|it| c.has_built_in_members(it.1) && !it.1.is_block())
        {
            let fault = fault!(
                "not-a-block",
                "{ty} has built-in members, so it must be decorated `Block`"
            )
            .related(variable.index, "the variable");
            return Err(fault
                .at(ty.model_type.index().unwrap_or(variable.index))
                .vuid("Location-04919"));
        }
        only_one(
            &format!("blocks of built-ins in `{class}`"),
            &mut of(class).filter(|it| c.has_built_in_members(data(it))),
        )?;
    }
    if entry_point.execution_model == E::TaskEXT || entry_point.execution_model == E::MeshEXT {
        only_one(
            "in `TaskPayloadWorkgroupEXT`",
            &mut of(S::TaskPayloadWorkgroupEXT),
        )?;
    }
    if c.is_vulkan() {
        SINGLE.into_iter().try_for_each(|(class, vuid)| {
            only_one(&format!("in `{class}`"), &mut of(class)).map_err(|it| it.vuid(vuid))
        })?;
        only_one(
            "in `PushConstant`",
            &mut used.iter().filter(|it| {
                it.storage_class == S::PushConstant && !c.has(Capability::PushConstantBanksNV)
            }),
        )
        .map_err(|it| it.vuid("OpEntryPoint-06674"))?;
        for (class, vuid) in [
            (S::Input, "OpEntryPoint-09658"),
            (S::Output, "OpEntryPoint-09659"),
        ] {
            let mut seen = BTreeSet::new();
            for variable in of(class) {
                let block = data(variable).without_arrays();
                let targets = (0..block.member_count() as u32)
                    .map(|it| (block.id(), it).into())
                    .chain([spvlens_model::Target::from(variable.id)]);
                if let Some(again) = targets
                    .filter_map(|it| c.model.decoration::<decoration::BuiltIn>(it))
                    .find(|it| !seen.insert(it.built_in))
                {
                    return Err(fault!(
                        "built-in-twice",
                        "the entry point has `{}` twice in `{class}`",
                        again.built_in
                    )
                    .at(variable.index)
                    .related(entry_point.index, "the entry point")
                    .vuid(vuid));
                }
            }
        }
    }
    let blocks =
        Vec::from_iter(of(S::Workgroup).filter(|it| c.model.is_decorated(data(it).id(), D::Block)));
    if !blocks.is_empty() && !c.has(Capability::UntypedPointersKHR) {
        let wrong = |id, rest: &str| {
            fault!("workgroup-blocks", "the entry point has a block in `Workgroup`, which shares that memory with {}; {rest}", c.name(id)).operand(id)
        };
        of(S::Workgroup)
            .find(|it| !data(it).is_block())
            .map_or(Ok(()), |it| {
                Err(wrong(it.id, "that variable must be a block too"))
            })?;
        blocks
            .iter()
            .find(|it| blocks.len() > 1 && !c.model.is_decorated(it.id, D::Aliased))
            .map_or(Ok(()), |it| Err(wrong(it.id, "each must be `Aliased`")))?;
    }
    Ok(())
}

/// Between stages an offset is only for transform feedback, and for the memory of `TaskNV`.
fn member_offsets(c: Check<'_>, variable: Variable<'_>) -> Checked {
    let class = variable.storage_class;
    let is_allowed = c.has(Capability::MeshShadingNV)
        || class == S::Output && c.has(Capability::TransformFeedback);
    let Some(data) = variable.data_type.filter(|_| !is_allowed) else {
        return Ok(());
    };
    for member in 0..c.ty(data.id()).member_count() as u32 {
        if let Some(given) = c.model.decorated((data.id(), member), D::Offset) {
            let fault = fault!(
                "interface-offset",
                "member {member} of {} in `{class}` has an `Offset`, which only transform feedback uses",
                c.name(variable.id)
            );
            let vuid = if class == S::Input {
                "Offset-12509"
            } else {
                "Offset-04716"
            };
            return Err(fault
                .related(given.index, "the decoration")
                .vuid(vuid)
                .fix("remove the decoration"));
        }
    }
    Ok(())
}

fn interpolation(c: Check<'_>, entry_point: EntryPoint<'_>, variable: Variable<'_>) -> Checked {
    let (stage, class, data) = (
        entry_point.execution_model,
        variable.storage_class,
        c.ty(variable.data_type.map_or(Id(0), |it| it.id())),
    );
    let (has, name) = (
        |it| c.model.is_decorated(variable.id, it),
        || c.name(variable.id),
    );
    let misplaced = |decoration: D| {
        fault!(
            "interpolation",
            "{} is in `{class}` of a `{stage}` entry point, where `{decoration}` has no meaning",
            name()
        )
        .related(entry_point.index, "the entry point")
    };
    require!(
        !data.contains(Contents::PHYSICAL_POINTER),
        fault!(
            "pointer-in-interface",
            "{} passes an address between stages",
            name()
        )
        .vuid("Input-09557")
        .fix("pass it as `uvec2` or `uint64_t`")
    );
    if let Some(decoration) = [D::Flat, D::NoPerspective, D::Sample, D::Centroid]
        .into_iter()
        .find(|&it| has(it))
    {
        require!(
            (stage, class) != (E::Vertex, S::Input),
            misplaced(decoration).vuid("Flat-06202")
        );
        require!(
            (stage, class) != (E::Fragment, S::Output),
            misplaced(decoration).vuid("Flat-06201")
        );
    }
    require!(
        !has(D::Index)
            || !super::locations::STAGES.contains(&stage)
            || (stage, class) == (E::Fragment, S::Output),
        misplaced(D::Index)
    );
    if has(D::PerVertexKHR) {
        if stage != E::Fragment {
            let fault = misplaced(D::PerVertexKHR).vuid("PerVertexKHR-06777");
            return c.refuse_or_warn(super::locations::STAGES.contains(&stage), Err(fault));
        }
        require!(
            data.is_array(),
            fault!(
                "interpolation",
                "{} is `PerVertexKHR`, so it must be an array with an element for each vertex",
                name()
            )
            .vuid("Input-06778")
        );
    }
    let flat = || {
        fault!(
            "not-flat",
            "the fragment input {} is {data}, which cannot be interpolated",
            name()
        )
        .vuid("Flat-04744")
        .fix(format!("decorate {} with `Flat`", name()))
    };
    if (stage, class) == (E::Fragment, S::Input) && !has(D::Flat) {
        require!(
            !data.is(INT.or_vector()) && !data.is(FLOAT.bits(64)),
            flat()
        );
        if data.is(FLOAT.bits(64).vector()) {
            c.warn(c.instruction, flat());
        }
    }
    Ok(())
}
