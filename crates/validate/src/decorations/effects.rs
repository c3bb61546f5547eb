//! What a decoration asks of its target, whether it comes directly or through a group.

use std::collections::BTreeMap;

use spvlens_grammar::InstructionClass;
use spvlens_grammar::enumerants::{FPRoundingMode, LinkageType};
use spvlens_model::{Decorated, Target};
use spvlens_module::op::{decoration, opencl_std};

use crate::prelude::*;
use {Decoration as D, Opcode as O, StorageClass as S};

/// What one target may have several of.
const REPEATABLE: [D; 2] = [D::UserSemantic, D::FuncParamAttr];

/// Pairs that contradict each other.
const EXCLUSIVE: [[D; 2]; 7] = [
    [D::Block, D::BufferBlock],
    [D::RowMajor, D::ColMajor],
    [D::Aliased, D::Restrict],
    [D::AliasedPointer, D::RestrictPointer],
    [D::Offset, D::OffsetIdEXT],
    [D::ArrayStride, D::ArrayStrideIdEXT],
    [D::FPFastMathMode, D::NoContraction],
];

pub(crate) fn check_module(cx: &Context<'_>) {
    let sound = || {
        cx.model.preamble().filter(|it| {
            it.opcode().class() == Some(InstructionClass::Annotation) && !cx.is_faulty(it.index())
        })
    };
    let (mut groups, mut all) = (
        BTreeMap::<Id, BTreeMap<D, Decorated<'_>>>::new(),
        Vec::new(),
    );
    for given in sound().filter_map(Decorated::by) {
        if cx.opcode_of(given.target.id) == O::DecorationGroup {
            groups
                .entry(given.target.id)
                .or_default()
                .insert(given.decoration.value, given);
        }
        all.push(given);
    }
    for instruction in sound() {
        let (group, targets) = match instruction.op() {
            Op::GroupDecorate(it) => (
                it.decoration_group,
                Vec::from_iter(it.targets.iter().map(Target::from)),
            ),
            Op::GroupMemberDecorate(it) => (
                it.decoration_group,
                Vec::from_iter(it.targets.iter().map(Target::from)),
            ),
            _ => continue,
        };
        all.extend(
            groups
                .get(&group)
                .into_iter()
                .flat_map(BTreeMap::values)
                .flat_map(|&given| {
                    targets
                        .iter()
                        .map(move |&target| Decorated { target, ..given })
                }),
        );
    }
    all.sort_by_key(|it| (it.target, it.decoration.value));
    for own in all.chunk_by(|a, b| a.target == b.target) {
        let Some(definition) = cx.model.definition(own[0].target.id) else {
            continue;
        };
        cx.check_apart(definition, |c| {
            together(c, own)?;
            own.iter()
                .filter(|_| c.opcode != O::DecorationGroup)
                .try_for_each(|&it| {
                    effect(c, it).map_err(|fault| {
                        fault
                            .related(it.index, "the decoration")
                            .section("Decoration")
                    })
                })
        });
    }
    linkage(cx);
}

fn describe(c: Check<'_>, target: Target) -> String {
    target.member.map_or_else(
        || c.name(target.id),
        |it| format!("member {it} of {}", c.name(target.id)),
    )
}

/// `own` has the decorations of one target, in the order of their values.
fn together(c: Check<'_>, own: &[Decorated<'_>]) -> Checked {
    for pair in own
        .windows(2)
        .filter(|it| it[0].decoration.value == it[1].decoration.value)
    {
        let decoration = pair[0].decoration.value;
        let twice = || {
            fault!(
                "decorated-twice",
                "{} has `{decoration}` twice",
                describe(c, pair[0].target)
            )
            .related(pair[0].index, "the first")
            .related(pair[1].index, "the second")
        };
        // spirv-val counts only those that are given directly, and not by id.
        let is_counted = |it: &Decorated<'_>| {
            c.model.instruction(it.index).is_some_and(|by| {
                !matches!(
                    by.opcode(),
                    O::DecorateId | O::DecorateString | O::MemberDecorateString
                ) && by.describes(it.target.id)
            })
        };
        if !REPEATABLE.contains(&decoration) {
            let fault = twice().section("Decoration").fix("remove one of them");
            require!(!pair.iter().all(is_counted), fault);
            c.warn(c.instruction, fault);
        }
    }
    for pair in EXCLUSIVE {
        if let [Some(first), Some(second)] =
            pair.map(|wanted| own.iter().find(|it| it.decoration.value == wanted))
        {
            let fault = fault!(
                "contradicting-decorations",
                "{} has both `{}` and `{}`; only one of them is allowed",
                describe(c, first.target),
                pair[0],
                pair[1]
            );
            return Err(fault
                .related(first.index, "one")
                .related(second.index, "the other")
                .section("Decoration"));
        }
    }
    Ok(())
}

