//! The qualifiers of `GL_EXT_spirv_intrinsics`, explained and checked.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Highlight, Span, Token};

/// Asks what the qualifiers in a shader, or in a piece of one, mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Check {
    /// The GLSL.
    pub text: String,
    /// The file's name, which tells the stage.
    pub file_name: Option<String>,
    /// Macros to define first, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Also give `highlights`.
    pub explain: bool,
}

/// The answer to [`Check`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checked {
    /// The SPIR-V names that the qualifiers' numbers resolve to, each once.
    pub names: Vec<String>,
    /// The qualifiers, in order.
    pub qualifiers: Vec<Qualifier>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// One `spirv_*` qualifier.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Qualifier {
    /// Which of the ten it is.
    pub keyword: String,
    /// Its line, from 1.
    pub line: u32,
    /// Where it stands; for one that a macro wrote, where the macro is used.
    pub span: Span,
    /// The name of what it qualifies, if that is known.
    pub subject: Option<String>,
    /// What it says, piece by piece.
    pub fields: Vec<Field>,
}

/// One thing that a qualifier says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// What the piece is: `opcode`, `capability`, or an operand's name.
    pub label: String,
    /// The piece as written, after preprocessing.
    pub written: String,
    /// Its SPIR-V names, or a few words on it.
    pub meaning: Vec<Token>,
}
