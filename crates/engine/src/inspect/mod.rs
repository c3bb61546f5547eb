//! An open module as a summary, rows and selections.

mod draft;
mod files;
mod find;
mod save;
mod select;

use spvlens_diagnostic::Positions;
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Form, Header, Instruction, Loaded, Module, Printer, Role, Section, Value};
use spvlens_protocol::inspect::{Declarations, Listing, Opened, Region, Row, Rows, Summary};
use spvlens_protocol::{Diagnostic, Style, Token, record};

pub(crate) use self::draft::draft;
pub use self::files::{Assembly, Disassembly, target_environments};
pub(crate) use self::find::find;
pub(crate) use self::save::save;
pub(crate) use self::select::select;
use crate::limits::{
    MAX_DECLARATIONS, MAX_LABEL_BYTES, MAX_OUTLINE_FUNCTIONS, MAX_ROW_BYTES, MAX_ROWS,
    MAX_SELECTION_BYTES,
};
use crate::token;

/// The title of each list in a summary, its instruction, and which operands say what it declares.
const DECLARATIONS: [(&str, Opcode, &[usize]); 6] = [
    ("Entry points", Opcode::EntryPoint, &[0, 2]),
    ("Capabilities", Opcode::Capability, &[0]),
    ("Extensions", Opcode::Extension, &[0]),
    ("Imports", Opcode::ExtInstImport, &[1]),
    ("Memory model", Opcode::MemoryModel, &[0, 1]),
    ("Source", Opcode::Source, &[0, 1]),
];

pub(crate) fn opened(loaded: &Loaded) -> Opened {
    record!(Opened {
        summary: summary(loaded),
        diagnostics: diagnostics(loaded)
    })
}

fn summary(loaded: &Loaded) -> Option<Summary> {
    let module = loaded.module.as_ref()?;
    let header = module.header();
    let (functions, sections): (Vec<_>, Vec<_>) = module
        .sections()
        .into_iter()
        .partition(|(section, _)| *section == Section::Function);
    let region = |(section, rows): &(Section, std::ops::Range<usize>)| {
        let name =
            section_title(*section).map_or_else(|| result_name(module, rows.start), str::to_owned);
        record!(Region {
            name,
            start: rows.start as u32,
            count: rows.len() as u32
        })
    };
    let preamble = sections
        .iter()
        .rfind(|(section, _)| *section <= Section::Debug);
    let preamble = preamble.map_or(0, |(_, rows)| rows.end);

    let summary = record!(Summary {
        version: header.version.to_string(),
        generator: header.generator_name(),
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
    });
    Some(summary)
}

