//! A module that has been read, and its instructions.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use spvlens_diagnostic::Diagnostic;
use spvlens_grammar::{Entry, InstructionClass, Kind, LiteralString, Opcode, Version};

use crate::id::{Id, IdMap};
use crate::names::Names;
use crate::shape::{Shape, Shapes};

pub(crate) const HEADER_WORDS: usize = 5;

/// Instructions in one call of [`in_batches`]'s `work`.
const BATCH: usize = 4096;

/// Calls `work` for consecutive parts of `0..count`.
///
/// A browser optimises a hot function only for its next call, so one loop over a whole module would
/// run unoptimised to its end. The call is indirect so that nothing inlines it.
#[inline(never)]
fn in_batches(count: usize, work: &mut dyn FnMut(Range<usize>)) {
    for start in (0..count).step_by(BATCH) {
        work(start..count.min(start + BATCH));
    }
}

/// A SPIR-V module, or as much of one as could be read. Made by [`Module::read`].
#[derive(Debug)]
pub struct Module {
    /// The header and every whole instruction, in this machine's byte order.
    words: Vec<u32>,
    /// The word at which each instruction starts.
    starts: Vec<u32>,
    /// The first instruction that defines each id.
    definitions: IdMap,
    imports: BTreeMap<Id, Import>,
    shapes: &'static Shapes,
    names: OnceLock<Names>,
    /// No instruction from this index on suggests a name.
    pub(crate) naming_end: usize,
    /// Names from assembly, in the order of ids. They come before any that instructions suggest.
    pub(crate) written_names: Vec<(Id, String)>,
    pub(crate) big_endian: bool,
    /// What follows the last whole instruction.
    pub(crate) unread: Vec<u8>,
    /// What the reader found wrong with the file as a sequence of instructions.
    pub(crate) framing: Vec<Diagnostic>,
    pub(crate) form_error: Option<String>,
    pub(crate) findings: OnceLock<Vec<Diagnostic>>,
}

/// The five words at the start of a module (specification 2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The SPIR-V version.
    pub version: Version,
    /// The registered number of the tool that wrote the module.
    pub generator: u16,
    /// That tool's own version number.
    pub generator_version: u16,
    /// The claim that every id is below this.
    pub bound: u32,
    /// Reserved; zero.
    pub schema: u32,
    /// Whether the file held its words with the highest byte first.
    pub big_endian: bool,
}

/// The place of an instruction among all of a module's, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstructionIndex(pub u32);

impl From<InstructionIndex> for usize {
    #[inline]
    fn from(index: InstructionIndex) -> Self {
        index.0 as Self
    }
}

/// One instruction of a [`Module`].
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'m> {
    pub(crate) module: &'m Module,
    index: InstructionIndex,
    start: u32,
    words: &'m [u32],
}

/// What an `OpExtInstImport` names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Import {
    pub(crate) set: Option<Kind>,
    /// All operands in such a set are ids, and any may be ignored (`SPV_KHR_non_semantic_info`).
    pub(crate) non_semantic: bool,
}

impl Import {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            set: Kind::extended_set(name),
            non_semantic: name.starts_with("NonSemantic."),
        }
    }
}

impl Module {
    /// Indexes the instructions at `starts`, each of which lies wholly within `words`.
    pub(crate) fn index(words: Vec<u32>, starts: Vec<u32>) -> Self {
        let mut module = Self {
            definitions: IdMap::for_module(0),
            words,
            starts,
            imports: BTreeMap::new(),
            shapes: Shapes::get(),
            names: OnceLock::new(),
            naming_end: 0,
            big_endian: false,
            unread: Vec::new(),
            written_names: Vec::new(),
            framing: Vec::new(),
            form_error: None,
            findings: OnceLock::new(),
        };
        let mut definitions = module.id_map();
        let (mut imports, mut naming_end) = (BTreeMap::new(), 0);
        module.visit(|index, instruction| {
            if instruction.shape().may_suggest_name {
                naming_end = index + 1;
            }
            let Some(id) = instruction.result_id() else {
                return;
            };
            definitions.insert_new(id, index as u32);
            if instruction.opcode() == Opcode::ExtInstImport {
                imports
                    .entry(id)
                    .or_insert(Import::named(&instruction.string_at(2).to_string()));
            }
        });
        module.naming_end = naming_end;
        module.definitions = definitions;
        module.imports = imports;
        module
    }

