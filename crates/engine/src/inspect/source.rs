//! Embedded source, in colour.

use spvlens_model::{self as core, Line, Model};
use spvlens_module::Instruction;
use spvlens_protocol::inspect::{
    Origin, ReadSource, SourceFile, SourceLine, SourcePlace, SourceText,
};
use spvlens_protocol::{Style, Token};

use super::line::{label, on_one_line};
use crate::limits::{LISTED_ROWS, MAX_COMMENT_BYTES, MAX_ROW_BYTES, MAX_ROWS, MAX_SOURCE_FILES};
use crate::{highlight, token};

pub(crate) fn read_source(model: &Model, request: &ReadSource) -> SourceText {
    let (sources, start) = (model.sources(), request.start);
    let indexes = start.index..start.index.saturating_add(request.count.min(MAX_ROWS));
    let line = |line: Line<'_>| SourceLine {
        number: line.number,
        tokens: coloured(&line),
        rows: line
            .instructions
            .iter()
            .take(LISTED_ROWS)
            .map(|rows| rows.start)
            .collect(),
        instruction_count: line.instructions.iter().map(|rows| rows.len() as u32).sum(),
    };
    let file = |it: core::SourceFile<'_>| SourceFile {
        name: label(it.name.as_bytes()),
        is_embedded: it.is_embedded,
        lines: it.line_count,
    };
    SourceText {
        files: sources.files().take(MAX_SOURCE_FILES).map(file).collect(),
        lines: indexes
            .map_while(|index| {
                sources.line(core::SourcePlace {
                    file: start.file,
                    index,
                })
            })
            .map(line)
            .collect(),
    }
}

/// The line that the instruction at `row` comes from.
pub(super) fn place_of(model: &Model, row: usize) -> Option<SourcePlace> {
    let location = model.location(model.module().instruction(row)?)?;
    model.sources().place(location).map(source_place)
}

fn source_place(core::SourcePlace { file, index }: core::SourcePlace) -> SourcePlace {
    SourcePlace { file, index }
}

/// Where `instruction` comes from.
pub(crate) fn origin(model: &Model, instruction: Instruction<'_>) -> Option<Origin> {
    let (sources, location) = (model.sources(), model.location(instruction)?);
    let place = sources
        .place(location)
        .filter(|place| (place.file as usize) < MAX_SOURCE_FILES);
    let mut line = place.and_then(|place| sources.line(place));
    line.iter_mut()
        .for_each(|line| line.text = line.text.trim());
    Some(Origin {
        label: label(sources.label(location).as_bytes()),
        place: place.map(source_place),
        tokens: line.as_ref().map(coloured).unwrap_or_default(),
    })
}

fn coloured(line: &Line<'_>) -> Vec<Token> {
    let shown = &line.text[..line.text.floor_char_boundary(MAX_ROW_BYTES)];
    let ellipsis = if shown.len() < line.text.len() {
        "…"
    } else {
        ""
    };
    // A line is coloured alone, so a comment that an earlier one opened is opened again.
    let opening = if is_in_comment(line.before) {
        "/* "
    } else {
        ""
    };
    let text = [
        opening,
        &on_one_line(&shown.replace('\t', "    ")),
        ellipsis,
    ]
    .concat();
    let (mut tokens, mut end) = (Vec::new(), opening.len());
    for (span, style) in highlight::shader_pieces(&text) {
        let start = span.start.max(end);
        tokens.extend([
            token::plain(&text[end..start]),
            token::styled(&text[start..span.end.max(start)], style),
        ]);
        end = span.end.max(start);
    }
    tokens.push(token::styled(&text[end..], Style::Plain));
    tokens.retain(|token| !token.text.is_empty());
    tokens
}

fn is_in_comment(before: &str) -> bool {
    let recent = &before.as_bytes()[before.len().saturating_sub(MAX_COMMENT_BYTES)..];
    let last = |needle: &[u8], text| memchr::memmem::rfind(text, needle);
    last(b"/*", recent).is_some_and(|opened| {
        last(b"*/", &recent[opened + 2..]).is_none()
            && last(b"//", &recent[..=opened]) <= last(b"\n", &recent[..opened])
    })
}
