//! Constant expressions to exact bits.

mod operations;

use serde::{Deserialize, Serialize};

pub use self::operations::{ExportOperations, FindOperations, Operation, Operations, Origin, Part};
use crate::{Diagnostic, Highlight, Span, Token};

/// Asks what an expression folds to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fold {
    /// Any directives and declarations, then the expression.
    pub text: String,
    /// Also give `explanation` and `highlights`.
    pub explain: bool,
    /// Explain every component and declare an array of any size, or else give an error.
    pub is_whole: bool,
}

/// The answer to [`Fold`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Folded {
    /// The GLSL name of the result's type; `None` after an error, or if it depends on a variable
    /// that is not declared.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// The result as GLSL that folds back to the same bits; `None` after an error.
    pub value: Option<String>,
    /// Each component's bits in hex, matrices by column; none if the result has unknown variables.
    pub bits: Vec<String>,
    /// Why the result is undefined, if it is.
    pub undefined: Option<String>,
    /// What glslang makes of the text, if that is something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glslang: Option<Opinion>,
    /// How the result came about, and its other forms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Another compiler's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// As GLSL; `None` if it gives no constant that can be told.
    pub value: Option<String>,
    /// Each component's bits in hex.
    pub bits: Vec<String>,
    /// Why it differs. Code is quoted in backticks.
    pub reason: String,
}

/// What goes with a result on the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The text whose result is undefined.
    pub undefined_at: Option<Span>,
    /// The components in full, in the order of `bits`; only the first unless the request `is_whole`.
    pub components: Vec<Component>,
    /// The instructions that declare the constant, a line each; likewise none for a large array.
    pub spirv: Vec<Vec<Token>>,
    /// A tree for each statement, in which each step comes before its operands.
    pub steps: Vec<Step>,
    /// How many more steps there were.
    pub omitted_steps: u32,
    /// The operations of Mesa that were called and that today's Mesa or GLSL treats otherwise.
    pub oddities: Vec<Operation>,
}

/// One node of an expression, with its result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// How many steps it lies under.
    pub depth: u32,
    /// Where it stands.
    pub span: Span,
    /// Its text once macros are expanded, without the middle if it is long.
    pub text: String,
    /// What it does, in a word or two.
    pub action: String,
    /// The names of the operations in the table that it ran.
    pub operations: Vec<String>,
    /// The GLSL name of its result's type, if that is known.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Its result for reading, if that is constant. Only the start of an array is given.
    pub value: Option<String>,
    /// More digits of a floating-point scalar, if `value` does not have them all.
    pub digits: Option<String>,
    /// Its result in glslang, if the whole result differs there and so does this.
    pub in_glslang: Option<String>,
    /// What became of it.
    pub outcome: Outcome,
    /// Why this step, not its operands, is undefined.
    pub undefined: Option<String>,
}

/// What became of a [`Step`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It lost nothing.
    #[default]
    Exact,
    /// Its result is a neighbour of the true one.
    Rounded,
    /// Its result is the low bits of the true one.
    Wrapped,
    /// It or one of its operands is undefined, so its result is only one possible value.
    Undefined,
    /// It depends on an unknown variable.
    Unknown,
    /// The `?:`, `&&` or `||` above it does not use it.
    Skipped,
    /// There is an error in it or under it.
    Failed,
}

impl Outcome {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Rounded => "rounded",
            Self::Wrapped => "wrapped",
            Self::Undefined => "undefined",
            Self::Unknown => "unknown",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }
}

/// One component of a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// How GLSL selects it: `.x` or `[1][0]`; empty for a scalar.
    pub selector: String,
    /// Its value, for reading.
    pub value: String,
    /// Every decimal digit of its value.
    pub exact: String,
    /// Its bits, highest first: a float's sign, exponent and fraction, or an integer's bytes.
    pub fields: Vec<BitField>,
}

/// Neighbouring bits that mean something together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BitField {
    /// What they are.
    pub kind: FieldKind,
    /// Their digits, highest first.
    pub binary: String,
    /// What they say, in a few characters.
    pub meaning: String,
}

/// The role of a [`BitField`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    /// A float's sign.
    Sign,
    /// A float's biased exponent.
    Exponent,
    /// A float's fraction.
    Fraction,
    /// A byte of an integer, or a Boolean's only bit.
    #[default]
    Digits,
}
