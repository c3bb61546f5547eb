//! Where a block's members lie.

use serde::{Deserialize, Serialize};

use super::Specialization;

/// A struct with a layout that is no descriptor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The variable's name, or else the struct's.
    pub name: String,
    /// The variable, or else the struct.
    pub row: u32,
    /// The struct's name.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The storage class.
    pub storage_class: String,
    /// For push constants the start of their range, and otherwise 0.
    pub offset: u32,
    /// The bytes from there to the end of the last member. A range is widened to multiples of 4.
    pub size: Option<u32>,
    /// Its members.
    pub members: Vec<Member>,
    /// The layout rules that it meets or breaks.
    pub rules: Vec<LayoutRule>,
}

/// A member of a struct with a layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its name, or `_m` and its index.
    pub name: String,
    /// The decoration that gives its offset, or else its struct.
    pub row: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Where it starts in its struct.
    pub offset: Option<u32>,
    /// Where it starts in the block, within the first element of any array around it.
    pub absolute_offset: Option<u32>,
    /// Its bytes. An array's or a matrix's are its count times its stride, and a runtime array has none.
    pub size: Option<u32>,
    /// The length of each dimension of an array, outermost first; none for a runtime array.
    pub array_lengths: Vec<Option<u32>>,
    /// The stride of each.
    pub array_strides: Vec<Option<u32>>,
    /// For a matrix, the distance between its columns or its rows.
    pub matrix_stride: Option<u32>,
    /// For a matrix, whether it lies row by row.
    pub is_row_major: Option<bool>,
    /// The members of a struct, or of an array's struct.
    pub members: Vec<Member>,
}

/// How a layout stands to one set of rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LayoutRule {
    /// `std140`, `std430` or `scalar`.
    pub name: String,
    /// Whether every alignment that it asks for is met.
    pub is_satisfied: bool,
    /// The same with the relaxed block layout of Vulkan 1.1, in which a vector is aligned as its components.
    pub is_satisfied_relaxed: bool,
    /// Whether the offsets and strides are the very ones that it assigns.
    pub is_exact: bool,
    /// The first thing that breaks it.
    pub reason: Option<String>,
}

/// Asks for one block of an open module in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapBlock {
    /// The number given to [`Open`](crate::inspect::Open).
    pub module: u32,
    /// Values for specialization constants.
    pub spec: Vec<Specialization>,
    /// The row of a binding that is a block, or of a [`Block`].
    pub row: u32,
}

/// The answer to [`MapBlock`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockMap {
    /// Its members and rules.
    pub block: Block,
    /// Its bytes, 16 to a line.
    pub lines: Vec<MapLine>,
    /// What the lines or the members leave out.
    pub remark: Option<String>,
    /// Structs with the same layout for C11 or C++11.
    pub c: String,
    /// The same for Rust.
    pub rust: String,
}

/// Sixteen bytes of a block, or any number of such lines that one cell fills.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapLine {
    /// The first byte.
    pub offset: u32,
    /// What lies there, in order.
    pub cells: Vec<MapCell>,
}

/// A part of a [`MapLine`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapCell {
    /// Its first byte within the line.
    pub start: u32,
    /// Its bytes within the line.
    pub width: u32,
    /// What it is.
    pub kind: CellKind,
    /// What it is called: `taps[0][1].gain`.
    pub label: String,
    /// Its type, and all of its bytes.
    pub detail: String,
    /// The index of the block's member that it belongs to.
    pub member: u32,
    /// Its own member's row.
    pub row: Option<u32>,
}

/// What a cell stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellKind {
    /// A scalar, a vector, or a column or row of a matrix.
    #[default]
    Value,
    /// Bytes that hold nothing.
    Padding,
    /// The other elements of an array.
    Rest,
}
