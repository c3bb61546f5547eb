//! The qualifiers of `GL_EXT_spirv_intrinsics`: explained, checked and written.

use serde::{Deserialize, Serialize};

use crate::reference::Group;
use crate::{Diagnostic, Highlight, Span, Token};

/// Each stage's file suffix, which is also its name in a [`Check`], and its title.
pub const STAGES: &[(&str, &str)] = &[
    ("vert", "Vertex"),
    ("tesc", "Tessellation control"),
    ("tese", "Tessellation evaluation"),
    ("geom", "Geometry"),
    ("frag", "Fragment"),
    ("comp", "Compute"),
    ("rgen", "Ray generation"),
    ("rint", "Intersection"),
    ("rahit", "Any hit"),
    ("rchit", "Closest hit"),
    ("rmiss", "Miss"),
    ("rcall", "Callable"),
    ("task", "Task"),
    ("mesh", "Mesh"),
];

/// The targets of a [`Check`], newest first, each with the Vulkan version that first takes it.
pub const TARGETS: &[(&str, &str)] = &[
    ("1.6", "1.3"),
    ("1.5", "1.2"),
    ("1.4", "1.2"),
    ("1.3", "1.1"),
    ("1.2", "1.1"),
    ("1.1", "1.1"),
    ("1.0", "1.0"),
];

/// Asks what the qualifiers in a shader, or in a piece of one, mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    /// The GLSL.
    pub text: String,
    /// The file's name, which tells the stage unless `stage` does.
    pub file_name: Option<String>,
    /// One of [`STAGES`].
    pub stage: Option<String>,
    /// One of [`TARGETS`]; by default the newest.
    pub target: Option<String>,
    /// Macros to define first, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The files that an `#include` may name.
    pub includes: Vec<Include>,
    /// Also give `highlights` and `hints`.
    pub explain: bool,
}

/// A file that an `#include` may name: in full, or failing that by the part after the last slash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Include {
    /// Its name.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// The answer to [`Check`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    /// The SPIR-V names that the qualifiers' numbers resolve to, each once.
    pub names: Vec<String>,
    /// The statements that have qualifiers, in order.
    pub declarations: Vec<Declaration>,
    /// The module's capabilities and extensions, apart from those of ordinary GLSL.
    pub requirements: Vec<Requirement>,
    /// The files that an `#include` names and that were not supplied.
    pub missing_includes: Vec<String>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// The names of the numbers in the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    /// Findings in the text. If no qualifier was read, one of them says why.
    pub diagnostics: Vec<Diagnostic>,
}

/// A few words on a piece of a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    /// The piece.
    pub span: Span,
    /// The words.
    pub text: String,
}

/// One statement that has qualifiers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    /// The name of what it declares, if that is known.
    pub subject: Option<String>,
    /// The included file that it stands in, if any.
    pub file: Option<String>,
    /// Its line there, or in the text, from 1.
    pub line: u32,
    /// Its first qualifier in the text, or the use of the macro or the `#include` that brought it.
    pub span: Span,
    /// The pass of an mpv hook file that it stands in, from 1.
    pub pass: Option<u32>,
    /// If it takes another stage or more defines than were given: what for, as an `#if` would say it.
    pub condition: Option<String>,
    /// Its qualifiers.
    pub qualifiers: Vec<Qualifier>,
    /// The instructions that it lowers to, a line each.
    pub spirv: Vec<Vec<Token>>,
    /// Its decorations as `glslang -i` prints them.
    pub decorate_string: Option<String>,
    /// Why some of it does not reach the module.
    pub remark: Option<String>,
}

/// When a declaration or a requirement applies, unless it always does. Code is quoted in backticks.
pub fn applicability(pass: Option<u32>, condition: Option<&str>) -> Option<String> {
    let pass = pass.map(|number| format!("in pass {number}"));
    let parts = Vec::from_iter(
        pass.into_iter()
            .chain(condition.map(|it| format!("if `{it}`"))),
    );
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// One `spirv_*` qualifier.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Qualifier {
    /// Which of the ten it is.
    pub keyword: String,
    /// What it says, piece by piece.
    pub fields: Vec<Field>,
}

/// One thing that a qualifier says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// What the piece is: `opcode`, `capability`, or an operand's name.
    pub label: String,
    /// The piece as written, after preprocessing.
    pub written: String,
    /// Its SPIR-V names, or a few words on it.
    pub meaning: Vec<Token>,
}

/// A capability or an extension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    /// Its name.
    pub name: Token,
    /// Whether it is an extension.
    pub is_extension: bool,
    /// Where it comes from.
    pub origin: Origin,
    /// The number or the string that declares it or needs it.
    pub span: Option<Span>,
    /// The pass of an mpv hook file that has it, from 1.
    pub pass: Option<u32>,
    /// The condition of the first declaration that brings it.
    pub condition: Option<String>,
    /// What Vulkan asks for it: alternatives, a line each.
    pub vulkan: Vec<Vec<Token>>,
}

/// Where a [`Requirement`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// A qualifier declares it.
    #[default]
    Declared,
    /// glslang declares it for the stage.
    Stage,
    /// A qualifier needs it or an alternative, and none declares it.
    Missing,
}

impl Origin {
    /// In a word or three.
    pub fn words(self) -> &'static str {
        match self {
            Self::Declared => "declared",
            Self::Stage => "from the stage",
            Self::Missing => "not declared",
        }
    }
}

/// Asks for the declaration of an instruction, type, decoration, built-in, mode or storage class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declare {
    /// A term of the Reference. Its best match of those kinds is written.
    pub term: String,
}

/// The answer to [`Declare`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    /// What was matched.
    pub subject: Option<Token>,
    /// The GLSL; empty after an error.
    pub text: String,
    /// The same, coloured.
    pub tokens: Vec<Token>,
    /// The names in it that must be replaced.
    pub placeholders: Vec<Placeholder>,
    /// Sentences on its use.
    pub notes: Option<Group>,
    /// What it declares that the module needs.
    pub requirements: Vec<Requirement>,
    /// The next matches.
    pub others: Vec<Token>,
    /// Why there is no text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A name that stands for what the grammar does not give.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placeholder {
    /// In capitals.
    pub name: String,
    /// What belongs there.
    pub blank: Blank,
    /// The same in words.
    pub meaning: Vec<Token>,
}

/// What belongs in the place of a [`Placeholder`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blank {
    /// A GLSL type.
    #[default]
    Type,
    /// An integer literal.
    Integer,
    /// A float literal.
    Float,
    /// A string literal.
    String,
    /// A constant or a name.
    Constant,
    /// `in` or `out`.
    Direction,
    /// The rest of a declaration.
    Declaration,
}
