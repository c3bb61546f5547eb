//! A file's bytes as text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use spvlens_diagnostic::{Diagnostic, Span};

/// Drops a byte order mark, and turns UTF-16 that has one into UTF-8. All else passes as it is,
/// since the strings of assembly may hold any bytes.
pub fn text_reader(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// All that [`text_reader`] gives for `bytes`.
pub fn decode_text(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    // Reading a slice cannot fail.
    _ = text_reader(bytes).read_to_end(&mut text);
    text
}

/// The error for a text that has a zero byte. It says more than those of a parser would.
pub fn zero_byte_error(code: &'static str, text: &[u8]) -> Option<Diagnostic> {
    let zero = text.iter().position(|&byte| byte == 0)?;
    let message = "this is not text: it has a zero byte, so it is either binary or UTF-16 without a byte order mark";
    Some(Diagnostic::error(code, message, Span::new(zero, zero + 1)))
}

/// `text` with a `?` for each byte that is not UTF-8, so that its offsets stay the same.
pub fn printable(text: &[u8]) -> String {
    let pieces = text
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]);
    pieces.collect()
}

/// Each line that is not empty, with its offset.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    pieces(text, |byte| byte == b'\n' || byte == b'\r')
}

/// Where the line starts that has the byte at `offset`, if that is within `reach` of it.
pub(crate) fn line_start(text: &[u8], offset: usize, reach: usize) -> Option<usize> {
    let from = offset.saturating_sub(reach);
    let end = memchr::memrchr2(b'\n', b'\r', &text[from..offset]);
    end.map(|it| from + it + 1).or((from == 0).then_some(0))
}

/// Counts the lines before offsets that are given in order.
#[derive(Default)]
pub(crate) struct LineCounter {
    offset: usize,
    count: usize,
}

impl LineCounter {
    pub(crate) fn before(&mut self, text: &[u8], offset: usize) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &text[self.offset..offset]);
        let ends = ends.filter(|it| !text[self.offset + it..].starts_with(b"\r\n"));
        self.count += ends.count();
        self.offset = offset;
        self.count
    }
}

/// Whether a file that starts so can be text. A binary file of another kind may hold anything.
pub(crate) fn may_be_text(text: &[u8]) -> bool {
    !text[..text.len().min(1024)].contains(&0)
}

/// Each run of bytes that are no separators, with its offset.
pub(crate) fn pieces(
    text: &[u8],
    is_separator: fn(u8) -> bool,
) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let with_offset =
        |next: &mut usize, piece: &'_ [u8]| std::mem::replace(next, *next + piece.len() + 1);
    let all = text
        .split(move |&byte| is_separator(byte))
        .scan(0, move |next, piece| {
            Some((with_offset(next, piece), piece))
        });
    all.filter(|(_, piece)| !piece.is_empty())
}

/// The words of one line. Copying from a web page puts no-break spaces between them.
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &str> {
    line.utf8_chunks()
        .flat_map(|chunk| chunk.valid().split_whitespace())
}
