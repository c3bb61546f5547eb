//! The rows of `rules.tsv`, from which [`Rule`] and the types of its parameters are generated.

#[cfg(test)]
mod tests;

use spvlens_grammar::Version;
use spvlens_grammar::enumerants::Capability;

pub(crate) use crate::generated::rules::*;

/// How firmly a use asks for something, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// It only rules out the verdict "unused".
    MaybeUsed,
    /// It justifies a declaration, but asks for none.
    Justifies,
    /// A specification asks for it, and spirv-val does not.
    Warning,
    /// spirv-val refuses a module without it.
    Error,
}

/// What one rule asks for.
pub(crate) struct Row {
    pub(crate) rule: Rule,
    /// Any one will do.
    pub(crate) capabilities: &'static [Capability],
    pub(crate) version: Option<Version>,
    pub(crate) level: Level,
    pub(crate) vulkan: Option<&'static str>,
    pub(crate) reason: &'static str,
    pub(crate) source: &'static str,
}

impl Level {
    /// This level if `condition` holds, and else `lower`.
    pub(crate) fn only_if(self, condition: bool, lower: Self) -> Self {
        if condition { self } else { lower }
    }
}

impl FloatWidth {
    pub(crate) fn of(bits: u32) -> Option<Self> {
        match bits {
            16 => Some(Self::Bits16),
            32 => Some(Self::Bits32),
            64 => Some(Self::Bits64),
            _ => None,
        }
    }
}
