//! `cargo xtask conformance`: the release command against the reference tools and files.

mod disassembly;
mod export;
mod expressions;
mod fold;
mod mangle;
mod prototypes;
mod reference;
mod spec_constant;
mod sweep;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Names the seed of a run to repeat.
const SEED_VARIABLE: &str = "SPVLENS_SEED";

/// Runs every part, so that one failure does not hide another.
pub(crate) fn run(corpus: Option<&Path>) -> Result<()> {
    let product = tools::release_cli()?;
    let seed = match env::var(SEED_VARIABLE) {
        Ok(seed) => seed
            .parse()
            .with_context(|| format!("{SEED_VARIABLE} is not a number"))?,
        Err(_) => fastrand::u64(..),
    };
    println!("random inputs from {SEED_VARIABLE}={seed}");
    let parts = [
        ("reference", reference::run(&product)),
        ("export", export::run(&product)),
        ("mangle", mangle::run(&product, seed)),
        ("fold", fold::run(&product, seed)),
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
