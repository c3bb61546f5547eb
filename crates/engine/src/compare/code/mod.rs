//! The two modules as GLSL, with the changed tokens marked.

mod items;
mod keys;
mod similar;

use spvlens_decompile::{Code, Symbol, Token, TokenKind};
use spvlens_diff::{Comparison, Side, common_subsequence};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_protocol::compare::{Cell, Mark, Piece};
use spvlens_protocol::{self as protocol, Refusal, RefusalCode, Style};

use self::items::Item;
use self::keys::{Keys, Segment};
use super::cut::cut;
use super::layout::Sheet;
use super::models;
use super::respell::OLD_SUFFIX;
use crate::code::{style_of, whole_with_tokens};
use crate::inspect::{label, on_one_line};
use crate::limits::{MAX_CODE_LINE_BYTES, MAX_COMPARED_CODE_INSTRUCTIONS};
use crate::open_module::OpenModule;

/// A line of each text, or of one.
#[derive(Clone, Copy)]
struct Row {
    mark: Mark,
    lines: [Option<u32>; 2],
}

pub(super) struct CodeSheet {
    codes: [Code; 2],
    items: [Vec<Item>; 2],
    rows: Vec<Row>,
    ignore_debug: bool,
}

/// A [`CodeSheet`] with what it was made from.
pub(super) struct Reader<'a> {
    sheet: &'a CodeSheet,
    keys: Keys<'a>,
}

impl CodeSheet {
    pub(super) fn new(
        modules: [&OpenModule; 2],
        comparison: &Comparison,
        ignore_debug: bool,
    ) -> Result<Self, Refusal> {
        let models = models(modules);
        let [old, new] = models.map(|it| it.module().instructions().len());
        if old.max(new) > MAX_COMPARED_CODE_INSTRUCTIONS {
            return Err(RefusalCode::FileTooLarge.because(format!(
                "a module of {} instructions is too large to compare as code; the limit is \
                 {MAX_COMPARED_CODE_INSTRUCTIONS}",
                old.max(new)
            )));
        }
        let decompile = |side: usize| whole_with_tokens(modules[side], ignore_debug);
        let codes = [decompile(0)?, decompile(1)?];
        let items = codes.each_ref().map(items::of);
        let keys = Keys {
            models,
            codes: &codes,
            comparison,
            ignore_debug,
        };
        let mut rows = items::align(&keys, &items);
        // The text may follow the order of declarations, or what is ignored.
        if comparison.is_same() {
            rows.iter_mut().for_each(|it| it.mark = Mark::Same);
        }
        Ok(Self {
            codes,
            items,
            rows,
            ignore_debug,
        })
    }

    pub(super) fn with<'a>(
        &'a self,
        models: [&'a Model; 2],
        comparison: &'a Comparison,
    ) -> Reader<'a> {
        let keys = Keys {
            models,
            codes: &self.codes,
            comparison,
            ignore_debug: self.ignore_debug,
        };
        Reader { sheet: self, keys }
    }
}

impl Sheet for Reader<'_> {
    fn row_count(&self) -> usize {
        self.sheet.rows.len()
    }

    fn mark(&self, row: usize) -> Mark {
        self.sheet.rows[row].mark
    }

    fn has(&self, side: usize, row: usize) -> bool {
        self.sheet.rows[row].lines[side].is_some()
    }

    fn cell(&self, side: usize, row: usize, as_new: bool) -> Option<Cell> {
        let Row { mark, lines } = self.sheet.rows[row];
        let line = lines[side]?;
        let segments = lines.map(|it| it.map(|it| it as usize));
        let segments = [0, 1].map(|side| match segments[side] {
            Some(line) => Vec::from_iter(self.keys.segments(side, line)),
            None => Vec::new(),
        });
        let changed = match mark {
            Mark::Changed => self.changed(&segments),
            _ => segments.each_ref().map(|it| vec![false; it.len()]),
        };
        let whole = |side: usize, as_new| {
            let all = segments[side].iter().zip(&changed[side]);
            Vec::from_iter(all.map(|(segment, &is_changed)| Piece {
                token: self.token(segment, as_new),
                is_changed,
            }))
        };
        let other = || whole(1 - side, false);
        Some(Cell {
            number: line + 1,
            row: (segments[side].iter()).find_map(|it| Some(it.token?.row?.0)),
            pieces: cut(whole(side, as_new), MAX_CODE_LINE_BYTES, other),
        })
    }

    fn within(&self, row: usize) -> String {
        let side = usize::from(self.has(1, row));
        let (line, items) = (self.sheet.rows[row].lines[side], &self.sheet.items[side]);
        let item = items.get(items.partition_point(|it| Some(it.lines.end) <= line));
        match item.and_then(|it| it.name) {
            Some(name) if name.kind == TokenKind::Function => {
                label(self.keys.text(side, &name).as_bytes())
            }
            _ => "Declarations".to_owned(),
        }
    }

    fn row_of(&self, side: usize, index: InstructionIndex) -> Option<usize> {
        let (model, code) = (self.keys.models[side], &self.sheet.codes[side]);
        model.instruction(index)?;
        let line = code.line_at(code.extent(model, index)?.start) as u32;
        (self.sheet.rows.iter()).position(|it| it.lines[side] == Some(line))
    }
}

impl Reader<'_> {
    /// Whether each segment of two paired lines is missing from the other.
    fn changed(&self, segments: &[Vec<Segment<'_>>; 2]) -> [Vec<bool>; 2] {
        let [old, new] = [0, 1]
            .map(|side| Vec::from_iter(segments[side].iter().map(|it| self.keys.of(side, it))));
        let mut changed =
            (segments.each_ref()).map(|all| Vec::from_iter(all.iter().map(|it| !it.is_blank())));
        for (old, new) in common_subsequence(&old, &new) {
            (changed[0][old as usize], changed[1][new as usize]) = (false, false);
        }
        changed
    }

    fn token(&self, segment: &Segment<'_>, as_new: bool) -> protocol::Token {
        let token = segment.token;
        let respelled = token.filter(|_| as_new).and_then(|it| self.among_new(it));
        protocol::Token {
            text: on_one_line(respelled.as_deref().unwrap_or(segment.text)),
            style: token.map_or(Style::Plain, |it| style_of(it.kind)),
            term: None,
            row: token.and_then(|it| Some(it.symbol?.row.0)),
        }
    }

    /// Another spelling for a name of the old text that is made from an id, which the new module numbers otherwise.
    fn among_new(&self, token: &Token) -> Option<String> {
        let ([old, new], code) = (self.keys.models, &self.sheet.codes[1]);
        let row = token.symbol.filter(|it| it.member.is_none())?.row;
        let (id, text) = (old.instruction(row)?.result_id()?, self.keys.text(0, token));
        self.keys.stem(0, token)?;
        let name_in_new = |row| Some(&code.text[code.definition(Symbol::from(row))?]);
        match (self.keys.comparison.partner(Side::Old, row)).and_then(name_in_new) {
            Some(name) => Some(name.to_owned()),
            None => (name_in_new(new.definition(id)?.index())? == text)
                .then(|| format!("{text}{OLD_SUFFIX}")),
        }
    }
}
