//! `spvlens decompile` against glslang, spirv-val, SPIRV-Cross and a real driver.

mod decompiler;
mod execution;
mod generator;
mod interface;
mod lines;
mod robustness;
mod round_trip;
mod shader;

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use self::decompiler::Decompiler;
use super::corpus::{SHARE_ONE_IN, module_files, share};
use super::workbench::{Workbench, relative};
use crate::tools::{self, Shell, system};

#[derive(Args, Clone, Copy)]
pub(crate) struct Options {
    /// Disassemble, decompile, compare and extract all of the corpus, and decompile 500 random shaders, rather than a twelfth of each
    #[arg(long)]
    pub(super) full: bool,
    /// Run one check of the part `decompile`
    #[arg(long, value_name = "CHECK", requires = "only")]
    check: Option<Check>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// The project's own shaders compile again, with the same interface
    Fixtures,
    /// So do the corpus's modules
    Modules,
    /// How many of SPIRV-Cross's test shaders do
    Assembly,
    /// The texts are no longer than SPIRV-Cross's
    Lines,
    /// Random compute shaders give the same buffer on lavapipe
    Execution,
    /// Every module of the corpus gives a text
    Robustness,
}

/// What each check works with.
struct Harness<'a> {
    bench: Workbench<'a>,
    ours: Decompiler,
    peer: Decompiler,
    seed: u64,
    is_full: bool,
    /// Where the files of this check's failures outlast the run.
    failures: PathBuf,
}

/// Each check runs, whatever became of the one before.
pub(super) fn run(
    product: &Path,
    corpus: Option<&Path>,
    seed: u64,
    options: Options,
) -> Result<()> {
    let [cross] = system::provide(&Shell::with_rust(&[])?, [&system::SPIRV_CROSS])?;
    let mut harness = Harness {
        bench: Workbench::new(product)?,
        ours: Decompiler::spvlens(product),
        peer: Decompiler::spirv_cross(&cross),
        seed,
        is_full: options.full,
        failures: PathBuf::new(),
    };
    if !options.full {
        println!("decompile: the slow checks take one input in {SHARE_ONE_IN}; `--full` takes all");
    }
    let (only, mut failed) = (options.check.as_ref(), Vec::new());
    for check in only.map_or(Check::value_variants(), std::slice::from_ref) {
        let value = check.to_possible_value().expect("no check is hidden");
        let (name, start) = (value.get_name(), Instant::now());
        harness.failures = tools::root().join("target/decompile").join(name);
        match fs::remove_dir_all(&harness.failures) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        let outcome = match (check, corpus) {
            (Check::Fixtures, _) => round_trip::fixtures(&harness),
            (Check::Execution, _) => execution::compare(&harness),
            (Check::Modules, Some(corpus)) => round_trip::modules(&harness, corpus),
            (Check::Assembly, Some(corpus)) => round_trip::assembly(&harness, corpus),
            (Check::Lines, Some(corpus)) => lines::compare(&harness, corpus),
            (Check::Robustness, Some(corpus)) => robustness::check(&harness, corpus),
            (_, None) => {
                ensure!(only.is_none(), "`--check {name}` needs `--corpus DIR`");
                println!("decompile, {name}: left out, because it needs `--corpus DIR`");
                continue;
            }
        };
        println!("decompile, {name}: took {} s", start.elapsed().as_secs());
        failed.extend(outcome.err().map(|it| format!("{name}: {it:#}")));
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    Ok(())
}

impl Harness<'_> {
    /// Those of `items` that this run takes, in their order.
    fn share<T>(&self, items: Vec<T>) -> Vec<T> {
        share(items, self.is_full, self.seed)
    }

    /// Copies the files in `scratch` to a folder of `failures`, and says where that is.
    fn keep(&self, name: &str, scratch: &Path) -> Result<String> {
        let name = name.replace(|it: char| !it.is_alphanumeric() && it != '.', "-");
        let folder = self.failures.join(name);
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(scratch)? {
            let entry = entry?;
            fs::copy(entry.path(), folder.join(entry.file_name()))?;
        }
        Ok(format!("kept in {}", relative(&folder, tools::root())))
    }
}
