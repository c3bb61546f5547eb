//! Has dagre put the boxes in ranks, and the boxes and arrows of each rank in order.

use std::ops::Range;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{Align, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use spvlens_protocol::layout::{Arrange, Link};

use crate::LOOP_REACH;
use crate::tighten::Item;

const BOX_GAP: i32 = 24;
const ARROW_GAP: i32 = 14;
const RANK_GAP: i32 = 36;

/// A larger graph is aligned to the left. Centring each box over those below it makes a long one wander.
const MAX_CENTRED_BOXES: usize = 100;

pub(crate) struct Ranked {
    /// The middles of the boxes, and then the points of the arrows.
    pub(crate) items: Vec<Item>,
    /// For each link. One from a box to itself, or to no box, has none.
    pub(crate) bends: Vec<Option<Bends>>,
}

/// The points that an arrow passes between its boxes, one in each rank.
#[derive(Clone)]
pub(crate) struct Bends {
    pub(crate) items: Range<usize>,
    /// Which of them has the label, counted from the first.
    pub(crate) label: Option<usize>,
}

pub(crate) fn ranked(request: &Arrange) -> Ranked {
    let mut graph = Graph::with_options(GraphOptions {
        multigraph: true,
        ..GraphOptions::default()
    });
    let has_boxes = |link: &Link| (link.from.max(link.to) as usize) < request.boxes.len();
    // dagre's own loops can run through the box, so it is asked for room beside the box instead.
    let mut widths = Vec::from_iter(request.boxes.iter().map(|it| it[0] as i32));
    for link in (request.links.iter()).filter(|it| it.from == it.to && has_boxes(it)) {
        let index = link.to as usize;
        widths[index] = (request.boxes[index][0] + 2 * link.label[0]) as i32 + 2 * LOOP_REACH;
    }
    for (index, (&[_, height], &width)) in request.boxes.iter().zip(&widths).enumerate() {
        let label = NodeLabel {
            width: width.into(),
            height: height.into(),
            ..NodeLabel::default()
        };
        graph.set_node(index.to_string(), Some(label));
    }
    for (index, link) in request.links.iter().enumerate() {
        if link.from != link.to && has_boxes(link) {
            let label = EdgeLabel {
                width: link.label[0].into(),
                height: link.label[1].into(),
                weight: link.weight.max(1).into(),
                labelpos: LabelPos::Center,
                ..EdgeLabel::default()
            };
            let (from, to) = (link.from.to_string(), link.to.to_string());
            graph.set_edge(from, to, Some(label), Some(&index.to_string()));
        }
    }
    if !request.boxes.is_empty() {
        let options = LayoutOptions {
            nodesep: BOX_GAP.into(),
            edgesep: ARROW_GAP.into(),
            ranksep: RANK_GAP.into(),
            tie_keep_first: true,
            align: (request.boxes.len() > MAX_CENTRED_BOXES).then_some(Align::UL),
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));
    }

    let rounded = |it: Option<f64>| it.unwrap_or_default().round() as i32;
    let middle = |(index, width): (usize, &i32)| {
        let node = graph.node(&index.to_string());
        Item {
            x: rounded(node.and_then(|it| it.x)),
            y: rounded(node.and_then(|it| it.y)),
            reach: (width + BOX_GAP) / 2,
            is_box: true,
        }
    };
    let mut items = Vec::from_iter(widths.iter().enumerate().map(middle));
    let bends = |(index, link): (usize, &Link)| {
        let (from, to) = (link.from.to_string(), link.to.to_string());
        let edge = graph.edge(&from, &to, Some(&index.to_string()))?;
        // The first and the last are on the boxes.
        let inner = edge.points.get(1..edge.points.len().checked_sub(1)?)?;
        let label = inner
            .iter()
            .position(|it| link.label[0] > 0 && Some(it.y) == edge.y);
        let start = items.len();
        items.extend(inner.iter().enumerate().map(|(index, point)| Item {
            x: rounded(Some(point.x)),
            y: rounded(Some(point.y)),
            reach: (ARROW_GAP
                + if label == Some(index) {
                    link.label[0] as i32
                } else {
                    0
                })
                / 2,
            is_box: false,
        }));
        Some(Bends {
            items: start..items.len(),
            label,
        })
    };
    let bends = request.links.iter().enumerate().map(bends).collect();
    Ranked { items, bends }
}
