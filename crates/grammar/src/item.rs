//! One type for everything that can be looked up, and the tables that hold it.

use std::borrow::Cow;
use std::fmt;

use crate::{Entry, Extension, Kind, Mask, environment};

/// Something that can be looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// An instruction, extended instruction or enumerant.
    Entry(Entry),
    /// An extension.
    Extension(Extension),
    /// A value of a mask kind that no one entry has.
    Mask(Mask),
    /// An operand kind or a set of instructions as a whole.
    Kind(Kind),
    /// A capability that vk.xml names and the grammar does not have.
    UnnumberedCapability(&'static str),
}

/// A list of items. `Display` gives what stands before the colon in a search term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Table {
    /// The entries of a kind.
    Kind(Kind),
    /// The extensions.
    Extensions,
}

impl Item {
    /// Every item but the masks.
    pub fn all() -> impl Iterator<Item = Self> {
        let entries = Kind::all().flat_map(Kind::entries).map(Self::Entry);
        entries
            .chain(environment::unnumbered_capabilities().map(Self::UnnumberedCapability))
            .chain(Extension::all().map(Self::Extension))
            .chain(Kind::all().map(Self::Kind))
    }

    /// The canonical name.
    pub fn name(self) -> Cow<'static, str> {
        match self {
            Self::Entry(entry) => entry.name().into(),
            Self::Extension(extension) => extension.name().into(),
            Self::Mask(mask) => mask.to_string().into(),
            Self::Kind(kind) => kind.name().into(),
            Self::UnnumberedCapability(name) => name.into(),
        }
    }

    /// Its number, if it has one.
    pub fn value(self) -> Option<u32> {
        match self {
            Self::Entry(entry) => Some(entry.value()),
            Self::Mask(mask) => Some(mask.value()),
            _ => None,
        }
    }

    /// The table that holds it, or that it is.
    pub fn table(self) -> Table {
        Table::Kind(match self {
            Self::Entry(entry) => entry.kind(),
            Self::Extension(_) => return Table::Extensions,
            Self::Mask(mask) => mask.kind(),
            Self::Kind(kind) => kind,
            Self::UnnumberedCapability(_) => Kind::Capability,
        })
    }

    /// A term that finds this item first.
    pub fn term(self) -> String {
        match self {
            Self::Kind(_) => format!("{}:", self.table()),
            _ => format!("{}:{}", self.table(), self.name()),
        }
    }
}

impl Table {
    /// Every table, with the kinds that have no entries.
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::all().map(Self::Kind).chain([Self::Extensions])
    }

    /// [`Kind::name`], or `Extension`.
    pub fn name(self) -> &'static str {
        self.kind().map_or("Extension", Kind::name)
    }

    /// `None` for the extensions.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Kind(kind) => Some(kind),
            Self::Extensions => None,
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(set) = self.kind().and_then(Kind::set) {
            write!(f, "{}:", set.name())?;
        }
        f.write_str(self.name())
    }
}

impl From<Entry> for Item {
    fn from(entry: Entry) -> Self {
        Self::Entry(entry)
    }
}

impl From<Extension> for Item {
    fn from(extension: Extension) -> Self {
        Self::Extension(extension)
    }
}

impl From<Kind> for Item {
    fn from(kind: Kind) -> Self {
        Self::Kind(kind)
    }
}

/// The entry with the mask's value if there is one, so that a value has one item.
impl From<Mask> for Item {
    fn from(mask: Mask) -> Self {
        let entry = mask.kind().by_value(mask.value());
        entry.map_or(Self::Mask(mask), Self::Entry)
    }
}
