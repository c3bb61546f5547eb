//! Aligned rows as the lines of two columns or of one, and the runs of them that are marked.

use spvlens_module::InstructionIndex;
use spvlens_protocol::compare::{Cell, Hunks, Line, Mark};

/// Two listings or two texts, aligned in rows. A side is 0 for the old module and 1 for the new.
pub(super) trait Sheet {
    fn row_count(&self) -> usize;

    fn mark(&self, row: usize) -> Mark;

    /// Whether that side has anything in the row.
    fn has(&self, side: usize, row: usize) -> bool;

    /// With `as_new`, what the old module has is spelled to stand among the lines of the new.
    fn cell(&self, side: usize, row: usize, as_new: bool) -> Option<Cell>;

    /// The section or the function that a row is in.
    fn within(&self, row: usize) -> String;

    /// The row that shows an instruction.
    fn row_of(&self, side: usize, index: InstructionIndex) -> Option<usize>;
}

pub(super) enum Columns {
    /// A line for each row.
    Two,
    /// The row of each line, and the line's own mark.
    One(Vec<(u32, Mark)>),
}

impl Columns {
    pub(super) fn of(sheet: &dyn Sheet, is_unified: bool) -> Self {
        if !is_unified {
            return Self::Two;
        }
        let (mut lines, mut added) = (Vec::with_capacity(sheet.row_count()), Vec::new());
        for row in 0..sheet.row_count() {
            let line = |side, mark| sheet.has(side, row).then_some((row as u32, mark));
            if sheet.mark(row) == Mark::Same {
                lines.append(&mut added);
                lines.extend(line(1, Mark::Same));
            } else {
                lines.extend(line(0, Mark::Removed));
                added.extend(line(1, Mark::Added));
            }
        }
        lines.append(&mut added);
        Self::One(lines)
    }

    pub(super) fn line_count(&self, sheet: &dyn Sheet) -> u32 {
        match self {
            Self::Two => sheet.row_count() as u32,
            Self::One(lines) => lines.len() as u32,
        }
    }

    pub(super) fn hunks(&self, sheet: &dyn Sheet) -> Hunks {
        let (line_count, mut hunks) = (self.line_count(sheet), Vec::<[u32; 2]>::new());
        for index in (0..line_count).filter(|&it| self.at(sheet, it).1 != Mark::Same) {
            match hunks.last_mut() {
                Some([_, end]) if *end == index => *end += 1,
                _ => hunks.push([index, index + 1]),
            }
        }
        Hunks { line_count, hunks }
    }

    /// Each of `indexes` is below the count of lines.
    pub(super) fn lines(&self, sheet: &dyn Sheet, indexes: impl Iterator<Item = u32>) -> Vec<Line> {
        let is_unified = matches!(self, Self::One(_));
        let line = |index| {
            let (row, mark) = self.at(sheet, index);
            let cell = |side| {
                let as_new = is_unified && mark == Mark::Removed;
                shows(mark, side).then(|| sheet.cell(side, row, as_new))?
            };
            Line {
                index,
                mark,
                cells: [0, 1].map(cell),
                within: sheet.within(row),
            }
        };
        indexes.map(line).collect()
    }

    /// The line that shows one side of a row.
    pub(super) fn line_of(&self, sheet: &dyn Sheet, side: usize, row: usize) -> Option<u32> {
        let is_it = |&(own, mark): &(u32, Mark)| own as usize == row && shows(mark, side);
        let index = match self {
            Self::Two => (row < sheet.row_count()).then_some(row),
            Self::One(lines) => lines.iter().position(is_it),
        };
        Some(index? as u32)
    }

    fn at(&self, sheet: &dyn Sheet, index: u32) -> (usize, Mark) {
        match self {
            Self::Two => (index as usize, sheet.mark(index as usize)),
            Self::One(lines) => {
                let (row, mark) = lines[index as usize];
                (row as usize, mark)
            }
        }
    }
}

fn shows(mark: Mark, side: usize) -> bool {
    mark != [Mark::Added, Mark::Removed][side]
}

/// Joins hunks across the shortest gaps, until there are at most `limit`.
pub(super) fn join_nearest(hunks: &mut Vec<[u32; 2]>, limit: usize) {
    let mut widest = 1_u32;
    while hunks.len() > limit {
        hunks.dedup_by(|next, kept| {
            let is_near = next[0] - kept[1] <= widest;
            if is_near {
                kept[1] = next[1];
            }
            is_near
        });
        widest = widest.saturating_add(widest.div_ceil(2));
    }
}
