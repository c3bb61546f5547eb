//! Sets the uses of capabilities against the declarations.

use spvlens_grammar::{Entry, Environment, Kind};
use spvlens_protocol::needs::Verdict;

use super::rules::{Level, RULES};
use super::scan::{Need, Scan};
use super::{Finding, Subject};
use crate::limits::MAX_UNKNOWN;

/// A declared capability.
struct Declared {
    capability: Entry,
    /// Itself and all that it implies.
    brings: Vec<Entry>,
    is_needed: bool,
}

impl Declared {
    fn meets(&self, any_of: &[Entry]) -> bool {
        any_of.iter().any(|it| self.brings.contains(it))
    }
}

/// The findings, and the capabilities that are used and only implied.
pub(super) fn capabilities(scan: &Scan<'_>) -> (Vec<Finding>, Vec<(Entry, u32)>) {
    let mut rows = Vec::from_iter(scan.capabilities.iter().map(|(&value, &row)| (row, value)));
    rows.sort_unstable();
    let known = rows.iter().filter_map(|it| Kind::Capability.by_value(it.1));
    let mut declared = Vec::from_iter(known.map(|capability| Declared {
        capability,
        brings: [vec![capability], capability.implies()].concat(),
        is_needed: false,
    }));
    // What leaves no choice comes first, so that it may settle the choices.
    let mut needs = Vec::from_iter(
        scan.needs
            .iter()
            .map(|need| (need, need.capabilities()))
            .filter(|it| !it.1.is_empty()),
    );
    needs.sort_by_key(|(_, any_of)| any_of.len());
    let asked = || {
        needs
            .iter()
            .filter(|(need, _)| need.level >= Level::Warning)
    };

    for (need, any_of) in needs.iter().filter(|(need, _)| need.level >= Level::Keep) {
        let is_alone =
            need.level > Level::Keep && declared.iter().filter(|it| it.meets(any_of)).count() == 1;
        let keeps_all = need.level == Level::Keep || is_no_choice(scan, need);
        for it in &mut declared {
            it.is_needed |=
                (is_alone && it.meets(any_of)) || (keeps_all && any_of.contains(&it.capability));
        }
    }
    let (mut findings, mut implied) = (Vec::<Finding>::new(), Vec::new());
    for (need, any_of) in asked() {
        if !declared.iter().any(|it| it.is_needed && it.meets(any_of)) {
            let is_listed = declared.iter().any(|it| any_of.contains(&it.capability));
            let wanted = |it: &&mut Declared| {
                if is_listed {
                    any_of.contains(&it.capability)
                } else {
                    it.meets(any_of)
                }
            };
            declared
                .iter_mut()
                .filter(wanted)
                .for_each(|it| it.is_needed = true);
        }
        match any_of
            .iter()
            .find(|wanted| declared.iter().any(|it| it.brings.contains(wanted)))
        {
            None => add_missing(scan, need, any_of, &mut findings),
            Some(&wanted)
                if declared.iter().all(|it| !any_of.contains(&it.capability))
                    && implied.iter().all(|(it, _)| !any_of.contains(it)) =>
            {
                implied.extend(need.first_row.map(|row| (wanted, row)));
            }
            Some(_) => {}
        }
    }

    for it in &declared {
        let mut finding = Finding::new(
            Subject::Capability(it.capability),
            Verdict::Needed,
            scan.capabilities.get(&it.capability.value()).copied(),
        );
        let own = needs
            .iter()
            .filter(|(_, any_of)| any_of.contains(&it.capability));
        let implier = declared
            .iter()
            .find(|other| other.is_needed && other.brings[1..].contains(&it.capability));
        if it.is_needed || implier.is_some() {
            let mut own = Vec::from_iter(own.filter(|(need, _)| need.level >= Level::Keep));
            // Where it is only one choice among others, that says little beside a use of its own.
            if own.iter().any(|(_, any_of)| any_of.len() == 1) {
                own.retain(|(_, any_of)| any_of[0] == it.capability);
            }
            own.sort_by_key(|(need, any_of)| {
                (
                    need.level == Level::Keep,
                    any_of.len() > 1,
                    need.rule.is_none(),
                    need.first_row,
                )
            });
            finding
                .uses
                .extend(own.iter().map(|(need, _)| need.describe()));
        } else if own.clone().any(|(need, _)| need.level == Level::Doubt)
            || !has_rules(it.capability)
        {
            finding.verdict = Verdict::NotTraced;
            finding.remark =
                "No use was found, but it may have uses that no rule here knows. Keep it."
                    .to_owned();
        } else if scan.is_understood() {
            finding.verdict = Verdict::Unused;
            finding.remark =
                "Nothing needs it, but the host must enable it for as long as it is declared."
                    .to_owned();
        } else {
            finding.verdict = Verdict::NotTraced;
            finding.remark =
                "No use was found, but parts of the module are damaged or unknown. Keep it."
                    .to_owned();
        }
        if let (true, Verdict::Needed) = (finding.uses.is_empty(), finding.verdict) {
            let through = asked().find_map(|(need, any_of)| {
                Some((
                    need,
                    any_of.iter().find(|wanted| it.brings.contains(wanted))?,
                ))
            });
            match (implier, through) {
                (Some(other), _) => {
                    finding.remark = format!("`{}` implies it.", other.capability.name())
                }
                (_, Some((need, wanted))) => {
                    finding.remark =
                        format!("Only `{}`, which it implies, is used.", wanted.name());
                    finding.uses.push(need.describe());
                }
                _ => {}
            }
        }
        findings.push(finding);
    }
    let unknown = rows
        .iter()
        .filter(|it| Kind::Capability.by_value(it.1).is_none());
    findings.extend(scan.unknown(
        "unknown capabilities",
        unknown.map(|&(row, value)| (row, value.to_string())),
    ));
    (findings, implied)
}

