//! The entries of a `VkSpecializationInfo`. Each module has its own, since one id may mean two things in two.

use std::collections::BTreeMap;

use spvlens_module::op::decoration::SpecId;

use super::Place;
use crate::{ENTRY_BYTES, Reflection};

/// The data is an array of these many bytes each, and every value starts at one.
const WORD_BYTES: u32 = 4;

/// One `VkSpecializationMapEntry`, with the value that the constant has here.
#[derive(Clone, Debug)]
pub struct SpecializationEntry {
    /// Its constant.
    pub place: Place,
    /// Its `SpecId`.
    pub constant_id: u32,
    /// The constant's name.
    pub name: String,
    /// Its type.
    pub type_name: String,
    /// Where it is in its module's data.
    pub offset: u32,
    /// Its bytes. A Boolean is a `VkBool32`.
    pub size: u32,
    /// Its value as text.
    pub value: String,
    bits: u64,
}

impl SpecializationEntry {
    /// Its part of the data on a little-endian host.
    pub(super) fn words(&self) -> Vec<u32> {
        let words = [self.bits as u32, (self.bits >> 32) as u32];
        words
            .into_iter()
            .take(self.size.div_ceil(WORD_BYTES) as usize)
            .collect()
    }

    pub(super) fn comment(&self) -> String {
        super::comment(&format!("{} = {}", self.name, self.value))
    }
}

impl Reflection<'_> {
    /// In the order of their ids.
    pub(super) fn specialization_entries(&self, module: usize) -> Vec<SpecializationEntry> {
        let mut by_id = BTreeMap::new();
        for constant in self.model.spec_constants() {
            let spec_id = constant
                .result_id()
                .and_then(|it| self.model.decoration::<SpecId>(it));
            spec_id.inspect(|it| {
                _ = by_id
                    .entry(it.specialization_constant_id)
                    .or_insert(constant)
            });
        }
        let mut end = 0;
        self.report.list(
            "specialization entries",
            by_id,
            |(constant_id, constant)| {
                let (id, ty) = (constant.result_id()?, self.model.result_type(constant));
                let (value, size) = (
                    self.constants.value(id).ok()?.scalar()?,
                    ty.number()?.bytes(),
                );
                self.report.spend(ENTRY_BYTES);
                let offset = end;
                end += size.next_multiple_of(WORD_BYTES);
                Some(SpecializationEntry {
                    place: Place {
                        module,
                        index: constant.index(),
                    },
                    constant_id,
                    name: self.name(id),
                    type_name: self.glsl(ty),
                    offset,
                    size,
                    value: value.to_string(),
                    bits: value.bits(),
                })
            },
        )
    }
}