fn effect(c: Check<'_>, given: Decorated<'_>) -> Checked {
    let (decoration, target) = (given.decoration.value, given.target);
    let misplaced = |wanted: &str| {
        fault!(
            "decoration-target",
            "`{decoration}` is on {}; it belongs on {wanted}",
            describe(c, target)
        )
    };
    match decoration {
        D::Coherent | D::Volatile => require!(
            !c.has_vulkan_memory_model(),
            fault!(
                "old-memory-decoration",
                "{} is `{decoration}`; the `Vulkan` memory model uses operands on each access instead",
                describe(c, target)
            )
        ),
        D::RelaxedPrecision => require!(
            !c.opcode.declares_type() || target.member.is_some(),
            misplaced("a value or a member, not on a type")
        ),
        D::Uniform | D::UniformId => {
            require!(
                !matches!(c.result.opcode, O::Nop | O::TypeVoid),
                misplaced("a value")
            );
            given
                .decoration
                .get::<decoration::UniformId>()
                .map_or(Ok(()), |it| c.execution_scope(it.execution))?;
        }
        D::NoSignedWrap | D::NoUnsignedWrap => require!(
            matches!(
                c.opcode,
                O::IAdd
                    | O::ISub
                    | O::IMul
                    | O::ShiftLeftLogical
                    | O::SNegate
                    | O::ExtInst
                    | O::ExtInstWithForwardRefsKHR
            ),
            misplaced("an integer operation that can overflow")
        ),
        D::NonWritable | D::NonReadable if target.member.is_none() => require!(
            is_storage(c, decoration),
            misplaced("a buffer, a storage image or a tensor")
        ),
        D::Location => require!(
            target.member.is_some() || c.model.variable(c.instruction).is_some(),
            misplaced("a variable or a member of a struct")
        ),
        D::Component => given
            .decoration
            .get::<decoration::Component>()
            .map_or(Ok(()), |it| component(c, target, it.component))?,
        D::FPRoundingMode => given
            .decoration
            .get::<decoration::FPRoundingMode>()
            .map_or(Ok(()), |it| rounding(c, it.floating_point_rounding_mode))?,
        D::Block | D::BufferBlock => require!(c.opcode == O::TypeStruct, misplaced("a struct")),
        D::UTFEncodedKHR => {
            let ty = c.ty(target.id);
            require!(
                ty.is_array() && ty.part().is_some_and(|it| it.is(INT.bits(8))),
                misplaced("an array type of 8-bit integers")
            );
        }
        D::BuiltIn if c.is_vulkan() && target.member.is_none() => require!(
            !c.model.is_decorated(target, D::Location)
                && !c.model.is_decorated(target, D::Component),
            fault!(
                "built-in-location",
                "{} is a built-in, so it cannot have a `Location` or a `Component`",
                describe(c, target)
            )
            .vuid("Location-04915")
        ),
        _ => {}
    }
    Ok(())
}

/// Whether the instruction declares memory that can be called read-only, or write-only.
fn is_storage(c: Check<'_>, decoration: D) -> bool {
    let (class, data) = (
        c.result.storage_class(),
        c.model
            .variable(c.instruction)
            .and_then(|it| it.data_type)
            .map(|it| c.ty(it.id()))
            .or(c.result.pointee()),
    );
    let one = data.map(|it| it.part().filter(|_| it.is_array()).unwrap_or(it));
    match class {
        _ if c.opcode == O::RawAccessChainNV => true,
        Some(S::Uniform) if c.opcode == O::BufferPointerEXT => decoration == D::NonReadable,
        // `needs` knows from which version on.
        Some(S::Function | S::Private)
            if c.opcode != O::FunctionParameter || c.options.before_hlsl_legalization =>
        {
            decoration == D::NonWritable
        }
        Some(S::Uniform | S::StorageBuffer) => one.is_none_or(Ty::is_block),
        Some(S::UniformConstant | S::TileAttachmentQCOM) => one.is_none_or(|it| {
            it.is(O::TypeTensorARM) || matches!(it.op(), Op::TypeImage(image) if image.sampled == 2)
        }),
        _ => false,
    }
}

