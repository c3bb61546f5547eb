//! A search's answer, shaped for reading.

use serde::{Deserialize, Serialize};

use super::{Details, Explanation, Group, LiteralString, Mask};
use crate::Diagnostic;

/// Asks what a term could mean, in words and pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Browse {
    /// The term as it was typed, with its table and its filters.
    pub term: String,
    /// The most rows to return; all of them if `None`.
    pub limit: Option<u32>,
    /// How many exact rows get their [`Details`], counting from the best.
    pub details: u32,
    /// Also give the index, the facets and the lists.
    pub controls: bool,
    /// Also give an [`Explanation`] with the details, and find entries by their spelling in GLSL.
    pub explain: bool,
}

/// The answer to [`Browse`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The matches, best first.
    pub rows: Vec<Row>,
    /// How many there are without the limit.
    pub total: u32,
    /// The operand kinds and extended sets that the term names as a whole.
    pub tables: Vec<Row>,
    /// What else the term can be read as: a mask, a word of a header, part of a table's name.
    pub readings: Vec<Group>,
    /// The mask that the term is about.
    pub mask: Option<Mask>,
    /// The literal string that the term is, as text or as words.
    pub string: Option<LiteralString>,
    /// For a term with nothing but filters, the tables.
    pub index: Vec<Choice>,
    /// The ways to narrow the search.
    pub facets: Vec<Facet>,
    /// For a search among the extensions, all the matches as texts to copy.
    pub lists: Vec<List>,
    /// What is wrong with the term, or why there is no good match.
    pub diagnostics: Vec<Diagnostic>,
}

/// A match in one line. A text that does not apply to it is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The canonical name.
    pub name: String,
    /// The number, in hex for a mask.
    pub value: String,
    /// What sort of thing it is: `Memory instruction`.
    pub description: String,
    /// Where it can be used: `Core 1.3`.
    pub status: String,
    /// For a capability or an extension, the environments that allow it on some terms.
    pub environments: String,
    /// For an extension, the environments that LLVM's back end lists it for.
    pub llvm: String,
    /// A term that finds it first.
    pub term: String,
    /// Whether the search term is its number, one of its names, or a name that unlocks it.
    pub exact: bool,
    /// The Vulkan or OpenCL name through which it was found.
    pub unlocked_by: Option<String>,
    /// The spelling in GLSL through which it was found.
    pub found_by_glsl: Option<String>,
    /// If asked for: what it does.
    pub explanation: Option<Explanation>,
    /// If asked for: everything else about it.
    pub details: Option<Details>,
}

/// Asks for a summary of one item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preview {
    /// The item's own term, as a token or a row has it.
    pub term: String,
}

/// The answer to [`Preview`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The item, with its explanation; `None` if no item has exactly this term.
    pub row: Option<Row>,
    /// Where it can be used, what it needs and what it takes.
    pub facts: Vec<Group>,
}

/// One way to narrow a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facet {
    /// `Kind`, `Version`, `Vendor` or `Environment`.
    pub title: String,
    /// The first does not narrow it at all.
    pub choices: Vec<Choice>,
}

/// A table or a filter that a search could have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
pub struct List {
    /// What form that is.
    pub label: String,
    /// The list.
    pub text: String,
}
