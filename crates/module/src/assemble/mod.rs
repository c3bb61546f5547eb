//! The assembler. Whatever spirv-as accepts gives the same words here, but for the generator.
//!
//! It also takes a number where the tables have no name, with a warning, so that the listing of a
//! module that is too new can be assembled again. An instruction with an error is left out.

mod environment;
mod ids;
mod lexer;
mod number;
mod operands;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use spvlens_diagnostic::{Diagnostic, Severity, Span, closest};
use spvlens_grammar::{Entry, Kind, LiteralString, MAGIC, Opcode, VERSION, Version};

pub use self::environment::{target_environments, target_version};
use self::ids::Ids;
pub use self::lexer::quoted;
use self::lexer::{Word, Words};
use crate::id::{Id, IdMap};
use crate::limits::{MAX_DIAGNOSTICS, MAX_MODULE_BYTES};
use crate::literal::NumberType;
use crate::module::{HEADER_WORDS, Import, Module};

/// How to assemble.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssemblyOptions {
    /// Let `%12` be id 12. Otherwise all ids are numbered as they first appear.
    pub preserve_numeric_ids: bool,
    /// The header's version. By default that of a leading `; Version: 1.3`, or else the newest.
    pub version: Option<Version>,
}

/// What a text assembles to.
#[derive(Clone, Debug)]
pub struct Assembled {
    /// The header, and every instruction that has no error.
    pub words: Vec<u32>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Assembles `text`, whose strings may hold any bytes.
pub fn assemble(text: &[u8], options: AssemblyOptions) -> Assembled {
    Assembler::run_on(text, 0, options, false).into()
}

/// For each word of the module that starts an instruction or is an id, its index and its text.
pub fn word_origins(text: &[u8], options: AssemblyOptions) -> Vec<(usize, Span)> {
    Assembler::run_on(text, 0, options, true)
        .origins
        .unwrap_or_default()
}

/// The words of `text`, without its comments.
pub fn assembly_words(text: &[u8]) -> impl Iterator<Item = Span> {
    Words::new(text, 0).map(Word::span)
}

/// Assembles what follows `start`, and also gives each id that has a name there.
pub fn assemble_with_names(
    text: &[u8],
    start: usize,
    options: AssemblyOptions,
) -> (Assembled, Vec<(crate::Id, String)>) {
    let assembler = Assembler::run_on(text, start, options, false);
    let names = assembler.ids.names();
    (assembler.into(), names)
}

impl Module {
    /// Makes ids go by the names that [`assemble_with_names`] gave. Call it before any name is asked for.
    pub fn set_written_names(&mut self, names: Vec<(crate::Id, String)>) {
        self.written_names = names;
    }
}

impl From<Assembler<'_>> for Assembled {
    fn from(assembler: Assembler<'_>) -> Self {
        Self {
            words: assembler.words,
            diagnostics: assembler.diagnostics,
        }
    }
}

/// Whether the first thing after any comments is an instruction.
pub fn starts_with_instruction(text: &[u8]) -> bool {
    let words = Words::new(text, 0);
    words
        .peek()
        .is_some_and(|first| words.is_between_instructions() || first.text.starts_with(b"!0x"))
}

/// The version that the comments before the first instruction give.
pub fn stated_version(text: &[u8]) -> Option<Version> {
    let end = Words::new(text, 0).peek().map_or(text.len(), |it| it.start);
    let mut comments = text[..end].split(|&it| it == b'\n' || it == b'\r');
    let minor = comments.find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let mut words = line.split_whitespace();
        match [words.next()?, words.next()?, words.next()?] {
            [";", "Version:", number] => number.strip_prefix("1.").map(str::to_owned),
            _ => None,
        }
    })?;
    let digits = minor.split(|it: char| !it.is_ascii_digit()).next()?;
    Version::all().find(|version| digits == version.minor.to_string())
}

/// An instruction has gone wrong, and this says how.
type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

fn fail<T>(code: &'static str, message: String, span: Span) -> Outcome<T> {
    Err(Diagnostic::error(code, message, span).into())
}