fn component(c: Check<'_>, target: Target, first: u32) -> Checked {
    let class = c
        .result
        .storage_class()
        .filter(|_| c.opcode != O::FunctionParameter);
    require!(
        matches!(class, None | Some(S::Input | S::Output)),
        fault!(
            "decoration-class",
            "`Component` is on {}, which is {}; it belongs on an input or an output",
            describe(c, target),
            c.result
        )
    );
    let ty = target
        .member
        .map_or(c.result.pointee(), |it| c.declared().member(it))
        .map(Ty::without_arrays);
    let Some(ty) = ty.filter(|_| c.is_vulkan()) else {
        return Ok(());
    };
    let wrong = |rest: &str| {
        fault!(
            "component",
            "{} is {ty} and starts at `Component` {first}; {rest}",
            describe(c, target)
        )
    };
    require!(
        ty.is(NUMBER.or_vector()),
        wrong("only a number or a vector can have a component").vuid("Component-10583")
    );
    require!(
        first < 4,
        wrong("a location has the components 0 to 3").vuid("Component-04920")
    );
    let (count, is_wide) = (ty.count().unwrap_or(1), ty.width() == 64);
    require!(
        !is_wide || count <= 2,
        wrong("it takes more than one location").vuid("Component-07703")
    );
    require!(
        !is_wide || first.is_multiple_of(2),
        wrong("a 64-bit number starts at 0 or 2").vuid("Component-04923")
    );
    require!(
        count << u32::from(is_wide) <= 4 - first,
        wrong("it runs past component 3").vuid(if is_wide {
            "Component-04922"
        } else {
            "Component-04921"
        })
    );
    Ok(())
}

fn rounding(c: Check<'_>, mode: FPRoundingMode) -> Checked {
    let wrong = |wanted: &str| {
        fault!(
            "rounding-mode",
            "`FPRoundingMode` is on {c}; it belongs on {wanted}"
        )
    };
    if !c.has(Capability::Shader) {
        let is_root = matches!(
            opencl_std::Op::of(c.instruction),
            Some(opencl_std::Op::Sqrt(_))
        );
        if c.opcode == O::FDiv || is_root {
            return c.needs(Capability::RoundedDivideSqrtINTEL, "has a rounding mode");
        }
        require!(
            matches!(
                c.opcode,
                O::FConvert | O::ConvertFToU | O::ConvertFToS | O::ConvertSToF | O::ConvertUToF
            ),
            wrong("a conversion to or from a float")
        );
        return Ok(());
    }
    require!(c.opcode == O::FConvert, wrong("an `OpFConvert`"));
    require!(
        !c.is_vulkan() || matches!(mode, FPRoundingMode::RTE | FPRoundingMode::RTZ),
        fault!(
            "rounding-mode",
            "the rounding mode is `{mode}`; Vulkan allows only `RTE` and `RTZ`"
        )
        .vuid("FPRoundingMode-04675")
    );
    let is_shared = |class| {
        matches!(
            class,
            Some(
                S::StorageBuffer
                    | S::PhysicalStorageBuffer
                    | S::Uniform
                    | S::PushConstant
                    | S::Input
                    | S::Output
            )
        )
    };
    let is_allowed = |user: &Instruction<'_>| match user.op() {
        Op::Store(it) => {
            is_shared(c.type_of(it.pointer).storage_class())
                && c.result.is(FLOAT.bits(16).or_vector())
        }
        Op::FConvert(_) => true,
        _ => crate::structure::only_describes(*user),
    };
    match c
        .model
        .uses(c.instruction.result_id().unwrap_or(Id(0)))
        .find(|it| !is_allowed(it))
    {
        Some(user) => Err(wrong(
            "one whose result is only stored, as 16-bit floats in a buffer or an output",
        )
        .related(user.index(), "another use")),
        None => Ok(()),
    }
}

fn linkage(cx: &Context<'_>) {
    let is_imported = |id| {
        cx.model
            .decoration::<decoration::LinkageAttributes<'_>>(id)
            .is_some_and(|it| it.linkage_type == LinkageType::Import)
    };
    for (function, head) in cx
        .model
        .functions()
        .filter_map(|it| Some((it, it.instructions().next()?)))
    {
        cx.check_apart(head, |c| {
            match (
                function.is_declaration(),
                head.result_id().is_some_and(is_imported),
            ) {
                (true, false)
                    if !c.has_faulty(function.indexes().start..function.indexes().end + 1) =>
                {
                    Err(
                        fault!("linkage", "the function has no body, and is not imported")
                            .fix("decorate it with `LinkageAttributes` and `Import`"),
                    )
                }
                (false, true) => Err(fault!(
                    "linkage",
                    "the function is imported, so it cannot have a body"
                )),
                _ => Ok(()),
            }
        });
    }
    for variable in cx
        .model
        .global_variables()
        .filter(|it| it.initializer.is_some() && is_imported(it.id))
    {
        cx.report_apart(
            cx.model.instruction(variable.index),
            fault!(
                "linkage",
                "the variable is imported, so it cannot have an initializer"
            ),
        );
    }
}
