//! `cargo xtask conformance`: the release command against the reference tools and files.

pub(crate) mod capped;
mod corpus;
mod cpp;
mod decompile;
mod device;
mod diff;
mod disassembly;
mod export;
mod extract;
mod fold;
mod grammar;
mod intrinsics;
mod limits;
mod mangle;
mod needs;
mod prototypes;
mod reference;
mod reflect;
mod spec_constant;
mod spirv_h;
mod sweep;
mod validation;
mod workbench;

use std::env;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub(crate) use self::decompile::Options as DecompileOptions;
use crate::tools;

/// Names the seed of a run to repeat.
const SEED_VARIABLE: &str = "SPVLENS_SEED";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Part {
    Reference,
    Export,
    Mangle,
    Cpp,
    Fold,
    Intrinsics,
    Disassembly,
    Validation,
    Needs,
    Device,
    Reflect,
    Limits,
    Decompile,
    Diff,
    Extract,
}

impl Part {
    fn reads_headers(self) -> bool {
        matches!(
            self,
            Self::Reference | Self::Export | Self::Intrinsics | Self::Disassembly
        )
    }
}

/// One part's failure does not stop the next.
pub(crate) fn run(
    corpus: Option<&Path>,
    headers: Option<&Path>,
    only: Option<Part>,
    mutants: usize,
    decompile: DecompileOptions,
) -> Result<()> {
    let in_corpus = corpus.map(|corpus| corpus.join("spirv-headers"));
    let checkout = headers.or(in_corpus.as_deref().filter(|it| it.is_dir()));
    let headers = || tools::Headers::open(checkout);
    let product = tools::release_cli()?;
    let seed = match env::var(SEED_VARIABLE) {
        Ok(seed) => seed
            .parse()
            .with_context(|| format!("{SEED_VARIABLE} is not a number"))?,
        Err(_) => fastrand::u64(..),
    };
    println!("random inputs from {SEED_VARIABLE}={seed}");
    let (mut failed, mut left_out) = (Vec::new(), Vec::new());
    if corpus.is_none() {
        left_out.push("all checks on real modules, which need `--corpus DIR`".to_owned());
    }
    for part in only
        .as_ref()
        .map_or(Part::value_variants(), std::slice::from_ref)
    {
        if only.is_none() && checkout.is_none() && part.reads_headers() {
            left_out.push(format!("{part:?}, which needs `--headers DIR`"));
            continue;
        }
        let start = Instant::now();
        let outcome = match part {
            Part::Reference => headers().and_then(|it| reference::run(&product, &it)),
            Part::Export => headers().and_then(|it| export::run(&product, &it)),
            Part::Mangle => mangle::run(&product, seed),
            Part::Cpp => cpp::run(&product, seed),
            Part::Fold => fold::run(&product, seed),
            Part::Intrinsics => headers().and_then(|it| intrinsics::run(&product, &it, seed)),
            Part::Validation => validation::run(&product, corpus, seed, mutants),
            Part::Needs => needs::run(&product, corpus),
            Part::Device => device::run(&product, corpus, seed),
            Part::Reflect => reflect::run(&product, corpus, seed),
            Part::Limits => limits::run(&product),
            Part::Decompile => decompile::run(&product, corpus, seed, decompile),
            Part::Diff => diff::run(&product, corpus, seed, decompile.full),
            Part::Extract => extract::run(&product, corpus, seed, decompile.full),
            Part::Disassembly => headers()
                .and_then(|it| disassembly::run(&product, &it, corpus, seed, decompile.full)),
        };
        println!("{part:?}: took {} s", start.elapsed().as_secs());
        failed.extend(outcome.err().map(|error| format!("{part:?}: {error:#}")));
    }
    // Beside the verdict, so that a pass is not taken for more than it is.
    for what in &left_out {
        println!("conformance: left out {what}");
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    println!("conformance: passed");
    Ok(())
}
