//! What is collapsed or left out. A position counts only the rows that are shown.

use spvlens_protocol::inspect::RowRange;

use super::row_filter::RowFilter;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Folds {
    filter: RowFilter,
    /// The rows after the head of each collapsed region, in order. Any two are nested or apart.
    closed: Vec<RowRange>,
    /// The outermost of those, each with the number of hidden rows up to its end. These count only
    /// the rows that the filter keeps.
    hidden: Vec<(RowRange, u32)>,
}

impl Folds {
    /// Hides these rows, which are in order. The row before each range is its head.
    pub(crate) fn of(closed: Vec<RowRange>) -> Self {
        let mut folds = Self {
            closed,
            ..Self::default()
        };
        folds.count();
        folds
    }

    /// Collapses each of the regions that start at these rows, and together run up to `end`.
    pub(crate) fn close_all(&mut self, starts: &[u32], end: u32) {
        let ends = starts.iter().skip(1).chain([&end]);
        let bodies = starts.iter().zip(ends).map(|(&head, &end)| RowRange {
            start: head + 1,
            end,
        });
        self.closed = bodies.filter(|body| body.start < body.end).collect();
        self.count();
    }

    pub(crate) fn open_all(&mut self) {
        self.closed.clear();
        self.count();
    }

    /// Leaves out the rows whose bits are set, in the place of those that were left out before.
    pub(crate) fn leave_out(&mut self, bits: &[u8]) {
        self.filter = RowFilter::leaving_out(bits);
        self.count();
    }

    pub(crate) fn is_filtered(&self) -> bool {
        self.filter.is_used()
    }

    pub(crate) fn has_closed(&self) -> bool {
        !self.closed.is_empty()
    }

    pub(crate) fn is_closed(&self, head: u32) -> bool {
        self.closed
            .binary_search_by_key(&(head + 1), |it| it.start)
            .is_ok()
    }

    pub(crate) fn toggle(&mut self, head: u32, end: u32) {
        let start = head + 1;
        match self.closed.binary_search_by_key(&start, |it| it.start) {
            Ok(index) => _ = self.closed.remove(index),
            Err(index) => self.closed.insert(index, RowRange { start, end }),
        }
        self.count();
    }

    /// The row after `row`, or after the outermost collapsed region that it heads or is in.
    pub(crate) fn end_of(&self, row: u32) -> u32 {
        let earlier = self.closed.iter().take_while(|it| it.start <= row + 1);
        earlier.map(|it| it.end).fold(row + 1, u32::max)
    }

    /// Takes `row` back from those that are left out.
    pub(crate) fn keep(&mut self, row: u32) {
        self.filter.keep(row);
        self.count();
    }

    /// Shows `row`, whatever hides it.
    pub(crate) fn open_around(&mut self, row: u32) {
        self.closed
            .retain(|range| !(range.start..range.end).contains(&row));
        self.keep(row);
    }

    pub(crate) fn hidden_count(&self) -> u32 {
        self.filter.left_out_count() + self.hidden.last().map_or(0, |it| it.1)
    }

    /// The position of `row`, or of the last row before it that is shown.
    pub(crate) fn position_of(&self, row: u32) -> u32 {
        let row = self.filter.kept_before(row + 1).saturating_sub(1);
        let before = self.hidden.partition_point(|(range, _)| range.start <= row);
        self.hidden[..before].last().map_or(row, |(range, count)| {
            row.max(range.end - 1).saturating_sub(*count)
        })
    }

    pub(crate) fn row_at(&self, position: u32) -> u32 {
        let before = self
            .hidden
            .partition_point(|(range, count)| range.end - count <= position);
        let collapsed = self.hidden[..before].last().map_or(0, |it| it.1);
        self.filter.kept_row(position + collapsed)
    }

    /// The hidden rows among so many positions from `position`.
    pub(crate) fn hidden_among(&self, position: u32, count: u32) -> Vec<RowRange> {
        let after = |position| RowRange {
            start: self.row_at(position) + 1,
            end: self.row_at(position + 1),
        };
        let gaps = (position..position + count).map(after);
        gaps.filter(|it| it.start < it.end).collect()
    }

    fn count(&mut self) {
        self.hidden.clear();
        for range in &self.closed {
            let [start, end] = [range.start, range.end].map(|row| self.filter.kept_before(row));
            let (before, count) = self.hidden.last().copied().unwrap_or_default();
            if start >= before.end && start < end {
                self.hidden
                    .push((RowRange { start, end }, count + end - start));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::Folds;

    fn shown(folds: &Folds) -> Vec<u32> {
        (0..12 - folds.hidden_count())
            .map(|position| folds.row_at(position))
            .collect()
    }

    #[wasm_bindgen_test]
    fn an_inner_fold_outlasts_the_outer_one() {
        let mut folds = Folds::default();
        for (head, end) in [(3, 5), (1, 7), (7, 10)] {
            folds.toggle(head, end);
        }
        assert_eq!(shown(&folds), [0, 1, 7, 10, 11]);
        assert_eq!(
            [0, 1, 2, 6, 7, 9, 10].map(|row| folds.position_of(row)),
            [0, 1, 1, 1, 2, 2, 3]
        );
        assert_eq!(folds.hidden_among(2, 1).len(), 1);
        folds.open_around(2);
        assert_eq!(shown(&folds), [0, 1, 2, 3, 5, 6, 7, 10, 11]);
    }

    #[wasm_bindgen_test]
    fn all_leaves_the_heads() {
        let mut folds = Folds::default();
        folds.close_all(&[0, 1, 5], 12);
        assert_eq!(shown(&folds), [0, 1, 5]);
    }

    #[wasm_bindgen_test]
    fn rows_that_are_left_out_have_no_position_with_or_without_folds() {
        let bits =
            Vec::from_iter((0..25_u8).map(|it| it.wrapping_mul(73) & 0xfe | u8::from(it > 9)));
        let is_kept = |row: &u32| bits[*row as usize / 8] >> (row % 8) & 1 == 0;
        let mut folds = Folds::default();
        folds.leave_out(&bits);
        folds.toggle(40, 130);
        let mut expected = Vec::from_iter((0..=40).chain(130..200).filter(is_kept));
        let check = |folds: &Folds, expected: &[u32]| {
            assert_eq!(200 - folds.hidden_count(), expected.len() as u32);
            for (position, &row) in (0..).zip(expected) {
                assert_eq!(
                    (folds.row_at(position), folds.position_of(row)),
                    (row, position)
                );
            }
        };
        check(&folds, &expected);

        assert!(!is_kept(&136));
        folds.open_around(136);
        expected.push(136);
        expected.sort_unstable();
        check(&folds, &expected);
    }
}
