//! Capabilities and extensions that are needed and not declared. glslang gathers those of all
//! qualifiers into one set for the module, so any qualifier may declare what another needs.
//!
//! These are warnings, since ordinary GLSL in the shader may bring the same ones.

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::{Entry, Kind};

use crate::report::{Report, alternatives, list};
use crate::{Number, Qualifier, Stage};

/// Every shader has the first, and glslang adds the others for the instructions that need them.
const AUTOMATIC: [&str; 4] = [
    "Shader",
    "DerivativeControl",
    "InterpolationFunction",
    "ImageQuery",
];

pub(super) fn check(qualifiers: &[Qualifier], stage: Option<Stage>, report: &mut Report) {
    let declared = Declared::new(qualifiers, stage);
    // After a syntax error, what the qualifier meant to declare is not known.
    for qualifier in qualifiers
        .iter()
        .filter(|qualifier| qualifier.is_well_formed)
    {
        for (entry, span) in qualifier
            .uses()
            .filter(|&(entry, _)| !declared.enables(entry))
        {
            report.push(missing_capability(qualifier, entry, span));
        }
        // The extension of an entry that has a capability is asked for along with the capability.
        let without_capability = qualifier
            .uses()
            .filter(|(entry, _)| entry.capabilities().is_empty());
        let capabilities = qualifier.capabilities.iter().filter_map(Number::located);
        for (entry, span) in without_capability
            .chain(capabilities)
            .filter(|&(entry, _)| !declared.provides(entry))
        {
            let message = format!(
                "`{}` needs the extension {}, which no qualifier declares",
                entry.name(),
                alternatives(entry.extensions())
            );
            report.push(Diagnostic::warning("missing-extension", message, span));
        }
    }
}

#[derive(Default)]
struct Declared<'q> {
    /// By number, since a capability can have several names.
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'q str>,
}

impl<'q> Declared<'q> {
    /// Where the stage is unknown, what any stage brings counts.
    fn new(qualifiers: &'q [Qualifier], stage: Option<Stage>) -> Self {
        let mut declared = Self::default();
        let stages = Stage::all().filter(|&other| stage.is_none_or(|stage| stage == other));
        let mut capabilities: Vec<_> = stages
            .filter_map(stage_capability)
            .chain(AUTOMATIC)
            .filter_map(capability)
            .collect();
        declared
            .extensions
            .extend(capabilities.iter().flat_map(|entry| entry.extensions()));
        for qualifier in qualifiers {
            capabilities.extend(
                qualifier
                    .capabilities
                    .iter()
                    .filter_map(|number| number.entry),
            );
            declared
                .extensions
                .extend(qualifier.extensions.iter().map(|text| &*text.value));
        }
        for entry in capabilities {
            if declared.capabilities.insert(entry.value()) {
                declared
                    .capabilities
                    .extend(entry.implies().into_iter().map(Entry::value));
            }
        }
        declared
    }

    fn enables(&self, entry: Entry) -> bool {
        entry.capabilities().is_empty()
            || entry
                .listed_capabilities()
                .any(|needed| self.capabilities.contains(&needed.value()))
    }

    /// An entry that some version made core needs no extension, since the target may be that one.
    fn provides(&self, entry: Entry) -> bool {
        let extensions = entry.extensions();
        entry.min_version().is_some()
            || extensions.is_empty()
            || extensions.iter().any(|name| self.extensions.contains(name))
    }
}

fn stage_capability(stage: Stage) -> Option<&'static str> {
    match stage {
        Stage::Geometry => Some("Geometry"),
        Stage::TessellationControl | Stage::TessellationEvaluation => Some("Tessellation"),
        Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => Some("RayTracingKHR"),
        Stage::Task | Stage::Mesh => Some("MeshShadingEXT"),
        _ => None,
    }
}

fn capability(name: &str) -> Option<Entry> {
    Kind::Capability.by_name(name)
}

fn missing_capability(qualifier: &Qualifier, entry: Entry, span: Span) -> Diagnostic {
    let candidates: Vec<_> = entry.listed_capabilities().collect();
    let names = candidates
        .iter()
        .map(|needed| format!("`{}` ({})", needed.name(), needed.value()));
    let message = format!(
        "`{}` needs the capability {}, which no qualifier declares",
        entry.name(),
        list(names.collect(), "or")
    );
    let warning = Diagnostic::warning("missing-capability", message, span);
    let (bracket, addition, needed) = match (
        &candidates[..],
        &qualifier.capabilities_opening,
        &qualifier.opening,
    ) {
        ([needed], Some(list), _) => (list, format!("{}, ", needed.value()), needed),
        ([needed], None, Some(arguments)) => (
            arguments,
            format!("capabilities = [{}], ", needed.value()),
            needed,
        ),
        _ => return warning,
    };
    let at = Span::new(bracket.span.end, bracket.span.end);
    bracket.offer_edit(
        warning,
        &format!("Declare `{}`", needed.name()),
        at,
        &addition,
    )
}
