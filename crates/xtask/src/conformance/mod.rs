//! `cargo xtask conformance`: the release command against the reference tools and files.

mod disassembly;
mod export;
mod fold;
mod intrinsics;
mod limits;
mod mangle;
mod needs;
mod prototypes;
mod reference;
mod reflect;
mod spec_constant;
mod sweep;
mod workbench;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::tools;

/// Names the seed of a run to repeat.
const SEED_VARIABLE: &str = "SPVLENS_SEED";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Part {
    Reference,
    Export,
    Mangle,
    Fold,
    Intrinsics,
    Disassembly,
    Needs,
    Reflect,
    Limits,
}

/// One part's failure does not stop the next.
pub(crate) fn run(corpus: Option<&Path>, only: Option<Part>) -> Result<()> {
    let product = tools::release_cli()?;
    let seed = match env::var(SEED_VARIABLE) {
        Ok(seed) => seed
            .parse()
            .with_context(|| format!("{SEED_VARIABLE} is not a number"))?,
        Err(_) => fastrand::u64(..),
    };
    println!("random inputs from {SEED_VARIABLE}={seed}");
    let mut failed = Vec::new();
    for part in only
        .as_ref()
        .map_or(Part::value_variants(), std::slice::from_ref)
    {
        let outcome = match part {
            Part::Reference => reference::run(&product),
            Part::Export => export::run(&product),
            Part::Mangle => mangle::run(&product, seed),
            Part::Fold => fold::run(&product, seed),
            Part::Intrinsics => intrinsics::run(&product, seed),
            Part::Needs => needs::run(&product, corpus),
            Part::Reflect => reflect::run(&product, corpus, seed),
            Part::Limits => limits::run(&product),
            Part::Disassembly => disassembly::run(&product, corpus),
        };
        failed.extend(outcome.err().map(|error| format!("{part:?}: {error:#}")));
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    println!("conformance: passed");
    Ok(())
}
