//! Every module of the corpus, valid or not, gives a text.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::decompiler::is_for_reading_only;
use super::{Harness, module_files, relative};
use crate::conformance::corpus::{Known, is_kernel, read_module};
use crate::conformance::workbench::in_parallel;

/// How many failures are printed. The files of all are kept.
const SHOWN: usize = 40;

struct Outcome {
    is_kernel: bool,
    /// By spirv-val's recorded verdict in a universal environment.
    is_invalid: bool,
    /// Whether the text says so, or else why there is no text.
    is_for_reading_only: Result<bool, String>,
}

pub(super) fn check(harness: &Harness<'_>, corpus: &Path) -> Result<()> {
    let mut paths = Vec::new();
    for folder in ["modules", "assembly", "diff"] {
        paths.extend(harness.share(module_files(&corpus.join(folder))?));
    }
    let mut outcomes = in_parallel(&paths, |path| {
        let name = relative(path, corpus);
        let bytes = read_module(&harness.bench, path)?;
        let bytes = bytes.with_context(|| format!("spirv-as refuses {name}"))?;
        attempt(harness, &name, &bytes, false)
    })?;
    let known = harness.share(Known::read_all(&corpus.join("validation"))?);
    outcomes.extend(in_parallel(&known, |it| {
        let is_invalid = !it.valid && it.env.starts_with("spv");
        attempt(harness, &it.id, &it.assemble(&harness.bench)?, is_invalid)
    })?);

    let faults = Vec::from_iter(
        outcomes
            .iter()
            .filter_map(|it| it.is_for_reading_only.as_ref().err()),
    );
    let marked = |is_counted: fn(&Outcome) -> bool| {
        let counted = outcomes.iter().filter(|it| is_counted(it));
        let marked = counted
            .clone()
            .filter(|it| it.is_for_reading_only == Ok(true));
        format!("{} of {}", marked.count(), counted.count())
    };
    println!(
        "decompile, any module: {} of {} give a text; it says that it is for reading only for {} invalid modules and {} kernels",
        outcomes.len() - faults.len(),
        outcomes.len(),
        marked(|it| it.is_invalid),
        marked(|it| it.is_kernel)
    );
    for fault in faults.iter().take(SHOWN) {
        println!("  {fault}");
    }
    ensure!(faults.is_empty(), "{} modules give no text", faults.len());
    Ok(())
}

fn attempt(harness: &Harness<'_>, name: &str, bytes: &[u8], is_invalid: bool) -> Result<Outcome> {
    let scratch = tempfile::tempdir()?;
    let module = scratch.path().join("module.spv");
    fs::write(&module, bytes)?;
    Ok(Outcome {
        is_kernel: is_kernel(bytes),
        is_invalid,
        is_for_reading_only: match harness.ours.decompile(&module)? {
            Ok(text) => Ok(is_for_reading_only(&text)),
            Err(why) => Err(format!(
                "{name}: {why}\n    {}",
                harness.keep(name, scratch.path())?
            )),
        },
    })
}
