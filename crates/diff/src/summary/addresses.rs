//! What a module reaches through addresses that the host gives it.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::{Capability, StorageClass};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_module::op::memory_access::Aligned;

use super::items::name_hash;
use super::{Impact, ONLY_ON, Summarizer, places};
use crate::hash::unique_matches;
use crate::pairing::{NEW, OLD, SIDES};

impl Summarizer<'_> {
    /// This comes after the variables, whose types lead to most such structs.
    pub(super) fn compare_addresses(&mut self) {
        self.compare_blocks_behind_addresses();
        let declarations = SIDES.map(|side| self.model(side).declarations());
        let [old, new] = declarations.map(|it| it.pointer_width());
        if old != new && declarations.iter().all(|it| it.is_physical()) {
            let at = SIDES.map(|side| {
                self.model(side)
                    .preamble()
                    .find(|it| it.as_memory_model().is_some())
                    .map(|it| it.index())
            });
            self.add(
                Impact::Host,
                "pointer-width",
                at,
                format!("The width of a pointer changed from {old} to {new} bits."),
            );
        }
        if let [Some(old), Some(new)] = SIDES.map(|side| greatest_alignment(self.model(side)))
            && new.0 > old.0
        {
            let message = format!(
                "The module now assumes that an address is aligned to {} bytes; before, {} was enough.",
                new.0, old.0
            );
            self.add(
                Impact::Host,
                "address-alignment",
                [Some(old.1), Some(new.1)],
                message,
            );
        }
    }

    /// A shader may make a pointer from a plain number, so no binding need lead to such a struct.
    fn compare_blocks_behind_addresses(&mut self) {
        let blocks = self.reflections.each_ref().map(|it| {
            Vec::from_iter(
                it.blocks()
                    .into_iter()
                    .filter(|it| it.variable.is_none())
                    .map(|it| it.ty),
            )
        });
        let named = SIDES.map(|side| {
            (0..)
                .zip(&blocks[side])
                .filter_map(|(place, ty)| Some((name_hash(self.model(side), ty.id())?, place)))
                .collect()
        });
        let named = BTreeMap::from_iter(unique_matches(named));
        for side in SIDES {
            let seen = BTreeSet::from_iter(self.compared_types.iter().map(|it| it[side]));
            for (place, &own) in (0..)
                .zip(&blocks[side])
                .filter(|it| !seen.contains(&it.1.id()))
            {
                let partner = || {
                    let definition = self
                        .model(NEW)
                        .instruction(self.comparison.partner_of(OLD, own.index()?)?)?;
                    Some(self.model(NEW).type_named(definition.result_id()?))
                };
                let new = (side == OLD).then(|| {
                    named
                        .get(&place)
                        .map(|&it| blocks[NEW][it as usize])
                        .or_else(partner)
                });
                if let Some(new) = new.flatten() {
                    self.compare_types(
                        &self.reflections[NEW].name(new.id()),
                        [own, new],
                        [own.index(), new.index()],
                    );
                } else {
                    let message = format!(
                        "The struct `{}`, which is reached through an address, {}.",
                        self.reflections[side].name(own.id()),
                        ONLY_ON[side]
                    );
                    self.add(
                        Impact::Host,
                        ["struct-removed", "struct-added"][side],
                        places(side, own.index(), None),
                        message,
                    );
                }
            }
        }
    }
}

/// That which a load or a store through a buffer's address claims, and the first that claims it.
fn greatest_alignment(model: &Model) -> Option<(u32, InstructionIndex)> {
    let has_addresses = model
        .declarations()
        .has(Capability::PhysicalStorageBufferAddresses);
    let claims = model
        .module()
        .instructions()
        .take_while(|_| has_addresses)
        .filter_map(|instruction| {
            let load = instruction
                .as_load()
                .map(|it| (it.pointer, it.memory_access));
            let (pointer, access) = load.or_else(|| {
                instruction
                    .as_store()
                    .map(|it| (it.pointer, it.memory_access))
            })?;
            let alignment = access?.get::<Aligned>()?.literal_integer;
            (model.type_of(pointer).storage_class() == Some(StorageClass::PhysicalStorageBuffer))
                .then_some((alignment, instruction.index()))
        });
    claims.min_by_key(|it| std::cmp::Reverse(it.0))
}
