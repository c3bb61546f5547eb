//! Reads a text once for each way to compile it that brings other qualifiers, and gathers the results.
//!
//! The first build of each pass has the stage and the defines that were given. For a branch that it
//! skips there is another, with just the macros that turn that branch on. So two branches that
//! exclude each other never meet, and each finding is one that a real compilation has. Only when
//! there are too many for that are several turned on together.

mod queue;
mod statements;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use spvlens_diagnostic::{Diagnostic, Location, Severity, Span};
use spvlens_glsl::{Assumptions, Branches, Build, Inclusion, Preprocessed, Reachability};

use self::queue::{Job, Queue};
use self::statements::{Listed, Statements};
use crate::limits::MAX_WORK_BYTES;
use crate::passes;
use crate::places::Position;
use crate::report::Report;
use crate::{
    Keyword, Need, Options, Origin, Qualifier, TypeName, check, language, parse, resolve, spelling,
};

/// The faults of the preprocessor that count in a build with assumed macros. The others may only mean
/// that a real build defines more, or something else.
const OF_ANY_BUILD: &str = "macro-limit include-limit include-not-read bad-macro-call bad-paste";

/// The findings that depend on what else a build has. They do not count in one that reaches `#error`.
const OF_WHOLE_BUILD: &str = "extension-not-enabled missing-capability missing-extension \
missing-mode redeclared undeclared repeated-mode repeated-decoration";

/// Those that two branches may bring on each other. They do not count in a combined build.
const OF_CLASHES: &str = "redeclared repeated-mode repeated-decoration repeated-key";

/// What all builds found. Its spans may lie in included files.
#[derive(Default)]
pub(crate) struct AllBuilds {
    pub(crate) listed: Listed,
    pub(crate) needs: Vec<Need>,
    pub(crate) inclusions: Vec<Inclusion>,
    pub(crate) missing_includes: Vec<String>,
    pub(crate) report: Report,
}

pub(crate) fn read(source: &str, options: &Options) -> AllBuilds {
    let mut reader = Reader {
        source,
        options,
        queue: Queue {
            jobs: passes::units(source).into_iter().map(Job::first).collect(),
            ..Queue::default()
        },
        first_combined: None,
        last_offset: source.len(),
        seen: Seen::default(),
        unsolved: BTreeMap::new(),
        statements: Statements::default(),
        has_version: false,
        has_keyword: false,
        inline_spirv: None,
        foreign_syntax: None,
        all_builds: AllBuilds::default(),
    };
    while let Some((job, parts)) = reader.queue.next() {
        reader.run(&job, parts);
    }
    reader.finish()
}

/// What earlier builds have given, so that a later one adds only what is new.
#[derive(Default)]
struct Seen {
    /// The start of each build's pass, and the hash of its assumptions.
    builds: BTreeSet<(usize, u64)>,
    /// The branches that some build takes, or is meant to.
    branches: BTreeSet<Position>,
    /// Each branch that was turned on again for the sake of a later one, with that one.
    retried: BTreeSet<(Position, Position)>,
    /// Where each qualifier stands.
    qualifiers: BTreeSet<Position>,
    /// Where each statement stands, and the hash of what it says.
    statements: BTreeSet<(Position, u64)>,
    diagnostics: BTreeSet<(Position, String)>,
    needs: BTreeMap<(Option<u32>, String), Vec<Discriminant<Origin>>>,
}

struct Reader<'a> {
    source: &'a str,
    options: &'a Options,
    queue: Queue,
    /// The cause of the first build that stands for several.
    first_combined: Option<Span>,
    last_offset: usize,
    seen: Seen,
    /// The branches with a qualifier for which no build was found, though there may be one.
    unsolved: BTreeMap<Position, Span>,
    statements: Statements,
    has_version: bool,
    /// Whether the active text of some build has one of the keywords.
    has_keyword: bool,
    /// The error for a first build that has the inline SPIR-V of another language.
    inline_spirv: Option<Diagnostic>,
    /// The error for one that only looks like another language.
    foreign_syntax: Option<Diagnostic>,
    all_builds: AllBuilds,
}

