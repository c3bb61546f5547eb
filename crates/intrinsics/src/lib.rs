//! `GL_EXT_spirv_intrinsics`: finds the qualifiers in a shader or in a piece of one, resolves their
//! numbers to names, and checks them against the SPIR-V grammar.
//!
//! Ordinary GLSL is passed over, not checked. This crate knows nothing of files, of modules, or of
//! how results are shown.
//!
//! ```
//! use spvlens_intrinsics::{Environment, analyse};
//!
//! let shader = analyse("spirv_instruction(id = 133) float square(float x);", &Environment::default());
//! assert_eq!(shader.names, ["OpFMul"]);
//! assert_eq!(shader.qualifiers[0].subject.as_deref(), Some("square"));
//! assert_eq!(shader.diagnostics[0].code, "operand-count");
//! ```

mod check;
mod keyword;
pub mod limits;
mod model;
mod parse;
mod report;
mod resolve;

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Span};

pub use keyword::Keyword;
pub use model::{Argument, Number, Operand, Passing, Prototype, Qualifier, Site, Text, Written};
pub use resolve::value_table;
pub use spvlens_glsl::{Environment, Stage};

use crate::limits::MAX_QUALIFIERS;
use crate::report::Report;

/// What the qualifiers of one text say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shader {
    /// The active qualifiers in order, up to [`MAX_QUALIFIERS`].
    pub qualifiers: Vec<Qualifier>,
    /// The SPIR-V names that the numbers of all active qualifiers resolve to, each once.
    pub names: Vec<&'static str>,
    /// Errors, warnings and notes, by place.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks `source`. A text without `#version` is a fragment: it need not enable the
/// extension, and its qualifiers need not be part of a declaration.
pub fn analyse(source: &str, environment: &Environment) -> Shader {
    if let Some(zero) = source.find('\0') {
        let message = "this is not GLSL text: it has a zero byte, as a binary file does, or UTF-16 without a byte order mark";
        let diagnostics = vec![Diagnostic::error(
            "not-text",
            message,
            Span::new(zero, zero + 1),
        )];
        return Shader {
            diagnostics,
            ..Shader::default()
        };
    }
    let mut report = Report::default();
    let mut text = spvlens_glsl::preprocess(source, environment);
    for diagnostic in text.diagnostics.drain(..) {
        report.push(diagnostic);
    }
    let mut qualifiers = parse::qualifiers(source, &text, &mut report);
    qualifiers.iter_mut().for_each(resolve::resolve);
    check::check(&qualifiers, environment.stage, &mut report);

    let mut seen = BTreeSet::new();
    let entries = qualifiers.iter().flat_map(Qualifier::entries);
    let names = entries
        .map(|entry| entry.name())
        .filter(|name| seen.insert(*name))
        .collect();

    let mut diagnostics = report.finish();
    if let Some(first_left_out) = qualifiers.get(MAX_QUALIFIERS) {
        let message = format!(
            "all {} qualifiers are checked, but only the first {MAX_QUALIFIERS} are listed",
            qualifiers.len()
        );
        diagnostics.push(Diagnostic::note(
            "too-many-qualifiers",
            message,
            first_left_out.span,
        ));
        qualifiers.truncate(MAX_QUALIFIERS);
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.location);
    Shader {
        qualifiers,
        names,
        diagnostics,
    }
}
