//! Gathering a module's source files and line numbers.

use std::collections::BTreeMap;

use spvlens_grammar::{LiteralString, Opcode};
use spvlens_module::{Id, Instruction};

use super::text::{Run, Text};
use super::{Content, File, Location, Sources, Span};
use crate::Analysis;
use crate::constants::is_debug_info;
use crate::flow::is_terminator;
use crate::limits::MAX_SOURCE_BYTES;

impl Sources {
    pub(crate) fn of(analysis: &Analysis) -> Self {
        let mut reader = Reader {
            analysis,
            sources: Self::default(),
            numbers: BTreeMap::new(),
            texts: Vec::new(),
            room: MAX_SOURCE_BYTES,
            current: None,
        };
        for (row, instruction) in (0..).zip(analysis.module.instructions()) {
            reader.instruction(row, instruction);
        }
        reader.finish()
    }
}

struct Reader<'a> {
    analysis: &'a Analysis,
    sources: Sources,
    /// The index of each file name.
    numbers: BTreeMap<String, u32>,
    /// Each embedded text with its name. A piece may end within a character, so these are bytes.
    texts: Vec<(u32, Vec<u8>)>,
    room: usize,
    /// The line in force.
    current: Option<Location>,
}

impl<'a> Reader<'a> {
    fn instruction(&mut self, row: u32, instruction: Instruction<'a>) {
        let debug = instruction
            .extended()
            .filter(|&entry| is_debug_info(entry))
            .map(|entry| entry.name());
        let id = |word| instruction.word(word).map(Id);
        match (instruction.opcode(), debug) {
            (Opcode::Source, _) => {
                let name = self.name_in(id(3));
                self.texts.push((name, Vec::new()));
                self.append(Some(instruction.string_at(4)));
            }
            (Opcode::SourceContinued, _) => self.append(Some(instruction.string_at(1))),
            (_, Some("DebugSource")) => {
                let name = self.name_in(id(5));
                self.sources
                    .name_of
                    .extend(instruction.result_id().map(|id| (id, name)));
                self.texts.push((name, Vec::new()));
                self.append(self.string(id(6)));
            }
            (_, Some("DebugSourceContinued")) => self.append(self.string(id(5))),
            (Opcode::Line, _) | (_, Some("DebugLine")) => {
                if debug.is_none() {
                    self.name_in(id(1));
                }
                self.current = self.sources.named_by(self.analysis, instruction);
            }
            (Opcode::NoLine | Opcode::FunctionEnd, _) | (_, Some("DebugNoLine")) => {
                self.current = None
            }
            (opcode, _) => {
                match (self.current, self.sources.spans.last_mut()) {
                    (Some(location), Some(last))
                        if last.location == location && last.rows.end == row =>
                    {
                        last.rows.end += 1
                    }
                    (Some(location), _) => self.sources.spans.push(Span {
                        rows: row..row + 1,
                        location,
                    }),
                    (None, _) => {}
                }
                // A line holds until the end of its block.
                self.current = self.current.filter(|_| !is_terminator(opcode));
            }
        }
    }

    fn string(&self, id: Option<Id>) -> Option<LiteralString<'a>> {
        let definition = self.analysis.module.definition(id?)?;
        (definition.opcode() == Opcode::String).then(|| definition.string_at(2))
    }

    /// The index of the name that this `OpString` holds; without one, that of the empty name.
    fn name_in(&mut self, id: Option<Id>) -> u32 {
        if let Some(&name) = id.and_then(|id| self.sources.name_of.get(&id)) {
            return name;
        }
        let name = self.number_of(&self.string(id).map(|it| it.to_string()).unwrap_or_default());
        self.sources.name_of.extend(id.map(|id| (id, name)));
        name
    }

    fn number_of(&mut self, name: &str) -> u32 {
        *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.sources.names.push(name.to_owned());
            self.sources.runs.push(Vec::new());
            self.sources.names.len() as u32 - 1
        })
    }

    fn append(&mut self, piece: Option<LiteralString<'_>>) {
        if let (Some(piece), Some((_, text))) = (piece, self.texts.last_mut()) {
            let before = text.len();
            text.extend(piece.bytes().take(self.room));
            self.room -= text.len() - before;
        }
    }

    fn finish(mut self) -> Sources {
        let mut has_text = vec![false; self.sources.names.len()];
        for (name, bytes) in std::mem::take(&mut self.texts) {
            // DXC gives a file both in OpSource and in DebugSource.
            if bytes.is_empty() || std::mem::replace(&mut has_text[name as usize], true) {
                continue;
            }
            let text = Text::new(&bytes, name, &mut |name| self.number_of(name));
            let file = self.sources.files.len() as u32;
            text.runs()
                .iter()
                .for_each(|&run| self.sources.runs[run.name as usize].push((file, run)));
            self.sources.files.push(File {
                name,
                content: Content::Embedded(text),
            });
        }

        let Sources {
            spans,
            by_location,
            files,
            runs,
            ..
        } = &mut self.sources;
        let location = |&index: &u32| spans[index as usize].location;
        by_location.extend(0..spans.len() as u32);
        by_location.sort_unstable_by_key(|index| (location(index), *index));
        for indexes in by_location.chunk_by(|a, b| location(a).name == location(b).name) {
            let name = location(&indexes[0]).name;
            if runs[name as usize].is_empty() {
                let mut numbers =
                    Vec::from_iter(indexes.iter().map(|index| location(index).number));
                numbers.dedup();
                runs[name as usize].push((files.len() as u32, Run::default()));
                files.push(File {
                    name,
                    content: Content::Numbers(numbers),
                });
            }
        }
        self.sources
    }
}
