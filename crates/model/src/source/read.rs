//! Gathering a module's source files and line numbers.

use std::collections::BTreeMap;

use spvlens_grammar::{LiteralString, Opcode};
use spvlens_module::op::{debug_info, opencl_debug_info_100, shader_debug_info};
use spvlens_module::{Id, Instruction};

use super::text::{Run, Text};
use super::{Content, File, Location, Sources, Span};
use crate::{Model, is_terminator};

/// All embedded source together. One string may be named as a file's text any number of times.
const MAX_SOURCE_BYTES: usize = 64 << 20;

/// What the three sets of debug information say of source and lines.
pub(super) enum Debug {
    Source {
        result: Id,
        file: Id,
        text: Option<Id>,
    },
    SourceContinued {
        text: Id,
    },
    Line,
    NoLine,
    Declare {
        variable: Id,
    },
}

pub(super) fn debug_instruction(instruction: Instruction<'_>) -> Option<Debug> {
    use {
        debug_info::Op as First, opencl_debug_info_100::Op as OpenCl,
        shader_debug_info::Op as Shader,
    };
    instruction
        .extended()
        .filter(|it| it.kind().is_debug_info())?;
    Some(
        match (
            Shader::of(instruction),
            OpenCl::of(instruction),
            First::of(instruction),
        ) {
            (Some(Shader::DebugSource(it)), ..) => Debug::Source {
                result: it.result,
                file: it.file,
                text: it.text,
            },
            (_, Some(OpenCl::DebugSource(it)), _) => Debug::Source {
                result: it.result,
                file: it.file,
                text: it.text,
            },
            (Some(Shader::DebugSourceContinued(it)), ..) => {
                Debug::SourceContinued { text: it.text }
            }
            (Some(Shader::DebugLine(_)), ..) => Debug::Line,
            (Some(Shader::DebugNoLine(_)), ..) => Debug::NoLine,
            (Some(Shader::DebugDeclare(it)), ..) => Debug::Declare {
                variable: it.variable,
            },
            (_, Some(OpenCl::DebugDeclare(it)), _) => Debug::Declare {
                variable: it.variable,
            },
            (.., Some(First::DebugDeclare(it))) => Debug::Declare {
                variable: it.variable,
            },
            _ => return None,
        },
    )
}

impl Sources {
    pub(crate) fn of(model: &Model) -> Self {
        let mut reader = Reader {
            model,
            sources: Self::default(),
            numbers: BTreeMap::new(),
            texts: Vec::new(),
            room: MAX_SOURCE_BYTES,
            current: None,
        };
        model
            .module
            .instructions()
            .for_each(|it| reader.instruction(it));
        reader.finish()
    }
}

struct Reader<'a> {
    model: &'a Model,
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
    fn instruction(&mut self, instruction: Instruction<'a>) {
        match (instruction.opcode(), debug_instruction(instruction)) {
            _ if let Some(it) = instruction.as_source() => _ = self.start_file(it.file, it.source),
            _ if let Some(it) = instruction.as_source_continued() => {
                self.append(Some(it.continued_source))
            }
            (_, Some(Debug::Source { result, file, text })) => {
                let name = self.start_file(Some(file), self.string(text));
                self.sources.name_of.insert(result, name);
            }
            (_, Some(Debug::SourceContinued { text })) => self.append(self.string(Some(text))),
            (Opcode::Line, _) | (_, Some(Debug::Line)) => {
                instruction
                    .as_line()
                    .inspect(|it| _ = self.name_in(Some(it.file)));
                self.current = self.sources.named_by(self.model, instruction);
            }
            (Opcode::NoLine | Opcode::FunctionEnd, _) | (_, Some(Debug::NoLine)) => {
                self.current = None
            }
            (opcode, _) => {
                let index = instruction.index().0;
                match (self.current, self.sources.spans.last_mut()) {
                    (Some(location), Some(last))
                        if last.location == location && last.instructions.end == index =>
                    {
                        last.instructions.end += 1
                    }
                    (Some(location), _) => self.sources.spans.push(Span {
                        instructions: index..index + 1,
                        location,
                    }),
                    (None, _) => {}
                }
                // A line holds until the end of its block.
                self.current = self.current.filter(|_| !is_terminator(opcode));
            }
        }
    }

    /// Gives the index of its name.
    fn start_file(&mut self, name: Option<Id>, text: Option<LiteralString<'_>>) -> u32 {
        let name = self.name_in(name);
        self.texts.push((name, Vec::new()));
        self.append(text);
        name
    }

    fn string(&self, id: Option<Id>) -> Option<LiteralString<'a>> {
        Some(self.model.definition(id?)?.as_string()?.string)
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
