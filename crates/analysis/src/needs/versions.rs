//! The extensions that a module needs, and the lowest version that its contents allow.

use spvlens_grammar::{Availability, Entry, Extension, Kind, Opcode, Prerequisite, Version};
use spvlens_module::Instruction;
use spvlens_protocol::needs::Verdict;

use super::rules::Level;
use super::scan::Scan;
use super::{Finding, Subject, Use};
use crate::name_of;

impl<'a> Scan<'a> {
    /// What a later version allows of an instruction that an earlier one already had.
    pub(super) fn versions(&mut self, instruction: Instruction<'a>) {
        let word = |index| instruction.word(index);
        match instruction.opcode() {
            Opcode::Extension => self.found(&format!("extension {}", instruction.string_at(1))),
            Opcode::Select => {
                let (result, condition) = (
                    self.definition(word(1)).map(Instruction::opcode),
                    self.type_of(word(3)).map(Instruction::opcode),
                );
                if condition == Some(Opcode::TypeBool)
                    && matches!(
                        result,
                        Some(
                            Opcode::TypeVector
                                | Opcode::TypeMatrix
                                | Opcode::TypeArray
                                | Opcode::TypeStruct
                        )
                    )
                {
                    self.found("select of composites");
                }
            }
            Opcode::CopyMemory | Opcode::CopyMemorySized => {
                let mut masks = 0;
                instruction.for_each_operand(|it| {
                    masks += usize::from(matches!(it.value, spvlens_module::Value::Mask(..)))
                });
                if masks > 1 {
                    self.found("two memory operands");
                }
            }
            Opcode::SpecConstantOp
                if word(3) == Some(Opcode::UConvert.0.into())
                    && !self.declares("Kernel")
                    && !self.has_extension("SPV_AMD_gpu_shader_int16") =>
            {
                self.found("specialized UConvert")
            }
            Opcode::Decorate if name_of(Kind::Decoration, word(2)) == "NonWritable" => {
                let variable = self
                    .definition(word(1))
                    .filter(|it| it.opcode() == Opcode::Variable);
                if matches!(
                    name_of(Kind::StorageClass, variable.and_then(|it| it.word(3))),
                    "Function" | "Private"
                ) {
                    self.found("read-only local");
                }
            }
            Opcode::GroupNonUniformBroadcast | Opcode::GroupNonUniformQuadBroadcast
                if !self.is_constant(word(5)) =>
            {
                self.found("dynamic broadcast")
            }
            _ => {}
        }
    }
}

/// Something that a version or an extension must provide.
struct Want {
    since: Option<Version>,
    providers: Vec<Extension>,
    why: Use,
}

