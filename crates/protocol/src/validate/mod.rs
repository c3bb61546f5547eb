//! Whether a module is valid, and each rule that it breaks.

mod options;

use serde::{Deserialize, Serialize};

pub use self::options::{AUTOMATIC, DescriptorLayout, ENVIRONMENTS, Options};
use crate::inspect::{Look, Row, Summary};
use crate::needs::Site;
use crate::{Diagnostic, Highlight, Severity, Span};

/// Asks whether a module is valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Validate {
    /// The number given to [`Open`](crate::inspect::Open). Without it, the file that comes with the request.
    pub module: Option<u32>,
    /// The environment and the flags.
    pub options: Options,
    /// How to write instructions.
    pub look: Look,
}

/// The answer to [`Validate`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Validated {
    /// Null if no error was found, but not everything could be checked.
    pub valid: Option<bool>,
    /// Why `valid` is null: the module uses something newer than the tables.
    pub cannot_tell: Option<String>,
    /// What it was checked for.
    pub environment: Environment,
    /// How many errors there are, listed or not.
    pub error_count: u32,
    /// How many warnings there are, likewise.
    pub warning_count: u32,
    /// In the order of their instructions: the first 1,000 errors and as many warnings.
    pub diagnostics: Vec<Problem>,
}

/// What a module was checked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// As `--target-env` takes it: `vulkan1.3`.
    pub name: String,
    /// As people write it: `Vulkan 1.3`.
    pub title: String,
    /// The device features that the module needs, and that were switched on because they relax a rule.
    pub features: Vec<String>,
}

/// A rule that a module breaks. It has the keys of a diagnostic, and more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// An error is what spirv-val refuses too. A warning is what only a specification forbids.
    pub severity: Severity,
    /// The rule's kebab-case name, which scripts may rely on.
    pub code: String,
    /// What was found and what was expected. Code is quoted in backticks.
    pub message: String,
    /// The line, from 1, if the module came as text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The column in characters, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The text to underline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// The byte offset in the binary.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The number of the instruction, from 1. Null for the header, or for the module as a whole.
    pub instruction: Option<u32>,
    /// Vulkan's id of the rule.
    pub vuid: Option<String>,
    /// The instruction, and the line that it was compiled from.
    pub site: Option<Site>,
    /// The tokens of that instruction's row which are the operand at fault.
    pub operand: Option<TokenRange>,
    /// Other instructions that bear on it.
    pub related: Vec<Related>,
    /// Where the rule is written.
    pub rule: Option<RuleLink>,
    /// The one change that mends it.
    pub suggestion: Option<String>,
    /// The feature of Vulkan that would allow it.
    pub feature: Option<String>,
    /// Whether it is about blocks and branches, so that the control-flow graph shows its cause.
    pub is_about_control_flow: bool,
}

/// A half-open range of a row's tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenRange {
    /// The first token.
    pub start: u32,
    /// One past the last.
    pub end: u32,
}

/// An instruction that bears on a [`Problem`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Related {
    /// What it is to the problem: "the loop's header". Code is quoted in backticks.
    pub what: String,
    /// The instruction.
    pub row: Row,
    /// Its place, if the module came as text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

/// A place in a specification.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleLink {
    /// A VUID, or the name of the document.
    pub title: String,
    /// Its address.
    pub url: String,
}

/// Asks what [`CheckText`](crate::inspect::CheckText) does, and whether the module is valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValidateText {
    /// The text.
    pub text: String,
    /// Also give `highlights`.
    pub explain: bool,
    /// The environment and the flags.
    pub options: Options,
}

/// The answer to [`ValidateText`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ValidatedText {
    /// The module, as far as the text gives one.
    pub summary: Option<Summary>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Findings in the module. Null while the text has errors, since instructions are then missing.
    pub validation: Option<Validated>,
}

impl Environment {
    /// With its features: `Vulkan 1.2 with scalarBlockLayout`.
    pub fn describe(&self) -> String {
        match self.features.is_empty() {
            true => self.title.clone(),
            false => format!("{} with {}", self.title, self.features.join(", ")),
        }
    }
}

/// `valid`, `invalid` or `cannot tell`.
pub fn verdict(valid: Option<bool>) -> &'static str {
    match valid {
        Some(true) => "valid",
        Some(false) => "invalid",
        None => "cannot tell",
    }
}

impl Problem {
    /// The row of its instruction.
    pub fn row(&self) -> Option<u32> {
        self.instruction?.checked_sub(1)
    }

    /// Its severity, code, message and place.
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic {
            severity: self.severity,
            code: self.code.clone(),
            message: self.message.clone(),
            line: self.line,
            column: self.column,
            span: self.span,
            offset: self.offset,
            row: self.row(),
            file: None,
            fix: None,
        }
    }
}

/// A fault of the file, for which no rule is written.
impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code,
            message: diagnostic.message,
            line: diagnostic.line,
            column: diagnostic.column,
            span: diagnostic.span,
            offset: diagnostic.offset,
            instruction: diagnostic.row.map(|row| row + 1),
            suggestion: diagnostic.fix.map(|fix| fix.label),
            ..Self::default()
        }
    }
}
