//! The least to enable in one version of Vulkan.

use std::collections::{BTreeMap, BTreeSet};

use crate::Profile;
use crate::demand::{Demand, Switch, describe, is_bit, with_value};
use crate::exclusions::conflict;
use crate::limit::{LimitUses, Measure};
use crate::plan::{Api, Plan, Step, StepKind};
use crate::registry::{ExtensionRow, Home, Member, minor_of, newest};

/// One vendor's extension counts as this many steps, so that a portable way wins.
const VENDOR_COST: usize = 10;

/// The same for what the device does not have.
const ABSENT_COST: usize = 1000;

/// What to enable in Vulkan 1.`minor`. Without a version it is the lowest that can give all, and that
/// takes the modules' version of SPIR-V without an extension. Of several ways, one that `device` has wins.
pub fn vulkan_plan(
    demands: &[&Demand],
    limits: &LimitUses,
    minor: Option<u8>,
    device: Option<&Profile>,
) -> Plan {
    let (apart, demands): (Vec<&Demand>, Vec<_>) = demands
        .iter()
        .partition(|it| it.is_unknown() || it.is_of_portability_subset());
    let minor = minor.unwrap_or_else(|| {
        demands
            .iter()
            .filter_map(|demand| demand.lowest_minor())
            .max()
            .unwrap_or(0)
    });
    let insisted = demands.iter().filter_map(|demand| match demand.ways[..] {
        [ref way] => way
            .first()
            .copied()
            .filter(|it| matches!(it, Switch::Extension(_))),
        _ => None,
    });
    let planner = Planner {
        minor,
        device,
        insisted: insisted.collect(),
    };
    // What has one way comes first, since it may settle a choice for nothing.
    let mut demands = Vec::from_iter(
        demands
            .iter()
            .map(|&demand| (demand, planner.open_ways(demand))),
    );
    demands.sort_by_key(|(demand, ways)| (ways.len(), &demand.subject));

    let (mut chosen, mut steps, mut obstacles) =
        (BTreeSet::new(), BTreeMap::<Switch, Step>::new(), Vec::new());
    for (demand, ways) in &demands {
        let allowed = ways
            .iter()
            .filter(|(_, whole)| conflict(&chosen, whole).is_none());
        let Some((way, whole)) =
            allowed.min_by_key(|(_, whole)| planner.cost(whole.difference(&chosen)))
        else {
            obstacles.push(demand.obstacle(ways.first().and_then(|it| conflict(&chosen, &it.1))));
            continue;
        };
        for &switch in whole {
            let step = steps.entry(switch).or_insert_with(|| planner.step(switch));
            if chosen.insert(switch) && way[0] == switch {
                let others = ways
                    .iter()
                    .filter(|other| other.0 != *way && conflict(&chosen, &other.1).is_none());
                step.alternatives = others
                    .map(|other| describe(other.0, &demand.ways))
                    .collect();
            }
            if step.name != demand.subject && !step.wanted_by.contains(&demand.subject) {
                step.wanted_by.push(demand.subject.clone());
            }
        }
    }
    // VUID-VkDeviceCreateInfo-ppEnabledExtensionNames-02835
    let extension = "VK_EXT_shader_viewport_index_layer";
    if chosen.contains(&Switch::Extension(extension))
        && steps
            .values()
            .any(|it| it.structure == Some("VkPhysicalDeviceVulkan12Features"))
    {
        for switch in ["shaderOutputLayer", "shaderOutputViewportIndex"]
            .into_iter()
            .filter_map(Switch::named)
        {
            chosen.insert(switch);
            steps
                .entry(switch)
                .or_insert_with(|| planner.step(switch))
                .wanted_by
                .push(extension.to_owned());
        }
    }
    obstacles.dedup();
    let mut exceeded = limits.against_guarantee(minor);
    exceeded.retain(|it| !it.fits());
    let mut others = Vec::from_iter(exceeded.iter().map(limit_step));
    others.extend(apart.iter().map(|it| match it.is_unknown() {
        true => it.unknown_step(),
        false => Step::new(StepKind::Condition, it.on_portability_subset(), &it.subject),
    }));
    let c = crate::c::statements(&chosen, &others, &planner, obstacles.is_empty());
    let mut steps = Vec::from_iter(
        obstacles
            .into_iter()
            .chain(steps.into_values())
            .chain(others),
    );
    steps.sort_by_key(|step| step.kind);
    Plan {
        api: Api::Vulkan(minor),
        steps,
        c,
    }
}

fn limit_step(measure: &Measure) -> Step {
    Step {
        structure: Some(measure.limit.structure()),
        ..Step::new(StepKind::Limit, measure.requirement(), &measure.usage())
    }
}

impl Demand {
    /// Why it cannot be met, which may be that the first of two switches cannot join the second.
    fn obstacle(&self, conflict: Option<[Switch; 2]>) -> Step {
        let subject = &self.subject;
        let (kind, why) = match (conflict, self.lowest_minor()) {
            (Some([own, other]), _) => (
                StepKind::Conflict,
                format!(
                    "`{subject}` requires `{own}`, which cannot be enabled together with `{other}`"
                ),
            ),
            (None, Some(minor)) => (
                StepKind::Obstacle,
                format!("`{subject}` needs Vulkan 1.{minor}"),
            ),
            (None, None) => (
                StepKind::Obstacle,
                format!("Vulkan does not allow `{subject}`"),
            ),
        };
        Step::new(kind, why, subject)
    }

