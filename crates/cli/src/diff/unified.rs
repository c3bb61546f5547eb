//! The marked lines with a few around them, in one column.

use std::io;

use spvlens_engine::FileComparison;
use spvlens_protocol::compare::{Layout, Line, Mark, Piece};

use super::painter::{Ink, Painter};
use crate::failure::Done;

/// Unmarked lines on each side of a hunk.
const CONTEXT: u32 = 3;

/// Lines that are held before they are printed.
const CHUNK: u32 = 256;

pub(super) fn write(
    comparison: &mut FileComparison,
    as_code: bool,
    names: &[String; 2],
    painter: &mut Painter<'_>,
) -> Done {
    let layout = Layout {
        as_code,
        unified: true,
    };
    let hunks = comparison.hunks(layout)?.hunks;
    if !hunks.is_empty() {
        painter.end_line()?;
        painter.line(Ink::Title, &format!("--- {}", names[0]))?;
        painter.line(Ink::Title, &format!("+++ {}", names[1]))?;
    } else if as_code {
        painter.end_line()?;
        let note = "The decompiled code is identical. Run without --code to see every change.";
        painter.line(Ink::Plain, note)?;
    }
    for near in hunks.chunk_by(|before, after| after[0] - before[1] <= 2 * CONTEXT) {
        let (start, end) = (
            near[0][0].saturating_sub(CONTEXT),
            near[near.len() - 1][1] + CONTEXT,
        );
        for first in (start..end).step_by(CHUNK as usize) {
            let lines = comparison.lines(layout, [first, end.min(first + CHUNK)])?;
            if first == start {
                painter.line(Ink::Place, &heading(&lines))?;
            }
            lines.iter().try_for_each(|it| line(it, painter))?;
        }
    }
    Ok(())
}

/// The number of the first line on each side, and what the first change is in.
fn heading(lines: &[Line]) -> String {
    let number = |side: usize| {
        let first = lines.iter().find_map(|it| it.cells[side].as_ref());
        first.map_or(String::new(), |it| {
            format!(" {}{}", ["-", "+"][side], it.number)
        })
    };
    let marked = lines.iter().find(|it| it.mark != Mark::Same);
    let within = marked.map_or("", |it| &it.within);
    format!("@@{}{} @@ {within}", number(0), number(1))
}

fn line(line: &Line, painter: &mut Painter<'_>) -> io::Result<()> {
    let (side, sign, ink): (_, _, fn(bool) -> Ink) = match line.mark {
        Mark::Removed => (0, "-", |is_changed| Ink::Removed { is_changed }),
        Mark::Added => (1, "+", |is_changed| Ink::Added { is_changed }),
        Mark::Same | Mark::Changed => (1, " ", |_| Ink::Plain),
    };
    let pieces = line.cells[side].as_ref().map_or(&[][..], |it| &it.pieces);
    painter.put(ink(false), sign)?;
    for alike in pieces.chunk_by(|a, b| a.is_changed == b.is_changed) {
        let text = String::from_iter(alike.iter().map(|it| &*it.token.text));
        painter.put(ink(alike[0].is_changed), &text)?;
    }
    painter.end_line()?;
    if !painter.has_colour() && pieces.iter().any(|it| it.is_changed) {
        painter.line(Ink::Plain, &carets(pieces))?;
    }
    Ok(())
}

/// What marks the changed pieces where there is no colour.
fn carets(pieces: &[Piece]) -> String {
    let under = |it: &Piece| match it.is_changed {
        true => "^".repeat(it.token.text.chars().count()),
        false => " ".repeat(it.token.text.chars().count()),
    };
    format!(
        " {}",
        String::from_iter(pieces.iter().map(under)).trim_end()
    )
}
