//! The extensions that a module needs, and the lowest version that its contents allow.

use spvlens_grammar::{Availability, Extension, Kind, Opcode, Prerequisite, Version};

use crate::capabilities::UNKNOWN_USES;
use crate::rules::Level;
use crate::scan::{Scan, in_order};
use crate::usage::Usage;
use crate::{Cause, Requirement, Subject, Verdict};

/// Something that a version, or any one of some extensions, must provide.
struct Dependency {
    since: Option<Version>,
    providers: Vec<Extension>,
    cause: Cause,
}

/// The requirements of extensions, and that of the version.
pub(crate) fn judge(scan: &Scan<'_>) -> (Vec<Requirement>, Requirement) {
    let names = in_order(&scan.declared.extensions);
    let mut declared = Vec::from_iter(names.iter().filter_map(|&(index, name)| {
        let subject = Subject::Extension(Extension::by_name(name)?);
        Some(Requirement::new(subject, Verdict::Needed, Some(index)))
    }));
    let (mut all, mut lowest, mut causes) =
        (Vec::<Requirement>::new(), Version::new(1, 0), Vec::new());

    let asked = scan.usages.iter().filter(|it| it.level >= Level::Justifies);
    let mut dependencies = Vec::from_iter(asked.filter_map(|it| of_usage(scan, it)));
    dependencies.extend(of_imports(scan));
    dependencies.sort_by_key(|it| it.providers.len());
    for Dependency {
        since,
        providers,
        mut cause,
    } in dependencies
    {
        let provides = |it: &&mut Requirement| matches!(it.subject, Subject::Extension(it) if providers.contains(&it));
        let mut present = declared.iter_mut().filter(provides).peekable();
        if present.peek().is_some() {
            present.for_each(|it| it.causes.push(cause.clone()));
            continue;
        }
        let provider = providers
            .iter()
            .copied()
            .min_by_key(|&it| !is_multivendor(it));
        // A higher version is a better fix than one vendor's extension.
        let is_portable =
            provider.is_some_and(|it| is_multivendor(it) || it.core_since().is_some());
        if let Some(since) = since.filter(|&it| it <= scan.version() || !is_portable) {
            cause
                .reason
                .extend(provider.map(|it| format!(", unless `{}` is declared", it.name())));
            if since > lowest {
                (lowest, causes) = (since, Vec::new());
            }
            causes.extend((since == lowest).then_some(cause));
        } else if let Some(missing) = all.iter_mut().find(provides) {
            missing.causes.push(cause);
        } else if let Some(provider) = provider {
            let mut missing =
                Requirement::caused(Subject::Extension(provider), Verdict::Missing, cause);
            missing
                .remark
                .extend(since.map(|it| format!("SPIR-V {it} would also work.")));
            all.push(missing);
        }
    }

    declared.iter_mut().for_each(|it| judge_declared(scan, it));
    all.append(&mut declared);
    let unknown = names.iter().filter(|it| Extension::by_name(it.1).is_none());
    let mut unknown = unknown.map(|it| (it.0, it.1.to_owned()));
    all.extend(Requirement::unknown(
        scan,
        "unknown extensions",
        &mut unknown,
    ));
    let verdict = if lowest > scan.version() {
        Verdict::Missing
    } else {
        Verdict::Needed
    };
    (
        all,
        Requirement {
            causes,
            ..Requirement::new(Subject::Version(lowest), verdict, None)
        },
    )
}

fn judge_declared(scan: &Scan<'_>, declared: &mut Requirement) {
    let Subject::Extension(extension) = declared.subject else {
        return;
    };
    let core = extension
        .core_since()
        .filter(|&since| since <= scan.version() && extension.core_changes().is_none());
    // An extension with no capability, or a vendor's, may allow things that have no name.
    let are_all_uses_known =
        || is_multivendor(extension) && extension.adds().any(|it| it.kind() == Kind::Capability);
    if !declared.causes.is_empty() {
        declared.remark.extend(
            core.map(|it| format!("It is part of SPIR-V {it}, so this module could leave it out.")),
        );
    } else if (core.is_some() || are_all_uses_known()) && scan.is_understood() {
        declared.verdict = Verdict::Unused;
        declared.remark +=
            "Nothing needs it, but the host must allow it for as long as it is declared.";
    } else {
        declared.verdict = Verdict::NotTraced;
        declared.remark += UNKNOWN_USES;
    }
}

fn is_multivendor(extension: Extension) -> bool {
    matches!(extension.vendor(), "KHR" | "EXT")
}

fn of_usage(scan: &Scan<'_>, usage: &Usage) -> Option<Dependency> {
    let (mut since, mut providers) = (usage.row().and_then(|it| it.version), Vec::new());
    let mut level = usage.level;
    if let Some(entry) = usage.entry() {
        for prerequisite in entry.prerequisites() {
            match prerequisite {
                Prerequisite::Version(version) => since = Some(version),
                Prerequisite::Extension(extension) => providers.push(extension),
            }
        }
        // Where the grammar itself names neither, spirv-val does not ask.
        if entry.extensions().is_empty()
            && !matches!(entry.availability(), Availability::Core { .. })
        {
            level = level.min(Level::Warning);
        }
        // Nor does it for an instruction that needs a capability, but for this one, which any shader may have.
        if Opcode::of(entry).is_some_and(|it| it != Opcode::TerminateInvocation)
            && !entry.capabilities().is_empty()
        {
            level = level.min(Level::Warning);
        }
        // These extensions apply the float atomics to vectors and to halves, which the grammar does not say.
        let others: &[_] = match Opcode::of(entry) {
            Some(Opcode::AtomicFAddEXT) => &[
                Extension::SPV_NV_shader_atomic_fp16_vector,
                Extension::SPV_EXT_shader_atomic_float16_add,
            ],
            Some(Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT) => {
                &[Extension::SPV_NV_shader_atomic_fp16_vector]
            }
            _ => &[],
        };
        providers.extend(others.iter().filter(|&&it| scan.declared.has_extension(it)));
        // What SPIR-V 1.0 has may list an extension too, which then has a use.
        if since.is_none() && providers.is_empty() {
            providers = entry.providers();
            providers.retain(|&it| scan.declared.has_extension(it));
        }
    }
    (since.is_some() || !providers.is_empty()).then(|| Dependency {
        since,
        providers,
        cause: Cause {
            level,
            ..usage.cause()
        },
    })
}

fn of_imports(scan: &Scan<'_>) -> Vec<Dependency> {
    let mut all = Vec::<Dependency>::new();
    for &(index, name) in &scan.imports {
        // The prefix is what counts, also for a set that the tables do not have.
        let (extension, level) = match name.starts_with("NonSemantic.") {
            true => (Some(Extension::SPV_KHR_non_semantic_info), Level::Error),
            false => (
                Kind::extended_set(name).and_then(Kind::extension),
                Level::Warning,
            ),
        };
        if let Some(extension) = extension.filter(|&new| all.iter().all(|it| it.providers != [new]))
        {
            let cause = Cause {
                reason: "imports an instruction set that this extension provides".to_owned(),
                source: extension.name(),
                count: 1,
                sites: vec![index],
                first: index,
                rank: None,
                level,
            };
            all.push(Dependency {
                since: extension.core_since(),
                providers: vec![extension],
                cause,
            });
        }
    }
    all
}
