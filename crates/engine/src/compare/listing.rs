//! The two listings, with the changed operands marked.

use spvlens_diff::{Comparison, Row};
use spvlens_model::Model;
use spvlens_module::{InstructionIndex, Printer, Role, Section, Value};
use spvlens_protocol::compare::{Cell, Mark, Piece};

use super::SIDES;
use super::cut::cut;
use super::layout::Sheet;
use super::respell::Spellings;
use crate::inspect::{Line, label, title};
use crate::limits::MAX_ROW_BYTES;

pub(super) struct ListingSheet<'a> {
    pub(super) models: [&'a Model; 2],
    pub(super) comparison: &'a Comparison,
    pub(super) spellings: &'a Spellings,
}

impl Sheet for ListingSheet<'_> {
    fn row_count(&self) -> usize {
        self.comparison.rows().len()
    }

    fn mark(&self, row: usize) -> Mark {
        match self.comparison.rows()[row] {
            Row::Same(..) => Mark::Same,
            Row::Changed(..) => Mark::Changed,
            Row::Removed(_) => Mark::Removed,
            Row::Added(_) => Mark::Added,
        }
    }

    fn has(&self, side: usize, row: usize) -> bool {
        self.instruction(side, row).is_some()
    }

    fn cell(&self, side: usize, row: usize, as_new: bool) -> Option<Cell> {
        let index = self.instruction(side, row)?;
        let pieces = match self.comparison.rows()[row] {
            Row::Changed(old, new) => {
                let changed = self.comparison.changed_operands(self.models, old, new);
                let whole = |side: usize, as_new| {
                    self.pieces(side, [old, new][side], &changed[side], usize::MAX, as_new)
                };
                let other = || whole(1 - side, false);
                cut(whole(side, as_new), MAX_ROW_BYTES, other)
            }
            _ => self.pieces(side, index, &[], MAX_ROW_BYTES, as_new),
        };
        Some(Cell {
            number: index.0 + 1,
            row: Some(index.0),
            pieces,
        })
    }

    fn within(&self, row: usize) -> String {
        let side = usize::from(self.has(1, row));
        let index = self.instruction(side, row).map_or(0, usize::from);
        let (model, sections) = (self.models[side], self.models[side].sections());
        match sections.get(sections.partition_point(|it| it.1.end <= index)) {
            Some((Section::Function, rows)) => label(title(model, rows.start).as_bytes()),
            Some((section, _)) => section.title().to_owned(),
            None => String::new(),
        }
    }

    fn row_of(&self, side: usize, index: InstructionIndex) -> Option<usize> {
        self.models[side].instruction(index)?;
        self.comparison.row_of(SIDES[side], index)
    }
}

impl ListingSheet<'_> {
    fn instruction(&self, side: usize, row: usize) -> Option<InstructionIndex> {
        self.comparison.rows()[row].instructions()[side]
    }

    /// `changed` has the first word of each operand to mark, and `room` is in bytes.
    fn pieces(
        &self,
        side: usize,
        index: InstructionIndex,
        changed: &[usize],
        room: usize,
        as_new: bool,
    ) -> Vec<Piece> {
        let module = self.models[side].module();
        let Some(instruction) = module.instruction(index.into()) else {
            return Vec::new();
        };
        let mut is_changed = vec![false; changed.iter().max().map_or(0, |it| it + 1)];
        changed.iter().for_each(|&word| is_changed[word] = true);

        let (mut line, mut marks) = (Line::new(module, room), Vec::new());
        let mut push = |word: Option<usize>, role, text: &[u8]| {
            match role {
                Role::ResultId(id) | Role::ResultType(id) | Role::Id(id) if as_new => {
                    let spelling = self.spellings.among_new(self.models, self.comparison, id);
                    line.push(role, spelling.as_bytes());
                }
                _ => line.push(role, text),
            }
            let is_marked = word.is_some_and(|it| is_changed.get(it) == Some(&true));
            marks.resize(line.tokens.len(), is_marked);
        };
        let mut printer = Printer::with_names(module);
        let result_word = 1 + usize::from(instruction.result_type().is_some());
        printer.print_head(instruction, &mut |role, text| match role {
            Role::ResultId(_) => push(Some(result_word), role, text),
            Role::Separator => push(None, role, text),
            _ => push(Some(0), role, text),
        });
        instruction.for_each_operand(|operand| {
            if !matches!(operand.value, Value::ResultId(_)) {
                push(None, Role::Separator, b" ");
                printer.print_value(operand.value, &mut |role, text| {
                    push(Some(operand.word), role, text)
                });
            }
        });
        let tokens = line.on_one_line().into_iter().zip(marks);
        Vec::from_iter(tokens.map(|(token, is_changed)| Piece { token, is_changed }))
    }
}
