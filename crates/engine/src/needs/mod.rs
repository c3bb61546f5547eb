//! What a module needs, as chains from its instructions to what the host enables.

mod digest;
mod project;

use spvlens_analysis::{Analysis, Finding, Use, Users};
use spvlens_device::Demand;
use spvlens_protocol::inspect::Look;
use spvlens_protocol::needs::{Cause, Needed, Requirement, Site, Verdict};
use spvlens_protocol::{Diagnostic, Token, record};

pub use self::digest::Devices;
use self::digest::Digest;
pub(crate) use self::digest::items_needing;
pub use self::project::{Project, ProjectFile};
use crate::inspect::rows::row;
use crate::inspect::source::origin;
use crate::inspect::speller::Speller;
use crate::reference::phrase::sentence;

/// What a file in any form needs, and what a [`Project`] keeps of it. The diagnostics of the
/// profiles are left out.
pub fn needs_of<'a>(
    file: impl Into<spvlens_module::Contents<'a>>,
    devices: &Devices,
) -> (Needed, ProjectFile) {
    let mut loaded = spvlens_container::load(file);
    let mut diagnostics = crate::inspect::diagnostics(&loaded);
    let Some(analysis) = loaded.module.take().map(Analysis::new) else {
        return needs_of_unreadable(diagnostics, devices);
    };
    let kept = ProjectFile::of(Some(&analysis), diagnostics.clone());
    let mut needed = needs(&analysis, devices, Look::default());
    diagnostics.append(&mut needed.diagnostics);
    needed.diagnostics = diagnostics;
    (needed, kept)
}

/// The same for a file that holds no module or cannot be read, for these reasons.
pub fn needs_of_unreadable(
    diagnostics: Vec<Diagnostic>,
    devices: &Devices,
) -> (Needed, ProjectFile) {
    let kept = ProjectFile::of(None, diagnostics.clone());
    let needed = record!(Needed {
        profiles: devices.profiles.iter().map(|it| kept.fit(it)).collect(),
        cannot_tell: kept.cannot_tell().map(str::to_owned),
        diagnostics,
    });
    (needed, kept)
}

/// With no device in mind.
pub(crate) fn needs_alone(analysis: &Analysis) -> Needed {
    needs(analysis, &Devices::default(), Look::default())
}

pub(crate) fn needs(analysis: &Analysis, devices: &Devices, look: Look) -> Needed {
    let (trace, digest) = (analysis.trace(), Digest::of(analysis));
    let enable = digest.plan(devices.minor);
    let findings = || {
        trace
            .capabilities
            .iter()
            .chain(&trace.features)
            .chain(&trace.extensions)
    };
    let causes = findings().filter_map(|it| it.uses.first());
    let subjects = Vec::from_iter(causes.map(|it| &it.rows[..]));
    let mut writer = Writer {
        speller: Speller::new(analysis, look),
        users: analysis.users(&subjects),
        subjects,
        digest: &digest,
        api: &enable.api,
    };

    let mut profiles = Vec::from_iter(devices.profiles.iter().map(|profile| digest.fit(profile)));
    for lack in profiles.iter_mut().flat_map(|fit| &mut fit.lacking) {
        // A type has no source line, but its best user in a function may.
        let users = lack
            .row
            .and_then(|row| writer.users_of(|rows| rows.first() == Some(&row)));
        let mut users = users.map(Users::rows).unwrap_or_default().into_iter();
        lack.row = users
            .find(|&row| writer.source_row(row).is_some())
            .or(lack.row);
        lack.site = lack.row.and_then(|row| writer.site(row));
    }
    let mut list =
        |findings: &[Finding]| findings.iter().map(|it| writer.requirement(it)).collect();
    let (capabilities, extensions, features) = (
        list(&trace.capabilities),
        list(&trace.extensions),
        list(&trace.features),
    );
    record!(Needed {
        declared: digest::capabilities(analysis, |it| it != Verdict::Missing),
        missing: digest::capabilities(analysis, |it| it == Verdict::Missing),
        unused: digest::capabilities(analysis, |it| it == Verdict::Unused),
        capabilities,
        extensions,
        features,
        version: digest.version.to_string(),
        lowest_version: writer.requirement(&trace.version),
        profiles,
        cannot_tell: digest.cannot_tell.clone(),
        diagnostics: digest::diagnostics(analysis),
        enable: enable.clone(),
    })
}

