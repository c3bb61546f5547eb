//! A whole module as text, laid out byte for byte as spirv-dis lays it out.

use std::io::{self, Write};
use std::ops::Range;

use crate::module::Module;
use crate::print::Printer;

/// The column at which opcodes start.
const INDENT: usize = 15;
/// A comment starts no earlier than this column.
const COMMENT_COLUMN: usize = 50;
/// A long line pushes the comments of all later lines to the right, but no further than this.
const MAX_STICKY_COLUMN: usize = 256;
const CHUNK_BYTES: usize = 64 << 10;

/// The switches of spirv-dis. The default is what it does with none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextOptions {
    /// Call ids by their numbers.
    pub raw_id: bool,
    /// Leave out the leading comments.
    pub no_header: bool,
    /// Do not line up the opcodes.
    pub no_indent: bool,
    /// End each line with its byte offset.
    pub offsets: bool,
}

impl Module {
    /// Writes the disassembly in large chunks, never holding all of it.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn write_text(&self, options: TextOptions, out: &mut dyn Write) -> io::Result<()> {
        self.write_part(0..self.instructions().len(), options, out)
    }

    /// The same for the instructions at these indexes. The header goes with the first.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn write_part(
        &self,
        part: Range<usize>,
        options: TextOptions,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut lines = Lines {
            out,
            buffer: Vec::new(),
            flushed: 0,
            error: None,
        };
        if !options.no_header && part.start == 0 {
            let header = self.header();
            writeln!(
                lines.buffer,
                "; SPIR-V\n; Version: {}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}",
                header.version,
                header.generator_name(),
                header.generator_version,
                header.bound,
                header.schema
            )?;
        }

        let mut printer = if options.raw_id {
            Printer::with_raw_ids()
        } else {
            Printer::with_names(self)
        };
        printer.omits_as_spirv_dis = true;
        let mut comment_column = COMMENT_COLUMN;
        for instruction in part.map_while(|index| self.instruction(index)) {
            let start = lines.position();
            if !options.no_indent {
                let before_opcode = instruction
                    .result_id()
                    .map_or(0, |id| printer.width_of(id) + " = ".len());
                lines.pad(INDENT.saturating_sub(before_opcode));
            }
            if options.offsets {
                let mut escapes = Escapes::default();
                printer.print(instruction, &mut |_, text| {
                    escapes.scan(text);
                    lines.push(text);
                });
                let width = (lines.position() - start) as usize - escapes.bytes;
                let column = comment_column.max(width + 2).next_multiple_of(4);
                comment_column = column.min(MAX_STICKY_COLUMN);
                lines.pad(column - width);
                write!(lines.buffer, "; {:#010x}", instruction.offset())?;
            } else {
                printer.print(instruction, &mut |_, text| lines.push(text));
            }
            lines.push(b"\n");
            if lines.error.is_some() {
                break;
            }
        }
        lines.flush();
        lines.error.map_or(Ok(()), Err)
    }
}

/// Buffered output that keeps its first error, since a printer's sink cannot fail.
struct Lines<'w> {
    out: &'w mut dyn Write,
    buffer: Vec<u8>,
    flushed: u64,
    error: Option<io::Error>,
}

impl Lines<'_> {
    #[inline]
    fn push(&mut self, text: &[u8]) {
        // A copy of a known length is a move or two, and one of any length is a call.
        match text.len() {
            1 => self.buffer.push(text[0]),
            2..4 => self.push_ends::<2>(text),
            4..8 => self.push_ends::<4>(text),
            8..=16 => self.push_ends::<8>(text),
            _ => self.buffer.extend_from_slice(text),
        }
        if self.buffer.len() >= CHUNK_BYTES {
            self.flush();
        }
    }

    /// Adds a text that its first and its last `N` bytes cover.
    #[inline]
    fn push_ends<const N: usize>(&mut self, text: &[u8]) {
        let overlap = self.buffer.len() + text.len() - N;
        self.buffer.extend_from_slice(&text[..N]);
        self.buffer.truncate(overlap);
        self.buffer.extend_from_slice(&text[text.len() - N..]);
    }

    #[inline]
    fn pad(&mut self, spaces: usize) {
        let end = self.buffer.len() + spaces;
        while self.buffer.len() < end {
            self.buffer.extend_from_slice(&[b' '; 16]);
        }
        self.buffer.truncate(end);
    }

    fn position(&self) -> u64 {
        self.flushed + self.buffer.len() as u64
    }

    #[cold]
    fn flush(&mut self) {
        if self.error.is_none() {
            self.error = self.out.write_all(&self.buffer).err();
        }
        self.flushed += self.buffer.len() as u64;
        self.buffer.clear();
    }
}

/// Counts what spirv-dis takes for colour codes when it measures a line: the bytes from an ESC to
/// the next `m`, even inside a string.
#[derive(Default)]
struct Escapes {
    bytes: usize,
    inside: bool,
}

impl Escapes {
    fn scan(&mut self, text: &[u8]) {
        for &byte in text {
            self.inside |= byte == 0x1b;
            self.bytes += usize::from(self.inside);
            self.inside &= byte != b'm';
        }
    }
}
