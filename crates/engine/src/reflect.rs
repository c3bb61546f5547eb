//! The interface of a module, and of two together.

use spvlens_analysis::{Analysis, Reflection};
use spvlens_module::{Contents, Module};
use spvlens_protocol::reflect::{Connected, Reflected, Specialization};
use spvlens_protocol::{Diagnostic, record};

/// A file in any form, whose interface can be asked for.
#[derive(Debug)]
pub struct Interface {
    analysis: Option<Analysis>,
    diagnostics: Vec<Diagnostic>,
}

impl Interface {
    /// Reads as much of `file` as it can.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Self {
        let loaded = Module::load_with_names(file);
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

    /// C and Rust structs for every block, if the file holds a module.
    pub fn host_structs(&self, spec: &[Specialization]) -> Option<[String; 2]> {
        Some(Reflection::new(self.analysis.as_ref()?, spec).host_structs())
    }

    /// How its stages fit those of `other`, or else each other.
    pub fn connect(&self, spec: &[Specialization], other: Option<&Self>) -> Connected {
        self.analysis
            .as_ref()
            .map(|it| connect(it, spec, other))
            .unwrap_or_default()
    }
}

pub(crate) fn connect(
    analysis: &Analysis,
    spec: &[Specialization],
    other: Option<&Interface>,
) -> Connected {
    let connections = match other.map(|it| &it.analysis) {
        Some(None) => Vec::new(),
        other => Reflection::new(analysis, spec).connect(
            other
                .and_then(Option::as_ref)
                .map(|it| Reflection::new(it, &[]))
                .as_mut(),
        ),
    };
    record!(Connected {
        connections,
        diagnostics: other.map(|it| it.diagnostics.clone()).unwrap_or_default()
    })
}

/// How the stages of two open modules fit. What is wrong with either was said when it was opened.
pub(crate) fn connect_open(
    analysis: &Analysis,
    spec: &[Specialization],
    other: &Analysis,
) -> Connected {
    let mut other = Reflection::new(other, &[]);
    record!(Connected {
        connections: Reflection::new(analysis, spec).connect(Some(&mut other))
    })
}
