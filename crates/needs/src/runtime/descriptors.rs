//! Descriptors and push constants.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_device::{Limit, LimitUses, UsageRule};
use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::{
    Capability, Decoration, ExecutionModel, ImageFormat, StorageClass,
};
use spvlens_model::{DescriptorType, Descriptors, Length, Variable};
use spvlens_module::InstructionIndex;
use spvlens_module::op::decoration;

use super::{Pass, Sum};
use crate::rules::{Access, Rule};

/// The limits on a kind of descriptor, for a stage and for a layout, and the types that count as that kind.
#[rustfmt::skip]
const COUNTED: [(Limit, Limit, &[DescriptorType]); 8] = {
    use {DescriptorType as D, Limit as L};
    [
        (L::MaxPerStageDescriptorSamplers, L::MaxDescriptorSetSamplers, &[D::Sampler, D::CombinedImageSampler]),
        (L::MaxPerStageDescriptorUniformBuffers, L::MaxDescriptorSetUniformBuffers, &[D::UniformBuffer]),
        (L::MaxPerStageDescriptorStorageBuffers, L::MaxDescriptorSetStorageBuffers, &[D::StorageBuffer]),
        (L::MaxPerStageDescriptorSampledImages, L::MaxDescriptorSetSampledImages,
            &[D::CombinedImageSampler, D::SampledImage, D::UniformTexelBuffer, D::SampleWeightImage, D::BlockMatchImage]),
        (L::MaxPerStageDescriptorStorageImages, L::MaxDescriptorSetStorageImages, &[D::StorageImage, D::StorageTexelBuffer]),
        (L::MaxPerStageDescriptorInputAttachments, L::MaxDescriptorSetInputAttachments, &[D::InputAttachment]),
        (L::MaxPerStageDescriptorAccelerationStructures, L::MaxDescriptorSetAccelerationStructures, &[D::AccelerationStructure]),
        (L::MaxPerStageDescriptorSetStorageTensors, L::MaxDescriptorSetStorageTensors, &[D::Tensor]),
    ]
};

/// Push constants come in multiples of this many bytes.
const PUSH_CONSTANT_UNIT: u64 = 4;

/// Adds what a pipeline layout takes, as a whole and in each stage. A binding counts in full for each of its stages.
pub fn add_layout_uses(bindings: &[(Descriptors, &[ExecutionModel])], uses: &mut LimitUses) {
    let mut add =
        |limit, stage: Option<ExecutionModel>, counts: &dyn Fn(DescriptorType) -> bool| {
            let seen = bindings
                .iter()
                .filter(|it| stage.is_none_or(|stage| it.1.contains(&stage)));
            let mut sum = count(
                &Vec::from_iter(seen.map(|it| (it.0, InstructionIndex(0)))),
                counts,
            );
            sum.parts.clear();
            if sum.total > 0 {
                uses.add(sum.as_use(limit));
            }
        };
    let stages = BTreeSet::from_iter(bindings.iter().flat_map(|it| it.1).copied());
    for (in_stage, in_layout, types) in COUNTED {
        add(in_layout, None, &|it| types.contains(&it));
        stages
            .iter()
            .for_each(|&stage| add(in_stage, Some(stage), &|it| types.contains(&it)));
    }
    stages
        .iter()
        .for_each(|&stage| add(Limit::MaxPerStageResources, Some(stage), &is_resource));
}

/// Whether it counts against `maxPerStageResources`.
fn is_resource(it: DescriptorType) -> bool {
    use DescriptorType as D;
    !matches!(
        it,
        D::Sampler | D::AccelerationStructure | D::AccelerationStructureNv
    )
}

fn count(
    bindings: &[(Descriptors, InstructionIndex)],
    counts: &dyn Fn(DescriptorType) -> bool,
) -> Sum {
    let mut sum = Sum::default();
    for &(it, index) in bindings
        .iter()
        .filter(|it| it.0.descriptor_type.is_some_and(counts))
    {
        sum.add(it.count.into(), index);
    }
    sum
}

impl<'m> Pass<'m> {
    /// What a variable asks for by being declared.
    pub(super) fn resource(&mut self, variable: Variable<'m>) {
        let model = self.model;
        let Some(data) = variable.data_type else {
            return;
        };
        let has = |decoration| model.is_decorated(variable.id, decoration);
        match variable.descriptor_type() {
            Some(DescriptorType::InputAttachment) if !has(Decoration::InputAttachmentIndex) => {
                match data.dimensions() {
                    0 => self.apply(Rule::UnindexedInputAttachment),
                    _ => self.violate(UsageRule::InputAttachmentArray, &|| {
                        "this array of input attachments has no index".to_owned()
                    }),
                }
            }
            Some(DescriptorType::StorageImage)
                if data
                    .element()
                    .image()
                    .is_some_and(|it| it.image_format == ImageFormat::Unknown) =>
            {
                self.apply_if(
                    !has(Decoration::NonReadable),
                    Rule::DeclaredWithoutFormat(Access::Read),
                );
                self.apply_if(
                    !has(Decoration::NonWritable),
                    Rule::DeclaredWithoutFormat(Access::Write),
                );
                self.note(UsageRule::FormatlessAccess);
            }
            Some(DescriptorType::UniformBuffer) => {
                let last = self
                    .constants
                    .layout(data.element())
                    .and_then(|it| it.members.last());
                self.apply_if(
                    last.is_some_and(|it| it.is_open()),
                    Rule::UnsizedUniformArray,
                );
            }
            _ => {}
        }
    }

