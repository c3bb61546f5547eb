//! GLSL as far as constants go: the lexer, the preprocessor, and constant expressions folded to
//! exact bits.
//!
//! [`fold`] and [`explain`] take text. A caller that has its own tokens and named constants uses
//! [`lex`] or [`preprocess`], then [`evaluate`]. The arithmetic itself is `spvlens-fold`'s. This
//! crate knows nothing of SPIR-V, of function bodies, or of how results are shown.
//!
//! Only the items that `docs/library.md` names are stable; the rest is internal to spvlens.
//!
//! ```
//! use spvlens_glsl::fold;
//!
//! let folded = fold("const vec2 v = vec2(3, 4); normalize(v).yx");
//! assert_eq!(folded.value().unwrap().literal(), "vec2(0.8, 0.6)");
//! assert_eq!(fold("x * (2.0 + 1.0)").result.unwrap().text(), "x * 3.0");
//!
//! assert!(fold("1 << 32").undefined.is_some());
//! assert_eq!(fold("sqrt(true)").diagnostics[0].code, "no-overload");
//! ```

mod builtin;
mod constant;
mod expression;
mod glslang;
mod lexer;
pub mod limits;
mod literal;
mod machine;
mod other_languages;
mod overload;
mod packed_span;
mod preprocess;
mod spelling;
mod stage;
mod type_name;

pub use builtin::{is_constant_function, spellings};
pub use constant::{Constant, DataType};
pub use expression::{
    Action, Constants, Folded, Reduced, Step, evaluate, evaluate_as, explain, fold,
};
pub use glslang::Glslang;
pub use lexer::{Lexed, Token, TokenKind, lex, lex_at};
pub use literal::number;
pub use preprocess::{
    Assumptions, Branches, Build, Environment, ExtensionDirective, Include, Inclusion, Macros,
    Preprocessed, Reachability, SkippedBranch, Version, preprocess, preprocess_build,
};
pub use spelling::Spelling;
pub use stage::Stage;
pub use type_name::type_named;
