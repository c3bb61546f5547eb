//! All that a module, or a project, asks of its host.

use std::collections::BTreeMap;

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Extension, Kind, Version};

use crate::{Demand, Plan, opencl_plan, vulkan_plan};

/// A demand, with the index of an instruction that makes it.
pub type Placed = (Demand, Option<u32>);

/// What shaders ask of Vulkan, or kernels of OpenCL.
#[derive(Debug)]
pub struct Demands {
    /// Whether they are made of OpenCL.
    pub is_kernel: bool,
    /// Each of them.
    pub list: Vec<Placed>,
}

impl Demands {
    /// Those of a module of this `version`. `items` are for its capabilities and extensions, and
    /// `features` for what no capability stands for. Each extended set comes with the index of its import.
    pub fn of_module(
        is_kernel: bool,
        version: Version,
        items: Vec<Placed>,
        sets: &[(Kind, u32)],
        features: Vec<Placed>,
    ) -> Self {
        let mut list = vec![(Demand::of_version(version), None)];
        list.extend(items);
        if is_kernel {
            // Vulkan's sets come with their extensions, and a non-semantic one may be ignored.
            let sets = sets.iter().filter(|it| !it.0.is_non_semantic());
            list.extend(sets.map(|&(set, index)| (Demand::of_item(set.into()), Some(index))));
        } else if list
            .iter()
            .any(|it| it.0.subject == Extension::SPV_AMD_shader_ballot.name())
        {
            // vk.xml lacks this capability, which comes with AMD's extension.
            list.retain(|it| it.0.subject != Capability::Groups.name());
        }
        let insisted = Vec::from_iter(features.iter().map(|it| it.0.clone()));
        list.iter_mut().for_each(|it| it.0.narrow(&insisted));
        list.extend(features);
        Self { is_kernel, list }
    }

    /// Each demand of the kernels, or of the shaders, among `modules`: once, in the order of the subjects.
    pub fn union<'d>(is_kernel: bool, modules: impl Iterator<Item = &'d Self>) -> Self {
        let mut all = BTreeMap::<&str, Vec<&Demand>>::new();
        for (demand, _) in modules
            .filter(|it| it.is_kernel == is_kernel)
            .flat_map(|it| &it.list)
        {
            let same = all.entry(demand.subject()).or_default();
            same.extend((!same.contains(&demand)).then_some(demand));
        }
        let list = all.into_values().flatten().map(|it| (it.clone(), None));
        Self {
            is_kernel,
            list: list.collect(),
        }
    }

    /// The least that the host must have. For shaders it is for Vulkan 1.`minor`, if that is given.
    pub fn plan(&self, minor: Option<u8>) -> Plan {
        let demands = Vec::from_iter(self.list.iter().map(|it| &it.0));
        if self.is_kernel {
            opencl_plan(&demands)
        } else {
            vulkan_plan(&demands, minor)
        }
    }
}
