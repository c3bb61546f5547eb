//! Kinds: the tables of the grammar, and how an operand of each is encoded.

use std::fmt;
use std::sync::LazyLock;

use crate::entry::{Entry, Row};
use crate::generated::kinds::KINDS;
use crate::generated::registry::RESERVED;

/// A table of the grammar: the core instructions ([`Kind::Op`]), an operand kind or an extended
/// instruction set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub(crate) u8);

/// What a kind's entries are, or how an operand of the kind is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// The core instructions.
    Instruction,
    /// The instructions of one extended set.
    ExtendedSet,
    /// One enumerant, then its parameters.
    Value,
    /// A mask of enumerants, then the parameters of each set bit, lowest first.
    Mask,
    /// The id of the result's type.
    ResultType,
    /// The id that the instruction defines.
    ResultId,
    /// Any other id.
    Id,
    /// An unsigned 32-bit integer.
    Integer,
    /// A 32-bit float.
    Float,
    /// UTF-8 text, ended by a zero byte and padded to whole words.
    String,
    /// A number whose type, and so whose width, is the instruction's result type.
    TypedNumber,
    /// The number of an instruction in the set that the previous operand imports.
    ExtendedInstruction,
    /// The opcode that an `OpSpecConstantOp` applies.
    SpecConstantOpcode,
    /// Two operands that repeat together.
    Pair(Kind, Kind),
}

pub(crate) struct KindRow {
    pub(crate) name: &'static str,
    pub(crate) category: Category,
    pub(crate) set: Option<Kind>,
    /// Sorted by value, one row a value.
    pub(crate) rows: &'static [Row],
}

/// Every name and alias, sorted within its kind. Built on the first look-up by name.
static NAMES: LazyLock<Vec<(&str, Entry)>> = LazyLock::new(|| {
    let entries = Kind::all().flat_map(Kind::entries);
    let mut names: Vec<_> = entries
        .flat_map(|e| e.names().map(move |name| (name, e)))
        .collect();
    names.sort_unstable_by_key(|&(name, entry)| (entry.kind, name));
    names
});

impl Kind {
    /// Every kind: `Op`, the core operand kinds, then each extended set followed by its own kinds.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..KINDS.len()).map(|index| Self(index as u8))
    }

    /// The extended instruction set that an `OpExtInstImport` names.
    ///
    /// A non-semantic set's name may end in a revision. Revisions only ever add instructions, so
    /// one that has no table of its own resolves to the newest of its family.
    pub fn extended_set(import: &str) -> Option<Self> {
        let sets = Self::all().filter(|kind| kind.category() == Category::ExtendedSet);
        sets.clone().find(|set| set.name() == import).or_else(|| {
            let family = revised_family(import)?;
            sets.filter(|set| revised_family(set.name()) == Some(family))
                .last()
        })
    }

    /// `Op`, the operand kind's name, or the extended set's import name.
    pub fn name(self) -> &'static str {
        self.table().name
    }

    /// The same without the revision of a non-semantic set.
    pub fn family(self) -> &'static str {
        revised_family(self.name()).unwrap_or(self.name())
    }

    /// Whether it is an extended set that may be ignored (`SPV_KHR_non_semantic_info`).
    pub fn is_non_semantic(self) -> bool {
        self.name().starts_with("NonSemantic.")
    }

    /// Whether it is one of the extended sets of debug information.
    pub fn is_debug_info(self) -> bool {
        self.category() == Category::ExtendedSet && self.name().contains("DebugInfo")
    }

    /// What the kind holds.
    #[inline]
    pub fn category(self) -> Category {
        self.table().category
    }

    /// The extended set that declares this operand kind; `None` for any other kind.
    pub fn set(self) -> Option<Self> {
        self.table().set
    }

    /// The extended set that a module must import to use the kind: itself, or the one that declares
    /// it. `None` for the core kinds.
    pub fn import(self) -> Option<Self> {
        let is_set = self.category() == Category::ExtendedSet;
        self.set().or(is_set.then_some(self))
    }

    /// The instructions and enumerants that take an operand of this kind, alone or in a pair.
    ///
    /// A scope and memory semantics are passed as the id of a constant, which counts too.
    pub fn users(self) -> impl Iterator<Item = Entry> {
        let is_this = move |kind: Kind| match kind.category() {
            Category::Pair(first, second) => [kind, first, second].contains(&self),
            _ => kind == self || kind.constant_kind() == Some(self),
        };
        let entries = Self::all().flat_map(Self::entries);
        entries.filter(move |entry| entry.operands().iter().any(|o| is_this(o.kind)))
    }

    /// For the id of a constant that holds an enumerant, that enumerant's kind.
    pub fn constant_kind(self) -> Option<Self> {
        match self {
            Self::IdScope => Some(Self::Scope),
            Self::IdMemorySemantics => Some(Self::MemorySemantics),
            _ => None,
        }
    }

    /// Whom Khronos has given the block of opcodes or enumerants that `value` lies in.
    pub(crate) fn reserved_for(self, value: u32) -> Option<&'static str> {
        let wanted = match (self.category(), self.set()) {
            (Category::Instruction, _) => "opcode",
            (Category::Value, None) => "enumerant",
            _ => return None,
        };
        let mut blocks = RESERVED.iter();
        let block = blocks
            .find(|&&(space, first, last, _)| space == wanted && (first..=last).contains(&value));
        block.map(|&(.., vendor)| vendor)
    }

    /// The kind's entries, by value.
    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry> {
        self.table()
            .rows
            .iter()
            .map(move |row| Entry { kind: self, row })
    }

    /// The entry with this value; for a mask, one bit or zero.
    #[inline]
    pub fn by_value(self, value: u32) -> Option<Entry> {
        let rows = self.table().rows;
        let index = rows.binary_search_by_key(&value, |row| row.value).ok()?;
        Some(Entry {
            kind: self,
            row: &rows[index],
        })
    }

    /// The entry with exactly this name or alias.
    pub fn by_name(self, name: &str) -> Option<Entry> {
        let index = NAMES
            .binary_search_by(|&(n, entry)| (entry.kind, n).cmp(&(self, name)))
            .ok()?;
        Some(NAMES[index].1)
    }

    /// Each set bit of `mask`, lowest first: its entry, or the bit itself if it has none.
    pub fn bits(self, mask: u32) -> impl Iterator<Item = Result<Entry, u32>> {
        let mut rest = mask;
        std::iter::from_fn(move || {
            let bit = 1_u32.checked_shl(rest.trailing_zeros())?;
            rest ^= bit;
            Some(self.by_value(bit).ok_or(bit))
        })
    }

    #[inline]
    fn table(self) -> &'static KindRow {
        &KINDS[usize::from(self.0)]
    }
}

/// `NonSemantic.Name` of `NonSemantic.Name.7`.
fn revised_family(import: &str) -> Option<&str> {
    let (family, revision) = import.rsplit_once('.')?;
    let numbered = !revision.is_empty() && revision.bytes().all(|byte| byte.is_ascii_digit());
    (numbered && family.starts_with("NonSemantic.")).then_some(family)
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
