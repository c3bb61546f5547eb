//! A module as GLSL: all of it, runs of its lines, places in it, and the search of it.

mod find;
mod lines;
mod pages;
mod whole;

use spvlens_decompile::{Code, Symbol};
use spvlens_module::{Id, InstructionIndex};
use spvlens_protocol::code::{self as protocol, LocateInCode, Located, Place};
use spvlens_protocol::{Refusal, RefusalCode};

pub(crate) use self::find::find;
pub(crate) use self::lines::{read, style_of};
pub(crate) use self::pages::{Cache, whole_with_tokens};
pub(crate) use self::whole::decompile;
pub use self::whole::decompile_file;
use crate::open_module::OpenModule;

pub(crate) fn locate(module: &OpenModule, request: &LocateInCode) -> Result<Located, Refusal> {
    let (model, row) = (&module.model, InstructionIndex(request.symbol.row));
    if model.instruction(row).is_none() {
        return Err(RefusalCode::NoSuchRow.because(format!("there is no row {}", row.0)));
    }
    let mut cache = module.code();
    let pages = cache.pages(module, &request.options)?;
    let page = pages.decompiler.page_of(model, row);
    let code = pages.shown(model, page);
    let member = request.symbol.member;
    let bytes = match request.is_definition {
        true => code.definition(Symbol { row, member }),
        false => code.extent(model, row),
    };
    Ok(Located {
        place: bytes.map(|it| place_of(&code, page, it.start)),
    })
}

fn place_of(code: &Code, page: usize, byte: usize) -> Place {
    let line = code.line_at(byte);
    Place {
        page: page as u32,
        line: line as u32,
        column: byte.saturating_sub(code.line_range(line).start) as u32,
    }
}

fn core_options(options: &protocol::Options, is_invalid: bool) -> spvlens_decompile::Options {
    let name = |it: &protocol::Name| (Id(it.id), it.name.clone());
    spvlens_decompile::Options {
        entry: options.entry.clone(),
        names: options.names.iter().map(name).collect(),
        is_invalid,
        ignore_names: false,
    }
}
