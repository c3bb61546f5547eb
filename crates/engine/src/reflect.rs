//! The interface of a module, and of two together.

use spvlens_analysis::{Analysis, HostStructs, Reflection};
use spvlens_module::Contents;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::reflect::{Connected, Reflected, Specialization};

/// A file in any form, whose interface can be asked for.
#[derive(Debug)]
pub struct Interface {
    analysis: Option<Analysis>,
    diagnostics: Vec<Diagnostic>,
}

impl Interface {
    /// Reads as much of `file` as it can.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Self {
        let loaded = spvlens_container::load_with_names(file);
        Self {
            diagnostics: crate::inspect::diagnostics(&loaded),
            analysis: loaded.module.map(Analysis::new),
        }
    }

    /// All of it, with the diagnostics of the file.
    pub fn reflect(&self, spec: &[Specialization]) -> Reflected {
        let mut all = self
            .analysis
            .as_ref()
            .map(|it| Reflection::new(it, spec).interface(false))
            .unwrap_or_default();
        all.diagnostics.splice(..0, self.diagnostics.clone());
        all
    }

    /// C and Rust structs for every block, likewise.
    pub fn host_structs(&self, spec: &[Specialization]) -> HostStructs {
        let analysis = self.analysis.as_ref();
        let mut structs = analysis
            .map(|it| Reflection::new(it, spec).host_structs())
            .unwrap_or_default();
        structs.diagnostics.splice(..0, self.diagnostics.clone());
        structs
    }

    /// How all of its stages fit those of `other`, or else each other.
    pub fn connect(&self, spec: &[Specialization], other: Option<&Self>) -> Connected {
        self.analysis
            .as_ref()
            .map(|it| compare(it, spec, other, false))
            .unwrap_or_default()
    }
}

/// The same for the page, which gets the first pairs of stages.
pub(crate) fn connect(
    analysis: &Analysis,
    spec: &[Specialization],
    other: Option<&Interface>,
) -> Connected {
    compare(analysis, spec, other, true)
}

fn compare(
    analysis: &Analysis,
    spec: &[Specialization],
    other: Option<&Interface>,
    is_brief: bool,
) -> Connected {
    let mut connected = match other.map(|it| &it.analysis) {
        Some(None) => Connected::default(),
        other => {
            let mut other = other
                .and_then(Option::as_ref)
                .map(|it| Reflection::new(it, &[]));
            Reflection::new(analysis, spec).connect(other.as_mut(), is_brief)
        }
    };
    connected
        .diagnostics
        .splice(..0, other.into_iter().flat_map(|it| it.diagnostics.clone()));
    connected
}

/// How the stages of two open modules fit. What is wrong with either was said when it was opened.
pub(crate) fn connect_open(
    analysis: &Analysis,
    spec: &[Specialization],
    other: &Analysis,
) -> Connected {
    Reflection::new(analysis, spec).connect(Some(&mut Reflection::new(other, &[])), true)
}
