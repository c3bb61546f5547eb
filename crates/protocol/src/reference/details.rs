//! One match in full, shaped for reading.

use serde::{Deserialize, Serialize};

use crate::Token;

/// Everything about a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// What it is and what it needs.
    pub facts: Vec<Group>,
    /// For an instruction, its words in order.
    pub layout: Vec<Word>,
    /// For a capability that implies another or is implied by one, the picture of that.
    pub graph: Option<Graph>,
    /// What follows from it. These lists can be long.
    pub consequences: Vec<Group>,
    /// The texts that define it, the most useful first.
    pub links: Vec<Link>,
    /// Whether a qualifier of `GL_EXT_spirv_intrinsics` can be written for it.
    pub is_declarable: bool,
}

/// What an entry does. The page downloads these texts apart from the tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// One or two sentences, or none. Their plain tokens are prose, and the rest is code.
    pub sentences: Vec<Token>,
    /// The ways to write it in GLSL, a line each.
    pub glsl: Option<Group>,
    /// An expression that shows it in Fold.
    pub example: Option<String>,
    /// For a capability, what makes a module need it.
    pub needed_for: Option<Group>,
}

/// Names or sentences under a title.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The title.
    pub title: String,
    /// The names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<Token>,
    /// The sentences. Their plain tokens are prose, and the rest is code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Vec<Token>>,
    /// Where a specification has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A part of an instruction: half of the first word, or an operand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Where it starts: `word 2`.
    pub place: String,
    /// The specification's name for it.
    pub name: String,
    /// Its kind, or its value if that is fixed.
    pub content: Token,
    /// How often it occurs and how long it is, unless it is always one word.
    pub note: String,
    /// Whether an instruction may lack it.
    pub optional: bool,
}

/// Names with arrows between them, left to right. Widths count characters, and heights lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// The width of the picture.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// The first is the one that the picture is about.
    pub nodes: Vec<Node>,
    /// The arrows.
    pub edges: Vec<Edge>,
}

/// A box in a [`Graph`], one line high.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// A name, or a count of those that are left out.
    pub label: Token,
    /// Its left edge.
    pub x: u32,
    /// Its top edge, in half lines.
    pub y: u32,
    /// Its width.
    pub width: u32,
}

/// An arrow in a [`Graph`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// The index of the node that implies.
    pub from: u32,
    /// The index of the node that is implied.
    pub to: u32,
}

/// A place in a specification.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The document's name.
    pub label: String,
    /// The address.
    pub url: String,
}
