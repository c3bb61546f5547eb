//! `GL_EXT_spirv_intrinsics`: finds the qualifiers in a shader or in a piece of one, checks them
//! against the SPIR-V grammar and glslang's habits, says what they lower to, and writes new ones.
//!
//! Ordinary GLSL is passed over, not checked. This crate opens no file, and knows nothing of modules
//! or of how results are shown.
//!
//! Only the items that `docs/library.md` names are stable; the rest is internal to spvlens.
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

mod builds;
mod check;
mod implied;
mod keyword;
mod language;
pub mod limits;
mod lower;
mod model;
mod parse;
mod passes;
mod places;
mod report;
mod requirement;
mod resolve;
mod spelling;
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
pub use write::{Blank, Placeholder, Template, is_declarable, qualifier, write};

use crate::limits::MAX_QUALIFIERS;

/// How a shader is to be compiled.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Its stage, defines and includes.
    pub environment: Environment,
    /// The version of SPIR-V; by default the newest.
    pub target: Option<Version>,
    /// The name of its file, which may tell that it is in another language.
    pub file_name: Option<String>,
}

/// What the qualifiers of one text say. [`Places`] tells where its spans lie.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    /// The qualifiers that some build has, in order, up to [`MAX_QUALIFIERS`].
    pub qualifiers: Vec<Qualifier>,
    /// Those qualifiers, statement by statement.
    pub declarations: Vec<Declaration>,
    /// The SPIR-V names that the numbers of all qualifiers resolve to, each once.
    pub names: Vec<&'static str>,
    /// The module's capabilities and extensions, apart from those of ordinary GLSL.
    pub needs: Vec<Need>,
    /// The files that were read.
    pub inclusions: Vec<Inclusion>,
    /// The names of those that were not supplied, each once.
    pub missing_includes: Vec<String>,
    /// Errors, warnings and notes, by place. They all lie in the source.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks `source`. A text without `#version` is a fragment: it need not enable the
/// extension, and its qualifiers need not be part of a declaration.
///
/// A branch that a stage or a define could turn on is read too, and so is each pass of an mpv hook
/// file. If no qualifier is read, a diagnostic says why.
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
    let builds::AllBuilds {
        listed,
        mut needs,
        inclusions,
        mut missing_includes,
        report,
    } = builds::read(source, options);

    let (mut qualifiers, names) = (listed.qualifiers, listed.names);
    needs.sort_by_key(|need| need.pass);
    needs.truncate(MAX_QUALIFIERS);

    let mut diagnostics = report.finish();
    if let Some(first_left_out) = qualifiers.get(MAX_QUALIFIERS) {
        let message = format!(
            "all {} qualifiers are checked, but only the first {MAX_QUALIFIERS} are listed",
            listed.count
        );
        diagnostics.push(Diagnostic::note(
            "too-many-qualifiers",
            message,
            first_left_out.span,
        ));
        qualifiers.truncate(MAX_QUALIFIERS);
    }
    let places = Places::new(source, &options.environment.includes, &inclusions);
    for diagnostic in &mut diagnostics {
        places.relocate(diagnostic);
        diagnostic.fix.take_if(|fix| loses_text(source, fix));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.location);
    let mut seen = BTreeSet::new();
    missing_includes.retain(|name| seen.insert(name.clone()));
    Shader {
        declarations: lower::declarations(&qualifiers),
        qualifiers,
        names,
        needs,
        inclusions,
        missing_includes,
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
