//! Byte offsets as people and browsers count them.

/// How many bytes lie between two checkpoints, and so the most that one look-up scans.
const STRIDE: usize = 128;

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1. LF, CRLF and a lone CR each end a line.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The offset in UTF-16 code units, which is how JavaScript indexes a string.
    pub utf16: usize,
}

/// Turns byte offsets in one text into positions, each in constant time.
#[derive(Debug)]
pub struct Positions<'a> {
    text: &'a [u8],
    checkpoints: Vec<Position>,
}

impl<'a> Positions<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let mut positions = Self {
            text: text.as_bytes(),
            checkpoints: Vec::new(),
        };
        let mut position = Position {
            line: 1,
            column: 1,
            utf16: 0,
        };
        for start in (0..=text.len()).step_by(STRIDE) {
            positions.checkpoints.push(position);
            position = positions.advance(position, start, text.len().min(start + STRIDE));
        }
        positions
    }

    /// The position of the byte at `offset`; past the end, that of the end.
    pub fn at(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        self.advance(
            self.checkpoints[offset / STRIDE],
            offset - offset % STRIDE,
            offset,
        )
    }

    fn advance(&self, mut position: Position, start: usize, end: usize) -> Position {
        for index in start..end {
            let byte = self.text[index];
            let continues_character = byte & 0xc0 == 0x80;
            if continues_character {
                continue;
            }
            position.utf16 += if byte >= 0xf0 { 2 } else { 1 };
            position.column += 1;
            if byte == b'\n' || (byte == b'\r' && self.text.get(index + 1) != Some(&b'\n')) {
                position.line += 1;
                position.column = 1;
            }
        }
        position
    }
}

#[cfg(test)]
mod tests {
    use super::Positions;

    fn position_of_x(text: &str) -> (usize, usize, usize) {
        let position = Positions::new(text).at(text.find('x').unwrap_or(usize::MAX));
        (position.line, position.column, position.utf16)
    }

    #[test]
    fn counts_every_kind_of_line_end_once() {
        assert_eq!(position_of_x("a\nb\r\nc\r x"), (4, 2, 8));
    }

    #[test]
    fn counts_characters_and_code_units_across_checkpoints() {
        assert_eq!(
            position_of_x(&format!("{}x", "é😀".repeat(100))),
            (1, 201, 300)
        );
    }

    #[test]
    fn clamps_to_the_end() {
        assert_eq!(position_of_x(""), (1, 1, 0));
        assert_eq!(position_of_x(&"a".repeat(128)), (1, 129, 128));
    }
}