/// Whether a list of capabilities may mean "all of these", or which one counts depends on more.
fn is_no_choice(scan: &Scan<'_>, need: &Need) -> bool {
    let is_conjunction = |name: &str| {
        ["Motion", "Avc", "VALVE"]
            .iter()
            .any(|it| name.contains(it))
    };
    // Of a rule's alternatives, only a capability for storage is known to make the others needless.
    let is_for_storage = |it: &Entry| it.name().ends_with("BitAccess");
    need.rule
        .is_some_and(|rule| !rule.capabilities.iter().any(is_for_storage))
        || need.entry.is_some_and(|entry| {
            is_conjunction(entry.name())
                || (entry.kind() == Kind::BuiltIn && scan.stages.are_several())
        })
}

/// Whether all uses of a capability are known. A vendor's extension often gives one more than the
/// grammar lists, so only its being in the table of rules counts.
fn has_rules(capability: Entry) -> bool {
    RULES
        .values()
        .any(|rule| rule.capabilities.contains(&capability))
        || (!is_vendors(capability.name())
            && capability.enables().any(|it| it.kind() != Kind::Capability))
}

/// Whether a name ends in a tag other than Khronos's own.
pub(super) fn is_vendors(name: &str) -> bool {
    let tag = &name[name
        .trim_end_matches(|it: char| it.is_ascii_uppercase())
        .len()..];
    tag.len() > 1
        && !["KHR", "EXT", "RTE", "RTZ"]
            .iter()
            .any(|it| tag.ends_with(it))
}

fn add_missing(scan: &Scan<'_>, need: &Need, any_of: &[Entry], findings: &mut Vec<Finding>) {
    if let Some(finding) = findings
        .iter_mut()
        .find(|it| matches!(it.subject, Subject::Capability(it) if any_of.contains(&it)))
    {
        return finding.uses.push(need.describe());
    }
    let environment = if scan.is_kernel {
        Environment::OpenCl
    } else {
        Environment::Vulkan
    };
    let rank = |it: &&Entry| {
        (
            !environment.allows(**it),
            !it.extensions().iter().any(|name| scan.has_extension(name)),
            is_vendors(it.name()),
        )
    };
    let Some(&best) = any_of.iter().min_by_key(rank) else {
        return;
    };
    let mut finding = Finding::new(Subject::Capability(best), Verdict::Missing, None);
    let others = Vec::from_iter(
        any_of
            .iter()
            .filter(|&&it| it != best && environment.allows(it))
            .map(|it| it.name()),
    );
    if !others.is_empty() {
        finding.remark = format!("`{}` may do instead.", others.join("` or `"));
    }
    finding.uses.push(need.describe());
    findings.push(finding);
}

impl Scan<'_> {
    /// A finding for each row and name of something that the tables do not have.
    pub(super) fn unknown(
        &self,
        what: &str,
        mut all: impl Iterator<Item = (u32, String)>,
    ) -> Vec<Finding> {
        let finding = |(row, name)| {
            let mut finding = Finding::new(Subject::Unknown(name), Verdict::NotTraced, Some(row));
            finding.remark = "The tables do not have it.".to_owned();
            finding
        };
        let findings = all.by_ref().take(MAX_UNKNOWN).map(finding).collect();
        if let Some((row, _)) = all.next() {
            self.exceed_at(row, MAX_UNKNOWN, what);
        }
        findings
    }

    /// Whether every word has a known meaning. Otherwise nothing can be called unused.
    pub(super) fn is_understood(&self) -> bool {
        self.analysis.module.damage().is_none()
            && self.limit.get().is_none()
            && self
                .extensions
                .keys()
                .all(|name| spvlens_grammar::Extension::by_name(name).is_some())
    }
}
