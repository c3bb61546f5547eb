//! What two sequences have in common, in near-linear time.
//!
//! Myers's algorithm is quadratic where little is in common, so it only ever gets short pieces.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::hash::{mix_all, unique_matches};

/// Two pieces with no more items than this between them are compared as they are.
const SHORT: usize = 1024;

/// Longer ones are cut at the runs of these lengths that each has once.
const ANCHOR_LENGTHS: [usize; 2] = [8, 1];

/// What is still too long is compared so many items at a time.
const WINDOW: usize = 128;

/// The places of equal items in two sequences, rising on both sides. It takes near-linear time on any input.
pub fn common_subsequence(old: &[u64], new: &[u64]) -> Vec<(u32, u32)> {
    let mut search = Search {
        old,
        new,
        found: Vec::new(),
    };
    search.within(0..old.len(), 0..new.len(), &ANCHOR_LENGTHS);
    search.found
}

struct Search<'a> {
    old: &'a [u64],
    new: &'a [u64],
    found: Vec<(u32, u32)>,
}

impl Search<'_> {
    fn within(&mut self, old: Range<usize>, new: Range<usize>, anchor_lengths: &[usize]) {
        let is_equal = |&(a, b): &(usize, usize)| self.old[a] == self.new[b];
        let before = old.clone().zip(new.clone()).take_while(is_equal).count();
        let (old_rest, new_rest) = (old.start + before..old.end, new.start + before..new.end);
        let after = old_rest
            .clone()
            .rev()
            .zip(new_rest.clone().rev())
            .take_while(is_equal)
            .count();
        let (old_middle, new_middle) = (
            old_rest.start..old.end - after,
            new_rest.start..new.end - after,
        );

        self.add_run(old.start, new.start, before);
        match anchor_lengths.split_first() {
            _ if old_middle.is_empty() || new_middle.is_empty() => {}
            _ if old_middle.len() + new_middle.len() <= SHORT => {
                let found = self.myers(old_middle, new_middle);
                self.found.extend(found);
            }
            Some((&length, shorter)) => {
                self.between_anchors(old_middle, new_middle, length, shorter)
            }
            None => self.in_windows(old_middle, new_middle),
        }
        self.add_run(old.end - after, new.end - after, after);
    }

    fn add_run(&mut self, old: usize, new: usize, length: usize) {
        self.found
            .extend((old as u32..).zip(new as u32..).take(length));
    }

    fn between_anchors(
        &mut self,
        mut old: Range<usize>,
        mut new: Range<usize>,
        length: usize,
        shorter: &[usize],
    ) {
        let runs = |items: &[u64], range: &Range<usize>| {
            let hashes = items[range.clone()]
                .windows(length)
                .map(|it| mix_all(0, it.iter().copied()));
            Vec::from_iter(hashes.zip(range.start as u32..))
        };
        let mut anchors = unique_matches([runs(self.old, &old), runs(self.new, &new)]);
        anchors.retain(|&(a, b)| self.old[a as usize] == self.new[b as usize]);
        for (a, b) in longest_rising(anchors) {
            self.within(old.start..a as usize, new.start..b as usize, shorter);
            self.found.push((a, b));
            (old.start, new.start) = (a as usize + 1, b as usize + 1);
        }
        self.within(old, new, shorter);
    }

    fn in_windows(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        while !old.is_empty() && !new.is_empty() {
            let window = |it: &Range<usize>| it.start..it.end.min(it.start + WINDOW);
            let (old_half, new_half) = (old.start + WINDOW / 2, new.start + WINDOW / 2);
            let mut found = self.myers(window(&old), window(&new));
            // The end of a window is aligned blindly, so the next one starts in its middle.
            let middle = found
                .iter()
                .position(|&(a, b)| a as usize >= old_half || b as usize >= new_half);
            found.truncate(middle.map_or(usize::MAX, |it| it + 1));
            if let Some(&(a, b)) = found.last() {
                (old.start, new.start) = (a as usize + 1, b as usize + 1);
            }
            if middle.is_none() {
                // The longer one must have more that the other lacks.
                match old.len() >= new.len() {
                    true => old.start = old.start.max(old_half),
                    false => new.start = new.start.max(new_half),
                }
            }
            self.found.extend(found);
        }
    }

    fn myers(&self, old: Range<usize>, new: Range<usize>) -> Vec<(u32, u32)> {
        let mut input = InternedInput::default();
        input.reserve(old.len() as u32, new.len() as u32);
        input.update_before(self.old[old.clone()].iter().copied());
        input.update_after(self.new[new.clone()].iter().copied());
        let diff = Diff::compute(Algorithm::MyersMinimal, &input);
        let kept = (0..old.len() as u32).filter(|&it| !diff.is_removed(it));
        let came = (0..new.len() as u32).filter(|&it| !diff.is_added(it));
        kept.zip(came)
            .map(|(a, b)| (a + old.start as u32, b + new.start as u32))
            .collect()
    }
}

