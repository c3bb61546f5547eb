//! Lines of code as pieces, each tied to its instruction.

use std::ops::Range;

use spvlens_decompile::{Code, Token, TokenKind};
use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_protocol::code::{Lines, Piece, ReadCode, Symbol};
use spvlens_protocol::{Refusal, Style};

use crate::inspect::on_one_line;
use crate::inspect::source::origin;
use crate::limits::{MAX_CODE_ENTRY_POINTS, MAX_CODE_LINE_BYTES, MAX_MARKED_ROWS, MAX_ROWS};
use crate::open_module::OpenModule;

pub(crate) fn read(module: &OpenModule, request: &ReadCode) -> Result<Lines, Refusal> {
    let (model, mut cache) = (&module.model, module.code());
    let pages = cache.pages(module, &request.options)?;
    let page = pages.nearest(request.page);
    let code = pages.shown(model, page);
    let extent = |row: u32| {
        let row = model.instruction(InstructionIndex(row))?.index();
        let is_here = pages.decompiler.page_of(model, row) == page;
        is_here.then(|| code.extent(model, row))?
    };
    // A whole function under a wavy line could not be read.
    let first_line = |&row: &u32| {
        let bytes = extent(row)?;
        let end = code.line_range(code.line_at(bytes.start)).end;
        Some((row, bytes.start..bytes.end.min(end)))
    };
    let marked = request.marked.iter().take(MAX_MARKED_ROWS);
    let cutter = Cutter {
        model,
        code: &code,
        selected: request.selected.and_then(extent).unwrap_or_default(),
        marked: marked.filter_map(first_line).collect(),
    };
    let indexes =
        (request.start as usize..code.line_count()).take(request.count.min(MAX_ROWS) as usize);
    let line = |index| {
        let start = code.line_range(index).start;
        cutter.pieces(index, start..start + MAX_CODE_LINE_BYTES)
    };
    let selected = (request.selected).and_then(|row| model.instruction(InstructionIndex(row)));
    Ok(Lines {
        entry_points: entry_points(model),
        entry: pages.entry.clone(),
        page: page as u32,
        page_count: pages.decompiler.page_count() as u32,
        line_count: code.line_count() as u32,
        lines: indexes.map(line).collect(),
        source: selected.and_then(|it| origin(model, it)),
    })
}

/// Stages that share a name go by both.
fn entry_points(model: &Model) -> Vec<String> {
    let all = model.entry_points().take(MAX_CODE_ENTRY_POINTS);
    let all = Vec::from_iter(all.map(|it| (it.execution_model, it.name.to_string())));
    let choice = |(stage, name): &(ExecutionModel, String)| match all
        .iter()
        .filter(|it| it.1 == *name)
        .count()
    {
        1 => name.clone(),
        _ => format!("{}:{name}", stage.name()),
    };
    all.iter().map(choice).collect()
}

/// Cuts lines into pieces. All ranges are bytes of the page's text.
pub(super) struct Cutter<'a> {
    pub(super) model: &'a Model,
    pub(super) code: &'a Code,
    pub(super) selected: Range<usize>,
    pub(super) marked: Vec<(u32, Range<usize>)>,
}

impl Cutter<'_> {
    /// What the line has of `window`, with an ellipsis if it goes on after that.
    pub(super) fn pieces(&self, index: usize, window: Range<usize>) -> Vec<Piece> {
        let (line, text) = (self.code.line_range(index), &self.code.text);
        let within = |byte: usize| text.floor_char_boundary(byte.clamp(line.start, line.end));
        let (mut start, end) = (within(window.start), within(window.end));
        let is_here = |it: &&(u32, Range<usize>)| it.1.start < end && it.1.end > start;
        let marked = Vec::from_iter(self.marked.iter().filter(is_here));
        let ranges = marked.iter().map(|it| &it.1).chain([&self.selected]);
        let edges = Vec::from_iter(ranges.flat_map(|it| [it.start, it.end]));
        let (mut tokens, mut pieces) = (self.code.tokens(index), Vec::new());
        while start < end {
            tokens = &tokens[tokens.partition_point(|it| it.end as usize <= start)..];
            let token = tokens.first().filter(|it| it.start as usize <= start);
            let stop = token.map(|it| it.end).or(tokens.first().map(|it| it.start));
            let later = edges.iter().copied().filter(|&it| it > start);
            let stop = later.fold(stop.map_or(end, |it| end.min(it as usize)), usize::min);
            let stop = text.ceil_char_boundary(stop);
            let symbol = token.and_then(|it| it.symbol);
            pieces.push(Piece {
                text: on_one_line(&text[start..stop]),
                style: token.map_or(Style::Plain, |it| style_of(it.kind)),
                column: (start - line.start) as u32,
                row: token.and_then(|it| Some(it.row?.0)),
                symbol: symbol.map(|it| Symbol {
                    row: it.row.0,
                    member: it.member,
                }),
                id: token.and_then(|it| self.renamed_id(it)),
                is_selected: self.selected.contains(&start),
                mark: marked
                    .iter()
                    .find(|it| it.1.contains(&start))
                    .map(|it| it.0),
            });
            start = stop;
        }
        pieces.extend((end < line.end).then(|| Piece {
            text: "…".to_owned(),
            style: Style::Comment,
            column: (end - line.start) as u32,
            ..Piece::default()
        }));
        pieces
    }

    /// The id under which the token can be given another name.
    fn renamed_id(&self, token: &Token) -> Option<u32> {
        let is_value = matches!(token.kind, TokenKind::Variable | TokenKind::Function);
        let text = self
            .code
            .text
            .get(token.start as usize..token.end as usize)?;
        // GLSL gives these their meaning, so the decompiler keeps them.
        let is_fixed = text == "main" || text.starts_with("gl_");
        let symbol = token
            .symbol
            .filter(|it| is_value && !is_fixed && it.member.is_none())?;
        Some(self.model.instruction(symbol.row)?.result_id()?.0)
    }
}

pub(crate) fn style_of(kind: TokenKind) -> Style {
    match kind {
        TokenKind::Keyword => Style::Keyword,
        TokenKind::Qualifier => Style::Enumerant,
        TokenKind::Type => Style::Type,
        TokenKind::Function => Style::Function,
        TokenKind::Variable => Style::Id,
        TokenKind::Member | TokenKind::Operator => Style::Plain,
        TokenKind::Number => Style::Number,
        TokenKind::String => Style::String,
        TokenKind::Comment => Style::Comment,
        TokenKind::Unknown => Style::Unknown,
    }
}