    /// The header.
    pub fn header(&self) -> Header {
        Header {
            version: Version::from_word(self.words[1]),
            generator: (self.words[2] >> 16) as u16,
            generator_version: self.words[2] as u16,
            bound: self.words[3],
            schema: self.words[4],
            big_endian: self.big_endian,
        }
    }

    /// The header and every instruction that could be read.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The bytes after those: padding, or what could not be read.
    pub fn unread(&self) -> &[u8] {
        &self.unread
    }

    /// Every instruction, in order.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = Instruction<'_>> {
        (0..self.starts.len()).map(|index| self.instruction_at(index))
    }

    /// The instruction at `index`, counting from 0.
    #[inline]
    pub fn instruction(&self, index: usize) -> Option<Instruction<'_>> {
        (index < self.starts.len()).then(|| self.instruction_at(index))
    }

    /// The index of the last instruction that starts at or before the byte at `offset` in the file.
    pub fn index_at(&self, offset: usize) -> Option<usize> {
        self.starts
            .partition_point(|&start| start as usize <= offset / 4)
            .checked_sub(1)
    }

    /// The first instruction whose result id is `id`.
    #[inline]
    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        self.instruction(self.definition_index(id)?)
    }

    /// The index of that instruction.
    #[inline]
    pub fn definition_index(&self, id: Id) -> Option<usize> {
        self.definitions.get(id).map(|index| index as usize)
    }

    /// Each instruction that uses `id`. This answers one question sooner than an index can be built.
    pub fn uses(&self, id: Id) -> impl Iterator<Item = Instruction<'_>> {
        // Few instructions have the number at all, so few are decoded.
        self.instructions().filter(move |instruction| {
            let mut is_used = false;
            if instruction.words[1..].contains(&id.0) {
                instruction.for_each_used_id(|used| is_used |= used == id);
            }
            is_used
        })
    }

    /// What assembly called `id`, if the module was loaded with its names.
    pub fn written_name(&self, id: Id) -> Option<&str> {
        let index = self
            .written_names
            .binary_search_by_key(&id, |it| it.0)
            .ok()?;
        Some(self.written_names[index].1.trim_start_matches('%'))
    }

    /// The id that has this friendly name, which starts with `%`.
    pub fn id_named(&self, name: &str) -> Option<Id> {
        let (names, mut ids) = (
            self.names(),
            self.instructions().filter_map(Instruction::result_id),
        );
        ids.find(|&id| names.get(id) == Some(name))
    }

    /// Calls `each` with every instruction and its index. In a browser that is quicker than a loop.
    #[inline]
    pub(crate) fn visit<'m>(&'m self, mut each: impl FnMut(usize, Instruction<'m>)) {
        in_batches(self.starts.len(), &mut |batch| {
            for index in batch {
                each(index, self.instruction_at(index));
            }
        });
    }

    #[inline]
    pub(crate) fn defines(&self, id: Id) -> bool {
        self.definitions.get(id).is_some()
    }

    pub(crate) fn import(&self, id: Id) -> Option<Import> {
        self.imports.get(&id).copied()
    }

    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(self))
    }

    /// An empty map with room for this module's ids, if they are numbered without gaps.
    pub(crate) fn id_map(&self) -> IdMap {
        let expected = self.starts.len().min(self.header().bound as usize);
        IdMap::for_module(self.words.len()).expecting(expected)
    }

    #[inline]
    fn instruction_at(&self, index: usize) -> Instruction<'_> {
        let start = self.starts[index] as usize;
        let count = (self.words[start] >> 16) as usize;
        Instruction {
            module: self,
            index: InstructionIndex(index as u32),
            start: start as u32,
            words: &self.words[start..start + count],
        }
    }
}

