//! Searching the code, one page in each request.

use std::ops::Range;

use spvlens_decompile::Code;
use spvlens_model::Model;
use spvlens_protocol::code::{FindInCode, Found, Match, Piece, Place};
use spvlens_protocol::{Refusal, Style};

use super::lines::Cutter;
use super::place_of;
use crate::limits::{LISTED_ROWS, MATCH_CONTEXT_BYTES, MAX_FIND_BYTES};
use crate::open_module::OpenModule;

pub(crate) fn find(module: &OpenModule, request: &FindInCode) -> Result<Found, Refusal> {
    let (model, mut cache) = (&module.model, module.code());
    let pages = cache.pages(module, &request.options)?;
    let (page, page_count) = (request.start.page, pages.decompiler.page_count() as u32);
    let term = request.term[..request.term.floor_char_boundary(MAX_FIND_BYTES)].trim();
    let wanted = Vec::from_iter(term.split_whitespace()).join(" ");
    let (mut matches, mut next) = (Vec::new(), None);
    if page < page_count && !wanted.is_empty() {
        let code = pages.searched(model, page as usize);
        let (wanted, text) = (wanted.to_ascii_lowercase(), code.text.to_ascii_lowercase());
        let finder = memchr::memmem::Finder::new(&wanted);
        let first_match = |index| {
            let line = code.line_range(index);
            let start = line.start + finder.find(&text.as_bytes()[line])?;
            Some(start..start + wanted.len())
        };
        let mut found = (request.start.line as usize..code.line_count()).filter_map(first_match);
        let listed = found.by_ref().take(LISTED_ROWS);
        matches.extend(listed.map(|it| excerpt(model, &code, page, it)));
        let (page, line) = match found.next() {
            Some(it) => (page, code.line_at(it.start) as u32),
            None => (page + 1, 0),
        };
        next = (page < page_count).then_some(Place {
            page,
            line,
            column: 0,
        });
    }
    Ok(Found {
        matches,
        next,
        page_count,
    })
}

fn excerpt(model: &Model, code: &Code, page: u32, term: Range<usize>) -> Match {
    let place = place_of(code, page as usize, term.start);
    let (index, line) = (place.line as usize, code.line_range(place.line as usize));
    let indented = line.end - code.text[line].trim_start().len();
    let start = indented.max(term.start.saturating_sub(MATCH_CONTEXT_BYTES));
    let window = start..term.end + 2 * MATCH_CONTEXT_BYTES;
    let cutter = Cutter {
        model,
        code,
        selected: term,
        marked: Vec::new(),
    };
    let ellipsis = (start > indented).then(|| Piece {
        text: "…".to_owned(),
        style: Style::Comment,
        ..Piece::default()
    });
    let pieces = Vec::from_iter(ellipsis.into_iter().chain(cutter.pieces(index, window)));
    let row_of = |is_in_term| {
        let mut alike = pieces.iter().filter(|it| it.is_selected == is_in_term);
        alike.find_map(|it| it.row)
    };
    Match {
        place,
        row: row_of(true).or_else(|| row_of(false)),
        pieces,
    }
}
