//! Where in a text a module seems to start, whatever stands before it on its line.

use spvlens_grammar::MAGIC;

use crate::form::is_binary;
use crate::written::{array, base64, escaped};

/// The offset of each listing's header or capability, and of each spelling of the magic number.
pub(crate) fn module_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&at| {
        let rest = &text[at..];
        let is_word_start = || !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        match rest[0] {
            b';' => is_whole_line(rest, b"; SPIR-V", 0),
            b'O' => is_whole_line(rest, b"OpCapability ", 1),
            b'"' | b'\'' => escaped::is_opening(rest),
            b'A' | b'B' | b'H' => is_word_start() && base64::is_start(rest),
            b'0' | b'1' | b'2' | b'3' | b'5' | b'7' => {
                is_word_start() && (array::spells_magic(rest) || is_magic_in_hex(rest))
            }
            _ => false,
        }
    })
}

/// Whether `start` and so many more words are all that is left of the line, but for a comment.
fn is_whole_line(rest: &[u8], start: &[u8], more_words: usize) -> bool {
    rest.strip_prefix(start).is_some_and(|after| {
        let line = after[..after.len().min(100)].split(|it| b"\r\n;".contains(it));
        let words = line
            .take(1)
            .flat_map(|it| it.split(u8::is_ascii_whitespace));
        let mut words = words.filter(|it| !it.is_empty());
        words.clone().count() == more_words
            && words.all(|it| it.iter().all(u8::is_ascii_alphanumeric))
    })
}

/// As a dump has it: in bytes, in halves or whole, and in either order.
fn is_magic_in_hex(rest: &[u8]) -> bool {
    let digits = rest.iter().take(16).filter(|it| !b" -".contains(it));
    let digits = digits.map_while(|&it| char::from(it).to_digit(16)).take(8);
    let (count, word) = digits.fold((0, 0), |(count, word), it| (count + 1, word << 4 | it));
    let halves = word.rotate_left(16);
    count == 8 && (is_binary(&word.to_le_bytes()) || [halves, halves.swap_bytes()].contains(&MAGIC))
}
