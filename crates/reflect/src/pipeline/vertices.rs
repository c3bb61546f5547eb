//! The attributes that a vertex shader reads, with the formats that fit them exactly.

use std::collections::BTreeMap;

use spvlens_fold::ScalarKind;
use spvlens_model::NumberType;

use super::Place;
use crate::connect::Stage;

/// One `VkVertexInputAttributeDescription`. Each column of a matrix and each element of an array has its own.
#[derive(Clone, Debug)]
pub struct VertexInput {
    /// Its location.
    pub location: u32,
    /// The name of its variable. Of several that share the location, the first's.
    pub name: String,
    /// That variable's type.
    pub type_name: String,
    /// That variable.
    pub place: Place,
    /// Where it is in a vertex.
    pub offset: u32,
    number: NumberType,
    channels: u32,
}

impl VertexInput {
    /// Its `VkFormat`, without `VK_FORMAT_`.
    pub fn format(&self) -> String {
        let channels = "RGBA".chars().take(self.channels as usize);
        let kind = match self.number.kind {
            ScalarKind::Float => "SFLOAT",
            ScalarKind::Signed => "SINT",
            _ => "UINT",
        };
        format!(
            "{}_{kind}",
            String::from_iter(channels.map(|it| format!("{it}{}", self.number.width)))
        )
    }

    fn end(&self) -> u32 {
        self.offset
            .saturating_add(self.number.bytes().saturating_mul(self.channels))
    }
}

pub(super) fn attributes(module: usize, stage: &Stage) -> Vec<VertexInput> {
    let mut all = BTreeMap::new();
    for (port, vector) in stage
        .inputs
        .all
        .iter()
        .flat_map(|port| port.vectors.iter().map(move |it| (port, it)))
    {
        let Ok(location) = u32::try_from(vector.location) else {
            continue;
        };
        let input = all.entry(location).or_insert_with(|| VertexInput {
            location,
            name: port.name.clone(),
            type_name: port.type_name.clone(),
            place: Place {
                module,
                index: port.index,
            },
            offset: 0,
            number: vector.number,
            channels: 0,
        });
        let first = vector.component / vector.number.components(1).max(1);
        input.channels = input.channels.max(first.saturating_add(vector.rows));
    }
    let mut end = 0;
    let placed = all.into_values().map(|mut input: VertexInput| {
        input.offset = aligned(end, &input);
        end = input.end();
        input
    });
    placed.collect()
}

pub(super) fn stride(inputs: &[VertexInput]) -> u32 {
    let end = inputs.last().map_or(0, VertexInput::end);
    inputs.iter().map(|it| aligned(end, it)).max().unwrap_or(0)
}

fn aligned(offset: u32, input: &VertexInput) -> u32 {
    offset
        .checked_next_multiple_of(input.number.bytes())
        .unwrap_or(offset)
}