    /// The lowest minor version of Vulkan that can meet it.
    pub fn lowest_minor(&self) -> Option<u8> {
        let is_enough = |&minor: &u8| {
            Planner::of(minor)
                .open_ways(self)
                .iter()
                .any(|(_, whole)| !self.is_version() || whole.is_empty())
        };
        (0..=newest()).find(is_enough)
    }

    /// Its alternatives in Vulkan 1.`minor`, unless every device of that version will do.
    pub(crate) fn in_vulkan(&self, minor: u8) -> Option<Vec<String>> {
        let planner = Planner::of(minor);
        let ways = planner.open_ways(self);
        if ways.iter().any(|(_, whole)| whole.is_empty()) {
            return None;
        }
        let name = |&switch: &Switch| match switch {
            Switch::Member(member, bit) => {
                let (home, bit) = (
                    planner.home(member).0,
                    bit.map(|bit| format!(" {} `{bit}`", if is_bit(bit) { "has" } else { "is" }))
                        .unwrap_or_default(),
                );
                let extension = minor_of(home.provider)
                    .map_or(format!(" of `{}`", home.provider), |_| String::new());
                format!("`{}::{}`{bit}{extension}", home.structure, home.member)
            }
            _ => format!("`{switch}`"),
        };
        let lines = Vec::from_iter(
            ways.iter()
                .map(|(way, _)| Vec::from_iter(way.iter().map(name)).join(" with ")),
        );
        Some(match (lines.is_empty(), self.lowest_minor()) {
            (true, Some(minor)) => vec![format!("Vulkan 1.{minor} or later")],
            (true, None) => vec!["Vulkan does not allow it".to_owned()],
            (false, _) => lines,
        })
    }
}

pub(crate) struct Planner<'p> {
    pub(crate) minor: u8,
    device: Option<&'p Profile>,
    /// The extensions that are enabled anyway, whose structs cost nothing.
    insisted: Switches,
}

type Switches = BTreeSet<Switch>;

impl Planner<'_> {
    fn of(minor: u8) -> Self {
        Self {
            minor,
            device: None,
            insisted: Switches::new(),
        }
    }

    fn cost<'s>(&self, switches: impl Iterator<Item = &'s Switch>) -> usize {
        let is_vendors = |name: &str| !name.starts_with("VK_KHR_") && !name.starts_with("VK_EXT_");
        let cost = |&switch: &Switch| match switch {
            _ if self.device.is_some_and(|it| !it.is_sure_of(switch)) => ABSENT_COST,
            Switch::Extension(name) if is_vendors(name) => VENDOR_COST,
            _ => 1,
        };
        switches.map(cost).sum()
    }

    /// The ways that this version has, each with all that it takes.
    fn open_ways<'d>(&self, demand: &'d Demand) -> Vec<(&'d [Switch], Switches)> {
        demand
            .ways
            .iter()
            .filter_map(|way| Some((&way[..], self.all_of(way.iter().copied())?)))
            .collect()
    }

    fn all_of(&self, switches: impl Iterator<Item = Switch>) -> Option<Switches> {
        let mut all = Switches::new();
        for switch in switches {
            all.extend(match switch {
                Switch::Version(minor) if minor <= self.minor => continue,
                Switch::Version(_) => None,
                Switch::Member(member, _) => self.home(member).1,
                Switch::Extension(name) => self.dependencies(ExtensionRow::named(name)?),
            }?);
            all.insert(switch);
            all.extend(self.all_of(switch.companion().into_iter())?);
        }
        Some(all)
    }

    fn dependencies(&self, extension: &ExtensionRow) -> Option<Switches> {
        let is_core = |name: &str| {
            ExtensionRow::named(name)
                .and_then(|it| it.promoted)
                .is_some_and(|minor| minor <= self.minor)
        };
        let set = |names: &&[&'static str]| {
            self.all_of(
                names
                    .iter()
                    .filter(|name| !is_core(name))
                    .map(|&name| Switch::of_provider(name)),
            )
        };
        extension
            .depends
            .iter()
            .filter_map(set)
            .min_by_key(|all| self.cost(all.iter()))
    }

    /// The struct to reach a member through, and what that takes if it can be had at all.
    ///
    /// A version's own struct may not be chained with those that it replaces, so it always wins.
    pub(crate) fn home(&self, member: Member) -> (&'static Home, Option<Switches>) {
        let homes = member.homes().iter().map(|home| {
            (
                home,
                self.all_of([Switch::of_provider(home.provider)].into_iter()),
            )
        });
        let best = homes.min_by_key(|(home, takes)| {
            (
                takes
                    .as_ref()
                    .map_or(usize::MAX, |all| self.cost(all.difference(&self.insisted))),
                !home.structure.contains("Vulkan1"),
            )
        });
        best.unwrap_or((&member.homes()[0], None))
    }

    fn step(&self, switch: Switch) -> Step {
        let (kind, name, structure) = match switch {
            Switch::Member(member, value) => {
                let home = self.home(member).0;
                let kind = if member.is_property() {
                    StepKind::Property
                } else {
                    StepKind::Feature
                };
                (kind, with_value(home.member, value), Some(home.structure))
            }
            Switch::Extension(name)
                if ExtensionRow::named(name).is_some_and(|it| it.is_for_instance) =>
            {
                (StepKind::InstanceExtension, name.to_owned(), None)
            }
            _ => (StepKind::Extension, switch.to_string(), None),
        };
        Step {
            kind,
            name,
            structure,
            wanted_by: Vec::new(),
            alternatives: Vec::new(),
        }
    }
}
