//! Which instructions are declarations whose order means nothing, and another valid order for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;

use super::module::{Instruction, Module};

/// Neighbours of one sort may change places.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Capability,
    Extension,
    Name,
    Decoration,
    Global,
    Local,
}

/// That of each instruction, or none for one whose place matters.
pub(super) fn sorts(module: &Module<'_>) -> Vec<Option<Sort>> {
    let (mut is_in_function, mut has_code) = (false, false);
    let sort = |it: &Instruction<'_>| {
        let is_variable = matches!(it.name, "OpVariable" | "OpUntypedVariableKHR");
        match it.name {
            "OpFunction" | "OpGraphARM" => (is_in_function, has_code) = (true, false),
            "OpFunctionEnd" | "OpGraphEndARM" => is_in_function = false,
            "OpFunctionParameter" | "OpLabel" | "OpLine" | "OpNoLine" => {}
            _ => has_code |= !is_variable,
        }
        let starts = ["OpType", "OpConstant", "OpSpecConstant", "OpUndef"];
        Some(match it.name {
            _ if is_in_function => return (is_variable && !has_code).then_some(Sort::Local),
            "OpCapability" => Sort::Capability,
            "OpExtension" => Sort::Extension,
            "OpName" | "OpMemberName" => Sort::Name,
            name if name.starts_with("OpDecorate") || name.starts_with("OpMemberDecorate") => {
                Sort::Decoration
            }
            // The first must precede what uses its pointer, and the others go on from the instruction before.
            name if name == "OpTypeForwardPointer" || name.contains("Continued") => return None,
            name if is_variable || starts.iter().any(|it| name.starts_with(it)) => Sort::Global,
            _ => return None,
        })
    };
    let mut sorts = Vec::from_iter(module.instructions.iter().map(sort));
    for (index, pair) in module.instructions.windows(2).enumerate() {
        sorts[index].take_if(|_| pair[1].name.contains("Continued"));
        // A compiler's `OpLine` is about the declaration right after it.
        sorts[index + 1].take_if(|_| pair[0].name == "OpLine");
    }
    // What a decoration refers to must be declared before its target, and a workgroup's size before some matrices.
    let with_ids = module
        .instructions
        .iter()
        .filter(|it| it.name.contains("DecorateId") || it.name == "OpExecutionModeId");
    let pinned = BTreeSet::from_iter(with_ids.flat_map(Instruction::ids));
    for (sort, it) in sorts.iter_mut().zip(&module.instructions) {
        sort.take_if(|_| it.result().is_some_and(|id| pinned.contains(&id)));
    }
    sorts
}

/// The instructions of each whole function, with the lines that stand right before it.
pub(super) fn functions(module: &Module<'_>) -> Vec<Range<usize>> {
    let (mut all, mut start) = (Vec::new(), None);
    for (index, it) in module.instructions.iter().enumerate() {
        match it.name {
            "OpFunction" => {
                let before = module.instructions[..index].iter().rev();
                start = Some(
                    index
                        - before
                            .take_while(|it| matches!(it.name, "OpLine" | "OpNoLine"))
                            .count(),
                );
            }
            "OpFunctionEnd" => all.extend(start.take().map(|start| start..index + 1)),
            _ => {}
        }
    }
    all
}

/// The indexes of the instructions in another order.
pub(super) fn order(module: &Module<'_>, random: &mut Rng) -> Vec<usize> {
    let (sorts, all) = (sorts(module), &module.instructions);
    let mut order = Vec::from_iter(0..all.len());
    for run in order.chunk_by_mut(|&a, &b| sorts[a].is_some() && sorts[a] == sorts[b]) {
        shuffle_in_dependence(run, all, random);
    }
    // Functions without a body come before those with one.
    let has_body = |it: &Range<usize>| all[it.clone()].iter().any(|it| it.name == "OpLabel");
    let mut functions = functions(module);
    // Code that strays outside a function is no declaration, and stays behind the function that it follows.
    let may_follow = ["OpFunction", "OpLine", "OpNoLine", "OpExtInst"];
    functions.retain(|it| {
        all.get(it.end)
            .is_none_or(|next| may_follow.contains(&next.name))
    });
    for run in functions.chunk_by_mut(|a, b| a.end == b.start && has_body(a) == has_body(b)) {
        let whole = run[0].start..run[run.len() - 1].end;
        random.shuffle(run);
        let moved = Vec::from_iter(run.iter().flat_map(|it| &order[it.clone()]).copied());
        order[whole].copy_from_slice(&moved);
    }
    order
}

/// A definition stays after each earlier instruction that has its id, and before each later one.
fn shuffle_in_dependence(run: &mut [usize], all: &[Instruction<'_>], random: &mut Rng) {
    // Each instruction draws a rank above those that it must follow.
    let (mut defined, mut used) = (BTreeMap::<u32, u64>::new(), BTreeMap::<u32, u64>::new());
    let mut ranked = Vec::from_iter(run.iter().map(|&index| {
        let own = &all[index];
        let definitions = own.ids().filter_map(|id| defined.get(&id));
        let earlier = definitions.chain(own.result().and_then(|id| used.get(&id)));
        let rank = earlier.max().unwrap_or(&0) + random.u64(1..1 << 20);
        defined.extend(own.result().map(|id| (id, rank)));
        for id in own.ids() {
            let latest = used.entry(id).or_default();
            *latest = rank.max(*latest);
        }
        (rank, index)
    }));
    ranked.sort_unstable();
    run.iter_mut()
        .zip(ranked)
        .for_each(|(it, (_, index))| *it = index);
}
