//! Any graph gets a picture in which boxes are apart and arrows join them.

use spvlens_protocol::layout::{Arrange, Link};

#[test]
fn boxes_never_overlap_and_arrows_touch_their_boxes() {
    let mut seed = 7_u64;
    let mut below = |bound: u32| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as u32 % bound
    };
    for _ in 0..150 {
        let count = 1 + below(12);
        let boxes = Vec::from_iter((0..count).map(|_| [40 + below(300), 27 + below(130)]));
        let link = |_| Link {
            from: below(count),
            to: below(count),
            label: [below(2) * 40, 12],
            weight: 1 + below(3) as u8,
        };
        let request = Arrange {
            links: (0..count * 3 / 2).map(link).collect(),
            boxes,
        };
        let arranged = spvlens_graph_layout::arrange(&request);

        let span = |node: u32, axis: usize| {
            let start = arranged.boxes[node as usize][axis];
            start..=start + request.boxes[node as usize][axis] as i32
        };
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let is_apart = |axis| {
                span(a, axis).end() < span(b, axis).start()
                    || span(b, axis).end() < span(a, axis).start()
            };
            assert!(is_apart(0) || is_apart(1), "{request:?}");
        }
        for (link, route) in request.links.iter().zip(&arranged.routes) {
            for (node, point) in [
                (link.from, route.points[0]),
                (link.to, *route.points.last().unwrap()),
            ] {
                assert!(
                    (0..2).all(|axis| span(node, axis).contains(&point[axis])),
                    "{request:?}"
                );
            }
            // The page draws through the middle of each leg, and so through a point between two upright legs.
            let [x, y] = route.label;
            let is_upright_run = |run: &[[i32; 2]]| {
                let heights = [run[0][1], run[run.len() - 1][1]];
                run.iter().all(|it| it[0] == x) && (heights[0] + heights[1]).abs_diff(2 * y) <= 2
            };
            let legs = if link.from == link.to { 1 } else { 2 };
            assert!(
                link.label[0] == 0 || route.points.windows(legs + 1).any(is_upright_run),
                "{link:?} has its label beside {route:?}"
            );
            assert!(route.points.iter().all(|point| (0..2).all(|axis| (0..arranged.size[axis]).contains(&point[axis]))));
        }
    }
}

#[test]
fn the_arrows_around_each_if_of_a_long_run_stay_beside_it() {
    // Each header leads to a block and twice to the next header, and two arrows pass them all.
    let (count, width) = (16, 300);
    let mut ends = vec![[0, 2 * count]; 2];
    for header in (0..count).map(|it| 2 * it) {
        let (block, next) = (header + 1, header + 2);
        ends.extend([
            [header, next],
            [header, block],
            [header, next],
            [block, next],
        ]);
    }
    let link = |&[from, to]: &[u32; 2]| Link {
        from,
        to,
        label: [37, 12],
        weight: 1,
    };
    let request = Arrange {
        boxes: vec![[width, 100]; 2 * count as usize + 1],
        links: ends.iter().map(link).collect(),
    };
    let arranged = spvlens_graph_layout::arrange(&request);
    for route in &arranged.routes[2..] {
        let sideways = route
            .points
            .windows(2)
            .map(|it| it[0][0].abs_diff(it[1][0]));
        assert!(sideways.sum::<u32>() < 2 * width, "{route:?}");
    }
}
