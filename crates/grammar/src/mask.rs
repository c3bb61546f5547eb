//! Values of mask kinds, as numbers and as names.

use std::fmt;

use crate::{Category, Entry, Kind};

/// Any value of a mask kind, with bits that the tables do not know or without.
///
/// `Display` gives the names lowest bit first, then the unknown bits as one number:
///
/// ```
/// use spvlens_grammar::{Kind, Mask};
///
/// let mask = Mask::new(Kind::MemorySemantics, 0x8000_0108).unwrap();
/// assert_eq!(mask.to_string(), "AcquireRelease|WorkgroupMemory|0x80000000");
/// assert_eq!(Mask::parse(Kind::MemorySemantics, &mask.to_string()), Ok(mask));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    kind: Kind,
    value: u32,
}

impl Mask {
    /// `None` if `kind` is not a mask.
    pub fn new(kind: Kind, value: u32) -> Option<Self> {
        (kind.category() == Category::Mask).then_some(Self { kind, value })
    }

    /// Reads names, aliases and numbers with `|` between them.
    ///
    /// # Errors
    ///
    /// The first part that is none of these, or all of `text` if `kind` is not a mask.
    pub fn parse(kind: Kind, text: &str) -> Result<Self, &str> {
        let mut mask = Self::new(kind, 0).ok_or(text)?;
        for part in text.split('|').map(str::trim) {
            let named = kind.by_name(part).map(Entry::value);
            let number = || crate::number::parse(part)?.ok();
            let none = (part == NONE).then_some(0);
            mask.value |= named.or_else(number).or(none).ok_or(part)?;
        }
        Ok(mask)
    }

    /// Its kind.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// All its bits.
    pub fn value(self) -> u32 {
        self.value
    }

    /// The entry of each known bit, lowest first, which is also the order of their parameters.
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        self.kind.bits(self.value).flatten()
    }

    /// The bits that have no name.
    pub fn unknown_bits(self) -> u32 {
        self.kind.bits(self.value).filter_map(Result::err).sum()
    }
}

/// Zero, for the kinds that give it another name or none.
const NONE: &str = "None";

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.value == 0 {
            return f.write_str(self.kind.by_value(0).map_or(NONE, Entry::name));
        }
        let mut separator = "";
        for entry in self.entries() {
            write!(f, "{separator}{}", entry.name())?;
            separator = "|";
        }
        match self.unknown_bits() {
            0 => Ok(()),
            unknown => write!(f, "{separator}{unknown:#x}"),
        }
    }
}
