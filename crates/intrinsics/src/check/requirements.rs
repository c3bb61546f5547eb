//! Capabilities, extensions and versions that are needed and not there. glslang gathers those of
//! all qualifiers into one set for the module, so any qualifier may declare what another needs.

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Severity, Span};
use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{
    Availability, Entry, Environment, Extension, Kind, Opcode, Prerequisite, Version,
};

use spvlens_glsl::Token;

use crate::model::Anchor;
use crate::report::{Report, list};
use crate::requirement::{Available, Need, Origin, Requirement, preferred};
use crate::usage::is_non_semantic;
use crate::{Keyword, Number, Qualifier, Site, Stage, Text};

/// Every shader has the first, and glslang adds the others for the instructions that need them.
const AUTOMATIC: [Capability; 4] = [
    Capability::Shader,
    Capability::DerivativeControl,
    Capability::InterpolationFunction,
    Capability::ImageQuery,
];

/// The capabilities that came with an extension or with subgroups, and that glslang may still emit
/// for GLSL 4.60 with no `#extension`.
const OF_PLAIN_GLSL: [Capability; 5] = [
    Capability::DrawParameters,
    Capability::SubgroupVoteKHR,
    Capability::AtomicStorageOps,
    Capability::ShaderViewportIndexLayerEXT,
    Capability::VulkanMemoryModel,
];

/// Enumerants from here on are handed out to extensions.
const FIRST_EXTENSION_VALUE: u32 = 4096;

pub(crate) struct Context<'a> {
    pub(crate) source: &'a str,
    pub(crate) tokens: &'a [Token<'a>],
    pub(crate) stage: Option<Stage>,
    pub(crate) target: Version,
    /// Whether all of the shader is seen, and it has no other `#extension` and no `#pragma`.
    pub(crate) is_plain_glsl: bool,
}

pub(super) fn check(qualifiers: &[Qualifier], context: &Context<'_>, report: &mut Report) {
    let checker = Checker {
        context,
        available: available(qualifiers, context),
    };
    // After a syntax error, what the qualifier meant to declare is not known.
    for qualifier in qualifiers
        .iter()
        .filter(|it| it.is_well_formed && !it.is_doubtful)
    {
        let is_emitted = match qualifier.keyword {
            Keyword::Instruction => !qualifier.calls.is_empty() && qualifier.is_surely_reached,
            _ => qualifier.site == Site::Global && qualifier.keyword != Keyword::Type,
        };
        let declared = qualifier.capabilities.iter().filter_map(Number::located);
        let own = qualifier
            .uses()
            .map(|it| (it, is_emitted))
            .filter(|_| !qualifier.is_dropped);
        let passed = qualifier
            .calls
            .iter()
            .flat_map(|call| Vec::from_iter(qualifier.operands_of(call).uses()));
        let carrier = qualifier
            .keyword
            .carrier(qualifier.member.is_some())
            .map(|it| ((it, qualifier.keyword_written.span), false));
        let mut said = BTreeSet::new();
        for ((entry, span), is_emitted) in own
            .chain(declared.map(|it| (it, true)))
            .chain(passed.map(|it| (it, false)))
        {
            if let Some(finding) = checker
                .entry(qualifier, entry, span, is_emitted)
                .filter(|it| said.insert(it.message.clone()))
            {
                report.push(finding);
            }
        }
        let last = carrier
            .filter(|_| said.is_empty())
            .and_then(|((entry, span), _)| checker.entry(qualifier, entry, span, is_emitted));
        last.into_iter()
            .chain(checker.set(qualifier))
            .chain(checker.implication(qualifier, is_emitted))
            .chain(
                qualifier
                    .extensions
                    .iter()
                    .filter_map(|it| checker.extension(it, is_emitted)),
            )
            .for_each(|finding| report.push(finding));
    }
}