struct Assembler<'t> {
    input: Words<'t>,
    ids: Ids<'t>,
    /// Those that have come up, which are few and quicker to find here than in the tables.
    opcodes: HashMap<&'t [u8], Entry, FixedState>,
    words: Vec<u32>,
    /// Where the instruction under way starts in them.
    start: usize,
    /// Whether it has had a `!` word, after which the grammar says nothing of its operands.
    is_raw: bool,
    /// The ids that are types; the values mean nothing.
    types: IdMap,
    number_types: HashMap<u32, NumberType, FixedState>,
    /// The type of each value of those types.
    value_types: IdMap,
    imports: HashMap<u32, Import, FixedState>,
    origins: Option<Vec<(usize, Span)>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'t> Assembler<'t> {
    fn run_on(text: &'t [u8], start: usize, options: AssemblyOptions, keeps_origins: bool) -> Self {
        let Version { major, minor } = options
            .version
            .or_else(|| stated_version(&text[start..]))
            .unwrap_or(VERSION);
        let mut assembler = Self {
            origins: keeps_origins.then(Vec::new),
            input: Words::new(text, start),
            ids: Ids::new(
                options
                    .preserve_numeric_ids
                    .then(|| Words::new(text, start)),
                text.len(),
            ),
            words: vec![MAGIC, u32::from_be_bytes([0, major, minor, 0]), 0, 0, 0],
            start: HEADER_WORDS,
            is_raw: false,
            opcodes: HashMap::default(),
            types: IdMap::for_module(text.len() / 8),
            number_types: HashMap::default(),
            value_types: IdMap::for_module(text.len() / 8),
            imports: HashMap::default(),
            diagnostics: Vec::new(),
        };
        if assembler.input.peek().is_none() {
            // spirv-as gives a header for a text of comments.
            let severity = if text.is_empty() {
                Severity::Error
            } else {
                Severity::Warning
            };
            assembler.report(Diagnostic::new(
                severity,
                "no-instructions",
                "the text has no instructions",
                Span::default(),
            ));
        }
        assembler.run();
        assembler.words[3] = assembler.ids.bound;
        assembler
    }

    /// Notes that the next word comes from `span`.
    #[inline]
    fn mark(&mut self, span: Span) {
        if let Some(origins) = &mut self.origins {
            origins.push((self.words.len(), span));
        }
    }

    fn run(&mut self) {
        let mut errors = 0;
        while let Some(first) = self.input.next() {
            (self.start, self.is_raw) = (self.words.len(), false);
            if let Err(error) = self.instruction(first) {
                self.words.truncate(self.start);
                self.report(*error);
                errors += 1;
                while !self.input.is_between_instructions() {
                    self.input.next();
                }
            }
            let excess = match self.words.len() * 4 {
                size if size > MAX_MODULE_BYTES => {
                    format!("the module is larger than {} MiB", MAX_MODULE_BYTES >> 20)
                }
                _ if errors == MAX_DIAGNOSTICS => {
                    format!("after {MAX_DIAGNOSTICS} errors, the rest of the text is not read")
                }
                _ => continue,
            };
            return self
                .diagnostics
                .push(Diagnostic::error("too-much", excess, self.input.last));
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() || self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        }
    }

    fn instruction(&mut self, first: Word<'t>) -> Outcome {
        let (result, name) = match first.text[0] {
            b'!' => return self.raw(first).and_then(|()| self.raw_rest()),
            b'%' if self.input.peek().is_some_and(|it| it.text == b"=") => {
                let name = self.input.nth(1);
                (
                    Some(first),
                    name.map_or_else(
                        || {
                            fail(
                                "syntax",
                                "expected an opcode after `=`".to_owned(),
                                first.span(),
                            )
                        },
                        Ok,
                    )?,
                )
            }
            _ => (None, first),
        };
        self.mark(name.span());
        if name.text == b"OpUnknown" && result.is_none() {
            return self.unknown_instruction(name);
        }
        let known = self.opcodes.get(name.text).copied();
        let Some(entry) = known.or_else(|| {
            Kind::Op
                .by_name(name.as_str())
                .inspect(|&it| _ = self.opcodes.insert(name.text, it))
        }) else {
            return Err(not_an_opcode(name, result.is_some()).into());
        };
        let has_result = entry
            .operands()
            .iter()
            .take(2)
            .any(|it| it.kind == Kind::IdResult);
        match result {
            Some(id) if !has_result => {
                return fail(
                    "wrong-result",
                    format!(
                        "`{}` has no result id, so it cannot define {}",
                        entry.name(),
                        id.quoted()
                    ),
                    id.span(),
                );
            }
            None if has_result => {
                return fail(
                    "wrong-result",
                    format!(
                        "`{}` has a result, so it needs `%id =` before it",
                        entry.name()
                    ),
                    name.span(),
                );
            }
            _ => {}
        }
        self.words.push(0);
        self.operands(entry, entry.operands(), result)?;
        if self.is_raw {
            self.raw_rest()?;
        }
        self.expect_end(entry)?;
        let count = self.words.len() - self.start;
        if count > usize::from(u16::MAX) {
            return fail(
                "too-long",
                format!(
                    "this instruction has {count} words; the limit is {}",
                    u16::MAX
                ),
                name.span(),
            );
        }
        if let Some(word) = result.filter(|_| name.text.starts_with(b"OpType")) {
            let id = Id(self.words[self.start + 1]);
            if self.types.get(id).is_some() {
                return fail(
                    "duplicate-id",
                    format!("{} is already defined as a type", word.quoted()),
                    word.span(),
                );
            }
            self.types.insert_new(id, 0);
        }
        self.words[self.start] = (count as u32) << 16 | entry.value();
        self.remember(entry, name);
        Ok(())
    }

    /// `OpUnknown(opcode, word count)`, and the other words.
    fn unknown_instruction(&mut self, name: Word<'t>) -> Outcome {
        let parts = [(); 5].map(|()| self.input.next());
        let number = |word: Word<'_>| u16::try_from(number::magnitude(word.as_str())?.0).ok();
        let numbers = match parts {
            [
                Some(open),
                Some(opcode),
                Some(comma),
                Some(count),
                Some(close),
            ] if [open.text, comma.text, close.text] == [b"(", b",", b")"] => {
                number(opcode).zip(number(count))
            }
            _ => None,
        };
        let Some((opcode, count @ 1..)) = numbers else {
            return fail(
                "syntax",
                "expected `OpUnknown(opcode, word count)`".to_owned(),
                name.span(),
            );
        };
        self.words.push(u32::from(count) << 16 | u32::from(opcode));
        self.raw_rest()?;
        match self.words.len() - self.start {
            found if found == usize::from(count) => Ok(()),
            found => fail(
                "word-count",
                format!("this instruction should have {count} words, but has {found}"),
                name.span(),
            ),
        }
    }

    /// Notes what later literals and extended instructions depend on.
    fn remember(&mut self, entry: Entry, name: Word<'_>) {
        let (opcode, words) = (Opcode(entry.value() as u16), &self.words[self.start..]);
        match (opcode, words) {
            (Opcode::TypeInt | Opcode::TypeFloat, &[_, id, ..]) => self
                .number_types
                .extend(NumberType::declared_by(words).map(|ty| (id, ty))),
            (Opcode::ExtInstImport, &[_, id, ref string @ ..]) => {
                let import = Import::named(&LiteralString::at_start_of(string).to_string());
                self.imports.insert(id, import);
                if import.set.is_none() && !import.non_semantic {
                    let message = "this extended instruction set is unknown, so its instructions must be given by number";
                    self.report(Diagnostic::warning(
                        "unknown-set",
                        message,
                        name.span().join(self.input.last),
                    ));
                }
            }
            (_, &[_, ty, id, ..])
                if entry
                    .operands()
                    .first()
                    .is_some_and(|it| it.kind == Kind::IdResultType)
                    && self.number_types.contains_key(&ty) =>
            {
                self.value_types.insert_new(Id(id), ty);
            }
            _ => {}
        }
    }
}