impl Header {
    /// The generator as spirv-dis names it.
    pub fn generator_name(&self) -> String {
        spvlens_grammar::generator_name(self.generator)
            .map_or_else(|| format!("Unknown({})", self.generator), str::to_owned)
    }
}

impl<'m> Instruction<'m> {
    /// The opcode.
    #[inline]
    pub fn opcode(self) -> Opcode {
        Opcode(self.words[0] as u16)
    }

    /// All of its words, starting with the one that holds the word count and the opcode.
    pub fn words(self) -> &'m [u32] {
        self.words
    }

    /// Its place among the instructions.
    #[inline]
    pub fn index(self) -> InstructionIndex {
        self.index
    }

    /// Where it starts in the file, in bytes.
    pub fn offset(self) -> usize {
        self.start as usize * 4
    }

    /// The id that it defines.
    #[inline]
    pub fn result_id(self) -> Option<Id> {
        Some(self.shape().result)
            .filter(|&word| word > 0)
            .and_then(|word| self.word(word.into()))
            .map(Id)
    }

    /// The id of its result's type.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        self.word(1)
            .filter(|_| self.shape().has_result_type)
            .map(Id)
    }

    /// For an `OpExtInst`, the extended instruction that it selects, if the tables have it.
    #[inline]
    pub fn extended(self) -> Option<Entry> {
        if !matches!(
            self.opcode(),
            Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR
        ) {
            return None;
        }
        self.module
            .import(Id(self.word(3)?))?
            .set?
            .by_value(self.word(4)?)
    }

    /// Whether it belongs to one of the extended sets of debug information.
    #[inline]
    pub fn is_debug_info(self) -> bool {
        self.extended().is_some_and(|it| it.kind().is_debug_info())
    }

    /// Whether it is there for a debugger: a name, a string, source text, a line number, or [debug information](Self::is_debug_info).
    pub fn is_debug(self) -> bool {
        use Opcode as O;
        match self.opcode() {
            O::SourceContinued
            | O::Source
            | O::SourceExtension
            | O::Name
            | O::MemberName
            | O::String
            | O::Line
            | O::NoLine
            | O::ModuleProcessed => true,
            _ => self.is_debug_info(),
        }
    }

    /// Whether it belongs to an extended set that may be stripped, known to the tables or not.
    #[inline]
    pub fn is_non_semantic(self) -> bool {
        matches!(
            self.opcode(),
            Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR
        ) && self
            .word(3)
            .and_then(|set| self.module.import(Id(set)))
            .is_some_and(|it| it.non_semantic)
    }

    /// Whether it names or decorates `id`, which is one of its operands.
    pub fn describes(self, id: Id) -> bool {
        let is_first = self.word(1) == Some(id.0);
        match self.opcode() {
            Opcode::Name | Opcode::MemberName => is_first,
            Opcode::GroupDecorate | Opcode::GroupMemberDecorate => !is_first,
            opcode => is_first && opcode.class() == Some(InstructionClass::Annotation),
        }
    }

    /// Its word at `index`, if it has that many.
    #[inline]
    pub(crate) fn word(self, index: usize) -> Option<u32> {
        self.words.get(index).copied()
    }

    /// Where in the module's words `string`, which is one of its operands, lies.
    pub fn words_of(self, string: LiteralString<'m>) -> Option<Range<u32>> {
        let start = self.start + self.words.element_offset(string.words().first()?)? as u32;
        Some(start..start + string.word_count() as u32)
    }

    /// The string that starts at word `index`; empty if the instruction ends before that.
    pub(crate) fn string_at(self, index: usize) -> LiteralString<'m> {
        LiteralString::at_start_of(self.words.get(index..).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn shape(self) -> &'static Shape {
        self.module.shapes.of(self.opcode())
    }
}
