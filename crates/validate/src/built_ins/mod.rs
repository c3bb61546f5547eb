//! Vulkan's rules for built-ins: their types, storage classes and stages.

mod mesh;
mod table;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::BuiltIn;
use spvlens_module::op::decoration;

use self::table::{Placement, Rules};
use crate::prelude::*;

/// One built-in on a variable, a constant or a member of a struct.
#[derive(Clone, Copy)]
struct Marked<'m> {
    built_in: BuiltIn,
    /// The declaration of the variable, the constant or the struct.
    target: Instruction<'m>,
    member: Option<u32>,
    /// The type of its value.
    data: Ty<'m>,
}

/// By the id of the target, with each built-in once.
type AllMarked<'m> = BTreeMap<Id, Vec<Marked<'m>>>;

pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.is_vulkan() {
        return;
    }
    let (all, mut followed) = (collect(cx), BTreeSet::new());
    for marked in all.values().flatten() {
        enforce(cx, marked.built_in, marked.target, |c| {
            declaration(c, *marked)
        });
    }
    for instruction in declarations(cx) {
        let Some(held) = held_by(cx, &all, instruction) else {
            continue;
        };
        let class = cx
            .ty(instruction
                .result_type()
                .or(instruction.result_id())
                .unwrap_or(Id(0)))
            .storage_class();
        for marked in held.iter() {
            if let Some((class, rules)) = class.zip(Rules::of(marked.built_in)) {
                enforce(cx, marked.built_in, instruction, |_| {
                    storage_class(rules, class)
                });
            }
        }
        if instruction.result_type().is_some()
            && held.iter().all(|it| !cx.is_faulty(it.target.index()))
        {
            uses::check(cx, instruction, class, held, &mut followed);
        }
    }
    mesh::check(cx, &all);
}

/// All that is global, and the local variables that are decorated as built-ins.
fn declarations<'m>(cx: &Context<'m>) -> impl Iterator<Item = Instruction<'m>> {
    let model = cx.model;
    let decorated = model.decorations_of_kind(Decoration::BuiltIn).into_iter();
    let targets = decorated.filter_map(|it| model.definition(it.target.id));
    model
        .preamble()
        .chain(targets.filter(|it| !model.is_global(it.index())))
}

fn collect<'m>(cx: &'m Context<'m>) -> AllMarked<'m> {
    let mut all = AllMarked::new();
    for target in declarations(cx) {
        let Some(id) = target
            .result_id()
            .filter(|_| target.opcode() != Opcode::DecorationGroup)
        else {
            continue;
        };
        let ty = cx.ty(id);
        let members = (0..).map(Some).zip(ty.members());
        let own = cx.model.variable(target).map_or(cx.type_of(id), |it| {
            it.data_type.map_or(cx.ty(Id(0)), |it| ty.with(it))
        });
        for (member, data) in [(None, own)].into_iter().chain(members) {
            for found in cx
                .model
                .all_decorated(spvlens_model::Target { id, member }, Decoration::BuiltIn)
            {
                let Some(decoration::BuiltIn { built_in }) = found.decoration.get() else {
                    continue;
                };
                let same = all.entry(id).or_default();
                if same.iter().all(|it| it.built_in != built_in) {
                    same.push(Marked {
                        built_in,
                        target,
                        member,
                        data,
                    });
                }
            }
        }
    }
    all
}

/// The built-ins of a variable or a constant, or in the struct that a variable or a pointer type has.
fn held_by<'a, 'm>(
    cx: &Context<'_>,
    all: &'a AllMarked<'m>,
    instruction: Instruction<'_>,
) -> Option<&'a [Marked<'m>]> {
    let id = instruction.result_id()?;
    let pointer = match instruction.opcode() {
        Opcode::TypePointer => cx.ty(id),
        Opcode::TypeStruct => return None,
        _ if all.contains_key(&id) => return all.get(&id).map(Vec::as_slice),
        Opcode::Variable => cx.type_of(id),
        _ => return None,
    };
    all.get(&pointer.pointee()?.without_arrays().id())
        .map(Vec::as_slice)
}

/// Applies rules of `built_in`, as warnings if spirv-val does not know it.
fn enforce<'m>(
    cx: &'m Context<'m>,
    built_in: BuiltIn,
    instruction: Instruction<'m>,
    rules: impl FnOnce(Check<'m>) -> Checked,
) {
    cx.check(instruction, |c| match Rules::of(built_in) {
        Some(known) if !known.is_enforced => {
            c.warn_if_broken(rules(c));
            Ok(())
        }
        _ => rules(c),
    });
}

