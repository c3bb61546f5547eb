//! Looking up SPIR-V names and numbers.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Token};

/// Asks what a name, part of a name or a number could mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// The term as it was typed. `Kind:` in front keeps the search to one table.
    pub term: String,
    /// The most matches to return; all of them if `None`.
    pub limit: Option<u32>,
    /// Also list what each exact match enables or adds.
    pub related: bool,
}

/// The answer to [`Search`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Matches {
    /// The matches, best first.
    pub matches: Vec<Match>,
    /// How many there are without the limit.
    pub total: u32,
    /// For an empty term, the tables that can be listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Group>,
    /// Why there is no match, or no good one.
    pub diagnostics: Vec<Diagnostic>,
}

/// An instruction, enumerant or extension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Match {
    /// The operand kind, `Op`, `Extension`, or an extended set's import name.
    pub kind: String,
    /// The extended set that declares the operand kind, if one does.
    pub set: Option<String>,
    /// The canonical name.
    pub name: String,
    /// The number; `None` for an extension.
    pub value: Option<u32>,
    /// Other names for the same number.
    pub aliases: Vec<String>,
    /// The name that later grammars and spirv-dis use, if that is another.
    pub latest_name: Option<String>,
    /// The version that made it core.
    pub min_version: Option<String>,
    /// The last version that has it.
    pub max_version: Option<String>,
    /// The capabilities that the grammar lists for it.
    pub capabilities: Vec<String>,
    /// The extensions that the grammar lists for it.
    pub extensions: Vec<String>,
    /// Whether Khronos may still change it.
    pub provisional: bool,
    /// A term that finds it first.
    pub term: String,
    /// Whether the search term is its number or one of its names, rather than close to one.
    pub exact: bool,
    /// Whether its number is a bit of a mask, and so reads best in hex.
    pub mask: bool,
    /// What sort of thing it is, in words: `Memory instruction`.
    pub description: String,
    /// Where it can be used, in words.
    pub availability: String,
    /// Its capabilities and extensions, each list under a title that says what it means here.
    pub requirements: Vec<Group>,
    /// Its operands or parameters.
    pub operands: Vec<Operand>,
    /// If asked for: what it enables or adds, by kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Group>,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Operand {
    /// The specification's name for it.
    pub name: String,
    /// Its kind, with a term if the kind has enumerants.
    pub kind: Token,
    /// `?` if it is optional, `*` if it repeats, otherwise empty.
    pub quantifier: String,
}

/// Names under a title.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// The title.
    pub title: String,
    /// The names.
    pub names: Vec<Token>,
}
