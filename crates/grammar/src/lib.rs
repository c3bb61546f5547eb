//! The SPIR-V grammar as static tables: opcodes, operand kinds and their enumerants, extended
//! instruction sets, extensions and generators, with what Vulkan and OpenCL allow of them, look-up
//! and search.
//!
//! This crate knows nothing of modules, and parses nothing at start-up.
//!
//! ```
//! use spvlens_grammar::{Environment, Item, Kind, Opcode};
//!
//! let int64 = Kind::Capability.by_value(11).unwrap();
//! assert_eq!(int64.name(), "Int64");
//! assert_eq!(Opcode::Load.entry(), Kind::Op.by_name("OpLoad"));
//!
//! assert!(Environment::OpenCl.allows(int64));
//! let feature = Item::from(int64).vulkan_terms()[0].member.unwrap();
//! assert_eq!(feature.to_string(), "VkPhysicalDeviceFeatures::shaderInt64");
//!
//! let glsl = Kind::extended_set("GLSL.std.450").unwrap();
//! assert_eq!(glsl.by_value(26).unwrap().name(), "Pow");
//! ```

mod availability;
mod capability;
mod entry;
mod enumerant;
mod environment;
mod extension;
mod generator;
mod item;
mod kind;
mod mask;
mod number;
mod opcode;
mod search;
mod spec_constant;
mod specification;
mod string;
mod version;
mod word_count;

// Constants keep the specification's spelling, and rows stay one to a line.
#[allow(non_upper_case_globals)]
#[rustfmt::skip]
mod generated {
    pub(crate) mod entries;
    /// A newtype for each enumeration and mask, with a constant for each enumerant: `StorageClass::Input`.
    pub mod enumerants;
    pub(crate) mod environments;
    pub(crate) mod kinds;
    mod names;
    mod opcodes;
    pub(crate) mod registry;
}

pub use availability::{Availability, Prerequisite};
pub use entry::{Entry, Operand, Quantifier};
pub use enumerant::{Enumerant, InstructionClass, OperandName};
pub use environment::{Environment, Llvm, OpenClTerm, VulkanMember, VulkanTerm};
pub use extension::Extension;
pub use generated::enumerants;
pub use generator::{Generator, generator, generator_name};
pub use item::{Item, Table};
pub use kind::{Category, Kind};
pub use mask::Mask;
pub use opcode::Opcode;
pub use search::{Closeness, Filter, Found, Match, Query, search, search_with};
pub use spec_constant::SpecConstantRule;
pub use specification::Link;
pub use string::LiteralString;
pub use version::Version;
pub use word_count::{OperandLength, WordCount};

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The newest SPIR-V version that the tables describe.
pub const VERSION: Version = generated::registry::VERSION;

/// The revision of that version's grammar.
pub const REVISION: u32 = generated::registry::REVISION;

/// The `VK_HEADER_VERSION` of the vk.xml that the Vulkan terms come from.
pub const VK_HEADER_VERSION: u32 = generated::environments::VK_HEADER_VERSION;
