//! `GL_EXT_spirv_intrinsics`: finds the qualifiers in a shader or in a piece of one, checks them
//! against the SPIR-V grammar and glslang's habits, says what they lower to, and writes new ones.
//!
//! Ordinary GLSL is passed over, not checked. This crate opens no file, and knows nothing of modules
//! or of how results are shown.
//!
//! ```
//! use spvlens_grammar::Kind;
//! use spvlens_intrinsics::{Options, analyse, write};
//!
//! let shader = analyse("spirv_instruction(id = 133) float square(float x);", &Options::default());
//! assert_eq!(shader.names, ["OpFMul"]);
//! assert_eq!(shader.qualifiers[0].subject.as_deref(), Some("square"));
//! assert_eq!(shader.diagnostics[0].code, "operand-count");
//!
//! let template = write(Kind::Op.by_name("OpReadClockKHR").unwrap()).unwrap();
//! assert!(template.text.ends_with("RESULT_TYPE spvReadClockKHR(uint scope);\n"));
//! ```

mod check;
mod keyword;
pub mod limits;
mod lower;
mod model;
mod parse;
mod places;
mod report;
mod requirement;
mod resolve;
mod usage;
mod write;

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Fix, Span};
use spvlens_grammar::Version;

pub use keyword::Keyword;
pub use lower::{Declaration, Line, Word};
pub use model::{
    Argument, Call, Number, Operand, Operands, Passing, Prototype, Qualifier, Site, Text, TypeName,
    Written,
};
pub use places::{Place, Places};
pub use requirement::{Need, Origin, Requirement};
pub use resolve::value_table;
pub use spvlens_glsl::{Environment, Include, Inclusion, Stage};
pub use write::{Blank, Placeholder, Template, is_declarable, write};

use crate::limits::MAX_QUALIFIERS;
use crate::report::Report;

/// How a shader is to be compiled.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Its stage, defines and includes.
    pub environment: Environment,
    /// The version of SPIR-V; by default the newest.
    pub target: Option<Version>,
}

/// What the qualifiers of one text say. [`Places`] tells where its spans lie.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shader {
    /// The active qualifiers in order, up to [`MAX_QUALIFIERS`].
    pub qualifiers: Vec<Qualifier>,
    /// Those qualifiers, statement by statement.
    pub declarations: Vec<Declaration>,
    /// The SPIR-V names that the numbers of all active qualifiers resolve to, each once.
    pub names: Vec<&'static str>,
    /// The module's capabilities and extensions, apart from those of ordinary GLSL.
    pub needs: Vec<Need>,
    /// Whether it defines `main`, and so can tell which instructions are reached.
    pub has_main: bool,
    /// The files that were read.
    pub inclusions: Vec<Inclusion>,
    /// The names of those that were not supplied, each once.
    pub missing_includes: Vec<String>,
    /// Errors, warnings and notes, by place. They all lie in the source.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks `source`. A text without `#version` is a fragment: it need not enable the
/// extension, and its qualifiers need not be part of a declaration.
pub fn analyse(source: &str, options: &Options) -> Shader {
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
    let (environment, mut report) = (&options.environment, Report::default());
    let mut text = spvlens_glsl::preprocess(source, environment);
    for diagnostic in text.diagnostics.drain(..) {
        report.push(diagnostic);
    }
    let (mut qualifiers, has_main) = parse::qualifiers(source, &text, &mut report);
    qualifiers.iter_mut().for_each(resolve::resolve);
    let adds_nothing = |name: &str| {
        name == parse::EXTENSION || name.ends_with("_directive") || name.ends_with("_include")
    };
    let context = check::Context {
        source,
        stage: environment.stage,
        target: options.target.unwrap_or(spvlens_grammar::VERSION),
        is_plain_glsl: text.version.is_some()
            && text.missing_includes.is_empty()
            && !text.has_pragmas
            && text.extensions.iter().all(|it| adds_nothing(&it.name)),
    };
    check::check(&mut qualifiers, &context, &mut report);

    let mut seen = BTreeSet::new();
    let entries = qualifiers.iter().flat_map(Qualifier::entries);
    let names = entries
        .map(|entry| entry.name())
        .filter(|name| seen.insert(*name))
        .collect();
    let mut needs = check::needs(&qualifiers, &context);
    needs.truncate(MAX_QUALIFIERS);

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
    let places = Places::new(source, &environment.includes, &text.inclusions);
    for diagnostic in &mut diagnostics {
        places.relocate(diagnostic);
        diagnostic.fix.take_if(|fix| loses_text(source, fix));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.location);
    let mut seen = BTreeSet::new();
    text.missing_includes
        .retain(|name| seen.insert(name.clone()));
    Shader {
        declarations: lower::declarations(&qualifiers),
        qualifiers,
        names,
        needs,
        has_main,
        inclusions: text.inclusions,
        missing_includes: text.missing_includes,
        diagnostics,
    }
}

/// Whether `fix` would take away a directive or a comment that stands among its tokens.
fn loses_text(source: &str, fix: &Fix) -> bool {
    let old = source.get(fix.span.range()).unwrap_or_default();
    old.contains('#')
        || ["//", "/*"]
            .iter()
            .any(|mark| old.matches(mark).count() > fix.replacement.matches(mark).count())
}