/// The capabilities and extensions of the module as far as its stage and its qualifiers give them,
/// then those that it lacks.
pub(crate) fn needs(qualifiers: &[Qualifier], context: &Context<'_>) -> Vec<Need> {
    let (mut needs, mut seen) = (Vec::new(), BTreeSet::new());
    let mut add = |requirement: Requirement, origin| {
        if seen.insert(requirement.name().to_owned()) {
            needs.push(Need {
                properties: properties(&requirement, qualifiers),
                requirement,
                origin,
                pass: None,
                condition: None,
            });
        }
    };
    if let Some(capability) = context.stage.and_then(stage_capability) {
        add(Requirement::Capability(capability), Origin::Stage);
        capability
            .extensions()
            .iter()
            .for_each(|name| add(Requirement::Extension(name.to_string()), Origin::Stage));
    }
    for qualifier in qualifiers {
        for (entry, span) in qualifier.capabilities.iter().filter_map(Number::located) {
            add(Requirement::Capability(entry), Origin::Declared(span));
        }
        for text in &qualifier.extensions {
            add(
                Requirement::Extension(text.value.clone()),
                Origin::Declared(text.written.span),
            );
        }
    }
    let mut available = available(qualifiers, context);
    for qualifier in qualifiers
        .iter()
        .filter(|it| it.is_well_formed && !it.is_doubtful && !it.is_dropped)
    {
        let declared = qualifier.capabilities.iter().filter_map(Number::located);
        for (entry, span) in qualifier.uses().chain(declared) {
            available
                .complete(entry)
                .into_iter()
                .for_each(|lacking| add(lacking, Origin::Missing(span)));
        }
        if let Some((implication, span)) = qualifier.implication()
            && let Some(capability) = available.lacks_capability(implication)
        {
            add(Requirement::Capability(capability), Origin::Missing(span));
        }
    }
    needs
}

/// What the modes that `requirement` enables ask of a device.
fn properties(requirement: &Requirement, qualifiers: &[Qualifier]) -> Vec<&'static str> {
    let Requirement::Capability(capability) = *requirement else {
        return Vec::new();
    };
    let is_enabled = |it: Entry| it.listed_capabilities().any(|it| it == capability);
    let modes = qualifiers
        .iter()
        .filter(|it| it.keyword.is_mode() && !it.is_dropped && it.entry().is_some_and(is_enabled));
    modes
        .filter_map(|it| it.implication()?.0.property)
        .collect()
}

/// Where the stage is unknown, what any stage brings counts.
fn available(qualifiers: &[Qualifier], context: &Context<'_>) -> Available {
    let mut available = Available::new(context.target);
    let stages = Stage::all().filter(|&other| context.stage.is_none_or(|stage| stage == other));
    let automatic = AUTOMATIC.into_iter().filter_map(Capability::entry);
    // glslang also knows this one instruction, and declares its capability and its extension.
    let partition = qualifiers
        .iter()
        .filter_map(Qualifier::entry)
        .find(|&it| Some(it) == Opcode::GroupNonUniformPartitionEXT.entry());
    let automatic = automatic.chain(partition.into_iter().flat_map(Entry::listed_capabilities));
    for capability in stages.filter_map(stage_capability).chain(automatic) {
        available.add_capability(capability);
        available
            .extensions
            .extend(capability.extensions().iter().map(|name| name.to_string()));
    }
    for qualifier in qualifiers {
        qualifier
            .capabilities
            .iter()
            .filter_map(|it| it.entry)
            .for_each(|it| available.add_capability(it));
        available
            .extensions
            .extend(qualifier.extensions.iter().map(|text| text.value.clone()));
    }
    available
}

fn stage_capability(stage: Stage) -> Option<Entry> {
    let capability = match stage {
        Stage::Geometry => Capability::Geometry,
        Stage::TessellationControl | Stage::TessellationEvaluation => Capability::Tessellation,
        Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => Capability::RayTracingKHR,
        Stage::Task | Stage::Mesh => Capability::MeshShadingEXT,
        _ => return None,
    };
    capability.entry()
}

