//! `spvlens extract` on a file that is made of valid modules and of a real program's bytes.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use super::corpus::{Known, share};
use super::workbench::{Workbench, conclude, files, in_parallel, is_invalid_example, items};
use crate::tools;

/// The lengths of what stands between two modules.
const GAPS: [usize; 6] = [0, 1, 4, 6, 64, 1000];

pub(super) fn run(product: &Path, corpus: Option<&Path>, seed: u64, is_full: bool) -> Result<()> {
    let (bench, mut modules) = (Workbench::new(product)?, Vec::new());
    let folders = [tools::root().join("web/examples")]
        .into_iter()
        .chain(corpus.map(|it| it.join("modules")));
    for folder in folders {
        for path in files(&folder, "spv")?
            .iter()
            .filter(|it| !is_invalid_example(it))
        {
            modules.push((path.display().to_string(), fs::read(path)?));
        }
    }
    if let Some(corpus) = corpus {
        let valid = Known::read_all(&corpus.join("validation"))?
            .into_iter()
            .filter(|it| it.valid);
        let known = share(valid.collect(), is_full, seed);
        modules.extend(in_parallel(&known, |it| {
            Ok((it.id.clone(), it.assemble(&bench)?))
        })?);
    }

    let (program, mut random) = (
        fs::read(bench.tool("spirv-val").get_program())?,
        Rng::with_seed(seed),
    );
    let (mut pack, mut expected) = (vec![0], Vec::new());
    for (name, module) in &modules {
        let (gap, is_swapped) = (GAPS[random.usize(..GAPS.len())], random.bool());
        pack.extend(&program[random.usize(..program.len() - gap)..][..gap]);
        expected.push((name, pack.len(), module.len()));
        for word in module.as_chunks::<4>().0 {
            pack.extend(if is_swapped {
                u32::from_be_bytes(*word).to_le_bytes()
            } else {
                *word
            });
        }
    }
    let path = bench.write("pack.bin", pack)?;
    let output = bench
        .product()
        .args(["extract", "--json"])
        .arg(path)
        .output()?;
    let reply: Value = serde_json::from_slice(&output.stdout)?;
    let found = items(&reply["modules"]);
    let mut faults = Vec::new();
    for (name, offset, size) in &expected {
        match found.iter().find(|it| it["offset"] == *offset) {
            Some(it) if it["size"] == *size => {}
            other => faults.push(format!(
                "{name} has {size} bytes at {offset}, and gives {other:?}"
            )),
        }
    }
    println!(
        "extract: {} of {} modules come back exactly, among {} that are found",
        expected.len() - faults.len(),
        expected.len(),
        found.len()
    );
    faults.extend(
        (found.len() > expected.len())
            .then(|| "some of the other bytes were taken for a module".to_owned()),
    );
    conclude(&faults)
}
