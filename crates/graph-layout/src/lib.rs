//! Places the boxes and arrows of a graph, with dagre. It knows nothing of what they stand for.
//!
//! This crate is internal to spvlens, and its Rust items may change in any release.
//!
//! ```
//! use spvlens_protocol::layout::{Arrange, Link};
//!
//! let links = vec![Link { from: 0, to: 1, ..Link::default() }];
//! let arranged = spvlens_graph_layout::arrange(&Arrange { boxes: vec![[80, 20]; 2], links });
//! assert!(arranged.boxes[0][1] + 20 < arranged.boxes[1][1]);
//! ```

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use spvlens_protocol::layout::{Arrange, Arranged, Link, Route};

const MARGIN: i32 = 16;
/// How far an arrow runs straight where it meets a box; less than half the gap between ranks.
const STEP: i32 = 14;
/// How far it runs straight on each side of the middle of its label.
const LABEL_RUN: i32 = 8;
/// How far a loop from a box to itself stands out on its right.
const LOOP_REACH: i32 = 28;

/// Where everything goes.
pub fn arrange(request: &Arrange) -> Arranged {
    let mut graph = Graph::with_options(GraphOptions {
        multigraph: true,
        ..GraphOptions::default()
    });
    let size_of = |index: u32| {
        request
            .boxes
            .get(index as usize)
            .map(|size| size.map(|it| it as i32))
    };
    // dagre's own loops can run through the box, so it is asked for room beside the box instead.
    let mut room = vec![0; request.boxes.len()];
    for link in request
        .links
        .iter()
        .filter(|link| link.from == link.to && size_of(link.to).is_some())
    {
        room[link.to as usize] = LOOP_REACH + link.label[0] as i32;
    }
    for (index, (&[width, height], &room)) in request.boxes.iter().zip(&room).enumerate() {
        let label = NodeLabel {
            width: f64::from(width) + f64::from(2 * room),
            height: height.into(),
            ..NodeLabel::default()
        };
        graph.set_node(index.to_string(), Some(label));
    }
    for (index, link) in request.links.iter().enumerate() {
        if link.from != link.to && size_of(link.from).and(size_of(link.to)).is_some() {
            let label = EdgeLabel {
                width: link.label[0].into(),
                height: link.label[1].into(),
                weight: link.weight.max(1).into(),
                labelpos: dagre::layout::types::LabelPos::Center,
                ..EdgeLabel::default()
            };
            graph.set_edge(
                link.from.to_string(),
                link.to.to_string(),
                Some(label),
                Some(&index.to_string()),
            );
        }
    }
    if !request.boxes.is_empty() {
        let options = LayoutOptions {
            nodesep: 24.0,
            edgesep: 14.0,
            ranksep: 36.0,
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));
    }

    let point =
        |x: Option<f64>, y: Option<f64>| [x, y].map(|it| it.unwrap_or_default().round() as i32);
    let corner = |(index, size): (usize, &[u32; 2])| {
        let [x, y] = graph
            .node(&index.to_string())
            .map_or([0, 0], |node| point(node.x, node.y));
        [x - size[0] as i32 / 2, y - size[1] as i32 / 2]
    };
    let boxes = Vec::from_iter(request.boxes.iter().enumerate().map(corner));
    let route = |(index, link): (usize, &Link)| {
        let ends = [link.from, link.to].map(|end| Some((*boxes.get(end as usize)?, size_of(end)?)));
        let [Some(from), Some(to)] = ends else {
            return Route::default();
        };
        let Some(edge) = graph.edge(
            &link.from.to_string(),
            &link.to.to_string(),
            Some(&index.to_string()),
        ) else {
            return loop_beside(from, link.label[0] as i32);
        };
        let mut points = Vec::from_iter(edge.points.iter().map(|it| point(Some(it.x), Some(it.y))));
        let label = point(edge.x, edge.y);
        // An arrow bends toward its points without touching them, except along a straight run.
        let labelled = points.iter().position(|&it| it == label);
        if let Some(index) = labelled.filter(|_| link.label[0] > 0) {
            let down = (to.0[1] - from.0[1]).signum() * LABEL_RUN;
            let run = [-down, 0, down].map(|it| [label[0], label[1] + it]);
            points.splice(index..=index, run);
        }
        for end in [from, to] {
            if let [_, next, ..] = points[..] {
                points.splice(..1, port(end, next));
            }
            points.reverse();
        }
        Route { points, label }
    };
    let routes = request.links.iter().enumerate().map(route).collect();
    with_margin(request, boxes, routes)
}

/// A box's corner and size.
type Frame = ([i32; 2], [i32; 2]);

/// The place on the top or bottom edge of a box that faces `toward`, and a step straight out from it.
fn port(([x, y], [width, height]): Frame, toward: [i32; 2]) -> [[i32; 2]; 2] {
    let (middle, reach) = (x + width / 2, (width / 2 - 8).max(0));
    // Arrows from afar keep their order along the edge, and so stay apart.
    let aside = f64::from(toward[0] - middle);
    let along = f64::from(reach) * aside / (aside.abs() + f64::from(reach) / 2.0 + 1.0);
    let heights = if toward[1] < y {
        [y, y - STEP]
    } else {
        [y + height, y + height + STEP]
    };
    heights.map(|y| [middle + along as i32, y])
}

fn loop_beside(([x, y], [width, height]): Frame, label_width: i32) -> Route {
    let (right, top, bottom) = (x + width, y + height / 4, y + height * 3 / 4);
    let far = right + LOOP_REACH - 4 + label_width / 2;
    Route {
        points: vec![[right, top], [far, top], [far, bottom], [right, bottom]],
        label: [far, y + height / 2],
    }
}

/// Moves everything to within the margin, and measures the whole.
fn with_margin(request: &Arrange, mut boxes: Vec<[i32; 2]>, mut routes: Vec<Route>) -> Arranged {
    let (mut size, labels) = ([0; 2], request.links.iter().map(|link| link.label));
    for axis in 0..2 {
        let mut extents = Vec::new();
        for (corner, size) in boxes.iter().zip(&request.boxes) {
            extents.extend([corner[axis], corner[axis] + size[axis] as i32]);
        }
        for (route, label) in routes.iter().zip(labels.clone()) {
            let half = label[axis] as i32 / 2;
            extents.extend(route.points.iter().map(|point| point[axis]));
            extents.extend(
                [route.label[axis] - half, route.label[axis] + half]
                    .into_iter()
                    .filter(|_| half > 0),
            );
        }
        let shift = MARGIN - extents.iter().min().unwrap_or(&0);
        size[axis] = extents.iter().max().unwrap_or(&0) + shift + MARGIN;
        let routed = routes
            .iter_mut()
            .flat_map(|route| route.points.iter_mut().chain([&mut route.label]));
        boxes
            .iter_mut()
            .chain(routed)
            .for_each(|point| point[axis] += shift);
    }
    Arranged {
        size,
        boxes,
        routes,
    }
}