/// What the page says a file was.
fn form(loaded: &Loaded, header: Header) -> String {
    let form = match loaded.form {
        Form::Assembly => "assembly text",
        Form::Words => "a list of words",
        Form::Bytes => "a list of bytes",
        Form::HexDump => "a hex dump",
        Form::Base64 => "base64",
        _ if header.big_endian => "big-endian binary",
        _ => "binary",
    };
    format!(
        "{form}{}",
        if loaded.is_gzipped { " with gzip" } else { "" }
    )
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

pub(crate) fn rows(module: &Module, request: &Rows) -> Listing {
    let end = request.start.saturating_add(request.count.min(MAX_ROWS));
    let rows = (request.start..end).map_while(|index| row(module, index as usize, request.raw_ids));
    record!(Listing {
        rows: rows.collect()
    })
}

fn row(module: &Module, index: usize, raw_ids: bool) -> Option<Row> {
    let instruction = module.instruction(index)?;
    let (mut line, mut result) = (Line::new(module, MAX_ROW_BYTES), None);
    printer(module, raw_ids).print(instruction, &mut |role, text| match role {
        Role::ResultId(_) => result = Some(label(text)),
        Role::Separator if line.tokens.is_empty() => {}
        _ => line.push(role, text),
    });
    Some(record!(Row {
        index: index as u32,
        offset: instruction.offset() as u32,
        result,
        tokens: line.on_one_line()
    }))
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

fn printer(module: &Module, raw_ids: bool) -> Printer<'_> {
    if raw_ids {
        Printer::with_raw_ids()
    } else {
        Printer::with_names(module)
    }
}

/// The declarations among the first `preamble` instructions.
fn declarations(module: &Module, preamble: usize) -> Vec<Declarations> {
    let list = |&(title, opcode, shown): &(&str, Opcode, &[usize])| {
        let all = || {
            module
                .instructions()
                .take(preamble)
                .filter(|i| i.opcode() == opcode)
        };
        let items = all()
            .take(MAX_DECLARATIONS)
            .map(|i| declaration(module, i, shown))
            .collect();
        record!(Declarations {
            title: title.to_owned(),
            items,
            count: all().count() as u32
        })
    };
    DECLARATIONS
        .iter()
        .map(list)
        .filter(|list| list.count > 0)
        .collect()
}

fn declaration(module: &Module, instruction: Instruction<'_>, shown: &[usize]) -> Vec<Token> {
    let mut line = Line::new(module, MAX_LABEL_BYTES);
    let mut position = 0;
    instruction.for_each_operand(|operand| {
        if shown.contains(&position) {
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
        position += 1;
    });
    line.on_one_line()
}

fn section_title(section: Section) -> Option<&'static str> {
    Some(match section {
        Section::Capabilities => "Capabilities",
        Section::Extensions => "Extensions and imports",
        Section::Modes => "Entry points and modes",
        Section::Debug => "Source and names",
        Section::Annotations => "Decorations",
        Section::Globals => "Types and globals",
        _ => return None,
    })
}

fn result_name(module: &Module, row: usize) -> String {
    let mut name = String::new();
    if let Some(id) = module.instruction(row).and_then(Instruction::result_id) {
        Printer::with_names(module).print_value(Value::Id(id), &mut |_, text| name = label(text));
    }
    name
}

fn label(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_LABEL_BYTES)]);
    if text.len() > MAX_LABEL_BYTES {
        format!("{shown}…")
    } else {
        shown.into_owned()
    }
}

/// Collects printed tokens until its room is used up, then ends in an ellipsis.
struct Line<'m> {
    module: &'m Module,
    tokens: Vec<Token>,
    room: usize,
}

impl<'m> Line<'m> {
    fn new(module: &'m Module, room: usize) -> Self {
        Self {
            module,
            tokens: Vec::new(),
            room,
        }
    }

    fn push(&mut self, role: Role, text: &[u8]) {
        if self.room == 0 {
            return;
        }
        let mut token = match role {
            Role::Name(entry) => token::item(entry),
            Role::ResultId(_) => token::styled("", Style::Id),
            Role::ResultType(id) | Role::Id(id) => {
                let definition = self.module.definition(id);
                let style = match definition.map(|i| i.opcode().entry().and_then(|e| e.class())) {
                    Some(Some("Type-Declaration")) => Style::Type,
                    Some(_) => Style::Id,
                    None => Style::Unknown,
                };
                let row = definition.and_then(|i| self.module.index_at(i.offset()));
                record!(Token {
                    style,
                    row: row.map(|row| row as u32)
                })
            }
            Role::Number => token::styled("", Style::Number),
            Role::String => record!(Token {
                style: Style::String,
                term: string_term(text)
            }),
            Role::Separator => Token::default(),
            _ => token::styled("", Style::Unknown),
        };
        let shown = text.len().min(self.room);
        token.text = String::from_utf8_lossy(&text[..shown]).into_owned();
        self.room -= shown;
        if self.room == 0 {
            token.text.truncate(
                token
                    .text
                    .trim_end_matches(char::REPLACEMENT_CHARACTER)
                    .len(),
            );
            token.text.push('…');
        }
        self.tokens.push(token);
    }

    /// Rows have one height, so line breaks and other control characters become their pictures.
    fn on_one_line(mut self) -> Vec<Token> {
        let picture = |c: char| match c {
            '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => '↵',
            '\t' => ' ',
            '\0'..'\x20' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(c),
            _ => c,
        };
        for token in self
            .tokens
            .iter_mut()
            .filter(|token| token.style == Style::String)
        {
            token.text = token
                .text
                .replace("\r\n", "\n")
                .chars()
                .map(picture)
                .collect();
        }
        self.tokens
    }
}

/// The term for a string that names an extension or an extended set.
fn string_term(text: &[u8]) -> Option<String> {
    let name = str::from_utf8(text).ok()?.trim_matches('"');

    token::extension(name)
        .term
        .or_else(|| token::item(Kind::extended_set(name)?).term)
}
