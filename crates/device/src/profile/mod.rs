//! Vulkan profiles: what every device that conforms to one is sure to have.

mod read;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use spvlens_diagnostic::Diagnostic;

use self::read::Declared;
pub use self::read::MAX_PROFILE_BYTES;
use crate::Placed;
use crate::demand::{Switch, describe};
use crate::registry::{ExtensionRow, Member, bit};

const ROADMAP: &str = include_str!("../generated/roadmap.json");

/// Profiles that are checked at once.
const MAX_PROFILES: usize = 64;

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
}

/// One entry of a file's `capabilities`.
#[derive(Debug, Default)]
struct Block {
    name: String,
    extensions: BTreeSet<&'static str>,
    /// A Boolean is 0 or 1.
    members: BTreeMap<Member, u32>,
}

/// The index of a file, and what is wrong in its text.
type Fault = (usize, Diagnostic);

/// The profiles to check, and the faults of `files`, which are JSON.
///
/// `names` choose profiles, built in or from the files, by their names or the ends of those. Of a file
/// from which none is chosen, each profile is checked that no other inherits from.
///
/// # Errors
///
/// If no profile has one of the names.
pub fn profiles(
    files: &[&str],
    names: &[String],
    with_roadmap: bool,
) -> Result<(Vec<Profile>, Vec<Fault>), String> {
    let (mut faults, mut known) = (Vec::new(), Vec::new());
    let texts = files.iter().copied().chain([ROADMAP]);
    for (file, text) in texts.enumerate() {
        let (declared, found) = read::file(text);
        known.extend(declared.into_iter().map(|it| (file, it)));
        faults.extend(found.into_iter().map(|it| (file, it)));
    }
    // Of two profiles with one name, that of the earlier file is the parent.
    let by_name = BTreeMap::from_iter(known.iter().rev().map(|(_, it)| (&*it.name, it)));

    let mut named = Vec::new();
    for wanted in names {
        let ending = wanted.to_lowercase().replace(['-', ' '], "_");
        let ends_so = |(_, it): &(usize, Declared)| {
            !ending.is_empty() && it.name.to_lowercase().ends_with(&ending)
        };
        let all = || Vec::from_iter(known.iter().map(|(_, it)| &*it.name)).join(", ");
        let exact = known.iter().position(|(_, it)| it.name == *wanted);
        named.push(
            exact
                .or_else(|| known.iter().position(ends_so))
                .ok_or_else(|| {
                    format!(
                        "there is no file or profile `{wanted}`; the profiles are {}",
                        all()
                    )
                })?,
        );
    }
    let is_built_in = |file: usize| file == files.len();
    let parents = BTreeSet::from_iter(
        known
            .iter()
            .flat_map(|(_, it)| it.parents.iter().filter(|&parent| *parent != it.name)),
    );
    let is_checked =
        |&(index, (file, profile)): &(usize, &(usize, Declared))| match is_built_in(*file) {
            _ if named.contains(&index) => true,
            true => with_roadmap,
            false => {
                !parents.contains(&profile.name)
                    && named.iter().all(|&other| known[other].0 != *file)
            }
        };
    let mut checked = Vec::from_iter(
        known
            .iter()
            .enumerate()
            .filter(is_checked)
            .map(|(_, it)| it),
    );
    // Profiles that inherit from each other in a cycle would otherwise all be passed over.
    if checked.iter().all(|(file, _)| is_built_in(*file)) && named.is_empty() {
        checked.extend(known.first().filter(|(file, _)| !is_built_in(*file)));
    }
    if let Some((file, first)) = checked.get(MAX_PROFILES) {
        let message = format!(
            "there are more than the limit of {MAX_PROFILES} profiles, so `{}` and those after it are not checked",
            first.name
        );
        faults.push((
            (*file).min(files.len().saturating_sub(1)),
            Diagnostic::error(
                "too-many-profiles",
                message,
                spvlens_diagnostic::Span::new(0, 0),
            ),
        ));
    }
    Ok((
        checked
            .iter()
            .take(MAX_PROFILES)
            .map(|(_, it)| Profile::resolve(it, &by_name))
            .collect(),
        faults,
    ))
}

impl Profile {
    fn resolve(own: &Declared, known: &BTreeMap<&str, &Declared>) -> Self {
        let mut profile = Self {
            name: own.name.clone(),
            label: own.label.clone(),
            minor: 0,
            base: Block::default(),
            choices: Vec::new(),
            absent_parents: Vec::new(),
        };
        let (mut pending, mut seen) = (vec![own], BTreeSet::from([&*own.name]));
        while let Some(declared) = pending.pop() {
            profile.minor = profile.minor.max(declared.minor);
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
        // The Limits chapter requires these of every device of Vulkan 1.1 that can compute.
        for (name, value) in [
            (
                "subgroupSupportedOperations",
                "VK_SUBGROUP_FEATURE_BASIC_BIT",
            ),
            ("subgroupSupportedStages", "VK_SHADER_STAGE_COMPUTE_BIT"),
        ] {
            if let Some((member, (_, value))) = Member::named(name, "")
                .zip(bit(value))
                .filter(|_| profile.minor > 0)
            {
                *profile.base.members.entry(member).or_default() |= value;
            }
        }
        profile
    }

    /// Those of `demands` that it is not sure to meet.
    pub fn lacking(&self, demands: &[Placed]) -> Vec<Lack> {
        let mut lacking = Vec::<Lack>::new();
        for (demand, instruction) in demands {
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
                });
            }
        }
        lacking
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

impl Block {
    fn add(&mut self, other: &Self) {
        self.extensions.extend(&other.extensions);
        other
            .members
            .iter()
            .for_each(|(&member, value)| *self.members.entry(member).or_default() |= value);
    }
}