struct Writer<'a> {
    speller: Speller<'a>,
    /// The rows of each finding's first cause, and what uses each list of those.
    subjects: Vec<&'a [u32]>,
    users: Vec<Users>,
    digest: &'a Digest,
    api: &'a str,
}

impl Writer<'_> {
    fn requirement(&mut self, finding: &Finding) -> Requirement {
        let name = digest::name(&finding.subject);
        // The digest's demands have been narrowed by use.
        let narrowed = self
            .digest
            .demands
            .iter()
            .map(|it| &it.0)
            .find(|it| it.subject() == name)
            .cloned();
        let ways = |demand: Demand| match self
            .api
            .strip_prefix("Vulkan 1.")
            .and_then(|minor| minor.parse().ok())
        {
            Some(minor) => demand.in_vulkan(minor),
            None => demand.in_opencl(self.api),
        };
        let host = match finding.subject {
            spvlens_analysis::Subject::Version(version) => {
                vec![first_api(version, self.digest.is_kernel)]
            }
            _ => narrowed.map(ways).unwrap_or_default(),
        };
        let causes = finding
            .uses
            .iter()
            .enumerate()
            .map(|(index, it)| self.cause(it, index == 0));
        record!(Requirement {
            term: digest::item(&finding.subject).map(|item| item.term()),
            verdict: finding.verdict,
            row: finding.row,
            remark: sentence(&finding.remark),
            causes: causes.collect(),
            host: host.iter().map(|line| host_line(line)).collect(),
            name,
        })
    }

    fn cause(&mut self, why: &Use, with_users: bool) -> Cause {
        let users = self.users_of(|rows| with_users && rows == why.rows);
        let users = users.cloned().unwrap_or_default();
        record!(Cause {
            reason: sentence(&why.reason),
            source: why.source.to_owned(),
            count: why.count,
            sites: why.rows.iter().filter_map(|&row| self.site(row)).collect(),
            users: users
                .rows()
                .into_iter()
                .filter_map(|row| self.site(row))
                .collect(),
            has_more_users: users.has_more,
        })
    }

    fn users_of(&self, is_subject: impl Fn(&[u32]) -> bool) -> Option<&Users> {
        self.users
            .get(self.subjects.iter().position(|rows| is_subject(rows))?)
    }

    /// The row whose source line stands for that of `row`, if it has one.
    fn source_row(&self, row: u32) -> Option<usize> {
        let (analysis, row) = (self.speller.analysis, row as usize);
        let mut rows = analysis.debug_declaration(row).into_iter().chain([row]);
        rows.find(|&row| analysis.location(row).is_some())
    }

    fn site(&mut self, index: u32) -> Option<Site> {
        Some(record!(Site {
            row: row(&mut self.speller, index as usize)?,
            source: self
                .source_row(index)
                .and_then(|row| origin(self.speller.analysis, row))
        }))
    }
}

/// Only what the Reference knows is a link.
pub(crate) fn host_line(line: &str) -> Vec<Token> {
    let mut tokens = sentence(line);
    for token in tokens
        .iter_mut()
        .filter(|it| it.text.starts_with("Vk") || it.text.starts_with("VK_"))
    {
        token.term = digest::host_term(&token.text);
    }
    tokens
}

/// The lowest version of the API that takes a version of SPIR-V.
fn first_api(version: spvlens_grammar::Version, is_kernel: bool) -> String {
    digest::plan(is_kernel, &[&Demand::of_version(version)], None).api
}