impl Reader<'_> {
    fn position(&self, span: Span) -> Position {
        Position::of(span, &self.all_builds.inclusions)
    }

    /// Reads one build, which may be combined from `parts`.
    fn run(&mut self, job: &Job, parts: Vec<Job>) {
        let environment = &self.options.environment;
        let build = Build {
            part: job.unit.span,
            stage: environment.stage.or(job.unit.stage),
            assumptions: job.assumptions.clone(),
            last_offset: self.last_offset,
            is_keyword: spelling::resembles_keyword,
        };
        let (mut text, branches) = spvlens_glsl::preprocess_build(self.source, environment, &build);
        if text.diagnostics.iter().any(|it| it.code == "too-long") {
            self.queue.jobs.clear();
        }
        if let Some(last) = text.inclusions.last() {
            self.last_offset = last.start + environment.includes[last.file].text.len();
        }
        self.queue.work += branches.work;
        self.has_version |= text.version.is_some();
        self.has_keyword |= (text.tokens.iter()).any(|it| Keyword::from_name(&it.text).is_some());
        self.all_builds.inclusions.append(&mut text.inclusions);
        let missing = text.missing_includes.iter().chain(&text.skipped_includes);
        self.all_builds.missing_includes.extend(missing.cloned());
        self.plan(job, parts, &branches);

        let is_first = job.assumptions.is_empty();
        if let Some(error) = language::by_inline_spirv(&text.tokens) {
            self.inline_spirv = self.inline_spirv.take().or(is_first.then_some(error));
            return;
        }
        let (mut qualifiers, needs, report) = self.check(&mut text, &build, job.is_combined);
        if is_first && qualifiers.is_empty() && !self.has_version && self.foreign_syntax.is_none() {
            self.foreign_syntax =
                language::by_syntax(&text.tokens, self.options.file_name.as_deref());
        }
        drop(text);
        self.add_diagnostics(job, &branches, report, &qualifiers);
        self.add_needs(job, &branches, needs, &qualifiers);
        self.add_statements(job, &branches, &mut qualifiers);
    }

    /// Adds a job for each branch that this build skips and no other takes.
    fn plan(&mut self, job: &Job, parts: Vec<Job>, branches: &Branches) {
        let taken = BTreeSet::from_iter(branches.taken.iter().map(|&it| self.position(it)));
        for mut part in parts {
            self.first_combined.get_or_insert(part.cause);
            if !taken.contains(&self.position(part.cause)) {
                part.must_be_alone = true;
                self.queue.jobs.push_back(part);
            }
        }
        self.seen.branches.extend(taken);
        // By the names in their conditions, the branches with a qualifier that no define turns on here.
        // An earlier branch may define one of those names, and so is worth taking from this build too.
        let mut blocked: BTreeMap<&str, Vec<Position>> = BTreeMap::new();
        let mut jobs = Vec::new();
        for branch in branches.skipped.iter().rev() {
            let position = self.position(branch.directive);
            let helped = branch
                .defines
                .iter()
                .filter_map(|name| blocked.get(&**name));
            let mut is_retried = false;
            for &other in helped.flatten() {
                if self.queue.is_exhausted() {
                    break;
                }
                is_retried |= self.seen.retried.insert((position, other));
                self.queue.work += size_of::<(Position, Position)>();
            }
            if self.seen.branches.contains(&position) && !is_retried {
                continue;
            }
            let (reachability, work) = match self.queue.is_exhausted() {
                true => (Reachability::Unknown, 0),
                false => branches.reach(branch, &job.assumptions),
            };
            self.queue.work += work;
            let next = |assumptions| Job {
                unit: job.unit,
                assumptions,
                cause: branch.directive,
                work: branches.work,
                is_combined: job.is_combined,
                must_be_alone: false,
            };
            match reachability {
                Reachability::With(assumptions) => {
                    self.seen.branches.insert(position);
                    let key = (job.unit.span.start, hash(&assumptions));
                    if !assumptions.is_empty() && self.seen.builds.insert(key) {
                        jobs.push((next(assumptions), branch.has_keyword));
                    }
                }
                // It is never run, and only tells what is left.
                Reachability::Unknown if self.queue.is_exhausted() => {
                    jobs.push((next(Assumptions::default()), branch.has_keyword));
                }
                _ if !branch.has_keyword => {}
                Reachability::Unknown => _ = self.unsolved.insert(position, branch.directive),
                Reachability::Never => {
                    for name in branches.names(branch) {
                        blocked.entry(name).or_default().push(position);
                    }
                }
            }
        }
        for (job, has_keyword) in jobs.into_iter().rev() {
            match has_keyword {
                true => self.queue.jobs.push_back(job),
                false => self.queue.later_jobs.push_back(job),
            }
        }
    }

    /// Parses and checks the text of one build.
    fn check(
        &self,
        text: &mut Preprocessed<'_>,
        build: &Build,
        is_combined: bool,
    ) -> (Vec<Qualifier>, Vec<Need>, Report) {
        let (is_first, mut report) = (build.assumptions.is_empty(), Report::default());
        let is_among = |codes: &str, it: &Diagnostic| codes.split(' ').any(|code| code == it.code);
        let is_refused = (text.diagnostics.iter()).any(|it| it.code == "error-directive");
        for diagnostic in text.diagnostics.drain(..) {
            if is_first || is_among(OF_ANY_BUILD, &diagnostic) {
                report.push(diagnostic);
            }
        }
        let may_lack_macros = !is_first || !text.missing_includes.is_empty();
        spelling::correct(&mut text.tokens, may_lack_macros, &mut report);
        let mut qualifiers = parse::qualifiers(self.source, text, &build.assumptions, &mut report);
        qualifiers.iter_mut().for_each(resolve::resolve);
        let adds_nothing = |name: &str| {
            name == parse::EXTENSION || name.ends_with("_directive") || name.ends_with("_include")
        };
        let context = check::Context {
            source: self.source,
            tokens: &text.tokens,
            stage: build.stage.or(build.assumptions.stage()),
            target: self.options.target.unwrap_or(spvlens_grammar::VERSION),
            is_plain_glsl: text.version.is_some()
                && text.missing_includes.is_empty()
                && !text.has_pragmas
                && text.extensions.iter().all(|it| adds_nothing(&it.name)),
        };
        check::check(&mut qualifiers, &context, &mut report);
        let needs = check::needs(&qualifiers, &context);
        report.retain(|diagnostic| {
            // A real build may well define the macro that guards the `#extension` too.
            if !is_first
                && diagnostic.code == "extension-not-enabled"
                && self.source.contains(parse::EXTENSION)
            {
                (diagnostic.severity, diagnostic.fix) = (Severity::Warning, None);
            }
            let is_doubtful = (is_refused && is_among(OF_WHOLE_BUILD, diagnostic))
                || (is_combined && is_among(OF_CLASHES, diagnostic));
            is_first || !is_doubtful
        });
        (qualifiers, needs, report)
    }

    /// Whether an earlier build has read this qualifier, and this one only lacks a macro for it.
    fn is_unreadable_repeat(&self, qualifier: &Qualifier) -> bool {
        let position = self.position(qualifier.span);
        qualifier.has_foreign_name
            && !qualifier.is_well_formed
            && self.seen.qualifiers.contains(&position)
    }

    fn add_diagnostics(
        &mut self,
        job: &Job,
        branches: &Branches,
        mut report: Report,
        qualifiers: &[Qualifier],
    ) {
        let worse = qualifiers.iter().filter(|it| self.is_unreadable_repeat(it));
        let worse = Vec::from_iter(worse.map(|it| it.span.range()));
        report.retain(|diagnostic| {
            let Location::Text(span) = diagnostic.location else {
                return true;
            };
            let key = (self.position(span), diagnostic.message.clone());
            let is_new = self.seen.diagnostics.insert(key);
            let Some(condition) = job.condition(branches, span) else {
                return true;
            };
            (diagnostic.message).insert_str(0, &format!("if `{condition}`: "));
            is_new && !worse.iter().any(|range| range.contains(&span.start))
        });
        self.all_builds.report.append(report);
    }

    fn add_needs(
        &mut self,
        job: &Job,
        branches: &Branches,
        needs: Vec<Need>,
        qualifiers: &[Qualifier],
    ) {
        // A pass or a branch without qualifiers is not worth the capability of its stage.
        if qualifiers.is_empty() && (job.unit.pass.is_some() || !job.assumptions.is_empty()) {
            return;
        }
        for mut need in needs {
            let key = (job.unit.pass, need.requirement.name().to_owned());
            let (origins, origin) = (
                self.seen.needs.entry(key).or_default(),
                discriminant(&need.origin),
            );
            if origins.contains(&origin) {
                continue;
            }
            origins.push(origin);
            let place = match need.origin {
                Origin::Declared(span) | Origin::Missing(span) => span,
                Origin::Stage => job.cause,
            };
            (need.pass, need.condition) = (job.unit.pass, job.condition(branches, place));
            self.all_builds.needs.push(need);
        }
    }

    fn add_statements(&mut self, job: &Job, branches: &Branches, qualifiers: &mut [Qualifier]) {
        let (mut first, mut added) = (0, Vec::new());
        for statement in qualifiers.chunk_by_mut(|a, b| a.statement == b.statement) {
            let position = self.position(statement[0].span);
            let is_old = (self.seen.statements).contains(&(position, content(statement)))
                || statement.iter().any(|it| self.is_unreadable_repeat(it));
            first += statement.len();
            if !is_old {
                added.push((
                    position.in_source as usize,
                    first - statement.len(),
                    statement,
                ));
            }
        }
        // Only a later build asks what this one has read.
        if !self.queue.jobs.is_empty() || !self.queue.later_jobs.is_empty() {
            for (_, _, statement) in &added {
                let position = |it: &Qualifier| Position::of(it.span, &self.all_builds.inclusions);
                self.seen.qualifiers.extend(statement.iter().map(position));
                (self.seen.statements).insert((position(&statement[0]), content(statement)));
            }
        }
        (self.statements).add(added, job.unit.pass, |span| job.condition(branches, span));
    }

    fn finish(mut self) -> AllBuilds {
        let mut all_builds = std::mem::take(&mut self.all_builds);
        all_builds.listed = std::mem::take(&mut self.statements).finish();
        let is_empty = all_builds.listed.qualifiers.is_empty();
        let foreign_syntax = self
            .foreign_syntax
            .take()
            .filter(|_| is_empty && !self.has_version);
        if let Some(mut finding) = self.inline_spirv.take().or(foreign_syntax) {
            if is_empty {
                (all_builds.report, all_builds.needs) = Default::default();
            } else {
                finding.severity = Severity::Warning;
                (finding.message).insert_str(0, "without further defines, ");
            }
            all_builds.report.push(finding);
        }
        self.report_unread(&mut all_builds.report);
        if is_empty && !all_builds.report.has_errors() {
            (all_builds.report).push(language::nothing_read(
                self.source,
                self.has_version,
                self.has_keyword,
            ));
        }
        all_builds
    }

    fn report_unread(&self, report: &mut Report) {
        for (position, &span) in &self.unsolved {
            if !self.seen.branches.contains(position) {
                let message = "the qualifiers in this branch are not checked, because no defines were found that enable it; set those defines to check it";
                report.push(Diagnostic::warning("branch-not-read", message, span));
            }
        }
        if let Some(span) = self.first_combined {
            let message = "there are too many branches to check one by one, so several were enabled together; a missing capability or extension goes unreported if another of those branches declares it";
            report.push_always(Diagnostic::note("branches-combined", message, span));
        }
        let (severity, job) = match (self.queue.jobs.front(), self.queue.later_jobs.front()) {
            (Some(job), _) => (Severity::Error, job),
            (_, Some(job)) => (Severity::Warning, job),
            _ => return,
        };
        let message = format!(
            "this and other branches or passes are not checked: reading the text once for each takes more than {} MiB in all; give the stage and the defines of one build, or split the file",
            MAX_WORK_BYTES >> 20
        );
        report.push_always(Diagnostic::new(severity, "build-limit", message, job.cause));
    }
}

/// A hash of all that a statement's qualifiers say, to tell whether another build has the same.
fn content(statement: &[Qualifier]) -> u64 {
    let mut words: Vec<&str> = Vec::new();
    for qualifier in statement {
        words.push(qualifier.keyword.name());
        words.extend(qualifier.subject.as_deref());
        let numbers = qualifier.capabilities.iter().chain(&qualifier.number);
        let texts = qualifier.extensions.iter().chain(qualifier.set.as_deref());
        let written = (numbers.map(|it| &it.written))
            .chain(texts.map(|it| &it.written))
            .chain(qualifier.operands.given.iter().map(|it| &it.written));
        words.extend(written.map(|it| it.text.as_str()));
        if let Some(TypeName::Glsl(name)) = &qualifier.ty {
            words.push(name);
        }
    }
    hash(&words)
}

/// There may be tens of thousands of statements and builds, so only this much of each is kept.
fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
