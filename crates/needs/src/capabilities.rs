//! Compares the uses of capabilities with the declarations.

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Entry, Environment, Kind};
use spvlens_module::InstructionIndex;

use crate::rules::{Level, ROWS};
use crate::scan::Scan;
use crate::usage::Usage;
use crate::{Requirement, Subject, Verdict};

/// The remark on a declaration whose uses are not all known.
pub(crate) const UNKNOWN_USES: &str =
    "No use was found, but spvlens cannot detect every use of this capability. Keep it.";

/// A declared capability.
struct Declared {
    capability: Entry,
    index: InstructionIndex,
    implies: Vec<Entry>,
    is_needed: bool,
}

impl Declared {
    fn provides(&self, capability: &Entry) -> bool {
        self.capability == *capability || self.implies.contains(capability)
    }

    fn provides_any(&self, capabilities: &[Entry]) -> bool {
        capabilities.iter().any(|it| self.provides(it))
    }
}

/// A usage, with the capabilities of which any one will do for it.
type Choice<'s> = (&'s Usage, Vec<Entry>);

/// The requirements, and the capabilities that are used and only implied.
pub(crate) fn judge(scan: &Scan<'_>) -> (Vec<Requirement>, Vec<(Entry, InstructionIndex)>) {
    let mut all = Vec::from_iter(
        scan.declared
            .capabilities
            .iter()
            .map(|(&it, &index)| (index, it)),
    );
    all.sort_unstable();
    let mut declared = Vec::from_iter(all.iter().filter_map(|&(index, capability)| {
        let capability = capability.entry()?;
        Some(Declared {
            capability,
            index,
            implies: capability.implies(),
            is_needed: false,
        })
    }));
    // A usage with one capability comes first, so that it may settle those with several.
    let choices = scan.usages.iter().map(|it| (it, it.capabilities()));
    let mut choices = Vec::from_iter(choices.filter(|it| !it.1.is_empty()));
    choices.sort_by_key(|it| it.1.len());

    for (usage, any_of) in choices.iter().filter(|it| it.0.level >= Level::Justifies) {
        let has_one_provider = usage.level > Level::Justifies
            && declared.iter().filter(|it| it.provides_any(any_of)).count() == 1;
        let justifies_all = usage.level == Level::Justifies || may_need_all(scan, usage);
        for it in &mut declared {
            it.is_needed |= (has_one_provider && it.provides_any(any_of))
                || (justifies_all && any_of.contains(&it.capability));
        }
    }
    let (mut requirements, mut implied) = (Vec::new(), Vec::<(Entry, _)>::new());
    for (usage, any_of) in choices.iter().filter(|it| it.0.level >= Level::Warning) {
        let is_declared = declared.iter().any(|it| any_of.contains(&it.capability));
        if !declared
            .iter()
            .any(|it| it.is_needed && it.provides_any(any_of))
        {
            for it in &mut declared {
                it.is_needed |= if is_declared {
                    any_of.contains(&it.capability)
                } else {
                    it.provides_any(any_of)
                };
            }
        }
        match any_of
            .iter()
            .find(|wanted| declared.iter().any(|it| it.provides(wanted)))
        {
            None => add_missing(scan, usage, any_of, &mut requirements),
            Some(&wanted) if !is_declared && implied.iter().all(|it| !any_of.contains(&it.0)) => {
                implied.push((wanted, usage.first))
            }
            Some(_) => {}
        }
    }

    for it in &declared {
        let implier = declared
            .iter()
            .find(|other| other.is_needed && other.implies.contains(&it.capability));
        requirements.push(match it.is_needed || implier.is_some() {
            true => needed(it, implier, &choices),
            false => not_needed(scan, it, &choices),
        });
    }
    let unknown = all.iter().filter(|it| it.1.entry().is_none());
    let mut unknown = unknown.map(|it| (it.0, it.1.to_string()));
    requirements.extend(Requirement::unknown(
        scan,
        "unknown capabilities",
        &mut unknown,
    ));
    (requirements, implied)
}

