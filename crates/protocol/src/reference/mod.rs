//! Looking up SPIR-V names and numbers: [`Search`] for scripts, and [`Browse`] for people.

mod browse;
mod details;
mod search;

use serde::{Deserialize, Serialize};

pub use self::browse::{Browse, Card, Choice, Facet, List, Page, Preview, Row};
pub use self::details::{Details, Edge, Explanation, Graph, Group, Link, Node, Word};
pub use self::search::{Match, Matches, OpenClTerm, Operand, Search, VulkanTerm};

/// A value of a mask kind, with every bit that it could have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
pub struct Bit {
    /// Its name; `None` if it is unknown.
    pub name: Option<String>,
    /// Its value.
    pub value: u32,
}

/// A literal string both ways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LiteralString {
    /// The text.
    pub text: String,
    /// The words, with the terminator and the padding.
    pub words: Vec<u32>,
}
