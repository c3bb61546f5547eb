//! Bytes in, modules out. [`load`] reads a file that is one module: a binary, assembly, an array in
//! source code, a hex dump, base64, or gzip of any of them. For any other file it says what that is.
//! [`search`] finds all modules in any file, also in programs and archives.
//!
//! This crate opens no file and knows nothing of what a module's instructions mean. Only the items
//! that `docs/library.md` names are stable; the rest is internal to spvlens.
//!
//! ```
//! use spvlens_container::{Form, load};
//!
//! let loaded = load("{ 0x07230203, 0x00010000, 0, 1, 0, 0x00020011, 1 }");
//! assert_eq!(loaded.form, Form::Words);
//! assert_eq!(loaded.module.unwrap().instructions().len(), 1);
//! ```

mod copied;
mod foreign;
mod form;
mod gzip;
mod limits;
mod load;
mod places;
mod search;
mod source;
mod text;
mod write;
mod written;

pub use foreign::is_glslang_listing;
pub use form::{Form, is_binary};
pub use gzip::decompress;
pub use load::{
    Loaded, SEVERAL_MODULES, assemble_copied, load, load_binary, load_with_names, load_with_version,
};
pub use places::TextPlaces;
pub use search::{Found, FoundModule, SearchOptions, Seekable, has_second_header, search};
pub use source::{ShaderSource, identify_source};
pub use text::{decode_text, printable, text_reader, zero_byte_error};
pub use write::write_c_array;
