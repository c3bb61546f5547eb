//! GLSL as far as constants go: the lexer, the preprocessor, and constant expressions folded to
//! exact bits.
//!
//! [`fold`] takes text. A caller that has its own tokens and named constants uses [`lex`] or
//! [`preprocess`], then [`evaluate`]. The arithmetic itself is `spvlens-fold`'s. This crate knows
//! nothing of SPIR-V, of statements, or of how results are shown.
//!
//! ```
//! let folded = spvlens_glsl::fold("normalize(vec2(3, 4)).yx");
//! assert_eq!(folded.value.unwrap().literal(), "vec2(0.8, 0.6)");
//!
//! assert!(spvlens_glsl::fold("1 << 32").undefined.is_some());
//! assert_eq!(spvlens_glsl::fold("sqrt(true)").diagnostics[0].code, "no-overload");
//! ```

mod builtin;
mod expression;
mod lexer;
pub mod limits;
mod literal;
mod machine;
mod overload;
mod preprocess;
mod stage;
mod type_name;

pub use expression::{Constants, Folded, evaluate, fold};
pub use lexer::{Lexed, Token, TokenKind, lex};
pub use literal::number;
pub use preprocess::{Environment, ExtensionDirective, Preprocessed, Version, preprocess};
pub use stage::Stage;
pub use type_name::type_named;
