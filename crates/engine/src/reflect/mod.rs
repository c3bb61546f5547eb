//! The interface of a module, and of two together.

mod blocks;
mod interface;
mod stages;

use spvlens_model::Model;
use spvlens_module::Contents;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::reflect::{Connected, Reflect, Reflected, Specialization};
use spvlens_reflect::{Detail, Finding, Language, Reflection};

pub(crate) use self::blocks::map_block;
pub(crate) use self::interface::{descriptor_type, heap};
pub(crate) use self::stages::connection;

/// The code of the diagnostic for a value that no constant takes.
pub const UNKNOWN_SPEC_ID: &str = "unknown-spec-id";

/// A file in any form, whose interface can be asked for.
#[derive(Debug)]
pub struct Interface {
    model: Option<Model>,
    diagnostics: Vec<Diagnostic>,
}

/// Structs for the host that have the layouts of a module's blocks.
#[derive(Debug, Default)]
pub struct HostStructs {
    /// Their source.
    pub source: String,
    /// Whether that has any struct.
    pub has_struct: bool,
    /// Malformed types, refused values and limits that were passed.
    pub diagnostics: Vec<Diagnostic>,
}

impl Interface {
    /// Reads as much of `file` as it can.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Self {
        let loaded = spvlens_container::load_with_names(file);
        Self {
            diagnostics: crate::inspect::diagnostics(&loaded),
            model: loaded.module.map(Model::new),
        }
    }

    /// All of it, with the diagnostics of the file.
    pub fn reflect(&self, spec: &[Specialization]) -> Reflected {
        let reflection = self.reflection(spec, Detail::Full);
        let mut all = reflection
            .as_ref()
            .map(interface::whole)
            .unwrap_or_default();
        all.diagnostics.splice(..0, self.diagnostics.clone());
        all
    }

    /// Structs in `language` for every block, likewise.
    pub fn host_structs(&self, spec: &[Specialization], language: Language) -> HostStructs {
        let mut structs = HostStructs {
            diagnostics: self.diagnostics.clone(),
            ..HostStructs::default()
        };
        if let Some(reflection) = self.reflection(spec, Detail::Full) {
            let blocks = reflection.blocks();
            let layouts = Vec::from_iter(blocks.iter().filter_map(|it| reflection.layout(it.ty)));
            (structs.source, structs.has_struct) = reflection.host_structs(&layouts, language);
            structs
                .diagnostics
                .extend(diagnostics(&reflection, reflection.report().findings()));
        }
        structs
    }

    /// How all of its stages fit those of `other`, or else each other.
    pub fn connect(&self, spec: &[Specialization], other: Option<&Self>) -> Connected {
        let own = self.reflection(spec, Detail::Full);
        own.map(|own| connect_file(&own, spec, other))
            .unwrap_or_default()
    }

    fn reflection(&self, spec: &[Specialization], detail: Detail) -> Option<Reflection<'_>> {
        Some(reflection(self.model.as_ref()?, spec, detail))
    }
}

pub(crate) fn reflect(model: &Model, request: &Reflect) -> Reflected {
    let detail = if request.is_brief {
        Detail::Brief
    } else {
        Detail::Full
    };
    let reflection = reflection(model, &request.spec, detail);
    match request.entry_point.filter(|_| request.is_brief) {
        Some(row) => interface::of_entry_point(&reflection, row),
        None => interface::whole(&reflection),
    }
}

/// The first pairs of stages of an open module, with each other or with those of a file.
pub(crate) fn connect(
    model: &Model,
    spec: &[Specialization],
    other: Option<&Interface>,
) -> Connected {
    connect_file(&reflection(model, spec, Detail::Brief), spec, other)
}

/// The same for two open modules. What is wrong with either was said when it was opened.
pub(crate) fn connect_open(model: &Model, spec: &[Specialization], other: &Model) -> Connected {
    stages::connect(
        &reflection(model, spec, Detail::Brief),
        Some(&reflection(other, spec, Detail::Brief)),
    )
}

fn connect_file(
    own: &Reflection<'_>,
    spec: &[Specialization],
    file: Option<&Interface>,
) -> Connected {
    let Some(file) = file else {
        return stages::connect(own, None);
    };
    let other = file.reflection(spec, own.report().detail);
    let mut connected = other
        .map(|it| stages::connect(own, Some(&it)))
        .unwrap_or_default();
    connected.diagnostics.splice(..0, file.diagnostics.clone());
    connected
}

/// What is wrong with the values in `spec`.
pub(crate) fn spec_diagnostics(model: &Model, spec: &[Specialization]) -> Vec<Diagnostic> {
    if spec.is_empty() {
        return Vec::new();
    }
    let reflection = reflection(model, spec, Detail::Full);
    let mut findings = reflection.report().findings();
    findings.retain(|it| [UNKNOWN_SPEC_ID, "bad-spec-value"].contains(&it.code));
    diagnostics(&reflection, findings)
}

pub(crate) fn reflection<'m>(
    model: &'m Model,
    spec: &[Specialization],
    detail: Detail,
) -> Reflection<'m> {
    Reflection::new(
        model.specialize(spec.iter().map(|it| (&*it.id, &*it.value))),
        detail,
    )
}

pub(crate) fn diagnostics(reflection: &Reflection<'_>, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let diagnostic = |it: Finding| {
        let offset = reflection
            .model()
            .instruction(it.index)
            .map_or(0, |it| it.offset());
        let found = spvlens_diagnostic::Diagnostic::new(
            it.severity,
            it.code,
            it.message,
            spvlens_diagnostic::Location::Byte(offset),
        );
        Diagnostic {
            row: Some(it.index.0),
            ..Diagnostic::in_binary(&found)
        }
    };
    findings.into_iter().map(diagnostic).collect()
}
