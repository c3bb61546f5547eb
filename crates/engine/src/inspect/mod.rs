//! An open module as a summary, rows and selections.

mod bytes;
mod check_text;
mod files;
mod find;
mod graph;
mod line;
mod names;
mod nesting;

pub(crate) mod rows;
mod save;
mod select;
pub(crate) mod source;
pub(crate) mod speller;

use std::ops::Range;

use spvlens_container::Loaded;
use spvlens_diagnostic::Positions;
use spvlens_grammar::{Kind, Opcode};
use spvlens_model::Model;
use spvlens_module::{Header, Instruction, Module, Printer, Role, Section, Value};
use spvlens_protocol::inspect::{Declarations, Encoding, Form, Opened, Region, Summary};
use spvlens_protocol::{Diagnostic, Token};

pub(crate) use self::bytes::{dump, measure};
pub(crate) use self::check_text::{TypedText, check_text};
pub use self::files::{Assembly, Disassembly};
pub(crate) use self::find::{find, places_named};
pub(crate) use self::graph::draw;
pub(crate) use self::line::{Line, label, on_one_line};
pub(crate) use self::names::{cpp_names, title};
pub(crate) use self::rows::{lines, list_debug_rows, list_sections, rows, rows_with_details};
pub(crate) use self::save::{decompress, save};
pub(crate) use self::select::select;
pub(crate) use self::source::read_source;
use crate::limits::{MAX_DECLARATIONS, MAX_LABEL_BYTES, MAX_OUTLINE_FUNCTIONS};

/// The title of each list in a summary, its instruction, and the kinds of the operands that say what it declares.
#[rustfmt::skip]
const DECLARATIONS: [(&str, Opcode, &[Kind]); 6] = [
    ("Entry points", Opcode::EntryPoint, &[Kind::ExecutionModel, Kind::LiteralString]),
    ("Capabilities", Opcode::Capability, &[Kind::Capability]),
    ("Extensions", Opcode::Extension, &[Kind::LiteralString]),
    ("Imports", Opcode::ExtInstImport, &[Kind::LiteralString]),
    ("Memory model", Opcode::MemoryModel, &[Kind::AddressingModel, Kind::MemoryModel]),
    ("Source", Opcode::Source, &[Kind::SourceLanguage, Kind::LiteralInteger]),
];

/// The module in a file, if there is one, and what to say of it.
pub(crate) fn open(mut loaded: Loaded) -> (Option<Model>, Opened) {
    let diagnostics = diagnostics(&loaded);
    let model = loaded.module.take().map(Model::new);
    let summary = model.as_ref().map(|model| summary(model, &loaded));
    (
        model,
        Opened {
            summary,
            diagnostics,
        },
    )
}

pub(crate) fn summary(model: &Model, loaded: &Loaded) -> Summary {
    let (module, parts) = (model.module(), model.sections());
    let header = module.header();
    let (sections, functions) =
        parts.split_at(parts.partition_point(|(section, _)| *section != Section::Function));
    let region = |(section, rows): &(Section, Range<usize>)| {
        let name = match section {
            Section::Function => label(names::title_in_c(model, rows.start).as_bytes()),
            _ => section.title().to_owned(),
        };
        Region {
            name,
            start: rows.start as u32,
            count: rows.len() as u32,
        }
    };
    let preamble = sections
        .iter()
        .rfind(|(section, _)| *section <= Section::Debug);
    let preamble = preamble.map_or(0, |(_, rows)| rows.end);

    Summary {
        version: header.version.to_string(),
        generator: spvlens_grammar::generator(header.generator)
            .name
            .into_owned(),
        generator_version: header.generator_version,
        bound: header.bound,
        form: form(loaded, header),
        bytes: loaded.size as u32,
        rows: module.instructions().len() as u32,
        declarations: declarations(module, preamble),
        sections: sections.iter().map(region).collect(),
        functions: functions
            .iter()
            .take(MAX_OUTLINE_FUNCTIONS)
            .map(region)
            .collect(),
        function_count: functions.len() as u32,
        entry_row: entry_row(module, preamble)
            .or(functions.first().map(|(_, rows)| rows.start))
            .map(|row| row as u32),
    }
}

