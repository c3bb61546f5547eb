//! Constant expressions to exact bits.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Highlight};

/// Asks what an expression folds to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Fold {
    /// The expression.
    pub text: String,
    /// Also give `components` and `highlights`.
    pub explain: bool,
}

/// The answer to [`Fold`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Folded {
    /// The GLSL name of the result's type; `None` after an error.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// The result as GLSL that folds back to the same bits; `None` after an error.
    pub value: Option<String>,
    /// Each component's bits in hex, matrices by column.
    pub bits: Vec<String>,
    /// Why the result is undefined, if it is.
    pub undefined: Option<String>,
    /// Each component in full, in the order of `bits`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Component>,
    /// Colours for the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// One component of a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Component {
    /// How GLSL selects it: `.x` or `[1][0]`; empty for a scalar.
    pub selector: String,
    /// Its value, for reading.
    pub value: String,
    /// Its bits, highest first: a float's sign, exponent and fraction, or an integer's bytes.
    pub fields: Vec<BitField>,
}

/// Neighbouring bits that mean something together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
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
