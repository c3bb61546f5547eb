//! Literal strings: UTF-8 with a zero byte after it, four bytes to a word (section 2.2.1).

use std::fmt;

/// A literal string in its words. It should be UTF-8; `Display` replaces the bytes that are not.
///
/// ```
/// use spvlens_grammar::LiteralString;
///
/// let words = LiteralString::encode("main");
/// assert_eq!(words, [0x6e69_616d, 0]);
/// assert_eq!(LiteralString::at_start_of(&words).to_string(), "main");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiteralString<'w> {
    words: &'w [u32],
}

impl<'w> LiteralString<'w> {
    /// The words that hold `text` and its terminator. A reader stops at any zero byte within it.
    pub fn encode(text: &str) -> Vec<u32> {
        let mut words = vec![0; text.len() / 4 + 1];
        for (index, byte) in text.bytes().enumerate() {
            words[index / 4] |= u32::from(byte) << (index % 4 * 8);
        }
        words
    }

    /// The words up to the first that holds a zero byte, or all of them.
    #[inline]
    pub fn at_start_of(words: &'w [u32]) -> Self {
        let last = words.iter().position(has_zero_byte);
        Self {
            words: last.map_or(words, |last| &words[..=last]),
        }
    }

    /// The string whose [`word_count`](Self::word_count) is known to be that of `words`.
    #[inline]
    pub fn filling(words: &'w [u32]) -> Self {
        Self { words }
    }

    /// The bytes before the terminator. The first is the lowest of its word in either byte order.
    #[inline]
    pub fn bytes(self) -> impl Iterator<Item = u8> + 'w {
        self.words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .take_while(|&byte| byte != 0)
    }

    /// Its words, with the terminator.
    pub fn words(self) -> &'w [u32] {
        self.words
    }

    /// How many words it takes.
    #[inline]
    pub fn word_count(self) -> usize {
        self.words.len()
    }

    /// Whether a zero byte ends it, rather than the end of the words.
    #[inline]
    pub fn is_terminated(self) -> bool {
        self.words.last().is_some_and(has_zero_byte)
    }
}

#[inline]
fn has_zero_byte(word: &u32) -> bool {
    word.to_le_bytes().contains(&0)
}

impl fmt::Display for LiteralString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.bytes().collect::<Vec<_>>()))
    }
}