/// The findings on extensions, the one on the version, and what that version no longer has.
pub(super) fn judge(scan: &Scan<'_>) -> (Vec<Finding>, Finding, Vec<Use>) {
    let mut rows = Vec::from_iter(scan.extensions.iter().map(|(name, &row)| (row, name)));
    rows.sort_unstable();
    let known = rows.iter().filter_map(|&(row, name)| {
        Some(Finding::new(
            Subject::Extension(Extension::by_name(name)?),
            Verdict::Needed,
            Some(row),
        ))
    });
    let (mut declared, mut missing) = (Vec::from_iter(known), Vec::<Finding>::new());
    let mut version = Finding::new(Subject::Version(Version::new(1, 0)), Verdict::Needed, None);
    let mut lowest = Version::new(1, 0);

    let mut wants = wants(scan);
    wants.sort_by_key(|want| want.providers.len());
    for mut want in wants {
        let provides = |it: &&mut Finding| matches!(it.subject, Subject::Extension(it) if want.providers.contains(&it));
        let mut providers = declared.iter_mut().filter(provides).peekable();
        if providers.peek().is_some() {
            providers.for_each(|it| it.uses.push(want.why.clone()));
            continue;
        }
        let is_core = want.since.is_some_and(|since| since <= scan.version());
        match (
            want.since,
            missing.iter_mut().find(provides),
            want.providers
                .iter()
                .min_by_key(|it| !matches!(it.vendor(), "KHR" | "EXT")),
        ) {
            (Some(since), _, provider)
                if is_core
                    || provider.is_none_or(|it| {
                        !matches!(it.vendor(), "KHR" | "EXT") && it.core_since().is_none()
                    }) =>
            {
                want.why.reason += &provider
                    .map(|it| format!(", unless `{}` is declared", it.name()))
                    .unwrap_or_default();
                if since > lowest {
                    (lowest, version.uses) = (since, Vec::new());
                }
                version.uses.extend((since == lowest).then_some(want.why));
            }
            (_, Some(finding), _) => finding.uses.push(want.why),
            (_, None, Some(&provider)) => {
                let mut finding =
                    Finding::new(Subject::Extension(provider), Verdict::Missing, None);
                finding.remark = want
                    .since
                    .map(|since| format!("SPIR-V {since} would do instead."))
                    .unwrap_or_default();
                finding.uses.push(want.why);
                missing.push(finding);
            }
            _ => {}
        }
    }
    version.subject = Subject::Version(lowest);
    version.verdict = if lowest > scan.version() {
        Verdict::Missing
    } else {
        Verdict::Needed
    };

    for finding in &mut declared {
        let Subject::Extension(extension) = finding.subject else {
            continue;
        };
        let core = extension
            .core_since()
            .filter(|&since| since <= scan.version() && extension.core_changes().is_none());
        // An extension with no capability, or a vendor's, may allow things that have no name.
        let is_traced = || {
            matches!(extension.vendor(), "KHR" | "EXT")
                && extension.adds().any(|it| it.kind() == Kind::Capability)
        };
        if !finding.uses.is_empty() {
            finding.remark = core
                .map(|since| {
                    format!("It is part of SPIR-V {since}, so this module could leave it out.")
                })
                .unwrap_or_default();
        } else if (core.is_some() || is_traced()) && scan.is_understood() {
            finding.verdict = Verdict::Unused;
            finding.remark =
                "Nothing needs it, but the host must allow it for as long as it is declared."
                    .to_owned();
        } else {
            finding.verdict = Verdict::NotTraced;
            finding.remark =
                "No use was found, but it may have uses that no rule here knows. Keep it."
                    .to_owned();
        }
    }
    let unknown = rows.iter().filter(|it| Extension::by_name(it.1).is_none());
    let unknown = scan.unknown(
        "unknown extensions",
        unknown.map(|&(row, name)| (row, name.clone())),
    );
    let is_removed = |entry: Entry| {
        entry
            .max_version()
            .is_some_and(|last| last < scan.version())
    };
    let removed = scan
        .needs
        .iter()
        .filter(|need| need.entry.is_some_and(is_removed))
        .map(|need| need.describe());
    (
        missing.into_iter().chain(declared).chain(unknown).collect(),
        version,
        removed.collect(),
    )
}

fn wants(scan: &Scan<'_>) -> Vec<Want> {
    let mut wants = Vec::new();
    for need in scan.needs.iter().filter(|need| need.level >= Level::Keep) {
        let mut why = need.describe();
        let Some(entry) = need.entry else {
            wants.extend(need.rule.and_then(|rule| rule.version).map(|since| Want {
                since: Some(since),
                providers: Vec::new(),
                why,
            }));
            continue;
        };
        let (mut since, mut providers) = (None, Vec::new());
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
            why.level = why.level.min(Level::Warning);
        }
        // That extension applies these instructions to vectors, which the grammar does not say.
        if matches!(
            entry.name(),
            "OpAtomicFAddEXT" | "OpAtomicFMinEXT" | "OpAtomicFMaxEXT"
        ) {
            providers.extend(
                Extension::by_name("SPV_NV_shader_atomic_fp16_vector")
                    .filter(|it| scan.has_extension(it.name())),
            );
        }
        // What SPIR-V 1.0 has may list an extension too, which then has a use.
        if since.is_none() && providers.is_empty() {
            providers = entry.providers();
            providers.retain(|it| scan.has_extension(it.name()));
        }
        wants.extend((since.is_some() || !providers.is_empty()).then_some(Want {
            since,
            providers,
            why,
        }));
    }
    let imports = scan
        .analysis
        .preamble()
        .filter(|(_, it)| it.opcode() == Opcode::ExtInstImport);
    let mut imported = Vec::new();
    for (row, import) in imports {
        let name = import.string_at(2).to_string();
        let non_semantic = || {
            Extension::by_name("SPV_KHR_non_semantic_info")
                .filter(|_| name.starts_with("NonSemantic."))
        };
        if let Some(extension) = non_semantic()
            .or_else(|| Kind::extended_set(&name)?.extension())
            .filter(|it| !imported.contains(it))
        {
            imported.push(extension);
            let level = if non_semantic().is_some() {
                Level::Error
            } else {
                Level::Warning
            };
            let why = Use {
                reason: "imports a set that it provides".to_owned(),
                source: extension.name(),
                count: 1,
                first_row: Some(row as u32),
                rank: None,
                rows: vec![row as u32],
                level,
            };
            wants.push(Want {
                since: extension.core_since(),
                providers: vec![extension],
                why,
            });
        }
    }
    wants
}
