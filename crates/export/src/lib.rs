//! The SPIR-V grammar's tables as C, Rust or JSON, from the built-in tables or from a grammar file.
//!
//! This crate knows nothing of files, text encodings or modules.
//!
//! This crate is internal to spvlens, and its Rust items may change in any release.
//!
//! ```
//! use spvlens_export::{Format, Grammar};
//!
//! let grammar = Grammar::built_in();
//! let c = grammar.select(Format::C, &["capability"]).write().unwrap();
//! assert!(c.contains(r#"case SpvCapabilityInt64: return "SpvCapabilityInt64";"#));
//!
//! let faults = Grammar::parse(r#"{"instructions": [{"opname": "OpNop"}]}"#).unwrap_err();
//! assert_eq!(faults[0].message, "instruction `OpNop` has no `opcode`");
//! ```

mod built_in;
mod limits;
mod model;
mod quote;
mod read;
mod select;
mod write;

pub use limits::MAX_GRAMMAR_BYTES;
pub use model::{Grammar, Shape, Table};
pub use select::{Refusal, Selection};
pub use write::Format;
