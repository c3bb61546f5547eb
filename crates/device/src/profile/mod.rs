//! Vulkan profiles: what every device that conforms to one is sure to have.

mod choose;
mod read;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::choose::{BuiltIn, profiles};
use self::read::Declared;
pub use self::read::MAX_PROFILE_BYTES;
use crate::demand::{PORTABILITY_SUBSET, Switch, describe};
use crate::limit::Guarantee;
use crate::registry::{ExtensionRow, Member, bit};
use crate::{Demands, Limit, Measure};

/// What "Required Limits" in the specification asks of every device from a minor version on, beside numbers.
const REQUIRED: [(u8, &str); 7] = [
    (
        0,
        "cooperativeVectorSupportedStages=VK_SHADER_STAGE_COMPUTE_BIT",
    ),
    (
        0,
        "cooperativeMatrixSupportedStages:KHR=VK_SHADER_STAGE_COMPUTE_BIT",
    ),
    (0, "shaderTensorSupportedStages=VK_SHADER_STAGE_COMPUTE_BIT"),
    (
        1,
        "subgroupSupportedOperations=VK_SUBGROUP_FEATURE_BASIC_BIT",
    ),
    (1, "subgroupSupportedStages=VK_SHADER_STAGE_COMPUTE_BIT"),
    (4, "shaderSignedZeroInfNanPreserveFloat16"),
    (4, "shaderSignedZeroInfNanPreserveFloat32"),
];

/// A profile or a device, with all that it inherits.
#[derive(Debug)]
pub struct Profile {
    /// Its name.
    pub name: String,
    /// Its label, or else its name.
    pub label: String,
    /// Its minor version of Vulkan.
    pub minor: u8,
    /// What its version and its unconditional blocks give.
    base: Block,
    /// Groups of blocks. A device has at least one of each group.
    choices: Vec<Vec<Arc<Block>>>,
    /// For it and each that it inherits from, the minor version and the limits that are stated.
    limits: Vec<(u8, BTreeMap<Limit, i64>)>,
    /// Profiles that it inherits from and that were not supplied.
    pub absent_parents: Vec<String>,
}

/// A demand that a profile is not sure to meet.
#[derive(Debug)]
pub struct Lack {
    /// Any one of these would do. With none, Vulkan does not allow it at all.
    pub any_of: Vec<String>,
    /// The demand's subject.
    pub wanted_by: String,
    /// The profile's blocks that have it, if each is only one of several alternatives.
    pub only_in: Vec<String>,
    /// The index of an instruction that makes the demand.
    pub instruction: Option<u32>,
    /// If it is a limit, how much is used and how much the profile allows.
    pub measure: Option<Measure>,
}

/// One entry of a file's `capabilities`.
#[derive(Debug, Default)]
struct Block {
    name: String,
    extensions: BTreeSet<&'static str>,
    /// A Boolean is 0 or 1.
    members: BTreeMap<Member, u32>,
    limits: BTreeMap<Limit, i64>,
}

impl Profile {
    fn resolve(own: &Declared, known: &BTreeMap<&str, &Declared>) -> Self {
        let mut profile = Self {
            name: own.name.clone(),
            label: own.label.clone(),
            minor: 0,
            base: Block::default(),
            choices: Vec::new(),
            limits: Vec::new(),
            absent_parents: Vec::new(),
        };
        let (mut pending, mut seen) = (vec![own], BTreeSet::from([&*own.name]));
        while let Some(declared) = pending.pop() {
            profile.minor = profile.minor.max(declared.minor);
            profile
                .limits
                .push((declared.minor, stated_limits(declared)));
            for group in &declared.groups {
                match &group[..] {
                    [only] => profile.base.add(only),
                    _ => profile.choices.push(group.clone()),
                }
            }
            for parent in declared.parents.iter().filter(|parent| seen.insert(parent)) {
                match known.get(&**parent) {
                    Some(parent) => pending.push(parent),
                    None => profile.absent_parents.push(parent.clone()),
                }
            }
        }
        // A device that reports a mandatory feature as false is believed.
        for member in Member::mandatory_in(profile.minor) {
            profile.base.members.entry(member).or_insert(1);
        }
        let required = REQUIRED.iter().filter(|it| it.0 <= profile.minor);
        for switch in required.filter_map(|it| Switch::named(it.1)) {
            match switch {
                Switch::Member(member, None) => _ = profile.base.members.entry(member).or_insert(1),
                Switch::Member(member, Some(name)) => {
                    *profile.base.members.entry(member).or_default() |=
                        bit(name).map_or(0, |it| it.1)
                }
                _ => {}
            }
        }
        profile
    }

