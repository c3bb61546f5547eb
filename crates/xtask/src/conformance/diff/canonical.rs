//! A proof, apart from the product, that two modules differ only in ids and in the order of declarations.
//!
//! Ids get colours from the instructions that have them, until each has its own. The colours only suggest a
//! renumbering: what proves the claim is that the renumbered instructions are equal.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::module::{Instruction, Module, is_id};
use super::reorder::{functions, sorts};

/// The function that an instruction is in, and how many instructions precede it there whose place matters.
type Place = (Option<u32>, usize);

/// Ids of one colour that get their own one at a time. More get theirs at once, which may miss a proof but is quick.
const MAX_SINGLED_OUT: usize = 16;

pub(super) fn are_same(modules: [&Module<'_>; 2]) -> bool {
    canonical(modules[0]) == canonical(modules[1])
}

fn canonical<'g>(module: &Module<'g>) -> Vec<(Place, Instruction<'g>)> {
    let colours = colours(module);
    let ranked = BTreeSet::from_iter(colours.iter().map(|(&id, &colour)| (colour, id)));
    let numbers = BTreeMap::from_iter(ranked.into_iter().map(|it| it.1).zip(1..));
    let renumbered = module.renumbered(|id| numbers[&id]);
    let mut all = Vec::from_iter(places(&renumbered).into_iter().zip(renumbered.instructions));
    all.sort();
    all
}

fn places(module: &Module<'_>) -> Vec<Place> {
    let (sorts, mut owners) = (sorts(module), vec![None; module.instructions.len()]);
    for function in functions(module) {
        let owner = module.instructions[function.clone()]
            .iter()
            .find_map(Instruction::result);
        owners[function].fill(owner);
    }
    let mut counts = BTreeMap::<Option<u32>, usize>::new();
    let place = |(index, it): (usize, &Instruction<'_>)| {
        let owner = owners[index];
        // These are declarations too, though `reorder` leaves them in their places.
        let is_free = [
            "OpExtInstImport",
            "OpString",
            "OpEntryPoint",
            "OpExecutionMode",
        ]
        .contains(&it.name);
        if owner.is_none() && (is_free || sorts[index].is_some()) {
            return (None, 0);
        }
        let count = counts.entry(owner).or_default();
        *count += usize::from(sorts[index].is_none());
        (owner, *count)
    };
    module.instructions.iter().enumerate().map(place).collect()
}

fn colours(module: &Module<'_>) -> BTreeMap<u32, u64> {
    let places = places(module);
    let mut colours = BTreeMap::from_iter(module.ids().into_iter().map(|id| (id, 0)));
    let mut class_count = 0;
    loop {
        colours = refined(module, &places, &colours);
        let mut classes = BTreeMap::<u64, Vec<u32>>::new();
        colours
            .iter()
            .for_each(|(&id, &it)| classes.entry(it).or_default().push(id));
        if classes.len() <= class_count {
            // What is still alike is symmetric, so any of it may come first.
            let Some((colour, alike)) = classes.iter().find(|it| it.1.len() > 1) else {
                return colours;
            };
            let count = if alike.len() > MAX_SINGLED_OUT {
                alike.len()
            } else {
                1
            };
            colours.extend(
                (0..)
                    .zip(&alike[..count])
                    .map(|(rank, &id)| (id, mix(*colour, rank))),
            );
        }
        class_count = classes.len();
    }
}

fn refined(
    module: &Module<'_>,
    places: &[Place],
    colours: &BTreeMap<u32, u64>,
) -> BTreeMap<u32, u64> {
    let mut refined = BTreeMap::from_iter(colours.iter().map(|(&id, &it)| (id, mix(it, 0))));
    for (it, &(owner, count)) in module.instructions.iter().zip(places) {
        let word = |&(kind, word): &(&str, u32)| match is_id(kind) {
            true => colours[&word],
            false => word.into(),
        };
        let place = [owner.map_or(0, |it| colours[&it]), count as u64];
        let whole = it
            .operands
            .iter()
            .map(word)
            .chain(place)
            .fold(it.opcode.into(), mix);
        for (position, id) in (1..).zip(it.ids().chain(owner)) {
            let colour = refined.entry(id).or_default();
            *colour = colour.wrapping_add(mix(whole, position));
        }
    }
    refined
}

/// The tasks are built without optimization, where the standard hasher is slow.
fn mix(before: u64, next: u64) -> u64 {
    Rng::with_seed(Rng::with_seed(before).u64(..) ^ next).u64(..)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two structs of one type, a pointer to the one of them that is given, and a name for that or another id.
    fn module(pointee: u32, named: u32) -> Module<'static> {
        let instruction = |name, opcode, operands: &[_]| Instruction {
            name,
            opcode,
            operands: operands.to_vec(),
        };
        let instructions = vec![
            instruction("OpName", 5, &[("IdRef", named), ("LiteralString", 0)]),
            instruction("OpTypeBool", 20, &[("IdResult", 1)]),
            instruction("OpTypeStruct", 30, &[("IdResult", 2), ("IdRef", 1)]),
            instruction("OpTypeStruct", 30, &[("IdResult", 3), ("IdRef", 1)]),
            instruction(
                "OpTypePointer",
                32,
                &[("IdResult", 4), ("StorageClass", 7), ("IdRef", pointee)],
            ),
        ];
        Module {
            header: [0; 5],
            instructions,
        }
    }

    #[test]
    fn a_use_may_move_only_to_a_twin_that_nothing_tells_apart() {
        assert!(are_same([&module(2, 1), &module(3, 1)]));
        assert!(are_same([&module(2, 2), &module(3, 3)]));
        assert!(!are_same([&module(2, 2), &module(3, 2)]));
        assert!(!are_same([&module(2, 1), &module(1, 1)]));
    }
}
