//! The bindings and the push constants of several stages, merged.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::{ExecutionModel, StorageClass};
use spvlens_model::{Descriptors, Variable};

use super::stages::{STAGE_FLAGS, rank};
use super::{Pipeline, Place, comment};
use crate::limits::MAX_SETS;
use crate::{Block, Global, Reflection};
use ExecutionModel as E;

/// A binding of a descriptor set layout.
pub struct PipelineBinding {
    /// Its set and its number.
    pub place: (u32, u32),
    /// What it holds.
    pub descriptors: Descriptors,
    /// Those that use it, in their order.
    pub stages: Vec<ExecutionModel>,
    /// The variables that it serves, with their names.
    pub variables: Vec<(String, Place)>,
}

/// The parts of a pipeline that are merged as its stages come.
#[derive(Default)]
pub(super) struct Merged {
    pub(super) bindings: BTreeMap<(u32, u32), PipelineBinding>,
    variables: BTreeSet<Place>,
    /// By the rank of a stage, where its push constants start and end.
    ranges: BTreeMap<usize, (u32, u32)>,
}

impl Pipeline {
    pub(super) fn check_bindings(&mut self) {
        let mut faults = Vec::new();
        for binding in &self.bindings {
            let ((set, number), (_, place)) = (binding.place, &binding.variables[0]);
            if binding.descriptors.descriptor_type.is_none() {
                let message = format!(
                    "no single descriptor type fits {} at set {set}, binding {number}",
                    quoted(binding)
                );
                faults.push(("descriptor-conflict", *place, message));
            }
            if set >= MAX_SETS && faults.iter().all(|it| it.0 != "report-limit") {
                faults.push((
                    "report-limit",
                    *place,
                    format!(
                        "set {set} is past the limit of {MAX_SETS} sets, so no code is generated"
                    ),
                ));
            }
        }
        for (code, place, message) in faults {
            self.report(Severity::Error, code, place, message);
        }
    }
}

impl Merged {
    pub(super) fn add<'m>(
        &mut self,
        own: &Reflection<'m>,
        module: usize,
        stage: E,
        used: &[Variable<'m>],
    ) {
        for new in own.constants.layout_bindings(used) {
            let binding = self.bindings.entry(new.place).or_insert(PipelineBinding {
                place: new.place,
                descriptors: new.descriptors,
                stages: Vec::new(),
                variables: Vec::new(),
            });
            binding.descriptors = binding.descriptors.merged(new.descriptors);
            binding
                .stages
                .extend((binding.stages.last() != Some(&stage)).then_some(stage));
            for global in new.variables.into_iter().filter_map(Global::of) {
                let place = Place {
                    module,
                    index: global.index,
                };
                binding.variables.extend(
                    self.variables
                        .insert(place)
                        .then(|| (own.variable_name(global), place)),
                );
            }
        }
        for global in used
            .iter()
            .filter(|it| it.storage_class == StorageClass::PushConstant)
            .filter_map(|&it| Global::of(it))
        {
            let block = Block {
                variable: Some(global),
                index: global.index,
                storage_class: global.storage_class,
                ty: global.ty,
            };
            if let (Some((start, Some(size @ 1..))), Some(rank)) = (
                own.layout(global.ty).map(|it| block.extent(it)),
                rank(stage),
            ) {
                let end = start.saturating_add(size);
                let range = self.ranges.entry(rank).or_insert((start, end));
                *range = (range.0.min(start), range.1.max(end));
            }
        }
    }

    /// A stage may be in only one range (VUID-VkPipelineLayoutCreateInfo-pPushConstantRanges-00292).
    pub(super) fn push_constants(&self) -> Vec<(u32, u32, Vec<E>)> {
        let mut ranges = BTreeMap::<_, Vec<E>>::new();
        for (&rank, &range) in &self.ranges {
            ranges.entry(range).or_default().push(STAGE_FLAGS[rank].0);
        }
        ranges
            .into_iter()
            .map(|((start, end), stages)| (start, end - start, stages))
            .collect()
    }
}

impl PipelineBinding {
    /// The different names of its variables.
    pub fn names(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.variables
            .iter()
            .map(|it| &*it.0)
            .filter(|it| seen.insert(*it))
            .collect()
    }

    /// What code says of it in a comment.
    pub(super) fn comment(&self) -> String {
        let more = if self.descriptors.is_unsized {
            ": raise the count to as many as you bind"
        } else {
            ""
        };
        comment(&self.names().join(", ")) + more
    }
}

fn quoted(binding: &PipelineBinding) -> String {
    Vec::from_iter(binding.names().iter().map(|it| format!("`{it}`"))).join(" and ")
}
