//! The memory model, and how barriers, atomics, loads and stores order memory.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::{ImageOperands, MemoryAccess};
use spvlens_grammar::{InstructionClass, Kind, Opcode};
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex, Printer, Value};

use super::{Impact, ONLY_ON, Summarizer, places};
use crate::pairing::{NEW, OLD, SIDES};
use crate::{HashMap, Row};

/// The bits that do under the Vulkan memory model what `Coherent` and `Volatile` do without it.
const COHERENCE: [(Kind, u32); 2] = [
    (
        Kind::MemoryAccess,
        MemoryAccess::Volatile.0
            | MemoryAccess::MakePointerAvailable.0
            | MemoryAccess::MakePointerVisible.0
            | MemoryAccess::NonPrivatePointer.0,
    ),
    (
        Kind::ImageOperands,
        ImageOperands::VolatileTexel.0
            | ImageOperands::MakeTexelAvailable.0
            | ImageOperands::MakeTexelVisible.0
            | ImageOperands::NonPrivateTexel.0,
    ),
];

impl Summarizer<'_> {
    pub(super) fn compare_synchronization(&mut self) {
        let models = SIDES.map(|side| {
            self.model(side)
                .preamble()
                .find_map(|it| Some((it.as_memory_model()?, it.index())))
        });
        if let [Some((old, a)), Some((new, b))] = models
            && old.memory_model != new.memory_model
        {
            let message = format!(
                "The memory model changed from `{}` to `{}`.",
                old.memory_model.name(),
                new.memory_model.name()
            );
            self.add(Impact::Results, "memory-model", [Some(a), Some(b)], message);
        }

        // Inlining and unrolling change how often each way of ordering is used, but not which are.
        let mut kinds = [BTreeMap::<String, InstructionIndex>::new(), BTreeMap::new()];
        let mut changed = BTreeMap::new();
        let mut known = HashMap::default();
        for row in self.comparison.rows() {
            let indexes = row.instructions();
            let orderings = SIDES.map(|side| {
                let instruction = self.model(side).instruction(indexes[side]?)?;
                let opcode = instruction.opcode();
                known
                    .entry(opcode.0)
                    .or_insert_with(|| may_order(opcode))
                    .then(|| ordering(self.model(side), instruction))?
            });
            if let (Row::Same(old, new) | Row::Changed(old, new), true) =
                (*row, orderings[OLD] != orderings[NEW])
            {
                let opcode = |side: usize, index| {
                    self.model(side)
                        .instruction(index)
                        .and_then(|it| it.opcode().entry())
                };
                if let Some(opcode) = opcode(OLD, old).filter(|&it| Some(it) == opcode(NEW, new)) {
                    changed
                        .entry(
                            orderings
                                .clone()
                                .map(|it| it.unwrap_or_else(|| opcode.name().to_owned())),
                        )
                        .or_insert((indexes, 0))
                        .1 += 1;
                }
            }
            for (side, ordering) in orderings.into_iter().enumerate() {
                if let (Some(ordering), Some(index)) = (ordering, indexes[side]) {
                    kinds[side].entry(ordering).or_insert(index);
                }
            }
        }
        let mut reported = [BTreeSet::new(), BTreeSet::new()];
        for ([old, new], (at, count)) in changed {
            let often = if count > 1 {
                format!(" in {count} places")
            } else {
                String::new()
            };
            self.add(
                Impact::Results,
                "coherence",
                at,
                format!("`{old}` became `{new}`{often}."),
            );
            reported[OLD].insert(old);
            reported[NEW].insert(new);
        }
        for side in SIDES {
            for (ordering, &index) in kinds[side]
                .iter()
                .filter(|it| !kinds[1 - side].contains_key(it.0) && !reported[side].contains(it.0))
            {
                self.add(
                    Impact::Results,
                    "coherence",
                    places(side, index, None),
                    format!("`{ordering}` {}.", ONLY_ON[side]),
                );
            }
        }
    }
}

fn may_order(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(
        opcode,
        O::Load | O::Store | O::CopyMemory | O::ImageRead | O::ImageSparseRead | O::ImageWrite
    ) || matches!(
        opcode.class(),
        Some(InstructionClass::Barrier | InstructionClass::Atomic)
    )
}

/// Its opcode with its scopes, semantics and coherence, if it has any: `OpMemoryBarrier Device AcquireRelease`.
fn ordering(model: &Model, instruction: Instruction<'_>) -> Option<String> {
    let opcode = instruction.opcode();
    if matches!(
        (opcode, instruction.words().len()),
        (Opcode::Load, 4) | (Opcode::Store, 3)
    ) {
        return None;
    }
    let mut words = String::new();
    instruction.for_each_operand(|operand| {
        let value = match operand.value {
            Value::Mask(kind, bits) => COHERENCE
                .iter()
                .find(|it| it.0 == kind && it.1 & bits != 0)
                .map(|it| Value::Mask(kind, it.1 & bits)),
            _ => model.enumerant(instruction, &operand),
        };
        if let Some(value) = value {
            words.push(' ');
            Printer::with_raw_ids().print_value(value, &mut |_, text| {
                words += &String::from_utf8_lossy(text)
            });
        }
    });
    (!words.is_empty()).then_some(())?;
    Some(format!("{}{words}", opcode.entry()?.name()))
}
