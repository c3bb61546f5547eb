//! Entries: instructions, extended instructions and enumerants.

use std::fmt;

use crate::{InstructionClass, Kind, OperandName, Version};

/// An instruction, an extended instruction or an enumerant.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(crate) kind: Kind,
    pub(crate) row: &'static Row,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    /// What it is.
    pub kind: Kind,
    /// How often it occurs.
    pub quantifier: Quantifier,
    /// The specification's name for it; empty if it has none.
    pub name: &'static str,
}

impl Operand {
    /// Whether it has that name, in any of its spellings.
    pub fn is(&self, name: OperandName) -> bool {
        name.0.contains(&self.name)
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times, up to the end of the instruction.
    Any,
}

impl Entry {
    /// The table that holds it.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The canonical name. Core instructions keep their `Op` prefix.
    #[inline]
    pub fn name(self) -> &'static str {
        self.row.name
    }

    /// The opcode, instruction number, enumerant value or mask bit.
    #[inline]
    pub fn value(self) -> u32 {
        self.row.value
    }

    /// Other names for the same value.
    pub fn aliases(self) -> &'static [&'static str] {
        self.row.aliases
    }

    /// The canonical name, then the aliases.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name()).chain(self.aliases().iter().copied())
    }

    /// The specification's chapter for a core instruction.
    pub fn class(self) -> Option<InstructionClass> {
        self.row.class.map(InstructionClass)
    }

    /// The operands or parameters. Those of an extended instruction start after its number.
    #[inline]
    pub fn operands(self) -> &'static [Operand] {
        self.row.operands
    }

    /// The version that made it core, as the grammar gives it; see [`Self::availability`].
    pub fn min_version(self) -> Option<Version> {
        self.row.min_version
    }

    /// The last version that has it, if a later one removed it.
    pub fn max_version(self) -> Option<Version> {
        self.row.max_version
    }

    /// The capabilities of which any one enables it. For a capability: those that it implies.
    pub fn capabilities(self) -> &'static [&'static str] {
        self.row.capabilities
    }

    /// The extensions that the grammar lists for it; see [`Self::providers`].
    pub fn extensions(self) -> &'static [&'static str] {
        self.row.extensions
    }

    /// Whether Khronos may still change or withdraw it.
    pub fn is_provisional(self) -> bool {
        self.row.provisional
    }

    /// For a built-in, the name under which a kernel imports it: `__spirv_BuiltInWorkgroupId`.
    pub fn link_name(self) -> Option<String> {
        (self.kind == Kind::BuiltIn).then(|| format!("__spirv_BuiltIn{}", self.name()))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.row.value) == (other.kind, other.row.value)
    }
}

impl Eq for Entry {}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind.name(), self.row.name)
    }
}

/// The data behind an [`Entry`]. Generated rows are built with [`row`] and its methods, so that
/// each states only what it has.
pub(crate) struct Row {
    pub(crate) value: u32,
    name: &'static str,
    aliases: &'static [&'static str],
    class: Option<&'static str>,
    min_version: Option<Version>,
    max_version: Option<Version>,
    capabilities: &'static [&'static str],
    extensions: &'static [&'static str],
    provisional: bool,
    operands: &'static [Operand],
}

pub(crate) const fn row(value: u32, name: &'static str) -> Row {
    Row {
        value,
        name,
        aliases: &[],
        class: None,
        min_version: None,
        max_version: None,
        capabilities: &[],
        extensions: &[],
        provisional: false,
        operands: &[],
    }
}

impl Row {
    pub(crate) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn class(self, class: &'static str) -> Self {
        Self {
            class: Some(class),
            ..self
        }
    }

    pub(crate) const fn since(self, major: u8, minor: u8) -> Self {
        Self {
            min_version: Some(Version::new(major, minor)),
            ..self
        }
    }

    pub(crate) const fn until(self, major: u8, minor: u8) -> Self {
        Self {
            max_version: Some(Version::new(major, minor)),
            ..self
        }
    }

    pub(crate) const fn capabilities(self, capabilities: &'static [&'static str]) -> Self {
        Self {
            capabilities,
            ..self
        }
    }

    pub(crate) const fn extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    pub(crate) const fn provisional(self) -> Self {
        Self {
            provisional: true,
            ..self
        }
    }

    pub(crate) const fn operands(self, operands: &'static [Operand]) -> Self {
        Self { operands, ..self }
    }
}

pub(crate) const fn one(kind: Kind, name: &'static str) -> Operand {
    Operand {
        kind,
        quantifier: Quantifier::One,
        name,
    }
}

pub(crate) const fn optional(kind: Kind, name: &'static str) -> Operand {
    Operand {
        kind,
        quantifier: Quantifier::Optional,
        name,
    }
}

pub(crate) const fn any(kind: Kind, name: &'static str) -> Operand {
    Operand {
        kind,
        quantifier: Quantifier::Any,
        name,
    }
}