/// The most of `pairs` that rise on both sides. No number may come twice on one side.
pub(crate) fn longest_rising(mut pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    pairs.sort_unstable();
    // For each length, the pair that ends a run of that length lowest.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = match ends.last() {
            Some(&last) if pairs[last].1 < pair.1 => ends.len(),
            _ => ends.partition_point(|&it| pairs[it].1 < pair.1),
        };
        previous.push(length.checked_sub(1).map(|it| ends[it]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&it| previous[it]);
    let mut run = Vec::from_iter(run.map(|it| pairs[it]));
    run.reverse();
    run
}

/// Two sequences of nodes, and the places in them that are aligned so far.
pub(crate) struct Alignment<'a> {
    nodes: [&'a [u32]; 2],
    /// Rising on both sides.
    places: Vec<(u32, u32)>,
}

impl<'a> Alignment<'a> {
    pub(crate) fn new(nodes: [&'a [u32]; 2]) -> Self {
        Self {
            nodes,
            places: Vec::new(),
        }
    }

    /// Aligns more between what is aligned. `key` gets a side and a node, which takes no part without a key.
    pub(crate) fn refine(&mut self, key: &dyn Fn(usize, u32) -> Option<u64>) {
        let end = (self.nodes[0].len() as u32, self.nodes[1].len() as u32);
        let anchors = std::mem::take(&mut self.places);
        let (mut keys, mut places) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        let mut start = (0, 0);
        for anchor in anchors.into_iter().chain([end]) {
            if start.0 < anchor.0 && start.1 < anchor.1 {
                for (side, gap) in [start.0..anchor.0, start.1..anchor.1]
                    .into_iter()
                    .enumerate()
                {
                    keys[side].clear();
                    places[side].clear();
                    for place in gap {
                        if let Some(key) = key(side, self.nodes[side][place as usize]) {
                            keys[side].push(key);
                            places[side].push(place);
                        }
                    }
                }
                let found = common_subsequence(&keys[0], &keys[1]).into_iter();
                self.places
                    .extend(found.map(|(a, b)| (places[0][a as usize], places[1][b as usize])));
            }
            self.places.push(anchor);
            start = (anchor.0 + 1, anchor.1 + 1);
        }
        self.places.pop();
    }

    /// The nodes that are aligned, in order.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.places
            .iter()
            .map(|&(a, b)| (self.nodes[0][a as usize], self.nodes[1][b as usize]))
    }

    /// Every node in order, alone or with the one that it is aligned with.
    pub(crate) fn for_each(&self, mut visit: impl FnMut([Option<u32>; 2])) {
        let [old, new] = self.nodes;
        let mut start = (0, 0);
        let places = self.places.iter().map(|&(a, b)| (a as usize, b as usize));
        for (a, b) in places.chain([(old.len(), new.len())]) {
            old[start.0..a]
                .iter()
                .for_each(|&it| visit([Some(it), None]));
            new[start.1..b]
                .iter()
                .for_each(|&it| visit([None, Some(it)]));
            if a < old.len() {
                visit([Some(old[a]), Some(new[b])]);
            }
            start = (a + 1, b + 1);
        }
    }
}
