//! Embedded source, and the lines that instructions come from: by `OpSource` and `OpLine`, and by
//! `DebugSource` and `DebugLine` of the sets of debug information.

mod read;
mod text;

use std::ops::Range;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Value};
use spvlens_protocol::inspect::{SourceFile, SourcePlace};
use spvlens_protocol::record;

use self::text::{Run, Text};
use crate::Analysis;
use crate::constants::is_debug_info;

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
    /// In the order of their rows.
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
    rows: Range<u32>,
    location: Location,
}

/// A line, as the compiler names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    name: u32,
    number: u32,
}

/// A line of a source file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Line<'s> {
    /// Its number, unless it is a `#line` directive or a later line takes that number.
    pub number: Option<u32>,
    /// Its text, without the line end.
    pub text: &'s str,
    /// All of the file before it.
    pub before: &'s str,
    /// The runs of instructions that come from it.
    pub rows: Vec<Range<u32>>,
}

impl Sources {
    /// The files: first those whose text is embedded.
    pub fn files(&self) -> impl Iterator<Item = SourceFile> {
        self.files.iter().map(|file| {
            let (is_embedded, lines) = match &file.content {
                Content::Embedded(text) => (true, text.line_count()),
                Content::Numbers(numbers) => (false, numbers.len()),
            };
            record!(SourceFile {
                name: self.name(file.name).to_owned(),
                is_embedded,
                lines: lines as u32
            })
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
            rows: spans.map(|span| span.rows.clone()).collect(),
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

    /// The label and the first row of line `number` of the file whose name `text` ends with.
    pub fn first_row_of(&self, text: &str, number: u32) -> Option<(String, u32)> {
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
        Some((self.label(location), span.rows.start))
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
    fn named_by(&self, analysis: &Analysis, instruction: Instruction<'_>) -> Option<Location> {
        let name = |id| self.name_of.get(&id).copied();
        if instruction.opcode() == Opcode::Line {
            return Some(Location {
                name: name(Id(instruction.word(1)?))?,
                number: instruction.word(2)?,
            });
        }
        instruction
            .extended()
            .filter(|&entry| is_debug_info(entry))?;
        let (mut file, mut number) = (None, None);
        instruction.for_each_operand(|operand| {
            match (operand.declared.map(|it| it.name), operand.value) {
                (Some("Source"), Value::Id(id)) => file = name(id),
                (Some("Line" | "Line Start"), Value::Id(id)) => number = analysis.integer(id),
                (Some("Line"), Value::Number(_)) => number = instruction.word(operand.word),
                _ => {}
            }
        });
        Some(Location {
            name: file?,
            number: number?,
        })
    }
}

impl Analysis {
    /// The row of the `DebugDeclare` of the local variable at `row`, whose line declares it.
    pub fn debug_declaration(&self, row: usize) -> Option<usize> {
        let variable = self
            .module
            .instruction(row)
            .filter(|it| it.opcode() == Opcode::Variable)?;
        let (id, end) = (
            variable.result_id()?,
            self.parts[self.function_at(row)?].1.end,
        );
        let declares = |it: Instruction<'_>| {
            it.word(6) == Some(id.0) && it.extended().is_some_and(|it| it.name() == "DebugDeclare")
        };
        self.within(row..end)
            .find(|it| declares(it.1))
            .map(|it| it.0)
    }

    /// The line that the instruction at `row` names, or else the one that it was compiled from.
    pub fn location(&self, row: usize) -> Option<Location> {
        let sources = self.sources();
        let within = || {
            let span = sources.spans.get(
                sources
                    .spans
                    .partition_point(|span| span.rows.end as usize <= row),
            )?;
            span.rows.contains(&(row as u32)).then_some(span.location)
        };
        sources
            .named_by(self, self.module.instruction(row)?)
            .or_else(within)
    }
}