/// The VUID of a built-in's that has this number, and all that is asked of that built-in.
pub(crate) fn explain(number: u32) -> Option<(String, String)> {
    let Rules {
        built_in,
        data,
        inputs,
        outputs,
        placement,
        ..
    } = *Rules::citing(number)?;
    let ways = [("an input", inputs), ("an output", outputs)]
        .into_iter()
        .filter(|it| !it.1.is_empty());
    let ways = Vec::from_iter(ways.map(|(what, stages)| format!("{what} of {}", any_of(stages))))
        .join(", or ");
    let in_mesh = match placement {
        Placement::PerPrimitive(_) => {
            " A mesh shader has one for each primitive, decorated `PerPrimitiveEXT`.".to_owned()
        }
        Placement::Indices(mode, _) => {
            format!(" It goes with `{mode}`, and has an element for each primitive.")
        }
        _ => String::new(),
    };
    Some((
        format!("VUID-{built_in}-{built_in}-{number:05}"),
        format!("`{built_in}` is {data}. It can be {ways}.{in_mesh}"),
    ))
}

fn with_vuid(fault: Fault, built_in: BuiltIn, number: u32) -> Fault {
    if number == 0 {
        fault
    } else {
        fault.vuid(&format!("{built_in}-{built_in}-{number:05}"))
    }
    .section("BuiltIn")
}

fn declaration(c: Check<'_>, marked: Marked<'_>) -> Checked {
    let Marked {
        built_in, member, ..
    } = marked;
    let rules = Rules::of(built_in);
    let is_heap = matches!(built_in, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT);
    require!(
        built_in != BuiltIn::VertexId,
        fault!(
            "built-in-not-in-vulkan",
            "`VertexId` is an OpenGL built-in, which Vulkan does not have"
        )
        .fix("use `VertexIndex`")
        .section("BuiltIn")
    );
    require!(
        member.is_none() || built_in != BuiltIn::WorkgroupSize,
        with_vuid(
            fault!(
                "built-in-as-member",
                "`{built_in}` is a member of a struct; it must be a constant"
            ),
            built_in,
            4426
        )
    );
    require!(
        member.is_none()
            || !(is_heap || rules.is_some_and(|it| it.placement == Placement::Variable)),
        fault!(
            "built-in-as-member",
            "`{built_in}` is a member of a struct; it must be a variable of its own"
        )
        .section("BuiltIn")
    );
    if let Some(class) = c
        .result
        .storage_class()
        .filter(|&it| is_heap && it != StorageClass::UniformConstant)
    {
        let fault = fault!(
            "built-in-storage-class",
            "`{built_in}` is in `{class}`; it must be in `UniformConstant`"
        );
        let fault = with_vuid(
            fault,
            built_in,
            if built_in == BuiltIn::SamplerHeapEXT {
                11239
            } else {
                11241
            },
        );
        // spirv-val looks only at untyped variables.
        require!(c.opcode == Opcode::Variable, fault);
        c.warn(c.instruction, fault);
    }
    let Some(rules) = rules else { return Ok(()) };
    // The type of the others depends on the stage.
    if !matches!(
        rules.placement,
        Placement::PerVertex | Placement::PerPrimitive(_)
    ) {
        data_type(rules, marked, false)?;
    }
    if matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) {
        marked.expect_decoration(c, Decoration::Patch, || {
            fault!(
                "tessellation-level-per-vertex",
                "`{built_in}` belongs to a whole patch, but is not decorated `Patch`"
            )
            .vuid("TessLevelInner-10880")
        })?;
    }
    Ok(())
}

fn data_type(rules: &Rules, marked: Marked<'_>, may_be_array: bool) -> Checked {
    let (Marked { built_in, data, .. }, expected) = (marked, rules.data);
    let is_array_of_it = || {
        may_be_array
            && marked.member.is_none()
            && data.is(Opcode::TypeArray)
            && data.part().is_some_and(|it| it.is(expected))
    };
    require!(
        data.is(expected) || is_array_of_it(),
        with_vuid(
            fault!(
                "built-in-type",
                "`{built_in}` is {data}; it must be {expected}"
            )
            .related(marked.target.index(), "the built-in"),
            built_in,
            rules.data_vuid
        )
    );
    Ok(())
}

fn storage_class(rules: &Rules, class: StorageClass) -> Checked {
    let allowed = [
        (StorageClass::Input, rules.inputs),
        (StorageClass::Output, rules.outputs),
    ];
    let allowed = allowed
        .into_iter()
        .filter(|it| !it.1.is_empty())
        .map(|it| it.0);
    let built_in = rules.built_in;
    require!(
        allowed.clone().any(|it| it == class),
        with_vuid(
            fault!(
                "built-in-storage-class",
                "`{built_in}` is in `{class}`; it must be in {}",
                any_of(allowed)
            ),
            built_in,
            rules.class_vuid
        )
    );
    Ok(())
}

impl Marked<'_> {
    /// Requires that it has `decoration`. spirv-val is content if any member of its struct has that.
    fn expect_decoration(
        self,
        c: Check<'_>,
        decoration: Decoration,
        fault: impl FnOnce() -> Fault,
    ) -> Checked {
        let Some(id) = self.target.result_id() else {
            return Ok(());
        };
        let has = |member| {
            c.model
                .is_decorated(spvlens_model::Target { id, member }, decoration)
        };
        if !has(self.member) {
            let fault = fault().fix(format!("decorate it with `{decoration}`"));
            require!(
                (0..c.ty(id).member_count() as u32).map(Some).any(has),
                fault
            );
            c.warn(c.instruction, fault);
        }
        Ok(())
    }
}
