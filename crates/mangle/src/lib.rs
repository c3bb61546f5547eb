//! OpenCL C prototypes to linker symbols and back, as clang, Khronos's SPIR mangler and SPIR-V
//! friendly IR spell them; and the symbols of C++ for OpenCL and of SYCL.
//!
//! This crate knows nothing of SPIR-V modules, and nothing of how its answers are shown.
//!
//! Only the items that `docs/library.md` names are stable; the rest is internal to spvlens.
//!
//! ```
//! use spvlens_mangle::{Dialect, demangle, mangle};
//!
//! let prototype = "float4 vload4(size_t offset, const global float *p);";
//! let symbol = mangle(prototype, Dialect::SPIR_1_2).symbol.unwrap();
//! assert_eq!(symbol, "_Z6vload4mPKU3AS1f");
//!
//! let read = demangle(&symbol, None);
//! assert_eq!(read.signature.unwrap().to_string(), "vload4(ulong, const __global float *)");
//! assert_eq!(read.readings[0].dialects, [Dialect::SPIR_2_0, Dialect::SPIR_1_2]);
//! ```
//!
//! A [`Signature`] can also be built from [`Type`]s: see [`Signature::symbol`].

mod anatomy;
mod attempts;
mod catalogue;
mod check;
mod compare;
mod cpp;
mod decode;
mod demangle;
mod dialect;
mod encode;
mod filter;
mod friendly;
mod function_name;
mod header;
mod lexer;
pub mod limits;
mod mangle;
mod parse;
mod print;
mod scheme;
mod signature;
mod support;
mod table;
mod text;
mod unmangled;
mod vocabulary;

pub use anatomy::{Anatomy, Part, PartKind, Slot};
pub use attempts::{Reading, Wanted};
pub use catalogue::{
    Builtins, BuiltinsLoader, Catalogue, Found, LazyCatalogue, Near, Overload, Verdict,
};
pub use check::{Checked, Checker, Comparison, LogSymbol, LogSymbols, SpelledOverload, Subject};
pub use cpp::{CppAnatomy, CppKind, CppPart, CppRole, CppSlot, CppSymbol};
pub use demangle::{Demangled, demangle, demangle_with};
pub use dialect::{Dialect, Switch};
pub use filter::Filter;
pub use friendly::{FriendlyName, FriendlyTarget, Postfix};
pub use function_name::{
    cpp_signature_of, has_prefix, short_name_of, signature_in_c, signature_of,
};
pub use header::{Header, HeaderLine, LineFindings};
pub use mangle::{Mangled, mangle};
pub use parse::Prototype;
pub use signature::{
    Access, AddressSpace, Image, Opaque, Parameters, Pointee, Qualifiers, Scalar, Signature, Type,
};
pub use support::{Objection, SpirVersion};
pub use table::TypeRow;
pub use text::{TextKind, symbols};
pub use vocabulary::{WordClass, classify};
