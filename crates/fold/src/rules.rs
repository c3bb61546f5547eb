//! Whose meaning an operation has, and what that meaning leaves open.

use std::fmt;

/// Whose meaning an operation has where Mesa, GLSL and SPIR-V part ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// The base revision of Mesa's constant folder, with its oddities: `rcp(0.0)` is 0. Operands
    /// have exactly the listed types, and a result is undefined where Mesa's C code is.
    Mesa,
    /// GLSL 4.60. An operation on `int`, `uint` or `float` takes every width of that kind, and a
    /// result is undefined where the specification leaves it open.
    Glsl,
    /// SPIR-V, for the instructions of `OpSpecConstantOp`. Every width is taken, as in GLSL.
    Spirv,
}

/// Why a result cannot be relied on. It displays as a sentence that also says whose value is
/// given in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undefined {
    /// The rules that leave the result open.
    pub rules: Rules,
    /// What they leave open, as a noun phrase: "integer division by zero".
    pub cause: &'static str,
    /// Where the value that is given comes from, as a noun phrase: "Mesa's".
    pub shown: &'static str,
}

impl Undefined {
    /// The reason that `rules` do not define `cause`, with `shown` given instead.
    pub const fn new(rules: Rules, cause: &'static str, shown: &'static str) -> Self {
        Self {
            rules,
            cause,
            shown,
        }
    }
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let authority = match self.rules {
            Rules::Mesa => "Mesa",
            Rules::Glsl => "GLSL",
            Rules::Spirv => "SPIR-V",
        };
        write!(
            f,
            "{authority} does not define {}; the value used is {}",
            self.cause, self.shown
        )
    }
}
