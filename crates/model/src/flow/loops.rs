//! Loops as a depth-first search finds them, so that a kernel's, which have no merge instruction, count too.

use super::{Block, ConstructKind, ControlFlow};

pub(super) struct Loops {
    /// When the search entered each block, and when it left it.
    times: Vec<(u32, u32)>,
    is_header: Vec<bool>,
    is_inside: Vec<bool>,
}

impl Loops {
    fn of(flow: &ControlFlow) -> Self {
        let count = flow.blocks.len();
        let mut loops = Self {
            times: vec![(0, 0); count],
            is_header: Vec::new(),
            is_inside: vec![false; count],
        };
        let (mut clock, mut path) = (0, Vec::new());
        for root in 0..count as u32 {
            let mut next = Some(root);
            while next.is_some() || !path.is_empty() {
                clock += 1;
                if let Some(block) = next.take().filter(|&it| loops.times[it as usize].0 == 0) {
                    loops.times[block as usize].0 = clock;
                    path.push((block, flow.successors.of(block).iter()));
                }
                let Some((block, successors)) = path.last_mut() else {
                    break;
                };
                next = successors
                    .find(|&&to| !closes_structured_loop(flow, *block, to))
                    .copied();
                if next.is_none() {
                    loops.times[*block as usize].1 = clock;
                    path.pop();
                }
            }
        }
        let is_header = |to| {
            flow.blocks[to as usize].heads == Some(ConstructKind::Loop)
                || loops.closing(flow, to).next().is_some()
        };
        loops.is_header = (0..count as u32).map(is_header).collect();

        // A loop has the blocks from which its back edges are reached without passing its header. Outer
        // loops go first and cover the inner ones, so each block is visited once.
        let mut headers =
            Vec::from_iter((0..count as u32).filter(|&it| loops.is_header[it as usize]));
        headers.sort_unstable_by_key(|&it| loops.times[it as usize].0);
        for header in headers {
            loops.is_inside[header as usize] = true;
            let mut pending = Vec::from_iter(loops.closing(flow, header));
            while let Some(block) = pending.pop() {
                if loops.is_below(block, header)
                    && !std::mem::replace(&mut loops.is_inside[block as usize], true)
                {
                    pending.extend(flow.predecessors.of(block));
                }
            }
        }
        loops
    }

    fn is_below(&self, block: u32, above: u32) -> bool {
        let (entered, left) = self.times[above as usize];
        (entered..=left).contains(&self.times[block as usize].0)
    }

    fn is_back_edge(&self, flow: &ControlFlow, from: u32, to: u32) -> bool {
        self.is_below(from, to) || closes_structured_loop(flow, from, to)
    }

    /// The blocks that have a back edge to `header`.
    fn closing(&self, flow: &ControlFlow, header: u32) -> impl Iterator<Item = u32> {
        let predecessors = flow.predecessors.of(header).iter().copied();
        predecessors.filter(move |&from| self.is_back_edge(flow, from, header))
    }
}

/// A structured loop's continue target may be unreachable, so that no search finds its branch on a path.
fn closes_structured_loop(flow: &ControlFlow, from: u32, to: u32) -> bool {
    to <= from && flow.blocks[to as usize].heads == Some(ConstructKind::Loop)
}

impl<'f> Block<'f> {
    /// Whether it has `OpLoopMerge`, or a branch leads back to it.
    pub fn is_loop_header(self) -> bool {
        self.loops().is_header[self.ordinal()]
    }

    /// Whether it is such a header, or lies on a path from one back to that.
    pub fn is_in_loop(self) -> bool {
        self.loops().is_inside[self.ordinal()]
    }

    /// Whether its branch to `successor` leads back to the header of a loop.
    pub fn closes_loop_to(self, successor: Self) -> bool {
        self.loops()
            .is_back_edge(self.flow, self.ordinal, successor.ordinal)
    }

    fn loops(self) -> &'f Loops {
        self.flow.loops.get_or_init(|| Loops::of(self.flow))
    }
}
