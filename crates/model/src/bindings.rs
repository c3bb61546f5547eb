//! The bindings of a descriptor set layout that serve some variables.

use std::collections::BTreeMap;

use spvlens_module::op::decoration;

use crate::{DescriptorType, Length, MAX_DIMENSIONS, Specialized, Variable};

/// One binding, which may serve several variables.
#[derive(Clone)]
pub struct LayoutBinding<'m> {
    /// Its set and its number.
    pub place: (u32, u32),
    /// What it must hold.
    pub descriptors: Descriptors,
    /// In the order in which they were given.
    pub variables: Vec<Variable<'m>>,
}

/// What a binding must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptors {
    /// None if no one type serves all of its variables.
    pub descriptor_type: Option<DescriptorType>,
    /// The most that a variable has. An array without a known length counts as one.
    pub count: u32,
    /// Whether there is such an array.
    pub is_unsized: bool,
}

impl Descriptors {
    /// What serves both.
    pub fn merged(self, other: Self) -> Self {
        let types = self.descriptor_type.zip(other.descriptor_type);
        Self {
            descriptor_type: types.and_then(|(a, b)| a.merged(b)),
            count: self.count.max(other.count),
            is_unsized: self.is_unsized || other.is_unsized,
        }
    }
}

impl DescriptorType {
    /// The type that serves both. A combined image sampler can stand for its image and for its sampler.
    pub fn merged(self, other: Self) -> Option<Self> {
        let is_part = |it| {
            matches!(
                it,
                Self::CombinedImageSampler | Self::SampledImage | Self::Sampler
            )
        };
        match self == other {
            true => Some(self),
            false => (is_part(self) && is_part(other)).then_some(Self::CombinedImageSampler),
        }
    }
}

impl Variable<'_> {
    /// Its descriptor set and its binding, as far as it is decorated with them.
    pub fn set_and_binding(self) -> (Option<u32>, Option<u32>) {
        let Some(model) = self.data_type.map(|it| it.model) else {
            return (None, None);
        };
        let set = model.decoration::<decoration::DescriptorSet>(self.id);
        let binding = model.decoration::<decoration::Binding>(self.id);
        (
            set.map(|it| it.descriptor_set),
            binding.map(|it| it.binding_point),
        )
    }
}

impl<'m> Specialized<'m> {
    /// The bindings for those of `variables` that are descriptors, in the order of set and number.
    pub fn layout_bindings(&self, variables: &[Variable<'m>]) -> Vec<LayoutBinding<'m>> {
        let mut all = BTreeMap::<_, LayoutBinding<'m>>::new();
        for &variable in variables.iter().filter(|it| it.is_descriptor()) {
            let ((Some(set), Some(binding)), Some(descriptors)) =
                (variable.set_and_binding(), self.descriptors(variable))
            else {
                continue;
            };
            let same = all.entry((set, binding)).or_insert(LayoutBinding {
                place: (set, binding),
                descriptors,
                variables: Vec::new(),
            });
            same.descriptors = same.descriptors.merged(descriptors);
            same.variables.push(variable);
        }
        all.into_values().collect()
    }

    fn descriptors(&self, variable: Variable<'_>) -> Option<Descriptors> {
        let arrays = variable.data_type?.arrays().take(MAX_DIMENSIONS as usize);
        let counts = Vec::from_iter(arrays.map(|it| self.length(it)).map(Length::count));
        Some(Descriptors {
            descriptor_type: Some(variable.descriptor_type()?),
            count: counts
                .iter()
                .flatten()
                .fold(1, |all, &it| all.saturating_mul(it)),
            is_unsized: counts.contains(&None),
        })
    }
}
