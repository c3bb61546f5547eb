//! The table of operations: searched, and written as C.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Token};

/// Asks for the operations that match some words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FindOperations {
    /// Words of any name, type or description; with none, all are listed.
    pub term: String,
}

/// The answer to [`FindOperations`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Operations {
    /// The matches, best first, and otherwise in the order of Mesa's enum.
    pub operations: Vec<Operation>,
    /// Why there are none.
    pub diagnostics: Vec<Diagnostic>,
}

/// One row of the table. Code in its sentences is quoted in backticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    /// `bit_not`
    pub name: String,
    /// How an expression calls it: `ir::bit_not`.
    pub path: String,
    /// `ir_unop_bit_not`, if Mesa has it.
    pub enum_name: Option<String>,
    /// How Mesa prints it: `~`.
    pub printable_name: String,
    /// The most operands that it takes.
    pub arity: u32,
    /// Where it comes from.
    pub origin: Origin,
    /// What it does.
    pub summary: String,
    /// Its overloads, as the GLSL specification would declare them.
    pub signatures: Vec<String>,
    /// The SPIR-V instructions that do the same job.
    pub spirv: Vec<Token>,
    /// The GLSL operators and functions that are this operation.
    pub spellings: Vec<String>,
    /// The run-time state that it needs, if it cannot fold.
    pub needs: Option<String>,
    /// How today's Mesa differs.
    pub in_todays_mesa: Option<String>,
    /// How GLSL differs.
    pub in_glsl: Option<String>,
    /// A call of it.
    pub example: String,
    /// What that folds to.
    pub result: Option<String>,
}

/// Where an [`Operation`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The revision of Mesa that `ir::` follows.
    #[default]
    Base,
    /// A later revision.
    Added,
    /// A GLSL function for which Mesa has no operation.
    Glsl,
}

impl Origin {
    /// `base`, `added` or `glsl`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Added => "added",
            Self::Glsl => "glsl",
        }
    }
}

/// Asks for the base operations as a C header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportOperations {
    /// What to write.
    pub part: Part,
}

/// What an [`ExportOperations`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The three below.
    #[default]
    All,
    /// The enum, with its sentinels.
    Enum,
    /// The array of printable names.
    Names,
    /// The folding function, with the enum.
    Fold,
}

impl Part {
    /// Every part, in the order to offer them.
    pub const ALL: &[Self] = &[Self::All, Self::Enum, Self::Names, Self::Fold];

    /// `all`, `enum`, `names` or `fold`.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Enum => "enum",
            Self::Names => "names",
            Self::Fold => "fold",
        }
    }

    /// The part that has this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let mut parts = Self::ALL.iter().copied();
        parts.find(|part| part.name().eq_ignore_ascii_case(name))
    }
}
