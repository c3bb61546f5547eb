//! Typed constant values, and the operations that fold them to exact bits.
//!
//! One table defines every [`Operation`]: its names, its types, its SPIR-V instructions, its
//! evaluation and [its C](CPart). Each step rounds once, to its own type, to nearest with ties to even, and gives the
//! same bits on every target. This crate parses nothing and knows nothing of source positions.
//!
//! Only the items that `docs/library.md` names are stable; the rest is internal to spvlens.
//!
//! ```
//! use spvlens_fold::{Operation, Rules, Value};
//!
//! let tenth = Operation::Rcp.apply(Rules::Mesa, &[Value::from(10.0_f32)])?;
//! assert_eq!(tenth.value.literal(), "0.1");
//! assert_eq!(tenth.value.component(0).hex(), "0x3dcccccd");
//!
//! let quotient = Operation::Div.apply(Rules::Glsl, &[Value::from(1), Value::from(0)])?;
//! assert!(quotient.undefined.is_some());
//! # Ok::<(), spvlens_fold::FoldError>(())
//! ```

mod c_source;
mod encode;
mod evaluate;
mod operation;
mod print;
mod rules;
mod scalar;
pub mod signature;
mod table;
mod types;
mod value;

pub use c_source::CPart;
pub use encode::encode_constant;
pub use evaluate::spirv::{apply_instruction, regroup};
pub use evaluate::{Loss, Outcome, bitcast, convert};
pub use operation::{FoldError, Origin};
pub use rules::{Rules, Undefined};
pub use scalar::Scalar;
pub use table::Operation;
pub use types::{FloatLayout, ScalarKind, ScalarType, Type};
pub use value::Value;