/// The error for `%id=Op…`, which is one word.
fn crowded_equals(word: Word<'_>) -> Option<Diagnostic> {
    let equals = word.start
        + word
            .text
            .strip_prefix(b"%")?
            .iter()
            .position(|&it| it == b'=')?
        + 1;
    let at = Span::new(equals, equals + 1);
    Some(
        Diagnostic::error("syntax", "`=` needs a space on each side", at).with_fix(
            "Add the spaces",
            at,
            " = ",
        ),
    )
}

fn not_an_opcode(word: Word<'_>, follows_result: bool) -> Diagnostic {
    if let Some(error) = crowded_equals(word) {
        return error;
    }
    let expected = if follows_result || word.text.starts_with(b"Op") {
        "an opcode"
    } else {
        "an opcode or `%id =`"
    };
    suggesting(
        Diagnostic::error(
            "unknown-opcode",
            format!("expected {expected}, found {}", word.quoted()),
            word.span(),
        ),
        word,
        Kind::Op,
    )
}

/// `error`, with the offer of the name in `table` that `word` may be a misspelling of.
fn suggesting(mut error: Diagnostic, word: Word<'_>, table: Kind) -> Diagnostic {
    let Some(near) = closest(word.as_str(), table.entries().flat_map(Entry::names)) else {
        return error;
    };
    error.message += &format!("; did you mean `{near}`?");
    error.with_fix(format!("Change to `{near}`"), word.span(), near)
}
