//! Rows that are left out one by one. There may be millions, so each is a bit.

/// Counts in both directions between all rows and those that are kept. The default keeps all.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RowFilter {
    /// A set bit leaves its row out. Rows past the last word are kept.
    words: Vec<u64>,
    /// For each word, the rows that are kept up to its end.
    kept: Vec<u32>,
}

impl RowFilter {
    /// From a bit for each row, the lowest bit of a byte first.
    pub(super) fn leaving_out(bits: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |all, &it| all << 8 | u64::from(it));
        let mut filter = Self {
            words: bits.chunks(8).map(word).collect(),
            kept: Vec::new(),
        };
        filter.count();
        filter
    }

    pub(super) fn is_used(&self) -> bool {
        !self.words.is_empty()
    }

    pub(super) fn left_out_count(&self) -> u32 {
        self.words.len() as u32 * 64 - self.kept_before_word(self.words.len())
    }

    pub(super) fn keep(&mut self, row: u32) {
        if let Some(word) = self.words.get_mut(row as usize / 64) {
            *word &= !(1 << (row % 64));
            self.count();
        }
    }

    /// How many rows before `row` are kept.
    pub(super) fn kept_before(&self, row: u32) -> u32 {
        let index = row as usize / 64;
        match self.words.get(index) {
            Some(word) => {
                self.kept_before_word(index) + (!word & ((1 << (row % 64)) - 1)).count_ones()
            }
            None => row - self.left_out_count(),
        }
    }

    /// The row that has `count` kept ones before it.
    pub(super) fn kept_row(&self, count: u32) -> u32 {
        let index = self.kept.partition_point(|&it| it <= count);
        let Some(word) = self.words.get(index) else {
            return count + self.left_out_count();
        };
        let later = (self.kept_before_word(index)..count).fold(!word, |it, _| it & (it - 1));
        index as u32 * 64 + later.trailing_zeros()
    }

    fn kept_before_word(&self, index: usize) -> u32 {
        self.kept[..index].last().copied().unwrap_or(0)
    }

    fn count(&mut self) {
        let mut total = 0;
        let add = |word: &u64| {
            total += word.count_zeros();
            total
        };
        self.kept = self.words.iter().map(add).collect();
    }
}
