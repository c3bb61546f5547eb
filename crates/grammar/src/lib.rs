//! The SPIR-V grammar as static tables: opcodes, operand kinds and their enumerants, extended
//! instruction sets, extensions and generators, with look-up and search.
//!
//! This crate knows nothing of modules, and parses nothing at start-up.
//!
//! ```
//! use spvlens_grammar::{Kind, Opcode};
//!
//! let int64 = Kind::Capability.by_value(11).unwrap();
//! assert_eq!(int64.name(), "Int64");
//! assert_eq!(Opcode::Load.entry(), Kind::Op.by_name("OpLoad"));
//!
//! let glsl = Kind::extended_set("GLSL.std.450").unwrap();
//! assert_eq!(glsl.by_value(26).unwrap().name(), "Pow");
//! ```

mod entry;
mod extension;
mod kind;
mod opcode;
mod search;
mod version;

// Constants keep the specification's spelling, and rows stay one to a line.
#[allow(non_upper_case_globals)]
#[rustfmt::skip]
mod generated {
    pub(crate) mod entries;
    pub(crate) mod kinds;
    mod opcodes;
    pub(crate) mod registry;
}

pub use entry::{Entry, Operand, Quantifier};
pub use extension::Extension;
pub use kind::{Category, Kind};
pub use opcode::Opcode;
pub use search::{Closeness, Item, Match, search};
pub use version::Version;

/// The newest SPIR-V version that the tables describe.
pub const VERSION: Version = generated::registry::VERSION;

/// The revision of that version's grammar.
pub const REVISION: u32 = generated::registry::REVISION;

/// The vendor and tool registered for the upper half of a header's generator word.
pub fn generator_name(tool: u16) -> Option<&'static str> {
    let generators = generated::registry::GENERATORS;
    let index = generators
        .binary_search_by_key(&tool, |&(value, _)| value)
        .ok()?;
    Some(generators[index].1)
}
