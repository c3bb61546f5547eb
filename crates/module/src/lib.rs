//! SPIR-V modules: the binary reader, an index of instructions and ids, friendly names, the
//! disassembler and the assembler.
//!
//! A module is its words and the offset of each instruction; operands are decoded when asked for.
//! A damaged module is read as far as it can be. This crate touches no file and knows nothing of
//! the page or the command. Only the items that `docs/library.md` names are stable; the rest is
//! internal to spvlens.
//!
//! ```
//! use spvlens_module::{Module, TextOptions};
//!
//! let words = [0x0723_0203, 0x0001_0000, 0, 2, 0, 3 << 16 | 22, 1, 32_u32];
//! let module = Module::read(&words.map(u32::to_le_bytes).concat())?;
//! assert!(module.diagnostics().is_empty());
//!
//! let mut text = Vec::new();
//! module.write_text(TextOptions::default(), &mut text)?;
//! assert!(text.ends_with(b"      %float = OpTypeFloat 32\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod check;
mod contents;
mod damage;
mod hash;
mod id;
mod limits;
mod literal;
mod module;
mod names;
mod operands;
mod print;
mod read;
mod section;
mod shape;
mod text;
mod types;
mod view;

/// A view of each instruction, with its operands by the specification's names.
///
/// [`Instruction::op`] gives them. Instructions with the same operands share the view of the first. Each
/// extended set, and each operand kind with parameters, has a module here.
#[allow(missing_docs, clippy::enum_variant_names)]
#[rustfmt::skip]
#[path = "generated/op.rs"]
pub mod op;

pub use assemble::{
    Assembled, AssemblyOptions, assemble, assemble_with_names, assembly_words, quoted,
    starts_with_instruction, stated_version, target_environments, target_version, word_origins,
};
pub use contents::Contents;
pub use id::Id;
pub use limits::MAX_MODULE_BYTES;
pub use literal::Number;
pub use module::{Header, Instruction, InstructionIndex, Module};
pub use operands::{Operand, Value};
pub use print::{Printer, Role};
pub use section::Section;
pub use text::TextOptions;
pub use view::{Cases, Fixed, List, NumberWords, Operation, Parameterized, Parameters};
