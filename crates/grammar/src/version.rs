//! SPIR-V versions.

use std::fmt;

use crate::VERSION;

/// A SPIR-V version, such as 1.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl Version {
    /// Version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Every version that the tables describe, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=VERSION.minor).map(|minor| Self::new(VERSION.major, minor))
    }

    /// The version in a header's second word, whose bytes are 0, major, minor, 0.
    pub const fn from_word(word: u32) -> Self {
        let [_, major, minor, _] = word.to_be_bytes();
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
