//! Shortens the sideways runs of arrows. dagre often leaves a box or a bend at the far edge of a wide picture.

/// A move can make room for another, so they are repeated. Few graphs gain anything after this many rounds.
const ROUNDS: usize = 40;

/// A box, or a point that an arrow passes. All of one rank have the same `y`.
pub(crate) struct Item {
    pub(crate) x: i32,
    pub(crate) y: i32,
    /// How much room it needs on each side.
    pub(crate) reach: i32,
    pub(crate) is_box: bool,
}

/// A piece of an arrow, between two items.
pub(crate) struct Leg {
    pub(crate) ends: [usize; 2],
    pub(crate) weight: u8,
}

/// Moves items sideways, toward those that their legs lead to. Each rank keeps its order.
pub(crate) fn tighten(items: &mut [Item], legs: &[Leg]) {
    let mut order = Vec::from_iter(0..items.len());
    order.sort_by_key(|&it| (items[it].y, items[it].x));
    let mut beside = vec![[None; 2]; items.len()];
    for pair in order.windows(2) {
        if items[pair[0]].y == items[pair[1]].y {
            beside[pair[0]][1] = Some(pair[1]);
            beside[pair[1]][0] = Some(pair[0]);
        }
    }
    let mut linked = vec![Vec::new(); items.len()];
    for &Leg {
        ends: [a, b],
        weight,
    } in legs
    {
        linked[a].push((b, weight));
        linked[b].push((a, weight));
    }

    for round in 0..ROUNDS {
        // A straight run of an arrow always moves as one. In every other round its boxes go with it.
        let (columns, column_of) = columns(items, &linked, round % 2 == 0);
        for (index, column) in columns.iter().enumerate() {
            let is_outside = |item: usize| column_of[item] != index;
            let x = items[column[0]].x;
            let pulls = column.iter().flat_map(|&it| &linked[it]);
            let pulls = pulls.filter(|it| is_outside(it.0));
            let mut shift = best_shift(pulls.map(|it| (items[it.0].x - x, it.1)).collect());
            for &item in column {
                let neighbour = beside[item][usize::from(shift > 0)];
                if let Some(other) = neighbour.map(|it| &items[it]) {
                    let room = ((other.x - x).abs() - other.reach - items[item].reach).max(0);
                    shift = shift.clamp(-room, room);
                }
            }
            column.iter().for_each(|&it| items[it].x += shift);
        }
    }
}

/// The groups of items that upright legs join, and the group of each item.
fn columns(
    items: &[Item],
    linked: &[Vec<(usize, u8)>],
    with_boxes: bool,
) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (mut columns, mut column_of) = (Vec::new(), vec![usize::MAX; items.len()]);
    for first in 0..items.len() {
        let (mut column, mut waiting) = (Vec::new(), vec![first]);
        while let Some(item) = waiting.pop() {
            if column_of[item] == usize::MAX {
                column_of[item] = columns.len();
                column.push(item);
                let is_joined = |other: &usize| {
                    let (a, b) = (&items[item], &items[*other]);
                    a.x == b.x && (with_boxes || !(a.is_box || b.is_box))
                };
                waiting.extend(linked[item].iter().map(|it| it.0).filter(is_joined));
            }
        }
        columns.extend((!column.is_empty()).then_some(column));
    }
    (columns, column_of)
}

/// The smallest shift that makes the weighted sum of the distances to `pulls` least: their median.
fn best_shift(mut pulls: Vec<(i32, u8)>) -> i32 {
    pulls.sort_unstable();
    let spread = Vec::from_iter(
        pulls
            .iter()
            .flat_map(|&(at, weight)| std::iter::repeat_n(at, weight.into())),
    );
    match spread.len() {
        0 => 0,
        count => 0.clamp(spread[(count - 1) / 2], spread[count / 2]),
    }
}
