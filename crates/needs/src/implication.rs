//! The rules that a few numbers settle, for code that is not a module yet.

use spvlens_grammar::enumerants::{Capability, ExecutionMode};

use crate::rules::{FloatMode, FloatWidth, ROWS, Rule};

/// What one rule asks for.
#[derive(Clone, Copy, Debug)]
pub struct Implication {
    /// Any one will do.
    pub capabilities: &'static [Capability],
    /// A property of Vulkan's.
    pub property: Option<&'static str>,
    /// What an instruction does that the rule applies to.
    pub reason: &'static str,
}

impl Implication {
    /// For a type of integers or floats with `width` bits.
    pub fn of_number_type(is_integer: bool, width: u32) -> Option<Self> {
        Rule::of_number_type(is_integer, width).map(Self::of)
    }

    /// For a dot product of integers. `vector` has the bits of a component and their count, unless they are packed.
    pub fn of_integer_dot(vector: Option<(u32, u64)>) -> Self {
        Self::of(Rule::of_integer_dot(vector))
    }

    /// For a mode that controls floats of `width` bits.
    pub fn of_float_mode(mode: ExecutionMode, width: u32) -> Option<Self> {
        Some(Self::of(Rule::FloatControl(
            FloatMode::of(mode)?,
            FloatWidth::of(width)?,
        )))
    }

    fn of(rule: Rule) -> Self {
        let row = &ROWS[rule.index()];
        Self {
            capabilities: row.capabilities,
            property: row.host,
            reason: row.reason,
        }
    }
}
