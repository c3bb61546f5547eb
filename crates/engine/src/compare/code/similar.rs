//! Removed and added lines that are alike enough to be shown as one changed line.

use std::ops::Range;

use spvlens_protocol::compare::Mark;

use super::Row;
use super::keys::Keys;
use crate::limits::MAX_WEIGHED_PAIRS;

/// The share of their tokens, in percent, that two lines must have in common.
const MIN_SIMILARITY: usize = 40;

/// Adds the rows for a run of old lines and the run of new ones in its place.
pub(super) fn pair(keys: &Keys<'_>, runs: [Range<u32>; 2], rows: &mut Vec<Row>) {
    let [old, new] = runs.clone();
    if old.len().saturating_mul(new.len()) > MAX_WEIGHED_PAIRS {
        let middle = runs.map(|it| it.start.midpoint(it.end));
        pair(keys, [old.start..middle[0], new.start..middle[1]], rows);
        return pair(keys, [middle[0]..old.end, middle[1]..new.end], rows);
    }
    let mut next = [old.start, new.start];
    let mut unpaired = |end: [u32; 2], rows: &mut Vec<Row>| {
        let row = |mark, lines| Row { mark, lines };
        rows.extend((next[0]..end[0]).map(|it| row(Mark::Removed, [Some(it), None])));
        rows.extend((next[1]..end[1]).map(|it| row(Mark::Added, [None, Some(it)])));
        next = end.map(|it| it + 1);
    };
    if !old.is_empty() && !new.is_empty() {
        let tokens = [0, 1].map(|side| {
            Vec::from_iter(
                runs[side]
                    .clone()
                    .map(|line| sorted_tokens(keys, side, line)),
            )
        });
        for [in_old, in_new] in best_pairs(&tokens) {
            let lines = [old.start + in_old, new.start + in_new];
            unpaired(lines, rows);
            rows.push(Row {
                mark: Mark::Changed,
                lines: lines.map(Some),
            });
        }
    }
    unpaired([old.end, new.end], rows);
}

fn sorted_tokens(keys: &Keys<'_>, side: usize, line: u32) -> Vec<u64> {
    let segments = keys
        .segments(side, line as usize)
        .filter(|it| !it.is_blank());
    let mut all = Vec::from_iter(segments.map(|it| keys.of(side, &it)));
    all.sort_unstable();
    all
}

/// The pairs, rising on both sides, whose similarities have the greatest sum.
fn best_pairs([old, new]: &[Vec<Vec<u64>>; 2]) -> Vec<[u32; 2]> {
    // The best sum for the lines from each pair on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (i, j) in (0..old.len())
        .rev()
        .flat_map(|i| (0..new.len()).rev().map(move |j| (i, j)))
    {
        let paired = similarity(&old[i], &new[j]).map_or(0, |it| it + best[i + 1][j + 1]);
        best[i][j] = paired.max(best[i + 1][j]).max(best[i][j + 1]);
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while best[i][j] > 0 {
        if best[i][j] == best[i + 1][j] {
            i += 1;
        } else if best[i][j] == best[i][j + 1] {
            j += 1;
        } else {
            pairs.push([i as u32, j as u32]);
            (i, j) = (i + 1, j + 1);
        }
    }
    pairs
}

/// In percent, if it is enough.
fn similarity(old: &[u64], new: &[u64]) -> Option<usize> {
    let percent = |common: usize| {
        let share = (200 * common as u64).checked_div((old.len() + new.len()) as u64)?;
        Some(share as usize).filter(|&it| it >= MIN_SIMILARITY)
    };
    // This also keeps one very long line from being read for each short one.
    percent(old.len().min(new.len()))?;
    let (mut common, mut rest) = (0, new.iter().peekable());
    for key in old {
        while rest.next_if(|it| *it < key).is_some() {}
        common += usize::from(rest.next_if_eq(&key).is_some());
    }
    percent(common)
}
