//! What is collapsed. A position counts only the rows that are shown.

use spvlens_protocol::inspect::RowRange;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Folds {
    /// The rows after the head of each collapsed part, in order. Any two are nested or apart.
    closed: Vec<RowRange>,
    /// The outermost of those, each with the number of hidden rows up to its end.
    hidden: Vec<(RowRange, u32)>,
}

impl Folds {
    /// Collapses each of the parts that start at these rows, and together run up to `end`.
    pub(crate) fn all(starts: &[u32], end: u32) -> Self {
        let ends = starts.iter().skip(1).chain([&end]);
        let bodies = starts.iter().zip(ends).map(|(&head, &end)| RowRange {
            start: head + 1,
            end,
        });
        Self::of(bodies.filter(|body| body.start < body.end).collect())
    }

    /// Hides these rows, which are in order. The row before each range is its head.
    pub(crate) fn of(closed: Vec<RowRange>) -> Self {
        let mut hidden = Vec::<(RowRange, u32)>::new();
        for &range in &closed {
            let (before, count) = hidden.last().copied().unwrap_or_default();
            if range.start >= before.end {
                hidden.push((range, count + range.end - range.start));
            }
        }
        Self { closed, hidden }
    }

    pub(crate) fn is_closed(&self, head: u32) -> bool {
        self.closed
            .binary_search_by_key(&(head + 1), |it| it.start)
            .is_ok()
    }

    pub(crate) fn toggle(&mut self, head: u32, end: u32) {
        let mut closed = std::mem::take(&mut self.closed);
        match closed.binary_search_by_key(&(head + 1), |it| it.start) {
            Ok(index) => _ = closed.remove(index),
            Err(index) => closed.insert(
                index,
                RowRange {
                    start: head + 1,
                    end,
                },
            ),
        }
        *self = Self::of(closed);
    }

    /// Expands all that hides `row`.
    pub(crate) fn open_around(&mut self, row: u32) {
        self.closed
            .retain(|range| !(range.start..range.end).contains(&row));
        *self = Self::of(std::mem::take(&mut self.closed));
    }

    pub(crate) fn hidden_count(&self) -> u32 {
        self.hidden.last().map_or(0, |it| it.1)
    }

    /// The position of `row`, or of the head that hides it.
    pub(crate) fn position_of(&self, row: u32) -> u32 {
        let before = self.hidden.partition_point(|(range, _)| range.start <= row);
        self.hidden[..before]
            .last()
            .map_or(row, |(range, count)| row.max(range.end - 1) - count)
    }

    pub(crate) fn row_at(&self, position: u32) -> u32 {
        let before = self
            .hidden
            .partition_point(|(range, count)| range.end - count <= position);
        position + self.hidden[..before].last().map_or(0, |it| it.1)
    }

    /// The hidden rows among so many positions from `position`.
    pub(crate) fn hidden_among(&self, position: u32, count: u32) -> Vec<RowRange> {
        let before = |position| {
            self.hidden
                .partition_point(|(range, count)| range.end - count <= position)
        };
        self.hidden[before(position)..before(position + count)]
            .iter()
            .map(|it| it.0)
            .collect()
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
        assert_eq!(shown(&Folds::all(&[0, 1, 5], 12)), [0, 1, 5]);
    }
}
