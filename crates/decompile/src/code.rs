//! The text with its tokens, and the writer that makes both.

use std::ops::Range;

use spvlens_model::{Decorated, Model, Target};
use spvlens_module::InstructionIndex;

use crate::limits::MAX_INDENT;

/// GLSL. Only a page has lines, tokens and extents.
#[derive(Debug)]
pub struct Code {
    /// It ends with a line break.
    pub text: String,
    /// Why it is not meant to compile, which its first line also says.
    pub reading_only: Option<String>,
    links: Links,
    line_starts: Vec<u32>,
}

/// A word, a number or an operator. What lies between two is spaces and punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its first byte in the text.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
    /// What it is.
    pub kind: TokenKind,
    /// The instruction that it stands for.
    pub row: Option<InstructionIndex>,
    /// What it names.
    pub symbol: Option<Symbol>,
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TokenKind {
    Keyword,
    Qualifier,
    Type,
    Function,
    Variable,
    Member,
    Number,
    String,
    Operator,
    Comment,
    Unknown,
}

/// Something that has a name in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    /// The instruction that defines it, or its struct.
    pub row: InstructionIndex,
    /// Its index in that struct.
    pub member: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct Links {
    tokens: Vec<Token>,
    extents: Vec<(InstructionIndex, Range<u32>)>,
    definitions: Vec<(Symbol, Range<u32>)>,
}

impl From<InstructionIndex> for Symbol {
    fn from(row: InstructionIndex) -> Self {
        Self { row, member: None }
    }
}

impl Code {
    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.line_starts.len().saturating_sub(1)
    }

    /// The bytes of a line, without its line break. A line past the last is empty.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        match self.line_starts.get(line..) {
            Some(&[start, next, ..]) => start as usize..next as usize - 1,
            _ => self.text.len()..self.text.len(),
        }
    }

    /// The line that has a byte.
    pub fn line_at(&self, byte: usize) -> usize {
        self.line_starts
            .partition_point(|&it| it as usize <= byte)
            .saturating_sub(1)
    }

    /// The tokens of a line, in order.
    pub fn tokens(&self, line: usize) -> &[Token] {
        let (tokens, bytes) = (&self.links.tokens, self.line_range(line));
        let before = |byte| tokens.partition_point(|it| (it.start as usize) < byte);
        &tokens[before(bytes.start)..before(bytes.end)]
    }

    /// The bytes that stand for the instruction at `row`, or for what it names or decorates. An instruction that has
    /// none, as a label has none, takes those of the nearest in its function.
    pub fn extent(&self, model: &Model, row: InstructionIndex) -> Option<Range<usize>> {
        let (subject, extents) = (subject(model, row), &self.links.extents);
        if subject.member.is_some()
            && let Some(found) = self.definition(subject)
        {
            return Some(found);
        }
        let next = extents.partition_point(|it| it.0 < subject.row);
        let function = model.function_at(subject.row).map(|it| it.indexes());
        let is_near = |it: &&(InstructionIndex, Range<u32>)| {
            it.0 == subject.row
                || function
                    .as_ref()
                    .is_some_and(|own| own.contains(&it.0.into()))
        };
        let (_, found) = extents
            .get(next)
            .filter(is_near)
            .or(extents[..next].last().filter(is_near))?;
        Some(found.start as usize..found.end as usize)
    }

    /// The name where `symbol` is declared.
    pub fn definition(&self, symbol: Symbol) -> Option<Range<usize>> {
        let all = &self.links.definitions;
        let (_, found) = all
            .get(all.partition_point(|it| it.0 < symbol))
            .filter(|it| it.0 == symbol)?;
        Some(found.start as usize..found.end as usize)
    }
}

/// What the instruction at `row` names or decorates, or else itself.
pub(crate) fn subject(model: &Model, row: InstructionIndex) -> Symbol {
    let target = model.instruction(row).and_then(|instruction| {
        let named = instruction.as_name().map(|it| Target::from(it.target));
        named
            .or_else(|| {
                instruction
                    .as_member_name()
                    .map(|it| (it.type_, it.member).into())
            })
            .or_else(|| instruction.as_entry_point().map(|it| it.entry_point.into()))
            .or_else(|| Some(Decorated::by(instruction)?.target))
    });
    let symbol = |it: Target| {
        Some(Symbol {
            row: model.definition(it.id)?.index(),
            member: it.member,
        })
    };
    target.and_then(symbol).unwrap_or(row.into())
}

