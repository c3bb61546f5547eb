//! The rows of the listing.

use spvlens_mangle::{signature_in_c, signature_of};
use spvlens_model::Model;
use spvlens_module::{Module, Printer, Role, Section};
use spvlens_protocol::inspect::{DebugRows, Listing, Row, Rows, Sections};
use spvlens_protocol::{Style, Token};

use super::line::{Line, label, on_one_line};
use super::names::Demangler;
use super::nesting::nesting;
use super::source::place_of;
use super::speller::Speller;
use crate::limits::{MAX_ROW_BYTES, MAX_ROWS, MAX_SELECTION_BYTES};
use crate::token;

/// Without their source lines, access paths and C++ names, whose code the first rows should not wait for.
pub(crate) fn rows(model: &Model, request: &Rows) -> Listing {
    listing(model, request, signature_in_c)
}

fn listing(model: &Model, request: &Rows, demangler: Demangler) -> Listing {
    let (mut speller, mut hidden) = (
        Speller::new(model, request.look),
        request.hidden.iter().peekable(),
    );
    let mut next = request.start as usize;
    let listed = |_| {
        while let Some(range) = hidden.next_if(|range| range.start as usize <= next) {
            next = next.max(range.end as usize);
        }
        let (mut row, nesting) = (row(&mut speller, next)?, nesting(&mut speller, next));
        row.note = speller.note(model.module().instruction(next)?, demangler);
        (row.depth, row.tags) = (nesting.depth, nesting.tags);
        row.fold_end = nesting
            .end
            .filter(|&end| end > next + 1)
            .map(|end| end as u32);
        next += 1;
        Some(row)
    };
    Listing {
        rows: (0..request.count.min(MAX_ROWS)).map_while(listed).collect(),
    }
}

pub(crate) fn rows_with_details(model: &Model, request: &Rows) -> Listing {
    let mut listing = listing(model, request, signature_of);
    for row in &mut listing.rows {
        if request.with_source {
            row.source = place_of(model, row.index as usize);
        }
        if request.look.access_paths {
            let path = access_path(model, row.index as usize);
            row.note
                .extend(path.map(|it| token::styled(&it, Style::Comment)));
        }
    }
    listing
}

/// What the access chain at `row` points to, as long as a row may be.
pub(super) fn access_path(model: &Model, row: usize) -> Option<String> {
    let path = spvlens_decompile::access_path(model, model.module().instruction(row)?)?;
    let (shown, rest) = path.split_at(path.floor_char_boundary(MAX_ROW_BYTES));
    Some(on_one_line(shown) + if rest.is_empty() { "" } else { "…" })
}

pub(crate) fn list_sections(model: &Model) -> Sections {
    Sections {
        starts: model
            .sections()
            .iter()
            .map(|(_, rows)| rows.start as u32)
            .collect(),
    }
}

pub(crate) fn list_debug_rows(model: &Model) -> DebugRows {
    let mut bits = vec![0_u8; model.module().instructions().len().div_ceil(8)];
    for (row, instruction) in model.module().instructions().enumerate() {
        bits[row / 8] |= u8::from(instruction.is_debug()) << (row % 8);
    }
    // A collapsed section is shown as its first row.
    for (section, rows) in model.sections() {
        if *section != Section::Debug {
            bits[rows.start / 8] &= !(1 << (rows.start % 8));
        }
    }
    DebugRows { bits }
}

/// The instruction alone, without its place among the others.
pub(crate) fn row(speller: &mut Speller<'_>, index: usize) -> Option<Row> {
    let module = speller.model.module();
    let instruction = module.instruction(index)?;
    let (mut line, mut result) = (Line::new(module, MAX_ROW_BYTES), None);
    speller.instruction(instruction, &mut |constant, role, text| match role {
        Role::ResultId(_) => result = Some(label(text)),
        Role::Separator if line.tokens.is_empty() => {}
        _ => line.push_for(constant, role, text),
    });
    Some(Row {
        index: index as u32,
        offset: instruction.offset() as u32,
        result,
        tokens: line.on_one_line(),
        depth: 0,
        fold_end: None,
        tags: Vec::new(),
        note: Vec::new(),
        source: None,
    })
}

/// All of a small module, as lines that link to no row.
pub(crate) fn lines(module: &Module) -> Vec<Vec<Token>> {
    let mut printer = Printer::with_names(module);
    let line = |instruction| {
        let mut line = Line::new(module, MAX_SELECTION_BYTES);
        printer.print(instruction, &mut |role, text| line.push(role, text));
        line.tokens.iter_mut().for_each(|token| token.row = None);
        line.tokens
    };
    module.instructions().map(line).collect()
}