fn needed(declared: &Declared, implier: Option<&Declared>, choices: &[Choice<'_>]) -> Requirement {
    let capability = declared.capability;
    let mut requirement = Requirement::new(
        Subject::Capability(capability),
        Verdict::Needed,
        Some(declared.index),
    );
    let mut own =
        Vec::from_iter(choices.iter().filter(|(usage, any_of)| {
            usage.level >= Level::Justifies && any_of.contains(&capability)
        }));
    // Where it is only one choice among others, that says little beside a use of its own.
    if own.iter().any(|(_, any_of)| any_of.len() == 1) {
        own.retain(|(_, any_of)| any_of[0] == capability);
    }
    own.sort_by_key(|(usage, any_of)| {
        (
            usage.level == Level::Justifies,
            any_of.len() > 1,
            usage.row().is_none(),
            usage.first,
        )
    });
    requirement.causes.extend(own.iter().map(|it| it.0.cause()));
    if !own.is_empty() {
        return requirement;
    }
    let mut asked = choices.iter().filter(|it| it.0.level >= Level::Warning);
    if let Some(other) = implier {
        requirement.remark = format!("`{}` implies it.", other.capability.name());
    } else if let Some((usage, used)) = asked
        .find_map(|(usage, any_of)| Some((usage, any_of.iter().find(|it| declared.provides(it))?)))
    {
        requirement.remark = format!("Only `{}`, which it implies, is used.", used.name());
        requirement.causes.push(usage.cause());
    }
    requirement
}

fn not_needed(scan: &Scan<'_>, declared: &Declared, choices: &[Choice<'_>]) -> Requirement {
    let capability = declared.capability;
    let may_be_used = choices
        .iter()
        .any(|(usage, any_of)| usage.level == Level::MaybeUsed && any_of.contains(&capability));
    let (verdict, remark) = if may_be_used || !are_all_uses_known(capability) {
        (Verdict::NotTraced, UNKNOWN_USES)
    } else if scan.is_understood() {
        (
            Verdict::Unused,
            "Nothing needs it, but the host must enable it for as long as it is declared.",
        )
    } else {
        (
            Verdict::NotTraced,
            "No use was found, but parts of the module are damaged or unknown. Keep it.",
        )
    };
    Requirement {
        remark: remark.to_owned(),
        ..Requirement::new(
            Subject::Capability(capability),
            verdict,
            Some(declared.index),
        )
    }
}

fn add_missing(scan: &Scan<'_>, usage: &Usage, any_of: &[Entry], missing: &mut Vec<Requirement>) {
    if let Some(same) = missing
        .iter_mut()
        .find(|it| matches!(it.subject, Subject::Capability(it) if any_of.contains(&it)))
    {
        return same.causes.push(usage.cause());
    }
    let environment = if scan.is_kernel {
        Environment::OpenCl
    } else {
        Environment::Vulkan
    };
    let rank = |it: &&Entry| {
        let has_extension = it
            .extensions()
            .iter()
            .any(|&name| scan.declared.extensions.contains_key(name));
        (
            !environment.allows(**it),
            !has_extension,
            has_vendor_suffix(it.name()),
        )
    };
    let Some(&best) = any_of.iter().min_by_key(rank) else {
        return;
    };
    let mut requirement =
        Requirement::caused(Subject::Capability(best), Verdict::Missing, usage.cause());
    let others = any_of
        .iter()
        .filter(|&&it| it != best && environment.allows(it));
    let others = Vec::from_iter(others.map(|it| it.name()));
    if !others.is_empty() {
        requirement.remark = format!("`{}` may work instead.", others.join("` or `"));
    }
    missing.push(requirement);
}

/// Whether a usage's list of capabilities may mean "all of these", or which one counts depends on more.
fn may_need_all(scan: &Scan<'_>, usage: &Usage) -> bool {
    // The grammar lists the capabilities of these families as alternatives, and their extensions ask for all.
    let is_conjunction = |name: &str| {
        ["Motion", "Avc", "VALVE"]
            .iter()
            .any(|it| name.contains(it))
    };
    // Of a rule's alternatives, only a capability for storage is known to make the others needless.
    let is_for_storage = |&it: &Capability| {
        matches!(
            it,
            Capability::StorageBuffer8BitAccess
                | Capability::StorageBuffer16BitAccess
                | Capability::UniformAndStorageBuffer8BitAccess
                | Capability::UniformAndStorageBuffer16BitAccess
        )
    };
    usage
        .row()
        .is_some_and(|row| !row.capabilities.iter().any(is_for_storage))
        || usage.entry().is_some_and(|entry| {
            is_conjunction(entry.name()) || (entry.kind() == Kind::BuiltIn && scan.stages.len() > 1)
        })
}

/// A vendor's extension often gives a capability more uses than the grammar lists, so for that only a
/// rule counts.
fn are_all_uses_known(capability: Entry) -> bool {
    ROWS.iter()
        .any(|row| row.capabilities.contains(&Capability(capability.value())))
        || (!has_vendor_suffix(capability.name())
            && capability.enables().any(|it| it.kind() != Kind::Capability))
}

/// Whether a name ends in a tag other than Khronos's own.
fn has_vendor_suffix(name: &str) -> bool {
    let tag = &name[name
        .trim_end_matches(|it: char| it.is_ascii_uppercase())
        .len()..];
    tag.len() > 1
        && !["KHR", "EXT", "RTE", "RTZ"]
            .iter()
            .any(|it| tag.ends_with(it))
}
