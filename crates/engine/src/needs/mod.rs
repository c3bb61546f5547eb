//! What a module needs, as chains from its instructions to what the host enables.

mod digest;
mod project;

use spvlens_analysis::{Analysis, Finding, Use};
use spvlens_device::Demand;
use spvlens_module::Module;
use spvlens_protocol::inspect::Look;
use spvlens_protocol::needs::{Cause, Needed, Requirement, Site, Verdict};
use spvlens_protocol::{Token, record};

pub use self::digest::Devices;
use self::digest::Digest;
pub(crate) use self::digest::items_needing;
pub use self::project::{Project, ProjectFile};
use crate::inspect::rows::row;
use crate::inspect::source::origin;
use crate::inspect::speller::Speller;
use crate::limits::MAX_CAUSES;
use crate::reference::phrase::sentence;

/// What a file in any form needs, and what a [`Project`] keeps of it. If it holds no module, there
/// are only diagnostics. Those of the profiles are left out.
pub fn needs_of<'a>(
    file: impl Into<crate::Contents<'a>>,
    devices: &Devices,
) -> (Needed, ProjectFile) {
    let mut loaded = Module::load(file);
    let mut diagnostics = crate::inspect::diagnostics(&loaded);
    let analysis = loaded.module.take().map(Analysis::new);
    let kept = ProjectFile::of(analysis.as_ref(), diagnostics.clone());
    let mut needed = analysis
        .map(|it| needs(&it, devices, Look::default()))
        .unwrap_or_default();
    diagnostics.append(&mut needed.diagnostics);
    needed.diagnostics = diagnostics;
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
    let mut roots = Vec::from_iter(
        findings()
            .flat_map(|it| it.uses.iter().take(1))
            .filter_map(|it| it.rows.first().copied()),
    );
    roots.dedup();
    let mut writer = Writer {
        speller: Speller::new(analysis, look),
        users: analysis.users(&roots),
        roots,
        digest: &digest,
        api: &enable.api,
    };

    let mut profiles = Vec::from_iter(devices.profiles.iter().map(|profile| digest.fit(profile)));
    for lack in profiles.iter_mut().flat_map(|fit| &mut fit.lacking) {
        // A type has no source line, but its first user in a function may.
        let users = lack.row.map(|row| writer.users_of(row)).unwrap_or_default();
        lack.row = users
            .iter()
            .copied()
            .find(|&row| analysis.location(row as usize).is_some())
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
        diagnostics: digest::diagnostics(analysis),
        enable: enable.clone(),
    })
}

struct Writer<'a> {
    speller: Speller<'a>,
    /// The first row of each finding, and the rows that use each of those.
    roots: Vec<u32>,
    users: Vec<Vec<u32>>,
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
            .take(MAX_CAUSES)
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
        let users = why
            .rows
            .first()
            .filter(|_| with_users)
            .map(|&row| self.users_of(row))
            .unwrap_or_default();
        record!(Cause {
            reason: sentence(&why.reason),
            source: why.source.to_owned(),
            count: why.count,
            sites: why.rows.iter().filter_map(|&row| self.site(row)).collect(),
            users: users.into_iter().filter_map(|row| self.site(row)).collect(),
        })
    }

    fn users_of(&self, row: u32) -> Vec<u32> {
        self.roots
            .iter()
            .position(|&it| it == row)
            .map(|index| self.users[index].clone())
            .unwrap_or_default()
    }

    fn site(&mut self, index: u32) -> Option<Site> {
        Some(record!(Site {
            row: row(&mut self.speller, index as usize)?,
            source: origin(self.speller.analysis, index as usize)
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
