//! Owns open modules and answers requests, by asking one core crate and shaping its result for
//! display.
//!
//! The page's worker, the JavaScript exports and the command all come through here. This crate
//! knows nothing of files, JavaScript or terminals.
//!
//! This crate is internal to spvlens, and its Rust items may change in any release.
//!
//! ```
//! use spvlens_engine::Engine;
//! use spvlens_protocol::{Ask, reference::Search};
//!
//! let request = Search { term: "Capability:11".to_owned(), limit: None };
//! let reply = Engine::default().answer(&request.into(), &[]).unwrap();
//! assert_eq!(Search::answer(reply).unwrap().matches[0].name, "Int64");
//! ```

mod chunks;
mod code;
mod compare;
mod engine;
mod export;
mod extract;
mod fold;
mod highlight;
mod inspect;
mod intrinsics;
mod limits;
mod mangle;
mod needs;
mod open_module;
mod paste;
mod pipeline;
mod reference;
mod reflect;
mod share;
mod size_limit;
mod token;
mod validate;

use spvlens_module::Module;
use spvlens_protocol::Diagnostic;

pub use chunks::{Answerer, Chunk, ReplyForm};
pub use code::decompile_file;
pub use compare::FileComparison;
pub use engine::Engine;
pub use export::{export, grammar_text};
pub use extract::{Container, describe_found, extract};
pub use fold::{export_operations, find_operations, fold};
pub use inspect::{Assembly, Disassembly};
pub use intrinsics::{check, declare};
pub use mangle::{HeaderMangler, LineDiagnostics, TextFilter, dialects};
pub use needs::{Devices, Project, ProjectFile, needs_of, needs_of_unreadable};
pub use pipeline::{ReadModule, lay_out_files};
pub use reference::{browse, search};
pub use reflect::{HostStructs, Interface, UNKNOWN_SPEC_ID};
pub use size_limit::SizeLimit;
pub use spvlens_container::{FoundModule, has_second_header, is_binary, text_reader};
pub use spvlens_module::{Contents, TextOptions, target_environments};
pub use spvlens_reflect::Language;
pub use validate::Validator;

/// The largest file that can be opened, in bytes.
pub const MAX_FILE_BYTES: u64 = spvlens_module::MAX_MODULE_BYTES as u64;

/// The error for a file of this size, if it is too large, so that a caller need not load it.
pub fn refuse_size(bytes: u64) -> Option<Diagnostic> {
    Module::check_size(bytes)
        .err()
        .as_ref()
        .map(Diagnostic::in_binary)
}

/// The version and revision of the SPIR-V grammar that the tables hold.
pub fn grammar_revision() -> String {
    format!(
        "SPIR-V {}, revision {}",
        spvlens_grammar::VERSION,
        spvlens_grammar::REVISION
    )
}

/// The examples of the manual's page for Rust programs. This crate has all of their dependencies.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct LibraryManual;
