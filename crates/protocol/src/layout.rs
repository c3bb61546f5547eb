//! Placing the boxes and arrows of a graph, from top to bottom. Lengths are pixels.
//!
//! This is no [`Request`](crate::Request): a worker of its own answers it, so that its code is
//! loaded only when a graph is first drawn.

use serde::{Deserialize, Serialize};

/// Asks where boxes of these sizes go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrange {
    /// The width and height of each box.
    pub boxes: Vec<[u32; 2]>,
    /// The arrows.
    pub links: Vec<Link>,
}

/// An arrow to be routed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    /// The index of the box that should be the higher.
    pub from: u32,
    /// That of the other.
    pub to: u32,
    /// The width and height of its label.
    pub label: [u32; 2],
    /// How much it matters that the arrow is short and straight, from 1.
    pub weight: u8,
}

/// The answer to [`Arrange`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arranged {
    /// The width and height of the whole.
    pub size: [i32; 2],
    /// The top left corner of each box.
    pub boxes: Vec<[i32; 2]>,
    /// The way of each arrow.
    pub routes: Vec<Route>,
}

/// The way of an arrow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// From the edge of one box to that of the other; none if the link names no box.
    pub points: Vec<[i32; 2]>,
    /// The middle of its label.
    pub label: [i32; 2],
}
