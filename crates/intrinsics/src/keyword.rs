//! The ten keywords.

use std::fmt;

use spvlens_grammar::{Entry, Kind, Opcode};

/// Which qualifier one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keyword {
    /// `spirv_instruction`
    Instruction,
    /// `spirv_execution_mode`
    ExecutionMode,
    /// `spirv_execution_mode_id`
    ExecutionModeId,
    /// `spirv_decorate`
    Decorate,
    /// `spirv_decorate_id`
    DecorateId,
    /// `spirv_decorate_string`
    DecorateString,
    /// `spirv_storage_class`
    StorageClass,
    /// `spirv_type`
    Type,
    /// `spirv_by_reference`
    ByReference,
    /// `spirv_literal`
    Literal,
}

/// In the order of the variants.
const KEYWORDS: [(Keyword, &str); 10] = [
    (Keyword::Instruction, "spirv_instruction"),
    (Keyword::ExecutionMode, "spirv_execution_mode"),
    (Keyword::ExecutionModeId, "spirv_execution_mode_id"),
    (Keyword::Decorate, "spirv_decorate"),
    (Keyword::DecorateId, "spirv_decorate_id"),
    (Keyword::DecorateString, "spirv_decorate_string"),
    (Keyword::StorageClass, "spirv_storage_class"),
    (Keyword::Type, "spirv_type"),
    (Keyword::ByReference, "spirv_by_reference"),
    (Keyword::Literal, "spirv_literal"),
];

impl Keyword {
    /// The keyword that is spelt `word`.
    pub fn from_name(word: &str) -> Option<Self> {
        KEYWORDS
            .iter()
            .find(|(_, name)| *name == word)
            .map(|&(keyword, _)| keyword)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        KEYWORDS.iter().map(|&(keyword, _)| keyword)
    }

    /// The spelling.
    pub fn name(self) -> &'static str {
        KEYWORDS[self as usize].1
    }

    /// The table in which its number is looked up, unless a `set` says otherwise; `None` for the
    /// two that take no arguments.
    pub fn table(self) -> Option<Kind> {
        match self {
            Self::Instruction | Self::Type => Some(Kind::Op),
            Self::ExecutionMode | Self::ExecutionModeId => Some(Kind::ExecutionMode),
            Self::Decorate | Self::DecorateId | Self::DecorateString => Some(Kind::Decoration),
            Self::StorageClass => Some(Kind::StorageClass),
            Self::ByReference | Self::Literal => None,
        }
    }

    /// Whether its number is given as `id = N`.
    pub(crate) fn has_id(self) -> bool {
        self.table() == Some(Kind::Op)
    }

    /// Whether it declares an execution mode.
    pub fn is_mode(self) -> bool {
        self.table() == Some(Kind::ExecutionMode)
    }

    pub(crate) fn is_decoration(self) -> bool {
        self.table() == Some(Kind::Decoration)
    }

    /// The instruction that carries a mode or a decoration, on a member or otherwise.
    pub(crate) fn carrier(self, is_member: bool) -> Option<Entry> {
        let opcode = match (self, is_member) {
            (Self::ExecutionMode, _) => Opcode::ExecutionMode,
            (Self::ExecutionModeId, _) => Opcode::ExecutionModeId,
            (Self::Decorate, false) => Opcode::Decorate,
            (Self::Decorate, true) => Opcode::MemberDecorate,
            (Self::DecorateId, false) => Opcode::DecorateId,
            (Self::DecorateString, false) => Opcode::DecorateString,
            (Self::DecorateString, true) => Opcode::MemberDecorateString,
            _ => return None,
        };
        opcode.entry()
    }

    /// What its number is, in words.
    pub fn noun(self) -> &'static str {
        match self.table() {
            Some(Kind::ExecutionMode) => "execution mode",
            Some(Kind::Decoration) => "decoration",
            Some(Kind::StorageClass) => "storage class",
            _ => "opcode",
        }
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
