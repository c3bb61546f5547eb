//! Where the project is, and what it is built for.

use std::path::PathBuf;

pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The root of the checkout.
pub(crate) fn root() -> PathBuf {
    let mut root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    root.pop();
    root.pop();
    root
}