/// The row of the function of the first entry point among the first `preamble` instructions.
fn entry_row(module: &Module, preamble: usize) -> Option<usize> {
    let mut declarations = module.instructions().take(preamble);
    let entry_point = declarations.find_map(Instruction::as_entry_point)?;
    let function = module.definition(entry_point.entry_point)?;
    let function = Some(function).filter(|it| it.opcode() == Opcode::Function)?;
    Some(wrapped(module, function).unwrap_or(function).index().into())
}

/// The function that `function` calls, if it does nothing else. LLVM wraps each kernel in such a one.
fn wrapped<'m>(module: &'m Module, function: Instruction<'m>) -> Option<Instruction<'m>> {
    let after = (usize::from(function.index()) + 1..).map_while(|row| module.instruction(row));
    let mut body =
        after.filter(|it| !matches!(it.opcode(), Opcode::FunctionParameter | Opcode::Label));
    let called = module.definition(body.next()?.as_function_call()?.function)?;
    (body.next()?.opcode() == Opcode::Return && called.opcode() == Opcode::Function)
        .then_some(called)
}

pub(crate) fn form(loaded: &Loaded, header: Header) -> Form {
    use spvlens_container::Form as Written;
    Form {
        encoding: match loaded.form {
            Written::Binary if header.big_endian => Encoding::BigEndianBinary,
            Written::Binary => Encoding::Binary,
            Written::Assembly => Encoding::Assembly,
            Written::Words => Encoding::Words,
            Written::Bytes => Encoding::Bytes,
            Written::HexDump => Encoding::HexDump,
            Written::Base64 => Encoding::Base64,
        },
        is_gzipped: loaded.is_gzipped,
    }
}

/// The faults of the form, and then those of the module with their rows.
pub(crate) fn diagnostics(loaded: &Loaded) -> Vec<Diagnostic> {
    let positions = Positions::new(&loaded.text);
    let with_row = |found: &spvlens_diagnostic::Diagnostic| {
        let mut diagnostic = Diagnostic::in_text(found, &positions);
        let module = loaded
            .module
            .as_ref()
            .filter(|module| module.instruction(0).is_some());
        let row =
            |(module, offset): (&Module, u32)| module.index_at(offset as usize).unwrap_or(0) as u32;
        diagnostic.row = module.zip(diagnostic.offset).map(row);
        diagnostic
    };
    loaded
        .diagnostics
        .iter()
        .chain(&loaded.module_diagnostics())
        .map(with_row)
        .collect()
}

/// The declarations among the first `preamble` instructions.
fn declarations(module: &Module, preamble: usize) -> Vec<Declarations> {
    // Most of a large preamble is names.
    let mut declaring = Vec::new();
    for instruction in module.instructions().take(preamble) {
        if instruction.opcode() != Opcode::Name {
            declaring.push(instruction);
        }
    }
    let list = |&(title, opcode, shown): &(&str, Opcode, &[Kind])| {
        let all = || declaring.iter().copied().filter(|i| i.opcode() == opcode);
        let mut items = Vec::from_iter(
            all()
                .take(MAX_DECLARATIONS)
                .map(|i| declaration(module, i, shown)),
        );
        // Each included file has an OpSource.
        let listed = items.len();
        items.dedup();
        let count = (all().count() - (listed - items.len())) as u32;
        Declarations {
            title: title.to_owned(),
            items,
            count,
        }
    };
    DECLARATIONS
        .iter()
        .map(list)
        .filter(|list| list.count > 0)
        .collect()
}

fn declaration(module: &Module, instruction: Instruction<'_>, shown: &[Kind]) -> Vec<Token> {
    let mut line = Line::new(module, MAX_LABEL_BYTES);
    instruction.for_each_operand(|operand| {
        if operand.declared.is_some_and(|it| shown.contains(&it.kind)) {
            if !line.tokens.is_empty() {
                line.push(Role::Separator, b" ");
            }
            match operand.value {
                Value::String(string) => line.push(Role::String, string.to_string().as_bytes()),
                value => {
                    Printer::with_raw_ids().print_value(value, &mut |r, text| line.push(r, text))
                }
            }
        }
    });
    line.on_one_line()
}