/// A text that is being written.
#[derive(Clone)]
pub(crate) struct Writer {
    text: String,
    links: Option<Links>,
    /// The instruction that the next tokens stand for.
    pub(crate) row: Option<InstructionIndex>,
    pub(crate) depth: usize,
}

impl Writer {
    pub(crate) fn plain() -> Self {
        Self {
            text: String::new(),
            links: None,
            row: None,
            depth: 0,
        }
    }

    pub(crate) fn with_tokens() -> Self {
        Self {
            links: Some(Links::default()),
            ..Self::plain()
        }
    }

    pub(crate) fn has_tokens(&self) -> bool {
        self.links.is_some()
    }

    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// Spaces and punctuation.
    #[inline]
    pub(crate) fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    #[inline]
    pub(crate) fn token(&mut self, kind: TokenKind, text: &str) {
        self.name(kind, text, None);
    }

    /// A token and a space.
    pub(crate) fn word(&mut self, kind: TokenKind, text: &str) {
        self.token(kind, text);
        self.put(" ");
    }

    #[inline]
    pub(crate) fn name(&mut self, kind: TokenKind, text: &str, symbol: Option<Symbol>) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        if let Some(links) = &mut self.links {
            links.tokens.push(Token {
                start,
                end: self.text.len() as u32,
                kind,
                row: self.row,
                symbol,
            });
        }
    }

    /// A name where it is declared.
    pub(crate) fn define(&mut self, kind: TokenKind, text: &str, symbol: Option<Symbol>) {
        let start = self.text.len() as u32;
        self.name(kind, text, symbol);
        if let (Some(links), Some(symbol)) = (&mut self.links, symbol) {
            links
                .definitions
                .push((symbol, start..self.text.len() as u32));
        }
    }

    /// These bytes stand for the instruction at `row`. Of several such claims the last counts.
    #[inline]
    pub(crate) fn cover(&mut self, row: InstructionIndex, bytes: Range<usize>) {
        if let Some(links) = &mut self.links {
            links
                .extents
                .push((row, bytes.start as u32..bytes.end as u32));
        }
    }

    /// Indents a line for the instruction at `row`, and gives where its text starts.
    #[inline]
    pub(crate) fn start_line(&mut self, row: impl Into<Option<InstructionIndex>>) -> usize {
        (0..self.depth.min(MAX_INDENT)).for_each(|_| self.text.push_str("    "));
        self.row = row.into();
        self.text.len()
    }

    /// Ends the line, which from `start` on stands for the instruction at `row`.
    #[inline]
    pub(crate) fn end_line(&mut self, ending: &str, row: InstructionIndex, start: usize) {
        self.put(ending);
        self.cover(row, start..self.text.len());
        self.text.push('\n');
    }

    /// A whole line that is one token.
    pub(crate) fn line(&mut self, kind: TokenKind, text: &str) {
        self.start_line(None);
        self.token(kind, text);
        self.text.push('\n');
    }

    /// An empty line, unless there is one or nothing precedes it.
    pub(crate) fn paragraph(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Puts `rest` after it, as a paragraph.
    pub(crate) fn append(&mut self, mut rest: Self) {
        if rest.text.is_empty() {
            return;
        }
        self.paragraph();
        let shift = self.text.len() as u32;
        // The rest may be far longer, so it stays in its own memory.
        rest.text.insert_str(0, &self.text);
        self.text = rest.text;
        if let (Some(links), Some(mut more)) = (&mut self.links, rest.links) {
            let moved = |it: &mut Range<u32>| *it = it.start + shift..it.end + shift;
            more.tokens
                .iter_mut()
                .for_each(|it| (it.start, it.end) = (it.start + shift, it.end + shift));
            more.extents.iter_mut().for_each(|it| moved(&mut it.1));
            more.definitions.iter_mut().for_each(|it| moved(&mut it.1));
            more.tokens.splice(..0, links.tokens.drain(..));
            more.extents.append(&mut links.extents);
            more.definitions.append(&mut links.definitions);
            *links = more;
        }
    }

    pub(crate) fn finish(mut self, reading_only: Option<String>) -> Code {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        let mut line_starts = Vec::new();
        if let Some(links) = &mut self.links {
            links.extents.reverse();
            links.extents.sort_by_key(|it| it.0);
            links.extents.dedup_by_key(|it| it.0);
            links.definitions.sort_by_key(|it| it.0);
            line_starts.push(0);
            line_starts.extend(self.text.match_indices('\n').map(|it| it.0 as u32 + 1));
        }
        Code {
            text: self.text,
            reading_only,
            links: self.links.unwrap_or_default(),
            line_starts,
        }
    }
}