    /// What the `variables` that one entry point uses take. `attachments` are its color outputs.
    pub(super) fn descriptors(&mut self, variables: &[Variable<'m>], attachments: &Sum) {
        let (mut sets, mut placed, mut writable) =
            (Sum::default(), Vec::new(), attachments.clone());
        for binding in self.constants.layout_bindings(variables) {
            let (it, index) = (binding.descriptors, binding.variables[0].index);
            self.current = index;
            sets.reach(u64::from(binding.place.0) + 1, index);
            placed.push((it, index));
            self.note_if(it.is_unsized, UsageRule::RuntimeDescriptorCount);
            if it.descriptor_type.is_none() {
                self.apply(Rule::MutableDescriptor);
                self.note(UsageRule::MutableDescriptors);
            }
            if binding
                .variables
                .iter()
                .any(|it| it.is_writable_descriptor())
            {
                writable.add(it.count.into(), index);
            }
        }
        self.take_sum(Limit::MaxBoundDescriptorSets, &sets);
        for (in_stage, in_layout, types) in COUNTED {
            let sum = count(&placed, &|it| types.contains(&it));
            self.take_sum(in_stage, &sum);
            self.take_sum(in_layout, &sum);
        }
        self.take_sum(
            Limit::MaxPerStageResources,
            &count(&placed, &is_resource).plus(attachments),
        );
        if self.stages.has_any(&[ExecutionModel::Fragment]) {
            self.take_sum(Limit::MaxFragmentCombinedOutputResources, &writable);
        }
        let mut attachments = BTreeMap::new();
        for &variable in variables {
            self.current = variable.index;
            self.block(variable);
            self.image_variable(variable, &mut attachments);
        }
    }

    fn block(&mut self, variable: Variable<'m>) {
        let limit = match (variable.descriptor_type(), variable.storage_class) {
            (Some(DescriptorType::UniformBuffer), _) => Limit::MaxUniformBufferRange,
            (Some(DescriptorType::StorageBuffer), _) => Limit::MaxStorageBufferRange,
            (_, StorageClass::PushConstant) if self.declares(Capability::DescriptorHeapEXT) => {
                Limit::MaxPushDataSize
            }
            (_, StorageClass::PushConstant) => Limit::MaxPushConstantsSize,
            _ => return,
        };
        let Some(data) = variable.data_type else {
            return;
        };
        if data
            .arrays()
            .take(1)
            .any(|it| matches!(self.constants.length(it), Length::Unknown(_)))
        {
            self.cannot_measure("how many descriptors an array has");
        }
        let Some(layout) = self.constants.layout(data.element()) else {
            return;
        };
        let overlap_by_default = || {
            self.model
                .with_defaults()
                .layout(data.element())
                .and_then(|it| it.overlap())
        };
        if layout.overlap().is_some() && overlap_by_default().is_none() {
            self.violate(UsageRule::Specialization, &|| {
                "an array in this block grows into the next member".to_owned()
            });
        }
        let unit = if variable.storage_class == StorageClass::PushConstant {
            PUSH_CONSTANT_UNIT
        } else {
            1
        };
        match layout.size() {
            Some(0) => {}
            Some(size) => self.take(limit, super::signed(u64::from(size).next_multiple_of(unit))),
            None => self.cannot_measure("how large a block is"),
        }
    }

    /// `attachments` has each input attachment's index so far, and whether it is read as floats.
    fn image_variable(
        &mut self,
        variable: Variable<'m>,
        attachments: &mut BTreeMap<(bool, u32), u32>,
    ) {
        let Some((data, image)) = variable
            .data_type
            .and_then(|it| Some((it, it.element().image()?)))
        else {
            return;
        };
        self.note_if(image.ms != 0, UsageRule::Multisampled);
        let Some(first) = self
            .model
            .decoration::<decoration::InputAttachmentIndex>(variable.id)
        else {
            return;
        };
        let (first, count) = (
            first.attachment_index,
            self.constants.length(data).count().unwrap_or(1),
        );
        self.take(
            Limit::MaxPerStageDescriptorInputAttachments,
            i64::from(first) + i64::from(count),
        );
        let is_float = self
            .model
            .type_named(image.sampled_type)
            .number()
            .is_some_and(|it| it.kind == ScalarKind::Float);
        // By where each run of indexes starts, where it ends. Runs that were kept do not overlap.
        let end = first.saturating_add(count.max(1));
        let before = attachments
            .range((is_float, 0)..(is_float, end))
            .next_back();
        if before.is_none_or(|it| *it.1 <= first) {
            attachments.insert((is_float, first), end);
        } else {
            self.violate(UsageRule::SharedInputAttachment, &|| {
                "another variable already reads the same aspect of one of its input attachments"
                    .to_owned()
            });
        }
    }
}
