//! What `spvlens reflect` says of a module.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::conformance::workbench::Workbench;

pub(in crate::conformance) fn reflected(bench: &Workbench<'_>, module: &Path) -> Result<Value> {
    let output = bench
        .product()
        .args(["reflect", "--json"])
        .arg(module)
        .output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| format!("no reply for {}", module.display()))
}
