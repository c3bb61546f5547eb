//! Reads a message from a validation layer, a driver, a compiler or a linker: which SPIR-V names,
//! symbols, places and rules it mentions, and whether a text is a message at all.
//!
//! This crate never sees a module, so a place is only what the text says. It is internal to spvlens.
//!
//! ```
//! use spvlens_message::{Place, is_message, places};
//!
//! let text = "error: the type of %12 is not declared";
//! assert!(is_message(text));
//! assert_eq!(places(text), [Place::Id(12)]);
//! ```

mod mentions;
mod names;
mod places;
mod prose;

pub use mentions::{Mention, Vuid, mentions, vuids, without_quotations};
pub use names::{Name, names};
pub use places::{Place, places};
pub use prose::is_message;
