//! Embedded source, and the lines that instructions come from: by `OpSource` and `OpLine`, and by
//! `DebugSource` and `DebugLine` of the sets of debug information.

mod read;
mod text;

use std::ops::Range;

use spvlens_grammar::OperandName;
use spvlens_module::{Id, Instruction, InstructionIndex, Value};

use self::text::{Run, Text};
use crate::Model;

/// The source files of a module, and the lines that its instructions come from.
#[derive(Debug, Default)]
pub struct Sources {
    /// Each distinct file name.
    names: Vec<String>,
    /// The name that the id of an `OpString` or a `DebugSource` gives.
    name_of: std::collections::BTreeMap<Id, u32>,
    files: Vec<File>,
    /// For each name, the files that have lines of it, and which.
    runs: Vec<Vec<(u32, Run)>>,
    /// In the order of their instructions.
    spans: Vec<Span>,
    /// Indexes into `spans`, in the order of their locations.
    by_location: Vec<u32>,
}

#[derive(Debug)]
struct File {
    name: u32,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Embedded(Text),
    /// The numbers of the lines that are referred to, in order.
    Numbers(Vec<u32>),
}

/// A run of instructions from one line.
#[derive(Debug)]
struct Span {
    instructions: Range<u32>,
    location: Location,
}

/// A line, as the compiler names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    name: u32,
    number: u32,
}

/// A file that the module embeds, or refers to.
#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'s> {
    /// Its name, or `source` if it has none.
    pub name: &'s str,
    /// Whether the module has its text.
    pub is_embedded: bool,
    /// How many lines that has, or else how many are referred to.
    pub line_count: u32,
}

/// One of those lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePlace {
    /// The index of its file.
    pub file: u32,
    /// Its index in that.
    pub index: u32,
}

/// A line of a source file.
#[derive(Debug)]
pub struct Line<'s> {
    /// Its number, unless it is a `#line` directive or a later line takes that number.
    pub number: Option<u32>,
    /// Its text, without the line end.
    pub text: &'s str,
    /// All of the file before it.
    pub before: &'s str,
    /// The runs of instructions that come from it.
    pub instructions: Vec<Range<u32>>,
}

impl Sources {
    /// The files: first those whose text is embedded.
    pub fn files(&self) -> impl Iterator<Item = SourceFile<'_>> {
        self.files.iter().map(|file| {
            let (is_embedded, lines) = match &file.content {
                Content::Embedded(text) => (true, text.line_count()),
                Content::Numbers(numbers) => (false, numbers.len()),
            };
            SourceFile {
                name: self.name(file.name),
                is_embedded,
                line_count: lines as u32,
            }
        })
    }

    /// The line at `place`.
    pub fn line(&self, place: SourcePlace) -> Option<Line<'_>> {
        let file = self.files.get(place.file as usize)?;
        let (location, (before, text)) = match &file.content {
            Content::Embedded(text) => (text.location(place.index), text.line(place.index)?),
            Content::Numbers(numbers) => (
                Some(Location {
                    name: file.name,
                    number: *numbers.get(place.index as usize)?,
                }),
                ("", ""),
            ),
        };
        let location = location.filter(|&location| self.place(location) == Some(place));
        let span = |&index: &u32| &self.spans[index as usize];
        let first = self
            .by_location
            .partition_point(|index| Some(span(index).location) < location);
        let spans = self.by_location[first..]
            .iter()
            .map(span)
            .take_while(|span| Some(span.location) == location);
        Some(Line {
            number: location.map(|it| it.number),
            text,
            before,
            instructions: spans.map(|span| span.instructions.clone()).collect(),
        })
    }

    /// Where the files have that line. glslang puts comments and `#line 1` before a shader, so of
    /// two lines with one number the later counts.
    pub fn place(&self, location: Location) -> Option<SourcePlace> {
        let runs = &self.runs[location.name as usize];
        runs.iter().rev().find_map(|&(file, run)| {
            let index = match &self.files[file as usize].content {
                Content::Embedded(_) => run.index_of(location.number)?,
                Content::Numbers(numbers) => numbers.binary_search(&location.number).ok()? as u32,
            };
            Some(SourcePlace { file, index })
        })
    }

    /// The label and the first instruction of line `number` of the file whose name `text` ends with.
    pub fn first_instruction_of(
        &self,
        text: &str,
        number: u32,
    ) -> Option<(String, InstructionIndex)> {
        let names = (0..self.names.len() as u32).filter(|&name| text.ends_with(self.name(name)));
        let name = names.max_by_key(|&name| self.name(name).len())?;
        let (location, span) = (Location { name, number }, |&index: &u32| {
            &self.spans[index as usize]
        });
        let first = self
            .by_location
            .partition_point(|index| span(index).location < location);
        let span = self
            .by_location
            .get(first)
            .map(span)
            .filter(|it| it.location == location)?;
        Some((
            self.label(location),
            InstructionIndex(span.instructions.start),
        ))
    }

    /// The file and the line: `input.comp:8`.
    pub fn label(&self, location: Location) -> String {
        format!("{}:{}", self.name(location.name), location.number)
    }

    fn name(&self, name: u32) -> &str {
        Some(&*self.names[name as usize])
            .filter(|name| !name.is_empty())
            .unwrap_or("source")
    }

    /// The line that an `OpLine` sets, or that an instruction of debug information names.
    fn named_by(&self, model: &Model, instruction: Instruction<'_>) -> Option<Location> {
        let (file, number) = match instruction.as_line() {
            Some(it) => (it.file, it.line),
            None => {
                instruction
                    .extended()
                    .filter(|it| it.kind().is_debug_info())?;
                let line = instruction
                    .operand(OperandName::Line)
                    .or_else(|| instruction.operand(OperandName::LineStart));
                let number = match line? {
                    Value::Id(id) => model.integer(id)?,
                    Value::Number(number) => number.bits()? as u32,
                    _ => return None,
                };
                (instruction.id_operand(OperandName::Source)?, number)
            }
        };
        Some(Location {
            name: *self.name_of.get(&file)?,
            number,
        })
    }
}

impl Model {
    /// The source files, and the lines that instructions come from.
    pub fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::of(self))
    }

    /// The `DebugDeclare` of a function's `variable`, whose line declares it.
    pub fn debug_declaration(&self, variable: Instruction<'_>) -> Option<Instruction<'_>> {
        let (id, end) = (
            variable.as_variable()?.result,
            self.function_at(variable.index())?.indexes().end,
        );
        let mut later = self.instructions_in(variable.index().into()..end);
        later.find(|&it| matches!(read::debug_instruction(it), Some(read::Debug::Declare { variable }) if variable == id))
    }

    /// The line that `instruction` names, or else the one that it was compiled from.
    pub fn location(&self, instruction: Instruction<'_>) -> Option<Location> {
        let (sources, InstructionIndex(index)) = (self.sources(), instruction.index());
        let compiled_from = || {
            let span = sources.spans.get(
                sources
                    .spans
                    .partition_point(|span| span.instructions.end <= index),
            )?;
            span.instructions.contains(&index).then_some(span.location)
        };
        sources.named_by(self, instruction).or_else(compiled_from)
    }
}
