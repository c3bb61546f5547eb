//! A module's bytes, and what they are spent on.

use serde::{Deserialize, Serialize};

use crate::Token;

/// The bytes in one line of a [`DumpWords`].
pub const DUMP_LINE_BYTES: u32 = 16;

/// Asks for a run of the binary in hex, with whatever follows its last whole instruction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DumpWords {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
    /// The first line.
    pub start: u32,
    /// How many lines.
    pub count: u32,
    /// Give each word's value, rather than its bytes in the order of the file.
    pub as_words: bool,
}

/// The answer to [`DumpWords`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dumped {
    /// The words, in order. The last of a file may be short.
    pub words: Vec<DumpedWord>,
}

/// Four bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DumpedWord {
    /// In hex.
    pub hex: String,
    /// As ASCII, with a dot for anything else.
    pub text: String,
    /// Its instruction; `None` in the header and in what could not be read.
    pub row: Option<u32>,
    /// Whether it is the instruction's first.
    pub is_first: bool,
    /// What it is: `OpTypeInt: Width`.
    pub about: String,
}

/// Asks where a module's size goes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MeasureSize {
    /// The number given to [`Open`](super::Open).
    pub module: u32,
}

/// The answer to [`MeasureSize`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// By section, by opcode and by function.
    pub charts: Vec<Chart>,
}

/// One way to divide the size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// Which way.
    pub title: String,
    /// The parts. The smallest of a long list are summed up as one.
    pub shares: Vec<Share>,
}

/// A bar of a [`Chart`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// What it is.
    pub name: Token,
    /// Its size.
    pub bytes: u32,
    /// How many instructions make it up.
    pub count: u32,
    /// The first of them.
    pub row: Option<u32>,
}
