//! Which unchanged lines are folded. A gap of them takes one position in the list, that of its first line.

use std::ops::Range;

use spvlens_protocol::inspect::RowRange;

use crate::workspace::Folds;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: u32 = 3;

/// A shorter run would save too little to be worth a row with buttons.
const MIN_GAP: u32 = 4;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Folding {
    line_count: u32,
    /// In order, with shown lines between any two.
    gaps: Vec<Range<u32>>,
    folds: Folds,
}

impl Folding {
    /// Folds what is far from every hunk, or nothing if there is no hunk.
    pub(super) fn around(hunks: &[[u32; 2]], line_count: u32) -> Self {
        let (mut gaps, mut shown_until) = (Vec::new(), 0);
        for &[start, end] in hunks {
            gaps.push(shown_until..start.saturating_sub(CONTEXT));
            shown_until = end + CONTEXT;
        }
        gaps.extend((!hunks.is_empty()).then_some(shown_until..line_count));
        Self::of(gaps, line_count)
    }

    fn of(mut gaps: Vec<Range<u32>>, line_count: u32) -> Self {
        gaps.retain(|gap| gap.len() >= MIN_GAP as usize);
        let hidden = gaps.iter().map(|gap| RowRange {
            start: gap.start + 1,
            end: gap.end,
        });
        Self {
            line_count,
            folds: Folds::of(hidden.collect()),
            gaps,
        }
    }

    pub(super) fn open(&mut self, lines: Range<u32>) {
        let rest = |gap: &Range<u32>| {
            [
                gap.start..gap.end.min(lines.start),
                gap.start.max(lines.end)..gap.end,
            ]
        };
        *self = Self::of(self.gaps.iter().flat_map(rest).collect(), self.line_count);
    }

    /// Shows `line` with its context, if it is folded.
    pub(super) fn open_around(&mut self, line: u32) {
        if self.gap_with(line).is_some() {
            self.open(line.saturating_sub(CONTEXT)..line + CONTEXT + 1);
        }
    }

    pub(super) fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    pub(super) fn gap_with(&self, line: u32) -> Option<Range<u32>> {
        let gap = self
            .gaps
            .get(self.gaps.partition_point(|it| it.end <= line));
        gap.filter(|it| it.contains(&line)).cloned()
    }

    pub(super) fn position_count(&self) -> u32 {
        self.line_count - self.folds.hidden_count()
    }

    pub(super) fn line_at(&self, position: u32) -> u32 {
        self.folds.row_at(position)
    }

    /// The position of `line`, or of the gap that hides it.
    pub(super) fn position_of(&self, line: u32) -> u32 {
        self.folds.position_of(line)
    }

    /// The runs of lines at so many positions from `position`.
    pub(super) fn runs(&self, position: u32, count: u32) -> Vec<[u32; 2]> {
        let mut runs = Vec::<[u32; 2]>::new();
        for position in position..self.position_count().min(position + count) {
            let line = self.line_at(position);
            match runs.last_mut() {
                Some([_, end]) if *end == line => *end += 1,
                _ => runs.push([line, line + 1]),
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::Folding;

    #[wasm_bindgen_test]
    fn a_gap_takes_the_position_of_its_first_line() {
        let folding = Folding::around(&[[10, 11], [20, 22]], 100);
        // The three lines between the two contexts are too few to fold.
        assert_eq!(folding.runs(0, 50), [[0, 1], [7, 26]]);
        assert_eq!(folding.position_count(), 20);
        assert_eq!(folding.gap_with(99), Some(25..100));
        assert_eq!(
            [0, 6, 7, 99].map(|line| folding.position_of(line)),
            [0, 0, 1, 19]
        );
    }

    #[wasm_bindgen_test]
    fn a_line_in_a_gap_is_shown_with_its_context_alone() {
        let mut folding = Folding::around(&[[0, 1]], 100);
        folding.open_around(50);
        assert_eq!(folding.runs(0, 100), [[0, 5], [47, 55]]);
        folding.open(0..100);
        assert_eq!(folding.runs(90, 50), [[90, 100]]);
    }

    #[wasm_bindgen_test]
    fn nothing_is_folded_without_a_change() {
        assert_eq!(Folding::around(&[], 100).position_count(), 100);
    }
}