struct Checker<'a> {
    context: &'a Context<'a>,
    available: Available,
}

impl Checker<'_> {
    fn entry(
        &self,
        qualifier: &Qualifier,
        entry: Entry,
        span: Span,
        is_emitted: bool,
    ) -> Option<Diagnostic> {
        let (name, target) = (entry.name(), self.context.target);
        // It is an error only where nothing else in the shader can make up for it.
        let is_sure = is_emitted && self.context.is_plain_glsl;
        let lack = |is_sure, code, what: String| {
            let message = format!("`{name}` needs {what}, which no qualifier declares");
            Diagnostic::new(Severity::error_if(is_sure), code, message, span)
        };
        if entry.kind() == Kind::Capability && !Environment::Vulkan.allows(entry) {
            let message = format!("Vulkan does not allow the capability `{name}`");
            return Some(Diagnostic::warning("not-in-vulkan", message, span));
        }
        if let Availability::Core {
            until: Some(until), ..
        } = entry.availability()
            && until < target
        {
            let message =
                format!("`{name}` was removed after SPIR-V {until}, and the target is {target}");
            return Some(Diagnostic::warning("wrong-version", message, span));
        }
        if !self.available.enables(entry) {
            let names = entry
                .listed_capabilities()
                .map(|it| format!("`{}` ({})", it.name(), it.value()));
            let is_beyond_glsl = entry.listed_capabilities().all(is_beyond_plain_glsl);
            let finding = lack(
                is_sure && is_beyond_glsl,
                "missing-capability",
                format!("the capability {}", list(names.collect(), "or")),
            );
            return Some(self.offer(finding, qualifier, entry));
        }
        let lacking = self.available.lacking(entry);
        let word = |it: &Prerequisite| match it {
            Prerequisite::Version(version) => format!("SPIR-V {version}"),
            Prerequisite::Extension(extension) => format!("the extension `{}`", extension.name()),
        };
        match lacking[..] {
            [] => None,
            [Prerequisite::Version(version)] => {
                let message =
                    format!("`{name}` needs SPIR-V {version}, but the target is {target}");
                Some(Diagnostic::new(
                    Severity::error_if(is_emitted),
                    "wrong-version",
                    message,
                    span,
                ))
            }
            _ => {
                let is_beyond_glsl =
                    entry.kind() == Kind::Capability && is_beyond_plain_glsl(entry);
                let finding = lack(
                    is_sure && is_beyond_glsl,
                    "missing-extension",
                    list(lacking.iter().map(word).collect(), "or"),
                );
                Some(self.offer(finding, qualifier, entry))
            }
        }
    }

    fn implication(&self, qualifier: &Qualifier, is_emitted: bool) -> Option<Diagnostic> {
        let (implication, span) = qualifier.implication()?;
        let capability = self.available.lacks_capability(implication)?;
        let (reason, name) = (implication.reason, capability.name());
        if !Environment::Vulkan.allows(capability) {
            let message = format!(
                "this {reason}, which takes `{name}`, and Vulkan does not allow that; its integers have 8, 16, 32 or 64 bits"
            );
            return Some(Diagnostic::error("not-in-vulkan", message, span));
        }
        let is_sure = is_emitted && self.context.is_plain_glsl && is_beyond_plain_glsl(capability);
        let message = format!(
            "this {reason}, so it needs the capability `{name}` ({}), which no qualifier declares",
            capability.value()
        );
        let finding = Diagnostic::new(
            Severity::error_if(is_sure),
            "missing-capability",
            message,
            span,
        );
        Some(self.offer_all(finding, qualifier, &[Requirement::Capability(capability)]))
    }

    fn extension(&self, declared: &Text, is_emitted: bool) -> Option<Diagnostic> {
        let (extension, target) = (Extension::by_name(&declared.value)?, self.context.target);
        let lowest = extension.lowest_version().filter(|&it| target < it)?;
        let message = format!(
            "`{}` needs SPIR-V {lowest}, but the target is {target}",
            extension.name()
        );
        let severity = Severity::error_if(is_emitted && extension.is_lowest_version_enforced());
        Some(Diagnostic::new(
            severity,
            "wrong-version",
            message,
            declared.written.span,
        ))
    }

    fn set(&self, qualifier: &Qualifier) -> Option<Diagnostic> {
        let set = qualifier
            .set
            .as_ref()
            .filter(|_| qualifier.keyword == Keyword::Instruction)?;
        let (span, name) = (set.written.span, &set.written.text);
        let extension = match qualifier.table {
            _ if is_non_semantic(&set.value) => Extension::SPV_KHR_non_semantic_info,
            Some(table) if !Environment::Vulkan.allows(table) => {
                return Some(Diagnostic::warning(
                    "not-in-vulkan",
                    format!("Vulkan does not allow the set {name}"),
                    span,
                ));
            }
            table => table?.extension()?,
        };
        let is_core = extension
            .core_since()
            .is_some_and(|since| since <= self.context.target);
        (!is_core && !self.available.extensions.contains(extension.name())).then(|| {
            let message = format!(
                "{name} needs the extension `{}`, which no qualifier declares",
                extension.name()
            );
            let warning = Diagnostic::warning("missing-extension", message, span);
            self.offer_all(
                warning,
                qualifier,
                &[Requirement::Extension(extension.name().to_owned())],
            )
        })
    }

    /// Offers what `entry` lacks, if Vulkan leaves no choice of the capability.
    fn offer(&self, finding: Diagnostic, qualifier: &Qualifier, entry: Entry) -> Diagnostic {
        if !self.available.enables(entry) && preferred(entry).len() > 1 {
            return finding;
        }
        self.offer_all(finding, qualifier, &self.available.lacks_for(entry))
    }

    /// One edit that adds to both lists, and makes those that are not there.
    fn offer_all(
        &self,
        finding: Diagnostic,
        qualifier: &Qualifier,
        additions: &[Requirement],
    ) -> Diagnostic {
        let mut edits: Vec<(&Anchor, String)> = Vec::new();
        for (key, opening) in [
            ("extensions", &qualifier.extensions_opening),
            ("capabilities", &qualifier.capabilities_opening),
        ] {
            let items = additions
                .iter()
                .filter(|it| it.key() == key)
                .map(Requirement::spelling);
            let items = Vec::from_iter(items).join(", ");
            match (opening, &qualifier.opening) {
                _ if items.is_empty() => {}
                (Some(bracket), _) => edits.push((bracket, format!("{items}, "))),
                (None, Some(parenthesis)) => {
                    edits.push((parenthesis, format!("{key} = [{items}], ")))
                }
                (None, None) => return finding,
            }
        }
        // A macro may hold a list, and the key must not be given twice.
        if edits.is_empty() || !edits.iter().all(|(place, _)| place.is_verbatim) {
            return finding;
        }
        edits.sort_by_key(|(place, _)| place.offset());
        let start = edits[0].0.offset();
        let (mut end, mut replacement) = (start, String::new());
        for (place, text) in edits {
            replacement.extend([&self.context.source[end..place.offset()], &text]);
            end = place.offset();
        }
        let names = additions.iter().map(|it| format!("`{}`", it.name()));
        finding.with_fix(
            format!("Declare {}", list(names.collect(), "and")),
            Span::new(start, end),
            replacement,
        )
    }
}

fn is_beyond_plain_glsl(capability: Entry) -> bool {
    let is_late = capability.value() >= FIRST_EXTENSION_VALUE
        || (Capability::GroupNonUniform..=Capability::GroupNonUniformQuad)
            .contains(&Capability(capability.value()));
    is_late && !OF_PLAIN_GLSL.contains(&Capability(capability.value()))
}
