//! All that a module, or a project, asks of its host.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Extension, Kind, Version};

use crate::{Demand, LimitUses, Plan, Profile, StepKind, UsageRule, opencl_plan, vulkan_plan};

/// A demand, with the index of an instruction that makes it.
pub type Placed = (Demand, Option<u32>);

/// The queries of which the `Groups` capability takes either.
const GROUP_QUERIES: [&str; 2] = [
    "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT",
    "CL_DEVICE_MAX_NUM_SUB_GROUPS",
];

/// A condition, the capabilities whose feature makes it hold for the whole device, the feature that it then takes, and why.
type Consequence = (UsageRule, &'static [Capability], &'static str, &'static str);

#[rustfmt::skip]
const CONSEQUENCES: [Consequence; 2] = [
    (UsageRule::DeviceScope, &[Capability::VulkanMemoryModel], "vulkanMemoryModelDeviceScope", "the Device scope in a module without the Vulkan memory model"),
    (UsageRule::PointsWithoutSize, &[Capability::TessellationPointSize, Capability::GeometryPointSize], "maintenance5", "points without a `PointSize`, when another stage writes one"),
];

/// What shaders ask of Vulkan, or kernels of OpenCL.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// Whether they are made of OpenCL.
    pub is_kernel: bool,
    /// Each of them.
    pub list: Vec<Placed>,
    /// How much they take of Vulkan's limits.
    pub limits: LimitUses,
    /// The rules that apply to them and rest on the host's state. Another module's feature may settle one.
    pub conditions: BTreeSet<UsageRule>,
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
        }
        // vk.xml lacks this capability, which comes with AMD's extension. In a kernel, its scopes say more.
        let replaces_groups = |it: &Placed| match is_kernel {
            true => GROUP_QUERIES
                .iter()
                .any(|name| it.0.subject.starts_with(name)),
            false => it.0.subject == Extension::SPV_AMD_shader_ballot.name(),
        };
        if list.iter().chain(&features).any(replaces_groups) {
            list.retain(|it| it.0.subject != Capability::Groups.name());
        }
        let insisted = Vec::from_iter(features.iter().map(|it| it.0.clone()));
        list.iter_mut().for_each(|it| it.0.narrow(&insisted));
        list.extend(features);
        Self {
            is_kernel,
            list,
            ..Self::default()
        }
    }

    /// Each demand of the kernels, or of the shaders, among `modules`: once, in the order of the subjects.
    pub fn union<'d>(is_kernel: bool, modules: impl Iterator<Item = &'d Self>) -> Self {
        let mut all = BTreeMap::<&str, Vec<&Demand>>::new();
        let mut union = Self {
            is_kernel,
            ..Self::default()
        };
        for module in modules.filter(|it| it.is_kernel == is_kernel) {
            for (demand, _) in &module.list {
                let same = all.entry(demand.subject()).or_default();
                same.extend((!same.contains(&demand)).then_some(demand));
            }
            union.limits.include(&module.limits);
            union.conditions.extend(&module.conditions);
        }
        union.list = all
            .into_values()
            .flatten()
            .map(|it| (it.clone(), None))
            .collect();
        union.with_consequences()
    }

    /// Adds the features that its conditions take, now that its other features make those hold.
    pub fn with_consequences(mut self) -> Self {
        for (rule, capabilities, feature, reason) in CONSEQUENCES {
            let is_enabled = self
                .list
                .iter()
                .any(|it| capabilities.iter().any(|own| own.name() == it.0.subject));
            if is_enabled && self.conditions.remove(&rule) {
                self.add(feature, reason);
            }
        }
        self
    }

    /// Adds a `feature` of Vulkan that modules need only together, for this `reason`.
    pub fn add(&mut self, feature: &str, reason: &str) {
        let demand = Demand::of_member(feature).map(|it| Demand {
            subject: reason.to_owned(),
            ..it
        });
        self.list.extend(demand.map(|it| (it, None)));
    }

    /// Why no device of Vulkan 1.`minor` can be created for all of them, whatever it has.
    pub fn conflicts(&self, minor: u8) -> Vec<String> {
        let mut switches = self.list.iter().flat_map(|it| &it.0.ways).flatten();
        let plan = switches
            .any(|it| it.is_exclusive())
            .then(|| self.plan(Some(minor)));
        let steps = plan.into_iter().flat_map(|it| it.steps);
        steps
            .filter(|it| it.kind == StepKind::Conflict)
            .map(|it| it.name)
            .collect()
    }

    /// The least that the host must have. For shaders it is for Vulkan 1.`minor`, if that is given.
    pub fn plan(&self, minor: Option<u8>) -> Plan {
        self.plan_for(None, minor)
    }

    /// The same, by the ways that `device` has wherever there are several.
    pub fn plan_for(&self, device: Option<&Profile>, minor: Option<u8>) -> Plan {
        let demands = Vec::from_iter(self.list.iter().map(|it| &it.0));
        if self.is_kernel {
            opencl_plan(&demands)
        } else {
            vulkan_plan(&demands, &self.limits, minor, device)
        }
    }
}
