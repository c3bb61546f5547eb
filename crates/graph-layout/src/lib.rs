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

mod ranks;
mod tighten;

use spvlens_protocol::layout::{Arrange, Arranged, Link, Route};

use crate::ranks::{Bends, Ranked, ranked};
use crate::tighten::{Leg, tighten};

const MARGIN: i32 = 16;
/// How far an arrow runs straight where it meets a box; less than half the gap between ranks.
const STEP: i32 = 14;
/// How far it runs straight on each side of the middle of its label.
const LABEL_RUN: i32 = 8;
/// How far a loop from a box to itself stands out on its right.
const LOOP_REACH: i32 = 28;

/// Where everything goes.
pub fn arrange(request: &Arrange) -> Arranged {
    let Ranked { mut items, bends } = ranked(request);
    let legs = (request.links.iter().zip(&bends)).flat_map(|(link, bends)| {
        let ends = [link.from, link.to].map(|it| it as usize);
        let path = bends
            .clone()
            .map(|it| Vec::from_iter([ends[0]].into_iter().chain(it.items).chain([ends[1]])));
        let (path, weight) = (path.unwrap_or_default(), link.weight.max(1));
        (1..path.len()).map(move |it| Leg {
            ends: [path[it - 1], path[it]],
            weight,
        })
    });
    tighten(&mut items, &Vec::from_iter(legs));

    let frames = (request.boxes.iter().zip(&items)).map(|(size, it)| {
        let size = size.map(|it| it as i32);
        ([it.x - size[0] / 2, it.y - size[1] / 2], size)
    });
    let frames = Vec::from_iter(frames);
    let route = |(link, bends): (&Link, Option<Bends>)| {
        let [Some(&from), Some(&to)] = [link.from, link.to].map(|it| frames.get(it as usize))
        else {
            return Route::default();
        };
        let Some(bends) = bends else {
            return loop_beside(from, link.label[0] as i32);
        };
        let mut points = Vec::from_iter(items[bends.items].iter().map(|it| [it.x, it.y]));
        let label = bends.label.map(|it| points[it]);
        // An arrow bends toward its points without touching them, except along a straight run.
        if let Some((index, [x, y])) = bends.label.zip(label) {
            let down = (to.0[1] - from.0[1]).signum() * LABEL_RUN;
            points.splice(index..=index, [-down, 0, down].map(|it| [x, y + it]));
        }
        for (end, other) in [(from, to), (to, from)] {
            let next = points.first().copied().unwrap_or(other.0);
            points.splice(..0, port(end, next));
            points.reverse();
        }
        let label = label.unwrap_or(points[0]);
        Route { points, label }
    };
    let routes = request.links.iter().zip(bends).map(route).collect();
    with_margin(request, frames.iter().map(|it| it.0).collect(), routes)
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
