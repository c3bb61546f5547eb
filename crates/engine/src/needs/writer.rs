//! Requirements, uses of limits and conditions as replies, each with its instructions.

use spvlens_device::{self as device, Demand, Demands, UsageRule, rule_url};
use spvlens_module::{Instruction, InstructionIndex};
use spvlens_needs::{self as core, Finding, Subject, Users};
use spvlens_protocol::needs::{Cause, Condition, HostNeeds, LimitUse, Requirement, Site, Verdict};

use super::{devices, host_line};
use crate::inspect::rows::row;
use crate::inspect::source::origin;
use crate::inspect::speller::Speller;
use crate::reference::phrase::sentence;

pub(super) struct Writer<'a> {
    speller: Speller<'a>,
    /// The sites of each requirement's first cause, and what uses each list of those.
    subjects: Vec<&'a [InstructionIndex]>,
    users: Vec<Users>,
    demands: &'a Demands,
    api: device::Api,
}

impl<'a> Writer<'a> {
    /// `requirements` are all that it will be asked to write.
    pub(super) fn new(
        speller: Speller<'a>,
        requirements: impl Iterator<Item = &'a core::Requirement>,
        demands: &'a Demands,
        api: device::Api,
    ) -> Self {
        let subjects =
            Vec::from_iter(requirements.filter_map(|it| Some(&it.causes.first()?.sites[..])));
        Self {
            users: core::users(speller.model, &subjects),
            speller,
            subjects,
            demands,
            api,
        }
    }

    pub(super) fn requirement(&mut self, requirement: &core::Requirement) -> Requirement {
        let subject = &requirement.subject;
        let name = devices::demand(subject).map_or_else(String::new, |it| it.subject().to_owned());
        let causes = requirement.causes.iter().enumerate();
        Requirement {
            term: devices::item(subject).map(|item| item.term()),
            verdict: match requirement.verdict {
                core::Verdict::Needed => Verdict::Needed,
                core::Verdict::Missing => Verdict::Missing,
                core::Verdict::Unused => Verdict::Unused,
                core::Verdict::NotTraced => Verdict::NotTraced,
            },
            row: requirement.declaration.map(|it| it.0),
            remark: sentence(&requirement.remark),
            causes: causes
                .map(|(index, it)| self.cause(it, index == 0))
                .collect(),
            host: self.host(subject, &name),
            name,
        }
    }

    pub(super) fn limit_use(&mut self, it: &device::Measure) -> LimitUse {
        LimitUse {
            guaranteed: devices::measure(it),
            structure: it.limit.structure().to_owned(),
            counts: it.limit.counts().to_owned(),
            source: it
                .limit
                .sources()
                .split(" VUID-")
                .next()
                .unwrap_or_default()
                .to_owned(),
            sites: it
                .sites
                .iter()
                .filter_map(|&it| self.site(InstructionIndex(it)))
                .collect(),
        }
    }

    pub(super) fn condition(&mut self, finding: &Finding) -> Condition {
        Condition {
            sites: finding
                .sites
                .iter()
                .filter_map(|&it| self.site(it))
                .collect(),
            ..condition(finding.rule)
        }
    }

    fn host(&self, subject: &Subject, name: &str) -> HostNeeds {
        let lines = if let Subject::Version(version) = *subject {
            let alone = Demands {
                is_kernel: self.demands.is_kernel,
                list: vec![(Demand::of_version(version), None)],
                ..Demands::default()
            };
            Some(vec![alone.plan(None).api.to_string()])
        } else {
            // The module's own demands have been narrowed by use.
            let own = self.demands.list.iter().find(|it| it.0.subject() == name);
            own.map_or(Some(Vec::new()), |it| it.0.alternatives(self.api))
        };
        match lines {
            Some(lines) => HostNeeds::AnyOf(lines.iter().map(|it| host_line(it)).collect()),
            None => HostNeeds::Nothing(devices::api(self.api)),
        }
    }

    fn cause(&mut self, cause: &core::Cause, with_users: bool) -> Cause {
        let users = self.users_of(|sites| with_users && sites == cause.sites);
        let mut sites =
            |all: &[InstructionIndex]| all.iter().filter_map(|&it| self.site(it)).collect();
        Cause {
            reason: sentence(&cause.reason),
            source: cause.source.to_owned(),
            count: cause.count,
            sites: sites(&cause.sites),
            users: sites(&users.indexes()),
            has_more_users: users.has_more,
        }
    }

    fn users_of(&self, is_subject: impl Fn(&[InstructionIndex]) -> bool) -> Users {
        let found = self.subjects.iter().position(|sites| is_subject(sites));
        found.map(|it| self.users[it].clone()).unwrap_or_default()
    }

    /// A type has no source line, so this gives its best user that has one, or else `index` itself.
    pub(super) fn with_source_line(&self, index: InstructionIndex) -> InstructionIndex {
        let users = self
            .users_of(|sites| sites.first() == Some(&index))
            .indexes();
        users
            .into_iter()
            .find(|&it| self.with_line(it).is_some())
            .unwrap_or(index)
    }

    /// The instruction whose source line stands for that of `index`, if it has one.
    fn with_line(&self, index: InstructionIndex) -> Option<Instruction<'a>> {
        let model = self.speller.model;
        let instruction = model.instruction(index)?;
        let mut candidates = model
            .debug_declaration(instruction)
            .into_iter()
            .chain([instruction]);
        candidates.find(|&it| model.location(it).is_some())
    }

    pub(super) fn site(&mut self, index: InstructionIndex) -> Option<Site> {
        Some(Site {
            row: row(&mut self.speller, index.into())?,
            source: self
                .with_line(index)
                .and_then(|it| origin(self.speller.model, it)),
        })
    }
}

/// It has no instructions.
pub(crate) fn condition(rule: UsageRule) -> Condition {
    let vuid = rule.vuid();
    Condition {
        text: rule.text().to_owned(),
        url: rule_url(&vuid),
        vuid,
        sites: Vec::new(),
    }
}
