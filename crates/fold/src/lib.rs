//! Typed constant values and the operations that fold them to exact bits.
