//! Looking up SPIR-V names and numbers.

mod details;
mod item;

use serde::{Deserialize, Serialize};

pub use self::details::{Details, Edge, Graph, Group, Link, Node, Word};
pub use self::item::{Match, OpenClTerm, Operand, VulkanTerm};
use crate::Diagnostic;

/// Asks what a name, part of a name or a number could mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// The term as it was typed, with its table and its filters.
    pub term: String,
    /// The most matches to return; all of them if `None`.
    pub limit: Option<u32>,
    /// Also name what each exact match implies, is implied by, and enables or adds.
    pub related: bool,
    /// How many exact matches get their [`Details`], counting from the best.
    pub details: u32,
    /// Also give what a browser of the tables offers: the index, the facets and the lists.
    pub browse: bool,
}

/// The answer to [`Search`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Matches {
    /// The matches, best first.
    pub matches: Vec<Match>,
    /// How many there are without the limit.
    pub total: u32,
    /// The operand kinds and extended sets that the term names as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Match>,
    /// What else the term can be read as: a mask, a word of a header, a table's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<Group>,
    /// The mask that the term is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask: Option<Mask>,
    /// The literal string that the term is, as text or as words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub string: Option<LiteralString>,
    /// For a term with nothing but filters, the tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub index: Vec<Choice>,
    /// The ways to narrow the search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facets: Vec<Facet>,
    /// For a search among the extensions, all the matches as texts to copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lists: Vec<List>,
    /// What is wrong with the term, or why there is no good match.
    pub diagnostics: Vec<Diagnostic>,
}

/// A value of a mask kind, with every bit that it could have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mask {
    /// The kind, as it stands before the colon in a term.
    pub kind: String,
    /// The value.
    pub value: u32,
    /// The value as names, with `|` between them, and then the unknown bits as a number.
    pub names: String,
    /// The bits of the value that have no name.
    pub unknown_bits: u32,
    /// The kind's named bits, then the unknown ones that are set.
    pub bits: Vec<Bit>,
}

/// A bit of a mask. A few debug-info flags stand for two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bit {
    /// Its name; `None` if it is unknown.
    pub name: Option<String>,
    /// Its value.
    pub value: u32,
}

/// A literal string both ways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiteralString {
    /// The text.
    pub text: String,
    /// The words, with the terminator and the padding.
    pub words: Vec<u32>,
}

/// One way to narrow a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facet {
    /// `Kind`, `Version`, `Vendor` or `Environment`.
    pub title: String,
    /// The first does not narrow it at all.
    pub choices: Vec<Choice>,
}

/// A table or a filter that a search could have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// What it is called.
    pub label: String,
    /// The heading that it stands under. Choices under one heading come together.
    pub group: String,
    /// How many matches it would leave, where that is known.
    pub count: Option<u32>,
    /// Whether the term has it.
    pub chosen: bool,
    /// The term with this choice made.
    pub term: String,
}

/// Names in a form that something else reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct List {
    /// What form that is.
    pub label: String,
    /// The list.
    pub text: String,
}
