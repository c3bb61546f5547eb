//! `cargo xtask conformance`: the release command against the reference tools and files.

mod disassembly;
mod export;
mod mangle;
mod prototypes;
mod reference;
mod spec_constant;
mod sweep;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools;

/// Runs every part, so that one failure does not hide another.
pub(crate) fn run(corpus: Option<&Path>) -> Result<()> {
    let product = tools::release_cli()?;
    let parts = [
        ("reference", reference::run(&product)),
        ("export", export::run(&product)),
        ("mangle", mangle::run(&product)),
        ("disassembly", disassembly::run(&product, corpus)),
    ];
    let mut failed = Vec::new();
    for (name, outcome) in parts {
        if let Err(error) = outcome {
            failed.push(format!("{name}: {error:#}"));
        }
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    println!("conformance: every part passed");
    Ok(())
}
