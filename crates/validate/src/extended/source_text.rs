//! The lines and columns in debug information, against the source text that it embeds.

use std::collections::BTreeMap;

use spvlens_grammar::Kind;

use crate::operands::operands;
use crate::prelude::*;

/// Any number of sources may share one long string, so they are read up to so many times the module's size.
const MAX_READINGS: usize = 4;

/// For each `DebugSource`, the number of bytes in each of its lines.
#[derive(Default)]
pub(crate) struct SourceTexts {
    lines: BTreeMap<Id, Vec<u32>>,
    words_read: usize,
}

impl SourceTexts {
    /// Empty if the source has no text.
    fn lines(&mut self, cx: &Context<'_>, source: Id) -> &[u32] {
        self.lines.entry(source).or_insert_with(|| {
            let module = cx.model.module();
            let first = module.definition_index(source).unwrap_or(usize::MAX);
            let texts = cx
                .model
                .instructions_in(
                    first.min(module.instructions().len())..module.instructions().len(),
                )
                .enumerate();
            let texts = texts.map_while(|(place, it)| {
                let wanted = if place == 0 {
                    "DebugSource"
                } else {
                    "DebugSourceContinued"
                };
                let text = operands(it).find(|it| it.1.name == "Text");
                text.filter(|_| it.extended().is_some_and(|it| it.name() == wanted))
                    .map(|it| it.0)
            });
            let (mut lines, mut open) = (Vec::new(), None);
            for text in texts.filter_map(|it| module.definition(it)?.as_string()) {
                self.words_read += text.string.word_count();
                if self.words_read / MAX_READINGS > module.words().len() {
                    cx.cannot_tell(
                        "too many debug sources share their text for their lines to be counted",
                    );
                    return Vec::new();
                }
                for byte in text.string.bytes() {
                    match byte {
                        b'\n' => lines.push(open.take().unwrap_or(0)),
                        b'\r' => {}
                        _ => *open.get_or_insert(0) += 1,
                    }
                }
            }
            lines.extend(open);
            lines
        })
    }
}

/// The place in the source that an instruction names, if it names one.
pub(super) fn check_position(c: Check<'_>) -> Checked {
    let (mut source, mut start, mut end) = (None, [0; 2], None);
    let declared = c.instruction.extended().map_or(0, |it| it.operands().len());
    for (id, declared) in operands(c.instruction).take(declared) {
        let value = || {
            if declared.kind == Kind::IdRef {
                c.model.integer(id).unwrap_or(0)
            } else {
                id.0
            }
        };
        match declared.name {
            "Source" => source = Some(id),
            "Line" | "Line Start" => start[0] = value(),
            "Column" | "Column Start" => start[1] = value(),
            "Line End" => end.get_or_insert([0; 2])[0] = value(),
            "Column End" => end.get_or_insert([0; 2])[1] = value(),
            _ => {}
        }
    }
    if let Some(end @ [line, column]) = end {
        require!(
            start[0] > 0,
            fault!(
                "debug-line-range",
                "{c} starts at line 0; lines count from 1"
            )
        );
        require!(
            start <= end,
            fault!(
                "debug-line-range",
                "{c} ends at {line}:{column}, before it starts at {}:{}",
                start[0],
                start[1]
            )
        );
    }
    let Some(source) = source.filter(|_| start[0] > 0) else {
        return Ok(());
    };
    let mut texts = c.source_texts.borrow_mut();
    let lines = texts.lines(c.context, source);
    for [line, column] in [start].into_iter().chain(end).filter(|_| !lines.is_empty()) {
        let Some(&length) = lines.get(line as usize - 1) else {
            return Err(fault!(
                "debug-past-source",
                "{c} names line {line}; the text of its source ends at line {}",
                lines.len()
            )
            .operand(source));
        };
        require!(
            column <= length + 1,
            fault!(
                "debug-past-source",
                "{c} names column {column} of line {line}; that line has {length} bytes"
            )
            .operand(source)
        );
    }
    Ok(())
}
