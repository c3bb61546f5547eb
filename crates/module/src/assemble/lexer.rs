//! Assembly text as words, which white space and comments divide.

use spvlens_diagnostic::Span;

use crate::limits::MAX_QUOTED_BYTES;

/// A run of bytes; one in quotes may hold anything.
#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub(super) text: &'t [u8],
    pub(super) start: usize,
}

impl Word<'_> {
    pub(super) fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    /// Its text, or nothing if that is not UTF-8 and so is no name and no number.
    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(self.text).unwrap_or_default()
    }

    /// In backticks, cut short, for a message.
    pub(super) fn quoted(self) -> String {
        quoted(self.text)
    }

    fn is_opcode(self) -> bool {
        matches!(self.text, [b'O', b'p', b'A'..=b'Z', ..])
    }
}

/// The words of a text, with two in view.
pub(super) struct Words<'t> {
    text: &'t [u8],
    position: usize,
    ahead: [Option<Word<'t>>; 2],
    /// The last one taken.
    pub(super) last: Span,
}

impl<'t> Words<'t> {
    pub(super) fn new(text: &'t [u8], position: usize) -> Self {
        let mut words = Self {
            text,
            position,
            ahead: [None; 2],
            last: Span::default(),
        };
        words.ahead = [words.read(), words.read()];
        words
    }

    pub(super) fn peek(&self) -> Option<Word<'t>> {
        self.ahead[0]
    }

    /// Whether the text ends, or goes on with an opcode or with `%id =`.
    pub(super) fn is_between_instructions(&self) -> bool {
        match self.ahead {
            [Some(word), next] => {
                word.is_opcode() || (word.text[0] == b'%' && next.is_some_and(|it| it.text == b"="))
            }
            [None, _] => true,
        }
    }

    fn read(&mut self) -> Option<Word<'t>> {
        let text = self.text;
        let mut start = self.position;
        loop {
            // Indentation is a third of a listing.
            while let Some(&bytes) = text.get(start..)?.first_chunk() {
                let spaces = (u64::from_le_bytes(bytes) ^ u64::from_le_bytes([b' '; 8]))
                    .trailing_zeros() as usize
                    / 8;
                start += spaces;
                if spaces < bytes.len() {
                    break;
                }
            }
            match text.get(start..)? {
                [] => return None,
                [b' ' | b'\t' | b'\n' | b'\r' | b'\x0c', ..] => start += 1,
                // Copying from a web page brings no-break spaces.
                [0xc2, 0xa0, ..] => start += 2,
                [b';', rest @ ..] => {
                    start += 1 + rest
                        .iter()
                        .take_while(|&&it| it != b'\n' && it != b'\r')
                        .count()
                }
                _ => break,
            }
        }
        let (mut end, mut is_quoted) = (start + 1, text[start] == b'"');
        while !b"(,)".contains(&text[start]) && end < text.len() {
            match text[end] {
                b'<'..=b'[' | b']'..0x80 | b'0'..=b'9' => {}
                b'\\' => end += 1,
                b'"' => is_quoted = !is_quoted,
                b' ' | b'\t' | b'\n' | b'\r' | b'\x0c' | b';' | b'(' | b',' | b')'
                    if !is_quoted =>
                {
                    break;
                }
                0xc2 if !is_quoted && text.get(end + 1) == Some(&0xa0) => break,
                _ => {}
            }
            end += 1;
        }
        self.position = end.min(text.len());
        Some(Word {
            text: &text[start..self.position],
            start,
        })
    }
}

impl<'t> Iterator for Words<'t> {
    type Item = Word<'t>;

    #[inline]
    fn next(&mut self) -> Option<Word<'t>> {
        let word = self.ahead[0]?;
        self.ahead = [self.ahead[1], self.read()];
        self.last = word.span();
        Some(word)
    }
}

/// `text` in backticks, cut short, for a message.
pub fn quoted(text: &[u8]) -> String {
    let start = text
        .split(|&it| it == b'\n' || it == b'\r')
        .next()
        .unwrap_or_default();
    let start = &start[..start.len().min(MAX_QUOTED_BYTES)];
    format!(
        "`{}{}`",
        String::from_utf8_lossy(start),
        if start.len() < text.len() { "…" } else { "" }
    )
}