    /// What every device of it allows. Where a profile is silent, that is what its version guarantees.
    pub fn limit(&self, limit: Limit) -> i64 {
        let unstated = |minor| match (limit, &limit.row().guarantee) {
            (_, Guarantee::HalfOfSharedMemory) => self.limit(Limit::MaxComputeSharedMemorySize) / 2,
            // Without control of the size, a device has only one.
            (Limit::MinSubgroupSize, _) => self.limit(Limit::SubgroupSize),
            _ => limit.guaranteed(minor),
        };
        let values = self.limits.iter().map(|(minor, stated)| {
            stated
                .get(&limit)
                .copied()
                .unwrap_or_else(|| unstated(*minor))
        });
        values
            .reduce(|a, b| limit.further(a, b))
            .unwrap_or_else(|| unstated(self.minor))
    }

    /// The uses of `demands` against its limits.
    pub fn measure(&self, demands: &Demands) -> Vec<Measure> {
        demands.limits.against(&|limit| self.limit(limit))
    }

    /// The demands that it is not sure to meet, and then the limits that are exceeded. What is newer
    /// than the tables is in neither.
    pub fn lacking(&self, demands: &Demands) -> Vec<Lack> {
        let mut lacking = Vec::<Lack>::new();
        let is_subset = self.base.extensions.contains(PORTABILITY_SUBSET)
            || self
                .choices
                .iter()
                .flatten()
                .any(|it| it.extensions.contains(PORTABILITY_SUBSET));
        for (demand, instruction) in &demands.list {
            if demand.is_unknown() || demand.is_of_portability_subset() && !is_subset {
                continue;
            }
            let is_met = |extra: Option<&Block>| {
                demand.ways.iter().any(|way| {
                    way.iter().all(|&switch| {
                        self.has(&self.base, switch)
                            || extra.is_some_and(|block| self.has(block, switch))
                    })
                })
            };
            if is_met(None)
                || self
                    .choices
                    .iter()
                    .any(|group| group.iter().all(|block| is_met(Some(block))))
            {
                continue;
            }
            let any_of = Vec::from_iter(demand.ways.iter().map(|way| describe(way, &demand.ways)));
            let only_in = self
                .choices
                .iter()
                .flatten()
                .filter(|block| is_met(Some(block)))
                .map(|block| block.name.clone());
            if any_of.is_empty() || lacking.iter().all(|it| it.any_of != any_of) {
                lacking.push(Lack {
                    any_of,
                    wanted_by: demand.subject.clone(),
                    only_in: only_in.collect(),
                    instruction: *instruction,
                    measure: None,
                });
            }
        }
        let exceeded = self.measure(demands).into_iter().filter(|it| !it.fits());
        lacking.extend(exceeded.map(|measure| Lack {
            any_of: vec![measure.requirement()],
            wanted_by: match measure.limit.name().contains("Descriptor")
                && measure.limit != Limit::MaxBoundDescriptorSets
            {
                true => measure.usage() + " (without update-after-bind, which has other limits)",
                false => measure.usage(),
            },
            only_in: Vec::new(),
            instruction: measure.sites.first().copied(),
            measure: Some(measure),
        }));
        lacking
    }

    pub(crate) fn is_sure_of(&self, switch: Switch) -> bool {
        self.has(&self.base, switch)
    }

    fn has(&self, block: &Block, switch: Switch) -> bool {
        match switch {
            Switch::Version(minor) => minor <= self.minor,
            Switch::Extension(name) => block.extensions.contains(name),
            Switch::Member(member, name) => {
                let is_mandatory = || {
                    block
                        .extensions
                        .iter()
                        .filter_map(|name| ExtensionRow::named(name))
                        .any(|it| it.mandatory().any(|it| it == member))
                };
                let mask = name.and_then(bit).map_or(1, |it| it.1);
                block
                    .members
                    .get(&member)
                    .map_or_else(is_mandatory, |value| value & mask != 0)
            }
        }
    }
}

/// The best that its groups of blocks state. A group states the worst of its blocks, if each has a value.
fn stated_limits(profile: &Declared) -> BTreeMap<Limit, i64> {
    let stated = |limit: Limit| {
        let worst = |group: &Vec<Arc<Block>>| {
            let values: Option<Vec<i64>> = group
                .iter()
                .map(|it| it.limits.get(&limit).copied())
                .collect();
            values?
                .into_iter()
                .reduce(|a, b| if limit.further(a, b) == a { b } else { a })
        };
        let best = profile
            .groups
            .iter()
            .filter_map(worst)
            .reduce(|a, b| limit.further(a, b));
        Some((limit, best?))
    };
    Limit::all().filter_map(stated).collect()
}

impl Block {
    fn add(&mut self, other: &Self) {
        self.extensions.extend(&other.extensions);
        other
            .members
            .iter()
            .for_each(|(&member, value)| *self.members.entry(member).or_default() |= value);
    }
}
