//! The declarations and functions of two texts in pairs, whatever their order, and the lines of each pair.

use std::collections::BTreeMap;
use std::ops::Range;

use spvlens_decompile::{Code, Token, TokenKind};
use spvlens_diff::{Side, common_subsequence};
use spvlens_protocol::compare::Mark;

use super::keys::{Keys, hash};
use super::{Row, similar};

/// A declaration, a function or a directive, with the empty line after it if there is one.
pub(super) struct Item {
    pub(super) lines: Range<u32>,
    /// The line after its last that has text.
    end: u32,
    /// The name that it declares.
    pub(super) name: Option<Token>,
}

pub(super) fn of(code: &Code) -> Vec<Item> {
    let (mut items, mut depth) = (Vec::<Item>::new(), 0_usize);
    for line in 0..code.line_count() {
        let (text, next) = (
            code.text[code.line_range(line)].trim_ascii(),
            line as u32 + 1,
        );
        if items.is_empty() || depth == 0 && !text.is_empty() {
            items.push(Item {
                lines: line as u32..next,
                end: next,
                name: None,
            });
        }
        let Some(item) = items.last_mut() else {
            continue;
        };
        item.lines.end = next;
        if !text.is_empty() {
            item.end = next;
        }
        let is_declared = |token: &&Token| {
            let symbol = token.symbol.filter(|it| it.member.is_none());
            symbol.and_then(|it| code.definition(it)).map(|it| it.start)
                == Some(token.start as usize)
        };
        let declared = || code.tokens(line).iter().find(is_declared).copied();
        item.name = item.name.or_else(declared);
        let is_comment = (code.tokens(line).last()).is_some_and(|it| {
            it.kind == TokenKind::Comment && it.end as usize == code.line_range(line).end
        });
        let code_end = match is_comment {
            true => code.tokens(line).last().map_or(0, |it| it.start as usize),
            false => code.line_range(line).end,
        };
        let text = code.text[code.line_range(line).start..code_end].trim_ascii();
        depth =
            depth.saturating_sub(text.starts_with('}').into()) + usize::from(text.ends_with('{'));
    }
    items
}

/// The rows follow the new text. An item that only the old has stays behind the one that it followed.
pub(super) fn align(keys: &Keys<'_>, items: &[Vec<Item>; 2]) -> Vec<Row> {
    let line_keys = [0, 1].map(|side| {
        Vec::from_iter((0..keys.codes[side].line_count()).map(|line| keys.of_line(side, line)))
    });
    let partners = pair(keys, items, &line_keys);
    let mut aligner = Aligner {
        keys,
        line_keys,
        rows: Vec::new(),
    };
    let unpaired_from = |side: usize, first: usize| {
        let count = partners[side][first..].iter().take_while(|it| it.is_none());
        let run = &items[side][first..first + count.count()];
        (run.first().zip(run.last()))
            .map_or(0..0, |(first, last)| first.lines.start..last.lines.end)
    };
    aligner.lines([0, 1].map(|side| unpaired_from(side, 0)));
    for (new, old) in partners[1].iter().enumerate() {
        let Some(old) = *old else { continue };
        let both = [&items[0][old], &items[1][new]];
        aligner.lines(both.map(|it| it.lines.start..it.end));
        let mut between = [unpaired_from(0, old + 1), unpaired_from(1, new + 1)];
        let lines = both.map(|it| (it.end < it.lines.end).then_some(it.end));
        let has_more = |side: usize| !between[side].is_empty();
        match lines {
            [None, None] => {}
            // The other text's paragraph goes on, and its empty line comes after that.
            [Some(line), None] if has_more(1) => between[0] = line..between[0].end.max(line + 1),
            [None, Some(line)] if has_more(0) => between[1] = line..between[1].end.max(line + 1),
            // Empty lines follow the order of the items, so they are no change.
            _ => aligner.rows.push(Row {
                mark: Mark::Same,
                lines,
            }),
        }
        aligner.lines(between);
    }
    aligner.rows
}

/// For each item of each text, the place of its partner: by what it declares, else by its lines, else by its name.
fn pair(
    keys: &Keys<'_>,
    items: &[Vec<Item>; 2],
    line_keys: &[Vec<u64>; 2],
) -> [Vec<Option<usize>>; 2] {
    let by_symbol = |side: usize, item: &Item| {
        let row = item.name?.symbol?.row;
        let in_new = [
            keys.comparison
                .partner(Side::Old, row)
                .filter(|_| side == 0),
            Some(row),
        ];
        Some(u64::from(in_new[side]?.0))
    };
    let by_lines = |side: usize, item: &Item| {
        Some(hash(
            &line_keys[side][item.lines.start as usize..item.end as usize],
        ))
    };
    let by_name = |side: usize, item: &Item| {
        let name = item.name.filter(|it| keys.stem(side, it).is_none())?;
        Some(hash(keys.text(side, &name)))
    };
    let mut partners = items.each_ref().map(|it| vec![None; it.len()]);
    let mut pair_by = |key: &dyn Fn(usize, &Item) -> Option<u64>| {
        let mut waiting = BTreeMap::<u64, Vec<usize>>::new();
        for (old, item) in items[0].iter().enumerate().rev() {
            if let (None, Some(key)) = (partners[0][old], key(0, item)) {
                waiting.entry(key).or_default().push(old);
            }
        }
        for (new, item) in items[1].iter().enumerate() {
            if partners[1][new].is_none()
                && let Some(old) = key(1, item).and_then(|it| waiting.get_mut(&it)?.pop())
            {
                (partners[0][old], partners[1][new]) = (Some(new), Some(old));
            }
        }
    };
    pair_by(&by_symbol);
    pair_by(&by_lines);
    pair_by(&by_name);
    partners
}

struct Aligner<'a> {
    keys: &'a Keys<'a>,
    line_keys: [Vec<u64>; 2],
    rows: Vec<Row>,
}

impl Aligner<'_> {
    fn lines(&mut self, [old, new]: [Range<u32>; 2]) {
        let keys = |side: usize, lines: &Range<u32>| {
            &self.line_keys[side][lines.start as usize..lines.end as usize]
        };
        let mut next = [old.start, new.start];
        for (in_old, in_new) in common_subsequence(keys(0, &old), keys(1, &new)) {
            let lines = [old.start + in_old, new.start + in_new];
            similar::pair(
                self.keys,
                [0, 1].map(|it| next[it]..lines[it]),
                &mut self.rows,
            );
            self.rows.push(Row {
                mark: Mark::Same,
                lines: lines.map(Some),
            });
            next = lines.map(|it| it + 1);
        }
        similar::pair(
            self.keys,
            [next[0]..old.end, next[1]..new.end],
            &mut self.rows,
        );
    }
}
